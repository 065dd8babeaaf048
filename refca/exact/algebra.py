"""What no interval can tell: the rank, and which eigenvalues are rational or repeated.

Nearly always the polynomial of the eigenvalues is irreducible, so that none is either. A few primes
prove that. Only otherwise, or when it is asked for, is the polynomial itself computed.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from flint import fmpz_poly, nmod_poly

from refca.exact.cost import Deadline
from refca.exact.cross_product import CrossProduct
from refca.exact.polynomial import eigenvalue_polynomial, primes_below

MOST_PRIMES = 30  # a typical polynomial needs five, and one in a million needs more than this


class Algebra:
    """The rank of the matrix M, and the factors of its characteristic polynomial."""

    def __init__(self, product: CrossProduct, most_axes: int, deadline: Deadline) -> None:
        self._product, self._most_axes, self._deadline = product, most_axes, deadline

    @cached_property
    def rank(self) -> int:
        """The rank of M. Modulo a prime it may seem smaller than it is, but never larger."""
        coefficients = self._first_residue.coeffs()
        nullity = next(power for power, c in enumerate(coefficients) if int(c))
        if self._product.size - nullity == self._most_axes:
            return self._most_axes
        return self._product.rank()

    @cached_property
    def is_irreducible(self) -> bool:
        """Whether primes prove that the polynomial has no factor, and a degree of 2 or more.

        The degree of a factor would be, for every prime, a sum of degrees of factors modulo it.
        """
        null_roots, special = self._product.size - self.rank, 0
        possible = set(range(1, self.rank))
        for residue in islice(chain([self._first_residue], self._residues), MOST_PRIMES):
            reduced = nmod_poly([int(c) for c in residue.coeffs()[null_roots:]], residue.modulus())
            factors = reduced.factor()[1]
            possible &= _sums([f.degree() for f, times in factors for _ in range(times)])
            # A tie, or the eigenvalue 1, shows modulo every prime. By chance, it hardly ever does.
            special += any(times > 1 for _, times in factors) or int(reduced(1)) == 0
            if not possible or special == 2:
                break
        return self.rank > 1 and not possible

    @cached_property
    def polynomial(self) -> fmpz_poly:
        return eigenvalue_polynomial(self._product, self._deadline)

    @cached_property
    def factors(self) -> list[tuple[fmpz_poly, int]]:
        """The irreducible factors of the polynomial, each with its multiplicity."""
        return [(self.polynomial, 1)] if self.is_irreducible else self.polynomial.factor()[1]

    @cached_property
    def _first_residue(self) -> nmod_poly:
        return next(self._residues)

    @cached_property
    def _residues(self) -> Iterator[nmod_poly]:
        """det(x − M) modulo one prime after another."""
        matrices = map(self._product.modulo, primes_below(2**26))
        return (matrix.charpoly() for matrix in matrices if matrix is not None)


def _sums(numbers: list[int]) -> set[int]:
    """The sums of all the subsets."""
    sums = {0}
    for number in numbers:
        sums |= {total + number for total in sums}
    return sums
