"""python -m benchmarks.commands: each command from start to end, at three sizes of table."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.tables import gradient

SHAPES = (10, 6), (100, 60), (1000, 600)
ADAPTER = f"{sys.executable} {Path('examples/adapter.py').resolve()}"
WITH_TABLE = [
    *["analyze t.csv", "analyze t.csv --format json", "analyze t.csv --format csv"],
    *["verify t.csv", "compare t.csv f.json", "check refca --table t.csv"],
    *["explain t.csv", "explain t.csv --output x.html", "explain t.csv --output x.tex"],
    *["plot t.csv --output x.svg", "plot t.csv --output x.png", "plot t.csv --output x.pdf"],
]
ALONE = {
    "importing typer": ["-c", "import typer"],
    "refca --help": ["-m", "refca", "--help"],
    "importing typer, pandas, flint, mpmath": ["-c", "import typer, pandas, flint, mpmath"],
    "refca analyze examples/clients.csv": [
        "-m",
        "refca",
        "analyze",
        Path("examples/clients.csv").resolve(),
    ],
    "refca exercise --rows 5 --columns 4": ["-m", "refca", "exercise", "--rows=5", "--columns=4"],
    "refca check, the example adapter": ["-m", "refca", "check", "--command", ADAPTER],
    "the same with --fuzz 100": ["-m", "refca", "check", "--command", ADAPTER, "--fuzz=100"],
    "the same with --fuzz 1000": ["-m", "refca", "check", "--command", ADAPTER, "--fuzz=1000"],
}


def seconds(words, folder=None):
    """The better of two runs."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        done = subprocess.run([sys.executable, *words], cwd=folder, capture_output=True)
        times.append(time.perf_counter() - start)
    return f"{min(times):.2f}" + {0: "", 2: " (refused)"}[done.returncode]


print("| command | seconds |\n| --- | --- |")
for name, words in ALONE.items():
    print(f"| {name} | {seconds(words)} |", flush=True)

columns = []
for n, p in SHAPES:
    with tempfile.TemporaryDirectory() as folder:
        table = pd.DataFrame(gradient(n, p, 0)).add_prefix("r", axis=0).add_prefix("c")
        table.to_csv(Path(folder, "t.csv"))
        words = [sys.executable, "-m", "refca", "analyze", "t.csv", "--format=json", "--axes=3"]
        rows = json.loads(subprocess.check_output(words, cwd=folder))["rows"]["principal"]
        figures = {"rows": {"principal": [[f"{float(x):.3f}" for x in row] for row in rows]}}
        Path(folder, "f.json").write_text(json.dumps(figures))
        columns.append([seconds(["-m", "refca", *line.split()], folder) for line in WITH_TABLE])
print(f"\n| command | {' | '.join(f'{n}×{p}' for n, p in SHAPES)} |\n| --- | --- | --- | --- |")
for line, *times in zip(WITH_TABLE, *columns, strict=True):
    print(f"| refca {line} | {' | '.join(times)} |")
