"""Which cells of a two-way table are its labels, and which are its counts."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from refca import errors
from refca.errors import InputError, option, quoted
from refca.language.notes import Note
from refca.reading.extent import CORNER, located
from refca.reading.grid import NUMBER, WORD, Grid, are_numbering, are_years
from refca.reading.margins import NAME_OF_TOTAL
from refca.reading.numbers import table_of_cells
from refca.reading.options import Options
from refca.reading.records import how_to_choose
from refca.tables.entries import Array
from refca.tables.labels import as_tuple, listed, numbered, position, select
from refca.tables.table import Table

_NO_COUNT = re.compile(r"0\d+|\d+ ?\+|\d+ (et|ou|and|or) .+")  # 007, 3+, 3 or more
_YEAR = re.compile(r"years?|ann[ée]es?", re.IGNORECASE)


def two_way_table(grid: Grid, options: Options) -> tuple[Table, Array]:
    """The table, and the line of each of its rows."""
    grid, header = located(grid, options.header)
    if header:
        grid = _labels_first(grid.with_full_header().rectangular(), options)
        names, body = grid.row(0), _under_header(grid)
    else:
        body = grid.rectangular().noting(Note("no_column_labels"))
        names = numbered(body.width)
    if options.label_column is not None:
        k = position(options.label_column, names, "column")
        order = [k, *(j for j in range(len(names)) if j != k and (j or not grid.has_index()))]
        body, names = (
            body.take(columns=order),
            [names[j] for j in order] if header else names[: len(order)],
        )
    _refuse_text(body, names, options)

    has_labels = options.label_column is not None or options.row_labels
    if has_labels is None:
        has_labels = _has_row_labels(body, names[0] if header else None)
    if has_labels:
        labels, names = body.column(0), names[1:] if header else names[:-1]
        body = body.take(columns=slice(1, None))
    else:
        labels = numbered(len(body))
        body = body.noting(Note("no_row_labels"))
    rows, columns = pd.Index(labels, dtype=object), pd.Index(names, dtype=object)

    # What is left out may hold anything. Its counts stay for now, since a total may cover them.
    unwanted_rows = select(rows, options.drop_rows, "row")
    unwanted = unwanted_rows[:, None] | select(columns, options.drop_columns, "column")
    if unwanted.any():
        is_count = np.array([text.isdecimal() for text in body.texts])[body.codes]
        body = replace(body, codes=np.where(unwanted & ~is_count, 0, body.codes))
    if header and (body.kinds[0] == WORD).all():
        raise InputError(
            f"line {body.lines[0]}: {quoted(body.row(0)[0])} is not a number; if the line holds "
            f"the column labels, give {option('header', True)}, or else "
            + option("drop_lines", [body.span(0)])
        )
    return table_of_cells(body, rows, columns, options.decimal), body.lines


def _labels_first(grid: Grid, options: Options) -> Grid:
    """Line numbers, and columns that are left out, may come before the labels."""
    names = grid.row(0)
    is_dropped = select(pd.Index(names), options.drop_columns, "column")
    if is_dropped[0] and names.count(names[0]) == 1:
        k = int(is_dropped.argmin())
        return grid.take(columns=np.array([k, *range(k), *range(k + 1, grid.width)]))
    if grid.width > 2 and grid.has_index():
        first, second = grid.column(0)[1:], grid.column(1)[1:]
        is_numbered = first in (numbered(len(first), 0), numbered(len(first)))
        may_be_labels = _YEAR.fullmatch(names[1]) or (is_numbered and grid.kinds[0, 1] == WORD)
        if grid.is_text(1) or (may_be_labels and are_numbering(second)):
            grid = grid.take(columns=slice(1, None)).noting(Note("line_numbers"))
            return _labels_first(grid, options)
    return grid


def _under_header(grid: Grid) -> Grid:
    body = grid.take(slice(1, None))
    if len(body) > 1 and not body.filled[0, 1:].any():  # as pandas writes the name of its index
        body = body.between(1, len(body))
    if not len(body):
        raise InputError(f"there are no counts under the labels of {grid.shown(0)}")
    is_same = body.codes[:-1] == grid.codes[0]
    again = body.lines[:-1][is_same[:, 0] & (is_same.all(axis=1) | body.after_gap[:-1])]
    if len(again):
        raise InputError(f"line {again[0]} looks like a second header: keep one table in the file")
    return body


def _refuse_text(body: Grid, names: list[str], options: Options) -> None:
    is_text = (body.kinds == WORD).any(axis=0) & (body.kinds != NUMBER).all(axis=0)
    is_text &= ~select(pd.Index(names), options.drop_columns, "column")
    if texts := [int(j) for j in np.flatnonzero(is_text) if j]:
        # The labels are in the first column that has a word of its own for each line.
        has_names = (j for j in (0, *texts) if body.is_text(j) and body.distinct(j) == len(body))
        k = next(has_names, 0)
        # A single column of numbers before the labels holds codes.
        unwanted = [names[j] for j in ([0, *texts] if k == 1 else texts) if j != k]
        advice: dict[str, object] = {"label_column": names[k]} if k > 1 else {}
        if unwanted:
            advice["drop_columns"] = [*as_tuple(options.drop_columns), *unwanted]
        raise InputError(
            f"there is text, not counts, under {listed(names[j] for j in texts)}, as on "
            f"{body.shown(0)}; {how_to_choose()}; for a two-way table, give "
            + errors.options(**advice)
        )


def _has_row_labels(body: Grid, corner: str | None) -> bool:
    """Whether the first column holds labels. The corner is None where there is no header."""
    cells = body.column(0)
    is_year = corner and _YEAR.fullmatch(corner) and are_years(list(dict.fromkeys(cells)))
    is_text = body.is_text(0) or any(map(_NO_COUNT.fullmatch, cells))
    is_total = cells[-1] and NAME_OF_TOTAL.search(cells[-1])
    is_announced = corner == "" or CORNER.fullmatch(corner or "") or is_year
    has_labels = bool(is_announced or is_text or is_total)
    is_repeated = corner != "" and len(body) > 3 and 3 * body.distinct(0) <= 2 * len(body)
    codes = body.take(columns=slice(1, None)) if corner == "" and not is_text else body
    if body.separator == " " and len(body) > 1 and body.distinct(0) == 1 and is_text:
        doubt = "is all one word, and between spaces a label of two words needs quotes"
    elif (has_labels and is_repeated) or is_coded(codes):
        doubt = "may be that of records, for the values come back"
    elif not has_labels and (corner or WORD in body.kinds[:, 0] or are_numbering(cells)):
        doubt = "could be row labels or counts"
    else:
        return has_labels
    ways = option("row_labels", True) + ("" if has_labels else f" or {option('row_labels', False)}")
    raise InputError(
        f"the first column ({listed(cells, 4)}) {doubt}: for a two-way table, give {ways}; "
        + how_to_choose()
    )


def is_coded(body: Grid) -> bool:
    """Whether numbers could be labels: each pair comes once with its count, or often without."""
    if body.width not in (2, 3):
        return False
    n, p = body.distinct(0), body.distinct(1)
    if body.width == 2:
        return min(n, p) > 1 and len(body) >= max(3 * n * p, 20)
    is_full = len(body) > max(n, p, 0.8 * n * p)  # a few pairs may be absent
    return is_full and not pd.DataFrame(body.codes[:, :2]).duplicated().any()
