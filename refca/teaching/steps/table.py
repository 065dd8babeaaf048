"""From the table to its inertia: all that needs no axis."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pandas as pd

from refca.teaching.document import Block, Formula, Grid, Paragraph
from refca.teaching.sheet import Sheet, Side, cells, tex
from refca.teaching.terms import (
    IN_CELL,
    chain,
    decimal,
    exact_form,
    forms,
    put_in,
    rational,
    related,
    total,
    worked,
)

MOST_SUMMED = 24  # of the terms of χ²
MOST_HEAVY_CELLS = 6
FEW_EXPECTED = 5  # below this expected count, the χ² law is a poor guide


def opening(s: Sheet) -> Iterator[Block]:
    n, p = s.result.table.shape
    yield Paragraph((*s.say("opening.size", n=n, p=p), " ", *s.say(f"opening.{s.result.backend}")))
    for side in s.rows, s.columns:
        if not side.is_whole:
            yield s.paragraph(f"opening.abridged_{side.key}")
    # The other notes are about the analysis, and the steps say those things where they belong.
    for note in s.result.notes:
        if note in s.result.table.notes or note.startswith("Set aside"):
            yield s.paragraph("opening.note", note=s.say.note(note))


def margins(s: Sheet) -> Iterator[Block]:
    yield s.heading("margins")
    yield s.paragraph("margins.text")
    yield Formula(
        r"k_{i\bullet} = \sum_j k_{ij}, \qquad k_{\bullet j} = \sum_i k_{ij}, "
        r"\qquad N = \sum_i k_{i\bullet}"
    )
    name = s.say("common.total")
    right, foot = (name, s.rows.total), (name, s.columns.total)
    yield from s.crossed(s.pairs[0], "k_{ij}", s.rows.entry, right, foot, s.total)


def frequencies(s: Sheet) -> Iterator[Block]:
    i, j = _example(s)
    values = s.result.cells.frequencies
    yield s.heading("frequencies")
    yield s.paragraph("frequencies.text")
    yield Formula(
        r"f_{ij} = \frac{k_{ij}}{N}, \qquad f_{i\bullet} = \frac{k_{i\bullet}}{N}, "
        r"\qquad f_{\bullet j} = \frac{k_{\bullet j}}{N}"
    )
    yield _for_cell(s, i, j)
    left = f"f_{{{i + 1},{j + 1}}}"
    yield worked(left, lambda n: n(s.rows.entry(i, j)) / n(s.total), values.iat[i, j])
    right = tex(r"f_{i\bullet}"), s.result.rows.masses.to_numpy().item
    foot = tex(r"f_{\bullet j}"), s.result.columns.masses.to_numpy().item
    yield from s.crossed(s.pairs[0], "f_{ij}", values, right, foot)


def profiles(s: Sheet) -> Iterator[Block]:
    yield s.heading("profiles")
    for side, other in s.pairs:
        yield from _profiles(s, side, other)


def _profiles(s: Sheet, side: Side, other: Side) -> Iterator[Block]:
    i, j = side.ranked[0], other.ranked[0]
    cloud = side.points
    yield s.paragraph(f"profiles.{side.key}", point=side.name(i, True), other=other.name(j, True))
    left = f"{side.symbol(i)}({j + 1})"
    yield worked(left, lambda n: n(side.entry(i, j)) / n(side.total(i)), cloud.profiles.iat[i, j])
    mean = s.say("profiles.mean"), cloud.mean_profile.to_numpy().item
    corner = "L_i" if side is s.rows else "C_j"
    yield from s.crossed((side, other), corner, cloud.profiles, foot=mean)


def distances(s: Sheet) -> Iterator[Block]:
    yield s.heading("distances")
    yield s.paragraph("distances.rows")
    yield Formula(
        r"d^2(L_i, L_{i'}) = \sum_j \frac{1}{f_{\bullet j}} "
        r"\left(\frac{k_{ij}}{k_{i\bullet}} - \frac{k_{i'j}}{k_{i'\bullet}}\right)^2, "
        r"\qquad \frac{1}{f_{\bullet j}} = \frac{N}{k_{\bullet j}}"
    )
    yield from _distances(s, s.rows, s.columns)
    yield s.paragraph("distances.columns")
    yield Formula(
        r"d^2(C_j, C_{j'}) = \sum_i \frac{1}{f_{i\bullet}} "
        r"\left(\frac{k_{ij}}{k_{\bullet j}} - \frac{k_{ij'}}{k_{\bullet j'}}\right)^2"
    )
    yield from _distances(s, s.columns, s.rows)


def _distances(s: Sheet, side: Side, other: Side) -> Iterator[Block]:
    """One distance term by term, the longest if all are shown, and then the others."""
    # With positions for labels, since two points may share a label.
    numbered = replace(side.points.table, row_labels=pd.RangeIndex(len(side.points)))
    cloud = replace(side.points, table=numbered)
    pairs = combinations(side.kept(2), 2)
    a, b = max(pairs, key=lambda pair: cloud.squared_distance(*pair))
    terms, distance = cloud.distance_terms(a, b).to_numpy(), cloud.squared_distance(a, b)

    yield s.paragraph("distances.pair", first=side.name(a, True), second=side.name(b, True))
    steps = put_in(
        lambda n: other.sum(
            lambda j: (
                (n(s.total) / n(other.total(j)))
                * (
                    n(side.entry(a, j)) / n(side.total(a)) - n(side.entry(b, j)) / n(side.total(b))
                ).squared()
            )
        ),
        distance,
    )
    if all(exact_form(terms[j], IN_CELL + 3) for j in other.shown):
        steps.append(other.sum(lambda j: forms(terms[j])[0]))
    left = f"d^2({side.symbol(a)}, {side.symbol(b)})"
    rounded = put_in(lambda n: other.sum(lambda j: n(terms[j], distance)), distance)
    *exact, approximate = forms(distance)
    yield chain(left, [*steps, *exact, *rounded, approximate])
    if side.is_whole and len(side.shown) > 2:
        yield from s.crossed((side, side), "d^2", cloud.pairwise_squared_distances)


def independence(s: Sheet) -> Iterator[Block]:
    i, j = _example(s)
    expected, terms = s.result.cells.expected, s.result.cells.chi2_terms
    e, k = expected.iat[i, j], s.rows.entry(i, j)
    cell = f"_{{{i + 1},{j + 1}}}"
    yield s.heading("expected")
    yield s.paragraph("expected.text")
    yield Formula(
        r"e_{ij} = \frac{k_{i\bullet} \, k_{\bullet j}}{N}, "
        r"\qquad t_{ij} = \frac{(k_{ij} - e_{ij})^2}{e_{ij}}, \qquad \chi^2 = \sum_{i,j} t_{ij}"
    )
    yield _for_cell(s, i, j)
    yield worked(f"e{cell}", lambda n: n(s.rows.total(i)) * n(s.columns.total(j)) / n(s.total), e)
    yield worked(f"t{cell}", lambda n: (n(k) - n(e)).squared() / n(e), terms.iat[i, j])
    yield from s.crossed(s.pairs[0], "e_{ij}", expected)
    yield from s.crossed(s.pairs[0], "t_{ij}", terms)
    yield s.paragraph("expected.sum")
    yield _chi2(s)
    if s.result.chi2:
        yield from _heavy_cells(s)


def _chi2(s: Sheet) -> Formula:
    terms, chi2 = s.result.cells.chi2_terms.to_numpy(), s.result.chi2
    is_whole = terms.size <= MOST_SUMMED
    summed = terms.ravel() if is_whole else terms[s.rows.shown[0], s.columns.shown_across]
    scale = None if all(exact_form(term, IN_CELL) for term in summed) else max(summed)
    return worked(r"\chi^2", lambda n: total((n(t, scale) for t in summed), is_whole), chi2)


def _heavy_cells(s: Sheet) -> Iterator[Block]:
    """The fewest cells that make half of χ², if that is few."""
    expected, terms = s.result.cells.expected.to_numpy(), s.result.cells.chi2_terms.to_numpy()
    rest, chi2 = terms.copy(), rational(s.result.chi2)
    heavy: list[tuple[int, int]] = []
    shares: list[Fraction] = []
    while len(heavy) < MOST_HEAVY_CELLS and 2 * sum(shares) < 1:
        i, j = divmod(int(rest.argmax()), rest.shape[1])
        heavy.append((i, j))
        shares.append(rational(terms[i, j]) / chi2)
        rest[i, j] = 0
    key = "expected.heavy" if len(heavy) > 1 else "expected.heaviest"
    yield s.paragraph(key, count=len(heavy), share=s.percent(sum(shares)))
    columns = [
        [s.say("expected.cell"), *((*s.rows.name(i), " – ", *s.columns.name(j)) for i, j in heavy)],
        [s.say("expected.observed"), *cells([s.rows.entry(i, j) for i, j in heavy])],
        [s.say("expected.expected"), *cells([expected[cell] for cell in heavy])],
        [tex("t_{ij}"), *cells([terms[cell] for cell in heavy])],
        [s.say("common.share"), *((s.percent(share),) for share in shares)],
    ]
    yield from Grid.of_columns(columns)


def test(s: Sheet) -> Iterator[Block]:
    result = s.result
    yield s.heading("test")
    if not result.table.has_whole_entries:
        yield s.paragraph("test.not_counts")
        return
    n, p = result.table.shape
    yield s.paragraph("test.text")
    yield Formula(rf"(n - 1)(p - 1) = {n - 1} \times {p - 1} = {result.dof}")
    critical = result.critical_value()
    verdict = "test.rejected" if rational(result.chi2) > rational(critical) else "test.kept"
    (chi2,) = related([decimal(result.chi2)], r"\chi^2")
    yield s.paragraph(verdict, chi=chi2, critical=decimal(critical).tex, p=_p_value(s))
    if few := int((result.cells.expected.to_numpy() < FEW_EXPECTED).sum()):
        yield s.paragraph("test.few", count=few, cells=n * p, least=FEW_EXPECTED)


def _p_value(s: Sheet) -> str:
    if not s.result.chi2:
        return "= 1"
    if s.result.p_value < 1e-300:
        return "< 10^{-300}"
    return rf"\approx {decimal(s.result.p_value).tex}"


def inertia(s: Sheet) -> Iterator[Block]:
    result = s.result
    yield s.heading("inertia")
    yield s.paragraph("inertia.text")
    left = r"\Phi^2 = \frac{\chi^2}{N}"
    yield worked(left, lambda n: n(result.chi2) / n(s.total), result.total_inertia)
    yield s.paragraph("inertia.points")
    yield Formula(
        r"\Phi^2 = \sum_i f_{i\bullet} \, d^2(L_i, G_L) = \sum_j f_{\bullet j} \, d^2(C_j, G_C)"
    )
    for side, other in s.pairs:
        yield from _inertia(s, side, other)


def _inertia(s: Sheet, side: Side, other: Side) -> Iterator[Block]:
    cloud, i = side.points, side.ranked[0]
    mass, distance = cloud.masses.iloc[i], cloud.squared_distances.iloc[i]
    d2 = f"d^2({side.symbol(i)}, G_{side.letter})"
    yield s.paragraph("common.for_point", point=side.name(i, True))
    yield worked(
        d2,
        lambda n: other.sum(
            lambda j: (
                (n(s.total) / n(other.total(j)))
                * (n(cloud.profiles.iat[i, j]) - n(cloud.mean_profile.iloc[j])).squared()
            )
        ),
        distance,
    )
    left = rf"f_{side.margin.format(i + 1)} \, {d2}"
    yield worked(left, lambda n: n(mass) * n(distance), cloud.inertias.iloc[i])
    columns = [
        [s.say("inertia.mass"), *cells([*cloud.masses.iloc[side.shown], 1])],
        [tex("d^2"), *cells(list(cloud.squared_distances.iloc[side.shown])), ()],
        [
            s.say("inertia.title"),
            *cells([*cloud.inertias.iloc[side.shown], s.result.total_inertia]),
        ],
    ]
    if s.result.total_inertia:
        shares = [*cloud.inertia_shares.iloc[side.shown], 1]
        columns.append([s.say("common.share"), *((s.percent(share),) for share in shares)])
    yield from s.grid(side, columns, foot=s.say("common.total"))


def _example(s: Sheet) -> tuple[int, int]:
    """The cell that is worked out: of those shown, the farthest from independence."""
    terms = s.result.cells.chi2_terms.to_numpy()
    return max(
        ((i, j) for i in s.rows.shown for j in s.columns.shown_across), key=terms.__getitem__
    )


def _for_cell(s: Sheet, i: int, j: int) -> Paragraph:
    return s.paragraph("common.for_cell", row=s.rows.name(i, True), column=s.columns.name(j, True))
