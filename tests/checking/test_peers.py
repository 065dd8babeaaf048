"""The real peers: each gives the course's results, and the suite finds each of their faults."""

import json
import os

import pytest

from refca.checking import adapters

NEGATIVE = {"negative/cell": "negative entry"}
OVERFLOW = {"large/sum-past-int64": "overflow"}
NULL_AXIS = {"rank/proportional-rows": "null axis"}
# For each peer, the cases that it fails and words of the cause.
FAULTS = {
    "prince": NULL_AXIS | OVERFLOW | {"flat/200x100": "randomized"},
    "prince-scipy": NULL_AXIS | OVERFLOW,
    "scikit-bio": {"shape/2x2-weak": "AssertionError", "counts/mean-1000": "AssertionError"},
    "mca": {
        "supplementary/own-rows": "flipped",
        "counts/weak": "TOL",
        "empty/column": "given a place",
        **OVERFLOW,
        **NEGATIVE,
    },
    "fanalysis": NEGATIVE,
    "FactoMineR": NEGATIVE,
    "ca": NEGATIVE,
    "ade4": {"masses/light-column-1e9": "tol"},
    "vegan": {"near-independence/1e3": "ZERO"},
    "MASS": NEGATIVE,
}
RIGHT_IN_ALL = "course/clients", "shape/2x5", "shape/6x6", "ties/pair"


@pytest.mark.parametrize("name", FAULTS)
def test_a_peer(refca, name):
    if (advice := adapters.missing(name)) and not os.environ.get("REFCA_REQUIRE_PEERS"):
        pytest.skip(advice)
    _, out, _ = refca("check", name, "--format", "json")
    (run,) = json.loads(out)["implementations"]
    outcomes = {case["id"]: case["outcome"] for case in run["cases"]}
    assert set(outcomes.values()) - {"unsupported"} == {"passed", "failed"}
    assert {outcomes[id] for id in RIGHT_IN_ALL} == {"passed"}
    if name not in ("mca", "scikit-bio", "fanalysis", "MASS"):
        assert outcomes["supplementary/both"] == "passed"
    if name == "MASS":
        assert "got a result and the warning 'negative" in out
    for id, words in FAULTS[name].items():
        assert any(id in cause["cases"] and words in cause["cause"] for cause in run["causes"]), id
