"""The float back-end's numbers, and the refusal of those that float64 cannot hold."""

from fractions import Fraction

import numpy as np

from refca.errors import LimitError, option
from refca.tables.entries import Array

type Scalar = float
type Vector = np.ndarray[tuple[int], np.dtype[np.float64]]
type Matrix = np.ndarray[tuple[int, int], np.dtype[np.float64]]

EPSILON = 2.0**-52


def shares_of(parts: Array, wholes: Array | float) -> Array:
    """Quotients as floats. Long integers are divided as they are, so only the result rounds."""
    return (parts / wholes).astype(float, copy=False)


class RangeError(LimitError):
    """A value that float64 cannot hold. `what` names the value, as "the grand total" does."""

    what: str


def out_of_range(what: str) -> RangeError:
    error = RangeError(
        f"{what} is past the range of float64: use the exact back-end, with "
        + option("backend", "exact")
    )
    error.what = what
    return error


def to_float(value: Fraction, what: str) -> Scalar:
    """A value as a float, unless it would become 0 or infinity unseen. `what` names it."""
    if value and not 1e-307 < value < 1e308:
        raise out_of_range(what)
    return float(value)


def to_floats(totals: Array, unit: Fraction) -> Vector:
    """Margins that are counted in some unit, as they are in the table."""
    if unit == 1 and totals.dtype != object:
        return totals.astype(float)
    return np.array([to_float(Fraction(total) * unit, "a margin") for total in totals.tolist()])
