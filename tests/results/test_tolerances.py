"""The tolerances of C4 on values chosen so that each term shows, worked out by hand."""

import numpy as np
import pytest

from refca.results.floats import as_floats, correct_digits
from refca.results.methods import SIMPLE
from refca.results.tolerances import ErrorBounds, gaps, tau

pytestmark = pytest.mark.clause("C4", "A2")

POINT = {
    "squared_distances": [9.0],
    "principal": [[0, 0]],
    "standard": [[0, 0]],
    "cos2": [[0.25, 0]],
}
RIGHT = {
    **{"total": 100.0, "total_inertia": 3.0, "chi2": 4.0, "dof": 2, "p_value": 0.1, "rank": 2},
    **{"eigenvalues": [0.25, 0.0009], "singular_values": [0.5, 0.03], "inertia_shares": [0.6, 0.1]},
    **{"cells.expected": [[7.0]], "cells.residuals": [[0.1]], "cells.chi2_terms": [[4.0]]},
    **{"rows.masses": [0.04], "rows.inertias": [0.36], "rows.contributions": [[0.16, 0]]},
    **{f"{part}.{name}": x for part in ("rows", "supplementary_rows") for name, x in POINT.items()},
    "supplementary_rows.squared_distances": [3.0],
}
INF = np.inf
TOLERANCES = {
    "total": 1,
    "total_inertia": 0.03,
    "chi2": 3,
    "p_value": 0.01 + np.exp(-0.5) - np.exp(-3.5),
    "dof": 0,
    "eigenvalues": [0.02, 0.0016],
    "singular_values": [0.04, 0.04],
    "inertia_shares": [0.038 / 2.97, 0.0046 / 2.97],
    "cells.expected": 0.07,
    "cells.residuals": 0.005,
    "cells.chi2_terms": 0.005 * 60.5,
    "rows.masses": 0.0004,
    "rows.squared_distances": 0.0625,
    "rows.inertias": 0.0025,
    "rows.principal": [[0.25, 0.4]],
    "rows.standard": [[0.5, INF]],
    "rows.contributions": [[0.13, INF]],
    "rows.cos2": [[13 / 144 + 1 / 144, 0.16 / 9 + 1 / 144]],
    "supplementary_rows.squared_distances": 0.04,
    "supplementary_rows.principal": [[0.4, INF]],
    "supplementary_rows.standard": [[0.8, INF]],
    "supplementary_rows.cos2": [[0.4 / 3**0.5 + 0.2 / 3, INF]],
}


def tolerance(path, **changes):
    allowed = ErrorBounds(0.01, 0.5, np.array([0.02, 0.0016]), np.array([0.1, 1.5]))
    values = RIGHT | {name.replace("__", "."): value for name, value in changes.items()}
    return SIMPLE.by_path[path].allowed_error(lambda name: np.array(values[name], float), allowed)


@pytest.mark.parametrize("path", TOLERANCES)
def test_a_tolerance(path):
    np.testing.assert_allclose(tolerance(path), TOLERANCES[path], rtol=1e-12)


def test_tolerances_where_little_is_known():
    assert tolerance("total_inertia", total_inertia=0.1) == pytest.approx(0.0025)
    assert tolerance("p_value", chi2=2) == pytest.approx(1.01 - np.exp(-2.5))
    assert tolerance("inertia_shares", total_inertia=0.002).tolist() == [INF, INF]
    assert tolerance("rows.cos2", rows__squared_distances=[0.04]).tolist() == [[INF, INF]]
    assert tolerance("inertia_shares", inertia_shares=[np.nan, 0]).tolist()[0] == INF


def test_the_pieces():
    assert tau(3, 7) == 700 / 2**52
    assert gaps(np.array([9, 8, 7.5, 4, 0.5]), [[0], [1, 2], [3], [4]]).tolist() == [
        1,
        1,
        1,
        3.5,
        0.5,
    ]
    assert gaps(np.array([9, 8, 3, 2.5]), [[0, 1], [2], [3]]).tolist() == [5, 5, 0.5, 0.5]
    assert as_floats([10**400, -(10**400), 2]).tolist() == [INF, -INF, 2]


@pytest.mark.clause("C8")
@pytest.mark.parametrize(
    ("got", "right", "each", "digits"),
    [
        ([1, 0.0011], [1, 0.001], True, 1),
        ([1, 0.0011], [1, 0.001], False, 4),
        ([[1, 0.01], [0.5, 0.00101]], [[1, 0.01], [0.5, 0.001]], False, 3),
        ([0.0101, 7], [0.01, np.nan], False, 2),
        ([0.0101, 7], [0.01, 0], True, 2),
        ([1, np.nan], [1, 2], True, 0),
        ([50], [1], True, 0),
        (2, 2, False, 16),
    ],
)
def test_correct_digits(got, right, each, digits):
    assert correct_digits(np.array(got, float), np.array(right, float), each) == pytest.approx(
        digits
    )
