"""Everything that can be checked about one table: the invariants, and the back-ends' agreement."""

import math
from dataclasses import dataclass
from typing import Any

from refca.analysis import DEFAULT_DIGITS, check_options, solve
from refca.errors import LimitError
from refca.exact.cost import MAX_SECONDS, estimate
from refca.invariants import Invariant, check
from refca.results.result import Result
from refca.tables.problem import Problem
from refca.verification.agreement import Agreement, agreement

EXACT_ANALYSES = 8  # about what the symmetries and the arithmetic of the invariants come to
MAX_CELLS = 5_000_000  # the invariants hold each in a long decimal
FIRST_AXES = 2  # of a table that is too large for all its axes


@dataclass(frozen=True)
class Verification:
    """Both dictionaries are keyed by the way to compute: exact, svd or eigen."""

    exact: Result
    axes: int | None  # how many were verified, if not all
    invariants: dict[str, dict[Invariant, bool]]
    agreements: dict[str, list[Agreement]]
    is_thorough: bool  # if not, nothing was worked out cell by cell, or on other tables

    @property
    def passed(self) -> bool:
        hold = all(all(verdicts.values()) for verdicts in self.invariants.values())
        return hold and all(one.within_bound for each in self.agreements.values() for one in each)


def verify(problem: Problem, digits: int | None = None, axes: int | None = None) -> Verification:
    """On all the axes, unless `axes` says otherwise or that would take over a minute."""
    check_options("exact", digits, axes, "auto")
    if (cells := math.prod(problem.counts.shape)) > MAX_CELLS:
        raise LimitError(f"verify takes a table of up to {MAX_CELLS:,} cells, not {cells:,}")
    if axes is None and not _is_quick(problem, None, digits):
        axes = FIRST_AXES
    is_thorough = _is_quick(problem, axes, digits)
    # One more, for the error that floats may have on an axis depends on the next.
    exact = solve(problem, digits=digits, axes=axes and axes + 1)

    invariants, agreements = {"exact": check(exact, is_thorough=is_thorough)}, {}
    for solver in "svd", "eigen":
        options: dict[str, Any] = {"backend": "float", "solver": solver}
        floating = solve(problem, axes=axes, **options)
        invariants[solver] = check(floating, is_thorough=is_thorough, solver=solver)
        agreements[solver] = agreement(exact, floating, axes, with_cells=is_thorough)
    return Verification(
        exact,
        axes if axes and axes < (exact.rank or 0) else None,
        invariants,
        agreements,
        is_thorough,
    )


def _is_quick(problem: Problem, axes: int | None, digits: int | None) -> bool:
    cost = estimate(problem, axes, digits or DEFAULT_DIGITS)
    return EXACT_ANALYSES * (cost.axes + cost.points + cost.cells) <= MAX_SECONDS
