"""Multiple correspondence analysis: that of the indicator table of a survey."""

import numpy as np
import pandas as pd

from refca.errors import InputError, option, quoted
from refca.language.notes import Note
from refca.tables.entries import Array, over_common_denominator
from refca.tables.indicator import IncompleteNumber, Indicator, SurveyProblem
from refca.tables.labels import counted
from refca.tables.survey import Survey, Variable, label_of, require_few_categories
from refca.tables.table import Table

UNSEEN = "(unseen)"


def pose(survey: Survey) -> SurveyProblem:
    """The problem of a survey, without weightless individuals and unchosen categories (M8)."""
    size = len(survey.labels)
    weights = np.ones(size, dtype=np.int64) if survey.weights is None else survey.weights
    is_supplementary = np.zeros(size, dtype=bool)
    is_supplementary[list(survey.supplementary_rows)] = True
    is_null = (weights == 0) & ~is_supplementary
    is_active = ~(is_supplementary | is_null)
    if len(survey.variables) < 2 or is_active.sum() < 2:
        has = counted(len(survey.variables), "variable"), counted(is_active.sum(), "individual")
        raise InputError(
            "multiple correspondence analysis needs at least 2 active variables and 2 active "
            f"individuals with a weight, and this survey has {has[0]} and {has[1]}"
        )
    active = slice(None) if is_active.all() else is_active

    def indicator(variables: tuple[Variable, ...]) -> Indicator:
        used = [each.take(active).without_unused() for each in variables]
        require_few_categories({each.name: len(each.categories) for each in used})
        return Indicator(used, weights[active], survey.labels[active])

    counts, supplementary = indicator(survey.variables), indicator(survey.supplementary_variables)
    is_kept = np.array(
        [
            (each.name, c) not in survey.excluded
            for each in counts.variables
            for c in each.categories
        ]
    )
    if not is_kept.any():
        raise InputError("every category is excluded")
    # A variable loses a dimension to the centring only if all its categories are there (M9).
    whole_variables = len(counts.variables) - len(set(counts.owners[~is_kept]))
    most_axes = min(counts.shape[0] - 1, int(is_kept.sum()) - whole_variables)
    if not most_axes:
        raise InputError("on the active categories, every individual gives the same answers")

    notes = _notes(survey, counts, list(survey.labels[is_null]))
    numbers = {name: values[active] for name, values in survey.supplementary_numbers.items()}
    points, incomplete = _posed_numbers(numbers, counts)
    notes += [
        Note("number_gaps", name=quoted(name), count=gaps)
        for name, values in numbers.items()
        if (gaps := int(np.ma.getmaskarray(values).sum()))
    ]
    return SurveyProblem(
        method="multiple",
        counts=counts,
        rows=np.arange(counts.shape[0]),
        columns=np.flatnonzero(is_kept),
        most_axes=most_axes,
        supplementary_rows=_supplementary_individuals(survey, counts),
        supplementary_columns=_as_points(supplementary),
        notes=(*survey.notes, *notes),
        survey=survey,
        supplementary_answers=supplementary,
        supplementary_numbers=points,
        incomplete_numbers=incomplete,
    )


def _notes(survey: Survey, counts: Indicator, null: list[object]) -> list[Note]:
    given = [label for each in survey.variables for label in each.labels]
    used = set(counts.column_labels)
    categories = [(each.name, c) for each in counts.variables for c in each.categories]
    missing = [
        label_of(*each) for each in categories if each[1] is None and each not in survey.excluded
    ]
    about: dict[str, list[object]] = {
        "null_weight": null,
        "unused": [label for label in given if label not in used],
        "constant": [each.name for each in counts.variables if len(each.categories) == 1],
        "missing_category": list(missing),
        "excluded": [label_of(*each) for each in categories if each in survey.excluded],
    }
    passive = option("missing", "passive")
    return [
        Note(key, count=len(labels), labels=labels, option=passive)
        for key, labels in about.items()
        if labels
    ]


def _as_points(answers: Indicator) -> Table:
    if answers.variables:
        return answers.T
    return Table(np.zeros((0, answers.shape[0]), dtype=np.int64), pd.Index([]), answers.row_labels)


def _supplementary_individuals(survey: Survey, counts: Indicator) -> Table:
    """The supplementary individuals as rows. Unseen answers go to a last, passive column (M6)."""
    rows = np.array(survey.supplementary_rows, dtype=int)
    entries = np.zeros((len(rows), counts.shape[1] + 1), dtype=np.int64)
    for q, (given, used) in enumerate(zip(survey.variables, counts.variables, strict=True)):
        columns = dict(zip(used.categories, np.flatnonzero(counts.owners == q), strict=True))
        places = np.array([columns.get(category, counts.shape[1]) for category in given.categories])
        entries[np.arange(len(rows)), places[given.codes[rows]]] += 1
    return Table(entries, survey.labels[rows], counts.column_labels.append(pd.Index([UNSEEN])))


def _posed_numbers(
    numbers: dict[str, Array], counts: Indicator
) -> tuple[Table, dict[int, IncompleteNumber]]:
    """The supplementary numbers as columns; and by position, the ones that have gaps (M6)."""
    points, incomplete = [], {}
    for k, (name, values) in enumerate(numbers.items()):
        respondents = np.flatnonzero(~np.ma.getmaskarray(values))
        given, weights = (
            over_common_denominator(each)[0].astype(object)
            for each in (np.ma.getdata(values)[respondents], counts.weights)
        )
        has_gaps = len(respondents) < len(values)
        if not len(respondents):
            raise InputError(
                f"no active individual has the number {quoted(name)}, so it has no correlation"
            )
        if given.min() == given.max():
            among = " over the active individuals who have it" if has_gaps else ""
            raise InputError(
                f"the number {quoted(name)} is constant{among}, so it has no correlation"
            )
        whole = given
        if has_gaps:
            incomplete[k] = IncompleteNumber(respondents, given)
            # Every value is multiplied by the respondents' weight, which makes their mean whole.
            whole = np.full(len(values), weights[respondents] @ given, dtype=object)
            whole[respondents] = given * weights[respondents].sum()
        points.append((whole - whole.min()) * weights)
    entries = np.array(points, dtype=object).reshape(len(points), counts.shape[0])
    return Table(entries, pd.Index(list(numbers), dtype=object), counts.row_labels), incomplete
