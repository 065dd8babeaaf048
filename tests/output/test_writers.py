"""Each format keeps labels as typed, and needs no other file."""

import html
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from refca import InputError
from refca.teaching import explain

ROWS = ["<b>", "50%_$", "a|b", "[x](y)", "*a--b*"]
COLUMNS = ["&amp;", r"\input{x}", "$x^2$ #~", "```"]
AWKWARD = pd.DataFrame(np.random.default_rng(0).poisson(9, (5, 4)), ROWS, COLUMNS)


def refca_command(*arguments, **options):
    command = [sys.executable, "-m", "refca", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def first_table(page):
    table = re.search("<table>.*?</table>", page, re.S)[0]
    return [html.unescape(cell) for cell in re.findall("<t[hd][^>]*>([^<]*)</t[hd]>", table)]


def test_markdown_keeps_labels_as_typed():
    without_formulas = re.sub(r"(?ms)^\$\$.*?^\$\$", "", explain(AWKWARD).markdown())
    page = MarkdownIt().enable("table").render(without_formulas)
    assert {*ROWS, *COLUMNS} <= set(first_table(page))
    assert not re.search("<(b|a|em)[ >]", page)
    assert page.count("<pre>") == 1
    assert "Reading the map</h2>" in page


def test_html_keeps_labels_as_typed_and_works_offline():
    page = explain(AWKWARD, "fr").html()
    assert {*ROWS, *COLUMNS} <= set(first_table(page))
    assert not re.search(r'<b>|<script|<link|src=|href="[^#]|@import', page)
    drawing = ElementTree.fromstring(re.search("<svg.*</svg>", page, re.S)[0])
    assert {*ROWS, *COLUMNS} <= set(drawing.itertext())
    formulas = [ElementTree.fromstring(math) for math in re.findall("<math.*?</math>", page)]
    typeset = "".join(text for formula in formulas for text in formula.itertext())
    assert "0,0" in typeset
    assert not re.search(r"[\\{}.]", typeset)


@pytest.mark.parametrize(("engine", "lang"), [("pdflatex", "fr"), ("xelatex", "en")])
@pytest.mark.slow
def test_latex_compiles_alone_and_keeps_labels_as_typed(engine, lang, tmp_path):
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"needs {engine} and pdftotext")
    table = AWKWARD.copy()
    table.loc["Жук ≤ 中文 😀 \x1b and a label that is long enough to need several lines"] = 3
    explain(table, lang).save(tmp_path / "handout.tex")
    assert [path.name for path in tmp_path.iterdir()] == ["handout.tex"]
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "handout.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    log = (tmp_path / "handout.log").read_text("latin-1")
    assert not re.search("Overfull|Missing character", log)
    text = subprocess.check_output(["pdftotext", "-l", "1", "handout.pdf", "-"], cwd=tmp_path)
    assert [label for label in ROWS + COLUMNS if label not in text.decode()] == []


def test_control_characters_never_reach_the_terminal():
    table = pd.DataFrame([[1, 2], [4, 1]], ["\x1b[2J", "two\n# lines"])
    assert not re.search("\x1b|\n# lines", explain(table).markdown())


def test_an_unknown_extension_writes_nothing(tmp_path):
    with pytest.raises(InputError, match=r"\.tex"):
        explain(AWKWARD).save(tmp_path / "handout.docx")
    assert not list(tmp_path.iterdir())


def test_an_exercise_piped_to_explain_gives_the_answer_sheet(refca):
    table = refca("exercise", "--rows", "4", "--columns", "3", "--seed", "7")[1]
    sheet = refca_command("explain", "-", "--lang", "fr", input=table)
    assert (sheet.returncode, sheet.stderr) == (0, "")
    assert len(re.findall(r"\\lambda_\{\d\} = \\frac", sheet.stdout)) == 2


def test_markdown_does_not_load_matplotlib():
    code = "import sys; from refca.teaching import explain; str(explain([[1, 2], [4, 1]])); "
    subprocess.run(
        [sys.executable, "-c", code + "assert 'matplotlib' not in sys.modules"], check=True
    )
