"""An exam on a table: its questions, their brief answers, and the figures that they ask for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from refca.digits import fixed
from refca.errors import InputError
from refca.output.document import Block, Map
from refca.teaching.sheet import Sheet, tex
from refca.teaching.steps import SYLLABUSES, axes, chi2, points, reading, table, vectors
from refca.teaching.terms import chain, forms

MAP_WIDTH = 9  # centimetres


@dataclass(frozen=True)
class Question:
    """It is asked if its section is wanted, in the words that the phrasebook has for that."""

    section: str
    paths: tuple[str, ...]  # of the figures that answer it
    answer: Callable[[Sheet], Iterator[Block]]
    needs_axis: bool = True


def _profiles(sheet: Sheet) -> Iterator[Block]:
    cloud = sheet.result.rows
    masses = tex(r"f_{i\bullet}"), cloud.masses.to_numpy().item
    mean = sheet.say("profiles.mean"), cloud.mean_profile.to_numpy().item
    yield from sheet.crossed(sheet.pairs[0], "L_i", cloud.profiles, masses, mean)


def _expected(sheet: Sheet) -> Iterator[Block]:
    yield from sheet.crossed(sheet.pairs[0], "e_{ij}", sheet.result.cells.expected)
    yield chain(r"\chi^2", forms(sheet.result.chi2))


def _test(sheet: Sheet) -> Iterator[Block]:
    yield sheet.paragraph("questions.dof", dof=sheet.result.dof)
    yield from chi2.verdict(sheet)


def _inertia(sheet: Sheet) -> Iterator[Block]:
    yield chain(r"\Phi^2", forms(sheet.result.total_inertia))


def _matrix(sheet: Sheet) -> Iterator[Block]:
    yield from sheet.crossed((sheet.columns, sheet.columns), "S", sheet.result.direct_matrix)


def _vectors(sheet: Sheet) -> Iterator[Block]:
    yield from vectors.table_of(sheet, sheet.columns, "u")
    yield sheet.paragraph("questions.signs")


def _coordinates(sheet: Sheet) -> Iterator[Block]:
    for side in sheet.rows, sheet.columns:
        yield from sheet.grid(side, points.principal(sheet, side))


def _aids(sheet: Sheet) -> Iterator[Block]:
    side = sheet.rows
    frames = {r"\mathrm{ctr}": side.points.contributions, r"\cos^2": side.points.cos2}
    yield from sheet.grid(
        side, (c for symbol, x in frames.items() for c in points.fractions(sheet, side, symbol, x))
    )


def _map(sheet: Sheet) -> Iterator[Block]:
    yield Map(sheet.result, reading.MOST_DRAWN, MAP_WIDTH)
    yield from reading.of_axes(sheet)


QUESTIONS = (
    Question("profiles", ("rows.masses", "columns.masses", "rows.profiles"), _profiles, False),
    Question("expected", ("cells.expected", "chi2"), _expected, False),
    Question("test", ("dof",), _test, False),
    Question("inertia", ("total_inertia",), _inertia, False),
    Question("matrices", ("direct_matrix",), _matrix, False),
    Question("eigenvalues", ("eigenvalues", "inertia_shares"), axes.table_of_eigenvalues),
    Question("vectors", ("u",), _vectors),
    Question("coordinates", ("rows.principal", "columns.principal"), _coordinates),
    Question("contributions", ("rows.contributions", "rows.cos2"), _aids),
    Question("map", (), _map),
)


def asked(sheet: Sheet, sections: list[str]) -> list[Question]:
    has_questions = SYLLABUSES[sheet.result.method.name].has_questions
    if not (has_questions and sheet.rows.is_whole and sheet.columns.is_whole):
        raise InputError("questions and brief answers are for a small, whole two-way table")
    found = [
        each
        for each in QUESTIONS
        if each.section in sections and (sheet.axes or not each.needs_axis)
    ]
    if not found:
        raise InputError(
            f"only these sections have a question: {', '.join(each.section for each in QUESTIONS)}"
        )
    return found


def question_sheet(sheet: Sheet, sections: list[str]) -> Iterator[Block]:
    questions = asked(sheet, sections)
    critical = fixed(sheet.result.critical_value(), 2)
    yield sheet.paragraph("questions.opening")
    yield from sheet.crossed(sheet.pairs[0], "k_{ij}", sheet.rows.entry)
    yield sheet.paragraph("questions.rules")
    for number, question in enumerate(questions, 1):
        text = sheet.say(f"questions.{question.section}", count=len(sheet.axes), critical=critical)
        yield sheet.paragraph("questions.numbered", number=number, text=text)


def answer_key(sheet: Sheet, sections: list[str]) -> Iterator[Block]:
    questions = asked(sheet, sections)
    yield from table.with_margins(sheet)
    for number, question in enumerate(questions, 1):
        yield sheet.paragraph(
            "questions.numbered",
            number=number,
            text=sheet.say(f"answers.{question.section}", count=len(sheet.axes)),
        )
        yield from question.answer(sheet)
