"""The χ² test of a result, held against a series that neither back-end uses."""

from fractions import Fraction

from mpmath import MPContext, mpf

from refca.digits import as_fraction
from refca.invariants.checked import CheckedResult, Equations
from refca.results.solution import Number

LEVEL = 20  # the critical value is that at one in so many
MOST_AXES = 4
SMALLEST_FLOAT = 1e-300


def chi2_test(checked: CheckedResult) -> Equations:
    """the p-value and the critical value are the χ² law's"""
    result = checked.result
    yield _is_tail(checked, result.p_value, result.chi2, result.dof)
    yield _is_tail(checked, Fraction(1, LEVEL), result.critical_value(), result.dof)


def axis_tests(checked: CheckedResult) -> Equations:
    """the first axes' p-values are the χ² law's"""
    result, (n, p) = checked.result, checked.result.problem.shape
    total, rest = as_fraction(result.total), as_fraction(result.total_inertia)
    for k, given in enumerate(result.axis_p_values.iloc[:MOST_AXES], 1):
        # The statistic is known only as well as the eigenvalues that were taken from it.
        doubt = total * as_fraction(result.total_inertia) * result.tolerance * (k > 1)
        yield _is_tail(checked, given, max(total * rest, Fraction(0)), (n - k) * (p - k), doubt)
        rest -= as_fraction(result.eigenvalues[k])


def _is_tail(
    checked: CheckedResult, given: Number, statistic: Number, dof: int, doubt: Number = 0
) -> bool:
    """Whether `given` is the upper tail of a χ² that lies within `doubt` of the statistic."""
    mp = MPContext()
    # The tail falls like e^(−χ²/2), so each digit of χ² before the point takes one after it.
    mp.dps = (checked.result.digits or 17) + 20 + int(statistic).bit_length() // 3
    x, doubt, tolerance = (
        _number(mp, each) for each in (statistic, doubt, checked.result.tolerance)
    )
    low = _upper_tail(mp, x + doubt, dof)
    high = _upper_tail(mp, max(x - doubt, mp.zero), dof) if doubt else low
    allowed = (
        tolerance * high if checked.is_exact else tolerance * high * (1 + x + dof) + SMALLEST_FLOAT
    )
    return bool(low - allowed <= _number(mp, given) <= high + allowed)


def _number(mp: MPContext, value: Number) -> mpf:
    if hasattr(value, "_mpf_"):
        return mp.make_mpf(value._mpf_)
    numerator, denominator = as_fraction(value).as_integer_ratio()
    return mp.mpf(numerator) / denominator


def _upper_tail(mp: MPContext, x: mpf, dof: int) -> mpf:
    """The upper tail of the χ² law at x, as a series.

    With y = x/2, the tail grows by yᵃe⁻ʸ/Γ(a + 1) from 2a degrees of freedom to 2a + 2.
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
