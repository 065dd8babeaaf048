"""The result of a multiple correspondence analysis, with each convention under its own name."""

from functools import cached_property
from typing import Any

import pandas as pd

from refca.language.notes import Note
from refca.results.points import Cloud, Part, Points
from refca.results.quantities import COLUMNS, SUPPLEMENTARY
from refca.results.result import Result
from refca.results.solution import Number
from refca.results.survey_quantities import (
    ADJUSTED,
    BURT,
    NUMBERS,
    SUPPLEMENTARY_VARIABLES,
    VARIABLES,
)
from refca.tables.indicator import SurveyProblem


class MultipleResult(Result):
    """What it shares with any result is of the indicator table: `rows` are the individuals, and
    `columns` the categories, labelled "variable=category" (M2). It has no χ² test.
    """

    problem: SurveyProblem

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        notes = list(self.problem.notes)
        if self.blocks > 1:
            notes.append(Note("blocks", count=self.blocks))
        if not self.problem.counts.has_whole_entries:
            notes.append(Note("weights_as_counts"))
        return (*notes, *self._solution.notes)

    @property
    def columns(self) -> ActiveCategories:
        return ActiveCategories(self, COLUMNS)

    @property
    def supplementary_columns(self) -> Categories:
        """The categories of the supplementary variables."""
        return Categories(self, SUPPLEMENTARY[COLUMNS])

    @property
    def variables(self) -> Variables:
        return Variables(self, VARIABLES)

    @property
    def supplementary_variables(self) -> Variables:
        return Variables(self, SUPPLEMENTARY_VARIABLES)

    @property
    def supplementary_numbers(self) -> Numbers:
        return Numbers(self, NUMBERS)

    @property
    def burt(self) -> Burt:
        return Burt(self, BURT)

    @property
    def adjusted(self) -> Adjusted:
        return Adjusted(self, ADJUSTED)


class Categories(Points):
    @property
    def test_values(self) -> pd.DataFrame:
        """A coordinate in standard deviations of that of as many random individuals (M3)."""
        return self._frame("test_values")

    @property
    def variables(self) -> pd.Series[Any]:
        """The name of each category's variable."""
        problem = self._result.problem
        assert isinstance(problem, SurveyProblem)
        if self.name == COLUMNS:
            names = self._result._labels(VARIABLES)[problem.counts.owners[problem.columns]]
        else:
            names = self._result._labels(SUPPLEMENTARY_VARIABLES)[
                problem.supplementary_answers.owners
            ]
        return pd.Series(names, self.labels)


class ActiveCategories(Categories, Cloud):
    pass


class Variables(Part):
    @property
    def eta2(self) -> pd.DataFrame:
        """The share of the individuals' variance on an axis that a variable explains (M3)."""
        return self._frame("eta2")


class Numbers(Part):
    @property
    def correlations(self) -> pd.DataFrame:
        """The weighted correlation of each number with the individuals' coordinates (M6).

        A number with gaps is correlated over the individuals who have it. That is undefined on an
        axis where they all have the same coordinate.
        """
        return self._frame("correlations")


class Burt(Part):
    """The analysis of the Burt table. Its standard coordinates are those of `columns` (M4)."""

    @property
    def table(self) -> pd.DataFrame:
        """For every two active categories, the weight of those who chose both."""
        return self._frame("table")

    @property
    def total_inertia(self) -> Number:
        """Σλ², over all the axes."""
        return self._result._value("burt.total_inertia")

    @property
    def eigenvalues(self) -> pd.Series[Any]:
        """λ²."""
        return self._series("eigenvalues")

    @property
    def inertia_shares(self) -> pd.Series[Any]:
        return self._series("inertia_shares")

    @property
    def squared_distances(self) -> pd.Series[Any]:
        """Of the categories to the centroid, in the Burt table."""
        return self._series("squared_distances")

    @property
    def principal(self) -> pd.DataFrame:
        """The categories' standard coordinates times λ."""
        return self._frame("principal")

    @property
    def cos2(self) -> pd.DataFrame:
        return self._frame("cos2")


class Adjusted(Part):
    """Benzécri's and Greenacre's adjustments. They have only the axes with λ > 1/Q (M5)."""

    @property
    def eigenvalues(self) -> pd.Series[Any]:
        """a = (Q/(Q − 1))²(λ − 1/Q)²."""
        return self._series("eigenvalues")

    @property
    def benzecri_shares(self) -> pd.Series[Any]:
        """a/Σa, over all the axes, kept or not."""
        return self._series("benzecri_shares")

    @property
    def greenacre_shares(self) -> pd.Series[Any]:
        """a over `total_inertia`; missing if a category is excluded."""
        return self._series("greenacre_shares")

    @property
    def total_inertia(self) -> Number:
        """The mean Φ² of the pairs of variables; missing if a category is excluded."""
        return self._result._value("adjusted.total_inertia")

    @property
    def principal(self) -> pd.DataFrame:
        """The categories' standard coordinates times √a."""
        return self._frame("principal")
