"""The axes of a problem: guessed, refined, proven, and then given their signs.

The eigenproblem is that of the shorter side, which is called the columns here.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq, fmpz_poly

from refca.exact.algebra import Algebra
from refca.exact.arithmetic import (
    Undecided,
    as_array,
    as_matrix,
    holds_zero,
    quotients,
    sqrt,
)
from refca.exact.cost import Deadline
from refca.exact.cross_product import CrossProduct
from refca.exact.enclosing import Eigenspace, enclose
from refca.exact.refining import refine
from refca.exact.signs import sign_rule
from refca.exact.subspaces import rational_span
from refca.exact.whole_points import WholePoints
from refca.tables.entries import Array

FIRST_ROWS = 8  # they nearly always settle the signs


class Kind(Enum):
    """How points get their place: from the eigenvectors, or by one or two projections."""

    ACTIVE_COLUMNS = auto()
    ROWS = auto()  # active or supplementary
    SUPPLEMENTARY_COLUMNS = auto()


@dataclass(frozen=True, eq=False)
class Eigenproblem:
    """What does not depend on the precision."""

    product: CrossProduct
    algebra: Algebra
    is_transposed: bool  # whether the columns here are the rows of the problem
    wanted: int  # how many axes
    deadline: Deadline

    @cached_property
    def rows(self) -> WholePoints:
        return self.product.rows

    @cached_property
    def columns(self) -> WholePoints:
        return self.rows.T


class Axes:
    """The axes at the working precision. Making them may raise `Undecided`."""

    def __init__(self, problem: Eigenproblem) -> None:
        self._problem = problem
        self._spaces = _eigenspaces(problem)
        of_axis = [space for space in self._spaces for _ in space.vectors.T]
        self.spaces = of_axis[: problem.wanted]  # one for each axis
        self.eigenvalues = np.array([space.eigenvalue for space in self.spaces], dtype=object)
        self.multiplicities = [space.vectors.shape[1] for space in self.spaces]
        # The columns' standard coordinates are values · factors, where only a factor has a root.
        kept = [self._exactly(space) for space in dict.fromkeys(self.spaces)]
        values, variances = _oriented(problem, kept)
        self._values = values[:, : problem.wanted]
        self._factors = sqrt(1 / variances[: problem.wanted])

    def standard(self, points: WholePoints, kind: Kind) -> Array:
        """The standard coordinates of some points, with each 0 that can be proven (D9, D11)."""
        values = self._place(points, kind, self._values)
        doubtful = holds_zero(values)
        if doubtful.any():
            values = values.copy()
            values[self._zeros(points, kind, values, doubtful)] = fmpq(0)
        # Each projection has multiplied them by σ (T6).
        gains = {Kind.ROWS: sqrt(self.eigenvalues), Kind.SUPPLEMENTARY_COLUMNS: self.eigenvalues}
        return np.asarray(values * (self._factors / gains.get(kind, fmpq(1))))

    def _place(self, points: WholePoints, kind: Kind, basis: Array) -> Array:
        """The points' values on the vectors that have these values for the active columns."""
        if kind is Kind.ACTIVE_COLUMNS:
            return basis
        if kind is Kind.ROWS:
            return points.project(basis)
        return points.project(self._problem.rows.project(basis))

    def _zeros(self, points: WholePoints, kind: Kind, values: Array, doubtful: Array) -> Array:
        """A mask of the values that are proven to be 0.

        A 0 on one axis is a 0 on all the axes of the same factor of the polynomial: see
        `subspaces`. So with only one factor, it needs a point that is at the origin on every axis.
        """
        is_zero = np.zeros(values.shape, dtype=bool)
        suspects = np.flatnonzero((doubtful | (values == 0)).all(axis=1))
        active = self._problem.rows if kind is Kind.ROWS else self._problem.columns
        is_zero[suspects] = _are_at_origin(points.take(suspects), active)[:, None]
        algebra = self._problem.algebra
        if algebra.is_irreducible or len(algebra.factors) == 1:
            return is_zero
        for factor, _ in algebra.factors:
            axes = np.array([space.factor == factor for space in self.spaces])
            if axes.any() and (doubtful & ~is_zero)[:, axes].all(axis=1).any():
                with suppress(Undecided):  # they stay in doubt, until a higher precision
                    exact = self._place(points, kind, self._span(factor))
                    is_zero[np.ix_((exact == 0).all(axis=1), axes)] = True
        return is_zero

    def _span(self, factor: fmpz_poly) -> Array:
        vectors = [space.vectors for space in self._spaces if space.factor == factor]
        return rational_span(self._problem.product, np.hstack(vectors))

    def _exactly(self, space: Eigenspace) -> Eigenspace:
        """With vectors in fractions, if the eigenvalue is one."""
        if not isinstance(space.eigenvalue, fmpq):
            return space
        return replace(space, vectors=rational_span(self._problem.product, space.vectors))


def spectrum(problem: Eigenproblem) -> Array:
    """The eigenvalues of all the axes, wanted or not."""
    spaces = _eigenspaces(replace(problem, wanted=problem.product.size))
    return np.array([space.eigenvalue for space in spaces for _ in space.vectors.T], dtype=object)


def _eigenspaces(problem: Eigenproblem) -> list[Eigenspace]:
    """Those of M. If its polynomial has factors, each needs all its roots, wanted or not."""
    algebra, bits = problem.algebra, ctx.prec
    if not algebra.rank:
        return []
    count = min(problem.wanted, algebra.rank) if algebra.is_irreducible else algebra.rank
    matrix = problem.product.in_fixed_point(bits)
    spaces = enclose(matrix, bits, refine(matrix, count, bits, problem.deadline), algebra)
    if sum(space.vectors.shape[1] for space in spaces) < count:
        raise Undecided
    roots = np.array([[arb(total).rsqrt()] for total in problem.rows.column_totals])
    return [Eigenspace(_eigenvalue(space), space.vectors * roots, space.factor) for space in spaces]


def _eigenvalue(space: Eigenspace) -> Any:
    if space.factor is not None and space.factor.degree() == 1:
        return fmpq(-space.factor[0], space.factor[1])
    return space.eigenvalue


def _oriented(problem: Eigenproblem, spaces: list[Eigenspace]) -> tuple[Array, Array]:
    """The columns' values on the axes that D12 chooses, and their variance on each."""
    ruling = problem.columns if problem.is_transposed else problem.rows
    masses = quotients(problem.rows.column_totals, problem.rows.grand_total)[:, None]
    values = np.hstack([np.empty((len(masses), 0), object), *(s.vectors for s in spaces)])
    variances = np.empty(values.shape[1], dtype=object)
    ends = np.cumsum([space.vectors.shape[1] for space in spaces])
    pending, count = dict(zip(spaces, ends, strict=True)), FIRST_ROWS
    while pending:
        first = ruling.take(slice(count))
        rows = values[:count].copy() if problem.is_transposed else first.project(values)
        row_masses = quotients(first.totals, first.grand_total)
        for space, end in list(pending.items()):
            axes = slice(end - space.vectors.shape[1], end)
            basis = as_matrix(space.vectors)
            # Projected rows have λ times the covariances of the columns (T7).
            gain = fmpq(1) if problem.is_transposed else space.eigenvalue
            covariances = as_array(as_matrix((space.vectors * masses).T) * basis) * gain
            if chosen := sign_rule(rows[:, axes], row_masses, covariances, len(ruling)):
                directions, spread = chosen
                values[:, axes] = as_array(basis * as_matrix(directions))
                variances[axes] = np.array(spread, dtype=object) / gain
                del pending[space]
        if pending and count >= len(ruling):
            raise Undecided
        count *= FIRST_ROWS
    return values, variances


def _are_at_origin(points: WholePoints, active: WholePoints) -> Array:
    """Whether each centred profile is orthogonal to those of all the active points of its side."""
    deviations = points.deviations()
    is_at_origin = np.asarray(~(deviations != 0).any(axis=1))
    if not is_at_origin.all():
        weighted = quotients(
            deviations[~is_at_origin].T.astype(object), active.column_totals[:, None]
        )
        is_at_origin[~is_at_origin] = (active.project(weighted) == 0).all(axis=0)
    return is_at_origin
