"""The problem that a back-end solves, in the same form for every method."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import pandas as pd

from refca.tables.entries import Array
from refca.tables.table import Table

if TYPE_CHECKING:
    from refca.language.notes import Note
    from refca.results.solution import Number


@dataclass(frozen=True, eq=False)
class Problem:
    """Find the axes of some rows and columns of a table, and place other points on them.

    Attributes:
        method: the name of the method that posed it. The back-ends do not read it.
        counts: a table with no empty row or column. Its totals weigh and centre the points. Each
            back-end adds them up itself, in its own arithmetic.
        rows: the positions in it of the active rows.
        columns: the positions of the active columns.
        most_axes: the largest rank that is possible.
        supplementary_rows: points with an entry for each column of `counts`. Any further entries
            count only towards their totals.
        supplementary_columns: points with an entry for each of its rows, one point in each row.
        notes: how the problem came from the user's data.
    """

    method: Literal["simple", "subset", "multiple"]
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
    def variable_count(self) -> int:
        """Q, the number of active variables. A two-way table crosses two."""
        return 2

    def eigenvalue_threshold(self, total_inertia: Number) -> Number:
        """The total inertia over the number of axes that a table of this shape can have (D14)."""
        return total_inertia / self.most_axes

    @property
    def is_all_active(self) -> bool:
        """Whether every row and every column of the counts is active."""
        return self.shape == self.counts.shape

    @property
    def blocks(self) -> int:
        """How many blocks the table splits into (E6). A part of a table counts as one."""
        return int(self.counts.blocks[0].max()) + 1 if self.is_all_active else 1

    @cached_property
    def labels(self) -> dict[str, pd.Index]:
        """The labels of each kind of point, by its name in a result, such as "rows"."""
        rows, columns = self.counts.row_labels, self.counts.column_labels
        return {
            "rows": rows if len(rows) == len(self.rows) else rows[self.rows],
            "columns": columns if len(columns) == len(self.columns) else columns[self.columns],
            "supplementary_rows": self.supplementary_rows.row_labels,
            "supplementary_columns": self.supplementary_columns.row_labels,
        }

    @property
    def kinds(self) -> list[str]:
        """The kinds of point or of variable of which there is at least one."""
        return [kind for kind, labels in self.labels.items() if len(labels)]

    @cached_property
    def active(self) -> Table:
        """The table of the active rows and columns alone."""
        return self.counts if self.is_all_active else self.counts.take(self.rows, self.columns)

    @cached_property
    def T(self) -> Problem:
        """The same problem, with the columns as rows."""
        table = self.counts.T, self.columns, self.rows, self.most_axes
        return Problem(self.method, *table, self.supplementary_columns, self.supplementary_rows)
