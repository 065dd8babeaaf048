"""From a request to a case: the right answer, and the tolerances of C1 and C2."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from refca.analysis import solve
from refca.checking.rule.precision import tolerances_of
from refca.checking.suite.case import Case
from refca.checking.suite.requests import Request, labelled_request, posed, shape_of
from refca.digits import as_fraction
from refca.methods.method import Method
from refca.output.export import decimals
from refca.results.floats import as_floats
from refca.results.result import Result
from refca.results.tolerances import tau
from refca.results.trees import nested, reported
from refca.tables.problem import Problem
from refca.tables.table import Table

MOST_CELLS = 60  # a larger case leaves out what follows from the table cell by cell
MOST_FOR_ALL_AXES = 100  # points on the shorter side, past which only the axes asked for are found
REFEREE_DIGITS = 38  # the 25 that it proves, the 10 of a near tie, and 3 to spare (R3)


def make_case(
    request: Request, level: str, clauses: list[str], catches: str, digits: int | None = None
) -> Case:
    """With the exact back-end's answer, to as many digits as the referee needs, or more."""
    about = request["id"], level, clauses, catches, request
    if min(map(min, request["table"])) < 0:
        return Case(*about, "required", None, None)
    method, problem = posed(request)
    digits = max(digits or 0, REFEREE_DIGITS + 2)
    result = _with_next_axis(method, problem, request, digits)
    if (needed := REFEREE_DIGITS + _lost_digits(result)) > digits:
        result = _with_next_axis(method, problem, request, needed)
    return Case(*about, *_answer(request, result, lambda value: decimals(value, result.digits)))


def own_case(request: Request, must_be_proven: bool) -> Case:
    """A user's table. If it is slow to prove, and need not be, it has floats."""
    about = "table", ["C1", "C2"], "Any fault on this table."
    result = None if must_be_proven else solve(*posed(request), backend="auto")
    if result is None or result.backend == "exact":
        return make_case(request, *about)
    return Case(request["id"], *about, request, *_answer(request, result, as_floats))


def certificate(
    id: str, table: Table, rows: Table, columns: Table, axes: int | None, digits: int | None
) -> Case:
    """A user's table, for the referee. Long decimals, which JSON would round, are scaled."""
    request, catches = labelled_request(id, table, rows, columns, axes), "Any fault on this table."
    written, (counts, unit) = Table.of(request["table"]).whole, table.whole
    if written[1] != unit or not np.array_equal(written[0], counts):
        request = labelled_request(id, replace(table, entries=counts), rows, columns, axes)
        catches += f" Its entries were multiplied by {unit}, which changes no axis (T12)."
    return make_case(request, "table", ["C1", "C2"], catches, digits)


def _with_next_axis(method: Method, problem: Problem, request: Request, digits: int) -> Result:
    """All the axes; or of a large table, those asked for and enough to show the gap after them."""
    count = request["axes"] + 1 if min(problem.shape) > MOST_FOR_ALL_AXES else problem.most_axes
    while True:
        result = solve(method, problem, axes=count, digits=digits)
        if count >= (result.rank or 0):
            return result
        if _tolerances(request, result)["groups"][-1]["axes"][0] > request["axes"]:
            return result
        count *= 2


def _lost_digits(result: Result) -> int:
    """What the referee's proof loses on a small axis, and on a light point (R3, R4)."""
    if not len(result.eigenvalues):
        return 0
    smallest = as_fraction(result.eigenvalues.iloc[-1]) / as_fraction(result.eigenvalues.iloc[0])
    lightest = min(result.rows.masses.min(), result.columns.masses.min())
    return math.ceil(int(1 / (smallest * lightest)).bit_length() * math.log10(2) / 2)


def _answer(
    request: Request, result: Result, write: Callable[[Any], Any]
) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """What a refusal counts as, the expected values, and the tolerances."""
    tolerances, shape = _tolerances(request, result), shape_of(request)
    is_small = math.prod(shape) <= MOST_CELLS
    # The axes asked for, and the rest of any group that they cut.
    groups = [group["axes"] for group in tolerances["groups"]]
    needed = max((axes[-1] for axes in groups if axes[0] <= request["axes"]), default=0)
    values = {}
    for quantity in reported(result):
        if is_small or (not quantity.is_by_cell and (result.digits or not quantity.is_derived)):
            value = quantity.of(result)
            is_cut = quantity.is_point_by_axis and not is_small
            values[quantity.path] = write(value.iloc[:, :needed] if is_cut else value)
    return "wrong" if result.table.shape == shape else "allowed", nested(values), tolerances


def _tolerances(request: Request, result: Result) -> dict[str, Any]:
    return tolerances_of(as_floats(result.eigenvalues), tau(*shape_of(request)))
