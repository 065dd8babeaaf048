"""What no interval can tell: the rank, and which eigenvalues are rational or repeated.

A rational eigenvalue is a root of the characteristic polynomial modulo every prime. So if the
rational eigenvalues that are known account for all the roots modulo one prime, there is no other.
Most tables have none, and a few primes show it. The polynomial itself is far slower to compute, and
is needed only where the primes leave a doubt.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np
from flint import arb, ctx, fmpq, fmpz_poly, nmod_poly

from refca.exact.arithmetic import Undecided, as_fmpq, entrywise
from refca.exact.cost import Deadline
from refca.exact.cross_product import CrossProduct
from refca.exact.polynomial import eigenvalue_polynomial, primes_below
from refca.exact.subspaces import guessed_span
from refca.tables.entries import Array

MOST_PRIMES = 30  # one prime in three settles a typical table, so these fail one in a million
PRIMES_BEFORE_SEARCH = 4
FLOAT_BITS = 100  # of the matrix from which floats guess the rational eigenvalues
LARGEST_DENOMINATOR = 10**10  # a float and a residue together can tell no more
FLOAT_ERROR = 1e-9  # of an eigenvalue or an eigenvector in floats, at a generous guess


class Algebra:
    """The rank and the roots of the matrix M. `blocks` gives each row's and column's block."""

    def __init__(
        self,
        product: CrossProduct,
        most_axes: int,
        deadline: Deadline,
        blocks: tuple[Array, Array] | None = None,
    ) -> None:
        self._product, self._most_axes, self._deadline = product, most_axes, deadline
        self._blocks = blocks
        self._known_residues: dict[int, nmod_poly | None] = {}  # by prime

    @cached_property
    def rank(self) -> int:
        """The rank of M. Modulo a prime it may seem smaller than it is, but never larger."""
        if self._blocks is not None:
            return self._ones + sum(block.rank for block in self._of_blocks)
        coefficients = next(self._residues()).coeffs()
        nullity = next(power for power, c in enumerate(coefficients) if int(c))
        if self._product.size - nullity == self._most_axes:
            return self._most_axes
        return self._product.rank()

    def eigenvalue_in(self, interval: arb, count: int) -> fmpq | arb:
        """The eigenvalue in an interval, as a fraction if it is one.

        It raises `Undecided` unless it proves that this eigenvalue is repeated `count` times.
        """
        low, high = _ends(interval)
        for value, multiplicity in self.rational_eigenvalues.items():
            if low <= value <= high:
                if multiplicity != count:
                    raise Undecided
                return value
        if count > 1 and (self._has_no_irrational_tie or self.factor_of(interval)[1] != count):
            raise Undecided
        return interval

    @cached_property
    def rational_eigenvalues(self) -> dict[fmpq, int]:
        """Every eigenvalue that is a fraction other than 0, with its multiplicity."""
        if self._blocks is not None:
            each = (Counter(block.rational_eigenvalues) for block in self._of_blocks)
            return sum(each, Counter({fmpq(1): self._ones}))
        if self._rational_by_primes is not None:
            return self._rational_by_primes
        return {fmpq(-f[0], f[1]): times for f, times in self.factors if f.degree() == 1}

    @property
    def needs_polynomial(self) -> bool:
        """Whether primes fail to tell which eigenvalues are rational or repeated."""
        if self._blocks is not None:
            return any(block.needs_polynomial for block in self._of_blocks)
        return self._rational_by_primes is None

    # A table of several blocks has their eigenvalues, and 1 for each block but one (T4).

    @property
    def _ones(self) -> int:
        return 0 if self._blocks is None else int(self._blocks[1].max())

    @cached_property
    def _of_blocks(self) -> list[Algebra]:
        """The algebra of each block that has an axis, as a table of its own."""
        assert self._blocks is not None
        found = []
        for number in np.flatnonzero(np.minimum(*map(np.bincount, self._blocks)) > 1):
            rows, columns = (np.flatnonzero(side == number) for side in self._blocks)
            product = CrossProduct(self._product.rows.block(rows, columns))
            found.append(Algebra(product, min(len(rows), len(columns)) - 1, self._deadline))
        return found

    # Modulo primes

    def _residues(self) -> Iterator[nmod_poly]:
        """det(x − M) modulo one prime after another."""
        for prime in primes_below(2**26):
            if prime not in self._known_residues:
                matrix = self._product.modulo(prime)
                self._known_residues[prime] = None if matrix is None else matrix.charpoly()
            if (residue := self._known_residues[prime]) is not None:
                yield residue

    def _without(self, residue: nmod_poly, roots: dict[fmpq, int]) -> nmod_poly:
        """A residue divided by its null roots, and by rational ones with their multiplicities."""
        prime, nulls = residue.modulus(), {fmpq(0): self._product.size - self.rank}
        for root, times in (roots | nulls).items():
            residue //= nmod_poly([-root.p, root.q], prime) ** times
        return residue

    @cached_property
    def _rational_by_primes(self) -> dict[fmpq, int] | None:
        """The rational eigenvalues, or None unless a prime proves that there is no other."""
        if self.rank < 2:
            return None if self.rank else {}
        found, residues = dict[fmpq, int](), list[nmod_poly]()
        for residue in islice(self._residues(), MOST_PRIMES):
            residues.append(residue)
            if _has_no_root_or_tie(self._without(residue, found)):
                return found
            if len(residues) == PRIMES_BEFORE_SEARCH:
                found = self._search([self._without(each, {}) for each in residues])
                rests = [self._without(each, found) for each in residues]
                if any(map(_has_no_root_or_tie, rests)):
                    return found
                if not any(map(_is_squarefree, rests)):  # a tie shows modulo every prime
                    break
        return None

    def _search(self, residues: list[nmod_poly]) -> dict[fmpq, int]:
        """Rational eigenvalues that floats suggest, each proven by so many exact eigenvectors."""
        matrix = self._product.in_fixed_point(FLOAT_BITS).astype(float) / 2.0**FLOAT_BITS
        values, vectors = np.linalg.eigh(matrix)
        prime, found = residues[0].modulus(), {}
        guesses = {
            _fraction_near(value, int(root), prime)
            for root, _ in residues[0].roots()
            for value in np.unique(values.round(15))
        }
        for guess in guesses:
            is_near = abs(values - float(guess)) < FLOAT_ERROR * values[-1]
            if is_near.any() and all(_has_root(each, guess) for each in residues):
                found[guess] = self._proven_multiplicity(guess, vectors[:, is_near])
        return {value: times for value, times in found.items() if times and value}

    def _proven_multiplicity(self, value: fmpq, vectors: Array) -> int:
        """How many the float eigenvectors of A are, if exact ones lie near them; and else 0."""
        totals = self._product.rows.column_totals
        with ctx.workprec(FLOAT_BITS):
            roots = np.array([[arb(total).sqrt()] for total in totals])
            intervals = entrywise(lambda entry: arb(entry, FLOAT_ERROR), vectors) / roots
            try:
                basis, _ = guessed_span(intervals, totals)
            except Undecided:
                return 0
        return basis.shape[1] if (self._product.times(basis) == basis * value).all() else 0

    @cached_property
    def _has_no_irrational_tie(self) -> bool:
        """Whether a prime proves that no irrational eigenvalue is repeated."""
        residues = islice(self._residues(), PRIMES_BEFORE_SEARCH)
        return any(_is_squarefree(self._without(r, self.rational_eigenvalues)) for r in residues)

    @cached_property
    def is_irreducible(self) -> bool:
        """Whether primes prove that the polynomial has no factor, and a degree of 2 or more.

        The degree of a factor would be, for every prime, a sum of degrees of factors modulo it.
        """
        if self._blocks is not None or self._rational_by_primes != {}:
            return False
        possible = set(range(1, self.rank))
        for residue in islice(self._residues(), MOST_PRIMES):
            factors = self._without(residue, {}).factor()[1]
            possible &= _sums([f.degree() for f, times in factors for _ in range(times)])
            if not possible:
                return self.rank > 1
        return False

    # From the polynomial itself

    @cached_property
    def polynomial(self) -> fmpz_poly:
        return eigenvalue_polynomial(self._product, self._deadline)

    @cached_property
    def factors(self) -> list[tuple[fmpz_poly, int]]:
        """The irreducible factors of the polynomial, each with its multiplicity."""
        return [(self.polynomial, 1)] if self.is_irreducible else self.polynomial.factor()[1]

    def factor_of(self, eigenvalue: fmpq | arb) -> tuple[fmpz_poly, int]:
        """The irreducible factor that has an eigenvalue as its root, and its multiplicity."""
        if isinstance(eigenvalue, fmpq):
            return fmpz_poly([-eigenvalue.p, eigenvalue.q]), self.rational_eigenvalues[eigenvalue]
        low, high = _ends(eigenvalue)
        for factor, multiplicity in self.factors:
            if factor(low) * factor(high) <= 0:
                return factor, multiplicity
        raise Undecided


def _ends(interval: arb) -> tuple[fmpq, fmpq]:
    middle, radius = as_fmpq(interval.mid()), as_fmpq(interval.rad())
    return middle - radius, middle + radius


def _fraction_near(value: float, residue: int, prime: int) -> fmpq:
    """The simplest fraction that lies near a float and has this residue modulo a prime.

    Such a fraction is residue − prime·t, where t is a fraction with the same denominator. The float
    gives t with an error that is `prime` times smaller than its own.
    """
    t = ((residue - Fraction(value)) / prime).limit_denominator(LARGEST_DENOMINATOR)
    return residue - prime * fmpq(t.numerator, t.denominator)


def _has_root(residue: nmod_poly, root: fmpq) -> bool:
    return (residue % nmod_poly([-root.p, root.q], residue.modulus())).degree() < 0


def _has_no_root_or_tie(residue: nmod_poly) -> bool:
    """Whether a residue is squarefree, and shares no root with xᵖ − x, which has them all."""
    x = nmod_poly([0, 1], residue.modulus())
    every_root = x.pow_mod(residue.modulus(), residue) - x
    return residue.gcd(every_root).degree() == 0 and _is_squarefree(residue)


def _is_squarefree(residue: nmod_poly) -> bool:
    return residue.gcd(residue.derivative()).degree() == 0


def _sums(numbers: list[int]) -> set[int]:
    """The sums of all the subsets."""
    sums = {0}
    for number in numbers:
        sums |= {total + number for total in sums}
    return sums
