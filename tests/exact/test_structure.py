"""Tables with a structure get their rational eigenvalues and their zeros with no polynomial."""

from fractions import Fraction

import numpy as np
import pytest
from flint import nmod_mat

from refca import analyze, analyze_multiple
from refca.exact import algebra, cross_product
from tests.witness import assert_agrees_with_definitions

pytestmark = pytest.mark.clause("A1")


def counts(n=9, p=7, mean=20):
    return np.random.RandomState(1).poisson(mean, (n, p)) + 1


def mirrored(table, first=0, excess=900):
    """Two rows and two columns that are alike, but for the four cells where they cross."""
    i, j = first, first + 1
    table[j], table[:, j] = table[i], table[:, i]
    table[i, i] = table[j, j] = table[i, j] + excess
    return table


def in_blocks(table, rows, columns):
    table[:rows, columns:] = table[rows:, :columns] = 0
    return table


STRUCTURES = {
    "a lone cell": in_blocks(counts(), 1, 1),
    "two blocks": in_blocks(counts(), 4, 3),
    "two wide blocks": in_blocks(counts(), 4, 3).T,
    "a wide block and a tall one": in_blocks(counts(), 3, 4),
    "a mirror": mirrored(counts()),
    "a mirror with a long denominator": mirrored(counts(mean=3000)),
    "two mirrors": mirrored(mirrored(counts()), 2, excess=500),
    "a mirror in a block": in_blocks(mirrored(counts()), 6, 4),
}


@pytest.mark.parametrize("axes", [None, 2])
@pytest.mark.parametrize("structure", STRUCTURES)
def test_a_structure_needs_no_polynomial(monkeypatch, structure, axes):
    monkeypatch.setattr(algebra, "eigenvalue_polynomial", lambda *_: pytest.fail("it is slow"))
    table = np.pad(STRUCTURES[structure], (0, 1), mode="edge")  # with supplementary copies
    extra = {"supplementary_rows": [len(table) - 1], "supplementary_columns": [len(table.T) - 1]}
    assert_agrees_with_definitions(analyze(table, axes=axes, **extra))


def test_a_mirror_has_its_eigenvalue_as_a_fraction():
    """The axis that sets the two rows apart has σ² = (a − b)²/(R·C)."""
    table = mirrored(counts(60, 40))
    result = analyze(table, axes=2)
    assert result.eigenvalues[1] == Fraction(900**2, int(table[0].sum() * table[:, 0].sum()))

    assert result.rows.principal[1][2:].tolist() == [Fraction(0)] * 58


def test_a_large_independent_table_needs_no_polynomial():
    assert analyze(np.ones((600, 300), int)).rank == 0


def test_a_subset_whose_block_is_a_multiple_of_the_first_prime():
    prime = 67108859
    table = [[3 * prime, prime, 1], [prime, 2 * prime, 5], [2 * prime, 5 * prime, 2], [1, 2, 4]]
    assert_agrees_with_definitions(analyze(table, subset_rows=[0, 1, 2], subset_columns=[0, 1]))


def test_an_interrupted_result_can_be_asked_again(monkeypatch):
    def interrupt(*_):
        monkeypatch.setattr(cross_product, "nmod_mat", nmod_mat)
        raise KeyboardInterrupt

    result = analyze(counts())
    monkeypatch.setattr(cross_product, "nmod_mat", interrupt)
    with pytest.raises(KeyboardInterrupt):
        list(result.eigenvalues)
    assert_agrees_with_definitions(result)


def test_respondents_in_several_blocks_are_measured_from_the_first_of_them():
    survey = {"A": list("baabcde"), "B": list("pqrqrss"), "x": [1, None, 5, None, 1, 4, None]}
    result = analyze_multiple(survey, ["A", "B"], supplementary_numbers=["x"])
    assert_agrees_with_definitions(result)


@pytest.mark.parametrize("scale", [1, 10**30])
def test_all_the_axes_of_a_table_of_middling_size(scale):
    table = counts(45, 42)
    exact, right = analyze(table.astype(object) * scale), analyze(table, backend="float")
    np.testing.assert_allclose(exact.as_float().rows.principal, right.rows.principal, atol=1e-11)
