"""The real peers: each gives the course's results, and the suite finds each of their faults."""

import json
import os
from contextlib import closing
from functools import cache

import pytest

from refca.checking import adapters, reports
from refca.checking.rule.causes import reconciled
from refca.checking.running.process import Adapter
from refca.checking.running.run import Run
from refca.checking.suite.loading import suite
from tests.checking.harness import CASES, QUICK_LEVELS

pytestmark = pytest.mark.peers

NEGATIVE = {"negative/cell": "negative entry"}
OVERFLOW = {"large/sum-past-int64": "overflow"}
NEGATIVE_POINT = {"negative/supplementary-row": "negative entry"}
NULL_AXIS = {"rank/proportional-rows": "null axis"}
RANDOMIZED = dict.fromkeys(["flat/200x100", "flat/large-eigenvalues"], "randomized")
# For each peer, the cases that it fails and words of the cause.
FAULTS = {
    "prince": NULL_AXIS | OVERFLOW | NEGATIVE_POINT | RANDOMIZED,
    "prince-scipy": NULL_AXIS | OVERFLOW | NEGATIVE_POINT,
    "scikit-bio": {"shape/2x2-weak": "AssertionError", "counts/mean-1000": "AssertionError"},
    "mca": {
        "supplementary/own-rows": "flipped",
        "counts/weak": "TOL",
        "empty/column": "given a place",
        **OVERFLOW,
        **NEGATIVE,
        **NEGATIVE_POINT,
    },
    "fanalysis": NEGATIVE | NEGATIVE_POINT,
    "FactoMineR": NEGATIVE | NEGATIVE_POINT,
    "ca": NEGATIVE | NEGATIVE_POINT,
    "ade4": {"masses/light-column-1e9": "tol"} | NEGATIVE_POINT,
    "vegan": {"near-independence/1e3": "ZERO"} | NEGATIVE_POINT,
    "MASS": NEGATIVE,
}
RIGHT_IN_ALL = "course/clients", "shape/2x5", "shape/6x6", "ties/pair"

PRINCE = {"axes-1-of-4": ["over the kept axes", "divided by the adjusted a"], "null-axes": ["null"]}
# The same for the other methods, by the name of a case within its method.
FAULTS_BY_METHOD = {
    ("prince", "multiple"): PRINCE | {"flat": ["randomized"]},
    ("mca", "multiple"): {"supplementary-own-row": ["flipped"]},
    ("fanalysis", "multiple"): {"constant-variable": ["an error"], "unseen-answer": ["unseen"]},
    ("FactoMineR", "multiple"): {
        "excluded": ["η² leaves out"],
        "excluded-in-one-variable": ["η² leaves out"],
        "excluded-beside-missing": ["wrong eigenvalues"],
        "supplementary-rows-excluded": ["wrong principal"],
        "null-weight": ["an error"],
        "unseen-answer": ["an error"],
    },
    ("ca", "multiple"): {
        "smallest": ["an error"],
        "excluded": ["kept in the analysis"],
        "supplementary-variable": ["wrong standard"],
        "null-axes": ["null axis"],
        "constant-variable": ["an error"],
    },
    ("ade4", "multiple"): {"unseen-answer": ["an error"]},
    ("MASS", "multiple"): {"blocks": ["wrong principal"]},
    ("ca", "subset"): {"supplementary-own-row": ["its total in the subset"]},
}
RIGHT_BY_METHOD = {
    "multiple": ["three-variables", "binary", "tie"],
    "subset": ["columns", "rows", "both"],
}
OTHER_CASES = {method: suite(QUICK_LEVELS, methods=[method]) for method in RIGHT_BY_METHOD}


@cache
def run_of(name):
    """A peer's JSON report on every method that is tested. One start-up serves them all."""
    others = [method for peer, method in FAULTS_BY_METHOD if peer == name]
    cases = CASES + [case for method in others for case in OTHER_CASES[method]]
    if name == "MASS":
        cases += suite(ids=["subset/rows"])
    return report_on(name, cases)


def report_on(name, cases):
    if (advice := adapters.missing(name)) and not os.environ.get("REFCA_REQUIRE_PEERS"):
        pytest.skip(advice)
    run = Run(name, name)
    with closing(Adapter(adapters.command(name), timeout=60)) as ask:
        run.verdicts = reconciled([run.try_case(ask, case) for case in cases])
    (report,) = json.loads(reports.formatted([run], "json"))["implementations"]
    return report


def cases_of(run, method):
    """The entries of a report for one method's cases, by their id within the method."""
    ids = {case.id for case in OTHER_CASES.get(method, CASES)}
    return {x["id"].removeprefix(f"{method}/"): x for x in run["cases"] if x["id"] in ids}


def finds(run, id, words):
    return any(id in cause["cases"] and words in cause["cause"] for cause in run["causes"])


@pytest.mark.parametrize(("name", "method"), FAULTS_BY_METHOD)
def test_a_peer_on_another_method(name, method):
    run = run_of(name)
    cases = cases_of(run, method)
    assert {case["outcome"] for case in cases.values()} == {"passed", "failed", "unsupported"}
    assert {cases[id]["outcome"] for id in RIGHT_BY_METHOD[method]} == {"passed"}
    for id, faults in FAULTS_BY_METHOD[name, method].items():
        assert [words for words in faults if not finds(run, f"{method}/{id}", words)] == [], id
    if (name, method) == ("ca", "multiple"):
        assert "as mjca does" in cases["excluded"]["alternative"]
    if name in ("FactoMineR", "ade4"):
        assert {cases[id]["outcome"] for id in ("weights", "missing")} == {"passed"}


def test_a_peer_that_lacks_a_method_says_so():
    reason = cases_of(run_of("MASS"), "subset")["rows"]["reason"]
    assert reason == "it has no subset correspondence analysis"


@pytest.mark.parametrize("name", FAULTS)
def test_a_peer(name):
    run = run_of(name)
    outcomes = {id: case["outcome"] for id, case in cases_of(run, "simple").items()}
    assert set(outcomes.values()) - {"unsupported"} == {"passed", "failed"}
    assert {outcomes[id] for id in RIGHT_IN_ALL} == {"passed"}
    if name not in ("mca", "scikit-bio", "fanalysis", "MASS"):
        assert outcomes["supplementary/both"] == "passed"
    if name == "MASS":
        assert "got a result and the warning 'negative" in json.dumps(run)
    for id, words in FAULTS[name].items():
        assert finds(run, id, words), id


# The cases of real size of simple CA that a peer fails, with words of the cause.
FAULTS_OF_SIZE = {
    "prince": dict.fromkeys(["size/1200x30", "size/30x1200", "size/510x505"], "randomized"),
    "scikit-bio": {"size/510x505": "AssertionError"},
    "mca": {"size/510x505": "cos2"},  # its distances leave out the axes below its TOL
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_a_peer_on_tables_of_real_size(name):
    run, faults = report_on(name, suite(["size"])), FAULTS_OF_SIZE.get(name, {})
    assert {case["id"] for case in run["cases"] if case["outcome"] != "passed"} == faults.keys()
    for id, words in faults.items():
        assert finds(run, id, words), id
