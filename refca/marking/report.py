"""The reports of `refca compare`: on one set of figures, or the marks of a class."""

import json
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from refca.digits import fixed, precision, significant
from refca.language.notes import Note
from refca.language.phrasebook import Phrasebook
from refca.marking.compare import Comparison, Mistake
from refca.marking.figures import Figure
from refca.output.document import Block, Document, Heading, Lines, Paragraph, Tabular, Unbroken
from refca.output.export import field
from refca.output.report import notes
from refca.results.quantities import AXES
from refca.results.result import Result

FORMAT = 1
COUNTS = "right", "wrong", "blank", "out_of"
LEAST_DIGITS = 3  # of a correction


def comparison_report(comparison: Comparison, lang: str = "en") -> Document:
    say, counts = Phrasebook(lang), _counts(comparison)
    key = "marks.some_wrong" if counts["wrong"] else "marks.all_right"
    verdict = Paragraph(say(key, wrong=counts["wrong"], count=counts["out_of"]))
    return Document([*_notes(comparison.result, say), *_details(comparison, say), verdict], say=say)


def marks_report(comparisons: list[Comparison], lang: str = "en") -> Document:
    say = Phrasebook(lang)
    blocks = list(_notes(comparisons[0].result, say))
    lines = [[say.plain(f"marks.{key}") for key in ("student", *COUNTS, "mark")]]
    for each in comparisons:
        if details := list(_details(each, say)):
            blocks += Heading(f"— {each.name} —"), *details
        lines.append([each.name, *map(str, _counts(each).values()), say.percent(each.mark)])
    return Document([*blocks, Tabular(lines)], say=say)


def as_csv(comparisons: list[Comparison], lang: str = "en") -> str:
    """A line for each student. The names of the columns are the same in every language."""
    say, lines = (
        Phrasebook(lang),
        [",".join(["\ufeffstudent", *COUNTS, "mark", "mistakes", "remarks"])],
    )
    for each in comparisons:
        mistakes = (
            _line(one, each.result, say) + (f" [{_said(one.cause, say)}]" if one.cause else "")
            for one in each.mistakes
        )
        texts = "\n".join(mistakes), "\n".join(remark.said(say) for remark in each.remarks)
        figures = *map(str, _counts(each).values()), fixed(each.mark, 4)
        lines.append(
            ",".join([field(each.name), *figures, *(text and field(text) for text in texts)])
        )
    return "\n".join(lines)


def as_json(comparisons: list[Comparison], lang: str = "en") -> str:
    say = Phrasebook(lang)
    students = [
        {
            "student": each.name,
            **_counts(each),
            "mark": float(each.mark),
            "mistakes": [_mistake(one, each.result, say) for one in each.mistakes],
            "remarks": [remark.said(say) for remark in each.remarks],
        }
        for each in comparisons
    ]
    said = [note.said(say) for note in comparisons[0].result.notes]
    return json.dumps({"format": FORMAT, "notes": said, "students": students}, indent=1)


def _mistake(mistake: Mistake, result: Result, say: Phrasebook) -> dict[str, Any]:
    row, column = [*_labels(mistake.figure, result), None, None][:2]
    return {
        "quantity": mistake.figure.quantity.path,
        "row": row,
        "column": column,
        "given": mistake.figure.text,
        "right": None if mistake.right is None else significant(mistake.right, 15),
        "cause": mistake.cause and _said(mistake.cause, say),
    }


def _counts(comparison: Comparison) -> dict[str, int]:
    numbers = comparison.right, len(comparison.mistakes), comparison.blanks, comparison.out_of
    return dict(zip(COUNTS, numbers, strict=True))


def _notes(result: Result, say: Phrasebook) -> Iterator[Block]:
    if result.notes:
        yield Lines(notes(result.notes, say))


def _details(comparison: Comparison, say: Phrasebook) -> Iterator[Block]:
    by_cause = defaultdict(list)
    for mistake in comparison.mistakes:
        by_cause[mistake.cause].append(Unbroken(_line(mistake, comparison.result, say)))
    for cause, lines in by_cause.items():
        yield Lines([*lines, say.plain("marks.cause", cause=_said(cause, say))] if cause else lines)
    if comparison.remarks:
        yield Lines(notes(comparison.remarks, say))


def _said(cause: str, say: Phrasebook) -> str:
    return cause.said(say) if isinstance(cause, Note) else say.cause(cause)


def _labels(figure: Figure, result: Result) -> list[str | int]:
    pairs = zip(figure.quantity.dimensions, figure.index, strict=True)
    return [k + 1 if each == AXES else str(result.problem.labels[each][k]) for each, k in pairs]


def place_of(figure: Figure, result: Result, say: Phrasebook) -> str:
    """Such as "rows.principal, Cadre, axis 1"."""
    labels = (
        say.plain("marks.axis", axis=x) if isinstance(x, int) else x
        for x in _labels(figure, result)
    )
    return ", ".join([figure.quantity.path, *labels])


def _line(mistake: Mistake, result: Result, say: Phrasebook) -> str:
    figure = mistake.figure
    about = {"place": place_of(figure, result, say), "given": figure.text}
    if mistake.right is None:
        return say.plain("marks.undefined", **about)
    return say.plain(
        "marks.should_be", **about, right=say.decimal(_correction(figure, mistake.right, say))
    )


def _correction(figure: Figure, right: Decimal, say: Phrasebook) -> str:
    """In the figure's own unit and to its last place, and then with more digits."""
    shift = 2 if figure.is_percent else figure.shift
    right = right.scaleb(shift, precision(len(right.as_tuple().digits))) or Decimal(0)

    def with_unit(number: str) -> str:
        return say.plain("numbers.percent", number=number) if figure.is_percent else number

    digits = max(6, len(figure.value.as_tuple().digits) + 2) if figure.slack else 10
    if not -6 < right.adjusted() < digits:
        return with_unit(significant(right, digits))
    longer = fixed(right, digits - 1 - right.adjusted())
    longer = longer.rstrip("0").rstrip(".") if "." in longer else longer
    places = -(figure.slack * Decimal(2)).adjusted() - shift
    if not figure.slack or figure.is_upper_bound or not 0 <= places <= 60:
        return with_unit(longer)
    shorter = fixed(right, max(places, LEAST_DIGITS - 1 - right.adjusted()) if right else places)
    if Decimal(shorter) == Decimal(longer):
        return with_unit(shorter)
    return f"{with_unit(shorter)} ({with_unit(longer)})"
