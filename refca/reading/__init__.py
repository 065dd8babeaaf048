"""From files to tables: cells (`files`), their meaning (`records` or `layout`), then `margins`."""

from dataclasses import replace
from typing import Any

import numpy as np

from refca.errors import InputError, LimitError
from refca.partition import select
from refca.reading.files import File, read_grid
from refca.reading.grid import Grid, counted
from refca.reading.layout import read_two_way
from refca.reading.margins import cleaned
from refca.reading.options import Options
from refca.reading.records import read_records
from refca.table import Table, place


def read_table(file: File, **options: Any) -> Table:
    """Read a two-way table, a long table or records, from text or from a workbook.

    The table's `notes` say what was dropped or assumed. What is ambiguous is refused, with the
    option that settles it: `--blank-as-zero` is `blank_as_zero=True` here, and so on.

    Args:
        file: a path, or an open file.
        options: the fields of `refca.reading.Options`.

    >>> import io
    >>> read_table(io.StringIO(";a;b;Total\\nx;1;2;3\\ny;4;5;9")).notes
    ("Dropped column 'Total' as a total.",)
    """
    settings = Options(**options)
    if settings.decimal not in (None, ".", ","):
        raise InputError(f"--decimal is '.' or ',', not {settings.decimal!r}")
    grid = read_grid(file, settings)
    try:
        return _without_blanks(cleaned(_table(grid, settings), settings), settings)
    except LimitError:
        raise
    except InputError as error:  # The cause may be the choice of sheet, which a note tells.
        raise InputError(". ".join([str(error), *grid.notes])) from None


def _table(grid: Grid, options: Options) -> Table:
    if not len(grid):
        raise InputError("the file is empty")
    if len(grid) < 2 or not grid.usual_reach:
        raise InputError(
            f"the file has only one {'line' if len(grid) < 2 else 'column'}, and a table needs "
            "two or more" + " (--separator says what divides them)" * (len(grid) > 1)
        )
    grid = grid.without_stub()
    return read_records(grid, options) or read_two_way(grid, options)


def _without_blanks(table: Table, options: Options) -> Table:
    """Settle or refuse each blank, but for those where supplementary rows and columns cross."""
    if table.missing is None:
        return table
    crossing = np.outer(
        select(table.row_labels, options.supplementary_rows or (), "row"),
        select(table.column_labels, options.supplementary_columns or (), "column"),
    )
    blanks = table.missing & ~crossing
    if not blanks.any():
        return table
    if options.blank_as_zero:
        note = f"Read {counted(blanks.sum(), 'blank cell')} as 0."
        missing = table.missing & crossing
        return replace(
            table, missing=missing if missing.any() else None, notes=(*table.notes, note)
        )
    i, j = np.argwhere(blanks)[0]
    is_corner = i and j and blanks[i:, j:].all() and blanks[i:, j:].size == blanks.sum()
    if is_corner and options.supplementary_rows is options.supplementary_columns is None:
        return table  # `analyze` may yet be told that they are supplementary.
    advice = ", or --supplementary-row and --supplementary-column for those that cross there"
    raise InputError(
        f"{place(table.row_labels[i], table.column_labels[j])}: the entry is blank or missing; "
        f"give --blank-as-zero if such cells are 0{advice if is_corner else ''}"
    )
