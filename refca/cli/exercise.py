"""`refca exercise`"""

import csv
import sys
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from refca.cli.options import Language, Words
from refca.cli.progress import working
from refca.cli.source import show_notes
from refca.errors import InputError

if TYPE_CHECKING:
    from refca.tables.table import Table


def exercise(
    rows: Annotated[
        str,
        Option(
            metavar="N|A,B,…", help="The number of rows, or their labels. Up to 6 × 4 or 4 × 6."
        ),
    ] = "3",
    columns: Annotated[
        str, Option(metavar="N|A,B,…", help="The number of columns, or their labels.")
    ] = "3",
    seed: Annotated[
        int | None, Option(help="The same seed gives the same table.  [default: any seed]")
    ] = None,
    variants: Annotated[
        int | None,
        Option(metavar="N", help="Write N variants, each with its questions, key and sheet."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FOLDER", help="The folder of the variants.")
    ] = None,
    handouts: Annotated[
        Literal["tex", "html", "md"], Option(help="The format of the variants' questions and keys.")
    ] = "tex",
    sheets: Annotated[
        Literal["csv", "xlsx"], Option(help="The format of the variants' answer sheets.")
    ] = "csv",
    sections: Annotated[
        Words, Option(metavar="A,B", help="Ask only these questions of the variants.")
    ] = None,
    lang: Language = "en",
) -> None:
    """Print, as CSV, a table that can be analysed by hand; or write the variants of an exam.

    For the worked solution of a table, add: | refca explain -
    """
    from refca.teaching import exercises

    if variants is None and output is None and not sections:
        _print_table(_side(rows), _side(columns), seed, lang)
    elif variants is None or output is None or seed is not None:
        raise InputError("the variants of an exam need --variants and --output, and take no --seed")
    else:
        with working("Writing the variants"):
            tables = exercises.variants(_side(rows), _side(columns), variants)
            _write_variants(tables, output, handouts, sheets, sections or None, lang)


def _print_table(
    rows: int | list[str], columns: int | list[str], seed: int | None, lang: str
) -> None:
    from refca.language.notes import Note
    from refca.language.phrasebook import Phrasebook
    from refca.teaching import exercises

    shape = [side if isinstance(side, int) else len(side) for side in (rows, columns)]
    count = exercises.number_of_tables(*shape)
    chosen = exercises.any_seed(*shape) if seed is None else seed % count
    print(_as_csv(exercises.exercise(rows, columns, chosen)), end="")
    if seed is None:
        print("refca:", Phrasebook(lang).plain("exercise.again", seed=chosen), file=sys.stderr)
    elif seed != chosen:
        show_notes([Note("seed_repeats", count=count, seed=chosen)], lang)


def _write_variants(
    tables: list[Table], folder: Path, handouts: str, sheets: str, sections: Words, lang: str
) -> None:
    """Write four files for each table. If any sheet in the way holds answers, write nothing."""
    from refca.analysis import analyze
    from refca.language.phrasebook import Phrasebook
    from refca.marking.sheet import SUFFIXES, require_no_answers
    from refca.output.saving import write_file
    from refca.teaching.handout import explain, save_answer_sheet

    say, numbers = Phrasebook(lang), [f"{k + 1:02}" for k in range(len(tables))]
    for number, suffix in product(numbers, SUFFIXES):
        require_no_answers(folder / f"answers-{number}{suffix}")
    for number, table in zip(numbers, tables, strict=True):
        result = analyze(table)
        handout = partial(explain, result, lang, sections=sections)
        questions = handout(questions=True, title=say.plain("exercise.questions", number=number))
        key = handout(brief=True, title=say.plain("exercise.key", number=number))
        folder.mkdir(parents=True, exist_ok=True)
        save_answer_sheet(folder / f"answers-{number}.{sheets}", result, lang, sections)
        questions.save(folder / f"questions-{number}.{handouts}")
        key.save(folder / f"key-{number}.{handouts}")
        write_file(folder / f"table-{number}.csv", _as_csv(table))


def _as_csv(table: Table) -> str:
    return table.to_frame().to_csv(lineterminator="\n")


def _side(given: str) -> int | list[str]:
    """A number of points, or their labels. A label with a comma is in double quotes, as in CSV."""
    is_count = given.strip().removeprefix("-").isdecimal()
    return (
        int(given)
        if is_count
        else next(csv.reader([given.replace("\n", " ")], skipinitialspace=True), [])
    )
