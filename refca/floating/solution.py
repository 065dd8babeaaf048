"""The float64 analysis of a table."""

from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np

from refca.entries import Array
from refca.errors import LimitError
from refca.floating import solvers
from refca.floating.cloud import Cloud, SupplementaryPoints, to_float
from refca.floating.residuals import Residuals, dense_residuals
from refca.floating.signs import orient, ties
from refca.floating.solvers import Decomposition
from refca.partition import Partition
from refca.table import MAX_CELLS, Table

SOLVERS = {"auto": solvers.by_default, "svd": solvers.by_svd, "eigen": solvers.by_eigen}


def _stays_sparse(table: Table, count: int) -> bool:
    n, p = table.shape
    return (
        table.is_sparse and n * p > max(4_000_000, 4 * table.entries.nnz) and count < min(n, p) / 4
    )


class FloatSolution:
    backend: Literal["float"] = "float"
    digits = None
    polynomial = None

    def __init__(self, parts: Partition, axes: int | None, solver: str) -> None:
        table = parts.active
        n, p = table.shape
        self.tolerance = Fraction(100 * max(n, p), 2**52)
        self.dof = (n - 1) * (p - 1)
        self._parts = parts
        self._solver = SOLVERS[solver]
        self._most_axes = min(n - 1, p - 1, axes or n)

        if _stays_sparse(table, self._most_axes):
            from refca.floating.sparse import sparse_residuals

            self._residuals = sparse_residuals(table)
        elif n * p > MAX_CELLS:
            raise LimitError(
                f"a sparse {n:,} × {p:,} table is too large for so many axes: set axes"
            )
        else:
            self._residuals = self._dense
        self.rows = Cloud(self._residuals, lambda: self._dense, lambda: self._axes)
        self.columns = Cloud(self._residuals.T, lambda: self._dense.T, lambda: self._axes.T)

    @cached_property
    def _dense(self) -> Residuals:
        return dense_residuals(self._parts.active.dense())

    # The table as a whole

    @cached_property
    def _total(self) -> Fraction:
        (total,) = self._residuals.rows.totals.sum(keepdims=True).tolist()
        return Fraction(total) * self._residuals.unit

    @property
    def total(self) -> float:
        return to_float(self._total, "the grand total")

    @cached_property
    def total_inertia(self) -> float:
        """T2: the sum of the squared residuals"""
        return float(self.rows.inertias.sum())

    @property
    def chi2(self) -> float:
        return to_float(self._total * Fraction(self.total_inertia), "χ²")

    @property
    def p_value(self) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(self.dof, self.chi2))

    def critical_value(self, level: Fraction) -> float:
        from scipy.special import chdtri

        return float(chdtri(self.dof, float(level)))

    @property
    def notes(self) -> list[str]:
        """Name the axes whose error bound (A2) reaches the sixth digit."""
        values = self._found.values
        gaps = -np.diff(values)
        close = np.flatnonzero(gaps < 1e6 * float(self.tolerance) * values[:1])
        axes = [str(k + 1) for k in np.union1d(close, close + 1) if k < self._most_axes]
        if not axes:
            return []
        named = ", ".join(axes[:10]) + (", …" if len(axes) > 10 else "")
        return [
            f"Axes {named} tie, or nearly, with a neighbour: float64 fixes the space that such "
            "axes span better than each of them."
        ]

    # The axes

    def _decompose(self, count: int) -> Decomposition:
        n, p = self._parts.active.shape
        if not self.total_inertia:
            return Decomposition(np.empty((n, 0)), np.empty(0), np.empty((p, 0)), 0)
        tall = self._residuals if n >= p else self._residuals.T
        if tall.is_sparse:
            from refca.floating.sparse import by_lanczos

            found = by_lanczos(tall, count, self._parts.active.blocks[n >= p])
        else:
            found = self._solver(tall, count)
        return found if n >= p else found.T

    @cached_property
    def _found(self) -> Decomposition:
        """The axes to keep, and any that tie with the last of them."""
        found = self._decompose(self._most_axes)
        orient(found)
        return found

    @cached_property
    def _axes(self) -> Decomposition:
        found, kept = self._found, slice(self._most_axes)
        values = np.minimum(found.values[kept], 1)  # T4
        return Decomposition(found.left[:, kept], values, found.right[:, kept], found.rank)

    @cached_property
    def rank(self) -> int | None:
        if self._found.rank is None and not self._residuals.is_sparse:
            return self._decompose(min(self._parts.active.shape) - 1).rank
        return self._found.rank

    @cached_property
    def multiplicities(self) -> tuple[int, ...]:
        return tuple(len(tie) for tie in ties(self._found) for _ in tie)[: self._most_axes]

    @property
    def singular_values(self) -> Array:
        return self._axes.values

    @cached_property
    def eigenvalues(self) -> Array:
        return self.singular_values**2

    @cached_property
    def inertia_shares(self) -> Array:
        return np.asarray(np.minimum(self.eigenvalues / self.total_inertia, 1))

    # The points and the cells

    @cached_property
    def supplementary_rows(self) -> SupplementaryPoints:
        return SupplementaryPoints(self._parts.supplementary_rows, self.rows, self.columns)

    @cached_property
    def supplementary_columns(self) -> SupplementaryPoints:
        return SupplementaryPoints(self._parts.supplementary_columns, self.columns, self.rows)

    @cached_property
    def frequencies(self) -> Array:
        """D1"""
        return np.asarray(self.rows.masses[:, None] * self.rows.profiles)

    @property
    def residuals(self) -> Array:
        return np.asarray(self._dense.matrix)

    @cached_property
    def expected(self) -> Array:
        """D4"""
        return np.outer(self.rows.totals, self._dense.columns.masses)

    @cached_property
    def chi2_terms(self) -> Array:
        """D4: N·s²"""
        return np.asarray(self.total * self.residuals**2)

    @cached_property
    def centred_matrix(self) -> Array:
        """D6: S* = Dₚ^½ ZᵀZ Dₚ^−½"""
        roots = np.sqrt(self.columns.masses)
        return np.asarray(roots[:, None] * (self.residuals.T @ self.residuals) / roots)

    def reconstitute(self, axes: int) -> Array:
        """T9: expected · (1 + Σ row principal · column standard)"""
        terms = self.rows.principal[:, :axes] @ self.columns.standard[:, :axes].T
        return np.asarray(self.expected * (1 + terms))
