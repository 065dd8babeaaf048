"""python -m benchmarks [exact] [all] [two] [small] [sparse] [--seed S] [--no-r]"""

import argparse
import json
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.accuracy import correct_digits, true_axes
from benchmarks.tables import decimals, documents, flat, gradient

HERE = Path(__file__).parent
R = "ca", "ade4", "vegan", "MASS", "FactoMineR"
PRECISE = "refca exact", "python-flint approximate", "python-flint certified", "PARI"
SHAPES = (2500, 600), (20_000, 200), (600, 2500), (800, 800)
LARGE = [*((kind, *shape) for shape in SHAPES for kind in (flat, gradient)), (decimals, 2500, 600)]

# For each kind of work: the table, the number of axes (0 for all), and refca then its peers.
WORK = {
    "exact": [
        ((flat, 20, 10), 0, (*PRECISE, "mpmath")),
        ((flat, 100, 50), 0, (*PRECISE, "mpmath")),
        ((gradient, 100, 50), 0, PRECISE),
        ((flat, 200, 100), 0, PRECISE),
        ((gradient, 200, 100), 0, PRECISE),
        ((flat, 400, 200), 2, PRECISE[:3]),
        ((gradient, 400, 200), 2, PRECISE[:3]),
        ((flat, 2500, 600), 2, PRECISE[:1]),
        ((gradient, 2500, 600), 2, PRECISE[:1]),
    ],
    "all": [
        (table, 0, ("refca float", "scikit-bio", *(R if table in LARGE[:4:2] else ())))
        for table in LARGE
    ],
    "two": [(table, 2, ("refca float", "prince")) for table in LARGE],
    "small": [((gradient, n, p), 2, ("refca float", "prince")) for n, p in [(5, 4), (50, 40)]],
    "sparse": [((documents, 100_000, 20_000), 5, ("refca float",))],
}

# A small parent for each contender: a child's peak memory starts from that of its parent.
MEASURED = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:]).returncode
print("\\n", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def measure(name, table, axes, folder):
    """Seconds, BLAS, the first two axes as text, and the peak memory in MiB; or None."""
    script = ""
    if name in R:
        np.savetxt(folder / "table.csv", table, "%d", ",")
        command = ["Rscript", HERE / "contenders.R", name, folder]
    elif name == "PARI":
        rows = ";".join(",".join(map(str, row)) for row in table)
        script = f"K = [{rows}];\n" + (HERE / "contenders.gp").read_text()
        command = ["gp", "-q", "-s", "100000000"]
    else:
        given = pd.DataFrame(table) if isinstance(table, np.ndarray) else table
        (folder / "table.pickle").write_bytes(pickle.dumps(given))
        command = [sys.executable, "-m", "benchmarks.contenders", name, folder, str(axes)]
    words = [sys.executable, "-c", MEASURED, *command]
    done = subprocess.run(words, input=script, capture_output=True, text=True)
    if done.returncode:
        print(f"{name}: {done.stderr.strip().splitlines()[-1]}", file=sys.stderr)
        return None
    *answer, memory = done.stdout.strip().splitlines()
    return *json.loads("".join(answer)), int(memory) / 1024


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("work", nargs="*", default=list(WORK))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-r", action="store_true", help="leave out the slow R packages")
    options = parser.parse_args()
    print("| work | table | program | seconds | × refca's | peak MiB | digits | BLAS |")
    print("| --- " * 8 + "|")
    for work in options.work:
        for (kind, n, p), axes, names in WORK[work]:
            table = kind(n, p, options.seed)
            truth = None if work == "sparse" else true_axes(table, 80 if work == "exact" else 30)
            for name in (name for name in names if not (options.no_r and name in R)):
                with tempfile.TemporaryDirectory() as folder:
                    found = measure(name, table, axes, Path(folder))
                cells = ["did not run", "", "", "", ""]
                if found:
                    seconds, blas, shown, memory = found
                    if name == names[0]:
                        ours = seconds
                    digits = f"{correct_digits(shown, truth):.1f}" if truth else "–"
                    cells = [
                        f"{seconds:.3g}",
                        f"{seconds / ours:.1f}",
                        f"{memory:.0f}",
                        digits,
                        blas,
                    ]
                line = [work, f"{kind.__name__} {n}×{p}", name, *cells]
                print(f"| {' | '.join(line)} |", flush=True)


main()
