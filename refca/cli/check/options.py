"""The options of `refca check`, in groups, and the rules on which of them go together."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from refca.cli.options import Conventions, Words
from refca.errors import InputError

NAMES = "refca, prince, prince-scipy, scikit-bio, mca, fanalysis, FactoMineR, ca, ade4, vegan, MASS"
EXTENSIONS = {".txt": "text", ".json": "json", ".xml": "junit", ".md": "markdown", ".html": "html"}


@dataclass(frozen=True)
class Programs:
    """The options that name the programs to check."""

    names: Annotated[Words, Argument(help=f"Packages to check: any of {NAMES}.")] = None
    command: Annotated[
        Words, Option(metavar="CMD", help="The command that starts your own adapter. Repeatable.")
    ] = None
    replies: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A file of replies to --requests. Repeatable."),
    ] = None
    timeout: Annotated[
        float, Option(min=0.01, max=86_400, help="Seconds to wait for each reply.")
    ] = 20

    @property
    def count(self) -> int:
        return len(self.names or ()) + len(self.command or ()) + len(self.replies or ())


@dataclass(frozen=True)
class Selection:
    """The options that choose the cases."""

    method: Annotated[
        Words,
        Option(
            metavar="NAME",
            help="The method to check: simple (the default), subset or multiple. Repeatable.",
        ),
    ] = None
    level: Annotated[
        Words,
        Option(
            metavar="NAME", help="Run only this level: core, edge, precision or size. Repeatable."
        ),
    ] = None
    case: Annotated[
        Words,
        Option(
            metavar="ID",
            help="Run only this case: an id, a pattern like 'ties/*', or a file. Repeatable.",
        ),
    ] = None
    table: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE", help="Check on this table or survey, and not on the suite. Repeatable."
        ),
    ] = None
    axes: Annotated[
        int | None, Option(metavar="K", min=1, help="Ask for only K axes of each --table.")
    ] = None
    fuzz: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Check on N random tables, and not on the suite."),
    ] = None
    seed: Annotated[int, Option(help="The seed of --fuzz.")] = 0
    without: Annotated[
        Words,
        Option(metavar="FAMILY", help="Leave this family of tables out of --fuzz. Repeatable."),
    ] = None

    def __post_init__(self) -> None:
        if sum(map(bool, (self.fuzz, self.table, self.level or self.case))) > 1:
            raise InputError("use only one of --fuzz, --table, and --level or --case")
        if self.axes and not self.table:
            raise InputError("--axes needs --table")
        if self.without and not self.fuzz:
            raise InputError("--without needs --fuzz")

    @property
    def is_of_suite(self) -> bool:
        """Whether each case has an id by which it can be run again."""
        has_files = any(pattern.endswith(".json") for pattern in self.case or ())
        return not (self.fuzz or self.table or has_files)


@dataclass(frozen=True)
class Criteria:
    """The options that say what a program must do to pass."""

    precision: Annotated[
        Literal["float64", "float32"], Option(help="The arithmetic of the program.")
    ] = "float64"
    digits: Annotated[
        int | None, Option(metavar="N", help="Allow each value an error of 10^-N of its scale.")
    ] = None
    require: Annotated[
        Words,
        Option(
            metavar="QUANTITY", help="Fail unless the program reports this quantity. Repeatable."
        ),
    ] = None
    convention: Conventions = None
    known_failures: Annotated[
        Path | None, Option(metavar="FILE", help="Excuse the cases that this file lists.")
    ] = None
    write_known_failures: Annotated[
        bool,
        Option("--write-known-failures", help="Bring the file of --known-failures up to date."),
    ] = False

    def __post_init__(self) -> None:
        if self.write_known_failures and not self.known_failures:
            raise InputError("--write-known-failures needs --known-failures FILE")


@dataclass(frozen=True)
class Output:
    """The options that choose the reports, and the files to write."""

    form: Annotated[
        Literal["text", "json", "junit", "markdown", "html"],
        Option("--format", help="The format of the report on standard output."),
    ] = "text"
    report: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Also write a .json, .xml, .md or .html report. Repeatable."),
    ] = None
    verbose: Annotated[bool, Option("--verbose", help="Show each case and its correct digits.")] = (
        False
    )
    save: Annotated[
        Path | None,
        Option(metavar="FILE", help="Save as cases the tables of --table, or what --fuzz finds."),
    ] = None
    listing: Annotated[bool, Option("--list", help="List the cases, and run none.")] = False
    requests: Annotated[
        bool, Option("--requests", help="Print the requests, one a line, and run none.")
    ] = False

    def __post_init__(self) -> None:
        if any(path.suffix.lower() not in EXTENSIONS for path in self.report or ()):
            raise InputError(f"the name of a report ends in one of {', '.join(EXTENSIONS)}")
        if self.save and self.save.suffix != ".json":
            raise InputError("--save needs a file whose name ends in .json")
        if self.listing and self.form not in ("text", "json"):
            raise InputError("--list has the formats text and json")


def require_consistent(
    programs: Programs, selection: Selection, criteria: Criteria, output: Output
) -> None:
    if output.listing or output.requests:
        is_both = output.listing and output.requests
        if is_both or output.save or output.report or programs.replies:
            raise InputError("--list and --requests run nothing, and print one thing only")
        if output.requests and programs.count:
            raise InputError("--requests asks no program, and takes no file: use > FILE")
        return
    if not programs.count:
        raise InputError(f"name an implementation ({NAMES}), or give --command")
    if programs.count > 1 and (output.save or criteria.known_failures):
        raise InputError("--save and --known-failures take one implementation")
    if output.save and not (selection.fuzz or selection.table):
        raise InputError("--save needs --fuzz or --table")
    if criteria.known_failures and selection.fuzz:
        raise InputError("--known-failures is for the suite, not for --fuzz")
