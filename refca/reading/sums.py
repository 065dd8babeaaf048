"""Which rows are sums of other rows, by arithmetic alone.

Evidence is counted in bits. A count k equals a sum by chance about once in 1 + k times, so a cell
that adds up is worth log₂(1 + k) bits, less the room that rounding needs.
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


class Ledger:
    """Rows in units of their last digit. Only the columns of a mask count as evidence."""

    def __init__(self, cells: Array, unit: float, columns: Array) -> None:
        self.cells, self.unit, self.columns = cells, unit, columns
        self.weights = cells @ columns

    def sum_of(self, row: int, rows: Array) -> Iterator[Sum]:
        """The row as the sum of all the others among these, if it is that."""
        terms = rows[(rows != row) & (self.weights[rows] > 0)]
        sums = np.bincount(terms, minlength=len(self.cells)) @ self.cells
        for _, bits, is_exact in self._matches(np.array([row]), sums[None], np.array([len(terms)])):
            yield Sum(row, terms, bits, is_exact)

    def runs_before(self, rows: Array) -> Iterator[Sum]:
        """The rows that are the sum of a run just before them. Only one run has their weight."""
        rows = rows[self.weights[rows] > 0]
        weights = self.weights[rows]
        before = np.cumsum(weights) - weights
        starts = np.searchsorted(before + weights / 2, before - weights)
        lengths = np.arange(len(rows)) - starts
        rounding = np.sqrt(self.columns.sum() * (lengths + 1))  # over three standard deviations
        is_near = abs(before - before[starts] - weights) <= rounding
        ends = np.flatnonzero(is_near & (lengths > 0))
        if (lengths[ends] > 1).any():
            runs = [rows[starts[end] : end] for end in ends]
            cuts = np.cumsum(lengths[ends]) - lengths[ends]
            sums = np.add.reduceat(self.cells[np.concatenate(runs)], cuts)
            for k, bits, is_exact in self._matches(rows[ends], sums, lengths[ends]):
                yield Sum(rows[ends[k]], runs[k], bits, is_exact)

    def sums_of_any(self, rows: Array) -> Iterator[Sum]:
        """The rows that are the sum of any others among these few, found by random keys."""
        mix = np.random.default_rng(0).integers(2**62, size=len(self.columns)) * self.columns
        keys = np.rint(self.cells[rows]).astype(np.int64) @ mix
        subsets = np.indices([2] * len(rows), dtype=bool).reshape(len(rows), -1).T
        subsets = subsets[subsets[:, keys != 0].sum(axis=1) > 1]
        sums = subsets @ keys
        for row in rows[np.isin(keys, sums)]:
            yield from self.sum_of(row, rows[subsets[np.argmax(sums == keys[rows == row])]])

    def _matches(self, rows: Array, sums: Array, terms: Array) -> Iterator[tuple[int, float, bool]]:
        """For each k where most of rows[k] is sums[k]: k, the bits, and whether all of it is."""
        totals = self.cells[rows] * self.columns
        gaps = np.rint(abs(totals - sums * self.columns))
        # Each figure may be half a unit off, but that must not make a total of any small count.
        is_wrong = gaps > np.minimum((terms[:, None] + 1) / 2 + totals / 1e6, totals / 4)
        is_near, is_exact = ~is_wrong & (totals > 0), ~gaps.any(axis=1)
        room = 1 + 2 * (gaps * is_near).max(axis=1, keepdims=True)
        odds = np.where(room == 1, 1 + totals * max(self.unit, 1), (1 + totals) / room)
        bits = (np.log2(odds) * is_near - WRONG_CELL * is_wrong).sum(axis=1)
        for k in np.flatnonzero((is_near.sum(axis=1) > is_wrong.sum(axis=1)) & (terms > 0)):
            yield int(k), bits[k], is_exact[k]
