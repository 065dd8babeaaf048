"""The spec's definitions, word for word, with no care for speed or for rounding.

Each function is one step of a computation by hand, from the figures of earlier steps. The arrays
may hold any kind of number: floats, fractions or mpmath's. The functions are written for the rows,
and for the columns they take the transposed table.

Neither back-end uses this module. The tests run it as a third witness against both, and `mark`
takes a student's steps with it.
"""

import numpy as np
from numpy.typing import NDArray

type Numbers = NDArray[np.float64]  # or objects that compute as floats do, such as fractions

# The table (D1 to D7)


def frequencies(counts: Numbers) -> Numbers:
    """Each entry as a share of the grand total: f = k/N (D1)."""
    return counts / counts.sum()


def margin(cells: Numbers) -> Numbers:
    """The sum of each row: its total from the counts, or its mass r from the frequencies (D1)."""
    return cells.sum(axis=1)


def profiles(cells: Numbers, margin: Numbers) -> Numbers:
    """Each row as shares of its own sum: L = f/r (D2)."""
    return cells / margin[:, None]


def mean_profile(masses: Numbers, profiles: Numbers) -> Numbers:
    """The centroid of the profiles: ΣrL (D2)."""
    return masses @ profiles


def distance_terms(first: Numbers, second: Numbers, centroid: Numbers) -> Numbers:
    """The terms of the squared χ² distance between two profiles: (x − y)²/c (D3)."""
    return (first - second) ** 2 / centroid


def squared_distances(profiles: Numbers, centroid: Numbers) -> Numbers:
    """The squared χ² distance of each profile to the centroid: d² = Σ(L − c)²/c (D3)."""
    return distance_terms(profiles, centroid, centroid).sum(axis=1)


def pairwise_squared_distances(profiles: Numbers, centroid: Numbers) -> Numbers:
    """The squared χ² distance between every two profiles (D3)."""
    return distance_terms(profiles[:, None], profiles, centroid).sum(axis=2)


def expected(total: float, row_masses: Numbers, column_masses: Numbers) -> Numbers:
    """The counts that independence would give: e = N·r·c (D4)."""
    return total * np.outer(row_masses, column_masses)


def chi2_terms(counts: Numbers, expected: Numbers) -> Numbers:
    """What each cell adds to χ²: (k − e)²/e (D4)."""
    return (counts - expected) ** 2 / expected


def dof(n: int, p: int) -> int:
    """The degrees of freedom of the χ² test of a table with n rows and p columns (D4)."""
    return (n - 1) * (p - 1)


def inertias(masses: Numbers, squared_distances: Numbers) -> Numbers:
    """Each row's part of the total inertia: r·d² (D5)."""
    return masses * squared_distances


def direct_matrix(frequencies: Numbers, row_masses: Numbers, column_masses: Numbers) -> Numbers:
    """The direct matrix S = Fᵀ Dₙ⁻¹ F Dₚ⁻¹. The transposed table gives the dual one, T (D6)."""
    return (frequencies.T / row_masses) @ (frequencies / column_masses)


def product_of_profiles(row_profiles: Numbers, column_profiles: Numbers) -> Numbers:
    """The direct matrix from the profiles of both sides: S = LᵀCᵀ (D6)."""
    return row_profiles.T @ column_profiles.T


def centred_matrix(frequencies: Numbers, row_masses: Numbers, column_masses: Numbers) -> Numbers:
    """The centred matrix S*, which is S with F − rcᵀ in place of F (D6)."""
    centred = frequencies - np.outer(row_masses, column_masses)
    return direct_matrix(centred, row_masses, column_masses)


def residuals(frequencies: Numbers, row_masses: Numbers, column_masses: Numbers) -> Numbers:
    """The standardized residuals: Z = (f − rc)/√(rc) (D7)."""
    independent = np.outer(row_masses, column_masses)
    return (frequencies - independent) / independent**0.5


# The axes by hand, from the matrix S (D8, D9). The first three functions take floats only.


def eigenvalues(matrix: Numbers) -> Numbers:
    """The eigenvalues of S or of S*, from the largest down (D8)."""
    return np.sort(np.linalg.eigvals(matrix).real)[::-1]


def eigenvector_system(matrix: Numbers, eigenvalue: float) -> Numbers:
    """The equations of a non-trivial eigenvector: (S − λI)w = 0, and then Σw = 0 (D8)."""
    return np.vstack([matrix - eigenvalue * np.eye(len(matrix)), np.ones(len(matrix))])


def null_vector(system: Numbers) -> Numbers:
    """The solution of length 1 of homogeneous equations, or the nearest thing to one."""
    solution: Numbers = np.linalg.svd(system).Vh[-1]
    return solution


def normalized(vectors: Numbers, masses: Numbers) -> Numbers:
    """Eigenvectors of length 1 in the χ² metric: u = w/√(wᵀDₚ⁻¹w) (D8)."""
    return vectors / (vectors**2 / masses[:, None]).sum(axis=0) ** 0.5


def dual_eigenvectors(column_profiles: Numbers, u: Numbers, eigenvalues: Numbers) -> Numbers:
    """The eigenvectors of T from those of S: v = F Dₚ⁻¹ u/σ (D8)."""
    return column_profiles.T @ u / eigenvalues**0.5


def along_eigenvectors(profiles: Numbers, centroid: Numbers, u: Numbers) -> Numbers:
    """The principal coordinates, as projections of the profiles: φ = L Dₚ⁻¹ u (D9)."""
    return profiles / centroid @ u


def barycentres(profiles: Numbers, columns: Numbers) -> Numbers:
    """Each row's mean of the columns' coordinates, which is σφ by the transition relation: Lψ."""
    return profiles @ columns


# The axes, from the decomposition Z = UΣVᵀ (D8 to D13)


def eigenvectors(masses: Numbers, singular_vectors: Numbers) -> Numbers:
    """The eigenvectors of T: v = Dₙ^½ U. The columns give those of S, which are u (D8)."""
    return masses[:, None] ** 0.5 * singular_vectors


def standard(masses: Numbers, singular_vectors: Numbers) -> Numbers:
    """The standard coordinates: Dₙ^−½ U (D9)."""
    return singular_vectors / masses[:, None] ** 0.5


def principal(standard: Numbers, eigenvalues: Numbers) -> Numbers:
    """The principal coordinates: φ is σ times the standard ones (D9)."""
    return standard * eigenvalues**0.5


def contributions(masses: Numbers, principal: Numbers, eigenvalues: Numbers) -> Numbers:
    """Each row's share of the inertia of each axis: r·φ²/λ (D10)."""
    return masses[:, None] * principal**2 / eigenvalues


def cos2(principal: Numbers, squared_distances: Numbers) -> Numbers:
    """Each axis's share of a row's squared distance: φ²/d² (D10)."""
    return principal**2 / squared_distances[:, None]


def projections(
    profiles: Numbers, centroid: Numbers, columns: Numbers, eigenvalues: Numbers
) -> Numbers:
    """Profiles placed by the columns' principal coordinates: Σ(x − c)ψ/σ (D11)."""
    return (profiles - centroid) @ columns / eigenvalues**0.5


def symmetrical(standard: Numbers, eigenvalues: Numbers) -> Numbers:
    """The symmetrical coordinates: √σ times the standard ones (D13)."""
    return standard * eigenvalues**0.25


def contribution_coordinates(standard: Numbers, masses: Numbers) -> Numbers:
    """The contribution coordinates: √r times the standard ones (D13)."""
    return standard * masses[:, None] ** 0.5


def reconstitution(
    expected: Numbers, rows: Numbers, columns: Numbers, eigenvalues: Numbers
) -> Numbers:
    """The table rebuilt from principal coordinates on some axes: e·(1 + Σφψ/σ) (T9)."""
    return expected * (1 + rows / eigenvalues**0.5 @ columns.T)


# A survey (M3 to M6)


def eta2(shares: Numbers, principal: Numbers) -> Numbers:
    """The η² of one variable on each axis, from all its categories: ΣpG² (M3)."""
    return shares @ principal**2


def test_values(shares: Numbers, principal: Numbers, weight: float) -> Numbers:
    """The test values of categories: G·√(p(W − 1)/(1 − p)) (M3)."""
    return principal * (shares * (weight - 1) / (1 - shares))[:, None] ** 0.5


def burt_table(indicator: Numbers, weights: Numbers) -> Numbers:
    """The Burt table, from an indicator table of 0 and 1: Σwzz′ (M4)."""
    return indicator.T * weights @ indicator


def adjusted_eigenvalues(eigenvalues: Numbers, questions: int) -> Numbers:
    """The adjusted eigenvalues of axes with λ > 1/Q: a = (Q/(Q − 1))²(λ − 1/Q)² (M5)."""
    return ((questions * eigenvalues - 1) / (questions - 1)) ** 2


def adjusted_total_inertia(eigenvalues: Numbers, categories: int, questions: int) -> float:
    """The adjusted total inertia, from every λ: T = Q/(Q − 1)·(Σλ² − (J − Q)/Q²) (M5)."""
    between: float = questions**2 * (eigenvalues**2).sum() - (categories - questions)
    return between / (questions * (questions - 1))


def adjusted_squared_distances(
    profiles: Numbers, centroid: Numbers, is_other: NDArray[np.bool], questions: int
) -> Numbers:
    """Q/(Q − 1) times the terms of a Burt profile's d² that the other variables give (M5)."""
    terms = distance_terms(profiles, centroid, centroid) * is_other
    return terms.sum(axis=1) * questions / (questions - 1)


def correlations(numbers: Numbers, coordinates: Numbers, weights: Numbers) -> Numbers:
    """The weighted correlation of one number with the individuals' coordinates (M6)."""
    shares = weights / weights.sum()
    x, y = numbers - shares @ numbers, coordinates - shares @ coordinates
    return (shares * x) @ y / ((shares @ x**2) * (shares @ y**2)) ** 0.5
