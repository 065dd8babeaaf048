"""What a case must satisfy that a schema cannot say: that its lists fit its table."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from refca.checking.rule.reply import read_reply
from refca.checking.suite.requests import Data, data_of
from refca.results.quantities import AXES


def flaws_of_shape(case: dict[str, Any]) -> Iterator[str]:
    """Each flaw, with its place. One may cause others, so only the first can be relied on."""
    data, expected = data_of(case["request"]), case["expected"]
    yield from data.flaws(is_valid=expected is not None)
    if expected is not None:
        yield from _of_expected(data, expected)
        rank = len(expected["eigenvalues"])
        grouped = [axis for group in case["tolerances"]["groups"] for axis in group["axes"]]
        if grouped != list(range(1, rank + 1)):
            yield f"tolerances.groups should list the axes from 1 to {rank}, in order"


def _of_expected(data: Data, expected: dict[str, Any]) -> Iterator[str]:
    reply, vocabulary = read_reply(data, expected), data.method.vocabulary
    for path, problem in reply.misshapen.items():
        yield f"expected.{path}: {problem}"
    for part, is_filled in data.points.items():
        if is_filled.any() and part not in expected:
            yield f"expected.{part} is missing"
        for name, values in expected.get(part, {}).items():
            if len(values) != is_filled.sum():
                yield f"expected.{part}.{name} should leave out the empty points"
    rank, kept = len(expected["eigenvalues"]), reply.values["rows.standard"].shape[1]
    for path, values in reply.values.items():
        count = rank if vocabulary[path].dimensions == (AXES,) else min(kept, rank)
        if vocabulary[path].is_adjusted:
            count = min(count, len(expected["adjusted"]["eigenvalues"]))
        if vocabulary[path].is_by_axis and values.shape[-1] != count:
            yield f"expected.{path} should have {count} axes"
        if np.isinf(values).any():
            yield f"expected.{path} has a value past the range of float64"
    if rank > int(reply.values["rank"]):
        yield "expected.eigenvalues should have no more axes than expected.rank"
    if min(kept, rank) < min(data.request["axes"], int(reply.values["rank"])):
        yield "expected.rows.standard should have every axis that the request asks for"
