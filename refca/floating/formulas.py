"""Each quantity of the spec, D1 to D14, in float64.

`Points` has what any row has, `Cloud` is the active rows, `SupplementaryPoints` the others, and
`Analysis` has what belongs to the whole table. Each class follows the order of the spec. The
formulas are written for the rows, and the columns are the rows of the transposed table.

Near independence, observed minus expected cancels, and the digits that rounding has spoilt are all
that is left. `residuals.py` forms Z so that nothing cancels, and several quantities are therefore
taken from Z and not from their definitions.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np

from refca.floating.arithmetic import (
    EPSILON,
    Matrix,
    Scalar,
    Vector,
    shares_of,
    to_float,
    to_floats,
)
from refca.floating.decomposition import Decomposition
from refca.floating.residuals import Residuals, excess
from refca.floating.route import Route
from refca.tables.entries import Array
from refca.tables.table import Table

BAND_CELLS = 1_000_000  # a category has an entry for each of perhaps a million individuals


class Points(ABC):
    """What is worked out in the same way for active and for supplementary rows."""

    def __init__(self, route: Route) -> None:
        self.route = route

    @property
    @abstractmethod
    def squared_distances(self) -> Vector: ...

    @property
    @abstractmethod
    def standard(self) -> Matrix: ...

    @property
    @abstractmethod
    def principal(self) -> Matrix: ...

    @property
    def cos2(self) -> Matrix:
        """Each axis's share of a row's squared distance: φ²/d² (D10)."""
        return np.minimum(per_distance(self.principal**2, self.squared_distances), 1)

    @property
    def symmetrical(self) -> Matrix:
        """The coordinates that share σ between the two sides: √σ times the standard ones (D13)."""
        return self.standard * np.sqrt(self.route.axes.values)


def per_distance(values: Matrix, distances: Vector) -> Matrix:
    """Each point's values over its distance, or NaN for a point at the centroid (E5)."""
    return values / np.where(distances > 0, distances, np.nan)[:, None]


class Cloud(Points):
    """The active rows, or the active columns if the table `is_transposed`."""

    def __init__(self, route: Route, is_transposed: bool) -> None:
        super().__init__(route)
        self.is_transposed = is_transposed
        self.residuals = route.residuals.T if is_transposed else route.residuals

    @property
    def dense(self) -> Residuals:
        """The residuals with a value in each cell, which a sparse table forms only on demand."""
        return self.route.dense.T if self.is_transposed else self.route.dense

    @property
    def axes(self) -> Decomposition:
        """Z = UΣVᵀ, on the axes that are kept (D8)."""
        return self.route.axes.T if self.is_transposed else self.route.axes

    @property
    def totals(self) -> Vector:
        """The sum of each row's entries (D1)."""
        return to_floats(self.residuals.rows.totals, self.residuals.unit)

    @property
    def masses(self) -> Vector:
        """Each row's share of the grand total: r (D1). `Margin.of` divides them."""
        return self.residuals.rows.masses

    @cached_property
    def profiles(self) -> Matrix:
        """Each row as shares of its own total: L (D2)."""
        return shares_of(self.dense.counts, self.dense.rows.totals[:, None])

    @property
    def mean_profile(self) -> Vector:
        """The centroid of the profiles, ΣrL (D2). It is taken as c, which needs no sum (T1)."""
        return self.residuals.columns.masses

    @cached_property
    def centred_profiles(self) -> Matrix:
        """L − c (D2). It is taken as (k/e − 1)·c, whose first factor does not cancel."""
        dense = self.dense
        ratios = excess(dense.counts, dense.rows.totals, dense.columns.totals, dense.total)
        return ratios * self.mean_profile

    @cached_property
    def squared_distances(self) -> Vector:
        """Each row's d² = Σ(L − c)²/c (D3). It is taken as the row's inertia over r (D5)."""
        return self.inertias / self.masses

    def distance_terms(self, first: int, second: int) -> Vector:
        """The terms (x − y)²/c of the squared χ² distance between two rows (D3)."""
        difference: Vector = self.centred_profiles[first] - self.centred_profiles[second]
        return difference / self.mean_profile * difference  # a square might underflow

    def squared_distance(self, first: int, second: int) -> Scalar:
        """The squared χ² distance between two rows: Σ(x − y)²/c (D3)."""
        return float(self.distance_terms(first, second).sum())

    @property
    def pairwise_squared_distances(self) -> Matrix:
        """The squared χ² distance between every two rows: the ordinary one between L/√c (D3)."""
        from scipy.spatial.distance import cdist

        points = self.centred_profiles / np.sqrt(self.mean_profile)
        return cdist(points, points, "sqeuclidean")

    @property
    def inertias(self) -> Vector:
        """Each row's r·d² (D5). It is taken as the sum of the row's squared residuals (T2)."""
        return self.residuals.row_inertias

    @property
    def inertia_shares(self) -> Vector:
        """Each row's inertia over the total, or NaN if the total is 0 (D5)."""
        return self.inertias / (self.inertias.sum() or np.nan)

    @cached_property
    def frequencies(self) -> Matrix:
        """F = K/N (D1). It is taken as r·L, because K and N may be past the range of float64."""
        return self.masses[:, None] * self.profiles

    @property
    def direct_matrix(self) -> Matrix:
        """S = Fᵀ Dₙ⁻¹ F Dₚ⁻¹, which for the columns is the dual matrix T (D6)."""
        return (self.frequencies.T / self.masses) @ (self.frequencies / self.mean_profile)

    @property
    def centred_matrix(self) -> Matrix:
        """S* = S − c1ᵀ (D6). It is taken as Dₚ^½ ZᵀZ Dₚ^−½, which does not cancel (T2)."""
        residuals: Matrix = self.dense.matrix
        roots = np.sqrt(self.mean_profile)
        return roots[:, None] * (residuals.T @ residuals) / roots

    @property
    def eigenvectors(self) -> Matrix:
        """v = Dₙ^½ U, the eigenvectors of T. For the columns, these are u, those of S (D8)."""
        return np.sqrt(self.masses)[:, None] * self.axes.left

    @cached_property
    def standard(self) -> Matrix:
        """The coordinates whose variance on each axis is 1: Dₙ^−½ U (D9)."""
        return self.axes.left / np.sqrt(self.masses)[:, None]

    @cached_property
    def principal(self) -> Matrix:
        """The coordinates φ, whose variance on each axis is λ: Dₙ^−½ UΣ (D9)."""
        coordinates = self.axes.left * self.axes.values
        coordinates *= 1 / np.sqrt(self.masses)[:, None]  # a second large array would cost 10 %
        return coordinates

    @property
    def contributions(self) -> Matrix:
        """Each row's share of the inertia of each axis: r·φ²/λ (D10)."""
        return self.masses[:, None] * self.principal**2 / self.axes.values**2

    @property
    def contribution_coordinates(self) -> Matrix:
        """√r times the standard coordinates, so that their squares are the contributions (D13)."""
        return self.standard * np.sqrt(self.masses)[:, None]


class SupplementaryPoints(Points):
    """The rows of `table`, placed among the `active` rows. `columns` are its active columns."""

    def __init__(self, table: Table, columns: Array, active: Cloud) -> None:
        super().__init__(active.route)
        self.table, self.columns, self.active = table, columns, active

    @property
    def totals(self) -> Vector:
        """The sum of each row's entries, which is exact in whole numbers (D1)."""
        wholes = (band.whole for band in self._bands())
        return np.concatenate([to_floats(k.sum(axis=1), Fraction(1, unit)) for k, unit in wholes])

    @property
    def profiles(self) -> Matrix:
        """Each row as shares of its own total: x (D2)."""
        return self._as_profiles(self.table.whole[0].astype(object))

    @cached_property
    def squared_distances(self) -> Vector:
        """Each row's squared χ² distance to the centroid: d² = Σ(x − c)²/c (D3)."""
        centroid, bands = self.active.mean_profile, map(self._centred_profiles, self._bands())
        return np.concatenate([(centred / centroid * centred).sum(axis=1) for centred in bands])

    @cached_property
    def principal(self) -> Matrix:
        """Each row is placed by the columns' standard coordinates: φ = Σ(x − c)ψ/σ (D11)."""
        columns = self.active.axes.right / np.sqrt(self.active.mean_profile)[:, None]
        return np.vstack([self._centred_profiles(band) @ columns for band in self._bands()])

    @cached_property
    def standard(self) -> Matrix:
        """The principal coordinates over σ (D11)."""
        return self.principal / self.route.axes.values

    def _as_profiles(self, counts: Array) -> Matrix:
        return shares_of(counts[:, self.columns], counts.sum(axis=1, keepdims=True))

    def _centred_profiles(self, band: Table) -> Matrix:
        """x − c, as (x/c − 1)·c: from whole numbers if the table has them, so nothing cancels."""
        residuals, centroid = self.active.residuals, self.active.mean_profile
        if residuals.columns.totals.dtype != float:
            counts, margin = band.whole[0].astype(object), residuals.columns.totals.astype(object)
            totals = counts.sum(axis=1)
            return excess(counts[:, self.columns], totals, margin, int(residuals.total)) * centroid
        entries = band.dense().entries
        if entries.dtype == object:
            entries = band.whole[0].astype(object)
        else:
            entries = entries / entries.max(axis=1, keepdims=True)  # so that no sum overflows
        ratios = self._as_profiles(entries) / centroid - 1
        ratios[np.abs(ratios).max(axis=1) < 16 * EPSILON] = 0  # the row is at the centroid (E5)
        return ratios * centroid

    def _bands(self) -> Iterator[Table]:
        """The table a few rows at a time, to spare memory."""
        table, (n, p) = self.table, self.table.shape
        if n * p <= BAND_CELLS:
            yield table
            return
        for rows in np.array_split(np.arange(n), min(n, math.ceil(n * p / BAND_CELLS))):
            yield Table(table.entries[rows], table.row_labels[rows], table.column_labels)


class Analysis:
    """The table as a whole, its cells and its axes."""

    polynomial = minimal_polynomials = None  # floats cannot give them

    def __init__(self, route: Route) -> None:
        self.route, self.problem = route, route.problem
        self.rows, self.columns = (
            Cloud(route, is_transposed=False),
            Cloud(route, is_transposed=True),
        )
        self.supplementary_rows = SupplementaryPoints(
            self.problem.supplementary_rows, self.problem.columns, self.rows
        )
        self.supplementary_columns = self.as_supplementary_columns(
            self.problem.supplementary_columns
        )

    def as_supplementary_columns(self, table: Table) -> SupplementaryPoints:
        """The rows of a table that has an entry for each row of the problem, as its columns."""
        return SupplementaryPoints(table, self.problem.rows, self.columns)

    @property
    def total(self) -> Scalar:
        """The grand total N (D1)."""
        return to_float(self.route.residuals.grand_total, "the grand total")

    @property
    def frequencies(self) -> Matrix:
        """Each entry as a share of the grand total: F (D1)."""
        return self.rows.frequencies

    @property
    def expected(self) -> Matrix:
        """The counts that independence would give: e = N·r·c (D4)."""
        return np.outer(self.rows.totals, self.columns.masses)

    @property
    def chi2_terms(self) -> Matrix:
        """What each cell adds to χ²: (k − e)²/e (D4). It is taken as N·s², from Z (T2)."""
        return self.total * self.residuals**2

    @property
    def chi2(self) -> Scalar:
        """Pearson's statistic, the sum of those terms (D4). It is taken as N·Φ² (D5)."""
        return to_float(self.route.residuals.grand_total * Fraction(self.total_inertia), "χ²")

    @property
    def dof(self) -> int:
        """The degrees of freedom of the χ² test: (n − 1)(p − 1) (D4)."""
        n, p = self.problem.shape
        return (n - 1) * (p - 1)

    @property
    def p_value(self) -> Scalar:
        """The upper tail of the χ² law at the statistic (D4)."""
        from scipy.special import chdtrc

        return float(chdtrc(self.dof, self.chi2))

    def critical_value(self, level: Fraction) -> Scalar:
        """The χ² at which the upper tail equals the level of the test (D4)."""
        from scipy.special import chdtri

        return float(chdtri(self.dof, float(level)))

    @cached_property
    def total_inertia(self) -> Scalar:
        """Φ² = χ²/N (D5). It is taken as the sum of the squared residuals (T2)."""
        return float(self.rows.inertias.sum())

    @property
    def residuals(self) -> Matrix:
        """The standardized residuals Z = (f − rc)/√(rc) (D7), as `residuals.py` forms them."""
        matrix: Matrix = self.route.dense.matrix
        return matrix

    @property
    def singular_values(self) -> Vector:
        """σ, from Z = UΣVᵀ (D8). `route.py` chooses the solver."""
        return self.route.axes.values

    @property
    def rank(self) -> int | None:
        """The number of singular values above rounding, or None if some were not sought (D8)."""
        return self.route.rank

    @cached_property
    def eigenvalues(self) -> Vector:
        """The inertia of each axis: λ = σ² (D8)."""
        return self.singular_values**2

    @property
    def inertia_shares(self) -> Vector:
        """Each axis's share of the total inertia: λ/Φ², kept from rounding above 1 (D8)."""
        return np.minimum(self.eigenvalues / self.total_inertia, 1)

    @property
    def cumulative_shares(self) -> Vector:
        """The share of the total inertia that the axes up to each one hold (D8)."""
        return np.minimum(self.inertia_shares.cumsum(), 1)

    @property
    def axis_p_values(self) -> Vector:
        """On axis k, the tail of N·Σλ from k on, with (n − k)(p − k) degrees of freedom (D14).

        Φ² less the first λ would cancel. So the λ are added from the last one, starting with those
        of the axes that were cut, where the solver saw them.
        """
        from scipy.special import chdtrc

        left_out = self.route.axes.left_out
        if left_out is None:
            left_out = max(self.total_inertia - float(self.eigenvalues.sum()), 0)
        remaining = self.eigenvalues[::-1].cumsum()[::-1] + left_out
        (n, p), k = self.problem.shape, np.arange(len(remaining)) + 1
        return chdtrc((n - k) * (p - k), self.total * remaining).astype(float)

    def reconstitution(self, count: int) -> Matrix:
        """The table rebuilt from its first `count` axes: e·(1 + Σφψ/σ) (T9)."""
        rows, columns = self.rows.principal[:, :count], self.columns.standard[:, :count]
        return self.expected * (1 + rows @ columns.T)

    @property
    def multiplicities(self) -> list[int | None]:
        """How many axes share the eigenvalue of each axis, as far as rounding can tell (E4)."""
        return self.route.multiplicities
