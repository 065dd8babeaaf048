"""Closed forms of what a result holds as digits: square roots of fractions, roots of quadratics.

Each function returns a term where there is such a form, and else the number it was given.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from refca.teaching.terms import LONGEST, PRODUCT, SUM, Term, common_denominator, over, rational


def square_root(square: Any, value: Any) -> Any:
    r"""`value`, which is ±√square.

    >>> square_root(Fraction(3, 8), -0.61237).tex
    '-\\frac{\\sqrt{6}}{4}'
    """
    if not isinstance(square, Fraction) or max(square.as_integer_ratio()) > 10**LONGEST:
        return value
    (a, b), (c, d) = map(_without_squares, square.as_integer_ratio())
    factor = Fraction(a, c * d)  # a√b / c√d = (a/cd)·√(bd)
    if b * d == 1 or not square:
        return factor if value > 0 else -factor
    return over(_radical(factor.numerator, b * d), factor.denominator, rational(value), PRODUCT)


def eigenvalue(value: Any, eigenvalues: Sequence[Any], polynomial: Sequence[int] | None) -> Any:
    """If it is of degree 2, another eigenvalue has a rational sum and product with it."""
    if isinstance(value, Fraction) or polynomial is None:
        return value
    x = rational(value)
    bound = min(polynomial[0], 10 ** (LONGEST // 2 + 4))
    for y in {rational(other) for other in eigenvalues if not isinstance(other, Fraction)} - {x}:
        trace, norm = (x + y).limit_denominator(bound), (x * y).limit_denominator(bound)
        a = common_denominator([trace, norm])
        if (
            polynomial[0] % a == 0
            and _divides(trace, norm, polynomial)
            and abs(x * (trace - x) - norm) < abs(x - y) * x / 10**12
        ):
            return _quadratic_root(a, int(a * trace), int(a * norm), x, x > y)
    return value


def _divides(trace: Fraction, norm: Fraction, polynomial: Sequence[int]) -> bool:
    """Whether λ² − trace·λ + norm is a factor. Horner's rule keeps the remainder uλ + v."""
    u = v = Fraction(0)
    for coefficient in polynomial:
        u, v = u * trace + v, coefficient - u * norm
    return u == v == 0


def _quadratic_root(a: int, b: int, c: int, value: Fraction, is_larger: bool) -> Term:
    """A root of aλ² − bλ + c."""
    factor, radicand = _without_squares(b * b - 4 * a * c)
    common = math.gcd(b, factor, 2 * a)
    top = f"{b // common} {'+' if is_larger else '-'} {_radical(factor // common, radicand)}"
    return over(top, 2 * a // common, value, SUM)


def _radical(factor: int, radicand: int) -> str:
    return rf"{factor if factor > 1 else ''}\sqrt{{{radicand}}}"


def _without_squares(n: int) -> tuple[int, int]:
    """a and b with n = a²b. Only in a long number may b keep the square of a large prime."""
    a = b = 1
    for prime in range(2, 2000):
        if prime * prime > n:
            break
        while n % prime**2 == 0:
            a, n = a * prime, n // prime**2
        if n % prime == 0:
            b, n = b * prime, n // prime
    root = math.isqrt(n)
    return (a * root, b) if root * root == n else (a, b * n)
