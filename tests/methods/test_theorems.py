"""The theorems of subset and multiple analysis, on both back-ends, and those against each other."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refca import analyze, analyze_multiple, strategies
from refca.floating import route
from refca.invariants import check
from refca.results.methods import MULTIPLE
from refca.verification.agreement import agreement
from tests.invariants.test_each_can_fail import Corrupted, nudged

OF_SURVEYS = pytest.mark.clause("M9", "M10", "M11", "M12", "M13", "M14", "M15", "M16", "M17")


def faults(analysis, arguments, axes):
    exact = analysis(**arguments, axes=axes and axes + 1)
    found = [each.name for each, holds in check(exact).items() if not holds]
    for solver in "svd", "eigen":
        result = analysis(**arguments, backend="float", solver=solver, axes=axes)
        verdicts = check(result, solver=solver)
        found += [(solver, each.name) for each, holds in verdicts.items() if not holds]
        found += [
            (solver, one.quantity) for one in agreement(exact, result, axes) if not one.within_bound
        ]
    return found


@pytest.mark.clause("S2", "S3", "S4")
@pytest.mark.parametrize("axes", [None, 1])
@given(strategies.subsets())
def test_on_any_subset(axes, arguments):
    assert faults(analyze, arguments, axes) == []


@OF_SURVEYS
@pytest.mark.parametrize("family", strategies.SURVEY_FAMILIES, ids=lambda family: family.__name__)
@given(data=st.data(), axes=st.sampled_from([None, 1, 2]), as_answers=st.booleans())
def test_on_any_survey(family, data, axes, as_answers):
    """With `as_answers`, floats take the route of a large survey."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(route, "SMALL_CELLS", 0 if as_answers else route.SMALL_CELLS)
        assert faults(analyze_multiple, data.draw(strategies.surveys(family)), axes) == []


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
