"""Supplementary numbers with gaps, against Pearson's correlation over the respondents."""

import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from conformance import referee
from refca import InputError, analyze_multiple, strategies
from refca.analysis import solve
from refca.checking.rule.comparison import judge
from refca.checking.running.run import Run
from refca.checking.suite.loading import load_case
from refca.checking.suite.making import certificate, own_case
from refca.checking.suite.requests import data_of, records_request, survey_request
from refca.invariants import INVARIANTS, check
from refca.language.phrasebook import Phrasebook
from refca.methods.multiple import pose
from refca.output.export import as_csv, as_json
from refca.results.floats import as_floats
from refca.tables.entries import over_common_denominator
from refca.verification.agreement import agreement
from refca.verification.verify import verify_problem
from tests.checking.method_programs import mca

pytestmark = pytest.mark.clause("M6")
each_backend = pytest.mark.parametrize("backend", ["exact", "float"])

NINE = "apx aqx bqy bpy cqx crz arz bry apx"
GRID = "ap aq bp bq ap ap aq aq cp cq"  # A and B are independent


def masked(values, dtype=object):
    data = np.array([0 if value is None else value for value in values], dtype=dtype)
    return np.ma.MaskedArray(data, [value is None for value in values])


def with_numbers(frame, numbers, **options):
    """In a string, a word is an individual, and a letter its answer to a variable."""
    if isinstance(frame, str):
        frame = pd.DataFrame(map(list, frame.split())).rename(columns="ABCDEF".__getitem__)
    options = {"variables": list(frame), **options}
    survey = analyze_multiple(frame, backend="float", **options).problem.survey
    return replace(survey, supplementary_numbers=numbers)


def solved(survey, backend, **options):
    return solve(pose(survey), backend=backend, **options)


def correlations(survey, backend):
    return solved(survey, backend).supplementary_numbers.correlations


def pearson(x, phi, weights):
    has = ~np.ma.getmaskarray(x)
    values = np.ma.getdata(x)[has].astype(float)
    covariances = np.cov(values, as_floats(phi)[has].T, aweights=weights[has])
    return covariances[0, 1:] / np.sqrt(covariances[0, 0] * covariances.diagonal()[1:])


@pytest.mark.parametrize(
    ("backend", "size"), [("exact", 9), ("exact", 40), ("float", 9), ("float", 40), ("float", 5000)]
)
@pytest.mark.parametrize("is_plain", [True, False])
def test_a_number_is_correlated_over_its_respondents(backend, size, is_plain):
    draw = np.random.RandomState(0)
    latent = draw.normal(size=size)
    frame = pd.DataFrame(
        {k: np.digitize(latent + draw.normal(size=size), [-1, 0, 1]) for k in "ABCD"}
    )
    weights, options = np.ones(size), {}
    if not is_plain:
        weights = draw.uniform(0.5, 2, size) * (np.arange(size) != 2)
        options = {"weights": weights, "exclude": [("B", 3)], "supplementary_rows": [1]}
    numbers = {
        "whole": latent.round(3),
        "X": masked([None if x > 1.5 else x for x in latent], float),
        "Y": masked([int(9 * x) if k % 3 else None for k, x in enumerate(latent)], np.int64),
        "Z": masked([Fraction(int(9 * x), 7) if k else None for k, x in enumerate(latent)]),
    }
    result = solved(with_numbers(frame, numbers, **options), backend, axes=3)
    active = np.ones(size, bool) if is_plain else ~np.isin(np.arange(size), [1, 2])
    right = [pearson(x[active], result.rows.standard, weights[active]) for x in numbers.values()]
    got = as_floats(result.supplementary_numbers.correlations)
    np.testing.assert_allclose(got, right, rtol=1e-10, atol=1e-11, equal_nan=False)
    if size == 5000:
        assert result._solution._route.residuals.product is not None  # from the Burt table


@each_backend
def test_a_mask_that_hides_no_active_individual_changes_nothing(backend):
    values = [3, 1, 4, 1, 5, 9, 2, 6, 5]
    plain, other = (
        solved(with_numbers(NINE, {"X": x}, supplementary_rows=[8]), backend)
        for x in (np.array(values), masked([*values[:8], None], np.int64))
    )
    assert "".join(as_json(plain)) == "".join(as_json(other))


@pytest.mark.parametrize(
    ("words", "values", "options", "defined"),
    [
        (NINE, [1, *[None] * 7, 2], {}, 0),  # the same answers
        ("apx apy bqx bpz cqz crx arz", [1, 2, *[None] * 5], {"exclude": ["C=x", "C=y"]}, 0),
        (GRID, [1, 2, None, None, 3, 5, 8, 0, None, None], {}, None),  # a rational tie
        # Swapping a with b changes nothing, so only one axis parts the first two individuals.
        ("ap bp aq bq cq cr cr cp dr dq", [1, 2, *[None] * 8], {}, 1),
        # Two copies of one survey, so that each irrational eigenvalue is repeated.
        ("ap aq bq br cr cr ds dt et eu fu fu", [1, 2, 4, 3, 9, 7, *[None] * 6], {}, 4),
    ],
)
def test_no_correlation_where_the_respondents_share_a_coordinate(words, values, options, defined):
    survey = with_numbers(words, {"X": masked(values)}, **options)
    exact = solved(survey, "exact")
    phi = as_floats(exact.rows.standard)[[value is not None for value in values]]
    is_constant = np.ptp(phi, axis=0) < 1e-14
    assert is_constant.any()
    assert defined in (None, (~is_constant).sum())
    got = exact.supplementary_numbers.correlations.iloc[0]
    assert [value is None for value in got] == is_constant.tolist()
    np.testing.assert_allclose(correlations(survey, "float").iloc[0], as_floats(got), atol=1e-12)
    assert verify_problem(pose(survey), None, None).passed


@pytest.mark.parametrize("axes", [None, 1, 2])
def test_the_burt_route_gives_no_noise_for_a_correlation(axes):
    words = "ap bp aq bq cq cr cr cp dr dq"
    small = correlations(with_numbers(words, {"X": masked([1, 2, *[None] * 8])}), "exact")
    large = with_numbers(" ".join([words] * 1000), {"X": masked([1, 2, *[None] * 8] * 1000)})
    got = solved(large, "float", axes=axes).supplementary_numbers.correlations
    np.testing.assert_allclose(abs(got), abs(as_floats(small))[:, :axes], atol=1e-12)


def test_the_exact_back_end_tells_a_tiny_difference_from_none():
    weights = [1 + Fraction(1, 10**80), *[1] * 9]
    words, numbers = "ap bp aq bq cq cr cr cp dr dq", {"X": masked([1, 2, *[None] * 8])}
    survey = with_numbers(words, numbers, weights=weights)
    got = as_floats(correlations(survey, "exact"))
    assert (abs(got) == 1).all()
    assert correlations(survey, "float").isna().any(axis=None)
    assert verify_problem(pose(survey), None, None).passed


@each_backend
@pytest.mark.parametrize("dtype", [np.int64, object])
@pytest.mark.parametrize("last", [None, 2])
def test_the_least_int64_is_exact(backend, dtype, last):
    steps = [0, 1, 4, 1, 5, 9, 2, 6, last]
    shifted = [None if step is None else step - 2**63 for step in steps]
    numbers = {"X": masked(steps, dtype), "Y": masked(shifted, dtype)}
    numbers["wide"] = masked([-(2**63), *[2**63 - 1] * 7, last and 2**63 - 1], dtype)
    numbers["narrow"] = masked([0, *[1] * 7, last and 1], dtype)
    got = as_floats(correlations(with_numbers(NINE, numbers), backend))
    np.testing.assert_allclose(got[::2], got[1::2], atol=1e-14, equal_nan=False)
    assert over_common_denominator(np.array([-(2**63), -1], dtype))[0].sum() == -(2**63) - 1


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([None] * 9, "no active individual has the number 'X'"),
        ([*[None] * 8, 1], "no active individual has the number 'X'"),
        ([4, None, 4, *[None] * 5, 1], "the number 'X' is constant over the active"),
    ],
)
def test_a_number_that_does_not_vary_over_its_respondents_is_refused(values, words):
    with pytest.raises(InputError, match=words):
        pose(with_numbers(NINE, {"X": masked(values)}, supplementary_rows=[8]))


def test_a_note_counts_the_active_individuals_who_lack_the_number():
    numbers = {"X": masked([None, None, *range(6), None]), "Y": masked([None, *range(8)])}
    notes = pose(with_numbers(NINE, numbers, supplementary_rows=[8])).notes
    first, second = (note for note in notes if note.key == "number_gaps")
    assert first.startswith("2 active individuals lack the number 'X'")
    assert second.startswith("1 active individual lacks the number 'Y'")
    assert "2 individus actifs" in first.said(Phrasebook("fr"))


@each_backend
def test_an_undefined_correlation_is_reported_exported_and_left_off_the_plot(backend):
    numbers = {"Xa": masked([1, *[None] * 7, 2]), "Ya": masked([None, *range(8)])}
    result = solved(with_numbers(NINE, numbers), backend)
    lines = [line.split() for line in repr(result).splitlines()]
    assert any(line[:3] == ["Xa", "–", "–"] for line in lines)
    exported = json.loads("".join(as_json(result)))
    assert set(exported["supplementary_numbers"]["correlations"][0]) == {None}
    assert "Xa" in "".join(as_csv(result))
    assert {"Xa", "Ya"} & {text.get_text() for text in result.plot("eta2").texts} == {"Ya"}


@given(strategies.surveys(), st.data())
def test_both_back_ends_agree_and_keep_the_invariant(arguments, data):
    try:
        survey = analyze_multiple(**arguments, backend="float").problem.survey
        size = len(survey.labels)
        values = data.draw(st.lists(st.none() | st.integers(-9, 9), min_size=size, max_size=size))
        problem = pose(replace(survey, supplementary_numbers={"X": masked(values)}))
    except InputError:
        assume(False)
    exact = solve(problem)
    assert keeps_the_invariant(exact)
    for solver in "svd", "eigen":
        floating = solve(problem, backend="float", solver=solver)
        assert keeps_the_invariant(floating)
        found = agreement(exact, floating, with_cells=False)
        assert all(one.within_bound for one in found if one.quantity.endswith("correlations"))


def keeps_the_invariant(result):
    return all(check(result, invariants=tuple(x for x in INVARIANTS if x.clause == "M6")).values())


@each_backend
@pytest.mark.parametrize(("row", "wrong"), [(0, 0.5), (0, np.nan), (1, 1.0)])
def test_the_invariant_catches_a_wrong_a_lost_and_an_invented_value(
    backend, row, wrong, monkeypatch
):
    numbers = {"X": masked([None, *range(8)]), "Y": masked([1, *[None] * 7, 2])}
    result = solved(with_numbers(NINE, numbers), backend)
    assert keeps_the_invariant(result)
    spoilt = result.supplementary_numbers.correlations.copy()
    spoilt.iloc[row, 0] = wrong
    monkeypatch.setattr(type(result.supplementary_numbers), "correlations", spoilt)
    assert not keeps_the_invariant(result)


# The checker.

NUMBERS = {"X": [3, None, 4, -1.5, None, 9, 2, 6, 5], "Y": [1, *[None] * 7, 2], "Z": [*range(9)]}


def request_with(numbers):
    return records_request("table/gaps", [list(word) for word in NINE.split()], numbers=numbers)


def with_correlations(request, fills_gaps=False):
    reply, rows = mca(request), []
    phi = np.asarray(reply["rows"]["standard"])
    for each in request["incomplete_numbers"]:
        x = masked(each["values"], float)
        with np.errstate(all="ignore"):
            rows.append(pearson(x.filled(x.mean()) if fills_gaps else x, phi, np.ones(len(x))))
    return as_sent(reply | {"supplementary_numbers": {"correlations": rows}})


def as_sent(reply):
    return json.loads(json.dumps(reply, default=lambda array: array.tolist()))


@pytest.mark.clause("P7")
def test_a_gap_is_null_in_a_request_and_in_a_certificate(tmp_path):
    survey = with_numbers(NINE, {name: masked(values) for name, values in NUMBERS.items()})
    request = survey_request("table/gaps", survey)
    assert "supplementary_numbers" not in request
    assert {x["name"]: x["values"] for x in request["incomplete_numbers"]} == NUMBERS
    certificate(request, 1, None).save(path := tmp_path / "case.json")
    case = load_case(path)
    assert case.request == request
    assert set(case.expected["supplementary_numbers"]["correlations"][1]) == {None}
    assert referee.prove(referee.read(path.read_bytes()))[:4] == "rank"


@pytest.mark.clause("P7", "C11")
def test_refca_passes_a_saved_case_with_gaps(refca, tmp_path):
    own_case(request_with(NUMBERS), True).save(path := tmp_path / "case.json")
    status, out, _ = refca("check", "refca", "--case", path, "--require", "correlations")
    assert status == 0, out


@pytest.mark.clause("C11")
def test_correlations_over_the_respondents_pass_and_filled_gaps_fail():
    case = own_case(request_with(NUMBERS), True)
    verdict = judge(case, with_correlations(case.request))
    assert verdict.outcome == "passed"
    assert "supplementary_numbers.correlations" in verdict.judged
    findings = judge(case, with_correlations(case.request, fills_gaps=True)).findings
    assert [each.quantity for each in findings] == ["supplementary_numbers.correlations"]


@pytest.mark.clause("C11")
@pytest.mark.parametrize("is_strict", [False, True])
def test_an_adapter_that_knows_no_gaps_is_not_failed(is_strict):
    def ask(request):
        if is_strict and "incomplete_numbers" in request:
            return {"error": "an unknown key"}
        return as_sent(mca(request))

    run = Run("old", "")
    for numbers in {"Z": NUMBERS["Z"]}, NUMBERS:
        run.verdicts.append(run.try_case(ask, own_case(request_with(numbers), True)))
    assert "supplementary_numbers.correlations" in run.verdicts[0].judged
    assert (run.passed, run.verdicts[1].outcome) == (True, "unsupported" if is_strict else "passed")


def test_shrinking_keeps_each_gap_with_its_individual():
    request = request_with({"X": NUMBERS["X"]})
    smaller = data_of(request).smaller()
    shorter = [each for each in smaller if each["records"] == request["records"][1:]]
    assert [each["incomplete_numbers"][0]["values"] for each in shorter] == [NUMBERS["X"][1:]]
