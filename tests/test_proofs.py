"""The steps on which the exact back-end's proofs rest, at precisions too low to hide a mistake."""

import numpy as np
import pytest
from flint import arb, arb_mat, ctx, fmpq, fmpz_mat, fmpz_poly

from refca.exact import chi2, eigenvectors, spectrum
from refca.exact.polynomial import _primes, eigenvalue_polynomial
from refca.exact.profiles import Profiles
from refca.exact.proof import Prover
from refca.exact.roots import isolate

pytestmark = pytest.mark.clause("A1")


@pytest.mark.parametrize("error", [1e-3, 1e-9])
def test_the_balls_hold_an_eigenvector_however_poor_the_guess(monkeypatch, error):
    search = eigenvectors._inverse_iteration

    def poor_search(*arguments):
        found = search(*arguments)
        return found / abs(found).max(axis=0) + [[error], [-2 * error], [3 * error]]

    monkeypatch.setattr(eigenvectors, "_inverse_iteration", poor_search)
    matrix = arb_mat([[5, 0, 0], [0, 2, 0], [0, 0, 1]]) / 1024
    eigenvalues, gaps = (np.array([arb(x) / 1024 for x in each]) for each in ([5, 2, 1], [3, 1, 1]))
    balls = eigenvectors.eigenvectors(matrix, eigenvalues, gaps)
    for (i, k), ball in np.ndenumerate(balls):
        assert ball.contains(0) == (i != k)
        assert ball.rad() < 20 * error


def test_each_eigenvector_is_enclosed_with_its_own_gap(monkeypatch):
    asked = []
    monkeypatch.setattr(
        spectrum,
        "eigenvectors",
        lambda *given: asked.append(given) or eigenvectors.eigenvectors(*given),
    )
    counts = np.array(
        [[14, 2, 5, 1], [45, 20, 26, 10], [8, 40, 8, 16], [12, 19, 12, 32], [5, 1, 17, 7]]
    )
    a, b, c = 0.2266831272, 0.1029613902, 0.0383746652  # the course's eigenvalues
    for count in 1, 2, 3:
        rows = Profiles(counts.astype(object), counts.sum(axis=0).astype(object))
        spectrum.Spectrum(rows).eigenspaces(count)
        assert list(map(float, asked[-1][2])) == pytest.approx([a - b, b - c, c][:count], abs=1e-9)
    assert len(asked) == 3  # an ordinary table needs no second try


@pytest.mark.parametrize("bits", [5, 20, 200])
@pytest.mark.parametrize("power", [1, 4, 40])
def test_a_root_lies_in_its_ball(bits, power):
    """The roots are (1 ± √2/10^power)/2, and 1/2 twice, and 1."""
    x = fmpz_poly([0, 1])
    roots = isolate((100**power * (2 * x - 1) ** 2 - 2) * (2 * x - 1) ** 2 * (x - 1))
    assert [root.multiplicity for root in roots] == [1, 1, 2, 1]
    with ctx.workprec(bits):
        one, above, half, below = (root.value() for root in roots)
    assert (one, half) == (1, fmpq(1, 2))
    with ctx.workprec(2000):
        for ball, sign in (above, 1), (below, -1):
            assert ball.contains((1 + sign * arb(2).sqrt() / 10**power) / 2)
            assert ball.rel_accuracy_bits() >= bits - 3


def test_a_prime_that_divides_the_denominator_is_passed_over():
    prime = next(_primes())
    assert eigenvalue_polynomial(fmpz_mat([[3]]), prime, prime) == fmpz_poly([-3, prime])


@pytest.mark.parametrize("bits", range(50, 60))
def test_enough_primes_are_taken(bits):
    """(x − 1)⁶ times a multiplier has coefficients 20 times as large as that."""
    identity = fmpz_mat(np.identity(6, dtype=int).tolist())
    assert eigenvalue_polynomial(identity, 1, 2**bits - 1) == fmpz_poly([-1, 1]) ** 6


def test_a_quantile_that_is_not_enclosed_is_not_returned(monkeypatch):
    with ctx.workprec(60):
        true = -2 * arb(fmpq(1, 20)).log()
        assert chi2.quantile(fmpq(1, 20), 2).overlaps(true)
        for factor in 0.999999, 1.000001:
            monkeypatch.setattr(chi2, "_newton", lambda *_, factor=factor: true.mid() * factor)
            assert not chi2.quantile(fmpq(1, 20), 2).is_finite()


@pytest.mark.parametrize("lost", [0, 90, 130, 700])
@pytest.mark.parametrize("size", [1, 10**-15])
def test_the_precision_rises_until_the_digits_are_proven(lost, size):
    def formula():
        noise = arb(0, arb(2) ** (lost - ctx.prec))
        return np.array([arb(size) / 3 + noise, noise])

    third, zero = Prover(10, 1000)(formula)
    assert abs(third.context.fmul(third, 3, exact=True) - size) < 1e-20 * size
    assert zero == 0


def test_a_value_is_taken_for_zero_only_far_below_its_scale():
    def formula():
        return np.array([arb(2) ** -100 + arb(0, arb(2) ** (35 - ctx.prec))])

    prove = Prover(10, 1000)  # 20 digits and 1000² make 87 bits, and the first try has 40 more
    assert prove(formula)[0] == 0
    assert prove(formula, lambda: fmpq(1, 1000))[0] == 2.0**-100
    assert Prover(10, 10**5)(formula)[0] == 2.0**-100
