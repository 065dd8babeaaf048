"""From fractions and intervals to the numbers that users get, with every digit proven (A1)."""

import math
from fractions import Fraction
from functools import cache, lru_cache
from numbers import Rational
from typing import NamedTuple

import numpy as np
from flint import arb, ctx, fmpq
from mpmath import MPContext, mpf
from mpmath.libmp import MPZ

from refca.digits import proven_digits, to_decimal
from refca.exact.arithmetic import Negligible, Surd, Undecided, entrywise


def proven_bits(digits: int) -> int:
    return math.ceil(proven_digits(digits) * math.log2(10))


def proven(values: object, digits: int) -> object:
    """A number or an array of them, as Fraction and mpmath numbers. It may raise `Undecided`.

    An interval becomes its true value, enlarged by under half a unit and then cut to a fixed number
    of bits. So equal values come out equal, by whatever route they were enclosed.
    """
    context, bits, working = _context(digits), proven_bits(digits) + 1, ctx.prec
    make = context.make_mpf

    def convert(value: object) -> object:
        if type(value) is Surd:
            with ctx.workprec(working):
                value = value.interval()
        if type(value) is not arb:
            return _plain(value, context)
        low, high = _enlargements(bits, value.rel_accuracy_bits(), working)
        cut = (value * low).mid()
        if cut != (value * high).mid():
            raise Undecided
        mantissa, exponent = cut.man_exp()
        if not (signed := int(mantissa)):
            return Fraction(0)
        return make((1 if signed < 0 else 0, MPZ(abs(signed)), int(exponent), signed.bit_length()))

    with ctx.workprec(bits):  # at which a product's midpoint is cut
        return entrywise(convert, values) if isinstance(values, np.ndarray) else convert(values)


@lru_cache(maxsize=1000)
def _enlargements(bits: int, accuracy: int, working: int) -> tuple[arb, arb]:
    """Two factors around 1 + 2^−bits/π, which differ from it by more than a midpoint's error.

    As π is transcendental, no algebraic value times that lies exactly where the cut changes.
    """
    if accuracy < bits + 4:
        raise Undecided
    accuracy = min(accuracy, working)  # that of an exact interval is infinite
    with ctx.workprec(accuracy + 10):
        factor = 1 + arb(2) ** -bits / arb.pi() + arb(0, arb(2) ** (1 - accuracy))
        return factor.lower(), factor.upper()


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
