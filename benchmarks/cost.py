"""python -m benchmarks.cost: the exact back-end's estimates, beside the time that it takes."""

import sys
import time

import numpy as np
from scipy.linalg import block_diag

from benchmarks.tables import decimals, flat, gradient
from refca import Table, analyze
from refca.exact.cost import estimate, estimate_with_polynomial
from refca.results.paths import reported


def billions(n, p, seed):
    return np.random.default_rng(seed).integers(1, 10**9, (n, p))


def two_blocks(n, p, seed):
    return flat(n, p, seed) * ((np.arange(n) % 2)[:, None] == np.arange(p) % 2)


def many_blocks(n, p, seed):
    """Every eigenvalue is rational, and half of them are 1."""
    return block_diag(*([[k + 2, 1], [1, k + 2]] for k in range(n // 2)))


def near_ties(n, p, seed):
    """All the eigenvalues agree to 990 digits."""
    return (5 * np.eye(n, dtype=int) + 1).astype(object) * 10**990 + flat(n, p, seed)


def circulant(n, p, seed):
    """Irrational eigenvalues, in pairs."""
    return np.array([np.roll(flat(1, p, seed)[0], shift) for shift in range(n)])


# The table, the axes to keep, and the digits.
WORK = [
    *[(flat, 100, 50, None, 50), (gradient, 200, 100, None, 50), (gradient, 500, 250, None, 50)],
    *[(flat, 400, 400, None, 50), (gradient, 2500, 600, 2, 50), (flat, 1000, 1000, 2, 50)],
    *[(flat, 20_000, 10, None, 50), (billions, 5000, 10, None, 50), (billions, 300, 150, 2, 50)],
    *[(decimals, 150, 75, None, 50), (decimals, 1000, 30, None, 50), (decimals, 800, 200, 2, 50)],
    *[(flat, 20, 10, None, 10_000), (flat, 100, 50, None, 2000), (flat, 200, 200, None, 700)],
    *[
        (two_blocks, 200, 100, None, 50),
        (two_blocks, 400, 200, 2, 50),
        (circulant, 100, 100, None, 50),
    ],
    *[
        (many_blocks, 300, 300, None, 50),
        (near_ties, 13, 13, None, 50),
        (near_ties, 20, 20, None, 50),
    ],
]


def seconds(quantities, result):
    start = time.perf_counter()
    for quantity in quantities:
        quantity.of(result)
    return time.perf_counter() - start


print("| table | axes | digits | axes: estimate, s | taken, s | the rest: estimate, s | taken, s |")
print("| --- " * 7 + "|")
for kind, n, p, axes, digits in WORK:
    if sys.argv[1:] and kind.__name__ not in sys.argv[1:]:
        continue
    table, start = Table.of(kind(n, p, 0)), time.perf_counter()
    result = analyze(table, digits=digits, axes=axes)
    assert result.columns.principal.size
    taken = time.perf_counter() - start
    cost = estimate(result.problem, axes, digits)
    needs_polynomial = kind in (two_blocks, circulant, many_blocks)
    of_axes = estimate_with_polynomial(result.problem, digits) if needs_polynomial else cost.axes
    times = of_axes, taken, cost.points + cost.cells, seconds(reported(result), result)
    cells = [f"{kind.__name__} {n}×{p}", axes or "all", digits, *(f"{t:.1f}" for t in times)]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
