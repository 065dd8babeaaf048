"""The singular values and vectors of Z from the eigenvectors of ZᵀZ, for a Z that is not wide.

This is quick, but squaring loses log₁₀(λ₁/λ) digits of an axis. So the axes far below the first
are solved again among themselves, and so on down.
"""

from dataclasses import replace

import numpy as np

from refca.floating.decomposition import Decomposition, noise
from refca.floating.residuals import Residuals, squared_lengths
from refca.tables.entries import Array
from refca.tables.table import require_room

SPAN = 1000  # the eigenvalues that one cross-product resolves, as largest over smallest
LIGHT = 30  # a column is light on an axis if its residuals are this many times shorter than σ
SMALL_ANGLE = 1e-8  # its square is below rounding


def by_cross_product(residuals: Residuals, count: int, most_axes: int) -> Decomposition:
    """At least the first `count` axes of the residuals, from the eigenvectors of ZᵀZ."""
    if residuals.product is not None:
        return _by_known_product(residuals, residuals.product, count, most_axes)
    product = residuals.matrix.T @ residuals.matrix
    if len(product) > 100 + 20 * count:  # few enough axes for Lanczos's method to pay
        leading = _leading_eigenvectors(product, count, noise(residuals.matrix.shape))
        if leading is not None:
            return replace(from_eigenvectors(residuals, leading, count, most_axes), rank=None)
    return from_eigenvectors(residuals, _eigenvectors(product), count, most_axes)


def _by_known_product(
    residuals: Residuals, product: Array, count: int, most_axes: int
) -> Decomposition:
    """The axes from a ZᵀZ that is known without Z.

    Z is long, so it multiplies only the axes that are needed, unless some of those are small.
    """
    values, vectors = (each[..., ::-1] for each in np.linalg.eigh(product))
    is_clear = values > values[0] * SMALL_ANGLE
    last = values[count - 1]
    needed = int(np.sum(values > last - values[0] * SMALL_ANGLE))  # with any near tie
    if last < values[0] / SPAN:
        needed = len(values)
    require_room(residuals.matrix.shape[0], needed)
    found = from_eigenvectors(residuals, vectors[:, :needed].copy(), count, most_axes)
    if needed == len(values):
        return found
    return replace(found, rank=most_axes if is_clear[most_axes - 1] else None)


def _eigenvectors(symmetric: Array) -> Array:
    """The eigenvectors of a symmetric matrix, in the order of decreasing eigenvalues."""
    return np.linalg.eigh(symmetric).eigenvectors[:, ::-1].copy()


def _leading_eigenvectors(product: Array, count: int, margin: float) -> Array | None:
    """The first eigenvectors by Lanczos's method, or None unless they are clear of the rest."""
    from scipy.sparse.linalg import ArpackError, LinearOperator

    from refca.floating.lanczos import largest_eigenpairs

    product /= product.trace()  # ARPACK's test of convergence is not free of scale
    operator = LinearOperator(product.shape, product.dot, dtype=float)
    draws = np.random.default_rng(0)
    try:
        values, vectors = largest_eigenpairs(operator, count, 2 * count + 30, 40, draws)
    except ArpackError:
        return None
    if values[-1] > values[0] / SPAN and _are_the_largest(product, values, vectors, margin):
        return vectors
    return None


def _are_the_largest(product: Array, values: Array, vectors: Array, margin: float) -> bool:
    """Whether all the other eigenvalues are smaller, for Lanczos's method can miss one."""
    ceiling = values[-1] - margin
    squares_of_others = np.vdot(product, product) - values @ values
    if squares_of_others + margin <= ceiling**2:
        return True
    # They are smaller exactly if `ceiling` minus the rest of the matrix is positive definite.
    difference = (vectors * values) @ vectors.T
    difference -= product
    difference[np.diag_indices_from(difference)] += ceiling
    try:
        np.linalg.cholesky(difference)
    except np.linalg.LinAlgError:
        return False
    return True


def from_eigenvectors(
    residuals: Residuals, right: Array, count: int, most_axes: int
) -> Decomposition:
    """The decomposition, from eigenvectors of ZᵀZ in the order of decreasing eigenvalues."""
    images = (right.T @ residuals.matrix.T).T  # Z·right, with each axis contiguous
    values = np.sqrt(_sharpen_small_axes(images, right))
    images /= np.where(values > 0, values, np.inf)
    if (np.diff(values) > 0).any():
        order = np.argsort(-values, kind="stable")
        images, values, right = images[:, order], values[order], right[:, order]
    found = Decomposition(images, values, right).trimmed(count, most_axes)
    _place_light_columns(found, residuals)
    return found


def _sharpen_small_axes(images: Array, right: Array) -> Array:
    """Rotate the small axes, in place, until they are orthogonal to all others. Returns each λ."""
    eigenvalues = squared_lengths(images)
    floor = noise((len(images), len(right))) ** 2 * eigenvalues[0]
    done = _resolved(eigenvalues)
    if eigenvalues[done:].sum() > floor:
        done = _resolved(eigenvalues, SPAN / 30)  # the same pass sharpens middling ones for free
    while eigenvalues[done:].sum() > floor:
        large, small = images[:, :done], images[:, done:]
        mixtures = _orthogonal_mixtures(large, small, eigenvalues[:done])
        images[:, done:] = (mixtures.T @ images.T).T
        right[:, done:] = right @ mixtures
        eigenvalues[done:] = squared_lengths(images[:, done:])
        done += _resolved(eigenvalues[done:])
    return eigenvalues


def _resolved(eigenvalues: Array, span: float = SPAN) -> int:
    """How many axes, from the first on, one cross-product tells apart well."""
    too_small = np.flatnonzero(eigenvalues[1:] <= eigenvalues[0] / span)
    return 1 + int(too_small[0]) if len(too_small) else len(eigenvalues)


def _orthogonal_mixtures(large: Array, small: Array, large_eigenvalues: Array) -> Array:
    """For each small axis, the mixture of all the axes that is orthogonal to every other."""
    across = large.T @ small
    overlaps = across / large_eigenvalues[:, None]
    # The cross-product of the small axes, once their overlaps with the large ones are taken out.
    rotation = _diagonalizing(small.T @ small - across.T @ overlaps)
    return np.vstack([-overlaps @ rotation, rotation])


def _diagonalizing(product: Array) -> Array:
    """The eigenvectors of a matrix that is often nearly diagonal, and then needs no `eigh`."""
    diagonal = product.diagonal()
    with np.errstate(all="ignore"):
        angles = product / (diagonal - diagonal[:, None])  # to first order
    # Axes that this pass cannot resolve are left as they are among themselves, for the next one.
    is_for_later = np.arange(len(diagonal)) >= _resolved(diagonal)
    angles[np.outer(is_for_later, is_for_later)] = 0
    np.fill_diagonal(angles, 0)
    if np.abs(angles).max() < SMALL_ANGLE:
        rotation: Array = np.identity(len(product)) + angles
        return rotation
    return _eigenvectors(product)


def _place_light_columns(found: Decomposition, residuals: Residuals) -> None:
    """Move each light column to where T6 puts it, since an eigenvector loses its digits."""
    is_light = np.sqrt(residuals.column_inertias)[:, None] < found.values / LIGHT
    count = int(is_light.any(axis=0).sum())  # the first axes, since σ decreases
    if count:
        placed = residuals.matrix.T @ found.left[:, :count] / found.values[:count]
        np.copyto(found.right[:, :count], placed, where=is_light[:, :count])
