"""Every invariant on every back-end, and the back-ends against each other and a third witness."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refca import analyze, strategies
from refca.invariants import check
from refca.results.floats import as_floats
from refca.results.methods import SIMPLE
from refca.verification.agreement import agreement
from tests.witness import assert_agrees_with_definitions

METHODS = {
    "exact": analyze,
    "svd": partial(analyze, backend="float", solver="svd"),
    "eigen": partial(analyze, backend="float", solver="eigen"),
}
each_family = pytest.mark.parametrize("family", strategies.FAMILIES, ids=lambda f: f.__name__)


@pytest.mark.clause(
    "T1", "T2", "T3", "T4", "T5", "T6", "T7", "T8", "T9", "T10", "T11", "T12", "T13"
)
@pytest.mark.parametrize("method", METHODS)
@each_family
@given(data=st.data())
def test_every_invariant_holds(method, family, data):
    verdicts = check(METHODS[method](data.draw(family())), METHODS[method])
    assert [invariant.name for invariant, holds in verdicts.items() if not holds] == []


@pytest.mark.clause("A2", "D11", "D12")
@each_family
@given(data=st.data())
def test_the_back_ends_agree_within_the_bound_signs_included(family, data):
    table = data.draw(family())
    n, p = len(table), len(table[0])
    more = st.integers(1, 9)
    table = [[*row, data.draw(more)] for row in table] + [[data.draw(more) for _ in range(p + 1)]]
    extra = {"supplementary_rows": [n], "supplementary_columns": [p]}
    exact = analyze(table, **extra)
    for solver in "svd", "eigen":
        found = agreement(exact, METHODS[solver](table, **extra))
        assert [one.quantity for one in found if not one.within_bound] == []


@pytest.mark.clause("A1", "D7", "D8", "D9", "D12")
@each_family
@given(data=st.data())
def test_the_exact_back_end_agrees_with_a_plain_svd(family, data):
    table = data.draw(family())
    assert_agrees_with_definitions(analyze(table))


@pytest.mark.parametrize("method", METHODS)
@given(table=strategies.tables(), axes=st.integers(1, 3))
def test_keeping_fewer_axes_changes_none_of_the_rest(method, table, axes):
    full, cut = METHODS[method](table), METHODS[method](table, axes=axes)
    assert len(cut.eigenvalues) == min(axes, full.rank)
    assert cut.rank == full.rank
    for quantity in SIMPLE.vocabulary.values():
        if quantity.is_by_axis:
            got, right = as_floats(quantity.of(cut)), as_floats(quantity.of(full))[..., :axes]
            np.testing.assert_allclose(got, right, rtol=1e-12, err_msg=quantity.path)
    assert all(check(cut, METHODS[method]).values())


@pytest.mark.clause("D14")
@pytest.mark.parametrize("method", ["svd", "eigen"])
def test_the_test_of_a_small_axis_keeps_its_digits_when_later_axes_are_cut(method):
    light, heavy = np.eye(3, 5, dtype=int) + 1, (np.eye(2, 5, 3, dtype=int) + 1) * 10**12
    table = np.vstack([light, heavy])
    right = analyze(table).as_float().axis_p_values[2]
    assert METHODS[method](table, axes=2).axis_p_values[2] == pytest.approx(right, rel=1e-9)
