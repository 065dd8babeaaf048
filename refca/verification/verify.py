"""Everything that can be checked about one table: the invariants, and the back-ends' agreement."""

import math
from dataclasses import dataclass
from typing import Any

from refca.analysis import DEFAULT_DIGITS, Solver, analyze, check_options, solve
from refca.errors import InputError, LimitError
from refca.exact.cost import MAX_SECONDS, estimate
from refca.floating.arithmetic import RangeError
from refca.invariants import Invariant, check
from refca.output.writers import text
from refca.results.result import Result
from refca.tables.problem import Problem
from refca.verification.agreement import Agreement, agreement
from refca.verification.report import verification_report

EXACT_ANALYSES = 8  # about what the symmetries and the arithmetic of the invariants come to
MAX_CELLS = 5_000_000  # the invariants hold each in a long decimal
FIRST_AXES = 2  # so many are verified of a table that is too large for all its axes
FLOAT_SOLVERS: tuple[Solver, ...] = "svd", "eigen"


@dataclass(frozen=True, repr=False)
class Verification:
    """What `verify` found. Its dictionaries are keyed by the solver: exact, svd or eigen."""

    exact: Result
    axes: int | None  # how many were verified, if not all
    invariants: dict[str, dict[Invariant, bool]]
    agreements: dict[str, list[Agreement]]
    is_thorough: bool  # if not, nothing was worked out cell by cell, or on other tables
    past_floats: str | None  # the value that float64 could not hold, if floats were left out

    @property
    def passed(self) -> bool:
        """Whether every invariant holds, and the back-ends agree within the bound of floats."""
        hold = all(all(verdicts.values()) for verdicts in self.invariants.values())
        return hold and all(one.within_bound for each in self.agreements.values() for one in each)

    def report(self, lang: str = "en") -> str:
        """The report of `refca verify`, in English or French."""
        return text.write(verification_report(self, lang))

    def __repr__(self) -> str:
        return self.report()


def verify(
    data: object, *, digits: int | None = None, axes: int | None = None, **options: Any
) -> Verification:
    """Check both back-ends against the theorems of the spec, and against each other.

    Args:
        data: a result of `analyze` or `analyze_multiple`, whose data is analysed again in every
            way; or a table, in any form that `analyze` takes.
        digits: how many digits the exact back-end proves: 50 by default.
        axes: how many axes to verify. By default all are, or 2 if that would take over a minute.
        options: for a table, the further keywords of `analyze`.

    Returns:
        A `Verification`, which has `passed` and prints as the report of `refca verify`.

    Raises:
        InputError: if the data is bad or ambiguous, or, as a `LimitError`, past a limit.

    >>> verify([[3, 1, 4], [1, 5, 9], [2, 6, 5]]).passed
    True
    """
    if not isinstance(data, Result):
        return verify_problem(analyze(data, axes=1, **options).problem, digits, axes)
    if options:
        raise InputError(f"a result is verified as it was posed, and takes no {min(options)}")
    return verify_problem(data.problem, digits, axes)


def verify_problem(problem: Problem, digits: int | None, axes: int | None) -> Verification:
    """What `verify` does, for data that a method has posed as a problem."""
    check_options("exact", digits, axes, "auto")
    if (cells := math.prod(problem.counts.shape)) > MAX_CELLS:
        raise LimitError(f"verify takes a table of up to {MAX_CELLS:,} cells, not {cells:,}")
    if axes is None and not _is_quick(problem, None, digits):
        axes = FIRST_AXES
    is_thorough = _is_quick(problem, axes, digits)
    # One more, for the error that floats may have on an axis depends on the next.
    exact = solve(problem, digits=digits, axes=axes and axes + 1)

    invariants = {"exact": check(exact, is_thorough=is_thorough)}
    agreements: dict[str, list[Agreement]] = {}
    past_floats = None
    try:
        for solver in FLOAT_SOLVERS:
            floating = solve(problem, backend="float", axes=axes, solver=solver)
            agreements[solver] = agreement(exact, floating, axes, with_cells=is_thorough)
            invariants[solver] = check(floating, is_thorough=is_thorough, solver=solver)
    except RangeError as error:
        past_floats = error.what
    return Verification(
        exact,
        axes if axes and axes < (exact.rank or 0) else None,
        invariants,
        agreements,
        is_thorough,
        past_floats,
    )


def _is_quick(problem: Problem, axes: int | None, digits: int | None) -> bool:
    cost = estimate(problem, axes, digits or DEFAULT_DIGITS)
    return EXACT_ANALYSES * (cost.axes + cost.points + cost.cells) <= MAX_SECONDS
