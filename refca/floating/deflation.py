"""The leading axes of a sparse table: by Lanczos's method, again and again on what is left."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import ArpackError, LinearOperator

from refca.floating.cross_product import SPAN, from_eigenvectors
from refca.floating.decomposition import Decomposition, noise
from refca.floating.lanczos import largest_eigenpairs
from refca.floating.residuals import Residuals, squared_lengths
from refca.tables.entries import Array
from refca.tables.problem import Problem

MOST_RESTARTS = 300


def by_deflation(problem: Problem, residuals: Residuals, count: int) -> Decomposition | None:
    """`count` axes and one more, or None if they do not converge, as on a long, narrow band.

    The axes between the blocks of a table are known, with λ = 1, and only the others are sought.
    """
    masses = residuals.columns.masses
    indicators, between = csr_array((len(masses), 0)), np.empty((len(masses), 0))
    if problem.is_all_active:
        block = problem.counts.blocks[1]
        block_masses = np.bincount(block, masses)
        roots = np.sqrt(masses / block_masses[block])
        indicators = csr_array((roots, (np.arange(len(block)), block)))
        between = indicators @ _contrasts(block_masses, min(count, len(block_masses) - 1))
        between /= np.sqrt(squared_lengths(between))
    ones = between.shape[1]
    largest = 1.0 if ones else 0.0  # of the singular values known so far
    try:
        within = _leading(residuals.matrix, indicators, count - ones, largest)
    except ArpackError:
        return None
    found = from_eigenvectors(residuals, np.hstack([between, within]), count, problem.most_axes)
    found.values[:ones] = 1
    return replace(found, rank=None)


def _contrasts(masses: Array, count: int) -> Array:
    """Orthogonal vectors that each set a block against all the later ones."""
    contrasts = np.zeros((len(masses), count))
    for k in range(count):
        later = masses[k + 1 :]
        contrasts[k + 1 :, k] = -np.sqrt(later) * np.sqrt(masses[k]) / later.sum()
        contrasts[k, k] = 1
    return contrasts


def _leading(matrix: Any, known: Any, count: int, largest: float) -> Array:
    """The leading right singular vectors, in what is orthogonal to `known`.

    One search resolves only eigenvalues of like size, and can miss a copy of a repeated one. So
    the rest is searched again, until its first value is no larger than the last one wanted.
    """
    size, relative_noise = matrix.shape[1], noise(matrix.shape)
    values, vectors = np.empty(0), np.empty((size, 0))
    draws = np.random.default_rng(0)  # fixed, so that every run gives the same result
    while count and (room := size - known.shape[1] - len(values)):
        rest = _DeflatedMatrix(matrix, known, vectors, draws)
        floor = relative_noise * max(largest, values.max(initial=0))
        if rest.scale <= floor:
            break
        more, found = rest.first(min(max(count - len(values), 1), room, size - 1))
        is_done = len(values) >= count and more[0] <= values[count - 1] + floor
        order = np.argsort(-np.append(values, more), kind="stable")
        values, vectors = np.append(values, more)[order], np.hstack([vectors, found])[:, order]
        if is_done:
            break
    return vectors[:, : count + 1]


class _DeflatedMatrix:
    """A matrix on what is orthogonal to the columns of `known`, which is sparse, and of `found`."""

    def __init__(self, matrix: Any, known: Any, found: Array, draws: np.random.Generator) -> None:
        self._matrix, self._transposed = matrix, matrix.T
        self._known, self._found, self._draws = known, found, draws
        # A few steps of the power method give the size of its first singular value.
        x = self._deflated(draws.normal(size=matrix.shape[1]))
        for _ in range(4):
            image = matrix @ _unit(self._deflated(x))
            self.scale = float(np.linalg.norm(image))
            x = self._deflated(self._transposed @ _unit(image))

    def first(self, count: int) -> tuple[Array, Array]:
        """Up to so many singular values and vectors: those that are not far below the first."""

        def product(x: Array) -> Array:
            # Adding x keeps the eigenvalues from 0, where ARPACK's relative test cannot be met.
            image = self._matrix @ self._deflated(x) / self.scale
            return self._deflated(self._transposed @ image) / self.scale + x

        size = self._matrix.shape[1]
        operator = LinearOperator((size, size), matvec=product, dtype=float)
        width = min(size, 2 * count + 40)
        shifted, vectors = largest_eigenpairs(operator, count, width, MOST_RESTARTS, self._draws)
        is_resolved = shifted - 1 >= (shifted[0] - 1) / SPAN
        kept = np.column_stack([_unit(self._deflated(x)) for x in vectors.T[is_resolved]])
        return np.sqrt(squared_lengths(self._matrix @ kept)), kept

    def _deflated(self, x: Array) -> Array:
        # einsum, because waking numpy's BLAS threads at each step would stall those of ARPACK.
        overlap = np.einsum("ik,k", self._found, np.einsum("ik,i", self._found, x))
        deflated: Array = x - self._known @ (self._known.T @ x) - overlap
        return deflated


def _unit(vector: Array) -> Array:
    return vector / (np.sqrt(np.einsum("i,i", vector, vector)) or 1)
