"""The matrix whose eigenvalues are the λ: exactly, modulo a prime, or to so many bits.

With K the counts, R and C their totals, and D = N·K − R·Cᵀ, it comes in two similar forms:

    M = diag(1/C) · H           H = Dᵀ · diag(1/R) · D / N²
    A = diag(1/√C) · H · diag(1/√C)

M is rational. It is S*ᵀ, and its eigenvectors are the columns' coordinates (T3). A is ZᵀZ, and is
symmetric. Only P = Kᵀ · diag(1/R) · K costs much, for H is P − CCᵀ/N; or, where some points are
not active, P less a matrix of rank 2.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpz, fmpz_mat, nmod_mat

from refca.exact.arithmetic import (
    as_array,
    as_integer_matrix,
    as_integers,
    as_matrix,
    entrywise,
    from_digits,
    quotients,
)
from refca.exact.whole_points import WholePoints, quotient_products
from refca.tables.entries import Array

SHORT = 2**128  # with a common denominator below this, the exact P is as quick as any other
ROUNDING_UNITS = 3  # each entry of `in_fixed_point` is off by less than this


class CrossProduct:
    """The matrices M and A between the columns of these rows."""

    def __init__(self, rows: WholePoints) -> None:
        self.rows = rows
        self.size = len(rows.column_totals)
        # A row that is g times another adds g²/R times the products of that one. Weighted answers
        # to a survey thereby become zeros and ones again.
        factors, self._counts = _without_row_factors(rows.counts)
        squares = factors.astype(object) ** 2
        common = np.gcd(squares, rows.totals)
        self._numerators, self.denominators = squares // common, rows.totals // common
        self._lcm = _lcm_if_short(self.denominators)

    @property
    def is_short(self) -> bool:
        """Whether the exact matrix is quick to form."""
        return self._lcm is not None

    @cached_property
    def exact(self) -> tuple[fmpz_mat, int]:
        """The matrix M, as whole numbers and a denominator."""
        products, below = self._exact_products
        squared_total, totals = self.rows.grand_total**2, self.rows.column_totals
        centred = as_integer_matrix(products) * squared_total
        centred -= as_integer_matrix(np.matmul(*self._centring)) * below
        common = math.lcm(*totals)
        whole = as_array(centred) * _as_fmpz(common // totals)[:, None]
        return as_integer_matrix(whole), common * squared_total * below

    @cached_property
    def centred(self) -> Array:
        """The matrix M, in fractions."""
        return quotients(as_array(self.exact[0]), self.exact[1])

    @cached_property
    def diagonal(self) -> Array:
        """The diagonal of M, which holds the inertias of the columns."""
        matrix, denominator = self.exact
        return quotients(np.array([matrix[j, j] for j in range(self.size)]), denominator)

    @cached_property
    def uncentred(self) -> Array:
        """The matrix P, in fractions, for the entries as they are in the table."""
        products, below = self._exact_products
        return quotients(products, below * self.rows.denominator)

    def times(self, vectors: Array) -> Array:
        """M times vectors of fractions. Two projections spare forming a long M (T6)."""
        if not self.is_short:
            return self.rows.T.project(self.rows.project(vectors))
        matrix, denominator = self.exact
        return as_array(matrix * as_matrix(vectors) / denominator)

    def rank(self) -> int:
        matrix = self.exact[0] if self.is_short else as_integer_matrix(self.rows.deviations())
        return int(matrix.rank())

    def modulo(self, prime: int) -> nmod_mat | None:
        """M modulo a prime below 2³⁰, or None if that divides one of its denominators."""
        total, totals = self.rows.grand_total, self.rows.column_totals
        if not all(number % prime for number in {total, *totals, *self.denominators}):
            return None
        inverse = np.frompyfunc(lambda number: pow(number, -1, prime), 1, 1)
        products = self._products(lambda above, below: above * inverse(below) % prime)
        left, right = (each % prime for each in self._centring)
        centring = (left * inverse(total**2) % prime).astype(np.int64) @ right.astype(np.int64)
        centred = ((products % prime).astype(np.int64) - centring) % prime
        matrix = centred * inverse(totals).astype(np.int64)[:, None] % prime
        return nmod_mat(matrix.tolist(), prime)

    def in_fixed_point(self, bits: int) -> Array:
        """A times 2^bits, with each entry off by less than ROUNDING_UNITS: one for each step."""
        total, totals = self.rows.grand_total, self.rows.column_totals
        # 1. Each weight is short by under 2^−more, and so P by under N²·2^−more.
        more = bits + 2 * total.bit_length()
        products = self._products(lambda above, below: (above << more) // below)
        i, j = np.triu_indices(self.size)
        centring = np.matmul(*self._centring)[i, j]
        centred = products[i, j].astype(object) * total**2 - (centring << more)
        # 2. Each root is short by under 2√N·2^−finer of itself, and no entry of A exceeds 1.
        finer = bits + total.bit_length() + 3
        roots = np.array([math.isqrt((1 << 2 * finer) // each) for each in totals], dtype=object)
        # 3. The division rounds down.
        scaled = (centred * roots[i] * roots[j]) >> (more + 2 * finer - bits)
        matrix = np.empty(products.shape, dtype=object)
        matrix[i, j] = matrix[j, i] = scaled // total**2
        return matrix

    @cached_property
    def _centring(self) -> tuple[Array, Array]:
        """Two thin matrices whose product is N²(P − H) = N(sCᵀ + Csᵀ) − (ΣR)CCᵀ.

        There, s is the sums of the columns of K.
        """
        rows, totals = self.rows, self.rows.column_totals
        sums = rows.counts.sum(axis=0).astype(object) * rows.grand_total
        left = np.column_stack([sums - rows.totals.sum() * totals, totals])
        return left, np.vstack([totals, sums])

    @cached_property
    def _exact_products(self) -> tuple[Array, int]:
        """The matrix P, as whole numbers and a denominator."""
        if self._lcm is not None:
            weights = self._numerators * (self._lcm // self.denominators)
            return weighted_products(self._counts, weights).astype(object), self._lcm
        return quotient_products(self.rows.dense, self.rows.totals, self.rows.dense)

    def _products(self, divide: Callable[[Array, Array | int], Array]) -> Array:
        """The matrix P, in the arithmetic in which `divide` makes whole numbers of fractions."""
        if self.is_short:
            return divide(*self._exact_products)
        return weighted_products(self._counts, divide(self._numerators, self.denominators))


def weighted_products(counts: Any, weights: Array) -> Array:
    """countsᵀ · diag(weights) · counts, exactly, for whole numbers ≥ 0.

    Floats add and multiply whole numbers exactly below 2⁵³, and far faster than long integers. So
    where the counts are small, the weights are taken a few bytes at a time, in floats.
    """
    floats, width = counts, 0
    if counts.max() < 2**26:
        floats = counts.astype(float)
        # No sum of products of two columns exceeds the largest sum of squares of one.
        width = (52 - int((floats * floats).sum(axis=0).max()).bit_length()) // 8 * 8
    if width <= 0:
        dense = counts if isinstance(counts, np.ndarray) else counts.toarray()
        weighted = as_integer_matrix(dense * _as_fmpz(weights)[:, None])
        return as_integers(as_integer_matrix(dense.T) * weighted)
    i, j = np.triu_indices(counts.shape[1])
    digits = []
    for shift in reversed(range(0, int(weights.max()).bit_length(), width)):
        part = ((weights >> shift) & (2**width - 1)).astype(float)
        products = floats.T @ (floats * part[:, None])
        digits.append((products if isinstance(products, np.ndarray) else products.toarray())[i, j])
    upper = digits[0].astype(np.int64) if len(digits) == 1 else from_digits(digits, width)
    total = np.empty((counts.shape[1],) * 2, dtype=upper.dtype)
    total[i, j] = total[j, i] = upper
    return total


def _without_row_factors(counts: Any) -> tuple[Array, Any]:
    """The greatest common divisor of each row, and the rows divided by theirs."""
    if isinstance(counts, np.ndarray):
        factors = np.maximum(np.gcd.reduce(counts, axis=1), 1)
        return factors, counts // factors[:, None]
    sizes = np.diff(counts.indptr)
    factors = np.ones(len(sizes), dtype=np.int64)
    factors[sizes > 0] = np.gcd.reduceat(counts.data, counts.indptr[:-1][sizes > 0])
    reduced = counts.copy()
    reduced.data //= np.repeat(factors, sizes)
    return factors, reduced


def _lcm_if_short(numbers: Array) -> int | None:
    common = 1
    for number in set(numbers):
        common = math.lcm(common, number)
        if common > SHORT:
            return None
    return common


def _as_fmpz(numbers: Array) -> Array:
    """Numbers as FLINT's integers, which its matrices take without a conversion each time."""
    return entrywise(fmpz, numbers)
