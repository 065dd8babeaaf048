"""Small hard data: the theorems, the back-ends against each other and the witness, and relations.

Each table or survey is drawn once and gets every check. Both float solvers are asked for by name,
and the relations also run on the default choice, which is Jacobi's SVD at this size.
"""

from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refca import analyze, analyze_multiple, strategies
from refca.floating import route
from refca.invariants import check
from refca.results.floats import as_floats
from refca.verification.agreement import agreement
from tests.properties import relations
from tests.properties.structures import SEEDS, each, examples
from tests.witness import Witness, assert_agrees_with_definitions, assert_within_the_float_bound

WAYS = {}, {"backend": "float", "solver": "svd"}, {"backend": "float", "solver": "eigen"}


def broken(result, way):
    verdicts = check(result, solver=way.get("solver", "auto"))
    return [invariant.name for invariant, holds in verdicts.items() if not holds]


def checked_results(analysis, axes=None):
    """The result of each of the WAYS, once it is held to the theorems and to the others."""
    exact = analysis(axes=axes and axes + 1)
    witness, results = Witness(exact.problem), [exact]
    assert broken(exact, {}) == []
    assert_agrees_with_definitions(exact, witness=witness)
    for way in WAYS[1:]:
        results.append(result := analysis(axes=axes, **way))
        assert broken(result, way) == []
        assert [
            one.quantity for one in agreement(exact, result, axes) if not one.within_bound
        ] == []
        assert_within_the_float_bound(result, witness, axes)
    return results


def as_case(table, subset=None):
    counts = np.array([[Fraction(str(entry)) for entry in row] for row in table])
    is_short = all(entry.denominator == 1 and entry < 2**40 for entry in counts.flat)
    return relations.Case(counts.astype(int) if is_short else counts, subset=subset)


def assert_a_relation(data, case):
    relation = data.draw(st.sampled_from(relations.OF_TABLES))
    way = data.draw(st.sampled_from([{"backend": "float"}, *WAYS]))
    relation(case, case.analyze(**way), np.random.RandomState(data.draw(SEEDS)), **way)


@pytest.mark.clause("A1", "A2", "D7", "D8", "D9", "D11", "D12")
@pytest.mark.clause(
    "T1", "T2", "T3", "T4", "T5", "T6", "T7", "T8", "T9", "T10", "T11", "T12", "T13"
)
@pytest.mark.parametrize(**each("family", strategies.FAMILIES))
@examples(0.2)
@given(data=st.data())
def test_on_any_table(family, data):
    table = data.draw(family())
    n, p, more = len(table), len(table[0]), st.integers(1, 9)
    longer = [[*row, data.draw(more)] for row in table] + [[data.draw(more) for _ in range(p + 1)]]
    checked_results(partial(analyze, longer, supplementary_rows=[n], supplementary_columns=[p]))
    assert_a_relation(data, as_case(table))


@pytest.mark.parametrize("way", WAYS, ids=["exact", "svd", "eigen"])
@examples(0.4)
@given(table=strategies.tables(), axes=st.integers(1, 3))
def test_keeping_fewer_axes_changes_none_of_the_rest(way, table, axes):
    full, cut = analyze(table, **way), analyze(table, axes=axes, **way)
    assert len(cut.eigenvalues) == min(axes, full.rank)
    assert cut.rank == full.rank
    for quantity in cut.method.vocabulary.values():
        if quantity.is_by_axis:
            got, right = as_floats(quantity.of(cut)), as_floats(quantity.of(full))[..., :axes]
            np.testing.assert_allclose(got, right, rtol=1e-12, err_msg=quantity.path)
    assert broken(cut, way) == []


@pytest.mark.clause("S2", "S3", "S4")
@pytest.mark.parametrize("axes", [None, 1])
@examples(0.4)
@given(arguments=strategies.subsets(), data=st.data())
def test_on_any_subset(axes, arguments, data):
    problem = checked_results(partial(analyze, **arguments), axes)[0].problem
    n, p = problem.counts.shape
    masks = np.isin(range(n), problem.rows), np.isin(range(p), problem.columns)
    assert_a_relation(data, as_case(arguments["data"], masks))


@pytest.mark.clause("M9", "M10", "M11", "M12", "M13", "M14", "M15", "M16", "M17")
@pytest.mark.parametrize(**each("family", strategies.SURVEY_FAMILIES))
@examples(0.2)
@given(data=st.data(), axes=st.sampled_from([None, 1, 2]), as_answers=st.booleans(), seed=SEEDS)
def test_on_any_survey(family, data, axes, as_answers, seed):
    """With `as_answers`, these hard surveys also take the float route of a large one."""
    arguments, draw = data.draw(strategies.surveys(family)), np.random.RandomState(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(route, "SMALL_CELLS", 0 if as_answers else route.SMALL_CELLS)
        results = checked_results(partial(analyze_multiple, **arguments), axes)
        k = draw.randint(len(WAYS))
        kept = axes and axes + (k == 0)
        relations.assert_the_relations_of_a_survey(
            arguments, results[k], draw, axes=kept, **WAYS[k]
        )


@pytest.mark.clause("D14")
@pytest.mark.parametrize("solver", ["svd", "eigen"])
def test_the_test_of_a_small_axis_keeps_its_digits_when_later_axes_are_cut(solver):
    light, heavy = np.eye(3, 5, dtype=int) + 1, (np.eye(2, 5, 3, dtype=int) + 1) * 10**12
    table = np.vstack([light, heavy])
    right = analyze(table).as_float().axis_p_values[2]
    result = analyze(table, backend="float", solver=solver, axes=2)
    assert result.axis_p_values[2] == pytest.approx(right, rel=1e-9)
