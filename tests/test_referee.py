"""The referee proves every stored case and every certificate, and nothing that is wrong."""

import ast
import json
import subprocess
import sys
from decimal import Decimal, localcontext
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance import referee
from conformance.catalogue.tables import circulant
from refca import strategies
from refca.checking.fuzzing import random_cases
from refca.checking.suite.loading import load_case, stored_ids
from refca.checking.suite.making import make_case
from refca.checking.suite.requests import plain_request

pytestmark = pytest.mark.clause("R1", "R2", "R3", "R4", "R5")

SIDES, KINDS = ("rows", "columns"), ("standard", "principal")


def run(*paths):
    """With no access to any installed package."""
    words = [sys.executable, "-I", "-S", referee.__file__, *paths]
    return subprocess.run(words, capture_output=True, text=True)


def stored(id):
    return json.loads(stored_ids()[id].read_bytes(), parse_float=referee.number)


def test_it_proves_every_stored_case_that_has_a_result():
    paths = [path for id, path in stored_ids().items() if stored(id)["expected"]]
    done = run(*paths)
    assert (done.returncode, done.stdout.count(": proven")) == (0, len(paths)), done.stdout


def test_it_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(referee.__file__).read_bytes())))
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert names <= sys.stdlib_module_names


@pytest.mark.parametrize("family", strategies.FAMILIES, ids=lambda family: family.__name__)
@given(data=st.data(), axes=st.integers(1, 6))
def test_it_proves_the_exact_back_ends_answer_on_any_table(family, data, axes):
    case = make_case(plain_request("", data.draw(family()), axes), "fuzz", [], "")
    proven = referee.prove(json.loads(case.as_json(), parse_float=referee.number))
    assert proven.startswith(f"rank {len(case.expected['eigenvalues'])};")


def test_it_proves_the_exact_back_ends_answer_on_any_subset_or_survey():
    for case in random_cases(42, 5, ["multiple-flat", "subset-axes"], ["subset", "multiple"]):
        proven = referee.prove(json.loads(case.as_json(), parse_float=referee.number))
        assert proven.startswith(f"rank {case.expected['rank']};")


@pytest.mark.parametrize("id", ["subset/columns", "subset/both", "multiple/excluded"])
def test_the_last_axis_of_a_part_may_not_be_taken_for_a_trivial_one(id):
    case = stored(id)
    rank = case["expected"]["rank"]
    without_axis(rank - 1)(case["expected"])
    case["expected"]["rank"] -= 1
    with pytest.raises(referee.Unproven, match=f"the rank is {rank}"):
        referee.prove(case)


@pytest.mark.parametrize(
    ("id", "key", "change"),
    [
        ("subset/rows", "subset_rows", lambda x: [0, *x[1:]]),
        ("subset/rows", "subset_rows", lambda x: [*x[:-1], -1]),
        ("subset/whole", "method", lambda x: "joint"),
        ("multiple/weights", "weights", lambda x: None),
        ("multiple/weights", "records", lambda x: [["b", "p", "x"], *x[1:]]),
        ("multiple/weights", "categories", lambda x: [x[1], x[0], *x[2:]]),
        ("multiple/weights", "excluded", lambda x: [["A", "a"]]),
        ("multiple/excluded", "excluded", lambda x: []),
    ],
)
def test_it_rejects_the_result_of_another_request(id, key, change):
    case = stored(id)
    case["request"][key] = change(case["request"][key])
    with pytest.raises(referee.Unproven):
        referee.prove(case)


def changed(values, change):
    with localcontext(prec=100):
        return (
            change(np.frompyfunc(Decimal, 1, 1)(np.array(values, dtype=object)))
            .astype(str)
            .tolist()
        )


def everywhere(change, sides=SIDES, kinds=KINDS):
    def alter(expected):
        for side in sides:
            for kind in kinds:
                expected[side][kind] = changed(expected[side][kind], change)

    return alter


def nudged(values):
    """In the 24th digit of the largest on the last axis, at the first point."""
    values[0, -1] += abs(values[:, -1]).max() * Decimal("1e-23")
    return values


def eigenvalues(change):
    return lambda expected: expected.update(eigenvalues=changed(expected["eigenvalues"], change))


def without_axis(k):
    def alter(expected):
        everywhere(lambda x: np.delete(x, k, axis=1))(expected)
        del expected["eigenvalues"][k]

    return alter


ALTERATIONS = {
    "the last eigenvalue": eigenvalues(lambda x: np.r_[x[:-1], x[-1] * (1 + Decimal("1e-24"))]),
    "the first eigenvalue": eigenvalues(lambda x: np.r_[x[0] * (1 - Decimal("1e-24")), x[1:]]),
    "one more eigenvalue": eigenvalues(lambda x: np.r_[x, x[-1] / 10**6]),
    "the rank": lambda expected: expected.update(rank=expected["rank"] - 1),
    "a row": everywhere(nudged, ["rows"]),
    "a column": everywhere(nudged, ["columns"]),
    "a principal coordinate": everywhere(nudged, ["columns"], ["principal"]),
    "a standard coordinate": everywhere(nudged, ["rows"], ["standard"]),
    "the sign of one side": everywhere(lambda x: -x, ["rows"]),
    "the sign of one kind": everywhere(lambda x: -x, kinds=["principal"]),
    "the length": everywhere(lambda x: x * (1 + Decimal("1e-23"))),
    "the centre": everywhere(lambda x: x + Decimal("1e-20")),
    "an axis twice": everywhere(lambda x: x[:, [0, 0, *range(2, x.shape[1])]]),
    "a point less": everywhere(lambda x: x[1:], ["rows"]),
    "no first axis": without_axis(0),
    "no second axis": without_axis(1),
}
IDS = "course/clients", "ties/irrational", "ties/near-1e-14", "masses/graded-both", "flat/30x20"
IDS += "subset/columns", "multiple/excluded-weights"


@pytest.mark.parametrize("id", IDS)
@pytest.mark.parametrize("what", ALTERATIONS)
def test_it_rejects_an_altered_case(id, what):
    case = stored(id)
    ALTERATIONS[what](case["expected"])
    with pytest.raises(referee.Unproven):
        referee.prove(case)


@pytest.mark.parametrize(("id", "is_free"), [("ties/pair", True), ("shape/3x3", False)])
def test_only_tied_axes_may_be_rotated_and_any_axis_flipped(id, is_free):
    case = stored(id)
    everywhere(lambda x: x * [1, -1])(case["expected"])
    assert referee.prove(case)
    rotation = np.array([[Decimal("0.6"), Decimal("-0.8")], [Decimal("0.8"), Decimal("0.6")]])
    everywhere(lambda x: x @ rotation)(case["expected"])
    if is_free:
        assert referee.prove(case)
    else:
        with pytest.raises(referee.Unproven, match="axis 1"):
            referee.prove(case)


def test_a_tiny_axis_may_not_be_passed_over():
    table = [[10**60, 1, 1], [1, 10**60, 10**60], [1, 10**60, 10**60 + 1]]
    case = json.loads(make_case(plain_request("", table), "", [], "").as_json(), parse_float=str)
    without_axis(1)(case["expected"])
    case["expected"]["rank"] = 1
    with pytest.raises(referee.Unproven, match="the rank is 2"):
        referee.prove(case)


@pytest.mark.parametrize("text", ["", "[]", '{"request": {}, "expected": {}}', "[1e999999999]"])
def test_what_is_no_case_gets_a_reason(tmp_path, text):
    (tmp_path / "case.json").write_text(text)
    done = run(tmp_path / "case.json", stored_ids()["shape/2x2"])
    assert (done.returncode, done.stderr) == (1, "")
    assert "NOT PROVEN" in done.stdout


@pytest.mark.parametrize(
    ("table", "options", "claim"),
    [
        (circulant(5, 1, 0, 0, 1) * 10**40 + np.eye(5, dtype=int)[0], [], "axes: 4"),
        (circulant(6, 1, 1, 1), ["--axes", 1], "axes: 3"),
        ([["0.1234567890123456789012", 2, 3], [7, 1, 1], [1, 9, 4]], [], "axes: 2"),
        (np.random.RandomState(0).poisson(9, (130, 110)), ["--axes", 2], "eigenvalues: 3, axes: 2"),
    ],
)
def test_a_certificate_is_a_case_that_the_referee_proves(refca, tmp_path, table, options, claim):
    source, path = tmp_path / "table.csv", tmp_path / "certificate.json"
    pd.DataFrame(table).add_prefix("r", axis=0).add_prefix("c").to_csv(source)
    status, out, _ = refca("verify", source, "--certificate", path, *options)
    assert status == 0
    done = run(path)
    assert (done.returncode, claim in done.stdout) == (0, True), done.stdout
    assert f"λ1 = {load_case(path).expected['eigenvalues'][0][:35]}" in out
    assert refca("check", "refca", "--case", path)[0] == 0
