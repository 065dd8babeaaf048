"""The same table in every container, and files that hold none."""

import csv
import datetime
import io
import itertools
import zipfile
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

import refca
from tests.reading.support import cells, contents, read, refusal

ROWS = ["Étudiant", "Employé", "Cadre", "Indépendant", "Retraité"]
COLUMNS = ["Prix", "Choix", "Proximité", "Service"]
COUNTS = [[14, 2, 5, 1], [45, 20, 26, 10], [8, 40, 8, 16], [12, 19, 12, 32], [5, 1, 17, 7]]
CLIENTS = ROWS, COLUMNS, COUNTS
LINES = [["", *COLUMNS], *([row, *counts] for row, counts in zip(ROWS, COUNTS, strict=True))]


def text(lines=LINES, separator=",", end="\n", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=end, **dialect).writerows(lines)
    return file.getvalue()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("encoding", "end"),
    [
        *itertools.product(["utf-8", "utf-8-sig", "utf-16"], ["\n", "\r\n", "\r"]),
        *[("cp1252", "\n"), ("cp1252", "\r\n")],
    ],
)
@pytest.mark.parametrize("separator", ",;\t| ")
def test_text(separator, end, encoding):
    assert contents(read(text(LINES, separator, end).encode(encoding))) == CLIENTS


def test_utf_8_that_would_also_decode_as_windows_1252():
    table = read(",Île-de-France,Proximité/Indépendant,300,50/≥5,70,224")
    assert contents(table)[:2] == (["Indépendant", "≥5"], ["Île-de-France", "Proximité"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("label", ["É", "€", "ÉTÉ", "n°", "½", "Côte-d’Or", "18–24"])
def test_a_short_text_is_decoded(label, encoding):
    file = f"{label};{label};b\n{label};1\u00a0200;2\ny;3;4".encode(encoding)
    assert contents(read(file)) == ([label, "y"], [label, "b"], [[1200, 2], [3, 4]])


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("gbk", "苹果 香蕉 北京 上海"),
        ("shift_jis", "りんご みかん 東京 大阪"),
        ("euc_kr", "사과 포도 서울 부산"),
        ("cp1252", "Forêt Été Vélo Mère"),
    ],
)
def test_other_encodings_are_read_and_named(encoding, labels):
    a, b, x, y = labels.split()
    file = f";{a};{b}\n{x};20;5\n{y};4;18".encode(encoding)
    table, told = read(file), read(file, encoding=encoding)
    assert contents(table) == contents(told) == ([x, y], [a, b], [[20, 5], [4, 18]])
    assert (table.notes[0].startswith("Read the text as"), told.notes) == (True, ())


@pytest.mark.parametrize(
    ("encoding", "label"), [("cp1251", "Север"), ("cp1250", "Północ"), ("mac-roman", "Employé")]
)
def test_any_other_encoding_is_named_by_the_user(encoding, label):
    file = f";a;b\n{label};20;5\ny;4;18".encode(encoding)
    assert (cells(read(file)), "encoding=" in read(file).notes[0]) == ([[20, 5], [4, 18]], True)
    assert read(file, encoding=encoding).row_labels[0] == label


def test_a_wrong_encoding_is_refused():
    file = ",a,b\né,1,2\ny,3,5".encode("cp1252")
    assert "not 'utf-8'" in refusal(file, encoding="utf-8")
    for name in "klingon", "hex":
        assert f"no encoding named '{name}'" in refusal(file, encoding=name)


@pytest.mark.parametrize(("inner", "separator"), list(itertools.product(",;| ", ",;|\t ")))
def test_the_separator_is_the_one_that_gives_numbers(inner, separator):
    rows = [f"Bacteria{inner}Firmicutes", f"Archaea{inner}Korarchaeota", f"Eukaryota{inner}Fungi"]
    counts = [[10, 2, 5], [4, 13, 1], [3, 3, 9]]
    lines = [["taxon", "a", "b", "c"], *([x, *k] for x, k in zip(rows, counts, strict=True))]
    assert contents(read(text(lines, separator).encode())) == (rows, ["a", "b", "c"], counts)


@pytest.mark.parametrize(
    ("file", "shown"),
    [
        (
            "  sex | tea beer | Total/------+----------+------/ male | 10 5 | 15/other | 4 13 | 17",
            "-+-",
        ),
        ("##      tea beer/## male 10 5/## other 4 13", "## male 10 5"),
        ('{/ "id":null,/ "rows":[{"id":"a", "metadata":null}],/ "data":[[0,2,1]]/}', '"id":null'),
    ],
    ids=["Stata", "knitr", "BIOM"],
)
def test_a_foreign_format_is_shown_and_no_cause_is_guessed(file, shown):
    message = refusal(file)
    assert shown in message
    assert not any(word in message for word in ("ragged", "quote"))


def test_a_chart_is_no_sheet_to_read():
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(data=LINES))), io.BytesIO()
    book.create_chartsheet("chart", 0).add_chart(openpyxl.chart.BarChart())
    book.save(file)
    assert contents(read(file.getvalue())) == CLIENTS


DRESSINGS = {
    "as it is": lambda lines: lines,
    "title": lambda lines: [["Tableau 1 : les clients, par critère"], [], *lines],
    "export details": lambda lines: [["Author", "Ann"], ["Year", 2023], [], *lines],
    "notes": lambda lines: [*lines, [], ["Source : INSEE", 2020], ["Données du cours"]],
    "offset": lambda lines: [[], *(["", "", *line] for line in lines)],
    "trailing separators": lambda lines: [*([*line, ""] for line in lines), [""] * 6],
    "empty line within": lambda lines: [*lines[:2], [], *lines[2:]],
    "stray spaces": lambda lines: [[f" {cell}\u00a0" for cell in line] for line in lines],
    "named corner": lambda lines: [["CSP", *COLUMNS], *lines[1:]],
    "groups of columns": lambda lines: [["", "Critère", "", "", ""], *lines],
    "name of the index": lambda lines: [lines[0], ["CSP", "", "", "", ""], *lines[1:]],
    "totals": lambda lines: [*lines, ["Ensemble", 84, 82, 68, 66]],
}


@pytest.mark.parametrize("inner", DRESSINGS)
@pytest.mark.parametrize("outer", ["as it is", "title", "notes", "offset", "trailing separators"])
def test_what_people_put_around_a_table(inner, outer):
    lines = DRESSINGS[outer](DRESSINGS[inner](LINES))
    for separator in ",;\t":
        assert contents(read(text(lines, separator).encode())) == CLIENTS
    assert contents(read(workbook(data=lines))) == CLIENTS


@pytest.mark.parametrize("separator", ",;\t ")
def test_r_writes_a_short_header(separator):
    file = text([COLUMNS, *LINES[1:]], separator, quoting=csv.QUOTE_NONNUMERIC)
    assert contents(read(file)) == CLIENTS


def test_declared_separators():
    assert contents(read("sep=:\n" + text(separator=":"))) == CLIENTS
    assert contents(read(text(separator=":"), separator=":")) == CLIENTS


def test_paths_and_open_files(tmp_path):
    path = tmp_path / "no extension"
    path.write_text(text(), encoding="utf-8")
    for file in path, str(path), io.StringIO(text()):
        assert contents(refca.read_table(file)) == CLIENTS
    with pytest.raises(refca.InputError, match="cannot read"):
        refca.read_table(tmp_path / "absent.csv")
    for read_path in refca.read_table, refca.analyze_multiple:
        with pytest.raises(refca.InputError, match="NUL character"):
            read_path("a\0.csv")


def test_xls():
    assert contents(refca.read_table(Path(__file__).with_name("clients.xls"))) == CLIENTS


def test_ods():
    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        opening = '<table:table-cell office:value-type="string">'
        return f"{opening}<text:p>{value}</text:p></table:table-cell>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, k))}</table:table-row>" for k in LINES)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="data">{rows}</table:table>')
    assert contents(read(file.getvalue())) == CLIENTS


def test_sheets():
    book = workbook(about=[["Read me"], ["Counts follow"]], data=LINES)
    assert contents(read(book, sheet="data")) == contents(read(book, sheet=2)) == CLIENTS
    assert "sheet=… chooses from 'data'" in refusal(book)
    assert "no sheet is named 'dat'" in refusal(book, sheet="dat")


def test_merged_labels_of_a_long_table_lose_no_count():
    lines = [["r", "c", "n"], ["x", "a", 5], [None, "b", 2], ["y", "a", 3], ["z", "b", 4]]
    assert "line 3 lacks a value" in refusal(workbook(data=lines))


def test_what_a_workbook_stores():
    day = datetime.date(2024, 5, 1)
    book = workbook(data=[["", 1973, day], ["x", 1.234, "2,5"], ["y", 0.1, 3]])
    table = read(book)
    assert list(table.column_labels) == ["1973", "2024-05-01"]
    assert cells(table) == [[Fraction("1.234"), Fraction("2.5")], [Fraction("0.1"), 3]]
    for cell, fault in ("#DIV/0!", "not a number"), (True, "not a number"), ("1.234", "decimal="):
        assert fault in refusal(workbook(data=[["", "a", "b"], ["x", cell, 2], ["y", 3, 4]]))


@pytest.mark.parametrize(
    ("file", "fault"),
    [
        (b"", "empty"),
        (",/,", "empty"),
        (",a,b", "only one line"),
        ("a/1/2", "only one column"),
        ("some words/and some more/and so on", "no line of counts"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (bytes(range(256)), "binary"),
        (b"PK\x03\x04 cut short", "not a workbook"),
        (',a,b/"x,1,2/y,1,3/z,1,1', "quote"),
    ],
)
def test_files_without_a_table(file, fault):
    assert fault in refusal(file)


@pytest.mark.parametrize("limit", ["files.MAX_BYTES", "grid.MAX_FILE_CELLS"])
def test_limits(limit, monkeypatch):
    monkeypatch.setattr(f"refca.reading.{limit}", 20)
    for file in text(), workbook(data=LINES):
        with pytest.raises(refca.LimitError, match="limit of 20"):
            read(file)
