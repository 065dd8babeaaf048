"""The one rule that finds second headers, footers, tallies and notes among individuals.

Among the columns in which most answers repeat, a line is foreign if more than half of the answers
that it gives are its own: they occur on no other line.
"""

import re

import numpy as np

from refca.reading.columns import SAMPLE, Column
from refca.reading.grid import text_of
from refca.tables.entries import Array

FEWEST_LINES = 6  # among fewer, an answer of one's own is no evidence by itself
MANY_LINES = 30  # among fewer, it is so common that every answer of a line must be its own


def foreign_lines(columns: list[Column], is_break: Array) -> Array:
    """A mask of the foreign lines. `is_break` marks where another table may begin."""
    count, repeating = len(is_break), [column for column in columns if column.has_repeats]
    has_oddity = count >= FEWEST_LINES and any(column.unshared for column in columns)
    if len(repeating) < 2 or not (has_oddity or is_break.any()):
        return np.zeros(count, dtype=bool)
    # The lines of a tally below the survey repeat each other, so only the survey vouches for them.
    late_breaks = np.flatnonzero(is_break[count // 2 + 1 :]) + count // 2 + 1
    end = late_breaks[0] if len(late_breaks) else count
    own, given = np.zeros((2, count), dtype=np.int16)
    for column in repeating:
        is_given = column.codes >= 0
        given += is_given
        if column.unshared:
            own[:end] += np.append(column.times == 1, False)[column.codes[:end]]
        if end < count:
            own[end:] += is_given[end:] & ~np.isin(column.codes[end:], column.codes[:end])
    is_foreign: Array = 2 * own > given
    if count < MANY_LINES:
        is_foreign &= own == given
        if len(repeating) == 2:  # two rare answers meet by chance, so the place must speak too
            is_foreign &= (given == 1) | np.logical_or(*at_the_ends(is_foreign))
    # An empty line under the first one often parts a title from the header, so less will do there.
    is_foreign[0] |= is_break[0] and 2 * own[0] >= given[0] > 0
    if not columns[0].has_repeats and not given.all():
        is_foreign |= _notes_among_names(columns[0], given == 0, is_foreign)
    return is_foreign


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
