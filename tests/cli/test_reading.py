"""The reader as the command line reaches it."""

import csv
import io
import json
import subprocess
import sys

import pytest

import refca
from refca.output.export import as_csv
from tests.reading.support import read


def analyze(text, *options):
    command = [sys.executable, "-m", "refca", "analyze", "-", "--format", "json", *options]
    data = text.replace("/", "\n").encode("cp1252")
    return subprocess.run(command, input=data, capture_output=True, check=False)


def test_options_and_standard_input():
    text = "k;a;b;c/1;1.000;;1/2;3;4;1/3;9;9;1"
    options = "--row-labels --decimal , --blank-as-zero --drop-row 3 --drop-column c"
    result = json.loads(analyze(text, *options.split()).stdout)
    assert result["exact"]["total"] in ("1007", "1007/1")
    assert result["rows"]["labels"] == ["1", "2"]


def test_a_blank_corner_names_its_options():
    run = analyze(",a,b,t/é,5,2,1/y,3,4,9/s,1,2,")
    assert (run.returncode, run.stdout) == (2, b"")
    (line,) = run.stderr.decode().splitlines()
    assert "--blank-as-zero" in line
    assert "--supplementary-row" in line


def test_reading_text_loads_nothing_heavy():
    script = (
        "import io, sys, refca; refca.read_table(io.BytesIO(b'1,2\\n3,4'));"
        "print({'scipy', 'flint', 'mpmath', 'matplotlib', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(("entry", "is_whole"), [("1,5", False), ("12,0", True)])
def test_the_test_needs_whole_counts(entry, is_whole):
    notes = refca.analyze(read(f";a;b/x;{entry};2/y;3;4")).notes
    assert any("χ² test does not apply" in note for note in notes) != is_whole


def test_labels_stay_text_in_a_spreadsheet():
    result = refca.analyze(read(",@a,-b/=1+1,5,2/007,3,4/+x,1,9"))
    lines = list(csv.reader(io.StringIO("".join(as_csv(result)))))
    labels = {label for line in lines for label in line[1:3]}
    assert {"'=1+1", "'007", "'+x", "'@a", "'-b"} <= labels
    assert not any(label.startswith(tuple("=+-@")) for label in labels)
