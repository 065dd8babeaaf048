"""The residuals of a large sparse table, as an operator in which nothing cancels.

Z is −√(rc) in every empty cell, so it is a sparse matrix minus √r·√cᵀ. But where a heavy row meets
a heavy column, those two may be far larger than their difference. So the columns are ranked by
mass, and in each row the cells that come before the first empty one hold the residual itself:

    Z = S − diag(√r) · E · diag(√c)        where Eᵢⱼ is 1 from the first empty cell of row i on

The heaviest term that is subtracted in a row is then no larger than one of its residuals.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator

from refca.floating.arithmetic import out_of_range, shares_of
from refca.floating.residuals import CLEAR_DISTANCE, SMALLEST_INERTIA, Margin, Residuals
from refca.tables.entries import Array, over_common_denominator
from refca.tables.problem import Problem
from refca.tables.table import Table, require_room


@dataclass(frozen=True)
class StoredCells:
    """The cells that are not empty, row after row."""

    rows: Array
    columns: Array
    shape: tuple[int, int]

    def sums(self, values: Array, side: int) -> Array:
        """The sum of each row (side 0) or column (side 1). Floats are added pairwise."""
        order, counts = self._by_point[side]
        starts = np.cumsum(counts) - counts
        sums = np.zeros(self.shape[side], dtype=values.dtype)
        sums[counts > 0] = np.add.reduceat(values[order], starts[counts > 0])
        return sums

    @cached_property
    def _by_point(self) -> list[tuple[slice | Array, Array]]:
        """For each side, the order that brings each point's cells together, and their counts."""
        places = csr_array((np.arange(len(self.rows)), (self.columns, self.rows)), self.shape[::-1])
        of_rows = np.bincount(self.rows, minlength=self.shape[0])
        return [(slice(None), of_rows), (places.data, np.diff(places.indptr))]


def sparse_residuals(problem: Problem) -> Residuals:
    """The residuals of a sparse problem, in the same three arithmetics as `dense_residuals`."""
    entries = problem.counts.entries.data
    if _has_short_products(entries):
        return _residuals(problem, entries, Fraction(1))
    if entries.min() > 1e-100 and entries.max() < 1e100:
        found = _residuals(problem, entries.astype(float), Fraction(1))
        if found.smallest_distance > CLEAR_DISTANCE:
            return found
    counts, denominator = over_common_denominator(entries)
    counts = counts if _has_short_products(counts) else counts.astype(object)
    return _residuals(problem, counts, Fraction(1, denominator))


def with_the_rest_merged(problem: Problem) -> tuple[Problem, Fraction]:
    """A sparse subset as a dense problem in whole numbers, and their unit.

    What is left out counts only by its sum (S4), which is one more row and one more column.
    """
    (n, p), stored = problem.shape, problem.counts.entries.tocoo()
    require_room(n, p)
    counts, denominator = over_common_denominator(stored.data)
    rows, columns = np.full(stored.shape[0], n), np.full(stored.shape[1], p)
    rows[problem.rows], columns[problem.columns] = np.arange(n), np.arange(p)
    merged = np.zeros((rows.max() + 1, columns.max() + 1), dtype=counts.dtype)
    np.add.at(merged, (rows[stored.row], columns[stored.col]), counts)
    table = Table(merged, pd.RangeIndex(merged.shape[0]), pd.RangeIndex(merged.shape[1]))
    dense = replace(problem, counts=table, rows=np.arange(n), columns=np.arange(p))
    return dense, Fraction(1, denominator)


def _has_short_products(counts: Array) -> bool:
    return bool(counts.dtype == np.int64 and counts.sum(dtype=float) < 2**31)


def _residuals(problem: Problem, counts: Array, unit: Fraction) -> Residuals:
    stored = problem.counts.entries.tocoo()
    cells = StoredCells(stored.row, stored.col, stored.shape)
    totals = cells.sums(counts, 0)
    total = totals.sum()
    rows, columns = (
        Margin.of(totals, problem.rows),
        Margin.of(cells.sums(counts, 1), problem.columns),
    )
    if not problem.is_all_active:
        cells, is_active = _active(cells, problem)
        counts = counts[is_active]

    margins = rows.totals[cells.rows] * columns.totals[cells.columns]
    roots = np.sqrt(rows.masses)[cells.rows] * np.sqrt(columns.masses)[cells.columns]
    residuals = shares_of(counts * total - margins, margins) * roots
    uncentred = shares_of(counts * total, margins) * roots
    inertias = []
    for side, own, other, others in (
        (0, rows, columns, cells.columns),
        (1, columns, rows, cells.rows),
    ):
        # An empty cell has the inertia r·c. Totals that are whole numbers subtract exactly.
        empty = np.maximum(other.totals.sum() - cells.sums(other.totals[others], side), 0)
        inertias.append(cells.sums(residuals**2, side) + own.masses * (empty / total).astype(float))
    if 0 < inertias[0].max() < SMALLEST_INERTIA:
        raise out_of_range(f"a total inertia below {SMALLEST_INERTIA}")
    matrix = _operator(cells, residuals, uncentred, rows.masses, columns.masses)
    return Residuals(None, unit, total, rows, columns, matrix, *inertias)


def _active(cells: StoredCells, problem: Problem) -> tuple[StoredCells, Array]:
    """The cells of the active points, by their positions among those, and which they are."""
    places = np.full(cells.shape[0], -1), np.full(cells.shape[1], -1)
    for place, active in zip(places, (problem.rows, problem.columns), strict=True):
        place[active] = np.arange(len(active))
    rows, columns = places[0][cells.rows], places[1][cells.columns]
    is_active = (rows >= 0) & (columns >= 0)
    return StoredCells(rows[is_active], columns[is_active], problem.shape), is_active


def _operator(
    cells: StoredCells, residuals: Array, uncentred: Array, r: Array, c: Array
) -> LinearOperator[np.float64]:
    """Z as S − diag(√r) · E · diag(√c), in the terms of this module's description."""
    n, p = cells.shape
    ranks = np.argsort(np.argsort(-c, kind="stable"))
    # A cell comes before the first empty one if as many cells as its rank come before it.
    ranked = csr_array((np.arange(len(residuals)), (cells.rows, ranks[cells.columns])), (n, p))
    ranked.sort_indices()
    before = np.arange(ranked.nnz) - np.repeat(ranked.indptr[:-1], np.diff(ranked.indptr))
    is_before = np.zeros(ranked.nnz, dtype=bool)
    is_before[ranked.data[ranked.indices == before]] = True
    first_empty = np.bincount(cells.rows[is_before], minlength=n)

    values = np.where(is_before, residuals, uncentred)
    stored = csr_array((values, (cells.rows, cells.columns)), cells.shape)
    transposed = stored.T.tocsr()
    # E is a step for each distinct start. Few rows start elsewhere than at 0.
    starts, start_of_row = np.unique(first_empty, return_inverse=True)
    stretch = np.searchsorted(starts, ranks, side="right") - 1  # the last start up to each column
    has_stretch = np.flatnonzero(stretch >= 0)
    left = csr_array((np.sqrt(r), (np.arange(n), start_of_row)), (n, len(starts)))
    places = stretch[has_stretch], has_stretch
    right = csr_array((np.sqrt(c[has_stretch]), places), (len(starts), p))
    left_transposed, right_transposed = left.T.tocsr(), right.T.tocsr()

    def times(x: Array) -> Any:
        return _product(stored, x) - left @ np.cumsum(_product(right, x)[::-1], axis=0)[::-1]

    def transposed_times(y: Array) -> Any:
        steps = np.cumsum(_product(left_transposed, y), axis=0)
        return _product(transposed, y) - right_transposed @ steps

    return LinearOperator(
        (n, p), times, rmatvec=transposed_times, matmat=times, rmatmat=transposed_times, dtype=float
    )


def _product(matrix: Any, vectors: Array) -> Any:
    """A sparse matrix times vectors: quickly for one, and with pairwise sums for the axes found."""
    if vectors.ndim == 1 or not vectors.size:
        return matrix @ vectors
    return np.column_stack(
        [_sums_of_rows(matrix, matrix.data * x[matrix.indices]) for x in vectors.T]
    )


def _sums_of_rows(matrix: Any, values: Array) -> Any:
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape).sum(axis=1)
