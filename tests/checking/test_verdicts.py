"""The checker passes every correct program, and fails each faulty one for the right reason."""

from functools import partial

import numpy as np
import pytest

from refca.checking.fuzzing import shrink_failures
from refca.checking.rule.causes import causes, reconciled
from refca.checking.rule.comparison import ESSENTIAL
from refca.checking.running.known import KnownFailures
from refca.checking.running.run import Run
from refca.checking.suite.loading import suite
from refca.results.methods import SIMPLE
from refca.results.paths import flattened, nested
from tests.checking.harness import CASES, asking, drawn, quick_random_cases, run
from tests.checking.programs import altered, ca

COORDINATES = "rows.principal columns.principal"
MODERATE = [case for case in CASES if case.size[0] <= 20_000]


def uneven_axes(request):
    reply, more = ca(request, turn=True), ca(request | {"axes": 999}, turn=True)
    reply["columns"]["standard"] = more["columns"]["standard"]
    return reply | {"rows": reply["rows"] | {"cos2": more["rows"]["cos2"]}}


CORRECT = {
    "svd": ca,
    "eigen": partial(ca, solver="eigen"),
    "dual": partial(ca, solver="dual"),
    "the course's formulas": partial(ca, solver="course"),
    "more axes for some quantities": uneven_axes,
    "any signs and bases": partial(ca, turn=True),
    "null axes kept": partial(ca, null_axes=True, empty="omit"),
    "null axes kept, by eigen": partial(ca, solver="eigen", null_axes=True),
    "principal only, null for empty": partial(ca, only="principal", empty="null", null_axes=True),
    "standard only, empty at the origin": partial(ca, only="standard", empty="origin"),
    "decimal strings": altered("eigenvalues rows.principal", lambda x, *_: x.astype(str)),
}


@pytest.mark.clause("C1", "C2", "C3", "C4", "C6", "C7")
@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_program_passes_every_case(name):
    found = run(CORRECT[name], CASES if name == "svd" else MODERATE)
    assert {verdict.case.id: verdict.explanation for verdict in found.failures} == {}
    assert found.passed
    assert found.digits("core")[0] > 14


@pytest.mark.parametrize("name", ["any signs and bases", "null axes kept, by eigen", "dual"])
@pytest.mark.slow
def test_a_correct_program_passes_random_tables(name, draws):
    found = run(CORRECT[name], drawn(draws, 1))
    assert [(v.case.request, v.explanation) for v in found.failures] == []
    assert len({str(verdict.case.request["table"]) for verdict in found.verdicts}) > 0.9 * draws


def over_sum(values, *_):
    return values / values.sum(axis=-1, keepdims=True)


def yates(_, __, reply):
    expected = reply["cells"]["expected"]
    deviations = np.sqrt(reply["cells"]["chi2_terms"] * expected)
    return (np.maximum(deviations - 0.5 * (reply["dof"] == 1), 0) ** 2 / expected).sum()


def only(paths, change):
    """A program with some wrong quantities, which gives no others but the essential ones.

    With right axes, any other quantity would get the very verdict that a correct program gets.
    """
    program, kept = altered(paths, change), {*ESSENTIAL, *paths.split()}

    def lean(request):
        values = flattened(program(request), SIMPLE.parts)
        return nested({path: values[path] for path in values if path in kept})

    return lean


# Each fault, and words of the diagnosis that it must get.
FAULTY = {
    "√λ for λ": only("eigenvalues", lambda x, *_: np.sqrt(x)),
    "λ for √λ": only("singular_values", lambda x, *_: x**2),
    "χ² for inertia": only("eigenvalues", lambda x, _, reply: x * reply["total"]),
    "increasing order": only("eigenvalues", lambda x, *_: x[::-1]),
    "standard, not principal": altered(COORDINATES, lambda _, side, __: side["standard"]),
    "principal, not standard": altered("columns.standard", lambda _, side, __: side["principal"]),
    "scaled by √σ": altered(COORDINATES, lambda x, _, reply: x / reply["singular_values"] ** 0.5),
    "not divided by √mass": altered(
        "rows.standard", lambda x, side, _: x * side["masses"][:, None] ** 0.5
    ),
    "not symmetrical": only("rows.symmetrical", lambda _, side, __: side["principal"]),
    "percent": only("inertia_shares rows.contributions", lambda x, *_: 100 * x),
    "rows without the columns": altered("rows.principal rows.standard", lambda x, *_: -x),
    "supplementary points are flipped": only("supplementary_rows.principal", lambda x, *_: -x),
    "shares over the kept axes": only("inertia_shares", over_sum),
    "cos² over the kept axes": only("rows.cos2 supplementary_columns.cos2", over_sum),
    "not their squares": only("columns.squared_distances", lambda x, *_: np.sqrt(x)),
    "Pearson": only("cells.residuals", lambda x, _, reply: x * np.sqrt(reply["total"])),
    "Yates": only("chi2", yates),
    "lower tail": only("p_value", lambda x, *_: 1 - x),
    "rounded": altered(COORDINATES, lambda x, *_: x.round(6)),
    "wrong shape": only("columns.profiles", lambda x, *_: x.ravel()),
    "wrong principal": altered(COORDINATES, lambda x, *_: np.abs(x)),
    "another order": altered("rows.principal rows.standard", lambda x, *_: np.roll(x, 1, axis=0)),
    "NaN or null": only("chi2", lambda x, _, reply: None if reply["dof"] == 2 else x),
    "wrong dof": only("dof", lambda x, *_: x + 1),
    "trivial axis": partial(ca, fault="trivial axis"),
    "first vector is dropped": partial(ca, fault="first axis dropped", only="principal"),
    "summed over the kept axes": altered(
        "rows.squared_distances", lambda _, side, __: (side["principal"] ** 2).sum(axis=1)
    ),
    "single precision": partial(ca, fault="float32", only="principal"),
    "negative entry": partial(ca, fault="negative accepted"),
    "overflow": partial(ca, fault="int64"),
    "cut-off": partial(ca, fault="cut-off", only="principal"),
    "left out": partial(ca, fault="relative cut-off", only="standard"),
    "null axis": partial(ca, fault="noise on null axes", only="principal"),
    "randomized": partial(ca, fault="randomized"),
    "given a place": partial(ca, only="principal", empty="placed"),
    "lacks a quantity": lambda request: {"eigenvalues": ca(request)["eigenvalues"]},
}


@pytest.mark.parametrize("words", FAULTY)
def test_one_mistake_fails_and_is_named_first(words):
    found = run(FAULTY[words])
    assert not found.passed
    first, *others = causes(found.failures)
    assert words in first.title
    assert [cause.title for cause in others if cause.finding.cause] == []


@pytest.mark.parametrize(
    ("fault", "case"),
    [
        ("rounded entries", "counts/decimals"),
        ("zeros smoothed", "counts/zero-cell"),
        ("guarded total", "tiny/1e-9"),
        ("guarded masses", "masses/light-row-1e6"),
        ("first axis dropped", "blocks/diagonal"),
        ("tie turned for rows alone", "ties/pair"),
    ],
)
def test_a_subtle_fault_is_caught_by_the_case_made_for_it(fault, case):
    cases = [each for each in CASES if each.id == case]
    assert run(partial(ca, fault=fault, only="principal"), cases).counts() == {"failed": 1}


@pytest.mark.clause("C4")
@pytest.mark.parametrize("path", SIMPLE.vocabulary)
def test_an_error_of_one_in_a_billion_in_any_quantity_fails(path):
    cases = [
        case for case in CASES if case.id in ("supplementary/both", "supplementary/outside-row")
    ]
    failures = run(altered(path, lambda x, *_: x * (1 + 1e-9)), cases).failures
    assert {finding.quantity for verdict in failures for finding in verdict.findings} == {path}


def test_two_mistakes_are_two_causes():
    def program(request):
        return FAULTY["percent"](request) | {"p_value": 1 - ca(request)["p_value"]}

    titles = sorted(cause.title for cause in causes(run(program).failures))
    assert [title[:9] for title in titles] == ["percent, ", "the lower"]


def fuzzed(program, cases):
    found = Run("program", "")
    found.verdicts = [found.try_case(asking(program), c) for c in cases]
    shrink_failures(found, asking(program))
    found.verdicts = reconciled(found.verdicts)
    return found


@pytest.mark.slow
def test_fuzzing_goes_on_past_a_failure_and_shrinks_one_table_for_each_cause():
    def program(request):
        reply = ca(request, fault="negative accepted")
        return reply | {"dof": min(reply["dof"], 1)}

    first, second = fuzzed(program, drawn(37, 7)), fuzzed(program, drawn(37, 7))
    assert list(quick_random_cases(3, 7)) == list(quick_random_cases(3, 7))
    assert [v.case for v in first.verdicts] == [v.case for v in second.verdicts]
    assert len(first.verdicts) == 37
    dof, negative = (cause.cases[0].request["table"] for cause in causes(first.failures))
    assert (np.size(dof), np.max(dof), np.size(negative)) == (6, 1, 4)


def test_fuzzing_finds_a_fault_of_large_tables_unless_their_family_is_left_out():
    assert not run(FAULTY["randomized"], drawn(17, 7)).passed
    others = quick_random_cases(17, 7, without=["flat", "sparse"])
    assert run(FAULTY["randomized"], others).passed


@pytest.mark.parametrize(
    ("axes", "is_worse", "is_stale"),
    [(1, True, False), (2, False, False), (3, False, True)],
)
def test_a_known_lack_of_axes_is_worse_with_fewer_and_stale_with_more(axes, is_worse, is_stale):
    def given(axes):
        return run(lambda request: ca(request | {"axes": axes}, only="standard"), cases)

    cases = suite(ids=["counts/presence"])
    found = given(axes)
    found.known = KnownFailures().updated(given(2).verdicts)
    assert (bool(found.failures), bool(found.stale)) == (is_worse, is_stale)


def test_a_known_wrong_value_has_not_improved_if_it_is_now_misshapen():
    cases = suite(ids=["counts/presence"])
    found = run(altered("rows.cos2", lambda x, *_: x[1:]), cases)
    before = run(altered("rows.cos2", lambda x, *_: 2 * x), cases)
    found.known = KnownFailures().updated(before.verdicts)
    assert (found.passed, found.stale) == (False, [])
