"""The indicator table of a survey, held as its answers, and the problem that it poses (M1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from refca.tables.entries import Array, over_common_denominator
from refca.tables.problem import Problem
from refca.tables.survey import Survey, Variable
from refca.tables.table import Table, require_room


class Indicator(Table):
    """A row for each individual, with its weight under each category that it chose."""

    variables: tuple[Variable, ...]
    weights: Array

    def __init__(self, variables: Sequence[Variable], weights: Array, labels: pd.Index) -> None:
        categories = pd.Index([label for each in variables for label in each.labels], dtype=object)
        # A table is frozen, so its fields cannot be assigned one by one.
        vars(self).update(variables=tuple(variables), weights=weights)
        vars(self).update(row_labels=labels, column_labels=categories)

    def __reduce__(self) -> tuple[object, ...]:
        return Indicator, (self.variables, self.weights, self.row_labels)

    @property
    def names(self) -> pd.Index:
        """The names of the variables."""
        return pd.Index([variable.name for variable in self.variables], dtype=object)

    @cached_property
    def owners(self) -> Array:
        """For each category, the position of its variable."""
        sizes = [len(each.categories) for each in self.variables]
        return np.repeat(np.arange(len(sizes)), sizes)

    @property
    def is_sparse(self) -> bool:
        return self.weights.dtype != object  # scipy holds only machine numbers

    @cached_property
    def entries(self) -> Any:
        """The entries of the table, made only for code that cannot work on the answers."""
        if not self.is_sparse:
            return self._spread(self.weights)
        from scipy.sparse import csr_array

        count = len(self.variables)
        starts = count * np.arange(len(self.weights) + 1)
        return csr_array((self.weights.repeat(count), self._chosen().ravel(), starts), self.shape)

    @cached_property
    def whole(self) -> tuple[Array, int]:
        numerators, denominator = over_common_denominator(self.weights)
        fits = int(numerators.max(initial=0)) * len(numerators) * len(self.owners) < 2**63
        return self._spread(numerators if fits else numerators.astype(object)), denominator

    @cached_property
    def has_whole_entries(self) -> bool:
        return Table(self.weights[:, None], self.row_labels, pd.RangeIndex(1)).has_whole_entries

    @cached_property
    def blocks(self) -> tuple[Array, Array]:
        """The block of each individual and of each category (E6).

        Two categories are linked if someone chose both, and the first variable shows every link.
        """
        from scipy.sparse import coo_array, csgraph

        starts = np.searchsorted(self.owners, np.arange(len(self.variables)))
        first, size = self.variables[0].codes.astype(np.int64), len(self.owners)
        for individuals in slice(1000), slice(None):  # a few nearly always link everything
            pairs = [
                pd.unique(first[individuals] * size + start + each.codes[individuals])
                for each, start in zip(self.variables, starts, strict=True)
            ]
            links = np.divmod(np.concatenate(pairs), size)
            graph = coo_array((np.ones(len(links[0])), links), shape=(size, size))
            count, block = csgraph.connected_components(graph.tocsr(), directed=False)
            if count == 1:
                break
        return block[first], block

    def _chosen(self) -> Array:
        """For each individual, the positions of its categories."""
        starts = np.searchsorted(self.owners, np.arange(len(self.variables))).astype(np.int32)
        codes = np.array([each.codes for each in self.variables], dtype=np.int32)
        return codes.reshape(len(starts), len(self.weights)).T + starts

    def _spread(self, weights: Array) -> Array:
        require_room(*self.shape)
        cells = np.zeros(self.shape, dtype=weights.dtype)
        np.put_along_axis(cells, self._chosen(), weights[:, None], axis=1)
        return cells


@dataclass(frozen=True, eq=False)
class IncompleteNumber:
    """A supplementary number that some active individuals lack (M6)."""

    respondents: Array  # the positions, among the active individuals, of those who have it
    values: Array  # one for each respondent: Python integers, in proportion to the number


@dataclass(frozen=True, eq=False, kw_only=True)
class SurveyProblem(Problem):
    """A problem whose rows are individuals, and whose columns are the categories of variables.

    Attributes:
        survey: as it was given.
        supplementary_answers: the supplementary columns, as answers.
        supplementary_numbers: more such columns. Each has the weights times a number, less its
            smallest value, so that its cosine with an axis is that number's correlation (M6).
            A gap is filled with the respondents' mean.
        incomplete_numbers: the numbers that have gaps, by their positions among those columns.
    """

    counts: Indicator
    survey: Survey
    supplementary_answers: Indicator
    supplementary_numbers: Table
    incomplete_numbers: dict[int, IncompleteNumber]

    @property
    def variable_count(self) -> int:
        """Q, the number of active variables."""
        return len(self.counts.variables)

    def eigenvalue_threshold(self, total_inertia: object) -> Fraction:
        """1/Q, whatever the total inertia is (D14)."""
        return Fraction(1, self.variable_count)

    @cached_property
    def labels(self) -> dict[str, pd.Index]:
        """The labels of the points, and the names of the variables and of the numbers."""
        return super().labels | {
            "variables": self.counts.names,
            "supplementary_variables": self.supplementary_answers.names,
            "supplementary_numbers": self.supplementary_numbers.row_labels,
        }

    @cached_property
    def excluded(self) -> Array:
        """The positions of the categories that are not active."""
        return np.setdiff1d(np.arange(self.counts.shape[1]), self.columns)

    @cached_property
    def excluded_columns(self) -> Table:
        """The excluded categories as supplementary columns, for η² needs their places too."""
        counts, owners = self.counts, self.counts.owners
        needed = np.unique(owners[self.excluded])
        part = Indicator([counts.variables[q] for q in needed], counts.weights, counts.row_labels)
        kept = np.searchsorted(np.flatnonzero(np.isin(owners, needed)), self.excluded)
        return part.take(self.rows, kept).T
