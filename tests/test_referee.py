"""The referee proves every stored case and every certificate, and nothing that is wrong."""

import ast
import copy
import re
import subprocess
import sys
from decimal import Decimal, localcontext
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import chdtri

from conformance import referee
from conformance.catalogue.tables import circulant
from refca import strategies
from refca.checking.suite.loading import load_case, stored_ids
from refca.checking.suite.making import certificate, make_case
from refca.checking.suite.requests import plain_request, records_request
from tests.checking.harness import quick_files, quick_random_cases

pytestmark = pytest.mark.clause("R1", "R2", "R3", "R4", "R5", "R6", "R7", "R8", "R9")

SIDES, KINDS = ("rows", "columns"), ("standard", "principal")
RELEASED = Path(__file__).parent / "certificates"  # written by the first release of refca


def run(*paths):
    """With no access to any installed package."""
    words = [sys.executable, "-I", "-S", referee.__file__, *paths]
    return subprocess.run(words, capture_output=True, text=True)


def stored(id):
    return referee.read(stored_ids()[id].read_bytes())


@pytest.mark.slow
def test_it_proves_every_stored_case_that_has_a_result():
    paths = [path for id, path in quick_files().items() if stored(id)["expected"]]
    done = run(*paths)
    assert (done.returncode, done.stdout.count(": proven")) == (0, len(paths)), done.stdout
    assert min(map(int, re.findall(r"(\d+) digits of every value", done.stdout))) >= 25


def digits_in(verdict, of="every value"):
    return int(re.search(rf"(\d+) digits of {of}", verdict)[1])


@pytest.mark.parametrize(
    ("method", "data", "digits"),
    [
        ("simple", "simple CA of a 3 x 3 table, with the total 64", 36),
        ("subset", "subset CA of 3 x 2 points of a 3 x 4 table, with the total 70", 57),
        ("multiple", "multiple CA of 5 individuals and 2 variables, with the total 10", 36),
    ],
)
def test_a_released_certificate_is_proven_and_its_data_named(method, data, digits):
    verdict = referee.prove(referee.read((RELEASED / f"{method}.json").read_bytes()))
    assert (data in verdict, digits_in(verdict)) == (True, digits)
    assert ("not proven: the p-values" in verdict) == (method == "simple")


@pytest.mark.parametrize("dof", [1, 2, 3, 12, 99, 30_000])
def test_the_critical_value_is_scipys(dof):
    assert float(referee.critical_value(dof)) == pytest.approx(chdtri(dof, 0.05), rel=5e-10)


def test_it_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(referee.__file__).read_bytes())))
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {name.split(".")[0] for name in names} <= sys.stdlib_module_names


@pytest.mark.parametrize("family", strategies.FAMILIES, ids=lambda family: family.__name__)
@given(data=st.data(), axes=st.integers(1, 6))
def test_it_proves_the_exact_back_ends_answer_on_any_table(family, data, axes):
    case = make_case(plain_request("", data.draw(family()), axes), "fuzz", [], "")
    proven = referee.prove(referee.read(case.as_json()))
    assert proven.startswith(f"rank {len(case.expected['eigenvalues'])};")


def test_it_proves_the_exact_back_ends_answer_on_any_subset_or_survey():
    for case in quick_random_cases(42, 5, ["subset", "multiple"], ["multiple-flat", "subset-axes"]):
        if case.refusal == "required":
            continue
        proven = referee.prove(referee.read(case.as_json()))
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
    "the sign of an axis": everywhere(lambda x: -x),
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


def leaves(tree):
    """Each quantity of a case, as the object that holds it and its key there."""
    for key, value in tree.items():
        yield from leaves(value) if isinstance(value, dict) else [(tree, key)]


def with_gaps():
    """A survey in which the respondents of Y all have the same answers, and so no correlation."""
    records = ["ap", "ap", "aq", "bq", "br", "cr", "cp", "bq"]
    numbers = {"X": [3, None, 1, 4, -1.5, 9, None, 6], "Y": [1, 2, *[None] * 6]}
    weights, groups = [1, 2, 0.5, 1, 3, 1, 1, 0], {"S": "uvuvvuuw"}
    request = records_request(
        "gaps", records, weights=weights, extra=["az"], groups=groups, numbers=numbers, axes=2
    )
    return referee.read(certificate(request, 1, None).as_json())


@pytest.mark.parametrize(
    "id", ["supplementary/both", "subset/supplementary-both", "multiple/excluded-weights", "gaps"]
)
def test_each_quantity_is_proven_in_its_last_proven_digit(id):
    case = with_gaps() if id == "gaps" else stored(id)
    verdict = referee.prove(case)
    for part, key in leaves(case["expected"]):
        if key == "p_value":
            continue
        right, values = part[key], np.array(part[key], dtype=object)
        last = (-1,) * values.ndim if key != "correlations" else (0, -1)
        if not isinstance(values[last], str):  # a count, or a value that is undefined
            values[last] = "0.5" if values[last] is None else values[last] + 1
        else:
            scale = abs(Decimal(values[last]))
            if values.ndim == 2 and key not in ("profiles", "table") and "residuals" not in part:
                is_coordinate = key in (*KINDS[1:], "symmetrical", "contribution_coordinates")
                is_active = "masses" in part or "eigenvalues" in part
                least = Decimal(0 if is_coordinate and is_active else 1)
                scale = max(least, *(abs(Decimal(x)) for x in values[:, -1] if x))
            is_eigenvalue = right is case["expected"]["eigenvalues"]
            digits = digits_in(verdict, "each eigenvalue" if is_eigenvalue else "every value")
            unit = Decimal(1).scaleb(scale.adjusted() + 1 - digits)
            with localcontext(prec=digits_in(verdict, "each eigenvalue") + 2):
                values[last] = str(Decimal(values[last]) + unit)
        part[key] = values.tolist()
        with pytest.raises(referee.Unproven, match=f"{key}|eigenvalue"):
            referee.prove(case)
        part[key] = right


def test_a_correlation_may_not_be_passed_off_as_undefined():
    case = with_gaps()
    assert "where a correlation is null" in referee.prove(case)
    case["expected"]["supplementary_numbers"]["correlations"][0][0] = None
    with pytest.raises(referee.Unproven, match="correlations"):
        referee.prove(case)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"axes":2', '"axes":0', "1 to 2 axes"),
        ('"axes":2', '"axes":-5', "1 to 2 axes"),
        ('"axes":2', '"axes":3', "1 to 2 axes"),
        ('"axes":2', '"axes":1,"axes":2', "twice"),
        ('"axes":2', '"axes":2,"subset_rows":[0,1]', "unknown key 'subset_rows'"),
        ('"rank":2', '"rank":2,"chi3":"1"', "unknown key 'chi3'"),
        ('"dof":4,', "", "lacks the key 'dof'"),
        ('"rows":{', '"rows":{"eta2":{},', "unknown key 'eta2'"),
        ('"format": 1', '"format": 1, "note": ""', "unknown key 'note'"),
        ('"format": 1', '"format": 999', "format"),
        ('"id": "table/t"', '"id": "table/u"', "ids"),
        ('"wrong"', '"required"', "refusal"),
        ('"r1",', "", "label"),
        ('"p_value":"', '"p_value":"99999999', "p-value"),
        ('"tolerance":', '"tolerance":9', "tolerances"),
        ('"axes":[1]', '"axes":[999]', "tolerances"),
    ],
)
def test_it_rejects_an_unknown_key_or_a_contradiction(old, new, reason):
    text = (RELEASED / "simple.json").read_text(encoding="utf-8")
    with pytest.raises(referee.Unproven, match=reason):
        referee.prove(referee.read(text.replace(old, new, 1)))


def turned(case, matrix):
    """The case with its two axes mixed by a matrix, and the squares that follow from them."""
    case, matrix = copy.deepcopy(case), np.frompyfunc(Decimal, 1, 1)(matrix)
    kinds = *KINDS, "symmetrical", "contribution_coordinates"
    everywhere(lambda x: x @ matrix, kinds=kinds)(case["expected"])
    for side in map(case["expected"].get, SIDES):
        side["contributions"] = changed(side["contribution_coordinates"], np.square)
        distances = np.array([[Decimal(x)] for x in side["squared_distances"]])
        side["cos2"] = changed(side["principal"], lambda x, d=distances: x * x / d)
    with localcontext(prec=len(case["expected"]["rows"]["masses"][0]) - 2):
        for side, key in product(SIDES, (*kinds, "contributions", "cos2")):
            points = case["expected"][side]
            points[key] = [[str(+Decimal(x)) for x in point] for point in points[key]]
    return case


def test_only_tied_axes_may_be_rotated_and_then_only_their_plane_is_proven():
    rotation = [["0.8", "0.6"], ["-0.6", "0.8"]]
    assert "only their plane" in referee.prove(turned(stored("ties/pair"), rotation))
    assert "near tie" not in referee.prove(stored("shape/3x3"))
    table = (np.eye(3, dtype=object) * 3 + 1) * 10**30 + [[1, 0, 0], [0, 0, 2], [0, 0, 0]]
    near = referee.read(certificate(plain_request("", table.tolist()), 1, None).as_json())
    assert "axes 1 to 2 are in a near tie: only their plane is proven" in referee.prove(near)
    with pytest.raises(referee.Unproven, match="on axis 1"):
        referee.prove(turned(near, rotation))


def test_an_axis_may_not_be_flipped_against_the_sign_rule():
    with pytest.raises(referee.Unproven, match="axis 2 does not follow the sign rule"):
        referee.prove(turned(stored("ties/pair"), [[1, 0], [0, -1]]))


def test_a_long_survey_is_solved_only_on_the_axes_that_its_certificate_needs(monkeypatch):
    monkeypatch.setattr("refca.checking.suite.making.MOST_CELLS_FOR_ALL_AXES", 100)
    records = np.random.RandomState(0).choice(list("abcd"), (60, 4)).tolist()
    case = referee.read(certificate(records_request("", records, axes=1), 1, None).as_json())
    assert referee.prove(case).startswith("rank 12; eigenvalues: 2, axes: 1")


def test_a_supplementary_point_on_a_tiny_axis_keeps_its_digits():
    table = [[10**40, 1, 1], [1, 10**40, 10**40], [1, 10**40, 10**40 + 1]]
    case = certificate(plain_request("", table, rows=[[1, 2, 2]]), 1, None)
    assert digits_in(referee.prove(referee.read(case.as_json()))) > 50


def test_a_certificate_may_have_more_digits_than_an_analysis(monkeypatch):
    monkeypatch.setattr("refca.analysis.MAX_DIGITS", 100)
    case = certificate(plain_request("", [[3, 1, 4], [1, 5, 9], [2, 6, 5]]), 1, 100)
    assert digits_in(referee.prove(referee.read(case.as_json()))) > 100


def test_a_tiny_axis_may_not_be_passed_over():
    table = [[10**60, 1, 1], [1, 10**60, 10**60], [1, 10**60, 10**60 + 1]]
    case = referee.read(make_case(plain_request("", table), "", [], "").as_json())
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
        (np.random.RandomState(0).poisson(9, (13, 11)), ["--axes", 2], "eigenvalues: 3, axes: 2"),
    ],
)
@pytest.mark.slow
def test_a_certificate_is_a_case_that_the_referee_proves(
    refca, tmp_path, monkeypatch, table, options, claim
):
    monkeypatch.setattr("refca.checking.suite.making.MOST_FOR_ALL_AXES", 10)
    source, path = tmp_path / "table.csv", tmp_path / "certificate.json"
    pd.DataFrame(table).add_prefix("r", axis=0).add_prefix("c").to_csv(source)
    status, out, _ = refca("verify", source, "--certificate", path, *options)
    assert status == 0
    done = run(path)
    assert (done.returncode, claim in done.stdout) == (0, True), done.stdout
    assert digits_in(done.stdout) > 50
    printed = Decimal(re.search(r"λ1 = (\S+)", out)[1])
    with localcontext(prec=50):
        assert printed == +Decimal(load_case(path).expected["eigenvalues"][0])
    assert refca("check", "refca", "--case", path)[0] == 0


def certified(refca, folder, lines, *options):
    """The expected values of the certificate of a CSV file, once the referee has proven them."""
    source, path = folder / "data.csv", folder / "certificate.json"
    source.write_text("\n".join(lines))
    assert refca("verify", source, "--certificate", path, *options)[0] == 0
    case = referee.read(path.read_bytes())
    referee.prove(case)
    return case["expected"]


def test_a_certificate_keeps_every_digit_of_a_supplementary_number(refca, tmp_path):
    """A shift and a factor change no correlation, but float64 would make this number constant."""

    def correlations(prefix):
        pairs = zip(["a,p", "a,q", "b,q", "b,r", "c,r", "c,p", "a,p"], "127394 ", strict=True)
        lines = ["A,B,X", *(f"{answers},{'' if x == ' ' else prefix + x}" for answers, x in pairs)]
        expected = certified(refca, tmp_path, lines, "--multiple", "--supplementary-number", "X")
        return [f"{Decimal(x):.45f}" for x in expected["supplementary_numbers"]["correlations"][0]]

    assert correlations("-1." + "0" * 30) == correlations("-")


def test_a_certificate_keeps_every_digit_of_a_supplementary_point(refca, tmp_path):
    lines = [",a,b,c", "r,3,1,4", "s,1,5,9", "t,2,6,5"]
    lines.append("u,0.1234567890123456789012,0.8765432109876543210988,0")
    expected = certified(refca, tmp_path, lines, "--supplementary-row", "u")
    profile = expected["supplementary_rows"]["profiles"][0]
    assert Decimal(profile[0]) == Decimal("0.1234567890123456789012")


def test_a_point_may_not_be_an_object_that_has_its_values_as_keys():
    case = stored("subset/supplementary-both")
    points = case["expected"]["supplementary_rows"]["principal"]
    points[0] = dict.fromkeys(points[0], "999")
    with pytest.raises(referee.Unproven, match="wrong shape"):
        referee.prove(case)


def test_a_close_eigenvalue_may_not_be_left_out_to_tighten_a_tolerance():
    """With only λ₁ listed, its gap would seem to reach 0, though λ₂ is equal to it."""
    case = stored("ties/pair")
    case["request"]["axes"], expected = 1, case["expected"]
    for part, key in leaves(expected):
        if key in ("eigenvalues", "singular_values", "inertia_shares"):
            del part[key][1:]
        elif key in (*KINDS, "symmetrical", "contribution_coordinates", "contributions", "cos2"):
            part[key] = [point[:1] for point in part[key]]
    tolerance = float(case["tolerances"]["eigenvalues"]) / float(expected["eigenvalues"][0])
    case["tolerances"]["groups"] = [{"axes": [1], "tolerance": tolerance}]
    with pytest.raises(referee.Unproven, match="too few eigenvalues"):
        referee.prove(case)
