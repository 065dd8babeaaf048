"""Nothing that the exact back-end guesses is trusted, and what it proves holds at any precision."""

from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from flint import arb, ctx, fmpq

from refca import LimitError, analyze
from refca.digits import significant
from refca.exact import arithmetic, axes, cost, solution
from refca.exact.polynomial import primes_below
from tests.witness import assert_agrees_with_definitions, context, real, textbook

pytestmark = pytest.mark.clause("A1")

PENTAGON = np.array([np.roll([5, 1, 0, 0, 1], shift) for shift in range(5)], dtype=object)
TABLES = {
    "ordinary": np.random.RandomState(0).poisson(6, (7, 5)),
    "tied": PENTAGON,
    "nearly tied": PENTAGON * 10**30 + np.eye(5, dtype=int)[0] * np.eye(5, dtype=int)[1, :, None],
    "rational": np.kron([[3, 1], [1, 2]], [[4, 1], [1, 4]]),
}


def taken(guess, order):
    return replace(guess, values=guess.values[order], vectors=guess.vectors[:, order])


def mixed(guess, bits):
    vectors = guess.vectors.copy()
    vectors[:, 0] += vectors[:, -1] >> bits
    return replace(guess, vectors=vectors)


WRONG_GUESSES = {
    "the first axis is missed": lambda guess: taken(guess, slice(1, None)),
    "an axis comes twice": lambda guess: taken(guess, [0, 0, *range(2, len(guess.values))]),
    "the axes are reversed": lambda guess: taken(guess, slice(None, None, -1)),
    "values and vectors do not match": lambda guess: replace(guess, values=guess.values[::-1]),
    "a value is a little off": lambda guess: replace(
        guess, values=guess.values * 2**90 // (2**90 + 1)
    ),
    "two vectors are mixed": lambda guess: mixed(guess, 1),
    "two vectors are slightly mixed": lambda guess: mixed(guess, 100),
    "a vector is 0": lambda guess: replace(guess, vectors=guess.vectors * 0),
}


@pytest.mark.parametrize("kept", [None, 2])
@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("fault", WRONG_GUESSES)
def test_a_wrong_guess_only_costs_another_try(monkeypatch, fault, kind, kept):
    refine, tries = axes.refine, count()

    def wrong_at_first(matrix, wanted, *more):
        if next(tries) >= 2:
            return refine(matrix, wanted, *more)
        return WRONG_GUESSES[fault](refine(matrix, wanted + (wanted < 3), *more))

    monkeypatch.setattr(axes, "refine", wrong_at_first)
    assert_agrees_with_definitions(analyze(TABLES[kind], axes=kept))


@pytest.mark.parametrize("noise", [1e-6, 1])
def test_a_guess_that_stays_wrong_ends_in_a_refusal(monkeypatch, noise):
    eigh, draw = np.linalg.eigh, np.random.RandomState(0)
    monkeypatch.setattr(np.linalg, "eigh", lambda a: eigh(a + noise * draw.rand(*a.shape)))
    result = analyze(TABLES["ordinary"])
    monkeypatch.setattr(cost, "MAX_SECONDS", 0.2)
    with pytest.raises(LimitError, match="past the exact back-end's limit"):
        list(result.eigenvalues)


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("bits", [10, 25, 60])
def test_what_is_proven_at_a_low_precision_is_true(monkeypatch, kind, bits):
    """With no spare bits, an interval that was too narrow would let a wrong digit through."""
    monkeypatch.setattr("refca.exact.proven.proven_digits", lambda digits: digits)
    monkeypatch.setattr(solution, "SPARE_BITS", 0)
    monkeypatch.setattr(solution, "SPARE_PER_DOUBLING", 0)
    digits = bits * 3 // 10
    assert_agrees_with_definitions(analyze(TABLES[kind], digits=digits), digits)


@pytest.mark.clause("T14")
def test_a_prime_that_divides_a_margin_is_passed_over():
    small, large = next(primes_below(2**26)), next(primes_below(2**59))
    table = [[small - 3, 1, 2], [5, large - 9, 4], [1, 3, 9]]
    result, mp = analyze(table), context(120)
    assert_agrees_with_definitions(result)
    a, b, c = result.polynomial
    first, second = textbook(mp, table)[0][:2] ** 2
    assert (
        abs(real(mp, [Fraction(-b, a), Fraction(c, a)]) - [first + second, first * second]).max()
        < 1e-100
    )


@pytest.mark.clause("D4")
def test_a_quantile_that_is_not_enclosed_is_not_returned(monkeypatch):
    with ctx.workprec(60):
        true = -2 * arb(fmpq(1, 20)).log()
        assert arithmetic.quantile(fmpq(1, 20), 2).overlaps(true)
        for factor in 0.999999, 1.000001:
            monkeypatch.setattr(
                arithmetic, "_newton", lambda *_, factor=factor: true.mid() * factor
            )
            assert not arithmetic.quantile(fmpq(1, 20), 2).is_finite()


@pytest.mark.clause("D12")
@pytest.mark.parametrize("side", [-1, 1])
def test_the_sign_rule_is_decided_however_near_its_threshold(side):
    """Row 0 contributes r₁/N = 1/(2π) ± 10⁻⁹⁹, and row 1 lies on the other side of the origin."""
    with ctx.workprec(400):
        second = int((arb(10**100) / (2 * arb.pi())).floor().unique_fmpz()) + 10 * side
    result = analyze([[10**100 - second, 0], [0, second]], digits=1)
    assert result.rows.standard[1][0] * side > 0


def test_equal_irrational_values_are_equal():
    """A symmetric table has the same map for its rows and its columns, which two routes find."""
    draw = np.random.RandomState(2).poisson(6, (6, 6))
    result = analyze(draw + draw.T + 40 * np.eye(6, dtype=int))
    assert result.rows.principal.to_numpy().tolist() == result.columns.principal.to_numpy().tolist()
    assert result.cumulative_shares[5] == 1


def test_an_irrational_value_takes_a_format():
    value = analyze([[3, 1], [1, 2]]).rows.principal[1][0]  # 5√3/24
    assert (f"{value:.3f}", f"{value:.1%}", f"{value}") == ("0.361", "36.1%", str(value))


@pytest.mark.parametrize("excess", [-3, -1, 1, 3, 60])
def test_a_value_just_under_a_half_is_rounded_once(excess):
    """σ is |ad − bc| over the root of the margins' product, which is near 1/4."""
    (a, b), (c, d) = table = [[5 * 10**11, 3 * 10**11 + excess], [3 * 10**11, 5 * 10**11 + 1]]
    is_under = 16 * (a * d - b * c) ** 2 < (a + b) * (c + d) * (a + c) * (b + d)
    value = analyze(table, digits=1).singular_values[1]
    assert significant(value, 1) == ("0.2" if is_under else "0.3")
