"""What the analysis of a survey adds, M3 to M6 of the spec, in float64."""

import math
from fractions import Fraction
from functools import cached_property

import numpy as np

from refca.floating.arithmetic import Matrix, Scalar, Vector, to_float
from refca.floating.formulas import Analysis, Points, per_distance
from refca.tables.entries import Array, over_common_denominator
from refca.tables.indicator import IncompleteNumber, Indicator, SurveyProblem


class SurveyAnalysis:
    """The quantities of a survey, from the analysis of its indicator table (M2)."""

    def __init__(self, problem: SurveyProblem, indicator: Analysis) -> None:
        self.problem, self.indicator, self.categories = problem, indicator, indicator.columns
        self.route, self.questions = indicator.route, problem.variable_count  # Q

    @cached_property
    def weight(self) -> Fraction:
        """The total weight W of the individuals (M1). Near 1 it is exact, for W − 1 cancels."""
        rounded = self.route.residuals.grand_total / self.questions
        if not 0.5 < rounded < 2:
            return rounded
        numerators, denominator = over_common_denominator(self.problem.counts.weights)
        return Fraction(int(numerators.sum()), denominator)

    @property
    def eta2(self) -> Matrix:
        """η² = ΣpG² over all the categories of each variable, excluded ones too (M3)."""
        problem = self.problem
        sums = self._sums_by_variable(self.categories, problem.counts, problem.columns)
        if len(problem.excluded):
            excluded = self.indicator.as_supplementary_columns(problem.excluded_columns)
            sums += self._sums_by_variable(excluded, problem.counts, problem.excluded)
        return np.minimum(sums, 1)

    @property
    def supplementary_eta2(self) -> Matrix:
        """η² = ΣpG² over the categories of each supplementary variable (M6)."""
        answers = self.problem.supplementary_answers
        categories = self.indicator.supplementary_columns
        return np.minimum(
            self._sums_by_variable(categories, answers, np.arange(answers.shape[1])), 1
        )

    def _sums_by_variable(self, categories: Points, answers: Indicator, positions: Array) -> Matrix:
        """ΣpG² over the categories at these positions, where p = 1/(1 + d²) (M9)."""
        sums = np.zeros((len(answers.variables), len(self.indicator.eigenvalues)))
        if len(positions):
            shares = 1 / (1 + categories.squared_distances)
            np.add.at(sums, answers.owners[positions], shares[:, None] * categories.principal**2)
        return sums

    @property
    def test_values(self) -> Matrix:
        """The test values of the active categories (M3)."""
        return self._test_values(self.categories)

    @property
    def supplementary_test_values(self) -> Matrix:
        """The test values of the categories of the supplementary variables (M6)."""
        return self._test_values(self.indicator.supplementary_columns)

    def _test_values(self, categories: Points) -> Matrix:
        """G·√(p(W − 1)/(1 − p)) (M3). It is taken as √(W − 1)·G/d, as 1 − p may cancel (M10)."""
        cosines = per_distance(categories.principal, np.sqrt(categories.squared_distances))
        if self.weight <= 1:
            return cosines * np.nan
        return cosines * math.sqrt(to_float(self.weight - 1, "the total weight less 1"))

    @property
    def burt_table(self) -> Matrix:
        """Σwzz′, for each two active categories (M4)."""
        from refca.floating.indicator import Bundles

        active, weights = self.problem.columns, self.problem.counts.weights
        for what, weight in ("the total weight", self.weight), ("a weight", weights.min()):
            to_float(weight, what)
        table: Matrix = Bundles(self.problem.counts).burt[np.ix_(active, active)]
        return table

    @property
    def burt_eigenvalues(self) -> Vector:
        """λ² (M4)."""
        return self.indicator.eigenvalues**2

    @cached_property
    def burt_total_inertia(self) -> Scalar:
        """Σλ² over all the axes (M4). It is taken as the sum of the squares of A, with no axis."""
        return float((self.route.product**2).sum())

    @property
    def burt_inertia_shares(self) -> Vector:
        """λ²/Σλ² (M4)."""
        return np.minimum(self.burt_eigenvalues / self.burt_total_inertia, 1)

    @cached_property
    def burt_inertias(self) -> Vector:
        """Each category's inertia in the Burt table, whose residuals are A: ΣA² (M4, M11)."""
        return (self.route.product**2).sum(axis=1)

    @property
    def burt_category_shares(self) -> Vector:
        """Each category's share of the total inertia of the Burt table (M4)."""
        return np.minimum(self.burt_inertias / self.burt_total_inertia, 1)

    @cached_property
    def burt_squared_distances(self) -> Vector:
        """Each category's squared distance in the Burt table: its inertia over its mass (M4)."""
        return self.burt_inertias / self.categories.masses

    @property
    def burt_principal(self) -> Matrix:
        """The categories' principal coordinates in the Burt table: λΓ (M4)."""
        return self.categories.standard * self.indicator.eigenvalues

    @property
    def burt_cos2(self) -> Matrix:
        """Each axis's share of a category's squared distance in the Burt table (M4)."""
        return np.minimum(per_distance(self.burt_principal**2, self.burt_squared_distances), 1)

    @property
    def supplementary_burt_principal(self) -> Matrix:
        """The supplementary categories' principal coordinates in the Burt table: λΓ (M6)."""
        return self.indicator.supplementary_columns.standard * self.indicator.eigenvalues

    @property
    def _rounding(self) -> Scalar:
        """The error that rounding could make in an eigenvalue of A, or in a line of it (A2)."""
        return float(2 * self.route.found.floor * self.route.found.values.max(initial=0))

    @cached_property
    def _adjusted_spectrum(self) -> Vector:
        """a, on all the axes whose λ exceeds 1/Q by more than rounding could make it (M5)."""
        excesses = self.route.spectrum - 1 / self.questions
        return (excesses[excesses > self._rounding] * self.questions / (self.questions - 1)) ** 2

    @property
    def adjusted_eigenvalues(self) -> Vector:
        """a = (Q/(Q − 1))²(λ − 1/Q)², on the kept axes that have λ > 1/Q (M5)."""
        return self._adjusted_spectrum[: len(self.indicator.eigenvalues)]

    @property
    def adjusted_principal(self) -> Matrix:
        """The categories' adjusted coordinates: Γ√a (M5)."""
        roots = np.sqrt(self.adjusted_eigenvalues)
        return self.categories.standard[:, : len(roots)] * roots

    @cached_property
    def adjusted_squared_distances(self) -> Vector:
        """Q/(Q − 1)·ΣA²/c over the other variables, or NaN if a category is excluded (M5, M7).

        A sum that rounding could have made is taken as 0.
        """
        owners, masses = self.problem.counts.owners, self.categories.masses
        if len(self.problem.excluded):
            return masses * np.nan
        between = (self.route.product**2).sum(axis=1, where=owners[:, None] != owners)
        between[between <= self._rounding**2] = 0
        distances: Vector = between / masses * self.questions / (self.questions - 1)
        return distances

    @property
    def adjusted_cos2(self) -> Matrix:
        """aΓ² over the adjusted squared distance, or NaN if a category is excluded (M5, M7)."""
        return per_distance(self.adjusted_principal**2, self.adjusted_squared_distances)

    @property
    def benzecri_shares(self) -> Vector:
        """a/Σa, over all the axes (M5)."""
        return self.adjusted_eigenvalues / self._adjusted_spectrum.sum()

    @cached_property
    def adjusted_total_inertia(self) -> Scalar:
        """T = Q/(Q − 1)·(Σλ² − (J − Q)/Q²), or NaN if a category is excluded (M5, M7).

        That difference may cancel. It equals the sum of the squares of A between different
        variables (M13), which is what is added here.
        """
        if len(self.problem.excluded):
            return np.nan
        owners = self.problem.counts.owners
        between = self.route.product[owners[:, None] != owners]
        return float((between**2).sum() * self.questions / (self.questions - 1))

    @property
    def greenacre_shares(self) -> Vector:
        """a/T, or NaN if a category is excluded (M5, M7)."""
        return np.minimum(self.adjusted_eigenvalues / self.adjusted_total_inertia, 1)

    @property
    def correlations(self) -> Matrix:
        """The weighted correlation of each supplementary number with Φ (M6).

        For a number with no gap, it is G/d of the number as a supplementary column.
        """
        numbers = self.indicator.as_supplementary_columns(self.problem.supplementary_numbers)
        correlations = per_distance(numbers.principal, np.sqrt(numbers.squared_distances))
        for k, number in self.problem.incomplete_numbers.items():
            correlations[k] = self._over_respondents(number)
        return np.clip(correlations, -1, 1)

    def _over_respondents(self, number: IncompleteNumber) -> Vector:
        """Pearson's correlations over the respondents, or NaN where rounding could make s (M6).

        G/d over s would lose digits where the respondents are a small part of the weight.
        """
        masses = self.indicator.rows.masses[number.respondents]
        shares = masses / masses.sum()
        # An origin near the mean is taken in whole numbers, so that nothing cancels after rounding.
        whole = number.values - number.values[masses.argmax()]
        x: Vector = (whole / np.abs(whole).max()).astype(float)
        phi = self.indicator.rows.standard[number.respondents]
        x, phi = x - shares @ x, phi - shares @ phi
        deviations = np.sqrt(shares @ phi**2)
        deviations[deviations * np.sqrt(masses.sum()) <= self.route.angles] = np.nan
        return (shares * x) @ phi / np.sqrt(shares @ x**2) / deviations
