"""`refca check` and `verify --certificate` on subsets and surveys, from the command line."""

import json
import sys
from functools import partial
from pathlib import Path

import pytest

from conformance import referee
from refca.checking.pytest import conformance_test
from refca.checking.suite.loading import suite
from tests.checking.harness import QUICK
from tests.checking.method_programs import mca
from tests.shell import command_line

pytestmark = pytest.mark.clause("P6", "P7")

EXAMPLES = Path(__file__).parents[2] / "examples"
ADAPTER = "--command", command_line(sys.executable, str(EXAMPLES / "multiple_adapter.py"))
SURVEY = """name,A,B,S,X,w
i1,a,p,u,1.5,2
i2,a,q,v,2,1
i3,b,q,u,-3,0.1234567890123456789012
i4,b,,v,4,3
i5,c,r,v,0,0
i6,b,r,u,7,1
i7,d,p,u,1,1
"""
READING = [
    *("--multiple", "--row-labels", "--weights", "w", "--exclude", "B=r"),
    *("--supplementary-row", "i7", "--supplementary-variable", "S", "--supplementary-number", "X"),
]


@pytest.fixture(params=["subset", "multiple"])
def own(request, tmp_path):
    """A method, and the words that name some data for it."""
    if request.param == "subset":
        columns = "--subset-column", "Prix", "--subset-column", "Service"
        return "subset", [EXAMPLES / "clients.csv", *columns]
    (tmp_path / "survey.csv").write_text(SURVEY)
    return "multiple", [tmp_path / "survey.csv", *READING]


def methods(refca, *options):
    status, out, _ = refca("check", "--requests", *options)
    assert status == 0
    return {json.loads(line).get("method", "simple") for line in out.splitlines()}


def test_only_simple_requests_are_sent_unless_others_are_asked_for(refca):
    for options in [], ["--case", "*"], ["--case", "s*"], ["--level", "edge"], ["--fuzz", 2]:
        assert methods(refca, *options) == {"simple"}
    assert methods(refca, "--case", "multiple/weights") == {"multiple"}
    assert methods(refca, "--case", "subset/*", "--case", "ties/pair") == {"subset", "simple"}
    both = "--method", "subset", "--method", "multiple"
    assert methods(refca, *both) == methods(refca, *both, "--fuzz", 2) == {"subset", "multiple"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--method", "joint"], "a method"),
        (["--multiple"], "use --method"),
        (["--method", "multiple", "--table", EXAMPLES / "clients.csv"], "here it is simple"),
        (["--method", "multiple", "--require", "chi2"], "cannot require"),
    ],
)
def test_options_that_contradict_the_method_are_refused(refca, options, words):
    status, _, err = refca("check", "refca", *options)
    assert (status, words in " ".join(err.split())) == (2, True)


def test_the_example_adapter_passes_but_for_what_it_lacks(refca):
    status, out, _ = refca("check", *ADAPTER, "--method", "multiple", *QUICK)
    assert (status, "PASSED: 40 passed, 9 unsupported." in out) == (0, True)
    status, out, _ = refca("check", *ADAPTER, "--case", "multiple/weights", "--require", "eta2")
    assert (status, "variables.eta2" in out) == (1, True)
    status, out, _ = refca("check", *ADAPTER, "--case", "multiple/weights", "--case", "subset/rows")
    assert (status, "nothing was judged of subset CA" in " ".join(out.split())) == (1, True)


@pytest.mark.usefixtures("own_adapter_in_process")
def test_refca_passes_and_reports_everything(refca):
    both = "--method", "subset", "--method", "multiple"
    status, out, _ = refca("check", "refca", *both, "--require", "greenacre_shares", *QUICK)
    assert (status, "Not reported" in out, "unsupported" in out) == (0, False, False)


@pytest.mark.usefixtures("own_adapter_in_process")
def test_own_data_is_checked_by_its_method_and_can_be_saved(refca, own, tmp_path):
    method, words = own
    assert methods(refca, "--table", *words) == {method}
    assert refca("check", "refca", "--table", *words, "--save", tmp_path / "case.json")[0] == 0
    assert methods(refca, "--case", tmp_path / "case.json") == {method}


def test_a_certificate_has_the_result_of_its_method(refca, own, tmp_path):
    method, words = own
    assert refca("verify", *words, "--certificate", tmp_path / "case.json")[0] == 0
    case = referee.read((tmp_path / "case.json").read_bytes())
    assert (case["request"]["method"], referee.prove(case)[:4]) == (method, "rank")
    analysis = json.loads(refca("analyze", *words, "--format", "json")[1])
    assert case["expected"]["eigenvalues"][0][:35] == analysis["eigenvalues"][0][:35]


def test_one_file_holds_the_known_failures_of_several_methods(refca, tmp_path):
    ids = "multiple/smallest", "subset/rows", "shape/2x2"
    replies = tmp_path / "replies.json"
    replies.write_text(json.dumps([{"id": id, "error": "no"} for id in ids]))
    options = "check", "--replies", replies, "--known-failures", tmp_path / "known.json"
    for id in ids:
        assert refca(*options, "--case", id, "--write-known-failures")[0] == 0
    assert set(json.loads((tmp_path / "known.json").read_bytes())["failures"]) == set(ids)
    assert refca(*options, *(word for id in ids for word in ("--case", id)))[0] == 0


def test_the_pytest_helper_takes_methods():
    test = conformance_test(partial(mca, fault="no weights"), methods=["multiple"])
    assert test.pytestmark[0].args[1] == suite(methods=["multiple"])
    test(*suite(ids=["multiple/smallest"]))
    with pytest.raises(pytest.fail.Exception, match="the weights are ignored"):
        test(*suite(ids=["multiple/weights"]))


def test_the_pytest_helper_skips_no_error_of_a_program_that_knows_the_further_keys():
    test = conformance_test(partial(mca, fault="error on a gap"), methods=["multiple"])
    with pytest.raises(pytest.fail.Exception, match="answers a further key"):
        test(*suite(ids=["multiple/supplementary-weights"]))
