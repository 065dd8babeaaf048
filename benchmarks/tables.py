"""Seeded tables."""

import numpy as np
from scipy import sparse


def flat(n, p, seed):
    """Noise alone: eigenvalues close together, the hardest case for the first axes."""
    return np.random.default_rng(seed).poisson(5, (n, p)) + np.eye(n, p, dtype=int)


def gradient(n, p, seed):
    """A few strong axes over a floor of small ones, with uneven margins, as in real data."""
    draw = np.random.default_rng(seed)
    x, y = draw.random((n, 1)), draw.random(p)
    sizes = draw.lognormal(0, 0.7, (n, 1)) * draw.lognormal(0, 0.7, p)
    return draw.poisson(sizes * (3 + 30 * np.exp(-12 * (x - y) ** 2))) + np.eye(n, p, dtype=int)


def decimals(n, p, seed):
    """The same in floats of 17 digits."""
    return gradient(n, p, seed) * np.random.default_rng(seed).uniform(0.5, 1.5, (n, p))


def documents(n, p, seed):
    """Sparse, 20 entries a row, in three blocks of which two are alike: 1 and more are repeated."""
    draw = np.random.default_rng(seed)

    def block(rows, columns, reach):
        i = np.repeat(np.arange(rows), 20)
        near = i * columns // rows + draw.normal(0, reach * columns, len(i)).astype(int)
        return sparse.coo_array((draw.integers(1, 6, len(i)), (i, abs(near) % columns)))

    twin = block(n // 4, p // 4, 0.1)
    return sparse.block_diag([twin, twin, block(n // 2, p // 2, 0.2)], format="csr")
