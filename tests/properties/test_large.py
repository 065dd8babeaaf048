"""Data that is large enough to reach each solver by the default choice, with no limit patched."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refca import analyze_multiple
from refca.invariants import check
from tests.properties import relations, structures
from tests.properties.relations import Case
from tests.properties.structures import SEEDS, each, examples
from tests.witness import Witness, assert_agrees_with_definitions, assert_within_the_float_bound

POWERS = st.sampled_from([0, -2, 4])  # counts, decimals, and counts whose products pass int64
RELATIONS = st.sampled_from(relations.OF_TABLES)
each_table = pytest.mark.parametrize(**each("structure", structures.OF_TABLES))


def assert_the_theorems(result):
    verdicts = check(result, is_thorough=False)
    assert [invariant.name for invariant, holds in verdicts.items() if not holds] == []


def masks(draw, shape):
    """Nine in ten of the rows and of the columns."""
    return tuple(draw.permutation(size) >= size // 10 for size in shape)


def as_case(table, draw, power, is_subset):
    assert table.max() * 10**4 * 36 < 2**63  # as the powers and the relations need
    return Case(table, power, masks(draw, table.shape) if is_subset else None)


@pytest.mark.clause("A2", "D12", "T11", "T12", "T13")
@pytest.mark.parametrize("axes", [None, 2], ids=["all axes", "two axes"])
@each_table
@examples(0.15)
@given(data=st.data(), seed=SEEDS, power=POWERS, is_subset=st.booleans(), relation=RELATIONS)
def test_floats_on_a_dense_table(structure, axes, data, seed, power, is_subset, relation):
    """All axes go to the cross-product, or back to Jacobi; two go to Lanczos's method first."""
    shape, draw = (180, 165) if axes else (170, 76), np.random.RandomState(seed)
    case = as_case(data.draw(structures.tables(structure, *shape)), draw, power, is_subset)
    result = case.analyze(backend="float", axes=axes)
    assert_within_the_float_bound(result, Witness(result.problem, None), axes)
    relation(case, result, draw, backend="float", axes=axes)


@pytest.mark.clause("A1", "D12", "T11", "T12", "T13")
@each_table
@examples(0.15)
@given(data=st.data(), seed=SEEDS, power=POWERS, axes=st.sampled_from([2, None, 1]))
def test_every_exact_digit_on_a_structure(structure, data, seed, power, axes):
    """The tables are as large as the witness can do in 200 digits."""
    draw = np.random.RandomState(seed)
    case = as_case(data.draw(structures.tables(structure, 7, 6)), draw, power, False)
    result = case.analyze(axes=axes)
    assert_agrees_with_definitions(result)
    assert_the_theorems(result)


@pytest.mark.clause("A1", "D12", "T11", "T12", "T13")
@each_table
@examples(0.1)
@given(data=st.data(), seed=SEEDS, power=POWERS, is_subset=st.booleans(), relation=RELATIONS)
def test_a_few_exact_axes(structure, data, seed, power, is_subset, relation):
    """The witness is in floats. The theorems and the relation hold to all the digits."""
    draw = np.random.RandomState(seed)
    case = as_case(data.draw(structures.tables(structure, 32, 12)), draw, power, is_subset)
    result = case.analyze(axes=3)
    assert_within_the_float_bound(result.as_float(), Witness(result.problem, None), 3)
    assert_the_theorems(result)
    relation(case, result, draw, axes=3)


@pytest.mark.clause("A2", "S4", "T11", "T12", "T13")
@pytest.mark.parametrize(
    ("structure", "is_subset"),
    [
        *((structure, False) for structure in structures.OF_SPARSE_TABLES),
        *((structure, True) for structure in (structures.plain, structures.few_profiles)),
    ],
)
@examples(0.1)
@given(seed=SEEDS, power=POWERS, axes=st.integers(4, 6), is_wide=st.booleans(), relation=RELATIONS)
def test_floats_on_a_sparse_table(structure, is_subset, seed, power, axes, is_wide, relation):
    """Its points are parts of those of a small table, so the witness of that has its answer."""
    draw, shape = np.random.RandomState(seed), (360, 12_600) if is_wide else (12_600, 360)
    core = structure(structures.band(seed, 180))
    parts = structures.split(core, seed, shape)
    small = as_case(core, draw, 0, is_subset)
    if is_subset:
        small.subset[1 if is_wide else 0][:] = True  # so that over four million cells stay active
    subset = small.subset and (small.subset[0][parts.rows], small.subset[1][parts.columns])
    case = Case(parts.table, power, subset)
    result = case.analyze(backend="float", axes=axes)
    assert result.rank is None  # as only the sparse route leaves it

    merged = small.analyze(backend="float", axes=axes)
    assert_within_the_float_bound(merged, Witness(merged.problem, None), axes)
    relations.assert_taken_from(merged, result, parts.rows, parts.columns)
    known = result.multiplicities.dropna()
    assert known.tolist() == merged.multiplicities[known.index].tolist()
    assert result.total_inertia == pytest.approx(merged.total_inertia, rel=float(result.tolerance))
    relation(case, result, draw, backend="float", axes=axes)


@pytest.mark.clause("A1", "A2", "M15", "M16", "M17")
@pytest.mark.parametrize(**each("structure", structures.OF_SURVEYS))
@examples(0.2)
@given(data=st.data(), seed=SEEDS, axes=st.sampled_from([None, 2]))
def test_floats_on_a_survey(structure, data, seed, axes):
    """A survey of this size is solved from its Burt table."""
    arguments, way = data.draw(structures.surveys(structure, 700)), {"backend": "float"}
    result = analyze_multiple(**arguments, axes=axes, **way)
    assert_within_the_float_bound(result, Witness(result.problem, None), axes)
    assert_the_theorems(result)
    others = arguments.get("supplementary_variables", [])
    assert result.supplementary_variables.eta2.index.tolist() == others
    draw = np.random.RandomState(seed)
    relations.assert_the_relations_of_a_survey(arguments, result, draw, axes=axes, **way)


@pytest.mark.clause("A1", "M15", "M16", "M17")
@pytest.mark.parametrize(**each("structure", structures.OF_SURVEYS))
@examples(0.1)
@given(data=st.data(), seed=SEEDS)
def test_a_few_exact_axes_of_a_survey(structure, data, seed):
    arguments = data.draw(structures.surveys(structure, 60))
    result = analyze_multiple(**arguments, axes=2)
    assert_within_the_float_bound(result.as_float(), Witness(result.problem, None), 2)
    relations.assert_the_relations_of_a_survey(
        arguments, result, np.random.RandomState(seed), axes=2
    )
