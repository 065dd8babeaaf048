"""The theorems of multiple correspondence analysis. Each function yields its equations."""

from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from refca.analysis import solve
from refca.digits import as_fraction
from refca.invariants.subject import Equations, Subject
from refca.invariants.symmetries import analysed, compared_axes, same_map
from refca.methods.multiple import MULTIPLE, pose
from refca.results.multiple import MultipleResult
from refca.results.result import Result
from refca.results.tolerances import gaps
from refca.tables.entries import Array
from refca.tables.indicator import Indicator
from refca.tables.survey import Survey, Variable


class _Answers:
    """The survey of a subject, from its answers alone."""

    def __init__(self, subject: Subject) -> None:
        assert isinstance(subject.result, MultipleResult)
        self.result, self.problem = subject.result, subject.result.problem
        self.questions = len(self.problem.counts.variables)
        self.weights = subject.counts.max(axis=1)  # whole numbers, up to a factor
        self.unit = Fraction(1, self.problem.counts.whole[1])

    def members(self, answers: Indicator) -> Array:
        """For each category, the weight of each individual who chose it."""
        return np.asarray(answers.whole[0].T.astype(object))

    def shares(self, answers: Indicator) -> Array:
        """p"""
        return np.asarray(self.members(answers).sum(axis=1) * Fraction(1, self.weights.sum()))

    def burt(self) -> Array:
        counts = self.problem.counts.whole[0]
        return np.asarray((counts.T @ (counts != 0).astype(counts.dtype)).astype(object))

    def survey(self, individuals: Array, weights: Array) -> Survey:
        variables = tuple(each.take(individuals) for each in self.problem.counts.variables)
        labels = pd.RangeIndex(len(individuals))
        return Survey(labels, variables, weights, self.problem.survey.excluded)


def survey_inertia(subject: Subject) -> Equations:
    """the total inertia is Σ(1 − p)/Q, or J/Q − 1"""
    answers = _Answers(subject)
    shares = answers.shares(answers.problem.counts)[answers.problem.columns]
    yield answers.result.columns.masses, shares / answers.questions
    yield answers.result.columns.squared_distances, 1 / shares - 1, 1 / shares
    yield answers.result.total_inertia, (1 - shares).sum() / answers.questions


def category_means(subject: Subject) -> Equations:
    """a category is at the mean of its members"""
    answers = _Answers(subject)
    result, problem = answers.result, answers.problem
    weight = answers.weights.sum() * answers.unit
    for categories, table, kept in (
        (result.columns, problem.counts, problem.columns),
        (result.supplementary_columns, problem.supplementary_answers, slice(None)),
    ):
        shares, means = answers.shares(table)[kept], _means(subject, answers, table)[kept]
        scale = subject.top / np.sqrt(subject.real(shares))[:, None] / subject.sigma
        yield categories.principal, means, scale * answers.questions
        is_defined = (shares < 1) & (weight > 1)
        yield bool((categories.test_values.notna().to_numpy() == is_defined[:, None]).all())
        shares = shares[is_defined]
        factors = np.sqrt(subject.real(shares * (weight - 1) / (1 - shares)))[:, None]
        given = subject.real(categories.principal[is_defined])
        yield categories.test_values[is_defined], given * factors, scale[is_defined] * factors


def _means(subject: Subject, answers: _Answers, table: Indicator) -> Any:
    members = answers.members(table)
    return (
        subject.real(members) @ subject.rows.standard / subject.real(members.sum(axis=1))[:, None]
    )


def correlations(subject: Subject) -> Equations:
    """a supplementary number's correlations are Pearson's"""
    answers = _Answers(subject)
    survey = answers.problem.survey
    is_active = np.ones(len(survey.labels), bool) if survey.weights is None else survey.weights != 0
    is_active[list(survey.supplementary_rows)] = False
    for k, values in enumerate(survey.supplementary_numbers.values()):
        answered = ~np.ma.getmaskarray(values)[is_active]
        x = np.array([Fraction(str(value)) for value in np.ma.getdata(values)[is_active][answered]])
        masses = answers.weights[answered] * Fraction(1, answers.weights.sum())
        x, phi = x - masses @ x / masses.sum(), subject.rows.standard[answered]
        spreads = subject.real(np.ones(len(subject.sigma), dtype=object))  # s
        if not answered.all():
            phi = phi - subject.real(masses / masses.sum()) @ phi
            spreads = np.sqrt(subject.real(masses) @ phi**2)
        cosines = subject.real(masses * x) @ phi / np.sqrt(subject.real([masses @ x**2]))
        given = answers.result.supplementary_numbers.correlations.iloc[k].to_numpy()
        is_defined = pd.notna(given)
        # Both sides are multiplied by s, so that a small s does not magnify their errors.
        left = subject.real(given[is_defined]) * spreads[is_defined]
        yield left, cosines[is_defined], subject.top / subject.sigma[is_defined]
        if not is_defined.all():
            yield not answered.all()
            yield (spreads * _firmness(subject))[~is_defined], 0, 1
        chosen = subject.counts[np.ix_(answered, answers.problem.columns)] != 0
        if (chosen == chosen[0]).all():  # the same answers have the same place on every axis
            yield not is_defined.any()


def _firmness(subject: Subject) -> Any:
    """For each axis, the result's tolerance over the error that the axis may have (A1, A2)."""
    if subject.is_exact:
        return 1
    ties = [list(tie) for tie in subject.result.ties]
    firmness = np.abs(gaps(subject.sigma, ties))[: len(subject.sigma)] / subject.top
    if not subject.has_all_axes:  # nothing is known of what follows the last
        firmness[ties[-1][0] :] = 0
    return firmness


def burt(subject: Subject) -> Equations:
    """the Burt table has the eigenvalues λ²"""
    answers = _Answers(subject)
    given, table, active = answers.result.burt, answers.burt(), answers.problem.columns.tolist()
    yield given.table, table[np.ix_(active, active)] * answers.unit
    other = analysed(subject, table, subset_rows=active, subset_columns=active)
    inertia, roots = subject.real(answers.result.total_inertia), subject.columns.roots
    yield given.total_inertia, other.total_inertia, inertia
    yield given.squared_distances, other.columns.squared_distances, inertia / roots[:, 0] ** 2
    theirs = subject.real(other.singular_values)
    ours = subject.eigenvalues[: compared_axes(subject)]
    yield from ((a, b, subject.top) for a, b in zip_longest(ours, theirs[: len(ours)], fillvalue=0))
    yield given.eigenvalues, subject.eigenvalues**2
    yield (
        subject.real(given.inertia_shares) * subject.real(given.total_inertia),
        given.eigenvalues,
        inertia,
    )
    yield given.principal, subject.columns.standard * subject.eigenvalues, 1 / roots
    away = given.squared_distances.to_numpy() != 0
    distances = subject.real(given.squared_distances[away])[:, None]
    yield (
        subject.real(given.cos2[away]) * distances,
        subject.real(given.principal[away]) ** 2,
        1 / roots[away] ** 2,
    )


def eta2(subject: Subject) -> Equations:
    """η² is the variance of the means, and its mean is λ"""
    answers = _Answers(subject)
    result, problem = answers.result, answers.problem
    scale = answers.questions * subject.top / subject.sigma
    for variables, table in (
        (result.variables, problem.counts),
        (result.supplementary_variables, problem.supplementary_answers),
    ):
        terms = subject.real(answers.shares(table))[:, None] * _means(subject, answers, table) ** 2
        for q in range(len(table.variables)):
            yield variables.eta2.iloc[q], terms[table.owners == q].sum(axis=0), scale
    if problem.is_all_active:
        yield (
            subject.real(result.variables.eta2).sum(axis=0),
            answers.questions * subject.eigenvalues,
            scale,
        )


def adjustments(subject: Subject) -> Equations:
    """a follows from λ, and T is the pairs' mean Φ²"""
    answers = _Answers(subject)
    given, questions = answers.result.adjusted, answers.questions
    count, a = len(given.eigenvalues), subject.real(given.eigenvalues)
    excesses = [as_fraction(value) - Fraction(1, questions) for value in answers.result.eigenvalues]
    yield all(excess > 0 for excess in excesses[:count])
    yield all(excess < 3 * subject.result.tolerance for excess in excesses[count:])
    roots = subject.real(excesses[:count]) * questions / (questions - 1)
    yield np.sqrt(a), roots, 2
    yield given.principal, subject.columns.standard[:, :count] * roots, 2 / subject.columns.roots
    if count < len(excesses) or subject.has_all_axes:  # no adjusted axis is cut off
        yield subject.real(given.benzecri_shares) * a.sum(), a
    if not answers.problem.is_all_active:
        yield bool(pd.isna(given.total_inertia) and given.greenacre_shares.isna().all())
        return
    table, owners = answers.burt(), answers.problem.counts.owners
    expected = np.outer(table.diagonal(), table.diagonal()) * Fraction(1, answers.weights.sum())
    chi2 = ((table - expected) ** 2 / expected)[owners[:, None] != owners].sum()
    mean = chi2 / answers.weights.sum() / (questions * (questions - 1))
    yield given.total_inertia, mean, answers.result.total_inertia
    yield subject.real(given.greenacre_shares) * subject.real(given.total_inertia), a, 1


def two_variables(subject: Subject) -> Equations:
    """two variables give back the simple analysis"""
    answers = _Answers(subject)
    owners = answers.problem.counts.owners
    if answers.questions == 2 and answers.problem.is_all_active and np.bincount(owners).min() > 1:
        simple = subject.again(answers.burt()[np.ix_(owners == 0, owners == 1)])
        theirs = subject.real(simple.singular_values)[: len(subject.sigma)]
        ours = np.sqrt(subject.real(answers.result.adjusted.eigenvalues))
        yield from ((a, b, 4) for a, b in zip_longest(ours, theirs, fillvalue=0))
        yield (
            answers.result.adjusted.total_inertia,
            simple.total_inertia,
            answers.result.total_inertia,
        )


def repetition(subject: Subject) -> Equations:
    """a weight is so many repeated individuals"""
    answers = _Answers(subject)
    origins = np.array([*range(len(answers.weights)), 0])
    thirds = np.array([1, *[3] * (len(origins) - 2), 2], dtype=object)
    survey = answers.survey(origins, answers.weights[origins] * thirds)
    yield from same_map(subject, _solved(subject, survey), rows=origins)


def order(subject: Subject) -> Equations:
    """the order and the names of the answers do not matter"""
    answers = _Answers(subject)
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
    other = _solved(subject, replace(survey, variables=tuple(variables), excluded=excluded))
    yield from same_map(subject, other, rows, slice(None, None, -1))


def as_a_table(subject: Subject) -> Equations:
    """it is the subset analysis of the indicator table"""
    active = subject.result.problem.columns.tolist()
    yield from same_map(subject, analysed(subject, subject.counts, subset_columns=active))


def supplementary_individual(subject: Subject) -> Equations:
    """a supplementary copy of an individual lands on it"""
    answers = _Answers(subject)
    size = len(answers.weights)
    twice = np.tile(np.arange(size), 2)
    survey = answers.survey(twice, answers.weights[twice])
    other = _solved(subject, replace(survey, supplementary_rows=tuple(range(size, 2 * size))))
    scale, sigma = subject.top / subject.rows.roots, subject.real(other.singular_values)
    yield other.supplementary_rows.principal, other.rows.principal, scale * subject.top / sigma
    yield other.supplementary_rows.squared_distances, other.rows.squared_distances, scale[:, 0] ** 2


def _solved(subject: Subject, survey: Survey) -> Result:
    return solve(MULTIPLE, pose(survey), axes=compared_axes(subject), **subject.way)
