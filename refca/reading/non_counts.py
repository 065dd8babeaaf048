"""Columns and rows that cannot be counts, judged by their values and not by their names."""

import numpy as np

from refca.reading.sums import CHANCE
from refca.tables.entries import Array
from refca.tables.table import Table

MOST_ROWS = 1000  # a sample of so many rows is enough to tell what a column holds
_MEASUREMENTS = "measurements or percentages"


def non_count_columns(table: Table, rows: Array, columns: Array) -> dict[int, str]:
    """For each column of a mask that holds something other than counts, what it seems to hold."""
    places = np.flatnonzero(columns)
    table = table.take(np.flatnonzero(rows)[:MOST_ROWS], places).dense()
    cells = np.minimum(table.entries, 10**15).astype(float)  # the minimum keeps floats finite
    if bases := _bases_of_percentages(cells):
        return {int(places[j]): "the sample sizes of the percentages beside it" for j in bases}
    is_given = np.ones(table.shape, dtype=bool) if table.missing is None else ~table.missing
    values = [cells[is_given[:, j], j] for j in range(len(places))]
    is_plain = np.array(list(map(_is_plain, values)), dtype=bool)
    counts = cells[:, is_plain]
    if counts.shape[1] < max(2, len(places) / 3) or not counts.any():
        return {}
    return {
        int(places[j]): kind
        for j in np.flatnonzero(~is_plain)
        if (kind := _kind(values[j], counts[is_given[:, j]], len(places)))
    }


def non_count_rows(table: Table, rows: Array, columns: Array) -> dict[int, str]:
    """The rows of means or percentages, which are sought among the last rows of a mask."""
    if table.entries.dtype == np.int64:
        return {}
    is_late = rows & (rows.cumsum() > rows.sum() - MOST_ROWS)
    found = non_count_columns(table.T, columns, is_late)
    return {i: kind for i, kind in found.items() if kind == _MEASUREMENTS}


def _bases_of_percentages(cells: Array) -> list[int]:
    """The columns of whole numbers without which every row adds up to 100, to rounding."""
    if min(cells.shape) < 3:
        return []
    rest = cells.sum(axis=1, keepdims=True) - cells
    is_base = ((abs(rest - 100) <= 1) & (cells > 2) & (cells % 1 == 0)).all(axis=0)
    return [int(j) for j in np.flatnonzero(is_base & (np.ptp(cells, axis=0) > 2))]


def _is_plain(column: Array) -> bool:
    """Whether a column passes for counts. Its last row may be one of means or percentages."""
    return len(column) < 3 or not (
        (column[:-1] % 1).any() or _is_code(column) or _is_serial(column)
    )


def _kind(column: Array, counts: Array, width: int) -> str | None:
    """What a column holds, beside the plain counts of a table with so many columns."""
    sizes = counts.sum(axis=1)
    if not sizes.any():
        return None
    # Means and shares follow the rows' sizes too, but only in an independent table do all columns.
    judged = np.column_stack([column, counts]) if (column % 1).any() else column[:, None]
    if abs(judged - np.outer(sizes, judged.mean(axis=0) / sizes.mean())).max() < 0.75:
        return None
    if _is_code(column):
        lead, strays = column.min() / counts.mean(axis=0).max(), _strays(column, sizes)
        may_be_years = column.min() >= 1500 and column.max() <= 2050
        if may_be_years and (lead > 10 or (strays and len(column) > 5)):
            return "years"
        if lead > 100 and strays and len(column) > 4:
            return "codes"
    if _is_serial(column) and len(column) >= 4 + np.log10(width):
        return "serial numbers"
    fractions = (column % 1)[column % 1 > 0]
    if 2 * len(fractions) < len(column):
        return None
    # Weighted counts are whole by chance, the less often the finer their fractions are.
    step = np.minimum(fractions, 1 - fractions).min()
    bits = -np.log2(step) * np.count_nonzero(counts)
    return _MEASUREMENTS if bits > CHANCE + width else None


def _is_code(column: Array) -> bool:
    """Whether the numbers are whole and all have as many digits, four or more."""
    low, high = column.min(), column.max()
    return bool(low >= 1000 and len(f"{low:.0f}") == len(f"{high:.0f}") and not (column % 1).any())


def _is_serial(column: Array) -> bool:
    """Whether the numbers go up by 1, in any order if they are too many for chance."""
    return bool((np.diff(np.sort(column) if len(column) > 10 else column) == 1).all())


def _strays(column: Array, sizes: Array) -> bool:
    """Whether a column does not follow the rows' sizes, as counts do to within Poisson noise."""
    scale = sizes.mean() / column.mean()
    noise = sizes.mean() * (1 + scale)
    if_uncorrelated = sizes.var() + (scale * column).var()
    is_too_even = column.var() < column.mean() / 500
    return bool(
        (sizes - scale * column).var() > max(4 * noise, 0.7 * if_uncorrelated) or is_too_even
    )
