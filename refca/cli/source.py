"""The argument and the options that every command with a table has."""

import functools
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, Literal

from typer import Argument, Option

from refca.cli.options import Words
from refca.errors import InputError

if TYPE_CHECKING:
    from refca import Result, Table
    from refca.language.notes import Note
    from refca.reading.options import Options
    from refca.tables.problem import Problem
    from refca.tables.survey import Survey, Variable


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a table, and which of its points are active."""

    supplementary_row: Annotated[
        Words,
        Option(
            metavar="LABEL",
            help="Place this row on the axes, with no part in making them. Repeatable.",
        ),
    ] = None
    supplementary_column: Annotated[
        Words,
        Option(
            metavar="LABEL",
            help="Place this column on the axes, with no part in making them. Repeatable.",
        ),
    ] = None
    subset_row: Annotated[
        Words,
        Option(metavar="LABEL", help="Put this row in the subset to analyse. Repeatable."),
    ] = None
    subset_column: Annotated[
        Words, Option(metavar="LABEL", help="Put this column in the subset to analyse. Repeatable.")
    ] = None
    multiple: Annotated[
        bool, Option("--multiple", help="Read a survey, with one line for each individual.")
    ] = False
    variable: Annotated[
        Words,
        Option(
            metavar="NAME",
            help="A column of the survey to use as an active variable. Repeatable.  [default: all]",
        ),
    ] = None
    supplementary_variable: Annotated[
        Words,
        Option(
            metavar="NAME",
            help="Place this variable on the axes, with no part in making them. Repeatable.",
        ),
    ] = None
    supplementary_number: Annotated[
        Words,
        Option(metavar="NAME", help="A column of numbers to correlate with the axes. Repeatable."),
    ] = None
    exclude: Annotated[
        Words,
        Option(
            metavar="VARIABLE=CATEGORY", help="Leave this category out of the axes. Repeatable."
        ),
    ] = None
    missing: Annotated[
        Literal["category", "passive"] | None,
        Option(
            help="Whether a missing answer is an active category, or passive.  [default: category]"
        ),
    ] = None
    missing_code: Annotated[
        Words, Option(metavar="VALUE", help="A further spelling of a missing answer. Repeatable.")
    ] = None
    drop_line: Annotated[
        Words, Option(metavar="N", help="Leave out this line of the file, or 'N..M'. Repeatable.")
    ] = None
    keep_lines: Annotated[
        bool, Option("--keep-lines", help="Take every line for an individual, however unusual.")
    ] = False
    label_column: Annotated[
        str | None, Option(metavar="NAME", help="The column that names the rows or individuals.")
    ] = None
    drop_row: Annotated[
        Words,
        Option(metavar="LABEL", help="Leave out this row, or 'FIRST..LAST'. Repeatable."),
    ] = None
    drop_column: Annotated[
        Words, Option(metavar="LABEL", help="Leave out this column, or 'FIRST..LAST'. Repeatable.")
    ] = None
    keep_margins: Annotated[
        bool, Option("--keep-margins", help="Keep rows and columns of totals as data.")
    ] = False
    keep_columns: Annotated[
        bool, Option("--keep-columns", help="Take every column and every row for counts.")
    ] = False
    blank_as_zero: Annotated[bool, Option("--blank-as-zero", help="Read blank cells as 0.")] = False
    rows: Annotated[
        str | None,
        Option(
            metavar="NAME", help="For records: the variable, by name or number, to put in rows."
        ),
    ] = None
    columns: Annotated[
        str | None, Option(metavar="NAME", help="For records: the variable to put in columns.")
    ] = None
    weights: Annotated[
        str | None,
        Option(metavar="NAME", help="For records or a survey: the column of counts or weights."),
    ] = None
    header: Annotated[bool | None, Option(help="Whether the first line holds labels.")] = None
    row_labels: Annotated[bool | None, Option(help="Whether the first column holds labels.")] = None
    decimal: Annotated[Literal[".", ","] | None, Option(help="The decimal mark.")] = None
    separator: Annotated[
        str | None, Option(metavar="CHAR", help="What divides cells: a character, tab or space.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The encoding of a text file, such as cp1252.")
    ] = None
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="The sheet of a workbook, by name or number.")
    ] = None


@dataclass(frozen=True)
class Source(Reading):
    """A table as the command line names it."""

    table: Annotated[
        Path, Argument(help="A text, workbook, SPSS or Stata file; - is standard input.")
    ]

    def __post_init__(self) -> None:
        for name in self.kind.foreign_options:
            if getattr(self, name):
                raise InputError(f"--{name.replace('_', '-')} {self.kind.refusal}")

    @property
    def kind(self) -> DataKind:
        """A survey or a two-way table. The command line makes this choice here alone."""
        return SURVEY if self.multiple else TWO_WAY_TABLE

    def with_supplementary(self, labels_of: Callable[[str], list[str]]) -> Source:
        """The source with the points of a figures file as supplementary, unless options name some.

        `labels_of` gives the file's labels for a part of a result, such as "supplementary_rows".
        """
        named: dict[str, Any] = {
            option: getattr(self, option) or labels_of(f"{option}s")
            for option in ("supplementary_row", "supplementary_column")
            if option not in self.kind.foreign_options
        }
        return replace(self, **named)

    @property
    def _file(self) -> Path | BinaryIO:
        if str(self.table) == "-" and sys.stdin is None:
            raise InputError("standard input is closed")
        return sys.stdin.buffer if str(self.table) == "-" else self.table

    @property
    def _options(self) -> Options:
        """The reader's options. A repeatable flag has a plural name there."""
        from refca.reading.options import Options

        plurals = {f"{name}s": value for name, value in vars(self).items() if value}
        supplementary = {"supplementary_rows": (), "supplementary_columns": ()}
        return Options.among(supplementary | plurals | vars(self))

    @functools.cached_property
    def contents(self) -> Table:
        from refca.reading.tables import as_table

        return as_table(self._file, self._options)[0]

    @functools.cached_property
    def survey(self) -> Survey:
        from refca.reading.surveys import read_survey

        return read_survey(self._file, self._options)

    @functools.cached_property
    def parts(self) -> tuple[Table, Table, Table]:
        """The active table, and the supplementary rows and columns."""
        from refca.methods.simple import split

        return split(self.contents, self.supplementary_row, self.supplementary_column)

    @functools.cached_property
    def problem(self) -> Problem:
        return self.kind.pose(self)

    def analyze(self, **options: Any) -> Result:
        from refca.analysis import solve

        return solve(self.problem, **options)


@dataclass(frozen=True)
class DataKind:
    """How the command line treats a two-way table, or a survey.

    Attributes:
        foreign_options: the options that only the other kind of data takes.
        refusal: what a message says after the name of such an option.
        pose: reads the source, and poses its problem.
        variables: the source's active and supplementary variables, with each individual's answer.
    """

    foreign_options: tuple[str, ...]
    refusal: str
    pose: Callable[[Source], Problem]
    variables: Callable[[Source], tuple[Variable, ...]]


def _pose_table(source: Source) -> Problem:
    from refca.analysis import pose_table

    return pose_table(source.parts, source.subset_row or None, source.subset_column or None)


def _pose_survey(source: Source) -> Problem:
    from refca.methods import multiple

    return multiple.pose(source.survey)


TWO_WAY_TABLE = DataKind(
    foreign_options=(
        *("variable", "supplementary_variable", "supplementary_number"),
        *("exclude", "missing"),
    ),
    refusal="needs --multiple",
    pose=_pose_table,
    variables=lambda source: (),
)
SURVEY = DataKind(
    foreign_options=(
        *("supplementary_column", "subset_row", "subset_column"),
        *("keep_margins", "keep_columns", "blank_as_zero", "rows", "columns"),
    ),
    refusal="is not for a survey",
    pose=_pose_survey,
    variables=lambda source: (*source.survey.variables, *source.survey.supplementary_variables),
)


def show_notes(notes: Iterable[Note], lang: str = "en") -> None:
    """Print notes on standard error, for a command whose own output has no place for them."""
    from refca.language.phrasebook import Phrasebook
    from refca.output import report
    from refca.tables.labels import printable

    for line in report.notes(notes, Phrasebook(lang)):
        print(printable(line), file=sys.stderr)
