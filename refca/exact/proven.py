"""From fractions and intervals to the numbers that users get, with every digit proven (A1)."""

import math
from fractions import Fraction
from functools import cache
from numbers import Rational
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq
from mpmath import MPContext, mpf
from mpmath.libmp import MPZ

from refca.digits import GUARD_DIGITS
from refca.exact.arithmetic import Negligible, Surd, Undecided


def proven_bits(digits: int) -> int:
    return math.ceil((digits + GUARD_DIGITS) * math.log2(10))


def proven(values: object, digits: int) -> object:
    """A number or an array of them, as Fraction and mpmath numbers. It may raise `Undecided`."""
    context, bits = _context(digits), proven_bits(digits)
    make = context.make_mpf

    def convert(value: object) -> object:
        if type(value) is not arb:
            return convert(value.interval()) if type(value) is Surd else _plain(value, context)
        if value.rel_accuracy_bits() < bits:
            raise Undecided
        signed, exponent = value.mid().man_exp()
        if not signed:
            return Fraction(0)
        mantissa = abs(MPZ(int(signed)))
        return make((1 if signed < 0 else 0, mantissa, int(exponent), mantissa.bit_length()))

    return (
        np.frompyfunc(convert, 1, 1)(values) if isinstance(values, np.ndarray) else convert(values)
    )


@Rational.register
class _Reduced(NamedTuple):
    """A fraction in lowest terms. From two integers, Fraction would slowly reduce it again."""

    numerator: int
    denominator: int


def _plain(value: object, context: MPContext) -> object:
    if type(value) is fmpq:
        return Fraction(_Reduced(int(value.p), int(value.q)))  # type: ignore[call-overload]
    return context.zero if type(value) is Negligible else value


@cache
def _context(digits: int) -> MPContext:
    """A context whose numbers keep their digits, whatever mpmath's global precision is."""
    context = MPContext()
    context.dps = digits
    usual = context.mpf.mpf_convert_rhs

    def operand(other: object) -> object:
        """Let a fraction be the other operand, which mpmath 1.3 does not in a comparison."""
        return usual(context.convert(other) if isinstance(other, Fraction) else other)

    def reduce(number: mpf) -> tuple[object, ...]:
        """Keep the context in pickle and copy, which would give a number of the global one."""
        return _restored, (digits, *map(int, number._mpf_))

    # The class is this context's own, so no other number is touched.
    context.mpf.mpf_convert_rhs = staticmethod(operand)
    context.mpf.__reduce__ = reduce
    return context


def _restored(digits: int, sign: int, mantissa: int, exponent: int, bits: int) -> mpf:
    return _context(digits).make_mpf((sign, MPZ(mantissa), exponent, bits))
