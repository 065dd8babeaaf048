"""The space that the axes of one factor of the polynomial span, in fractions.

The roots of an irreducible factor are conjugate, so their eigenvectors together span a rational
space. If the factor is of degree 1, that is the exact eigenspace of a rational eigenvalue. And a
point has the coordinate 0 on one such axis that is not tied only if it has 0 on them all, that is,
if it is orthogonal to the space.
"""

from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, fmpq

from refca.exact.arithmetic import Undecided, as_array, as_fmpq, as_matrix, entrywise, quotients
from refca.exact.cross_product import CrossProduct
from refca.tables.entries import Array


def rational_span(product: CrossProduct, vectors: Array) -> Array:
    """A basis in fractions of the span of these eigenvectors of M, which are in intervals.

    The basis is guessed, and then proven. M maps its span into itself, so that span is made of
    eigenvectors. If no combination of ours is orthogonal to it, it is made of ours.
    """
    totals = product.rows.column_totals
    basis, pivots = guessed_span(vectors, totals)
    _inverse(as_array(as_matrix(vectors.T) * as_matrix(basis * quotients(totals, 1)[:, None])))
    images = product.times(basis)
    if as_matrix(images) != as_matrix(basis) * as_matrix(images[pivots]):
        raise Undecided
    return basis


def guessed_span(vectors: Array, totals: Array) -> tuple[Array, list[int]]:
    """Simple fractions that seem to span what these intervals do, and their rows that make I."""
    pivots = _pivots(vectors * np.array([[arb(total).sqrt()] for total in totals]))
    echelon = as_matrix(vectors) * _inverse(vectors[pivots])
    return entrywise(_simple_fraction, as_array(echelon)), pivots


def _inverse(intervals: Array) -> arb_mat:
    """The inverse of a matrix of intervals. It raises `Undecided` if there may be none."""
    try:
        return arb_mat(intervals.tolist()).inv()
    except ZeroDivisionError:
        raise Undecided from None


def _pivots(vectors: Array) -> list[int]:
    """As many rows as there are columns, chosen in floats to be far from dependent."""
    rows = (vectors / max(entry.abs_upper() for entry in vectors.flat)).astype(float)
    pivots = []
    for _ in range(rows.shape[1]):
        lengths = np.linalg.norm(rows, axis=1)
        pivots.append(int(lengths.argmax()))
        direction = rows[pivots[-1]] / (lengths.max() or 1)
        rows -= np.outer(rows @ direction, direction)
    return pivots


def _simple_fraction(interval: arb) -> fmpq:
    """The fraction in the interval, if it has one that is too simple to be there by chance."""
    if interval.contains(0):
        return fmpq(0)
    if not interval.is_finite():
        raise Undecided
    middle, radius = as_fmpq(interval.mid()), as_fmpq(interval.rad())
    if not radius:
        return middle
    largest = int((1 / radius).floor().isqrt()) // 100 + 1
    nearest = Fraction(int(middle.p), int(middle.q)).limit_denominator(largest)
    fraction = fmpq(nearest.numerator, nearest.denominator)
    if abs(fraction - middle) > radius:
        raise Undecided
    return fraction
