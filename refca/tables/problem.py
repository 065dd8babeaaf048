"""The problem that a back-end solves. It says nothing of the method that posed it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from refca.tables.entries import Array
from refca.tables.table import Table

if TYPE_CHECKING:
    from refca.language.notes import Note


@dataclass(frozen=True, eq=False)
class Problem:
    """Find the axes of some rows and columns of a table, and place other points on them.

    Attributes:
        counts: a table with no empty row or column. Its totals weigh and centre the points. Each
            back-end adds them up itself, in its own arithmetic.
        rows: the positions in it of the active rows.
        columns: those of the active columns.
        most_axes: the largest rank that is possible.
        supplementary_rows: points with an entry for each column of `counts`. Any further entries
            count only towards their totals.
        supplementary_columns: points with an entry for each of its rows, one point in each row.
        notes: how the problem came from the user's data.
    """

    counts: Table
    rows: Array
    columns: Array
    most_axes: int
    supplementary_rows: Table
    supplementary_columns: Table
    notes: tuple[Note, ...] = ()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def is_all_active(self) -> bool:
        """Whether every row and every column of the counts is active."""
        return self.shape == self.counts.shape

    @property
    def blocks(self) -> int:
        """How many blocks the table splits into (E6). A part of a table counts as one."""
        return int(self.counts.blocks[0].max()) + 1 if self.is_all_active else 1

    @cached_property
    def labels(self) -> tuple[pd.Index, pd.Index]:
        """Those of the active rows, and of the active columns."""
        rows, columns = self.counts.row_labels, self.counts.column_labels
        is_whole = len(rows) == len(self.rows), len(columns) == len(self.columns)
        return rows if is_whole[0] else rows[self.rows], columns if is_whole[1] else columns[
            self.columns
        ]

    @cached_property
    def active(self) -> Table:
        return self.counts if self.is_all_active else self.counts.take(self.rows, self.columns)

    @cached_property
    def T(self) -> Problem:
        """The same problem, with the columns as rows."""
        supplementary = self.supplementary_columns, self.supplementary_rows
        return Problem(self.counts.T, self.columns, self.rows, self.most_axes, *supplementary)
