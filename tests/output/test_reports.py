"""`refca analyze` and `refca verify`, and every form in which a result is shown."""

import csv
import io
import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from refca import Result, analyze, analyze_multiple
from refca.digits import fixed, significant
from refca.floating import formulas
from refca.invariants import INVARIANTS
from refca.language.phrasebook import LANGUAGES, Phrasebook
from refca.output.export import as_csv, as_json
from refca.output.report import POINT_TABLES, report
from refca.output.writers import text
from refca.results.methods import METHODS
from refca.teaching.steps import SYLLABUSES

CLIENTS = Path(__file__).parents[2] / "examples" / "clients.csv"
AWKWARD = ["=1+1", "<b>x</b>", "[red]a", "\x1b[2J", "007", "表" * 60]


def awkward():
    return analyze(pd.DataFrame(np.random.RandomState(0).poisson(9, (6, 3)), AWKWARD))


def saved(tmp_path, table):
    pd.DataFrame(table).add_prefix("r", axis=0).add_prefix("c").to_csv(tmp_path / "table.csv")
    return tmp_path / "table.csv"


def test_every_table_that_is_keyed_by_the_method_is_complete():
    assert POINT_TABLES.keys() == SYLLABUSES.keys() == METHODS.keys()


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_method_has_its_phrases(method, lang):
    keys = [f"report.{method.name}_title", SYLLABUSES[method.name].no_axis]
    keys += [f"opening.{method.name}_title", f"opening.{method.name}_size"]
    keys += [f"{method.point_words}.rows", f"{method.point_words}s.rows"]
    keys += [f"report.{path.replace('.', '_')}" for path in method.facts]
    assert all(Phrasebook(lang)(key, n=2, p=2, all_n=2, all_p=2, q=2) for key in keys)
    assert all(map(method.has, method.facts))


def test_verify_shows_every_invariant_and_the_digits(refca):
    status, out, _ = refca("verify", CLIENTS, "--supplementary-column", "Prix")
    assert status == 0
    assert all(each.statement in out for each in INVARIANTS if each.clause[0] in "DT")
    assert "FAILS" not in out
    assert "supplementary_columns.cos2" in out
    assert "…" not in out


def test_verify_fails_if_a_back_end_is_wrong(refca, monkeypatch):
    monkeypatch.setattr(formulas.Cloud, "contributions", property(lambda rows: rows.standard**2))
    status, out, _ = refca("verify", CLIENTS)
    assert status == 1
    assert out.count("FAILS") == 6


@pytest.mark.parametrize("name", ["polynomial", "multiplicities", "p_value", "critical_value"])
def test_verify_fails_on_nonsense(refca, monkeypatch, name):
    nonsense = {
        "polynomial": property(lambda self: (1, 2, 3, 4)),
        "multiplicities": property(lambda self: pd.Series([2, 2, 1], [1, 2, 3])),
        "p_value": property(lambda self: 1e-30),
        "critical_value": lambda self: 21.0,
    }
    monkeypatch.setattr(Result, name, nonsense[name])
    assert refca("verify", CLIENTS)[0] == 1


def test_verify_says_what_it_leaves_out_of_a_large_table(refca, tmp_path, monkeypatch):
    monkeypatch.setattr("refca.verification.verify.MAX_SECONDS", 0)
    status, out, _ = refca("verify", CLIENTS)
    assert status == 0
    assert "This table is large" in out
    assert "Verified: on the first 2 axes, " in out
    assert "all" not in out.partition("Verified")[2]


@pytest.mark.parametrize(
    "table", [[[1, 2], [2, 4]], np.eye(4, dtype=int), [[10**40, 10**40], [10**40, 10**40 + 1]]]
)
def test_verify_passes_on_edge_cases(refca, tmp_path, table):
    assert refca("verify", saved(tmp_path, table))[0] == 0


def test_json_has_decimal_strings_and_exact_fractions(refca):
    tree = json.loads(refca("analyze", CLIENTS, "--format", "json", "--digits", 40, "--axes", 2)[1])
    assert tree["eigenvalues"] == [
        "0.2266831272087042827943622645884575057474",
        "0.1029613902294106201969575395256316080050",
    ]
    assert (tree["backend"], tree["notes"], tree["dof"], tree["rank"]) == ("exact", [], 12, 3)
    assert tree["exact"]["chi2"] == "16927925479/153324666"
    assert tree["exact"]["eigenvalues"] == [None, None]
    assert tree["exact"]["cells"]["expected"][0][0] == "154/25"


@pytest.mark.parametrize("backend", ["exact", "float"])
def test_what_is_undefined_is_null(backend):
    tree = json.loads("".join(as_json(analyze([[1, 3], [3, 1], [2, 2]], backend=backend))))
    assert tree["rows"]["cos2"][2] == [None]
    assert Decimal(tree["rows"]["principal"][2][0]) == 0
    assert ("exact" in tree) == (backend == "exact")


def test_fractions_and_digits_past_pythons_limit_on_strings():
    tall = analyze(np.random.RandomState(0).randint(1, 10**9, (700, 2)))
    assert len(json.loads("".join(as_json(tall)))["exact"]["chi2"]) > 2 * 4300
    assert "Rank" in repr(tall)
    sigma = json.loads("".join(as_json(analyze([[1, 0], [1, 1]], digits=10_000))))["rows"][
        "standard"
    ][0][0]
    assert len(sigma) == 10_001
    assert abs(Fraction(Decimal(sigma)) ** 2 - 2) < Fraction(15, 10**10_000)


def test_a_p_value_too_small_for_any_float_is_still_shown():
    table = np.array([[4, 1], [1, 4]], dtype=object) * 10**30
    # log₁₀ p ≈ −χ²/(2 ln 10), with χ² = 3.6e30
    assert "e-78173006742585328977203205" in repr(analyze(table))
    assert "below 1e-300" in repr(analyze(table, backend="float"))


@given(st.fractions(), st.integers(-900, 900), st.integers(1, 40))
def test_every_digit_written_is_right(fraction, power, digits):
    value = fraction * Fraction(3) ** power
    text = Decimal(significant(value, digits))
    assert abs(Fraction(text) - value) <= Fraction(10) ** (text.adjusted() - digits + 1) / 2
    assert abs(Fraction(fixed(value, digits)) - value) <= Fraction(1, 2 * 10**digits)


@pytest.mark.parametrize("shape", [(3, 3), (100, 50), (700, 300)])
@pytest.mark.parametrize("width", [80, 50])
def test_the_report_fits_a_terminal(refca, tmp_path, monkeypatch, shape, width):
    monkeypatch.setenv("COLUMNS", str(width))
    _, out, _ = refca("analyze", saved(tmp_path, np.random.RandomState(0).poisson(9, shape)))
    assert max(map(cell_len, out.splitlines())) <= width
    assert out.count("\nr") <= 4 * 30  # at most 30 rows, in two tables that may each be split
    assert f"Back-end: {'float' if shape[0] > 100 else 'exact'}" in out


def test_labels_stay_text():
    text, html = repr(awkward()), awkward()._repr_html_()
    assert all(label in text for label in AWKWARD[:3])
    assert "\x1b" not in text + html
    assert "<b>" not in html
    lines = list(csv.reader(io.StringIO("".join(as_csv(awkward())))))
    assert [line[1] for line in lines if line[0] == "rows.masses"] == [
        *("'=1+1", *AWKWARD[1:3], r"\x1b[2J", "'007", AWKWARD[5])
    ]


def test_the_parts_of_a_result_can_be_printed():
    result = analyze([[3, 1], [1, 3]])
    assert "-0.5" in repr(result.rows)
    assert "-0.25" in repr(result.cells)
    assert "2 rows and 2 columns" in repr(result.table)


@pytest.mark.parametrize("cell", ["-1", "many", "1e999999999"])
@pytest.mark.parametrize("command", ["analyze", "verify"])
def test_bad_input_gets_one_line_and_status_2(refca, tmp_path, command, cell):
    status, out, err = refca(command, saved(tmp_path, [[5, 1, 2], [1, cell, 3], [4, 4, 1]]))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "'r1'" in err
    assert "'c1'" in err


def test_help_loads_no_heavy_library():
    code = "import sys, refca.cli; print({'numpy', 'pandas', 'flint'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("lang", "threshold", "caveat"),
    [("en", "the threshold 1/Q, 0.5", "another definition"), ("fr", "le seuil 1/Q, 0,5", "autre")],
)
@pytest.mark.parametrize("exclude", [[], ["A=c"]])
def test_a_survey_s_report_names_1_over_q_and_where_mjca_differs(lang, threshold, caveat, exclude):
    result = analyze_multiple({"A": list("abaabc"), "B": list("aabbba")}, exclude=exclude)
    said = " ".join(text.write(report(result, lang)).split())
    assert threshold in said
    assert (caveat in said) == bool(exclude)
