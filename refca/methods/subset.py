"""Subset correspondence analysis: some rows and columns, with the margins of the whole table."""

from dataclasses import replace

import numpy as np

from refca.errors import InputError
from refca.methods import simple
from refca.tables.entries import Array
from refca.tables.labels import Labels, select
from refca.tables.problem import Problem
from refca.tables.table import Table


def masks(table: Table, rows: Labels | None, columns: Labels | None) -> tuple[Array, Array]:
    """Masks of the rows and of the columns that have these labels. With none, a side is whole."""
    n, p = table.shape
    return (
        np.ones(n, bool) if rows is None else select(table.row_labels, rows, "active row"),
        np.ones(p, bool)
        if columns is None
        else select(table.column_labels, columns, "active column"),
    )


def pose(
    table: Table,
    supplementary_rows: Table,
    supplementary_columns: Table,
    rows: Array,
    columns: Array,
) -> Problem:
    """The problem of the subset in two masks. Empty points are set aside first (S1, E2)."""
    whole = simple.pose(table, supplementary_rows, supplementary_columns)
    filled_rows, filled_columns = simple.filled(table)
    active = np.flatnonzero(rows[filled_rows]), np.flatnonzero(columns[filled_columns])
    if not all(map(len, active)):
        raise InputError("a subset needs a row and a column that are not empty")
    # A side loses a dimension to the centring only if all of it is there (S2).
    room = [len(each) - (len(each) == size) for each, size in zip(active, whole.shape, strict=True)]
    return replace(whole, method="subset", rows=active[0], columns=active[1], most_axes=min(room))
