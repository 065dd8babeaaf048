"""The integer polynomial whose roots are the eigenvalues (T14)."""

import math
from collections.abc import Iterator
from itertools import count

from flint import fmpz, fmpz_mat, fmpz_poly, nmod_mat


def eigenvalue_polynomial(matrix: fmpz_mat, denominator: int, multiplier: int) -> fmpz_poly:
    """det(x − matrix/denominator), without its null roots and scaled to coprime integers.

    `multiplier` must clear its denominators. As the roots lie in [0, 1], the coefficients are then
    integers below multiplier · 2^size, which their residues modulo enough primes determine.
    """
    size = matrix.nrows()
    bound = multiplier << (size + 1)
    residues = []
    covered = 1
    for prime in _primes():
        if denominator % prime:
            scaled = nmod_mat(matrix, prime) * pow(denominator, -1, prime)
            residue = scaled.charpoly() * (multiplier % prime)
            residues.append((fmpz_poly([int(c) for c in residue.coeffs()]), fmpz(prime)))
            covered *= prime
            if covered > bound:
                break
    combined, modulus = _chinese_remainder(residues)
    half = modulus // 2
    coefficients = [(c + half) % modulus - half for c in combined.coeffs()]
    nullity = next(power for power, c in enumerate(coefficients) if c)
    polynomial = fmpz_poly(coefficients[nullity:])
    return polynomial // polynomial.content()


def common_denominator(totals: list[int], size: int) -> int:
    """A multiple of what these margins put in the denominator of a minor of at most this size."""
    return math.gcd(math.prod(totals), math.lcm(*totals) ** min(size, len(totals)))


def _primes() -> Iterator[int]:
    return (odd for odd in count(2**59 - 1, -2) if fmpz(odd).is_prime())


def _chinese_remainder(residues: list[tuple[fmpz_poly, fmpz]]) -> tuple[fmpz_poly, fmpz]:
    """A polynomial with the given residue for each modulus, and the product of the moduli."""
    if len(residues) == 1:
        return residues[0]
    half = len(residues) // 2
    (a, m), (b, n) = _chinese_remainder(residues[:half]), _chinese_remainder(residues[half:])
    inverse = pow(m, -1, n)
    return a + fmpz_poly([c * inverse % n for c in (b - a).coeffs()]) * m, m * n
