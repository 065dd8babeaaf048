"""The eigenvalues, with what tells how many axes to keep."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from refca.output.choosing import mean_eigenvalue, significant_axes, why_no_test
from refca.output.plots.canvas import Canvas, text_size
from refca.output.plots.points import in_floats, with_unit
from refca.output.plots.style import BLUE, VERMILION, localize_ticks
from refca.results.floats import as_floats
from refca.results.result import Result

MOST_AXES = 20
PALE = "#B9C7D1"


def draw(result: Result, canvas: Canvas) -> Axes:
    say, shares = canvas.say, result.inertia_shares.iloc[:MOST_AXES]
    count, mean = len(shares), mean_eigenvalue(result)
    heights, exponent = in_floats(np.array([*result.eigenvalues.iloc[:count], mean]))
    obstacle = why_no_test(result)
    kept = count if obstacle else min(significant_axes(result), count)

    ax = canvas.axes(4.6)
    bars = ax.bar(
        shares.index, heights[:-1], width=0.7, color=[BLUE] * kept + [PALE] * (count - kept)
    )
    size, is_crowded = text_size(ax), count > (10 if text_size(ax) > 7 else 5)
    behind = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    percents = list(map(say.percent, shares))
    ax.bar_label(
        bars, percents, padding=3, size=size, rotation=90 * is_crowded, bbox=behind, zorder=3
    )
    line = ax.axhline(
        heights[-1], color="black", ls="--", lw=0.8, zorder=2, label=say.plain("plot.mean")
    )
    ax.set(
        xticks=shares.index[:: 2 if is_crowded and size < 9 else 1], xlim=(0.3, max(count, 3) + 0.7)
    )
    ax.set(
        ylim=(0, heights[0] * 1.3), ylabel=with_unit(say, say.plain("report.eigenvalue"), exponent)
    )
    localize_ticks(ax.yaxis, say)
    ax.set_xlabel(
        say.plain("common.axis")
        + (f"\n{say.plain(f'plot.no_test_{obstacle}')}" if obstacle else "")
    )

    handles: list[Any] = [line, _cumulative(ax, canvas, result, count)]
    if not obstacle:
        verdicts = [(BLUE, "significant", kept), (PALE, "not_significant", count - kept)]
        handles += [Patch(color=c, label=say.plain(f"plot.{key}")) for c, key, n in verdicts if n]
    title = say.plain("plot.scree")
    if result.rank != count:
        title = say.plain("plot.first_axes", title=title, count=count)
    canvas.head(ax, title, handles)
    return ax


def _cumulative(ax: Axes, canvas: Canvas, result: Result, count: int) -> Any:
    """A line with a scale of its own, on the right."""
    say, right = canvas.say, ax.twinx()
    shares = as_floats(result.cumulative_shares.iloc[:count])
    look: dict[str, Any] = {"color": VERMILION, "marker": "o", "ms": 3, "lw": 1}
    (line,) = right.plot(range(1, count + 1), shares, label=say.plain("plot.cumulative"), **look)
    ticks = np.linspace(0, 1, 5)
    right.set_yticks(
        ticks, [say.percent(tick, 0) for tick in ticks], color=VERMILION, size=text_size(ax)
    )
    right.set_ylim(0, 1.04)
    for each in ax, right:
        each.spines["top"].set_visible(False)
    return line
