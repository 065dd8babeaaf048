"""Strategies that draw a request for subset CA: a part of a table of some family."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from refca.checking.fuzzing import families
from refca.checking.suite.requests import Request, data_of, subset_request
from refca.results.quantities import SIDES


@st.composite
def _part(draw: st.DrawFn, family: str) -> Request:
    whole = draw(families.FAMILIES[family])
    positions = [set(range(size)) for size in np.shape(whole["table"])]
    for side in draw(st.sampled_from([[1], [0], [0, 1]])):
        every = sorted(positions[side])
        positions[side] -= draw(st.sets(st.sampled_from(every), min_size=1, max_size=every[-1]))
    request = subset_request(whole, *positions)
    assume(all(data_of(request).points[side].any() for side in SIDES))
    return request


_OF_TABLES = "counts", "supplementary", "axes", "empty", "ties", "blocks", "rank", "masses", "large"
FAMILIES = {f"subset-{family}": _part(family) for family in _OF_TABLES}
