"""A two-way table in a file: which cells are its labels, and which its counts."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from refca.errors import InputError
from refca.partition import listed, select
from refca.reading.bounds import CORNER, are_numbering, are_years, located
from refca.reading.grid import NUMBER, WORD, Grid, numbered
from refca.reading.margins import is_named_total
from refca.reading.numbers import as_table
from refca.reading.options import Options
from refca.reading.records import HOW_TO_CHOOSE, has_index, is_coded
from refca.table import Table, quoted

_NO_COUNT = re.compile(r"0\d+|\d+ ?\+|\d+ (et|ou|and|or) .+")  # 007, 3+, 3 or more
_YEAR = re.compile(r"years?|ann[ée]es?", re.IGNORECASE)


def read_two_way(grid: Grid, options: Options) -> Table:
    grid, header = located(grid, options.header)
    if header and options.header is None:
        _refuse_neighbour(grid)
    grid = _without_index(grid.with_full_header().rectangular()) if header else grid.rectangular()
    body = _under_header(grid) if header else grid
    names = grid.row(0) if header else numbered(grid.width)
    if not header:
        body = body.noting("The file has no column labels: columns are numbered from 1.")

    has_labels = options.row_labels
    if has_labels is None:
        has_labels = _has_row_labels(body, names[0] if header else None)
    if has_labels:
        labels, names = body.column(0), names[1:] if header else names[:-1]
        body = body.take(columns=slice(1, None))
    else:
        labels = numbered(len(body))
        body = body.noting("The file has no row labels: rows are numbered from 1.")
    rows, columns = pd.Index(labels, dtype=object), pd.Index(names, dtype=object)
    return as_table(_counts(body, rows, columns, options), rows, columns, options.decimal)


def _refuse_neighbour(grid: Grid) -> None:
    names, used = np.array(grid.row(0)), np.flatnonzero(grid.filled.any(axis=0))
    for gap in used[:-1][np.diff(used) > 1] + 1:
        if len(set(names[:gap]) & set(names[gap:]) - {""}) > 1:
            raise InputError(
                f"the labels of line {grid.lines[0]} come again after an empty column, as in a "
                "second table: keep one table in the file, or give --header if it is all one"
            )


def _without_index(grid: Grid) -> Grid:
    """Line numbers may come before the labels."""
    if grid.width > 2 and has_index(grid):
        first, second = grid.column(0)[1:], grid.column(1)[1:]
        is_numbered = first in (numbered(len(first), 0), numbered(len(first)))
        if grid.is_text(1) or (is_numbered and grid.kinds[0, 1] == WORD and are_numbering(second)):
            return grid.take(columns=slice(1, None)).noting("Skipped a column of line numbers.")
    return grid


def _under_header(grid: Grid) -> Grid:
    body = grid.take(slice(1, None))
    if len(body) > 1 and not body.filled[0, 1:].any():  # as pandas writes the name of its index
        body = body.between(1, len(body))
    if not len(body):
        raise InputError(f"the table has labels on line {grid.lines[0]}, and no counts under them")
    same = body.codes[:-1] == grid.codes[0]
    for line in body.lines[:-1][same[:, 0] & (same.all(axis=1) | body.after_gap[:-1])][:1]:
        raise InputError(f"line {line} looks like a second header: keep one table in the file")
    return body


def _has_row_labels(body: Grid, corner: str | None) -> bool:
    """Whether the first column holds labels. The corner is None where there is no header."""
    cells = body.column(0)
    if body.separator == " " and len(body) > 1 and body.distinct(0) == 1 and body.is_text(0):
        raise InputError(  # "Group 1", "Group 2"
            f"every line begins with {quoted(cells[0])}{body.hint}: give --row-labels if that is "
            "the label"
        )
    if corner == "":
        if is_coded(body.take(columns=slice(1, None))):
            raise InputError(
                f"the lines look like records with numbers for labels: {HOW_TO_CHOOSE}; "
                "for a two-way table, give --row-labels"
            )
        return True
    is_announced = corner and (
        CORNER.fullmatch(corner)
        or (_YEAR.fullmatch(corner) and are_years(list(dict.fromkeys(cells))))
    )
    is_text = bool(is_announced) or body.is_text(0) or any(map(_NO_COUNT.fullmatch, cells))
    has_labels = is_text or (bool(cells[-1]) and is_named_total(cells[-1]))
    is_repeated = len(body) > 3 and 3 * body.distinct(0) <= 2 * len(body)
    if (body.width == 3 and is_coded(body)) or (is_text and is_repeated):
        option = "--row-labels" if has_labels else "--row-labels or --no-row-labels"
        raise InputError(
            f"the first column repeats its values ({listed(pd.Index(cells), 4)}), as records do: "
            f"{HOW_TO_CHOOSE}; for a two-way table, give {option}"
        )
    if not has_labels and (corner or WORD in body.kinds[:, 0] or are_numbering(cells)):
        raise InputError(
            f"the first column ({listed(pd.Index(cells), 4)}) could be row labels or counts: "
            f"give --row-labels or --no-row-labels; {HOW_TO_CHOOSE}"
        )
    return has_labels


def _counts(body: Grid, rows: pd.Index, columns: pd.Index, options: Options) -> Grid:
    """The cells that must be numbers. Rows and columns that will be left out may hold others."""
    unwanted = select(rows, options.drop_rows, "row")[:, None]
    unwanted = unwanted | select(columns, options.drop_columns, "column")
    if unwanted.any():  # Their counts stay for now, since a total may cover them.
        is_signed = np.array([bool(re.search("^[-−]|%", text)) for text in body.texts])
        is_other = (body.kinds == WORD) | is_signed[body.codes]
        body = replace(body, codes=np.where(unwanted & is_other, 0, body.codes))
    for j in np.flatnonzero((body.kinds == WORD).any(axis=0) & (body.kinds != NUMBER).all(axis=0)):
        i = (body.kinds[:, j] == WORD).argmax()
        raise InputError(
            f"column {quoted(columns[int(j)])} holds text ({quoted(body.row(i)[j])} on line "
            f"{body.lines[i]}), not counts: leave it out with --drop-column, or, {HOW_TO_CHOOSE}"
            + body.hint
        )
    return body
