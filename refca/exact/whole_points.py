"""A set of points in whole numbers, which is how the formulas and the solver take them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpz

from refca.exact.arithmetic import as_array, as_integer_matrix, as_intervals, as_matrix, quotients
from refca.tables.entries import Array, short_decimals
from refca.tables.problem import Problem
from refca.tables.table import Table

BAND_CELLS = 2_000_000  # a long table is projected a band of rows at a time, to spare memory
BLOCK_PRECISION = 513  # from so many bits, FLINT turns sooner to its quicker product by blocks


@dataclass(frozen=True, eq=False)
class WholePoints:
    """Rows, active or supplementary, with their entries times `denominator`."""

    counts: Any  # K, on the active columns: int64, which may be sparse, or Python integers
    denominator: int
    totals: Array  # R, over all the columns
    column_totals: Array  # C, of the active columns in the active table
    grand_total: int  # N, of the active table

    @classmethod
    def rows_of(cls, problem: Problem) -> WholePoints:
        counts, denominator = _whole(problem.counts)
        totals, column_totals = (counts.sum(axis=k).astype(object) for k in (1, 0))
        if not problem.is_all_active:
            counts = counts[problem.rows][:, problem.columns]
        active = totals[problem.rows], column_totals[problem.columns]
        return cls(counts, denominator, *active, column_totals.sum())

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.counts, np.ndarray)

    @property
    def T(self) -> WholePoints:
        """The active columns, if these are the active rows."""
        counts = self.counts.T.tocsr() if self.is_sparse else self.counts.T
        return replace(self, counts=counts, totals=self.column_totals, column_totals=self.totals)

    def beside(self, table: Table, columns: Array) -> WholePoints:
        """The supplementary rows of a table, of which these columns are active."""
        counts, denominator = table.whole
        totals = counts.sum(axis=1).astype(object)
        return replace(self, counts=counts[:, columns], denominator=denominator, totals=totals)

    def __len__(self) -> int:
        return len(self.totals)

    def take(self, rows: slice | Array) -> WholePoints:
        return replace(self, counts=self.counts[rows], totals=self.totals[rows])

    def block(self, rows: Array, columns: Array) -> WholePoints:
        """A block of a disconnected table, as a table of its own (E6)."""
        counts, totals = self.counts[rows][:, columns], self.totals[rows]
        return WholePoints(
            counts, self.denominator, totals, self.column_totals[columns], sum(totals)
        )

    def from_the_first(self) -> WholePoints:
        """These individuals of a survey, measured from the first of them and not from the centroid.

        Each then has the coordinate Φᵢ − Φ₁, whose zeros are proven like those of any point.
        """
        first = self.take(slice(1)).dense[0].astype(object)
        # N times a profile is whole, since an individual's profile is made of 0 and 1/Q.
        return replace(self, column_totals=self.grand_total * first // self.totals[0])

    @cached_property
    def dense(self) -> Array:
        counts: Array = self.counts.toarray() if self.is_sparse else self.counts
        return counts

    def deviations(self) -> Array:
        """The deviations N·K − R·C, each row of which is N·R times a centred profile."""
        kind = np.int64 if self.grand_total * max(self.totals, default=1) < 2**63 else object
        margins = np.outer(self.totals.astype(kind), self.column_totals.astype(kind))
        deviations: Array = self.grand_total * self.dense.astype(kind) - margins
        return deviations

    def bands(self) -> list[slice]:
        height = math.ceil(BAND_CELLS / len(self.column_totals))
        return [slice(start, start + height) for start in range(0, len(self), height)]

    def project(self, values: Array) -> Array:
        """The centred profiles times `values`. A column of fractions gives fractions."""
        projected = np.empty((len(self), values.shape[1]), dtype=object)
        is_interval = np.array([any(type(x) is arb for x in column) for column in values.T], bool)
        for band in self.bands():
            deviations = as_integer_matrix(self.take(band).deviations())
            scales = quotients(1, self.grand_total * self.totals[band])[:, None]
            if not is_interval.all():
                sums = as_array(deviations * as_matrix(values[:, ~is_interval]))
                projected[band, ~is_interval] = sums * scales
            if is_interval.any():
                with ctx.workprec(max(ctx.prec, BLOCK_PRECISION)):
                    sums = as_array(arb_mat(deviations) * as_matrix(values[:, is_interval]))
                projected[band, is_interval] = sums * as_intervals(scales)
        return projected


def _whole(table: Table) -> tuple[Any, int]:
    """Whole numbers and their denominator. Sparse counts stay sparse if no sum can overflow."""
    stored = table.entries.data if table.is_sparse else None
    short = None
    if stored is not None:
        short = (stored, 1) if stored.dtype == np.int64 else short_decimals(stored)
    if short is None or int(short[0].max()) * len(short[0]) >= 2**63:
        return table.whole
    entries = table.entries
    return type(entries)((short[0], entries.indices, entries.indptr), table.shape), short[1]


def quotient_products(left: Array, divisors: Array, right: Array) -> tuple[Array, int]:
    """leftᵀ · diag(1/divisors) · right, as whole numbers over a common denominator."""
    common = math.lcm(*divisors)
    if len(divisors) > 32 and common.bit_length() > 256:
        # By halves, so that the long common denominator is met only at the end.
        first, second = np.array_split(np.argsort(divisors), 2)
        a, m = quotient_products(left[first], divisors[first], right[first])
        b, n = quotient_products(left[second], divisors[second], right[second])
        return a * fmpz(common // m) + b * fmpz(common // n), common
    scaled = right * (common // divisors)[:, None]
    return as_array(as_integer_matrix(left.T) * as_integer_matrix(scaled)), common
