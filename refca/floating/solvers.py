"""Two ways to the singular values and vectors of a residual matrix that is not wide."""

from dataclasses import dataclass

import numpy as np

from refca.entries import Array
from refca.floating.residuals import Residuals, squared_lengths

EPSILON = 2.0**-52


@dataclass(frozen=True)
class Decomposition:
    """matrix ≈ left · diag(values) · rightᵀ, for the leading values, largest first."""

    left: Array
    values: Array
    right: Array
    rank: int | None  # None until enough of the spectrum has been seen

    @property
    def T(self) -> "Decomposition":
        return Decomposition(self.right, self.values, self.left, self.rank)


def noise(shape: tuple[int, ...]) -> float:
    """What rounding can make of a null singular value, or a tie, relative to the largest (A2)."""
    return 16 * EPSILON * float(np.sqrt(max(shape)))


def by_default(residuals: Residuals, count: int) -> Decomposition:
    """The eigen solver is several times as fast on large tables, and mostly as accurate."""
    if residuals.matrix.size > 10_000:
        found = by_eigen(residuals, count)
        # Only the SVD keeps the digits of an axis that is small because its points are light.
        margins = residuals.rows.masses, residuals.columns.masses
        is_even = all(masses.max() < 1e4 * masses.min() for masses in margins)
        if is_even or (len(found.values) >= count and found.values[-1] > 1e-3 * found.values[0]):
            return found
    return by_svd(residuals, count)


def by_svd(residuals: Residuals, count: int) -> Decomposition:
    """LAPACK's pivoted Jacobi SVD, which light rows and columns do not trouble."""
    from scipy.linalg.lapack import dgejsv

    values, left, right, scales, _, failure = dgejsv(residuals.matrix, joba=2, jobp=0)
    if failure:
        raise np.linalg.LinAlgError("the singular value decomposition did not converge")
    return trimmed(left, values * (scales[0] / scales[1]), right, count)


def by_eigen(residuals: Residuals, count: int) -> Decomposition:
    """The eigenvectors of the smaller cross-product matrix."""
    matrix = residuals.matrix
    n, p = matrix.shape
    eigenvalues, right = np.linalg.eigh(matrix.T @ matrix)
    eigenvalues, right = eigenvalues[::-1], right[:, ::-1]
    # The last of the p is the trivial null one. Take a near-tie whole, for the sign rule.
    wanted = np.sum(eigenvalues[:-1] >= eigenvalues[count - 1] - noise((n, p)) * eigenvalues[0])
    if wanted < p - 1 and eigenvalues[wanted - 1] > eigenvalues[0] / 100:
        is_full = eigenvalues[-2] > noise((n, p)) * eigenvalues[0]
        found = from_subspace(residuals, np.ascontiguousarray(right[:, :wanted]), count)
        return Decomposition(found.left, found.values, found.right, p - 1 if is_full else None)
    return from_subspace(residuals, np.ascontiguousarray(right), count)


def from_subspace(residuals: Residuals, right: Array, count: int) -> Decomposition:
    """The decomposition, from eigenvectors of the cross-product in order of decreasing size.

    Squaring loses log₁₀(λ₁/λ) digits, so the axes far below the first are solved again among
    themselves, and so on down.
    """
    images = np.asarray((right.T @ residuals.matrix.T).T)  # this way, each axis is contiguous
    squares = squared_lengths(images)
    floor = noise(residuals.matrix.shape) ** 2 * squares[0]
    done = 0
    while True:
        done += max(1, int(np.sum(squares[done:] > squares[done] / 1000)))
        if done == len(squares) or squares[done:].sum() <= floor:
            break
        large, small = images[:, :done], images[:, done:]
        small -= ((small.T @ large / squares[:done]) @ large.T).T
        turn = np.linalg.eigh(small.T @ small)[1][:, ::-1].copy()
        small[:], right[:, done:] = (turn.T @ small.T).T, right[:, done:] @ turn
        squares[done:] = squared_lengths(small)

    values = np.sqrt(squares)
    images /= np.where(values > 0, values, 1)
    if (np.diff(values) > 0).any():
        order = np.argsort(-values, kind="stable")
        images, values, right = images[:, order], values[order], right[:, order]
    found = trimmed(images, values, right, count)

    # A light column is lost among the others in an eigenvector. Its own residuals place it better.
    light = np.sqrt(residuals.column_inertias)[:, None] < found.values / 30
    if reach := int(light.any(axis=0).sum()):
        placed = residuals.matrix.T @ found.left[:, :reach] / found.values[:reach]
        np.copyto(found.right[:, :reach], placed, where=light[:, :reach])
    return found


def trimmed(left: Array, values: Array, right: Array, count: int) -> Decomposition:
    """Without the null axes, and without those past `count` unless they tie with one before."""
    shape = len(left), len(right)
    floor = noise(shape) * values[0]
    rank = min(int(np.sum(values > floor)), min(shape) - 1)
    kept = min(rank, int(np.sum(values >= values[min(count, len(values)) - 1] - floor)))
    return Decomposition(left[:, :kept], values[:kept], right[:, :kept], rank)
