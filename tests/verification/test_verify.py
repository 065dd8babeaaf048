"""`verify` passes on right results at the edges of float64, and says what it left out."""

import math
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from refca import analyze, analyze_multiple, verify
from refca.checking.suite.json_files import FOLDER

ANSWERS = {"A": list("abaabc"), "B": list("aabbba")}


@pytest.mark.clause("M3")
@pytest.mark.parametrize(
    ("weights", "excess"),
    [
        ([0.1, 0.1, 0.1, 0.1, 0.3, 0.30000000000000004], 4e-17),
        ([0.1, 0.1, 0.1, 0.1, 0.3, 0.3000000001], 1e-10),
        ([0.1, 0.2, 0.15, 0.15, 0.3, 0.1], None),
        ([0.1, 0.1, 0.1, 0.1, 0.3, 0.29999999999999993], None),
    ],
)
@pytest.mark.parametrize("copies", [1, 500])  # the larger survey is solved from its answers
def test_floats_form_the_total_weight_less_1_exactly(weights, excess, copies):
    answers = {name: each * copies for name, each in ANSWERS.items()}
    shared = [Fraction(str(weight)) / copies for weight in weights] * copies
    categories = analyze_multiple(answers, weights=shared, backend="float").columns
    p = weights[0] + weights[2] + weights[3]
    expected = categories.principal.loc["A=a"] * math.sqrt(p * (excess or math.nan) / (1 - p))
    np.testing.assert_allclose(categories.test_values.loc["A=a"], expected, rtol=1e-9)


def test_weights_that_sum_to_1_within_rounding_are_verified():
    assert verify(analyze_multiple(ANSWERS, weights=[0.1] * 4 + [0.3, 0.1 + 0.2])).passed


def test_an_eigenvalue_within_rounding_of_1_over_q_is_verified():
    answers = {"A": list("abaabaacaaaaa"), "B": list("aaaabaadaaada"), "Z": ["z"] * 13}
    result = analyze_multiple(answers, list(answers), [1] * 11 + [10**6, 1], ["B=a"])
    assert 0 < result.eigenvalues[2] * 3 - 1 < 1e-15
    assert verify(result).passed


def test_a_distance_that_underflows_is_verified():
    assert verify([[3, 4], [1, 5], [2 * 10**200, 6 * 10**200]], subset_columns=[1]).passed


@pytest.mark.parametrize("weight", [Decimal("1e400"), Decimal("1e-400")])
def test_weights_past_floats_are_verified_on_the_exact_back_end(weight):
    result = analyze_multiple(ANSWERS, weights=[weight] * 5 + [1])
    assert result.total == 2 * (5 * Fraction(weight) + 1)
    verification = verify(result)
    said = " ".join(repr(verification).split())
    assert verification.passed
    assert "is past the range of float64" in said
    assert said.endswith("hold on the exact back-end. The float back-end was not verified.")


@pytest.mark.clause("A2")
def test_a_small_axis_of_a_subset_is_right_to_the_scale_of_the_first():
    heavy = np.array([[4, 1], [1, 5], [2, 2], [3, 1]]) * 10**12
    table = np.column_stack([heavy, [2, 1, 6, 1]])
    exact = analyze(table, subset_columns=[0, 1]).as_float().singular_values
    floating = analyze(table, subset_columns=[0, 1], backend="float").singular_values
    assert exact[2] < 1e-11 * exact[1]
    np.testing.assert_allclose(floating, exact, rtol=0, atol=1e-14 * exact[1])


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (["t,a,b", f"x,{10**400},{10**400}", f"y,{10**400},{10**400 + 1}"], []),
        (["t,a,b", "x,3e-400,1e-400", "y,1e-400,2e-400"], []),
        (["A,B,w", "a,p,1e400", "a,q,2e400", "b,q,4e400"], ["--multiple", "--weights", "w"]),
    ],
)
def test_a_certificate_is_written_past_floats(refca, tmp_path, lines, options):
    table, certificate = tmp_path / "table.csv", tmp_path / "certificate.json"
    table.write_text("\n".join(lines))
    status, out, _ = refca("verify", table, "--certificate", certificate, *options)
    assert status == 0
    assert "--backend" not in out
    subprocess.run([sys.executable, FOLDER / "referee.py", certificate], check=True)
