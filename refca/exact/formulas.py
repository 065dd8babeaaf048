"""Each quantity of the spec, D1 to D14, in fractions and intervals.

`Points` has what any row has, `Cloud` adds what needs a mass, and `Analysis` has what belongs to
the whole table. Each class follows the order of the spec. The formulas are written for the rows,
and the columns are the rows of the transposed table.

A long sum of fractions is slow, because each partial sum is reduced. So several formulas add whole
numbers and divide once. In those, K is the table in whole numbers, R and C are its margins, and N
is its total.
"""

from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import arb, fmpq, fmpz_poly

from refca.exact.arithmetic import (
    Matrix,
    Scalar,
    Vector,
    as_array,
    as_intervals,
    as_matrix,
    entrywise,
    quantile,
    quotients,
    sqrt,
    upper_tail,
    without_negligible,
)
from refca.exact.axes import Axes, Eigenproblem, Kind
from refca.exact.proven import proven_bits
from refca.exact.whole_points import WholePoints, quotient_products
from refca.tables.table import Table


class Points:
    """Rows, active or supplementary."""

    def __init__(self, analysis: Analysis, whole: WholePoints, kind: Kind) -> None:
        self.analysis, self.whole, self.kind = analysis, whole, kind

    @cached_property
    def counts(self) -> Matrix:
        """The rows' entries k in the active columns."""
        return quotients(self.whole.dense.astype(object), self.whole.denominator)

    @cached_property
    def totals(self) -> Vector:
        """The sum of each row's entries, over all the columns (D1)."""
        return quotients(self.whole.totals, self.whole.denominator)

    @cached_property
    def profiles(self) -> Matrix:
        """Each row as shares of its own total: L (D2)."""
        return self.counts / self.totals[:, None]

    @cached_property
    def mean_profile(self) -> Vector:
        """The centroid of the profiles, ΣrL (D2). It is taken as c, which needs no sum (T1)."""
        return quotients(self.whole.column_totals, self.whole.grand_total)

    @cached_property
    def squared_distances(self) -> Vector:
        """Each row's squared χ² distance to the centroid: d² = Σ(L − c)²/c (D3).

        In whole numbers, that is Σ(N·K − R·C)²/C, divided by N·R².
        """
        whole, distances = self.whole, np.empty(len(self.whole), dtype=object)
        ones = np.ones((len(whole.column_totals), 1), dtype=object)
        for band in whole.bands():
            deviations = whole.take(band).deviations().astype(object)
            sums, common = quotient_products(deviations.T**2, whole.column_totals, ones)
            divisors = common * whole.grand_total * whole.totals[band] ** 2
            distances[band] = quotients(sums[:, 0], divisors)
        return distances

    @cached_property
    def enclosed_standard(self) -> Matrix:
        """The standard coordinates as the proof of the axes encloses them (D9, D11)."""
        return self.analysis.axes.standard(self.whole, self.kind)

    @cached_property
    def standard(self) -> Matrix:
        """The coordinates whose variance on each axis is 1 (D9, D11).

        The basis of an irrational tie has zeros that no interval can prove. So on tied axes, a
        coordinate that is proven to be negligible stands for 0 (A1).
        """
        coordinates, is_tied = self.enclosed_standard.copy(), self.analysis.axes.is_tied
        coordinates[:, is_tied] = without_negligible(
            coordinates[:, is_tied], self.analysis.negligible
        )
        return coordinates

    @cached_property
    def principal(self) -> Matrix:
        """The coordinates φ, whose variance on each axis is λ: σ times the standard ones (D9)."""
        return self.standard * self.analysis.singular_values

    @cached_property
    def cos2(self) -> Matrix:
        """Each axis's share of a row's squared distance: φ²/d² (D10)."""
        return per_distance(self.principal**2, self.squared_distances)

    @cached_property
    def symmetrical(self) -> Matrix:
        """The coordinates that share σ between the two sides: √σ times the standard ones (D13)."""
        return self.standard * sqrt(self.analysis.singular_values)


def per_distance(values: Matrix, distances: Vector) -> Matrix:
    """Each point's values over its distance, or None for a point at the centroid (E5)."""
    ratios, is_away = np.full(values.shape, None), distances != 0
    ratios[is_away] = values[is_away] / distances[is_away, None]
    return ratios


class Cloud(Points):
    """The active rows, which have masses."""

    @cached_property
    def masses(self) -> Vector:
        """Each row's share of the grand total: r (D1)."""
        masses: Vector = self.totals / self.analysis.total
        return masses

    @cached_property
    def squared_distances(self) -> Vector:
        """Each row's squared χ² distance to the centroid (D3).

        For the shorter side of a sparse table, the diagonal of the eigenproblem's matrix already
        holds the inertias r·d² (T2), and reading them there spares a pass over the empty cells.
        """
        if self.kind is Kind.ACTIVE_COLUMNS and self.whole.is_sparse:
            product = self.analysis.eigenproblem.product
            if product.is_short:
                return product.diagonal / self.masses
        return super().squared_distances

    def distance_terms(self, first: int, second: int) -> Vector:
        """The terms (x − y)²/c of the squared χ² distance between two rows (D3)."""
        terms: Vector = (self.profiles[first] - self.profiles[second]) ** 2 / self.mean_profile
        return terms

    def squared_distance(self, first: int, second: int) -> fmpq:
        """The squared χ² distance between two rows: Σ(x − y)²/c (D3)."""
        return sum(self.distance_terms(first, second), fmpq(0))

    @cached_property
    def pairwise_squared_distances(self) -> Matrix:
        """The squared χ² distance between every two rows (D3).

        It is taken as ‖x‖² + ‖y‖² − 2x·y, which needs one product of whole matrices. The
        subtraction is harmless in exact arithmetic.
        """
        whole = self.whole
        products, common = quotient_products(whole.dense.T, whole.column_totals, whole.dense.T)
        divisors = common * np.outer(whole.totals, whole.totals)
        inner = quotients(products * whole.grand_total, divisors)
        distances: Matrix = inner.diagonal()[:, None] + inner.diagonal() - 2 * inner
        return distances

    @cached_property
    def inertias(self) -> Vector:
        """Each row's part of the total inertia: r·d² (D5)."""
        return self.masses * self.squared_distances

    @cached_property
    def inertia_shares(self) -> Vector:
        """Each row's inertia over the total, or None if the total is 0 (D5)."""
        total = self.analysis.total_inertia
        return self.inertias / total if total else np.full(len(self.whole), None)

    @cached_property
    def direct_matrix(self) -> Matrix:
        """S = Fᵀ Dₙ⁻¹ F Dₚ⁻¹, which for the columns is the dual matrix T (D6).

        In whole numbers, that is Kᵀ · diag(1/R) · K · diag(1/C).
        """
        whole = self.whole
        products, common = quotient_products(whole.dense, whole.totals, whole.dense)
        return quotients(products, common * whole.column_totals)

    @cached_property
    def centred_matrix(self) -> Matrix:
        """S* = S − c1ᵀ, which is S without its trivial eigenvalue (D6)."""
        return self.direct_matrix - self.mean_profile[:, None]

    @cached_property
    def eigenvectors(self) -> Matrix:
        """v = Dₙ^½ U, the eigenvectors of T. For the columns, these are u, those of S (D8)."""
        return self.masses[:, None] * self.standard

    @cached_property
    def contributions(self) -> Matrix:
        """Each row's share of the inertia of each axis: r·φ²/λ (D10)."""
        shares: Matrix = self.masses[:, None] * self.principal**2 / self.analysis.eigenvalues
        return shares

    @cached_property
    def contribution_coordinates(self) -> Matrix:
        """√r times the standard coordinates, so that their squares are the contributions (D13)."""
        return self.standard * sqrt(self.masses)[:, None]


class Analysis:
    """The table as a whole, its cells and its axes, at the working precision."""

    def __init__(self, eigenproblem: Eigenproblem) -> None:
        self.eigenproblem, self.problem = eigenproblem, eigenproblem.problem
        rows, columns = eigenproblem.table_rows, eigenproblem.table_columns
        self.rows = Cloud(self, rows, eigenproblem.kind_of_rows(are_active=True))
        self.columns = Cloud(self, columns, eigenproblem.kind_of_columns(are_active=True))

    @cached_property
    def supplementary_rows(self) -> Points:
        whole = self.rows.whole.beside(self.problem.supplementary_rows, self.problem.columns)
        return Points(self, whole, self.eigenproblem.kind_of_rows(are_active=False))

    @cached_property
    def supplementary_columns(self) -> Points:
        return self.as_supplementary_columns(self.problem.supplementary_columns)

    def as_supplementary_columns(self, table: Table) -> Points:
        """The rows of a table that has an entry for each row of the problem, as its columns."""
        whole = self.columns.whole.beside(table, self.problem.rows)
        return Points(self, whole, self.eigenproblem.kind_of_columns(are_active=False))

    @property
    def total(self) -> fmpq:
        """The grand total N (D1)."""
        return fmpq(self.rows.whole.grand_total, self.rows.whole.denominator)

    @cached_property
    def frequencies(self) -> Matrix:
        """Each entry as a share of the grand total: F (D1)."""
        frequencies: Matrix = self.rows.counts / self.total
        return frequencies

    @cached_property
    def expected(self) -> Matrix:
        """The counts that independence would give: e = N·r·c (D4)."""
        return np.outer(self.rows.totals, self.columns.masses)

    @cached_property
    def chi2_terms(self) -> Matrix:
        """What each cell adds to χ²: (k − e)²/e (D4)."""
        terms: Matrix = (self.rows.counts - self.expected) ** 2 / self.expected
        return terms

    @property
    def chi2(self) -> fmpq:
        """Pearson's statistic, the sum of those terms (D4). N·Φ² is the same, and quicker (T2)."""
        return self.total * self.total_inertia

    @property
    def dof(self) -> int:
        """The degrees of freedom of the χ² test: (n − 1)(p − 1) (D4)."""
        n, p = self.problem.shape
        return (n - 1) * (p - 1)

    @property
    def p_value(self) -> Scalar:
        """The upper tail of the χ² law at the statistic (D4)."""
        return upper_tail(self.chi2, self.dof) if self.chi2 else fmpq(1)

    def critical_value(self, level: Fraction) -> arb:
        """The χ² at which the upper tail equals the level of the test (D4)."""
        return quantile(fmpq(level.numerator, level.denominator), self.dof)

    @cached_property
    def total_inertia(self) -> fmpq:
        """Φ² = χ²/N (D5). It is taken as Σr·d² on the shorter side, the shortest such sum (T2)."""
        shorter = self.rows if self.eigenproblem.is_transposed else self.columns
        return sum(shorter.inertias, fmpq(0))

    @cached_property
    def residuals(self) -> Matrix:
        """The standardized residuals: Z = (f − rc)/√(rc) (D7)."""
        independent = np.outer(self.rows.masses, self.columns.masses)
        residuals: Matrix = (self.frequencies - independent) / sqrt(independent)
        return residuals

    @property
    def axes(self) -> Axes:
        """The decomposition of Z (D8). No formula gives it: `axes.py` finds it and proves it."""
        return self.eigenproblem.axes()

    @property
    def rank(self) -> int:
        """The number of positive singular values of Z (D8)."""
        return self.eigenproblem.algebra.rank

    @property
    def eigenvalues(self) -> Vector:
        """The inertia λ of each axis that is kept (D8)."""
        return self.axes.eigenvalues

    @cached_property
    def singular_values(self) -> Vector:
        """σ = √λ (D8)."""
        return sqrt(self.eigenvalues)

    @cached_property
    def inertia_shares(self) -> Vector:
        """Each axis's share of the total inertia: λ/Φ² (D8)."""
        shares: Vector = self.eigenvalues / self.total_inertia
        return shares

    @property
    def cumulative_shares(self) -> Vector:
        """The share of the total inertia that the axes up to each one hold (D8)."""
        return self.inertia_shares.cumsum()

    @property
    def axis_p_values(self) -> Vector:
        """On axis k, the tail of N·Σλ from k on, with (n − k)(p − k) degrees of freedom (D14)."""
        (n, p), remaining, tails = self.problem.shape, self.total_inertia, []
        for k, eigenvalue in enumerate(self.eigenvalues, 1):
            tails.append(upper_tail(self.total * remaining, (n - k) * (p - k)))
            remaining -= eigenvalue
        return np.array(tails, dtype=object)

    def reconstitution(self, count: int) -> Matrix:
        """The table rebuilt from its first `count` axes: e·(1 + Σφψ/σ) (T9).

        The rational axes are added apart from the others, so that they give fractions. All the axes
        together give the table itself, which no sum of intervals could show.
        """
        if count == self.rank:
            return self.rows.counts
        is_rational = np.array([type(each) is fmpq for each in self.eigenvalues[:count]], bool)
        rows = (self.rows.enclosed_standard * self.singular_values)[:, :count]
        columns = self.columns.enclosed_standard[:, :count]
        ratios = rows[:, is_rational] @ columns[:, is_rational].T + fmpq(1)
        if not is_rational.all():
            left, right = (as_matrix(as_intervals(x[:, ~is_rational])) for x in (rows, columns))
            terms = as_array(left * right.transpose())
            is_zero = entrywise(arb.is_zero, terms).astype(bool)
            ratios = without_negligible(np.where(is_zero, ratios, ratios + terms), self.negligible)
        rebuilt: Matrix = self.expected * ratios
        return rebuilt

    @property
    def polynomial(self) -> tuple[int, ...]:
        """The coefficients of the polynomial of all the eigenvalues, highest power first (T14)."""
        self.eigenproblem.require_time_for_polynomial()
        return _coefficients(self.eigenproblem.algebra.polynomial)

    @property
    def minimal_polynomials(self) -> tuple[tuple[int, ...], ...]:
        """For each axis, the irreducible integer polynomial that has its λ as a root (T14)."""
        if arb in map(type, self.eigenvalues):
            self.eigenproblem.require_time_for_polynomial()
        factor_of = self.eigenproblem.algebra.factor_of
        return tuple(_coefficients(factor_of(value)[0]) for value in self.eigenvalues)

    @property
    def multiplicities(self) -> list[int]:
        """How many axes share the eigenvalue of each axis (E4)."""
        return self.axes.multiplicities

    @property
    def negligible(self) -> arb:
        """10^−(digits + 10)/N², far below what a change of 1 in a count does to a value (A1)."""
        total_bits = self.rows.whole.grand_total.bit_length()
        return arb(2) ** -(proven_bits(self.eigenproblem.digits) + 2 * total_bits)


def _coefficients(polynomial: fmpz_poly) -> tuple[int, ...]:
    return tuple(int(c) for c in reversed(polynomial.coeffs()))
