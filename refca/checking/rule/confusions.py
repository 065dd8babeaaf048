"""The known confusions: for each, the values that it gives in place of the true ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from refca.results.quantities import OTHER_SIDE, POINTS, SHARES, SIDES, Quantity
from refca.results.tolerances import TrueValues
from refca.tables.entries import Array
from refca.tables.problem import Problem


@dataclass(frozen=True)
class Confusion:
    """A known mistake, and the values that a program or a student gets by making it."""

    names: str  # the quantities that it spoils: paths, or names that any points or cells have
    text: str
    values: Callable[[Array, TrueValues], Array]  # from that quantity's true values, and the rest
    needs_masses: bool = False  # so it cannot show in supplementary points
    needs_inactive_points: bool = False  # so it cannot show in a subset that is the whole table

    def may_show_in(self, quantity: Quantity, problem: Problem) -> bool:
        if self.needs_inactive_points and problem.is_all_active:
            return False
        names = self.names.split()
        is_named = quantity.name in names and quantity.part in (*POINTS, "cells")
        has_masses = quantity.part in SIDES
        return (is_named or quantity.path in names) and (has_masses or not self.needs_masses)


def over_sum(x: Array, truth: TrueValues) -> Array:
    """Each value as a share of the sum along the last dimension."""
    return x / np.nansum(x, axis=-1, keepdims=True)


def _times_total(x: Array, truth: TrueValues) -> Array:
    return x * truth("total")


def _yates(x: Array, truth: TrueValues) -> Array:
    """χ² with Yates's continuity correction."""
    expected = truth("cells.expected")
    deviations = np.sqrt(truth("cells.chi2_terms") * expected)
    chi2: Array = (np.maximum(deviations - 0.5, 0) ** 2 / expected).sum()
    return chi2


def _neyman(x: Array, truth: TrueValues) -> Array:
    """χ² with the observed counts as its denominators, which is Neyman's statistic."""
    observed = truth("rows.profiles") * truth("rows.masses")[:, None] * truth("total")
    return np.full_like(x, (truth("cells.chi2_terms") * truth("cells.expected") / observed).sum())


TRIVIAL_AXIS = "the trivial axis (λ = 1) is kept: centre the table, or leave that axis out"
COS2_OVER_KEPT_AXES = "cos² over the kept axes, not over the full distance"
SHARES_OVER_KEPT_AXES = "shares over the kept axes, not over the total inertia"
SQUARED = "λ² for λ: the eigenvalues are squared"
SCALED_BY_EIGENVALUE = "coordinates scaled by λ, not by √λ"
_SYMMETRICAL = "coordinates scaled by √σ, the symmetrical normalization of SPSS and Stata"
_SHARES = " ".join(
    [*SHARES, "burt.inertia_shares burt.cos2 adjusted.benzecri_shares adjusted.greenacre_shares"]
)

# fmt: off
CONFUSIONS = (
    # The axes
    Confusion("eigenvalues", "√λ for λ: singular values, not eigenvalues", lambda x, t: t.sigma),
    Confusion("singular_values", "λ for √λ: eigenvalues, not singular values", lambda x, t: x**2),
    Confusion("eigenvalues", SQUARED, lambda x, t: x**2),
    Confusion("eigenvalues singular_values", TRIVIAL_AXIS, lambda x, t: np.append(1, x[:-1])),
    Confusion("total_inertia", TRIVIAL_AXIS, lambda x, t: x + 1),
    Confusion("eigenvalues", "shares of inertia, not eigenvalues",
              lambda x, t: t.by_axis("inertia_shares")),
    Confusion("eigenvalues total_inertia inertias",
              "not divided by the grand total: χ² for inertia", _times_total),
    Confusion("eigenvalues singular_values", "the axes are in increasing order",
              lambda x, t: x[::-1]),

    # Coordinates
    Confusion("principal", "standard, not principal, coordinates", lambda x, t: x / t.sigma),
    Confusion("standard", "principal, not standard, coordinates", lambda x, t: x * t.sigma),
    Confusion("principal", _SYMMETRICAL, lambda x, t: x / t.sigma**0.5),
    Confusion("standard", _SYMMETRICAL, lambda x, t: x * t.sigma**0.5),
    Confusion("principal", SCALED_BY_EIGENVALUE, lambda x, t: x * t.sigma),
    Confusion("principal standard", "singular vectors that are not divided by √mass",
              lambda x, t: x * t.masses**0.5, needs_masses=True),

    Confusion("symmetrical", "principal, not symmetrical, coordinates",
              lambda x, t: x * t.sigma**0.5),
    Confusion("symmetrical", "standard, not symmetrical, coordinates",
              lambda x, t: x / t.sigma**0.5),
    Confusion("contribution_coordinates", "contributions, not their signed square roots",
              lambda x, t: x**2),

    # Shares
    Confusion(_SHARES, "percent, not a fraction of 1", lambda x, t: 100 * x),
    Confusion(_SHARES, "per mille, not a fraction of 1", lambda x, t: 1000 * x),
    Confusion("inertia_shares burt.inertia_shares", SHARES_OVER_KEPT_AXES, over_sum),
    Confusion("inertia_shares", "shares of √λ, not of λ",
              lambda x, t: x**0.5 / (t("inertia_shares") ** 0.5).sum()),
    Confusion("inertia_shares cos2", "cumulated over the axes", lambda x, t: x.cumsum(axis=-1)),
    Confusion("cos2 burt.cos2", COS2_OVER_KEPT_AXES, over_sum),
    Confusion("cos2", "cosines, not their squares", lambda x, t: x**0.5),
    Confusion("contributions", "cos², not contributions",
              lambda x, t: t.by_axis(f"{t.part}.cos2")),
    Confusion("cos2", "contributions, not cos²",
              lambda x, t: t.by_axis(f"{t.part}.contributions"), needs_masses=True),
    Confusion("contributions", "contributions that are not divided by λ",
              lambda x, t: x * t.sigma**2),

    # The table
    Confusion("squared_distances", "distances, not their squares", lambda x, t: x**0.5),
    Confusion("inertias", "shares of the total inertia, not inertias", over_sum),
    Confusion("masses", "margins that are not divided by the grand total", _times_total),
    Confusion("residuals", "Pearson's residuals, which are √N times as large",
              lambda x, t: x * t("total") ** 0.5),
    Confusion("chi2", "the total inertia, not χ²", lambda x, t: t("total_inertia")),
    Confusion("chi2", "Yates's continuity correction", _yates),
    Confusion("p_value", "the lower tail of the χ² law, not the upper", lambda x, t: 1 - x),

    # The slips of a computation by hand
    Confusion("profiles", "the profiles of the other side: divided by the wrong margin",
              lambda x, t: x * t.masses / t(f"{OTHER_SIDE[t.part]}.masses"), needs_masses=True),
    Confusion("profiles", "frequencies, not profiles: divided by the grand total",
              lambda x, t: x * t.masses, needs_masses=True),
    Confusion("direct_matrix dual_matrix centred_matrix", "the matrix is transposed",
              lambda x, t: x.T),
    Confusion("u v", "eigenvectors of length 1 in the usual metric, not in the χ² metric",
              lambda x, t: x / np.linalg.norm(x, axis=0)),
    Confusion("chi2", "χ² divided by the observed counts, not by the expected ones", _neyman),
    Confusion("dof", "n·p degrees of freedom, not (n − 1)(p − 1)",
              lambda x, t: np.prod(t.problem.shape, dtype=float)),
    Confusion("contributions", "contributions without the masses",
              lambda x, t: x / t.masses, needs_masses=True),
    Confusion("cos2", "cos² divided by the distance d, not by d²",
              lambda x, t: x * t.own("squared_distances")[:, None] ** 0.5),
    Confusion("pairwise_squared_distances", "distances, not their squares", lambda x, t: x**0.5),
)
# fmt: on
