"""Printed figures: the golden tests, and `refca compare` on figures as people write them."""

import json
from decimal import Decimal
from functools import cache, partial

import numpy as np
import pytest

from refca import InputError, analyze, read_table
from refca.checking.suite.json_files import FOLDER
from refca.checking.suite.requests import plain_request
from refca.language.phrasebook import Phrasebook
from refca.marking.compare import compare, place_of
from refca.marking.figures import FiguresFile
from refca.marking.judging import Judge
from tests.checking.programs import ca

PRINTED = FOLDER / "printed"
CLIENTS = cache(partial(analyze, read_table(PRINTED / "clients.csv")))


def marks(analysis, figures, tolerance=0):
    (paper,) = compare(analysis(), figures, tolerance=tolerance).papers
    return paper


def mistakes(figures, analysis=CLIENTS, tolerance=0):
    found = compare(analysis(), figures, tolerance=tolerance)
    return {
        place_of(each.figure, found.result, Phrasebook()): each.cause for each in found.mistakes
    }


@pytest.mark.clause("C9", "X1", "X10")
@pytest.mark.parametrize("backend", ["exact", "float"])
@pytest.mark.parametrize("path", sorted(PRINTED.glob("*.json")), ids=lambda path: path.stem)
def test_every_published_figure_is_right_but_for_the_errata(path, backend):
    file = FiguresFile.read(path)
    points = {part: file.named(part) for part in ("supplementary_rows", "supplementary_columns")}
    result = analyze(read_table(path.with_suffix(".csv")), backend=backend, **points)
    found = Judge(result).marks(file.papers(result))[0].mistakes
    errata = json.loads(path.read_bytes())["errata"]
    assert [(place_of(m.figure, result, Phrasebook()), m.figure.text) for m in found] == [
        (e["figure"], e["printed"]) for e in errata
    ]
    for mistake, erratum in zip(found, errata, strict=True):
        right = Decimal(erratum["right"].replace("%", "e-2"))
        assert mistake.right.quantize(right) == right


@pytest.mark.parametrize("name", ["figures.json", "class.csv"])
def test_a_comparison_prints_as_the_commands_report(refca, name):
    examples = FOLDER.parent / "examples"
    comparison = compare(analyze(read_table(examples / "clients.csv")), str(examples / name))
    status, out, _ = refca("compare", examples / "clients.csv", examples / name)
    assert (comparison.passed, status, out) == (False, 1, f"{comparison}\n")


def test_a_result_with_too_few_axes_is_solved_again():
    figures = {"title": "Clients", "format": 1, "eigenvalues": ["0.227", "0.103", "0.038"]}
    assert compare(CLIENTS(axes=1), figures).passed


@pytest.mark.parametrize("options", [{"tolerance": 1}, {"decimals": -1}, {"lang": "de"}])
def test_a_bad_keyword_is_named(options):
    with pytest.raises(InputError, match=f"^{next(iter(options))}"):
        compare(CLIENTS(), {"total": "300"}, **options)


def test_the_command_finds_one_flipped_coordinate(refca, tmp_path):
    assert refca("compare", PRINTED / "births.csv", PRINTED / "births.json")[0] == 0
    text = (PRINTED / "nobel.json").read_text(encoding="utf-8").replace('"0.498"', "-0.498")
    (tmp_path / "nobel.json").write_text(text, encoding="utf-8")
    status, out, _ = refca("compare", PRINTED / "nobel.csv", tmp_path / "nobel.json")
    assert status == 1
    assert "rows.principal, France, axis 1: -0.498 should be 0.498" in out
    assert "Wrong: 1 of 139" in out


@pytest.mark.clause("C9")
@pytest.mark.parametrize(
    ("figure", "is_right"),
    [
        *[(x, True) for x in ("0.368", ".3680", "0,37", "36,8 %", "3.68E-1")],
        *[
            (x, False)
            for x in ("0.3681", "0.370", "0.36", "36.8", "0", "1", "−0.368", "<0.4", "46/125")
        ],
        ("16927925479/45997399800", True),
    ],
)
def test_a_figure_is_judged_to_its_own_last_digit(figure, is_right):
    assert (not mistakes({"total_inertia": figure})) == is_right


def test_a_figure_may_have_more_digits_than_the_default_precision():
    digits = (16927925479 * 10**71 // 45997399800 + 5) // 10  # by long division
    assert not mistakes({"total_inertia": f"0.{digits}"})
    assert mistakes({"total_inertia": f"0.{digits + 1}"})


def test_a_half_may_go_either_way():
    table = partial(analyze, [[3, 1], [1, 3]])  # λ = 0.25
    assert not mistakes({"eigenvalues": ["0.2"], "total_inertia": "0.3", "chi2": "2"}, table)


def test_a_json_number_keeps_its_trailing_zeros(tmp_path):
    (tmp_path / "figures.json").write_text('{"total_inertia": 0.370, "chi2": 110.4}')
    assert list(mistakes(FiguresFile.read(tmp_path / "figures.json").tree)) == ["total_inertia"]


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ({"rows": {"principal": {"Étudiant": "1.600"}}}, "standard, not principal"),
        ({"rows": {"principal": {"Étudiant": "-1.104"}}}, "SPSS"),
        ({"eigenvalues": ["0.476", "0.321"]}, "√λ for λ"),
        ({"eigenvalues": ["1", "0.227", "0.103", "0.038"]}, "trivial axis"),
        ({"inertia_shares": ["68.8%", "31.2%"]}, "kept axes"),
        (
            {
                "rows": {"principal": ["0.76", "0.40", "-0.59", "-0.35", "0.38"]},
                "columns": {"principal": ["-0.54", "0.52", "-0.37", "0.42"]},
            },
            "flipped for the rows",
        ),
    ],
)
def test_a_known_confusion_is_named(figures, words):
    (cause,) = set(mistakes(figures).values())
    assert words in cause


@pytest.mark.clause("C9", "E4")
@pytest.mark.parametrize("names", [("principal", "cos2"), ("standard",), ("contributions",)])
@pytest.mark.parametrize("first", [(5, 1, 0, 0, 1), (6, 1, 1, 1)])
@pytest.mark.parametrize("axes", [2, 3])
def test_tied_axes_are_free_and_one_wrong_figure_still_shows(first, names, axes):
    table = [np.roll(first, shift).tolist() for shift in range(len(first))]
    reply = ca(plain_request("", table, axes), turn=True)
    figures = {
        side: {name: np.char.mod("%.3f", reply[side][name]).tolist() for name in names}
        for side in ("rows", "columns")
    }
    assert mistakes(figures, partial(analyze, table)) == {}
    figures["columns"][names[0]][2][1] = f"{reply['columns'][names[0]][2, 1] + 0.02:.3f}"
    assert list(mistakes(figures, partial(analyze, table))) == [f"columns.{names[0]}, 2, axis 2"]


def test_a_confusion_is_named_on_tied_axes_too():
    table = [[4, 1, 1], [1, 4, 1], [1, 1, 4]]
    standard = ca(plain_request("", table), turn=True)["rows"]["standard"]
    figures = {"rows": {"principal": np.char.mod("%.3f", standard).tolist()}}
    (cause,) = set(mistakes(figures, partial(analyze, table)).values())
    assert "standard, not principal" in cause
    assert mistakes({"rows": {"principal": {"0": "1e400"}}}, partial(analyze, table))


def test_an_independent_table_has_no_share_and_no_cos2():
    figures = {"eigenvalues": ["0"], "inertia_shares": ["0%"], "rows": {"cos2": {"0": "0"}}}
    found = mistakes(figures, partial(analyze, [[1, 2], [2, 4]]))
    assert ["undefined" in cause for cause in found.values()] == [True, True]


def test_null_axes_and_undefined_values():
    table = partial(analyze, [[1, 3], [3, 1], [2, 2]])
    rows = {"standard": [["1.22", "9"], ["-1.22", "9"], ["0.00", "9"]], "cos2": ["1", "1", "0"]}
    assert list(mistakes({"eigenvalues": ["1/6", "0.000"], "rows": rows}, table)) == [
        "rows.cos2, 2, axis 1"
    ]


def test_labels_put_figures_in_their_own_order():
    assert not mistakes({"rows": {"labels": ["Cadre", "Étudiant"], "masses": ["0.24", "0.07"]}})


@pytest.mark.parametrize(
    "figures",
    [
        *[{}, {"eigenvalue": ["0.2"]}, {"chi2": "many"}, {"chi2": ["1"]}, {"chi2": "1/0"}],
        {"chi2": "1e999999999"},
        *[{"rows": ["1"]}, {"rows": {"masses": ["0.1"]}}, {"rows": {"masses": {"Nobody": "1"}}}],
        *[{"eigenvalues": {"1": "2"}}, {"supplementary_rows": {"cos2": [["1"]]}}],
    ],
)
def test_a_bad_figures_file_is_refused(figures):
    with pytest.raises(InputError):
        mistakes(figures)


def test_refcas_own_json_is_a_figures_file(refca, tmp_path):
    table = PRINTED / "clients.csv"
    (tmp_path / "own.json").write_text(
        refca("analyze", table, "--format", "json", "--digits", 70)[1]
    )
    assert refca("compare", table, tmp_path / "own.json")[0] == 0
