"""From a guess to intervals that are proven to hold the eigenvalues and eigenvectors of A.

For a symmetric A, any vector x and any number θ, let r = ‖Ax − θx‖.

1. Some eigenvalue lies within r/‖x‖ of θ.
2. If the intervals so found are disjoint, and above a ceiling on all further eigenvalues, they hold
   the largest eigenvalues in order.
3. If every other eigenvalue is at least `gap` from θ, then x is within r/gap of an eigenvector.

A poor guess gives wide intervals, or none. It cannot give wrong ones.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz

from refca.exact.algebra import Algebra
from refca.exact.arithmetic import Undecided, as_array, as_integer_matrix, as_integers, longest
from refca.exact.cross_product import ROUNDING_UNITS
from refca.exact.refining import Guess, OtherEigenvalues
from refca.tables.entries import Array


@dataclass(frozen=True, eq=False)
class Eigenspace:
    eigenvalue: arb | fmpq
    vectors: Array  # a column for each copy of the eigenvalue


def enclose(matrix: Array, bits: int, guess: Guess, algebra: Algebra) -> list[Eigenspace]:
    """The proven eigenspaces near a guess. `matrix` is A·2^bits, from `in_fixed_point`."""
    unit: Any = arb(2) ** -bits
    rounding = ROUNDING_UNITS * len(matrix)  # a bound on the norm of what `matrix` is off by
    values, vectors = guess.values[: algebra.rank], guess.vectors[:, : algebra.rank]
    if len(values) == algebra.rank:
        ceiling = arb(0)
    elif guess.rest is not None:
        ceiling = (_ceiling(matrix, guess.rest, len(values)) + rounding) * unit
    else:
        raise Undecided

    whole = as_integer_matrix(vectors)
    vectors, images = as_array(whole), as_array(as_integer_matrix(matrix) * whole)
    values, lengths = np.array(list(map(fmpz, values))), _lengths(vectors)
    errors = (_lengths(images - vectors * values) / lengths + rounding) * unit  # r/‖x‖
    centres = values * unit
    groups, hulls = _overlapping(centres + [arb(0, error.abs_upper()) for error in errors])
    if not all(above > below for above, below in pairwise([*hulls, ceiling])):
        raise Undecided

    spaces, neighbours = [], [arb(2), *hulls, ceiling]  # no eigenvalue exceeds 1
    for group, above, hull, below in zip(groups, neighbours, hulls, neighbours[2:], strict=False):
        gap = min((above - hull).lower(), (hull - below).lower())
        if not gap > 0:
            raise Undecided
        doubts = np.array([arb(0, (error / gap).abs_upper()) for error in errors[group]])
        enclosed = vectors[:, group] * (1 / lengths[group]) + doubts
        # The ceiling leaves room for no more than all the groups, so a hull holds no other value.
        spaces.append(Eigenspace(algebra.eigenvalue_in(hull, len(group)), enclosed))
    return spaces


def _lengths(columns: Array) -> Array:
    return np.array([arb(square).sqrt() for square in (columns * columns).sum(axis=0)])


def _overlapping(intervals: Array) -> tuple[list[list[int]], list[arb]]:
    """The runs of intervals that are not seen to decrease, and an interval around each run."""
    groups: list[list[int]] = []
    hulls: list[arb] = []
    for k, interval in enumerate(intervals):
        if hulls and not interval < hulls[-1]:
            groups[-1].append(k)
            hulls[-1] = hulls[-1].union(interval)
        else:
            groups.append([k])
            hulls.append(interval)
    return groups, hulls


def _ceiling(matrix: Array, rest: OtherEigenvalues, count: int) -> arb:
    """A bound on the eigenvalues of `matrix` after the first `count`.

    Write it as level·I + YYᵀ − LLᵀ + E, where Y has `count` columns. On the vectors that are
    orthogonal to those, its quadratic form is at most level + ‖E‖, whatever Y and L are.
    """
    size = len(matrix)
    signs = np.where(np.arange(rest.columns.shape[1]) < count, 1, -1)
    product = as_integer_matrix(rest.columns * signs) * as_integer_matrix(rest.columns.T)
    # Both sides are scaled up, so that the difference is exact.
    up, down = max(rest.shift, 0), max(-rest.shift, 0)
    difference = (matrix << down) - (as_integers(product) << up)
    difference[np.diag_indices(size)] -= rest.level << down
    return arb(rest.level) + arb(size) * arb(2) ** (longest(difference) - down)
