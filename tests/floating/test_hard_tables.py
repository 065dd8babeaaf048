"""The float back-end on hard, large and sparse tables."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from refca import LimitError, analyze
from refca.invariants import check
from refca.results.floats import as_floats, correct_digits
from refca.verification.agreement import agreement


def graded(draw, count):
    return np.array([int(10**x) for x in draw.permutation(np.linspace(0, 12, count))], dtype=object)


def gradient(draw, n, p):
    """Counts with a few strong axes above a floor of small ones."""
    return draw.poisson(3000 * np.exp(-20 * (draw.rand(n, 1) - draw.rand(p)) ** 2) + 1)


HARD = {
    "ordinary": lambda draw, k: k,
    "gradient": lambda draw, k: gradient(draw, *k.shape),
    "nearly independent": lambda draw, k: np.outer(k[:, 0], k[0]) * 10**9 + k,
    "one light row": lambda draw, k: np.vstack([k[:1], k[1:] * 10**12]),
    "one light column": lambda draw, k: np.hstack([k[:, :1], k[:, 1:] * 10**12]),
    "graded rows": lambda draw, k: k * graded(draw, len(k))[:, None],
    "graded columns": lambda draw, k: k * graded(draw, k.shape[1]),
    "both graded": lambda draw, k: k * np.outer(*(graded(draw, size) for size in k.shape)),
    "long floats": lambda draw, k: draw.rand(*k.shape),
    "long floats, nearly independent": lambda draw, k: 1 + draw.rand(*k.shape) / 1e9,
    "huge": lambda draw, k: k * 1e200,
    "tiny": lambda draw, k: k * Fraction(1, 10**200),
}


@pytest.mark.clause("A2")
@pytest.mark.parametrize("shape", [(6, 5), (10, 14), (420, 24)])
@pytest.mark.parametrize("kind", HARD)
def test_thirteen_digits_by_default(kind, shape):
    draw = np.random.RandomState(0)
    table = HARD[kind](draw, draw.randint(1, 60, shape).astype(object))
    exact = analyze(table, digits=20)
    eigenvalues = as_floats(exact.eigenvalues)
    steps = -np.diff([np.inf, *eigenvalues, 0])
    separated = np.minimum(steps[:-1], steps[1:]) > eigenvalues / 10
    for axes in None, 2:
        result, kept = analyze(table, backend="float", axes=axes), slice(axes)
        assert result.rank == exact.rank
        assert correct_digits(result.eigenvalues.to_numpy(), eigenvalues[kept], each=True) >= 13
        for got, right in (result.rows, exact.rows), (result.columns, exact.columns):
            errors = abs(got.principal - as_floats(right.principal)[:, kept]).max()
            assert (errors <= 1e-13 * got.principal.abs().max())[separated[kept]].all()


@pytest.mark.clause("E3")
@pytest.mark.parametrize("solver", ["svd", "eigen"])
@pytest.mark.parametrize("rank", [0, 1, 7])
@pytest.mark.parametrize("axes", [None, 1])
def test_no_axis_is_made_of_noise(solver, rank, axes):
    draw = np.random.RandomState(rank)
    table = draw.randint(1, 9, (300, rank + 1)) @ draw.randint(1, 9, (rank + 1, 60)) / 10
    result = analyze(table, backend="float", solver=solver, axes=axes)
    assert (result.rank, len(result.eigenvalues)) == (rank, min(rank, axes or rank))


@pytest.mark.clause("D12", "E4")
@pytest.mark.parametrize("solver", ["svd", "eigen"])
def test_a_tie_has_the_same_basis_on_both_back_ends_even_when_cut(solver):
    table = np.diag([3] * 8) + 1
    for axes in None, 2:
        exact, result = (
            analyze(table, axes=axes),
            analyze(table, backend="float", solver=solver, axes=axes),
        )
        np.testing.assert_allclose(
            result.columns.standard, as_floats(exact.columns.standard), atol=1e-14
        )
        assert set(result.multiplicities) == {7}
        assert "tie" in result.notes[-1]


@pytest.mark.parametrize(
    ("table", "quantity"),
    [
        ([[1e308, 1e308], [1e308, 1]], "total"),
        ([[10**400, 1], [1, 1]], "eigenvalues"),
        ([[10**200, 10**200], [10**200, 10**200 + 1]], "eigenvalues"),
    ],
)
def test_what_float64_cannot_hold_is_refused(table, quantity):
    with pytest.raises(LimitError, match="backend='exact'"):
        getattr(analyze(table, backend="float"), quantity)


@pytest.mark.parametrize("unit", [4e307, 5e-324, 4 * 10**9])
def test_the_axes_do_not_overflow(unit):
    result = analyze([[4 * unit, unit], [unit, 4 * unit]], backend="float")
    assert result.eigenvalues[1] == pytest.approx(0.36, rel=1e-15)


def scattered(seed, n, p):
    draw = np.random.RandomState(seed)
    rows, columns = np.arange(4 * n) % n, np.append(np.arange(p), draw.randint(0, p, 4 * n - p))
    return sparse.coo_array((draw.randint(1, 9, 4 * n), (rows, columns)), shape=(n, p))


SPARSE = {
    "connected": lambda: scattered(0, 14_000, 300),
    "wide, with decimals": lambda: scattered(1, 14_000, 300).T / 7,
    "three blocks": lambda: sparse.block_diag([scattered(k, 5000, 100) for k in range(3)]),
    "more blocks than axes": lambda: sparse.block_diag([scattered(k, 500, 10) for k in range(30)]),
    "a triple eigenvalue": lambda: sparse.vstack(
        [sparse.block_diag([scattered(2, 4000, 70)] * 4), np.ones((1, 280), int)]
    ),
    "low rank": lambda: sparse.block_diag(
        [sparse.coo_array(np.ones(shape, int)) for shape in [(14_000, 20), (2, 280)]]
    ),
}


@pytest.mark.clause("E6")
@pytest.mark.parametrize("kind", SPARSE)
def test_a_sparse_table_gives_what_its_dense_copy_gives(kind):
    table = SPARSE[kind]()
    result, dense = (analyze(t, backend="float", axes=6) for t in (table, table.toarray()))
    assert result.rank is None  # it was not made dense
    np.testing.assert_allclose(result.eigenvalues, dense.eigenvalues, rtol=1e-13)
    np.testing.assert_allclose(result.chi2, dense.chi2, rtol=1e-13)
    sigma = result.singular_values.to_numpy()
    for side, other, same, entries in (
        (result.rows, result.columns, dense.rows, table),
        (result.columns, result.rows, dense.columns, table.T),
    ):
        np.testing.assert_allclose(side.squared_distances, same.squared_distances, rtol=1e-13)
        standard, masses = side.standard.to_numpy(), side.masses.to_numpy()
        np.testing.assert_allclose(standard.T * masses @ standard, np.eye(len(sigma)), atol=1e-13)
        np.testing.assert_allclose(masses @ standard, 0, atol=1e-13)
        barycentres = entries @ other.standard.to_numpy() / side.totals.to_numpy()[:, None]
        np.testing.assert_allclose(barycentres, side.principal, atol=1e-12)
    if kind == "connected":
        np.testing.assert_allclose(result.rows.principal, dense.rows.principal, atol=1e-11)


@pytest.mark.clause("T13", "E2")
def test_a_sparse_table_may_have_empty_and_supplementary_rows():
    table = scattered(0, 14_000, 300).tocsr()
    table = sparse.vstack([table, table[[5]] * 0, table[[5]] * 3])
    result = analyze(table, backend="float", axes=2, supplementary_rows=[14_001])
    assert result.notes[0] == "Set aside 1 empty row: 14000."
    np.testing.assert_allclose(
        result.supplementary_rows.principal.iloc[0], result.rows.principal.loc[5], rtol=1e-11
    )


def test_a_huge_sparse_table_needs_axes_and_has_no_cells():
    table = sparse.eye_array(20_000, dtype=int)
    with pytest.raises(LimitError, match="set axes"):
        analyze(table, backend="float")
    result = analyze(table, backend="float", axes=3)
    np.testing.assert_allclose(result.eigenvalues, [1, 1, 1], rtol=1e-14)
    assert result.multiplicities.tolist() == [19_999] * 3
    for quantity in lambda: result.cells.expected, lambda: result.dual_matrix:
        with pytest.raises(LimitError, match="past the limit"):
            quantity()


def test_a_sparse_band_on_which_lanczos_stalls_is_made_dense_or_refused(monkeypatch):
    monkeypatch.setattr("refca.floating.deflation.MOST_RESTARTS", 1)

    def band(n, p):
        """Each row lies on two neighbouring columns of a ring, so λ₁ = cos²(π/p), twice."""
        i = np.arange(2 * n) // 2
        return sparse.coo_array((np.ones(2 * n, int), (i, (i + np.arange(2 * n) % 2) % p)))

    result = analyze(band(13_500, 300), backend="float", axes=2)
    np.testing.assert_allclose(result.eigenvalues, [np.cos(np.pi / 300) ** 2] * 2, rtol=1e-14)
    with pytest.raises(LimitError, match="too close"):
        list(analyze(band(20_000, 20_000), backend="float", axes=2).eigenvalues)


def test_a_small_sparse_table_is_like_any_other():
    table = [[3, 0, 1], [0, 5, 2], [1, 1, 0]]
    result = analyze(sparse.csr_matrix(table), backend="float")
    assert all(check(result).values())
    assert all(one.within_bound for one in agreement(analyze(table), result))
