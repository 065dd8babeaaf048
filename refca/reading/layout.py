"""Where a two-way table lies among titles and notes, and which of its cells are labels."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from refca import errors
from refca.errors import InputError, option, quoted
from refca.language.notes import Note
from refca.reading.grid import MISSING, NUMBER, WORD, Grid, are_numbering, are_years
from refca.reading.margins import NAME_OF_TOTAL
from refca.reading.numbers import table_of_cells
from refca.reading.options import Options
from refca.reading.records import how_to_choose
from refca.tables.entries import Array
from refca.tables.labels import as_tuple, listed, numbered, position, select
from refca.tables.table import Table

_NO_COUNT = re.compile(r"0\d+|\d+ ?\+|\d+ (et|ou|and|or) .+")  # 007, 3+, 3 or more
_YEAR = re.compile(r"years?|ann[ée]es?", re.IGNORECASE)
_NOTE = re.compile(r"\W*(sources?|notes?|n\.?b\.?|champ|lecture|quelle|fuente)\s?:", re.IGNORECASE)
# A corner that says itself that labels lie beside and below it: Excel's, or "age\sex".
CORNER = re.compile(r"row labels|étiquettes de lignes|.+\\.+", re.IGNORECASE)


def two_way_table(grid: Grid, options: Options) -> tuple[Table, Array]:
    """The table, and the line of each of its rows."""
    grid, header = _locate_table(grid, options.header)
    if header:
        grid = _labels_first(grid.with_full_header().rectangular(), options)
        names, body = grid.row(0), _under_header(grid)
    else:
        body = grid.rectangular().noting(Note("no_column_labels"))
        names = numbered(body.width)
    if options.label_column is not None:
        k = position(options.label_column, names, "column")
        order = [k, *(j for j in range(len(names)) if j != k and (j or not grid.has_index()))]
        body = body.take(columns=order)
        names = [names[j] for j in order] if header else names[: len(order)]
    _refuse_text(body, names, options)

    has_labels = options.label_column is not None or options.row_labels
    if has_labels is None:
        has_labels = _has_row_labels(body, names[0] if header else None)
    if has_labels:
        labels, names = body.column(0), names[1:] if header else names[:-1]
        body = body.take(columns=slice(1, None))
    else:
        labels = numbered(len(body))
        body = body.noting(Note("no_row_labels"))
    rows, columns = pd.Index(labels, dtype=object), pd.Index(names, dtype=object)

    # Dropped rows and columns may hold anything. Their counts stay, since a total may cover them.
    unwanted_rows = select(rows, options.drop_rows, "row")
    unwanted = unwanted_rows[:, None] | select(columns, options.drop_columns, "column")
    if unwanted.any():
        is_count = np.array([text.isdecimal() for text in body.texts])[body.codes]
        is_percentage = np.array([text.endswith("%") for text in body.texts])[body.codes]
        is_count &= not is_percentage[~unwanted].any()  # a total of percentages covers no counts
        body = replace(body, codes=np.where(unwanted & ~is_count, 0, body.codes))
    if header and (body.kinds[0] == WORD).all():
        raise InputError(
            f"line {body.lines[0]}: {quoted(body.row(0)[0])} is not a number; if the line holds "
            f"the column labels, give {option('header', True)}, or else "
            + option("drop_lines", [body.span(0)])
        )
    return table_of_cells(body, rows, columns, options), body.lines


def _locate_table(grid: Grid, header: bool | None) -> tuple[Grid, bool]:
    """The lines of the table, and whether the first of them is a header.

    The header is a line of words above the numbers, or else the first line of numbers itself.
    """
    lines = _LineShapes(grid)
    top, words = lines.top_of_numbers(), lines.header_of_words()
    if words is None or lines.is_likelier_header(top, words):
        header = lines.is_header_of_numbers(top) if header is None else header
    else:
        if header is None:
            lines.refuse_second_header(words, top)
        # Under a clear line of labels, other words are a fault in the table.
        while (
            words
            and lines.is_above_words(words - 1)
            and not (header and lines.has_distinct_words(words))
        ):
            words -= 1
        top, header = (words + 1, False) if header is False else (words, True)
    bottom = len(grid)
    while bottom > lines.first + 1 and lines.is_note(bottom - 1):
        bottom -= 1
    return grid.between(top, bottom), header


class _LineShapes:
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
            # A header is longer than the lines under it only if they end in blanks.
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

    def has_distinct_words(self, i: int) -> bool:
        """Whether a line has a word of its own for each column."""
        cells = self.cells(i)
        return bool(self.is_full[i] and len(set(cells) - {""}) == len(cells) == self.words[i])

    def is_above_words(self, i: int) -> bool:
        """Whether a line is the true header, and the words under it are a fault in the table."""
        is_title = (
            self.has_label[i] and not self.has_label[i + 1] and self.has_distinct_words(i + 1)
        )
        is_apart = self.grid.after_gap[i + 1] or self.grid.separator == " "
        return self.has_distinct_words(i) and not (is_title or is_apart)

    def is_likelier_header(self, i: int, words: int) -> bool:
        """Whether a line of numbers looks more like the header than the words above it do."""
        has_corner = self.has_corner[i] and all(self.cells(i)[:-1])  # the last may be under Total
        if self.has_distinct_words(words):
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
        """Ask if the first line of numbers may be labels, or if two tables stand side by side."""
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
        """Whether a line is a note. A line with a number must be short, and read as prose."""
        grid = self.grid
        start = next(filter(None, grid.row(i)))
        is_marked = bool(_NOTE.match(" ".join(grid.row(i))))
        if not (self.numbers[i] or start.isdecimal()):
            is_wide = self.is_full[i] or (self.words[i] > 1 and grid.lengths[i] == self.width)
            return bool(is_marked or grid.after_gap[i] or not is_wide)
        is_prose = self.words[i] and grid.lengths[i] != grid.lengths[self.first]
        return not self.is_full[i] and bool(is_marked or (is_prose and not self.has_counts[i]))


def _labels_first(grid: Grid, options: Options) -> Grid:
    """The grid with its labels first, where line numbers or dropped columns came before them."""
    names = grid.row(0)
    is_dropped = _are_dropped(names, options)
    if is_dropped[0] and names.count(names[0]) == 1:
        k = int(is_dropped.argmin())
        return grid.take(columns=np.array([k, *range(k), *range(k + 1, grid.width)]))
    if grid.width > 2 and grid.has_index():
        first, second = grid.column(0)[1:], grid.column(1)[1:]
        is_numbered = first in (numbered(len(first), 0), numbered(len(first)))
        may_be_labels = _YEAR.fullmatch(names[1]) or (is_numbered and grid.kinds[0, 1] == WORD)
        if grid.is_text(1) or (may_be_labels and are_numbering(second)):
            grid = grid.take(columns=slice(1, None)).noting(Note("line_numbers"))
            return _labels_first(grid, options)
    return grid


def _are_dropped(names: list[str], options: Options) -> Array:
    """A mask of the columns that `drop_columns` names."""
    if not options.drop_columns:  # an index is slow to make
        return np.zeros(len(names), dtype=bool)
    return select(pd.Index(names), options.drop_columns, "column")


def _under_header(grid: Grid) -> Grid:
    body = grid.take(slice(1, None))
    if len(body) > 1 and not body.filled[0, 1:].any():  # as pandas writes the name of its index
        body = body.between(1, len(body))
    if not len(body):
        raise InputError(f"there are no counts under the labels of {grid.shown(0)}")
    is_same = body.codes[:-1] == grid.codes[0]
    again = body.lines[:-1][is_same[:, 0] & (is_same.all(axis=1) | body.after_gap[:-1])]
    if len(again):
        raise InputError(f"line {again[0]} looks like a second header: keep one table in the file")
    return body


def _refuse_text(body: Grid, names: list[str], options: Options) -> None:
    is_text = (body.kinds == WORD).any(axis=0) & (body.kinds != NUMBER).all(axis=0)
    is_text &= ~_are_dropped(names, options)
    texts = [int(j) for j in np.flatnonzero(is_text) if j]
    if not texts:
        return
    # The labels are in the first column that has a word of its own for each line.
    k = next((j for j in (0, *texts) if body.is_text(j) and body.distinct(j) == len(body)), 0)
    dropped = [*as_tuple(options.drop_columns), *(names[j] for j in texts if j != k)]
    advice: dict[str, object] = {"label_column": names[k]} if k else {}
    if dropped:
        advice["drop_columns"] = dropped
    ways = f"give {errors.options(**advice)}"
    if k == 1:  # A single column before the labels may well hold their codes.
        without = option("drop_columns", [names[0], *dropped])
        ways = f"{ways} if {quoted(names[0])} holds counts; if it holds codes, give {without}"
    raise InputError(
        f"there is text, not counts, under {listed(names[j] for j in texts)}, as on "
        f"{body.shown(0)}; {how_to_choose()}; for a two-way table, {ways}"
    )


def _has_row_labels(body: Grid, corner: str | None) -> bool:
    """Whether the first column holds labels. The corner is None where there is no header."""
    cells = body.column(0)
    is_year = corner and _YEAR.fullmatch(corner) and are_years(list(dict.fromkeys(cells)))
    is_text = body.is_text(0) or any(map(_NO_COUNT.fullmatch, cells))
    is_total = cells[-1] and NAME_OF_TOTAL.search(cells[-1])
    is_announced = corner == "" or CORNER.fullmatch(corner or "") or is_year
    has_labels = bool(is_announced or is_text or is_total)
    is_repeated = corner != "" and len(body) > 3 and 3 * body.distinct(0) <= 2 * len(body)
    codes = body.take(columns=slice(1, None)) if corner == "" and not is_text else body
    if body.separator == " " and len(body) > 1 and body.distinct(0) == 1 and is_text:
        doubt = "is all one word, and between spaces a label of two words needs quotes"
    elif (has_labels and is_repeated) or is_coded(codes):
        doubt = "may belong to records, since its values are repeated"
    elif not has_labels and (corner or WORD in body.kinds[:, 0] or are_numbering(cells)):
        doubt = "could be row labels or counts"
    else:
        return has_labels
    ways = option("row_labels", True) + ("" if has_labels else f" or {option('row_labels', False)}")
    raise InputError(
        f"the first column ({listed(cells, 4)}) {doubt}: for a two-way table, give {ways}; "
        + how_to_choose()
    )


def is_coded(body: Grid) -> bool:
    """Whether numbers could be labels: each pair comes once with its count, or often without."""
    if body.width not in (2, 3):
        return False
    n, p = body.distinct(0), body.distinct(1)
    if body.width == 2:
        return min(n, p) > 1 and len(body) >= max(3 * n * p, 20)
    is_full = len(body) > max(n, p, 0.8 * n * p)  # a few pairs may be absent
    return is_full and not pd.DataFrame(body.codes[:, :2]).duplicated().any()
