"""The table, its profiles and the distances between them."""

from collections.abc import Iterator
from itertools import combinations

from refca.output.document import Block, Formula, Paragraph
from refca.teaching.example import Side, WorkedExample, tex
from refca.teaching.terms import (
    IN_CELL,
    Substitution,
    Term,
    chain,
    exact_form,
    forms,
    substituted,
    worked,
)


def opening(example: WorkedExample) -> Iterator[Block]:
    """The size of the table, how the figures were computed, and the notes on how it was read."""
    n, p = example.result.problem.shape
    size = example.say(f"opening.{example.result.method.name}_size", n=n, p=p)
    yield Paragraph((*size, " ", *example.say(f"opening.{example.result.backend}")))
    for side in example.rows, example.columns:
        if not side.is_whole:
            yield example.paragraph(f"opening.abridged_{side.key}")
    # The result has notes on the analysis too, but the steps say those things where they belong.
    for note in example.result.problem.notes:
        yield example.paragraph("opening.note", note=note.said(example.say))


def margins(example: WorkedExample) -> Iterator[Block]:
    yield example.heading("margins")
    yield example.paragraph("margins.text")
    yield Formula(
        r"k_{i\bullet} = \sum_j k_{ij}, \qquad k_{\bullet j} = \sum_i k_{ij}, "
        r"\qquad N = \sum_i k_{i\bullet}"
    )
    yield from with_margins(example)


def with_margins(example: WorkedExample) -> Iterator[Block]:
    name = example.say("common.total")
    right, foot = (name, example.rows.total), (name, example.columns.total)
    yield from example.crossed(
        example.pairs[0], "k_{ij}", example.rows.entry, right, foot, example.total
    )


def frequencies(example: WorkedExample) -> Iterator[Block]:
    i, j = example_cell(example)
    values = example.result.cells.frequencies
    yield example.heading("frequencies")
    yield example.paragraph("frequencies.text")
    yield Formula(
        r"f_{ij} = \frac{k_{ij}}{N}, \qquad f_{i\bullet} = \frac{k_{i\bullet}}{N}, "
        r"\qquad f_{\bullet j} = \frac{k_{\bullet j}}{N}"
    )
    yield for_cell(example, i, j)
    left = f"f_{{{i + 1},{j + 1}}}"
    yield worked(
        left, lambda put: put(example.rows.entry(i, j)) / put(example.total), values.iat[i, j]
    )
    right = tex(r"f_{i\bullet}"), example.result.rows.masses.to_numpy().item
    foot = tex(r"f_{\bullet j}"), example.result.columns.masses.to_numpy().item
    yield from example.crossed(example.pairs[0], "f_{ij}", values, right, foot)


def profiles(example: WorkedExample) -> Iterator[Block]:
    yield example.heading("profiles")
    for side, other in example.pairs:
        yield from _profiles(example, side, other)


def _profiles(example: WorkedExample, side: Side, other: Side) -> Iterator[Block]:
    i, j = side.ranked[0], other.ranked[0]
    cloud = side.points
    yield example.paragraph(
        f"profiles.{side.key}", point=side.name(i, True), other=other.name(j, True)
    )
    left = f"{side.symbol(i)}({j + 1})"
    yield worked(
        left, lambda put: put(side.entry(i, j)) / put(side.total(i)), cloud.profiles.iat[i, j]
    )
    mean = example.say("profiles.mean"), cloud.mean_profile.to_numpy().item
    corner = "L_i" if side is example.rows else "C_j"
    yield from example.crossed((side, other), corner, cloud.profiles, foot=mean)


def distances(example: WorkedExample) -> Iterator[Block]:
    yield example.heading("distances")
    yield example.paragraph("distances.rows")
    yield Formula(
        r"d^2(L_i, L_{i'}) = \sum_j \frac{1}{f_{\bullet j}} "
        r"\left(\frac{k_{ij}}{k_{i\bullet}} - \frac{k_{i'j}}{k_{i'\bullet}}\right)^2, "
        r"\qquad \frac{1}{f_{\bullet j}} = \frac{N}{k_{\bullet j}}"
    )
    yield from _distances(example, example.rows, example.columns)
    yield example.paragraph("distances.columns")
    yield Formula(
        r"d^2(C_j, C_{j'}) = \sum_i \frac{1}{f_{i\bullet}} "
        r"\left(\frac{k_{ij}}{k_{\bullet j}} - \frac{k_{ij'}}{k_{\bullet j'}}\right)^2"
    )
    yield from _distances(example, example.columns, example.rows)


def _distances(example: WorkedExample, side: Side, other: Side) -> Iterator[Block]:
    """One distance term by term, the longest if all are shown, and then the others."""
    cloud = side.points
    a, b = farthest_pair(side)
    terms = cloud.distance_terms_at(a, b).to_numpy()
    distance = terms.sum()

    def term(put: Substitution, j: int) -> Term:
        first, second = (put(side.entry(i, j)) / put(side.total(i)) for i in (a, b))
        return put(example.total) / put(other.total(j)) * (first - second).squared()

    yield example.paragraph("distances.pair", first=side.name(a, True), second=side.name(b, True))
    steps = substituted(lambda put: other.sum(lambda j: term(put, j)), distance)
    if all(exact_form(terms[j], IN_CELL) for j in other.shown):
        steps.append(other.sum(lambda j: forms(terms[j])[0]))
    left = f"d^2({side.symbol(a)}, {side.symbol(b)})"
    rounded = substituted(lambda put: other.sum(lambda j: put(terms[j], distance)), distance)
    *exact, approximate = forms(distance)
    yield chain(left, [*steps, *exact, *rounded, approximate])
    if side.is_whole and len(side.shown) > 2:
        yield from example.crossed((side, side), "d^2", cloud.pairwise_squared_distances)


def farthest_pair(side: Side) -> tuple[int, int]:
    """The positions of the two points farthest apart; of a long side, the two first in rank."""
    pairs = combinations(side.kept(2), 2)
    return max(pairs, key=lambda pair: side.points.distance_terms_at(*pair).sum())


def example_cell(example: WorkedExample) -> tuple[int, int]:
    """The cell that is worked out: of those shown, the farthest from independence."""
    terms = example.result.cells.chi2_terms.to_numpy()
    return max(
        ((i, j) for i in example.rows.shown for j in example.columns.shown_across),
        key=terms.__getitem__,
    )


def for_cell(example: WorkedExample, i: int, j: int) -> Paragraph:
    return example.paragraph(
        "common.for_cell", row=example.rows.name(i, True), column=example.columns.name(j, True)
    )
