"""The sparse route, held to the exact back-end and to closed forms."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from refca import InputError, analyze, strategies
from refca.floating import lanczos
from refca.floating.route import Route
from refca.results.floats import as_floats, correct_digits
from refca.verification.agreement import agreement

pytestmark = pytest.mark.clause("A2")


def kept_sparse(table, axes):
    with patch.object(Route, "_stays_sparse", lambda self: True):
        return analyze(sparse.csr_array(table), backend="float", axes=axes)


@pytest.mark.parametrize("family", strategies.FAMILIES, ids=lambda family: family.__name__)
@given(data=st.data(), axes=st.integers(1, 6))
def test_the_sparse_route_agrees_with_the_exact_back_end(family, data, axes):
    table = np.array(data.draw(family()))
    table = table.astype(float) if table.dtype != np.int64 else table
    exact, result = analyze(table), kept_sparse(table, axes)
    assert [one.quantity for one in agreement(exact, result, axes) if not one.within_bound] == []

    # It has the digits of the dense route, on every eigenvalue that is not small.
    right = as_floats(exact.eigenvalues)[:axes]
    large = right[right > right[:1] / 1000]
    assert correct_digits(result.eigenvalues.to_numpy()[: len(large)], large, each=True) >= 13
    # A multiplicity is unknown, or that of the singular values that rounding cannot tell apart.
    sigma = as_floats(exact.singular_values)
    for k, claimed in enumerate(result.multiplicities):
        near = np.sum(abs(sigma - sigma[k]) <= 2 * float(result.tolerance) * sigma[0])
        assert claimed is pd.NA or exact.multiplicities.iloc[k] <= claimed <= near


def test_a_small_axis_beside_blocks_is_found():
    last = np.full((420, 420), 10**6)
    last[:210, :210] += 1
    table = sparse.block_diag(
        [sparse.coo_array(x) for x in [np.ones((420, 420), int)] * 4 + [last]]
    )
    result = analyze(table, backend="float", axes=5)
    assert result.rank is None  # it was not made dense
    sigma = float(analyze([[10**6 + 1, 10**6], [10**6, 10**6]]).singular_values[1])  # by T11
    np.testing.assert_allclose(result.singular_values, [1, 1, 1, 1, sigma], rtol=0, atol=1e-14)


def test_a_tie_that_goes_on_past_the_axes_kept_has_no_known_multiplicity():
    blocks = sparse.block_diag([sparse.coo_array([[2, 1], [1, 2]])] * 1001)
    result = analyze(sparse.hstack([blocks, np.ones((2002, 1), int)]), backend="float", axes=3)
    np.testing.assert_allclose(result.eigenvalues, [3 / 4] * 3, rtol=1e-14)
    assert result.multiplicities.isna().all()
    assert result.ties == [range(3)]


@pytest.mark.parametrize("size", [2000, 20_000])
@pytest.mark.parametrize("corner", [10**9, 10**10, 10**17, 1e40])
def test_one_heavy_cell_costs_no_digit(size, corner):
    edge, zeros = np.arange(1, size + 1), np.zeros(size, dtype=int)
    cells = np.r_[0, edge, zeros], np.r_[0, zeros, edge]
    table = sparse.coo_array((np.array([corner, *[1] * 2 * size]), cells))
    result = analyze(table, backend="float", axes=1)
    eigenvalue = pytest.approx((size / (corner + size)) ** 2, rel=1e-13, abs=0)
    assert (result.eigenvalues[1], result.total_inertia) == (eigenvalue, eigenvalue)


@pytest.mark.parametrize("entry", [2**62, 1e308])
def test_entries_for_one_cell_whose_sum_overflows_are_refused(entry):
    table = sparse.coo_array(([entry, entry, 1, 1], ([0, 0, 1, 0], [0, 0, 1, 1])))
    with pytest.raises(InputError, match="row 0, column 0: its entries add up"):
        analyze(table)


@pytest.mark.parametrize("missed", [0, 1, 2])
def test_an_eigenvalue_that_lanczos_misses_is_found(monkeypatch, missed):
    eigsh = lanczos.eigsh

    def forgetful(operator, count, **options):
        found = eigsh(operator, count + (count > 1), **options)
        return tuple(np.delete(x, -1 - missed, axis=-1) for x in found) if count > 1 else found

    monkeypatch.setattr(lanczos, "eigsh", forgetful)
    table = np.random.RandomState(0).poisson(1, (60, 50))
    right = as_floats(analyze(table, axes=3).eigenvalues)
    np.testing.assert_allclose(kept_sparse(table, 3).eigenvalues, right, rtol=1e-13)
