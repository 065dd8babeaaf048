"""The stored cases, and the comparison rule at the edge of each tolerance."""

import json
import tomllib

import jsonschema
import numpy as np
import pytest

from conformance import catalogue
from conformance.catalogue.schema import fresh_schema
from conformance.catalogue.tables import blocks, circulant
from refca import InputError
from refca.checking.rule.comparison import judge
from refca.checking.suite.json_files import FOLDER
from refca.checking.suite.loading import load_case, suite
from refca.checking.suite.making import make_case
from refca.checking.suite.requests import plain_request
from refca.results.paths import flattened, nested
from tests.checking.harness import QUICK_LEVELS, quick_files


@pytest.mark.slow
def test_the_stored_cases_are_fresh():
    """If this fails, run python -m conformance.catalogue."""
    stored = {id: path.read_text(encoding="utf-8") for id, path in quick_files().items()}
    assert stored == {case.id: case.as_json() for case in catalogue.cases(QUICK_LEVELS)}
    assert (FOLDER / "case.schema.json").read_text(encoding="utf-8") == fresh_schema()


def test_the_cases_follow_their_schema_and_stay_small():
    schema = json.loads((FOLDER / "case.schema.json").read_bytes())
    validator = jsonschema.Draft202012Validator(schema)
    for path in quick_files().values():
        validator.validate(json.loads(path.read_bytes()))
    shipped = set(FOLDER.rglob("*")) - set((FOLDER / "catalogue").rglob("*"))
    assert sum(path.stat().st_size for path in shipped) < 10_000_000


def test_the_wheel_has_every_conformance_file_but_the_catalogue():
    project = tomllib.loads((FOLDER.parent / "pyproject.toml").read_text(encoding="utf-8"))
    included = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    names = {path.name for path in FOLDER.iterdir()} - {"catalogue", "__pycache__"}
    assert included == {f"conformance/{name}": f"refca/conformance/{name}" for name in names}


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": 2}', '{"id": 1, "id": 2}'])
def test_a_file_that_is_no_case_is_refused(tmp_path, text):
    (tmp_path / "case.json").write_text(text)
    with pytest.raises(InputError, match=r"case\.json"):
        load_case(tmp_path / "case.json")


def right_reply(case):
    return {
        path: np.array(value, dtype=float)
        for path, value in flattened(case.expected, case.method.parts).items()
    }


def verdict(case, reply):
    lists = {path: np.where(np.isnan(x), None, x).tolist() for path, x in reply.items()}
    return judge(case, nested(lists))


def tolerances(case):
    """C4, written again from the spec, for the last value of each quantity."""
    x = {path: value.flat[-1] for path, value in right_reply(case).items()}
    tau, sigma, total, inertia = (
        100 * 5 * 2.0**-52,
        x["singular_values"],
        x["total"],
        x["total_inertia"],
    )
    eigenvalues = right_reply(case)["eigenvalues"]
    t = tau / min(eigenvalues[-2] - eigenvalues[-1], eigenvalues[-1])
    found = {
        "eigenvalues": tau,
        "total": tau * total,
        "total_inertia": tau,
        "chi2": total * tau,
        "p_value": tau,
        "singular_values": tau / sigma,
        "inertia_shares": tau * (1 + x["inertia_shares"]) / inertia,
        "cells.expected": tau * x["cells.expected"],
        "cells.residuals": tau,
        "cells.chi2_terms": 3 * tau * (total * x["cells.chi2_terms"]) ** 0.5,
    }
    for part in "rows", "columns", "supplementary_rows", "supplementary_columns":
        d2, m = x[f"{part}.squared_distances"], x.get(f"{part}.masses")
        eta, e = (tau / m, t * sigma / m**0.5) if m else (tau * (1 + d2), 2 * t * (1 + d2) ** 0.5)
        own = {"profiles": tau * x[f"{part}.profiles"], "squared_distances": eta, "principal": e}
        own |= {"standard": e / sigma, "cos2": 2 * e * (x[f"{part}.cos2"] / d2) ** 0.5 + eta / d2}
        own["symmetrical"] = e / sigma**0.5
        if m:
            own["contribution_coordinates"] = t
            own |= {"masses": tau * m, "inertias": tau}
            own["contributions"] = 3 * t * x[f"{part}.contributions"] ** 0.5
        found |= {f"{part}.{name}": value for name, value in own.items()}
    return found


@pytest.mark.clause("C1", "C2", "C4")
def test_each_tolerance_is_that_of_the_spec():
    (case,) = suite(ids=["supplementary/both"])
    for path, tolerance in tolerances(case).items():
        for factor, outcome in (
            (0.97, "passed"),
            (-0.97, "passed"),
            (1.03, "failed"),
            (-1.03, "failed"),
        ):
            reply = right_reply(case)
            reply[path].flat[-1] += factor * tolerance
            assert verdict(case, reply).outcome == outcome, (path, factor)


@pytest.mark.clause("C2")
@pytest.mark.parametrize(
    ("id", "groups"),
    [
        ("ties/irrational", [[1, 2], [3, 4]]),
        ("ties/near-1e-6", [[1], [2], [3], [4]]),
        ("ties/near-1e-10", [[1, 2], [3, 4]]),
        ("near-independence/1e6", [[1], [2]]),
    ],
)
def test_close_eigenvalues_are_grouped(id, groups):
    assert [group["axes"] for group in suite(ids=[id])[0].tolerances["groups"]] == groups


@pytest.mark.clause("C2")
def test_an_axis_of_a_cut_tie_must_lie_in_its_space():
    case = make_case(plain_request("cut", circulant(5, 1, 0, 0, 1).tolist(), 1), "", [], "")
    right = right_reply(case)
    for mixture, outcome in ([0.6, -0.8, 0, 0], "passed"), ([0.6, -0.8, 1e-9, 0], "failed"):
        reply = {
            path: right[path] @ np.c_[mixture] for path in ("rows.standard", "columns.standard")
        }
        assert verdict(case, reply | {"eigenvalues": right["eigenvalues"][:1]}).outcome == outcome


@pytest.mark.clause("C3")
@pytest.mark.parametrize(
    ("eigenvalue", "coordinate", "outcome"),
    [
        *[(0, 0, "passed"), (-1e-17, 4e-7, "passed"), (np.nan, np.nan, "passed")],
        *[(1e-12, 0, "failed"), (0, 6e-7, "failed"), (0, np.inf, "failed")],
    ],
)
def test_a_null_axis_must_vanish(eigenvalue, coordinate, outcome):
    (case,) = suite(ids=["rank/proportional-rows"])  # √(τ/m) is 3.7e-7 to 5.3e-7
    right = right_reply(case)
    reply = {
        "eigenvalues": np.append(right["eigenvalues"], eigenvalue),
        "rows.principal": np.c_[right["rows.principal"], [coordinate, 0, coordinate]],
        "columns.standard": np.c_[right["columns.standard"], [7, np.inf, np.nan]],
    }
    assert verdict(case, reply).outcome == outcome


@pytest.mark.clause("C5")
def test_what_is_too_small_or_left_out_is_not_counted_as_passed():
    (case,) = suite(ids=["near-independence/1e10"])
    right = right_reply(case)
    reply = {
        path: right[path] for path in ("eigenvalues", "rows.standard", "columns.standard", "total")
    }
    found = verdict(case, reply | {"rows.standard": right["rows.standard"] * 3})
    assert (found.outcome, found.judged) == ("passed", {"total": 16})
    assert found.not_judged == ["eigenvalues", "rows.standard", "columns.standard"]
    assert verdict(case, reply | {"eigenvalues": np.array([1e-9, 0])}).outcome == "failed"


@pytest.mark.clause("C5")
@pytest.mark.parametrize("value", [None, "NaN", float("inf"), "many", 10**400, [1], {}])
def test_what_is_no_number_fails(value):
    (case,) = suite(ids=["course/clients"])
    reply = json.loads(json.dumps(case.expected))
    reply["columns"]["cos2"][1][1] = value
    (finding,) = judge(case, reply).findings
    assert finding.quantity == "columns.cos2"


@pytest.mark.clause("C4")
@pytest.mark.parametrize(
    ("rank", "passes"), [(0, False), (1, True), (3, True), (4, False), (1.5, False)]
)
def test_the_rank_may_leave_out_axes_below_tau(rank, passes):
    (case,) = suite(ids=["small-axis/1e6"])
    assert (judge(case, case.expected | {"rank": rank}).outcome == "passed") == passes


@pytest.mark.clause("P3", "C6")
@pytest.mark.parametrize(
    ("labels", "passes"), [("r1 r2 r3", True), ("r1 r3", True), ("r3 r1", False), ("r1 r2", False)]
)
def test_labels_keep_the_order_of_the_request(labels, passes):
    (case,) = suite(ids=["empty/row"])
    reply = case.expected | {"rows": case.expected["rows"] | {"labels": labels.split()}}
    assert (judge(case, reply).outcome == "passed") == passes


@pytest.mark.clause("C8")
def test_correct_digits_are_those_of_the_worst_axis():
    (case,) = suite(ids=["course/clients"])
    right = right_reply(case)
    assert verdict(case, right).digits > 15
    assert verdict(case, right | {"chi2": right["chi2"] * 2}).digits > 15
    changed = right | {"eigenvalues": right["eigenvalues"] * [1, 1, 1 + 1e-7]}
    assert verdict(case, changed).digits == pytest.approx(7, abs=1e-6)
    moved = right["columns.standard"].copy()
    moved[0, 1] += 1e-5 * abs(moved[:, 1]).max()
    assert verdict(case, right | {"columns.standard": moved}).digits == pytest.approx(5, abs=1e-6)
    assert verdict(case, right | {"eigenvalues": right["eigenvalues"][:2]}).digits == 0


def changed(id, **changes):
    """The verdict on the right answer to a case, with some paths replaced. `...` leaves one out."""
    (case,) = suite(ids=[id])
    reply = flattened(case.expected, case.method.parts)
    for name, change in changes.items():
        path = name.replace("__", ".")
        reply[path] = (
            change(np.array(reply[path], dtype=float)).tolist() if callable(change) else change
        )
    return judge(case, nested({path: value for path, value in reply.items() if value is not ...}))


NO_ROWS = dict.fromkeys(["rows__principal", "rows__standard"], ...)


@pytest.mark.clause("P3", "C3", "C6")
@pytest.mark.parametrize(
    ("id", "changes", "findings"),
    [
        ("shape/2x2", {"unsupported": False, "error": None, "rows__cos2": None, "notes": [1]}, []),
        (
            "shape/2x2",
            {"total_intertia": 7},
            ["the reply has 'total_intertia'"],
        ),
        (
            "shape/2x2",
            {"rows__contribution": None},
            ["the reply has 'rows.contribution'"],
        ),
        (
            "shape/2x2",
            {"supplementary_rows__principal": [[1]], "columns__labels": ["c1", "c2"]},
            [],
        ),
        ("supplementary/both", {"supplementary_rows__labels": ["any"]}, []),
        ("shape/2x2", {"eigenvalues": ...}, ["no eigenvalues (P3)"]),
        ("shape/2x2", NO_ROWS, ["no rows.principal or rows.standard (P3)"]),
        ("independent/uniform", NO_ROWS | {"columns__standard": []}, []),
        ("independent/uniform", {"eigenvalues": ...}, ["no eigenvalues (P3)"]),
        ("shape/2x2", {"total": [7]}, ["total: it should be a number (P3)"]),
        ("shape/2x2", {"eigenvalues": 1}, ["eigenvalues: it should be a list of numbers (P3)"]),
        (
            "shape/2x3",
            {"columns__masses": [1, 0]},
            ["columns.masses: it has 2 points where the table has 3"],
        ),
        ("shape/2x3", {"cells__expected": lambda x: x.T}, ["cells.expected: it has 3 points"]),
        ("shape/2x2", {"rows__cos2": [[1], None]}, ["rows.cos2[1][0]: got null, expected 1.0 ±"]),
        ("shape/2x2", {"rows__cos2": [[1.5], [3]]}, ["rows.cos2[1][0]: got 3.0, expected 1.0 ±"]),
        ("shape/2x2", {"dof": "NaN"}, ["dof: got no finite number, expected 1.0 ± 0.0e+00 (D4)"]),
        (
            "shape/2x3",
            {"columns__masses": lambda x: x + np.array([0, 0.01, 0.015])},
            ["columns.masses[1]"],
        ),
        (
            "shape/3x3",
            {"eigenvalues": lambda x: x[:1]},
            ["eigenvalues: got 1 of 2 axes; the next has λ = 0.266 (C3)"],
        ),
        ("shape/3x3", {"eigenvalues": [None, None]}, ["eigenvalues[0]: got null"]),
        ("small-axis/1e6", {"rows__cos2": lambda x: x[:, :1], "eigenvalues": lambda x: x[:1]}, []),
        (
            "rank/proportional-rows",
            {"eigenvalues": lambda x: np.r_[x, 0.5]},
            ["eigenvalues[1]: got 0.5"],
        ),
        (
            "empty/row",
            {"rows__masses": [4 / 7, 0.5, 3 / 7]},
            ["rows.masses: got 0.5 for an empty point"],
        ),
        ("empty/row", {"rows__masses": [4 / 7, -1e-9, 3 / 7], "rows__cos2": [[1], [9], [1]]}, []),
        ("empty/row", {"rows__profiles": lambda x: np.insert(x, 1, 0.5, 0)}, []),
        (
            "empty/row",
            {"columns__profiles": lambda x: np.insert(x, 1, 0.5, 1)},
            ["columns.profiles: got"],
        ),
        ("empty/row", {"rows__standard": lambda x: np.insert(x, 1, np.nan, 0)}, []),
        ("ties/cut", {"rows__cos2": lambda x: x * [1, 1, 2]}, ["rows.cos2["]),
        ("flat/30x20", {"rows__principal": lambda x: np.c_[x, x]}, []),
        (
            "axes/2-of-6-wide",
            {"rows__standard": lambda x: x * [1, 1, 1, 1, 1, 2]},
            ["rows.standard["],
        ),
    ],
)
def test_the_form_of_a_reply(id, changes, findings):
    judged = changed(id, **changes)
    assert judged.outcome == ("failed" if findings else "passed")
    found = [str(finding) for finding in judged.findings]
    assert len(found) == len(findings)
    assert [text[: len(start)] for text, start in zip(found, findings, strict=True)] == findings


def test_a_finding_names_its_clause_and_quantity():
    noise = changed("rank/proportional-rows", rows__principal=lambda x: np.c_[x, [1, 1, 1]])
    assert [(finding.clause, finding.quantity) for finding in noise.findings] == [
        ("C3", "rows.principal")
    ]
    assert changed("shape/3x3", rows__principal=lambda x: x * [1, 2]).findings[0].clause == "D9"
    assert changed("shape/2x2", **NO_ROWS).findings[0].quantity == "rows.principal"
    assert changed("shape/2x2", error=" two\n lines. ").findings[0].cause.endswith(": two lines")
    assert changed("shape/2x2", unsupported="no").outcome == "unsupported"


@pytest.mark.clause("C2")
@pytest.mark.parametrize("name", ["principal", "standard"])
@pytest.mark.parametrize(
    ("factor", "outcome"), [(0.9, "passed"), (-0.9, "passed"), (1.1, "failed")]
)
def test_the_trivial_axis_may_shift_a_side_by_tau_over_lambda(name, factor, outcome):
    (case,) = suite(ids=["counts/weak"])
    right = right_reply(case)
    sigma, tau = right["singular_values"], case.tolerances["eigenvalues"]
    principal = right["rows.principal"] + [0, factor * tau / sigma[1] ** 2]
    reply = {path: right[path] for path in ("eigenvalues", "columns.standard")}
    found = verdict(
        case, reply | {f"rows.{name}": principal / (sigma if name == "standard" else 1)}
    )
    assert found.outcome == outcome
    assert found.digits < 7  # the shift is still an error


@pytest.mark.clause("C8")
def test_each_quantity_has_a_verdict_and_digits_of_its_own():
    changes = {"chi2": lambda x: x * (1 + 1e-5), "total": lambda x: x * (1 + 1e-14)}
    found = changed("shape/3x3", rows__cos2=..., columns__masses=[1], **changes).quantities
    assert found["chi2"] == ("wrong", pytest.approx(5))
    assert found["total"] == ("right", pytest.approx(14, abs=0.02))
    assert found["columns.masses"] == ("wrong", None)
    assert "rows.cos2" not in found


@pytest.mark.clause("C5")
def test_what_has_no_value_is_judged_only_where_none_is_due():
    found = changed("independent/outer", inertia_shares=[0.85, 0.15])
    assert "eigenvalues" in found.judged
    assert "inertia_shares" in found.not_judged
    assert found.digits is None
    assert "rows.cos2" in changed("centroid/last-row").judged
    assert "rows.principal" in changed("small-axis/1e6").judged


@pytest.mark.clause("C2")
@pytest.mark.parametrize(
    ("axis", "outcome"), [(0, "failed"), (1, "failed"), (2, "passed"), (3, "passed")]
)
def test_what_lies_on_tied_axes_that_have_no_coordinates_cannot_be_judged(axis, outcome):
    table = blocks(circulant(6, 1, 1, 1), [[3]])  # axis 1, then a triple
    case = make_case(plain_request("", table.tolist(), 2), "", [], "")
    right = right_reply(case)
    reply = {
        path: right[path][..., :2] for path in ("eigenvalues", "rows.standard", "columns.standard")
    }
    right["rows.cos2"][0, axis] += 0.1
    assert verdict(case, reply | {"rows.cos2": right["rows.cos2"]}).outcome == outcome


@pytest.mark.clause("C2")
def test_a_shift_just_past_the_tolerance_is_allowed():
    (case,) = suite(ids=["counts/weak"])
    right = right_reply(case)
    shift = 1.9 * case.tolerances["groups"][1]["tolerance"]  # and t/√m is 1.73 t
    reply = {path: right[path] for path in ("eigenvalues", "columns.standard")}
    assert (
        verdict(case, reply | {"rows.standard": right["rows.standard"] + [0, shift]}).outcome
        == "passed"
    )


def test_a_finding_shows_a_wrong_value_and_no_negative_zero():
    flipped = changed(
        "centroid/last-row", rows__standard=..., rows__principal=lambda x: -x + [[0], [0], [1]]
    )
    assert "rows.principal[2][0]: got 1.0, expected 0.0 ±" in str(flipped.findings[0])
    assert str(changed("shape/2x2", eigenvalues=[2 * 25 / 144]).digits) == "0.0"


@pytest.mark.clause("C3")
@pytest.mark.parametrize("id", ["small-axis/1e3", "ties/below-first", "ties/triple"])
def test_tied_axes_may_not_be_left_out(id):
    (case,) = suite(ids=[id])
    right = right_reply(case)
    reply = {
        path: right[path][..., :1] for path in ("eigenvalues", "rows.standard", "columns.standard")
    }
    assert [finding.clause for finding in verdict(case, reply).findings] == ["C3"] * 3
