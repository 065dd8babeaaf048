"""Where a two-way table lies among the cells of a file, and which of them are its labels."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from refca.entries import Array
from refca.errors import InputError
from refca.partition import listed, select
from refca.reading.grid import EMPTY, MISSING, NUMBER, WORD, Grid
from refca.reading.margins import is_named_total
from refca.reading.numbers import as_table
from refca.reading.options import Options
from refca.reading.records import HOW_TO_CHOOSE, has_index, may_be_records
from refca.table import Table, quoted

_NOTE = re.compile(r"[*#(©]|(sources?|notes?|n\.?b|champ|lecture)\b|.*[:=]", re.IGNORECASE)


def read_two_way(grid: Grid, options: Options) -> Table:
    grid, header = _located(grid, options.header)
    grid = (grid.with_full_header() if header else grid).rectangular()
    if header and grid.width > 2 and has_index(grid) and grid.is_text(1):
        grid = grid.take(slice(None), slice(1, None)).noting("Skipped a column of line numbers.")
    body = _under_header(grid) if header else grid
    names = grid.row(0) if header else _numbered(grid.width)
    if not header:
        body = body.noting("The file has no column labels: columns are numbered from 1.")

    has_labels = options.row_labels
    if has_labels is None:
        has_labels = _has_row_labels(body, names[0] if header else None)
    if has_labels:
        labels, names = body.column(0), names[1:] if header else names[:-1]
        body = body.take(slice(None), slice(1, None))
    else:
        labels = _numbered(len(body))
        body = body.noting("The file has no row labels: rows are numbered from 1.")
    rows, columns = pd.Index(labels, dtype=object), pd.Index(names, dtype=object)
    return as_table(_counts(body, rows, columns, options), rows, columns, options.decimal)


def _located(grid: Grid, header: bool | None) -> tuple[Grid, bool]:
    """The lines of the table, without titles and notes, and whether the first is a header."""
    width, reach = grid.usual_reach, grid.reach
    left = np.bincount(grid.filled[reach == width].argmax(axis=1)).argmax()  # where labels are
    cells = grid.kinds[:, left + 1 :]
    numbers, words = np.isin(cells, (NUMBER, MISSING)).sum(axis=1), (cells == WORD).sum(axis=1)
    has_counts = (numbers > words) | ((numbers > 0) & (reach == width))
    if not (is_whole_line := has_counts & (reach >= width)).any():
        raise InputError(f"the file has no line of counts; {HOW_TO_CHOOSE}")
    first = int(is_whole_line.argmax())

    def is_note(i: int) -> bool:
        is_marked = bool(_NOTE.match(next(filter(None, grid.row(i)))))
        if reach[i] == width and numbers[i] + words[i]:
            return bool(words[i] and (is_marked or (grid.after_gap[i] and not numbers[i])))
        return not has_counts[i] or (is_marked and numbers[i] == 1)

    bottom = next((i for i in range(len(grid), first + 1, -1) if not is_note(i - 1)), first + 1)

    # A header names most columns. R's is one cell short, and so is many a title.
    is_short = (reach == width - 1) & (grid.lengths < grid.lengths[first]) & grid.filled[:, left]
    named = (cells[:, : width - left - 1] != EMPTY).sum(axis=1) + is_short
    is_header = ((reach == width) | (reach == width - 1)) & (2 * named > width - left - 1)
    is_header &= ~has_counts | (is_short & (grid.kinds[:, left] == NUMBER) & _is_text(grid, left))
    above = np.flatnonzero(is_header[:first])
    years = _are_years(grid.row(first)[left + 1 : width])
    has_corner = not grid.filled[first, left] and grid.filled[first + 1 : bottom, left].any()
    is_title = len(above) and years and (is_short[above[-1]] or grid.after_gap[first])
    if len(above) and not (has_corner or is_title):
        top = above[-1] + (header is False)
        return grid.between(top, bottom), header is not False

    top = first
    while top and not (has_corner or grid.after_gap[top] or is_note(top - 1)):
        top -= 1
    grid = grid.between(top, bottom)
    if header is None:
        is_named = grid.kinds[0, left] == WORD
        header = has_corner or bool(words[top]) or (is_named and years) or _ask_header(grid, left)
    return grid, header


def _is_text(grid: Grid, j: int) -> bool:
    return grid.take(grid.reach == grid.usual_reach).is_text(j)


def _ask_header(grid: Grid, left: int) -> bool:
    """False for the first line of a bare matrix. Any other line of numbers could be labels."""
    cells = grid.row(0)[left : grid.reach[0]]
    is_short = len(grid) > 1 and grid.lengths[0] == grid.lengths[1] - 1
    is_count = len(cells) > 3 and cells == ["0", *_numbered(len(cells) - 1)]
    if grid.kinds[0, left] == WORD or is_short or is_count or _are_years(cells[1:], at_least=3):
        raise InputError(
            f"line {grid.lines[0]} ({listed(pd.Index(cells), 4)}) could be column labels or "
            "counts: give --header or --no-header"
        )
    return False


def _under_header(grid: Grid) -> Grid:
    body = grid.take(slice(1, None))
    if len(body) > 1 and not body.filled[0, 1:].any():  # as pandas writes the name of its index
        body = body.between(1, len(body))
    if not len(body):
        raise InputError(f"the table has labels on line {grid.lines[0]}, and no counts under them")
    same_labels = (body.codes[:, 1:] == grid.codes[0, 1:]).all(axis=1)
    is_restart = same_labels & ((body.codes[:, 0] == grid.codes[0, 0]) | body.after_gap)
    for line in body.lines[is_restart][:1]:
        raise InputError(f"line {line} repeats the header: keep one table in the file")
    return body


def _has_row_labels(body: Grid, corner: str | None) -> bool:
    """Whether the first column holds labels. The corner is None where there is no header."""
    cells = body.column(0)
    if corner == "":
        return True
    is_text = body.is_text(0) or any(re.fullmatch(r"0\d+", cell) for cell in cells)
    has_labels = is_text or (bool(cells[-1]) and is_named_total(cells[-1]))
    if may_be_records(body, has_labels or corner is not None):
        option = "--row-labels" if has_labels else "--row-labels or --no-row-labels"
        raise InputError(
            f"the first column repeats its values ({listed(pd.Index(cells), 4)}), as records do: "
            f"{HOW_TO_CHOOSE}; for a two-way table, give {option}"
        )
    is_count = len(cells) > 3 and cells in (_numbered(len(cells)), _numbered(len(cells), 0))
    if not has_labels and (corner or is_count or _are_years(cells, at_least=3)):
        raise InputError(
            f"the first column ({listed(pd.Index(cells), 4)}) could be row labels or counts: "
            "give --row-labels or --no-row-labels"
        )
    return has_labels


def _counts(body: Grid, rows: pd.Index, columns: pd.Index, options: Options) -> Grid:
    """The cells that must be numbers. Rows and columns that will be left out may hold words."""
    unwanted = select(rows, options.drop_rows, "row")[:, None]
    unwanted = unwanted | select(columns, options.drop_columns, "column")
    body = replace(body, codes=np.where(unwanted & (body.kinds == WORD), 0, body.codes))
    for j in np.flatnonzero((body.kinds == WORD).any(axis=0) & (body.kinds != NUMBER).all(axis=0)):
        i = (body.kinds[:, j] == WORD).argmax()
        raise InputError(
            f"column {quoted(columns[j])} holds text ({quoted(body.row(i)[j])} on line "
            f"{body.lines[i]}), not counts: leave it out with --drop-column, or, {HOW_TO_CHOOSE}"
        )
    return body


def _are_years(cells: list[str], at_least: int = 2) -> bool:
    """Whether the cells are years in order. A total may follow them."""
    years: Array = np.array([int(cell) for cell in cells if re.fullmatch(r"(1[89]|20)\d\d", cell)])
    steps = np.diff(years)
    is_ordered = ((steps > 0) & (steps <= 10)).all() or ((steps < 0) & (steps >= -10)).all()
    return len(years) >= max(at_least, sum(map(str.isdecimal, cells))) and bool(is_ordered)


def _numbered(count: int, start: int = 1) -> list[str]:
    return [str(start + k) for k in range(count)]
