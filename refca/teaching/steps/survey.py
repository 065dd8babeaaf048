"""The steps that are a survey's own: its indicator and Burt tables, and what comes of them."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from refca.output import report
from refca.output.document import Block, Formula
from refca.results.multiple import MultipleResult
from refca.results.solution import Number
from refca.teaching.example import WorkedExample, cells, tex
from refca.teaching.steps.axes import list_of_eigenvalues
from refca.teaching.steps.points import coordinate_columns, example_point
from refca.teaching.steps.table import with_margins
from refca.teaching.terms import Printable, Substitution, Term, amount, chain, forms, total, worked

MOST_MEMBERS = 12  # of a category whose mean is written out


def _weight(example: WorkedExample[MultipleResult]) -> Printable:
    """W, the total weight of the individuals, which is the grand total over Q."""
    return amount(example.fraction(example.total) / example.result.problem.variable_count)


def indicator(example: WorkedExample[MultipleResult]) -> Iterator[Block]:
    result, questions = example.result, example.result.problem.variable_count
    yield example.heading("indicator")
    yield example.paragraph("indicator.text", q=questions)
    if (result.problem.counts.weights != 1).any():
        yield example.paragraph("indicator.weights")
    if not result.problem.is_all_active:
        yield example.paragraph("indicator.excluded")
    yield from with_margins(example)
    yield example.paragraph("indicator.margins", w=forms(_weight(example))[0].tex)


def burt(example: WorkedExample[MultipleResult]) -> Iterator[Block]:
    table = example.result.burt.table.to_numpy()
    as_typed: Callable[[Number], Printable] = (
        int if example.result.problem.counts.has_whole_entries else amount
    )
    yield example.heading("burt")
    yield example.paragraph("burt.text")
    yield from example.crossed(
        (example.columns, example.columns), "B", lambda j, k: as_typed(table[j, k])
    )


def inertia(example: WorkedExample[MultipleResult]) -> Iterator[Block]:
    result, side = example.result, example.columns
    questions = result.problem.variable_count
    j = side.ranked[0]
    yield example.heading("inertia")
    yield example.paragraph("survey.distances")
    yield Formula(
        r"d^2(C_j, G_C) = \frac{1}{p_j} - 1, "
        r"\qquad f_{\bullet j} \, d^2(C_j, G_C) = \frac{1 - p_j}{Q}"
    )
    yield example.paragraph("common.for_point", point=side.name(j, True))
    distance = side.points.squared_distances.iloc[j]
    yield worked(
        f"d^2({side.symbol(j)}, G_C)",
        lambda put: put(_weight(example)) / put(side.total(j)) - put(1),
        distance,
    )
    columns = {"p_j": side.points.masses * questions, "d^2": side.points.squared_distances}
    columns[r"f_{\bullet j} \, d^2"] = side.points.inertias
    yield from example.grid(
        side, ([tex(title), *cells(list(x.iloc[side.shown]))] for title, x in columns.items())
    )
    if not result.problem.is_all_active:
        yield chain(r"\Phi^2 = \sum_j \frac{1 - p_j}{Q}", forms(result.total_inertia))
        return
    yield example.paragraph("survey.inertia")
    size = len(side.points)
    yield worked(
        r"\Phi^2 = \frac{J}{Q} - 1",
        lambda put: put(size) / put(questions) - put(1),
        result.total_inertia,
    )


def eigenvalues(example: WorkedExample[MultipleResult]) -> Iterator[Block]:
    yield example.heading("eigenvalues")
    yield example.paragraph("survey.eigenvalues")
    yield Formula(r"S^\star_{jj'} = \frac{1}{Q} \left(\frac{B_{jj'}}{B_{j'j'}} - p_j\right)")
    yield from list_of_eigenvalues(example)
    yield example.paragraph("survey.burt")


def adjustments(example: WorkedExample[MultipleResult]) -> Iterator[Block]:
    result, questions = example.result, example.result.problem.variable_count
    adjusted = result.adjusted
    yield example.heading("adjustments")
    yield example.paragraph("adjustments.text" if len(adjusted.eigenvalues) else "adjustments.none")
    if len(adjusted.eigenvalues):
        factor, mean = Fraction(questions, questions - 1), Fraction(1, questions)
        yield Formula(
            r"a_k = \left(\frac{Q}{Q - 1}\right)^2 \left(\lambda_k - \frac{1}{Q}\right)^2"
        )
        yield worked(
            "a_1",
            lambda put: put(factor).squared() * (put(result.eigenvalues[1]) - put(mean)).squared(),
            adjusted.eigenvalues[1],
        )
        yield example.paragraph(
            "adjustments.shares" if result.problem.is_all_active else "adjustments.benzecri"
        )
        if result.problem.is_all_active:
            within = Fraction(len(result.columns) - questions, questions**2)
            yield worked(
                r"T = \frac{Q}{Q - 1} \left(\sum_k \lambda_k^2 - \frac{J - Q}{Q^2}\right)",
                lambda put: put(factor) * (put(result.burt.total_inertia) - put(within)),
                adjusted.total_inertia,
            )
    yield from report.conventions(result, example.say)


def coordinates(example: WorkedExample[MultipleResult]) -> Iterator[Block]:
    individuals, categories = example.rows, example.columns
    yield example.heading("coordinates")
    yield example.paragraph("survey.coordinates")
    for side in individuals, categories:
        yield from example.grid(side, coordinate_columns(example, side))
    j = example_point(categories)
    members = np.flatnonzero(
        categories.table.take([j], range(len(individuals.points))).dense().entries
    )
    if len(members) > MOST_MEMBERS:
        return

    def mean(put: Substitution) -> Term:
        terms = (
            put(individuals.entry(i, j)) * put(individuals.principal(i, 1))
            for i in members.tolist()
        )
        return total(terms) / (put(categories.total(j)) * put(example.singular_value(1)))

    yield example.paragraph("survey.mean", point=categories.name(j, True))
    yield worked(rf"\Psi_1({j + 1})", mean, categories.principal(j, 1))


def eta2(example: WorkedExample[MultipleResult]) -> Iterator[Block]:
    result, side = example.result, example.columns
    questions = result.problem.variable_count
    owners = result.problem.counts.owners
    q = int(np.argmax(result.variables.eta2[1].to_numpy(dtype=float)))
    own = np.flatnonzero(owners[result.problem.columns] == q).tolist()
    yield example.heading("eta")
    yield example.paragraph("eta.text")
    yield Formula(r"\eta^2_k = \sum_j p_j \, \Psi_k(j)^2")
    if len(own) == np.sum(owners == q) <= MOST_MEMBERS:
        shares = side.points.masses * questions
        yield example.paragraph(
            "common.for_point", point=str(result.problem.labels["variables"][q])
        )
        yield worked(
            r"\eta^2_1",
            lambda put: total(
                put(shares.iloc[j]) * put(side.principal(j, 1)).squared() for j in own
            ),
            result.variables.eta2[1].iloc[q],
        )
    yield from report.of_variables(result, example.say)
    if result.problem.is_all_active:
        yield example.paragraph("eta.mean")
