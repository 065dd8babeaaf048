"""The exact solution of a problem: each formula, at ever higher precision until it is proven."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from flint import ctx

from refca.digits import as_fraction
from refca.errors import LimitError
from refca.exact.arithmetic import Undecided
from refca.exact.axes import Eigenproblem
from refca.exact.cost import (
    MAX_SECONDS,
    estimate,
    estimate_with_polynomial,
    past_the_limit,
    seconds_for_a_value,
)
from refca.exact.formulas import Analysis
from refca.exact.proven import proven, proven_bits
from refca.exact.survey_formulas import SurveyAnalysis
from refca.language.notes import Note
from refca.results.solution import Number, Solution
from refca.results.tolerances import tau
from refca.tables.indicator import SurveyProblem
from refca.tables.problem import Problem

# Small gaps and small coordinates lose bits. So that one try mostly does, the first has at least
# so many spare bits, and so many for each doubling of the number of axes.
SPARE_BITS, SPARE_PER_DOUBLING = 56, 11

ROUNDING_DIGITS = 50  # so many leave no real chance that a float is rounded the wrong way

_PRECISION = threading.RLock()  # FLINT has one working precision for all threads


class ExactSolution:
    backend: Literal["exact"] = "exact"

    def __init__(self, problem: Problem, axes: int | None, digits: int) -> None:
        self.digits, self.tolerance, self.notes = digits, Fraction(1, 10**digits), list[Note]()
        self._problem = problem
        self._wanted = min(int(axes or problem.most_axes), problem.most_axes)
        self._eigenproblem = Eigenproblem(problem, self._wanted, digits)
        self._analyses: dict[int, Analysis] = {}  # by precision, like the surveys
        self._surveys: dict[int, SurveyAnalysis] = {}
        self._proven: dict[Hashable, object] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return ExactSolution, (self._problem, self._wanted, self.digits), {"_proven": self._proven}

    @property
    def analysis(self) -> Analysis:
        """The formulas at the working precision, which `evaluate` sets."""
        if ctx.prec not in self._analyses:
            self._analyses[ctx.prec] = Analysis(self._eigenproblem)
        return self._analyses[ctx.prec]

    def survey_analysis(self, problem: SurveyProblem) -> SurveyAnalysis:
        if ctx.prec not in self._surveys:
            self._surveys[ctx.prec] = SurveyAnalysis(problem, self.analysis)
        return self._surveys[ctx.prec]

    def evaluate(self, key: Hashable, formula: Callable[[], object]) -> Any:
        with _PRECISION:
            if key not in self._proven:
                self._proven[key] = self._prove(formula)
        return self._proven[key]

    def _prove(self, formula: Callable[[], object]) -> object:
        """Raise the precision until the formula's intervals are narrow enough for the digits."""
        deadline = self._eigenproblem.deadline
        deadline.restart()
        doublings = self._wanted.bit_length() - 1
        spare = max(SPARE_BITS, SPARE_PER_DOUBLING * doublings)
        while True:
            with ctx.workprec(proven_bits(self.digits) + spare), suppress(Undecided):
                return proven(formula(), self.digits)
            deadline.check()
            spare = 3 * spare + 1

    def as_float(self) -> Solution:
        has_digits = self.digits >= ROUNDING_DIGITS
        exact = self if has_digits else ExactSolution(self._problem, self._wanted, ROUNDING_DIGITS)
        return RoundedSolution(exact, Fraction(tau(*self._problem.shape)))

    def takes_under(self, seconds: float, with_cells: bool = False) -> bool:
        """Whether the estimated time is under `seconds`.

        That is the time for the axes, or `with_cells` the time for every quantity.
        """
        cost = estimate(self._problem, self._wanted, self.digits)
        if with_cells:
            seconds -= cost.points + cost.cells
        if cost.axes > seconds:
            return False
        is_small = estimate_with_polynomial(self._problem, self.digits) < seconds
        return is_small or not self._eigenproblem.algebra.needs_polynomial

    def require_time_for(self, count: int) -> None:
        if count * seconds_for_a_value(self.digits) > MAX_SECONDS:
            raise past_the_limit(f"working out {count:,} values")


class RoundedSolution:
    """An exact solution in which each value is rounded to the nearest float64.

    A result takes it for a float solution, and it is a better one than A2 promises.
    """

    backend: Literal["float"] = "float"
    digits = None

    def __init__(self, exact: ExactSolution, tolerance: Fraction) -> None:
        self._exact, self.tolerance, self.notes = exact, tolerance, list[Note]()
        self.survey_analysis, self.require_time_for = exact.survey_analysis, exact.require_time_for

    @property
    def analysis(self) -> Analysis:
        return self._exact.analysis

    def evaluate(self, key: Hashable, formula: Callable[[], object]) -> Any:
        value = self._exact.evaluate(key, formula)
        if isinstance(value, np.ndarray):
            return np.array(list(map(_nearest_float, value.flat))).reshape(value.shape)
        is_number = value is None or isinstance(value, Fraction) or hasattr(value, "_mpf_")
        return _nearest_float(value) if is_number else value

    def as_float(self) -> Solution:
        return self


def _nearest_float(value: Number | None) -> float:
    if value is None:
        return np.nan
    if hasattr(value, "_mpf_") and abs(value) * 2**1100 < 1:  # such as a p-value of 10^−10¹⁰
        return 0.0
    try:
        return float(as_fraction(value))  # which rounds once
    except OverflowError:
        raise LimitError("a value of this result is past the range of float64") from None
