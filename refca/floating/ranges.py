"""Refusing what float64 cannot hold, where it would otherwise become 0 or infinity unseen."""

from fractions import Fraction

import numpy as np

from refca.errors import LimitError, option
from refca.tables.entries import Array


def out_of_range(what: str) -> LimitError:
    return LimitError(
        f"{what} is past the range of float64: use the exact back-end, with "
        + option("backend", "exact")
    )


def to_float(value: Fraction, what: str) -> float:
    if value and not 1e-307 < value < 1e308:
        raise out_of_range(what)
    return float(value)


def to_floats(totals: Array, unit: Fraction) -> Array:
    """Margins that are counted in some unit, as they are in the table."""
    if unit == 1 and totals.dtype != object:
        return totals.astype(float)
    return np.array([to_float(Fraction(total) * unit, "a margin") for total in totals.tolist()])
