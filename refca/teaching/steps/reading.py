"""The map, and what the numbers say about how to read it."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from refca.language.phrasebook import Text
from refca.output.document import Block, Map, Paragraph
from refca.results.floats import as_floats
from refca.tables.entries import Array
from refca.teaching.sheet import Sheet, Side, tex
from refca.teaching.terms import forms, rational

MOST_DRAWN = 500
FEW_POINTS, SMALL_MAP = 8, 12  # so few get a map of so many centimetres
WELL_SHOWN = 1 / 3  # the cos² from which a point that lies far out helps to read an axis
WEAK, STRONG = 1 / 3, 1.2  # a residual, over that of a typical cell
SLACK = 1e-9  # so that rounding does not decide for a figure that is on a threshold

Cell = tuple[int, int]


def the_map(sheet: Sheet, draws_rows: bool = True) -> Iterator[Block]:
    """The section with the map. One that draws the rows too says so if it leaves points out."""
    yield sheet.heading("map")
    yield sheet.paragraph("map.plane" if len(sheet.axes) > 1 else "map.line")
    count = sum(len(side.points) for side in _sides(sheet))
    if count > MOST_DRAWN and draws_rows:
        yield sheet.paragraph("map.abridged", count=MOST_DRAWN)
    yield Map(sheet.result, MOST_DRAWN, SMALL_MAP if count <= FEW_POINTS else None)


def comments(sheet: Sheet) -> Iterator[Block]:
    drawn = sheet.axes[:2]
    share = sum(rational(sheet.result.inertia_shares[k]) for k in drawn)
    extent = "all" if sheet.result.rank == len(drawn) else "most" if share > 0.5 else "little"
    yield sheet.heading("reading")
    yield _sentences(
        sheet.say(f"reading.{'plane' if len(drawn) > 1 else 'line'}", share=sheet.percent(share)),
        sheet.say(f"reading.{extent}"),
        sheet.say("reading.rule"),
    )
    yield from of_axes(sheet)
    if poor := _poorly_shown(sheet, drawn):
        yield sheet.paragraph("reading.poor", **poor)
    elif extent != "all":
        yield sheet.paragraph("reading.good")
    central = [
        (side, i)
        for side in _sides(sheet)
        for i in np.flatnonzero(side.points.squared_distances == 0)
    ]
    if central:
        yield sheet.paragraph(
            "reading.central",
            count=len(central),
            points=sheet.say.listed(central, lambda x: Side.name(*x)),
        )
    yield sheet.paragraph("reading.caution")
    if sheet.result.table.has_whole_entries and not sheet.is_significant():
        yield sheet.paragraph("reading.chance")


def _sides(sheet: Sheet) -> list[Side]:
    return [side for side, _ in (*sheet.pairs, *sheet.supplementary_pairs)]


def _sentences(*sentences: Text) -> Paragraph:
    return Paragraph(tuple(span for sentence in sentences for span in (" ", *sentence))[1:])


def of_axes(sheet: Sheet) -> Iterator[Block]:
    # Each residual beside those of a typical cell: above 0 is above independence.
    exact = sheet.result.cells.residuals.to_numpy()
    residuals = as_floats(exact / abs(exact).max())
    strengths = residuals / np.sqrt((residuals**2).mean())
    told: set[Cell] = set()
    for k in sheet.axes[:2]:
        sides = sheet.rows, sheet.columns
        ends = {
            end: [_telling(side, k, sign) for side in sides]
            for end, sign in (("positive", 1), ("negative", -1))
        }
        pairs = [cell for rows, columns in ends.values() for cell in product(rows, columns)]
        told.update(pairs)
        yield _sentences(
            sheet.say("reading.axis", axis=k, share=sheet.percent(sheet.result.inertia_shares[k])),
            *(_end(sheet, k, end, *points) for end, points in ends.items() if any(points)),
            *_pairs(
                sheet, "confirmed", [cell for cell in pairs if strengths[cell] > WEAK], strengths
            ),
            *_pairs(sheet, "denied", [cell for cell in pairs if strengths[cell] <= 0], strengths),
            *([sheet.say("reading.tied")] if sheet.result.multiplicities[k] > 1 else []),
        )
    strong = [(int(i), int(j)) for i, j in np.argwhere(strengths > STRONG)]
    yield from map(
        Paragraph,
        _pairs(sheet, "besides", [cell for cell in strong if cell not in told], strengths),
    )


def _telling(side: Side, axis: int, sign: int) -> list[int]:
    """The points at one end that contribute the average or more, or are far out and well shown."""
    frames = side.points.contributions, side.points.standard, side.points.cos2
    shares, standard, cos2 = (as_floats(frame[axis]) for frame in frames)
    is_maker = shares * len(shares) > 1 - SLACK
    is_far = standard * sign > min(1, (standard * sign).max()) - SLACK  # or the farthest
    is_extreme = is_far & (cos2 > WELL_SHOWN - SLACK)
    found = np.flatnonzero((is_maker | is_extreme) & (standard * sign > SLACK))
    return sorted(map(int, found), key=lambda i: -round(float(shares[i]), 9))


def _end(sheet: Sheet, axis: int, end: str, rows: list[int], columns: list[int]) -> Text:
    groups = []
    for side, points in (sheet.rows, rows), (sheet.columns, columns):
        shares = side.points.contributions[axis].to_numpy()
        if points:
            names = sheet.say.listed(
                [(side, i, shares[i]) for i in points], lambda x: _with_share(sheet, *x)
            )
            groups.append(sheet.say(f"reading.{side.key}", count=len(points), points=names))
    both = (
        sheet.say("reading.both", rows=groups[0], columns=groups[1])
        if rows and columns
        else groups[0]
    )
    return sheet.say(f"reading.{end}", count=len(rows) + len(columns), points=both)


def _pairs(sheet: Sheet, key: str, cells: list[Cell], strengths: Array) -> Iterator[Text]:
    """A sentence on some cells, if there are any, with their observed and expected counts."""

    def written(cell: Cell) -> Text:
        i, j = cell
        counts = sheet.rows.entry(i, j), sheet.result.cells.expected.iat[i, j]
        observed, expected = (tex(forms(count)[-1].tex) for count in counts)
        names = {"row": sheet.rows.name(i), "column": sheet.columns.name(j)}
        return sheet.say("reading.pair", **names, observed=observed, expected=expected)

    if ranked := sorted(cells, key=lambda cell: -abs(strengths[cell])):
        yield sheet.say(
            f"reading.{key}", count=len(ranked), pairs=sheet.say.listed(ranked, written)
        )


def _poorly_shown(sheet: Sheet, drawn: list[int]) -> dict[str, Any]:
    """The points that have less than half of their squared distance on the map, worst first."""
    poor = []
    for side in _sides(sheet):
        quality = side.points.cos2[drawn].to_numpy().astype(float).sum(axis=1)
        poor += [(side, i, quality[i]) for i in np.flatnonzero(quality < 0.5 - SLACK)]
    poor.sort(key=lambda point: point[-1])
    if not poor:
        return {}
    return {"count": len(poor), "points": sheet.say.listed(poor, lambda x: _with_share(sheet, *x))}


def _with_share(sheet: Sheet, side: Side, i: int, share: Any) -> Text:
    return *side.name(i), f" ({sheet.percent(rational(share))})"
