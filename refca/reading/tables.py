"""From a file, a frame or an array to a two-way table. Only labelled data has totals to drop."""

import os
import re
from dataclasses import replace
from numbers import Integral, Number

import numpy as np
import pandas as pd

from refca.errors import InputError, LimitError, option, quoted, way_to_analyse_a_survey
from refca.language.notes import Note
from refca.reading.files import read_file
from refca.reading.frames import UNNAMED, grid_of, in_pandas, is_numbered
from refca.reading.grid import NUMBER, WORD, Grid, are_numbering, kind_of, text_of
from refca.reading.layout import CORNER, is_coded, two_way_table
from refca.reading.margins import cleaned
from refca.reading.options import Options
from refca.reading.records import read_records
from refca.reading.screening import MOST_CODES
from refca.tables.labels import as_tuple, place, select
from refca.tables.table import Table

_ROW_OPTIONS = "drop_rows", "supplementary_rows", "subset_rows"
_NAME_OF_LABELS = re.compile(
    rf"{UNNAMED.pattern}|{CORNER.pattern}|(.*[_ ])?(id|code|index|[aâ]ge|year|ann[ée]e)s?", re.I
)


def as_table(data: object, options: Options) -> tuple[Table, Options]:
    """The table, and the options with a frame's index translated to the table's labels."""
    if not isinstance(options.weights, str | Integral | None):
        raise InputError(f"for records, {option('weights')} is the name or the number of a column")
    data = in_pandas(data)
    if isinstance(data, str | os.PathLike) or hasattr(type(data), "read"):
        data = read_file(data, options, has_answers=bool(options.rows))
        if isinstance(data, Grid):
            return _finished(*_of_file(data, options))
        data = data.reset_index(drop=True)
    named = options.label_column, options.rows, options.columns, options.weights, options.drop_lines
    is_described = bool(options.row_labels) or any(named)
    if isinstance(data, pd.DataFrame) and (is_described or not _is_unlabelled_frame(data)):
        return _finished(*_of_frame(data, options, is_described))
    if is_described:
        raise InputError("the options that name a line or a column are for a file or a DataFrame")
    table = data if isinstance(data, Table) else Table.of(data)
    return _finished(table, replace(options, keep_margins=True, keep_columns=True))


def _of_file(grid: Grid, options: Options) -> tuple[Table, Options]:
    try:
        if not len(grid):
            raise InputError("the file is empty")
        if len(grid) == 1:
            raise InputError(f"there is only one {grid.shown(0)}")
        if not grid.usual_reach:
            raise InputError(
                f"there is only one column, unless {option('separator')} cuts {grid.shown(1)}"
            )
        grid = grid.without_rules().without_stub()
        return read_records(grid, options) or (two_way_table(grid, options)[0], options)
    except LimitError:
        raise
    except InputError as error:  # The cause may be the sheet or the encoding, which a note tells.
        words = filter(grid.is_text, range(min(grid.width, 50)))
        answers = sum(2 * grid.distinct(j) <= len(grid) for j in words)
        is_survey = answers > 1 and way_to_analyse_a_survey() not in str(error)
        advice = [f"For a survey, {way_to_analyse_a_survey()}."] if is_survey else []
        raise InputError(" ".join([*grid.notes, *advice, str(error)])) from None


def _of_frame(frame: pd.DataFrame, options: Options, is_described: bool) -> tuple[Table, Options]:
    """The table in a frame. Plain counts are taken as they are, and the rest is read as a file."""
    for keyword in _ROW_OPTIONS:
        own = [label for label in as_tuple(getattr(options, keyword)) if label in frame.index]
        select(frame.index, own, "row", once=True)
    has_own_labels = not (is_numbered(frame) or options.label_column)
    counts = frame if has_own_labels else frame.iloc[:, 1:]
    is_clean = not (is_described or _has_text(counts) or "value_labels" in frame.attrs)
    if is_clean and (options.drop_rows or options.drop_columns):  # what is dropped may be negative
        is_clean = not (counts.select_dtypes([np.integer, np.floating]) < 0).any(axis=None)
    if frame.empty or (is_clean and (has_own_labels or not _may_have_labels(frame, options))):
        return Table.of(frame), options
    first = frame.iloc[:, 0]
    is_whole = is_clean and not options.drop_columns and frame.notna().all(axis=None)
    if is_whole and _has_text(first.to_frame()) and first.is_unique:
        note = Note("label_column", name=quoted(first.name))
        table = replace(Table.of(counts, map(text_of, first)), notes=(note,))
        rows = np.arange(len(frame))
    else:
        cells = frame
        if has_own_labels:
            cells = frame.rename_axis([""] * frame.index.nlevels).reset_index(allow_duplicates=True)
        if records := read_records(cells, options):
            return records
        grid = grid_of(cells, options)
        has_header = options.header is None and NUMBER in grid.kinds[0] and grid.lines[0] == 1
        table, lines = two_way_table(grid, replace(options, header=True) if has_header else options)
        rows = lines - 2
    if has_own_labels or rows.min() < 0:
        return table, options
    # The user names rows by the frame's index, but the table's labels come from a column.
    label_of = dict(zip(frame.index[rows], table.row_labels, strict=True))
    for keyword in _ROW_OPTIONS:
        if labels := getattr(options, keyword):
            setattr(options, keyword, [label_of.get(label, label) for label in labels])
    return table, options


def _is_unlabelled_frame(frame: pd.DataFrame) -> bool:
    """Whether a frame has no labels, so that it is read as an array."""
    is_unlabelled = all(
        each.equals(pd.RangeIndex(len(each))) and not each.name for each in frame.axes
    )
    words = frame.iloc[:, :1].select_dtypes(exclude="number").to_numpy().flat
    return is_unlabelled and not any(isinstance(x, str) and kind_of(x) == WORD for x in words)


def _has_text(frame: pd.DataFrame) -> bool:
    """Whether a frame holds other things than numbers. True is 1 only in an indicator table."""
    flags = sum(dtype.kind == "b" for dtype in frame.dtypes)
    if 0 < 2 * flags < frame.shape[1]:
        return True
    return any(
        cells.dtype != object or not all(isinstance(cell, Number) for cell in cells.dropna())
        for _, cells in frame.select_dtypes(exclude=["number", "bool"]).items()
    )


def _may_have_labels(frame: pd.DataFrame, options: Options) -> bool:
    """Whether the first column of a frame whose index numbers its rows may be other than counts."""
    if options.row_labels is not None:
        return options.row_labels
    names, first = list(map(str, frame.columns)), frame.iloc[:, 0]
    if _NAME_OF_LABELS.fullmatch(names[0]) or _has_text(first.to_frame()):
        return True
    if 0 not in frame.index:  # Then the index may hold the labels itself.
        return False
    if len({re.sub(r"^\w$|\d+", "", name) for name in names}) > 1:
        return True
    # Columns that are named as one series, such as a, b, c or x1, x2, hold one kind of thing.
    is_regular = are_numbering(list(map(text_of, first.iloc[:100]))) and len(first) < 7
    return is_regular or (len(names) < 4 and is_coded(grid_of(frame, options).take(slice(1, None))))


def _holds_coded_answers(table: Table) -> bool:
    """Whether each column runs 1, 2, 3 and so on, as coded answers do and counts hardly ever."""
    (n, p), entries = table.shape, table.entries
    if n < 6 or p < 3 or table.is_sparse or entries[0].max() > MOST_CODES or not entries[0].all():
        return False
    values = (set(column.tolist()) for column in entries.T)
    return all(each == set(range(1, len(each) + 1)) and 2 * len(each) <= n for each in values)


def _finished(table: Table, options: Options) -> tuple[Table, Options]:
    """The table without totals, and without blanks but where supplementary points cross."""
    table = cleaned(table, options)
    note = Note("coded_answers")
    if _holds_coded_answers(table) and note not in table.notes:
        table = replace(table, notes=(*table.notes, note))
    if table.missing is None:
        return table, options
    crossing = table.missing & np.outer(
        select(table.row_labels, options.supplementary_rows, "row"),
        select(table.column_labels, options.supplementary_columns, "column"),
    )
    blanks = table.missing & ~crossing
    if options.blank_as_zero or not blanks.any():
        notes = [Note("blanks", count=blanks.sum())] if blanks.any() else []
        missing = crossing if crossing.any() else None
        return replace(table, missing=missing, notes=(*table.notes, *notes)), options
    i, j = np.argwhere(blanks)[0]
    is_corner = i and j and blanks[i:, j:].all() and blanks[i:, j:].size == blanks.sum()
    if is_corner and options.supplementary_rows is options.supplementary_columns is None:
        return table, options  # `analyze` may yet be told that they are supplementary.
    advice = f"{option('drop_rows')} if that line is no data"
    if is_corner:
        both = f"{option('supplementary_rows')} and {option('supplementary_columns')}"
        advice = f"{both} for those that cross there"
    raise InputError(
        f"{place(table.row_labels[i], table.column_labels[j])}: the entry is blank or missing; "
        f"give {option('blank_as_zero', True)} if such cells are 0, or {advice}"
    )
