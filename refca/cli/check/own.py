"""The user's own data as a request, for the method that the options choose."""

from dataclasses import replace

import numpy as np

from refca.checking.suite.requests import Request, labelled_request, subset_request, survey_request
from refca.checking.suite.requests.data import json_numbers, require_in_range
from refca.cli.source import Source
from refca.errors import LimitError
from refca.methods import subset
from refca.tables.entries import Array, exact, over_common_denominator


def request_of(source: Source, id: str, axes: int | None) -> Request:
    """The request for a user's table or survey. JSON rounds its long decimals to float64."""
    request = REQUEST_MAKERS[source.problem.method](source, id, axes, is_exact=False)[0]
    require_in_range(request)
    return request


def exact_request_of(source: Source, id: str, axes: int | None) -> tuple[Request, int]:
    """The request with nothing rounded, and the factor that made its long decimals whole."""
    return REQUEST_MAKERS[source.problem.method](source, id, axes, is_exact=True)


def _of_table(source: Source, id: str, axes: int | None, is_exact: bool) -> tuple[Request, int]:
    table, rows, columns = source.parts
    factor = 1
    if is_exact and not _fit_in_json(table.dense().entries):
        entries, factor = over_common_denominator(table.dense().entries)
        table = replace(table, entries=entries)
    return labelled_request(id, table, rows, columns, axes), factor


def _of_subset(source: Source, id: str, axes: int | None, is_exact: bool) -> tuple[Request, int]:
    whole, factor = _of_table(source, id, axes, is_exact)
    masks = subset.masks(source.parts[0], source.subset_row or None, source.subset_column or None)
    return subset_request(whole, *map(np.flatnonzero, masks)), factor


def _of_survey(source: Source, id: str, axes: int | None, is_exact: bool) -> tuple[Request, int]:
    survey, factor = source.survey, 1
    if is_exact and survey.weights is not None and not _fit_in_json(survey.weights):
        weights, factor = over_common_denominator(survey.weights)
        survey = replace(survey, weights=weights)
    return survey_request(id, survey, axes), factor


REQUEST_MAKERS = {"simple": _of_table, "subset": _of_subset, "multiple": _of_survey}


def _fit_in_json(amounts: Array) -> bool:
    """Whether every entry or weight keeps its exact value as a JSON number."""
    flat = amounts.ravel()
    try:
        return list(map(exact, json_numbers(flat))) == list(map(exact, flat.tolist()))
    except LimitError:  # a fraction is past the range of float64
        return False
