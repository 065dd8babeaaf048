"""Each invariant can fail: a result with one quantity slightly off breaks those that rest on it."""

from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest

from refca import analyze
from refca.invariants import INVARIANTS, check
from refca.invariants.algebra import matrix_rank
from refca.invariants.checked import CheckedResult
from refca.results.methods import SIMPLE
from refca.verification.agreement import agreement

TABLE = [[14, 2, 5, 1], [45, 20, 26, 10], [8, 40, 8, 16], [12, 19, 12, 32], [5, 1, 17, 7]]
BY_NAME = {invariant.name: invariant for invariant in INVARIANTS}
NUDGES = {"exact": Fraction(1, 10**45), "float": 1e-9}


class Corrupted:
    """Stands for `target`, with `change` applied to the quantity at `path`."""

    def __init__(self, target, path, change):
        self.target, self.change = target, change
        self.first, _, self.rest = path.partition(".")

    def __len__(self):
        return len(self.target)

    def __getattr__(self, name):
        value = getattr(self.target, name)
        if name != self.first:
            return value
        if self.rest:
            return Corrupted(value, self.rest, self.change)
        return (
            (lambda *given: self.change(value(*given))) if callable(value) else self.change(value)
        )


def nudged(backend):
    def change(value):
        if not isinstance(value, pd.Series | pd.DataFrame):
            return value + 1 if isinstance(value, int) else value * (1 + NUDGES[backend])
        value = value.copy()
        value.iloc[(-1,) * (value.ndim - 1) + (1,)] *= 1 + NUDGES[backend]
        return value

    return change


def on_both_sides(*names):
    return [f"{side}.{name}" for side in ("rows", "columns") for name in names]


RESTS_ON = {
    "centroid": on_both_sides("masses", "profiles", "mean_profile"),
    "total_inertia": [
        *("chi2", "total", "total_inertia", "eigenvalues", "inertia_shares", "cumulative_shares"),
        *("cells.chi2_terms", "cells.residuals", *on_both_sides("inertias", "squared_distances")),
    ],
    "spectra": ["direct_matrix", "dual_matrix", "centred_matrix", "u", "v", "total_inertia"],
    "chi2_test": ["chi2", "dof", "p_value", "critical_value"],
    "axis_tests": ["axis_p_values"],
    "eigenvalue_range": ["singular_values", "blocks"],
    "rank": ["rank"],
    "transition": ["singular_values", *on_both_sides("principal")],
    "vectors": [
        "u",
        "v",
        *on_both_sides("standard", "principal", "symmetrical", "contribution_coordinates"),
    ],
    "orthonormality": on_both_sides("principal", "standard", "masses"),
    "distances": on_both_sides("principal", "squared_distances", "pairwise_squared_distances"),
    "reconstitution": [
        *("reconstitute", "cells.expected", "cells.frequencies", "cells.residuals"),
        *("rows.principal", "columns.standard"),
    ],
    "contributions": on_both_sides("contributions", "standard"),
    "cos2": on_both_sides("cos2", "principal"),
}
SYMMETRIES = [
    invariant.name for invariant in INVARIANTS if invariant.clause in ("T11", "T12", "T13")
]
each_backend = pytest.mark.parametrize("backend", NUDGES)


@each_backend
@pytest.mark.parametrize("name", RESTS_ON)
def test_an_identity_fails_on_a_corrupted_result(backend, name):
    result = analyze(TABLE, backend=backend)
    assert BY_NAME[name].holds(result)
    for path in RESTS_ON[name]:
        assert not BY_NAME[name].holds(Corrupted(result, path, nudged(backend))), path


@each_backend
@pytest.mark.parametrize("name", SYMMETRIES)
def test_a_symmetry_fails_if_the_other_analysis_differs(backend, name):
    method = partial(analyze, backend=backend)
    paths = ["total_inertia", "singular_values", *on_both_sides("standard", "squared_distances")]
    changes = [(path, nudged(backend)) for path in paths]
    changes.append(("rows.standard", lambda frame: frame * [1, -1, 1]))
    if name == "scaling":
        changes.append(("chi2", nudged(backend)))
    if name == "supplementary":
        names = "profiles", "squared_distances", "principal", "standard"
        changes += [(f"supplementary_{path}", nudged(backend)) for path in on_both_sides(*names)]
    assert BY_NAME[name].holds(method(TABLE))
    for path, change in changes:

        def again(*table, path=path, change=change, **options):
            return Corrupted(method(*table, **options), path, change)

        assert not BY_NAME[name].holds(method(TABLE), again), path


def test_a_rational_identity_allows_no_error_at_all():
    result = Corrupted(analyze(TABLE), "chi2", lambda chi2: chi2 + Fraction(1, 10**999))
    assert not BY_NAME["total_inertia"].holds(result)


@each_backend
def test_a_block_that_goes_unnoticed_or_a_cos2_at_the_centroid_fails(backend):
    result = analyze([[1, 3], [3, 1], [2, 2]], backend=backend)
    assert not BY_NAME["cos2"].holds(Corrupted(result, "rows.cos2", lambda cos2: cos2.fillna(0)))
    result = analyze(np.eye(3), backend=backend)
    assert not BY_NAME["eigenvalue_range"].holds(Corrupted(result, "eigenvalues", lambda x: x * 2))
    assert all(check(result).values())


def test_the_rank_of_a_table_is_not_that_modulo_a_prime():
    assert matrix_rank(np.array([[1, 1], [1, 2**31]], dtype=object)) == 2
    assert matrix_rank(np.array([[1, 2, 3], [4, 5, 6], [7, 8, 9], [0, 3, 6]], dtype=object)) == 2


@pytest.mark.parametrize("path", [path for path in SIMPLE.vocabulary if path != "rank"])
def test_the_back_ends_disagree_if_one_is_corrupted(path):
    table = np.tile(TABLE, (2, 2))
    extra = {"supplementary_rows": range(5, 10), "supplementary_columns": range(4, 8)}
    table[5:], table[:, 4:] = table[5:] + 1, table[:, 4:] + 2
    result = Corrupted(analyze(table, backend="float", **extra), path, nudged("float"))
    found = agreement(analyze(table, **extra), result)
    # A p-value of 10⁻¹⁸ is within τ of anything small, but its digits still show the error.
    assert [one.quantity for one in found if not one.within_bound or one.digits < 12] == [path]


COUNTS = np.array(TABLE, dtype=object)
OUTER = np.outer([1, 3, 11, 4, 2], [2, 3, 5, 7]).astype(object)
ROWS, COLUMNS = np.c_[[1, 10**12, 10**6, 10**3, 10**9]], np.array([10**8, 1, 10**12, 10**4])
HARD = {
    "nearly independent": OUTER * 10**12 + COUNTS,
    "uneven rows": COUNTS * ROWS,
    "uneven rows and columns": COUNTS * ROWS * COLUMNS,
    "a small axis": COUNTS[:, :2] @ COUNTS[:2] * 10**9 + COUNTS,
    "nearly at the centroid": np.vstack([COUNTS, COUNTS.sum(axis=0) * 10**9 + [1, 0, 0, 0]]),
    "decimals": COUNTS * Fraction(1, 10**30),
    "huge": COUNTS * 10**30 + 1,
    "blocks": np.diag([1, 2, 3]),
    "independent": OUTER,
}


@each_backend
@pytest.mark.parametrize("kind", HARD)
def test_no_tolerance_is_too_tight_for_a_hard_table(backend, kind):
    for axes in None, 1:
        assert all(check(analyze(HARD[kind], backend=backend, axes=axes)).values())


@pytest.mark.parametrize("kind", ["nearly independent", "decimals", "huge"])
@pytest.mark.parametrize("name", ["total_inertia", "orthonormality", "distances", "contributions"])
def test_no_tolerance_is_so_loose_on_a_hard_table_that_nothing_fails(name, kind):
    result = analyze(HARD[kind], backend="float")
    for path in RESTS_ON[name]:
        assert not BY_NAME[name].holds(Corrupted(result, path, nudged("float"))), path


@each_backend
@pytest.mark.parametrize(
    ("name", "path", "change"),
    [
        ("eigenvalue_range", "eigenvalues", lambda x: x * [1, 1, -1]),
        ("eigenvalue_range", "eigenvalues", lambda x: x * [5, 1, 1]),
        ("eigenvalue_range", "eigenvalues", lambda x: x.iloc[[0, 2, 1]]),
        ("rank", "rank", lambda rank: rank + 1),
    ],
)
def test_an_inequality_can_fail_by_itself(backend, name, path, change):
    subject = CheckedResult(Corrupted(analyze(TABLE, backend=backend), path, change), analyze, True)
    assert False in [e for e in BY_NAME[name].equations(subject) if type(e) is bool]


def test_an_exact_rank_or_count_of_ones_must_be_equal():
    result = analyze(np.eye(3), axes=1)
    assert not BY_NAME["rank"].holds(Corrupted(result, "rank", lambda rank: 1))
    assert not BY_NAME["eigenvalue_range"].holds(
        Corrupted(analyze(np.eye(3)), "blocks", lambda b: 2)
    )


@pytest.mark.parametrize("axes", [None, 1])
@pytest.mark.parametrize(
    "change",
    [
        lambda p: (1, -1),
        lambda p: (p[0], p[1] + 1, *p[2:]),
        lambda p: tuple(2 * c for c in p),
        lambda p: tuple(-c for c in p),
        lambda p: (*p, 0),
    ],
)
def test_a_wrong_polynomial_fails(axes, change):
    result = analyze(np.random.RandomState(0).poisson(9, (30, 20)), axes=axes)
    assert BY_NAME["polynomial"].holds(result)
    assert not BY_NAME["polynomial"].holds(Corrupted(result, "polynomial", change))


@pytest.mark.parametrize(
    ("power", "sizes"),
    [(0, [1, 1, 1, 1]), (0, [4] * 4), (0, [2, 2, 1, 2]), (0, [0] * 4), (0, [9] * 4), (99, [2] * 4)],
)
def test_wrong_multiplicities_fail(power, sizes):
    """The pentagon has two ties. One more count among 10⁹⁹ splits them, unseen in 50 digits."""
    table = np.array([np.roll([5, 1, 0, 0, 1], k) for k in range(5)], dtype=object) * 10**power
    table[0, 0] += bool(power)
    result = analyze(table)
    assert BY_NAME["multiplicities"].holds(result)
    wrong = Corrupted(result, "multiplicities", lambda series: series * 0 + sizes)
    assert not BY_NAME["multiplicities"].holds(wrong)


def test_a_side_too_large_for_its_matrices_is_still_checked():
    result = analyze(np.random.RandomState(0).poisson(9, (201, 2)), backend="float")
    assert all(check(Corrupted(result, "dual_matrix", None)).values())


@pytest.mark.parametrize("shape", [(201, 2), (2, 201)])
def test_the_centred_matrix_is_checked_where_there_are_few_columns(shape):
    result = analyze(np.random.RandomState(0).poisson(9, shape), backend="float")
    wrong = Corrupted(result, "centred_matrix", lambda matrix: 2 * matrix)
    assert [BY_NAME[name].holds(wrong) for name in ("total_inertia", "spectra")] == [
        shape[1] > 200
    ] * 2


def test_rational_and_irrational_axes_may_mix():
    table = [[5, 0, 0, 0], [0, 6, 1, 2], [0, 2, 7, 1], [0, 1, 3, 9]]
    assert all(check(analyze(table)).values())
    # An eigenvalue of 1 − 10⁻²⁰ is not 1, though it may be as a float.
    for backend in NUDGES:
        assert all(check(analyze([[10**20, 1], [1, 10**20]], backend=backend)).values())


def test_elimination_keeps_its_numbers_short():
    thin = np.random.RandomState(0).randint(1, 99, (40, 30)).astype(object)
    assert matrix_rank(thin @ thin.T) == 30  # without Bareiss's division, this would never end


def test_a_light_cell_is_rebuilt_to_its_own_scale():
    result = analyze(HARD["uneven rows"], backend="float")
    wrong = Corrupted(result, "reconstitute", lambda cells: cells + np.eye(5, 4) * [1e-4, 0, 0, 0])
    assert not BY_NAME["reconstitution"].holds(wrong)


def test_no_equation_is_one_that_cannot_fail():
    """Each equation of each identity is false of the result with some quantity tripled."""
    result = analyze(TABLE)
    paths = [*SIMPLE.by_path, "reconstitute", "multiplicities"]
    subjects = [
        CheckedResult(Corrupted(result, path, lambda x: x * 3), analyze, True) for path in paths
    ]
    for name in RESTS_ON.keys() - {"eigenvalue_range", "cos2"}:  # whose truths have their own tests
        verdicts = [list(map(each.satisfies, BY_NAME[name].equations(each))) for each in subjects]
        for k in range(len(verdicts[-1])):
            assert not all(each[k] for each in verdicts if len(each) == len(verdicts[-1])), (
                name,
                k,
            )


@pytest.mark.parametrize(("power", "digits"), [(70, 50), (91, 50), (14, 1), (23, 1)])
def test_a_near_tie_beyond_the_digits_is_still_in_order(power, digits):
    tied = np.array([[2, 2, 1, 1], [2, 1, 1, 2], [1, 1, 2, 2], [1, 2, 2, 1]], dtype=object)
    noise = [[1, 0, 1, 0], [0, 1, 1, 0], [0, 0, 1, 1], [0, 0, 0, 1]]
    assert all(check(analyze(2 * 10**power * tied + noise, digits=digits)).values())


def test_the_back_ends_agree_on_entries_whose_squares_underflow():
    table = [[3e-170, 1e-170], [1e-170, 2e-170]]
    found = agreement(analyze(table), analyze(table, backend="float"))
    assert all(one.within_bound for one in found)
