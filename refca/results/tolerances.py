"""How far each quantity may be off, given how far the eigenvalues and the axes may be (C4).

The float back-end's own bound (A2) and the rule for other programs (C1, C2) both end here. Each
function takes the true value `x`, the other true values, and the error bounds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from refca.results.floats import Floats, with_axes


class Values(Protocol):
    """The true values at a path such as "rows.masses", as floats, and the problem that has them."""

    @property
    def problem(self) -> Any: ...
    def __call__(self, path: str, /) -> Floats: ...


@dataclass(frozen=True)
class TrueValues:
    """The true values as one part of a result sees them, on so many axes."""

    values: Values
    part: str
    axes: int

    def __call__(self, name: str) -> Floats:
        return self.values(name)

    @property
    def problem(self) -> Any:
        return self.values.problem

    def by_axis(self, name: str) -> Floats:
        return with_axes(self.values(name), self.axes)

    def own(self, name: str) -> Floats:
        """A quantity of the same points."""
        return self.values(f"{self.part}.{name}")

    @property
    def sigma(self) -> Floats:
        return self.by_axis("singular_values")

    @property
    def masses(self) -> Floats:
        """The masses as a column, to go with a value for each point on each axis."""
        return self.own("masses")[:, None]


@dataclass(frozen=True)
class ErrorBounds:
    """How far the eigenvalues and the axes may be off. Every other tolerance follows from them."""

    tau: float
    scale: float  # errors in the residuals are within tau · scale
    eigenvalues: Floats  # the error allowed in each
    angles: Floats  # t: the error allowed in each axis, relative to its length

    def of_axes(self, truth: TrueValues) -> Floats:
        """The error t of each axis, or infinity for an axis too small to have a direction."""
        angles = self.angles[: truth.axes]
        return np.where(angles < 1, angles, np.inf)


Tolerance = Callable[[Floats, TrueValues, ErrorBounds], Floats | float]


def tau(n: int, p: int) -> float:
    """τ, the tolerance of an eigenvalue of a table of this shape (C1)."""
    return 100 * max(n, p) * 2.0**-52


def gaps(values: Floats, groups: list[list[int]]) -> Floats:
    """For each axis, how far its group lies from the nearest other value, or from 0."""
    steps = -np.diff([np.inf, *values, 0])
    return np.array([min(steps[group[0]], steps[group[-1] + 1]) for group in groups for _ in group])


# The table and its axes


def none(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> float:
    return 0


def relative(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return allowed.tau * x


def total_inertia(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return allowed.tau * np.maximum(allowed.scale**2, truth("total_inertia"))


def chi2(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return truth("total") * total_inertia(x, truth, allowed)


def p_value(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> float:
    from scipy.special import chdtrc

    ends = truth("chi2") + np.array([-1, 1]) * chi2(x, truth, allowed)
    return allowed.tau + np.ptp(chdtrc(truth("dof"), np.maximum(ends, 0)))


def axis_p_values(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    from scipy.special import chdtrc

    k, values = np.arange(truth.axes), truth.by_axis("eigenvalues")
    dof = (len(truth("rows.masses")) - 1 - k) * (len(truth("columns.masses")) - 1 - k)
    rest = truth("total_inertia") - (values.cumsum() - values)
    error = total_inertia(x, truth, allowed) + k * allowed.eigenvalues[:1]
    low, high = (
        chdtrc(dof, truth("total") * np.maximum(rest + each, 0)) for each in (error, -error)
    )
    return np.where(values > allowed.eigenvalues[: truth.axes], allowed.tau + high - low, np.inf)


def eigenvalues(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return allowed.eigenvalues


def singular_values(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return allowed.eigenvalues / np.maximum(x, np.sqrt(allowed.eigenvalues))


def inertia_shares(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    epsilon = total_inertia(x, truth, allowed)
    return (allowed.eigenvalues + x * epsilon) / np.maximum(truth("total_inertia") - epsilon, 0)


# The cells


def residuals(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> float:
    return allowed.tau * allowed.scale


def chi2_terms(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    error, total = residuals(x, truth, allowed), truth("total")
    terms: Floats = error * (3 * np.sqrt(x) * np.sqrt(total) + error * total)
    return terms


# Active points


def inertias(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> float:
    return allowed.tau * allowed.scale**2


def squared_distances(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return inertias(x, truth, allowed) / truth.own("masses")


def principal(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    angles, sigma = allowed.of_axes(truth), truth.sigma
    # On an axis too small to have a direction, the points must still be near the origin.
    near_origin = sigma + np.sqrt(truth.by_axis("eigenvalues") + allowed.eigenvalues[: truth.axes])
    return np.where(angles < 1, angles * sigma, near_origin) / np.sqrt(truth.masses)


def standard(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    """The tolerance of a standard coordinate: its axis's allowed angle over √mass."""
    return allowed.of_axes(truth) / np.sqrt(truth.masses)


def contributions(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    angles = allowed.of_axes(truth)
    shares: Floats = angles * (3 * np.sqrt(x) + angles)
    return shares


def cos2(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    errors = principal(x, truth, allowed), squared_distances(x, truth, allowed)
    return cos2_within(x, truth.own("squared_distances"), *errors)


def cos2_within(x: Floats, distances: Floats, of_principal: Floats, of_distances: Floats) -> Floats:
    """The tolerance of cos², from those of the coordinates and of the squared distances."""
    distances = distances[:, None]
    cosine, slack = of_principal / np.sqrt(distances), of_distances[:, None] / distances
    return np.where(slack < 1, cosine * (2 * np.sqrt(x) + cosine) + slack, np.inf)


# Supplementary points


def supplementary_distances(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return allowed.tau * (1 + truth.own("squared_distances"))


def supplementary_principal(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    errors: Floats = (
        2 * np.sqrt(1 + truth.own("squared_distances"))[:, None] * allowed.of_axes(truth)
    )
    return errors


def supplementary_standard(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return supplementary_principal(x, truth, allowed) / truth.sigma


def supplementary_cos2(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    errors = supplementary_principal(x, truth, allowed), supplementary_distances(x, truth, allowed)
    return cos2_within(x, truth.own("squared_distances"), *errors)
