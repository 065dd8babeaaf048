"""An exact solution with each value rounded to the nearest float64."""

from fractions import Fraction
from typing import Any, Literal

import numpy as np

from refca.digits import as_fraction
from refca.errors import LimitError
from refca.language.notes import Note
from refca.results.solution import Solution


class RoundedSolution:
    """To whatever reads it, it is a float solution, and a better one than A2 promises."""

    backend: Literal["float"] = "float"
    digits = None

    def __init__(self, exact: Solution, tolerance: Fraction) -> None:
        self._exact, self.tolerance = exact, tolerance
        self.notes: list[Note] = []

    def as_float(self) -> Solution:
        return self

    def require_time_for(self, count: int) -> None:
        self._exact.require_time_for(count)

    def value(self, points: str, formula: str, **arguments: Any) -> Any:
        value = self._exact.value(points, formula, **arguments)
        if isinstance(value, np.ndarray):
            return np.array(list(map(_nearest_float, value.flat))).reshape(value.shape)
        is_number = value is None or isinstance(value, Fraction) or hasattr(value, "_mpf_")
        return _nearest_float(value) if is_number else value


def _nearest_float(value: Any) -> float:
    if value is None:
        return np.nan
    if hasattr(value, "_mpf_") and value.exp + value.bc < -1100:  # such as a p-value of 10^−10¹⁰
        return 0.0
    try:
        return float(as_fraction(value))  # which rounds once
    except OverflowError:
        raise LimitError("a value of this result is past the range of float64") from None
