"""The definitions of the spec, in its order, on arrays of exact numbers and intervals.

They are written for the rows. For the columns, the same functions get the transposed table. A
parameter is the quantity that the function of that name gives. Three are given: `counts` is the
table K, `totals` are its row totals, and `centroid` is c, the masses of the other side.

The axes cannot be written as a formula. `axes` finds them, and gives `eigenvalues` and `standard`.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from refca.exact.arithmetic import sqrt
from refca.exact.chi2_law import quantile, upper_tail
from refca.tables.entries import Array


def total(totals: Array) -> Any:
    """N, the grand total (D1)."""
    return totals.sum()


def frequencies(counts: Array, total: Any) -> Any:
    """F, each entry as a share of the grand total (D1)."""
    return counts / total


def masses(totals: Array, total: Any) -> Any:
    """r, each row's share of the grand total (D1)."""
    return totals / total


def profiles(counts: Array, totals: Array) -> Any:
    """L, each row as shares of its own total (D2)."""
    return counts / totals[:, None]


def centred_profiles(profiles: Array, centroid: Array) -> Any:
    """L − c, how far each profile lies from the mean profile (D2)."""
    return profiles - centroid


def squared_distances(centred_profiles: Array, centroid: Array) -> Any:
    """d², the squared χ² distance of each row to the centroid (D3)."""
    return (centred_profiles**2 / centroid).sum(axis=1)


def distance_terms(profiles: Array, centroid: Array, first: int, second: int) -> Any:
    """The terms of the squared χ² distance between two rows (D3)."""
    return (profiles[first] - profiles[second]) ** 2 / centroid


def squared_distance(profiles: Array, centroid: Array, first: int, second: int) -> Any:
    """Their sum, which is that squared distance (D3)."""
    return distance_terms(profiles, centroid, first, second).sum()


def pairwise_squared_distances(profiles: Array, centroid: Array) -> Any:
    """The squared χ² distance between every two rows (D3)."""
    return ((profiles[:, None] - profiles) ** 2 / centroid).sum(axis=2)


def expected(totals: Array, centroid: Array) -> Any:
    """e = N r c, the counts that independence would give (D4)."""
    return np.outer(totals, centroid)


def chi2_terms(counts: Array, expected: Array) -> Any:
    """What each cell adds to χ² (D4)."""
    return (counts - expected) ** 2 / expected


def chi2(chi2_terms: Array) -> Any:
    """Pearson's statistic (D4)."""
    return chi2_terms.sum()


def dof(masses: Array, centroid: Array) -> int:
    """(n − 1)(p − 1), the degrees of freedom of the test (D4)."""
    return (len(masses) - 1) * (len(centroid) - 1)


def p_value(chi2: Any, dof: int) -> Any:
    """The upper tail of the χ² law at the statistic (D4)."""
    return upper_tail(chi2, dof) if chi2 else fmpq(1)


def critical_value(level: Fraction, dof: int) -> Any:
    """Where that tail equals the level of the test (D4)."""
    return quantile(fmpq(level.numerator, level.denominator), dof)


def inertias(masses: Array, squared_distances: Array) -> Any:
    """r d², each row's part of the total inertia (D5)."""
    return masses * squared_distances


def total_inertia(chi2: Any, total: Any) -> Any:
    """Φ² = χ²/N (D5)."""
    return chi2 / total


def shares_of_points(inertias: Array, total_inertia: Any) -> Any:
    """Each row's inertia over the total, which is undefined if that is 0 (D5)."""
    return inertias / total_inertia if total_inertia else np.full(len(inertias), None)


def direct_matrix(frequencies: Array, masses: Array, centroid: Array) -> Any:
    """S = Fᵀ Dₙ⁻¹ F Dₚ⁻¹. On the transposed table, this is the dual matrix T (D6)."""
    return (frequencies.T / masses) @ (frequencies / centroid)


def centred_matrix(direct_matrix: Array, centroid: Array) -> Any:
    """S* = S − c1ᵀ (D6)."""
    return direct_matrix - centroid[:, None]


def residuals(frequencies: Array, masses: Array, centroid: Array) -> Any:
    """Z, the standardized residuals (D7)."""
    independent = np.outer(masses, centroid)
    return (frequencies - independent) / sqrt(independent)


def singular_values(eigenvalues: Array) -> Any:
    """σ = √λ (D8)."""
    return sqrt(eigenvalues)


def inertia_shares(eigenvalues: Array, total_inertia: Any) -> Any:
    """λ/Φ² (D8)."""
    return eigenvalues / total_inertia


def cumulative_shares(inertia_shares: Array) -> Any:
    """The share of the axes up to each one (D8)."""
    return inertia_shares.cumsum()


def vectors(masses: Array, standard: Array) -> Any:
    """v = Dₙ^½ U, the eigenvectors of T. On the transposed table, this is u (D8)."""
    return masses[:, None] * standard


def principal(standard: Array, singular_values: Array) -> Any:
    """φ, the coordinates whose variance on each axis is λ (D9)."""
    return standard * singular_values


def contributions(masses: Array, principal: Array, eigenvalues: Array) -> Any:
    """Each row's share of the inertia of each axis (D10)."""
    return masses[:, None] * principal**2 / eigenvalues


def cos2(principal: Array, squared_distances: Array) -> Any:
    """Each axis's share of a row's squared distance. It is undefined at the centroid (D10)."""
    shares = np.full(principal.shape, None)
    away = squared_distances != 0
    shares[away] = principal[away] ** 2 / squared_distances[away, None]
    return shares


def projections(centred_profiles: Array, other_standard: Array) -> Any:
    """Σ (x − c) ψ/σ: any row, supplementary or not, is placed by the columns (D11).

    That is its principal coordinate. `WholePoints.project` evaluates this in whole numbers.
    """
    return centred_profiles @ other_standard


def symmetrical(standard: Array, singular_values: Array) -> Any:
    """The coordinates that share σ equally between the rows and the columns (D13)."""
    return standard * sqrt(singular_values)


def contribution_coordinates(standard: Array, masses: Array) -> Any:
    """The coordinates whose squares are the contributions (D13)."""
    return standard * sqrt(masses)[:, None]


def remaining_inertias(eigenvalues: Array, total_inertia: Any) -> Any:
    """On each axis, Σλ from that axis on (D14)."""
    return total_inertia - np.array([fmpq(0), *eigenvalues])[:-1].cumsum()


def axis_p_values(remaining_inertias: Array, total: Any, masses: Array, centroid: Array) -> Any:
    """The upper tail of N times that, with (n − k)(p − k) degrees of freedom (D14)."""
    n, p = len(masses), len(centroid)
    tails = [
        upper_tail(total * rest, (n - k) * (p - k)) for k, rest in enumerate(remaining_inertias, 1)
    ]
    return np.array(tails, dtype=object)


def reconstitution(expected: Array, principal: Array, other_standard: Array, count: int) -> Any:
    """The table rebuilt from its first axes (T9)."""
    return expected * (1 + principal[:, :count] @ other_standard[:, :count].T)
