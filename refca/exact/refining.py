"""Eigenvalues and eigenvectors of a symmetric matrix of whole numbers, to any number of bits.

This is only a guess, and `enclosing` trusts none of it. LAPACK gives the first digits. Then, as in
a long division, each further digit is read from the residual of those before it.
"""

import math
from dataclasses import dataclass

import numpy as np
from flint import fmpz_mat

from refca.exact.arithmetic import as_array, as_integer_matrix, as_integers, from_digits, longest
from refca.exact.cost import Deadline
from refca.tables.entries import Array

DIGIT_BITS = 16  # sums of products of such digits are exact in floats, where BLAS is quick
BASE = 2.0**DIGIT_BITS
GIVEN_DIGITS = 2  # so many digits are taken from LAPACK
READ_DIGITS = 7  # so many digits of the residual give one more of the answer
CLOSE = 2.0**-20  # eigenvalues nearer than this, against the largest, are refined as a group
NOISE_BITS = 12  # a group whose eigenvalues differ only in so many last bits is taken for a tie
COARSE_BITS = 45


@dataclass(frozen=True)
class OtherEigenvalues:
    """A coarse guess: the matrix is about level·I + (YYᵀ − LLᵀ)·2^shift.

    Y has a column for each eigenvalue that was refined, and L one for each of the others.
    """

    level: int
    columns: Array  # those of Y, then those of L
    shift: int


@dataclass(frozen=True)
class Guess:
    values: Array  # largest first, in the units of the matrix
    vectors: Array  # in columns, each of length near 2^bits
    rest: OtherEigenvalues | None = None  # None if there are no others


def refine(matrix: Array, count: int, bits: int, deadline: Deadline) -> Guess:
    """The `count` largest eigenvalues, and any that are close to them."""
    size, entries = len(matrix), matrix.copy()
    centre = entries.trace() // size  # so that only the spread of the eigenvalues matters
    entries[np.diag_indices(size)] -= centre
    scale = longest(entries) + 1
    if scale < NOISE_BITS + size.bit_length():
        return Guess(np.full(size, centre, dtype=object), np.identity(size, dtype=object) << bits)

    places = math.ceil(bits / DIGIT_BITS) + 1
    digits = _as_digits(entries, scale, places)
    values, vectors = np.linalg.eigh(_as_float(digits[:READ_DIGITS]) / BASE)
    values, vectors = values[::-1], vectors[:, ::-1]
    group = np.cumsum(np.append(0, -np.diff(values) > CLOSE * np.abs(values).max()))
    kept = int(np.sum(group <= group[count - 1]))
    with np.errstate(all="ignore"):  # a guess that runs wild is only one that fails its proof
        basis, blocks = _lengthen(digits, values, vectors, group, kept, deadline)
        basis, blocks = _as_whole(basis, bits), _as_whole(blocks, scale)

    found = blocks.diagonal().copy()
    for number in np.flatnonzero(np.bincount(group[:kept]) > 1):
        members = np.flatnonzero(group == number)
        block = blocks[np.ix_(members, members)] - np.diag(
            np.full(len(members), found[members[0]], object)
        )
        if longest(block) >= NOISE_BITS:
            within = _within_group(entries, basis[:, members], bits, deadline)
            found[members], basis[:, members] = within.values, within.vectors
    rest = _rest(values, vectors, kept, centre, scale) if kept < size else None
    return Guess(found + centre, basis, rest)


def _lengthen(
    matrix: Array, values: Array, vectors: Array, group: Array, kept: int, deadline: Deadline
) -> tuple[Array, Array]:
    """The digits of X and B, such that A·X = X·B and B has a block for each group.

    This is Newton's method. In the basis of the float eigenvectors, what the residual has within a
    group corrects B, and what it has across groups corrects X, once divided by their gap.
    """
    places, size, _ = matrix.shape
    is_within = group[:, None] == group[:kept]
    gaps = np.where(is_within, np.inf, values[:kept] - values[:, None])
    given_basis = _float_digits(vectors[:, :kept])
    given_blocks = _float_digits(np.diag(values[:kept]))

    basis, blocks = np.zeros((places, size, kept)), np.zeros((places, kept, kept))
    # Most often no two eigenvalues are close. B is then diagonal, and only scales the columns.
    times = np.matmul if len(set(group[:kept])) < kept else _times_diagonal
    residual = np.zeros((places + READ_DIGITS, size, kept))  # A·X − X·B
    for place in range(places):
        deadline.check()
        if place < GIVEN_DIGITS:
            new_basis, new_blocks = given_basis[place], given_blocks[place]
        else:
            parts = vectors.T @ _as_float(residual[place - 1 :][:READ_DIGITS])
            new_basis = np.rint(vectors @ (parts / gaps))
            new_blocks = np.rint((parts * is_within)[:kept])
        # Only the products that reach the digits still to be read are formed.
        reach = min(places, len(residual) - place)
        known = min(reach, place + 1)
        basis[place] = new_basis
        residual[place : place + reach] += matrix[:reach] @ new_basis
        residual[place : place + known] -= times(new_basis, blocks[:known])
        residual[place : place + known] -= times(basis[:known], new_blocks)
        blocks[place] = new_blocks
        if place:
            residual[place] += BASE * residual[place - 1]  # carry down what is left
    return basis, blocks


def _times_diagonal(matrices: Array, diagonals: Array) -> Array:
    return matrices * diagonals.diagonal(axis1=-2, axis2=-1)[..., None, :]


def _within_group(matrix: Array, basis: Array, bits: int, deadline: Deadline) -> Guess:
    """Solve close eigenvalues again among themselves, where their spread is all there is."""
    size, one = basis.shape[1], 1 << bits
    identity = as_integer_matrix(np.identity(size, dtype=object) * one)
    vectors = as_integer_matrix(basis)
    for _ in range((bits // DIGIT_BITS).bit_length()):  # each step doubles the orthonormal bits
        products = _shifted(vectors.transpose() * vectors, bits)
        vectors = _shifted(vectors * (identity * 3 - products), bits + 1)
    images = _shifted(as_integer_matrix(matrix) * vectors, bits)
    inner = refine(as_integers(vectors.transpose() * images) >> bits, size, bits, deadline)
    return Guess(inner.values, as_integers(vectors * as_integer_matrix(inner.vectors)) >> bits)


def _rest(values: Array, vectors: Array, kept: int, centre: int, scale: int) -> OtherEigenvalues:
    level = values[kept]
    columns = np.rint(vectors * np.sqrt(np.abs(values - level)) * 2.0**COARSE_BITS)
    whole_level = centre + (round(level * 2**60) << scale >> 60)
    return OtherEigenvalues(whole_level, columns.astype(np.int64), scale - 2 * COARSE_BITS)


def _shifted(matrix: fmpz_mat, bits: int) -> fmpz_mat:
    return as_integer_matrix(as_array(matrix) >> bits)


# A matrix of digits has the places on its first axis. They may be negative, or exceed the base.


def _as_digits(entries: Array, scale: int, places: int) -> Array:
    """The digits after the point of entries/2^scale."""
    aligned = (entries << DIGIT_BITS * places) >> scale
    data = b"".join(each.to_bytes(2 * places, signed=True) for each in aligned.ravel().tolist())
    digits = np.frombuffer(data, ">u2").reshape(-1, places).T.astype(float, order="C")
    digits[0] -= BASE * (digits[0] >= BASE / 2)  # the sign
    return digits.reshape(places, *entries.shape)


def _float_digits(values: Array) -> tuple[Array, Array]:
    first = np.rint(values * BASE)
    return first, np.rint((values * BASE - first) * BASE)


def _as_float(digits: Array) -> Array:
    """Digits as floats, in units of the first. Adding from the first down cancels exactly."""
    total: Array = digits[0].copy()
    for place in range(1, len(digits)):
        total += digits[place] / BASE**place
    return total


def _as_whole(digits: Array, scale: int) -> Array:
    """The number that the digits after the point make, times 2^scale."""
    return (from_digits(digits, DIGIT_BITS) << scale) >> DIGIT_BITS * len(digits)
