"""From a request to a case: the right answer, and the tolerances of C1 and C2."""

import math
from collections.abc import Callable
from fractions import Fraction

from refca.analysis import DEFAULT_DIGITS, solve, solve_without_limits
from refca.checking.suite.case import Case, Tolerances, tolerances_of
from refca.checking.suite.requests import Request, RequestData, data_of
from refca.digits import as_fraction
from refca.output.export import decimals
from refca.results.floats import as_floats
from refca.results.paths import nested, reported
from refca.results.result import Result
from refca.results.tolerances import tau

MOST_CELLS = 60  # a larger case leaves out what follows from the table cell by cell
MOST_FOR_ALL_AXES = 100  # points on the shorter side, past which only the axes asked for are found
MOST_CELLS_FOR_ALL_AXES = 50_000  # cells, past which only the axes asked for are found
CASE_DIGITS = 25  # about how many digits of any case the referee can prove
PROOF_DIGITS = 13  # what the referee's proof may lose: 10 beside a near tie, and 3 more (R3)
SPARE_DIGITS = 5  # a certificate has these too, so that the digits that `verify` prints are proven

# What a refusal counts as, the expected values, and the tolerances.
type Answer = tuple[str, dict[str, object], Tolerances]


def make_case(request: Request, level: str, clauses: list[str], catches: str) -> Case:
    """The case with the exact back-end's answer, to at least the digits that the referee needs."""
    about, data = (request["id"], level, clauses, catches, request), data_of(request)
    if data.refusal == "required":
        return Case(*about, data.refusal, None, None)
    return Case(*about, *_exact_answer(data, CASE_DIGITS, solve))


def own_case(request: Request, must_be_proven: bool) -> Case:
    """The case for a user's data. Its values are floats if a proof is slow and not required."""
    about, data = ("table", ["C1", "C2"], "Any fault on this table."), data_of(request)
    result = None if must_be_proven else solve(data.problem, backend="auto")
    if result is None or result.backend == "exact":
        return make_case(request, *about)
    return Case(request["id"], *about, request, *_answer(data, result, as_floats))


def certificate(request: Request, factor: int, digits: int | None) -> Case:
    """The case for the referee to prove. The user's entries were multiplied by `factor`."""
    catches = "Any fault on this table."
    if factor != 1:
        catches += f" Its entries were multiplied by {factor}, which changes no axis (T12)."
        catches += " Its total, and any χ² or test value, are those of the multiplied entries."
    proven = max(digits or DEFAULT_DIGITS, CASE_DIGITS) + SPARE_DIGITS
    answer = _exact_answer(data_of(request), proven, solve_without_limits)
    return Case(request["id"], "table", ["C1", "C2"], catches, request, *answer)


def _exact_answer(data: RequestData, proven: int, solver: Callable[..., Result]) -> Answer:
    """The answer, written with enough digits for the referee to prove `proven` of them."""
    digits = proven + PROOF_DIGITS + 2  # few tables lose more than 2 further digits
    result = _solve_past_axes_asked(data, digits, solver)
    if (needed := proven + PROOF_DIGITS + _lost_digits(result)) > digits:
        del result  # which is as large as the next one
        result = _solve_past_axes_asked(data, needed, solver)
    return _answer(data, result, lambda value: decimals(value, result.digits))


def _solve_past_axes_asked(data: RequestData, digits: int, solver: Callable[..., Result]) -> Result:
    """Solve for every axis; on a large table, only up to a gap after the axes asked for."""
    problem, asked = data.problem, data.request["axes"]
    n, p = problem.shape
    is_large = min(n, p) > MOST_FOR_ALL_AXES or n * p > MOST_CELLS_FOR_ALL_AXES
    count = asked + 1 if is_large else problem.most_axes
    while True:
        result = solver(problem, axes=count, digits=digits)
        if count >= (result.rank or 0):
            return result
        if _tolerances(data, result)["groups"][-1]["axes"][0] > asked:
            return result
        count *= 2


def _lost_digits(result: Result) -> int:
    """The digits that the referee's proof loses on a small axis or a light point (R3, R4)."""
    if not len(result.eigenvalues):
        return 0
    problem, last = result.problem, as_fraction(result.eigenvalues.iloc[-1])
    smallest = last / as_fraction(result.eigenvalues.iloc[0])
    if problem.supplementary_rows.shape[0] or problem.supplementary_columns.shape[0]:
        smallest *= min(last * 10**10, Fraction(1))  # their coordinates are divided by σ again
    lightest = min(result.rows.masses.min(), result.columns.masses.min())
    return math.ceil(int(1 / (smallest * lightest)).bit_length() * math.log10(2) / 2)


def _answer(data: RequestData, result: Result, write: Callable[[object], object]) -> Answer:
    """The answer of a case from a result, with `write` applied to each quantity."""
    tolerances = _tolerances(data, result)
    is_small = math.prod(data.shape) <= MOST_CELLS
    # The axes asked for, and the rest of any group that they cut.
    groups = [group["axes"] for group in tolerances["groups"]]
    needed = max((axes[-1] for axes in groups if axes[0] <= data.request["axes"]), default=0)
    values = {}
    for quantity in reported(result):
        if quantity.name in data.unstored or not quantity.is_stored:
            continue
        if is_small or (not quantity.is_by_cell and (result.digits or not quantity.is_derived)):
            value = quantity.of(result)
            is_cut = quantity.is_point_by_axis and not is_small
            values[quantity.path] = write(value.iloc[:, :needed] if is_cut else value)
    return data.refusal, nested(values), tolerances


def _tolerances(data: RequestData, result: Result) -> Tolerances:
    return tolerances_of(as_floats(result.eigenvalues), tau(*data.shape))
