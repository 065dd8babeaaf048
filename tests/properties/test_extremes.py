"""Data that is built to defeat a first try of the exact back-end, or to meet a limit of either."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from refca import analyze, analyze_multiple, strategies
from refca.errors import LimitError
from refca.exact.polynomial import primes_below
from refca.floating.solution import MOST_NAMED_AXES
from refca.results.floats import as_floats
from tests.properties import relations, structures
from tests.properties.relations import Case, Map, assert_same_map
from tests.properties.structures import SEEDS, each, examples
from tests.witness import (
    Witness,
    assert_agrees_with_definitions,
    assert_within_the_float_bound,
    context,
)

FEW_DIGITS = st.integers(1, 5)  # so few that the first precision cannot resolve 10⁻⁶⁰
FINE = st.integers(60, 75).map(lambda power: 10**power)
COUNTS = st.integers(1, 9)


def grid(*sizes):
    """Every combination of answers to questions of these sizes."""
    return dict(zip("ABC", np.transpose(list(np.ndindex(*sizes))), strict=False))


def assert_every_digit(result):
    """The witness is longer than usual, for it loses as many digits as the gaps are small."""
    assert_agrees_with_definitions(result, result.digits, Witness(result.problem, 400))


# A first precision that is too low


@pytest.mark.clause("A1", "E4")
@pytest.mark.parametrize("axes", [None, 1])
@pytest.mark.parametrize(
    **each("structure", [structures.circulant, structures.equidistant, structures.low_rank])
)
@examples(0.2)
@given(seed=SEEDS, scale=FINE, digits=FEW_DIGITS)
def test_one_count_splits_a_tie_or_lifts_a_null_axis(structure, axes, seed, scale, digits):
    table = structure(structures.gradient(seed, 5, 5)).astype(object) * scale
    table[0, 1] += 1
    assert_every_digit(analyze(table, axes=axes, digits=digits))


@pytest.mark.clause("A1", "E4")
@examples(0.4)
@given(table=strategies.ordinary(), scale=FINE, digits=FEW_DIGITS, axes=st.integers(1, 4))
def test_one_count_joins_two_blocks(table, scale, digits, axes):
    """Two rows mirror each other, so a fraction may lie beside the other eigenvalue near 1."""
    mirrored = np.pad(np.array(table, object) * scale, (2, 0), constant_values=1)
    mirrored[0, 0] = mirrored[1, 1] = scale
    assert_every_digit(analyze(mirrored, axes=axes, digits=digits))


@pytest.mark.clause("A1", "D12")
@examples(0.2)
@given(scale=FINE, digits=FEW_DIGITS, is_above=st.booleans())
def test_a_row_on_the_threshold_of_the_sign_rule(scale, digits, is_above):
    """The first of two rows contributes the mass of the second, which is put next to 1/(2π)."""
    mp = context(100)
    second = int(scale / (2 * mp.pi)) + is_above
    result = analyze([[1, scale - second - 1], [second - 1, 1]], digits=digits)
    assert (result.rows.standard.iloc[0, 0] > 0) == is_above
    assert_every_digit(result)


@pytest.mark.clause("A1", "M5", "M6")
@examples(0.3)
@given(scale=FINE, digits=FEW_DIGITS, seed=SEEDS)
def test_eigenvalues_next_to_one_over_q(scale, digits, seed):
    """The survey is balanced but for a few individuals."""
    weights = scale + np.random.RandomState(seed).randint(99, size=18).astype(object)
    result = analyze_multiple(grid(2, 3, 3), weights=weights.tolist(), digits=digits)
    assert_every_digit(result)


@pytest.mark.clause("A1", "M6")
@pytest.mark.parametrize("others", [[0, 0], [0, 1]], ids=["alike", "nearly alike"])
@examples(0.2)
@given(scale=FINE, digits=FEW_DIGITS, seed=SEEDS)
def test_a_number_whose_respondents_hardly_spread(others, scale, digits, seed):
    """The second variable is all but independent of the first, on which the respondents agree."""
    frame = {"A": [0, 0, 1, 1, 2, 2, 0, 0], "B": [0, 1, 0, 1, 0, 1, *others]}
    frame |= {"C": frame["A"], "X": [None] * 6 + [1, 2]}
    weights = [*(scale + np.random.RandomState(seed).randint(99, size=6).astype(object)), 1, 1]
    roles = {"weights": weights, "supplementary_numbers": ["X"], "keep_lines": True}
    result = analyze_multiple(frame, list("ABC"), **roles, digits=digits)
    assert_every_digit(result)


@pytest.mark.clause("A1", "M3")
@examples(0.15)
@given(seed=SEEDS)
def test_a_survey_that_weighs_less_than_one_individual(seed):
    weights = np.random.RandomState(seed).randint(1, 99, size=6) / 1000
    result = analyze_multiple(grid(2, 3), weights=weights.tolist())
    assert result.columns.test_values.isna().all(axis=None)
    assert_every_digit(result)


# Algebra and the χ² law


@pytest.mark.clause("A1", "T14")
@pytest.mark.parametrize("bits", [26, 59])
@examples(0.15)
@given(table=strategies.ordinary())
def test_a_total_that_is_a_multiple_of_a_working_prime(bits, table):
    result, scaled = analyze(table), analyze(np.array(table, object) * next(primes_below(2**bits)))
    assert scaled.polynomial == result.polynomial
    assert_same_map(Map.of(result), Map.of(scaled))


@pytest.mark.clause("A1", "D11")
@examples(0.15)
@given(seed=SEEDS, shift=COUNTS)
def test_a_supplementary_row_that_is_orthogonal_to_every_axis(seed, shift):
    """It differs from the centroid only between two columns that are equal."""
    table = structures.gradient(seed, 7, 5)
    table[:, 1] = table[:, 0]
    row = 9 * table.sum(axis=0) + [shift, -shift, 0, 0, 0]
    result = analyze(np.vstack([table, row]), supplementary_rows=[7])
    assert result.supplementary_rows.principal.to_numpy().tolist() == [[Fraction(0)] * 3]


@pytest.mark.clause("A1", "D4")
@pytest.mark.parametrize("is_high", [False, True], ids=["near 0", "near 1"])
@examples(0.4)
@given(table=strategies.ordinary(), power=st.integers(1, 80))
def test_the_critical_value_at_any_level(is_high, table, power):
    small, result, mp = Fraction(1, 10**power), analyze(table), context(200)
    half = mp.convert(result.critical_value(1 - small if is_high else small)) / 2
    ends = (0, half) if is_high else (half, mp.inf)
    tail = mp.gammainc(mp.mpf(result.dof) / 2, *ends, regularized=True)
    assert abs(tail * 10**power - 1) < 1e-50


@pytest.mark.clause("A1")
@examples(0.15)
@given(seed=SEEDS)
def test_exact_distances_of_a_sparse_table_with_unlike_totals(seed):
    table = structures.blocks(structures.gradient(seed, 40, 9)) ** 3
    dense, stored = (analyze(form(table), axes=1) for form in (np.array, sparse.csr_array))
    assert stored.columns.squared_distances.equals(dense.columns.squared_distances)


@pytest.mark.clause("A1")
@pytest.mark.parametrize("power", [0, 6])
@examples(0.2)
@given(table=strategies.with_centroid())
def test_rounding_gives_the_nearest_float(power, table):
    result = analyze(np.array(table) * 10**power)
    for path in "p_value", "eigenvalues", "rows.cos2":
        exact, rounded = map(result.method.by_path[path].of, (result, result.as_float()))
        np.testing.assert_array_equal(rounded, as_floats(exact))


# The limit of the exact back-end


@pytest.mark.parametrize(**each("structure", [structures.plain, structures.blocks]))
@examples(0.1)
@given(seed=SEEDS)
def test_the_automatic_choice_changes_no_figure(structure, seed):
    """Primes show that a table of the first size is quick to prove, and the second is not."""
    for shape, backend in ((150, 100), "exact"), ((800, 150), "float"):
        table = structure(structures.gradient(seed, *shape)) * 1009 + structure(np.ones(shape, int))
        result = analyze(table / 4, backend="auto", axes=3)
        assert result.backend == backend
        right = analyze(table, backend="float", axes=3)
        errors = as_floats(result.singular_values) - right.singular_values
        assert abs(errors).max() <= right.tolerance * right.singular_values[1]


@pytest.mark.parametrize(**each("structure", [structures.plain, structures.lone_cell]))
@examples(0.1)
@given(seed=SEEDS)
def test_what_would_take_too_long_is_refused_at_once(structure, seed):
    high, low = (structures.gradient(seed + k, 200, 70).astype(object) for k in range(2))
    table = structure(high * 10**200 + low)
    with pytest.raises(LimitError, match="this 200 × 70 table at 10,000 digits"):
        analyze(table, digits=10_000)
    with pytest.raises(LimitError, match="the polynomial"):
        _ = analyze(table, axes=1).polynomial
    result = analyze(structures.gradient(seed, 600, 2), digits=10_000)
    with pytest.raises(LimitError, match="working out"):
        _ = result.rows.pairwise_squared_distances


# The range and the memory of floats


@examples(0.15)
@given(table=strategies.ordinary(), power=st.integers(310, 400))
def test_what_floats_cannot_hold_is_refused(table, power):
    counts = np.array(table, object)
    with pytest.raises(LimitError, match="the grand total"):
        _ = analyze(counts * 10**power, backend="float").total
    with pytest.raises(LimitError, match="a mass below"):
        analyze(np.vstack([counts * 10**power, counts[0]]), backend="float")
    uniform = np.full(counts.shape, 10**power, object)
    uniform[0, 0] += 1
    with pytest.raises(LimitError, match="a total inertia below"):
        analyze(uniform, backend="float")


@examples(0.1)
@given(seed=SEEDS)
def test_a_sparse_subset_that_is_too_light_for_floats_is_refused(seed):
    table = structures.split(structures.band(seed, 700), seed, (2100, 2100)).table
    with pytest.raises(LimitError, match="a total inertia below"):
        analyze(
            sparse.vstack([table * 1e-288, table]), backend="float", axes=2, subset_rows=range(2100)
        )


@examples(0.1)
@given(size=st.integers(30_000, 40_000))
def test_a_table_too_large_to_be_dense_gives_only_a_few_axes(size):
    table = sparse.eye_array(size, dtype=int, format="csr")
    assert analyze(table, backend="float", axes=2).eigenvalues.tolist() == [1, 1]
    with pytest.raises(LimitError, match="too large for so many axes"):
        analyze(table, backend="float")


@pytest.mark.clause("A2", "T12")
@pytest.mark.parametrize("power", [-2, -120])
@examples(0.1)
@given(seed=SEEDS)
def test_sparse_decimals_that_floats_cannot_centre(power, seed):
    """A row lies at the centroid, so the decimals are taken as whole numbers."""
    table = structures.split(structures.band(seed, 700), seed, (2100, 2100)).table
    table = sparse.vstack([table, [table.sum(axis=0)]], format="csr")
    decimals = table.astype(float)
    decimals.data = np.array([float(f"{count}e{power}") for count in table.data])
    results = (analyze(each, backend="float", axes=2) for each in (table, decimals))
    assert_same_map(*map(Map.of, results))


@pytest.mark.clause("A2", "T13")
@examples(0.1)
@given(seed=SEEDS)
def test_a_million_supplementary_cells(seed):
    """They are placed a band of rows at a time, here beside a table of long decimals."""
    table, copies = structures.gradient(seed, 20, 600) / 7, np.arange(1700) % 20
    labels = range(20, 20 + len(copies))
    result = analyze(np.vstack([table, table[copies]]), backend="float", supplementary_rows=labels)
    relations.assert_copies_land_on_their_points(result, "rows", copies)


@pytest.mark.clause("A2", "D11")
@examples(0.1)
@given(seed=SEEDS)
def test_supplementary_fractions_beside_a_large_table_of_floats(seed):
    table = structures.gradient(seed, 131, 80) * Fraction(10**20, 7)
    result = Case(table).analyze(backend="float", axes=2, supplementary_rows=[130])
    assert_within_the_float_bound(result, Witness(result.problem, None), 2)


@pytest.mark.clause("A2", "E4")
@examples(0.15)
@given(size=st.integers(3, 30), count=st.integers(2, 9))
def test_floats_name_the_axes_that_they_cannot_tell_apart(size, count):
    (note,) = analyze(1 + count * np.identity(size, int), backend="float").notes
    assert "1, 2" in str(note)
    assert ("…" in str(note)) == (size - 1 > MOST_NAMED_AXES)


# Weights that are shares


@pytest.mark.clause("M3")
@pytest.mark.parametrize("excess", [Fraction(-1, 10**17), 0, Fraction(1, 10**17)])
@examples(0.2)
@given(weights=st.lists(COUNTS, min_size=6, max_size=6))
def test_weights_that_sum_to_about_1(excess, weights):
    """Test values are defined only if W > 1, which floats cannot see by adding the weights."""
    shares = [Fraction(weight, sum(weights)) * (1 + excess) for weight in weights]
    survey = grid(2, 3)
    exact, rounded = (
        analyze_multiple(survey, list(survey), shares, backend=way) for way in ("exact", "float")
    )
    assert_every_digit(exact)
    assert rounded.columns.test_values.notna().all(axis=None) == (excess > 0)
    right = exact.as_float().columns.test_values.pow(2).sum(axis=1)
    np.testing.assert_allclose(rounded.columns.test_values.pow(2).sum(axis=1), right, 1e-12)
