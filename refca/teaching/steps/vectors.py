"""The eigenvectors."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from refca.output.document import Block, Formula
from refca.teaching.sheet import Sheet, Side, cells, largest, tex
from refca.teaching.steps.axes import LARGEST_BY_HAND
from refca.teaching.terms import (
    IN_CELL,
    closed_root,
    common_denominator,
    decimal,
    exact_form,
    forms,
    rational,
    total,
    worked,
)


def vector(sheet: Sheet, side: Side, i: int, axis: int) -> Any:
    """An entry of u for the columns, of v for the rows. Its square is mass times contribution."""
    value = (sheet.result.v if side is sheet.rows else sheet.result.u)[axis].iloc[i]
    square = side.points.masses.iloc[i] * side.points.contributions[axis].iloc[i]
    return closed_root(square, value)


def eigenvectors(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("vectors")
    yield sheet.paragraph("vectors.text")
    yield Formula(r"S^\star u_k = \lambda_k u_k, \qquad u_k^\top D_p^{-1} u_k = 1")
    directions = {k: w for k in sheet.axes if (w := _direction(sheet, k))}
    if sheet.result.digits and len(sheet.columns.points) <= LARGEST_BY_HAND:
        yield from _system(sheet, directions.get(1))
    if directions:
        yield sheet.paragraph("vectors.whole")
    for axis, w in directions.items():
        yield from _by_hand(sheet, axis, w)
    yield from table_of(sheet, sheet.columns, "u")
    if 1 not in directions:
        masses = sheet.result.columns.masses
        yield sheet.paragraph("vectors.check")
        yield worked(
            r"u_1^\top D_p^{-1} u_1",
            lambda put: sheet.columns.sum(
                lambda j: (
                    put(sheet.result.u[1].iloc[j]).squared() / put(masses.iloc[j], masses.iloc[j])
                )
            ),
            1,
        )
    yield sheet.paragraph("vectors.dual")
    yield Formula(
        r"v_k = \frac{1}{\sqrt{\lambda_k}} F D_p^{-1} u_k, \qquad T v_k = \lambda_k v_k, "
        r"\qquad v_k^\top D_n^{-1} v_k = 1"
    )
    yield from _dual_entry(sheet, sheet.rows.ranked[0])
    yield from table_of(sheet, sheet.rows, "v")
    if sheet.result.rank != len(sheet.axes):
        yield sheet.paragraph("vectors.first", count=len(sheet.axes))


def _system(sheet: Sheet, direction: list[int] | None) -> Iterator[Block]:
    """(S* − λ₁I)w = 0. Since w sums to 0, one of its equations is enough."""
    result, size = sheet.result, len(sheet.columns.points)
    if result.multiplicities[1] > 1:
        return
    shifted = (
        result.centred_matrix.to_numpy()
        - np.identity(size, dtype=int).astype(object) * result.eigenvalues[1]
    )
    unknowns = "xyz"[:size]
    yield sheet.paragraph("vectors.system", w=", ".join(unknowns))
    scale, is_short = largest(shifted.flat), all(exact_form(x, IN_CELL) for x in shifted.flat)

    def equation(coefficients: Any) -> Formula:
        terms = [forms(x)[0] if is_short else decimal(x, scale) for x in coefficients]
        left = total(
            replace(c, tex=rf"{c.tex} \, {x}") for c, x in zip(terms, unknowns, strict=False)
        )
        return Formula(left.tex.replace("\n", " ") + (" = 0" if left.exact else r" \approx 0"))

    yield from map(equation, shifted)
    if size == 2:
        yield sheet.paragraph("vectors.opposite")
        return
    reduced = shifted[:, :2] - shifted[:, 2:]
    row = max(range(size), key=lambda j: largest(reduced[j]))
    yield sheet.paragraph("vectors.substituted", row=row + 1)
    yield equation(reduced[row])
    u = list(result.u[1])
    entries = map(str, direction) if direction else (decimal(x / max(u, key=abs), 1).tex for x in u)
    yield sheet.paragraph("vectors.solved", w=r"\,;\; ".join(entries))


def _direction(sheet: Sheet, axis: int) -> list[int] | None:
    """The shortest whole vector along u, if there is one that is short."""
    if not (sheet.columns.is_whole and isinstance(sheet.result.eigenvalues[axis], Fraction)):
        return None
    squares = list(sheet.result.columns.masses * sheet.result.columns.contributions[axis])
    ratios = [x / max(squares) for x in squares]
    ratios = [Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator)) for x in ratios]
    scale = common_denominator(ratios)
    signs = [1 if x > 0 else -1 for x in sheet.result.u[axis]]
    w = [sign * int(ratio * scale) for sign, ratio in zip(signs, ratios, strict=True)]
    return w if scale < 10**IN_CELL else None


def _by_hand(sheet: Sheet, axis: int, w: list[int]) -> Iterator[Block]:
    weights = [1 / mass for mass in sheet.result.columns.masses]
    length = sum(weight * x * x for weight, x in zip(weights, w, strict=True))
    entries = r"\,;\; ".join(map(str, w))
    yield Formula(rf"w_{axis} = ({entries})^\top")
    yield worked(
        rf"w_{axis}^\top D_p^{{-1}} w_{axis}",
        lambda put: sheet.columns.sum(lambda j: put(weights[j]) * put(w[j]).squared()),
        length,
    )


def _dual_entry(sheet: Sheet, i: int) -> Iterator[Block]:
    result = sheet.result
    square = result.rows.masses.iloc[i] ** 2 * sheet.rows.square(i, 1)
    yield sheet.paragraph("common.for_point", point=sheet.rows.name(i, True))
    yield worked(
        rf"\sqrt{{\lambda_1}} \, v_1({i + 1})",
        lambda put: sheet.columns.sum(
            lambda j: (
                put(result.columns.profiles.iat[j, i]) * put(vector(sheet, sheet.columns, j, 1))
            )
        ),
        closed_root(square, rational(result.singular_values[1]) * rational(result.v[1].iloc[i])),
    )


def table_of(sheet: Sheet, side: Side, letter: str) -> Iterator[Block]:
    columns = [
        [tex(f"{letter}_{k}"), *cells([vector(sheet, side, i, k) for i in side.shown])]
        for k in sheet.axes
    ]
    return sheet.grid(side, columns)
