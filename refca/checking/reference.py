"""The right answer to a case, in floats, with its axes turned to fit those of a reply (C2)."""

from functools import cached_property
from operator import attrgetter

import numpy as np

from refca.bounds import Bounds, Values, as_floats
from refca.checking.cases import Case, solve
from refca.entries import Array
from refca.result import Result
from refca.vocabulary import flattened, is_by_axis


def turned(name: str, standard: Array, sigma: Array, right: Values, part: str) -> Array:
    """A point-by-axis quantity of a part, on the axes that have these standard coordinates."""
    if name == "standard":
        return standard
    if name == "principal":
        return np.asarray(standard * sigma)
    if name == "contributions":
        return np.asarray(right(f"{part}.masses")[:, None] * standard**2)
    distances = right(f"{part}.squared_distances")
    return np.asarray((standard * sigma) ** 2 / np.where(distances > 0, distances, np.nan)[:, None])


def nearest_orthogonal(columns: Array) -> Array:
    """The orthogonal matrix whose first columns are nearest to those given."""
    left, _, right = np.linalg.svd(columns)
    return np.hstack([left[:, : len(right)] @ right, left[:, len(right) :]])


def with_axes(values: Array, count: int, fill: float = 0) -> Array:
    """With axes cut off, or filled in, to make this many."""
    missing = max(count - values.shape[-1], 0)
    return np.concatenate([values[..., :count], np.full((*values.shape[:-1], missing), fill)], -1)


class Reference:
    """Call it with a path of the vocabulary. It has null axes where the reply has."""

    def __init__(self, case: Case, got: dict[str, Array]) -> None:
        assert case.expected is not None and case.tolerances is not None
        self.request = case.request
        self._stored = flattened(case.expected)
        self._values: dict[str, Array] = {}
        self.rank = len(self._stored["eigenvalues"])
        count = self.count = max(
            [self.rank, *(got[path].shape[-1] for path in got if is_by_axis(path))]
        )
        # A large case has coordinates on its first axes only.
        stored = len(self._stored["rows.standard"][0])
        self.known_axes = count if stored == self.rank else stored

        tau, groups = case.tolerances["eigenvalues"], case.tolerances["groups"]
        turns = np.array([group["tolerance"] for group in groups for _ in group["axes"]])
        self.bounds = Bounds(tau, 1, np.full(count, tau), with_axes(turns, count, np.inf))
        self._turn = self._fit(got, [np.array(group["axes"]) - 1 for group in groups], stored)

    def __call__(self, path: str) -> Array:
        if path not in self._values:
            self._values[path] = self._compute(path)
        return self._values[path]

    def _compute(self, path: str) -> Array:
        part, _, name = path.rpartition(".")
        if not is_by_axis(path):
            return self._plain(path)
        if not part:
            return with_axes(self._plain(path), self.count)
        standard = self._plain(f"{part}.standard") @ self._turn
        return turned(name, standard, self("singular_values"), self, part)

    def _plain(self, path: str) -> Array:
        if path in self._stored:
            return np.array(self._stored[path], dtype=float)
        return as_floats(attrgetter(path)(self._cellwise))

    @cached_property
    def _cellwise(self) -> Result:
        """For what a large case does not store. It takes no axis, and floats hold it to an ulp."""
        return solve(self.request, backend="float")

    def _fit(self, got: dict[str, Array], groups: list[Array], stored: int) -> Array:
        """The matrix that takes the stored axes to those nearest the reply's rows."""
        turn = np.eye(stored, self.count)
        reported = got.get("rows.principal", got.get("rows.standard"))
        if reported is not None:
            weighted = self._plain("rows.standard") * self._plain("rows.masses")[:, None]
            overlap = weighted.T @ np.clip(np.nan_to_num(reported), -1e150, 1e150)
            for axes in groups:
                given = axes[axes < reported.shape[1]]
                if len(given) and axes[-1] < stored:
                    turn[np.ix_(axes, axes)] = nearest_orthogonal(overlap[np.ix_(axes, given)])
        return turn
