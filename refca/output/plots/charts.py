"""Bar charts: the profiles, the contributions, and the scree plot of the eigenvalues."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from refca.errors import require_choice
from refca.output.choosing import significant_axes, threshold, threshold_key, why_no_test
from refca.output.plots.canvas import Canvas, Handle, text_size
from refca.output.plots.fonts import as_typed
from refca.output.plots.points import chosen_axes, chosen_sides, in_floats, with_unit
from refca.output.plots.style import (
    BLUE,
    PALETTE,
    VERMILION,
    legend_name,
    localize_ticks,
    wrapped,
)
from refca.output.widths import shortened
from refca.results.floats import as_floats
from refca.results.quantities import ROWS
from refca.results.result import Result
from refca.tables.entries import Array

LONGEST_IF_NARROW = 20
MOST_PROFILES = 30
MOST_CONTRIBUTIONS = 15  # of each side

MOST_SCREE_AXES = 20
PALE = "#B9C7D1"


def profiles(result: Result, canvas: Canvas, side: str = "rows") -> Axes:
    """A bar for each profile. Where colours run out, the lightest categories share the last."""
    say = canvas.say
    require_choice("side", side, ("rows", "columns"))
    cloud = getattr(result, side)
    shown = np.sort(_largest(cloud.masses, MOST_PROFILES))
    bars = np.vstack([cloud.profiles.iloc[shown], cloud.mean_profile]).astype(float)
    pooled = bars.shape[1] > len(PALETTE)
    kept = np.sort(_largest(cloud.mean_profile, len(PALETTE) - pooled))
    categories = [wrapped(label) for label in cloud.mean_profile.index[kept]]
    widths = list(bars.T[kept])
    if pooled:
        categories.append(say.plain("common.more", count=bars.shape[1] - len(kept)))
        widths.append(np.delete(bars, kept, axis=1).sum(axis=1))

    levels = [*range(len(shown)), len(shown) + 0.4]
    ax = _horizontal(
        canvas, levels, [*map(wrapped, cloud.labels[shown]), say.plain("profiles.mean")]
    )
    left = np.zeros(len(bars))
    handles = []
    for width, category, colour in zip(widths, categories, PALETTE, strict=False):
        ax.barh(levels, width, left=left, color=colour, edgecolor="white", linewidth=0.8)
        handles.append(Patch(color=colour, label=category))
        left += width
    ax.set_xlim(0, 1)
    if (variable := cloud.labels.name) is not None:
        ax.set_ylabel(wrapped(variable), **as_typed([wrapped(variable)]))
    if (variable := cloud.mean_profile.index.name) is not None:
        ax.set_xlabel(wrapped(variable), **as_typed([wrapped(variable)]))
    title = say.plain(f"plot.{side}_profiles")
    if len(shown) < len(cloud):
        title = say.plain("plot.heaviest", title=title, shown=len(shown), count=len(cloud))
    canvas.head(ax, title, handles)
    return ax


def contributions(
    result: Result, canvas: Canvas, axes: Iterable[int] | int = 1, side: str | None = None
) -> Axes:
    """The largest contributions to an axis, or to a plane, whose axes weigh as their λ."""
    say, chosen = canvas.say, chosen_axes(result, axes, 2)
    weights = as_floats(result.eigenvalues[chosen] / result.eigenvalues[chosen].sum())
    shares, levels, top = {}, {}, 0.0
    for part in chosen_sides(result, side):
        every = pd.Series(
            as_floats(getattr(result, part).contributions[chosen]) @ weights,
            result.problem.labels[part],
        )
        shares[part] = every.iloc[_largest(every, MOST_CONTRIBUTIONS)]
        levels[part] = top + np.arange(len(shares[part]))
        top = levels[part][-1] + 1.6
    names = [wrapped(label) for each in shares.values() for label in each.index]
    ax = _horizontal(canvas, np.concatenate(list(levels.values())), names)
    handles: list[Handle] = []
    for part, own in shares.items():
        colour = BLUE if part == ROWS else VERMILION
        bars = ax.barh(levels[part], own, color=colour, label=legend_name(say, result, part))
        behind = {"facecolor": "white", "edgecolor": "none", "pad": 1}  # hides the dashed line
        ax.bar_label(bars, list(map(say.percent, own)), padding=4, size=text_size(ax), bbox=behind)
        handles.append(bars)
    means = [1 / len(result.problem.labels[part]) for part in shares]
    tops, bottoms = (
        [level[end] + step for level in levels.values()] for end, step in ((0, -0.5), (-1, 0.5))
    )
    called = say.plain("plot.mean_contribution")
    handles.append(
        ax.vlines(means, tops, bottoms, "black", "dashed", label=called, lw=0.8, zorder=1)
    )
    ax.margins(x=0.14 if text_size(ax) > 7 else 0.3)
    key = "plot.contributions" if len(chosen) == 1 else "plot.plane_contributions"
    title = say.plain(key, axis=chosen[0], other=chosen[-1])
    if len(names) < sum(len(result.problem.labels[part]) for part in shares):
        title = say.plain("plot.largest", title=title, count=MOST_CONTRIBUTIONS)
    canvas.head(ax, title, handles)
    return ax


def _largest(values: pd.Series[Any], most: int) -> Array:
    """The positions of the `most` largest values, largest first."""
    return np.argsort(-values.to_numpy(), kind="stable")[:most]


def _horizontal(canvas: Canvas, levels: Sequence[float] | Array, names: list[str]) -> Axes:
    """Axes for named bars of percentages, from the top down."""
    say, ax = canvas.say, canvas.axes(1.4 + 0.3 * max(len(names), 5))
    if text_size(ax) < 9:  # the bars need their room
        names = [shortened(name.replace("\n", " "), LONGEST_IF_NARROW) for name in names]
    ax.set_yticks(levels, names, **as_typed(names))
    ax.set_ylim(levels[-1] + 0.7, -0.7)
    ax.xaxis.set_major_formatter(
        lambda x, _: say.plain("numbers.percent", number=say.typeset(f"{100 * x:.6g}"))
    )
    ax.locator_params("x", nbins=5 if text_size(ax) > 7 else 4, steps=[1, 2, 2.5, 5, 10])
    ax.spines[["right", "top"]].set_visible(False)
    return ax


def scree(result: Result, canvas: Canvas) -> Axes:
    """A bar for each eigenvalue, with the two rules that tell how many axes to keep."""
    say, shares = canvas.say, result.inertia_shares.iloc[:MOST_SCREE_AXES]
    count, name = len(shares), say.plain(f"plot.{threshold_key(result)}")
    heights, exponent = in_floats(np.array([*result.eigenvalues.iloc[:count], threshold(result)]))
    obstacle = why_no_test(result)
    kept = count if obstacle else min(significant_axes(result), count)

    ax = canvas.axes(4.6)
    ax.bar(shares.index, heights[:-1], width=0.7, color=[BLUE] * kept + [PALE] * (count - kept))
    right = ax.twinx()  # these axes lie on top, so the shares are written on them, over both lines
    size, is_crowded = text_size(ax), count > (10 if text_size(ax) > 7 else 5)
    behind = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    for k, share in enumerate(shares):
        place = k + 1, heights[k]
        text = right.annotate(say.percent(share), place, (0, 3), ax.transData, "offset points")
        text.set(size=size, rotation=90 * is_crowded, ha="center", va="bottom", bbox=behind)
    line = ax.axhline(heights[-1], color="black", ls="--", lw=0.8, zorder=2, label=name)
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

    handles: list[Handle] = [line, _cumulative(right, canvas, result, count)]
    if not obstacle:
        verdicts = [(BLUE, "significant", kept), (PALE, "not_significant", count - kept)]
        handles += [Patch(color=c, label=say.plain(f"plot.{key}")) for c, key, n in verdicts if n]
    for each in ax, right:
        each.spines["top"].set_visible(False)
    title = say.plain("plot.scree")
    if result.rank != count:
        title = say.plain("plot.first_axes", title=title, count=count)
    canvas.head(ax, title, handles)
    return ax


def _cumulative(right: Axes, canvas: Canvas, result: Result, count: int) -> Line2D:
    """Draw the cumulative shares as a line, on the scale at the right."""
    say = canvas.say
    shares = as_floats(result.cumulative_shares.iloc[:count])
    label = say.plain("plot.cumulative")
    (line,) = right.plot(range(1, count + 1), shares, "o-", c=VERMILION, ms=3, lw=1, label=label)
    ticks = np.linspace(0, 1, 5)
    right.set_yticks(
        ticks, [say.percent(tick, 0) for tick in ticks], color=VERMILION, size=text_size(right)
    )
    right.set_ylim(0, 1.04)
    return line
