"""Answer sheets: what they ask, and what they survive in a student's hands."""

import csv
import json
import re
from datetime import date
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import pytest

from refca import InputError, Table, analyze, compare, explain
from refca.marking.sheet import Cell, read_sheet
from refca.output.saving import write_workbook
from refca.teaching.handout import save_answer_sheet

ROWS, COLUMNS = ["Étudiant", "1-2", "=A"], ["007", "中", "x; y, z"]
COUNTS = [[10, 4, 6], [3, 12, 5], [2, 6, 12]]
MASS = Cell("rows.masses", "Étudiant")


@pytest.fixture(scope="module")
def result():
    return analyze(pd.DataFrame(COUNTS, ROWS, COLUMNS))


@pytest.fixture
def path(result, tmp_path):
    save_answer_sheet(tmp_path / "Zoé.csv", result, "fr", "profiles,test")
    return tmp_path / "Zoé.csv"


def lines_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def save(path, lines, separator=",", encoding="utf-8"):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(lines)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_sheet_carries_its_table_and_questions(tmp_path, suffix):
    frame = pd.DataFrame([*COUNTS, [1, Fraction(1, 3), 2]], [*ROWS, "New"], COLUMNS)
    result = analyze(frame, supplementary_rows="New")
    save_answer_sheet(tmp_path / f"a{suffix}", result, "fr", "test,supplementary,map")
    sheet = read_sheet(tmp_path / f"a{suffix}")
    assert sheet.table.to_frame().equals(pd.DataFrame(COUNTS, ROWS, COLUMNS, dtype=object))
    assert sheet.problem.supplementary_rows.entries.tolist() == [[1, Fraction(1, 3), 2]]
    assert [(each.name, len(each.cells)) for each in sheet.questions] == [
        ("test", 1),
        ("supplementary", 5),
        ("map", 0),
    ]
    assert "9,49" in sheet.questions[0].text
    assert (sheet.decimals, sheet.answers) == (3, {"a": dict.fromkeys(sheet.cells, "")})


@pytest.mark.parametrize(
    ("separator", "encoding"),
    [(",", "utf-8"), (";", "cp1252"), (";", "mac-roman"), ("\t", "utf-16")],
)
def test_a_sheet_survives_sorting_deleting_and_a_locale(path, separator, encoding):
    cells = read_sheet(path).cells
    header, *lines = lines_of(path)
    for k, line in enumerate(lines):
        line[4] = f"0,{k}"
    save(path, sorted([header, *lines[2:]]), separator, encoding)
    expected = {cell: f"0,{k}" if k > 1 else "" for k, cell in enumerate(cells)}
    assert read_sheet(path).answers == {"Zoé": expected}


def test_each_further_column_is_a_student(path):
    header, first, *_ = lines_of(path)
    save(path, [[*header, "Ada", "Ben"], [*first, "1/3", ""]])
    assert {name: own[MASS] for name, own in read_sheet(path).answers.items()} == {
        "Ada": "1/3",
        "Ben": "",
    }


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda seal: "", "lacks its table"),
        (lambda seal: seal[:-8], "was edited"),
        (lambda seal: seal + "AAAA", "was edited"),
        (lambda seal: seal[:90] + seal[90:].swapcase(), "was edited"),
    ],
)
def test_a_damaged_seal_is_refused(path, damage, message):
    header, *lines = lines_of(path)
    save(path, [[*header[:5], damage(header[5])], *lines])
    with pytest.raises(InputError, match=message):
        read_sheet(path)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (["chi2", "", "", "", "3"], "line 3: 'chi2' is not one of the sheet's questions"),
        (["dof", "", "", "", "3"], "line 3: 'dof' has two answers"),
    ],
)
def test_a_stray_line_is_refused(path, line, message):
    save(path, [lines_of(path)[0], ["dof", "", "", "", "4"], line])
    with pytest.raises(InputError, match=message):
        read_sheet(path)


def test_labels_match_in_any_case_and_accents(result, path):
    save(path, [lines_of(path)[0], ["rows.masses", "ETUDIANT", "", "", "1/3"]])
    (paper,) = compare(result, path).papers
    assert (paper.name, paper.right, paper.blanks, paper.out_of) == ("Zoé", 1, 15, 16)
    save(path, [["quantity", "row", "column", "Ada"], ["rows.masses", "Etudiant", "", "1/3"]])
    assert compare(result, path).passed


def test_an_ambiguous_label_is_refused(tmp_path):
    path = tmp_path / "a.csv"
    save_answer_sheet(path, analyze(pd.DataFrame(COUNTS, ["Côte", "Coté", "b"])))
    save(path, [lines_of(path)[0], ["rows.masses", "cote", "", "", "1/3"]])
    with pytest.raises(InputError, match="could be more than one"):
        read_sheet(path)


def test_answers_in_a_workbook_are_text_and_a_date_is_named(result, tmp_path):
    path = tmp_path / "a.xlsx"
    save_answer_sheet(path, result, sections="profiles")
    book = openpyxl.load_workbook(path)
    assert {cell.number_format for cell in book.active["E"]} == {"@"}
    book.active["E2"], book.active["E3"], book.active["E4"] = "1/3", date(2027, 3, 1), "01-mars"
    book.active["E3"].number_format = "d-mmm"
    book.save(path)
    comparison = compare(result, path)
    assert comparison.papers[0].right == 1
    assert [mistake.cause.key for mistake in comparison.mistakes] == ["cause_date"] * 2
    with pytest.raises(InputError, match="holds answers"):
        save_answer_sheet(path, result)


def test_a_workbook_keeps_numbers_and_text(tmp_path):
    write_workbook(tmp_path / "a.xlsx", {"one": [["=1+1", "#N/A", "007", 0.5, 7]], "two": []})
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["one", "two"]
    assert [cell.value for cell in book["one"][1]] == ["=1+1", "#N/A", "007", 0.5, 7]
    assert [cell.data_type for cell in book["one"][1]] == list("sssnn")


@pytest.mark.parametrize("filled", ["quantity;row;column;Ada\ndof;;;4\n", "my notes"])
def test_only_an_empty_sheet_is_overwritten(refca, path, filled):
    table = path.with_name("table.csv")
    table.write_text(",a,b\nx,3,1\ny,1,2\n")
    assert refca("explain", table, "--questions", "--figures", path)[0] == 0
    path.write_text(filled)
    status, _, error = refca("explain", table, "--questions", "--figures", path)
    assert (status, path.read_text()) == (2, filled)
    assert "would be overwritten" in error


@pytest.mark.parametrize("rows", [["a", "a ", "b"], ["", "a", "b"]])
def test_a_sheet_needs_distinct_labels(tmp_path, rows):
    with pytest.raises(InputError, match="a label of its own for each of the rows"):
        save_answer_sheet(tmp_path / "a.csv", analyze(Table.of(COUNTS, rows)))


def test_a_cos2_that_is_not_defined_is_not_asked(tmp_path):
    save_answer_sheet(tmp_path / "a.csv", analyze([[3, 1], [2, 2], [1, 3]]))
    cells = read_sheet(tmp_path / "a.csv").cells
    assert [cell.row for cell in cells if cell.quantity == "rows.cos2"] == ["0", "2"]


def squared_distance(counts, i, k):
    profiles = counts / counts.sum(axis=1, keepdims=True)
    return ((profiles[i] - profiles[k]) ** 2 * counts.sum() / counts.sum(axis=0)).sum()


@pytest.mark.parametrize(
    ("counts", "words", "new_table"),
    [
        ([[8, 1], [2, 5]], "Cut the column 0", [[4, 4, 1], [1, 1, 5]]),
        ([[8, 1, 2], [2, 5, 10]], "Merge the columns 1 and 2", [[8, 3], [2, 15]]),
    ],
)
def test_the_distance_in_the_new_table_is_right(tmp_path, counts, words, new_table):
    path, result = tmp_path / "a.csv", analyze(counts)
    save_answer_sheet(path, result, sections="equivalence")
    header, line = lines_of(path)
    assert words in line[3]
    save(path, [header, [*line[:4], f"{squared_distance(np.array(new_table), 0, 1):.4f}"]])
    assert compare(result, path).passed


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_question_is_asked_answered_and_marked(tmp_path, lang):
    frame = pd.DataFrame([[*row, 4] for row in [*COUNTS, [1, 5, 2]]], list("abcd"), list("wxyz"))
    result = analyze(frame, supplementary_rows="d", supplementary_columns="z")
    path, every = tmp_path / "a.csv", "margins..reading"
    for kind in "questions", "brief":
        text = explain(result, lang, sections=every, **{kind: True}).markdown()
        assert len(re.findall(r"Question \d+", text)) == 14
    save_answer_sheet(path, result, lang, every)
    header, *lines = lines_of(path)
    for line in lines:
        assert not re.search(r"[\\$@{^]", line[3])
        value = result.method.by_path[line[0]].of(result)
        for label in filter(None, line[1:3]):
            value = value.loc[int(label) if label.isdecimal() else label]
        line[4] = f"{float(value):.4f}"
    save(path, [header, *lines])
    (student,) = json.loads(compare(result, path).as_json())["students"]
    assert student["right"] == student["out_of"] == len(lines)
