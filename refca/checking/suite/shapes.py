"""What a case must satisfy that a schema cannot say: that its lists fit its table."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from refca.checking.rule.reply import read_reply
from refca.checking.suite.requests import Request, filled_points, method_of
from refca.results.quantities import AXES


def flaws_of_shape(case: dict[str, Any]) -> Iterator[str]:
    """Each flaw, with its place. One may cause others, so only the first can be relied on."""
    request, expected = case["request"], case["expected"]
    yield from _of_request(request, is_valid=expected is not None)
    if expected is not None:
        yield from _of_expected(request, expected)
        rank = len(expected["eigenvalues"])
        grouped = [axis for group in case["tolerances"]["groups"] for axis in group["axes"]]
        if grouped != list(range(1, rank + 1)):
            yield f"tolerances.groups should list the axes from 1 to {rank}, in order"


def _of_request(request: Request, is_valid: bool) -> Iterator[str]:
    n, p = len(request["row_labels"]), len(request["column_labels"])
    if len(request["table"]) != n:
        yield f"request.table should have a row for each of the {n} row labels"
    for name, length in ("table", p), ("supplementary_rows", p), ("supplementary_columns", n):
        for k, entries in enumerate(request[name]):
            if len(entries) != length:
                yield f"request.{name}[{k}] should have {length} entries"
            if is_valid and min(entries) < 0:
                yield f"request.{name}[{k}] has a negative entry, so expected should be null"


def _of_expected(request: Request, expected: dict[str, Any]) -> Iterator[str]:
    reply, vocabulary = read_reply(request, expected), method_of(request).vocabulary
    for path, problem in reply.misshapen.items():
        yield f"expected.{path}: {problem}"
    for part, is_filled in filled_points(request).items():
        if is_filled.any() and part not in expected:
            yield f"expected.{part} is missing"
        for name, values in expected.get(part, {}).items():
            if len(values) != is_filled.sum():
                yield f"expected.{part}.{name} should leave out the empty points"
    rank, kept = len(expected["eigenvalues"]), reply.values["rows.standard"].shape[1]
    for path, values in reply.values.items():
        count = rank if vocabulary[path].dimensions == (AXES,) else min(kept, rank)
        if vocabulary[path].is_by_axis and values.shape[-1] != count:
            yield f"expected.{path} should have {count} axes"
        if np.isinf(values).any():
            yield f"expected.{path} has a value past the range of float64"
    if rank > int(reply.values["rank"]):
        yield "expected.eigenvalues should have no more axes than expected.rank"
    if min(kept, rank) < min(request["axes"], int(reply.values["rank"])):
        yield "expected.rows.standard should have every axis that the request asks for"
