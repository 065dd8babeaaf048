"""A result in numbers that the invariants can compute with, whichever back-end made it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal, getcontext
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from refca.digits import precision, to_decimal
from refca.errors import LimitError
from refca.results.points import Cloud
from refca.results.quantities import ROWS
from refca.results.result import Result
from refca.tables.entries import Array

# A plain truth; or left and right, with the scale of their difference if that is not |right|.
Equation = bool | tuple[object, object] | tuple[object, object, object]
Equations = Iterator[Equation]

# A matrix with a row and a column for each point is checked up to so many points. The same
# formula gives those of both sides, so the longer side's need less checking.
MOST_POINTS, MOST_OF_LONGER_SIDE = 200, 50


def options_of(result: Result, solver: str) -> dict[str, Any]:
    """The options that analyse other data as this result's was."""
    return {"backend": result.backend, "digits": result.digits, "solver": solver}


def is_rational(values: object) -> bool:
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
    """A result whose theorems are being checked. `again` analyses other tables in the same way."""

    def __init__(
        self, result: Result, again: Callable[..., Result], is_thorough: bool, solver: str = "auto"
    ) -> None:
        self.result = result
        self.options = options_of(result, solver)
        self.again = again
        self.is_thorough = is_thorough
        self.is_exact = result.backend == "exact"
        self.has_all_axes = len(result.eigenvalues) == result.rank
        self.eigenvalues = self.real(result.eigenvalues)
        self.sigma = self.real(result.singular_values)
        self.top = self.sigma.max(initial=0)  # σ₁, the scale of most errors
        self.rows, self.columns = RealCloud(self, result.rows), RealCloud(self, result.columns)
        self.both_ways = (self.rows, self.columns), (self.columns, self.rows)

    def real(self, values: object) -> Any:
        """Values as float64, or as Decimal, which owes nothing to the exact back-end."""
        if not self.is_exact:
            return np.asarray(values, dtype=float)[()]
        return np.frompyfunc(_as_decimal, 1, 1)(np.asarray(values, dtype=object))

    def quotients(self, above: Array, below: Array) -> Any:
        """Quotients of integers, which may themselves be past the range of float64."""
        return above / self.real(below) if self.is_exact else self.real(above / below)

    def probed(self, matrix: Array) -> Array:
        """A mixture of a matrix's columns, where long decimals would make a whole product slow.

        Matrices that differ have the same mixture only by chance (Freivalds, 1977).
        """
        if not self.is_exact or not matrix.shape[1]:
            return matrix
        weights = np.sqrt(self.real(np.arange(2, matrix.shape[1] + 2).tolist()))
        mixture: Array = matrix @ (weights / weights.sum())[:, None]
        return mixture

    def sum(self, values: ArrayLike, axis: int | None = None) -> Any:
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
        """The totals R and C of the active rows and of the active columns."""
        problem = self.result.problem
        return self.counts.sum(axis=1)[problem.rows], self.counts.sum(axis=0)[problem.columns]

    @cached_property
    def deviations(self) -> Array:
        """The deviations N·K − R·C from independence, on the active cells."""
        cells = self.counts[np.ix_(self.result.problem.rows, self.result.problem.columns)]
        deviations: Array = cells * self.counts.sum() - np.outer(*self.margins)
        return deviations


class RealCloud:
    """The rows or the columns, in the numbers of `CheckedResult.real`."""

    def __init__(self, checked: CheckedResult, cloud: Cloud) -> None:
        self.cloud, self._checked = cloud, checked
        is_longer = len(cloud) > min(checked.result.problem.shape)
        most = MOST_OF_LONGER_SIDE if is_longer else MOST_POINTS
        self.is_small = checked.is_thorough and len(cloud) <= most
        self.masses = checked.real(cloud.masses)[:, None]
        self.roots = np.sqrt(self.masses)
        self.standard = checked.real(cloud.standard)

    @cached_property
    def principal(self) -> Any:
        return self._checked.real(self.cloud.principal)

    @cached_property
    def vectors(self) -> Any:
        result = self._checked.result
        return self._checked.real(result.v if self.cloud.name == ROWS else result.u)

    # The following come from the table itself, and owe nothing to the result.

    @cached_property
    def _totals(self) -> Array:
        return self._checked.margins[0 if self.cloud.name == ROWS else 1]

    @cached_property
    def shares_of_total(self) -> Array:
        shares: Array = self._totals * Fraction(1, self._checked.counts.sum())
        return shares

    @cached_property
    def centred_profiles(self) -> Any:
        checked = self._checked
        deviations = checked.deviations if self.cloud.name == ROWS else checked.deviations.T
        return checked.quotients(deviations, self._totals[:, None] * checked.counts.sum())
