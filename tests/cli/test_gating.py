"""What a green run of `refca check` means: known failures, coverage, and replies from a file."""

import io
import json
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from refca.checking.pytest import conformance_test
from refca.checking.suite.loading import suite
from tests.checking.harness import reply_text
from tests.checking.programs import altered
from tests.cli.test_check import EXAMPLES, GOOD, SQUARE_ROOTS, THREE, outcomes
from tests.shell import command_line

SINGLE = GOOD.replace("dtype=float", "dtype=np.float32")
WITH_TOTAL = GOOD.replace('"eigenvalues":', '"total": table.sum(), "eigenvalues":')
LENIENT = GOOD.replace("table.min() < 0 or ", "")
TWO_FAULTS = SQUARE_ROOTS.replace("np.sqrt(r)[", "r[")
CRASH = '    assert "negative" not in request["id"]\n    reply ='
OLD_FILES = Path(__file__).parent / "known"  # as earlier versions of refca wrote them


@pytest.fixture
def replies(tmp_path, monkeypatch):
    """The options that check an adapter's code. It runs in this process, which is quicker."""
    cases = suite(ids=["shape/2x*", "shape/3x3", "supplementary/*", "axes/*"])
    requests = [json.dumps(case.request) for case in cases]

    def options(code):
        with monkeypatch.context() as patch, redirect_stdout(io.StringIO()) as printed:
            patch.setattr(sys, "stdin", requests)
            exec(code, {})
        (tmp_path / "replies.jsonl").write_text(printed.getvalue())
        return "--replies", tmp_path / "replies.jsonl"

    return options


@pytest.fixture
def after_pinning(refca, replies, tmp_path):
    """The status and the report of a second program, under the known failures of a first."""

    def check(first, second, cases="shape/2x2"):
        options = "--case", cases, "--known-failures", tmp_path / "known.json"
        assert refca("check", *replies(first), *options, "--write-known-failures")[0] == 0
        assert refca("check", *replies(first), *options)[0] == 0
        junit = tmp_path / "junit.xml"
        status, out, _ = refca("check", *replies(second), *options, "--report", junit)
        assert ('failures="0" errors="0"' in junit.read_text(encoding="utf-8")) == (status == 0)
        return status, " ".join(out.split())

    return check


def test_known_failures_excuse_and_go_stale(refca, replies, tmp_path):
    path = tmp_path / "known.json"
    known = "--known-failures", path
    assert refca("check", *replies(SQUARE_ROOTS), *THREE, *known)[0] == 2
    assert refca("check", *replies(SQUARE_ROOTS), *THREE, *known, "--write-known-failures")[0] == 0
    content = json.loads(path.read_text(encoding="utf-8"))
    assert list(content["failures"]) == ["shape/2x2", "shape/2x2-negative", "shape/2x2-weak"]

    content["failures"]["shape/2x2"][0]["reason"] = "my own reason"
    path.write_text(json.dumps(content))
    refca("check", *replies(SQUARE_ROOTS), "--case", "shape/2x2", *known, "--write-known-failures")
    assert json.loads(path.read_text(encoding="utf-8")) == content
    assert refca("check", *replies(SQUARE_ROOTS), *THREE, *known)[0] == 0
    assert refca("check", *replies(SQUARE_ROOTS), "--case", "shape/2x3", *known)[0] == 1

    status, out, _ = refca("check", *replies(GOOD), *THREE, *known)
    assert (status, out.count("no longer fails")) == (1, 3)
    path.write_text('{"failures": {"shape/none": "a typo"}}')
    status, out, _ = refca("check", *replies(GOOD), *THREE, *known)
    assert (status, "shape/none matches no case" in out) == (1, True)


@pytest.mark.parametrize(
    ("before", "after", "cases", "words"),
    [
        (SINGLE, SINGLE.replace("** 2)", "** 2 * 1.001)"), "shape/3x3", "over 10 times"),
        (SQUARE_ROOTS, GOOD.replace("** 2)", "* 0 - 999)"), "shape/2x2", "over 10 times"),
        (SQUARE_ROOTS, GOOD.replace("** 2)", "* np.nan)"), "shape/2x2", "over 10 times"),
        (SQUARE_ROOTS, TWO_FAULTS, "shape/2x2", "1. On 1 case: wrong standard"),
        (SQUARE_ROOTS, GOOD.replace("**reply", "'error': 'no'"), "shape/2x2", "as refused"),
        (WITH_TOTAL, GOOD, "shape/2x2", "no longer reports 'total'"),
        (
            GOOD,
            GOOD.replace("**reply", "**reply, 'unsupported': 'x3' in line"),
            "shape/2x*",
            "now unsup",
        ),
    ],
    ids=["digits", "past 0 digits", "NaN", "quantity", "error", "reported", "supported"],
)
def test_a_known_failure_hides_no_regression(after_pinning, before, after, cases, words):
    status, out = after_pinning(before, after, cases)
    assert (status, words in out) == (1, True), out


def test_a_known_failure_hides_no_crash(refca, script, tmp_path):
    options = "--case", "negative/cell", "--case", "shape/2x2", "--known-failures", tmp_path / "k"
    assert refca("check", *script(LENIENT), *options, "--write-known-failures")[0] == 0
    status, out, _ = refca("check", *script(LENIENT.replace("    reply =", CRASH)), *options)
    assert (status, "do not list the case as broken" in " ".join(out.split())) == (1, True)


@pytest.mark.parametrize(
    ("before", "after", "cases", "words"),
    [
        (TWO_FAULTS, SQUARE_ROOTS, "shape/2x2", "has improved in 'rows.standard'"),
        (SINGLE.replace("** 2)", "** 1)"), SINGLE, "shape/3x3", "has improved in 'eigenvalues'"),
        (SQUARE_ROOTS, GOOD, "s*/[2b]*", "supplementary/both no longer fails"),
        (
            SQUARE_ROOTS.replace('"rows":', '"total": 0, "rows":'),
            SQUARE_ROOTS,
            "shape/2x2",
            "has improved in 'total'",
        ),
    ],
    ids=["one of two", "one of two in a quantity", "then unsupported", "no longer reported"],
)
def test_a_fix_is_stale_and_no_regression(after_pinning, before, after, cases, words):
    status, out = after_pinning(before, after, cases)
    assert (status, words in out, "falls short" in out) == (1, True, False), out


def test_a_mended_fault_cannot_come_back_and_its_reason_goes(after_pinning, tmp_path):
    assert after_pinning(TWO_FAULTS, SQUARE_ROOTS)[0] == 1
    assert after_pinning(SQUARE_ROOTS, TWO_FAULTS)[0] == 1
    (entry,) = json.loads((tmp_path / "known.json").read_bytes())["failures"]["shape/2x2"]
    assert (entry["wrong"], entry["error"]) == ("eigenvalues", 12 / 5 - 1)  # σ/λ − 1, for σ = 5/12


def test_more_cases_and_more_quantities_fail_no_correct_program(refca, replies, tmp_path):
    path = shutil.copy(OLD_FILES / "format-2.json", tmp_path)
    content = json.loads(Path(path).read_bytes())
    Path(path).write_text(json.dumps(content | {"failures": {}}))
    words = "--case", "shape/2x*", "--case", "axes/*", "--known-failures", path
    assert refca("check", *replies(WITH_TOTAL), *words)[0] == 0


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_file_opens_and_is_upgraded_with_its_reasons(refca, script, tmp_path, version):
    path, old = tmp_path / "known.json", OLD_FILES / f"format-{version}.json"
    path.write_bytes(old.read_bytes().replace(b"not eigenvalues", b"our bug 7"))
    words = "check", *script(SQUARE_ROOTS.replace("    reply =", CRASH)), "--known-failures", path
    assert refca(*words, *THREE)[1].endswith("PASSED: 3 known.\n")
    assert refca(*words, "--case", "shape/2x2", "--write-known-failures")[0] == 0
    assert refca(*words, *THREE)[1].endswith("PASSED: 3 known.\n")
    content, ours = json.loads(path.read_bytes()), "√λ for λ: singular values, our bug 7"
    reasons = [entry["reason"] for (entry,) in content["failures"].values()]
    assert (content["format"], reasons) == (3, [ours, "the adapter ended without a reply", ours])
    assert content["failures"]["shape/2x2"][0]["wrong"] == "eigenvalues"


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("crash", ["reply = {'error': 'no'}", "raise SystemExit"])
def test_an_old_entry_excuses_no_crash_that_it_does_not_name(refca, script, version, crash):
    code = SQUARE_ROOTS.replace("    print(", f"    if 'weak' in line: {crash}\n    print(")
    cases = "--case", "shape/2x2", "--case", "shape/2x2-weak"
    known = "--known-failures", OLD_FILES / f"format-{version}.json"
    status, out, _ = refca("check", *script(code), *cases, *known)
    assert (status, "On shape/2x2-weak, the known failures do not list" in out) == (1, True)


def report_on(refca, tmp_path, program, cases, form="text"):
    path = tmp_path / "replies.jsonl"
    path.write_text("\n".join(reply_text(program, case.request) for case in cases))
    chosen = [word for case in cases for word in ("--case", case.id)]
    return refca("check", "--replies", path, *chosen, "--format", form)[1].replace("\\", "")


@pytest.mark.parametrize("form", ["text", "json", "junit", "markdown", "html"])
def test_every_report_names_both_faults_of_a_program(refca, tmp_path, form):
    """The smallest case has only the first fault, and no case has only the second."""
    program = altered("rows.cos2 supplementary_rows.principal", lambda x, *_: x + 0.1)
    out = report_on(refca, tmp_path, program, suite(ids=["shape/2x2", "supplementary/both"]), form)
    assert "rows.cos2[" in out
    assert "supplementary_rows.principal[" in out


def test_a_report_opens_with_a_line_for_each_quantity(refca, tmp_path):
    program = altered("chi2", lambda x, _, reply: x * (1.002 if reply["dof"] > 1 else 1))
    cases = suite(ids=["shape/2x2*", "shape/3x3"])
    lines = report_on(refca, tmp_path, program, cases).splitlines()
    start = next(k for k, line in enumerate(lines) if line.startswith("Quantity"))
    name, right, wrong, _, _, lowest = lines[start + 1].split()
    assert (start < 4, name, right, wrong, lowest) == (True, "chi2", "3", "1", "2.6")
    (run,) = json.loads(report_on(refca, tmp_path, program, cases, "json"))["implementations"]
    assert run["quantities"]["chi2"]["shape/3x3"]["outcome"] == "wrong"
    assert set(run["quantities"]) == {path for case in run["cases"] for path in case["judged"]}


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_reason_is_given_only_for_its_own_cases(refca, tmp_path, form):
    def program(request):
        if request["id"].startswith("shape/3"):
            raise ValueError(f"cannot take {len(request['table'][0])} columns")
        raise NotImplementedError("weak" if "weak" in request["id"] else "square")

    cases = suite(ids=["shape/2x2*", "shape/3x*"])
    out = " ".join(report_on(refca, tmp_path, program, cases, form).split())
    assert "On shape/2x2 and 1 other case, the outcome is unsupported: square." in out
    assert "On shape/2x2-weak, the outcome is unsupported: weak." in out
    assert "ValueError: cannot take … columns" in out


@pytest.mark.parametrize(
    ("words", "message"),
    [("--fuzz 0", "--fuzz"), ("--method subset --require eta2", "only multiple CA has it")],
)
def test_an_option_that_can_check_nothing_is_refused(refca, words, message):
    status, out, err = refca("check", "refca", *words.split())
    assert (status, out, message in err) == (2, "", True)


@pytest.mark.clause("C5")
def test_a_case_is_unsupported_if_what_it_tests_is_not_reported(refca, replies):
    cases = "--case", "supplementary/*", "--case", "axes/*"
    status, out, _ = refca("check", *replies(GOOD), *cases, "--format", "json")
    assert (status, set(outcomes(out))) == (1, {"unsupported"})


def test_a_required_quantity_must_be_in_every_result(refca, replies):
    sometimes = WITH_TOTAL.replace('"total":', '("total" if len(table.T) == 2 else "notes"):')
    for code, status in (WITH_TOTAL, 0), (GOOD, 1), (sometimes, 1):
        words = "--case", "shape/2x*", "--require", "total", "--require", "standard"
        assert refca("check", *replies(code), *words)[0] == status


@pytest.mark.parametrize("form", ["text", "json", "junit", "markdown", "html"])
def test_every_report_gives_the_precision(refca, replies, form):
    status, out, _ = refca(
        "check", *replies(SINGLE), *THREE, "--precision=float32", "--format", form
    )
    assert (status, "float32" in out) == (0, True)


@pytest.mark.clause("P5")
@pytest.mark.parametrize("cases", [THREE, ("--fuzz", 2)])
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
    command = "--command", command_line(sys.executable, str(EXAMPLES / "adapter.py"))
    refca(
        "check", *command, *tables, "--save", tmp_path / "t.json", "--report", tmp_path / "t-2.json"
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["t-2.json", "t-3.json", "t.json"]


def test_a_part_of_the_pytest_tests_is_not_green_if_nothing_is_judged():
    def unsupported(request):
        raise NotImplementedError

    with pytest.raises(pytest.fail.Exception, match="nothing was judged"):
        conformance_test(unsupported, ids=["shape/*"])(*suite(ids=["shape/2x2"]))
