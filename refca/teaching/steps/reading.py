"""The map, and what the numbers say about how to read it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from refca.teaching.document import Block, Map, Paragraph, Text
from refca.teaching.sheet import Sheet, Side
from refca.teaching.terms import rational

MOST_DRAWN = 500
MOST_NAMED = 5  # in one list
SLACK = 1e-9  # so that rounding does not decide for a figure that is on a threshold


def no_axis(s: Sheet) -> Iterator[Block]:
    yield s.heading("independent")
    yield s.paragraph("independent.text")


def the_map(s: Sheet) -> Iterator[Block]:
    yield s.heading("map")
    yield s.paragraph("map.plane" if len(s.axes) > 1 else "map.line")
    if sum(len(side.points) for side in _sides(s)) > MOST_DRAWN:
        yield s.paragraph("map.abridged", count=MOST_DRAWN)
    yield Map(s.result, MOST_DRAWN)


def comments(s: Sheet) -> Iterator[Block]:
    drawn = s.axes[:2]
    share = sum(rational(s.result.inertia_shares[k]) for k in drawn)
    extent = "all" if s.result.rank == len(drawn) else "most" if share > 0.5 else "little"
    yield s.heading("reading")
    yield _sentences(
        s.say(f"reading.{'plane' if len(drawn) > 1 else 'line'}", share=s.percent(share)),
        s.say(f"reading.{extent}"),
        s.say("reading.rule"),
    )
    for k in drawn:
        yield _sentences(
            s.say("reading.axis", axis=k, share=s.percent(s.result.inertia_shares[k])),
            *(_makers(s, side, k) for side in (s.rows, s.columns)),
            *[s.say("reading.tied")] * int(s.result.multiplicities[k] > 1),
        )
    poor = sorted(
        (point for side in _sides(s) for point in _poorly_shown(s, side, drawn)),
        key=lambda point: point[0],
    )
    if poor:
        yield s.paragraph(
            "reading.poor", points=s.say.listed([name for _, name in poor], MOST_NAMED)
        )
    elif extent != "all":
        yield s.paragraph("reading.good")
    central = [
        side.name(i)
        for side in _sides(s)
        for i in np.flatnonzero(side.points.squared_distances == 0).tolist()
    ]
    if central:
        yield s.paragraph("reading.central", points=s.say.listed(central, MOST_NAMED))
    yield s.paragraph("reading.caution")


def _sides(s: Sheet) -> list[Side]:
    return [side for side, _ in (*s.pairs, *s.supplementary_pairs)]


def _sentences(*sentences: Text) -> Paragraph:
    return Paragraph(tuple(span for sentence in sentences for span in (" ", *sentence))[1:])


def _makers(s: Sheet, side: Side, axis: int) -> Text:
    """The points that contribute the average or more, at each end of the axis."""
    shares, places = (
        side.points.contributions[axis].to_numpy(),
        side.points.principal[axis].to_numpy(),
    )
    sizes = shares.astype(float)
    makers = [i for i in np.argsort(-sizes, kind="stable") if sizes[i] * len(sizes) > 1 - SLACK]
    ends = [
        s.say.listed(named, MOST_NAMED)
        for is_positive in (True, False)
        if (
            named := [
                (*side.name(i), f" ({s.percent(shares[i])})")
                for i in makers
                if (places[i] > 0) == is_positive
            ]
        )
    ]
    key = "opposes" if len(ends) == 2 else "isolates"
    return s.say(f"reading.{key}", side=s.say(f"common.{side.key}"), first=ends[0], second=ends[-1])


def _poorly_shown(s: Sheet, side: Side, drawn: list[int]) -> Iterator[tuple[Any, Text]]:
    """The points that have less than half of their squared distance on the map."""
    cos2 = side.points.cos2[drawn].to_numpy()
    for i in np.flatnonzero(cos2.astype(float).sum(axis=1) < 0.5 - SLACK).tolist():
        quality = sum(map(rational, cos2[i]))
        yield quality, (*side.name(i), f" ({s.percent(quality)})")
