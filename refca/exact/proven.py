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

from refca.digits import proven_digits, to_decimal
from refca.exact.arithmetic import Negligible, Surd, Undecided, entrywise


def proven_bits(digits: int) -> int:
    return math.ceil(proven_digits(digits) * math.log2(10))


def proven(values: object, digits: int) -> object:
    """A number or an array of them, as Fraction and mpmath numbers. It may raise `Undecided`."""
    context, bits = _context(digits), proven_bits(digits) + 1
    make = context.make_mpf

    def convert(value: object) -> object:
        if type(value) is not arb:
            return convert(value.interval()) if type(value) is Surd else _plain(value, context)
        return Fraction(0) if value.is_zero() else make(_rounded(value, bits))

    return entrywise(convert, values) if isinstance(values, np.ndarray) else convert(values)


def _rounded(interval: arb, bits: int) -> tuple[int, int, int, int]:
    """The number of so many bits that is nearest to the true value, as mpmath holds it.

    Equal values thus come out equal, by whatever route they were enclosed.
    """
    accuracy = interval.rel_accuracy_bits()
    if accuracy < bits + 2:
        raise Undecided
    signed, exponent = map(int, interval.mid().man_exp())
    mantissa = abs(signed)
    if (excess := mantissa.bit_length() - bits) > 0:
        error = (mantissa >> min(accuracy, bits + excess)) + 1
        mantissa += 1 << (excess - 1)
        # A value that stays halfway at twice the bits may be exactly so, and either way is right.
        if (mantissa - error) >> excess != (mantissa + error) >> excess and accuracy < 2 * bits:
            raise Undecided
        mantissa >>= excess
        zeros = (mantissa & -mantissa).bit_length() - 1  # mpmath keeps its mantissas odd
        mantissa, exponent = mantissa >> zeros, exponent + excess + zeros
    return int(signed < 0), MPZ(mantissa), exponent, mantissa.bit_length()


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

    def formatted(number: mpf, spec: str) -> str:
        """The number in a format such as ".3f", which mpmath 1.3 does not take."""
        return format(to_decimal(number, proven_digits(digits)), spec) if spec else str(number)

    # The class is this context's own, so no other number is touched.
    context.mpf.mpf_convert_rhs = staticmethod(operand)
    context.mpf.__reduce__ = reduce
    if context.mpf.__format__ is object.__format__:
        context.mpf.__format__ = formatted
    return context


def _restored(digits: int, sign: int, mantissa: int, exponent: int, bits: int) -> mpf:
    return _context(digits).make_mpf((sign, MPZ(mantissa), exponent, bits))
