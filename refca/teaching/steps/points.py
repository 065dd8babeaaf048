"""The points on the axes: coordinates, contributions and cos²."""

from collections.abc import Iterator

import pandas as pd

from refca.output.document import Block, Formula
from refca.teaching.example import Column, Side, WorkedExample, cells, tex
from refca.teaching.steps.vectors import vector
from refca.teaching.terms import IN_CELL, closed_root, worked


def coordinates(example: WorkedExample) -> Iterator[Block]:
    yield example.heading("coordinates")
    yield example.paragraph("coordinates.text")
    yield Formula(r"\Phi_k = D_n^{-1} F D_p^{-1} u_k, \qquad \Psi_k = D_p^{-1} F^\top D_n^{-1} v_k")
    for side, other in example.pairs:
        yield from _projection(example, side, other)
        yield from example.grid(side, coordinate_columns(example, side))
    yield example.paragraph("coordinates.standard")
    for side in example.rows, example.columns:
        yield from standard_coordinates(example, side)


def standard_coordinates(example: WorkedExample, side: Side) -> Iterator[Block]:
    """The table of the standard coordinates of the points shown."""
    titles = {k: tex(rf"{side.coordinate}_{k} / \sqrt{{\lambda_{k}}}") for k in example.axes}
    columns = [
        [titles[k], *cells([example.standard(side, i, k) for i in side.shown])]
        for k in example.axes
    ]
    yield from example.grid(side, columns)


def subset_coordinates(example: WorkedExample) -> Iterator[Block]:
    yield example.heading("coordinates")
    yield Formula(
        r"\Phi_k(i) = \sqrt{\lambda_k / f_{i\bullet}} \; U_k(i), "
        r"\qquad \Psi_k(j) = \sqrt{\lambda_k / f_{\bullet j}} \; V_k(j)"
    )
    for side in example.rows, example.columns:
        yield from example.grid(side, coordinate_columns(example, side))


def _projection(example: WorkedExample, side: Side, other: Side) -> Iterator[Block]:
    """One point's coordinate on the first axis, worked out by projecting its profile."""
    i = example_point(side)
    yield example.paragraph(f"coordinates.{side.key}", point=side.name(i, True))
    yield worked(
        f"{side.coordinate}_1({i + 1})",
        lambda put: other.sum(
            lambda j: (
                put(side.points.profiles.iat[i, j])
                * (put(example.total) / put(other.total(j)))
                * put(vector(example, other, j, 1))
            )
        ),
        side.principal(i, 1),
    )


def example_point(side: Side) -> int:
    """The point that is worked out: of those shown, the farthest along the first axis."""
    # The coordinates are compared as floats, so that the first of equal ones is taken.
    return max(side.shown, key=lambda i: abs(float(side.points.principal[1].iloc[i])))


def coordinate_columns(example: WorkedExample, side: Side) -> list[Column]:
    """For each axis, a column of the principal coordinates of the points shown."""

    def column(axis: int) -> Column:
        # In floats, a coordinate far below the spread of its axis is rounding error.
        scale = None if example.result.digits else example.result.singular_values[axis]
        values = [side.principal(i, axis) for i in side.shown]
        return [tex(f"{side.coordinate}_{axis}"), *cells(values, scale, IN_CELL + 1)]

    return list(map(column, example.axes))


def transition(example: WorkedExample) -> Iterator[Block]:
    yield example.heading("transition")
    yield example.paragraph("transition.text")
    yield Formula(
        r"\Phi_k(i) = \frac{1}{\sqrt{\lambda_k}} \sum_j L_i(j) \, \Psi_k(j), "
        r"\qquad \Psi_k(j) = \frac{1}{\sqrt{\lambda_k}} \sum_i C_j(i) \, \Phi_k(i)"
    )
    yield from _barycentre(example, example.rows, example.columns)


def _barycentre(example: WorkedExample, side: Side, other: Side) -> Iterator[Block]:
    """The transition relation worked out for one point, on the first axis."""
    i = example_point(side)
    eigenvalue, root = example.result.eigenvalues[1], example.singular_value(1)
    product = side.points.principal[1].iloc[i] * example.result.singular_values[1]
    mean = closed_root(side.square(i, 1) * eigenvalue, product)
    yield example.paragraph(f"transition.{side.key}", point=side.name(i, True))
    yield worked(
        "m",
        lambda put: other.sum(
            lambda j: put(side.points.profiles.iat[i, j]) * put(other.principal(j, 1))
        ),
        mean,
    )
    place = i + 1 if side is example.rows else side.symbol(i)
    left = rf"{side.coordinate}_1({place}) = \frac{{m}}{{\sqrt{{\lambda_1}}}}"
    yield worked(left, lambda put: put(mean) / put(root), side.principal(i, 1))


def contributions(example: WorkedExample) -> Iterator[Block]:
    cloud, i = example.result.rows, example_point(example.rows)
    yield example.heading("contributions")
    yield example.paragraph("contributions.text")
    yield Formula(
        r"\mathrm{ctr}_k(i) = \frac{f_{i\bullet} \, \Phi_k(i)^2}{\lambda_k}, "
        r"\qquad \mathrm{ctr}_k(j) = \frac{f_{\bullet j} \, \Psi_k(j)^2}{\lambda_k}"
    )
    yield example.paragraph("common.for_point", point=example.rows.name(i, True))
    yield worked(
        rf"\mathrm{{ctr}}_1({i + 1})",
        lambda put: (
            put(cloud.masses.iloc[i])
            * put(example.rows.principal(i, 1)).squared()
            / put(example.result.eigenvalues[1])
        ),
        cloud.contributions[1].iloc[i],
    )
    for side in example.rows, example.columns:
        yield from example.grid(
            side, share_columns(example, side, r"\mathrm{ctr}", side.points.contributions)
        )


def share_columns(
    example: WorkedExample, side: Side, symbol: str, frame: pd.DataFrame
) -> list[Column]:
    """For each axis, a column of shares such as cos², under the title `symbol`."""
    return [
        [tex(f"{symbol}_{k}"), *cells(list(frame[k].iloc[side.shown]), 1)] for k in example.axes
    ]


def cos2(example: WorkedExample) -> Iterator[Block]:
    cloud, i = example.result.rows, example_point(example.rows)
    yield example.heading("cos")
    yield example.paragraph("cos.text")
    yield Formula(
        r"\cos^2_k(i) = \frac{\Phi_k(i)^2}{d^2(L_i, G_L)}, "
        r"\qquad \cos^2_k(j) = \frac{\Psi_k(j)^2}{d^2(C_j, G_C)}"
    )
    yield example.paragraph("common.for_point", point=example.rows.name(i, True))
    yield worked(
        rf"\cos^2_1({i + 1})",
        lambda put: (
            put(example.rows.principal(i, 1)).squared() / put(cloud.squared_distances.iloc[i])
        ),
        cloud.cos2[1].iloc[i],
    )
    for side in example.rows, example.columns:
        yield from example.grid(side, share_columns(example, side, r"\cos^2", side.points.cos2))


def supplementary(example: WorkedExample) -> Iterator[Block]:
    if example.supplementary_pairs:
        yield example.heading("supplementary")
    for side, other in example.supplementary_pairs:
        yield example.paragraph(f"supplementary.{side.key}")
        yield from example.crossed(
            (side, other), "k", side.entry, (example.say("common.total"), side.total)
        )
        yield from example.crossed((side, other), side.letter, side.points.profiles)
        yield from _barycentre(example, side, other)
        yield from _places(example, side)


def placed(example: WorkedExample) -> Iterator[Block]:
    """The supplementary points, with only their results."""
    if example.supplementary_pairs:
        yield example.heading("supplementary")
        yield example.paragraph("supplementary.placed")
    for side, _ in example.supplementary_pairs:
        yield from _places(example, side)


def _places(example: WorkedExample, side: Side) -> Iterator[Block]:
    """The table of the coordinates, squared distances and cos² of supplementary points."""
    distances = [tex("d^2"), *cells(list(side.points.squared_distances.iloc[side.shown]))]
    quality = share_columns(example, side, r"\cos^2", side.points.cos2)
    yield from example.grid(side, [*coordinate_columns(example, side), distances, *quality])
