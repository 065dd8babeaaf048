"""Lanczos's method, as ARPACK has it."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from refca.tables.entries import Array


def largest_eigenpairs(
    operator: LinearOperator[np.float64],
    count: int,
    width: int,
    restarts: int,
    draws: np.random.Generator,
) -> tuple[Array, Array]:
    """Eigenvalues, largest first, and their vectors, from a basis of `width` vectors.

    The random choices come from `draws`, so that every run gives the same result.
    """
    start = draws.uniform(-1, 1, operator.shape[0])
    values, vectors = eigsh(
        operator, count, which="LA", v0=start, ncv=width, maxiter=restarts, rng=draws
    )
    return values[::-1], vectors[:, ::-1].copy()
