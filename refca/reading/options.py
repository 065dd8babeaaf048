"""What a user may say of a file, where the file does not say it itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from refca.partition import Labels


@dataclass
class Options:
    """The keywords of `read_table`. Messages spell them as the command line does.

    Attributes:
        sheet: the name of a workbook's sheet, or its number from 1.
        separator: the character between the cells of a text file, or "tab" or "space".
        decimal: the decimal mark.
        header: whether the table's first line holds labels.
        row_labels: whether its first column does.
        rows: in a file of records, the column whose values become rows: a name, or a number from 1.
        columns: the one whose values become columns.
        weights: the one that holds counts. By default one named Freq, n or the like, if any;
            with "", each record counts once.
        blank_as_zero: read a blank cell as 0.
        keep_margins: keep totals as data.
        drop_rows: labels of rows to leave out.
        drop_columns: the same for columns.
        supplementary_rows: the labels that `analyze` will be given. These rows are never dropped
            as totals, and may be blank in supplementary columns.
        supplementary_columns: the same for columns.
    """

    sheet: str | int | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    row_labels: bool | None = None
    rows: str | int | None = None
    columns: str | int | None = None
    weights: str | int | None = None
    blank_as_zero: bool = False
    keep_margins: bool = False
    drop_rows: Labels = ()
    drop_columns: Labels = ()
    supplementary_rows: Labels | None = None
    supplementary_columns: Labels | None = None

    def __post_init__(self) -> None:
        """Labels come singly or in any iterable, and are gone through more than once."""
        for name in "drop_rows", "drop_columns", "supplementary_rows", "supplementary_columns":
            if (labels := getattr(self, name)) is not None:
                is_single = isinstance(labels, str) or not isinstance(labels, Iterable)
                setattr(self, name, (labels,) if is_single else tuple(labels))
