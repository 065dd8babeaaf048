"""How far the table is from independence: χ², its test, and the inertia."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from refca.output.choosing import FEW_EXPECTED, few_expected
from refca.output.document import Block, Formula, Tabular
from refca.output.widths import fitted
from refca.teaching.sheet import Sheet, Side, cells, tex
from refca.teaching.steps.table import example_cell, for_cell
from refca.teaching.terms import (
    IN_CELL,
    decimal,
    exact_form,
    rational,
    related,
    total,
    worked,
)

MOST_SUMMED = 24  # of the terms of χ²
MOST_HEAVY_CELLS = 6


def independence(sheet: Sheet) -> Iterator[Block]:
    i, j = example_cell(sheet)
    expected, terms = sheet.result.cells.expected, sheet.result.cells.chi2_terms
    e, k = expected.iat[i, j], sheet.rows.entry(i, j)
    cell = f"_{{{i + 1},{j + 1}}}"
    yield sheet.heading("expected")
    yield sheet.paragraph("expected.text")
    yield Formula(
        r"e_{ij} = \frac{k_{i\bullet} \, k_{\bullet j}}{N}, "
        r"\qquad t_{ij} = \frac{(k_{ij} - e_{ij})^2}{e_{ij}}, \qquad \chi^2 = \sum_{i,j} t_{ij}"
    )
    yield for_cell(sheet, i, j)
    yield worked(
        f"e{cell}",
        lambda put: put(sheet.rows.total(i)) * put(sheet.columns.total(j)) / put(sheet.total),
        e,
    )
    yield worked(f"t{cell}", lambda put: (put(k) - put(e)).squared() / put(e), terms.iat[i, j])
    yield from sheet.crossed(sheet.pairs[0], "e_{ij}", expected)
    yield from sheet.crossed(sheet.pairs[0], "t_{ij}", terms)
    yield sheet.paragraph("expected.sum")
    yield _chi2(sheet)
    if sheet.result.chi2 and terms.size > MOST_HEAVY_CELLS:
        yield from _heavy_cells(sheet)


def _chi2(sheet: Sheet) -> Formula:
    terms, chi2 = sheet.result.cells.chi2_terms.to_numpy(), sheet.result.chi2
    is_whole = terms.size <= MOST_SUMMED
    summed = terms.ravel() if is_whole else terms[sheet.rows.shown[0], sheet.columns.shown_across]
    scale = None if all(exact_form(term, IN_CELL) for term in summed) else max(summed)
    return worked(r"\chi^2", lambda put: total((put(t, scale) for t in summed), is_whole), chi2)


def _heavy_cells(sheet: Sheet) -> Iterator[Block]:
    """The fewest cells that make half of χ², if that is few."""
    expected, terms = (
        sheet.result.cells.expected.to_numpy(),
        sheet.result.cells.chi2_terms.to_numpy(),
    )
    rest, chi2 = terms.copy(), rational(sheet.result.chi2)
    heavy: list[tuple[int, int]] = []
    shares: list[Fraction] = []
    while len(heavy) < MOST_HEAVY_CELLS and 2 * sum(shares) < 1:
        i, j = divmod(int(rest.argmax()), rest.shape[1])
        heavy.append((i, j))
        shares.append(rational(terms[i, j]) / chi2)
        rest[i, j] = 0
    key = "expected.heavy" if len(heavy) > 1 else "expected.heaviest"
    yield sheet.paragraph(key, count=len(heavy), share=sheet.percent(sum(shares)))
    columns = [
        [
            sheet.say("expected.cell"),
            *((*sheet.rows.name(i), " – ", *sheet.columns.name(j)) for i, j in heavy),
        ],
        [sheet.say("expected.observed"), *cells([sheet.rows.entry(i, j) for i, j in heavy])],
        [sheet.say("expected.expected"), *cells([expected[cell] for cell in heavy])],
        [tex("t_{ij}"), *cells([terms[cell] for cell in heavy])],
        [sheet.say("common.share"), *((sheet.percent(share),) for share in shares)],
    ]
    yield from fitted(Tabular.of_columns(columns))


def test(sheet: Sheet) -> Iterator[Block]:
    result = sheet.result
    yield sheet.heading("test")
    if result.table.has_whole_entries:
        n, p = result.table.shape
        yield sheet.paragraph("test.text")
        yield Formula(rf"(n - 1)(p - 1) = {n - 1} \times {p - 1} = {result.dof}")
    yield from verdict(sheet)


def verdict(sheet: Sheet) -> Iterator[Block]:
    result = sheet.result
    if not result.table.has_whole_entries:
        yield sheet.paragraph("test.not_counts")
        return
    (chi2,) = related([decimal(result.chi2)], r"\chi^2")
    critical = decimal(result.critical_value()).tex
    key = "test.rejected" if sheet.is_significant() else "test.kept"
    yield sheet.paragraph(
        key, chi=chi2, critical=critical, p=p_value(result.p_value) if result.chi2 else "= 1"
    )
    if few := few_expected(result):
        yield sheet.paragraph(
            "test.few", count=few, cells=math.prod(result.table.shape), least=FEW_EXPECTED
        )


def p_value(value: Any) -> str:
    """With its relation."""
    return "< 10^{-300}" if value < 1e-300 else rf"\approx {decimal(value).tex}"


def inertia(sheet: Sheet) -> Iterator[Block]:
    result = sheet.result
    yield sheet.heading("inertia")
    yield sheet.paragraph("inertia.text")
    left = r"\Phi^2 = \frac{\chi^2}{N}"
    yield worked(left, lambda put: put(result.chi2) / put(sheet.total), result.total_inertia)
    yield sheet.paragraph("inertia.points")
    yield Formula(
        r"\Phi^2 = \sum_i f_{i\bullet} \, d^2(L_i, G_L) = \sum_j f_{\bullet j} \, d^2(C_j, G_C)"
    )
    for side, other in sheet.pairs:
        yield from _inertia(sheet, side, other)


def _inertia(sheet: Sheet, side: Side, other: Side) -> Iterator[Block]:
    cloud, i = side.points, side.ranked[0]
    mass, distance = cloud.masses.iloc[i], cloud.squared_distances.iloc[i]
    d2 = f"d^2({side.symbol(i)}, G_{side.letter})"
    yield sheet.paragraph("common.for_point", point=side.name(i, True))
    yield worked(
        d2,
        lambda put: other.sum(
            lambda j: (
                (put(sheet.total) / put(other.total(j)))
                * (put(cloud.profiles.iat[i, j]) - put(cloud.mean_profile.iloc[j])).squared()
            )
        ),
        distance,
    )
    left = rf"f_{side.margin.format(i + 1)} \, {d2}"
    yield worked(left, lambda put: put(mass) * put(distance), cloud.inertias.iloc[i])
    columns = [
        [sheet.say("inertia.mass"), *cells([*cloud.masses.iloc[side.shown], 1])],
        [tex("d^2"), *cells(list(cloud.squared_distances.iloc[side.shown])), ()],
        [
            sheet.say("inertia.title"),
            *cells([*cloud.inertias.iloc[side.shown], sheet.result.total_inertia]),
        ],
    ]
    if sheet.result.total_inertia:
        shares = [*cloud.inertia_shares.iloc[side.shown], 1]
        columns.append([sheet.say("common.share"), *((sheet.percent(share),) for share in shares)])
    yield from sheet.grid(side, columns, foot=sheet.say("common.total"))
