"""The exact back-end's numbers, with their square roots and the χ² law.

A fraction (`fmpq`) is exact. A `Surd` is a fraction times a square root, and is exact too. An
interval (`arb`) is a midpoint and a radius that are proven to enclose the true value. Arithmetic on
these three kinds stays exact as long as it can.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpz_mat

from refca.tables.entries import Array

type Scalar = fmpq | Surd | arb | Negligible
# These hold scalars, for which numpy has no dtype but that of any object.
type Vector = np.ndarray[tuple[int], np.dtype[Any]]
type Matrix = np.ndarray[tuple[int, int], np.dtype[Any]]


@dataclass(frozen=True, slots=True)
class Surd:
    """The irrational number factor · √radicand, whose square is a fraction."""

    factor: fmpq
    radicand: fmpq

    def interval(self) -> arb:
        return self.factor * arb(self.radicand).sqrt()

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, Surd):
            return self.factor * other.factor * square_root(self.radicand * other.radicand)
        if isinstance(other, arb | Negligible):
            return self.interval() * other
        return Surd(self.factor * other, self.radicand) if other else fmpq(0)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __rtruediv__(self, other: Any) -> Any:
        return other * Surd(1 / (self.factor * self.radicand), self.radicand)

    def __pow__(self, exponent: int) -> fmpq:
        assert exponent == 2
        return self.factor**2 * self.radicand

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, arb) and other == 0:
            return self
        ratio = other / self
        return self * (1 + ratio) if isinstance(ratio, fmpq) else self.interval() + other

    __radd__ = __add__


def square_root(square: fmpq | Surd | arb) -> fmpq | Surd | arb:
    if isinstance(square, fmpq):
        if square.p.is_square() and square.q.is_square():
            return fmpq(square.p.isqrt(), square.q.isqrt())
        return Surd(fmpq(1), square)
    return as_interval(square).sqrt()


def as_interval(number: fmpq | Surd | arb) -> arb:
    return number.interval() if isinstance(number, Surd) else arb(number)


def as_fmpq(point: arb) -> fmpq:
    """An interval of no width, such as a midpoint, as a fraction."""
    mantissa, exponent = point.man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def entrywise(function: Callable[..., object], *arrays: Array | int) -> Array:
    """A function of scalars applied to arrays, entry by entry."""
    values: Array = np.frompyfunc(function, len(arrays), 1)(*arrays)
    return values


def as_intervals(numbers: Array) -> Array:
    return entrywise(as_interval, numbers)


def sqrt(squares: Array) -> Array:
    return entrywise(square_root, squares)


def quotients(numerators: Array | int, denominators: Array | int) -> Array:
    """Fractions from whole numbers, entry by entry."""
    return entrywise(fmpq, numerators, denominators)


def as_array(matrix: fmpz_mat | fmpq_mat | arb_mat) -> Array:
    """A python-flint matrix as an array of its entries."""
    return np.fromiter(matrix.entries(), "O").reshape(matrix.nrows(), matrix.ncols())


def as_integers(matrix: fmpz_mat) -> Array:
    """A python-flint matrix of whole numbers as an array of Python's own integers."""
    return entrywise(int, as_array(matrix))


def longest(integers: Array) -> int:
    """The number of bits of the largest of some integers, whatever its sign."""
    return int(max(integers.max(), -integers.min())).bit_length()


def as_integer_matrix(array: Array) -> fmpz_mat:
    return fmpz_mat(array.shape[0], array.shape[1], array.ravel().tolist())


def from_digits(digits: Sequence[Array] | Array, width: int) -> Array:
    """Python integers from arrays of their digits in base 2^width, the highest digit first.

    A digit may be negative, or exceed the base. The width is a whole number of bytes.

    >>> from_digits([np.array([1, 1]), np.array([300, -1])], 8).tolist()
    [556, 255]
    """
    pieces, carry = [], np.zeros(digits[0].size, dtype="<i8")
    for digit in reversed(digits):
        carry = carry + digit.ravel().astype("<i8")
        pieces.append(carry.view(np.uint8).reshape(-1, 8)[:, : width // 8])
        carry = carry >> width
    rows = np.hstack([*pieces, carry.view(np.uint8).reshape(-1, 8)])
    texts = rows.view(f"V{rows.shape[1]}").ravel().tolist()
    numbers = [int.from_bytes(text, "little", signed=True) for text in texts]
    return np.array(numbers, dtype=object).reshape(digits[0].shape)


def as_matrix(array: Array) -> Any:
    """A matrix of fractions if every entry is one, and else of intervals."""
    entries = array.ravel().tolist()
    kind = arb_mat if arb in map(type, entries) else fmpq_mat
    return kind(array.shape[0], array.shape[1], entries)


def holds_zero(values: Array) -> Array:
    """A mask of the intervals that may or may not be 0."""

    def is_doubtful(value: Scalar) -> bool:
        return type(value) is arb and value.rel_accuracy_bits() < 2 and value.contains(0)

    return entrywise(is_doubtful, values).astype(bool)


class Negligible:
    """A value that is proven to be far too small to matter, but not proven to be 0."""

    def _unchanged(self, other: object) -> Negligible:
        return self

    __mul__ = __rmul__ = __truediv__ = __pow__ = _unchanged


def without_negligible(values: Array, bound: arb) -> Array:
    """Intervals that hold 0 and lie within the bound become `Negligible`."""
    values = values.copy()
    for place in map(tuple, np.argwhere(holds_zero(values))):
        if values[place].abs_upper() < bound:
            values[place] = Negligible()
    return values


class Undecided(Exception):
    """The intervals are too wide to go on. A higher precision will do."""


def upper_tail(x: fmpq | arb, dof: int) -> arb:
    """The probability that the χ² law exceeds x (D4)."""
    return (arb(x) / 2).gamma_upper(arb(dof) / 2, regularized=1)


def quantile(level: fmpq, dof: int) -> arb:
    """An interval around the χ² whose upper tail is `level`. Too few bits make it a wide one."""
    radius = arb(2) ** -ctx.prec
    # The tail may lose any number of bits, so the spare ones must grow with the precision.
    with ctx.workprec(ctx.prec * 9 // 8 + 64):
        interval = _newton(level, dof, radius / 4) * arb(1, radius)
        encloses = upper_tail(interval.lower(), dof) > level > upper_tail(interval.upper(), dof)
    return interval if encloses else arb("nan")


def _newton(level: fmpq, dof: int, error: arb) -> arb:
    """Newton's method on the logarithm of the tail, kept within a bracket."""
    low, high = arb(0), arb(dof)
    while not upper_tail(high, dof) < level:
        high *= 2
    x, shape = high, arb(dof) / 2
    while low < x <= high:
        tail = upper_tail(x, dof)
        density = ((shape - 1) * (x / 2).log() - x / 2 - shape.lgamma()).exp() / 2
        step = (tail / level).log() * tail / density
        if not abs(step) > x * error:
            break
        low, high = (x, high) if step > 0 else (low, x)
        x = (x + step).mid()
        if not low < x < high:
            x = ((low + high) / 2).mid()
    return x
