"""The options that tell the reader what a file or a frame leaves ambiguous."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

import numpy as np

from refca.errors import InputError, option, quoted, require_choice
from refca.language.notes import Note
from refca.tables.entries import Array
from refca.tables.labels import Labels, as_tuple

_LABEL_TYPES = Labels, Labels | None


@dataclass
class Options:
    """The keywords of `read_table`, `analyze` and `analyze_multiple`, which explain them."""

    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    row_labels: bool | None = None
    label_column: str | int | None = None
    rows: str | int | None = None
    columns: str | int | None = None
    weights: str | int | Collection[object] | None = None
    blank_as_zero: bool = False
    keep_margins: bool = False
    keep_columns: bool = False
    keep_lines: bool = False
    missing: Literal["category", "passive"] = "category"
    missing_codes: Labels = ()
    drop_lines: Labels = ()
    drop_rows: Labels = ()
    drop_columns: Labels = ()
    variables: Labels | None = None
    exclude: Labels = ()
    subset_rows: Labels | None = None
    supplementary_rows: Labels | None = None
    supplementary_columns: Labels | None = None
    supplementary_variables: Labels = ()
    supplementary_numbers: Labels = ()

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Options:
        """The options among the arguments of a call. An argument of None gets its default."""
        names = (each.name for each in fields(cls))
        return cls(**{name: arguments[name] for name in names if arguments.get(name) is not None})

    def __post_init__(self) -> None:
        """Check the choices, and store labels as tuples, since an iterator is read only once."""
        require_choice("missing", self.missing, ["category", "passive"])
        if self.decimal not in (None, ".", ","):
            raise InputError(f"{option('decimal')} is '.' or ',', not {self.decimal!r}")
        for each in fields(self):
            if each.type in _LABEL_TYPES and getattr(self, each.name) is not None:
                setattr(self, each.name, as_tuple(getattr(self, each.name)))

    def names_any(self, names: list[str]) -> bool:
        """Whether an option names one of these columns, which shows that the names are a header."""
        single = self.rows, self.columns, self.label_column, self.weights
        lists = self.variables, self.drop_columns, self.supplementary_variables
        given = {each for each in sum(map(as_tuple, lists), single) if isinstance(each, str)}
        return any(name in given and not name.isdecimal() for name in names if name)

    def dropped_lines(self, count: int) -> tuple[Array, list[Note]]:
        """A mask of the lines that `drop_lines` names among `count` lines, and their note."""
        is_dropped = np.zeros(count, dtype=bool)
        for lines in as_tuple(self.drop_lines):
            ends = re.fullmatch(r"(\d{1,18})(?:\.\.(\d{1,18}))?", str(lines))
            first, last = (int(ends[1]), int(ends[2] or ends[1])) if ends else (0, 0)
            if not 1 <= first <= last <= count:
                wanted = f"a line from 1 to {count}, or a range such as 2..3"
                raise InputError(f"{option('drop_lines')} takes {wanted}, not {quoted(lines)}")
            is_dropped[first - 1 : last] = True
        numbers = (np.flatnonzero(is_dropped) + 1).tolist()
        note = [Note("left_out_lines", count=len(numbers), lines=numbers)] if numbers else []
        return is_dropped, note
