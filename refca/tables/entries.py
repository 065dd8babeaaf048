"""The entries of a table as exact numbers (E1)."""

import math
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]

MAX_DIGITS = 1000  # on either side of the decimal point
_LARGEST = 10**MAX_DIGITS
_OUT_OF_RANGE = f"is past the limit of {MAX_DIGITS} digits on either side of the decimal point"


def exact(value: object) -> int | Fraction | None:
    """The number that a cell means, or None if it is missing. A float means what it prints as.

    The ValueError for any other cell ends the sentence "the entry ...".

    >>> exact(0.1), exact("2e3"), exact(float("nan"))
    (Fraction(1, 10), 2000, None)
    """
    if isinstance(value, int | Integral | np.bool_):
        numerator, denominator = int(value), 1
    elif isinstance(value, Rational):
        numerator, denominator = int(value.numerator), int(value.denominator)
    elif value is None or value is pd.NA or value is np.ma.masked:
        return None
    else:
        try:
            decimal = Decimal(str(value).strip() or "nan")
        except InvalidOperation:
            raise ValueError("is not a number") from None
        if decimal.is_nan():
            return None
        if decimal.is_infinite():
            raise ValueError("is not finite")
        # Before the ratio is formed, for 1e999999999 has a billion digits.
        if decimal and (abs(decimal.adjusted()) > MAX_DIGITS or len(str(decimal)) > 3 * MAX_DIGITS):
            raise ValueError(_OUT_OF_RANGE)
        numerator, denominator = decimal.as_integer_ratio()
    if numerator < 0:
        raise ValueError("is negative: correspondence analysis needs counts or other amounts ≥ 0")
    if denominator > _LARGEST or (numerator > _LARGEST and numerator > _LARGEST * denominator):
        raise ValueError(_OUT_OF_RANGE)
    return numerator if denominator == 1 else Fraction(numerator, denominator)


def over_common_denominator(entries: Array) -> tuple[Array, int]:
    """Whole numbers and a denominator whose quotients are the entries.

    The whole numbers are int64 where their sum fits one, and Python integers elsewhere.
    """
    numerators, denominator = entries, 1
    if entries.dtype == np.float64:
        numerators, denominator = short_decimals(entries) or _ratios(entries)
    elif entries.dtype == object:
        numerators, denominator = _ratios(entries)
    # In Python's integers, since an int64 cannot hold the absolute value of −2⁶³.
    largest = max(int(numerators.max(initial=0)), -int(numerators.min(initial=0)))
    fits = largest * numerators.size < 2**63
    return numerators.astype(np.int64 if fits else object, copy=False), denominator


def short_decimals(entries: Array) -> tuple[Array, int] | None:
    """Floats as whole numbers over a power of ten, or None if that takes over 15 digits.

    No two such decimals round to the same float, so each is the one that prints its float.
    """
    largest = float(np.abs(entries).max(initial=0))
    for places in range(23):  # 10²² is the last power of ten that a float holds
        scale = 10.0**places
        if largest * scale >= 1e15:
            break
        sample = entries.flat[:100]
        if np.array_equal(np.rint(sample * scale) / scale, sample):
            numerators = np.rint(entries * scale)
            if np.array_equal(numerators / scale, entries):
                return numerators.astype(np.int64), 10**places
    return None


def _ratios(entries: Array) -> tuple[Array, int]:
    ratios = [
        (Decimal(repr(entry)) if isinstance(entry, float) else entry).as_integer_ratio()
        for entry in entries.ravel().tolist()
    ]
    common = math.lcm(*{denominator for _, denominator in ratios})
    numerators = [numerator * (common // denominator) for numerator, denominator in ratios]
    return np.array(numerators, dtype=object).reshape(entries.shape), common
