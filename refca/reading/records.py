"""Files with a line for each record, or for each pair of labels and its count (long format)."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd

from refca.entries import Array
from refca.errors import InputError
from refca.partition import listed
from refca.reading.grid import EMPTY, NUMBER, WORD, Grid, counted, numbered, position
from refca.reading.numbers import as_table
from refca.reading.options import Options
from refca.table import Table, quoted, require_room

HOW_TO_CHOOSE = "for records, name their columns with --rows, --columns and any --weights"
MOST_CODES = 12

_COUNT_NAME = re.compile(
    r"n|nb|nombre|number|counts?|freq|frequency|fr[ée]quences?|effectifs?|anzahl",
    re.IGNORECASE,
)


def read_records(grid: Grid, options: Options) -> Table | None:
    """The cross-tabulation of the records, or None if the file does not hold records."""
    named = options.rows, options.columns, options.weights
    chosen = [str(name) for name in named if name not in (None, "")]
    if not chosen and (options.row_labels is not None or _is_mostly_counts(grid)):
        return None
    grid, header = _located(grid, options.header, chosen)
    grid = grid.with_full_header() if header else grid
    cells = grid.take(columns=grid.filled.any(axis=0))
    body = cells.take(slice(int(header), None))
    names = cells.row(0) if header else numbered(cells.width)
    variables = list(range(header and has_index(cells), cells.width))
    if chosen:
        roles = _chosen_roles(body, names, variables, options)
    else:
        roles = _evident_roles(body, names, variables, header)
    is_text = 2 * (body.kinds == WORD).sum(axis=0) > len(body)
    texts = pd.Index([names[j] for j in variables[1:] if is_text[j]])
    if not roles and (texts.empty or len(body) < 4 or options.drop_columns):
        return None
    grid.rectangular()  # or else refused
    if not roles:
        raise InputError(
            f"there is text, not counts, under {listed(texts)}: {HOW_TO_CHOOSE}; for a two-way "
            "table, leave it out with --drop-column"
        )
    is_long = len(roles) == len(variables) == 3
    return _cross_tabulated(body, names, roles, is_long, options)


def has_index(grid: Grid) -> bool:
    """Whether the first column numbers the lines under an empty corner, as R and pandas do."""
    body = grid.take(slice(1, None), slice(1))
    is_numbered = (body.kinds == NUMBER).all() and body.distinct(0) == len(body)
    return bool(is_numbered and not grid.filled[0, 0])


def is_coded(body: Grid) -> bool:
    """Whether numbers could be labels: each pair comes once with its count, or often without."""
    if body.width not in (2, 3):
        return False
    n, p = body.distinct(0), body.distinct(1)
    if body.width == 2:
        return min(n, p) > 1 and len(body) >= max(3 * n * p, 20) and max(n, p) <= MOST_CODES
    return min(n, p) > 1 and n * p == len(body) == len(_pairs(body, 0, 1))


def _is_mostly_counts(grid: Grid) -> bool:
    """A quick way out for wide tables: over four columns, and few words after the first two."""
    kinds = grid.kinds[:, grid.filled.any(axis=0)]
    has_counts = (kinds == NUMBER).sum(axis=0) > (kinds == WORD).sum(axis=0)
    return bool(has_counts.sum() > 4 and has_counts[2:].all())


def _located(grid: Grid, header: bool | None, chosen: list[str]) -> tuple[Grid, bool]:
    """The lines of records, and whether the first is a header.

    What tells a record from a title, a header or a note is that its labels come back.
    """
    width = grid.usual_reach
    comes_back = np.zeros(len(grid), dtype=bool)
    for codes, kinds in zip(grid.codes.T, grid.kinds.T, strict=True):
        comes_back |= (kinds == WORD) & (np.bincount(codes)[codes] > 1)
    is_wide = (grid.filled.sum(axis=1) > 1) & (grid.reach >= width - 1)
    numbers = (grid.kinds == NUMBER).sum(axis=1)
    is_record = comes_back | (numbers > np.where((grid.reach == width) & (width > 2), 0, 1))
    if grid.row(0)[2:] == ["0"] and (grid.kinds[0, :2] == WORD).all():
        is_record[0] = comes_back[0]  # 0 is how pandas names a column of counts
    first = int(is_record.argmax())
    last = len(grid) - int(is_record[::-1].argmax())

    names = [name for name in chosen if name not in numbered(grid.width)]
    naming = [i for i in range(min(len(grid), 100)) if names and names[0] in grid.row(i)]
    # The header opens the last run of wide lines above the records; a shorter one may be a title.
    above = np.flatnonzero(is_wide[:first])
    is_full = grid.reach[above] >= width
    above = above[is_full] if is_full.any() and not grid.after_gap[above[-1]] else above
    starts = [*above[:1], *above[grid.after_gap[above]]]
    top = naming[0] if naming else starts[-1] if starts else first
    notes = np.flatnonzero((grid.after_gap | ~is_wide)[last:])
    bottom = last + notes[0] if len(notes) else len(grid)
    if header is None:
        header = bool(naming or starts or not is_record.any())
    return grid.between(top, max(bottom, top + 1)), header


def _chosen_roles(
    body: Grid, names: list[str], variables: list[int], options: Options
) -> list[int]:
    """The columns for rows, columns and any weights. Two that alone remain need not be named."""
    named = options.rows, options.columns, options.weights
    roles = [None if name in (None, "") else position(str(name), names, "column") for name in named]
    rest = [j for j in variables if j not in roles]
    if roles[:2].count(None) not in (0, len(rest)):
        raise InputError(f"give both --rows and --columns, from {listed(pd.Index(names))}")
    found = [rest.pop(0) if j is None else j for j in roles[: 2 + (roles[2] is not None)]]
    if len(set(found)) < len(found):
        raise InputError("--rows, --columns and --weights must name different columns")
    if options.weights is not None:
        return found
    numeric = [j for j in rest if not body.is_text(j)]
    counts = [j for j in numeric if _COUNT_NAME.fullmatch(names[j]) and _may_be_counts(body, j)]
    # Where every pair comes equally often, counting lines would say nothing.
    if len(counts) != 1 and numeric and (counts or len(set(_pairs(body, *found))) == 1):
        raise InputError(
            f"column {quoted(names[(counts or numeric)[-1]])} could hold counts: name it with "
            "--weights, or give --weights '' to count each record once"
        )
    return found + counts


def _evident_roles(body: Grid, names: list[str], variables: list[int], header: bool) -> list[int]:
    """The same where there is no choice: two columns of labels, and perhaps one of counts."""
    texts = [j for j in variables if body.is_text(j)]
    if len(variables) == 2:
        codes = [j for j in variables if j not in texts and not _COUNT_NAME.fullmatch(names[j])]
        has_codes = len(texts) == len(codes) == 1 and _pairs(body, *variables).max() > 1
        return variables if len(texts) == 2 or has_codes else []
    numeric = [j for j in variables if len(variables) == 3 and _may_be_counts(body, j)]
    named = [j for j in numeric if _COUNT_NAME.fullmatch(names[j])]
    if len(counts := named or numeric) != 1:
        return []
    labels = [j for j in variables if j not in counts]
    repeats = [body.distinct(j) < len(body) for j in labels]
    if named:
        is_long = len(texts) == 2 or all(repeats)
    else:  # Where pairs come back again and again, the number may be an age or a price.
        is_summed = not header or _pairs(body, *labels).mean() <= 2
        is_long = len(texts) == 2 and any(repeats) and is_summed
    return labels + counts if is_long else []


def _may_be_counts(body: Grid, j: int) -> bool:
    """Whether a column is of numbers, and not the serial numbers of records."""
    cells = body.take(slice(100)).column(j)
    is_serial = any(
        cells == numbered(len(cells), int(first))
        for first in cells[:1]
        if re.fullmatch(r"\d{1,18}", first)
    )
    if is_serial and (body.width != 3 or _pairs(body, *{0, 1, 2} - {j}).max() > 1):
        return False
    return not body.is_text(j)


def _cross_tabulated(
    body: Grid, names: list[str], roles: list[int], is_long: bool, options: Options
) -> Table:
    """In long format each line is a cell of the table: NA is a label, and a blank count a blank."""
    kinds = body.kinds[:, roles]
    is_complete = (kinds[:, :2] != EMPTY if is_long else kinds >= NUMBER).all(axis=1)
    left_out = body.lines[~is_complete]
    # In a workbook, or on every other line, a blank label may stand for the one above it.
    is_ditto = is_long and (body.separator is None or 2 * len(left_out) >= len(body))
    if len(left_out) and (is_ditto or not is_complete.any()):
        raise InputError(
            f"line {left_out[0]} lacks a value: each line needs its labels, and no merged cells"
        )
    body = body.take(is_complete)
    (i, rows), (j, columns) = (_categories(body, role) for role in roles[:2])
    require_room(len(rows), len(columns))

    row_name, column_name, *weight_name = (quoted(names[role]) for role in roles)
    did = f"Summed column {weight_name[0]} over" if weight_name else "Counted"
    body = body.noting(
        f"{did} {counted(len(body), 'record')}, with {row_name} in rows and {column_name} in "
        "columns.",
        *(
            f"Left out {counted(len(left_out), 'record')} with a missing value, from line {line}."
            for line in left_out[:1]
        ),
    )
    shape = len(rows), len(columns)
    if not weight_name:
        counts = np.bincount(i * shape[1] + j, minlength=shape[0] * shape[1]).reshape(shape)
        return Table(counts, rows, columns, None, body.notes)

    cells = body.take(columns=np.array(roles[2:]))
    weights = as_table(cells, rows[i], pd.Index([names[roles[2]]]), options.decimal)
    numerators, denominator = weights.whole
    sums = np.zeros(shape, dtype=numerators.dtype)
    np.add.at(sums, (i, j), numerators[:, 0])
    if denominator > 1:
        sums = sums.astype(object) * Fraction(1, denominator)
    missing = None
    if weights.missing is not None:
        missing = np.zeros(shape, dtype=bool)
        np.logical_or.at(missing, (i, j), weights.missing[:, 0])
    return Table(sums, rows, columns, missing, weights.notes)


def _categories(body: Grid, j: int) -> tuple[Array, pd.Index]:
    """Each record's category, and their labels in order of appearance."""
    categories, codes = pd.factorize(body.codes[:, j])
    return categories, pd.Index(list(map(str, body.texts[codes])), dtype=object)


def _pairs(body: Grid, j: int, k: int) -> Array:
    """How often each pair of values occurs."""
    pairs = body.codes[:, j].astype(np.int64) * len(body.texts) + body.codes[:, k]
    return np.bincount(pd.factorize(pairs)[0], minlength=1)
