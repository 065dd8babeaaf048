"""The eigenvalues and eigenspaces of S*, for a table with no more columns than rows."""

import math
import random
from functools import cached_property

import numpy as np
from flint import arb, arb_mat, arb_poly, ctx, fmpq, fmpq_mat, fmpz, fmpz_mat, fmpz_poly

from refca.exact.polynomial import common_denominator, eigenvalue_polynomial
from refca.exact.profiles import Profiles, as_array, as_integer_matrix, weighted_products
from refca.exact.roots import Root, isolate


class Spectrum:
    """Works on M = S*ᵀ, whose eigenvectors are the columns' coordinates up to a factor (T3)."""

    def __init__(self, rows: Profiles) -> None:
        self.rows = rows
        self.size = len(rows.weights)

    @cached_property
    def matrix(self) -> tuple[fmpz_mat, int]:
        """M = diag(1/c) Kᵀ diag(1/r) K − 1cᵀ/N, as whole numbers and a denominator."""
        r, c, total = self.rows.totals, self.rows.weights, self.rows.total
        products, below = weighted_products(self.rows.counts, r, self.rows.counts)
        denominator = math.lcm(below * math.lcm(*c), total)
        big = np.frompyfunc(fmpz, 1, 1)
        whole = products * big(denominator // below // c)[:, None] - big(denominator // total * c)
        return as_integer_matrix(whole), denominator

    @cached_property
    def polynomial(self) -> fmpz_poly:
        margins = self.rows.totals.tolist(), self.rows.weights.tolist()
        multiplier = math.prod(common_denominator(totals, self.size) for totals in margins)
        return eigenvalue_polynomial(*self.matrix, multiplier)

    @cached_property
    def roots(self) -> list[Root]:
        return isolate(self.polynomial)

    def rational_eigenspace(self, eigenvalue: fmpq) -> fmpq_mat:
        """A basis of the kernel of M − λ, in columns."""
        whole, denominator = self.matrix
        shifted = as_array(whole * eigenvalue.q)
        shifted[np.diag_indices(self.size)] -= eigenvalue.p * denominator
        echelon, rank = fmpq_mat(as_integer_matrix(shifted)).rref()
        reduced = as_array(echelon)[:rank]
        pivots = [np.flatnonzero(row != 0)[0] for row in reduced]
        basis = np.identity(self.size, dtype=object)
        basis[pivots] -= reduced
        return fmpq_mat(np.delete(basis, pivots, axis=1).tolist())

    def irrational_eigenspaces(self, roots: list[Root]) -> list[arb_mat]:
        """For each root, a basis of its eigenspace in columns, to the working precision."""
        bits = ctx.prec
        extra = self._expected_loss(roots) if roots else 0
        while True:
            with ctx.workprec(bits + extra):
                spaces = self._filter(roots)
            spaces = [space * 1 for space in spaces]  # rounds to the working precision
            if all(_is_sharp(space, bits - 16) for space in spaces):
                return spaces
            extra *= 2

    @cached_property
    def _annihilator(self) -> fmpz_poly:
        """m, the polynomial with a simple root at each eigenvalue of M, 0 included: m(M) = 0."""
        repeated = self.polynomial.gcd(self.polynomial.derivative())
        return self.polynomial // repeated * fmpz_poly([0, 1])

    def _filter(self, roots: list[Root]) -> list[arb_mat]:
        """q(M)·b with q = m/(x − λ) keeps, of any vector b, only its part in λ's eigenspace."""
        if not roots:
            return []
        whole, denominator = self.matrix
        matrix, m = arb_mat(whole) / denominator, arb_poly(self._annihilator)
        quotients = arb_mat([(m // arb_poly([-root.value(), 1])).coeffs() for root in roots])
        # An unlucky b gives a ball around 0, and the next precision draws another one.
        # The sign rule then makes the result independent of b.
        draw = random.Random(ctx.prec)
        filtered = []
        for _ in range(max(root.multiplicity for root in roots)):
            b = arb_mat([[draw.getrandbits(30)] for _ in range(self.size)])
            krylov = []
            for _ in range(m.degree()):
                krylov.append(b.entries())
                b = matrix * b
            filtered.append((quotients * arb_mat(krylov)).tolist())
        return [
            arb_mat([vectors[k] for vectors in filtered[: root.multiplicity]]).transpose()
            for k, root in enumerate(roots)
        ]

    def _expected_loss(self, roots: list[Root]) -> int:
        """The bits that cancel in q(M)·b: its terms are as large as q(−‖M‖), its value is q(λ)."""
        whole, denominator = self.matrix
        m = arb_poly(self._annihilator)
        norm = arb(max(sum(map(abs, row)) for row in whole.tolist())) / denominator
        with ctx.workprec(ctx.prec + 4 * m.degree()):
            slope = m.derivative()
            smallest = min(slope(root.value()).mid().abs_upper() for root in roots)
        cancellation = abs(m(-norm) / norm / smallest).mid()
        return 32 + (int(float((1 + cancellation).log_base(2))) if smallest > 0 else 0)


def _is_sharp(space: arb_mat, bits: int) -> bool:
    """Whether each column is known to this many bits of its length."""
    squares = space.transpose() * space
    return all(squares[k, k].rel_accuracy_bits() >= bits for k in range(space.ncols()))
