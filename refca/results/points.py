"""The parts of a result: its points and its cells."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from refca.errors import InputError, quoted
from refca.results.solution import Number
from refca.tables.labels import printable_frame, select

if TYPE_CHECKING:
    from refca.results.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Part:
    _result: Result
    name: str

    def _series(self, name: str) -> pd.Series[Any]:
        return self._result._series(f"{self.name}.{name}")

    def _frame(self, name: str) -> pd.DataFrame:
        return self._result._frame(f"{self.name}.{name}")


class Points(Part):
    """Rows or columns, as far as they need no mass. Supplementary points have only this (D11)."""

    @property
    def labels(self) -> pd.Index:
        return self._result._labels(self.name)

    @property
    def totals(self) -> pd.Series[Any]:
        """The margin: the sum of each point's entries (D1)."""
        return self._series("totals")

    @property
    def profiles(self) -> pd.DataFrame:
        """Each point's entries over its total, with one point in each row (D2)."""
        return self._frame("profiles")

    @property
    def squared_distances(self) -> pd.Series[Any]:
        """The squared χ² distance of each point to the centroid (D3)."""
        return self._series("squared_distances")

    @property
    def principal(self) -> pd.DataFrame:
        """Coordinates whose weighted variance on an axis is its eigenvalue (D9)."""
        return self._frame("principal")

    @property
    def standard(self) -> pd.DataFrame:
        """Coordinates whose weighted variance on an axis is 1 (D9)."""
        return self._frame("standard")

    @property
    def symmetrical(self) -> pd.DataFrame:
        """Standard coordinates times √σ, as SPSS and Stata give by default (D13)."""
        return self._frame("symmetrical")

    @property
    def cos2(self) -> pd.DataFrame:
        """Each axis's share of a point's squared distance; missing at the centroid (D10, E5)."""
        return self._frame("cos2")

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        coordinates = printable_frame(self.principal.astype(float))
        return f"Principal coordinates of {len(self)} points\n{coordinates}"


class Cloud(Points):
    """The active rows, or the active columns."""

    @property
    def masses(self) -> pd.Series[Any]:
        """Each point's share of the grand total (D1)."""
        return self._series("masses")

    @property
    def mean_profile(self) -> pd.Series[Any]:
        """The centroid of the profiles, which is the masses of the other side (D2, T1)."""
        return self._series("mean_profile")

    @property
    def inertias(self) -> pd.Series[Any]:
        """Mass times squared distance to the centroid (D5)."""
        return self._series("inertias")

    @property
    def inertia_shares(self) -> pd.Series[Any]:
        """Each point's share of the total inertia; missing in an independent table (D5)."""
        return self._series("inertia_shares")

    @property
    def contributions(self) -> pd.DataFrame:
        """Each point's share of an axis's eigenvalue (D10)."""
        return self._frame("contributions")

    @property
    def contribution_coordinates(self) -> pd.DataFrame:
        """Standard coordinates times √mass, whose squares are the contributions (D13)."""
        return self._frame("contribution_coordinates")

    @property
    def pairwise_squared_distances(self) -> pd.DataFrame:
        """The squared χ² distance between every two points (D3)."""
        return self._frame("pairwise_squared_distances")

    def distance_terms(self, first: Hashable, second: Hashable) -> pd.Series[Any]:
        """The terms whose sum is the squared χ² distance between two labelled points (D3)."""
        return self.distance_terms_at(self._position(first), self._position(second))

    def distance_terms_at(self, first: int, second: int) -> pd.Series[Any]:
        """The same for two positions from 0, since points may share a label."""
        terms = self._result._value(f"{self.name}.distance_terms", first=first, second=second)
        return pd.Series(terms, self.mean_profile.index)

    def squared_distance(self, first: Hashable, second: Hashable) -> Number:
        """The squared χ² distance between two labelled points (D3)."""
        positions = {"first": self._position(first), "second": self._position(second)}
        return self._result._solution.value(self.name, "squared_distance", **positions)

    def _position(self, label: Hashable) -> int:
        positions = np.flatnonzero(select(self.labels, [label], "point"))
        if len(positions) > 1:
            raise InputError(f"{len(positions)} points are labelled {quoted(label)}")
        return int(positions[0])


class Cells(Part):
    """The quantities that have a value in each cell of the active table."""

    @property
    def frequencies(self) -> pd.DataFrame:
        """Each entry over the grand total (D1)."""
        return self._frame("frequencies")

    @property
    def expected(self) -> pd.DataFrame:
        """The counts that independence would give (D4)."""
        return self._frame("expected")

    @property
    def chi2_terms(self) -> pd.DataFrame:
        """(observed − expected)² / expected (D4)."""
        return self._frame("chi2_terms")

    @property
    def residuals(self) -> pd.DataFrame:
        """The standardized residuals, whose squares sum to the total inertia (D7)."""
        return self._frame("residuals")

    def __repr__(self) -> str:
        residuals = printable_frame(self.residuals.astype(float))
        return f"Standardized residuals of the cells\n{residuals}"
