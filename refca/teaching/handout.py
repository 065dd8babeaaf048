"""`explain`: the worked solution of a table, or a question sheet on it, or the answer key."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from os import PathLike
from pathlib import Path

import pandas as pd

from refca.analysis import analyze
from refca.digits import fixed, is_missing
from refca.errors import InputError, option, require_choice
from refca.language.phrasebook import Math, Text
from refca.marking.sheet import AnswerSheet, Cell, SheetQuestion, write_sheet, written
from refca.output.document import Block, Document, Map
from refca.output.saving import write_file
from refca.output.writers import html, latex, markdown
from refca.results.quantities import AXES, SUPPLEMENTARY
from refca.results.result import Result
from refca.tables.labels import Labels, listed
from refca.teaching.example import MOST_POINTS, WorkedExample, tex
from refca.teaching.steps import (
    SYLLABUSES,
    axes,
    chi2,
    chosen_sections,
    names_and_ranges,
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
DECIMALS = range(3, 9)  # a question sheet asks for one of these numbers of decimals
LEAST_DIVISOR = 20  # in units of the last decimal, so that rounding moves it by 2.5 % at most
# The TeX of the questions, as the plain text of an answer sheet.
PLAIN = {r"\chi": "χ", r"\Phi": "Φ", r"\cos": "cos", r"^\top": "ᵀ", "^{-1}": "⁻¹", "^2": "²"}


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
        blocks, usual = question_sheet(example, sections), "questions.title"
    elif brief:
        blocks, usual = answer_key(example, sections), "answers.title"
    else:
        blocks = solution(example, chosen_sections(example, sections))
        usual = f"opening.{example.result.method.name}_title"
    return Handout(
        Document(list(blocks), title or example.say.plain(usual), example.say, is_numbered=True)
    )


def save_answer_sheet(
    path: str | PathLike[str], result: Result, lang: str = "en", sections: Labels | None = None
) -> None:
    """Write the sheet in which a student answers the questions, as CSV or as an .xlsx workbook."""
    example, questions, words = WorkedExample(result, lang), [], {}
    chosen = asked(example, sections)
    for question in chosen:
        text, cells = _plain(question.text(example), example), tuple(question.cells(example))
        questions.append(SheetQuestion(question.section, text, cells))
        for cell in cells:
            key = "cells." + cell.quantity.replace(".", "_")
            figure = example.say.plain(key, row=cell.row, column=cell.column)
            words[cell] = f"{text} — {figure}" if cell == cells[0] else figure
    problem = result.problem
    parts = problem.counts, problem.supplementary_rows, problem.supplementary_columns
    write_sheet(path, AnswerSheet(*parts, tuple(questions), _decimals(result, chosen), lang), words)


def _decimals(result: Result, questions: list[Question]) -> int:
    """The decimals to ask for: three, or more if a step divides by a small rounded figure."""
    floats, sections = result.as_float(), {each.section for each in questions}
    divisors = [*floats.rows.masses, *floats.columns.masses]
    if any(each.needs_axis for each in questions):
        # Solving for an eigenvector divides by the gaps between the eigenvalues.
        divisors += [*floats.eigenvalues, *(a - b for a, b in pairwise(floats.eigenvalues))]
    if "contributions" in sections:
        divisors += [*floats.rows.squared_distances]
    least = min(x for x in divisors if x > 10**-DECIMALS.stop)  # not a tie, or a d² of 0
    return next((k for k in DECIMALS if round(least * 10**k) >= LEAST_DIVISOR), DECIMALS[-1])


def _plain(text: Text, example: WorkedExample) -> str:
    """The words of a question, with its formulas in plain characters."""

    def formula(source: str) -> str:
        for command, characters in PLAIN.items():
            source = source.replace(command, characters)
        return example.say.decimal(source)

    return "".join(formula(span.tex) if isinstance(span, Math) else span for span in text)


Cells = Callable[[WorkedExample], Iterator[Cell]]


@dataclass(frozen=True)
class Question:
    """A question of the sheet.

    Attributes:
        section: the section of the worked solution that shows the answer.
        cells: gives the figures that a student is to find.
        answer: gives the question's part of the answer key.
        needs_axis: whether the question is only for a table that has an axis.
        is_usual: whether the question is asked when no sections are chosen.
        wording: gives the question's words, if they are not the phrase named after its section.
    """

    section: str
    cells: Cells
    answer: Callable[[WorkedExample], Iterator[Block]]
    needs_axis: bool = True
    is_usual: bool = True
    wording: Callable[[WorkedExample], Text] | None = None

    def text(self, example: WorkedExample) -> Text:
        if self.wording:
            return self.wording(example)
        critical = fixed(example.result.critical_value(), 2)
        return example.say(f"questions.{self.section}", count=len(example.axes), critical=critical)

    def is_possible(self, example: WorkedExample) -> bool:
        """Whether the table has the axis, or the few supplementary points, that are asked about."""
        extra = [side for side, _ in example.supplementary_pairs]
        if self.section == "supplementary" and not (extra and all(x.is_whole for x in extra)):
            return False
        return bool(example.axes) or not self.needs_axis


def _every(*paths: str) -> Cells:
    """The cells for all the values of these quantities, but for any that is not defined."""

    def cells(example: WorkedExample) -> Iterator[Cell]:
        result = example.result
        labels = result.problem.labels | {AXES: pd.Index(example.axes)}
        for quantity in map(result.method.by_path.__getitem__, paths):
            indices = [labels[each] for each in quantity.dimensions]
            values = quantity.of(result).to_numpy() if quantity.may_be_undefined else None
            for place in product(*(range(len(index)) for index in indices)):
                if values is None or not is_missing(values[place]):
                    names = (written(index[k]) for index, k in zip(indices, place, strict=True))
                    yield Cell(quantity.path, *names)

    return cells


def _pairs_of_points(example: WorkedExample) -> Iterator[Cell]:
    for side in example.rows, example.columns:
        for pair in combinations(map(written, side.points.labels), 2):
            yield Cell(f"{side.key}.pairwise_squared_distances", *pair)


def _distances(example: WorkedExample) -> Iterator[Block]:
    for side in example.rows, example.columns:
        yield from example.crossed((side, side), "d^2", side.points.pairwise_squared_distances)


def _equivalence_wording(example: WorkedExample) -> Text:
    """Ask to merge two columns of one profile; or, if there are none, to cut a column in two."""
    rows, columns = example.rows, example.columns
    a, b = table.farthest_pair(rows)
    between = {"first": rows.name(b), "second": rows.name(a)}
    distances = columns.points.pairwise_squared_distances
    for j, k in combinations(columns.shown, 2):
        if not distances.iat[j, k]:
            pair = {"column": columns.name(j), "other": columns.name(k)}
            return example.say("questions.merged", **pair, **between)
    return example.say("questions.halved", column=columns.name(0), **between)


def _equivalence_cells(example: WorkedExample) -> Iterator[Cell]:
    """The distance in the new table, which is the distance in the old one.

    Its later row comes first, so that its cell is not one of the question on distances.
    """
    a, b = (written(example.rows.points.labels[i]) for i in table.farthest_pair(example.rows))
    yield Cell("rows.pairwise_squared_distances", b, a)


def _equivalence(example: WorkedExample) -> Iterator[Block]:
    rows = example.rows
    a, b = table.farthest_pair(rows)
    distance = rows.points.pairwise_squared_distances.iat[b, a]
    yield chain(f"d^2({rows.symbol(b)}, {rows.symbol(a)})", forms(distance))


def _transition(example: WorkedExample) -> Iterator[Block]:
    for side in example.rows, example.columns:
        yield from points.standard_coordinates(example, side)


def _supplementary(example: WorkedExample) -> Iterator[Block]:
    for side, other in example.supplementary_pairs:
        yield from example.crossed((side, other), side.letter, side.points.profiles)
        yield from example.grid(side, points.coordinate_columns(example, side))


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


_OF_SUPPLEMENTARY = [
    f"{part}.{name}" for part in SUPPLEMENTARY.values() for name in ("profiles", "principal")
]
QUESTIONS = (
    Question(
        "profiles",
        _every("rows.masses", "columns.masses", "rows.profiles"),
        _profiles,
        needs_axis=False,
    ),
    Question("distances", _pairs_of_points, _distances, needs_axis=False, is_usual=False),
    Question(
        "equivalence",
        _equivalence_cells,
        _equivalence,
        needs_axis=False,
        is_usual=False,
        wording=_equivalence_wording,
    ),
    Question("expected", _every("cells.expected", "chi2"), _expected, needs_axis=False),
    Question("test", _every("dof"), _test, needs_axis=False),
    Question("inertia", _every("total_inertia"), _inertia, needs_axis=False),
    Question("matrices", _every("direct_matrix"), _matrix, needs_axis=False),
    Question("eigenvalues", _every("eigenvalues", "inertia_shares"), axes.table_of_eigenvalues),
    Question("vectors", _every("u"), _vectors),
    Question("coordinates", _every("rows.principal", "columns.principal"), _coordinates),
    Question(
        "transition", _every("rows.standard", "columns.standard"), _transition, is_usual=False
    ),
    Question("contributions", _every("rows.contributions", "rows.cos2"), _aids),
    Question("supplementary", _every(*_OF_SUPPLEMENTARY), _supplementary),
    Question("map", _every(), _map),
)


def asked(example: WorkedExample, wanted: Labels | None) -> list[Question]:
    """The questions of these sections, or the usual ones. A named section must have a question."""
    has_questions = SYLLABUSES[example.result.method.name].has_questions
    if not (has_questions and example.rows.is_whole and example.columns.is_whole):
        raise InputError(
            f"{option('questions', True)} and {option('brief', True)} are for the simple analysis "
            f"of a table with up to {MOST_POINTS} rows and {MOST_POINTS} columns"
        )
    sections = chosen_sections(example, wanted)
    possible = {each.section: each for each in QUESTIONS if each.is_possible(example)}
    found = [
        question
        for name, question in possible.items()
        if name in sections and (question.is_usual or wanted is not None)
    ]
    named = names_and_ranges(wanted)
    lacking = [name for name in sections if name not in possible and (name in named or not found)]
    if lacking or not found:
        about = f" on {listed(lacking)}" if lacking else ""
        raise InputError(
            f"{option('sections')} leaves no question{about} for this table; "
            f"these have one: {', '.join(possible)}"
        )
    return found


def question_sheet(example: WorkedExample, sections: Labels | None) -> Iterator[Block]:
    """The table and the numbered questions, with no answer."""
    questions = asked(example, sections)
    yield example.paragraph("questions.opening")
    yield from example.crossed(example.pairs[0], "k_{ij}", example.rows.entry)
    yield example.paragraph("questions.rules", decimals=_decimals(example.result, questions))
    for number, question in enumerate(questions, 1):
        yield example.paragraph("questions.numbered", number=number, text=question.text(example))
        if question.section == "supplementary":
            yield from _supplementary_counts(example)


def _supplementary_counts(example: WorkedExample) -> Iterator[Block]:
    for side, other in example.supplementary_pairs:
        yield from example.crossed((side, other), "k", side.entry)


def answer_key(example: WorkedExample, sections: Labels | None) -> Iterator[Block]:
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
