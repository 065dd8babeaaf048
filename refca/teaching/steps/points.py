"""The points on the axes: coordinates, contributions and cos²."""

from collections.abc import Iterator
from typing import Any

from refca.output.document import Block, Formula
from refca.teaching.sheet import Column, Sheet, Side, cells, tex
from refca.teaching.steps.vectors import vector
from refca.teaching.terms import IN_CELL, closed_root, worked


def coordinates(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("coordinates")
    yield sheet.paragraph("coordinates.text")
    yield Formula(r"\Phi_k = D_n^{-1} F D_p^{-1} u_k, \qquad \Psi_k = D_p^{-1} F^\top D_n^{-1} v_k")
    for side, other in sheet.pairs:
        yield from _projection(sheet, side, other)
        yield from sheet.grid(side, principal(sheet, side))
    yield sheet.paragraph("coordinates.standard")
    for side in sheet.rows, sheet.columns:
        titles = {k: tex(rf"{side.coordinate}_{k} / \sqrt{{\lambda_{k}}}") for k in sheet.axes}
        columns = [
            [titles[k], *cells([sheet.standard(side, i, k) for i in side.shown])]
            for k in sheet.axes
        ]
        yield from sheet.grid(side, columns)


def subset_coordinates(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("coordinates")
    yield Formula(
        r"\Phi_k(i) = \sqrt{\lambda_k / f_{i\bullet}} \; U_k(i), "
        r"\qquad \Psi_k(j) = \sqrt{\lambda_k / f_{\bullet j}} \; V_k(j)"
    )
    for side in sheet.rows, sheet.columns:
        yield from sheet.grid(side, principal(sheet, side))


def _projection(sheet: Sheet, side: Side, other: Side) -> Iterator[Block]:
    i = leader(side)
    yield sheet.paragraph(f"coordinates.{side.key}", point=side.name(i, True))
    yield worked(
        f"{side.coordinate}_1({i + 1})",
        lambda put: other.sum(
            lambda j: (
                put(side.points.profiles.iat[i, j])
                * (put(sheet.total) / put(other.total(j)))
                * put(vector(sheet, other, j, 1))
            )
        ),
        side.principal(i, 1),
    )


def leader(side: Side) -> int:
    """The point that is worked out: of those shown, the farthest along the first axis."""
    # As floats, so that the first of equal ones is taken.
    return max(side.shown, key=lambda i: abs(float(side.points.principal[1].iloc[i])))


def principal(sheet: Sheet, side: Side) -> list[Column]:
    def column(axis: int) -> Column:
        # In floats, a coordinate far below the spread of its axis is rounding error.
        scale = None if sheet.result.digits else sheet.result.singular_values[axis]
        values = [side.principal(i, axis) for i in side.shown]
        return [tex(f"{side.coordinate}_{axis}"), *cells(values, scale, IN_CELL + 1)]

    return list(map(column, sheet.axes))


def transition(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("transition")
    yield sheet.paragraph("transition.text")
    yield Formula(
        r"\Phi_k(i) = \frac{1}{\sqrt{\lambda_k}} \sum_j L_i(j) \, \Psi_k(j), "
        r"\qquad \Psi_k(j) = \frac{1}{\sqrt{\lambda_k}} \sum_i C_j(i) \, \Phi_k(i)"
    )
    yield from _barycentre(sheet, sheet.rows, sheet.columns)


def _barycentre(sheet: Sheet, side: Side, other: Side) -> Iterator[Block]:
    i = leader(side)
    eigenvalue, root = sheet.result.eigenvalues[1], sheet.singular_value(1)
    product = side.points.principal[1].iloc[i] * sheet.result.singular_values[1]
    mean = closed_root(side.square(i, 1) * eigenvalue, product)
    yield sheet.paragraph(f"transition.{side.key}", point=side.name(i, True))
    yield worked(
        "m",
        lambda put: other.sum(
            lambda j: put(side.points.profiles.iat[i, j]) * put(other.principal(j, 1))
        ),
        mean,
    )
    place = i + 1 if side is sheet.rows else side.symbol(i)
    left = rf"{side.coordinate}_1({place}) = \frac{{m}}{{\sqrt{{\lambda_1}}}}"
    yield worked(left, lambda put: put(mean) / put(root), side.principal(i, 1))


def contributions(sheet: Sheet) -> Iterator[Block]:
    cloud, i = sheet.result.rows, leader(sheet.rows)
    yield sheet.heading("contributions")
    yield sheet.paragraph("contributions.text")
    yield Formula(
        r"\mathrm{ctr}_k(i) = \frac{f_{i\bullet} \, \Phi_k(i)^2}{\lambda_k}, "
        r"\qquad \mathrm{ctr}_k(j) = \frac{f_{\bullet j} \, \Psi_k(j)^2}{\lambda_k}"
    )
    yield sheet.paragraph("common.for_point", point=sheet.rows.name(i, True))
    yield worked(
        rf"\mathrm{{ctr}}_1({i + 1})",
        lambda put: (
            put(cloud.masses.iloc[i])
            * put(sheet.rows.principal(i, 1)).squared()
            / put(sheet.result.eigenvalues[1])
        ),
        cloud.contributions[1].iloc[i],
    )
    for side in sheet.rows, sheet.columns:
        yield from sheet.grid(
            side, fractions(sheet, side, r"\mathrm{ctr}", side.points.contributions)
        )


def fractions(sheet: Sheet, side: Side, symbol: str, frame: Any) -> list[Column]:
    return [[tex(f"{symbol}_{k}"), *cells(list(frame[k].iloc[side.shown]), 1)] for k in sheet.axes]


def cos2(sheet: Sheet) -> Iterator[Block]:
    cloud, i = sheet.result.rows, leader(sheet.rows)
    yield sheet.heading("cos")
    yield sheet.paragraph("cos.text")
    yield Formula(
        r"\cos^2_k(i) = \frac{\Phi_k(i)^2}{d^2(L_i, G_L)}, "
        r"\qquad \cos^2_k(j) = \frac{\Psi_k(j)^2}{d^2(C_j, G_C)}"
    )
    yield sheet.paragraph("common.for_point", point=sheet.rows.name(i, True))
    yield worked(
        rf"\cos^2_1({i + 1})",
        lambda put: (
            put(sheet.rows.principal(i, 1)).squared() / put(cloud.squared_distances.iloc[i])
        ),
        cloud.cos2[1].iloc[i],
    )
    for side in sheet.rows, sheet.columns:
        yield from sheet.grid(side, fractions(sheet, side, r"\cos^2", side.points.cos2))


def supplementary(sheet: Sheet) -> Iterator[Block]:
    if sheet.supplementary_pairs:
        yield sheet.heading("supplementary")
    for side, other in sheet.supplementary_pairs:
        yield sheet.paragraph(f"supplementary.{side.key}")
        yield from sheet.crossed(
            (side, other), "k", side.entry, (sheet.say("common.total"), side.total)
        )
        yield from sheet.crossed((side, other), side.letter, side.points.profiles)
        yield from _barycentre(sheet, side, other)
        yield from _places(sheet, side)


def placed(sheet: Sheet) -> Iterator[Block]:
    """The supplementary points, with only their results."""
    if sheet.supplementary_pairs:
        yield sheet.heading("supplementary")
        yield sheet.paragraph("supplementary.placed")
    for side, _ in sheet.supplementary_pairs:
        yield from _places(sheet, side)


def _places(sheet: Sheet, side: Side) -> Iterator[Block]:
    distances = [tex("d^2"), *cells(list(side.points.squared_distances.iloc[side.shown]))]
    quality = fractions(sheet, side, r"\cos^2", side.points.cos2)
    yield from sheet.grid(side, [*principal(sheet, side), distances, *quality])
