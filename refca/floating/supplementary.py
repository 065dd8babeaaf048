"""What replaces some of the formulas for supplementary rows. Tests hold each to its formula.

Three things are given: `table`, their entries; `active`, the positions of its active columns; and
`matrix`, the `Residuals` of the active rows.
"""

from fractions import Fraction

import numpy as np

from refca.floating import formulas
from refca.floating.ranges import to_floats
from refca.floating.residuals import Residuals, excess
from refca.tables.entries import Array
from refca.tables.table import Table

principal = formulas.projections
standard = formulas.supplementary_standard


def whole_counts(table: Table) -> Array:
    return table.whole[0].astype(object)


def totals(table: Table, whole_counts: Array) -> Array:
    return to_floats(whole_counts.sum(axis=1), Fraction(1, table.whole[1]))


def profiles(whole_counts: Array, active: Array) -> Array:
    return formulas.profiles(whole_counts[:, active], whole_counts.sum(axis=1))


def centred_profiles(
    whole_counts: Array, active: Array, matrix: Residuals, profiles: Array, centroid: Array
) -> Array:
    """From whole numbers where the table has them, so that nothing cancels near the centroid."""
    if matrix.columns.totals.dtype == float:
        return formulas.centred_profiles(profiles, centroid)
    totals = whole_counts.sum(axis=1), matrix.columns.totals.astype(object)
    return np.asarray(excess(whole_counts[:, active], *totals, int(matrix.total)) * centroid)
