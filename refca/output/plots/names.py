"""Names beside points. A name is left out unless it can be read as its own point's alone."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, ScaledTranslation
from matplotlib.typing import ColorType
from mpl_toolkits.mplot3d.proj3d import proj_transform  # type: ignore[import-untyped]

from refca.output.plots.canvas import text_size
from refca.output.plots.fonts import as_typed
from refca.output.plots.style import GREY
from refca.tables.entries import Array

# Lengths are in typographic points. A name tries each direction at each distance from its mark:
# right, left, up and down, and then those between. SIDES says where the name then lies: −1, 0 or 1.
_TURNS = np.array([0, 8, 4, 12, 2, 6, 14, 10, 1, 7, 15, 9, 3, 5, 13, 11]) * np.pi / 8
DISTANCES = np.repeat([1.5, 9, 16, 24, 33, 44], len(_TURNS))
DIRECTIONS = np.resize(np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]), (len(DISTANCES), 2))
SIDES = np.sign(DIRECTIONS * (abs(DIRECTIONS) > [0.1, 0.5])).astype(int)
ACROSS = {1: "left", 0: "center", -1: "right"}
UPWARD = {1: "bottom", 0: "center", -1: "top"}
HAS_LINE = DISTANCES[0] < DISTANCES
STEPS = np.linspace(0, 1, 40)[:, None]  # a line is tested at so many places along it
ELBOW_ROOM = np.array([-6, -1.5, 6, 1.5])  # wider than a space, or two names would read as one
CLEAR = 5  # no other mark is this near to a name
REACH = 220  # no name or line goes farther from its mark
MOST_NEIGHBOURS = 2000  # among more marks, the eye could not follow a line to its point


def write_names(
    ax: Any,
    places: Array,
    radii: Array,
    names: list[str],
    colours: Sequence[ColorType],
    footnote: Callable[[int], str],
    beside: bool = True,
) -> None:
    """Name the first places, as far as there is room. If some have no name, a footnote says so.

    Without `beside`, each name goes above or below its point.
    """
    drawn = _write(ax, places, radii, names, colours, beside) if len(names) == len(places) else []
    if not names or len(drawn) == len(places):
        return
    for artist in (artist for artists in drawn for artist in artists):
        artist.remove()
    # The footnote takes room from the map, so the names are placed after it.
    under = ax.transAxes if ax.name == "3d" else ax.xaxis.label
    style = {"textcoords": "offset points", "ha": "center", "va": "top", "size": text_size(ax) - 1}
    note = ax.annotate(footnote(len(names)), (0.5, 0), (0, -3), xycoords=under, **style)
    note.set_text(footnote(len(_write(ax, places, radii, names, colours, beside))))


def _write(
    ax: Any,
    places: Array,
    radii: Array,
    names: list[str],
    colours: Sequence[ColorType],
    beside: bool,
) -> list[list[Artist]]:
    """Place and draw the names. Returns the text and the line of each that found a place."""
    for _ in range(2):  # the layout and the equal scales each change the other
        ax.figure.draw_without_rendering()
    in_points = Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans
    flat = np.column_stack(proj_transform(*places.T, ax.M)[:2]) if ax.name == "3d" else places
    spots = in_points.inverted().transform(ax.transData.transform(flat))
    frame = ax.bbox.transformed(in_points.inverted()).padded(-2).extents
    layout = _Layout(frame, spots, radii, (SIDES[:, 1] != 0) | beside)
    style = {"size": text_size(ax), "zorder": 4, "in_layout": False, **as_typed(names)}
    drawn = []
    for k, (name, colour) in enumerate(zip(names, colours, strict=True)):
        text = ax.text(*places[k], name, color=colour, **style)
        choice = layout.place(k, text.get_window_extent().transformed(in_points.inverted()).size)
        if choice is None:
            text.remove()
            continue
        reach, (across, upward) = radii[k] + DISTANCES[choice], SIDES[choice]
        dx, dy = DIRECTIONS[choice] * reach
        shifted = ax.transData + ScaledTranslation(dx, dy, in_points)
        text.set(transform=shifted, ha=ACROSS[across], va=UPWARD[upward])
        drawn.append([text])
        if HAS_LINE[choice]:
            from_point = in_points + ScaledTranslation(flat[k, 0], flat[k, 1], ax.transData)
            x, y = np.outer(DIRECTIONS[choice], [radii[k], reach - 1])
            line = Line2D(x, y, lw=0.5, color=GREY, transform=from_point, in_layout=False)
            drawn[-1].append(ax.add_artist(line))
    return drawn


class _Layout:
    """The marks, names and lines that are on a map so far. A box is (left, bottom, right, top)."""

    def __init__(self, frame: Array, spots: Array, radii: Array, allowed: Array) -> None:
        self.frame, self.spots, self.radii, self.allowed = frame, spots, radii, allowed
        self.boxes = np.empty((0, 4))
        self.lines = np.empty((0, 2))  # as places along them

    def place(self, k: int, size: Array) -> int | None:
        """Take the nearest place for spot k's name that touches no mark, name or line."""
        spot, radius = self.spots[k], self.radii[k]
        apart = np.hypot(*(self.spots - spot).T)
        near = np.flatnonzero(apart < REACH)
        near = near[near != k]
        if len(near) > MOST_NEIGHBOURS:
            return None
        ends = spot + DIRECTIONS * (radius + DISTANCES)[:, None]
        boxes = np.hstack([ends + (SIDES - 1) * size / 2, ends + (SIDES + 1) * size / 2])
        inside = (boxes[:, :2] >= self.frame[:2]) & (boxes[:, 2:] <= self.frame[2:])
        to_marks = _gaps(boxes, self.spots[near]) - self.radii[near]
        is_same = apart[near] < 1  # a mark in the same place has the same names beside it
        free = self.allowed & inside.all(axis=1)
        free &= (_gaps(boxes + ELBOW_ROOM, self.boxes) > 0).all(axis=1)
        free &= (_gaps(boxes, self.lines) > 1.5).all(axis=1)
        free &= ((to_marks > CLEAR) | is_same).all(axis=1)
        others = near[~is_same]
        for choice in map(int, np.flatnonzero(free)):
            start = spot + DIRECTIONS[choice] * (radius + 1)
            line = start + STEPS * (ends[choice] - start) if HAS_LINE[choice] else self.lines[:0]
            if self._is_clear(line, others):
                self.boxes = np.vstack([self.boxes, boxes[choice]])
                self.lines = np.vstack([self.lines, line])
                return choice
        return None

    def _is_clear(self, line: Array, others: Array) -> bool:
        """Whether a line crosses no name, no other line, and none of these marks."""
        along = np.hstack([line, line])
        return bool(
            (_gaps(along, self.boxes) > 1).all()
            and (_gaps(along[3:], self.lines) > 1).all()
            and (_gaps(along, self.spots[others]) > self.radii[others]).all()
        )


def _gaps(boxes: Array, others: Array) -> Array:
    """The gap from each box to each of the other boxes or points; negative where they meet."""
    left, bottom, right, top = boxes.T[:, :, None]
    across = np.maximum(others[:, 0] - right, left - others[:, -2])
    upward = np.maximum(others[:, 1] - top, bottom - others[:, -1])
    gaps: Array = np.maximum(across, upward)
    return gaps
