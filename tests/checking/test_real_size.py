"""Faults that only data of real size, or a rare shape of data, can show; and seeds of fuzzing."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest

import refca
from conformance import catalogue, referee
from refca.checking.fuzzing import random_cases
from refca.checking.fuzzing.families import FAMILIES, SLOW_FAMILIES
from refca.checking.reports import formatted
from refca.checking.rule.precision import FULL, Precision
from refca.checking.running.known import KnownFailures
from refca.checking.running.process import AdapterError, AdapterTimeout
from refca.checking.running.run import Run
from refca.checking.suite.loading import load_case, stored_ids, suite
from refca.results.methods import METHODS
from tests.checking.harness import run
from tests.checking.method_programs import mca, subset_ca
from tests.checking.programs import ca

RIGHT = {"simple": partial(ca, only="principal"), "subset": subset_ca, "multiple": mca}


def randomized_if(is_large, program=RIGHT["simple"], solver="randomized"):
    """The program, with another solver on the tables whose shape it takes for a large one."""
    return lambda request: program(
        request, solver=solver if is_large(*np.shape(request["table"])) else "svd"
    )


def unchecked(part):
    """A program that makes the entries of one kind of supplementary point positive."""
    return lambda request: ca(request | {part: np.abs(request[part]).tolist()})


def whole_chunks_only(request):
    """The individuals after the last whole thousand are placed, but do not weigh."""
    count = len(request["records"])
    if count < 1000:
        return mca(request)
    weights = np.array(request["weights"] or [1] * count)
    weights[count // 1000 * 1000 :] = 0
    return mca(request | {"weights": weights.tolist()})


def sorted_as_text(items):
    """The order in which items come back, if each is coded by its number and sorted as text."""
    return [items[int(code)] for code in sorted(map(str, range(len(items))))]


def rearranged(variables=list, answers=list):
    """A program whose categories come in another order of the variables, or of their answers."""

    def program(request):
        categories = [
            category
            for name in variables(request["variables"])
            for category in answers([each for each in request["categories"] if each[0] == name])
        ]
        return mca(request | {"categories": categories})

    return program


def excluding(request, excluded):
    """The analysis with other excluded categories than those that were asked for."""
    categories = [x for x in request["categories"] + request["excluded"] if x not in excluded]
    return mca(request | {"categories": categories, "excluded": excluded})


def without_rare_categories(request):
    records, names = request["records"], request["variables"]
    rare = [
        [name, answer]
        for name, answer in request["categories"]
        if sum(record[names.index(name)] == answer for record in records) < len(records) / 100
    ]
    return excluding(request, request["excluded"] + rare)


def one_exclusion_for_each_variable(request):
    """A variable that keeps an active category loses only the last of its excluded ones."""
    last, active = dict(request["excluded"]), dict(request["categories"])
    excluded = [[v, c] for v, c in request["excluded"] if v not in active or c == last[v]]
    return excluding(request, excluded)


def positive_weights(request):
    return mca(request | {"weights": request["weights"] and list(map(abs, request["weights"]))})


# For each case, a program that fails it and no other.
FAULTY = {
    "size/1200x30": randomized_if(lambda n, p: n > 1000),
    "size/30x1200": randomized_if(lambda n, p: p > 1000),
    "size/510x505": randomized_if(lambda n, p: min(n, p) > 500),
    "subset/1100x40": randomized_if(lambda n, p: max(n, p) > 500, subset_ca),
    "flat/large-eigenvalues": randomized_if(lambda n, p: True, solver="two passes"),
    "negative/supplementary-row": unchecked("supplementary_rows"),
    "negative/supplementary-column": unchecked("supplementary_columns"),
    "multiple/2345-individuals": whole_chunks_only,
    "multiple/15-variables": rearranged(variables=sorted_as_text),
    "multiple/14-answers": rearranged(answers=sorted_as_text),
    "multiple/rare-categories": without_rare_categories,
    "multiple/excluded-in-one-variable": one_exclusion_for_each_variable,
    "multiple/names-joined-by-underscore": partial(mca, fault="joined by _"),
    "multiple/names-joined-by-dot": partial(mca, fault="joined by ."),
    "multiple/weights-negative": positive_weights,
}
PRECISIONS = {"flat/large-eigenvalues": Precision("float32")}


@cache
def cases_of(method):
    return suite(methods=[method])


@pytest.mark.clause("C1", "C7", "C10", "C11")
@pytest.mark.parametrize(
    "id", [pytest.param(id, marks=[pytest.mark.slow] * (id == "size/510x505")) for id in FAULTY]
)
def test_a_case_passes_a_correct_program_and_fails_its_faulty_one(id):
    (case,), precision = suite(ids=[id]), PRECISIONS.get(id, FULL)
    assert run(RIGHT[case.method.name], [case], precision).counts() == {"passed": 1}
    assert run(FAULTY[id], [case], precision).counts() == {"failed": 1}


@pytest.mark.slow
@pytest.mark.parametrize("id", FAULTY)
def test_no_other_case_catches_that_program(id):
    cases = cases_of(suite(ids=[id])[0].method.name)
    failures = run(FAULTY[id], cases, PRECISIONS.get(id, FULL)).failures
    assert [verdict.case.id for verdict in failures] == [id]


@pytest.mark.slow
def test_the_cases_of_real_size_are_fresh_valid_and_proven():
    """If they are not fresh, run python -m conformance.catalogue."""
    fresh = list(catalogue.cases(["size"]))
    assert {case.id for case in fresh} == {case.id for case in suite(["size"], (), list(METHODS))}
    for case in fresh:
        path = stored_ids()[case.id]
        assert path.read_text(encoding="utf-8") == load_case(path).as_json() == case.as_json()
        verdict = referee.prove(referee.read(path.read_bytes()))
        assert int(verdict.partition(" digits of every value")[0].split()[-1]) >= 25


@pytest.mark.clause("C7")
def test_a_program_with_no_supplementary_points_need_not_refuse_a_negative_one():
    def program(request):
        return RIGHT["simple"](request | {"supplementary_rows": [], "supplementary_columns": []})

    assert run(program, suite(ids=["negative/supplementary-*"])).counts() == {"unsupported": 2}


@pytest.mark.clause("C11")
def test_a_crash_is_unsupported_on_a_negative_weight_alone():
    def crash(request):
        raise AdapterError("the adapter exited", "SVD did not converge")

    cases = suite(ids=["multiple/weights", "multiple/weights-negative"])
    outcomes = [Run("program", "").try_case(crash, case).outcome for case in cases]
    assert outcomes == ["broken", "unsupported"]


@pytest.mark.clause("C5")
def test_a_time_out_is_unsupported_on_a_case_of_real_size_alone():
    def hang(request):
        raise AdapterTimeout("no reply in time", "")

    cases = suite(ids=["multiple/weights-negative", "multiple/14-answers"])
    assert [Run("program", "").try_case(hang, x).outcome for x in cases] == [
        "broken",
        "unsupported",
    ]


@pytest.mark.parametrize(
    ("id", "silence"),
    [("multiple/14-answers", AdapterTimeout), ("multiple/weights-negative", AdapterError)],
)
def test_an_allowed_silence_is_in_the_last_line_and_mends_no_known_failure(id, silence):
    def silent(request):
        raise silence("no reply", "")

    found, (case,) = run(mca, suite(ids=["multiple/weights"])), suite(ids=[id])
    found.verdicts.append(found.try_case(silent, case))
    assert formatted([found], "text").splitlines()[-1] == (
        "PASSED: 1 passed, 1 unsupported, with a time-out or a crash on 1 unsupported case."
    )
    found.known = KnownFailures().updated([found.try_case(lambda _: {}, case)])
    assert (found.passed, found.stale) == (False, [])


def test_a_case_with_a_negative_weight_can_be_loaded_and_described():
    case = load_case(stored_ids()["multiple/weights-negative"])
    assert str(case.data).endswith("[3, 0, 2, 5, -1, 4, 2, 7, 1], 2 of its axes")


@pytest.mark.parametrize(
    ("family", "id"),
    [
        pytest.param("square", "size/510x505", marks=pytest.mark.slow),
        pytest.param("long", "subset/1100x40", marks=pytest.mark.slow),
        pytest.param("subset-long", "subset/1100x40", marks=pytest.mark.slow),
        pytest.param("multiple-long", "multiple/2345-individuals", marks=pytest.mark.slow),
        pytest.param("multiple-rare", "multiple/rare-categories", marks=pytest.mark.slow),
        ("multiple-flat", "multiple/15-variables"),
        ("multiple-numbered", "multiple/14-answers"),
        ("multiple-excluded", "multiple/excluded-in-one-variable"),
        ("multiple-names", "multiple/names-joined-by-dot"),
        ("multiple-names", "multiple/names-joined-by-underscore"),
        ("multiple-negative", "multiple/weights-negative"),
        ("negative", "negative/supplementary-row"),
    ],
)
def test_fuzzing_finds_the_same_faults(family, id):
    (method,) = [method for method in FAMILIES if family in FAMILIES[method]]
    program = randomized_if(lambda *shape: max(shape) > 500) if family == "long" else FAULTY[id]
    for case in random_cases(20, 1, FAMILIES[method].keys() - {family}, [method]):
        assert run(RIGHT[method], [case]).failures == []
        if run(program, [case]).failures:
            return
    pytest.fail("no random case caught the program")


@pytest.mark.slow
def test_a_seed_gives_the_same_requests_from_a_checkout_and_from_an_installed_copy(tmp_path):
    """The copy is laid out as the wheel is, under `site-packages`."""
    checkout, site = Path(refca.__file__).parents[1], tmp_path / "site-packages"
    shutil.copytree(checkout / "refca", site / "refca", ignore=shutil.ignore_patterns("*.pyc"))
    (site / "refca" / "conformance").mkdir()
    slow = [*SLOW_FAMILIES, "flat", "multiple-crowd", "multiple-rare"]
    words = [sys.executable, "-m", "refca", "check", "--requests", "--fuzz=45", "--seed=4"]
    words += [*(f"--method={name}" for name in METHODS), *(f"--without={name}" for name in slow)]
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONHASHSEED": "random"}
    lines = subprocess.check_output(words, cwd=tmp_path, env=environment).splitlines()
    here = [case.request for case in random_cases(45, 4, slow, list(METHODS))]
    assert list(map(json.loads, lines)) == here
    assert here[0] != next(random_cases(1, 5)).request | {"id": here[0]["id"]}
