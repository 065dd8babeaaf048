"""What a user may say of a file, where the file does not say it itself."""

from dataclasses import dataclass
from typing import Literal

from refca.errors import InputError
from refca.tables.labels import Labels, as_tuple


@dataclass
class Options:
    """The keywords of `read_table`, which says what each means."""

    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    row_labels: bool | None = None
    rows: str | int | None = None
    columns: str | int | None = None
    weights: str | int | None = None
    blank_as_zero: bool = False
    keep_margins: bool = False
    keep_columns: bool = False
    drop_rows: Labels = ()
    drop_columns: Labels = ()
    supplementary_rows: Labels | None = None
    supplementary_columns: Labels | None = None

    def __post_init__(self) -> None:
        """Labels may come in an iterator, and are gone through more than once."""
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal is '.' or ',', not {self.decimal!r}")
        for name in "drop_rows", "drop_columns", "supplementary_rows", "supplementary_columns":
            if (labels := getattr(self, name)) is not None:
                setattr(self, name, as_tuple(labels))
