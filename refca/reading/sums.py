"""Which rows are sums of other rows, and the evidence for each sum, in bits.

A count k equals a sum by chance about once in 1 + k times, so a cell that adds up is worth
log₂(1 + k) bits, less the room that rounding needs. But proportional rows add up whenever their
totals do. So without a total's name, k is capped by the table's scatter about independence.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from refca.tables.entries import Array

CHANCE = 10  # bits, up to which a match may be an accident
WRONG_CELL = 4  # bits lost for each cell that does not add up


class Sum(NamedTuple):
    """A row, most of whose cells are the sums of those of other rows, to rounding."""

    row: int
    terms: Array  # the positions of the other rows
    bits: float
    is_exact: bool


def in_units(entries: Array) -> tuple[Array, float]:
    """The entries as floats, counted in units of their last digit, and that unit."""
    if entries.dtype != np.int64 and not 1e-100 < (largest := entries.max()) < 1e100:
        entries = entries / (largest or 1)
    cells = entries.astype(float)
    sample = cells.flat[:: cells.size // 1000 * 2 + 1]
    # Statistics may be rounded to thousands, and sums of floats hold no more than 13 digits.
    places = [k for k in range(-3, 13) if sample.any() and (sample.round(k) == sample).all()]
    unit = max(10.0 ** -min(places, default=200), cells.sum() * 1e-13)
    return np.divide(cells, unit, out=cells), unit


def scatter(rows: Array, rounding: float) -> float:
    """The squared residuals from independence, per degree of freedom, less those of rounding."""
    residuals = rows - np.outer(rows.sum(axis=1), rows.sum(axis=0) / (rows.sum() or 1))
    freedom = (rows.any(axis=1).sum() - 1) * (rows.any(axis=0).sum() - 1)
    return (residuals**2).sum() / freedom - min(rounding, rows.mean() / 80) if freedom else np.inf


class SumFinder:
    """Finds sums among rows in units of their last digit. Only the masked columns are evidence."""

    def __init__(self, cells: Array, unit: float, columns: Array, is_named: Array) -> None:
        self.cells, self.unit, self.columns, self.is_named = cells, unit, columns, is_named
        self.weights = cells @ columns
        self.cap = 8 * scatter(cells[:1000] * columns, 1 / 3)  # 8 is tuned on random tables

    def sum_of(self, row: int, rows: Array) -> Iterator[Sum]:
        """The row as the sum of all the other given rows, if it is that sum."""
        terms = rows[(rows != row) & (self.weights[rows] > 0)]
        sums = np.bincount(terms, minlength=len(self.cells)) @ self.cells
        return self._matches(np.array([row]), sums[None], [terms])

    def runs_before(self, rows: Array) -> Iterator[Sum]:
        """The rows that are the sum of a run just before them. Only one run has their weight."""
        rows = rows[self.weights[rows] > 0]
        weights, ends = self.weights[rows], np.arange(len(rows))
        before = np.cumsum(weights) - weights
        starts = np.searchsorted(before + weights / 2, before - weights)
        rounding = np.sqrt(self.columns.sum() * (ends - starts + 1))  # over 3 standard deviations
        is_near = (abs(before - before[starts] - weights) <= rounding) & (starts < ends)
        if not (is_near & (ends - starts > 1)).any():
            return iter([])  # rows of like weight are common, and are no sign of subtotals
        runs = [rows[starts[end] : end] for end in ends[is_near]]
        sums = np.array([self.cells[run].sum(axis=0) for run in runs])
        return self._matches(rows[is_near], sums, runs)

    def sums_of_any(self, rows: Array) -> Iterator[Sum]:
        """The rows that are the sum of any others among a few rows, found by random keys."""
        mix = np.random.default_rng(0).integers(2**62, size=len(self.columns)) * self.columns
        keys = np.rint(self.cells[rows]).astype(np.int64) @ mix
        subsets = np.indices([2] * len(rows), dtype=bool).reshape(len(rows), -1).T
        subsets = subsets[subsets[:, keys != 0].sum(axis=1) > 1]
        sums = subsets @ keys
        for row in rows[np.isin(keys, sums)]:
            yield from self.sum_of(row, rows[subsets[np.argmax(sums == keys[rows == row])]])

    def _matches(self, rows: Array, sums: Array, terms: list[Array]) -> Iterator[Sum]:
        """A `Sum` for each k where most of rows[k] is sums[k], the sum of the rows terms[k]."""
        totals, lengths = self.cells[rows] * self.columns, np.fromiter(map(len, terms), int)
        gaps = np.rint(abs(totals - sums * self.columns))
        # Each figure may be half a unit off, but that must not make a total of any small count.
        is_wrong = gaps > np.minimum((lengths[:, None] + 1) / 2 + totals / 1e6, totals / 4)
        is_near = ~is_wrong & (totals > 0)
        for k in np.flatnonzero((is_near.sum(axis=1) > is_wrong.sum(axis=1)) & (lengths > 0)):
            cap = np.inf if (is_named := self.is_named[rows[k]]) else self.cap
            if is_named or min(cap, scatter(self.cells[terms[k]] * self.columns, 1e-6)) > 0:
                counts, room = np.minimum(totals[k], cap), 1 + 2 * gaps[k, is_near[k]].max()
                odds = 1 + counts * max(self.unit, 1) if room == 1 else (1 + counts) / room
                bits = np.log2(odds[is_near[k]]).sum() - WRONG_CELL * is_wrong[k].sum()
                yield Sum(rows[k], terms[k], bits, not gaps[k].any())
