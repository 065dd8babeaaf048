"""The argument and the options that every command with a table has."""

import functools
import sys
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from refca.cli.options import Words
from refca.errors import InputError

if TYPE_CHECKING:
    from refca import Result, Table
    from refca.language.notes import Note
    from refca.methods.method import Method
    from refca.tables.problem import Problem


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a table, and which of its points are active."""

    supplementary_row: Annotated[
        Words,
        Option(metavar="LABEL", help="Place this row on the axes without its weight. Repeatable."),
    ] = None
    supplementary_column: Annotated[
        Words, Option(metavar="LABEL", help="The same for a column.")
    ] = None
    drop_row: Annotated[
        Words,
        Option(metavar="LABEL", help="Leave out this row, or 'FIRST..LAST'. Repeatable."),
    ] = None
    drop_column: Annotated[Words, Option(metavar="LABEL", help="The same for a column.")] = None
    keep_margins: Annotated[bool, Option("--keep-margins", help="Keep sums as data.")] = False
    blank_as_zero: Annotated[bool, Option("--blank-as-zero", help="Read blank cells as 0.")] = False
    rows: Annotated[
        str | None,
        Option(metavar="NAME", help="For records: the column, by name or number, that gives rows."),
    ] = None
    columns: Annotated[str | None, Option(metavar="NAME", help="The one that gives columns.")] = (
        None
    )
    weights: Annotated[str | None, Option(metavar="NAME", help="The one that holds counts.")] = None
    header: Annotated[bool | None, Option(help="Whether the first line holds labels.")] = None
    row_labels: Annotated[bool | None, Option(help="Whether the first column does.")] = None
    decimal: Annotated[Literal[".", ","] | None, Option(help="The decimal mark.")] = None
    separator: Annotated[
        str | None, Option(metavar="CHAR", help="What divides cells: a character, tab or space.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="That of a text file, such as cp1252.")
    ] = None
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="The sheet of a workbook, by name or number.")
    ] = None


@dataclass(frozen=True)
class Source(Reading):
    """A table as the command line names it."""

    table: Annotated[Path, Argument(help="A text file or a workbook; - is standard input.")]

    @functools.cached_property
    def contents(self) -> "Table":
        from refca import read_table

        options = {field.name: getattr(self, field.name) for field in fields(self)}
        for repeated in "supplementary_row", "supplementary_column", "drop_row", "drop_column":
            options[repeated + "s"] = options.pop(repeated) or ()
        path = options.pop("table")
        if str(path) == "-" and sys.stdin is None:
            raise InputError("standard input is closed")
        return read_table(sys.stdin.buffer if str(path) == "-" else path, **options)

    @functools.cached_property
    def parts(self) -> tuple["Table", "Table", "Table"]:
        """The active table, and the supplementary rows and columns."""
        from refca.methods.simple import split

        return split(self.contents, self.supplementary_row or (), self.supplementary_column or ())

    @functools.cached_property
    def posed(self) -> tuple["Method", "Problem"]:
        from refca.methods.simple import SIMPLE

        return SIMPLE, SIMPLE.pose(*self.parts)

    def analyze(self, **options: Any) -> "Result":
        from refca.analysis import solve

        return solve(*self.posed, **options)


def show_notes(notes: Iterable["Note"], lang: str = "en") -> None:
    """For a command whose own output has no place for them."""
    from refca.language.phrasebook import Phrasebook
    from refca.output import report
    from refca.tables.labels import printable

    for line in report.notes(notes, Phrasebook(lang)):
        print(printable(line), file=sys.stderr)
