"""The eigenvectors."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from refca.output.document import Block, Formula
from refca.tables.entries import Array
from refca.teaching.example import Side, WorkedExample, cells, largest, tex
from refca.teaching.steps.axes import LARGEST_BY_HAND
from refca.teaching.terms import (
    IN_CELL,
    Printable,
    closed_root,
    common_denominator,
    decimal,
    exact_form,
    forms,
    rational,
    total,
    worked,
)


def vector(example: WorkedExample, side: Side, i: int, axis: int) -> Printable:
    """An entry of u for the columns, of v for the rows. Its square is mass times contribution."""
    value = (example.result.v if side is example.rows else example.result.u)[axis].iloc[i]
    square = side.points.masses.iloc[i] * side.points.contributions[axis].iloc[i]
    return closed_root(square, value)


def eigenvectors(example: WorkedExample) -> Iterator[Block]:
    yield example.heading("vectors")
    yield example.paragraph("vectors.text")
    yield Formula(r"S^\star u_k = \lambda_k u_k, \qquad u_k^\top D_p^{-1} u_k = 1")
    directions = {k: w for k in example.axes if (w := _direction(example, k))}
    if example.result.digits and len(example.columns.points) <= LARGEST_BY_HAND:
        yield from _system(example, directions.get(1))
    if directions:
        yield example.paragraph("vectors.whole")
    for axis, w in directions.items():
        yield from _by_hand(example, axis, w)
    yield from table_of(example, example.columns, "u")
    if 1 not in directions:
        masses = example.result.columns.masses
        yield example.paragraph("vectors.check")
        yield worked(
            r"u_1^\top D_p^{-1} u_1",
            lambda put: example.columns.sum(
                lambda j: (
                    put(example.result.u[1].iloc[j]).squared() / put(masses.iloc[j], masses.iloc[j])
                )
            ),
            1,
        )
    yield example.paragraph("vectors.dual")
    yield Formula(
        r"v_k = \frac{1}{\sqrt{\lambda_k}} F D_p^{-1} u_k, \qquad T v_k = \lambda_k v_k, "
        r"\qquad v_k^\top D_n^{-1} v_k = 1"
    )
    yield from _dual_entry(example, example.rows.ranked[0])
    yield from table_of(example, example.rows, "v")
    if example.result.rank != len(example.axes):
        yield example.paragraph("vectors.first", count=len(example.axes))


def _system(example: WorkedExample, direction: list[int] | None) -> Iterator[Block]:
    """Write and solve the system (S* − λ₁I)w = 0. Since w sums to 0, one equation is enough."""
    result, size = example.result, len(example.columns.points)
    if result.multiplicities[1] > 1:
        return
    shifted = (
        result.centred_matrix.to_numpy()
        - np.identity(size, dtype=int).astype(object) * result.eigenvalues[1]
    )
    unknowns = "xyz"[:size]
    yield example.paragraph("vectors.system", w=", ".join(unknowns))
    scale, is_short = largest(shifted.flat), all(exact_form(x, IN_CELL) for x in shifted.flat)

    def equation(coefficients: Array) -> Formula:
        terms = [forms(x)[0] if is_short else decimal(x, scale) for x in coefficients]
        left = total(
            replace(c, tex=rf"{c.tex} \, {x}") for c, x in zip(terms, unknowns, strict=False)
        )
        return Formula(left.tex.replace("\n", " ") + (" = 0" if left.exact else r" \approx 0"))

    yield from map(equation, shifted)
    if size == 2:
        yield example.paragraph("vectors.opposite")
        return
    reduced = shifted[:, :2] - shifted[:, 2:]
    row = max(range(size), key=lambda j: largest(reduced[j]))
    yield example.paragraph("vectors.substituted", row=row + 1)
    yield equation(reduced[row])
    u = list(result.u[1])
    entries = map(str, direction) if direction else (decimal(x / max(u, key=abs), 1).tex for x in u)
    yield example.paragraph("vectors.solved", w=r"\,;\; ".join(entries))


def _direction(example: WorkedExample, axis: int) -> list[int] | None:
    """The shortest whole vector along u, if there is one that is short."""
    if not (example.columns.is_whole and isinstance(example.result.eigenvalues[axis], Fraction)):
        return None
    squares = list(example.result.columns.masses * example.result.columns.contributions[axis])
    ratios = [x / max(squares) for x in squares]
    ratios = [Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator)) for x in ratios]
    scale = common_denominator(ratios)
    signs = [1 if x > 0 else -1 for x in example.result.u[axis]]
    w = [sign * int(ratio * scale) for sign, ratio in zip(signs, ratios, strict=True)]
    return w if scale < 10**IN_CELL else None


def _by_hand(example: WorkedExample, axis: int, w: list[int]) -> Iterator[Block]:
    """The whole vector w along an axis, and its squared length in the χ² metric."""
    weights = [1 / mass for mass in example.result.columns.masses]
    length = sum(weight * x * x for weight, x in zip(weights, w, strict=True))
    entries = r"\,;\; ".join(map(str, w))
    yield Formula(rf"w_{axis} = ({entries})^\top")
    yield worked(
        rf"w_{axis}^\top D_p^{{-1}} w_{axis}",
        lambda put: example.columns.sum(lambda j: put(weights[j]) * put(w[j]).squared()),
        length,
    )


def _dual_entry(example: WorkedExample, i: int) -> Iterator[Block]:
    """One entry of v₁, worked out from u₁."""
    result = example.result
    square = result.rows.masses.iloc[i] ** 2 * example.rows.square(i, 1)
    yield example.paragraph("common.for_point", point=example.rows.name(i, True))
    yield worked(
        rf"\sqrt{{\lambda_1}} \, v_1({i + 1})",
        lambda put: example.columns.sum(
            lambda j: (
                put(result.columns.profiles.iat[j, i]) * put(vector(example, example.columns, j, 1))
            )
        ),
        closed_root(square, rational(result.singular_values[1]) * rational(result.v[1].iloc[i])),
    )


def table_of(example: WorkedExample, side: Side, letter: str) -> Iterator[Block]:
    columns = [
        [tex(f"{letter}_{k}"), *cells([vector(example, side, i, k) for i in side.shown])]
        for k in example.axes
    ]
    return example.grid(side, columns)
