"""python -m benchmarks.structure [exact] [float] [survey] [sparse] [--seed S]

The cost of small changes to the structure of the data, against the plain data of the same size.
"""

import argparse
import time
import tracemalloc

import numpy as np
import pandas as pd

from benchmarks.tables import documents, gradient
from refca import analyze, analyze_multiple

# Each change is made in place.


def lone_cell(table):
    table[0], table[:, 0] = 0, 0
    table[0, 0] = 7


def mirror(table, first=0):
    """Two rows and two columns that are alike, but for the four cells where they cross."""
    i, j = first, first + 1
    table[j], table[:, j] = table[i], table[:, i]
    table[i, i] = table[j, j] = table[i, j] + 9


def strong_mirror(table):
    """A mirror that makes the first axis."""
    mirror(table)
    table[0, 0] = table[1, 1] = 20 * table[0].sum()


def two_mirrors(table):
    mirror(table)
    mirror(table, 2)


def two_blocks(table):
    n, p = table.shape
    table[: n // 2, p // 2 :] = table[n // 2 :, : p // 2] = 0


def equal_columns(table):
    table[:, 1] = table[:, 0]


def row_at_the_centroid(table):
    table[-1] = table[:-1].sum(axis=0)


def column_at_the_centroid(table):
    table[:, -1] = table[:, :-1].sum(axis=1)


def one_huge_count(table):
    table[3, 3] = 10**8


def one_light_column(table):
    table[:, 0] = 0
    table[5, 0] = 1


def sixty_skip_two_questions(answers):
    answers[:60, :2] = 8
    one_rare_answer(answers)


def one_rare_answer(answers):
    answers[-1, 2] = 9


def copied_question(answers):
    answers[:, 1] = answers[:, 0]


def nearly_copied_question(answers):
    answers[1:, 1] = answers[1:, 0]
    answers[0, :2] = 0, 1
    one_rare_answer(answers)


def one_skips_everything(answers):
    answers[0] = 8


def plain(data):
    """No change."""


OF_TABLES = (
    *(plain, lone_cell, mirror, strong_mirror, two_mirrors, two_blocks, equal_columns),
    *(row_at_the_centroid, column_at_the_centroid, one_huge_count, one_light_column),
)
OF_SURVEYS = (
    *(plain, one_rare_answer, sixty_skip_two_questions, copied_question),
    *(nearly_copied_question, one_skips_everything),
)


def survey(n, questions, seed):
    draw = np.random.default_rng(seed)
    leaning = draw.normal(size=(n, 1)) + draw.normal(size=(n, questions))
    return np.digitize(leaning, [-1.2, -0.4, 0.4, 1.2])


def coordinates(result):
    return result.eigenvalues, result.rows.principal, result.columns.principal


def of_answers(answers, **options):
    frame = pd.DataFrame(answers).add_prefix("q")
    return analyze_multiple(frame, list(frame), keep_lines=True, **options)


def subset(table):
    return coordinates(analyze(table[0], backend="float", axes=2, subset_columns=range(table[1])))


def five_columns(table):
    table[1] = 5


def work(seed):
    """For each kind of work: its name, its data, the changes and the job."""
    yield (
        "exact",
        "two exact axes of 500×250",
        lambda: gradient(500, 250, seed),
        OF_TABLES,
        (lambda table: coordinates(analyze(table, axes=2))),
    )
    yield (
        "float",
        "all float axes of 2500×600",
        lambda: gradient(2500, 600, seed),
        OF_TABLES,
        (lambda table: coordinates(analyze(table, backend="float"))),
    )
    yield (
        "float",
        "two float axes of 2500×600",
        lambda: gradient(2500, 600, seed),
        OF_TABLES,
        (lambda table: coordinates(analyze(table, backend="float", axes=2))),
    )
    yield (
        "survey",
        "float report of 200,000×16",
        lambda: survey(200_000, 16, seed),
        OF_SURVEYS,
        (lambda answers: repr(of_answers(answers, backend="float"))),
    )
    yield (
        "survey",
        "two exact axes of 5,000×16",
        lambda: survey(5000, 16, seed),
        OF_SURVEYS,
        (lambda answers: coordinates(of_answers(answers, axes=2))),
    )
    sparse = lambda: [documents(100_000, 20_000, seed), 100]  # noqa: E731
    yield "sparse", "100 columns of 100,000×20,000", sparse, (plain, five_columns), subset


def cost(job, data):
    """The better of two times, and the peak of the memory that Python and numpy take."""
    times = []
    for _ in range(2):
        start = time.process_time()
        job(data)
        times.append(time.process_time() - start)
    tracemalloc.start()
    job(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([min(times), peak / 2**20])


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("work", nargs="*", default=["exact", "float", "survey", "sparse"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| work | change | seconds | MiB | × plain time | × plain memory |")
    print("| --- " * 6 + "|")
    for kind, name, make, changes, job in work(options.seed):
        for change in changes if kind in options.work else ():
            change(data := make())
            found = cost(job, data)
            if change is plain:
                usual = found
            cells = [f"{found[0]:.3g}", f"{found[1]:.0f}", *(f"{x:.1f}" for x in found / usual)]
            line = [name, change.__name__.replace("_", " "), *cells]
            print(f"| {' | '.join(line)} |", flush=True)


main()
