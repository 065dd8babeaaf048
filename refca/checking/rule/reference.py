"""The right answer to a case, in floats, with its axes rotated to fit those of a reply (C2)."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from refca.analysis import solve
from refca.checking.rule.precision import COARSENESS, FULL, Precision
from refca.checking.rule.survey_conventions import (
    Convention,
    Redefinition,
    adjusted_groups,
    other_conventions,
    redefined_by,
)
from refca.checking.suite.case import Case
from refca.results.floats import as_floats, with_axes
from refca.results.quantities import COLUMNS, OTHER_SIDE, ROWS, SIDES, Quantity
from refca.results.result import Result
from refca.results.survey_quantities import BURT
from refca.results.tolerances import ErrorBounds, TrueValues
from refca.tables.entries import Array
from refca.tables.problem import Problem

# The active coordinates that a reply must have one of for each side, and that axes are fitted to.
COORDINATES = {side: (f"{side}.principal", f"{side}.standard") for side in SIDES}
# A reply needs one quantity of each group: the eigenvalues, and then each side's coordinates (P3).
REQUIRED = ("eigenvalues",), *COORDINATES.values()
REQUIRED_OF_BURT = ("burt.eigenvalues",), ("burt.principal", *COORDINATES[COLUMNS])  # C11


def nearest_orthogonal(columns: Array) -> Array:
    """The orthogonal matrix whose first columns are nearest to those given."""
    left, _, right = np.linalg.svd(columns)
    return np.hstack([left[:, : len(right)] @ right, left[:, len(right) :]])


class Reference:
    """The true values of a case, in the signs and the bases of a reply. Call it with a path.

    `got` has the reply's values. Null axes are added where the reply has more than the table.
    The values are those of the case's conventions, if it has any.
    """

    def __init__(self, case: Case, got: dict[str, Array], precision: Precision) -> None:
        self.case, self.precision = case, precision
        self.data, self.request, self.vocabulary = case.data, case.request, case.method.vocabulary
        self.got, self._stored = got, case.floats
        self._values: dict[str, Array] = {}
        self._shifts: dict[str, Array] = {}
        self._redefined = Redefinition()  # a convention starts from the values of the spec
        if case.conventions:
            self._redefined = redefined_by(case.conventions, self)
            self.vocabulary = self.vocabulary | self._redefined.quantities
        self.rank, listed = int(self._stored["rank"]), len(self._stored["eigenvalues"])
        given = [got[path].shape[-1] for path in got if self.vocabulary[path].is_by_axis]
        self._count = max([listed, *given])
        # A large case has coordinates on its first axes only, and may have only their eigenvalues.
        stored = len(self._stored["rows.standard"][0])
        self.known_axes = self._count if stored == self.rank else stored
        self.known_eigenvalues = self._count if listed == self.rank else listed

        tolerances = precision.tolerances(case)
        tau, groups = tolerances["eigenvalues"], tolerances["groups"]
        # How many times these tolerances the rounding of float32 could explain.
        self.float32_ratio = COARSENESS["float32"] * FULL.tolerances(case)["eigenvalues"] / tau
        angles = np.array([group["tolerance"] for group in groups for _ in group["axes"]])
        angles = with_axes(angles, self._count, np.inf)
        self.allowed = ErrorBounds(tau, 1, np.full(self._count, tau), angles)
        self.visible_axes = int(np.sum(self._unrotated("eigenvalues") > tau))  # C3
        self._rotation = np.eye(stored, self._count)
        for group in groups:
            if group["axes"][-1] <= stored:
                self._fit(np.array(group["axes"]) - 1)
            else:
                self.known_axes = min(self.known_axes, group["axes"][0] - 1)

    def __call__(self, path: str) -> Array:
        if path not in self._values:
            self._values[path] = self._compute(path)
        return self._values[path]

    @cached_property
    def required(self) -> tuple[tuple[str, ...], ...]:
        """The groups of quantities that the reply needs: fewer if it is of the Burt table alone."""
        has_burt = any(self.vocabulary[path].part == BURT for path in self.got)
        has_indicator = any(path in self.got for path in ("eigenvalues", *COORDINATES[ROWS]))
        return REQUIRED_OF_BURT if has_burt and not has_indicator else REQUIRED

    @property
    def coordinates(self) -> list[str]:
        """The paths of the reply's coordinates that the true axes may be fitted to."""
        return [path for paths in self.required[1:] for path in paths if path in self.got]

    def conventions_that_give(self, quantity: Quantity) -> Iterator[Convention]:
        """Each further convention by which the reply's values of a quantity would be right."""
        for convention, names in other_conventions(quantity, self.problem, self.case.conventions):
            other = Reference(replace(self.case, conventions=names), self.got, self.precision)
            own = other.vocabulary[quantity.path]
            got, right = self.got[quantity.path], other(quantity.path)
            slack = own.allowed_error(other, other.allowed) + self.precision.last_digit(right)
            if quantity.is_by_axis:
                known = other.known_axes if own.is_point_by_axis else other.known_eigenvalues
                count = min(got.shape[-1], known)
                got, right, slack = got[..., :count], right[..., :count], slack[..., :count]
            is_right = np.abs(np.nan_to_num(got) - np.nan_to_num(right)) <= slack
            if is_right.all() and np.isfinite(slack).any():
                yield convention

    def shifted(self) -> Reference | None:
        """These values with each side moved along the trivial axis as C2 allows, if any moves."""
        # Profiles need no centring only where the other side is centred, which a subset is not.
        shifts = {side: self._shift(side) for side in SIDES if self._is_whole(OTHER_SIDE[side])}
        if not any(shift.any() for shift in shifts.values()):
            return None
        moved = copy(self)
        moved._values, moved._shifts = {}, shifts
        return moved

    def axes_due(self, quantity: Quantity) -> int:
        """On how many axes a quantity has values that rounding cannot take away (C3, C11)."""
        if not quantity.is_adjusted:
            return self.visible_axes
        if np.isnan(self(quantity.path)[..., :1]).all():
            return 0
        roots = np.sqrt(self("adjusted.eigenvalues"))  # at most twice λ − 1/Q
        return int(np.sum(roots > 2 * self.allowed.tau))

    def squared_sines(self, path: str) -> Array:
        """The squared sine of the angle between each axis of some coordinates and the true axis."""
        roots = np.sqrt(self(f"{self.vocabulary[path].points}.masses"))[:, None]
        count = self.got[path].shape[1]
        got, right = (each[:, :count] * roots for each in (self.got[path], self(path)))
        got, right = (each / np.linalg.norm(each, axis=0) for each in (got, right))
        cosines = (got * right).sum(axis=0)
        return np.sum(np.square(got - right * cosines), axis=0)

    def _compute(self, path: str) -> Array:
        """A quantity on the rotated axes: from the standard coordinates, if it follows them."""
        quantity = self.vocabulary[path]
        if quantity.from_standard:
            points = quantity.points
            standard = self._unrotated(f"{points}.standard") @ self._rotation
            standard += self._shifts.get(points, 0)
            if self._redefined.is_on_own_axes(quantity):
                standard = self._adjusted_standard
            return quantity.from_standard(standard, TrueValues(self, points, self._count))
        if quantity.is_by_axis:
            return with_axes(self._unrotated(path), self._count)
        return self._unrotated(path)

    def _unrotated(self, path: str) -> Array:
        if path in self._redefined.values:
            return self._redefined.values[path]
        if path not in self._stored:
            self._stored[path] = as_floats(self.vocabulary[path].of(self._in_floats))
        return self._stored[path]

    @property
    def problem(self) -> Problem:
        return self.data.problem

    def _is_whole(self, side: str) -> bool:
        index = SIDES.index(side)
        return self.problem.shape[index] == self.problem.counts.shape[index]

    @cached_property
    def _in_floats(self) -> Result:
        """The float back-end's result, for what a case does not store. It is well within C4."""
        return solve(self.problem, backend="float")

    def _weighted(self, path: str, axes: Array | slice = slice(None)) -> Array:
        """The reply's coordinates times their masses, with finite numbers for NaN and inf."""
        masses = self(f"{self.vocabulary[path].points}.masses")
        coordinates = np.clip(np.nan_to_num(self.got[path][:, axes]), -1e150, 1e150)
        return coordinates * masses[:, None]

    def _fit(self, axes: Array) -> None:
        """Rotate a group of true axes as near as can be to the reply's (orthogonal Procrustes).

        The fit is to whichever of the reply's coordinates have the most axes of the group.
        """
        given = {path: axes[axes < self.got[path].shape[1]] for path in self.coordinates}
        path = max(given, key=lambda path: len(given[path]), default="")
        fitted = given.get(path, ())
        if len(fitted):
            standard = self._unrotated(f"{self.vocabulary[path].points}.standard")
            overlap = standard[:, axes].T @ self._weighted(path, fitted)
            self._rotation[np.ix_(axes, axes)] = nearest_orthogonal(overlap)
        if len(axes) - len(fitted) > 1:  # nothing then says which basis the other quantities use
            self.known_axes = min(self.known_axes, axes[0] + len(fitted))

    @cached_property
    def _adjusted_standard(self) -> Array:
        """The standard coordinates on adjusted axes that are axes of their own, fitted by C2."""
        assert self._redefined.adjusted_axes is not None
        standard, path = self._redefined.adjusted_axes.copy(), "adjusted.principal"
        given, of_cos2 = (
            self.got[each].shape[1] if each in self.got else 0 for each in (path, "adjusted.cos2")
        )
        for group in adjusted_groups(self._unrotated("adjusted.eigenvalues"), self.allowed.tau):
            axes = np.array(group["axes"]) - 1
            if len(fitted := axes[axes < given]):
                overlap = standard[:, axes].T @ self._weighted(path, fitted)
                standard[:, axes] = standard[:, axes] @ nearest_orthogonal(overlap)
            if len(axes) - len(fitted) > 1 and of_cos2 > given:  # the basis of cos² is unknown
                standard[:, axes[len(fitted) :]] = np.nan
        return with_axes(standard, self._count)

    def _shift(self, side: str) -> Array:
        """What to add to a side's standard coordinates on each axis, to give the reply's mean.

        That is allowed up to τ/λ, which an uncentred projection lets through of the trivial axis.
        """
        sigma, shift = self("singular_values"), np.zeros(self._count)
        principal, standard = COORDINATES[side]
        masses = self(f"{side}.masses")
        true_sums = masses @ self._unrotated(standard) @ self._rotation * sigma  # 0 on a whole side
        for path, scale in (standard, sigma), (principal, 1):
            if path in self.got:
                count = self.got[path].shape[1]
                sums = with_axes(self._weighted(path).sum(axis=0), self._count) * scale
                shift[:count] = (sums - true_sums)[:count] / masses.sum()
        angles = self.allowed.angles
        is_allowed = (angles < 1) & (np.abs(shift) * sigma**2 <= self.allowed.tau)
        matters = np.abs(shift) > angles * sigma / 2
        return np.where(is_allowed & matters, shift / sigma, 0)
