"""The map, and what the numbers say about how to read it."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from refca.language.phrasebook import Text
from refca.output.document import Block, Map, Paragraph
from refca.results.floats import as_floats
from refca.results.solution import Number
from refca.tables.entries import Array
from refca.teaching.example import Side, WorkedExample, tex
from refca.teaching.terms import forms, rational

MOST_DRAWN = 500
FEW_POINTS, SMALL_MAP = 8, 12  # a map of up to 8 points is 12 cm wide
WELL_SHOWN = 1 / 3  # the cos² from which a point that lies far out helps to read an axis
WEAK, STRONG = 1 / 3, 1.2  # a residual, over that of a typical cell
SLACK = 1e-9  # a margin on each threshold, so that rounding does not decide a figure that is on it

Cell = tuple[int, int]


def the_map(example: WorkedExample, draws_rows: bool = True) -> Iterator[Block]:
    """The section with the map. One that draws the rows too says so if it leaves points out."""
    yield example.heading("map")
    yield example.paragraph("map.plane" if len(example.axes) > 1 else "map.line")
    count = sum(len(side.points) for side in _sides(example))
    if count > MOST_DRAWN and draws_rows:
        yield example.paragraph("map.abridged", count=MOST_DRAWN)
    yield Map(example.result, MOST_DRAWN, SMALL_MAP if count <= FEW_POINTS else None)


def comments(example: WorkedExample) -> Iterator[Block]:
    """The section that reads the map: each axis, and the points that are badly represented."""
    drawn = example.axes[:2]
    share = sum(rational(example.result.inertia_shares[k]) for k in drawn)
    extent = "all" if example.result.rank == len(drawn) else "most" if share > 0.5 else "little"
    yield example.heading("reading")
    yield _sentences(
        example.say(
            f"reading.{'plane' if len(drawn) > 1 else 'line'}", share=example.percent(share)
        ),
        example.say(f"reading.{extent}"),
        example.say("reading.rule"),
    )
    yield from of_axes(example)
    if poor := _poorly_shown(example, drawn):
        yield example.paragraph("reading.poor", **poor)
    elif extent != "all":
        yield example.paragraph("reading.good")
    central = [
        (side, int(i))
        for side in _sides(example)
        for i in np.flatnonzero(side.points.squared_distances == 0)
    ]
    if central:
        yield example.paragraph(
            "reading.central",
            count=len(central),
            points=example.say.listed(central, lambda x: Side.name(*x)),
        )
    yield example.paragraph("reading.caution")
    if example.result.table.has_whole_entries and not example.is_significant():
        yield example.paragraph("reading.chance")


def _sides(example: WorkedExample) -> list[Side]:
    return [side for side, _ in (*example.pairs, *example.supplementary_pairs)]


def _sentences(*sentences: Text) -> Paragraph:
    return Paragraph(tuple(span for sentence in sentences for span in (" ", *sentence))[1:])


def of_axes(example: WorkedExample) -> Iterator[Block]:
    """A paragraph on each of the first two axes: the points at its ends, and how they associate."""
    # A cell's strength is its residual over the root mean square of all the residuals.
    exact = example.result.cells.residuals.to_numpy()
    residuals = as_floats(exact / abs(exact).max())
    strengths = residuals / np.sqrt((residuals**2).mean())
    told: set[Cell] = set()
    for k in example.axes[:2]:
        sides = example.rows, example.columns
        ends = {
            end: [_notable_points(side, k, sign) for side in sides]
            for end, sign in (("positive", 1), ("negative", -1))
        }
        pairs = [cell for rows, columns in ends.values() for cell in product(rows, columns)]
        told.update(pairs)
        yield _sentences(
            example.say(
                "reading.axis", axis=k, share=example.percent(example.result.inertia_shares[k])
            ),
            *(_end(example, k, end, *points) for end, points in ends.items() if any(points)),
            *_pairs(
                example, "confirmed", [cell for cell in pairs if strengths[cell] > WEAK], strengths
            ),
            *_pairs(example, "denied", [cell for cell in pairs if strengths[cell] <= 0], strengths),
            *([example.say("reading.tied")] if example.result.multiplicities[k] > 1 else []),
        )
    strong = [(int(i), int(j)) for i, j in np.argwhere(strengths > STRONG)]
    yield from map(
        Paragraph,
        _pairs(example, "besides", [cell for cell in strong if cell not in told], strengths),
    )


def _notable_points(side: Side, axis: int, sign: int) -> list[int]:
    """The points at one end that contribute the average or more, or are far out and well shown."""
    frames = side.points.contributions, side.points.standard, side.points.cos2
    shares, standard, cos2 = (as_floats(frame[axis]) for frame in frames)
    is_maker = shares * len(shares) > 1 - SLACK
    is_far = standard * sign > min(1, (standard * sign).max()) - SLACK  # or the farthest
    is_extreme = is_far & (cos2 > WELL_SHOWN - SLACK)
    found = np.flatnonzero((is_maker | is_extreme) & (standard * sign > SLACK))
    return sorted(map(int, found), key=lambda i: -round(float(shares[i]), 9))


def _end(example: WorkedExample, axis: int, end: str, rows: list[int], columns: list[int]) -> Text:
    """A sentence that names the rows and the columns at one end of an axis."""
    groups = []
    for side, points in (example.rows, rows), (example.columns, columns):
        shares = side.points.contributions[axis].to_numpy()
        if points:
            names = example.say.listed(
                [(side, i, shares[i]) for i in points], lambda x: _with_share(example, *x)
            )
            groups.append(example.say(f"reading.{side.key}", count=len(points), points=names))
    both = (
        example.say("reading.both", rows=groups[0], columns=groups[1])
        if rows and columns
        else groups[0]
    )
    return example.say(f"reading.{end}", count=len(rows) + len(columns), points=both)


def _pairs(example: WorkedExample, key: str, cells: list[Cell], strengths: Array) -> Iterator[Text]:
    """A sentence on some cells, if there are any, with their observed and expected counts."""

    def written(cell: Cell) -> Text:
        i, j = cell
        counts = example.rows.entry(i, j), example.result.cells.expected.iat[i, j]
        observed, expected = (tex(forms(count)[-1].tex) for count in counts)
        names = {"row": example.rows.name(i), "column": example.columns.name(j)}
        return example.say("reading.pair", **names, observed=observed, expected=expected)

    if ranked := sorted(cells, key=lambda cell: -abs(strengths[cell])):
        yield example.say(
            f"reading.{key}", count=len(ranked), pairs=example.say.listed(ranked, written)
        )


def _poorly_shown(example: WorkedExample, drawn: list[int]) -> dict[str, int | Text]:
    """The count and the list of the points whose cos² on the map is under ½, worst first."""
    poor = []
    for side in _sides(example):
        quality = side.points.cos2[drawn].to_numpy().astype(float).sum(axis=1)
        poor += [(side, int(i), quality[i]) for i in np.flatnonzero(quality < 0.5 - SLACK)]
    poor.sort(key=lambda point: point[-1])
    if not poor:
        return {}
    return {
        "count": len(poor),
        "points": example.say.listed(poor, lambda x: _with_share(example, *x)),
    }


def _with_share(example: WorkedExample, side: Side, i: int, share: Number) -> Text:
    return *side.name(i), f" ({example.percent(rational(share))})"
