"""The three kinds of number in which the formulas are evaluated, from the best to the last resort.

A fraction (`fmpq`) is exact. A `Surd` is a fraction times a square root, and is exact too. An
interval (`arb`) is a midpoint and a radius that are proven to enclose the true value. Arithmetic on
any of them gives the best kind that it can.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz_mat

from refca.tables.entries import Array


@dataclass(frozen=True, slots=True)
class Surd:
    """factor · √radicand, which is irrational. Its square is a fraction again."""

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


def square_root(square: Any) -> Any:
    if isinstance(square, fmpq):
        if square.p.is_square() and square.q.is_square():
            return fmpq(square.p.isqrt(), square.q.isqrt())
        return Surd(fmpq(1), square)
    return as_interval(square).sqrt()


def as_interval(number: Any) -> arb:
    return number.interval() if isinstance(number, Surd) else arb(number)


def sqrt(squares: Array) -> Array:
    return np.asarray(np.frompyfunc(square_root, 1, 1)(squares))


def quotients(numerators: Any, denominators: Any) -> Array:
    """Fractions from whole numbers, entry by entry."""
    return np.asarray(np.frompyfunc(fmpq, 2, 1)(numerators, denominators))


def as_array(matrix: Any) -> Array:
    """A python-flint matrix as an array of its entries."""
    return np.fromiter(matrix.entries(), "O").reshape(matrix.nrows(), matrix.ncols())


def as_integers(matrix: fmpz_mat) -> Array:
    """The same in Python's own integers."""
    return np.asarray(np.frompyfunc(int, 1, 1)(as_array(matrix)))


def longest(integers: Array) -> int:
    """The bits of the largest."""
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

    def is_doubtful(value: Any) -> bool:
        return type(value) is arb and value.rel_accuracy_bits() < 2 and value.contains(0)

    return np.asarray(np.frompyfunc(is_doubtful, 1, 1)(values), dtype=bool)


class Negligible:
    """Stands for a value that is proven to be far too small to matter, but not proven to be 0."""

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
