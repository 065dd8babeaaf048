"""python -m benchmarks.surveys: five axes of a survey, with all coordinates, against prince."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from decimal import Decimal, localcontext
from pathlib import Path

import numpy as np
import pandas as pd

AXES = 5
SIZES = (2000, 10), (100_000, 20), (1_000_000, 20)


def survey(n, q, kind):
    """Five answers to each question, which follow one of three hidden traits."""
    draw = np.random.default_rng(n)
    traits, words = (
        draw.normal(size=(3, n)),
        np.array(["no", "rarely", "maybe", "often", "yes"], object),
    )
    columns = {}
    for k in range(q):
        codes = np.digitize(traits[k % 3] + draw.normal(0, 0.6 + k / q, n), [-1.3, -0.4, 0.3, 1.2])
        columns[f"q{k}"] = (
            words[codes] if kind == "text" else pd.Categorical.from_codes(codes, words)
        )
    return pd.DataFrame(columns)


def refca_float(frame):
    from refca import analyze_multiple

    result = analyze_multiple(frame, backend="float", axes=AXES)
    return result.rows.principal, result.columns.principal.sort_index()


def refca_exact(frame):
    from refca import analyze_multiple

    return None, analyze_multiple(frame, axes=AXES).columns.principal.sort_index()


def prince(frame):
    from prince import MCA

    fit = MCA(n_components=AXES).fit(frame)
    return fit.row_coordinates(frame), fit.column_coordinates(frame).sort_index()


PROGRAMS = {"refca exact": refca_exact, "refca float": refca_float, "prince": prince}


def measure(name, n, q, kind):
    """In a process of its own: the best time, one run's peak memory, and the categories."""
    PROGRAMS[name](survey(300, 4, kind))  # so that loading the library does not count
    frame, times, peaks = survey(int(n), int(q), kind), [], []
    while sum(times) < 2:
        start = time.perf_counter()
        coordinates = PROGRAMS[name](frame)[1]
        times.append(time.perf_counter() - start)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    print(json.dumps([min(times), peaks[0], coordinates.map(str).to_numpy().T.tolist()]))


def digits(got, right):
    with localcontext(prec=60):
        got, right = (abs(np.frompyfunc(Decimal, 1, 1)(np.array(each))) for each in (got, right))
        return float(-(abs(got - right).max(axis=1) / right.max(axis=1)).max().log10())


def run(*words):
    return subprocess.check_output([sys.executable, "-m", *map(str, words)])


def main():
    print(
        "| survey | columns | refca, s | prince, s | times as long | digits: refca, prince ", end=""
    )
    print("| peak MiB: refca, prince | exact, s |\n" + "| --- " * 8 + "|")
    for n, q in SIZES:
        exact = json.loads(run("benchmarks.surveys", "refca exact", n, q, "categorical"))
        for kind in "categorical", "text":
            ours, peer = (
                json.loads(run("benchmarks.surveys", name, n, q, kind))
                for name in ("refca float", "prince")
            )
            cells = [
                f"{n:,}×{q}",
                kind,
                f"{ours[0]:.3g}",
                f"{peer[0]:.3g}",
                f"{peer[0] / ours[0]:.0f}×",
            ]
            cells += [f"{digits(ours[2], exact[2]):.1f}, {digits(peer[2], exact[2]):.1f}"]
            cells += [f"{ours[1]:.0f}, {peer[1]:.0f}", f"{exact[0]:.2g}" if kind != "text" else ""]
            print(f"| {' | '.join(cells)} |", flush=True)
    for n, q in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "survey.csv")
            survey(n, q, "categorical").to_csv(path, index=False)
            start = time.perf_counter()
            run("refca", "analyze", path, "--multiple", "--axes", AXES)
            print(f"refca analyze --multiple on {n:,}×{q}: {time.perf_counter() - start:.2g} s")


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
