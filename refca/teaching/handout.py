"""`explain`: the worked solution of a table, or a question sheet on it, or the answer key."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from os import PathLike
from pathlib import Path

from refca.analysis import analyze
from refca.digits import fixed
from refca.errors import InputError, option, require_choice
from refca.output.document import Block, Document, Map
from refca.output.export import field
from refca.output.saving import write_file
from refca.output.writers import html, latex, markdown
from refca.results.quantities import AXES
from refca.results.result import Result
from refca.tables.labels import Labels
from refca.teaching.example import MOST_POINTS, WorkedExample, tex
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
    data: object,
    lang: str = "en",
    *,
    sections: Labels | None = None,
    title: str | None = None,
    brief: bool = False,
    questions: bool = False,
) -> Handout:
    r"""Write the worked solution of a table: the whole computation, step by step.

    Args:
        data: a result of any method, or any table that `analyze` takes.
        lang: the language of the handout, "en" or "fr".
        sections: the names of the only sections to write, or ranges such as "margins..test".
        title: a title to replace the usual one.
        brief: write the answer key to the question sheet, in place of the solution.
        questions: write the question sheet, in place of the solution.

    Returns:
        A `Handout`, which a notebook displays, and which can be saved in three formats.

    Raises:
        InputError: if the table is bad, a section is unknown, or the table has no question sheet.

    >>> handout = explain([[3, 1], [1, 2]], sections="eigenvalues")
    >>> r"\lambda_{1} = \frac{25}{144} \approx 0.1736" in handout.markdown()
    True
    """
    if brief and questions:
        raise InputError(f"give {option('questions', True)} or {option('brief', True)}, not both")
    example = WorkedExample(
        data if isinstance(data, Result) else analyze(data, backend="auto"), lang
    )
    if questions:
        write, usual = question_sheet, "questions.title"
    elif brief:
        write, usual = answer_key, "answers.title"
    else:
        write, usual = solution, f"opening.{example.result.method.name}_title"
    blocks = list(write(example, chosen_sections(example, sections)))
    return Handout(
        Document(blocks, title or example.say.plain(usual), example.say, is_numbered=True)
    )


def blank_figures(result: Result, sections: Labels | None = None, student: str = "student") -> str:
    """A CSV file with a line for each figure that the questions ask for, for `refca compare`."""
    example, lines = WorkedExample(result, "en"), [f"\ufeffquantity,row,column,{field(student)}"]
    for question in asked(example, chosen_sections(example, sections)):
        for path in question.paths:
            dimensions = result.method.by_path[path].dimensions
            labels = [
                example.axes if each == AXES else result.problem.labels[each] for each in dimensions
            ]
            for place in product(*labels):
                row, column = [*map(field, place), "", ""][:2]
                lines.append(f"{path},{row},{column},")
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Question:
    """A question of the sheet. It is asked if its section is wanted, and worded by that name."""

    section: str
    paths: tuple[str, ...]  # of the quantities that answer the question
    answer: Callable[[WorkedExample], Iterator[Block]]
    needs_axis: bool = True


def _profiles(example: WorkedExample) -> Iterator[Block]:
    cloud = example.result.rows
    masses = tex(r"f_{i\bullet}"), cloud.masses.to_numpy().item
    mean = example.say("profiles.mean"), cloud.mean_profile.to_numpy().item
    yield from example.crossed(example.pairs[0], "L_i", cloud.profiles, masses, mean)


def _expected(example: WorkedExample) -> Iterator[Block]:
    """The answer key to the question on the expected counts and χ²."""
    yield from example.crossed(example.pairs[0], "e_{ij}", example.result.cells.expected)
    yield chain(r"\chi^2", forms(example.result.chi2))


def _test(example: WorkedExample) -> Iterator[Block]:
    """The answer key to the question on the χ² test."""
    yield example.paragraph("questions.dof", dof=example.result.dof)
    yield from chi2.verdict(example)


def _inertia(example: WorkedExample) -> Iterator[Block]:
    """The answer key to the question on the total inertia."""
    yield chain(r"\Phi^2", forms(example.result.total_inertia))


def _matrix(example: WorkedExample) -> Iterator[Block]:
    yield from example.crossed(
        (example.columns, example.columns), "S", example.result.direct_matrix
    )


def _vectors(example: WorkedExample) -> Iterator[Block]:
    yield from vectors.table_of(example, example.columns, "u")
    yield example.paragraph("questions.signs")


def _coordinates(example: WorkedExample) -> Iterator[Block]:
    for side in example.rows, example.columns:
        yield from example.grid(side, points.coordinate_columns(example, side))


def _aids(example: WorkedExample) -> Iterator[Block]:
    side = example.rows
    frames = {r"\mathrm{ctr}": side.points.contributions, r"\cos^2": side.points.cos2}
    yield from example.grid(
        side,
        (c for symbol, x in frames.items() for c in points.share_columns(example, side, symbol, x)),
    )


def _map(example: WorkedExample) -> Iterator[Block]:
    yield Map(example.result, reading.MOST_DRAWN, MAP_WIDTH)
    yield from reading.of_axes(example)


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


def asked(example: WorkedExample, sections: list[str]) -> list[Question]:
    """The questions that belong to these sections, and that the table allows."""
    has_questions = SYLLABUSES[example.result.method.name].has_questions
    if not (has_questions and example.rows.is_whole and example.columns.is_whole):
        raise InputError(
            f"{option('questions', True)} and {option('brief', True)} are for the simple analysis "
            f"of a table with up to {MOST_POINTS} rows and {MOST_POINTS} columns"
        )
    found = [
        each
        for each in QUESTIONS
        if each.section in sections and (example.axes or not each.needs_axis)
    ]
    if not found:
        names = ", ".join(each.section for each in QUESTIONS)
        raise InputError(f"{option('sections')} leaves no question; these have one: {names}")
    return found


def question_sheet(example: WorkedExample, sections: list[str]) -> Iterator[Block]:
    """The table and the numbered questions, with no answer."""
    questions = asked(example, sections)
    critical = fixed(example.result.critical_value(), 2)
    yield example.paragraph("questions.opening")
    yield from example.crossed(example.pairs[0], "k_{ij}", example.rows.entry)
    yield example.paragraph("questions.rules")
    for number, question in enumerate(questions, 1):
        text = example.say(
            f"questions.{question.section}", count=len(example.axes), critical=critical
        )
        yield example.paragraph("questions.numbered", number=number, text=text)


def answer_key(example: WorkedExample, sections: list[str]) -> Iterator[Block]:
    """The results that answer each question, with no working."""
    questions = asked(example, sections)
    yield from table.with_margins(example)
    for number, question in enumerate(questions, 1):
        yield example.paragraph(
            "questions.numbered",
            number=number,
            text=example.say(f"answers.{question.section}", count=len(example.axes)),
        )
        yield from question.answer(example)
