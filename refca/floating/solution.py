"""The float64 analysis of a problem."""

from fractions import Fraction
from typing import Any, Literal

import numpy as np

from refca.floating import formulas, kernels, supplementary, survey_formulas
from refca.floating.route import Route
from refca.language.notes import Note
from refca.results.quantities import COLUMNS, ROWS, SUPPLEMENTARY
from refca.results.solution import Solution, Workings
from refca.results.survey_quantities import SURVEY
from refca.results.tolerances import tau
from refca.tables.entries import Array
from refca.tables.indicator import SurveyProblem
from refca.tables.problem import Problem
from refca.tables.table import Table

MOST_NAMED_AXES = 10


class FloatSolution:
    backend: Literal["float"] = "float"
    digits = None

    def __init__(self, problem: Problem, axes: int | None, solver: str) -> None:
        self.tolerance = Fraction(tau(*problem.shape))
        route = self._route = Route(problem, axes, solver)
        rows = Workings(
            formulas,
            kernels,
            matrix=lambda: route.residuals,
            dense=lambda: route.dense,
            axes=lambda: route.axes,
            rank=lambda: route.rank,
            multiplicities=lambda: route.multiplicities,
            polynomial=lambda: None,
            minimal_polynomials=lambda: None,
        )
        columns = Workings(
            formulas,
            kernels,
            matrix=lambda: route.residuals.T,
            dense=lambda: route.dense.T,
            axes=lambda: route.axes.T,
        )
        self._workings = {
            ROWS: rows,
            COLUMNS: columns,
            SUPPLEMENTARY[ROWS]: _supplementary(problem.supplementary_rows, problem.columns, rows),
            SUPPLEMENTARY[COLUMNS]: _supplementary(
                problem.supplementary_columns, problem.rows, columns
            ),
        }
        if isinstance(problem, SurveyProblem):
            self._workings[SURVEY] = self._of_survey(problem)

    def _of_survey(self, problem: SurveyProblem) -> Workings:
        # No function below holds `self`, so a result's large arrays are freed along with it.
        route, columns = self._route, self._workings[COLUMNS]
        rows, supplementary_columns = self._workings[ROWS], self._workings[SUPPLEMENTARY[COLUMNS]]
        return Workings(
            survey_formulas,
            problem=lambda: problem,
            categories=lambda: columns,
            excluded=lambda: _supplementary(problem.excluded_columns, problem.rows, columns),
            supplementary=lambda: supplementary_columns,
            numbers=lambda: _supplementary(problem.supplementary_numbers, problem.rows, columns),
            individuals=lambda: rows,
            # Only a number with gaps needs the angles, which may cost every eigenvalue.
            angles=lambda: route.angles if problem.incomplete_numbers else np.empty(0),
            spectrum=lambda: route.spectrum,
            rounding=lambda: 2 * route.found.floor * route.found.values.max(initial=0),
            product=lambda: route.product,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return FloatSolution, (self._route.problem, self._route.count, self._route.solver)

    def as_float(self) -> Solution:
        return self

    def require_time_for(self, count: int) -> None:
        """Floats are limited by memory alone."""

    def value(self, points: str, formula: str, **arguments: Any) -> Any:
        return self._workings[points](formula, **arguments)

    @property
    def notes(self) -> list[Note]:
        """Name the axes whose error bound (A2) reaches the sixth digit."""
        values = self._route.found.values
        close = np.flatnonzero(-np.diff(values) < 1e6 * float(self.tolerance) * values[:1])
        axes = [str(k + 1) for k in np.union1d(close, close + 1) if k < self._route.count]
        if len(axes) > MOST_NAMED_AXES:
            axes[MOST_NAMED_AXES:] = ["…"]
        return [Note("close_axes", axes=", ".join(axes))] if axes else []


def _supplementary(table: Table, positions: Array, active: Workings) -> Workings:
    return Workings(
        formulas,
        supplementary,
        table=lambda: table,
        active=lambda: positions,
        matrix=lambda: active("matrix"),
        centroid=lambda: active("centroid"),
        singular_values=lambda: active("singular_values"),
        other_standard=lambda: active("other_standard"),
    )
