"""What refca asks about the lines of a survey, and how one message puts all its questions."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from refca import errors
from refca.errors import InputError, option, quoted
from refca.reading.grid import Grid
from refca.reading.individuals import Individuals
from refca.reading.options import Options
from refca.tables.entries import Array
from refca.tables.labels import as_tuple

MOST_FOREIGN = 100  # lines; where there are more, rare answers are the nature of the survey


@dataclass(frozen=True)
class Question:
    finding: str
    answer: dict[str, Any]  # the likeliest one, as options


def ask(questions: list[Question], options: Options) -> None:
    """Raise one error with every finding, which ends with the options that answer them all."""
    if not questions:
        return
    answers: dict[str, Any] = {}
    for keyword, value in (pair for each in questions for pair in each.answer.items()):
        if isinstance(value, list):  # A keyword is given once, so it repeats what the user gave.
            value = [*answers.get(keyword, as_tuple(getattr(options, keyword))), *value]
        answers[keyword] = value
    findings = "; ".join(each.finding for each in questions)
    raise InputError(f"{findings}. For the likeliest reading, give {errors.options(**answers)}")


def about_the_header(found: Individuals) -> Question:
    return Question(
        f"{shown(found, 0)} seems to be no header, for its words come back as answers (if it is "
        f"one, give {option('header', True)})",
        {"header": False},
    )


def about_titles(titles: Grid) -> list[Question]:
    return [
        Question(f"{titles.shown(i)} seems to be a title", {"drop_lines": [titles.span(i)]})
        for i in range(len(titles))
    ]


def about_lines(found: Individuals, is_doubtful: Array) -> list[Question]:
    questions, rows = [], np.flatnonzero(is_doubtful).tolist()
    if len(rows) > MOST_FOREIGN:
        finding = f"{len(rows):,} lines are like no other, such as {shown(found, rows[0])}"
        hint = f"if some are no individuals, give {option('drop_lines')}"
        return [Question(f"{finding} ({hint})", {"keep_lines": True})]
    for i in rows:
        what = "repeats the header" if found.repeats_header[i] else "seems to be no individual"
        if i == rows[-1]:
            what += f" (if every line is an individual, give {option('keep_lines', True)})"
        span = found.grid.span(i + found.has_header) if found.grid else int(found.lines[i])
        questions.append(Question(f"{shown(found, i)} {what}", {"drop_lines": [span]}))
    return questions


def shown(found: Individuals, i: int) -> str:
    return f"line {found.lines[i]}: {quoted(found.text(i))}"
