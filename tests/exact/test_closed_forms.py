"""The exact back-end on tables whose answers are known in closed form."""

from decimal import Decimal
from fractions import Fraction as F

import flint
import mpmath
import numpy as np
import pytest
from scipy import sparse

from refca import LimitError, analyze
from refca.invariants import check
from tests.witness import assert_agrees_with_definitions, context, real, textbook

PENTAGON = [np.roll([5, 1, 0, 0, 1], shift).tolist() for shift in range(5)]


@pytest.mark.clause("D1", "D2", "D3", "D4", "D5", "D6", "D7", "D8", "D9", "D10", "D13")
@pytest.mark.parametrize("backend", ["exact", "float"])
def test_every_quantity_of_a_table_worked_by_hand(backend):
    result = analyze([[8, 2, 2], [1, 2, 9]], backend=backend)
    # N = 24, r = (1/2, 1/2), c = (9, 4, 11)/24, and the profiles differ by (7, 0, −7)/12.
    inertia = F(49, 576) * (F(24, 9) + F(24, 11))
    sigma = float(inertia) ** 0.5
    expected = {
        "total": 24,
        "dof": 2,
        "rank": 1,
        "chi2": 24 * inertia,
        "p_value": np.exp(-12 * float(inertia)),
        "critical_value(0.1)": -2 * np.log(0.1),
        "eigenvalues": [inertia],
        "singular_values": [sigma],
        "inertia_shares": [1],
        "rows.totals": [12, 12],
        "rows.masses": [F(1, 2), F(1, 2)],
        "rows.mean_profile": [F(9, 24), F(4, 24), F(11, 24)],
        "columns.profiles": [[F(8, 9), F(1, 9)], [F(1, 2), F(1, 2)], [F(2, 11), F(9, 11)]],
        "columns.squared_distances": [F(49, 81), 0, F(49, 121)],
        "columns.inertias": [F(49, 216), 0, F(49, 264)],
        "columns.inertia_shares": [F(11, 20), 0, F(9, 20)],
        "rows.distance_terms(0, 1)": [F(49, 54), 0, F(49, 66)],
        "rows.squared_distance(1, 0)": 4 * inertia,
        "rows.pairwise_squared_distances": [[0, 4 * inertia], [4 * inertia, 0]],
        "rows.standard": [[1], [-1]],
        "rows.principal": [[sigma], [-sigma]],
        "columns.principal": [[F(7, 9)], [0], [F(-7, 11)]],
        "columns.contributions": [[F(11, 20)], [0], [F(9, 20)]],
        "rows.cos2": [[1], [1]],
        "rows.symmetrical": [[sigma**0.5], [-(sigma**0.5)]],
        "columns.contribution_coordinates": [[0.55**0.5], [0], [-(0.45**0.5)]],
        "v": [[F(1, 2)], [F(-1, 2)]],
        "u": [[7 / 24 / sigma], [0], [-7 / 24 / sigma]],
        "dual_matrix": (1 + inertia * np.array([[1, -1], [-1, 1]])) / 2,
        "direct_matrix": np.array([[65, 18, 25], [18, 8, 22], [25, 22, 85]]) / [108, 48, 132],
        "centred_matrix": np.outer([7, 0, -7], [7, 0, -7]) / [216, 96, 264],
        "cells.frequencies": np.array([[8, 2, 2], [1, 2, 9]]) / 24,
        "cells.expected": [[4.5, 2, 5.5]] * 2,
        "cells.chi2_terms": [[F(49, 18), 0, F(49, 22)]] * 2,
        "cells.residuals": np.outer([1, -1], [3.5 / 108**0.5, 0, -3.5 / 132**0.5]),
        "reconstitute(1)": [[8, 2, 2], [1, 2, 9]],
    }
    for path, value in expected.items():
        got = np.array(eval(f"result.{path}", {"result": result}), dtype=float)
        np.testing.assert_allclose(got, np.array(value, dtype=float), 1e-14, 1e-15, err_msg=path)


@pytest.mark.clause("A1")
def test_what_is_rational_is_a_fraction():
    result = analyze([[1, 1], [1, 2]])
    values = [result.eigenvalues[1], result.singular_values[1], result.rows.contributions[1][0]]
    assert values == [F(1, 36), F(1, 6), F(3, 5)]
    assert {type(value) for value in values} == {F}
    assert not isinstance(result.rows.principal[1][0], F)  # √(1/24)
    square = analyze([[3, 1], [1, 3]])
    assert repr(square.cells.residuals.iloc[0, 1]) == "Fraction(-1, 4)"
    assert repr(square.reconstitute(0).iloc[0, 1]) == "Fraction(2, 1)"


@pytest.mark.clause("E4", "D12", "A1")
@pytest.mark.parametrize("digits", [1, 50, 3000])
def test_repeated_irrational_eigenvalues(digits):
    result, mp = analyze(PENTAGON, digits=digits), context(digits + 30)
    proven = mp.mpf(10) ** -(digits + 10)
    assert result.multiplicities.tolist() == [2, 2, 2, 2]
    for axis, turn in (1, 1), (3, 2):
        angles = [2 * mp.pi * turn * i / 5 for i in range(5)]
        sigma = (5 + 2 * mp.cos(angles[1])) / 7
        assert abs(mp.convert(result.eigenvalues[axis]) / sigma**2 - 1) < proven
        expected = [[mp.sqrt(2) * mp.cos(a), mp.sqrt(2) * mp.sin(a)] for a in angles]
        got = real(mp, result.rows.standard[[axis, axis + 1]])
        assert abs(got - expected).max() < 2 * proven
        assert result.rows.standard[axis + 1][0] == 0


@pytest.mark.clause("A1")
@pytest.mark.parametrize("power", [30, 300])
def test_eigenvalues_that_nearly_tie_are_told_apart(power):
    table = np.array(PENTAGON, dtype=object) * 10**power
    table[0, 1] += 1
    result, mp = analyze(table), context(2 * power + 100)
    sigma, rows, _ = textbook(mp, table)
    assert result.multiplicities.tolist() == [1, 1, 1, 1]
    assert 0 < sigma[0] - sigma[1] < mp.mpf(10) ** -power
    assert abs(real(mp, result.rows.principal) - rows).max() < 1e-59


@pytest.mark.clause("A1")
def test_a_tiny_coordinate_has_all_its_digits():
    big = 10**70
    table = [[5 * big, 2 * big, big], [big + 1, 4 * big, big], [big, 2 * big, 5 * big], [1, 2, 9]]
    mp = context(300)
    expected = textbook(mp, table)[1][1, 0]
    assert 0 < abs(expected) < 1e-69
    assert abs(mp.convert(analyze(table).rows.principal[1][1]) / expected - 1) < 1e-60


@pytest.mark.clause("A1", "T14")
def test_a_tiny_eigenvalue_has_all_its_digits():
    big = 10**400
    table = [[big, big, big], [big + 1, big, big + 3], [5, 2 * big, 3]]
    mp = context(1000)
    expected = textbook(mp, table)[0][1] ** 2
    assert expected < mp.mpf("1e-790")
    assert abs(mp.convert(analyze(table).eigenvalues[2]) / expected - 1) < 1e-60


@pytest.mark.clause("T14")
@pytest.mark.parametrize("shape", [(7, 5), (4, 9), (60, 3)])
def test_the_polynomial_is_that_of_the_centred_matrix(shape):
    result = analyze(np.random.RandomState(1).randint(0, 10**6, shape))
    entries = result.centred_matrix.map(lambda x: flint.fmpq(x.numerator, x.denominator))
    monic = flint.fmpq_mat(entries.to_numpy().tolist()).charpoly()
    assert result.polynomial == tuple(monic.numer().coeffs()[::-1][: min(shape)])


def test_a_tie_on_which_the_plain_svd_first_stalls():
    table = np.kron([[3, 2], [2, 5]], [[3, 2], [2, 5]])
    assert abs(textbook(context(200), table)[0][1] * 35 - 11) < 1e-190
    assert analyze(table).singular_values.tolist() == [F(11, 35), F(11, 35), F(121, 1225)]


def test_a_larger_table_agrees_with_a_plain_svd():
    table = np.random.RandomState(2).poisson(np.outer(range(1, 41), range(1, 21)) / 9 + 1)
    assert_agrees_with_definitions(analyze(table))


@pytest.mark.clause("D4")
@pytest.mark.parametrize("shape", [(2, 2), (4, 3), (30, 41)])
@pytest.mark.parametrize("level", ["0.05", "0.999", "1e-40"])
def test_the_chi2_law_to_every_digit(shape, level):
    result, mp = analyze(np.random.RandomState(3).poisson(9, shape), digits=80), context(120)

    def tail(x):
        return mp.gammainc(mp.mpf(result.dof) / 2, mp.convert(x) / 2, regularized=True)

    assert abs(tail(result.chi2) / result.p_value - 1) < 1e-80
    assert abs(tail(result.critical_value(F(level))) / mp.mpf(level) - 1) < 1e-80


@pytest.mark.clause("E1")
@pytest.mark.parametrize("tenth", [0.1, "0.1", Decimal("0.1"), F(1, 10), np.float32(0.1)])
def test_a_decimal_entry_is_exact(tenth):
    assert analyze([[tenth, 0.2], [0.3, 0.6]]).rank == 0


@pytest.mark.clause("E1")
def test_sums_past_int64():
    assert analyze(np.array([[4, 1], [1, 4]]) * 2 * 10**18).eigenvalues[1] == F(9, 25)
    table = np.array([[2**62, 2**62], [1, 3]])
    assert_agrees_with_definitions(analyze(sparse.csr_array(table)))


@pytest.mark.clause("T9")
def test_a_partial_reconstitution_is_rational_where_its_axes_are():
    table = [[10, 0, 0], [0, 7, 3], [0, 5, 5]]
    assert analyze(table).reconstitute(1).to_numpy().tolist() == [[10, 0, 0], [0, 6, 4], [0, 6, 4]]


@pytest.mark.parametrize(
    ("table", "digits"), [(np.ones((4000, 2000), np.int8), 50), (np.eye(150, dtype=int), 10_000)]
)
def test_too_much_work_is_refused_before_it_starts(table, digits):
    with pytest.raises(LimitError, match="backend='float'"):
        analyze(table, digits=digits)


def test_too_many_values_are_refused_though_the_axes_are_not():
    result = analyze(np.random.RandomState(0).poisson(9, (3000, 3)))
    assert len(result.eigenvalues) == 2
    with pytest.raises(LimitError, match="9,000,000 values"):
        list(result.rows.pairwise_squared_distances)


def test_many_rational_eigenvalues_and_near_ties_of_long_entries():
    blocks = sparse.block_diag([sparse.coo_array([[k + 2, 1], [1, k + 2]]) for k in range(30)])
    eigenvalues = [1] * 29 + [F(k + 1, k + 3) ** 2 for k in reversed(range(30))]
    assert analyze(blocks).eigenvalues.tolist() == eigenvalues
    noise = np.random.RandomState(0).poisson(5, (6, 6))
    result = analyze((5 * np.eye(6, dtype=int) + 1).astype(object) * 10**990 + noise)
    assert result.multiplicities.tolist() == [1] * 5
    assert all(check(result).values())


def test_auto_is_exact_where_that_is_quick():
    draw = np.random.RandomState(4)
    assert analyze(draw.poisson(20, (100, 50)), backend="auto").backend == "exact"
    assert analyze(draw.poisson(20, (800, 400)), backend="auto").backend == "float"
    assert analyze(draw.random((10_000, 30)), backend="auto").backend == "float"


def test_global_precisions_are_left_alone():
    before = mpmath.mp.prec, flint.ctx.prec
    assert analyze(PENTAGON, digits=200).rows.cos2[1][0] > 0
    assert (mpmath.mp.prec, flint.ctx.prec) == before


@pytest.mark.clause("D10", "D11", "T9")
def test_cos2_supplementary_columns_and_reconstitution_agree_with_a_plain_svd():
    table = np.array([[6, 1, 2, 4], [2, 7, 1, 1], [1, 3, 9, 5], [4, 4, 1, 8], [5, 1, 1, 1]])
    result = analyze(np.c_[table, 3 * table[:, 1]], supplementary_columns=[4])
    mp = context(80)
    sigma, rows, columns = textbook(mp, table)
    expected = real(mp, np.outer(table.sum(axis=1), table.sum(axis=0))) / table.sum()
    for got, right in [
        (result.rows.cos2, rows[:, :3] ** 2 / (rows**2).sum(axis=1, keepdims=True)),
        (result.supplementary_columns.principal, columns[1:2]),
        (result.reconstitute(2), expected * (1 + rows[:, :2] @ (columns / sigma)[:, :2].T)),
    ]:
        assert abs(real(mp, got) - right).max() < 1e-49
    assert result.tolerance == F(1, 10**50)


@pytest.mark.clause("D11")
@pytest.mark.parametrize("backend", ["exact", "float"])
def test_a_supplementary_row_may_have_decimals_where_the_table_has_none(backend):
    table = [[6, 1, 2], [2, 7, 1], [1, 3, 9], [1.5, 0.25, 0.5]]
    result = analyze(table, supplementary_rows=[3], backend=backend).as_float()
    extra = result.supplementary_rows
    assert extra.totals[3] == 2.25
    assert list(extra.principal.loc[3]) == pytest.approx(list(result.rows.principal.loc[0]))


@pytest.mark.clause("A1", "D11")
def test_a_supplementary_row_at_right_angles_to_every_axis_has_proven_zeros():
    """The scores y have the mean 0 in each row, so the profile c(1 + y/9) is off all the axes."""
    table, y = np.array([[6, 1, 2, 7], [2, 7, 1, 9], [1, 3, 9, 4]]), np.array([1, 1, 0, -1])
    result = analyze([*table, table.sum(axis=0) * (9 + y)], supplementary_rows=[3])
    assert not isinstance(result.eigenvalues[1], F)
    assert result.supplementary_rows.squared_distances[3] > 0
    assert result.supplementary_rows.principal.loc[3].tolist() == [0, 0]


@pytest.mark.clause("A1")
def test_the_sign_of_an_mpmath_number_and_of_a_tiny_tail():
    result = analyze([[1, 1], [1, 2]], digits=5)
    assert [float(x) for x in result.rows.standard[1]] == pytest.approx([1.5**0.5, -(1.5**-0.5)])
    assert analyze(np.eye(2) * 10**4, digits=5).p_value > 0
    assert analyze([[2, 1], [1, 2]]).critical_value(1 - F(1, 10**90)) > 0


def test_fractions_and_irrational_values_can_be_mixed():
    rows = analyze([[2, 1], [1, 1], [1, 2]]).rows.principal[1]  # 1/3, 0 and −1/3
    root = analyze([[2, 1], [1, 1], [1, 2]]).singular_values[1]  # √(1/12)
    assert rows.max() > root > rows.min()
    assert abs((F(1, 12) / root - root) - (F(0) - root + root)) < 1e-49
