"""The theorems of multiple correspondence analysis. Each function yields its equations."""

from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from refca.analysis import solve
from refca.digits import as_fraction
from refca.invariants.checked import CheckedResult, Equations, is_rational
from refca.invariants.symmetries import analysed, compared_axes, same_map
from refca.methods.multiple import pose
from refca.results.multiple import MultipleResult
from refca.results.result import Result
from refca.results.tolerances import gaps
from refca.tables.entries import Array
from refca.tables.indicator import Indicator
from refca.tables.survey import Survey, Variable


class _Answers:
    """The survey behind a result, worked out from its answers alone."""

    def __init__(self, checked: CheckedResult) -> None:
        assert isinstance(checked.result, MultipleResult)
        self.result, self.problem = checked.result, checked.result.problem
        self.questions = self.problem.variable_count
        self.weights = checked.counts.max(axis=1)  # whole numbers, up to a factor
        self.unit = Fraction(1, self.problem.counts.whole[1])

    def members(self, answers: Indicator) -> Array:
        """For each category, the weight of each individual who chose it."""
        return answers.whole[0].T.astype(object)

    def shares(self, answers: Indicator) -> Array:
        """The share p of the weight that chose each category."""
        shares: Array = self.members(answers).sum(axis=1) * Fraction(1, self.weights.sum())
        return shares

    def burt(self) -> Array:
        counts = self.problem.counts.whole[0]
        table: Array = (counts.T @ (counts != 0).astype(counts.dtype)).astype(object)
        return table

    def survey(self, individuals: Array, weights: Array) -> Survey:
        variables = tuple(each.take(individuals) for each in self.problem.counts.variables)
        labels = pd.RangeIndex(len(individuals))
        return Survey(labels, variables, weights, self.problem.survey.excluded)


def survey_inertia(checked: CheckedResult) -> Equations:
    """the total inertia is Σ(1 − p)/Q, or J/Q − 1"""
    answers = _Answers(checked)
    shares = answers.shares(answers.problem.counts)[answers.problem.columns]
    yield answers.result.columns.masses, shares / answers.questions
    yield answers.result.columns.squared_distances, 1 / shares - 1, 1 / shares
    yield answers.result.total_inertia, (1 - shares).sum() / answers.questions


def category_means(checked: CheckedResult) -> Equations:
    """a category is at the mean of its members"""
    answers = _Answers(checked)
    result, problem = answers.result, answers.problem
    weight = answers.weights.sum() * answers.unit
    for categories, table, kept in (
        (result.columns, problem.counts, problem.columns),
        (result.supplementary_columns, problem.supplementary_answers, slice(None)),
    ):
        shares, means = answers.shares(table)[kept], _means(checked, answers, table)[kept]
        scale = checked.top / np.sqrt(checked.real(shares))[:, None] / checked.sigma
        yield categories.principal, means, scale * answers.questions
        is_defined = (shares < 1) & (weight > 1)
        yield bool((categories.test_values.notna().to_numpy() == is_defined[:, None]).all())
        shares = shares[is_defined]
        factors = np.sqrt(checked.real(shares / (1 - shares)))[:, None]
        factors *= np.sqrt(checked.real([max(weight - 1, 0)]))
        given = checked.real(categories.principal[is_defined])
        yield categories.test_values[is_defined], given * factors, scale[is_defined] * factors


def _means(checked: CheckedResult, answers: _Answers, table: Indicator) -> Any:
    members = answers.members(table)
    return checked.quotients(members, members.sum(axis=1)[:, None]) @ checked.rows.standard


def correlations(checked: CheckedResult) -> Equations:
    """a supplementary number's correlations are Pearson's"""
    answers = _Answers(checked)
    survey = answers.problem.survey
    is_active = np.ones(len(survey.labels), bool) if survey.weights is None else survey.weights != 0
    is_active[list(survey.supplementary_rows)] = False
    for k, values in enumerate(survey.supplementary_numbers.values()):
        answered = ~np.ma.getmaskarray(values)[is_active]
        x = np.array([Fraction(str(value)) for value in np.ma.getdata(values)[is_active][answered]])
        masses = answers.weights[answered] * Fraction(1, answers.weights.sum())
        x, phi = x - masses @ x / masses.sum(), checked.rows.standard[answered]
        x /= abs(x).max()  # so that its squares are within the range of float64
        spreads = checked.real(np.ones(len(checked.sigma), dtype=object))  # s
        if not answered.all():
            phi = phi - checked.real(masses / masses.sum()) @ phi
            spreads = np.sqrt(checked.real(masses) @ phi**2)
        cosines = checked.real(masses * x) @ phi / np.sqrt(checked.real([masses @ x**2]))
        given = answers.result.supplementary_numbers.correlations.iloc[k].to_numpy()
        is_defined = pd.notna(given)
        # Both sides are multiplied by s, so that a small s does not magnify their errors.
        left = checked.real(given[is_defined]) * spreads[is_defined]
        yield left, cosines[is_defined], checked.top / checked.sigma[is_defined]
        if not is_defined.all():
            yield not answered.all()
            yield (spreads * _firmness(checked))[~is_defined], 0, 1
        chosen = checked.counts[np.ix_(answered, answers.problem.columns)] != 0
        if (chosen == chosen[0]).all():  # the same answers have the same place on every axis
            yield not is_defined.any()


def _firmness(checked: CheckedResult) -> Any:
    """For each axis, the result's tolerance over the error that the axis may have (A1, A2)."""
    if checked.is_exact:
        return 1
    ties = [list(tie) for tie in checked.result.ties]
    firmness = np.abs(gaps(checked.sigma, ties))[: len(checked.sigma)] / checked.top
    if not checked.has_all_axes:  # nothing is known of what follows the last
        firmness[ties[-1][0] :] = 0
    return firmness


def burt(checked: CheckedResult) -> Equations:
    """the Burt table has the eigenvalues λ²"""
    answers = _Answers(checked)
    given, table, active = answers.result.burt, answers.burt(), answers.problem.columns.tolist()
    yield given.table, table[np.ix_(active, active)] * answers.unit
    other = analysed(checked, table, subset_rows=active, subset_columns=active)
    inertia, roots = checked.real(answers.result.total_inertia), checked.columns.roots
    yield given.total_inertia, other.total_inertia, inertia
    yield given.squared_distances, other.columns.squared_distances, inertia / roots[:, 0] ** 2
    yield given.inertias, other.columns.inertias, inertia
    shares = checked.real(given.category_shares)
    yield shares * checked.real(given.total_inertia), given.inertias, inertia
    theirs = checked.real(other.singular_values)
    ours = checked.eigenvalues[: compared_axes(checked)]
    yield from ((a, b, checked.top) for a, b in zip_longest(ours, theirs[: len(ours)], fillvalue=0))
    yield given.eigenvalues, checked.eigenvalues**2
    yield (
        checked.real(given.inertia_shares) * checked.real(given.total_inertia),
        given.eigenvalues,
        inertia,
    )
    yield given.principal, checked.columns.standard * checked.eigenvalues, 1 / roots
    placed = answers.result.supplementary_columns
    lengths = np.sqrt(1 + checked.real(placed.squared_distances))[:, None]
    yield placed.burt_principal, checked.real(placed.principal) * checked.sigma, lengths
    away = given.squared_distances.to_numpy() != 0
    distances = checked.real(given.squared_distances[away])[:, None]
    yield (
        checked.real(given.cos2[away]) * distances,
        checked.real(given.principal[away]) ** 2,
        1 / roots[away] ** 2,
    )


def eta2(checked: CheckedResult) -> Equations:
    """η² is the variance of the means, and its mean is λ"""
    answers = _Answers(checked)
    result, problem = answers.result, answers.problem
    scale = answers.questions * checked.top / checked.sigma
    for variables, table in (
        (result.variables, problem.counts),
        (result.supplementary_variables, problem.supplementary_answers),
    ):
        terms = checked.real(answers.shares(table))[:, None] * _means(checked, answers, table) ** 2
        for q in range(len(table.variables)):
            yield variables.eta2.iloc[q], terms[table.owners == q].sum(axis=0), scale
    if problem.is_all_active:
        yield (
            checked.real(result.variables.eta2).sum(axis=0),
            answers.questions * checked.eigenvalues,
            scale,
        )


def adjustments(checked: CheckedResult) -> Equations:
    """the adjusted values follow from λ and the pairs' Φ²"""
    answers = _Answers(checked)
    given, questions = answers.result.adjusted, answers.questions
    count, a = len(given.eigenvalues), checked.real(given.eigenvalues)
    excesses = [as_fraction(value) - Fraction(1, questions) for value in answers.result.eigenvalues]
    # An irrational λ may exceed 1/Q by less than its last digit.
    is_rounded = [
        checked.is_exact and not is_rational(value) for value in checked.result.eigenvalues
    ]
    yield all(excesses[k] > -checked.result.tolerance * is_rounded[k] for k in range(count))
    yield all(excess < 3 * checked.result.tolerance for excess in excesses[count:])
    roots = checked.real(excesses[:count]) * questions / (questions - 1)
    yield np.sqrt(a), roots, 2
    yield given.principal, checked.columns.standard[:, :count] * roots, 2 / checked.columns.roots
    if count < len(excesses) or checked.has_all_axes:  # no adjusted axis is cut off
        yield checked.real(given.benzecri_shares) * a.sum(), a
    if not answers.problem.is_all_active:
        yield bool(pd.isna(given.total_inertia) and given.greenacre_shares.isna().all())
        yield bool(given.squared_distances.isna().all() and given.cos2.isna().all(axis=None))
        return
    table, owners = answers.burt(), answers.problem.counts.owners
    expected = np.outer(table.diagonal(), table.diagonal()) * Fraction(1, answers.weights.sum())
    chi2 = ((table - expected) ** 2 / expected * (owners[:, None] != owners)).sum(axis=1)
    inertias = chi2 / answers.weights.sum() / (questions * (questions - 1))
    yield given.total_inertia, inertias.sum(), answers.result.total_inertia
    masses = answers.shares(answers.problem.counts) / questions
    scale = checked.real(answers.result.total_inertia) / checked.real(masses)
    yield given.squared_distances, inertias / masses, scale
    away = given.squared_distances.to_numpy() != 0
    yield bool((given.cos2.notna().to_numpy() == away[:, None]).all())
    yield (
        checked.real(given.cos2[away]) * checked.real(given.squared_distances[away])[:, None],
        checked.real(given.principal[away]) ** 2,
        4 / checked.columns.roots[away] ** 2,
    )
    yield checked.real(given.greenacre_shares) * checked.real(given.total_inertia), a, 1


def two_variables(checked: CheckedResult) -> Equations:
    """two variables give back the simple analysis"""
    answers = _Answers(checked)
    owners = answers.problem.counts.owners
    if answers.questions == 2 and answers.problem.is_all_active and np.bincount(owners).min() > 1:
        simple = checked.again(answers.burt()[np.ix_(owners == 0, owners == 1)])
        theirs = checked.real(simple.singular_values)[: len(checked.sigma)]
        ours = np.sqrt(checked.real(answers.result.adjusted.eigenvalues))
        yield from ((a, b, 4) for a, b in zip_longest(ours, theirs, fillvalue=0))
        yield (
            answers.result.adjusted.total_inertia,
            simple.total_inertia,
            answers.result.total_inertia,
        )


def repetition(checked: CheckedResult) -> Equations:
    """a weight is so many repeated individuals"""
    answers = _Answers(checked)
    origins = np.array([*range(len(answers.weights)), 0])
    thirds = np.array([1, *[3] * (len(origins) - 2), 2], dtype=object)
    survey = answers.survey(origins, answers.weights[origins] * thirds)
    yield from same_map(checked, _solved(checked, survey), rows=origins)


def order(checked: CheckedResult) -> Equations:
    """the order and the names of the answers do not matter"""
    answers = _Answers(checked)
    rows = np.roll(np.arange(len(answers.weights)), 1)
    survey = answers.survey(rows, answers.weights[rows])
    variables = [
        Variable(
            f"{each.name}′",
            each.categories[::-1],
            len(each.categories) - 1 - each.codes.astype(int),
        )
        for each in reversed(survey.variables)
    ]
    excluded = frozenset((f"{name}′", category) for name, category in survey.excluded)
    other = _solved(checked, replace(survey, variables=tuple(variables), excluded=excluded))
    yield from same_map(checked, other, rows, slice(None, None, -1))


def as_a_table(checked: CheckedResult) -> Equations:
    """MCA is the subset analysis of the indicator table"""
    active = checked.result.problem.columns.tolist()
    yield from same_map(checked, analysed(checked, checked.counts, subset_columns=active))


def supplementary_individual(checked: CheckedResult) -> Equations:
    """a supplementary copy of an individual lands on it"""
    answers = _Answers(checked)
    size = len(answers.weights)
    twice = np.tile(np.arange(size), 2)
    survey = answers.survey(twice, answers.weights[twice])
    other = _solved(checked, replace(survey, supplementary_rows=tuple(range(size, 2 * size))))
    scale, sigma = checked.top / checked.rows.roots, checked.real(other.singular_values)
    yield other.supplementary_rows.principal, other.rows.principal, scale * checked.top / sigma
    yield other.supplementary_rows.squared_distances, other.rows.squared_distances, scale[:, 0] ** 2


def _solved(checked: CheckedResult, survey: Survey) -> Result:
    return solve(pose(survey), axes=compared_axes(checked), **checked.options)
