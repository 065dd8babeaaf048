"""Where the individuals of a survey lie in a file or a frame, and what their columns are called."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from refca.errors import InputError, quoted
from refca.language.notes import Note
from refca.reading.columns import COMMON, SAMPLE, Column
from refca.reading.frames import UNNAMED, as_typed, columns_of, grid_of, is_numbered
from refca.reading.grid import Grid, text_of
from refca.reading.options import Options
from refca.tables.entries import Array
from refca.tables.labels import numbered

FEWEST_LINES = 6  # among fewer lines, a unique answer is no evidence by itself
MANY_LINES = 30  # among fewer lines, a line is foreign only if all its answers are unique


@dataclass(frozen=True)
class Individuals:
    """The lines under the header that are neither empty nor dropped, column by column."""

    columns: list[Column]
    labels: pd.Index  # the frame's index, or each line's place under the header
    lines: Array  # the line of the file on which each individual starts
    after_gap: Array  # for each individual, whether an empty line comes before it
    notes: list[Note]
    has_header: bool
    grid: Grid | None = None  # for a file, the cells of the header and of the individuals
    wide_titles: Grid | None = None  # the lines above the header that fill most of the columns

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def _names_as_answers(self) -> Array:
        """For each column whose name comes back as an answer, a mask of the lines that give it."""
        echoes = []
        for column, name in zip(self.columns, as_typed(self.names), strict=True):
            if self.has_header and column.has_repeats and name in column.texts:
                echoes.append(column.codes == column.texts.index(name))
        return np.array(echoes, dtype=bool).reshape(len(echoes), len(self.lines))

    @cached_property
    def repeats_header(self) -> Array:
        """A mask of the few lines that are the header again, if no other line echoes it."""
        if len(self._names_as_answers) < 2:
            return np.zeros(len(self.lines), dtype=bool)
        repeats: Array = self._names_as_answers.all(axis=0)
        return repeats & (
            5 * repeats.sum() <= len(repeats) and not self._names_as_answers[:, ~repeats].any()
        )

    @property
    def share_of_names_as_answers(self) -> float:
        """Among the columns whose answers repeat, the share whose name is an answer too."""
        repeating = sum(column.has_repeats for column in self.columns)
        return 0 if self.repeats_header.any() else len(self._names_as_answers) / max(repeating, 1)

    @cached_property
    def is_foreign(self) -> Array:
        is_foreign = _foreign_lines(self.columns, self.after_gap | self.repeats_header)
        return is_foreign | _foreign_copies(self.columns, len(self.lines)) | self.repeats_header

    def text(self, i: int) -> str:
        """The answers on one line."""
        return " ".join(str(c.values[c.codes[i]]) for c in self.columns if c.codes[i] >= 0)

    def shown(self, i: int) -> str:
        return f"line {self.lines[i]}: {quoted(self.text(i))}"

    def require_even_lines(self, is_kept: Array) -> None:
        if self.grid:
            self.grid.take(np.append(np.ones(int(self.has_header), bool), is_kept)).require_even()


def individuals(data: Grid | pd.DataFrame, options: Options) -> Individuals:
    """The individuals of a file or a frame, which has a header unless it is said to have none."""
    if isinstance(data, Grid):
        return _of_file(data, options)
    is_dropped, notes = options.dropped_lines(len(data) + 1)
    is_titled = 2 * sum(bool(UNNAMED.fullmatch(str(name))) for name in data) >= data.shape[1]
    if options.header is False or is_titled or is_dropped[0]:  # pandas took the wrong header
        found = _of_file(grid_of(data, options), options)
        return replace(found, labels=data.index[found.lines - 2]) if found.has_header else found

    columns, lines = columns_of(data), np.arange(len(data)) + 2  # as in its file
    is_empty = _empty_lines(columns) & is_numbered(data) & (not options.keep_lines)
    is_kept = ~(is_dropped[1:] | is_empty)
    kept = slice(None) if is_kept.all() else is_kept
    # An empty, nameless column goes if it comes first, or if only dropped lines had values in it.
    columns = [
        taken.with_missing(options.missing_codes)
        for j, column in enumerate(columns)
        if (taken := column.take(is_kept)).answered or column.name or (j and not column.answered)
    ]
    return Individuals(
        columns=columns,
        labels=data.index[kept],
        lines=lines[kept],
        after_gap=np.append(False, is_empty[:-1])[kept],
        notes=notes + _note_of_empty_lines(lines[is_empty]),
        has_header=data.columns.dtype.kind != "i",
    )


def _empty_lines(columns: list[Column]) -> Array:
    """A mask of a frame's empty lines. If other rows have gaps, only final rows of NA count."""
    if any(column.answered == len(column.codes) for column in columns):
        return np.zeros(len(columns[0].codes), dtype=bool)
    gaps = np.sum([column.codes < 0 for column in columns], axis=0)
    is_empty: Array = gaps == len(columns)
    return at_the_ends(is_empty)[1] if gaps[~is_empty].any() else is_empty


def _of_file(grid: Grid, options: Options) -> Individuals:
    if len(grid) < 2 or grid.usual_reach < 2:
        raise InputError("a survey needs a line for each individual, and at least 2 columns")
    width = grid.usual_reach - grid.filled.any(axis=0).argmax()
    grid = grid.between(int((2 * grid.filled.sum(axis=1) > width).argmax()), len(grid))
    found = _under_first_line(grid, options)
    if options.keep_lines or not found.has_header:
        return found
    # Under a wide title, the true header is foreign. It has the table's width, and no gap below.
    count = 1 + at_the_ends(found.is_foreign[:-1])[0].sum()
    misfits = abs(grid.reach[:count] - grid.usual_reach), grid.after_gap[1 : count + 1]
    top = np.lexsort(misfits)[0] if count > 1 else 0
    if top == 0:
        return found
    found = _under_first_line(grid.take(slice(top, None)), options)
    return replace(found, wide_titles=grid.take(slice(top)))


def _under_first_line(grid: Grid, options: Options) -> Individuals:
    has_header = options.header is not False
    grid = grid.with_full_header() if has_header and len(grid) > 1 else grid
    body, used = grid.take(slice(int(has_header), None)), np.flatnonzero(grid.filled.any(axis=0))
    names = [grid.row(0)[j] for j in used] if has_header else numbered(len(used))
    columns = []
    for j, name in zip(used, names, strict=True):
        codes, texts = pd.factorize(body.codes[:, j])
        columns.append(Column(name, codes, body.texts[texts]).with_missing(options.missing_codes))
    labels = pd.Index(body.places - grid.places[0] + (not has_header))
    notes = [*grid.notes, *_note_of_empty_lines(grid.empty_lines[grid.empty_lines > grid.lines[0]])]
    after_gap = grid.after_gap[int(has_header) :]
    return Individuals(columns, labels, body.lines, after_gap, notes, has_header, grid)


def _note_of_empty_lines(lines: Array) -> list[Note]:
    return [Note("empty_lines", count=len(lines), lines=lines.tolist())] if len(lines) else []


def _foreign_lines(columns: list[Column], is_break: Array) -> Array:
    """A mask of the foreign lines: second headers, footers, tallies and notes.

    Among the columns in which most answers repeat, a line is foreign if more than half of its
    answers occur on no other line. `is_break` marks the lines where another table may begin.
    """
    count, repeating = len(is_break), [column for column in columns if column.has_repeats]
    has_oddity = count >= FEWEST_LINES and any(column.singletons for column in columns)
    if len(repeating) < 2 or not (has_oddity or is_break.any()):
        return np.zeros(count, dtype=bool)
    # The lines of a tally below the survey repeat each other, so only the survey vouches for them.
    late_breaks = np.flatnonzero(is_break[count // 2 + 1 :]) + count // 2 + 1
    end = late_breaks[0] if len(late_breaks) else count
    own, given = np.zeros((2, count), dtype=np.int16)
    for column in repeating:
        is_given = column.codes >= 0
        given += is_given
        if column.singletons:
            own[:end] += np.append(column.frequencies == 1, False)[column.codes[:end]]
        if end < count:
            own[end:] += is_given[end:] & ~np.isin(column.codes[end:], column.codes[:end])
    is_foreign: Array = 2 * own > given
    if count < MANY_LINES:
        is_foreign &= own == given
        if len(repeating) == 2:  # two rare answers meet by chance, so the line must be at an end
            is_foreign &= (given == 1) | np.logical_or(*at_the_ends(is_foreign))
    # An empty line under the first one often parts a title from the header, so less will do there.
    is_foreign[0] |= is_break[0] and 2 * own[0] >= given[0] > 0
    if not columns[0].has_repeats and not given.all():
        is_foreign |= _notes_among_names(columns[0], given == 0, is_foreign)
    return is_foreign


def _foreign_copies(columns: list[Column], count: int) -> Array:
    """A mask of the lines that share their answers with none but a few copies of themselves.

    Exports that are joined end to end each bring the same second header.
    """
    repeating = [column for column in columns if column.has_repeats]
    rare = [np.append(each.frequencies < min(COMMON, count / 10), False) for each in repeating]
    is_copy = np.zeros(count, dtype=bool)
    if count < MANY_LINES or len(repeating) < 3 or not all(map(np.any, rare)):
        return is_copy
    lines = np.flatnonzero(
        np.all([rare[j][each.codes] for j, each in enumerate(repeating)], axis=0)
    )
    answers = np.column_stack([each.codes[lines] for each in repeating])
    _, group, copies = np.unique(answers, axis=0, return_inverse=True, return_counts=True)
    frequencies = [each.frequencies[each.codes[lines]] for each in repeating]
    is_copy[lines] = (np.array(frequencies) == copies[group]).all(axis=0)
    return is_copy


def _notes_among_names(names: Column, is_silent: Array, is_foreign: Array) -> Array:
    """A mask of the lines that give no answer, and whose name is not spelt as the others are."""

    def patterns(lines: Array) -> list[str]:
        texts = map(text_of, names.values[names.codes[lines]])
        return [re.sub(r"\w*[^\W\d]\w*", "a", re.sub(r"\d+", "0", text)) for text in texts]

    is_note: Array = is_silent & (names.codes >= 0)
    others = np.flatnonzero(~(is_silent | is_foreign) & (names.codes >= 0))[:SAMPLE]
    is_note[is_note] = ~np.isin(patterns(is_note), patterns(others))
    return is_note


def at_the_ends(mask: Array) -> tuple[Array, Array]:
    """The run of true values with which a mask begins, and the run with which it ends."""
    return np.logical_and.accumulate(mask), np.logical_and.accumulate(mask[::-1])[::-1]
