"""Z, the matrix of standardized residuals (D7), formed without cancellation."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from refca.floating.arithmetic import Matrix, Vector, out_of_range, shares_of
from refca.tables.entries import Array
from refca.tables.problem import Problem

SMALLEST_MASS = 1e-300
SMALLEST_INERTIA = 1e-280
CACHED_CELLS = 30_000  # a band of rows this large stays in the cache from one step to the next
FEW_CELLS = 10_000  # up to here, Python integers cost nothing that one would notice
CLEAR_DISTANCE = 1e-3  # a profile whose d² is above this loses under two digits when centred


@dataclass(frozen=True)
class Margin:
    """The active points of one side: their totals, in the type of the counts, and their masses."""

    totals: Array
    masses: Vector

    @classmethod
    def of(cls, totals: Array, active: Array) -> Margin:
        masses = shares_of(totals[active], totals.sum())
        if masses.min() < SMALLEST_MASS:
            raise out_of_range(f"a mass below {SMALLEST_MASS}")
        return cls(totals[active], masses)


@dataclass(frozen=True)
class Residuals:
    """The residuals of the active cells of a table, whose entries are `counts` times `unit`."""

    counts: Any  # None if the table stays sparse
    unit: Fraction
    total: Any  # the sum of all the counts, active or not
    rows: Margin
    columns: Margin
    matrix: Any  # an array, or a scipy operator if the table stays sparse
    row_inertias: Vector
    column_inertias: Vector
    product: Matrix | None = None  # ZᵀZ, if it is known without Z

    @property
    def T(self) -> Residuals:
        margins, inertias = (self.columns, self.rows), (self.column_inertias, self.row_inertias)
        counts = None if self.is_sparse else self.counts.T
        return Residuals(counts, self.unit, self.total, *margins, self.matrix.T, *inertias)

    @property
    def is_sparse(self) -> bool:
        return self.counts is None

    @property
    def smallest_distance(self) -> float:
        """The smallest squared distance of a point to the centroid."""
        sides = self.row_inertias / self.rows.masses, self.column_inertias / self.columns.masses
        return float(min(distances.min() for distances in sides))

    @property
    def grand_total(self) -> Fraction:
        return Fraction(np.array(self.total).item()) * self.unit


def row_totals(counts: Array) -> Array:
    # numpy sums pairwise, and so keeps its digits, only along the axis that is contiguous.
    is_float = counts.dtype == float
    return (np.ascontiguousarray(counts) if is_float else counts).sum(axis=1)


def excess(counts: Array, row_totals: Array, column_totals: Array, total: Any) -> Array:
    """observed/expected − 1, as (N·k − R·C)/(R·C): on integers, only the division rounds."""
    margins = np.outer(row_totals, column_totals)
    deviations = counts * total
    deviations -= margins
    return shares_of(deviations, margins)


def squared_lengths(matrix: Array) -> Array:
    """The squared length of each column.

    One long running sum would lose two digits, so many short ones are kept.
    """
    if matrix.flags.f_contiguous:
        columns = matrix.T  # BLAS does so by itself, in the product of a row and a column
        return (columns[:, None, :] @ columns[:, :, None]).ravel()
    pieces = np.array_split(matrix, math.ceil(len(matrix) / 256))
    return np.sum([np.einsum("ik,ik->k", piece, piece) for piece in pieces], axis=0)


def dense_residuals(problem: Problem) -> Residuals:
    """The residuals of a problem, with a value in each cell.

    They are formed in int64 if that holds the products, else in floats if little cancels, and else
    in Python's integers.
    """
    table, active = problem.counts.dense(), (problem.rows, problem.columns)
    if _has_short_integers(table.entries):
        return _residuals(table.entries, Fraction(1), *active)
    if table.entries.size > FEW_CELLS and _fits_floats(table.entries):
        found = _residuals(table.entries.astype(float, copy=False), Fraction(1), *active)
        if found.smallest_distance > CLEAR_DISTANCE:
            return found
    counts, denominator = table.whole
    if not _has_short_integers(counts):
        counts = counts.astype(object)
    return _residuals(counts, Fraction(1, denominator), *active)


def _has_short_integers(entries: Array) -> bool:
    """Whether N·k and R·C fit an int64."""
    return entries.dtype == np.int64 and float(entries.max()) ** 2 * entries.size < 2**62


def _fits_floats(entries: Array) -> bool:
    """Whether a product of two margins can neither overflow nor underflow."""
    of_rows, of_columns = entries.max(axis=1), entries.max(axis=0)
    return bool(of_rows.max() <= 1e100 and min(of_rows.min(), of_columns.min()) > 1e-100)


def _residuals(
    counts: Array, unit: Fraction, active_rows: Array, active_columns: Array
) -> Residuals:
    if counts.flags.f_contiguous:  # as a DataFrame's values are
        return _residuals(counts.T, unit, active_columns, active_rows).T
    totals = row_totals(counts)
    total = totals.sum()
    rows, columns = Margin.of(totals, active_rows), Margin.of(row_totals(counts.T), active_columns)
    if (len(active_rows), len(active_columns)) != counts.shape:
        counts = counts[np.ix_(active_rows, active_columns)]

    row_roots, column_roots = np.sqrt(rows.masses)[:, None], np.sqrt(columns.masses)
    matrix = np.empty(counts.shape)
    height = math.ceil(CACHED_CELLS / counts.shape[1])
    for start in range(0, len(counts), height):
        band = slice(start, start + height)
        ratios = excess(counts[band], rows.totals[band], columns.totals, total)
        ratios *= row_roots[band]
        np.multiply(ratios, column_roots, out=matrix[band])

    inertias = squared_lengths(matrix.T), squared_lengths(matrix)
    if np.hstack(inertias).max() < SMALLEST_INERTIA:
        is_independent = (counts * total == np.outer(rows.totals, columns.totals)).all()
        if not is_independent:
            raise out_of_range(f"a total inertia below {SMALLEST_INERTIA}")
    return Residuals(counts, unit, total, rows, columns, matrix, *inertias)
