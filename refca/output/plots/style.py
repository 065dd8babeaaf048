"""The colours and the names that all plots share, and the series into which a map's points fall."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from refca.language.phrasebook import Phrasebook
from refca.output.widths import shortened
from refca.results.multiple import Categories
from refca.results.points import Points
from refca.results.quantities import COLUMNS, ROWS, SIDES, SUPPLEMENTARY
from refca.results.result import Result
from refca.tables.entries import Array
from refca.tables.labels import printable

if TYPE_CHECKING:
    from matplotlib.axis import Axis

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, VERMILION = "#0072B2", "#D55E00"
PALETTE = (BLUE, "#E69F00", "#009E73", "#F0E442", "#CC79A7", "#56B4E9", VERMILION, "#BBBBBB")
GREY = "#999999"
INKS = (
    BLUE,
    VERMILION,
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#000000",
)  # dark enough for text
LONGEST_LABEL, LONGEST_LINE, LONGEST_VARIABLE = 80, 32, 24

Groups = Mapping[Hashable, Hashable]  # for the label of a point, the name of its group

SHAPES = "^sDvPX"  # of categories, once the colours have run out


def legend_name(say: Phrasebook, result: Result, part: str) -> str:
    """What a legend calls some points: "Rows", with the name of their variable if they have one."""
    side, labels = say.plain(f"{result.method.point_words}s.{part}"), result.problem.labels[part]
    variable = ", ".join(str(each) for each in labels.names if each not in (None, ""))
    if not variable or part not in SIDES:
        return side
    shown = shortened(printable(variable), LONGEST_VARIABLE)
    return say.plain("points.of_variable", side=side, variable=shown)


def localize_ticks(axis: Axis, say: Phrasebook) -> None:
    axis.set_major_formatter(lambda value, _: say.typeset(f"{value:.6g}"))


def name(label: object) -> str:
    return shortened(printable(label), LONGEST_LABEL)


def wrapped(label: object) -> str:
    """A label for a plot, on two lines if it is long, broken at the space nearest its middle."""
    text = name(label)
    if len(text) <= LONGEST_LINE:
        return text
    middle = len(text) // 2
    spaces = [k for k in range(middle // 2, 3 * middle // 2) if text[k] == " "]
    cut = min(spaces, key=lambda k: abs(k - middle), default=middle)
    return f"{text[:cut]}\n{text[cut:].lstrip()}"


@dataclass(frozen=True)
class Series:
    """Points that share a colour, a marker and an entry in the legend."""

    name: str
    colour: str
    marker: str
    is_hollow: bool  # the marks of supplementary points are hollow


def series_of(
    result: Result, clouds: list[Points], groups: Groups, say: Phrasebook
) -> tuple[list[Series], Array]:
    """The series of a map, and for each point the position of its own among them."""
    every: dict[Series, int] = {}
    owners = [_group_of_each(cloud, groups) for cloud in clouds]
    found = dict.fromkeys(group for each in owners for group in each.dropna())
    inks = dict(zip(found, cycle(INKS), strict=False))
    shapes = {group: SHAPES[k // len(INKS) % len(SHAPES)] for k, group in enumerate(found)}
    places = []
    for cloud, own in zip(clouds, owners, strict=True):
        is_row = cloud.name in (ROWS, SUPPLEMENTARY[ROWS])
        side = legend_name(say, result, cloud.name)
        codes, names = pd.factorize(own, use_na_sentinel=False)
        positions = []
        for group in names:
            if pd.isna(group):
                called, colour = side, GREY if found else BLUE if is_row else VERMILION
            else:
                called, colour = name(group), inks[group]
            marker = "o" if is_row else shapes.get(group, "^")
            series = Series(called, colour, marker, cloud.name not in SIDES)
            positions.append(every.setdefault(series, len(every)))
        places.append(np.array(positions, dtype=int)[codes])
    return list(every), np.concatenate(places)


def _group_of_each(cloud: Points, groups: Groups) -> pd.Series[Any]:
    """The group of each point, or None. With no `groups`, a category's is its variable."""
    if groups:
        return pd.Series([groups.get(label) for label in cloud.labels], dtype=object)
    if isinstance(cloud, Categories) and cloud.name in (COLUMNS, SUPPLEMENTARY[COLUMNS]):
        return cloud.variables.astype(object)
    return pd.Series(np.full(len(cloud), None))
