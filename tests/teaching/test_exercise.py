import io
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import refca
from refca import LimitError
from refca.teaching.exercises import exercise, variants

SHAPES = [(n, p) for n in range(2, 7) for p in range(2, 7) if min(n, p) <= 4]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_eigenvalues_are_distinct_simple_fractions(shape):
    table = exercise(*shape, seed=shape[0] % 3)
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
    assert np.array_equal(exercise(4, 3, 1).entries, exercise(4, 3, 1).entries)


def reduced(table):
    """What is left of a table without its scale, its order of points and its orientation."""
    counts = table.entries // np.gcd.reduce(table.entries, axis=None)
    return min(
        sorted(side[:, order].tolist())
        for side in (counts, counts.T)
        for order in permutations(range(side.shape[1]))
    )


@pytest.mark.parametrize(("shape", "count"), [((2, 2), 100), ((3, 3), 30)])
def test_no_table_is_another_scaled_reordered_or_transposed(shape, count):
    tables = variants(*shape, count)
    assert len({str(reduced(table)) for table in tables}) == count
    assert np.array_equal(tables[23].entries, exercise(*shape, 23).entries)


def test_a_shape_says_how_many_tables_it_has(refca):
    with pytest.warns(UserWarning, match="100 different tables.* seed 1"):
        assert np.array_equal(exercise(2, 2, 1 - 10**20).entries, exercise(2, 2, 1).entries)
    assert "100 tableaux différents" in refca("exercise", "--seed", 2000, "--lang", "fr")[2]
    with pytest.raises(LimitError, match="only 30 different exercises of 6 × 4"):
        variants(6, 4, 31)


def test_variants_are_written_but_never_over_answers(refca, tmp_path):
    folder = tmp_path / "exam"
    words = "exercise", "--variants", 2, "--output", folder, "--lang", "fr", "--sections", "test"
    assert refca(*words)[0] == 0
    assert (folder / "table-02.csv").read_text() == refca("exercise", "--seed", 1)[1]
    assert "Sujet 02" in (folder / "questions-02.tex").read_text("utf-8")
    sheet = folder / "answers-02.csv"
    sheet.write_text(sheet.read_text("utf-8").removesuffix(",\n") + "4,\n", "utf-8")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, _, err = refca(*words, "--rows", 2, "--sheets", "xlsx")
    assert (status, "holds answers" in err, len(before)) == (2, True, 8)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("words", ["--variants 2", "--output x", "--variants 0 --output x"])
def test_variants_need_a_number_and_a_folder(refca, words):
    status, _, err = refca("exercise", *words.split())
    assert (status, "--variants" in err) == (2, True)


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
