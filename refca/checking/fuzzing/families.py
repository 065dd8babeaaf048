"""For each family of the suite, a strategy that draws a request."""

import numpy as np
from hypothesis import strategies as st

from refca import strategies
from refca.checking.suite.requests import Request, plain_request
from refca.strategies import Rows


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
    shape = draw(st.integers(*rows)), draw(st.integers(*columns))
    counts = np.random.RandomState(draw(st.integers(0, 2**32 - 1))).poisson(9, shape) + 1
    return list(counts.tolist())


@st.composite
def _supplementary(draw: st.DrawFn) -> Request:
    table = draw(strategies.ordinary() | strategies.tied() | strategies.low_rank())
    counts = draw(st.sampled_from([(1, 0), (0, 1), (2, 0), (0, 2), (1, 1)]))
    rows, columns = (
        [
            draw(st.lists(st.integers(0, 9), min_size=size, max_size=size).filter(any))
            for _ in range(count)
        ]
        for size, count in zip((len(table[0]), len(table)), counts, strict=True)
    )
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
    table = np.array(draw(strategies.low_rank())) * 10 ** draw(st.integers(0, 6))
    table[0, 0] += 1
    return plain_request("", table.tolist())


FAMILIES = {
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
