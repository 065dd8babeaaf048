"""The definitions of the spec, in its order, in float64.

They are written for the rows. For the columns, the same functions get the transposed table. A
parameter is the quantity that the function of that name gives. Three are given: `counts` is the
table K, `totals` are its row totals, and `centroid` is c, the masses of the other side.
"""

import numpy as np

from refca.tables.entries import Array


def total(totals: Array) -> float:
    """N, the grand total (D1)."""
    return float(totals.sum())


def frequencies(counts: Array, total: float) -> Array:
    """F, each entry as a share of the grand total (D1)."""
    return counts / total


def masses(totals: Array, total: float) -> Array:
    """r, each row's share of the grand total (D1)."""
    return np.asarray(totals / total, dtype=float)


def profiles(counts: Array, totals: Array) -> Array:
    """L, each row as shares of its own total (D2)."""
    return np.asarray(counts / totals[:, None], dtype=float)


def centred_profiles(profiles: Array, centroid: Array) -> Array:
    """L − c, how far each profile lies from the mean profile (D2)."""
    return np.asarray(profiles - centroid)


def squared_distances(centred_profiles: Array, centroid: Array) -> Array:
    """d², the squared χ² distance of each row to the centroid (D3)."""
    return np.asarray((centred_profiles / centroid * centred_profiles).sum(axis=1))


def distance_terms(centred_profiles: Array, centroid: Array, first: int, second: int) -> Array:
    """The terms of the squared χ² distance between two rows (D3)."""
    difference = centred_profiles[first] - centred_profiles[second]
    return np.asarray(difference / centroid * difference)


def squared_distance(centred_profiles: Array, centroid: Array, first: int, second: int) -> float:
    """Their sum, which is that squared distance (D3)."""
    return float(distance_terms(centred_profiles, centroid, first, second).sum())


def pairwise_squared_distances(centred_profiles: Array, centroid: Array) -> Array:
    """The squared χ² distance between every two rows (D3)."""
    from scipy.spatial.distance import cdist

    points = centred_profiles / np.sqrt(centroid)  # between these, it is the ordinary distance
    return np.asarray(cdist(points, points, "sqeuclidean"))


def expected(totals: Array, centroid: Array) -> Array:
    """e = N r c, the counts that independence would give (D4)."""
    return np.outer(totals, centroid)


def chi2_terms(counts: Array, expected: Array) -> Array:
    """What each cell adds to χ² (D4)."""
    return np.asarray((counts - expected) ** 2 / expected)


def chi2(chi2_terms: Array) -> float:
    """Pearson's statistic (D4)."""
    return float(chi2_terms.sum())


def dof(masses: Array, centroid: Array) -> int:
    """(n − 1)(p − 1), the degrees of freedom of the test (D4)."""
    return (len(masses) - 1) * (len(centroid) - 1)


def p_value(chi2: float, dof: int) -> float:
    """The upper tail of the χ² law at the statistic (D4)."""
    from scipy.special import chdtrc

    return float(chdtrc(dof, chi2))


def critical_value(level: float, dof: int) -> float:
    """Where that tail equals the level of the test (D4)."""
    from scipy.special import chdtri

    return float(chdtri(dof, float(level)))


def inertias(masses: Array, squared_distances: Array) -> Array:
    """r d², each row's part of the total inertia (D5)."""
    return np.asarray(masses * squared_distances)


def total_inertia(chi2: float, total: float) -> float:
    """Φ² = χ²/N (D5)."""
    return chi2 / total


def shares_of_points(inertias: Array, total_inertia: float) -> Array:
    """Each row's inertia over the total, which is undefined if that is 0 (D5)."""
    return inertias / (total_inertia or np.nan)


def direct_matrix(frequencies: Array, masses: Array, centroid: Array) -> Array:
    """S = Fᵀ Dₙ⁻¹ F Dₚ⁻¹. On the transposed table, this is the dual matrix T (D6)."""
    return np.asarray((frequencies.T / masses) @ (frequencies / centroid))


def centred_matrix(direct_matrix: Array, centroid: Array) -> Array:
    """S* = S − c1ᵀ (D6)."""
    return np.asarray(direct_matrix - centroid[:, None])


def residuals(frequencies: Array, masses: Array, centroid: Array) -> Array:
    """Z, the standardized residuals (D7)."""
    independent = np.outer(masses, centroid)
    return np.asarray((frequencies - independent) / np.sqrt(independent))


def singular_values(residuals: Array, rank: int) -> Array:
    """σ, from Z = UΣVᵀ (D8)."""
    return np.linalg.svd(residuals).S[:rank]


def singular_vectors(residuals: Array, rank: int) -> Array:
    """U, from the same, but for the signs, which D12 chooses (D8)."""
    return np.linalg.svd(residuals).U[:, :rank]


def eigenvalues(singular_values: Array) -> Array:
    """λ = σ², the inertia of each axis (D8)."""
    return singular_values**2


def inertia_shares(eigenvalues: Array, total_inertia: float) -> Array:
    """λ/Φ². Rounding must not lift a share above 1 (D8)."""
    return np.asarray(np.minimum(eigenvalues / total_inertia, 1))


def cumulative_shares(inertia_shares: Array) -> Array:
    """The share of the axes up to each one (D8)."""
    return np.asarray(np.minimum(inertia_shares.cumsum(), 1))


def vectors(masses: Array, singular_vectors: Array) -> Array:
    """v = Dₙ^½ U, the eigenvectors of T. On the transposed table, this is u (D8)."""
    return np.asarray(np.sqrt(masses)[:, None] * singular_vectors)


def standard(masses: Array, singular_vectors: Array) -> Array:
    """Dₙ^−½ U, the coordinates whose variance on each axis is 1 (D9)."""
    return np.asarray(singular_vectors / np.sqrt(masses)[:, None])


def principal(standard: Array, singular_values: Array) -> Array:
    """φ, the coordinates whose variance on each axis is λ (D9)."""
    return np.asarray(standard * singular_values)


def contributions(masses: Array, principal: Array, eigenvalues: Array) -> Array:
    """Each row's share of the inertia of each axis (D10)."""
    return np.asarray(masses[:, None] * principal**2 / eigenvalues)


def cos2(principal: Array, squared_distances: Array) -> Array:
    """Each axis's share of a row's squared distance. It is undefined at the centroid (D10)."""
    distances = np.where(squared_distances > 0, squared_distances, np.nan)
    return np.asarray(np.minimum(principal**2 / distances[:, None], 1))


def projections(centred_profiles: Array, other_standard: Array) -> Array:
    """Σ (x − c) ψ/σ: a supplementary row is placed by the columns' standard coordinates (D11)."""
    return np.asarray(centred_profiles @ other_standard)


def supplementary_standard(principal: Array, singular_values: Array) -> Array:
    """Its standard coordinates follow from its principal ones (D11)."""
    return np.asarray(principal / singular_values)


def symmetrical(standard: Array, singular_values: Array) -> Array:
    """The coordinates that share σ equally between the rows and the columns (D13)."""
    return np.asarray(standard * np.sqrt(singular_values))


def contribution_coordinates(standard: Array, masses: Array) -> Array:
    """The coordinates whose squares are the contributions (D13)."""
    return np.asarray(standard * np.sqrt(masses)[:, None])


def inertia_left_out(eigenvalues: Array, total_inertia: float) -> float:
    """Σλ over the axes that are not kept (D14)."""
    return max(total_inertia - float(eigenvalues.sum()), 0)


def remaining_inertias(eigenvalues: Array, inertia_left_out: float) -> Array:
    """On each axis, Σλ from that axis on, added from the end so that nothing cancels (D14)."""
    return np.asarray(eigenvalues[::-1].cumsum()[::-1] + inertia_left_out)


def axis_p_values(remaining_inertias: Array, total: float, masses: Array, centroid: Array) -> Array:
    """The upper tail of N times that, with (n − k)(p − k) degrees of freedom (D14)."""
    from scipy.special import chdtrc

    k = np.arange(len(remaining_inertias)) + 1
    return np.asarray(chdtrc((len(masses) - k) * (len(centroid) - k), total * remaining_inertias))


def reconstitution(expected: Array, principal: Array, other_standard: Array, count: int) -> Array:
    """The table rebuilt from its first axes (T9)."""
    return np.asarray(expected * (1 + principal[:, :count] @ other_standard[:, :count].T))
