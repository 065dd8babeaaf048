"""The theorems of the spec, evaluated on any result from either back-end."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import localcontext
from functools import partial

from refca.analysis import analyze
from refca.digits import precision
from refca.invariants import algebra, identities, laws, surveys, symmetries
from refca.invariants.checked import CheckedResult, Equations, options_of
from refca.results.result import Result


@dataclass(frozen=True)
class Invariant:
    """A theorem of the spec, as a function that yields its equations."""

    clause: str
    equations: Callable[[CheckedResult], Equations]
    needs_analysis: bool = False  # whether it analyses another table

    @property
    def name(self) -> str:
        return self.equations.__name__

    @property
    def statement(self) -> str:
        return str(self.equations.__doc__)

    def holds(self, result: Result, again: Callable[..., Result] | None = None) -> bool:
        """Whether the invariant holds of a result. `again` is as for `check`."""
        return all(check(result, again, (self,)).values())


INVARIANTS = (
    Invariant("D4", laws.chi2_test),
    Invariant("D14", laws.axis_tests),
    Invariant("T1", identities.centroid),
    Invariant("T2", identities.total_inertia),
    Invariant("T3", identities.spectra),
    Invariant("T4", identities.eigenvalue_range),
    Invariant("T5", algebra.rank),
    Invariant("T6", identities.transition),
    Invariant("T6", identities.vectors),
    Invariant("T7", identities.orthonormality),
    Invariant("T8", identities.distances),
    Invariant("T9", identities.reconstitution),
    Invariant("T10", identities.contributions),
    Invariant("T10", identities.cos2),
    Invariant("T11", symmetries.column_equivalence, needs_analysis=True),
    Invariant("T11", symmetries.row_equivalence, needs_analysis=True),
    Invariant("T12", symmetries.permutation, needs_analysis=True),
    Invariant("T12", symmetries.transposition, needs_analysis=True),
    Invariant("T12", symmetries.scaling, needs_analysis=True),
    Invariant("T13", symmetries.supplementary, needs_analysis=True),
    Invariant("T14", algebra.polynomial),
    Invariant("T14", algebra.multiplicities),
    Invariant("S2", algebra.block_rank),
    Invariant("S3", symmetries.complement, needs_analysis=True),
    Invariant("S4", symmetries.outside, needs_analysis=True),
    Invariant("M6", surveys.correlations),
    Invariant("M9", surveys.survey_inertia),
    Invariant("M10", surveys.category_means),
    Invariant("M11", surveys.burt, needs_analysis=True),
    Invariant("M12", surveys.eta2),
    Invariant("M13", surveys.adjustments),
    Invariant("M14", surveys.two_variables, needs_analysis=True),
    Invariant("M15", surveys.repetition, needs_analysis=True),
    Invariant("M16", surveys.order, needs_analysis=True),
    Invariant("M17", surveys.as_a_table, needs_analysis=True),
    Invariant("M17", surveys.supplementary_individual, needs_analysis=True),
)


def check(
    result: Result,
    again: Callable[..., Result] | None = None,
    invariants: tuple[Invariant, ...] | None = None,
    is_thorough: bool = True,
    solver: str = "auto",
) -> dict[Invariant, bool]:
    """Whether each invariant holds: with == where it is rational, else within A1 or A2.

    An invariant that says nothing of this result is left out, as the polynomial is in floats.

    Args:
        result: from either back-end.
        again: analyses the tables that the symmetries derive; by default, as `result` was.
        invariants: by default, all the invariants of the result's method.
        is_thorough: if false, no exact value is worked out for each cell, and no other table is
            analysed.
        solver: the float solver for the analyses of other tables.

    >>> all(check(analyze([[3, 1, 4], [1, 5, 9], [2, 6, 5]])).values())
    True
    """
    if invariants is None:
        invariants = tuple(each for each in INVARIANTS if each.clause in result.method.theorems)
    if not is_thorough:
        invariants = tuple(each for each in invariants if not each.needs_analysis)
    same_way = partial(analyze, **options_of(result, solver))
    with localcontext(precision((result.digits or 17) + 10)):
        checked = CheckedResult(result, again or same_way, is_thorough, solver)
        verdicts = {
            each: list(map(checked.satisfies, each.equations(checked))) for each in invariants
        }
    return {invariant: all(each) for invariant, each in verdicts.items() if each}
