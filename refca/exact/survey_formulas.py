"""What the analysis of a survey adds, M3 to M6 of the spec, in fractions and intervals."""

from functools import cached_property

import numpy as np
from flint import fmpq

from refca.exact.arithmetic import (
    Matrix,
    Negligible,
    Scalar,
    Undecided,
    Vector,
    sqrt,
    square_root,
    without_negligible,
)
from refca.exact.cross_product import CrossProduct
from refca.exact.formulas import Analysis, Points, per_distance
from refca.tables.entries import Array
from refca.tables.indicator import Indicator, SurveyProblem


class SurveyAnalysis:
    """The quantities of a survey, from the analysis of its indicator table (M2)."""

    def __init__(self, problem: SurveyProblem, indicator: Analysis) -> None:
        self.problem, self.indicator, self.categories = problem, indicator, indicator.columns
        self.questions = fmpq(problem.variable_count)  # Q

    @property
    def weight(self) -> fmpq:
        """The total weight W of the individuals (M1)."""
        return self.indicator.total / self.questions

    @property
    def eta2(self) -> Matrix:
        """η² = ΣpG² over all the categories of each variable, excluded ones too (M3)."""
        problem = self.problem
        sums = self._sums_by_variable(self.categories, problem.counts, problem.columns)
        if len(problem.excluded):
            excluded = self.indicator.as_supplementary_columns(problem.excluded_columns)
            sums += self._sums_by_variable(excluded, problem.counts, problem.excluded)
        return self._as_eta2(sums)

    @property
    def supplementary_eta2(self) -> Matrix:
        """η² = ΣpG² over the categories of each supplementary variable (M6)."""
        answers = self.problem.supplementary_answers
        categories = self.indicator.supplementary_columns
        return self._as_eta2(
            self._sums_by_variable(categories, answers, np.arange(answers.shape[1]))
        )

    def _sums_by_variable(self, categories: Points, answers: Indicator, positions: Array) -> Matrix:
        """ΣpΓ² over the categories at these positions, where p = 1/(1 + d²) (M9)."""
        shares, standard = 1 / (1 + categories.squared_distances), categories.enclosed_standard
        sums = np.full((len(answers.variables), len(self.indicator.eigenvalues)), fmpq(0))
        np.add.at(sums, answers.owners[positions], shares[:, None] * standard * standard)
        return sums

    def _as_eta2(self, sums: Matrix) -> Matrix:
        """λ·ΣpΓ², which is ΣpG². On tied axes, a negligible sum stands for 0 (A1)."""
        is_tied = self.indicator.axes.is_tied
        sums[:, is_tied] = without_negligible(sums[:, is_tied], self.indicator.negligible**2)
        return sums * self.indicator.eigenvalues

    @property
    def test_values(self) -> Matrix:
        """The test values of the active categories (M3)."""
        return self._test_values(self.categories)

    @property
    def supplementary_test_values(self) -> Matrix:
        """The test values of the categories of the supplementary variables (M6)."""
        return self._test_values(self.indicator.supplementary_columns)

    def _test_values(self, categories: Points) -> Matrix:
        """G·√(p(W − 1)/(1 − p)) (M3). It is taken as G/√(d²/(W − 1)), since d² = 1/p − 1 (M9)."""
        if self.weight <= 1:
            return np.full(categories.principal.shape, None)
        variances = categories.squared_distances / (self.weight - 1)
        return per_distance(categories.principal, sqrt(variances))

    @cached_property
    def _product(self) -> CrossProduct:
        """The matrices A and M between the categories, which most surveys have already formed."""
        eigenproblem = self.indicator.eigenproblem
        if eigenproblem.is_transposed:
            return CrossProduct(eigenproblem.table_rows)
        return eigenproblem.product

    @property
    def burt_table(self) -> Matrix:
        """Σwzz′ (M4). It is Q·Kᵀ diag(1/R) K, since an individual's total R is Q times w."""
        table: Matrix = self._product.uncentred * self.questions
        return table

    @cached_property
    def burt_eigenvalues(self) -> Vector:
        """λ² (M4)."""
        return self.indicator.eigenvalues**2

    @cached_property
    def burt_inertias(self) -> Vector:
        """Each category's sum of squared residuals in the Burt table (D5).

        Those residuals are A (M11). A² has the same diagonal as M², which holds no square root.
        """
        return (self._product.centred * self._product.centred.T).sum(axis=1)

    @cached_property
    def burt_total_inertia(self) -> fmpq:
        """Σλ² over all the axes (M4). It is taken as the sum of the inertias, a fraction (T2)."""
        return sum(self.burt_inertias, fmpq(0))

    @property
    def burt_inertia_shares(self) -> Vector:
        """λ²/Σλ² (M4)."""
        shares: Vector = self.burt_eigenvalues / self.burt_total_inertia
        return shares

    @property
    def burt_category_shares(self) -> Vector:
        """Each category's share of the total inertia of the Burt table (M4)."""
        shares: Vector = self.burt_inertias / self.burt_total_inertia
        return shares

    @cached_property
    def burt_squared_distances(self) -> Vector:
        """Each category's squared distance in the Burt table: its inertia over its mass (M4)."""
        return self.burt_inertias / self.categories.masses

    @cached_property
    def burt_principal(self) -> Matrix:
        """The categories' principal coordinates in the Burt table: λΓ (M4)."""
        return self.categories.standard * self.indicator.eigenvalues

    @property
    def burt_cos2(self) -> Matrix:
        """Each axis's share of a category's squared distance in the Burt table (M4)."""
        return per_distance(self.burt_principal**2, self.burt_squared_distances)

    @property
    def supplementary_burt_principal(self) -> Matrix:
        """The supplementary categories' principal coordinates in the Burt table: λΓ (M6)."""
        return self.indicator.supplementary_columns.standard * self.indicator.eigenvalues

    def _adjusted_roots(self, eigenvalues: Vector) -> Vector:
        """√a = Q/(Q − 1)·(λ − 1/Q), where λ > 1/Q. A λ that equals 1/Q is a fraction (M5)."""
        excesses = eigenvalues - 1 / self.questions
        if not all(excess > 0 or excess <= 0 for excess in excesses):
            raise Undecided  # an interval has 1/Q inside it
        above = np.array([excess for excess in excesses if excess > 0], dtype=object)
        roots: Vector = above * (self.questions / (self.questions - 1))
        return roots

    @cached_property
    def adjusted_eigenvalues(self) -> Vector:
        """a = (Q/(Q − 1))²(λ − 1/Q)², on the kept axes that have λ > 1/Q (M5)."""
        return self._adjusted_roots(self.indicator.eigenvalues) ** 2

    @property
    def adjusted_principal(self) -> Matrix:
        """The categories' adjusted coordinates: Γ√a (M5)."""
        roots = self._adjusted_roots(self.indicator.eigenvalues)
        return self.categories.standard[:, : len(roots)] * roots

    @cached_property
    def adjusted_squared_distances(self) -> Vector:
        """Q/(Q − 1)·ΣA²/c over the other variables, or None if a category is excluded (M5, M7).

        A category's own variable adds (1 − p)/Q² to its inertia in the Burt table (M13).
        """
        masses, questions = self.categories.masses, self.questions
        if len(self.problem.excluded):
            return np.full(len(masses), None)
        between = self.burt_inertias - (1 - masses * questions) / questions**2
        distances: Vector = between / masses * (questions / (questions - 1))
        return distances

    @property
    def adjusted_cos2(self) -> Matrix:
        """aΓ² over the adjusted squared distance, or None if a category is excluded (M5, M7)."""
        if len(self.problem.excluded):
            return np.full(self.adjusted_principal.shape, None)
        return per_distance(self.adjusted_principal**2, self.adjusted_squared_distances)

    @property
    def benzecri_shares(self) -> Vector:
        """a/Σa, over all the axes (M5). An only axis has exactly 1, which intervals cannot show."""
        every = self._adjusted_roots(self.indicator.eigenproblem.spectrum()) ** 2
        return np.array([fmpq(1)]) if len(every) == 1 else self.adjusted_eigenvalues / every.sum()

    @property
    def adjusted_total_inertia(self) -> fmpq | None:
        """T = Q/(Q − 1)·(Σλ² − (J − Q)/Q²), or None if a category is excluded (M5, M7)."""
        if len(self.problem.excluded):
            return None
        within_variables = (len(self.problem.columns) - self.questions) / self.questions**2
        return self.questions / (self.questions - 1) * (self.burt_total_inertia - within_variables)

    @property
    def greenacre_shares(self) -> Vector:
        """a/T, or None if a category is excluded (M5, M7)."""
        if self.adjusted_total_inertia is None:
            return np.full(len(self.adjusted_eigenvalues), None)
        shares: Vector = self.adjusted_eigenvalues / self.adjusted_total_inertia
        return shares

    @property
    def correlations(self) -> Matrix:
        """The weighted correlation of each supplementary number with Φ (M6).

        It is G/d for the number as a supplementary column, whose zeros are proven like those of any
        point. A number with gaps is filled with its mean, and its G/d is divided by s.
        """
        numbers = self.indicator.as_supplementary_columns(self.problem.supplementary_numbers)
        correlations = per_distance(numbers.principal, sqrt(numbers.squared_distances))
        for k, number in self.problem.incomplete_numbers.items():
            for axis, spread in enumerate(self._spreads(number.respondents)):
                correlations[k, axis] = None if spread is None else correlations[k, axis] / spread
        return correlations

    def _spreads(self, respondents: Array) -> list[Scalar | None]:
        """On each axis, s = √Σr(Φ − Φ̄)² over the respondents, or None if that is 0 (M6)."""
        masses, spreads = self.indicator.rows.masses[respondents], list[Scalar | None]()
        whole = self.indicator.rows.whole.take(respondents).from_the_first()
        points = Points(self.indicator, whole, self.indicator.supplementary_rows.kind)
        for settled, differences in zip(points.standard.T, points.enclosed_standard.T, strict=True):
            # Only an irrational tie has negligible values, which stand for its unproven zeros (A1).
            if all(type(each) is Negligible or each == 0 for each in settled):
                spreads.append(None)
                continue
            moment = (masses * differences).sum()
            square = (masses * differences * differences).sum() - moment * moment / masses.sum()
            if not square > 0:
                raise Undecided  # an interval has 0 inside it
            spreads.append(square_root(square))
        return spreads
