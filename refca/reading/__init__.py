"""From files and frames to tables: cells (`files`), their meaning (`layout`), then `margins`."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from refca.errors import InputError, LimitError
from refca.language.notes import Note
from refca.reading.doubts import MOST_CODES
from refca.reading.files import File, read_grid
from refca.reading.frames import read_frame
from refca.reading.grid import Grid
from refca.reading.layout import read_cells
from refca.reading.margins import cleaned
from refca.reading.options import Options
from refca.tables.labels import Labels, place, select
from refca.tables.table import Table

ADVICE_FOR_SURVEYS = "For a survey, give --multiple (in Python, analyze_multiple)"


def read_table(
    file: File | pd.DataFrame,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | None = None,
    row_labels: bool | None = None,
    rows: str | int | None = None,
    columns: str | int | None = None,
    weights: str | int | None = None,
    blank_as_zero: bool = False,
    keep_margins: bool = False,
    drop_rows: Labels = (),
    drop_columns: Labels = (),
    supplementary_rows: Labels | None = None,
    supplementary_columns: Labels | None = None,
) -> Table:
    """Read a two-way table, a long table or records, from text, a workbook or a DataFrame.

    An option is needed only where the file is ambiguous. Messages spell the options as the command
    line does: `--blank-as-zero` is `blank_as_zero=True` here.

    Args:
        file: a path, an open file or a DataFrame.
        sheet: that of a workbook, by its name or its number from 1.
        encoding: that of a text file, by any name that Python knows.
        separator: a character, "tab" or "space".
        decimal: the decimal mark.
        header: whether the table's first line holds labels.
        row_labels: whether its first column does.
        rows: for records, the column whose values become rows, by its name or its number from 1.
        columns: the one whose values become columns.
        weights: the one that holds counts. With "", each record counts once.
        blank_as_zero: read a blank cell as 0.
        keep_margins: keep every sum as data.
        drop_rows: labels of rows to leave out, or ranges such as "FIRST..LAST".
        drop_columns: the same for columns.
        supplementary_rows: labels of rows that are never dropped as totals.
        supplementary_columns: the same for columns. Cells may be blank where the two cross.

    Returns:
        A `Table`, whose `notes` say what was dropped or assumed.

    Raises:
        InputError: if the file is bad or ambiguous, with the option that settles it.

    >>> import io
    >>> read_table(io.StringIO(";a;b;Total\\nx;1;2;3\\ny;4;5;9")).notes
    ("Dropped column 'Total' as a total.",)
    """
    settings = Options(
        sheet=sheet,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header=header,
        row_labels=row_labels,
        rows=rows,
        columns=columns,
        weights=weights,
        blank_as_zero=blank_as_zero,
        keep_margins=keep_margins,
        drop_rows=drop_rows,
        drop_columns=drop_columns,
        supplementary_rows=supplementary_rows,
        supplementary_columns=supplementary_columns,
    )
    if isinstance(file, pd.DataFrame):
        return finished(*read_frame(file, settings))
    grid = read_grid(file, settings)
    try:
        return finished(*read_cells(grid, settings))
    except LimitError:
        raise
    except InputError as error:  # The cause may be the sheet or the encoding, which a note tells.
        advice = (
            [ADVICE_FOR_SURVEYS] if _has_answers(grid) and "--multiple" not in str(error) else []
        )
        raise InputError(". ".join([str(error), *advice, *grid.notes])) from None


def _has_answers(grid: Grid) -> bool:
    """Whether several columns hold a few words again and again."""
    columns = range(min(grid.width, 50))
    return sum(grid.is_text(j) and 2 * grid.distinct(j) <= len(grid) for j in columns) > 1


def _has_codes(table: Table) -> bool:
    """Whether each column runs 1, 2, 3 and so on, as coded answers do and counts hardly ever."""
    (n, p), entries = table.shape, table.entries
    if n < 6 or p < 3 or table.is_sparse or entries[0].max() > MOST_CODES or not entries[0].all():
        return False
    values = (set(column.tolist()) for column in entries.T)
    return all(each == set(range(1, len(each) + 1)) and 2 * len(each) <= n for each in values)


def finished(table: Table, options: Options) -> Table:
    """Without totals, and without blanks but where supplementary rows and columns cross."""
    table = cleaned(table, options)
    if _has_codes(table) and (note := Note("coded_answers")) not in table.notes:
        table = replace(table, notes=(*table.notes, note))
    if table.missing is None:
        return table
    crossing = table.missing & np.outer(
        select(table.row_labels, options.supplementary_rows, "row"),
        select(table.column_labels, options.supplementary_columns, "column"),
    )
    blanks = table.missing & ~crossing
    if options.blank_as_zero or not blanks.any():
        notes = [Note("blanks", count=blanks.sum())] if blanks.any() else []
        missing = crossing if crossing.any() else None
        return replace(table, missing=missing, notes=(*table.notes, *notes))
    i, j = np.argwhere(blanks)[0]
    is_corner = i and j and blanks[i:, j:].all() and blanks[i:, j:].size == blanks.sum()
    if is_corner and options.supplementary_rows is options.supplementary_columns is None:
        return table  # `analyze` may yet be told that they are supplementary.
    advice = "--drop-row if that line is no data"
    if is_corner:
        advice = "--supplementary-row and --supplementary-column for those that cross there"
    raise InputError(
        f"{place(table.row_labels[i], table.column_labels[j])}: the entry is blank or missing; "
        f"give --blank-as-zero if such cells are 0, or {advice}"
    )
