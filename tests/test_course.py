"""The course's example and its errata. Its printed figures are in printed/test_compare.py."""

from fractions import Fraction as F
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import refca
from refca import analyze, read_table
from refca.digits import significant

ROOT = Path(__file__).parents[1]
TABLE = read_table(ROOT / "examples" / "clients.csv")
RESULT = analyze(TABLE)


def test_the_values_that_were_computed_separately():
    assert RESULT.total_inertia == F(16927925479, 45997399800)
    assert (
        f"{float(RESULT.p_value):.3e} {float(RESULT.critical_value()):.11f}"
        == "4.974e-18 21.02606981748"
    )
    eigenvalues = [significant(value, 40) for value in RESULT.eigenvalues]
    assert eigenvalues[0] == "0.2266831272087042827943622645884575057474"
    assert eigenvalues[1] == "0.1029613902294106201969575395256316080050"
    # Each is within half a unit of its last digit of a root of the polynomial.
    polynomial = [115913447496000, -42658372207080, 4171679527889, -103817846459]
    for text in eigenvalues:
        half = F(5, 10 ** (len(text) - 1))
        assert np.polyval(polynomial, F(text) - half) * np.polyval(polynomial, F(text) + half) < 0


def test_the_four_cells_that_the_chapter_singles_out():
    terms = np.sort(RESULT.cells.chi2_terms, axis=None)[-4:]
    assert (round(sum(terms), 1), round(100 * sum(terms) / RESULT.chi2)) == (F("60.8"), 55)


def test_the_example_is_the_table_of_the_golden_tests():
    golden = ROOT / "conformance" / "printed" / "clients.csv"
    assert golden.read_bytes() == (ROOT / "examples" / "clients.csv").read_bytes()


@pytest.mark.clause("X1")
def test_the_printed_terms_come_from_rounded_profiles():
    a, b, c = (
        np.array([round(x, 3) for x in values])
        for values in (
            *RESULT.rows.profiles.loc[["Étudiant", "Cadre"]].to_numpy(),
            RESULT.columns.masses,
        )
    )
    assert [round(1000 * term) for term in (a - b) ** 2 / c] == [984, 792, 59, 142]


@pytest.mark.clause("X2")
def test_the_rank_may_be_less_than_the_shape_allows():
    assert analyze([[1, 2, 3], [2, 4, 6], [5, 1, 1]]).rank == 1


@pytest.mark.clause("X3")
def test_the_first_eigenvector_is_the_centroid_and_in_blocks_it_is_not_alone():
    centroid = RESULT.columns.masses
    assert (RESULT.direct_matrix @ centroid == centroid).all()
    assert (analyze(np.diag([1, 2, 3])).direct_matrix == np.identity(3)).all(axis=None)


@pytest.mark.clause("X4")
def test_the_mean_of_chi2_under_independence():
    rows, columns = [0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2]
    values = []
    for shuffled in set(permutations(columns)):
        table = np.zeros((2, 3), dtype=int)
        np.add.at(table, (rows, shuffled), 1)
        values.append(analyze(table).chi2)
    assert sum(values) / len(values) == 2 * F(6, 5)


@pytest.mark.clause("X5")
def test_the_hellinger_distance_has_distributional_equivalence_too():
    def distances(table):
        result = analyze(table)
        a, b = np.sqrt(result.rows.profiles.to_numpy(float))
        return result.rows.squared_distance(0, 1), ((a - b) ** 2).sum()

    split, merged = distances([[1, 3, 5], [2, 6, 1]]), distances([[4, 5], [8, 1]])
    assert split[0] == merged[0]
    assert split[1] == pytest.approx(merged[1], rel=1e-14)


@pytest.mark.clause("X6")
def test_ten_times_closer_holds_for_one_of_the_two():
    distances = RESULT.rows.pairwise_squared_distances
    ratios = distances["Cadre"][["Étudiant", "Employé"]] / distances["Étudiant"]["Employé"]
    assert [round(ratio, 1) for ratio in ratios] == [F("10.5"), F("5.5")]


@pytest.mark.clause("X7")
def test_the_largest_inertia_is_not_the_farthest_point():
    distances = RESULT.rows.squared_distances.astype(float)
    assert RESULT.rows.inertias.astype(float).idxmax() == "Cadre"
    assert (distances.idxmax(), round(distances.max(), 3)) == ("Retraité", 0.767)


@pytest.mark.clause("X8")
def test_the_inertia_is_chi2_over_the_grand_total():
    assert RESULT.chi2 / RESULT.total_inertia == 300 != len(RESULT.rows)


@pytest.mark.clause("X9")
def test_only_one_table_gives_the_chapters_figures():
    printed = {
        22: [63.6, 9.1, 22.7, 4.5],
        72: [11.1, 55.6, 11.1, 22.2],
        30: [16.7, 3.3, 56.7, 23.3],
    }
    # If a percentage fitted two counts, its row would be too long to subtract below.
    student, manager, retired = (
        [k for share in shares for k in range(total + 1) if round(100 * k / total, 1) == share]
        for total, shares in printed.items()
    )
    rest = np.array([84, 82, 68, 66]) - student - manager - retired
    candidates = [
        np.array([student, rest - own, manager, own, retired])
        for a, b in product(range(44), repeat=2)
        if (own := np.array([a, b, 75 - 32 - a - b, 32])).min() >= 0 and (own <= rest).all()
    ]
    assert len(candidates) == 965

    def fits(table):
        expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / 300
        terms = (table - expected) ** 2 / expected
        return [round(terms.sum(), 2), *(terms.sum(axis=1) / 300).round(4)[[1, 3]]] == [
            110.41,
            0.0637,
            0.0667,
        ]

    assert [table.tolist() for table in candidates if fits(table)] == [
        TABLE.to_frame().to_numpy().tolist()
    ]


@pytest.mark.clause("D14")
@pytest.mark.parametrize("backend", ["exact", "float"])
@pytest.mark.parametrize("axes", [None, 2])
def test_malinvauds_test(backend, axes):
    table = np.array(
        [[14, 2, 5, 1], [45, 20, 26, 10], [8, 40, 8, 16], [12, 19, 12, 32], [5, 1, 17, 7]]
    )
    sigma = np.linalg.svd(table / np.sqrt(np.outer(table.sum(axis=1), table.sum(axis=0)))).S
    right = [stats.chi2.sf(300 * (sigma[k:] ** 2).sum(), (5 - k) * (4 - k)) for k in (1, 2, 3)]
    got = refca.analyze(table, backend=backend, axes=axes).as_float().axis_p_values
    assert got.tolist() == pytest.approx(right[:axes], rel=1e-11, abs=0)
