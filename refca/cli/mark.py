"""`refca mark`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from refca.cli.options import Language, Words
from refca.cli.progress import working
from refca.errors import InputError, quoted, require_choice


def mark(
    sheets: Annotated[
        list[Path],
        Argument(
            metavar="SHEET…",
            help="The answer sheets. Each student is a file, or a column of a file.",
        ),
    ],
    points: Annotated[
        Words,
        Option(
            metavar="QUESTION=N",
            help="The points of a question, given by its number or its name. Repeatable.  "
            "[default: 1 for each]",
        ),
    ] = None,
    form: Annotated[
        Literal["text", "csv", "json"], Option("--format", help="The format of the printed marks.")
    ] = "text",
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write the marks to a .txt, .csv, .json or .xlsx file, and do not print them.",
        ),
    ] = None,
    feedback: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Write a page of feedback for each student in this folder."),
    ] = None,
    lang: Language = "en",
) -> None:
    """Mark answer sheets, and find each student's first wrong step.

    A figure that follows from an earlier mistake keeps its marks.
    """
    from refca.marking.mark import SUFFIXES, mark
    from refca.output.saving import require_apart
    from refca.tables.labels import printable

    if output:
        require_choice("the extension of --output", output.suffix.lower(), SUFFIXES)
    require_apart([output], sheets)
    with working("Marking"):
        marking = mark(sheets, points=dict(map(_points, points or ())), lang=lang)
    for reason in marking.damaged.values():
        print(f"refca: {printable(reason)}", file=sys.stderr)
    if feedback:
        marking.save_feedback(feedback)
    if output:
        marking.save(output)
    elif form == "text":
        print(marking)
    else:
        print(marking.as_csv() if form == "csv" else marking.as_json())
    raise Exit(2 if marking.damaged else 0 if marking.passed else 1)


def _points(given: str) -> tuple[str, float]:
    """A question and its points, from "vectors=2.5" or "7=2,5"."""
    question, _, number = given.partition("=")
    try:
        return question.strip(), float(number.replace(",", "."))
    except ValueError:
        raise InputError(
            f"--points takes a question and a number, such as 7=2.5, not {quoted(given)}"
        ) from None
