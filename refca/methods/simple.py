"""Simple correspondence analysis: every row and column of a two-way table is active."""

import numpy as np

from refca.errors import InputError
from refca.language.notes import Note
from refca.tables.entries import Array
from refca.tables.labels import Labels, place, select
from refca.tables.problem import Problem
from refca.tables.table import Table


def split(
    table: Table, rows: Labels | None = None, columns: Labels | None = None
) -> tuple[Table, Table, Table]:
    """The active table, and the supplementary rows and columns that have these labels (D11)."""
    extra_rows = select(table.row_labels, rows, "row")
    extra_columns = select(table.column_labels, columns, "column")
    if table.missing is not None:
        unexplained = np.argwhere(table.missing & ~np.outer(extra_rows, extra_columns))
        if len(unexplained):
            i, j = unexplained[0]
            where = place(table.row_labels[i], table.column_labels[j])
            raise InputError(f"{where}: the entry is missing")
    return (
        _part(table, ~extra_rows, ~extra_columns),
        _part(table, extra_rows, ~extra_columns),
        _part(table, ~extra_rows, extra_columns).T,
    )


def pose(table: Table, supplementary_rows: Table, supplementary_columns: Table) -> Problem:
    """The problem of a table. Empty points are set aside (E2), and the others are active."""
    rows, columns = filled(table)
    n, p = int(rows.sum()), int(columns.sum())
    if min(n, p) < 2:
        raise InputError(
            "correspondence analysis needs at least 2 active rows and 2 active columns that are "
            f"not empty, and this table has {n} × {p}"
        )
    extra_rows = (supplementary_rows.entries != 0) @ columns
    extra_columns = (supplementary_columns.entries != 0) @ rows
    empty = {
        "empty_row": [*table.row_labels[~rows], *supplementary_rows.row_labels[~extra_rows]],
        "empty_column": [
            *table.column_labels[~columns],
            *supplementary_columns.row_labels[~extra_columns],
        ],
    }
    notes = [Note(key, count=len(labels), labels=labels) for key, labels in empty.items() if labels]
    return Problem(
        method="simple",
        counts=_part(table, rows, columns),
        rows=np.arange(n),
        columns=np.arange(p),
        most_axes=min(n, p) - 1,  # T5
        supplementary_rows=_part(supplementary_rows, extra_rows, columns),
        supplementary_columns=_part(supplementary_columns, extra_columns, rows),
        notes=(*table.notes, *notes),
    )


def filled(table: Table) -> tuple[Array, Array]:
    """Masks of the rows and of the columns that are not empty."""
    cells = table.entries != 0
    return cells @ np.ones(table.shape[1], bool), np.ones(table.shape[0], bool) @ cells


def _part(table: Table, rows: Array, columns: Array) -> Table:
    """The rows and columns of two masks."""
    if rows.all() and columns.all():
        return table
    return table.take(np.flatnonzero(rows), np.flatnonzero(columns))
