"""From records to the table that counts them."""

from fractions import Fraction

import numpy as np
import pandas as pd

from refca.errors import InputError, quoted
from refca.language.notes import Note
from refca.reading.columns import Column
from refca.tables.entries import Array, over_common_denominator
from refca.tables.table import Table, require_room


def cross_tabulated(
    rows: Column, columns: Column, weights: Column | None, lines: Array, decimal: str | None
) -> Table:
    """The table of records that all have both their labels. A missing count is a blank cell."""
    require_room(rows.distinct, columns.distinct)
    first, second = (each.as_variable().without_unused() for each in (rows, columns))
    row_labels, column_labels = (
        pd.Index([each or "NA" for each in variable.categories], dtype=object, name=variable.name)
        for variable in (first, second)
    )

    def sums(values: Array) -> Array:
        """In each cell, the sum of its records' values; of truth values, whether any is true."""
        cells = np.zeros((len(first.categories), len(second.categories)), dtype=values.dtype)
        np.add.at(cells, (first.codes, second.codes), values)
        return cells

    about = {"count": len(lines), "rows": quoted(rows.name), "columns": quoted(columns.name)}
    if weights is None:
        return Table(
            sums(np.ones(len(lines), np.int64)),
            row_labels,
            column_labels,
            None,
            (Note("counted", **about),),
        )
    counts = weights.as_numbers(lambda k: f"line {lines[k]}", decimal, np.ones(len(lines), bool))
    numerators, denominator = over_common_denominator(np.ma.getdata(counts))
    if (numerators < 0).any():
        raise InputError(f"line {lines[(numerators < 0).argmax()]}: the count is negative")
    entries = sums(numerators)
    if denominator > 1:
        entries = entries.astype(object) * Fraction(1, denominator)
    missing = sums(np.ma.getmaskarray(counts))
    note = Note("summed", weights=quoted(weights.name), **about)
    return Table(entries, row_labels, column_labels, missing if missing.any() else None, (note,))
