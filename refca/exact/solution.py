"""The exact analysis of a problem: each formula, at ever higher precision until it is proven."""

import threading
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

import numpy as np
from flint import arb, ctx, fmpz_poly

from refca.exact import formulas, kernels, survey_formulas
from refca.exact.algebra import Algebra
from refca.exact.arithmetic import Undecided
from refca.exact.axes import Axes, Eigenproblem, Kind, spectrum
from refca.exact.cost import (
    MAX_SECONDS,
    Deadline,
    estimate,
    estimate_with_polynomial,
    past_the_limit,
    seconds_for_a_value,
)
from refca.exact.cross_product import CrossProduct
from refca.exact.proven import proven, proven_bits
from refca.exact.rounded import RoundedSolution
from refca.exact.whole_points import WholePoints
from refca.language.notes import Note
from refca.results.quantities import COLUMNS, OTHER_SIDE, ROWS, SIDES, SUPPLEMENTARY
from refca.results.solution import Solution, Workings
from refca.results.survey_quantities import SURVEY
from refca.results.tolerances import tau
from refca.tables.entries import Array
from refca.tables.indicator import SurveyProblem
from refca.tables.problem import Problem

# For what small gaps and small coordinates lose, so that one try mostly does: at least so many
# bits, and so many for each doubling of the number of axes.
SPARE_BITS, SPARE_PER_DOUBLING = 56, 11

ROUNDING_DIGITS = 50  # so many leave no real chance that a float is rounded the wrong way

_PRECISION = threading.RLock()  # FLINT has one working precision for all threads


class ExactSolution:
    backend: Literal["exact"] = "exact"

    def __init__(self, problem: Problem, axes: int | None, digits: int) -> None:
        self.digits = digits
        self.tolerance = Fraction(1, 10**digits)
        self.notes: list[Note] = []
        self._problem, self._wanted = (
            problem,
            min(int(axes or problem.most_axes), problem.most_axes),
        )
        self._deadline = Deadline()
        self._found: dict[int, Axes | None] = {}  # by precision
        self._started: dict[tuple[str, int], Workings] = {}
        self._known: dict[tuple[Any, ...], Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return ExactSolution, (self._problem, self._wanted, self.digits), {"_known": self._known}

    def as_float(self) -> Solution:
        has_digits = self.digits >= ROUNDING_DIGITS
        exact = self if has_digits else ExactSolution(self._problem, self._wanted, ROUNDING_DIGITS)
        return RoundedSolution(exact, Fraction(tau(*self._problem.shape)))

    def takes_under(self, seconds: float, with_cells: bool = False) -> bool:
        """Whether the axes do, by the estimate; or, `with_cells`, every quantity."""
        cost = estimate(self._problem, self._wanted, self.digits)
        if with_cells:
            seconds -= cost.points + cost.cells
        if cost.axes > seconds:
            return False
        is_small = estimate_with_polynomial(self._problem, self.digits) < seconds
        return is_small or self._eigenproblem.algebra.is_irreducible

    def require_time_for(self, count: int) -> None:
        if count * seconds_for_a_value(self.digits) > MAX_SECONDS:
            raise past_the_limit(f"working out {count:,} values")

    def value(self, points: str, formula: str, **arguments: Any) -> Any:
        key = points, formula, *arguments.items()
        with _PRECISION:
            if key not in self._known:
                self._known[key] = self._prove(points, formula, arguments)
        return self._known[key]

    def _prove(self, points: str, formula: str, arguments: dict[str, Any]) -> Any:
        self._deadline.restart()
        doublings = self._wanted.bit_length() - 1
        spare = max(SPARE_BITS, SPARE_PER_DOUBLING * doublings)
        while True:
            with ctx.workprec(proven_bits(self.digits) + spare), suppress(Undecided):
                return proven(self._workings(points)(formula, **arguments), self.digits)
            self._deadline.check()
            spare = 3 * spare + 1

    @cached_property
    def _rows(self) -> WholePoints:
        return WholePoints.rows_of(self._problem)

    @cached_property
    def _columns(self) -> WholePoints:
        return self._rows.T

    def _points(self, name: str) -> WholePoints:
        """Any that are not active have the name that the problem gives their table."""
        problem = self._problem
        if name in SIDES:
            return self._rows if name == ROWS else self._columns
        if name == SUPPLEMENTARY[ROWS]:
            return self._rows.beside(problem.supplementary_rows, problem.columns)
        return self._columns.beside(getattr(problem, name), problem.rows)

    @property
    def _shorter(self) -> str:
        n, p = self._problem.shape
        return ROWS if n < p else COLUMNS

    @cached_property
    def _eigenproblem(self) -> Eigenproblem:
        product = CrossProduct(self._points(OTHER_SIDE[self._shorter]))
        algebra = Algebra(product, self._problem.most_axes, self._deadline)
        return Eigenproblem(product, algebra, self._shorter == ROWS, self._wanted, self._deadline)

    def _axes(self) -> Axes:
        """At the working precision. A precision that has failed once is not tried again."""
        if ctx.prec not in self._found:
            try:
                self._found[ctx.prec] = Axes(self._eigenproblem)
            except Undecided:
                self._found[ctx.prec] = None
        if (axes := self._found[ctx.prec]) is None:
            raise Undecided
        return axes

    def _workings(self, name: str) -> Workings:
        """Those of one set of points, at the working precision."""
        if (name, ctx.prec) not in self._started:
            started = self._of_survey() if name == SURVEY else self._of_points(name)
            self._started[name, ctx.prec] = started
        return self._started[name, ctx.prec]

    def _of_survey(self) -> Workings:
        is_upright = self._shorter == COLUMNS
        return Workings(
            survey_formulas,
            problem=lambda: self._problem,
            categories=lambda: self._workings(COLUMNS),
            excluded=lambda: self._workings("excluded_columns"),
            supplementary=lambda: self._workings(SUPPLEMENTARY[COLUMNS]),
            numbers=lambda: self._workings("supplementary_numbers"),
            respondents=self._respondents,
            spectrum=self._spectrum,
            product=lambda: self._eigenproblem.product if is_upright else CrossProduct(self._rows),
        )

    def _respondents(self, problem: SurveyProblem) -> dict[int, Workings]:
        """For each number with gaps, the individuals who have it, measured from the first."""
        return {
            k: self._of_points(
                SUPPLEMENTARY[ROWS], self._rows.take(number.respondents).from_the_first()
            )
            for k, number in problem.incomplete_numbers.items()
        }

    def _spectrum(self) -> Array:
        if len(self._axes().eigenvalues) == self._eigenproblem.algebra.rank:
            return self._axes().eigenvalues
        if estimate(self._problem, None, self.digits).axes > MAX_SECONDS:
            raise past_the_limit("finding every eigenvalue, as Benzécri's shares need,")
        return spectrum(self._eigenproblem)

    def _of_points(self, name: str, given: WholePoints | None = None) -> Workings:
        """The workings of the points of this name, or of `given` points of the same kind."""
        side = ROWS if name in (ROWS, SUPPLEMENTARY[ROWS]) else COLUMNS
        kind = Kind.ROWS
        if side == self._shorter:
            kind = Kind.ACTIVE_COLUMNS if name == side else Kind.SUPPLEMENTARY_COLUMNS
        negligible_bits = proven_bits(self.digits) + 2 * self._rows.grand_total.bit_length()
        return Workings(
            formulas,
            kernels,
            points=lambda: self._points(name) if given is None else given,
            known_inertias=lambda: self._known_inertias(name),
            axes=self._axes,
            enclosed_standard=lambda axes, points: axes.standard(points, kind),
            other_standard=lambda: self._workings(OTHER_SIDE[side])("enclosed_standard"),
            shorter_inertias=self._shorter_inertias,
            # Far below what a change of 1 in a count could make of a value.
            negligible=lambda: arb(2) ** -negligible_bits,
            rank=lambda: self._eigenproblem.algebra.rank,
            multiplicities=lambda axes: axes.multiplicities,
            polynomial=lambda: _coefficients(self._polynomial()),
            minimal_polynomials=lambda axes: tuple(
                _coefficients(space.factor or self._polynomial()) for space in axes.spaces
            ),
        )

    def _known_inertias(self, name: str) -> Array | None:
        """Where the table is sparse, the matrix of the eigenproblem gives them far sooner."""
        if name != self._shorter or isinstance(self._rows.counts, np.ndarray):
            return None
        product = self._eigenproblem.product
        return product.diagonal if product.is_short else None

    def _shorter_inertias(self) -> Array:
        return np.asarray(self._workings(self._shorter)("inertias"))

    def _polynomial(self) -> fmpz_poly:
        if estimate_with_polynomial(self._problem, self.digits) > MAX_SECONDS:
            raise past_the_limit("the polynomial of this table")
        return self._eigenproblem.algebra.polynomial


def _coefficients(polynomial: fmpz_poly) -> tuple[int, ...]:
    return tuple(int(c) for c in reversed(polynomial.coeffs()))
