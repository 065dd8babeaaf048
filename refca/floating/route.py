"""Which way a problem takes to its axes: dense or sparse, and by which solver."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from refca.errors import LimitError
from refca.floating.cross_product import by_cross_product
from refca.floating.decomposition import Decomposition
from refca.floating.residuals import Residuals, dense_residuals
from refca.floating.signs import orient
from refca.tables.entries import Array
from refca.tables.indicator import Indicator
from refca.tables.problem import Problem
from refca.tables.table import MAX_CELLS

SMALL_CELLS = 10_000  # up to here, the Jacobi SVD is as quick as any
DENSE_CELLS = 4_000_000  # up to here, a sparse table is simply made dense
EVEN_MASSES = 1e4  # the largest mass of a side over its smallest
LARGE_AXIS = 1e-3  # an axis is large if its σ is at least this share of the first
FULL_PIVOTING, NO_PERTURBATION = 2, 0  # LAPACK's JOBA = F and JOBP = N


class Route:
    """The residuals of a problem, and their decomposition when it is asked for."""

    def __init__(self, problem: Problem, axes: int | None, solver: str) -> None:
        self.problem, self.solver = problem, solver
        self.count = min(problem.most_axes, axes or problem.most_axes)
        n, p = problem.shape
        if isinstance(problem.counts, Indicator) and self._stays_as_answers(problem.counts):
            from refca.floating.indicator import indicator_residuals

            self.residuals = indicator_residuals(problem, problem.counts)
        elif self._stays_sparse():
            from refca.floating.sparse import sparse_residuals

            self.residuals = sparse_residuals(problem)
        elif n * p > MAX_CELLS:
            raise LimitError(
                f"a sparse {n:,} × {p:,} table is too large for so many axes: set axes"
            )
        else:
            self.residuals = self.dense

    def _stays_as_answers(self, answers: Indicator) -> bool:
        """Whether a survey is solved from its answers, with no indicator table.

        All but a tiny one is, unless its weights are past what floats can add up.
        """
        (n, p), weights = self.problem.shape, answers.weights
        fits_floats = 1e-100 < weights.min() <= weights.max() < 1e100
        return bool(self.solver != "svd" and n * p > SMALL_CELLS and n >= p and fits_floats)

    def _stays_sparse(self) -> bool:
        """Whether to keep a table sparse: not if it is small, a quarter full or wanted whole."""
        (n, p), table = self.problem.shape, self.problem.active
        is_large = (
            not isinstance(self.problem.counts, Indicator)
            and table.is_sparse
            and n * p > max(DENSE_CELLS, 4 * table.entries.nnz)
        )
        has_few_axes = self.count < min(n, p) / 4 and self.count * max(n, p) <= MAX_CELLS
        return is_large and has_few_axes

    @cached_property
    def dense(self) -> Residuals:
        """The residuals with a value in each cell."""
        if self.problem.counts.is_sparse and not self.problem.is_all_active:
            from refca.floating.sparse import with_the_rest_merged

            merged, unit = with_the_rest_merged(self.problem)
            residuals = dense_residuals(merged)
            return replace(residuals, unit=residuals.unit * unit)
        return dense_residuals(self.problem)

    @cached_property
    def found(self) -> Decomposition:
        """The axes to keep, and maybe a few more."""
        n, p = self.problem.shape
        if not self.residuals.row_inertias.any():
            return Decomposition(np.empty((n, 0)), np.empty(0), np.empty((p, 0)), rank=0)
        found = self._by_deflation() if self._is_searched else None
        if found is None:
            found = self._by_solver(self.count)
        if n < p:
            found = found.T
        # A point at the centroid is exactly at the origin, and not within rounding of it (E5).
        found.left[self.residuals.row_inertias == 0] = 0
        found.right[self.residuals.column_inertias == 0] = 0
        orient(found)
        return found

    @cached_property
    def axes(self) -> Decomposition:
        """The axes to keep."""
        kept = self.found.first(self.count)
        return replace(kept, values=np.minimum(kept.values, 1))  # T4

    @cached_property
    def rank(self) -> int | None:
        is_within_reach = not self._is_searched and math.prod(self.problem.shape) <= MAX_CELLS
        if self.found.rank is None and is_within_reach:
            return self._by_solver(self.problem.most_axes).rank
        return self.found.rank

    @cached_property
    def multiplicities(self) -> list[int | None]:
        """The size of each axis's tie, or None if the tie may go on past the axes found."""
        ties, ones = self.found.ties(), self.problem.blocks - 1
        sizes: list[int | None] = [len(tie) for tie in ties for _ in tie]
        is_cut = len(sizes) > self.count and len(sizes) < self.problem.most_axes
        if self._is_searched and is_cut:
            sizes[ties[-1][0] :] = [None] * len(ties[-1])
        if ones >= self.count:  # T4 counts them, found or not, unless rounding ties more to them
            return [max(ones, sizes[0] or 0)] * self.count
        return sizes[: self.count]

    @cached_property
    def product(self) -> Array:
        """The cross-product ZᵀZ of the residuals."""
        known = self.residuals.product
        return self.dense.matrix.T @ self.dense.matrix if known is None else known

    @cached_property
    def spectrum(self) -> Array:
        """The eigenvalues of all the axes, kept or not."""
        kept = self.axes.values**2
        if len(kept) == self.found.rank:
            return kept
        return np.append(kept, np.linalg.eigvalsh(self.product)[::-1][len(kept) :])

    @cached_property
    def angles(self) -> Array:
        """How far rounding may have turned each axis that is kept: the floor over its gap (A2)."""
        found = self.found.values
        unseen = np.sqrt(np.maximum(self.spectrum[len(found) :], 0))
        steps = -np.diff([np.inf, *found, unseen.max(initial=0)])
        gaps = [min(steps[tie[0]], steps[tie[-1] + 1]) for tie in self.found.ties() for _ in tie]
        return self.found.floor / np.maximum(gaps[: self.count], self.found.floor)

    @property
    def _is_searched(self) -> bool:
        """Whether the axes are sought one by one, with no sight of the others."""
        return self.residuals.is_sparse and self.residuals.product is None

    def _by_solver(self, count: int) -> Decomposition:
        """The first axes, by Jacobi's SVD, or by the cross-product where that is as accurate."""
        n, p = self.problem.shape
        upright = self.dense if self.residuals.product is None else self.residuals
        tall = upright if n >= p else upright.T
        if self.solver == "eigen" or (self.solver == "auto" and n * p > SMALL_CELLS):
            found = by_cross_product(tall, count, self.problem.most_axes)
            if self.solver == "eigen" or self._keeps_its_digits(found.values, count):
                return found
        return by_jacobi(self.dense.matrix if n >= p else self.dense.matrix.T).trimmed(
            count, self.problem.most_axes
        )

    def _keeps_its_digits(self, values: Array, count: int) -> bool:
        """Whether the cross-product will do. It loses the small axes that light points make."""
        # A rare category is light, but its residuals are as long as any other's (M9).
        is_survey = self.residuals.product is not None
        sides = (
            [self.residuals.rows] if is_survey else [self.residuals.rows, self.residuals.columns]
        )
        if all(side.masses.max() < EVEN_MASSES * side.masses.min() for side in sides):
            return True
        is_too_large = math.prod(self.problem.shape) > MAX_CELLS  # for any other solver
        return is_too_large or bool(values[:count].min() > LARGE_AXIS * values[0])

    def _by_deflation(self) -> Decomposition | None:
        from refca.floating.deflation import by_deflation

        n, p = self.problem.shape
        tall = (self.problem, self.residuals) if n >= p else (self.problem.T, self.residuals.T)
        found = by_deflation(*tall, self.count)
        if found is None and n * p > MAX_CELLS:
            raise LimitError(
                "the first eigenvalues of this sparse table are too close together for "
                "Lanczos's method, and it is too large to be made dense"
            )
        return found


def by_jacobi(matrix: Array) -> Decomposition:
    """The SVD of a matrix that is not wide, by a method that keeps the digits of light points."""
    from scipy.linalg.lapack import dgejsv

    answer = dgejsv(matrix, joba=FULL_PIVOTING, jobp=NO_PERTURBATION)
    scaled_values, left, right, scales, _, has_failed = answer
    if has_failed:
        raise np.linalg.LinAlgError("the singular value decomposition did not converge")
    return Decomposition(left, scaled_values * (scales[0] / scales[1]), right)
