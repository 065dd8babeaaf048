"""The points of a map, with their coordinates and series, for matplotlib or for plain text."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Real

import numpy as np

from refca.digits import to_decimal
from refca.errors import InputError, quoted, require_choice, require_whole
from refca.language.phrasebook import Phrasebook
from refca.output.plots.style import Groups, Series, series_of
from refca.results.floats import as_floats
from refca.results.points import Cloud, Points
from refca.results.quantities import COLUMNS, POINTS, ROWS, SIDES, SUPPLEMENTARY
from refca.results.result import Result
from refca.tables.entries import Array
from refca.tables.labels import as_tuple, positions

Axes = Iterable[int] | int

# The coordinates of the rows, and those of the columns.
SCALINGS = {
    "principal": ("principal", "principal"),
    "row-principal": ("principal", "standard"),
    "column-principal": ("standard", "principal"),
    "symmetrical": ("symmetrical", "symmetrical"),
    "contribution": ("principal", "contribution_coordinates"),
    "standard": ("standard", "standard"),
}
SIDES_BY_NAME = {
    "both": SIDES,
    "rows": (ROWS,),
    "columns": (COLUMNS,),
    "individuals": (ROWS,),
    "categories": (COLUMNS,),
}


@dataclass(frozen=True)
class View:
    """The options of `Result.plot` that choose the points of a map, and where they lie."""

    axes: Axes | None = None
    scaling: str = "principal"
    side: str | None = None
    flip: Axes = ()
    min_cos2: float = 0
    groups: Groups | None = None
    most_points: int | None = None

    def __post_init__(self) -> None:
        require_choice("scaling", self.scaling, SCALINGS)
        if not (isinstance(self.min_cos2, Real) and 0 <= self.min_cos2 <= 1):
            raise InputError(f"the smallest cos² lies between 0 and 1, not at {self.min_cos2!r}")
        if self.most_points is not None:
            require_whole("most_points", self.most_points, 1)


@dataclass(frozen=True)
class Scatter:
    """The points of a map, with those that most deserve a name first."""

    coordinates: Array  # point by axis
    parts: Array  # for each point, its place in POINTS
    members: Array  # for each point, its place in `series`
    labels: Array
    masses: Array  # NaN for a supplementary point
    cos2: Array  # on all the axes shown together
    series: list[Series]
    title: str
    captions: list[str]  # of the axes


def chosen_axes(result: Result, axes: Axes | None, most: int) -> list[int]:
    """The numbers of up to `most` different axes to plot; by default, the first two."""
    chosen = existing_axes(result, result.eigenvalues.index[:2] if axes is None else axes)
    if not 1 <= len(set(chosen)) == len(chosen) <= most:
        raise InputError(f"this plot takes 1 to {most} different axes, not {chosen}")
    return chosen


def existing_axes(result: Result, axes: Axes) -> list[int]:
    """The numbers of one axis or several, as a list. An axis that is not there is refused."""
    chosen, count = list(axes) if isinstance(axes, Iterable) else [axes], len(result.eigenvalues)
    for axis in chosen:
        if not (isinstance(axis, Integral) and 1 <= axis <= count):
            has = "one axis" if count == 1 else f"axes 1 to {count}"
            raise InputError(f"there is no axis {axis!r}: this analysis has {has}")
    return chosen


def chosen_sides(result: Result, side: str | None) -> tuple[str, ...]:
    """The sides to plot: by default, both sides of a table, and the categories of a survey."""
    side = side or result.method.default_side
    require_choice("side", side, SIDES_BY_NAME)
    return SIDES_BY_NAME[side]


def scatter(result: Result, say: Phrasebook, view: View) -> Scatter:
    """The points that a view shows, in its scaling, with the map's title and captions."""
    chosen, flipped = chosen_axes(result, view.axes, 3), existing_axes(result, view.flip)
    sides = chosen_sides(result, view.side)
    # For each kind of point that is shown, the name of its coordinates, such as "principal".
    of_sides = dict(zip(SIDES, SCALINGS[view.scaling], strict=True))
    scalings = {side: of_sides[side] for side in sides}
    scalings |= {SUPPLEMENTARY[side]: of_sides[side] for side in sides}
    clouds: list[Points] = [
        getattr(result, part) for part in scalings if part in result.problem.kinds
    ]
    if not all(result.method.has(f"{cloud.name}.{scalings[cloud.name]}") for cloud in clouds):
        raise InputError("a supplementary column has no mass, and so no contribution coordinates")

    frames = [getattr(cloud, scalings[cloud.name])[chosen] for cloud in clouds]
    coordinates, exponent = in_floats(np.vstack(frames))
    coordinates *= [-1 if axis in flipped else 1 for axis in chosen]
    cos2 = np.concatenate([as_floats(cloud.cos2[chosen]).sum(axis=1) for cloud in clouds])
    priorities = np.concatenate([_priorities(result, cloud, chosen) for cloud in clouds])
    order = np.argsort(-priorities, kind="stable")
    # A point at the centroid has no cos², but is shown where it is.
    order = order[~(cos2[order] < view.min_cos2 - 1e-12)][: view.most_points]
    if not len(order):
        raise InputError(f"no point has a cos² of {view.min_cos2:g} or more on this map")

    masses = [
        as_floats(c.masses) if isinstance(c, Cloud) else np.full(len(c), np.nan) for c in clouds
    ]
    parts = np.concatenate([np.full(len(cloud), POINTS.index(cloud.name)) for cloud in clouds])
    series, members = series_of(result, clouds, _groups(view.groups, clouds), say)
    return Scatter(
        coordinates=coordinates[order],
        parts=parts[order],
        members=members[order],
        labels=np.concatenate([cloud.labels.to_numpy(dtype=object) for cloud in clouds])[order],
        masses=np.concatenate(masses)[order],
        cos2=cos2[order],
        series=series,
        title=_title(result, say, view, {side: scalings[side] for side in sides}),
        captions=[with_unit(say, caption(result, say, axis), exponent) for axis in chosen],
    )


def caption(result: Result, say: Phrasebook, axis: int) -> str:
    return f"{say.plain('common.axis')} {axis} ({say.percent(result.inertia_shares[axis])})"


def _priorities(result: Result, cloud: Points, axes: list[int]) -> Array:
    """Each point's claim to a name: its share of the map's inertia; infinite if supplementary."""
    if not isinstance(cloud, Cloud):
        return np.full(len(cloud), np.inf)
    return as_floats(cloud.contributions[axes]) @ as_floats(result.inertia_shares[axes])


def _groups(given: Groups | None, clouds: list[Points]) -> Groups:
    """The group of each label, with the labels as the result has them and ranges spelt out."""
    if given is None:
        return {}
    groups, every = {}, {label for cloud in clouds for label in cloud.labels}
    for wanted, group in given.items():
        if wanted in every:
            groups[wanted] = group
            continue
        found = [cloud.labels[positions(cloud.labels, wanted)] for cloud in clouds]
        if not any(map(len, found)):
            raise InputError(f"no point of this map is labelled {quoted(wanted)}")
        groups |= {label: group for labels in found for label in as_tuple(labels)}
    return groups


def _title(result: Result, say: Phrasebook, view: View, kinds: dict[str, str]) -> str:
    """The title of a map, which says in which coordinates each side is. `kinds` names those."""
    names = [say.plain(f"{result.method.point_words}s.{side}") for side in kinds]
    scalings = [say.plain(f"scalings.{kind}") for kind in kinds.values()]
    form = "one" if len(names) == 1 else "alike" if len(set(scalings)) == 1 else "apart"
    words = {
        "first": names[0],
        "second": names[-1].lower(),
        "its": scalings[0],
        "theirs": scalings[-1],
    }
    title = say.plain(f"scalings.{form}", **words)
    least = say.decimal(f"{view.min_cos2:g}")
    return say.plain("plot.min_cos", title=title, least=least) if view.min_cos2 else title


def in_floats(values: Array) -> tuple[Array, int]:
    """The values, in units of a power of ten where matplotlib could not draw them as they are."""
    exponent = to_decimal(np.abs(values).max(), 3).adjusted()
    if abs(exponent) < 20:
        return np.array(values, dtype=float), 0
    unit = Fraction(10) ** exponent
    return np.vectorize(lambda x: float(Fraction(to_decimal(x, 17)) / unit))(values), exponent


def with_unit(say: Phrasebook, title: str, exponent: int) -> str:
    return say.plain("plot.unit", title=title, exponent=exponent) if exponent else title
