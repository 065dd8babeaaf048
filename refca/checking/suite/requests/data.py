"""What the checker needs to know of a request, whatever its method."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from refca.errors import LimitError
from refca.results.methods import Method
from refca.tables.entries import Array
from refca.tables.problem import Problem

PROTOCOL = 1
LONGEST_DESCRIPTION = 240

Request = dict[str, Any]  # the JSON object, whose keys depend on the method
Number = int | float


class RequestData(ABC):
    """The table or the survey in a request. Each method has a subclass."""

    method: ClassVar[Method]
    may_place_empty_points: ClassVar[bool] = False  # whether a point of no mass has coordinates
    unstored: ClassVar[tuple[str, ...]] = ()  # the quantities that a case leaves out, to stay small

    def __init__(self, request: Request) -> None:
        self.request = request

    @cached_property
    @abstractmethod
    def problem(self) -> Problem: ...

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """The shape of the whole table, whose sums a program must form. It gives τ (C1)."""

    @property
    @abstractmethod
    def most_axes(self) -> int:
        """How many axes a request asks for, unless it asks for fewer."""

    @cached_property
    @abstractmethod
    def points(self) -> dict[str, Array]:
        """For each kind of point or of variable in a reply, a mask of those that are not empty."""

    @cached_property
    def absent_parts(self) -> frozenset[str]:
        """The kinds of point or of variable of which the request has none."""
        return frozenset(part for part, is_filled in self.points.items() if not is_filled.any())

    @property
    @abstractmethod
    def labels(self) -> dict[str, list[str]]:
        """The labels of each kind of point or of variable that the request names."""

    @property
    @abstractmethod
    def amounts(self) -> list[Number]:
        """The numbers that a program adds up: the entries, or the weights."""

    @property
    @abstractmethod
    def refusal(self) -> str:
        """Whether an error in reply is "required", "allowed" or "wrong" (C6, C7)."""

    @property
    @abstractmethod
    def size(self) -> tuple[int, int]:
        """A key to sort requests by size: the number of cells, then of characters."""

    @property
    def optional_parts(self) -> list[str]:
        """The parts of a reply that answer keys which an adapter need not know (P7)."""
        return []

    @property
    def has_incomplete_numbers(self) -> bool:
        """Whether a supplementary number has gaps, which no adapter is bound to handle (C11)."""
        return False

    @property
    def has_negative_weights(self) -> bool:
        """Whether a weight is negative, which older adapters were told never to expect (C11)."""
        return False

    @property
    def negative_supplementary_parts(self) -> list[str]:
        """The kinds of supplementary point with a negative entry, if the table has none (C7)."""
        return []

    @abstractmethod
    def flaws(self, is_valid: bool) -> Iterator[str]:
        """What is wrong with an edited request, past its schema. Only the first flaw is reliable.

        `is_valid` says whether the case expects a result, and not a refusal.
        """

    @abstractmethod
    def descriptions(self) -> tuple[str, str]:
        """Two descriptions for a report: the data in full, and only its size."""

    @abstractmethod
    def smaller(self) -> Iterator[Request]:
        """The requests that are one step smaller: with fewer points, then with plainer amounts."""

    def __str__(self) -> str:
        in_full, in_short = self.descriptions()
        text = in_full if len(in_full) <= LONGEST_DESCRIPTION else in_short
        axes = self.request["axes"]
        return text + (f", {axes} of its axes" if axes < self.most_axes else "")


def json_numbers(numbers: Array) -> list[Number]:
    """Entries or weights as JSON has them: whole ones as integers, the others as floats."""
    if numbers.dtype == "int64":
        return list(numbers.tolist())
    return list(map(_json_number, numbers.tolist()))


def _json_number(number: Any) -> int | float:
    if number == int(number):
        return int(number)
    require_in_range(number)
    return float(number)


def require_in_range(value: object) -> None:
    """Refuse a number, or a request that holds one, if float64 cannot hold it."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            require_in_range(each)
    elif isinstance(value, int | float | Fraction | Decimal) and not _is_in_range(value):
        raise LimitError("an entry is past the range of float64, in which programs are checked")


def _is_in_range(number: float | Fraction | Decimal) -> bool:
    return not number or 1e-300 < number < 1e300 or -1e300 < number < -1e-300


def fewer(size: int, least: int) -> Iterator[list[int]]:
    """The positions below `size` that are left without each half, then each quarter, and so on.

    At least `least` positions are left.

    >>> list(fewer(4, 2))
    [[2, 3], [0, 1], [1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]
    """
    gap = min(size - least, (size + 1) // 2)
    while gap > 0:
        for start in range(0, size, gap):
            yield [k for k in range(size) if not start <= k < start + gap]
        gap //= 2


def plainer(amounts: Array) -> Iterator[Array]:
    """Simpler versions of some entries or weights: whole, then all smaller, then one smaller."""
    if float in map(type, amounts.flat):
        yield np.frompyfunc(round, 1, 1)(amounts / abs(amounts).max() * 9)
        return
    for divisor in 1000, 10, 2:
        if abs(amounts).max() >= divisor:
            rounded_up = -(-abs(amounts) // divisor)  # so that none vanishes
            yield np.sign(amounts) * rounded_up
    for place, entry in np.ndenumerate(amounts):
        for value in dict.fromkeys([1, entry // 2]):
            if 0 < value < entry:
                changed = amounts.copy()
                changed[place] = value
                yield changed
