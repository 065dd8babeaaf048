"""What replaces some of the formulas for supplementary rows. Tests hold each to its formula.

Three things are given: `table`, their entries; `active`, the positions of its active columns; and
`matrix`, the `Residuals` of the active rows.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from refca.floating import formulas
from refca.floating.decomposition import EPSILON
from refca.floating.ranges import to_floats
from refca.floating.residuals import Residuals, excess
from refca.tables.entries import Array
from refca.tables.table import Table

BAND_CELLS = 1_000_000  # a category has an entry for each of perhaps a million individuals

standard = formulas.supplementary_standard


def totals(table: Table) -> Array:
    wholes = (band.whole for band in _bands(table))
    return np.concatenate([to_floats(k.sum(axis=1), Fraction(1, unit)) for k, unit in wholes])


def profiles(table: Table, active: Array) -> Array:
    counts = table.whole[0].astype(object)
    return formulas.profiles(counts[:, active], counts.sum(axis=1))


def centred_profiles(table: Table, active: Array, matrix: Residuals, centroid: Array) -> Array:
    """From whole numbers where the table has them, so that nothing cancels near the centroid."""
    column_totals, entries = matrix.columns.totals, table.dense().entries
    if column_totals.dtype != float:
        counts, column_totals = table.whole[0].astype(object), column_totals.astype(object)
        ratios = excess(counts[:, active], counts.sum(axis=1), column_totals, int(matrix.total))
        return np.asarray(ratios * centroid)
    if entries.dtype == object:
        ratios = profiles(table, active) / centroid - 1
    else:
        shares = entries / entries.max(axis=1, keepdims=True)  # so that no sum overflows
        ratios = formulas.profiles(shares[:, active], shares.sum(axis=1)) / centroid - 1
    ratios[np.abs(ratios).max(axis=1) < 16 * EPSILON] = 0  # it is at the centroid (E5)
    return np.asarray(ratios * centroid)


def squared_distances(table: Table, active: Array, matrix: Residuals, centroid: Array) -> Array:
    centred = (centred_profiles(band, active, matrix, centroid) for band in _bands(table))
    return np.concatenate([formulas.squared_distances(each, centroid) for each in centred])


def principal(
    table: Table, active: Array, matrix: Residuals, centroid: Array, other_standard: Array
) -> Array:
    centred = (centred_profiles(band, active, matrix, centroid) for band in _bands(table))
    return np.vstack([formulas.projections(each, other_standard) for each in centred])


def _bands(table: Table) -> Iterator[Table]:
    n, p = table.shape
    if n * p <= BAND_CELLS:
        yield table
        return
    for rows in np.array_split(np.arange(n), min(n, math.ceil(n * p / BAND_CELLS))):
        yield Table(table.entries[rows], table.row_labels[rows], table.column_labels)
