"""How long the exact back-end will take, told before it starts, and a stop if it takes far longer.

The constants are fitted to `python -m benchmarks.cost`. The estimate depends on the table alone,
so that every machine picks the same back-end for it.
"""

import math
import time
from collections import Counter
from dataclasses import dataclass

import numpy as np

from refca.digits import proven_digits
from refca.errors import LimitError, option
from refca.exact.whole_points import WholePoints
from refca.tables.indicator import Indicator
from refca.tables.problem import Problem
from refca.tables.table import Table

MAX_SECONDS = 60
OVERRUN = 1.5  # times the limit, after which work is stopped


def past_the_limit(what: str) -> LimitError:
    return LimitError(
        f"{what} is past the exact back-end's limit of about a minute's work: ask for fewer axes "
        f"or digits, or use the float back-end, with {option('backend', 'float')}"
    )


class Deadline:
    """The time at which long loops stop. A table may need far more precision than it seems to."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._end = time.monotonic() + OVERRUN * MAX_SECONDS

    def check(self) -> None:
        if time.monotonic() > self._end:
            raise past_the_limit("this table")


@dataclass(frozen=True)
class Estimate:
    """The seconds that each part of an exact analysis is expected to take."""

    axes: float  # to prove the eigenvalues, and the coordinates of the shorter side
    points: float  # to prove the coordinates of the longer side, and of supplementary points
    cells: float  # to prove every quantity that has a value in each cell


def seconds_for_a_value(digits: float) -> float:
    """The time to work out one value, prove it and hand it over."""
    return float(1.2e-5 * (1 + (digits / 1500) ** 1.5))


def estimate(problem: Problem, axes: int | None, digits: int) -> Estimate:
    n, p = max(problem.shape), min(problem.shape)
    count = min(axes or p, p)
    stored = _stored_entries(problem.counts)
    entry = _entry_bits(problem)
    bits = 3.4 * proven_digits(digits) + 66 + 2 * entry
    words, value = bits / 64, seconds_for_a_value(bits / 3.4)

    # Small counts are multiplied in floats, and others as long integers.
    product = 3e-11 if entry < 15 else 3e-9 * (1 + entry / 64)
    matrix = stored * min(p, 20 * stored / n) * words * product + 1e-6 * p**2 * words
    primes = 5 * (1.5e-9 * p**3 + 5e-7 * p**2 + 5e-7 * n)
    refining = (bits / 16) ** 2 * (1e-10 * p**2 * count + 1.5e-9 * p * (p + count))
    points = n + problem.supplementary_rows.shape[0] + problem.supplementary_columns.shape[0]
    projection = points * p * (2e-7 + 8e-9 * count * words)
    return Estimate(
        axes=matrix + primes + refining + p * count * value,
        points=projection + 2 * points * count * value,
        cells=2 * points * p * value,
    )


def estimate_with_polynomial(problem: Problem, digits: int) -> float:
    """The time for the axes if the polynomial is needed, and with it every axis."""
    rows, p = WholePoints.rows_of(problem), min(problem.shape)
    margins = [Counter(rows.totals), Counter(rows.column_totals)]
    denominators = [_bits_of_lcm(list(totals)) for totals in margins]
    coefficient = sum(
        min(sum(times * math.log2(1 + total) for total, times in totals.items()), p * bits)
        for totals, bits in zip(margins, denominators, strict=True)
    )
    polynomial = coefficient * p**2 * (4e-11 * p + 1.3e-12 * sum(denominators))
    return float(polynomial + estimate(problem, None, digits).axes)


def _stored_entries(table: Table) -> int:
    """How many entries the table holds, told without making those of a survey."""
    if isinstance(table, Indicator):
        return len(table.weights) * (len(table.variables) if table.is_sparse else table.shape[1])
    return int(table.entries.size)


def _entry_bits(problem: Problem) -> float:
    """The size of the largest entry as a whole number, which a sample of the entries shows."""
    table = problem.counts
    if isinstance(table, Indicator):  # its weights are its only entries
        table = Table(table.weights[:, None], table.row_labels, table.column_labels[:1])
    if table.entries.dtype == np.int64:
        return math.log2(table.entries.max())
    if math.prod(table.shape) > 100_000:
        table = table.take(
            *(np.linspace(0, size - 1, min(size, 300), dtype=int) for size in table.shape)
        )
    return math.log2(max(table.whole[0].max(), 1))


def _bits_of_lcm(totals: list[int]) -> float:
    """A bound on the bits of the totals' lcm. That of all the integers up to m is about eᵐ."""
    common = math.gcd(*totals)
    rest = {total // common for total in totals}
    return math.log2(common) + min(sum(map(math.log2, rest)), 1.5 * min(max(rest), 1e18))
