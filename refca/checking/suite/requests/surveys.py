"""The request that holds a survey, for multiple CA (P7)."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from refca.checking.suite.requests.data import (
    PROTOCOL,
    Number,
    Request,
    RequestData,
    fewer,
    json_numbers,
    plainer,
)
from refca.errors import InputError
from refca.methods import multiple
from refca.results.methods import MULTIPLE
from refca.results.quantities import COLUMNS, ROWS, SUPPLEMENTARY
from refca.results.survey_quantities import NUMBERS, SUPPLEMENTARY_VARIABLES, VARIABLES
from refca.tables.entries import Array
from refca.tables.indicator import SurveyProblem
from refca.tables.labels import counted
from refca.tables.survey import Category, Survey, Variable, label_of
from refca.tables.table import Table

Answers = Sequence[Category]

# The key of the supplementary numbers if any has a gap, so that an adapter that does not expect
# null never meets one (P7). R's `$` would match a key that merely began with the usual one.
INCOMPLETE_NUMBERS = "incomplete_numbers"


def survey_request(id: str, survey: Survey, axes: int | None = None) -> Request:
    """The request for a survey. It lists only the categories that an active individual chose."""
    problem = multiple.pose(survey)
    extra = np.array(survey.supplementary_rows, dtype=int)
    active = np.setdiff1d(np.arange(len(survey.labels)), extra)
    categories = [[each.name, c] for each in problem.counts.variables for c in each.categories]
    request = {
        "protocol": PROTOCOL,
        "id": id,
        "method": "multiple",
        "variables": [each.name for each in survey.variables],
        "records": _records(survey.variables, active),
        "weights": None if survey.weights is None else json_numbers(survey.weights[active]),
        "supplementary_records": _records(survey.variables, extra),
        "categories": [categories[j] for j in problem.columns],
        "excluded": [categories[j] for j in problem.excluded],
        "axes": min(axes or problem.most_axes, problem.most_axes),
    }
    groups = zip(
        survey.supplementary_variables, problem.supplementary_answers.variables, strict=True
    )
    numbers = {name: values[active] for name, values in survey.supplementary_numbers.items()}
    has_gaps = any(np.ma.getmaskarray(values).any() for values in numbers.values())
    optional: Request = {
        SUPPLEMENTARY_VARIABLES: [
            {
                "name": given.name,
                "categories": list(posed.categories),
                "answers": _answers(given, active),
            }
            for given, posed in groups
        ],
        INCOMPLETE_NUMBERS if has_gaps else NUMBERS: [
            {"name": name, "values": _with_nulls(values)} for name, values in numbers.items()
        ],
    }
    return request | {key: value for key, value in optional.items() if value}


def records_request(
    id: str,
    records: Sequence[Answers],
    *,
    variables: Sequence[str] = (),
    weights: Sequence[Number] | None = None,
    excluded: Sequence[Sequence[Category]] = (),
    extra: Sequence[Answers] = (),
    groups: Mapping[str, Answers] | None = None,
    numbers: Mapping[str, Sequence[Number | None]] | None = None,
    axes: int | None = None,
) -> Request:
    """The request for a survey given as lists. By default the variables are A, B, C and so on.

    `extra` are supplementary individuals, `groups` supplementary variables, and `numbers`
    supplementary numbers, with None for a gap. Categories come in the order in which they are
    first chosen.
    """
    # The draft lists no category. Reading it as a survey finds them, and writing that lists them.
    draft = {
        "variables": variables or [chr(ord("A") + q) for q in range(len(records[0]))],
        "records": records,
        "weights": weights and list(map(abs, weights)),  # a `Survey` refuses a negative one
        "supplementary_records": extra,
        "categories": [],
        "excluded": excluded,
        SUPPLEMENTARY_VARIABLES: [
            {"name": name, "categories": [], "answers": given}
            for name, given in (groups or {}).items()
        ],
        NUMBERS: [{"name": name, "values": values} for name, values in (numbers or {}).items()],
    }
    request = survey_request(id, SurveyData(draft).survey, axes)
    return request | {"weights": list(weights)} if weights and min(weights) < 0 else request


def _with_nulls(values: Array) -> list[Number | None]:
    pairs = zip(json_numbers(np.ma.getdata(values)), np.ma.getmaskarray(values), strict=True)
    return [None if is_gap else number for number, is_gap in pairs]


def _with_mask(values: Sequence[Number | None]) -> Array:
    numbers = np.array([0 if value is None else value for value in values], dtype=object)
    is_gap = [value is None for value in values]
    return np.ma.MaskedArray(numbers, is_gap) if any(is_gap) else numbers


def _answers(variable: Variable, individuals: Array) -> list[Category]:
    return [variable.categories[code] for code in variable.codes[individuals].tolist()]


def _records(variables: Sequence[Variable], individuals: Array) -> list[list[Category]]:
    return list(map(list, zip(*(_answers(each, individuals) for each in variables), strict=True)))


def _variable(name: str, listed: Answers, answers: Answers) -> Variable:
    """A variable from its answers. The `listed` categories come first, in their order."""
    codes = {category: k for k, category in enumerate(dict.fromkeys([*listed, *answers]))}
    return Variable(name, tuple(codes), np.array([codes[answer] for answer in answers]))


class SurveyData(RequestData):
    method = MULTIPLE
    may_place_empty_points = True  # an individual of weight 0 still has answers
    unstored = "symmetrical", "contribution_coordinates"

    @cached_property
    def survey(self) -> Survey:
        """The survey of the request. Each string is a category, so "NA" is no missing answer."""
        request, count = self.request, len(self.request["records"])
        records = [*request["records"], *request["supplementary_records"]]

        def padded[T](values: Sequence[T]) -> list[T]:
            """Add an unused value for each supplementary individual, as `Survey` requires."""
            return [*values, *[values[0]] * (len(records) - count)]

        weights = request["weights"]
        return Survey(
            labels=pd.RangeIndex(len(records)),
            variables=tuple(
                _variable(name, [c for owner, c in request["categories"] if owner == name], answers)
                for name, *answers in zip(request["variables"], *records, strict=True)
            ),
            weights=None if weights is None else Table.of([padded(weights)]).entries[0],
            excluded=frozenset(map(tuple, request["excluded"])),
            supplementary_rows=tuple(range(count, len(records))),
            supplementary_variables=tuple(
                _variable(each["name"], each["categories"], padded(each["answers"]))
                for each in self._optional(SUPPLEMENTARY_VARIABLES)
            ),
            supplementary_numbers={
                each["name"]: _with_mask(padded(each["values"])) for each in self.numbers
            },
        )

    def _optional(self, key: str) -> list[dict[str, Any]]:
        """The variables under a key that a request need not have (P7)."""
        return list(self.request.get(key, ()))

    @property
    def numbers(self) -> list[dict[str, Any]]:
        """The supplementary numbers, under whichever key the request has them."""
        return self._optional(NUMBERS) or self._optional(INCOMPLETE_NUMBERS)

    @property
    def has_incomplete_numbers(self) -> bool:
        return INCOMPLETE_NUMBERS in self.request

    @cached_property
    def problem(self) -> SurveyProblem:
        return multiple.pose(self.survey)

    @property
    def shape(self) -> tuple[int, int]:
        request = self.request
        return len(request["records"]), len(request["categories"]) + len(request["excluded"])

    @property
    def most_axes(self) -> int:
        return self._without_signs.problem.most_axes

    @property
    def _without_signs(self) -> SurveyData:
        """The same survey with each negative weight made positive, so that it can be posed."""
        if not self.has_negative_weights:
            return self
        return SurveyData(self.request | {"weights": list(map(abs, self.amounts))})

    @cached_property
    def points(self) -> dict[str, Array]:
        """Only an individual of weight 0 is empty."""
        placed = self._optional(SUPPLEMENTARY_VARIABLES)
        counts = {
            COLUMNS: len(self.request["categories"]),
            SUPPLEMENTARY[ROWS]: len(self.request["supplementary_records"]),
            SUPPLEMENTARY[COLUMNS]: sum(len(each["categories"]) for each in placed),
            **{part: len(names) for part, names in self.labels.items()},
        }
        masks = {part: np.ones(count, dtype=bool) for part, count in counts.items()}
        return {ROWS: np.array(self.amounts, dtype=object) != 0, **masks}

    @property
    def labels(self) -> dict[str, list[str]]:
        return {
            VARIABLES: self.request["variables"],
            SUPPLEMENTARY_VARIABLES: [x["name"] for x in self._optional(SUPPLEMENTARY_VARIABLES)],
            NUMBERS: [x["name"] for x in self.numbers],
        }

    @property
    def amounts(self) -> list[Number]:
        return list(self.request["weights"] or [1] * len(self.request["records"]))

    @property
    def refusal(self) -> str:
        return "required" if self.has_negative_weights else "wrong"

    @property
    def has_negative_weights(self) -> bool:
        return min(self.amounts) < 0

    @property
    def size(self) -> tuple[int, int]:
        individuals = len(self.request["records"]) + len(self.request["supplementary_records"])
        columns = sum(map(len, self.labels.values()))  # the variables of each kind, and the numbers
        return individuals * columns, len(self.descriptions()[0])

    @property
    def optional_parts(self) -> list[str]:
        parts = SUPPLEMENTARY[COLUMNS], SUPPLEMENTARY_VARIABLES, NUMBERS
        return [part for part in parts if len(self.points[part])]

    def flaws(self, is_valid: bool) -> Iterator[str]:
        request, (count, _) = self.request, self.shape
        for key in "records", "supplementary_records":
            for k, record in enumerate(request[key]):
                if len(record) != len(request["variables"]):
                    yield f"request.{key}[{k}] should have an answer for each variable"
        if len(self.amounts) != count:
            yield f"request.weights should have {count} weights"
        if is_valid and self.has_negative_weights:
            yield "request.weights has a negative weight, so expected should be null"
        if NUMBERS in request and INCOMPLETE_NUMBERS in request:
            yield f"request should have {NUMBERS} or {INCOMPLETE_NUMBERS}, and not both"
        of_numbers = INCOMPLETE_NUMBERS if self.has_incomplete_numbers else NUMBERS
        for key, name in (SUPPLEMENTARY_VARIABLES, "answers"), (of_numbers, "values"):
            for k, each in enumerate(self._optional(key)):
                if len(each[name]) != count:
                    yield f"request.{key}[{k}] should have {count} {name}"
        try:
            tidy = survey_request(request["id"], self._without_signs.survey)
        except InputError as error:
            yield f"request: {error}"
            return
        for key in "categories", SUPPLEMENTARY_VARIABLES:
            if request.get(key) != tidy.get(key):
                yield f"request.{key} should list the active categories, variable by variable"

    def descriptions(self) -> tuple[str, str]:
        request = self.request
        text = _in_words(request["records"])
        if request["weights"]:
            text += f" with weights {json.dumps(request['weights'])}"
        if request["excluded"]:
            text += f" without {', '.join(label_of(*each) for each in request['excluded'])}"
        if request["supplementary_records"]:
            text += f" with supplementary individuals {_in_words(request['supplementary_records'])}"
        for each in self._optional(SUPPLEMENTARY_VARIABLES):
            text += f" with the supplementary variable {_in_words([each['answers']])}"
        for each in self.numbers:
            text += f" with the supplementary number {json.dumps(each['values'])}"
        sizes = counted(self.shape[0], "individual"), counted(len(request["variables"]), "variable")
        return text, " and ".join(sizes)

    def smaller(self) -> Iterator[Request]:
        request, groups = self.request, self._optional(SUPPLEMENTARY_VARIABLES)
        keys = "records", "variables", "weights", "excluded", "axes"
        arguments = {key: request[key] for key in keys} | {
            "extra": request["supplementary_records"],
            "groups": {each["name"]: each["answers"] for each in groups},
            "numbers": {each["name"]: each["values"] for each in self.numbers},
        }
        for smaller in _smaller_arguments(arguments):
            with suppress(InputError):  # too little of the survey is left
                yield records_request(request["id"], **smaller)


def _smaller_arguments(given: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The arguments of `records_request`, made one step smaller in each way."""
    for key in "groups", "numbers", "weights":
        if given[key]:
            yield given | {key: None}
    for key in "extra", "excluded":
        for kept in fewer(len(given[key]), 0):
            yield given | {key: _taken(given[key], kept)}
    for kept in fewer(len(given["records"]), 2):
        yield given | {
            "records": _taken(given["records"], kept),
            "weights": given["weights"] and _taken(given["weights"], kept),
            "groups": {name: _taken(each, kept) for name, each in given["groups"].items()},
            "numbers": {name: _taken(each, kept) for name, each in given["numbers"].items()},
        }
    for kept in fewer(len(given["variables"]), 2):
        yield given | {
            "variables": _taken(given["variables"], kept),
            "records": [_taken(record, kept) for record in given["records"]],
            "extra": [_taken(record, kept) for record in given["extra"]],
        }
    if given["weights"]:
        for weights in plainer(np.array(given["weights"], dtype=object)):
            yield given | {"weights": weights.tolist()}


def _taken[T](values: list[T], positions: list[int]) -> list[T]:
    return [values[k] for k in positions]


def _in_words(records: Sequence[Answers]) -> str:
    """A word for each record if each answer is a letter, with a dash for a missing one.

    >>> _in_words([["a", "p"], ["b", None]]), _in_words([["yes", None]])
    ('ap b-', '[["yes", null]]')
    """
    answers = {answer for record in records for answer in record if answer is not None}
    if all(len(answer) == 1 and answer.isalnum() for answer in answers):
        return " ".join("".join(answer or "-" for answer in record) for record in records)
    return json.dumps(records, ensure_ascii=False)
