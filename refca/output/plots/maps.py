"""Scatter plots: the map in one, two or three dimensions, and the η² of a survey's variables."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.lines import Line2D

from refca.errors import InputError, require_choice, require_whole
from refca.output.plots.canvas import Canvas, text_size
from refca.output.plots.names import write_names
from refca.output.plots.points import Scatter, View, caption, chosen_axes, scatter
from refca.output.plots.style import BLUE, GREY, VERMILION, Series, localize_ticks, wrapped
from refca.results.floats import as_floats, with_axes
from refca.results.multiple import MultipleResult
from refca.results.result import Result
from refca.tables.entries import Array

MOST_NAMES = 60
MOST_DRAWN_APART = 5000  # more marks than this are rasterized, even in SVG and PDF
# The colours of cos², from pale to dark, but never too pale for a name.
QUALITY = ListedColormap(colormaps["viridis"](np.linspace(0.75, 0, 256)))


def draw(
    result: Result,
    canvas: Canvas,
    view: View,
    labels: int = MOST_NAMES,
    color: str = "series",
    by_mass: bool = False,
) -> Axes:
    """Draw the map of the points that `view` chooses, and name up to `labels` of them."""
    require_whole("labels", labels, 0)
    require_choice("color", color, ("series", "cos2"))
    if color == "cos2" and view.groups is not None:
        raise InputError("a map is coloured by cos² or by groups, not by both")
    points = scatter(result, canvas.say, view)
    stage = (_line, _plane, _space)[len(points.captions) - 1]
    ax, places = stage(canvas, points)

    areas = _areas(points, by_mass) * (text_size(ax) / 9) ** 2
    colours = np.array([series.colour for series in points.series])[points.members]
    if color == "cos2":
        colours = QUALITY(np.nan_to_num(points.cos2, nan=1))
        _colour_bar(ax, canvas)
    handles = []
    for k in np.unique(points.members):
        own, series = points.members == k, points.series[k]
        _marks(
            ax, series, places[own], areas[own], colours[own] if color == "cos2" else series.colour
        )
        handles.append(_handle(series, GREY if color == "cos2" else series.colour, text_size(ax)))
    canvas.head(ax, points.title, handles)

    def footnote(named: int) -> str:
        return canvas.say.plain("plot.named", named=named, count=len(places))

    names = list(map(wrapped, points.labels[:labels]))
    radii = np.sqrt(areas) / 2
    write_names(ax, places, radii, names, list(colours[:labels]), footnote, stage is not _line)
    return ax


def _areas(points: Scatter, by_mass: bool) -> Array:
    """The area of each mark, in square points: `by_mass` in proportion, but always visible."""
    count = len(points.masses)
    usual = 40 if count <= 100 else 12 if count <= MOST_DRAWN_APART else 2
    areas = np.where(np.isnan(points.masses), 40, usual)
    if by_mass and not np.isnan(points.masses).all():
        in_proportion = np.maximum(6 * usual * points.masses / np.nanmax(points.masses), 2)
        areas = np.where(np.isnan(points.masses), areas, in_proportion)
    return areas.astype(float)


def _marks(ax: Axes, series: Series, places: Array, areas: Array, colours: Array | str) -> None:
    style: dict[str, Any] = {"facecolors": colours, "edgecolors": "white", "linewidths": 0.3}
    if series.is_hollow:
        style = {"facecolors": "none", "edgecolors": colours, "linewidths": 1.2}
    elif len(places) > MOST_DRAWN_APART:
        style |= {"linewidths": 0, "rasterized": True}
    if ax.name == "3d":
        style["depthshade"] = False
    style["s"] = areas if np.ptp(areas) else areas[0]  # one size is far quicker
    ax.scatter(*places.T, marker=series.marker, zorder=3, **style)


def _handle(series: Series, colour: str, size: float) -> Line2D:
    """The entry of a series in the legend."""
    face = "none" if series.is_hollow else colour
    handle = Line2D([], [], linestyle="none", marker=series.marker, label=series.name)
    handle.set(ms=0.62 * size, mfc=face, mec=colour)
    return handle


def _colour_bar(ax: Axes, canvas: Canvas) -> None:
    bar = ax.figure.colorbar(
        ScalarMappable(Normalize(0, 1), QUALITY), ax=ax, fraction=0.04, pad=0.02
    )
    bar.set_label(canvas.say.plain("plot.quality"), size=text_size(ax))
    bar.ax.tick_params(labelsize=text_size(ax))
    localize_ticks(bar.ax.yaxis, canvas.say)


def _line(canvas: Canvas, points: Scatter) -> tuple[Axes, Array]:
    """The axes of a map with one axis, and the points' places: rows and columns on two levels."""
    ax = canvas.axes(3.2 if len(points.parts) <= 16 else 5.2)
    levels = -np.unique(points.parts % 2, return_inverse=True)[1]
    for level in set(levels):
        ax.axhline(level, color=GREY, linewidth=0.6)
    ax.axvline(0, color=GREY, linewidth=0.6, linestyle="--")
    ax.set(ylim=(levels.min() - 0.7, 0.7), yticks=[], xmargin=0.12)
    ax.spines[["left", "right", "top"]].set_visible(False)
    ax.set_xlabel(points.captions[0])
    localize_ticks(ax.xaxis, canvas.say)
    return ax, np.column_stack([points.coordinates, levels])


def _plane(canvas: Canvas, points: Scatter) -> tuple[Axes, Array]:
    """The axes of a map with two axes at equal scales, and the points' places."""
    ax = canvas.axes(5.6)
    for through_origin in ax.axhline, ax.axvline:
        through_origin(0, color=GREY, linewidth=0.6, linestyle="--")
    # Room for names. Equal scales would take a mere margin back.
    room = 0.12 * np.ptp(points.coordinates, axis=0).max()
    ax.update_datalim(
        [points.coordinates.min(axis=0) - room, points.coordinates.max(axis=0) + room]
    )
    ax.set_aspect("equal", adjustable="datalim")
    for axis, text in zip((ax.xaxis, ax.yaxis), points.captions, strict=True):
        axis.set_label_text(text)
        localize_ticks(axis, canvas.say)
    return ax, points.coordinates


def _space(canvas: Canvas, points: Scatter) -> tuple[Axes, Array]:
    """The axes of a map with three axes, and the points' places. Stems to the floor show depth."""
    ax: Any = canvas.axes(6.4, "3d")
    room = 0.15 * np.ptp(points.coordinates, axis=0).max()
    low, high = points.coordinates.min(axis=0) - room, points.coordinates.max(axis=0) + room
    for x, y, z in points.coordinates[:MOST_NAMES]:
        ax.plot([x, x], [y, y], [low[2], z], color=GREY, linewidth=0.6, marker=".", markevery=[0])
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), zlim=(low[2], high[2]))
    ax.set_box_aspect(high - low, zoom=0.88 if text_size(ax) > 7 else 0.68)
    ax.locator_params(nbins=5)
    ax.tick_params(grid_color="#E4E4E4")
    for axis, text in zip((ax.xaxis, ax.yaxis, ax.zaxis), points.captions, strict=True):
        axis.set_label_text(text)
        axis.labelpad = text_size(ax) - 5
        axis.set_pane_color("none")
        localize_ticks(axis, canvas.say)
    return ax, points.coordinates


def eta2(result: MultipleResult, canvas: Canvas, axes: list[int] | int | None = None) -> Axes:
    """Draw each variable at its η², and each supplementary number at its squared correlations.

    A number whose correlation is undefined on one of the axes has no place, and is left out.
    """
    say, chosen = canvas.say, chosen_axes(result, axes, 2)
    correlations = result.supplementary_numbers.correlations[chosen].dropna()
    frames = {
        "variables": (result.variables.eta2, BLUE, "o", BLUE),
        "supplementary_variables": (result.supplementary_variables.eta2, BLUE, "o", "none"),
        "supplementary_numbers": (correlations**2, VERMILION, "s", "none"),
    }
    ax = canvas.axes(6.2 if len(chosen) == 2 else 3.2)
    places, colours = [], []
    names: list[str] = []
    for part, (frame, colour, marker, face) in frames.items():
        if len(frame):
            places.append(with_axes(as_floats(frame[chosen]), 2))
            x, y = places[-1].T
            ax.scatter(x, y, 36, marker=marker, fc=face, ec=colour, label=say.plain(f"plot.{part}"))
            names += map(wrapped, frame.index)
            colours += [colour] * len(frame)
    ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04) if len(chosen) == 2 else (-1, 1))
    ax.set_aspect("equal" if len(chosen) == 2 else "auto")
    ax.yaxis.set_visible(len(chosen) == 2)
    for axis, number in zip((ax.xaxis, ax.yaxis), chosen, strict=False):
        axis.set_label_text(caption(result, say, number))
        localize_ticks(axis, say)
    canvas.head(ax, say.plain("plot.eta"))

    def footnote(named: int) -> str:
        return say.plain("plot.named", named=named, count=len(names))

    radii, first = np.full(len(names), 3), slice(MOST_NAMES)
    write_names(ax, np.vstack(places), radii, names[first], colours[first], footnote)
    return ax
