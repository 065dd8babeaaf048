"""The χ² test of a result, held against a series that neither back-end uses."""

from typing import Any

from mpmath import MPContext

from refca.digits import as_fraction
from refca.invariants.subject import Equations, Subject

LEVEL = 20  # the critical value is that at one in so many
SMALLEST_FLOAT = 1e-300


def chi2_test(subject: Subject) -> Equations:
    """the p-value and the critical value are the χ² law's"""
    result, mp = subject.result, MPContext()
    # The tail falls like e^(−χ²/2), so each digit of χ² before the point takes one after it.
    mp.dps = (result.digits or 17) + 20 + int(result.chi2).bit_length() // 3
    tolerance = _number(mp, result.tolerance)
    for statistic, given in (
        (result.chi2, _number(mp, result.p_value)),
        (result.critical_value(), mp.one / LEVEL),
    ):
        x = _number(mp, statistic)
        tail = _upper_tail(mp, x, result.dof)
        if subject.is_exact:
            allowed = tolerance * tail
        else:
            allowed = tolerance * tail * (1 + x + result.dof) + SMALLEST_FLOAT
        yield bool(abs(given - tail) <= allowed)


def _number(mp: MPContext, value: Any) -> Any:
    if hasattr(value, "_mpf_"):
        return mp.make_mpf(value._mpf_)
    numerator, denominator = as_fraction(value).as_integer_ratio()
    return mp.mpf(numerator) / denominator


def _upper_tail(mp: MPContext, x: Any, dof: int) -> Any:
    """With y = x/2, the tail grows by t(a) = yᵃe⁻ʸ/Γ(a + 1) from 2a degrees of freedom to 2a + 2.

    The terms are added on the side of dof/2 where they fall.
    """
    y, a = x / 2, mp.mpf(dof) / 2
    if not y:
        return mp.one
    term, total = mp.exp(a * mp.log(y) - y - mp.loggamma(a + 1)), mp.zero
    if y < a:
        while term > total * mp.eps:
            total, a = total + term, a + 1
            term *= y / a
        return 1 - total
    while a >= 1 and term > total * mp.eps:
        term *= a / y
        total, a = total + term, a - 1
    return total + mp.erfc(mp.sqrt(y)) if a == 0.5 else total
