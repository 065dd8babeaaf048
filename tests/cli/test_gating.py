"""What a green run of `refca check` means: known failures, coverage, and replies from a file."""

import json
import subprocess
import sys

import pytest

from refca.checking.pytest import conformance_test
from refca.checking.suite.loading import suite
from tests.cli.test_check import EXAMPLES, GOOD, SQUARE_ROOTS, THREE, outcomes

SINGLE = GOOD.replace("dtype=float", "dtype=np.float32")
WITH_TOTAL = GOOD.replace('"eigenvalues":', '"total": table.sum(), "eigenvalues":')
LENIENT = GOOD.replace("table.min() < 0 or ", "")


def test_known_failures_excuse_and_go_stale(refca, script, tmp_path):
    path = tmp_path / "known.json"
    known = "--known-failures", path
    assert refca("check", *script(SQUARE_ROOTS), *THREE, *known)[0] == 2
    assert refca("check", *script(SQUARE_ROOTS), *THREE, *known, "--write-known-failures")[0] == 0
    content = json.loads(path.read_text(encoding="utf-8"))
    assert list(content["failures"]) == ["shape/2x2", "shape/2x2-negative", "shape/2x2-weak"]

    content["failures"]["shape/2x2"]["reason"] = "my own reason"
    path.write_text(json.dumps(content))
    refca("check", *script(SQUARE_ROOTS), "--case", "shape/2x2", *known, "--write-known-failures")
    assert json.loads(path.read_text(encoding="utf-8")) == content
    assert refca("check", *script(SQUARE_ROOTS), *THREE, *known)[0] == 0
    assert refca("check", *script(SQUARE_ROOTS), "--case", "shape/2x3", *known)[0] == 1

    status, out, _ = refca("check", *script(GOOD), *THREE, *known)
    assert (status, out.count("no longer fails")) == (1, 3)
    path.write_text('{"failures": {"shape/none": "a typo"}}')
    status, out, _ = refca("check", *script(GOOD), *THREE, *known)
    assert (status, "shape/none matches no case" in out) == (1, True)


@pytest.mark.parametrize(
    ("before", "after", "cases", "words"),
    [
        (SINGLE, SINGLE.replace("** 2)", "** 2 * 1.001)"), "shape/3x3", "correct digits, where"),
        (SQUARE_ROOTS, SQUARE_ROOTS.replace("np.sqrt(r)[", "r["), "shape/2x2", "newly wrong"),
        (SQUARE_ROOTS, GOOD.replace("**reply", "'error': 'no'"), "shape/2x2", "newly wrong"),
        (
            LENIENT,
            LENIENT.replace("    f =", "    assert table.min() >= 0\n    f ="),
            "*/[c2]*",
            "broken",
        ),
        (WITH_TOTAL, GOOD, "shape/2x2", "no longer reports 'total'"),
        (
            GOOD,
            GOOD.replace("**reply", "**reply, 'unsupported': 'x3' in line"),
            "shape/2x*",
            "now unsup",
        ),
    ],
    ids=["digits", "quantity", "error", "crash", "reported", "supported"],
)
def test_a_known_failure_hides_no_regression(refca, script, tmp_path, before, after, cases, words):
    options = "--case", cases, "--known-failures", tmp_path / "known.json"
    assert refca("check", *script(before), *options, "--write-known-failures")[0] == 0
    assert refca("check", *script(before), *options)[0] == 0
    status, out, _ = refca("check", *script(after), *options, "--report", tmp_path / "junit.xml")
    assert (status, words in " ".join(out.split())) == (1, True), out
    assert 'failures="0" errors="0"' not in (tmp_path / "junit.xml").read_text()


def test_a_file_of_format_1_opens_and_is_upgraded_with_its_reasons(refca, script, tmp_path):
    path, reasons = tmp_path / "known.json", {"shape/2x2": "ours", "shape/2x3": "not run"}
    path.write_text(json.dumps({"format": 1, "failures": reasons}))
    words = "check", *script(SQUARE_ROOTS), "--case", "shape/2x2", "--known-failures", path
    assert refca(*words)[0] == refca(*words, "--write-known-failures")[0] == refca(*words)[0] == 0
    content = json.loads(path.read_text())
    assert content["format"] == 2
    assert {id: entry["reason"] for id, entry in content["failures"].items()} == reasons
    assert content["failures"]["shape/2x2"]["wrong"] == {"eigenvalues": 0}


@pytest.mark.clause("C5")
def test_a_case_is_unsupported_if_what_it_tests_is_not_reported(refca, script):
    cases = "--case", "supplementary/*", "--case", "axes/*"
    status, out, _ = refca("check", *script(GOOD), *cases, "--format", "json")
    assert (status, set(outcomes(out))) == (1, {"unsupported"})


def test_a_required_quantity_must_be_in_every_result(refca, script):
    sometimes = WITH_TOTAL.replace('"total":', '("total" if len(table.T) == 2 else "notes"):')
    for code, status in (WITH_TOTAL, 0), (GOOD, 1), (sometimes, 1):
        words = "--case", "shape/2x*", "--require", "total", "--require", "standard"
        assert refca("check", *script(code), *words)[0] == status


@pytest.mark.parametrize("form", ["text", "json", "junit", "markdown", "html"])
def test_every_report_gives_the_precision(refca, script, form):
    status, out, _ = refca(
        "check", *script(SINGLE), *THREE, "--precision=float32", "--format", form
    )
    assert (status, "float32" in out) == (0, True)


@pytest.mark.clause("P5")
@pytest.mark.parametrize("cases", [THREE, ("--fuzz", 9)])
def test_replies_may_come_from_a_file(refca, tmp_path, cases):
    requests, path = refca("check", "--requests", *cases)[1], tmp_path / "replies.json"
    lines = subprocess.check_output(
        [sys.executable, EXAMPLES / "adapter.py"], input=requests, text=True
    )
    replies = list(map(json.loads, lines.splitlines()))
    for text, encoding, status in (
        (lines, "utf-8", 0),
        (json.dumps(replies[::-1], indent=1), "utf-16", 0),
        (json.dumps(replies[1:]), "utf-8", 1),
        (lines + lines, "utf-8", 2),
        ("Loading...\n" + lines, "utf-8", 2),
    ):
        path.write_text(text, encoding=encoding)
        assert refca("check", "--replies", path, *cases)[0] == status


def test_requests_go_to_standard_output_only(refca):
    status, out, err = refca("check", "--requests", "requests.jsonl")
    assert (status, out, "> FILE" in err) == (2, "", True)


def test_the_list_of_cases_may_be_json(refca):
    listed = json.loads(refca("check", "--list", "--format", "json", *THREE)[1])
    assert [case["id"] for case in listed] == ["shape/2x2", "shape/2x2-negative", "shape/2x2-weak"]


def test_rewriting_keeps_a_users_tables_and_a_misspelt_id_fails(refca, script, tmp_path):
    path = tmp_path / "known.json"
    words = "check", *script(SQUARE_ROOTS), "--known-failures", path
    refca(*words, "--table", EXAMPLES / "clients.csv", "--write-known-failures")
    assert refca(*words, *THREE, "--write-known-failures")[0] == 0
    content = json.loads(path.read_text())
    assert "table/clients" in content["failures"]
    content["coverage"][0]["cases"].append("shap/2x3")
    path.write_text(json.dumps(content))
    assert refca(*words, *THREE)[0] == 1


def test_a_saved_case_gives_way_to_a_report(refca, tmp_path):
    tables = ["--table", EXAMPLES / "clients.csv"] * 2
    refca(
        "check", "refca", *tables, "--save", tmp_path / "t.json", "--report", tmp_path / "t-2.json"
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["t-2.json", "t-3.json", "t.json"]


def test_a_part_of_the_pytest_tests_is_not_green_if_nothing_is_judged():
    def unsupported(request):
        raise NotImplementedError

    with pytest.raises(pytest.fail.Exception, match="nothing was judged"):
        conformance_test(unsupported, ids=["shape/*"])(*suite(ids=["shape/2x2"]))
