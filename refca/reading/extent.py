"""Where a two-way table lies between the titles and the notes of a file, and its header."""

import re

import numpy as np

from refca.errors import InputError, option
from refca.reading.grid import MISSING, NUMBER, WORD, Grid, are_years
from refca.reading.records import how_to_choose
from refca.tables.labels import listed

_NOTE = re.compile(r"\W*(sources?|notes?|n\.?b\.?|champ|lecture|quelle|fuente)\s?:", re.IGNORECASE)
# A corner that says itself that labels lie beside and below it: Excel's, or "age\sex".
CORNER = re.compile(r"row labels|étiquettes de lignes|.+\\.+", re.IGNORECASE)


def located(grid: Grid, header: bool | None) -> tuple[Grid, bool]:
    """The lines of the table, and whether the first of them is a header.

    The header is a line of words above the numbers, or else the first line of numbers itself.
    """
    lines = _Outline(grid)
    top, words = lines.top_of_numbers(), lines.header_of_words()
    if words is None or lines.outdoes(top, words):
        header = lines.is_header_of_numbers(top) if header is None else header
    else:
        if header is None:
            lines.refuse_second_header(words, top)
        # Under a clear line of labels, other words are a fault in the table.
        while words and lines.is_above_words(words - 1) and not (header and lines.is_clear(words)):
            words -= 1
        top, header = (words + 1, False) if header is False else (words, True)
    bottom = len(grid)
    while bottom > lines.first + 1 and lines.is_note(bottom - 1):
        bottom -= 1
    return grid.between(top, bottom), header


class _Outline:
    """What each line looks like, to the right of the column where row labels would be."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.width = grid, grid.usual_reach
        self.is_full = grid.reach == self.width
        self.left = int(np.bincount(grid.filled[self.is_full].argmax(axis=1)).argmax())
        self.has_label, cells = grid.filled[:, self.left], grid.kinds[:, self.left + 1 :]
        # An empty corner: no label, though a later line has one.
        self.has_corner = ~self.has_label & (self.has_label[::-1].cumsum()[::-1] > 0)
        self.numbers = ((cells == NUMBER) | (cells == MISSING)).sum(axis=1)
        self.words = (cells == WORD).sum(axis=1)
        self.has_counts = (self.numbers > self.words) | (self.is_full & (self.numbers > 0))
        is_whole = self.has_counts & (grid.reach >= self.width)
        if not is_whole.any():
            example = grid.shown(int(self.is_full.argmax()))
            raise InputError(
                f"there is no line of counts, only such as {example}; {how_to_choose()}"
            )
        self.first = int(is_whole.argmax())
        # One cell short, as R's header is, and as a title may be.
        is_shorter = grid.lengths < grid.lengths[self.first]
        self.is_short = (grid.reach == self.width - 1) & is_shorter & self.has_label

    def cells(self, i: int) -> list[str]:
        return self.grid.row(i)[self.left + 1 : self.width]

    def header_of_words(self) -> int | None:
        """The nearest line above the counts that has a label for most of their columns."""
        grid = self.grid
        for i in reversed(range(self.first)):
            if self.has_counts[i]:  # A count cannot stand where the other lines have a word.
                is_word = grid.kinds[[i, self.first], self.left] == WORD
                if self.is_short[i] and list(is_word) == [False, True]:
                    return i
                continue
            # It is longer than most lines where they end in blanks, and otherwise it is prose.
            is_prose = self.has_label[i] and grid.lengths[i] > grid.lengths[self.first]
            fits = grid.reach[i] <= self.width or not (is_prose or grid.separator == " ")
            named = sum(map(bool, self.cells(i))) + self.is_short[i]
            if fits and grid.reach[i] >= self.width - 1 and 2 * named > len(self.cells(i)):
                return i
        return None

    def top_of_numbers(self) -> int:
        """The first whole line of numbers, or any with blanks that come just before it."""
        top = self.first
        while top and self.has_counts[top - 1] and not self.has_corner[top]:
            is_title = self.grid.after_gap[top] and self.grid.kinds[top - 1, self.left] == WORD
            if is_title or self.is_note(top - 1):
                break
            top -= 1
        return top

    def is_clear(self, i: int) -> bool:
        """Whether a line has a word of its own for each column."""
        cells = self.cells(i)
        return bool(self.is_full[i] and len(set(cells) - {""}) == len(cells) == self.words[i])

    def is_above_words(self, i: int) -> bool:
        is_title = self.has_label[i] and not self.has_label[i + 1] and self.is_clear(i + 1)
        is_apart = self.grid.after_gap[i + 1] or self.grid.separator == " "
        return self.is_clear(i) and not (is_title or is_apart)

    def outdoes(self, i: int, words: int) -> bool:
        """Whether a line of numbers looks more like the header than the words above it do."""
        has_corner = self.has_corner[i] and all(self.cells(i)[:-1])  # the last may be under Total
        if self.is_clear(words):
            return bool(has_corner and self.grid.after_gap[i])
        names_index = self.grid.filled[i + 1 : i + 2].sum() == 1  # as pandas does under its header
        return bool(has_corner or names_index or are_years(self.cells(i)))

    def is_header_of_numbers(self, top: int) -> bool:
        grid, words, is_short = self.grid, self.words[top], self.is_short[top]
        line = grid.row(top)[self.left : grid.reach[top]]
        is_named = grid.kinds[top, self.left] == WORD
        if self.has_corner[top] or (is_short and (words or (grid.opens_with_quote and not top))):
            return True
        if is_named and (words or are_years(line[1:]) or CORNER.fullmatch(line[0])):
            return True
        is_regular = line[:3] == ["0", "1", "2"] or are_years(line[1:])
        if not (is_named or words or is_short or is_regular):
            return False
        is_under_words = top and not grid.after_gap[top] and grid.filled[top - 1].sum() > 1
        hint = f"; line {grid.lines[top - 1]} does not have one label for each column"
        raise InputError(
            f"line {grid.lines[top]} ({listed(line, 4)}) could be column labels or counts: give "
            f"{option('header', True)} or {option('header', False)}"
            + (hint if is_under_words else "")
        )

    def refuse_second_header(self, top: int, numbers: int) -> None:
        grid, names, cells = self.grid, self.grid.row(top), self.cells(numbers)
        gaps = np.flatnonzero(~grid.filled.any(axis=0))
        if not self.has_label[numbers] or (len(cells) > 2 and are_years(cells)):
            what = "holds years" if self.has_label[numbers] else "has no label"
            doubt = f"line {grid.lines[numbers]} {what}, and could be a second line of labels"
        elif any(len(set(names[:gap]) & set(names[gap:]) - {""}) > 1 for gap in gaps):
            doubt = f"the labels of line {grid.lines[top]} come again, as in a second table"
        else:
            return
        raise InputError(
            f"{doubt}: leave one out with {option('drop_lines')}, or give {option('header', True)} "
            "if all are counts"
        )

    def is_note(self, i: int) -> bool:
        """A line with a number is one only if it falls short of the table, and reads as prose."""
        grid = self.grid
        start = next(filter(None, grid.row(i)))
        is_marked = bool(_NOTE.match(" ".join(grid.row(i))))
        if not (self.numbers[i] or start.isdecimal()):
            is_wide = self.is_full[i] or (self.words[i] > 1 and grid.lengths[i] == self.width)
            return bool(is_marked or grid.after_gap[i] or not is_wide)
        is_prose = self.words[i] and grid.lengths[i] != grid.lengths[self.first]
        return not self.is_full[i] and bool(is_marked or (is_prose and not self.has_counts[i]))
