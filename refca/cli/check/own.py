"""The user's own data as a request, for the method that the options choose."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from refca.checking.suite.requests import Request, labelled_request, subset_request, survey_request
from refca.checking.suite.requests.data import json_numbers, require_in_range
from refca.cli.source import Source
from refca.errors import LimitError
from refca.methods import subset
from refca.tables.entries import Array, over_common_denominator
from refca.tables.table import Table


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
    if is_exact:  # a supplementary point counts only by its profile, so its factor is not kept
        table, factor = _table_for_json(table)
        rows, columns = _table_for_json(rows)[0], _table_for_json(columns)[0]
    return labelled_request(id, table, rows, columns, axes), factor


def _of_subset(source: Source, id: str, axes: int | None, is_exact: bool) -> tuple[Request, int]:
    whole, factor = _of_table(source, id, axes, is_exact)
    masks = subset.masks(source.parts[0], source.subset_row or None, source.subset_column or None)
    return subset_request(whole, *map(np.flatnonzero, masks)), factor


def _of_survey(source: Source, id: str, axes: int | None, is_exact: bool) -> tuple[Request, int]:
    survey, factor = source.survey, 1
    if is_exact and survey.weights is not None:
        weights, factor = _for_json(survey.weights)
        survey = replace(survey, weights=weights)
    if is_exact:  # a factor changes no correlation, so that of a number is not kept
        numbers: dict[str, Array] = {
            name: np.ma.masked_array(_for_json(np.ma.getdata(values))[0], np.ma.getmask(values))
            for name, values in survey.supplementary_numbers.items()
        }
        survey = replace(survey, supplementary_numbers=numbers)
    return survey_request(id, survey, axes), factor


REQUEST_MAKERS = {"simple": _of_table, "subset": _of_subset, "multiple": _of_survey}


def _table_for_json(table: Table) -> tuple[Table, int]:
    entries, factor = _for_json(table.dense().entries)
    return replace(table, entries=entries), factor


def _for_json(numbers: Array) -> tuple[Array, int]:
    """The numbers and 1 if JSON holds them exactly, or else whole multiples and their factor."""
    whole, factor = over_common_denominator(numbers)
    with suppress(LimitError):  # a fraction is past the range of float64
        written = np.array(json_numbers(numbers.ravel()), dtype=object)
        whole_written, factor_written = over_common_denominator(written)
        if np.array_equal(
            whole_written.astype(object) * factor, whole.ravel().astype(object) * factor_written
        ):
            return numbers, 1
    return whole, factor
