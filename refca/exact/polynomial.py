"""The integer polynomial whose roots are the eigenvalues (T14)."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import count

from flint import fmpz, fmpz_poly, nmod_mat

from refca.exact.cost import Deadline
from refca.exact.cross_product import CrossProduct


def eigenvalue_polynomial(product: CrossProduct, deadline: Deadline) -> fmpz_poly:
    """det(x − M), without its null roots and scaled to coprime integers.

    The roots lie in [0, 1]. So, times a number that clears their denominators, the coefficients are
    integers below that number times 2^size, which their residues modulo enough primes determine.
    """
    matrix, denominator = product.exact
    multiplier = _clearing_denominators(product)
    bound = multiplier << (product.size + 1)
    residues, covered = [], 1
    for prime in primes_below(2**59):
        deadline.check()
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


def _clearing_denominators(product: CrossProduct) -> int:
    """A multiple of the denominator of every minor of M.

    Such a denominator has N², column totals, and at most `size` row totals.
    """
    copies = Counter(product.denominators)
    of_every_row = math.prod(each ** min(times, product.size) for each, times in copies.items())
    of_rows = math.gcd(of_every_row, math.lcm(*copies) ** product.size)
    return int(of_rows * math.prod(product.rows.column_totals) * product.rows.grand_total**2)


def primes_below(power_of_two: int) -> Iterator[int]:
    return (odd for odd in count(power_of_two - 1, -2) if fmpz(odd).is_prime())


def _chinese_remainder(residues: list[tuple[fmpz_poly, fmpz]]) -> tuple[fmpz_poly, fmpz]:
    """A polynomial with the given residue for each modulus, and the product of the moduli."""
    if len(residues) == 1:
        return residues[0]
    half = len(residues) // 2
    (a, m), (b, n) = _chinese_remainder(residues[:half]), _chinese_remainder(residues[half:])
    inverse = pow(m, -1, n)
    return a + fmpz_poly([c * inverse % n for c in (b - a).coeffs()]) * m, m * n
