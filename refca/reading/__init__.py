"""From files and frames to tables and surveys.

`files` reads a file into a `grid` of cells, and `frames` converts any library's frame to pandas.

`tables` makes a two-way table: by `layout` if the data is one already, or by `records` if it has to
be cross-tabulated. `margins` then drops its totals, with the help of `sums` and `non_counts`.

`surveys` makes a survey: `individuals` finds its lines, `roles` assigns its `columns`, `screening`
finds the columns that may be no variables, and `questions` asks about them in one message.
"""

from typing import Literal

from refca.reading.options import Options
from refca.reading.tables import as_table
from refca.tables.labels import Labels
from refca.tables.table import Table


def read_table(
    file: object,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | None = None,
    row_labels: bool | None = None,
    label_column: str | int | None = None,
    rows: str | int | None = None,
    columns: str | int | None = None,
    weights: str | int | None = None,
    blank_as_zero: bool = False,
    keep_margins: bool = False,
    keep_columns: bool = False,
    keep_lines: bool = False,
    missing_codes: Labels = (),
    drop_lines: Labels = (),
    drop_rows: Labels = (),
    drop_columns: Labels = (),
    supplementary_rows: Labels | None = None,
    supplementary_columns: Labels | None = None,
) -> Table:
    """Read a two-way table, a long table or records, from a file or a frame.

    An option is needed only where the file is ambiguous, and the message then names it.

    Args:
        file: a path, an open file, or a frame of pandas, polars or Arrow.
        sheet: the sheet of a workbook, by its name or its number from 1.
        encoding: the encoding of a text file, by any name that Python knows.
        separator: what divides the cells: a character, "tab" or "space".
        decimal: the decimal mark.
        header: whether the table's first line holds labels.
        row_labels: whether the table's first column holds labels.
        label_column: the column that holds the row labels, by its name or its number from 1.
        rows: for records, the column whose values become rows, by its name or its number from 1.
        columns: for records, the column whose values become columns.
        weights: for records, the column that holds counts. With "", each record counts once.
        blank_as_zero: read a blank cell as 0.
        keep_margins: keep every sum as data.
        keep_columns: take every column and row for counts, however unlike the others it is.
        keep_lines: take every line for a record, however unusual its values.
        missing_codes: further spellings of a missing value in records.
        drop_lines: lines of the file to leave out, numbered from 1, or ranges such as "2..3".
        drop_rows: labels of rows to leave out, or ranges such as "FIRST..LAST".
        drop_columns: labels of columns to leave out.
        supplementary_rows: labels of rows that are never dropped as totals.
        supplementary_columns: labels of columns that are never dropped as totals. Cells may be
            blank where they cross a supplementary row.

    Returns:
        A `Table`, whose `notes` say what was dropped or assumed.

    Raises:
        InputError: if the file is bad or ambiguous, with the option that settles it.

    >>> import io
    >>> read_table(io.StringIO(";a;b;Total\\nx;1;2;3\\ny;4;5;9")).notes
    ("Dropped column 'Total' as a total.",)
    """
    return as_table(file, Options.among(locals()))[0]
