"""Where a two-way table lies between the titles and the notes of a file, and its header."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from refca.errors import InputError
from refca.partition import listed
from refca.reading.grid import MISSING, NUMBER, WORD, Grid, numbered
from refca.reading.records import HOW_TO_CHOOSE

_NOTE = re.compile(r"[*#(©]|(sources?|notes?|n\.?b|champ|lecture)\b|.*[:=]", re.IGNORECASE)
# A corner that says itself that labels lie beside and below it: Excel's, or "age\sex".
CORNER = re.compile(r"row labels|étiquettes de lignes|.+\\.+", re.IGNORECASE)


def located(grid: Grid, header: bool | None) -> tuple[Grid, bool]:
    """The lines of the table, and whether the first of them is a header."""
    lines = _Lines(grid)
    top, numbers = lines.header_of_words(), lines.top_of_numbers()
    if top is None:
        top = numbers
        header = lines.is_header_of_numbers(top) if header is None else header
    elif header is False:
        top += 1
    elif header is None and not grid.filled[numbers, lines.left]:
        raise InputError(
            f"line {grid.lines[numbers]} has no label, and could be a second line of column "
            "labels: keep only one, or give --header if it holds counts"
        )
    return grid.between(top, lines.bottom()), header is not False


class _Lines:
    """What each line looks like, to the right of the column where row labels would be."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.width = grid, grid.usual_reach
        self.is_full = grid.reach == self.width
        self.left = int(np.bincount(grid.filled[self.is_full].argmax(axis=1)).argmax())
        cells = grid.kinds[:, self.left + 1 :]
        self.numbers = ((cells == NUMBER) | (cells == MISSING)).sum(axis=1)
        self.words = (cells == WORD).sum(axis=1)
        self.has_counts = (self.numbers > self.words) | (self.is_full & (self.numbers > 0))
        whole = np.flatnonzero(self.has_counts & (grid.reach >= self.width))
        if not len(whole):
            raise InputError(f"the file has no line of counts; {HOW_TO_CHOOSE}")
        self.first = int(whole[0])

    def cells(self, i: int) -> list[str]:
        return self.grid.row(i)[self.left + 1 : self.width]

    def is_short(self, i: int) -> bool:
        """One cell short, as R's header is, and as a title may be."""
        grid = self.grid
        is_shorter = grid.reach[i] == self.width - 1 and grid.lengths[i] < grid.lengths[self.first]
        return bool(is_shorter and grid.filled[i, self.left])

    def names_columns(self, i: int) -> bool:
        """Whether a line above the counts has a label for most of their columns."""
        grid, cells = self.grid, self.cells(i)
        if self.has_counts[i]:  # A count cannot stand where the other lines have a word.
            is_word = grid.kinds[[i, self.first], self.left] == WORD
            return self.is_short(i) and list(is_word) == [False, True]
        named = sum(map(bool, cells)) + self.is_short(i)
        # It is longer than most lines where they end in blanks; between spaces, that is prose.
        fits = grid.reach[i] <= self.width or (grid.separator != " " and not self.is_prose(i))
        return fits and grid.reach[i] >= self.width - 1 and 2 * named > len(cells)

    def is_prose(self, i: int) -> bool:
        return bool(
            self.grid.filled[i, self.left] and self.grid.lengths[i] > self.grid.lengths[self.first]
        )

    def header_of_words(self) -> int | None:
        """The line above the counts that names their columns, unless it is only a title."""
        grid, first = self.grid, self.first
        top = next((i for i in reversed(range(first)) if self.names_columns(i)), None)
        if top is None:
            return None
        # Under a line of distinct labels, another of words is a fault in the table.
        while top and grid.separator != " " and not grid.after_gap[top] and self.is_clear(top - 1):
            top -= 1
        is_loose = self.is_short(top) or grid.after_gap[first] or not self.is_clear(top)
        numbers = self.top_of_numbers()
        is_outdone = (
            are_years(self.cells(first))
            or (self.has_corner(numbers) and all(self.cells(numbers)[:-1]))  # the last may be Total
            or grid.filled[first + 1 : first + 2].sum() == 1  # as pandas names its index
        )
        return None if is_loose and is_outdone else top

    def is_clear(self, i: int) -> bool:
        cells = self.cells(i)
        return bool(self.is_full[i] and len(set(cells) - {""}) == len(cells) == self.words[i])

    def has_corner(self, i: int) -> bool:
        """Whether a line of numbers lacks the label that later ones have."""
        labelled = self.grid.filled[i:, self.left]
        return bool(not labelled[0] and labelled.any())

    def top_of_numbers(self) -> int:
        """The first whole line of numbers, or any with blanks that come just before it."""
        top = self.first
        while (
            top and self.has_counts[top - 1] and not (self.has_corner(top) or self.is_note(top - 1))
        ):
            if self.grid.after_gap[top] and self.grid.kinds[top - 1, self.left] == WORD:
                break
            top -= 1
        return top

    def is_header_of_numbers(self, top: int) -> bool:
        grid = self.grid
        line = grid.row(top)[self.left : grid.reach[top]]
        is_named = grid.kinds[top, self.left] == WORD
        is_from_r = self.is_short(top) and (self.words[top] or (grid.opens_with_quote and not top))
        if self.has_corner(top) or is_from_r:
            return True
        if is_named and (self.words[top] or are_years(line[1:]) or CORNER.fullmatch(line[0])):
            return True
        if is_named or self.words[top] or self.is_short(top) or are_numbering(line, (0,)):
            hint = ""
            if top and not grid.after_gap[top] and grid.filled[top - 1].sum() > 1:
                hint = f"; line {grid.lines[top - 1]} does not have one label for each column"
            raise InputError(
                f"line {grid.lines[top]} ({listed(pd.Index(line), 4)}) could be column labels "
                f"or counts: give --header or --no-header{hint}"
            )
        return False

    def is_note(self, i: int) -> bool:
        start = next(filter(None, self.grid.row(i)))
        # A mark tells nothing where the labels have it too.
        is_marked = bool(_NOTE.match(start)) and not (
            self.numbers[i] and _NOTE.match(self.grid.row(self.first)[self.left])
        )
        if start.isdecimal() and not self.words[i]:  # a line cut short
            return False
        if self.is_full[i] and self.numbers[i] + self.words[i]:
            is_apart = self.grid.after_gap[i] and not self.numbers[i]
            return bool(self.words[i] and (is_marked or is_apart))
        return not self.has_counts[i] or (is_marked and self.numbers[i] == 1)

    def bottom(self) -> int:
        bottom = len(self.grid)
        while bottom > self.first + 1 and self.is_note(bottom - 1):
            bottom -= 1
        return bottom


def are_years(cells: list[str], at_least: int = 2) -> bool:
    """Whether the numbers among the cells are years, in order and at most ten apart."""
    years = [int(cell) for cell in cells if re.fullmatch(r"(1[89]|20)\d\d", cell)]
    steps = {later - earlier for earlier, later in pairwise(years)}
    is_ordered = steps <= set(range(1, 11)) or steps <= set(range(-10, 0))
    return is_ordered and len(years) >= max(at_least, sum(map(str.isdecimal, cells)))


def are_numbering(cells: list[str], starts: tuple[int, ...] = (0, 1)) -> bool:
    """Whether numbers run on too regularly to be taken for counts without a question."""
    shortest = {0: 3, 1: 4}  # 1, 2, 3 is how examples begin
    is_serial = any(len(cells) >= shortest[k] and cells == numbered(len(cells), k) for k in starts)
    return is_serial or are_years(cells, at_least=3) or are_years(cells[1:], at_least=3)
