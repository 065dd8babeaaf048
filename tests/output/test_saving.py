"""No command loses a file, and any text gives a well-formed one."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import refca as package
from refca.checking.suite.json_files import FOLDER
from refca.checking.suite.loading import load_case
from refca.teaching import explain
from tests.shell import command_line, posix_only

EXAMPLES = Path(__file__).parents[2] / "examples"
ADAPTER = "--command", command_line(sys.executable, str(EXAMPLES / "adapter.py"))
REFCA = f"{shlex.quote(sys.executable)} -m refca"
ODD = "\x1b\x00\x85\u202f\u2009\u200b\u200d\ufeff\ufffe\uffff\u202e\u0301\ud800\U000e0001"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "t.csv", "t.md", "t.svg":
        shutil.copy(EXAMPLES / "clients.csv", name)
    shutil.copy(FOLDER / "cases/shape/2x2.json", "case.json")
    Path("known.json").write_text('{"failures": {}}')
    if os.name == "posix":
        Path("link.md").symlink_to("t.csv")
    os.link("t.csv", "twin.md")


def snapshot():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def shell(command):
    return subprocess.run(["bash", "-c", command], capture_output=True, text=True)


@pytest.mark.parametrize(
    "words",
    [
        *["explain t.md -o t.md", "explain t.csv -o twin.md"],
        pytest.param("explain t.csv -o link.md", marks=posix_only),
        "plot t.svg -o ./t.svg",
        "check refca --known-failures known.json --report known.json",
        "check refca --known-failures new.json --write-known-failures --report new.json",
        "check refca --case case.json --report case.json",
        "check refca --table t.md --report t.md",
        "check refca --fuzz 1 --save new.json --report new.json",
        "check --command 'cat case.json' --report case.json",
    ],
)
def test_no_output_replaces_an_input_or_another_output(refca, words):
    before = snapshot()
    status, _, err = refca(*shlex.split(words))
    assert (status, "would be overwritten" in err, snapshot()) == (2, True, before)


@posix_only
def test_standard_input_is_an_input_too():
    before = snapshot()
    assert shell(f"{REFCA} explain - -o t.md < t.md").returncode == 2
    assert snapshot() == before


@posix_only
@pytest.mark.slow
def test_a_write_that_fails_leaves_the_old_file():
    before = snapshot()
    done = shell(f"ulimit -f 1; {REFCA} explain t.csv -o t.md")
    assert (done.returncode, done.stderr, snapshot()) == (
        2,
        "refca: t.md: File too large\n",
        before,
    )


@posix_only
def test_a_replaced_file_keeps_its_link_and_its_permissions(refca):
    Path("t.csv").chmod(0o600)
    assert refca("explain", "t.md", "-o", "link.md")[0] == 0
    assert Path("link.md").is_symlink()
    assert Path("t.csv").read_text(encoding="utf-8").startswith("# ")
    assert Path("t.csv").stat().st_mode & 0o777 == 0o600


@posix_only
@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("verify t.csv | true; exit ${PIPESTATUS[0]}", 141),
        ("analyze - <&-", 2),
        ("verify t.csv >&-", 0),
    ],
)
@posix_only
@pytest.mark.slow
def test_a_closed_stream_is_not_a_failed_check(command, status):
    done = shell(f"{REFCA} {command}")
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)


def test_any_words_of_an_adapter_can_be_stored(refca):
    Path("odd.py").write_text(
        "import json, sys\nfor line in sys.stdin:\n"
        f"    print(json.dumps({{'id': json.loads(line)['id'], 'error': {ODD!a}}}), flush=True)"
    )
    odd = "check", "--command", command_line(sys.executable, "odd.py")
    assert refca(*odd, "--fuzz", 1, "--save", "saved.json", "--report", "junit.xml")[0] == 1
    assert ElementTree.parse("junit.xml").find("*/*/failure") is not None
    assert refca("check", *ADAPTER, "--case", "saved.json")[0] == 0
    known = "--case", "shape/2x2", "--known-failures", "known.json"
    assert refca(*odd, *known, "--write-known-failures")[0] == refca(*odd, *known)[0] == 0


def test_any_label_gives_well_formed_files_and_a_harmless_terminal():
    from refca.output.export import as_csv
    from refca.output.plots import save

    labels = pd.Index([f"a{char}b" for char in ODD], dtype=object, name="$\\x\x1b$")
    counts = [[k + 1, 20 - k, k * k % 7] for k in range(len(ODD))]
    result = package.analyze(pd.DataFrame(counts, labels, [*"xyz"]))
    for kind in "map", "profiles", "contributions":
        save(result, "plot.svg", kind)
        assert "$\\x\\x1b$" in "".join(ElementTree.parse("plot.svg").getroot().itertext())
    shown, latex = (
        map(repr, (result, result.table, result.rows, result.cells)),
        explain(result).latex(),
    )
    for text in (*shown, "".join(as_csv(result)), latex):
        assert not set(text) & set("\x1b\x00\x85\u202e\ud800")
    if shutil.which("pdflatex"):
        Path("odd.tex").write_text(latex, encoding="utf-8")
        command = ["pdflatex", "-draftmode", "-interaction=batchmode", "-halt-on-error", "odd.tex"]
        subprocess.run(command, check=True, capture_output=True)


def edits(tree, place=()):
    """Each way to spoil one part of a JSON tree."""
    for key in list(tree) if isinstance(tree, dict) else range(min(len(tree), 1)):
        kept = tree[key]
        if isinstance(kept, dict | list):
            yield from edits(kept, (*place, key))
        for value in None, "x", -1, [], [[]], {}, kept * 2 if isinstance(kept, list) else 0:
            tree[key] = value
            yield (*place, key), value
        tree[key] = kept


def test_an_edited_case_is_judged_or_refused():
    from refca.checking.rule.comparison import judge

    case = json.loads((FOLDER / "cases/shape/2x2.json").read_text(encoding="utf-8"))
    reply, refused = json.loads(json.dumps(case["expected"])), {}
    for place, value in edits(case):
        Path("case.json").write_text(json.dumps(case))
        try:
            judge(load_case(Path("case.json")), reply)
        except package.InputError as error:
            refused[place, str(value)] = str(error)
    assert "at expected.eigenvalues, None is not" in refused[("expected", "eigenvalues"), "None"]
    assert "request.table[0] should have 2" in refused[("request", "table", 0), "[]"]


@pytest.mark.parametrize(
    ("words", "content", "place"),
    [
        ("check refca --known-failures f.json", {"failures": {"shape/2x2": 1}}, "shape/2x2"),
        ("check refca --known-failures f.json", {"failure": {}}, "the top"),
        ("compare t.csv f.json", {"rows": {"principal": [[True]]}}, "rows.principal[0][0]"),
        ("compare t.csv f.json", {"rows": {"labels": "abc"}}, "rows.labels"),
    ],
)
def test_other_json_files_are_held_to_their_schemas(refca, words, content, place):
    Path("f.json").write_text(json.dumps(content))
    status, _, err = refca(*words.split())
    assert (status, place in err) == (2, True)


@pytest.mark.parametrize(
    "words",
    [
        "analyze",
        "verify",
        "explain",
        "explain -o x.md",
        "plot -o x.svg",
        "check refca --table",
    ],
)
@pytest.mark.usefixtures("own_adapter_in_process")
def test_every_command_shows_the_notes(refca, words):
    _, out, err = refca(*words.split(), EXAMPLES / "report.csv")
    assert "Dropped row 'Total' as a total." in out + err


def test_verify_shows_its_table(refca):
    lines = [line.split() for line in refca("verify", EXAMPLES / "report.csv")[1].splitlines()]
    assert ["Table", "Prix", "Choix", "Proximité", "Service"] in lines
    assert ["Cadre", "8", "40", "8", "16"] in lines
