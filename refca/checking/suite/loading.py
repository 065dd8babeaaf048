"""Finding cases by level and id, and reading those that users saved."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np

from refca.checking.suite.case import FORMAT, LEVELS, Case
from refca.checking.suite.json_files import FOLDER, read_json
from refca.checking.suite.reply import read_reply
from refca.checking.suite.requests import RequestData, data_of
from refca.errors import InputError, require_choice
from refca.results.methods import METHODS
from refca.results.quantities import AXES

DEFAULT_METHODS = ("simple",)  # an adapter gets no other kind of request unless it is asked for


def suite(
    levels: Sequence[str] = (), ids: Sequence[str] = (), methods: Sequence[str] = ()
) -> list[Case]:
    """The stored cases of some methods and levels, or those whose ids match some patterns.

    A pattern that ends in .json names a file that holds a case.
    """
    for level in levels:
        require_choice("a level", level, LEVELS)
    stored = set(stored_ids().values())
    # The suite's own files are held to their schema by refca's tests, and not again on each run.
    paths = case_files(ids, chosen_methods(methods))
    found = [_stored(path) if path in stored else load_case(path) for path in paths]
    cases = [case for case in found if not levels or case.level in levels]
    if not cases:
        raise InputError("no case matches both the levels and the ids that were asked for")
    if twice := [id for id, count in Counter(case.id for case in cases).items() if count > 1]:
        raise InputError(f"two cases have the id {twice[0]!r}: change the id in one of them")
    return sorted(cases, key=lambda case: (case.level, case.id))


def chosen_methods(methods: Sequence[str]) -> list[str]:
    """The names of the methods to check, validated; by default, simple CA alone."""
    for method in methods:
        require_choice("a method", method, METHODS)
    return list(dict.fromkeys(methods or DEFAULT_METHODS))


def stored_ids() -> dict[str, Path]:
    """The file of each case of the suite, by its id."""
    paths = sorted(FOLDER.glob("cases/*/*.json"))
    return {f"{path.parent.name}/{path.stem}": path for path in paths}


def case_files(ids: Sequence[str], methods: Sequence[str] = tuple(METHODS)) -> list[Path]:
    """The files of the cases that match the patterns, within `methods` if any match there."""
    stored = stored_ids()
    paths = []
    for pattern in ids or ["*"]:
        matches = [path for id, path in stored.items() if fnmatchcase(id, pattern)]
        if not matches and not pattern.endswith(".json"):
            raise InputError(f"no case has an id like {pattern!r}; --list shows them")
        of_methods = [path for path in matches if _method_of(path) in methods]
        paths += of_methods or matches or [Path(pattern)]
    return list(dict.fromkeys(paths))


def _method_of(stored: Path) -> str:
    """The folder of a stored case is named after its method, unless that is simple CA."""
    return stored.parent.name if stored.parent.name in METHODS else "simple"


def load_case(path: Path) -> Case:
    """Read and validate a case that a user saved, and may have edited."""
    fields = read_json(path, "case", FORMAT)
    if flaw := next(_shape_flaws(fields), None):
        raise InputError(f"{path} is no case file: {flaw}")
    return Case(**fields)


def _stored(path: Path) -> Case:
    fields = json.loads(path.read_bytes())
    del fields["format"]
    return Case(**fields)


def _shape_flaws(case: dict[str, Any]) -> Iterator[str]:
    """Where the lists of a case do not fit its table. Only the first flaw is reliable."""
    data, expected = data_of(case["request"]), case["expected"]
    yield from data.flaws(is_valid=expected is not None)
    if expected is not None:
        yield from _flaws_of_expected(data, expected)
        rank = len(expected["eigenvalues"])
        grouped = [axis for group in case["tolerances"]["groups"] for axis in group["axes"]]
        if grouped != list(range(1, rank + 1)):
            yield f"tolerances.groups should list the axes from 1 to {rank}, in order"


def _flaws_of_expected(data: RequestData, expected: dict[str, Any]) -> Iterator[str]:
    """Where the expected values do not have the points and the axes of the request."""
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
