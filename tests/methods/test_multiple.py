"""Multiple analysis against printed figures, hand computations and a plain numpy program."""

import copy
import json
import pickle
import tracemalloc
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from refca import InputError, LimitError, analyze, analyze_multiple
from refca.output.export import as_csv, as_json

PRINTED = Path(__file__).parents[2] / "conformance/printed/multiple"
OPTIONS = {"wg93": ["--variable", "A..D"], "haireye": ["--weights", "Freq"], "titanic": []}
each_backend = pytest.mark.parametrize("backend", ["exact", "float"])


def survey(words, **options):
    """A word is an individual, and a letter its answer to A, B or C; - is missing."""
    frame = pd.DataFrame(map(list, words.split())).rename(columns="ABC".__getitem__)
    return analyze_multiple(frame.where(frame != "-"), **{"variables": list(frame), **options})


@pytest.mark.clause("M2", "M4", "M5")
@pytest.mark.parametrize("name", OPTIONS)
def test_the_printed_figures(refca, name):
    files = PRINTED / f"{name}.csv", PRINTED / f"{name}.json"
    status, out, _ = refca("compare", *files, "--multiple", *OPTIONS[name])
    assert (status, "Right: all" in out) == (0, True), out


@pytest.mark.clause("M1", "M3", "M6", "M7")
@pytest.mark.parametrize(("backend", "size"), [("exact", 40), ("float", 40), ("float", 5000)])
def test_against_the_definitions_in_numpy(backend, size):
    draw = np.random.RandomState(0)
    latent = draw.normal(size=size)
    frame = pd.DataFrame(
        {k: np.digitize(latent + draw.normal(size=size), [-1, 0, 1]) for k in "ABCS"}
    )
    frame["X"], w = latent + 5, draw.uniform(0.5, 2, size)
    parts = {"supplementary_variables": "S", "supplementary_numbers": "X"}
    result = analyze_multiple(
        frame, weights=w, exclude=[("B", 3)], backend=backend, axes=3, **parts
    ).as_float()

    z, r = pd.get_dummies(frame[list("ABCS")].astype(str)).to_numpy(float), w / w.sum()
    p, active = r @ z, np.delete(np.arange(12), 7)
    u, sigma, _ = np.linalg.svd((np.sqrt(r)[:, None] * (z - p) / np.sqrt(3 * p))[:, active], False)
    phi = u[:, :3] / np.sqrt(r)[:, None]
    phi *= np.sign(phi[0] * result.rows.standard.iloc[0].to_numpy())
    means = (r * z.T) @ phi / p[:, None]
    tests = means * np.sqrt(p * (w.sum() - 1) / (1 - p))[:, None]
    eta2 = (p[:, None] * means**2).reshape(4, 4, 3).sum(axis=1)
    a = (1.5 * (sigma[sigma**2 > 1 / 3] ** 2 - 1 / 3)) ** 2
    covariances = np.cov(latent, phi.T, aweights=w)
    for got, right in [
        (result.eigenvalues, sigma[:3] ** 2),
        (result.rows.standard, phi),
        (result.columns.principal, means[active]),
        (result.columns.test_values, tests[active]),
        (result.supplementary_columns.test_values, tests[12:]),
        (result.variables.eta2, eta2[:3]),
        (result.supplementary_variables.eta2, eta2[3:]),
        (result.adjusted.benzecri_shares, (a / a.sum())[:3]),
        (result.burt.total_inertia, (sigma**4).sum()),
        (result.burt.table, ((w * z.T) @ z)[np.ix_(active, active)]),
        (
            result.supplementary_numbers.correlations,
            [covariances[0, 1:] / np.sqrt(covariances[0, 0] * covariances[1, 1])],
        ),
    ]:
        np.testing.assert_allclose(got, right, rtol=1e-10, atol=1e-11)
    assert result.adjusted.greenacre_shares.isna().all()


@pytest.mark.clause("M5")
@each_backend
def test_an_eigenvalue_of_one_over_q_is_no_adjusted_axis_and_one_just_above_is(backend):
    design = pd.DataFrame(np.indices([3, 5, 7]).reshape(3, -1).T)
    for frame in design, pd.concat([design] * 30):
        assert analyze_multiple(frame, backend=backend).adjusted.eigenvalues.empty
    titanic = analyze_multiple(PRINTED / "titanic.csv", backend=backend)
    assert len(titanic.adjusted.eigenvalues) == 3
    assert float(titanic.eigenvalues[3]) == pytest.approx(0.250006, abs=5e-7)


@pytest.mark.clause("M6", "M8")
@each_backend
def test_what_has_no_part_is_set_aside_and_named(backend):
    plain = survey("ap aq bq", backend=backend)
    result = survey(
        "ap aq bq cq dq", weights=[1, 1, 1, 0, 1], supplementary_rows=4, backend=backend
    )
    assert result.columns.principal.equals(plain.columns.principal)
    assert ("weight is 0: 3" in result.notes[0], "'A=c', 'A=d'" in result.notes[1]) == (True, True)
    # The unseen answer is passive, so the individual is at half of Γ for its other one.
    unseen, gamma = result.supplementary_rows.principal.loc[4], plain.columns.standard.loc["B=q"]
    np.testing.assert_allclose(unseen.astype(float), gamma.astype(float) / 2)
    constant = survey("apz aqz bqz", backend=backend)
    assert constant.eigenvalues.astype(float).tolist() == pytest.approx([1 / 2, 1 / 6])
    assert constant.columns.test_values.loc["C=z"].isna().all()


@pytest.mark.clause("M7")
def test_a_missing_answer_is_a_category_unless_it_is_passive():
    words = "ap aq bq bp -q"
    assert survey(words).eigenvalues.equals(survey(words.replace("-", "c")).eigenvalues)
    assert "A=NA" in survey(words).notes[0]
    passive = survey(words, missing="passive")
    assert passive.columns.principal.equals(survey(words, exclude=[("A", None)]).columns.principal)
    assert passive.total_inertia == Fraction(3 + 3 + 3 + 2, 5 * 2)


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        ("a b a", {}, "at least 2 active variables"),
        ("ap bq", {"weights": [1, 0]}, "1 individual"),
        ("ap ap", {}, "the same answers"),
        ("ap bq", {"weights": [1, -1]}, "negative"),
        ("ap bq", {"weights": [1, None]}, "is missing"),
        ("ap bq", {"weights": [1]}, "1 weights for 2"),
        ("ap bq", {"exclude": [("A", "p")]}, "cannot exclude"),
        ("ap bq", {"exclude": ["A=a", "A=b", "B=p", "B=q"]}, "every category"),
        ("ap bq", {"supplementary_variables": "A"}, "two roles"),
        ("apx bqy", {"variables": "A..B", "supplementary_numbers": "C"}, "is no number"),
        ("ap1 bq1", {"variables": "A..B", "supplementary_numbers": "C"}, "is constant"),
    ],
)
def test_a_clear_refusal(words, options, message):
    with pytest.raises(InputError, match=message):
        survey(words, **options)


def test_none_stands_for_no_label():
    keywords = "exclude", "supplementary_variables", "supplementary_numbers", "drop_rows"
    result = survey("ap aq bq", **dict.fromkeys(keywords))
    assert result.eigenvalues.tolist() == [Fraction(3, 4), Fraction(1, 4)]


def test_too_many_categories_are_refused():
    with pytest.raises(LimitError, match="5,000"):
        analyze_multiple({"A": range(6000), "B": [0, 1] * 3000}, variables=["A", "B"])


@each_backend
def test_a_large_survey_gets_no_dense_table(backend):
    frame = pd.DataFrame(np.random.RandomState(0).randint(0, 25, (30_000, 4))).astype("category")
    analyze_multiple(frame[:500], backend=backend, axes=2).columns.principal  # noqa: B018 (imports)
    tracemalloc.start()
    result = analyze_multiple(frame, backend=backend, axes=2)
    assert "100 categories" in " ".join(repr(result).split())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000 * 100 * 8


@pytest.mark.clause("M6")
def test_the_supplementary_categories_of_a_large_survey_are_at_their_members_mean():
    draw = np.random.RandomState(0)
    frame = pd.DataFrame(draw.randint(0, 5, (250_000, 3)), columns=list("ABS"))
    frame["S"] = np.maximum(frame["S"], frame["A"])
    result = analyze_multiple(frame, supplementary_variables="S", backend="float", axes=2)
    means = result.rows.standard.groupby(frame["S"]).mean()
    assert abs(result.supplementary_columns.principal.to_numpy() - means.to_numpy()).max() < 1e-12


@pytest.mark.clause("M5", "M14")
def test_an_irrational_eigenvalue_a_hair_above_the_threshold_is_adjusted():
    table = np.array([[3, 1, 4], [1, 5, 9], [2, 6, 5]], dtype=object) + 10**90
    cells = "ap aq ar bp bq br cp cq cr"
    adjusted = survey(cells, weights=table.ravel().tolist(), digits=10).adjusted.eigenvalues
    simple = analyze(table, backend="float").eigenvalues
    assert (adjusted.astype(float) / simple).tolist() == pytest.approx([1, 1], abs=1e-9)


def test_float_analyses_in_a_loop_need_the_memory_of_one():
    frame = pd.DataFrame(np.random.RandomState(0).randint(0, 5, (30_000, 4))).astype("category")

    def peak_of(runs):
        tracemalloc.start()
        for _ in range(runs):
            assert len(analyze_multiple(frame, backend="float", axes=5).rows.principal) == 30_000
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    peak_of(1)  # imports
    assert peak_of(10) < 1.5 * peak_of(1)


@each_backend
def test_a_result_is_exported_and_copied_whole(backend):
    result = survey(
        "apx aqy bqx bry", variables="A..B", supplementary_variables="C", backend=backend
    )
    written = "".join(as_json(result))
    assert json.loads(written)["supplementary_columns"]["labels"] == ["C=x", "C=y"]
    for other in copy.deepcopy(result), pickle.loads(pickle.dumps(result)):
        assert "".join(as_json(other)) == written
    assert "\nvariables.eta2,B,1," in "".join(as_csv(result))
    with pytest.raises(AttributeError, match="has no chi2"):
        result.chi2  # noqa: B018


@pytest.mark.clause("S1")
@each_backend
def test_a_subset_keeps_the_margins_and_every_axis(backend):
    table = np.array([[4, 1, 2], [1, 5, 1], [2, 2, 6], [3, 1, 1]])
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    block = ((table - expected) / np.sqrt(expected * table.sum()))[1:, :2]
    result = analyze(table, subset_rows="1..3", subset_columns=[0, 1], backend=backend).as_float()
    np.testing.assert_allclose(result.singular_values, np.linalg.svd(block).S)
    np.testing.assert_allclose(result.cells.residuals, block)
