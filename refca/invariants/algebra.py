"""The rank, the polynomial and the multiplicities, held against elimination on whole numbers."""

import math
from fractions import Fraction
from itertools import dropwhile, pairwise

import numpy as np

from refca.invariants.checked import CheckedResult, Equations
from refca.tables.entries import Array

PRIMES = 2**61 - 1, 2**89 - 1, 2**107 - 1, 2**127 - 1
POINT = 1_000_003  # a wrong polynomial is all but sure to have a wrong value at any point


def rank(checked: CheckedResult) -> Equations:
    """rank = rank(K) − 1, which is at most min(n, p) − 1"""
    found = checked.result.rank
    if found is not None and checked.is_thorough:
        expected = matrix_rank(checked.counts) - 1
        # Floats leave out an axis that is within rounding of 0. Reconstitution bounds its size.
        yield found == expected if checked.is_exact else found <= expected


def block_rank(checked: CheckedResult) -> Equations:
    """the rank is that of the active residuals"""
    found = checked.result.rank
    if found is not None and checked.is_thorough:
        expected = matrix_rank(checked.deviations)
        yield expected <= checked.result.problem.most_axes
        yield found == expected if checked.is_exact else found <= expected


def matrix_rank(counts: Array) -> int:
    """The rank of a matrix of integers. A full rank already shows modulo a prime, quickly."""
    prime = 2_147_483_647  # the square of a smaller number fits an int64
    least = _pivots((counts % prime).astype(np.int64), prime)
    return least if least in counts.shape else _pivots(counts, None)


def _pivots(matrix: Array, prime: int | None) -> int:
    count, previous = 0, 1
    while matrix.any():
        i, j = np.unravel_index(np.argmax(matrix != 0), matrix.shape)
        pivot = matrix[i, j]
        minors = np.delete(matrix * pivot - np.outer(matrix[:, j], matrix[i]), j, axis=1)
        matrix = minors % prime if prime else minors // previous  # Bareiss: the division is exact
        count, previous = count + 1, pivot
    return count


def polynomial(checked: CheckedResult) -> Equations:
    """the polynomial is det(x − S*), and its roots are the λ"""
    coefficients = checked.polynomial
    if coefficients is None:
        return
    yield len(coefficients) - 1 == checked.result.rank
    yield coefficients[0] > 0 and math.gcd(*coefficients) == 1
    prime = _prime_for(checked.counts)
    value = sum(c * pow(POINT, k, prime) for k, c in enumerate(reversed(coefficients)))
    null_roots = min(checked.deviations.shape) - (len(coefficients) - 1)
    determinant = _characteristic_value(checked, prime)
    yield (value * POINT**null_roots - coefficients[0] * determinant) % prime == 0
    if checked.has_all_axes and len(coefficients) > 1:
        product = Fraction(abs(coefficients[-1]), coefficients[0])
        yield checked.eigenvalues.prod(), product


def _prime_for(counts: Array) -> int:
    margins = {counts.sum(), *counts.sum(axis=0), *counts.sum(axis=1)}
    return next(prime for prime in PRIMES if all(total % prime for total in margins))


def _characteristic_value(checked: CheckedResult, prime: int) -> int:
    """det(POINT − S*) modulo a prime, on the shorter side, by D6 and Gauss's elimination."""
    inverse = np.frompyfunc(lambda number: pow(number, -1, prime), 1, 1)
    deviations, (rows, columns) = checked.deviations % prime, checked.margins
    if len(rows) < len(columns):
        deviations, rows, columns = deviations.T, columns, rows
    centred = (deviations.T * inverse(rows) % prime) @ deviations
    centred = centred * inverse(columns * checked.counts.sum() ** 2)
    matrix, determinant = (np.identity(len(columns), dtype=object) * POINT - centred) % prime, 1
    while len(matrix):
        i = int(np.argmax(matrix[:, 0] != 0))
        pivot, others = matrix[i], np.delete(matrix, i, axis=0)
        if not pivot[0]:
            return 0
        determinant = determinant * pivot[0] * (-1) ** i % prime
        matrix = (others[:, 1:] - np.outer(others[:, 0] * inverse(pivot[0]), pivot[1:])) % prime
    return determinant


def multiplicities(checked: CheckedResult) -> Equations:
    """an eigenvalue comes as often as its multiplicity says"""
    sizes, sigma = checked.result.multiplicities.dropna().tolist(), checked.sigma
    start = 0
    while start < len(sizes):
        tie = range(start, start + max(sizes[start], 1))
        yield all(size == len(tie) for size in sizes[tie.start : tie.stop])
        for first, second in pairwise(sigma[tie.start : tie.stop]):
            yield first, second, checked.top
        start = tie.stop
    if sizes and checked.result.rank is not None:
        yield start <= checked.result.rank
    if checked.polynomial and checked.has_all_axes and all(sizes):
        # No rounding could tell a tie from a near tie. The polynomial's distinct roots do.
        yield sum(Fraction(1, size) for size in sizes) == _distinct_roots(checked.polynomial)


def _distinct_roots(coefficients: tuple[int, ...]) -> int:
    """The degree of P less that of gcd(P, P′), by Euclid's algorithm modulo a prime."""
    prime, degree = next(p for p in reversed(PRIMES) if coefficients[0] % p), len(coefficients) - 1
    first = [c % prime for c in coefficients]
    second = [c * (degree - k) % prime for k, c in enumerate(coefficients[:-1])]
    while second:
        while len(first) >= len(second):
            factor = first[0] * pow(second[0], -1, prime)
            head = [(a - factor * b) % prime for a, b in zip(first, second, strict=False)]
            first = head[1:] + first[len(second) :]
        first, second = second, list(dropwhile(lambda c: not c, first))
    return degree - (len(first) - 1)
