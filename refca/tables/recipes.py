"""How to draw a table of each hard family, for fuzzing and for Hypothesis.

No table has an empty row or column. A seed's tables depend on the order of the draws here.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from refca.tables.entries import Array


class Chance(Protocol):
    """A source of random choices, with two of the methods of numpy's `RandomState`."""

    def randint(self, low: int, high: int, shape: tuple[int, ...], /) -> Array: ...

    def permutation(self, count: int, /) -> Array: ...


def between(random: Chance, low: int, high: int) -> int:
    return int(random.randint(low, high + 1, ()))


def integers(random: Chance, low: int, high: int, *shape: int) -> Array:
    """An array of Python integers, which cannot overflow."""
    return random.randint(low, high + 1, shape).astype(object)


def one_of[T](random: Chance, choices: Sequence[T]) -> T:
    return choices[between(random, 0, len(choices) - 1)]


def filled(random: Chance, n: int, p: int, high: int = 30) -> Array:
    """An n × p table of counts, some of which are 0."""
    counts = integers(random, -high // 4, high, n, p).clip(0)
    for k in range(max(n, p)):  # a wrapped diagonal of positive cells leaves no line empty
        counts[k % n, k % p] += 1
    return counts


def ordinary(random: Chance) -> Array:
    """Small counts, with zero cells."""
    return filled(random, *integers(random, 2, 6, 2))


def tied(random: Chance) -> Array:
    """A circulant table, whose eigenvalues come in pairs, or a Kronecker square."""
    if between(random, 0, 1):
        factor = filled(random, between(random, 2, 3), between(random, 2, 3), high=6)
        return np.kron(factor, factor)
    first = integers(random, 0, 9, between(random, 3, 7))
    first[0] += 1
    return np.array([np.roll(first, shift) for shift in range(len(first))])


def _bumped(random: Chance, table: Array, powers: tuple[int, int]) -> Array:
    """One more count in the first cell, among a power of ten times the table."""
    scaled: Array = table * 10 ** between(random, *powers)
    scaled[0, 0] += 1
    return scaled


def nearly_tied(random: Chance) -> Array:
    """A table with tied eigenvalues, split by one more count among up to 10³⁰."""
    return _bumped(random, tied(random), (1, 30))


def disconnected(random: Chance) -> Array:
    """Blocks that share no row or column, shuffled."""
    shapes = integers(random, 1, 3, between(random, 2, 4), 2)
    counts = np.zeros(shapes.sum(axis=0), dtype=object)
    i = j = 0
    for n, p in shapes:
        counts[i : i + n, j : j + p] = filled(random, n, p)
        i, j = i + n, j + p
    return counts.take(random.permutation(i), axis=0).take(random.permutation(j), axis=1)


def low_rank(random: Chance) -> Array:
    """A product of two thinner tables, which has null axes."""
    inner = between(random, 2, 3)
    n, p = integers(random, inner + 1, 6, 2)
    return filled(random, n, inner, high=5) @ filled(random, inner, p, high=5)


def small_axis(random: Chance) -> Array:
    """A table of low rank, to which one more count may give a small axis."""
    return _bumped(random, low_rank(random), (0, 6))


def independent(random: Chance) -> Array:
    """An outer product, which has no axis."""
    return np.outer(*(integers(random, 1, 12, size) for size in integers(random, 2, 6, 2)))


def nearly_independent(random: Chance) -> Array:
    """A few counts on top of up to 10¹² times an outer product."""
    counts: Array = independent(random) * 10 ** between(random, 2, 12)
    return counts + filled(random, *counts.shape)


def with_centroid(random: Chance) -> Array:
    """The last row is the sum of the others, and so lies at the centroid."""
    counts = ordinary(random)
    return np.vstack([counts, counts.sum(axis=0)])


def uneven_masses(random: Chance) -> Array:
    """Rows, and maybe columns too, whose masses span up to 10¹²."""
    counts: Array = ordinary(random) + 1
    rows = integers(random, 0, 12, len(counts))
    columns = integers(random, 0, one_of(random, [0, 12]), len(counts.T))
    counts *= np.outer(10**rows, 10**columns)
    return counts


def huge(random: Chance) -> Array:
    """Counts whose sums or products pass 2³¹ or 2⁶³."""
    counts: Array = ordinary(random) << between(random, 12, 80)
    return counts + filled(random, *counts.shape)


def decimal(random: Chance) -> Array:
    """Entries such as 0.1 that no float holds, down to tiny ones."""
    counts = one_of(random, [ordinary, independent, tied])(random)
    places = between(random, 1, 30)
    return np.array([[float(f"{count}e-{places}") for count in row] for row in counts])
