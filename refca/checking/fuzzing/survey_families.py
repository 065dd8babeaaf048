"""Strategies that draw a request for multiple CA."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

from refca.checking.suite.requests import Request, records_request
from refca.errors import InputError
from refca.tables.survey import Category

Records = list[list[Category]]
Options = dict[str, Any]  # those of `records_request`

LETTERS = "abcde"  # the same in every variable, so that names are shared

# The records of a survey.


def _random(
    draw: st.DrawFn, individuals: tuple[int, int], variables: tuple[int, int], gaps: bool = False
) -> Records:
    """Each size is drawn between two bounds. The answers are a few letters, and maybe gaps."""
    generator = np.random.RandomState(draw(st.integers(0, 2**32 - 1)))
    size = draw(st.integers(*individuals))
    columns = []
    for _ in range(draw(st.integers(*variables))):
        categories: list[Category] = list(LETTERS[: generator.randint(2, 5)])
        if gaps:
            categories.append(None)
        columns.append([categories[k] for k in generator.randint(len(categories), size=size)])
    return list(map(list, zip(*columns, strict=True)))


def _ordinary(draw: st.DrawFn) -> Records:
    return _random(draw, individuals=(5, 20), variables=(2, 5))


def _with_gaps(draw: st.DrawFn) -> Records:
    return _random(draw, individuals=(6, 20), variables=(2, 4), gaps=True)


def _wide(draw: st.DrawFn) -> Records:
    return _random(draw, individuals=(2, 6), variables=(3, 7))


def _flat(draw: st.DrawFn) -> Records:
    return _random(draw, individuals=(60, 120), variables=(10, 14))


def _crowd(draw: st.DrawFn) -> Records:
    """Its counts pass 255, and so do not fit in a byte."""
    return _random(draw, individuals=(1100, 1500), variables=(2, 3))


def _balanced(draw: st.DrawFn) -> Records:
    """Every combination once, where each λ is 1/Q, and a few of them again."""
    sizes = draw(st.lists(st.integers(2, 3), min_size=2, max_size=3))
    every: Records = list(map(list, product(*(LETTERS[:size] for size in sizes))))
    return draw(st.permutations(every)) + draw(st.lists(st.sampled_from(every), max_size=3))


def _repeated(draw: st.DrawFn) -> Records:
    """A variable comes twice, which gives null axes."""
    records = _random(draw, individuals=(5, 15), variables=(1, 3))
    return [[*record, record[0]] for record in records]


def _disconnected(draw: st.DrawFn) -> Records:
    records = _ordinary(draw)
    return records + [["z"] * len(records[0])] * draw(st.integers(1, 3))


def _constant(draw: st.DrawFn) -> Records:
    return [[*record, "a"] for record in _ordinary(draw)]


# What else a request may have.


def _one_each(draw: st.DrawFn, records: Records, values: st.SearchStrategy[Any]) -> list[Any]:
    return draw(st.lists(values, min_size=len(records), max_size=len(records)))


def _weights(draw: st.DrawFn, records: Records) -> Options:
    counts = st.integers(0, 9)
    return {"weights": _one_each(draw, records, counts | counts.map(lambda count: count / 10))}


def _uneven_weights(draw: st.DrawFn, records: Records) -> Options:
    return {"weights": _one_each(draw, records, st.integers(0, 9).map(lambda power: 10**power))}


def _exclusions(draw: st.DrawFn, records: Records) -> Options:
    chosen = [[chr(ord("A") + q), answer] for record in records for q, answer in enumerate(record)]
    return {"excluded": draw(st.lists(st.sampled_from(chosen), min_size=1, max_size=3))}


def _fewer_axes(draw: st.DrawFn, records: Records) -> Options:
    return {"axes": draw(st.integers(1, 3))}


def _individuals(draw: st.DrawFn, records: Records) -> Options:
    """Some of their answers are unseen."""
    record = st.tuples(*[st.sampled_from(LETTERS)] * len(records[0]))
    return {"extra": draw(st.lists(record | st.sampled_from(records), min_size=1, max_size=3))}


def _variables(draw: st.DrawFn, records: Records) -> Options:
    answers = st.sampled_from(["u", "v", "a", None])
    return {
        "groups": {name: _one_each(draw, records, answers) for name in "ST"},
        "numbers": {"X": _one_each(draw, records, st.integers(-50, 50))},
    }


@st.composite
def _survey(
    draw: st.DrawFn,
    records_of: Callable[[st.DrawFn], Records],
    *features: Callable[[st.DrawFn, Records], Options],
) -> Request:
    """It has the first of the features, and any of the others."""
    records = records_of(draw)
    options: Options = {}
    for k, feature in enumerate(features):
        if k == 0 or draw(st.booleans()):
            options |= feature(draw, records)
    try:
        return records_request("", records, **options)
    except InputError:  # nothing is left to analyse
        reject()


FAMILIES = {
    "multiple-answers": _survey(_ordinary),
    "multiple-weights": _survey(_ordinary, _weights, _fewer_axes),
    "multiple-excluded": _survey(_ordinary, _exclusions, _weights),
    "multiple-axes": _survey(_ordinary, _fewer_axes),
    "multiple-missing": _survey(_with_gaps, _fewer_axes, _exclusions),
    "multiple-individuals": _survey(_ordinary, _individuals, _weights, _exclusions),
    "multiple-variables": _survey(_ordinary, _variables, _weights, _exclusions),
    "multiple-ties": _survey(_balanced),
    "multiple-wide": _survey(_wide),
    "multiple-rank": _survey(_repeated),
    "multiple-blocks": _survey(_disconnected),
    "multiple-constant": _survey(_constant),
    "multiple-masses": _survey(_ordinary, _uneven_weights),
    "multiple-flat": _survey(_flat, _fewer_axes),
    "multiple-crowd": _survey(_crowd, _fewer_axes),
}
