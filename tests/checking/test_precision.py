"""Every program at every precision: the verdict is right, and no cause named is wrong."""

import numpy as np
import pytest
from hypothesis import settings

from refca.checking.reports import formatted
from refca.checking.rule import symptoms
from refca.checking.rule.causes import causes
from refca.checking.rule.precision import Precision
from refca.checking.suite.loading import suite
from tests.checking.harness import CASES, drawn, run, runs
from tests.checking.programs import ca, printed
from tests.checking.test_verdicts import CORRECT, FAULTY, MODERATE

SMALL = [case for case in CASES if case.size[0] < 100]
if settings().max_examples < 100:  # the thorough profile has them all
    SMALL = suite(
        ids=[
            *("shape/2x2*", "shape/3x3", "axes/[12]-of-3", "supplementary/[bf]*", "ties/pair"),
            *("blocks/two", "rank/2-of-4", "independent/uniform", "centroid/last-row", "empty/row"),
            *("negative/cell", "small-axis/1e2", "masses/graded-rows", "large/sum-*", "tiny/1e-18"),
        ]
    )
FLAT = [case for case in MODERATE if case.id.startswith("flat/")]
WRONG_FORMULAS = list(FAULTY)[: list(FAULTY).index("rounded")]
FLOAT32 = Precision("float32")


def told(option, value):
    return lambda program: lambda request: program(request | {option: value})


# How a program is made coarse, the precision that allows for it, and what is then true of it.
COARSE = {
    "six decimals": (lambda program: printed(program, ".6f"), Precision(digits=6), ["rounded"]),
    "twelve digits": (lambda program: printed(program, ".12g"), Precision(digits=12), ["rounded"]),
    "float32": (told("float32", True), FLOAT32, [symptoms.SINGLE_PRECISION, "cut-off", "overflow"]),
    "stopped early": (told("stop", 1e-10), Precision(digits=9), [symptoms.UNCONVERGED]),
}
each_way = pytest.mark.parametrize("way", COARSE)


def named(found):
    return {finding.cause for each in found.failures for finding in each.findings} - {None}


@pytest.mark.clause("C10")
@each_way
@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_program_passes_at_its_precision_and_is_accused_of_nothing_else(name, way):
    coarsened, precision, truths = COARSE[way]
    program = coarsened(CORRECT[name])
    found, too_strict = runs(program, SMALL, [precision, Precision()])
    assert {verdict.case.id: verdict.explanation for verdict in found.failures} == {}
    assert found.counts()["passed"] > len(SMALL) / 2
    assert not too_strict.passed
    assert [cause for cause in named(too_strict) if not any(t in cause for t in truths)] == []


@pytest.mark.clause("C10")
@each_way
@pytest.mark.slow
def test_so_does_it_on_large_and_random_tables(way, draws):
    coarsened, precision, _ = COARSE[way]
    found = run(coarsened(ca), [*FLAT, *drawn(draws, 1)], precision)
    assert {verdict.case.id: verdict.explanation for verdict in found.failures} == {}


@each_way
@pytest.mark.parametrize("words", FAULTY)
@pytest.mark.slow
def test_a_faulty_program_is_accused_of_nothing_but_its_fault(words, way):
    coarsened, precision, truths = COARSE[way]
    for found in runs(coarsened(FAULTY[words]), SMALL, [Precision(), precision]):
        assert [c for c in named(found) if not any(t in c for t in [words, *truths])] == []
    if words in WRONG_FORMULAS:
        assert words in causes(found.failures)[0].title


@pytest.mark.clause("C10")
def test_a_case_that_the_precision_cannot_judge_is_counted_so():
    ids = ["near-independence/1e4", "masses/light-row-1e12", "tiny/1e-30", "flat/200x100"]
    found = run(ca, suite(ids=ids), FLOAT32)
    assert (found.counts(), found.passed) == ({"not judged": 4}, False)


def sketched(request):
    """A randomized SVD with no power step, for tables that are past a dense solver's size."""
    table = np.array(request["table"]) / np.sum(request["table"])
    r, c, axes = table.sum(axis=1), table.sum(axis=0), request["axes"]
    residuals = (table - np.outer(r, c)) / np.sqrt(np.outer(r, c))
    sketch = np.random.RandomState(0).normal(size=(len(c), axes + 10))
    basis = np.linalg.qr(residuals @ sketch)[0]
    u, sigma, vt = np.linalg.svd(basis.T @ residuals, full_matrices=False)
    return {
        "eigenvalues": sigma[:axes] ** 2,
        "rows": {"standard": (basis @ u)[:, :axes] / np.sqrt(r)[:, None]},
        "columns": {"standard": vt[:axes].T / np.sqrt(c)[:, None]},
    }


@pytest.mark.clause("C10")
@pytest.mark.parametrize(
    ("precision", "id"), [(Precision(digits=6), "flat/40x90"), (FLOAT32, "flat/30x20")], ids=str
)
def test_eigenvalues_are_judged_where_the_axes_cannot_be(precision, id):
    bad, good = (run(program, suite(ids=[id]), precision) for program in (sketched, ca))
    assert (bad.table["eigenvalues"][id].outcome, bad.counts()) == ("wrong", {"failed": 1})
    assert good.table["eigenvalues"][id].outcome == "right"
    assert good.table["rows.standard"][id].outcome == "not judged"


@pytest.mark.clause("C10")
@pytest.mark.parametrize("reply", [{"error": "no convergence"}, {"eigenvalues": []}, {}])
def test_a_stated_precision_does_not_excuse_a_reply_with_no_eigenvalues(reply):
    found = run(lambda _: reply, suite(ids=["flat/40x90"]), Precision(digits=6))
    assert found.counts() == {"failed": 1}


@pytest.mark.clause("C10")
def test_the_last_line_says_what_was_not_judged():
    found = run(ca, suite(ids=["shape/2x2", "flat/40x90", "tiny/1e-30"]), FLOAT32)
    assert formatted([found], "text").splitlines()[-1] == (
        "PASSED: 2 not judged, 1 passed, at the precision float32, "
        "which judges only the eigenvalues of 1 case and nothing of 1 case."
    )
