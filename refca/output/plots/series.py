"""How the points of a map fall into series, each with its look and its line in the legend."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from refca.language.phrasebook import Phrasebook
from refca.output.plots.style import BLUE, GREY, INKS, VERMILION, legend_name, name
from refca.results.multiple import Categories
from refca.results.points import Points
from refca.results.quantities import COLUMNS, ROWS, SIDES, SUPPLEMENTARY
from refca.results.result import Result
from refca.tables.entries import Array

Groups = Mapping[Hashable, Any]  # for the label of a point, the name of its group

SHAPES = "^sDvPX"  # of categories, once the colours have run out


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    marker: str
    is_hollow: bool  # as supplementary points are


def series_of(
    result: Result, clouds: list[Points], groups: Groups, say: Phrasebook
) -> tuple[list[Series], Array]:
    """The series, and the position among them of each point's. A group keeps its colour."""
    every: dict[Series, int] = {}
    owners = [_groups(cloud, groups) for cloud in clouds]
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


def _groups(cloud: Points, groups: Groups) -> Any:
    """Of each point, or missing. Unless told otherwise, categories go by their variable."""
    if groups:
        return pd.Index([groups.get(label) for label in cloud.labels], dtype=object)
    if isinstance(cloud, Categories) and cloud.name in (COLUMNS, SUPPLEMENTARY[COLUMNS]):
        return pd.Index(cloud.variables, dtype=object)
    return pd.Index(np.full(len(cloud), None))
