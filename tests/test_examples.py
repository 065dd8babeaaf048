"""The textbook analysis of `examples/`, and the tests there that need no refca."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from examples.textbook import correspondence_analysis
from refca.checking.pytest import conformance_test
from refca.checking.rule.comparison import judge
from refca.checking.suite.loading import suite
from tests.checking.harness import CASES, reply_text
from tests.checking.programs import ca

EXAMPLES = Path(__file__).parents[1] / "examples"

# It knows nothing of supplementary points, and takes its table to be a valid one.
VALID = [
    case.id
    for case in CASES
    if case.refusal == "wrong"
    and not (case.request["supplementary_rows"] or case.request["supplementary_columns"])
]

test_the_textbook = conformance_test(
    lambda request: correspondence_analysis(request["table"]), ids=VALID
)


# The tests that a CRAN or npm package can copy

RUNNERS = {
    "node-test": ["node", "--test-reporter=tap", "conformance.test.mjs"],
    "testthat": [
        "Rscript",
        "-e",
        'r <- as.data.frame(testthat::test_dir(".", reporter = "silent", stop_on_failure = FALSE));'
        'cat(sprintf("%s 0 - %s%s\\n", ifelse(r$failed | r$error, "not ok", "ok"), r$test,'
        'ifelse(r$skipped, " # SKIP", "")), sep = "")',
    ],
}
# Programs that give the reply that a test has put into the request.
REPLAYERS = {
    "node-test/program.mjs": """export function analyse({ reply }) {
      if (reply.error) throw new Error(reply.error);
      return reply;
    }""",
    "testthat/helper-program.R": """analyse <- function(request) {
      if (!is.null(request$reply$error)) stop(request$reply$error)
      request$reply
    }""",
}


@pytest.fixture(params=RUNNERS)
def outcomes(request, tmp_path):
    """Runs a copy of one of the test files on some cases, and gives the outcome of each."""
    command = RUNNERS[request.param]
    probe = ["Rscript", "-e", 'find.package(c("testthat", "jsonlite"))[[2]]']
    is_there = shutil.which(command[0]) and (
        command[0] == "node" or not subprocess.run(probe, capture_output=True).returncode
    )
    if not (is_there or os.environ.get("REFCA_REQUIRE_PEERS")):
        pytest.skip(f"{request.param} is not installed")
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    (folder := tmp_path / "conformance/cases/all").mkdir(parents=True)

    def run(cases):
        for number, case in enumerate(cases):
            stored = {field.name: getattr(case, field.name) for field in fields(case)}
            (folder / f"{number}.json").write_text(json.dumps(stored))
        place = tmp_path / "examples" / request.param
        done = subprocess.run(command, cwd=place, capture_output=True, encoding="utf-8")
        lines = re.findall(r"^(not )?ok \d+ - (.*?)( # SKIP.*)?$", done.stdout, re.M)
        assert lines, done.stderr
        return {
            id: "failed" if no else "unsupported" if skip else "passed" for no, id, skip in lines
        }

    return run


def test_a_correct_program_passes_without_refca(outcomes):
    cases = [case for case in CASES if case.size[0] < 50_000]  # Jacobi's method is slow past that
    assert outcomes(cases) == {case.id: "passed" for case in cases}


def changed(part, change):
    """A correct program, but for a change to the principal coordinates of one part."""

    def program(request):
        reply = ca(request)
        for name in PARTS & reply.keys():
            values = reply[name]["principal"]
            reply[name] = {"principal": change(values) if name == part else values}
        return reply

    return program


def turned(points, angle=1e-9):
    return points @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]


def with_axes(first, second):
    """A program whose two axes are these combinations of the true ones, on both sides."""

    def program(request):
        reply, weights = ca(request), np.transpose([first, second])
        sides = {side: {"standard": reply[side]["standard"] @ weights} for side in SIDES}
        return {"eigenvalues": reply["eigenvalues"], **sides}

    return program


SIDES = "rows", "columns"
PARTS = {*SIDES, "supplementary_rows", "supplementary_columns"}
# Programs by the outcome that they deserve, each with the cases that show it.
PROGRAMS = {
    "passed": [
        (partial(ca, turn=True), "ties/*", "blocks/cut", "supplementary/both"),
        (partial(ca, solver="course"), "small-axis/*", "near-independence/*"),
        (with_axes([0.6, 0.8], [0.8, -0.6]), "ties/pair"),
        (partial(ca, only="principal", empty="origin"), "empty/*"),
        (partial(ca, only="standard", empty="drop"), "empty/*"),
    ],
    "unsupported": [(partial(ca, only="principal"), "supplementary/both")],
    "failed": [
        (changed("columns", np.negative), "shape/2x2", "ties/pair", "ties/cut"),
        (changed("supplementary_rows", np.negative), "supplementary/both"),
        (changed("columns", turned), "ties/pair"),
        (changed("supplementary_rows", turned), "ties/supplementary"),
        (changed("rows", lambda points: points[:, :1]), "ties/pair", "shape/6x6"),
        (changed("columns", lambda points: points[:-1]), "shape/6x6"),
        (changed("columns", lambda points: points * (1 + 1e-9)), "course/clients"),
        (partial(ca, fault="tie turned for rows alone", only="standard"), "ties/triple"),
        (with_axes([1, 0], [1, 0]), "ties/pair"),
        (with_axes([1, 0], [0, 0]), "ties/pair"),
        (with_axes([1, 0], [0.6, 0.8]), "ties/pair"),
        (lambda request: ca(request) | {"eigenvalues": [0.25, 0.25 + 1e-12]}, "ties/pair"),
        (partial(ca, fault="negative accepted"), "negative/cell"),
        (partial(ca, fault="cut-off"), "near-independence/1e4"),
        (partial(ca, fault="noise on null axes"), "rank/proportional-rows"),
        (partial(ca, only="principal", empty="placed"), "empty/column"),
        (lambda request: {"error": "no"}, "shape/2x2"),
    ],
}


@pytest.mark.slow
def test_the_tests_without_refca_give_the_verdicts_of_refca(outcomes, tmp_path):
    for path, code in REPLAYERS.items():
        (tmp_path / "examples" / path).write_text(code)
    cases, deserved = [], {}
    for outcome, programs in PROGRAMS.items():
        for number, (program, *ids) in enumerate(programs):
            for case in suite(ids=ids):
                reply = json.loads(reply_text(program, case.request))
                id = f"{outcome} {number} {case.id}"
                assert judge(case, reply).outcome == outcome, id
                finite = json.loads(json.dumps(reply), parse_constant=lambda _: None)
                cases.append(replace(case, id=id, request={**case.request, "reply": finite}))
                deserved[id] = outcome
    assert outcomes(cases) == deserved


def test_a_function_may_return_floats_of_any_width():
    def program(request, kind=np.longdouble):
        reply = ca(request, only="principal")
        return reply | {
            "eigenvalues": reply["eigenvalues"].astype(kind),
            "total": kind(np.sum(request["table"])),
            "rows": {"principal": [list(row) for row in reply["rows"]["principal"].astype(kind)]},
        }

    (case,) = suite(ids=["shape/6x6"])
    conformance_test(program, ids=[case.id])(case)
    conformance_test(partial(program, kind=np.float16), ids=[case.id], digits=2)(case)
    with pytest.raises(TypeError, match="complex numbers"):
        conformance_test(partial(program, kind=np.clongdouble), ids=[case.id])(case)
