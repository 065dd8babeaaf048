"""Where the records lie in a file, and what their columns are called.

What tells a record from a title, a header or a note is that its labels come back on other lines.
"""

import re
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from refca.errors import InputError
from refca.reading.grid import NUMBER, WORD, Grid
from refca.reading.options import Options
from refca.tables.entries import Array
from refca.tables.labels import as_tuple, numbered, positions

MOST_TITLE_LINES = 100


@dataclass(frozen=True)
class Records:
    body: Grid
    names: list[str]  # of its columns, or their numbers where there is no header
    variables: list[int]  # the columns that are neither left out nor line numbers
    has_header: bool | None  # None if the first line may or may not be one
    still_to_drop: list[Hashable]  # what --drop-column names in the table that the records give
    uncut: Grid  # with the header, and with any stray cells

    def require_clear(self) -> None:
        """These faults matter only once the lines are known to be records."""
        if self.has_header is None:
            first = self.body.shown(0)
            raise InputError(f"give --header or --no-header: is there a record on {first}?")
        self.uncut.rectangular()  # which refuses uneven lines


def find_records(grid: Grid, options: Options, chosen: list[str]) -> Records:
    """`chosen` has the names or the numbers of the columns that the options ask for."""
    lines = _Lines(grid)
    top, has_header = lines.top([name for name in chosen if name not in numbered(grid.width)])
    if options.header is not None:
        has_header = options.header
    uncut = grid.between(top, max(lines.bottom(), top + 1))
    if has_header:
        uncut = uncut.with_full_header()

    is_used = uncut.filled[0] | uncut.filled[uncut.reach <= uncut.usual_reach].any(axis=0)
    cells = uncut.take(columns=is_used)
    names = cells.row(0) if has_header else numbered(cells.width)
    dropped = {label: positions(pd.Index(names), label) for label in as_tuple(options.drop_columns)}
    unused = {j for found in dropped.values() for j in found}
    if has_header and cells.has_index():
        unused.add(0)
    return Records(
        body=cells.take(slice(1, None)) if has_header else cells,
        names=names,
        variables=[j for j in range(cells.width) if j not in unused],
        has_header=has_header,
        still_to_drop=[label for label, found in dropped.items() if not len(found)],
        uncut=uncut,
    )


class _Lines:
    """What each line of a file looks like."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.width = grid, grid.usual_reach
        is_word = grid.kinds == WORD
        comes_back = np.column_stack([np.bincount(codes)[codes] > 1 for codes in grid.codes.T])
        self.has_own_word = (is_word & ~comes_back).any(axis=1)
        self.is_wide = (grid.filled.sum(axis=1) > 1) & (grid.reach >= self.width - 1)

        self.numbers = (grid.kinds == NUMBER).sum(axis=1)
        if grid.row(0)[2:] == ["0"] and is_word[0, :2].all():
            self.numbers[0] = 0  # that is how pandas names a column of counts
        # One number is a count on a full line of three cells or more. Elsewhere it may be a year.
        is_full = (grid.reach == self.width) & (self.width > 2)
        has_counts = self.numbers >= np.where(is_full, 1, 2)
        self.is_record: Array = (is_word & comes_back).any(axis=1) | has_counts
        self.first = int(self.is_record.argmax())

    def top(self, names: list[str]) -> tuple[int, bool | None]:
        """The first line that counts, and whether it is a header; None if that is in doubt.

        A line that has the first of the names asked for is the header.
        """
        grid, first = self.grid, self.first
        for i in range(min(len(grid), MOST_TITLE_LINES)):
            if names and names[0] in grid.row(i):
                return i, True
        header = self._header_above()
        is_mixed = self.is_record[first] and self.has_own_word[first] and not self.numbers[first]
        if is_mixed and (header is None or grid.after_gap[first]):
            return first, None
        if header is not None:
            return header, True
        return first, not self.is_record.any()

    def _header_above(self) -> int | None:
        """It opens the last run of wide lines above the records. A shorter one may be a title."""
        grid = self.grid
        above = np.flatnonzero(self.is_wide[: self.first])
        if not len(above):
            return None
        is_full = grid.reach[above] >= self.width
        if is_full.any() and not grid.after_gap[above[-1]]:
            above = above[is_full]
        return int(max([above[0], *above[grid.after_gap[above]]]))

    def bottom(self) -> int:
        """The first line after the last record that reads as a note, or else the end."""
        grid = self.grid
        after_last = len(grid) - int(self.is_record[::-1].argmax())
        for i in range(after_last, len(grid)):
            if grid.after_gap[i] or not self.is_wide[i] or re.match(".*:|Total", grid.row(i)[0]):
                return i
        return len(grid)
