"""On subsets and surveys too, correct programs pass, and faulty ones fail with no wrong cause."""

import json
from functools import partial

import numpy as np
import pytest

from conformance.catalogue.surveys import NINE, worded_request
from refca import InputError
from refca.checking.adapters.peers import ADAPTERS
from refca.checking.fuzzing import shrink_failures
from refca.checking.fuzzing.families import FAMILIES
from refca.checking.rule.causes import causes
from refca.checking.rule.comparison import judge
from refca.checking.rule.form import AXIS_MISSING
from refca.checking.rule.method_confusions import CONFUSIONS_BY_METHOD
from refca.checking.rule.precision import Precision
from refca.checking.rule.symptoms import NOT_A_NUMBER
from refca.checking.running.run import Run
from refca.checking.suite.loading import load_case, suite
from refca.checking.suite.making import make_case
from refca.checking.suite.requests import DATA_BY_METHOD
from refca.cli.check.own import REQUEST_MAKERS
from refca.results.methods import METHODS
from tests.checking.harness import QUICK_LEVELS, asking, drawn, run
from tests.checking.method_programs import changed, mca, subset_ca
from tests.checking.programs import printed

pytestmark = pytest.mark.clause("C11")

PROGRAMS = {"multiple": mca, "subset": subset_ca}
CASES = {method: suite(QUICK_LEVELS, methods=[method]) for method in PROGRAMS}
KEYS = "protocol id method variables records weights supplementary_records categories excluded axes"


def problems(found):
    return {verdict.case.id: verdict.explanation for verdict in found.failures}


def named(found):
    return {finding.cause for each in found.failures for finding in each.findings} - {None}


@pytest.mark.parametrize(
    "table", [DATA_BY_METHOD, CONFUSIONS_BY_METHOD, FAMILIES, REQUEST_MAKERS, ADAPTERS["refca"]]
)
def test_each_table_by_method_has_every_method(table):
    assert table.keys() == METHODS.keys()


CORRECT = [
    ("multiple", {"margin": 1e-14}),
    ("multiple", {"solver": "eigen", "turn": True, "margin": -1e-14}),
    ("multiple", {"solver": "dual"}),
    ("multiple", {"solver": "burt", "turn": True}),
    ("multiple", {"solver": "burt", "null_axes": True}),
    ("multiple", {"null_axes": True, "margin": -1e-14}),
    ("subset", {"turn": True}),
    ("subset", {"solver": "eigen", "null_axes": True}),
    ("subset", {"solver": "dual"}),
]


@pytest.mark.parametrize(("method", "options"), CORRECT, ids=str)
@pytest.mark.slow
def test_a_correct_program_passes_every_case_and_random_ones(method, options):
    cases = CASES[method] + drawn(42, 3, method)
    found = run(partial(PROGRAMS[method], **options), cases)
    assert problems(found) == {}
    assert found.counts() == {"passed": len(cases)}


@pytest.mark.parametrize("method", PROGRAMS)
def test_a_program_that_prints_six_decimals_passes_at_that_precision_only(method):
    program = printed(PROGRAMS[method], ".6f")
    found = run(program, CASES[method], Precision(digits=6))
    assert (problems(found), found.passed) == ({}, True)
    assert {cause[:22] for cause in named(run(program, CASES[method]))} == {
        "the values are rounded"
    }


def fault(name, program=mca):
    return partial(program, fault=name)


def instead(paths, part, name):
    return changed(mca, paths, lambda _, reply: reply[part][name])


def as_in_mass(request):
    reply = mca(request)
    unit = len(request["variables"]) * np.count_nonzero(reply["rows"]["masses"]) ** 0.5
    rows, columns = reply["rows"]["principal"] / unit, reply["columns"]["standard"] / unit
    sides = {"rows": {"principal": rows}, "columns": {"principal": columns}}
    return {"eigenvalues": reply["eigenvalues"], **sides}


def rescaled(principal, reply):
    roots = np.zeros(principal.shape[1])
    roots[: len(reply["adjusted"]["eigenvalues"])] = np.sqrt(reply["adjusted"]["eigenvalues"])
    return principal / reply["singular_values"] * roots


# Each faulty program, with words of each cause that may be named. The first of them must be.
FAULTY = {
    "multiple": {
        "no weights": (fault("no weights"), ["weights are ignored"]),
        "whole weights": (fault("whole weights"), []),
        **{
            f"no weights in {each}": (fault(f"no weights in {each}"), [])
            for each in ("η²", "the Burt table", "the contributions")
        },
        "no weights in the categories": (
            fault("no weights in the categories"),
            ["categories ignore the weights"],
        ),
        "no weights in the correlations": (fault("no weights in the correlations"), []),
        "W for W − 1": (fault("W for W − 1"), ["W in the place of W − 1"]),
        "N for W": (fault("N for W"), ["N, not their weight W"]),
        "kept axes": (fault("kept axes"), ["sum is over the kept axes"]),
        "1/J": (fault("1/J"), ["below 1/Q are adjusted"]),
        "wide margin": (fault("wide margin"), ["cut-off"]),
        "Q with supplementary": (fault("Q with supplementary"), ["count in Q"]),
        "Q without excluded": (fault("Q without excluded"), []),
        "Q without constant": (fault("Q without constant"), []),
        "η² without excluded": (fault("η² without excluded"), ["η² leaves out"]),
        "columns dropped": (fault("columns dropped"), ["centred again"]),
        "J/Q − 1": (fault("J/Q − 1"), []),
        "J − Q axes": (fault("J − Q axes"), ["is left out"]),
        "uncentred": (fault("uncentred"), []),
        "shared names": (fault("shared names"), []),
        "missing is passive": (fault("missing is passive"), []),
        "excluded by name": (fault("excluded by name"), []),
        "NA is missing": (fault("NA is missing"), []),
        "lower case": (fault("lower case"), []),
        "stripped": (fault("stripped"), []),
        "variables by prefix": (fault("variables by prefix"), []),
        "supplementary names shared": (fault("supplementary names shared"), []),
        "weights under 1 refused": (fault("weights under 1 refused"), ["an error"]),
        "T without its factor": (
            changed(mca, "adjusted.total_inertia", lambda x, _: x / 2),
            ["constant factor"],
        ),
        "over seen answers": (fault("over seen answers"), ["unseen answer is not passive"]),
        "unseen refused": (fault("unseen refused"), ["an error"]),
        "null weight refused": (fault("null weight refused"), ["an error"]),
        "constant refused": (fault("constant refused"), ["an error"]),
        "Burt's eigenvalues": (instead("eigenvalues", "burt", "eigenvalues"), ["λ², not the ind"]),
        "adjusted eigenvalues": (
            instead("eigenvalues", "adjusted", "eigenvalues"),
            ["adjusted a, not the indicator"],
        ),
        "Burt's shares": (
            instead("inertia_shares", "burt", "inertia_shares"),
            ["shares: the Burt table's, not the indicator"],
        ),
        "Benzécri's shares": (
            instead("adjusted.greenacre_shares", "adjusted", "benzecri_shares"),
            ["Benzécri's, not Greenacre's"],
        ),
        "Burt's coordinates": (instead("columns.principal", "burt", "principal"), ["Γλ, not the"]),
        "indicator's coordinates": (
            instead("burt.principal", "columns", "principal"),
            ["Γ√λ, not the Burt"],
        ),
        "adjusted coordinates": (
            instead("columns.principal", "adjusted", "principal"),
            ["Γ√a, not the indicator"],
        ),
        "MASS": (as_in_mass, ["MASS"]),
        "√a": (changed(mca, "rows.principal", rescaled), ["individuals rescaled by √a"]),
        "percent": (changed(mca, "adjusted.benzecri_shares", lambda x, _: 100 * x), ["percent"]),
    },
    "subset": {
        "margins recomputed": (fault("margins recomputed", subset_ca), ["margins are recomputed"]),
        "one axis less": (fault("one axis less", subset_ca), ["is left out"]),
        "first entries": (fault("first entries", subset_ca), []),
        "recentred": (fault("recentred", subset_ca), []),
        "uncentred": (fault("uncentred", subset_ca), []),
        "profiles of the subset": (
            fault("profiles of the subset", subset_ca),
            ["its total in the subset"],
        ),
        "only the subset checked": (fault("only the subset checked", subset_ca), ["an error"]),
    },
}
# These only say what was seen, and are true of several of those.
SYMPTOMS = NOT_A_NUMBER, AXIS_MISSING


@pytest.mark.parametrize(("method", "name"), [(m, name) for m in FAULTY for name in FAULTY[m]])
@pytest.mark.slow
def test_a_faulty_program_fails_and_is_accused_of_nothing_else(method, name):
    program, truths = FAULTY[method][name]
    found = run(program, [case for case in CASES[method] if case.size[0] < 100])
    titles = [cause.title for cause in causes(found.failures) if cause.finding.cause]
    assert found.failures
    assert [x for x in titles if x not in SYMPTOMS and not any(t in x for t in truths)] == []
    if truths:
        assert any(truths[0] in title for title in titles)


def test_counts_that_overflow_a_byte_fail_in_the_suite_and_in_fuzzing():
    for cases in CASES["multiple"], drawn(42, 3, "multiple"):
        failures = run(fault("single bytes"), cases).failures
        assert failures
        assert all("crowd" in verdict.case.id for verdict in failures)


def test_a_mass_on_an_individual_of_no_weight_is_named():
    found = run(lambda request: mca(request | {"weights": None}), suite(ids=["*/null-weight"]))
    assert "an individual of weight 0 is given a mass or an inertia" in named(found)


@pytest.mark.parametrize("method", PROGRAMS)
def test_an_error_of_one_in_a_billion_in_any_quantity_fails(method):
    ids = ["multiple/supplementary-weights", "multiple/supplementary-rows", "subset/supp*-both"]
    cases = [case for case in suite(ids=ids) if case.method.name == method]
    for path in METHODS[method].vocabulary:
        program = changed(PROGRAMS[method], path, lambda x, _: x * (1 + 1e-9))
        failures = run(program, cases).failures
        assert {finding.quantity for each in failures for finding in each.findings} == {path}


@pytest.mark.parametrize("method", PROGRAMS)
def test_the_stored_values_pass_as_a_reply(method):
    """The rule works many of them out again from the standard coordinates."""
    results = [case for case in CASES[method] if case.expected]
    assert {judge(case, case.expected).outcome for case in results} == {"passed"}


@pytest.mark.clause("P6", "P7")
def test_the_keys_of_a_request():
    simple = {*suite(ids=["shape/2x2"])[0].request, "method", "subset_rows", "subset_columns"}
    assert all(set(case.request) == simple for case in CASES["subset"])
    further = {key for case in CASES["multiple"] for key in case.request} - set(KEYS.split())
    assert further == {"supplementary_variables", "supplementary_numbers"}
    (case,) = suite(ids=["multiple/missing-passive"])
    assert list(case.request) == KEYS.split()
    assert case.request["excluded"] == [["A", None], ["B", None], ["C", None]]


def strict(request):
    assert list(request) == KEYS.split()
    return mca(request)


def with_empty_lists(request):
    return mca(request, further=False) | {"supplementary_columns": {"principal": []}}


@pytest.mark.parametrize("program", [partial(mca, further=False), strict, with_empty_lists])
def test_an_adapter_that_lacks_the_further_keys_is_unsupported_there(program):
    found = run(program, suite(ids=["multiple/supplementary-*"]))
    assert found.passed
    for verdict in found.verdicts:
        has_further = len(verdict.case.request) > len(KEYS.split())
        assert verdict.outcome == ("unsupported" if has_further else "passed")


def test_an_adapter_that_knows_the_further_keys_may_not_give_an_error():
    found = run(fault("error on a gap"), suite(ids=["multiple/supplementary-*"]))
    assert not found.passed
    assert sum(bool(found.objections_to(verdict)) for verdict in found.verdicts) == 2


@pytest.mark.parametrize("place", [..., None, [7.0, -3.0]])
def test_an_individual_of_no_weight_may_be_left_out_or_be_anywhere(place):
    (case,) = suite(ids=["multiple/null-weight"])
    rows = case.expected["rows"]["principal"].copy()
    if place is not ...:
        rows.insert(1, place)
    assert judge(case, case.expected | {"rows": {"principal": rows}}).outcome == "passed"


def test_greenacres_shares_are_not_judged_beside_excluded_categories():
    (case,) = suite(ids=["multiple/excluded"])
    for shares in [0.9, 7], [], [None]:
        adjusted = {"greenacre_shares": shares, "total_inertia": 3}
        found = judge(case, case.expected | {"adjusted": adjusted})
        assert (found.outcome, "adjusted.total_inertia" in found.not_judged) == ("passed", True)


@pytest.mark.parametrize(("factor", "outcome"), [(1, "passed"), (1 + 1e-9, "failed")])
def test_the_adjustment_of_mjca_is_accepted_as_an_alternative(factor, outcome):
    (case,) = suite(ids=["multiple/excluded"])
    right = mca(case.request)
    table, c = right["burt"]["table"], right["columns"]["masses"]
    shares = (table - np.diag(np.diag(table))) / (3 * 2 * 9)  # Q(Q − 1)W
    roots = np.linalg.eigvalsh((shares - np.outer(c, c)) / np.sqrt(np.outer(c, c)))[::-1]
    adjusted = {"eigenvalues": (factor * roots[roots > 0] ** 2).tolist()}
    found = judge(case, case.expected | {"adjusted": adjusted})
    assert (found.outcome, bool(found.alternative)) == (outcome, outcome == "passed")


def test_what_cancels_in_a_correct_program_is_allowed_for():
    """W − 1 is only rounding here, and the number is a million times its spread."""
    numbers = {"X": [1e6 + k / 10 for k in (1, 7, 3, 9, 4, 2, 8, 6, 5)]}
    request = worded_request("", NINE, weights=[0.1] * 8 + [0.2000000000000001], numbers=numbers)
    assert run(mca, [make_case(request, "", [], "")]).counts() == {"passed": 1}


@pytest.mark.parametrize(
    ("method", "name", "cells"), [("multiple", "N for W", 6), ("subset", "one axis less", 6)]
)
def test_fuzzing_shrinks_a_failure(method, name, cells):
    program = FAULTY[method][name][0]
    found = Run("program", "")
    found.verdicts = [found.try_case(asking(program), case) for case in drawn(42, 3, method)[:6]]
    before = min(verdict.case.size[0] for verdict in found.failures)
    shrink_failures(found, asking(program))
    assert min(verdict.case.size[0] for verdict in found.failures) <= cells < before


@pytest.mark.parametrize(
    ("id", "key", "value", "words"),
    [
        ("subset/rows", "subset_rows", [1, 2, 9], "positions below 5"),
        ("subset/rows", "method", "joint", "request.method"),
        ("multiple/smallest", "weights", [1, 2], "should have 3 weights"),
        ("multiple/smallest", "weights", [1, 0, 0], "at least 2 active"),
        ("multiple/smallest", "records", [["a"], ["a", "q"]], "an answer for each variable"),
        ("multiple/smallest", "categories", [["A", "a"]], "should list the active categories"),
    ],
)
def test_a_saved_case_with_a_flaw_is_refused(tmp_path, id, key, value, words):
    content = json.loads(suite(ids=[id])[0].as_json())
    content["request"][key] = value
    (tmp_path / "case.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=words):
        load_case(tmp_path / "case.json")
