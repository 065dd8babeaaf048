"""Proven values on their way out: copied, pickled, rounded to floats, printed and shared."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest

from refca import InputError, LimitError, analyze, analyze_multiple, compare
from refca.digits import as_fraction, fixed, percent, significant
from refca.invariants import check
from refca.output.export import as_json
from refca.results.methods import SIMPLE

TABLE = [[3, 1, 4, 2], [1, 5, 9, 2], [2, 6, 5, 1], [3, 5, 8, 9], [0, 0, 0, 0]]
EXTRA = {"supplementary_rows": [3], "supplementary_columns": [3]}
COPIES = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


@pytest.mark.parametrize("copied", COPIES)
def test_a_copy_of_a_value_has_every_digit(copied):
    result = analyze(TABLE, digits=70)
    value, frame = result.eigenvalues[1], result.rows.principal
    assert (str(copied(value)), as_fraction(copied(value))) == (str(value), as_fraction(value))
    assert copied(frame).map(as_fraction).equals(frame.map(as_fraction))


@pytest.mark.parametrize("copied", COPIES)
@pytest.mark.parametrize("backend", ["exact", "float", "rounded"])
def test_a_copy_of_a_result_is_the_whole_result(copied, backend):
    result = analyze(TABLE, backend=backend.replace("rounded", "exact"), axes=1, **EXTRA)
    result = result.as_float() if backend == "rounded" else result
    before = copied(result)
    written = "".join(as_json(result))
    assert ["".join(as_json(each)) for each in (before, copied(result))] == [written] * 2
    assert repr(copied(result.rows)) == repr(result.rows)


@pytest.mark.parametrize("digits", [1, 50])
def test_each_float_is_the_nearest_to_the_true_value(digits):
    rounded, exact = analyze(TABLE, digits=digits, **EXTRA).as_float(), analyze(TABLE, **EXTRA)
    for quantity in SIMPLE.quantities:
        if not callable(quantity.of(exact)) and quantity.name not in ("rank", "dof"):
            got, right = np.asarray(quantity.of(rounded)), np.asarray(quantity.of(exact))
            assert got.dtype == float
            for x, true in zip(got.flat, right.flat, strict=True):
                assert abs(Fraction(x) - as_fraction(true)) <= Fraction(np.spacing(abs(x))) / 2
    assert rounded.rows.squared_distance(0, 1) == float(exact.rows.squared_distance(0, 1))
    assert (rounded.notes, rounded.polynomial) == (exact.notes, exact.polynomial)
    assert all(check(rounded).values())


def test_float_frames_work_as_any_others_do():
    result = analyze([[1, 3], [3, 1], [2, 2]])
    rounded = result.as_float()
    assert rounded.columns.principal.round(3)[1].tolist() == [-0.408, 0.408]
    assert rounded.rows.cos2[1].isna().tolist() == [False, False, True]
    assert rounded.as_float().rows.contributions[1].nlargest(1).tolist() == [0.5]
    assert "as_float()" in result._repr_html_()
    assert "as_float()" not in rounded._repr_html_()


def test_what_no_float_holds_is_zero_or_refused():
    rounded = analyze([[10**400, 1], [1, 10**400]]).as_float()
    assert (rounded.p_value, rounded.eigenvalues[1]) == (0, 1)
    with pytest.raises(LimitError, match="float64"):
        float(rounded.total)


@pytest.mark.parametrize("backend", ["exact", "float"])
@pytest.mark.parametrize(("size", "share"), [(16, "6.3"), (80, "1.3")])
def test_equal_values_print_alike(backend, size, share):
    """Some contributions are 1/size, which lies halfway between two printed figures."""
    table = [np.roll([3, 1, *[0] * (size - 2)], shift) for shift in range(size)]
    result = analyze(table, backend=backend)
    halves = [x for x in result.rows.contributions.to_numpy().flat if abs(x * size - 1) < 1e-9]
    assert len(halves) > size
    assert {fixed(x, 3) for x in halves} == {f"0.0{share[0]}3"}
    assert len({significant(x, 2) for x in halves}) == 1
    assert {percent(x, 1) for x in halves} == {share}


@pytest.mark.clause("A1")
def test_a_zero_is_a_proven_zero_and_a_tiny_value_is_not_one():
    b = 10**100
    table = [
        [2 * b, b, 0, 0, 0],
        [b, b, 1, 0, 0],
        [0, 1, b, 1, 0],
        [0, 0, 1, b, 1],
        [0, 0, 0, 1, b],
    ]
    assert significant(abs(analyze(table).rows.principal[4][4]), 3) == "4.46e-301"
    # By symmetry, the middle row is at 0 on the odd axes, whose eigenvalues are irrational.
    mirrored = analyze(
        [[9, 4, 2, 1, 1], [3, 8, 3, 2, 1], [1, 2, 7, 2, 1], [1, 2, 3, 8, 3], [1, 1, 2, 4, 9]]
    )
    middle = mirrored.rows.principal.loc[2]
    assert sorted(repr(x) == "Fraction(0, 1)" for x in middle) == [False, False, True, True]


def test_threads_leave_no_global_precision_changed():
    def work(seed):
        table = np.random.RandomState(seed % 3).poisson(9, (12, 8))
        return "".join(as_json(analyze(table, digits=20 + 30 * (seed % 3))))

    before = mpmath.mp.prec, flint.ctx.prec
    with ThreadPoolExecutor(4) as pool:
        written = list(pool.map(work, range(12)))
    assert (mpmath.mp.prec, flint.ctx.prec) == before
    assert written == list(map(work, range(3))) * 4


def test_a_frame_may_be_changed_though_its_result_is_gone():
    frame = analyze([[3, 1], [1, 2]]).as_float().rows.principal
    frame.iloc[0, 0] = 1
    assert frame.iloc[0, 0] == 1


def test_an_inertia_that_underflows_is_not_independence():
    b = 10**200
    assert analyze([[b + 1, b], [b, b]]).as_float().notes == ()


def test_each_part_of_a_survey_prints_its_main_quantity():
    answers = {"A": ["a", "a", "b"], "B": ["p", "q", "q"], "x": [1, 2, 4]}
    result = analyze_multiple(answers, supplementary_numbers="x")
    assert "A 0.75 0.25" in " ".join(repr(result.variables).split())  # with two variables, η² = λ
    for part in result.burt, result.adjusted, result.supplementary_numbers:
        assert "axis" in repr(part)


@pytest.mark.parametrize("position", [-1, 4, 1.5])
def test_a_position_that_no_point_has_is_refused(position):
    with pytest.raises(InputError, match="a position is a whole number from 0 to 3"):
        analyze(TABLE).rows.distance_terms_at(0, position)


def test_compare_refuses_a_table_in_place_of_its_result():
    with pytest.raises(InputError, match="a result of analyze, not a list"):
        compare(TABLE, {"total": "70"})
