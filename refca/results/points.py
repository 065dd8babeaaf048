"""The parts of a result: its points and its cells."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from refca.errors import InputError, quoted, require_whole
from refca.results.parts import Part, as_frame, as_series, titled
from refca.results.quantities import ROWS, SUPPLEMENTARY
from refca.results.solution import CloudFormulas, Number, PointFormulas
from refca.tables.entries import Array
from refca.tables.labels import select


class Points(Part):
    """Supplementary rows or columns. The active ones have these quantities too (D11)."""

    @property
    def _formulas(self) -> PointFormulas:
        if self._name == SUPPLEMENTARY[ROWS]:
            return self._analysis.supplementary_rows
        return self._analysis.supplementary_columns

    @property
    def name(self) -> str:
        """Where the result has these points, such as "rows"."""
        return self._name

    @property
    def labels(self) -> pd.Index:
        """The labels of these points, in the order of the table."""
        return self._labels(self._name)

    @as_series
    def totals(self) -> Array:
        """The margin: the sum of each point's entries (D1)."""
        return self._formulas.totals

    @as_frame
    def profiles(self) -> Array:
        """Each point's entries over its total, with one point in each row (D2)."""
        return self._formulas.profiles

    @as_series
    def squared_distances(self) -> Array:
        """The squared χ² distance of each point to the centroid (D3)."""
        return self._formulas.squared_distances

    @as_frame
    def principal(self) -> Array:
        """Coordinates whose weighted variance on an axis is its eigenvalue (D9)."""
        return self._formulas.principal

    @as_frame
    def standard(self) -> Array:
        """Coordinates whose weighted variance on an axis is 1 (D9)."""
        return self._formulas.standard

    @as_frame
    def symmetrical(self) -> Array:
        """Standard coordinates times √σ, as SPSS and Stata give by default (D13)."""
        return self._formulas.symmetrical

    @as_frame
    def cos2(self) -> Array:
        """Each axis's share of a point's squared distance; missing at the centroid (D10, E5)."""
        return self._formulas.cos2

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return titled(f"Principal coordinates of {len(self)} points", self.principal)


class Cloud(Points):
    """The active rows, or the active columns."""

    @property
    def _formulas(self) -> CloudFormulas:
        return self._analysis.rows if self._name == ROWS else self._analysis.columns

    @as_series
    def masses(self) -> Array:
        """Each point's share of the grand total (D1)."""
        return self._formulas.masses

    @as_series
    def mean_profile(self) -> Array:
        """The centroid of the profiles, which is the masses of the other side (D2, T1)."""
        return self._formulas.mean_profile

    @as_series
    def inertias(self) -> Array:
        """Mass times squared distance to the centroid (D5)."""
        return self._formulas.inertias

    @as_series
    def inertia_shares(self) -> Array:
        """Each point's share of the total inertia; missing in an independent table (D5)."""
        return self._formulas.inertia_shares

    @as_frame
    def contributions(self) -> Array:
        """Each point's share of an axis's eigenvalue (D10)."""
        return self._formulas.contributions

    @as_frame
    def contribution_coordinates(self) -> Array:
        """Standard coordinates times √mass, whose squares are the contributions (D13)."""
        return self._formulas.contribution_coordinates

    @as_frame
    def pairwise_squared_distances(self) -> Array:
        """The squared χ² distance between every two points (D3)."""
        return self._formulas.pairwise_squared_distances

    def distance_terms(self, first: Hashable, second: Hashable) -> pd.Series[Any]:
        """The terms whose sum is the squared χ² distance between two labelled points (D3)."""
        return self.distance_terms_at(self._position(first), self._position(second))

    def distance_terms_at(self, i: int, j: int) -> pd.Series[Any]:
        """The terms of the squared distance between the points at two positions, from 0 (D3)."""
        for position in i, j:
            require_whole("a position", position, 0, len(self) - 1)
        terms = self._value("distance_terms", lambda: self._formulas.distance_terms(i, j), i, j)
        return pd.Series(terms, self.mean_profile.index)

    def squared_distance(self, first: Hashable, second: Hashable) -> Number:
        """The squared χ² distance between two labelled points (D3)."""
        i, j = self._position(first), self._position(second)
        return self._value("squared_distance", lambda: self._formulas.squared_distance(i, j), i, j)

    def _position(self, label: Hashable) -> int:
        positions = np.flatnonzero(select(self.labels, [label], "point"))
        if len(positions) > 1:
            raise InputError(f"{len(positions)} points are labelled {quoted(label)}")
        return int(positions[0])


class Cells(Part):
    """The quantities that have a value in each cell of the active table."""

    @as_frame
    def frequencies(self) -> Array:
        """Each entry over the grand total (D1)."""
        return self._analysis.frequencies

    @as_frame
    def expected(self) -> Array:
        """The counts that independence would give (D4)."""
        return self._analysis.expected

    @as_frame
    def chi2_terms(self) -> Array:
        """(observed − expected)² / expected (D4)."""
        return self._analysis.chi2_terms

    @as_frame
    def residuals(self) -> Array:
        """The standardized residuals, whose squares sum to the total inertia (D7)."""
        return self._analysis.residuals

    def __repr__(self) -> str:
        return titled("Standardized residuals of the cells", self.residuals)
