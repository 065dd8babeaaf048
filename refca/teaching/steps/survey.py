"""The steps that are a survey's own: its indicator and Burt tables, and what comes of them."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from refca.output import report
from refca.output.document import Block, Formula
from refca.results.multiple import MultipleResult
from refca.teaching.sheet import Sheet, cells, tex
from refca.teaching.steps.axes import list_of_eigenvalues
from refca.teaching.steps.points import leader, principal
from refca.teaching.steps.table import with_margins
from refca.teaching.terms import Put, Term, amount, chain, forms, total, worked

MOST_MEMBERS = 12  # of a category whose mean is written out


def _weight(sheet: Sheet[MultipleResult]) -> Any:
    return amount(sheet.fraction(sheet.total) / sheet.result.problem.variable_count)


def indicator(sheet: Sheet[MultipleResult]) -> Iterator[Block]:
    result, questions = sheet.result, sheet.result.problem.variable_count
    yield sheet.heading("indicator")
    yield sheet.paragraph("indicator.text", q=questions)
    if (result.problem.counts.weights != 1).any():
        yield sheet.paragraph("indicator.weights")
    if not result.problem.is_all_active:
        yield sheet.paragraph("indicator.excluded")
    yield from with_margins(sheet)
    yield sheet.paragraph("indicator.margins", w=forms(_weight(sheet))[0].tex)


def burt(sheet: Sheet[MultipleResult]) -> Iterator[Block]:
    table = sheet.result.burt.table.to_numpy()
    as_typed: Any = int if sheet.result.problem.counts.has_whole_entries else amount
    yield sheet.heading("burt")
    yield sheet.paragraph("burt.text")
    yield from sheet.crossed(
        (sheet.columns, sheet.columns), "B", lambda j, k: as_typed(table[j, k])
    )


def inertia(sheet: Sheet[MultipleResult]) -> Iterator[Block]:
    result, side = sheet.result, sheet.columns
    questions = result.problem.variable_count
    j = side.ranked[0]
    yield sheet.heading("inertia")
    yield sheet.paragraph("survey.distances")
    yield Formula(
        r"d^2(C_j, G_C) = \frac{1}{p_j} - 1, "
        r"\qquad f_{\bullet j} \, d^2(C_j, G_C) = \frac{1 - p_j}{Q}"
    )
    yield sheet.paragraph("common.for_point", point=side.name(j, True))
    distance = side.points.squared_distances.iloc[j]
    yield worked(
        f"d^2({side.symbol(j)}, G_C)",
        lambda put: put(_weight(sheet)) / put(side.total(j)) - put(1),
        distance,
    )
    columns = {"p_j": side.points.masses * questions, "d^2": side.points.squared_distances}
    columns[r"f_{\bullet j} \, d^2"] = side.points.inertias
    yield from sheet.grid(
        side, ([tex(title), *cells(list(x.iloc[side.shown]))] for title, x in columns.items())
    )
    if not result.problem.is_all_active:
        yield chain(r"\Phi^2 = \sum_j \frac{1 - p_j}{Q}", forms(result.total_inertia))
        return
    yield sheet.paragraph("survey.inertia")
    size = len(side.points)
    yield worked(
        r"\Phi^2 = \frac{J}{Q} - 1",
        lambda put: put(size) / put(questions) - put(1),
        result.total_inertia,
    )


def eigenvalues(sheet: Sheet[MultipleResult]) -> Iterator[Block]:
    yield sheet.heading("eigenvalues")
    yield sheet.paragraph("survey.eigenvalues")
    yield Formula(r"S^\star_{jj'} = \frac{1}{Q} \left(\frac{B_{jj'}}{B_{j'j'}} - p_j\right)")
    yield from list_of_eigenvalues(sheet)
    yield sheet.paragraph("survey.burt")


def adjustments(sheet: Sheet[MultipleResult]) -> Iterator[Block]:
    result, questions = sheet.result, sheet.result.problem.variable_count
    adjusted = result.adjusted
    yield sheet.heading("adjustments")
    yield sheet.paragraph("adjustments.text" if len(adjusted.eigenvalues) else "adjustments.none")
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
        yield sheet.paragraph(
            "adjustments.shares" if result.problem.is_all_active else "adjustments.benzecri"
        )
        if result.problem.is_all_active:
            within = Fraction(len(result.columns) - questions, questions**2)
            yield worked(
                r"T = \frac{Q}{Q - 1} \left(\sum_k \lambda_k^2 - \frac{J - Q}{Q^2}\right)",
                lambda put: put(factor) * (put(result.burt.total_inertia) - put(within)),
                adjusted.total_inertia,
            )
    yield from report.conventions(result, sheet.say)


def coordinates(sheet: Sheet[MultipleResult]) -> Iterator[Block]:
    individuals, categories = sheet.rows, sheet.columns
    yield sheet.heading("coordinates")
    yield sheet.paragraph("survey.coordinates")
    for side in individuals, categories:
        yield from sheet.grid(side, principal(sheet, side))
    j = leader(categories)
    members = np.flatnonzero(
        categories.table.take([j], range(len(individuals.points))).dense().entries
    )
    if len(members) > MOST_MEMBERS:
        return

    def mean(put: Put) -> Term:
        terms = (
            put(individuals.entry(i, j)) * put(individuals.principal(i, 1))
            for i in members.tolist()
        )
        return total(terms) / (put(categories.total(j)) * put(sheet.singular_value(1)))

    yield sheet.paragraph("survey.mean", point=categories.name(j, True))
    yield worked(rf"\Psi_1({j + 1})", mean, categories.principal(j, 1))


def eta2(sheet: Sheet[MultipleResult]) -> Iterator[Block]:
    result, side = sheet.result, sheet.columns
    questions = result.problem.variable_count
    owners = result.problem.counts.owners
    q = int(np.argmax(result.variables.eta2[1].to_numpy(dtype=float)))
    own = np.flatnonzero(owners[result.problem.columns] == q).tolist()
    yield sheet.heading("eta")
    yield sheet.paragraph("eta.text")
    yield Formula(r"\eta^2_k = \sum_j p_j \, \Psi_k(j)^2")
    if len(own) == np.sum(owners == q) <= MOST_MEMBERS:
        shares = side.points.masses * questions
        yield sheet.paragraph("common.for_point", point=str(result.problem.labels["variables"][q]))
        yield worked(
            r"\eta^2_1",
            lambda put: total(
                put(shares.iloc[j]) * put(side.principal(j, 1)).squared() for j in own
            ),
            result.variables.eta2[1].iloc[q],
        )
    yield from report.of_variables(result, sheet.say)
    if result.problem.is_all_active:
        yield sheet.paragraph("eta.mean")
