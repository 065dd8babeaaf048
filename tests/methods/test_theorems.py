"""The theorems of multiple analysis notice a slight error in any quantity of a survey."""

import numpy as np
import pytest

from refca import analyze_multiple
from refca.invariants import check
from refca.results.methods import MULTIPLE
from tests.invariants.test_each_can_fail import Corrupted, nudged

DRAW = np.random.RandomState(3)
SURVEY = {name: DRAW.randint(1, 4, 30) for name in "ABCSTXY"}
PARTS = {"supplementary_variables": ["S", "T"], "supplementary_numbers": ["X", "Y"]}


@pytest.mark.parametrize("backend", ["exact", "float"])
@pytest.mark.parametrize("path", [q.path for q in MULTIPLE.quantities if q.clause[0] == "M"])
def test_a_slight_error_in_any_new_quantity_breaks_a_theorem(backend, path):
    result = analyze_multiple(SURVEY, backend=backend, **PARTS)

    class Wrong(Corrupted):
        __class__ = type(result)

    assert not all(check(Wrong(result, path, nudged(backend))).values())
