"""`refca check` on real processes: good adapters, broken ones, reports and known failures."""

import json
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest

from refca.checking import adapters
from refca.checking.running.process import error_in
from refca.checking.running.process_tree import could_not_start
from refca.cli.check.options import NAMES
from tests.checking.harness import QUICK
from tests.shell import command_line, posix_only, started

EXAMPLES = Path(__file__).parents[2] / "examples"
GOOD = (EXAMPLES / "adapter.py").read_text(encoding="utf-8")
SQUARE_ROOTS = GOOD.replace("sigma[:axes] ** 2", "sigma[:axes]")
WITHOUT_NUMPY = """import json, sys
for line in sys.stdin:
    print(json.dumps({"id": json.loads(line)["id"], **reply}), flush=True)
"""
THREE = "--case", "shape/2x2*"


def outcomes(report):
    return [case["outcome"] for case in json.loads(report)["implementations"][0]["cases"]]


@pytest.mark.clause("P1", "P2", "P3")
@pytest.mark.parametrize(
    ("runner", "suffix"), [(sys.executable, "py"), ("Rscript", "R"), ("node", "js")]
)
def test_the_example_adapters_pass(refca, runner, suffix):
    if not shutil.which(runner) or (suffix == "R" and adapters.missing("MASS")):
        pytest.skip(f"{runner} is not installed, or lacks jsonlite")
    command = command_line(runner, EXAMPLES / f"adapter.{suffix}")
    status, out, _ = refca("check", "--command", command, *QUICK)
    assert status == 0, out
    assert "Not reported: total" in out


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
@pytest.mark.parametrize("kind", ["module", "commonjs"])
def test_the_javascript_adapter_runs_in_either_kind_of_project(refca, tmp_path, kind):
    (tmp_path / "package.json").write_text(json.dumps({"type": kind}), encoding="utf-8")
    adapter = shutil.copy(EXAMPLES / "adapter.js", tmp_path)
    status, out, _ = refca("check", "--command", command_line("node", adapter), *THREE)
    assert (status, "PASSED" in out) == (0, True), out


def test_our_own_float_back_end_passes_and_reports_everything(refca):
    status, out, _ = refca("check", "refca", "--verbose", *QUICK)
    assert (status, "Not reported" in out) == (0, False)
    assert "course/clients" in out


def test_a_failure_says_where_why_and_how_to_rerun(refca, script):
    status, out, _ = refca(
        "check", *script(SQUARE_ROOTS), "--case", "shape/2x2", "--case", "axes/*"
    )
    assert status == 1
    assert out.count("√λ for λ") == 1
    assert "[[3, 1], [1, 2]]" in out
    assert "eigenvalues[0]: got 0.41666666666666" in out
    assert "expected 0.17361111111111" in out
    assert "4.4e-14 (D8)" in " ".join(out.split())
    (rerun,) = [line for line in out.splitlines() if "refca check" in line]
    assert refca(*shlex.split(rerun)[1:])[1].endswith("FAILED: 1 failed.\n")


BROKEN = {
    "ended without a reply": "raise SystemExit('out of cheese')",
    "no reply in": "import time; time.sleep(600)",
    "flooded": "while True: print('x' * 10**6, end='')",
    "no JSON object": "while True: print('Loading \\x1b[2J...')",
    "does not repeat the id": "print('{}')",
    "does it flush": "import sys\nwhile True: print(); sys.stderr.write('x' * 999)",
}


@pytest.mark.clause("P4")
@pytest.mark.parametrize("words", BROKEN)
def test_a_broken_adapter_gets_a_clear_outcome(refca, script, words):
    timeout = 0.3 if words in ("no reply in", "does it flush") else 20
    status, out, _ = refca("check", *script(BROKEN[words]), *THREE, "--timeout", timeout)
    assert status == 1
    assert words in " ".join(out.split())
    assert "nothing was judged" in out
    assert "\x1b" not in out


@pytest.mark.clause("P4")
def test_the_run_goes_on_after_a_crash(refca, script):
    code = GOOD.replace("    reply =", "    assert 'negative' not in request['id']\n    reply =")
    status, out, _ = refca("check", *script(code), *THREE, "--format", "json")
    assert (status, outcomes(out)) == (1, ["passed", "broken", "passed"])


CRASHES = {
    "node": ("js", "const f = () => typo;\n[1].map(f);", "ReferenceError: typo is not defined"),
    "Rscript": (
        "R",
        "f <- function() stop('no\\ncheese')\nsapply(1, \\(x) f())",
        "no / cheese",
    ),
    sys.executable: ("py", "import json\njson.loads('x')", "JSONDecodeError: Expecting value"),
}


@pytest.mark.clause("P4")
@pytest.mark.parametrize("runner", CRASHES, ids=[suffix for suffix, *_ in CRASHES.values()])
def test_the_report_of_a_crash_shows_its_error(refca, tmp_path, monkeypatch, runner):
    if not shutil.which(runner):
        pytest.skip(f"{runner} is not installed")
    suffix, code, error = CRASHES[runner]
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("PYTHON_COLORS", "1")
    (path := tmp_path / f"crash.{suffix}").write_text(code)
    command = "--command", command_line(runner, path)
    _, out, _ = refca("check", *command, "--case", "shape/2x2", "--format", "json")
    assert (outcomes(out), error in out, "001b" in out, "x1b" in out) == (
        ["broken"],
        True,
        False,
        False,
    )


JAVA = 'Exception in thread "main" java.lang.StackOverflowError'
RUST = "thread 'main' panicked at a.rs:1:13:"


@pytest.mark.parametrize(
    ("stderr", "shown"),
    [
        (JAVA + "\n\tat A.f(A.java:1)" * 1024, JAVA),
        ("A: x\n\tat A.f(A.java:1)\nCaused by: B: y\n\t... 3 more", "A: x / Caused by: B: y"),
        (
            f"\n{RUST}\nno cheese\nstack backtrace:\n   0: a::main\n         at ./a.rs:1:13\n"
            "note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose one.",
            f"{RUST} / no cheese",
        ),
        ("a\nb\nError in f() :\n  why\nc\nd\ne\nf", "Error in f() : / why / d / e / f"),
        ("Error: " + "x" * 5000, "Error: " + "x" * 193),
    ],
    ids=["Java", "a cause in Java", "Rust", "lines after the error", "a long line"],
)
def test_an_error_is_found_above_its_stack(stderr, shown):
    assert error_in(stderr) == shown


@pytest.mark.clause("P3", "P5")
@pytest.mark.parametrize(
    ("value", "outcome"),
    [
        *[(text, None) for text in ("00.17", "-", "1.", ".5", "1e", "+1", "1,", "nan", '"\t"')],
        *[(text, "failed") for text in ("NaN", "Infinity", "-Infinity", "1e999", "9" * 5000)],
        *[(text, "passed") for text in ("1736111111111111e-16", '"0.1736111111111111"')],
        ('0.1736111111111111], "warnings": [NaN, "\\ud800"', "passed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_process_and_a_file_are_read_alike(refca, script, tmp_path, value, outcome):
    side = json.dumps({"standard": [[0.75**0.5], [-((4 / 3) ** 0.5)]]})
    reply = f'{{"id": "shape/2x2", "rows": {side}, "columns": {side}, "eigenvalues": [{value}]}}'
    (tmp_path / "replies.json").write_text(reply)
    check = "check", "--case", "shape/2x2", "--format", "json"
    assert outcomes(refca(*check, *script(f"print({reply!r})"))[1]) == [outcome or "broken"]
    status, out, err = refca(*check, "--replies", tmp_path / "replies.json")
    assert outcomes(out) == [outcome] if outcome else (status, "as JSON" in err) == (2, True)


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\tools\a.py", r"C:\tools\a.py"),
        ("python mine.py", '"python mine.py"'),
        ('"C:\\My R\\R.exe" a&b', '"""C:\\My R\\R.exe"" a&b"'),
        ("my folder\\", '"my folder\\\\"'),
        ("%PATH%", '""^%"PATH"^%""'),
        ("", '""'),
    ],
)
def test_a_command_is_quoted_for_cmd_on_windows(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line("refca", word) == f"refca {quoted}"


@pytest.mark.parametrize(
    ("command", "status", "error", "is_absent"),
    [
        ("no-such-program a.py", 1, "« no-such-program » n'est pas reconnu", True),
        ('"no such\\program" a.py', 1, "The system cannot find the path specified.", True),
        ("cd x && nope", 1, "'nope' is not recognized as an internal or external command", True),
        (f'"{sys.executable}" a.py', 9009, "Python was not found", True),
        (f'"{sys.executable}" a.py', 1, "NameError", False),
        ("cd x && python a.py", 1, "NameError", False),
    ],
)
def test_windows_tells_an_absent_program_from_a_crash(
    monkeypatch, command, status, error, is_absent
):
    monkeypatch.setattr(shutil, "which", lambda name: name if name == sys.executable else None)
    monkeypatch.setattr(sys, "platform", "win32")
    assert could_not_start(command, status, error) == is_absent


def test_a_command_that_cannot_start_is_a_usage_error(refca):
    status, out, err = refca("check", "--command", "no-such-program-anywhere")
    assert (status, out) == (2, "")
    assert "cannot start" in err


@pytest.mark.parametrize("reply", ["'unsupported': 'no'", "'error': 'no'", "'eigenvalues': {}"])
def test_an_adapter_that_computes_nothing_never_passes(refca, script, reply):
    code = WITHOUT_NUMPY.replace("**reply", reply)
    assert refca("check", *script(code), "--level", "edge")[0] == 1


# The adapter starts a child that holds its pipes and a lock on a file, and neither ever replies.
HANGS = """
import sqlite3, subprocess, sys, time
if len(sys.argv) == 1:
    subprocess.Popen([sys.executable, __file__, "child"], stdout=sys.stdout, stderr=sys.stderr)
else:
    lock = sqlite3.connect(__file__ + ".lock")
    lock.execute("begin exclusive")
    open(__file__ + ".ready", "w").close()
if len(sys.argv) > 1 or STAYS:
    time.sleep(600)
"""


@pytest.mark.clause("P4")
@pytest.mark.parametrize(("stays", "is_killed"), [(True, False), (False, False), (True, True)])
def test_a_hung_adapter_is_stopped_with_its_child_on_any_system(script, tmp_path, stays, is_killed):
    _, command = script(HANGS.replace("STAYS", str(stays)))
    starter = (
        "import sys; from refca.checking.running.process_tree import ProcessTree\n"
        "tree = ProcessTree(sys.argv[1]); input(); tree.kill(); input()"
    )
    with subprocess.Popen([sys.executable, "-c", starter, command], stdin=subprocess.PIPE) as owner:
        try:
            while not (tmp_path / "script.py.ready").exists():
                assert owner.poll() is None
                time.sleep(0.02)
            if is_killed:
                owner.kill()
            else:
                owner.stdin.write(b"\n")
                owner.stdin.flush()
            with closing(sqlite3.connect(tmp_path / "script.py.lock", timeout=20)) as lock:
                lock.execute("begin exclusive")  # which is free only once the child is gone
        finally:
            owner.kill()


def is_gone(pid):
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
        if state.stdout.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.05)
    return False


@pytest.mark.clause("P4")
@pytest.mark.skipif(not shutil.which("ps"), reason="needs ps")
@pytest.mark.parametrize("stop", [None, signal.SIGINT, signal.SIGTERM])
@posix_only
@pytest.mark.slow
def test_no_process_is_left_behind(tmp_path, stop):
    note = tmp_path / "pid"
    command = f"sleep 600 & echo $! > {note}.new; mv {note}.new {note}; wait"
    words = "check", "--command", command, "--case", "shape/2x2", "--timeout", 60 if stop else 1
    process = started(tmp_path, *words)
    while not note.exists() and process.is_alive():
        time.sleep(0.02)
    if stop:
        os.kill(process.pid, stop)
    process.join()
    assert "Traceback" not in (tmp_path / "output").read_text(encoding="utf-8")
    assert process.exitcode == (128 + stop if stop else 1)
    assert is_gone(note.read_text().strip())


@pytest.mark.clause("P4")
@pytest.mark.skipif(not shutil.which("ps"), reason="needs ps")
@pytest.mark.parametrize("stop", ["INT", "TERM", "KILL"])
@posix_only
def test_an_adapter_that_has_only_just_started_is_not_left_behind(tmp_path, stop):
    command = f"echo $$ > {tmp_path}/pid; kill -{stop} $PPID; exec sleep 600"
    process = started(tmp_path, "check", "--command", command, on_one_core=True)
    process.join()
    assert process.exitcode not in (0, 1)
    assert is_gone((tmp_path / "pid").read_text().strip())


@pytest.mark.skipif(not shutil.which("pkill"), reason="needs pkill")
@pytest.mark.parametrize("ending", ["", "kill -KILL $REFCA;"])
@posix_only
def test_a_child_in_a_process_group_of_its_own_is_not_left_behind(tmp_path, ending):
    inner = shlex.quote(f"echo $$ > {tmp_path}/pid; {ending} exec sleep 600")
    command = f"REFCA=$PPID timeout 600 sh -c {inner}; exit"
    words = ["check", "--command", command, "--case", "shape/2x2", "--timeout", "1"]
    started(tmp_path, *words).join()
    assert is_gone((tmp_path / "pid").read_text().strip())


def test_every_report_keeps_an_adapters_words_as_text(refca, script, tmp_path):
    words = "<script>a|b *c* \\x1b"
    code = WITHOUT_NUMPY.replace("**reply", f"'error': '{words}', 'implementation': '{words}'")
    paths = [tmp_path / f"report.{suffix}" for suffix in ("json", "xml", "md", "html")]
    refca("check", *script(code), *THREE, *(word for path in paths for word in ("--report", path)))
    report, junit, markdown, html = (path.read_text(encoding="utf-8") for path in paths)
    assert outcomes(report) == ["failed"] * 3
    suite = ElementTree.fromstring(junit)[0]
    assert (suite.get("tests"), suite.get("failures"), suite.get("name")) == ("3", "3", words)
    assert r"\<script\>a\|b \*c\*" in markdown
    assert "&lt;script&gt;" in html
    assert "<script" not in html


@pytest.mark.usefixtures("own_adapter_in_process")
def test_a_table_of_ones_own(refca, script):
    table = "--table", EXAMPLES / "clients.csv", "--supplementary-row", "Cadre"
    status, out, _ = refca("check", "refca", *table, "--format", "json")
    assert status == 0
    assert "supplementary_rows.principal" in out
    assert refca("check", *script(SQUARE_ROOTS), *table)[0] == 1


def test_every_table_is_checked_and_saved(refca, script, tmp_path):
    (tmp_path / "saved-2.json").write_text("mine")
    tables = ["--table", EXAMPLES / "clients.csv"] * 2
    assert refca("check", "refca", "--table", "missing.csv", *tables)[0] == 2
    saving = "--axes", 1, "--save", tmp_path / "saved.json"
    _, out, _ = refca("check", *script(GOOD), *tables, *saving)
    assert out.endswith("PASSED: 2 passed.\n")
    assert (tmp_path / "saved-2.json").read_text() == "mine"
    assert refca("check", *script(GOOD), "--case", tmp_path / "saved-3.json")[0] == 0


def test_a_fuzzed_failure_is_saved_as_a_case(refca, script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert refca("check", *script(SQUARE_ROOTS), "--fuzz", 3, "--save", "found.json")[0] == 1
    assert {path.name[:5] for path in tmp_path.iterdir()} == {"found", "scrip"}
    assert refca("check", *script(SQUARE_ROOTS), "--case", "found.json")[0] == 1
    assert refca("check", *script(GOOD), "--case", "found.json")[0] == 0


@pytest.mark.parametrize(
    "words",
    [
        *["", "nobody", "refca --level easy", "refca --case none", "refca --case none.json"],
        *["refca --fuzz 5 --level core", "refca --report a.doc", "refca --write-known-failures"],
        *["refca --level edge --case course/clients", "refca --require cos", "refca --digits 0"],
        *["refca --fuzz 5 --without none", "--replies none.json", "--list --format html"],
    ],
)
def test_bad_usage_gets_one_line(refca, words):
    status, out, err = refca("check", *words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_a_missing_peer_gives_its_install_command(refca, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(adapters, "find_spec", lambda name: None)
    status, _, err = refca("check", "prince", "factominer")
    assert status == 2
    assert "pip install prince" in err
    assert "r-cran-factominer" in err


def test_the_help_names_every_adapter():
    assert NAMES.split(", ") == list(adapters.PEERS)


def test_a_function_becomes_one_pytest_test_for_each_case(tmp_path):
    reasons = {"shape/2x2": "an error on a valid table", "shape/2x3": "stale"}
    (tmp_path / "known.json").write_text(json.dumps({"failures": reasons}))
    (tmp_path / "test_mine.py").write_text(
        GOOD[: GOOD.index("for line")]
        + "from refca.checking.pytest import conformance_test\n"
        + "def mine(request):\n"
        + "    assert request['id'] not in ('shape/2x2', 'shape/2x5')\n"
        + "    return analyse(np.array(request['table']), request['axes'])\n"
        + "test_it = conformance_test(mine, ids=['shape/2x*'], known_failures='known.json')\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "--assert=plain"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "2 failed, 2 passed, 1 xfailed" in done.stdout
