"""The requests that are a step smaller than a given one."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from refca.checking.suite.requests import Request, plain_request, records_request, subset_request
from refca.checking.suite.requests.surveys import SurveyData
from refca.errors import InputError


def smaller(request: Request) -> Iterator[Request]:
    """Those with fewer points first, and then those with plainer entries."""
    return _surveys(request) if "records" in request else _tables(request)


def _tables(request: Request) -> Iterator[Request]:
    table = np.array(request["table"], dtype=object)
    n, p = table.shape
    rows = np.array(request["supplementary_rows"], dtype=object).reshape(-1, p)
    columns = np.array(request["supplementary_columns"], dtype=object).reshape(-1, n)

    def of(table: Any, rows: Any, columns: Any, i: Any = range(n), j: Any = range(p)) -> Request:
        """With the rows i and the columns j of the table."""
        points = rows[:, j].tolist(), columns[:, i].tolist()
        whole = plain_request(request["id"], table[np.ix_(i, j)].tolist(), request["axes"], *points)
        if "subset_rows" not in request:
            return whole
        masks = np.isin(i, request["subset_rows"]), np.isin(j, request["subset_columns"])
        return subset_request(whole, *map(np.flatnonzero, masks))

    yield from (of(table, rows[kept], columns) for kept in fewer(len(rows), 0))
    yield from (of(table, rows, columns[kept]) for kept in fewer(len(columns), 0))
    by_rows = [(kept, list(range(p))) for kept in fewer(n, 2)]
    by_columns = [(list(range(n)), kept) for kept in fewer(p, 2)]
    for i, j in sorted(by_rows + by_columns, key=lambda each: len(each[0]) * len(each[1])):
        if (part := of(table, rows, columns, i, j))["axes"]:  # or else no subset is left
            yield part
    yield from (of(plainer, rows, columns) for plainer in _plainer(table))


def _surveys(request: Request) -> Iterator[Request]:
    parts = {key: request[key] for key in ("records", "variables", "weights", "excluded", "axes")}
    parts["extra"] = request["supplementary_records"]
    parts["groups"] = {x["name"]: x["answers"] for x in request.get("supplementary_variables", ())}
    parts["numbers"] = {x["name"]: x["values"] for x in SurveyData(request).numbers}
    for changes in _changes_to_survey(parts):
        with suppress(InputError):  # too little of the survey is left
            yield records_request(request["id"], **parts | changes)


def _changes_to_survey(parts: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """`parts` are the arguments of `records_request`."""
    for key in "groups", "numbers", "weights":
        if parts[key]:
            yield {key: None}
    for key in "extra", "excluded":
        yield from ({key: _taken(parts[key], kept)} for kept in fewer(len(parts[key]), 0))
    for kept in fewer(len(parts["records"]), 2):
        changes = {key: _taken(parts[key], kept) for key in ("records", "weights") if parts[key]}
        yield changes | {
            key: {name: _taken(values, kept) for name, values in parts[key].items()}
            for key in ("groups", "numbers")
        }
    for kept in fewer(len(parts["variables"]), 2):
        yield {"variables": _taken(parts["variables"], kept)} | {
            key: [_taken(record, kept) for record in parts[key]] for key in ("records", "extra")
        }
    if parts["weights"]:
        weights = np.array(parts["weights"], dtype=object)
        yield from ({"weights": plainer.tolist()} for plainer in _plainer(weights))


def _taken(values: list[Any], positions: list[int]) -> list[Any]:
    return [values[k] for k in positions]


def fewer(size: int, least: int) -> Iterator[list[int]]:
    """The positions that are left without each half of them, then each quarter, and so on.

    >>> list(fewer(4, 2))
    [[2, 3], [0, 1], [1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]
    """
    gap = min(size - least, (size + 1) // 2)
    while gap > 0:
        for start in range(0, size, gap):
            yield [k for k in range(size) if not start <= k < start + gap]
        gap //= 2


def _plainer(table: Any) -> Iterator[Any]:
    if float in map(type, table.flat):
        yield np.frompyfunc(round, 1, 1)(table / abs(table).max() * 9)
        return
    for divisor in 1000, 10, 2:
        if abs(table).max() >= divisor:
            yield np.sign(table) * -(-abs(table) // divisor)  # rounded up, so that none vanishes
    for place, entry in np.ndenumerate(table):
        for value in dict.fromkeys([1, entry // 2]):
            if 0 < value < entry:
                changed = table.copy()
                changed[place] = value
                yield changed
