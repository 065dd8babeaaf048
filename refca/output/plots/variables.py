"""The variables of a survey, each at its η² on two axes."""

import numpy as np
from matplotlib.axes import Axes

from refca.output.plots.canvas import Canvas
from refca.output.plots.maps import MOST_NAMES
from refca.output.plots.names import write_names
from refca.output.plots.points import caption, chosen_axes
from refca.output.plots.style import BLUE, VERMILION, localize_ticks, wrapped
from refca.results.floats import as_floats, with_axes
from refca.results.multiple import MultipleResult


def eta2(result: MultipleResult, canvas: Canvas, axes: list[int] | int | None = None) -> Axes:
    """A supplementary number is at its squared correlations, which are on the same scale.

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
