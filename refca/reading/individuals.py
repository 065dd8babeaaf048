"""Where the individuals of a survey lie in a file, between its titles and its notes."""

import re

import numpy as np

from refca.errors import InputError
from refca.reading.grid import Grid
from refca.tables.labels import numbered

MOST_TITLE_LINES = 100
MANY = 10  # among so many lines, some answer of each individual comes back


def individuals(grid: Grid, header: bool | None) -> tuple[Grid, list[str]]:
    """Their lines, and the names of the columns. A file has a header unless it is said not to."""
    if len(grid) < 2 or grid.usual_reach < 2:
        raise InputError("a survey needs a line for each individual, and at least 2 columns")
    top, bottom = _top(grid), len(grid)
    while bottom > top + 2 and _is_note(grid, bottom - 1):
        bottom -= 1
    grid = grid.between(top, bottom)
    if header is False:
        body = grid.rectangular()
        return body, numbered(body.width)
    grid = grid.with_full_header().rectangular()
    _require_one_header(grid, is_told=bool(header))
    return grid.take(slice(1, None)), grid.row(0)


def _top(grid: Grid) -> int:
    """The first line that has a cell for each column, but maybe for that of the names."""
    width, first = grid.usual_reach, grid.take(slice(MOST_TITLE_LINES))
    for i, filled in enumerate(first.filled.sum(axis=1)[:-1]):
        lacks_corner = filled == width - 1 and not first.after_gap[i + 1]
        if lacks_corner and first.filled[i, 0]:  # as R writes it, above names that all differ
            names = grid.take(slice(i + 1, None), slice(1))
            lacks_corner = width > 2 and names.distinct(0) == len(names)
        if filled >= width or lacks_corner:
            return i
    return 0


def _is_note(grid: Grid, i: int) -> bool:
    """A lone cell that is no answer of anyone else, and stands apart or reads as prose."""
    if grid.filled[i].sum() > 1 and grid.lengths[i] >= grid.usual_reach:
        return False
    j = int(grid.filled[i].argmax())
    if np.count_nonzero(grid.codes[:, j] == grid.codes[i, j]) > 1:
        return False
    is_prose = re.search(r": |( \S+){3}", grid.row(i)[j]) is not None
    is_short = grid.filled[i].sum() == 1 and grid.lengths[i] < grid.usual_reach
    return bool(is_prose or is_short or grid.after_gap[i])


def _require_one_header(grid: Grid, is_told: bool) -> None:
    is_same = (grid.codes[1:] == grid.codes[0])[:, grid.filled[0]]
    repeats = np.flatnonzero(is_same.all(axis=1))
    comes_back = np.delete(is_same, repeats, axis=0).any(axis=0)
    if len(repeats) and not comes_back.any() and len(grid) > MANY:
        raise InputError(f"line {grid.lines[repeats[0] + 1]} repeats the header: remove it")
    if not is_told and (len(repeats) or 2 * comes_back.sum() >= len(comes_back)):
        raise InputError(
            f"give --header or --no-header: is there an individual on {grid.shown(0)}?"
        )
    if not is_told and len(grid) > MANY and grid.filled[1].all():
        is_alone = ~(grid.codes[2:] == grid.codes[1]).any(axis=0)
        repeat_answers = [2 * grid.distinct(j) < len(grid) for j in np.flatnonzero(is_alone)]
        if is_alone.all() and sum(repeat_answers) > 1:
            raise InputError(
                f"no one else gives any answer of {grid.shown(1)}: remove it if it is a second "
                "line of names, or give --header"
            )
