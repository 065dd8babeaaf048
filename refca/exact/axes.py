"""The axes of a problem: guessed, refined, proven, and then given their signs.

The eigenproblem is that of the shorter side, which is called the columns here.
"""

from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property

import numpy as np
from flint import arb, ctx, fmpq, fmpz_poly

from refca.exact.algebra import Algebra
from refca.exact.arithmetic import (
    Undecided,
    Vector,
    as_array,
    as_matrix,
    holds_zero,
    quotients,
    sqrt,
)
from refca.exact.cost import (
    MAX_SECONDS,
    Deadline,
    estimate,
    estimate_with_polynomial,
    past_the_limit,
)
from refca.exact.cross_product import CrossProduct
from refca.exact.enclosing import Eigenspace, enclose
from refca.exact.refining import refine
from refca.exact.signs import sign_rule
from refca.exact.subspaces import rational_span
from refca.exact.whole_points import WholePoints
from refca.tables.entries import Array
from refca.tables.problem import Problem

FIRST_ROWS = 8  # they nearly always settle the signs
BITS_FOR_GAPS = 16  # an axis's error is divided by its gap, so the guess is longer than intervals


class Kind(Enum):
    """How points get their place: from the eigenvectors, or by one or two projections."""

    ACTIVE_COLUMNS = auto()
    ROWS = auto()  # active or supplementary
    SUPPLEMENTARY_COLUMNS = auto()


class Eigenproblem:
    """What is known of a problem's axes whatever the precision, and those found at each one."""

    def __init__(self, problem: Problem, wanted: int, digits: int) -> None:
        self.problem, self.wanted, self.digits = problem, wanted, digits
        self.is_transposed = problem.shape[0] < problem.shape[1]
        self.deadline = Deadline()
        self._found: dict[int, Axes | None] = {}  # by precision

    @cached_property
    def table_rows(self) -> WholePoints:
        return WholePoints.rows_of(self.problem)

    @cached_property
    def table_columns(self) -> WholePoints:
        return self.table_rows.T

    @property
    def rows(self) -> WholePoints:
        """The longer side of the table."""
        return self.table_columns if self.is_transposed else self.table_rows

    @property
    def columns(self) -> WholePoints:
        """The shorter side of the table."""
        return self.table_rows if self.is_transposed else self.table_columns

    def kind_of_rows(self, are_active: bool) -> Kind:
        """How the table's own rows, active or supplementary, get their place."""
        return _kind(self.is_transposed, are_active)

    def kind_of_columns(self, are_active: bool) -> Kind:
        """How the table's own columns, active or supplementary, get their place."""
        return _kind(not self.is_transposed, are_active)

    @cached_property
    def product(self) -> CrossProduct:
        return CrossProduct(self.rows)

    @cached_property
    def blocks(self) -> tuple[Array, Array] | None:
        """The block of each point of the longer side and of the shorter, if there are several."""
        if self.problem.blocks == 1:
            return None
        rows, columns = self.problem.counts.blocks
        return (columns, rows) if self.is_transposed else (rows, columns)

    @cached_property
    def algebra(self) -> Algebra:
        return Algebra(self.product, self.problem.most_axes, self.deadline, self.blocks)

    def require_time_for_polynomial(self) -> None:
        """Refuse at once if the polynomial of the eigenvalues (T14) would take too long."""
        if estimate_with_polynomial(self.problem, self.digits) > MAX_SECONDS:
            raise past_the_limit("the polynomial of this table")

    def axes(self) -> Axes:
        """The axes at the working precision. A precision that has failed is not tried again."""
        if ctx.prec not in self._found:
            try:
                self._found[ctx.prec] = Axes(self)
            except Undecided:
                self._found[ctx.prec] = None
        if (axes := self._found[ctx.prec]) is None:
            raise Undecided
        return axes

    def spectrum(self) -> Vector:
        """The eigenvalues of all the axes, wanted or not, at the working precision."""
        if len(self.axes().eigenvalues) == self.algebra.rank:
            return self.axes().eigenvalues
        if estimate(self.problem, None, self.digits).axes > MAX_SECONDS:
            raise past_the_limit("finding every eigenvalue, as Benzécri's shares need,")
        spaces = self.axes().every_space
        return np.array([space.eigenvalue for space in spaces for _ in space.vectors.T], object)


def _kind(is_shorter: bool, are_active: bool) -> Kind:
    if not is_shorter:
        return Kind.ROWS
    return Kind.ACTIVE_COLUMNS if are_active else Kind.SUPPLEMENTARY_COLUMNS


class Axes:
    """The axes at the working precision. Making them may raise `Undecided`."""

    def __init__(self, problem: Eigenproblem) -> None:
        self._problem = problem
        self._spaces = _eigenspaces(problem, problem.wanted)
        of_axis = [space for space in self._spaces for _ in space.vectors.T]
        self.spaces = of_axis[: problem.wanted]  # one for each axis
        self.eigenvalues = np.array([space.eigenvalue for space in self.spaces], dtype=object)
        self.multiplicities = [space.vectors.shape[1] for space in self.spaces]
        self.is_tied = np.array(self.multiplicities, dtype=int) > 1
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
        return values * (self._factors / gains.get(kind, fmpq(1)))

    def _place(self, points: WholePoints, kind: Kind, basis: Array) -> Array:
        """The points' values on the vectors that have these values for the active columns."""
        if kind is Kind.ACTIVE_COLUMNS:
            return basis
        if kind is Kind.ROWS:
            return points.project(basis)
        return points.project(self._problem.rows.project(basis))

    def _zeros(self, points: WholePoints, kind: Kind, values: Array, doubtful: Array) -> Array:
        """A mask of the values that are proven to be 0, by the quickest proofs first."""
        is_zero = self._outside_their_block(points, kind)
        suspects = np.flatnonzero((doubtful | (values == 0)).all(axis=1) & ~is_zero.all(axis=1))
        is_zero[suspects] |= _are_at_origin(points.take(suspects), self._active(kind))[:, None]
        algebra = self._problem.algebra
        if not (doubtful & ~is_zero).any() or algebra.is_irreducible:
            return is_zero
        # A 0 on one axis is a 0 on all the axes of the same factor: see `subspaces`.
        self._problem.require_time_for_polynomial()
        if len(algebra.factors) == 1:
            return is_zero
        factors = [algebra.factor_of(value)[0] for value in self.eigenvalues]
        for factor, _ in algebra.factors:
            axes = np.array([each == factor for each in factors])
            if axes.any() and (doubtful & ~is_zero)[:, axes].all(axis=1).any():
                with suppress(Undecided):  # they stay in doubt, until a higher precision
                    exact = self._place(points, kind, self._span(factor))
                    is_zero[np.ix_((exact == 0).all(axis=1), axes)] = True
        return is_zero

    def _active(self, kind: Kind) -> WholePoints:
        """The active points of the side to which points of this kind belong."""
        return self._problem.rows if kind is Kind.ROWS else self._problem.columns

    def _outside_their_block(self, points: WholePoints, kind: Kind) -> Array:
        """A mask of the points that have no entry in the block of an axis, and so are at 0 on it.

        The axis of an irrational eigenvalue that is not tied lies within one block (T4, T6).
        """
        is_outside = np.zeros((len(points), len(self.spaces)), dtype=bool)
        if (blocks := self._problem.blocks) is None:
            return is_outside
        is_filled, others = points.counts != 0, blocks[1] if kind is Kind.ROWS else blocks[0]
        # The centroid is at 0 too. Any other origin must itself lie outside the block.
        is_centred = np.array_equal(points.column_totals, self._active(kind).column_totals)
        for axis, values in enumerate(self._values.T):
            members = [j for j, value in enumerate(values) if value > 0]
            if members and type(self.eigenvalues[axis]) is arb and not self.is_tied[axis]:
                is_inside = others == blocks[1][members[0]]
                if is_centred or not points.column_totals[is_inside].any():
                    is_outside[:, axis] = ~(is_filled @ is_inside)
        return is_outside

    def _span(self, factor: fmpz_poly) -> Array:
        """A basis in fractions of the axes whose eigenvalues are the roots of a factor."""
        factor_of = self._problem.algebra.factor_of
        spaces = [each for each in self.every_space if factor_of(each.eigenvalue)[0] == factor]
        return rational_span(self._problem.product, np.hstack([each.vectors for each in spaces]))

    @cached_property
    def every_space(self) -> list[Eigenspace]:
        """The eigenspaces of all the axes, wanted or not."""
        rank = self._problem.algebra.rank
        return self._spaces if len(self.spaces) == rank else _eigenspaces(self._problem, rank)

    def _exactly(self, space: Eigenspace) -> Eigenspace:
        """An eigenspace with its vectors in fractions, if its eigenvalue is rational."""
        if not isinstance(space.eigenvalue, fmpq):
            return space
        return replace(space, vectors=rational_span(self._problem.product, space.vectors))


def _eigenspaces(problem: Eigenproblem, wanted: int) -> list[Eigenspace]:
    """The eigenspaces of the matrix M, largest eigenvalue first, with at least `wanted` axes."""
    algebra, bits = problem.algebra, ctx.prec + BITS_FOR_GAPS
    if not algebra.rank:
        return []
    count = min(wanted, algebra.rank)
    matrix = problem.product.in_fixed_point(bits)
    spaces = enclose(matrix, bits, refine(matrix, count, bits, problem.deadline), algebra)
    if sum(space.vectors.shape[1] for space in spaces) < count:
        raise Undecided
    roots = np.array([[arb(total).rsqrt()] for total in problem.rows.column_totals])
    return [replace(space, vectors=space.vectors * roots) for space in spaces]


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
    is_at_origin: Array = ~(deviations != 0).any(axis=1)
    if not is_at_origin.all():
        weighted = quotients(
            deviations[~is_at_origin].T.astype(object), active.column_totals[:, None]
        )
        is_at_origin[~is_at_origin] = (active.project(weighted) == 0).all(axis=0)
    return is_at_origin
