"""The float64 solution of a problem."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from refca.floating.formulas import Analysis
from refca.floating.route import Route
from refca.floating.survey_formulas import SurveyAnalysis
from refca.language.notes import Note
from refca.results.solution import Solution
from refca.results.tolerances import tau
from refca.tables.indicator import SurveyProblem
from refca.tables.problem import Problem

MOST_NAMED_AXES = 10


class FloatSolution:
    backend: Literal["float"] = "float"
    digits = None

    def __init__(self, problem: Problem, axes: int | None, solver: str) -> None:
        self.tolerance = Fraction(tau(*problem.shape))
        self._route = Route(problem, axes, solver)
        self.analysis = Analysis(self._route)
        self._survey: SurveyAnalysis | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return FloatSolution, (self._route.problem, self._route.count, self._route.solver)

    def survey_analysis(self, problem: SurveyProblem) -> SurveyAnalysis:
        self._survey = self._survey or SurveyAnalysis(problem, self.analysis)
        return self._survey

    def evaluate(self, key: Hashable, formula: Callable[[], object]) -> Any:
        return formula()

    def as_float(self) -> Solution:
        return self

    def require_time_for(self, count: int) -> None:
        """Floats are limited by memory alone."""

    @property
    def notes(self) -> list[Note]:
        """Name the axes whose error bound (A2) reaches the sixth digit."""
        values = self._route.found.values
        close = np.flatnonzero(-np.diff(values) < 1e6 * float(self.tolerance) * values[:1])
        axes = [str(k + 1) for k in np.union1d(close, close + 1) if k < self._route.count]
        if len(axes) > MOST_NAMED_AXES:
            axes[MOST_NAMED_AXES:] = ["…"]
        return [Note("close_axes", axes=", ".join(axes))] if axes else []
