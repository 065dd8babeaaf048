"""Values as float64, and the digits on which two sets of them agree."""

import math

import numpy as np
from numpy.typing import NDArray

from refca.tables.entries import Array

type Floats = NDArray[np.float64]

MOST_DIGITS = 16.0  # all that float64 can show


def as_floats(value: object) -> Array:
    """Any quantity as float64, with NaN where it is undefined and inf where it is too large."""
    values = np.asarray(value)
    if values.dtype != object:
        return values.astype(float)
    return np.array(list(map(_as_float, values.flat)), dtype=float).reshape(values.shape)


def _as_float(value: float | None) -> float:
    if value is None:
        return np.nan
    try:
        return float(value)
    except OverflowError:
        return np.inf if value > 0 else -np.inf


def with_axes(values: Array, count: int, fill: float = 0) -> Array:
    """Values by axis, with axes cut off or filled in to make `count` of them."""
    missing = max(count - values.shape[-1], 0)
    return np.concatenate([values[..., :count], np.full((*values.shape[:-1], missing), fill)], -1)


def correct_digits(got: Array, right: Array, each: bool = False) -> float:
    """−log₁₀ of the worst error: relative to each value, or to the largest in its column (C8)."""
    defined = ~np.isnan(right)
    errors = np.where(defined, np.nan_to_num(np.abs(got - right), nan=np.inf), 0)
    sizes = np.abs(np.where(defined, right, 0))
    if not each and right.ndim:
        errors, sizes = errors.max(axis=0, initial=0), sizes.max(axis=0, initial=0)
    with np.errstate(over="ignore"):
        return as_digits(np.max(errors[sizes > 0] / sizes[sizes > 0], initial=0))


def as_digits(relative_error: float) -> float:
    """A relative error as a number of correct digits, from 0 to all that float64 can show."""
    digits = -math.log10(abs(relative_error)) if relative_error else math.inf
    return float(min(max(digits, 0), MOST_DIGITS)) + 0.0  # which clears a −0
