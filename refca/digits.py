"""Numbers as text, with halves going up."""

import math
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, TypeGuard

if TYPE_CHECKING:
    from mpmath import mpf

type Numeric = int | Fraction | Decimal | float | mpf  # any number that can be written

GUARD_DIGITS = 10  # how many the exact back-end proves beyond those asked for (A1)
FEWEST_PROVEN = 40  # so that only a true half is taken for one, however few digits are asked for
FLOAT_DIGITS = 12  # how many digits of a float can be trusted


def proven_digits(digits: int) -> int:
    """How many digits the exact back-end proves, when so many are asked for (A1)."""
    return max(digits + GUARD_DIGITS, FEWEST_PROVEN)


@cache
def precision(digits: int) -> Context:
    """Decimal arithmetic with this many digits, and no overflow."""
    return Context(digits, ROUND_HALF_UP, MIN_EMIN, MAX_EMAX)


def is_missing(value: object) -> bool:
    """Whether a value is undefined: None on the exact back-end, and NaN in floats."""
    return value is None or (isinstance(value, float) and value != value)


def as_fraction(value: Numeric) -> Fraction:
    """The exact value of any number that a result holds."""
    return Fraction(*_as_ratio(value))


def _as_ratio(value: Numeric) -> tuple[int, int]:
    if not _is_mpf(value):
        numerator, denominator = value.as_integer_ratio()
        return int(numerator), int(denominator)
    is_negative, mantissa, exponent, _ = value._mpf_  # mpmath 1.3 has no as_integer_ratio
    numerator = -int(mantissa) if is_negative else int(mantissa)
    return numerator << max(exponent, 0), 1 << max(-exponent, 0)


def to_decimal(value: Numeric, digits: int) -> Decimal:
    """Any number that a result holds, to this many significant digits."""
    if isinstance(value, float | Decimal):
        return precision(digits).plus(Decimal(value))
    if _has_long_exponent(value):
        return precision(digits).create_decimal(value.context.nstr(value, digits))
    numerator, denominator = _as_ratio(value)
    if denominator.bit_length() > 1000:
        # Decimal reads long integers slowly, so give it only the quotient. Cutting that short
        # cannot change how it rounds, for halves go up.
        places = digits + 2 + int((denominator.bit_length() - numerator.bit_length()) * 0.30103)
        if places > 0:
            quotient = Decimal(abs(numerator) * 10**places // denominator)
            return quotient.copy_sign(1 if numerator > 0 else -1).scaleb(-places, precision(digits))
    return precision(digits).divide(numerator, denominator)


def settled(value: Numeric) -> Numeric:
    """The value without the digits that its error may reach, so that equal values print alike.

    A true 1/16 may be held as 0.0624999…, and must still round up.

    >>> float(settled(0.06249999999999999))
    0.0625
    """
    if isinstance(value, float):
        return to_decimal(value, FLOAT_DIGITS)
    if _is_mpf(value) and not _has_long_exponent(value):
        return to_decimal(value, proven_digits(value.context.dps) - 1)
    return value


def significant(value: Numeric, digits: int) -> str:
    """A number as text, to this many significant digits.

    >>> significant(Fraction(2, 3), 4), significant(Fraction(1, 4), 4), significant(2.5e-9, 3)
    ('0.6667', '0.25', '2.50e-9')
    """
    if _has_long_exponent(value):  # the p-value of a huge table is past even Decimal's range
        return str(value.context.nstr(value, digits, strip_zeros=False))
    rounded = to_decimal(settled(value), digits)
    if not isinstance(value, Fraction | int | Decimal) and rounded:  # its last zeros are digits too
        last_place = Decimal((0, (1,), rounded.adjusted() + 1 - digits))
        rounded = rounded.quantize(last_place, context=precision(digits))
    return format(rounded, "g")


def fixed(value: Numeric, places: int) -> str:
    """A number as text, to this many decimal places.

    >>> fixed(Fraction(1, 8), 2), fixed(-1e-9, 3)
    ('0.13', '0.000')
    """
    size = to_decimal(value, 2).adjusted()
    if size < -places - 1:
        return format(0, f".{places}f")
    scaled = as_fraction(settled(value)) * 10**places
    units = int(abs(scaled) + Fraction(1, 2)) * (1 if scaled > 0 else -1)
    return format(Decimal(units).scaleb(-places, precision(abs(size) + places + 3)), "f")


def percent(value: Numeric, places: int) -> str:
    """A share as the text of a percentage, to this many decimal places and with no % sign.

    >>> percent(Fraction(2, 3), 1)
    '66.7'
    """
    return format(Decimal(fixed(value, places + 2) + "e2"), "f")


def score(digits: float | None) -> str:
    """A count of correct digits. It is cut, not rounded, so as to claim no more than was seen.

    >>> score(12.99), score(None)
    ('12.9', '–')
    """
    return "–" if digits is None else f"{math.floor(digits * 10) / 10:.1f}"


def ratio(value: Fraction | int) -> str:
    """A fraction as "a/b", however long: `str` refuses integers of over 4,300 digits."""
    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"


def _is_mpf(value: Numeric) -> TypeGuard[mpf]:
    """Whether the number is mpmath's. Each context of mpmath has a class of its own."""
    return hasattr(value, "_mpf_")


def _has_long_exponent(value: Numeric) -> TypeGuard[mpf]:
    """Whether the number is mpmath's, and too far from 1 to be written out as a fraction."""
    return _is_mpf(value) and abs(value.exp) > 200_000
