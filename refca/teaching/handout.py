"""`explain`: the worked solution of a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from refca.analysis import analyze
from refca.digits import fixed
from refca.errors import InputError, require_choice
from refca.output.document import Block, Document, Map
from refca.output.export import field
from refca.output.saving import write_file
from refca.output.writers import html, latex, markdown
from refca.results.quantities import AXES
from refca.results.result import Result
from refca.tables.labels import Labels
from refca.teaching.sheet import Sheet, tex
from refca.teaching.steps import (
    SYLLABUSES,
    axes,
    chi2,
    chosen_sections,
    points,
    reading,
    solution,
    table,
    vectors,
)
from refca.teaching.terms import chain, forms

FORMATS: dict[str, Callable[[Document], str]] = {
    ".md": markdown.write,
    ".markdown": markdown.write,
    ".tex": latex.write,
    ".html": html.write,
    ".htm": html.write,
}

MAP_WIDTH = 9  # centimetres


@dataclass(frozen=True, repr=False)
class Handout:
    """A worked solution. Each of its forms is one text that needs no other file."""

    document: Document

    def markdown(self) -> str:
        return markdown.write(self.document)

    def latex(self) -> str:
        return latex.write(self.document)

    def html(self) -> str:
        return html.write(self.document)

    def save(self, path: str | PathLike[str]) -> None:
        """Write Markdown, LaTeX or HTML, by the extension of `path`."""
        suffix = Path(path).suffix.lower()
        require_choice("the extension of a handout", suffix, FORMATS)
        write_file(path, FORMATS[suffix](self.document))

    __repr__ = _repr_markdown_ = markdown


def explain(
    data: Any,
    lang: str = "en",
    *,
    sections: Labels | None = None,
    title: str | None = None,
    brief: bool = False,
    questions: bool = False,
) -> Handout:
    """The whole computation, step by step, for a `Result` or for any table that `analyze` takes.

    Args:
        data: a result, or what to analyse.
        lang: "en" or "fr".
        sections: the names of the only ones to write, or ranges such as "margins..test".
        title: in place of the usual one.
        brief: write only the answers to the questions.
        questions: write only the question sheet.

    Returns:
        A `Handout`, which a notebook displays, and which can be saved in three formats.
    """
    if brief and questions:
        raise InputError("a handout has the questions or their brief answers, not both")
    sheet = Sheet(data if isinstance(data, Result) else analyze(data, backend="auto"), lang)
    write = question_sheet if questions else answer_key if brief else solution
    usual = (
        "questions.title"
        if questions
        else "answers.title"
        if brief
        else f"opening.{sheet.result.method.name}_title"
    )
    blocks = list(write(sheet, chosen_sections(sheet, sections)))
    return Handout(Document(blocks, title or sheet.say.plain(usual), sheet.say, is_numbered=True))


def blank_figures(result: Result, sections: Labels | None = None, student: str = "student") -> str:
    """A CSV file with a line for each figure that the questions ask for, for `refca compare`."""
    sheet, lines = Sheet(result, "en"), [f"\ufeffquantity,row,column,{field(student)}"]
    for question in asked(sheet, chosen_sections(sheet, sections)):
        for path in question.paths:
            dimensions = result.method.by_path[path].dimensions
            labels = [
                sheet.axes if each == AXES else result.problem.labels[each] for each in dimensions
            ]
            for place in product(*labels):
                row, column = [*map(field, place), "", ""][:2]
                lines.append(f"{path},{row},{column},")
    return "\n".join(lines) + "\n"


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
