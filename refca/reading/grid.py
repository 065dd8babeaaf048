"""The cells of a file as text, before anything is decided about them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import count
from unicodedata import normalize

import numpy as np
import pandas as pd

from refca.errors import InputError, LimitError, option, quoted
from refca.language.notes import Note
from refca.reading.options import Options
from refca.tables.entries import Array
from refca.tables.labels import counted, listed

Selection = slice | list[int] | Array

MAX_FILE_CELLS = 50_000_000

EMPTY, MISSING, NUMBER, WORD = range(4)
THOUSANDS = " \u00a0\u2009\u202f'’"
_PLAIN_NUMBER = re.compile(r"[0-9]+\.[0-9]+(?:e[-+][0-9]+)?")
_KINDS = re.compile(  # a group for each kind, in their order
    rf"""() | ( na | nan | n/a | \#n/a | <na> | null | -+ | [–—.] )
      | ( [-+−]? (?: (?: \d+ | \d{{1,3}} (?:[.,{THOUSANDS}]\d{{3}})+ ) (?:[.,]\d*)? | [.,]\d+ )
          (?: e[-+]?\d+ | \s?% )? )""",
    re.VERBOSE | re.IGNORECASE,
)


class Stored(str):
    """The text of a numeric cell of a workbook or a frame. Its point is a decimal point."""


@dataclass(frozen=True)
class Grid:
    """A rectangle of cells. Each distinct text is stored once, and so looked at once."""

    codes: Array  # for each cell, its place in `texts`; 0 is the empty text
    texts: Array
    text_kinds: Array  # for each text: EMPTY, MISSING, NUMBER or WORD
    lines: Array  # for each row, its first line in the file, from 1
    last_lines: Array  # for each row, its last line, since a cell may hold a line break
    lengths: Array  # for each row, its number of cells before padding
    places: Array  # for each row, its number in the file, counting no line that is wholly blank
    gaps: Array  # for each row, how many empty lines come before it
    empty_lines: Array  # the lines that held separators alone
    separator: str | None = None  # None in a workbook
    opens_with_quote: bool = False
    notes: tuple[Note, ...] = ()

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]]) -> Grid:
        """The rows, one on each line, with short ones padded, and with no space around a cell."""
        code_of: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        cells: list[int] = []
        ends = [0]
        for row in rows:
            cells += map(code_of.__getitem__, row)
            ends.append(len(cells))
        lengths = np.diff(ends)
        width = lengths.max(initial=0)
        require_cells(len(lengths) * int(width))
        codes = np.zeros((len(lengths), width), dtype=np.int32)
        codes[np.arange(width) < lengths[:, None]] = cells
        texts = np.array(list(code_of), dtype=object)
        if any(text != text.strip() for text in code_of):
            places, texts = pd.factorize(np.array([text.strip() for text in code_of], dtype=object))
            codes = places.astype(np.int32)[codes]
        kinds = np.fromiter(map(kind_of, texts), dtype=np.int8)
        lines = np.arange(len(lengths)) + 1
        return cls(codes, texts, kinds, lines, lines, lengths, lines, 0 * lines, lines[:0])

    def without_dropped_lines(self, options: Options) -> Grid:
        """The rows that are not empty, and that `drop_lines` does not name."""
        is_named, notes = options.dropped_lines(self.last_lines.max(initial=0))
        is_dropped = is_named[self.lines - 1]
        is_empty = ~(self.filled.any(axis=1) | is_dropped)
        places, gaps = np.cumsum(~is_empty | (self.lengths > 1)), np.cumsum(is_empty)
        grid = replace(
            self, places=places, gaps=gaps, empty_lines=self.lines[is_empty & (self.lengths > 1)]
        )
        return grid.take(~(is_empty | is_dropped)).noting(*notes)

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def width(self) -> int:
        return int(self.codes.shape[1])

    @cached_property
    def kinds(self) -> Array:
        return self.text_kinds[self.codes]

    @cached_property
    def filled(self) -> Array:
        return self.codes.astype(bool)

    @cached_property
    def reach(self) -> Array:
        """For each row, how many cells it has up to the last that is filled."""
        trailing_blanks: Array = self.filled[:, ::-1].argmax(axis=1)
        return self.width - trailing_blanks

    @cached_property
    def usual_reach(self) -> int:
        """The table's width. Many lines count for more than long ones, which may be prose."""
        lines = np.bincount(self.reach[self.filled.sum(axis=1) > 1], minlength=1)
        return int((lines**2 * (np.arange(len(lines)) - 1)).argmax())

    @cached_property
    def after_gap(self) -> Array:
        """For each row, whether an empty line comes before it."""
        return np.diff(self.gaps, prepend=self.gaps[:1]) > 0

    def row(self, i: int) -> list[str]:
        return list(map(str, self.texts[self.codes[i]]))

    def column(self, j: int) -> list[str]:
        return list(map(str, self.texts[self.codes[:, j]]))

    def quoted(self, i: int) -> str:
        return quoted(" ".join(filter(None, self.row(i))))

    def shown(self, i: int) -> str:
        return f"line {self.lines[i]}: {self.quoted(i)}"

    def span(self, i: int) -> int | str:
        """The lines of a row, as `drop_lines` takes them."""
        first, last = int(self.lines[i]), int(self.last_lines[i])
        return first if first == last else f"{first}..{last}"

    def distinct(self, j: int) -> int:
        return len(pd.unique(self.codes[:, j]))

    def is_text(self, j: int) -> bool:
        """Whether a column has more words than numbers."""
        return bool((self.kinds[:, j] == WORD).sum() > (self.kinds[:, j] == NUMBER).sum())

    def has_index(self) -> bool:
        """Whether the first column numbers the lines under an empty corner, as R and pandas do."""
        body = self.take(slice(1, None), slice(1))
        is_numbered = (body.kinds == NUMBER).all() and body.distinct(0) == len(body)
        return bool(is_numbered and not self.filled[0, 0])

    def take(self, rows: Selection = slice(None), columns: Selection = slice(None)) -> Grid:
        by_row = "lines", "last_lines", "lengths", "places", "gaps"
        taken = {name: getattr(self, name)[rows] for name in by_row}
        return replace(self, codes=self.codes[rows][:, columns], **taken)

    def noting(self, *notes: Note) -> Grid:
        return replace(self, notes=(*self.notes, *notes))

    def between(self, top: int, bottom: int) -> Grid:
        """The rows from `top` up to `bottom`, with a note of the lines above and below them."""
        outside = {"skipped_above": range(top), "skipped_below": range(bottom, len(self))}
        notes = [
            Note(key, count=len(rows), line=self.lines[rows[0]], text=self.quoted(rows[0]))
            for key, rows in outside.items()
            if rows
        ]
        return self.take(slice(top, bottom)).noting(*notes)

    def with_full_header(self) -> Grid:
        """The grid with an empty corner added, where R wrote no cell above the row labels."""
        width = self.take(slice(1, None)).usual_reach
        is_short = self.reach[0] == width - 1 and self.lengths[0] < self.lengths[1]
        if not (is_short and self.filled[0, self.filled.any(axis=0).argmax()]):
            return self
        codes = np.vstack([np.roll(self.codes[0], 1), self.codes[1:]])
        return replace(self, codes=codes, lengths=np.append(width, self.lengths[1:]))

    def without_stub(self) -> Grid:
        """The grid without the column in which SPSS puts the row variable's name and "Total"."""
        labelled = np.flatnonzero(self.filled[:, 1] & (self.kinds[:, 3:] == NUMBER).any(axis=1))
        if len(labelled) < 2 or not labelled[0] or self.filled[labelled[0] - 1, :2].any():
            return self
        if self.kinds[labelled[0], 0] != WORD or self.filled[labelled[1:], 0].any():
            return self
        codes = self.codes[:, 1:].copy()
        codes[:, 0] = np.where(self.filled[:, 1], codes[:, 0], self.codes[:, 0])
        return replace(self, codes=codes, lengths=self.lengths - 1)

    def without_rules(self) -> Grid:
        """The rows that are not made of dashes alone, as under the header of a Markdown table."""
        is_rule = np.array([bool(re.fullmatch("(:?--+:?)?", text)) for text in self.texts[:1000]])
        if is_rule.sum() < 2:  # the empty text always matches
            return self
        return self.take(~np.isin(self.codes, np.flatnonzero(is_rule)).all(axis=1))

    def require_even(self) -> None:
        """Refuse a line with more or fewer cells than the others."""
        width = max(self.reach[0], self.usual_reach)
        is_odd = (self.lengths < width) | (self.reach > width)
        if np.ptp(self.lengths) and is_odd.any():
            i = int(is_odd.argmax())
            cells = counted(min(self.lengths[i], max(self.reach[i], width)), "cell")
            raise InputError(
                f"line {self.lines[i]} has {cells} where others have {width}: "
                f"{listed(self.row(i)[: self.lengths[i]], 12)}; mend it, or give "
                + option("drop_lines", [self.span(i)])
            )

    def rectangular(self) -> Grid:
        """Refuse uneven lines, and take out empty columns."""
        self.require_even()
        return self.take(columns=self.filled.any(axis=0))


def kind_of(text: str) -> int:
    if text.isdecimal() or _PLAIN_NUMBER.fullmatch(text):  # the commonest, which is quick to tell
        return NUMBER
    match = _KINDS.fullmatch(text)
    return match.lastindex - 1 if match and match.lastindex else WORD


def text_of(cell: object) -> str:
    """A cell of a workbook or a frame, written as in a text file."""
    if isinstance(cell, Stored | float | np.floating | Decimal):
        return Stored(str(cell).removesuffix(".0"))
    return normalize("NFC", str(cell)).strip()


def require_cells(cells: int) -> None:
    if cells > MAX_FILE_CELLS:
        raise LimitError(f"the file is past the limit of {MAX_FILE_CELLS:,} cells")


def are_years(cells: list[str]) -> bool:
    """Whether the numbers among the cells are years, in order and at most ten apart."""
    years = [int(cell) for cell in cells if re.fullmatch(r"(1[89]|20)\d\d", cell)]
    steps = set(np.diff(years))
    is_ordered = steps <= set(range(1, 11)) or steps <= set(range(-10, 0))
    return is_ordered and len(years) >= max(2, sum(map(str.isdecimal, cells)))


def are_numbering(cells: list[str]) -> bool:
    """Whether numbers run on too regularly to be taken for counts without a question."""
    if not all(re.fullmatch(r"\d{1,18}", cell) for cell in cells):
        return False
    steps = list(np.diff(list(map(int, cells))))
    is_serial = len(cells) > 2 and set(steps) == {1} and cells != ["1", "2", "3"]  # as in examples
    return is_serial or (len(cells) > 6 and min(steps) > 0) or are_years(cells)
