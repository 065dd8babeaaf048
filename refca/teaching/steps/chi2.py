"""How far the table is from independence: χ², its test, and the inertia."""

import math
from collections.abc import Iterator
from fractions import Fraction

from refca.output.choosing import FEW_EXPECTED, few_expected
from refca.output.document import Block, Formula, Tabular
from refca.output.widths import fitted
from refca.results.solution import Number
from refca.teaching.example import Side, WorkedExample, cells, tex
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


def independence(example: WorkedExample) -> Iterator[Block]:
    """The section on the expected counts and the terms of χ²."""
    i, j = example_cell(example)
    expected, terms = example.result.cells.expected, example.result.cells.chi2_terms
    e, k = expected.iat[i, j], example.rows.entry(i, j)
    cell = f"_{{{i + 1},{j + 1}}}"
    yield example.heading("expected")
    yield example.paragraph("expected.text")
    yield Formula(
        r"e_{ij} = \frac{k_{i\bullet} \, k_{\bullet j}}{N}, "
        r"\qquad t_{ij} = \frac{(k_{ij} - e_{ij})^2}{e_{ij}}, \qquad \chi^2 = \sum_{i,j} t_{ij}"
    )
    yield for_cell(example, i, j)
    yield worked(
        f"e{cell}",
        lambda put: put(example.rows.total(i)) * put(example.columns.total(j)) / put(example.total),
        e,
    )
    yield worked(f"t{cell}", lambda put: (put(k) - put(e)).squared() / put(e), terms.iat[i, j])
    yield from example.crossed(example.pairs[0], "e_{ij}", expected)
    yield from example.crossed(example.pairs[0], "t_{ij}", terms)
    yield example.paragraph("expected.sum")
    yield _chi2(example)
    if example.result.chi2 and terms.size > MOST_HEAVY_CELLS:
        yield from _heavy_cells(example)


def _chi2(example: WorkedExample) -> Formula:
    """χ² worked out as the sum of the cells' terms; of a large table, only the first are shown."""
    terms, chi2 = example.result.cells.chi2_terms.to_numpy(), example.result.chi2
    is_whole = terms.size <= MOST_SUMMED
    summed = (
        terms.ravel() if is_whole else terms[example.rows.shown[0], example.columns.shown_across]
    )
    scale = None if all(exact_form(term, IN_CELL) for term in summed) else max(summed)
    return worked(r"\chi^2", lambda put: total((put(t, scale) for t in summed), is_whole), chi2)


def _heavy_cells(example: WorkedExample) -> Iterator[Block]:
    """The fewest cells that make half of χ², if that is few."""
    expected, terms = (
        example.result.cells.expected.to_numpy(),
        example.result.cells.chi2_terms.to_numpy(),
    )
    rest, chi2 = terms.copy(), rational(example.result.chi2)
    heavy: list[tuple[int, int]] = []
    shares: list[Fraction] = []
    while len(heavy) < MOST_HEAVY_CELLS and 2 * sum(shares) < 1:
        i, j = divmod(int(rest.argmax()), rest.shape[1])
        heavy.append((i, j))
        shares.append(rational(terms[i, j]) / chi2)
        rest[i, j] = 0
    key = "expected.heavy" if len(heavy) > 1 else "expected.heaviest"
    yield example.paragraph(key, count=len(heavy), share=example.percent(sum(shares)))
    columns = [
        [
            example.say("expected.cell"),
            *((*example.rows.name(i), " – ", *example.columns.name(j)) for i, j in heavy),
        ],
        [example.say("expected.observed"), *cells([example.rows.entry(i, j) for i, j in heavy])],
        [example.say("expected.expected"), *cells([expected[cell] for cell in heavy])],
        [tex("t_{ij}"), *cells([terms[cell] for cell in heavy])],
        [example.say("common.share"), *((example.percent(share),) for share in shares)],
    ]
    yield from fitted(Tabular.of_columns(columns))


def test(example: WorkedExample) -> Iterator[Block]:
    result = example.result
    yield example.heading("test")
    if result.table.has_whole_entries:
        n, p = result.table.shape
        yield example.paragraph("test.text")
        yield Formula(rf"(n - 1)(p - 1) = {n - 1} \times {p - 1} = {result.dof}")
    yield from verdict(example)


def verdict(example: WorkedExample) -> Iterator[Block]:
    """Whether independence is rejected at 5 %, or why the test does not apply."""
    result = example.result
    if not result.table.has_whole_entries:
        yield example.paragraph("test.not_counts")
        return
    (chi2,) = related([decimal(result.chi2)], r"\chi^2")
    critical = decimal(result.critical_value()).tex
    key = "test.rejected" if example.is_significant() else "test.kept"
    yield example.paragraph(
        key, chi=chi2, critical=critical, p=p_value(result.p_value) if result.chi2 else "= 1"
    )
    if few := few_expected(result):
        yield example.paragraph(
            "test.few", count=few, cells=math.prod(result.table.shape), least=FEW_EXPECTED
        )


def p_value(value: Number) -> str:
    """A p-value in TeX, after the sign ≈, or < if it is tiny."""
    return "< 10^{-300}" if value < 1e-300 else rf"\approx {decimal(value).tex}"


def inertia(example: WorkedExample) -> Iterator[Block]:
    result = example.result
    yield example.heading("inertia")
    yield example.paragraph("inertia.text")
    left = r"\Phi^2 = \frac{\chi^2}{N}"
    yield worked(left, lambda put: put(result.chi2) / put(example.total), result.total_inertia)
    yield example.paragraph("inertia.points")
    yield Formula(
        r"\Phi^2 = \sum_i f_{i\bullet} \, d^2(L_i, G_L) = \sum_j f_{\bullet j} \, d^2(C_j, G_C)"
    )
    for side, other in example.pairs:
        yield from _inertia(example, side, other)


def _inertia(example: WorkedExample, side: Side, other: Side) -> Iterator[Block]:
    """The inertia of one point worked out, and then the table for all the points of its side."""
    cloud, i = side.points, side.ranked[0]
    mass, distance = cloud.masses.iloc[i], cloud.squared_distances.iloc[i]
    d2 = f"d^2({side.symbol(i)}, G_{side.letter})"
    yield example.paragraph("common.for_point", point=side.name(i, True))
    yield worked(
        d2,
        lambda put: other.sum(
            lambda j: (
                (put(example.total) / put(other.total(j)))
                * (put(cloud.profiles.iat[i, j]) - put(cloud.mean_profile.iloc[j])).squared()
            )
        ),
        distance,
    )
    left = rf"f_{side.margin.format(i + 1)} \, {d2}"
    yield worked(left, lambda put: put(mass) * put(distance), cloud.inertias.iloc[i])
    columns = [
        [example.say("inertia.mass"), *cells([*cloud.masses.iloc[side.shown], 1])],
        [tex("d^2"), *cells(list(cloud.squared_distances.iloc[side.shown])), ()],
        [
            example.say("inertia.title"),
            *cells([*cloud.inertias.iloc[side.shown], example.result.total_inertia]),
        ],
    ]
    if example.result.total_inertia:
        shares = [*cloud.inertia_shares.iloc[side.shown], 1]
        columns.append(
            [example.say("common.share"), *((example.percent(share),) for share in shares)]
        )
    yield from example.grid(side, columns, foot=example.say("common.total"))
