"""Columns that cannot be counts like the others, judged by their values and not by their names."""

import numpy as np

from refca.reading.sums import CHANCE
from refca.tables.entries import Array
from refca.tables.table import Table

MOST_ROWS = 1000  # are enough to tell


def non_counts(table: Table, rows: Array, columns: Array) -> dict[int, str]:
    """For each column of a mask that holds something other than counts, what it seems to hold."""
    table = table.take(np.flatnonzero(rows)[:MOST_ROWS], np.flatnonzero(columns)).dense()
    cells = np.minimum(table.entries, 10**15).astype(float)  # the minimum keeps floats finite
    if len(cells) < 3:
        return {}
    is_plain = [not ((each % 1).any() or _is_code(each) or _is_serial(each)) for each in cells.T]
    counts = cells[:, is_plain]
    if counts.shape[1] < max(2, len(is_plain) / 3) or not counts.any():
        return {}
    kinds = {
        j: _kind(cells[:, j], counts, len(is_plain)) for j in np.flatnonzero(~np.array(is_plain))
    }
    return {int(np.flatnonzero(columns)[j]): kind for j, kind in kinds.items() if kind}


def _kind(column: Array, counts: Array, width: int) -> str | None:
    """What a column holds, beside the plain counts of a table with so many columns."""
    sizes = counts.sum(axis=1)
    if abs(column - sizes * column.mean() / sizes.mean()).max() < 0.75:
        return None  # proportional to the counts, to rounding
    if _is_code(column):
        lead, strays = column.min() / counts.mean(axis=0).max(), _strays(column, sizes)
        if (
            column.min() >= 1500
            and column.max() <= 2050
            and (lead > 10 or (strays and len(column) > 5))
        ):
            return "years"
        if lead > 100 and strays and len(column) > 4:
            return "codes"
    if _is_serial(column) and len(column) >= 4 + np.log10(width):
        return "serial numbers"
    fractions = (column % 1)[column % 1 > 0]
    if 2 * len(fractions) < len(column):
        return None
    # Weighted counts are whole by chance, the less often the finer their fractions are.
    bits = -np.log2(fractions.min()) * np.count_nonzero(counts)
    return "measurements or percentages" if bits > CHANCE + width else None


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
