"""Which printed figures are wrong, what is right, and why (C9)."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cache
from typing import Any

import numpy as np

from refca.checking.rule.diagnosis import Evidence, diagnose
from refca.digits import is_missing, precision, to_decimal
from refca.printed.figures import Figure, figures
from refca.printed.ties import FIT, FLOOR, fit_tie
from refca.results.floats import with_axes
from refca.results.quantities import Quantity
from refca.results.result import Result
from refca.results.tolerances import Truth
from refca.results.trees import InFloats
from refca.tables.entries import Array


@dataclass(frozen=True)
class Mistake:
    figure: Figure
    right: Decimal | None  # None where there is no such value
    cause: str | None


@dataclass(frozen=True)
class Comparison:
    result: Result
    figures: list[Figure]
    mistakes: list[Mistake]


def compare(analysis: Callable[..., Result], printed: dict[str, Any]) -> Comparison:
    """`analysis` is `analyze` with the table already given, and `printed` a tree of figures."""
    result = analysis(backend="auto")
    found = figures(printed, result)
    longest = max(len(figure.text) for figure in found)
    if longest > (result.digits or 12):
        result = analysis(digits=min(longest + 50, 10_000))
    with localcontext(precision((result.digits or 20) + 10)):
        return Comparison(result, found, _Judge(result).mistakes(found))


class _Judge:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.rank = len(result.eigenvalues)
        self.digits = (result.digits or 20) + 10
        self.error = Decimal(10) ** -(result.digits or 12)  # of the right values themselves
        self.array = cache(self._array)
        self.floats = InFloats(result)

    def _array(self, path: str) -> Array:
        if path == "critical_value":
            return np.asarray(self.result.critical_value())
        return np.asarray(self.result.method.by_path[path].of(self.result))

    def value(self, figure: Figure) -> Decimal | None:
        """The right value, with refca's own signs."""
        quantity, index = figure.quantity, figure.index
        if _is_of_pairs(quantity):
            terms = getattr(self.result, quantity.part).distance_terms_at(*index[:2])
            value = terms.iloc[index[2]] if len(index) == 3 else terms.sum()
        elif quantity.is_by_axis and index[-1] >= self.rank:
            value = self._on_null_axis(figure)
        elif quantity.is_adjusted and index[-1] >= self.array(quantity.path).shape[-1]:
            value = 0
        else:
            value = self.array(quantity.path).item(index)
        return None if is_missing(value) else to_decimal(value, self.digits)

    def _on_null_axis(self, figure: Figure) -> int | None:
        quantity = figure.quantity
        if not quantity.may_be_undefined:
            return quantity.on_null_axis
        # It is a share of a point's distance or of the inertia, and that may be 0.
        name = "squared_distances" if quantity.is_point_by_axis else "total_inertia"
        whole = f"{quantity.part}.{name}".removeprefix(".")
        return quantity.on_null_axis if self.array(whole)[figure.index[:-1]] else None

    def is_right(self, figure: Figure, value: Decimal | None, fitted: bool = False) -> bool:
        if value is None:
            return False
        if figure.is_upper_bound:
            return value < figure.value
        more = figure.slack * Decimal(FIT) + Decimal(FLOOR) if fitted else abs(value) * self.error
        return abs(figure.value - value) <= figure.slack + more

    def mistakes(self, found: list[Figure]) -> list[Mistake]:
        values = {figure: self.value(figure) for figure in found if not self._is_free(figure)}
        on_axis = defaultdict(list)
        for figure in values:
            if figure.quantity.is_point_by_axis:
                on_axis[figure.index[1]].append(figure)
        fitted: set[Figure] = set()
        for axes in self.result.ties:
            group = [figure for k in axes for figure in on_axis[k] if values[figure] is not None]
            if len(axes) == 1:
                values |= self._better_sign(group, values)
            elif not all(self.is_right(figure, values[figure]) for figure in group):
                values |= zip(group, map(Decimal, fit_tie(group, axes, self.floats)), strict=True)
                fitted.update(group)
        wrong = [f for f, value in values.items() if not self.is_right(f, value, f in fitted)]
        cause = cache(lambda quantity: self._cause(quantity, values))
        return [
            Mistake(f, values[f], cause(f.quantity) or self._own_cause(f, values[f])) for f in wrong
        ]

    def _is_free(self, figure: Figure) -> bool:
        """C3: a null axis fixes only the principal coordinates and cos² of active points."""
        quantity = figure.quantity
        is_null = quantity.is_by_axis and figure.index[-1] >= self.rank
        return is_null and quantity.on_null_axis is None

    def _better_sign(self, group: list[Figure], values: dict[Figure, Any]) -> dict[Figure, Decimal]:
        """An axis's coordinates, with the sign that makes more figures right, or else nearer."""
        signed = [figure for figure in group if figure.quantity.is_signed]

        def merit(sign: int) -> tuple[int, int]:
            right = sum(self.is_right(figure, sign * values[figure]) for figure in signed)
            return right, sum(sign * values[figure] * figure.value > 0 for figure in signed)

        sign = max(1, -1, key=merit)
        return {figure: sign * values[figure] for figure in signed}

    def _cause(self, quantity: Quantity, values: dict[Figure, Any]) -> str | None:
        """The mistake that gives all the figures of a quantity."""
        own = [f for f in values if f.quantity is quantity and values[f] is not None]
        if not own or _is_of_pairs(quantity):
            return None
        right, axes = self.floats(quantity.path).copy(), 0
        if quantity.is_by_axis:
            axes = max(figure.index[-1] for figure in own) + 1
            right = with_axes(right, axes)
        got, slack = np.full(right.shape, np.nan), np.zeros(right.shape)
        for figure in own:
            got[figure.index], right[figure.index] = figure.value, values[figure]
            slack[figure.index] = 2 * float(figure.slack) + FLOOR * abs(float(figure.value))
        truth = Truth(self.floats, quantity.points, axes)
        return diagnose(Evidence(quantity, got, right, slack, truth)).cause

    def _own_cause(self, figure: Figure, value: Decimal | None) -> str | None:
        if value is None:
            return "this value is undefined, as at the centroid or in an independent table"
        if self.is_right(figure, -value):
            return "only the sign is wrong"
        if abs(figure.value - value) <= 6 * figure.slack:
            return "only the last digit is off, as when a figure is cut or comes from rounded ones"
        return None


def _is_of_pairs(quantity: Quantity) -> bool:
    """Whether it has values for every two points, which are too many to work them all out."""
    return quantity.dimensions[:2] == (quantity.part, quantity.part)
