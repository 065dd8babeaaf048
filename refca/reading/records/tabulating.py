"""From records to the table that counts them."""

from fractions import Fraction

import numpy as np
import pandas as pd

from refca.errors import InputError
from refca.language.notes import Note
from refca.reading.grid import EMPTY, NUMBER, Grid
from refca.reading.numbers import table_of_cells
from refca.reading.records.lines import Records
from refca.reading.records.roles import Roles
from refca.tables.entries import Array
from refca.tables.labels import quoted
from refca.tables.table import Table, require_room


def cross_tabulated(records: Records, roles: Roles, decimal: str | None) -> Table:
    names = records.names
    body, notes = _complete_lines(records, roles)
    i, rows = categories(body, roles.rows, names[roles.rows])
    j, columns = categories(body, roles.columns, names[roles.columns])
    require_room(len(rows), len(columns))
    if records.has_header:
        rows.name, columns.name = names[roles.rows], names[roles.columns]

    shape = len(rows), len(columns)
    about = {"rows": quoted(names[roles.rows]), "columns": quoted(names[roles.columns])}
    if roles.weights is None:
        note = Note("counted", count=len(body), **about)
        entries, missing = _sums(np.ones(len(body), dtype=np.int64), i, j, shape), None
    else:
        note = Note("summed", count=len(body), weights=quoted(names[roles.weights]), **about)
        cells, title = body.take(columns=[roles.weights]), pd.Index([names[roles.weights]])
        weights = table_of_cells(cells, rows[i], title, decimal)
        numerators, denominator = weights.whole
        entries = _sums(numerators[:, 0], i, j, shape)
        if denominator > 1:
            entries = entries.astype(object) * Fraction(1, denominator)
        missing = None if weights.missing is None else _sums(weights.missing[:, 0], i, j, shape)
    return Table(entries, rows, columns, missing, (*body.notes, note, *notes))


def _sums(values: Array, i: Array, j: Array, shape: tuple[int, int]) -> Array:
    """In each cell, the sum of the values of its records; of truth values, whether any is true."""
    sums = np.zeros(shape, dtype=values.dtype)
    np.add.at(sums, (i, j), values)
    return sums


def _complete_lines(records: Records, roles: Roles) -> tuple[Grid, list[Note]]:
    """The lines that lack no value, and a note of any others.

    In long format each line is a cell of the table: NA is a label, and a blank count a blank.
    """
    body = records.body
    is_long = len(roles.positions) == len(records.variables) == 3
    if is_long:
        is_complete = (body.kinds[:, [roles.rows, roles.columns]] != EMPTY).all(axis=1)
    else:
        is_complete = (body.kinds[:, roles.positions] >= NUMBER).all(axis=1)
    left_out = body.lines[~is_complete]
    if not len(left_out):
        return body, []
    # In a workbook, or on every other line, a blank label may stand for the one above it.
    is_ditto = is_long and (body.separator is None or 2 * len(left_out) >= len(body))
    if is_ditto or not is_complete.any():
        raise InputError(f"line {left_out[0]} lacks a value: each line needs its own labels")
    return body.take(is_complete), [Note("incomplete", count=len(left_out), line=left_out[0])]


def categories(body: Grid, j: int, name: str) -> tuple[Array, pd.Index]:
    """Each record's category, and their labels: numbers by value, then words as they appear."""
    codes, uniques = pd.factorize(body.codes[:, j])
    labels = pd.Index(list(map(str, body.texts[uniques])), dtype=object)
    ranks: Array = pd.to_numeric([label.replace(",", ".") for label in labels], errors="coerce")
    if name in body.orders:
        ranks = pd.Index(body.orders[name]).get_indexer_for(labels)
    order = np.argsort(ranks, kind="stable")
    return np.argsort(order)[codes], labels[order]
