import io
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import refca
from refca.teaching import exercise

SHAPES = [(n, p) for n in range(2, 7) for p in range(2, 7) if min(n, p) <= 4]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("seed", [0, -(10**20)])
def test_eigenvalues_are_distinct_simple_fractions(shape, seed):
    table = exercise(*shape, seed)
    counts = table.entries
    assert counts.shape == shape
    assert 1 <= counts.min() <= counts.max() <= 99

    test = chi2_contingency(counts, correction=False)
    assert (test.expected_freq.min() > 5 - 1e-9, test.pvalue < 0.01) == (True, True)
    result = refca.analyze(table)
    for cloud in result.rows, result.columns:
        figures = [cloud.profiles, cloud.squared_distances, cloud.contributions, cloud.cos2]
        assert max(x.denominator for each in figures for x in each.to_numpy().flat) <= 300
        assert cloud.squared_distances.min() > 0

    scaled = counts / np.sqrt(np.outer(counts.sum(axis=1), counts.sum(axis=0)))
    eigenvalues = np.linalg.svd(scaled, compute_uv=False)[1:] ** 2
    simple = [Fraction(value).limit_denominator(50) for value in eigenvalues]
    assert np.allclose(np.array(simple, dtype=float), eigenvalues, rtol=0, atol=1e-13)
    assert len(set(simple) - {0, 1}) == min(shape) - 1

    read_back = refca.read_table(io.StringIO(table.to_frame().to_csv()))
    assert list(refca.analyze(read_back).eigenvalues) == simple
    assert read_back.notes == ()


def test_a_seed_always_gives_the_same_table():
    assert np.array_equal(exercise(5, 4, 1).entries, exercise(5, 4, 1).entries)


@pytest.mark.parametrize(("shape", "count"), [((2, 2), 101), ((3, 3), 30), ((4, 3), 60)])
def test_each_seed_gives_another_table(shape, count):
    assert len({exercise(*shape, seed).entries.tobytes() for seed in range(count)}) == count


@pytest.mark.parametrize("shape", [(5, 5), (7, 2), (3, 10**9)])
def test_a_larger_shape_is_refused(shape):
    with pytest.raises(refca.LimitError, match="at most 6 × 4 or 4 × 6"):
        exercise(*shape)


@pytest.mark.parametrize("arguments", [(1, 3), (3, 0), (2.5, 3), (3, 3, "x"), ("abc", 3)])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(refca.InputError, match="whole number"):
        exercise(*arguments)


def test_the_teacher_can_give_the_labels():
    table = exercise(["Lille", "Nice"], ["bus", "car", "bike"], seed=1)
    assert (list(table.row_labels), table.entries.tolist()) == (
        ["Lille", "Nice"],
        exercise(2, 3, 1).entries.tolist(),
    )
    with pytest.raises(refca.InputError, match="which differ"):
        exercise(["a", "a"])
