"""The result of a multiple correspondence analysis, with each convention under its own name."""

from functools import cached_property
from typing import Any

import pandas as pd

from refca.language.notes import Note
from refca.results.parts import Part, as_frame, as_number, as_series, titled
from refca.results.points import Cloud, Points
from refca.results.quantities import COLUMNS, SUPPLEMENTARY
from refca.results.result import Result
from refca.results.solution import SurveyFormulas
from refca.results.survey_quantities import (
    ADJUSTED,
    BURT,
    NUMBERS,
    SUPPLEMENTARY_VARIABLES,
    VARIABLES,
)
from refca.tables.entries import Array
from refca.tables.indicator import SurveyProblem


class SurveyPart(Part):
    """The result of a survey, or an object within one."""

    _problem: SurveyProblem

    @property
    def _survey(self) -> SurveyFormulas:
        return self._solution.survey_analysis(self._problem)


class MultipleResult(SurveyPart, Result):
    """The multiple correspondence analysis of a survey, which is that of its indicator table (M2).

    The `rows` are the individuals, and the `columns` are the categories, labelled
    "variable=category". There is no χ² test.
    """

    @property
    def problem(self) -> SurveyProblem:
        """The data as the back-end took it: the answers, and which categories are active."""
        return self._problem

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """What a reader of the figures should know, in sentences."""
        notes = list(self.problem.notes)
        if self.blocks > 1:
            notes.append(Note("blocks", count=self.blocks))
        if not self.problem.counts.has_whole_entries:
            notes.append(Note("weights_as_counts"))
        return (*notes, *self._solution.notes)

    @property
    def columns(self) -> ActiveCategories:
        """The active categories, with their masses, coordinates, contributions and so on."""
        return self._part(ActiveCategories, COLUMNS)

    @property
    def supplementary_columns(self) -> SupplementaryCategories:
        """The categories of the supplementary variables."""
        return self._part(SupplementaryCategories, SUPPLEMENTARY[COLUMNS])

    @property
    def variables(self) -> Variables:
        """The active variables, with their η² on each axis (M3)."""
        return self._part(Variables, VARIABLES)

    @property
    def supplementary_variables(self) -> Variables:
        """The supplementary variables, with their η² on each axis (M3)."""
        return self._part(Variables, SUPPLEMENTARY_VARIABLES)

    @property
    def supplementary_numbers(self) -> Numbers:
        """The supplementary numbers, with their correlation with each axis (M6)."""
        return self._part(Numbers, NUMBERS)

    @property
    def burt(self) -> Burt:
        """The analysis of the Burt table (M4)."""
        return self._part(Burt, BURT)

    @property
    def adjusted(self) -> Adjusted:
        """Benzécri's and Greenacre's adjustments of the eigenvalues (M5)."""
        return self._part(Adjusted, ADJUSTED)


class Categories(SurveyPart, Points):
    """The categories of a survey, active or supplementary."""

    @as_frame
    def test_values(self) -> Array:
        """Each coordinate in standard deviations of the mean of as many random individuals (M3)."""
        survey = self._survey
        return survey.test_values if self._name == COLUMNS else survey.supplementary_test_values

    @property
    def variables(self) -> pd.Series[Any]:
        """The name of each category's variable."""
        is_active, problem = self._name == COLUMNS, self._problem
        answers = problem.counts if is_active else problem.supplementary_answers
        owners = answers.owners[problem.columns] if is_active else answers.owners
        return pd.Series(answers.names[owners], self.labels)


class ActiveCategories(Categories, Cloud):
    """The categories that make the axes."""


class SupplementaryCategories(Categories):
    """The categories of the supplementary variables."""

    @as_frame
    def burt_principal(self) -> Array:
        """The coordinates in the scaling of the Burt table: the standard ones times λ (M6)."""
        return self._survey.supplementary_burt_principal


class Variables(SurveyPart):
    """The active variables, or the supplementary ones."""

    @as_frame
    def eta2(self) -> Array:
        """The share of the individuals' variance on an axis that a variable explains (M3)."""
        return self._survey.eta2 if self._name == VARIABLES else self._survey.supplementary_eta2

    def __repr__(self) -> str:
        return titled("Correlation ratios η² of the variables", self.eta2)


class Numbers(SurveyPart):
    """The supplementary numbers."""

    @as_frame
    def correlations(self) -> Array:
        """The weighted correlation of each number with the individuals' coordinates (M6).

        A number with gaps is correlated over the individuals who have it. That is undefined on an
        axis where they all have the same coordinate.
        """
        return self._survey.correlations

    def __repr__(self) -> str:
        return titled("Correlations of the supplementary numbers", self.correlations)


class Burt(SurveyPart):
    """The analysis of the Burt table. Its standard coordinates are those of `columns` (M4)."""

    @as_frame
    def table(self) -> Array:
        """For every two active categories, the weight of those who chose both."""
        return self._survey.burt_table

    @as_number
    def total_inertia(self) -> object:
        """The total inertia of the Burt table: Σλ², over all the axes."""
        return self._survey.burt_total_inertia

    @as_series
    def eigenvalues(self) -> Array:
        """The eigenvalues of the Burt table, which are the λ²."""
        return self._survey.burt_eigenvalues

    @as_series
    def inertia_shares(self) -> Array:
        """Each λ² over the total inertia of the Burt table."""
        return self._survey.burt_inertia_shares

    @as_series
    def inertias(self) -> Array:
        """Each category's part of the total inertia of the Burt table."""
        return self._survey.burt_inertias

    @as_series
    def category_shares(self) -> Array:
        """Each category's inertia over the total inertia of the Burt table."""
        return self._survey.burt_category_shares

    @as_series
    def squared_distances(self) -> Array:
        """The squared χ² distance of each category to the centroid, in the Burt table."""
        return self._survey.burt_squared_distances

    @as_frame
    def principal(self) -> Array:
        """The categories' standard coordinates times λ."""
        return self._survey.burt_principal

    @as_frame
    def cos2(self) -> Array:
        """Each axis's share of a category's squared distance in the Burt table."""
        return self._survey.burt_cos2

    def __repr__(self) -> str:
        return titled("Principal coordinates in the Burt table", self.principal)


class Adjusted(SurveyPart):
    """Benzécri's and Greenacre's adjustments. They have only the axes with λ > 1/Q (M5)."""

    @as_series
    def eigenvalues(self) -> Array:
        """The adjusted eigenvalues: a = (Q/(Q − 1))²(λ − 1/Q)²."""
        return self._survey.adjusted_eigenvalues

    @as_series
    def benzecri_shares(self) -> Array:
        """Benzécri's modified rates: a/Σa, over all the axes, kept or not."""
        return self._survey.benzecri_shares

    @as_series
    def greenacre_shares(self) -> Array:
        """Greenacre's rates: a over `total_inertia`; missing if a category is excluded."""
        return self._survey.greenacre_shares

    @as_number
    def total_inertia(self) -> object:
        """The mean Φ² of the pairs of variables; missing if a category is excluded."""
        return self._survey.adjusted_total_inertia

    @as_frame
    def principal(self) -> Array:
        """The categories' standard coordinates times √a."""
        return self._survey.adjusted_principal

    @as_series
    def squared_distances(self) -> Array:
        """Each category's d² from the other variables alone; missing if a category is excluded."""
        return self._survey.adjusted_squared_distances

    @as_frame
    def cos2(self) -> Array:
        """The square of `principal` over `squared_distances`; missing if a category is excluded."""
        return self._survey.adjusted_cos2

    def __repr__(self) -> str:
        return titled("Adjusted principal coordinates", self.principal)
