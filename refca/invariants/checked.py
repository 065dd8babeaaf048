"""A result in numbers that the invariants can compute with, whichever back-end made it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal, getcontext
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from refca.digits import precision, to_decimal
from refca.errors import LimitError
from refca.results.points import Cloud
from refca.results.quantities import ROWS
from refca.results.result import Result
from refca.tables.entries import Array

# A plain truth; or left and right, with the scale of their difference if that is not |right|.
Equation = bool | tuple[Any, Any] | tuple[Any, Any, Any]
Equations = Iterator[Equation]

# A matrix with a row and a column for each point is checked up to so many points. The same
# formula gives those of both sides, so the longer side's need less checking.
MOST_POINTS, MOST_OF_LONGER_SIDE = 200, 50


def way_of(result: Result, solver: str) -> dict[str, Any]:
    """The options that analyse other data as this result's was."""
    return {"backend": result.backend, "digits": result.digits, "solver": solver}


def is_rational(values: Any) -> bool:
    return all(type(x) in (int, Fraction) for x in np.asarray(values, dtype=object).flat)


def _as_decimal(value: Any) -> Decimal:
    if type(value) is Decimal:
        return value
    if not hasattr(value, "_mpf_"):
        return to_decimal(value, getcontext().prec)
    is_negative, mantissa, exponent, _ = value._mpf_
    return _power_of_two(exponent, getcontext().prec) * int(-mantissa if is_negative else mantissa)


@lru_cache(maxsize=1000)
def _power_of_two(exponent: int, digits: int) -> Decimal:
    return precision(digits).power(2, exponent)


class CheckedResult:
    def __init__(
        self, result: Result, again: Callable[..., Result], is_thorough: bool, solver: str = "auto"
    ) -> None:
        self.result = result
        self.way = way_of(result, solver)
        self.again = again
        self.is_thorough = is_thorough
        self.is_exact = result.backend == "exact"
        self.has_all_axes = len(result.eigenvalues) == result.rank
        self.eigenvalues = self.real(result.eigenvalues)
        self.sigma = self.real(result.singular_values)
        self.top = self.sigma.max(initial=0)  # σ₁, the scale of most errors
        self.rows, self.columns = RealCloud(self, result.rows), RealCloud(self, result.columns)
        self.both_ways = (self.rows, self.columns), (self.columns, self.rows)

    def real(self, values: Any) -> Any:
        """As float64, or as Decimal: an arithmetic that owes nothing to the exact back-end."""
        if not self.is_exact:
            return np.asarray(values, dtype=float)[()]
        return np.frompyfunc(_as_decimal, 1, 1)(np.asarray(values, dtype=object))

    def probed(self, matrix: Array) -> Any:
        """A mixture of its columns, where long decimals would make a product of matrices slow.

        Matrices that differ have the same mixture only by chance (Freivalds, 1977).
        """
        if not self.is_exact or not matrix.shape[1]:
            return matrix
        weights = np.sqrt(self.real(np.arange(2, matrix.shape[1] + 2).tolist()))
        return matrix @ (weights / weights.sum())[:, None]

    def sum(self, values: Any, axis: int | None = None) -> Any:
        """A sum that stays rational if its terms are."""
        terms = np.asarray(values)
        return (terms if is_rational(terms) else self.real(terms)).sum(axis)

    def satisfies(self, equation: Equation) -> bool:
        if not isinstance(equation, tuple):
            return equation
        left, right = equation[:2]
        if self.is_exact and is_rational(left) and is_rational(right):
            return bool(np.all(np.asarray(left) == np.asarray(right)))
        left, right, *scale = map(self.real, equation)
        allowed = self.real(self.result.tolerance) * abs(scale[0] if scale else right)
        return bool(np.all(abs(left - right) <= allowed))

    @cached_property
    def residuals(self) -> Any:
        return self.real(self.result.cells.residuals)

    @cached_property
    def polynomial(self) -> tuple[int, ...] | None:
        with suppress(LimitError):
            return self.result.polynomial if self.is_thorough else None
        return None

    @cached_property
    def counts(self) -> Array:
        """The whole table, active or not, in Python integers, up to a factor."""
        return self.result.problem.counts.whole[0].astype(object)

    @cached_property
    def margins(self) -> tuple[Array, Array]:
        """R and C, of the active rows and columns."""
        problem = self.result.problem
        return self.counts.sum(axis=1)[problem.rows], self.counts.sum(axis=0)[problem.columns]

    @cached_property
    def deviations(self) -> Array:
        """N·K − R·C, on the active cells."""
        cells = self.counts[np.ix_(self.result.problem.rows, self.result.problem.columns)]
        return np.asarray(cells * self.counts.sum() - np.outer(*self.margins))


class RealCloud:
    """The rows or the columns, in the numbers of `CheckedResult.real`."""

    def __init__(self, checked: CheckedResult, cloud: Cloud) -> None:
        self.cloud, self._subject = cloud, checked
        is_longer = len(cloud) > min(checked.result.problem.shape)
        most = MOST_OF_LONGER_SIDE if is_longer else MOST_POINTS
        self.is_small = checked.is_thorough and len(cloud) <= most
        self.masses = checked.real(cloud.masses)[:, None]
        self.roots = np.sqrt(self.masses)
        self.standard = checked.real(cloud.standard)

    @cached_property
    def principal(self) -> Any:
        return self._subject.real(self.cloud.principal)

    @cached_property
    def vectors(self) -> Any:
        result = self._subject.result
        return self._subject.real(result.v if self.cloud.name == ROWS else result.u)

    # These come from the table itself, and owe nothing to the result.

    @cached_property
    def _totals(self) -> Array:
        return self._subject.margins[0 if self.cloud.name == ROWS else 1]

    @cached_property
    def shares_of_total(self) -> Array:
        return np.asarray(self._totals * Fraction(1, self._subject.counts.sum()))

    @cached_property
    def centred_profiles(self) -> Any:
        checked = self._subject
        deviations = checked.deviations if self.cloud.name == ROWS else checked.deviations.T
        below = self._totals[:, None] * checked.counts.sum()
        return (
            deviations / checked.real(below)
            if checked.is_exact
            else checked.real(deviations / below)
        )
