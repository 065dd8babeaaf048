"""The table, its profiles and the distances between them."""

from collections.abc import Iterator
from itertools import combinations

from refca.output.document import Block, Formula, Paragraph
from refca.teaching.sheet import Sheet, Side, tex
from refca.teaching.terms import (
    IN_CELL,
    Put,
    Term,
    chain,
    exact_form,
    forms,
    put_in,
    worked,
)


def opening(sheet: Sheet) -> Iterator[Block]:
    n, p = sheet.result.problem.shape
    size = sheet.say(f"opening.{sheet.result.method.name}_size", n=n, p=p)
    yield Paragraph((*size, " ", *sheet.say(f"opening.{sheet.result.backend}")))
    for side in sheet.rows, sheet.columns:
        if not side.is_whole:
            yield sheet.paragraph(f"opening.abridged_{side.key}")
    # The result has notes on the analysis too, but the steps say those things where they belong.
    for note in sheet.result.problem.notes:
        yield sheet.paragraph("opening.note", note=note.said(sheet.say))


def margins(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("margins")
    yield sheet.paragraph("margins.text")
    yield Formula(
        r"k_{i\bullet} = \sum_j k_{ij}, \qquad k_{\bullet j} = \sum_i k_{ij}, "
        r"\qquad N = \sum_i k_{i\bullet}"
    )
    yield from with_margins(sheet)


def with_margins(sheet: Sheet) -> Iterator[Block]:
    name = sheet.say("common.total")
    right, foot = (name, sheet.rows.total), (name, sheet.columns.total)
    yield from sheet.crossed(sheet.pairs[0], "k_{ij}", sheet.rows.entry, right, foot, sheet.total)


def frequencies(sheet: Sheet) -> Iterator[Block]:
    i, j = example_cell(sheet)
    values = sheet.result.cells.frequencies
    yield sheet.heading("frequencies")
    yield sheet.paragraph("frequencies.text")
    yield Formula(
        r"f_{ij} = \frac{k_{ij}}{N}, \qquad f_{i\bullet} = \frac{k_{i\bullet}}{N}, "
        r"\qquad f_{\bullet j} = \frac{k_{\bullet j}}{N}"
    )
    yield for_cell(sheet, i, j)
    left = f"f_{{{i + 1},{j + 1}}}"
    yield worked(left, lambda put: put(sheet.rows.entry(i, j)) / put(sheet.total), values.iat[i, j])
    right = tex(r"f_{i\bullet}"), sheet.result.rows.masses.to_numpy().item
    foot = tex(r"f_{\bullet j}"), sheet.result.columns.masses.to_numpy().item
    yield from sheet.crossed(sheet.pairs[0], "f_{ij}", values, right, foot)


def profiles(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("profiles")
    for side, other in sheet.pairs:
        yield from _profiles(sheet, side, other)


def _profiles(sheet: Sheet, side: Side, other: Side) -> Iterator[Block]:
    i, j = side.ranked[0], other.ranked[0]
    cloud = side.points
    yield sheet.paragraph(
        f"profiles.{side.key}", point=side.name(i, True), other=other.name(j, True)
    )
    left = f"{side.symbol(i)}({j + 1})"
    yield worked(
        left, lambda put: put(side.entry(i, j)) / put(side.total(i)), cloud.profiles.iat[i, j]
    )
    mean = sheet.say("profiles.mean"), cloud.mean_profile.to_numpy().item
    corner = "L_i" if side is sheet.rows else "C_j"
    yield from sheet.crossed((side, other), corner, cloud.profiles, foot=mean)


def distances(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("distances")
    yield sheet.paragraph("distances.rows")
    yield Formula(
        r"d^2(L_i, L_{i'}) = \sum_j \frac{1}{f_{\bullet j}} "
        r"\left(\frac{k_{ij}}{k_{i\bullet}} - \frac{k_{i'j}}{k_{i'\bullet}}\right)^2, "
        r"\qquad \frac{1}{f_{\bullet j}} = \frac{N}{k_{\bullet j}}"
    )
    yield from _distances(sheet, sheet.rows, sheet.columns)
    yield sheet.paragraph("distances.columns")
    yield Formula(
        r"d^2(C_j, C_{j'}) = \sum_i \frac{1}{f_{i\bullet}} "
        r"\left(\frac{k_{ij}}{k_{\bullet j}} - \frac{k_{ij'}}{k_{\bullet j'}}\right)^2"
    )
    yield from _distances(sheet, sheet.columns, sheet.rows)


def _distances(sheet: Sheet, side: Side, other: Side) -> Iterator[Block]:
    """One distance term by term, the longest if all are shown, and then the others."""
    cloud = side.points
    a, b = farthest_pair(side)
    terms = cloud.distance_terms_at(a, b).to_numpy()
    distance = terms.sum()

    def term(put: Put, j: int) -> Term:
        first, second = (put(side.entry(i, j)) / put(side.total(i)) for i in (a, b))
        return put(sheet.total) / put(other.total(j)) * (first - second).squared()

    yield sheet.paragraph("distances.pair", first=side.name(a, True), second=side.name(b, True))
    steps = put_in(lambda put: other.sum(lambda j: term(put, j)), distance)
    if all(exact_form(terms[j], IN_CELL) for j in other.shown):
        steps.append(other.sum(lambda j: forms(terms[j])[0]))
    left = f"d^2({side.symbol(a)}, {side.symbol(b)})"
    rounded = put_in(lambda put: other.sum(lambda j: put(terms[j], distance)), distance)
    *exact, approximate = forms(distance)
    yield chain(left, [*steps, *exact, *rounded, approximate])
    if side.is_whole and len(side.shown) > 2:
        yield from sheet.crossed((side, side), "d^2", cloud.pairwise_squared_distances)


def farthest_pair(side: Side) -> tuple[int, int]:
    pairs = combinations(side.kept(2), 2)
    return max(pairs, key=lambda pair: side.points.distance_terms_at(*pair).sum())


def example_cell(sheet: Sheet) -> tuple[int, int]:
    """The cell that is worked out: of those shown, the farthest from independence."""
    terms = sheet.result.cells.chi2_terms.to_numpy()
    return max(
        ((i, j) for i in sheet.rows.shown for j in sheet.columns.shown_across),
        key=terms.__getitem__,
    )


def for_cell(sheet: Sheet, i: int, j: int) -> Paragraph:
    return sheet.paragraph(
        "common.for_cell", row=sheet.rows.name(i, True), column=sheet.columns.name(j, True)
    )
