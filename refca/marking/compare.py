"""`compare`: judge printed figures or the answers of a class, and report on them."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from os import PathLike
from pathlib import Path

from refca.analysis import MAX_DIGITS, solve
from refca.checking.rule.survey_conventions import convention_names
from refca.digits import FLOAT_DIGITS, fixed, precision, significant
from refca.errors import InputError, option, require_whole
from refca.language.notes import Note
from refca.language.phrasebook import Phrasebook
from refca.marking.figures import ClassFile, Figure, FiguresFile, Paper, read_figures
from refca.marking.judging import Judge, Marks, Mistake
from refca.output.document import Block, Document, Heading, Lines, Paragraph, Tabular, Unbroken
from refca.output.export import field
from refca.output.report import notes
from refca.output.writers import text
from refca.results.quantities import AXES
from refca.results.result import Result

FORMAT = 1
COUNTS = "right", "wrong", "blank", "out_of"
LEAST_DIGITS = 3  # the fewest significant digits that a correction shows


def compare(
    result: Result,
    figures: str | PathLike[str] | dict[str, object] | FiguresFile | ClassFile,
    *,
    tolerance: float = 0,
    decimals: int = 0,
    conventions: Sequence[str] = (),
    lang: str = "en",
) -> Comparison:
    """Judge printed figures, each to its own last digit, or mark the answers of a class.

    Args:
        result: the analysis that the figures claim to come from, with its supplementary points.
            It is solved again if the figures have more digits or more axes than it has.
        figures: the path of a JSON figures file, or its contents as a dict; or the path of a CSV
            file or a workbook with a column for each student. In a dict, give each figure as
            text, for the float 0.370 has lost its last digit.
        tolerance: allow a further error of this size, or of this share of a value over 1.
        decimals: ask for this many decimals in a rounded figure.
        conventions: the other definitions that the figures of a survey follow (M18): any of
            "sampling-weights", "mean-threshold" and "adjusted-subset".
        lang: the language of the report, "en" or "fr".

    Returns:
        A `Comparison`, which prints as the report of `refca compare`.

    Raises:
        InputError: if the figures cannot be read, name what the result does not have, or are
            in the answer sheet of another table.

    >>> from refca import analyze
    >>> comparison = compare(analyze([[3, 1], [1, 2]]), {"chi2": "1.215", "total": "70"})
    >>> comparison.passed, [mistake.figure.text for mistake in comparison.mistakes]
    (False, ['70'])
    >>> print(comparison)
    total: 70 should be 7.00
    Likely cause: a wrong constant factor.
    <BLANKLINE>
    Wrong: 1 of 2 figures.
    """
    if not isinstance(result, Result):
        raise InputError(f"compare takes a result of analyze, not a {type(result).__name__}")
    if not 0 <= tolerance < 1:
        raise InputError(f"{option('tolerance')} takes 0 or more, and below 1, not {tolerance}")
    require_whole("decimals", decimals, 0, 100)
    say, followed = Phrasebook(lang), convention_names(conventions)
    if isinstance(figures, dict):
        figures = FiguresFile.of(figures)
    elif isinstance(figures, str | PathLike):
        figures = read_figures(Path(figures))
    papers = figures.papers(result)
    result = _enough_for(papers, result)
    marks = Judge(result, tolerance, decimals, followed).marks(papers)
    return Comparison(result, marks, isinstance(figures, ClassFile), say)


def _enough_for(papers: list[Paper], result: Result) -> Result:
    """The result, or a new one if the papers have more digits or further axes than it holds."""
    figures = [figure for paper in papers for figure in paper.figures]
    places = [(figure.quantity, figure.index) for figure in figures]
    places += [place for paper in papers for place in paper.blanks]
    places += [(each.quantity, each.index) for paper in papers for each, _ in paper.unreadable]
    last_axis = max((index[-1] + 1 for quantity, index in places if quantity.is_by_axis), default=0)
    kept = len(result.eigenvalues)
    if last_axis >= kept and kept != result.rank:  # the last axis kept may tie with the next
        result = solve(result.problem, backend="auto")
    longest = max((len(figure.text) for figure in figures), default=0)
    if longest > (result.digits or FLOAT_DIGITS):
        result = solve(result.problem, digits=min(longest + 50, MAX_DIGITS))
    return result


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` found. It prints as a report.

    Attributes:
        result: the analysis that gave the right values.
        papers: the marks of each student, or of the one figures file.
        is_of_class: whether the figures had a column for each student.
        say: the phrases of the report's language.
    """

    result: Result
    papers: list[Marks]
    is_of_class: bool
    say: Phrasebook

    @property
    def passed(self) -> bool:
        """Whether every figure is right, and none is left blank."""
        return all(paper.right == paper.out_of for paper in self.papers)

    @property
    def mistakes(self) -> list[Mistake]:
        """The wrong figures of all the papers."""
        return [mistake for paper in self.papers for mistake in paper.mistakes]

    def __repr__(self) -> str:
        result, say = self.result, self.say
        opening = [Lines(notes(result.notes, say))] if result.notes else []
        report = _class_report if self.is_of_class else _figures_report
        return text.write(Document([*opening, *report(self)], say=say))

    def as_csv(self) -> str:
        """A line for each student. The names of the columns are the same in every language."""
        say = self.say
        lines = [",".join(["\ufeffstudent", *COUNTS, "mark", "mistakes", "remarks"])]
        for paper in self.papers:
            mistakes = (
                _line(one, self.result, say)
                + (f" [{cause_in_words(one.cause, say)}]" if one.cause else "")
                for one in paper.mistakes
            )
            remarks = (remark.said(say) for remark in paper.remarks)
            figures = *map(str, counts(paper).values()), fixed(paper.mark, 4)
            prose = [words and field(words) for words in map("\n".join, (mistakes, remarks))]
            lines.append(",".join([field(paper.name), *figures, *prose]))
        return "\n".join(lines)

    def as_json(self) -> str:
        """The notes on the table, and each student's counts, mark, mistakes and remarks."""
        students = [
            {
                "student": paper.name,
                **counts(paper),
                "mark": float(paper.mark),
                "mistakes": [mistake_as_json(one, self.result, self.say) for one in paper.mistakes],
                "remarks": [remark.said(self.say) for remark in paper.remarks],
            }
            for paper in self.papers
        ]
        said = [note.said(self.say) for note in self.result.notes]
        return json.dumps({"format": FORMAT, "notes": said, "students": students}, indent=1)


def _figures_report(comparison: Comparison) -> Iterator[Block]:
    """The mistakes of a figures file, and how many they are."""
    (paper,), say = comparison.papers, comparison.say
    yield from _details(paper, comparison.result, say)
    key = "marks.some_wrong" if paper.mistakes else "marks.all_right"
    yield Paragraph(say(key, wrong=len(paper.mistakes), count=paper.out_of))


def _class_report(comparison: Comparison) -> Iterator[Block]:
    """The mistakes of each student, and then the table of marks."""
    say = comparison.say
    lines = [[say.plain(f"marks.{key}") for key in ("student", *COUNTS, "mark")]]
    for paper in comparison.papers:
        if details := list(_details(paper, comparison.result, say)):
            yield Heading(f"— {paper.name} —")
            yield from details
        lines.append([paper.name, *map(str, counts(paper).values()), say.percent(paper.mark)])
    yield Tabular(lines)


def mistake_as_json(
    mistake: Mistake, result: Result, say: Phrasebook
) -> dict[str, str | int | None]:
    """A mistake as a JSON object."""
    row, column = [*_labels(mistake.figure, result), None, None][:2]
    return {
        "quantity": mistake.figure.quantity.path,
        "row": row,
        "column": column,
        "given": mistake.figure.text,
        "right": None if mistake.right is None else significant(mistake.right, 15),
        "cause": mistake.cause and cause_in_words(mistake.cause, say),
    }


def counts(paper: Marks) -> dict[str, int]:
    numbers = paper.right, len(paper.mistakes), paper.blanks, paper.out_of
    return dict(zip(COUNTS, numbers, strict=True))


def _details(paper: Marks, result: Result, say: Phrasebook) -> Iterator[Block]:
    """The mistakes of a paper, grouped by their cause, and then its remarks."""
    by_cause = defaultdict(list)
    for mistake in paper.mistakes:
        by_cause[mistake.cause].append(Unbroken(_line(mistake, result, say)))
    for cause, lines in by_cause.items():
        yield Lines(
            [*lines, say.plain("marks.cause", cause=cause_in_words(cause, say))] if cause else lines
        )
    if paper.remarks:
        yield Lines(notes(paper.remarks, say))


def cause_in_words(cause: str, say: Phrasebook) -> str:
    return cause.said(say) if isinstance(cause, Note) else say.cause(cause)


def _labels(figure: Figure, result: Result) -> list[str | int]:
    """The label of each point that a figure is about, and the number of its axis."""
    pairs = zip(figure.quantity.dimensions, figure.index, strict=True)
    return [k + 1 if each == AXES else str(result.problem.labels[each][k]) for each, k in pairs]


def place_of(figure: Figure, result: Result, say: Phrasebook) -> str:
    """Where a figure stands in a result, such as "rows.principal, Cadre, axis 1"."""
    labels = (
        say.plain("marks.axis", axis=x) if isinstance(x, int) else x
        for x in _labels(figure, result)
    )
    return ", ".join([figure.quantity.path, *labels])


def _line(mistake: Mistake, result: Result, say: Phrasebook) -> str:
    """One mistake in words, such as "chi2: 8.2 should be 8.00"."""
    return in_words(mistake, place_of(mistake.figure, result, say), say)


def in_words(mistake: Mistake, place: str, say: Phrasebook) -> str:
    """A mistake and its correction, after the words that name its figure."""
    figure = mistake.figure
    about = {"place": place, "given": figure.text}
    if mistake.right is None:
        return say.plain("marks.undefined", **about)
    return say.plain(
        "marks.should_be", **about, right=say.decimal(_correction(figure, mistake.right, say))
    )


def _correction(figure: Figure, right: Decimal, say: Phrasebook) -> str:
    """The right value in the figure's own unit and to its last place, then with more digits."""
    shift = 2 if figure.is_percent else figure.shift
    right = right.scaleb(shift, precision(len(right.as_tuple().digits))) or Decimal(0)

    def with_unit(number: str) -> str:
        return say.plain("numbers.percent", number=number) if figure.is_percent else number

    digits = max(6, figure.value.adjusted() - figure.slack.adjusted() + 2) if figure.slack else 10
    if not -6 < right.adjusted() < digits:
        return with_unit(significant(right, digits))
    longer = fixed(right, digits - 1 - right.adjusted())
    longer = longer.rstrip("0").rstrip(".") if "." in longer else longer
    places = -(figure.slack * Decimal(2)).adjusted() - shift
    is_exact = not figure.slack or figure.quantity.is_count
    if is_exact or figure.is_upper_bound or not 0 <= places <= 60:
        return with_unit(longer)
    shorter = fixed(right, max(places, LEAST_DIGITS - 1 - right.adjusted()) if right else places)
    if Decimal(shorter) == Decimal(longer):
        return with_unit(shorter)
    return f"{with_unit(shorter)} ({with_unit(longer)})"
