"""What replaces some of the formulas for active points, and why. Tests hold each to its formula.

Three things are given: `matrix`, the `Residuals` that are decomposed, which may be sparse; `dense`,
the same with a value in each cell; and `axes`, their `Decomposition`.
"""

from fractions import Fraction

import numpy as np

from refca.floating import formulas
from refca.floating.decomposition import Decomposition
from refca.floating.ranges import to_float, to_floats
from refca.floating.residuals import Residuals, excess
from refca.tables.entries import Array

# The entries may be past the range of float64, and their shares not. So these divide whole numbers.


def totals(matrix: Residuals) -> Array:
    return to_floats(matrix.rows.totals, matrix.unit)


def total(matrix: Residuals) -> float:
    return to_float(matrix.grand_total, "the grand total")


def masses(matrix: Residuals) -> Array:
    return matrix.rows.masses


def centroid(matrix: Residuals) -> Array:
    return matrix.columns.masses


def profiles(dense: Residuals) -> Array:
    return formulas.profiles(dense.counts, dense.rows.totals)


def frequencies(masses: Array, profiles: Array) -> Array:
    return np.asarray(masses[:, None] * profiles)


# Near independence, observed minus expected cancels. These follow from Z, in which it has not.


def residuals(dense: Residuals) -> Array:
    return np.asarray(dense.matrix)


def centred_profiles(dense: Residuals, centroid: Array) -> Array:
    return excess(dense.counts, dense.rows.totals, dense.columns.totals, dense.total) * centroid


def inertias(matrix: Residuals) -> Array:
    return matrix.row_inertias


def squared_distances(inertias: Array, masses: Array) -> Array:
    return np.asarray(inertias / masses)


def total_inertia(inertias: Array) -> float:
    return float(inertias.sum())  # T2


def chi2(matrix: Residuals, total_inertia: float) -> float:
    return to_float(matrix.grand_total * Fraction(total_inertia), "χ²")


def chi2_terms(total: float, residuals: Array) -> Array:
    return np.asarray(total * residuals**2)


def centred_matrix(residuals: Array, centroid: Array) -> Array:
    roots = np.sqrt(centroid)
    return np.asarray(roots[:, None] * (residuals.T @ residuals) / roots)  # T2's proof


# The solvers are quicker than a plain SVD, keep the digits of light points, and choose the signs.


def singular_values(axes: Decomposition) -> Array:
    return axes.values


def singular_vectors(axes: Decomposition) -> Array:
    return axes.left


def other_standard(centroid: Array, axes: Decomposition) -> Array:
    return formulas.standard(centroid, axes.right)


def principal(masses: Array, singular_vectors: Array, singular_values: Array) -> Array:
    """With one large array and not two, which is a tenth of the time of a large analysis."""
    coordinates: Array = singular_vectors * singular_values
    coordinates *= 1 / np.sqrt(masses)[:, None]
    return coordinates


def inertia_left_out(axes: Decomposition, eigenvalues: Array, total_inertia: float) -> float:
    """From those axes themselves where the solver saw them, since the difference may cancel."""
    if axes.left_out is None:
        return formulas.inertia_left_out(eigenvalues, total_inertia)
    return axes.left_out
