"""A program or a printed figure that follows a convention is judged by that convention alone."""

import json
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest

from refca import InputError, analyze_multiple, compare
from refca.checking.pytest import conformance_test
from refca.checking.reports import formatted
from refca.checking.rule.causes import reconciled
from refca.checking.rule.precision import Precision
from refca.checking.rule.survey_conventions import convention_names
from refca.checking.running.run import Run
from refca.checking.suite.loading import suite
from tests.checking.harness import asking, reply_text
from tests.checking.method_programs import dummies, mca
from tests.checking.programs import mixing

pytestmark = pytest.mark.clause("M18", "C11")

CASES = [case for case in suite(methods=["multiple"]) if case.size[0] < 5000]
WEIGHTED = [case for case in CASES if case.request["weights"]]
SPECIFIC = [case for case in CASES if case.request["excluded"]]
WG93 = Path(__file__).parents[2] / "conformance/printed/multiple/wg93.csv"


def like_soc_ca(request):
    reply, q = mca(request), len(request["variables"])
    every = mca(request | {"axes": len(request["categories"])})["eigenvalues"]
    whole = q - len({name for name, _ in request["excluded"]})
    mean = every.sum() / (len(request["categories"]) - whole)
    a = (q / (q - 1) * (every[every > mean + 1e-14] - mean)) ** 2
    kept = a[: request["axes"]]
    principal = reply["columns"]["standard"][:, : len(kept)] * np.sqrt(kept)
    adjusted = {"eigenvalues": kept, "benzecri_shares": kept / a.sum(), "principal": principal}
    return reply | {"adjusted": adjusted}


def like_mjca(request):
    names, active = request["variables"], request["categories"]
    z, q = dummies(request["records"], names, active + request["excluded"]), len(names)
    burt = z.T * np.array(request["weights"] or 1, dtype=float) @ z
    c, without = burt.sum(axis=0) / burt.sum(), burt - np.diag(burt.diagonal())
    block, c = np.s_[: len(active), : len(active)], c[: len(active)]
    whole, null = (
        (x[block] / x.sum() - np.outer(c, c)) / np.outer(c, c) ** 0.5 for x in (burt, without)
    )
    roots, v = (each[..., ::-1] for each in np.linalg.eigh(null))
    roots = roots[roots > 1e-13]
    principal = (-v[:, : len(roots)] @ mixing(roots) * roots / c[:, None] ** 0.5)[
        :, : request["axes"]
    ]
    is_other = np.array([[x[0] != y[0] for y in active] for x in active])
    inertias = (whole**2 * is_other).sum(axis=1) * q / (q - 1)
    a = roots[: request["axes"]] ** 2
    adjusted = {"eigenvalues": a, "greenacre_shares": a / inertias.sum(), "principal": principal}
    adjusted |= {"total_inertia": inertias.sum(), "cos2": principal**2 * (c / inertias)[:, None]}
    return mca(request) | {"adjusted": adjusted}


def burt_only(request, power=1):
    """The Burt analysis, with axes of the other sign and ties in another basis."""
    burt = mca(request, solver="burt", turn=True)["burt"]
    return {"burt": burt | {"principal": -burt["principal"] * burt["eigenvalues"] ** (power - 1)}}


FOLLOWERS = {
    "sampling-weights": (partial(mca, fault="N for W"), WEIGHTED),
    "mean-threshold": (like_soc_ca, SPECIFIC),
    "adjusted-subset": (like_mjca, SPECIFIC),
}


def run(program, cases, *conventions):
    found = Run("program", "", conventions=conventions)
    found.verdicts = reconciled([found.try_case(asking(program), case) for case in cases])
    return found


@pytest.mark.parametrize("name", FOLLOWERS)
def test_a_convention_passes_its_follower_and_fails_the_default(name):
    program, cases = FOLLOWERS[name]
    followed = run(program, cases, name)
    assert followed.counts() == {"passed": len(cases)}
    assert not any(verdict.alternative for verdict in followed.verdicts)
    assert len(run(mca, cases, name).failures) > len(cases) / 2


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("sampling-weights", ()),
        ("mean-threshold", ()),
        ("mean-threshold", ("adjusted-subset",)),
        ("adjusted-subset", ("mean-threshold",)),
    ],
)
def test_the_report_names_the_convention_that_a_program_fails_by(name, given):
    first, *_ = run(*FOLLOWERS[name], *given).causes()
    assert first.title.endswith(f"give conventions=['{name}']")


def test_the_adjusted_values_of_mjca_are_judged_only_if_its_convention_is_stated():
    def spoilt(request):
        reply = like_mjca(request)
        reply["adjusted"]["principal"] *= 1 + 1e-7
        return reply

    assert formatted([run(spoilt, suite(ids=["multiple/excluded"]))], "text").endswith(
        "PASSED: 1 passed, and the adjusted values of 1 case were not judged.\n"
    )
    failures = run(spoilt, SPECIFIC, "adjusted-subset").failures
    assert len(failures) > len(SPECIFIC) / 2
    assert {one.quantity for each in failures for one in each.findings} == {"adjusted.principal"}


def test_a_program_that_gives_only_the_burt_analysis_is_judged_on_that():
    right = run(burt_only, CASES)
    assert right.passed and right.counts()["passed"] > 20 and right.digits("core")[0] > 12
    wrong = run(partial(burt_only, power=0.75), [case for case in CASES if case.level == "core"])
    assert "Γ√λ, not the Burt table's Γλ" in wrong.causes()[0].title
    bare = run(
        lambda request: {"burt": {"eigenvalues": mca(request)["burt"]["eigenvalues"]}}, CASES[:3]
    )
    assert bare.counts() == {"failed": 3}


@pytest.mark.clause("C10")
@pytest.mark.parametrize(("factor", "outcome"), [(1, "right"), (0.85, "wrong")])
def test_burt_eigenvalues_are_judged_where_the_axes_cannot_be(factor, outcome):
    def program(request):
        burt = burt_only(request)["burt"]
        return {"burt": burt | {"eigenvalues": burt["eigenvalues"] * factor}}

    (case,) = suite(ids=["multiple/flat"])
    found = Run("program", "", Precision("float32")).try_case(asking(program), case).quantities
    assert found["burt.eigenvalues"].outcome == outcome
    assert found["burt.principal"].outcome == "not judged"


def test_the_names_of_conventions():
    assert convention_names(["sampling weights", "mean_threshold", "burt-only"]) == (
        "sampling-weights",
        "mean-threshold",
    )
    with pytest.raises(InputError, match="sampling-weights, mean-threshold, adjusted-subset"):
        convention_names(["mean"])
    with pytest.raises(InputError, match="only one"):
        convention_names(["mean-threshold", "adjusted-subset"])


def test_the_command_and_the_pytest_test_take_conventions(refca, tmp_path):
    (case,), (program, _) = suite(ids=["multiple/weights"]), FOLLOWERS["sampling-weights"]
    (replies := tmp_path / "replies.jsonl").write_text(reply_text(program, case.request))
    command = "check", "--replies", replies, "--case", case.id
    status, out, _ = refca(*command)
    assert status == 1 and "give --convention sampling-weights" in " ".join(out.split())
    assert refca(*command, "--convention", "sampling weights")[0] == 0
    conformance_test(program, ids=[case.id], conventions=["sampling-weights"])(case)
    with pytest.raises(pytest.fail.Exception):
        conformance_test(mca, ids=[case.id], conventions=["sampling-weights"])(case)


# What the R package ca 0.71.1, by O. Nenadić and M. Greenacre, prints for its data set wg93.
# These are from `summary` and `print` of mjca(wg93[, 1:5], supcol = 5).
MJCA = {
    "burt": {
        "inertias": {"A=1": "0.061642", "B=4": "0.046587", "D=5": "0.055986"},
        "category_shares": {"A=1": "55", "B=4": "41", "D=5": "50"},
    },
    "adjusted": {
        "principal": {"A=1": ["508", "-176"], "B=4": ["-197", "68"], "D=5": ["196", "-278"]},
        "cos2": {"A=1": ["860", "103"], "B=4": ["555", "65"], "D=5": ["288", "581"]},
    },
    "supplementary_columns": {"burt_principal": [["-97", "19"], ["93", "-18"]]},
}
# These are from `summary` of mjca(wg93[, 1:4], subsetcat = (1:20)[-c(3, 8, 13, 18)]).
MJCA_SUBSET = {
    "eigenvalues": ["0.070422", "0.034998", "0.007176", "0.000875", "0.000440"],
    "greenacre_shares": ["54.0", "26.8", "5.5", "0.7", "0.3"],
    "total_inertia": "0.130518",
    "principal": {"A=1": ["453", "239"], "B=4": ["-151", "-100"], "D=5": ["131", "255"]},
    "cos2": {"A=1": ["733", "204"], "B=4": ["344", "150"], "D=5": ["168", "634"]},
}


@pytest.mark.parametrize("backend", ["exact", "float"])
def test_the_result_has_what_mjca_prints_by_default(backend):
    result = analyze_multiple(WG93, list("ABCD"), supplementary_variables="sex", backend=backend)
    assert compare(result, MJCA).mistakes == []
    placed = result.as_float().supplementary_columns.burt_principal
    squares = placed[result.adjusted.eigenvalues.index] ** 2
    assert (squares.iloc[0, :2] / squares.iloc[0].sum()).round(3).tolist() == [0.883, 0.035]


def test_compare_knows_the_subset_analysis_of_mjca(refca, tmp_path):
    (figures := tmp_path / "mjca.json").write_text(json.dumps({"adjusted": MJCA_SUBSET}))
    command = "compare", WG93, figures, "--multiple", "--variable", "A..D"
    command += tuple(f"--exclude={name}=3" for name in "ABCD")
    assert refca(*command, "--convention", "adjusted-subset")[0] == 0
    status, out, _ = refca(*command, "--lang", "fr")
    assert status == 1 and "donnez --convention adjusted-subset" in " ".join(out.split())


@cache
def tied_survey():
    """A request and its result. The categories a, b and c are alike, so axes 1 and 2 are tied."""
    records, weights = (
        ["aa", "bb", "cc", "ab", "bc", "ca", "ba", "cb", "ac", "dd"],
        [5] * 3 + [1] * 7,
    )
    request = {"variables": ["A", "B"], "records": records, "weights": weights, "axes": 3}
    request["categories"] = [(name, answer) for name in "AB" for answer in "abc"]
    request |= {"excluded": [("A", "d"), ("B", "d")], "supplementary_records": []}
    answers = dict(zip("AB", map(list, zip(*records, strict=True)), strict=True))
    options = {"weights": weights, "exclude": request["excluded"], "keep_lines": True}
    return request, analyze_multiple(answers, **options)


@pytest.mark.parametrize("name", FOLLOWERS)
def test_compare_judges_by_a_convention_on_tied_axes(name):
    request, result = tied_survey()

    def printed(reply):
        parts = {"columns": {"test_values": -reply["columns"]["test_values"][:, [1, 0, 2]]}}
        parts = parts if name == "sampling-weights" else {"adjusted": reply["adjusted"]}
        return {
            part: {key: np.char.mod("%.8f", x).tolist() for key, x in values.items()}
            for part, values in parts.items()
        }

    figures = printed(FOLLOWERS[name][0](request))
    assert compare(result, figures, conventions=[name]).mistakes == []
    assert f"conventions=['{name}']" in compare(result, figures).mistakes[0].cause
    assert not compare(result, printed(mca(request)), conventions=[name]).passed


@pytest.mark.parametrize("backend", ["exact", "float"])
def test_the_adjusted_cos2_of_an_unrelated_category_is_undefined(backend):
    answers = {"A": list("aabbaabbaa"), "B": list("ppqqppqqpp"), "C": list("xyxyxyxyxy")}
    adjusted = analyze_multiple(answers, backend=backend).adjusted
    assert adjusted.cos2[1].isna().tolist() == [False] * 4 + [True] * 2
    assert adjusted.squared_distances.tolist()[4:] == [0, 0]
