"""Marking: the forms that students write, their usual slips, and a class in one file."""

import csv
import io
import json
import re
from functools import partial
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest

from refca import InputError, analyze
from refca.checking.rule import diagnosis
from refca.checking.rule.confusions import CONFUSIONS
from refca.checking.rule.method_confusions import OF_A_SUBSET, OF_A_SURVEY
from refca.language.phrasebook import Phrasebook
from refca.marking.notation import parsed
from refca.teaching import exercise, explain
from tests.marking.test_compare import CLIENTS, marks, mistakes

TABLE = [[3, 4, 14], [1, 4, 2], [10, 6, 12]]  # χ² = 8, and Φ² = 1/7
SMALL = partial(analyze, TABLE)
FLOATS = SMALL().as_float()


def written(values, form):
    return np.vectorize(lambda x: format(x, form))(values).tolist()


@pytest.mark.clause("C9")
@pytest.mark.parametrize(
    "text",
    [
        "2√6/21",
        "2*sqrt(6)/21",
        "2 √(6) / 21",
        "√(8/147)",
        "4/(7√6)",
        r"$\frac{2\sqrt{6}}{21} \approx 0{,}2333$",
        "(√24)/21",
        "2,333 × 10⁻¹",
        r"2.333 \times 10^{-1}",
    ],
)
def test_each_form_of_a_figure(text):
    printed = parsed(text)
    assert abs(float(printed.value) - 2 * 6**0.5 / 21) <= float(printed.slack) + 1e-16


@pytest.mark.parametrize(
    "text", ["√-1", "1/(1-1)", "2***9", "exit()", "9" * 200 + "(", "1/7/2027", "√", "()"]
)
def test_what_is_no_figure(text):
    with pytest.raises(ValueError, match=r"not a figure|date"):
        parsed(text)


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_the_cells_of_a_worked_solution_are_right_answers(lang):
    table = exercise(4, 3, seed=5)

    def cells(title):
        block = re.search(rf"^\|[ |]+\${re.escape(title)}\$.*?\n\n", markdown, re.S | re.M)[0]
        return [line.split("|")[2:-1] for line in block.strip().splitlines()[2:]]

    markdown = explain(table, lang).markdown()
    figures = {"u": cells("u_1"), "v": cells("v_1"), "rows": {"principal": cells(r"\Phi_1")}}
    found = marks(partial(analyze, table), figures)
    assert (found.right, found.mistakes) == (22, [])


@pytest.mark.clause("C9")
def test_a_figure_for_which_zero_would_pass_is_never_right():
    zeros = {"total_inertia": "0", "eigenvalues": ["0", "0"], "rows": {"principal": [["0"]] * 3}}
    assert marks(SMALL, zeros).right == (FLOATS.rows.principal[1] == 0).sum() == 1
    assert marks(SMALL, {"total_inertia": "0.0"}, tolerance=0.2).right == 0
    assert mistakes({"p_value": "0.000"}) == {}
    central = partial(analyze, [[1, 3], [3, 1], [2, 2]])
    assert mistakes({"rows": {"principal": [["-0.5"], ["0.5"], ["0"]]}}, central) == {}


def test_a_correction_has_enough_digits(refca, tmp_path):
    pd.DataFrame(TABLE, list("abc"), list("xyz")).to_csv(tmp_path / "t.csv")
    (tmp_path / "f.json").write_text('{"total_inertia": "8", "rows": {"masses": {"c": "52,1 %"}}}')
    out = refca("compare", tmp_path / "t.csv", tmp_path / "f.json")[1]
    assert "8 should be 0.143 (0.142857)" in out
    assert "52,1 % should be 50.0%" in out


@pytest.mark.clause("C9")
def test_a_tolerance_allows_for_carried_rounding_and_no_more():
    figures = {
        "chi2": "8.05",
        "eigenvalues": written(FLOATS.eigenvalues + 0.008, ".3f"),
        "dof": "4",
    }
    assert len(mistakes(figures, SMALL)) == 3
    assert mistakes(figures, SMALL, 0.01) == {}
    assert list(mistakes(figures | {"chi2": "8.2"}, SMALL, 0.01)) == ["chi2"]


@pytest.mark.clause("C9")
@pytest.mark.parametrize(("factor", "unit"), [(100, "percentages"), (1000, "thousandths")])
def test_a_whole_quantity_in_another_unit_is_right_with_a_remark(factor, unit):
    rows = CLIENTS().as_float().rows
    figures = {
        name: written(getattr(rows, name) * factor, ".0f")
        for name in ("masses", "cos2", "contributions")
    }
    if factor == 1000:
        figures["principal"] = written(-rows.principal * factor, ".0f")
    figures["cos2"][0][0] = "5"
    found = marks(CLIENTS, {"rows": figures})
    assert [each.figure.text for each in found.mistakes] == ["5"]
    assert [unit in remark for remark in found.remarks] == [True] * len(figures)


def test_an_eigenvalue_times_a_hundred_is_not_right():
    assert len(mistakes({"eigenvalues": ["22.7", "10.3"]})) == 2


def test_figures_on_a_null_axis_are_not_counted_as_right():
    flat = partial(analyze, [[1, 2, 3], [2, 4, 6], [5, 1, 1]])
    found = marks(flat, {"rank": "1", "rows": {"standard": [[None, "9"]] * 3}})
    assert (found.right, found.out_of, "not judged" in found.remarks[0]) == (1, 1, True)
    with pytest.raises(InputError, match="no figure has a true value"):
        marks(flat, {"rows": {"standard": [[None, "9"]] * 3}})


@pytest.fixture
def exam(refca, tmp_path):
    """The table, and the answers of a faultless student, a careless one and an idle one."""
    table, blank = tmp_path / "t.csv", tmp_path / "blank.csv"
    table.write_text(refca("exercise", "--rows", "=A,007,Été", "--seed", 4)[1], encoding="utf-8")
    assert refca("explain", table, "--questions", "--figures", blank)[0] == 0
    lines = pd.read_csv(blank, dtype=str, keep_default_na=False).iloc[:, :3]
    result = analyze(pd.read_csv(table, index_col=0)).as_float()
    values = [np.ravel(result.method.by_path[path].of(result)) for path in lines.quantity.unique()]
    lines["Zoé"] = written(np.concatenate(values), ".4f")
    lines["=Max"] = (
        lines["Zoé"].mask(lines.quantity == "chi2", "1234").mask(lines.quantity == "dof", "four")
    )
    lines["Idle"] = ""
    return table, lines


@pytest.mark.parametrize("french", [False, True])
def test_a_class_is_marked(refca, tmp_path, exam, french):
    table, lines = exam
    if french:
        lines.iloc[:, 3:] = lines.iloc[:, 3:].map(lambda text: text.replace(".", ","))
    lines.to_csv(tmp_path / "class.csv", index=False, sep=";" if french else ",")
    words, total = (
        ["compare", table, tmp_path / "class.csv", "--lang", "fr" if french else "en"],
        len(lines),
    )
    status, out, _ = refca(*words, "--format", "json")
    counts = [
        [each[key] for key in ("student", "right", "wrong", "blank")]
        for each in json.loads(out)["students"]
    ]
    assert (status, counts) == (
        1,
        [["Zoé", total, 0, 0], ["=Max", total - 2, 2, 0], ["Idle", 0, 0, total]],
    )
    rows = list(csv.reader(io.StringIO(refca(*words, "--format", "csv")[1])))
    assert (rows[2][0], "chi2" in rows[2][6]) == ("'=Max", True)
    assert ("1234 au lieu de" if french else "1234 should be") in refca(*words)[1]


def test_our_own_csv_output_is_a_faultless_paper(refca, tmp_path, exam):
    table, _ = exam
    for backend in "exact", "float":
        out = refca("analyze", table, "--format", "csv", "--backend", backend)[1]
        (tmp_path / "own.csv").write_text(out, encoding="utf-8")
        status, out, _ = refca(
            "compare", table, tmp_path / "own.csv", "--tolerance", 1e-12 * (backend == "float")
        )
        assert status == 0, out


def test_a_class_file_may_pass_through_pandas(refca, tmp_path):
    (tmp_path / "table.csv").write_text("shop,2019,2020\na,3,1\nb,1,2\n")
    lines = "chi2,,,1.215\nrows.principal,a,1,0.361\nrows.profiles,a,2020,1/4\n"
    text = pd.read_csv(io.StringIO(f"quantity,row,column,Ada\n{lines}")).to_csv(index=False)
    assert ",2020.0," in text
    (tmp_path / "class.csv").write_text(text)
    assert refca("compare", tmp_path / "table.csv", tmp_path / "class.csv")[0] == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b,c,d\nchi2,,,1\n", "should begin with"),
        ("quantity,row,column,A,A\nchi2,,,1,2\n", "more than one column"),
        ("quantity,row,column,A\nchi,,,1\n", "line 2 of the figures: it names 'chi'"),
        ("quantity,row,column,A\nchi2,,,1\nchi2,,,2\n", "an earlier line"),
        ("quantity,row,column,A\nrows.masses,Nobody,,1\n", "is not just one of"),
        ("quantity,row,column,A\neigenvalues,,,1\n", "takes axes"),
    ],
)
def test_a_bad_class_file_is_refused(refca, tmp_path, text, words):
    (tmp_path / "class.csv").write_text(text)
    status, _, err = refca("compare", "examples/clients.csv", tmp_path / "class.csv")
    assert (status, words in err) == (2, True), err


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("26 2/3", 80 / 3),
        ("λ1=0.148", 0.148),
        ("χ² = 80/3 ≈ 26,67", 80 / 3),
        ("4/27 (0.148)", 4 / 27),
        ("-2½", -2.5),
        ("1 300", 1300),
    ],
)
def test_what_students_write_around_a_figure(text, value):
    assert float(parsed(text).value) == pytest.approx(value)


def test_an_answer_that_hedges_is_not_right():
    with pytest.raises(ValueError, match="two different"):
        parsed("80/3=99")
    assert marks(SMALL, {"chi2": "<1000", "dof": "<1000", "eigenvalues": ["<1"]}).right == 0


def test_one_slip_or_one_other_form_does_not_cost_the_other_percentages():
    right = written(CLIENTS().as_float().rows.contributions[1] * 100, ".1f")
    contributions = [right[0], right[1] + "%", "2000", *right[3:]]
    assert list(mistakes({"rows": {"contributions": contributions}}).values()) == [None]


def test_decimals_may_be_asked_for(refca, tmp_path):
    (tmp_path / "f.json").write_text('{"total": "300", "total_inertia": "0.37", "chi2": "110.406"}')
    out = refca("compare", "examples/clients.csv", tmp_path / "f.json", "--decimals", 3)[1]
    assert ("3 decimals were asked for" in out, "Wrong: 1 of 3" in out) == (True, True)


@pytest.mark.parametrize("analysis", [SMALL, CLIENTS])
def test_swapped_axes_and_cos2_for_contributions_are_named(analysis):
    rows = analysis().as_float().rows
    for figures, cause in (
        ({"principal": written(rows.principal[[2, 1]] * [1, -1], ".3f")}, "two axes are swapped"),
        ({"contributions": written(rows.cos2[[1, 2]], ".3f")}, "cos², not contributions"),
    ):
        assert set(mistakes({"rows": figures}, analysis).values()) == {cause}


def test_every_cause_can_be_said_in_french():
    confusions = *CONFUSIONS, *OF_A_SUBSET, *OF_A_SURVEY
    others = "FLIPPED SUPPLEMENTARY_FLIPPED REORDERED SWAPPED CONSTANT_FACTOR AXIS_FACTORS"
    others += " FIRST_VECTOR_DROPPED OVER_KEPT_AXES"
    causes = {each.text for each in confusions} | set(attrgetter(*others.split())(diagnosis))
    assert [cause for cause in causes if Phrasebook("fr").cause(cause) == cause] == []
