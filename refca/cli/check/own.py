"""The user's own data as a request, for the method that the options choose."""

from dataclasses import replace

import numpy as np

from refca.checking.suite.requests import Request, labelled_request, subset_request, survey_request
from refca.checking.suite.requests.data import json_numbers
from refca.cli.source import Source
from refca.methods import subset
from refca.tables.entries import Array, exact, over_common_denominator


def request_of(source: Source, id: str, axes: int | None, amounts: Array | None = None) -> Request:
    """`amounts` take the place of the entries of the table, or of the weights of the survey."""
    if source.multiple:
        survey = source.survey if amounts is None else replace(source.survey, weights=amounts)
        return survey_request(id, survey, axes)
    table, rows, columns = source.parts
    table = table if amounts is None else replace(table, entries=amounts)
    whole = labelled_request(id, table, rows, columns, axes)
    if source.problem.method != "subset":
        return whole
    masks = subset.masks(table, source.subset_row or None, source.subset_column or None)
    return subset_request(whole, *map(np.flatnonzero, masks))


def exact_request_of(source: Source, id: str, axes: int | None) -> tuple[Request, int]:
    """Long decimals, which JSON would round, are made whole by the factor that comes with it."""
    amounts = source.survey.weights if source.multiple else source.parts[0].dense().entries
    if amounts is None or _fit_in_json(amounts.ravel()):
        return request_of(source, id, axes), 1
    whole, factor = over_common_denominator(amounts)
    return request_of(source, id, axes, whole), factor


def _fit_in_json(amounts: Array) -> bool:
    return list(map(exact, json_numbers(amounts))) == list(map(exact, amounts.tolist()))
