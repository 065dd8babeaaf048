"""For each family of the suite, a strategy that draws a request."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import assume, reject
from hypothesis import strategies as st

from refca import strategies
from refca.checking.suite.requests import (
    Request,
    data_of,
    plain_request,
    records_request,
    subset_request,
)
from refca.errors import InputError
from refca.results.quantities import SIDES
from refca.strategies import Records, Rows

# Tables


def _plain(tables: st.SearchStrategy[Rows]) -> st.SearchStrategy[Request]:
    return tables.map(lambda table: plain_request("", table))


@st.composite
def _fewer_axes(draw: st.DrawFn) -> Request:
    table = _noise(draw, (3, 10), (3, 10))
    return plain_request("", table, draw(st.integers(1, min(len(table), len(table[0])) - 2)))


@st.composite
def _flat(draw: st.DrawFn) -> Request:
    """Many close eigenvalues, of which few are asked for."""
    table = _noise(draw, (30, 120), (20, 50))
    turned = list(map(list, zip(*table, strict=True)))
    return plain_request("", draw(st.sampled_from([table, turned])), draw(st.integers(1, 3)))


def _noise(draw: st.DrawFn, rows: tuple[int, int], columns: tuple[int, int]) -> Rows:
    """A table of Poisson counts, with each size drawn between two bounds."""
    shape = draw(st.integers(*rows)), draw(st.integers(*columns))
    counts = np.random.RandomState(draw(st.integers(0, 2**32 - 1))).poisson(9, shape) + 1
    return list(counts.tolist())


@st.composite
def _supplementary(draw: st.DrawFn) -> Request:
    """A table with one or two supplementary points."""
    table = draw(strategies.ordinary() | strategies.tied() | strategies.low_rank())
    row_count, column_count = draw(st.sampled_from([(1, 0), (0, 1), (2, 0), (0, 2), (1, 1)]))

    def point(size: int) -> list[int]:
        return draw(st.lists(st.integers(0, 9), min_size=size, max_size=size).filter(any))

    rows = [point(len(table[0])) for _ in range(row_count)]
    columns = [point(len(table)) for _ in range(column_count)]
    return plain_request("", table, None, rows, columns)


@st.composite
def _empty(draw: st.DrawFn) -> Request:
    table = np.array(draw(strategies.ordinary()))
    for side in draw(st.sampled_from([[0], [1], [0, 1]])):
        table = np.insert(table, draw(st.integers(0, table.shape[side])), 0, side)
    return plain_request("", table.tolist())


@st.composite
def _negative(draw: st.DrawFn) -> Request:
    table = draw(strategies.ordinary())
    row = table[draw(st.integers(0, len(table) - 1))]
    row[draw(st.integers(0, len(row) - 1))] = draw(st.sampled_from([-1, -7, -0.5, -1e-9]))
    return plain_request("", table)


@st.composite
def _small_axis(draw: st.DrawFn) -> Request:
    """A table of low rank with one more count, which adds a small axis."""
    table = np.array(draw(strategies.low_rank())) * 10 ** draw(st.integers(0, 6))
    table[0, 0] += 1
    return plain_request("", table.tolist())


_OF_TABLES = {
    "counts": _plain(strategies.ordinary()),
    "flat": _flat(),
    "supplementary": _supplementary(),
    "axes": _fewer_axes(),
    "empty": _empty(),
    "negative": _negative(),
    "ties": _plain(strategies.tied() | strategies.nearly_tied()),
    "blocks": _plain(strategies.disconnected()),
    "rank": _plain(strategies.low_rank()),
    "independent": _plain(strategies.independent()),
    "centroid": _plain(strategies.with_centroid()),
    "near-independence": _plain(strategies.nearly_independent()),
    "small-axis": _small_axis(),
    "masses": _plain(strategies.uneven_masses()),
    "large": _plain(strategies.huge()),
    "tiny": _plain(strategies.decimal()),
}


# Subsets


@st.composite
def _subset(draw: st.DrawFn, family: str) -> Request:
    """A table of the family, with some rows or columns left out of the subset."""
    whole = draw(_OF_TABLES[family])
    positions = [set(range(size)) for size in np.shape(whole["table"])]
    for side in draw(st.sampled_from([[1], [0], [0, 1]])):
        every = sorted(positions[side])
        positions[side] -= draw(st.sets(st.sampled_from(every), min_size=1, max_size=every[-1]))
    request = subset_request(whole, *positions)
    assume(all(data_of(request).points[side].any() for side in SIDES))
    return request


_OF_SUBSETS = {
    f"subset-{family}": _subset(family)
    for family in (
        *("counts", "supplementary", "axes", "empty", "ties"),
        *("blocks", "rank", "masses", "large"),
    )
}

# Surveys. Each feature draws some options of `records_request` for the given records.

Options = dict[str, Any]


def _one_each[T](draw: st.DrawFn, records: Records, values: st.SearchStrategy[T]) -> list[T]:
    """One value for each individual."""
    return draw(st.lists(values, min_size=len(records), max_size=len(records)))


def _weights(draw: st.DrawFn, records: Records) -> Options:
    counts = st.integers(0, 9)
    return {"weights": _one_each(draw, records, counts | counts.map(lambda count: count / 10))}


def _uneven_weights(draw: st.DrawFn, records: Records) -> Options:
    return {"weights": _one_each(draw, records, st.integers(0, 9).map(lambda power: 10**power))}


def _exclusions(draw: st.DrawFn, records: Records) -> Options:
    chosen = [[chr(ord("A") + q), answer] for record in records for q, answer in enumerate(record)]
    return {"excluded": draw(st.lists(st.sampled_from(chosen), min_size=1, max_size=3))}


def _few_axes(draw: st.DrawFn, records: Records) -> Options:
    """The option that asks for only the first one to three axes."""
    return {"axes": draw(st.integers(1, 3))}


def _individuals(draw: st.DrawFn, records: Records) -> Options:
    """Supplementary individuals, some of whose answers no active individual gave."""
    record = st.tuples(*[st.sampled_from(strategies.LETTERS)] * len(records[0]))
    return {"extra": draw(st.lists(record | st.sampled_from(records), min_size=1, max_size=3))}


def _variables(draw: st.DrawFn, records: Records) -> Options:
    """Two supplementary variables, and a supplementary number."""
    answers = st.sampled_from(["u", "v", "a", None])
    return {
        "groups": {name: _one_each(draw, records, answers) for name in "ST"},
        "numbers": {"X": _one_each(draw, records, st.integers(-50, 50))},
    }


@st.composite
def _survey(
    draw: st.DrawFn,
    family: st.SearchStrategy[Records],
    *features: Callable[[st.DrawFn, Records], Options],
) -> Request:
    """The request for a survey of the family, with the first feature and any of the others."""
    records = draw(family)
    options: Options = {}
    for k, feature in enumerate(features):
        if k == 0 or draw(st.booleans()):
            options |= feature(draw, records)
    try:
        return records_request("", records, **options)
    except InputError:  # nothing is left to analyse
        reject()


_ORDINARY = strategies.ordinary_answers()
_OF_SURVEYS = {
    "multiple-answers": _survey(_ORDINARY),
    "multiple-weights": _survey(_ORDINARY, _weights, _few_axes),
    "multiple-excluded": _survey(_ORDINARY, _exclusions, _weights),
    "multiple-axes": _survey(_ORDINARY, _few_axes),
    "multiple-missing": _survey(strategies.with_gaps(), _few_axes, _exclusions),
    "multiple-individuals": _survey(_ORDINARY, _individuals, _weights, _exclusions),
    "multiple-variables": _survey(_ORDINARY, _variables, _weights, _exclusions),
    "multiple-ties": _survey(strategies.balanced()),
    "multiple-wide": _survey(strategies.few_individuals()),
    "multiple-rank": _survey(strategies.with_repeated_variable()),
    "multiple-blocks": _survey(strategies.disconnected_answers()),
    "multiple-constant": _survey(strategies.with_constant_variable()),
    "multiple-masses": _survey(_ORDINARY, _uneven_weights),
    "multiple-flat": _survey(strategies.answers((60, 120), (10, 14)), _few_axes),
    # The counts pass 255, and so do not fit in a byte.
    "multiple-crowd": _survey(strategies.answers((1100, 1500), (2, 3)), _few_axes),
}

FAMILIES = {"simple": _OF_TABLES, "subset": _OF_SUBSETS, "multiple": _OF_SURVEYS}
