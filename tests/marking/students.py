"""Simulated students, who work with a calculator and share no code with refca."""

import csv

import numpy as np

from refca import analyze
from refca.marking.sheet import read_sheet
from refca.teaching.handout import save_answer_sheet


def worked(table, slips=None, decimals=3, seed=0, extra=None):
    """The figures of a student who rounds each step, and goes on from the rounded figures.

    `slips` has, by path, a function that spoils a step: it takes the step and all the earlier ones.
    The seed chooses the signs or the bases of the axes, and among the routes of the course.
    """
    k, w, draw = np.array(table, dtype=float), {}, np.random.default_rng(seed)
    n, p = k.shape
    rank = min(n, p) - 1

    def note(path, *routes):
        value = routes[draw.integers(len(routes))]
        w[path] = np.round((slips or {}).get(path, lambda x, w: x)(value, w), decimals)
        return w[path]

    w["k"], total = k, k.sum()
    r, c = note("rows.masses", k.sum(1) / total), note("columns.masses", k.sum(0) / total)
    rows = note("rows.profiles", k / k.sum(1)[:, None])
    columns = note("columns.profiles", (k / k.sum(0)).T)
    for side, x, centre in ("rows", rows, c), ("columns", columns, r):
        terms = (x[:, None] - x) ** 2 / centre
        note(f"{side}.pairwise_squared_distances", terms.sum(2), terms.round(decimals).sum(2))
    e = note("cells.expected", np.outer(k.sum(1), k.sum(0)) / total, total * np.outer(r, c))
    chi2 = note("chi2", ((k - e) ** 2 / e).sum(), ((k - e) ** 2 / e).round(decimals).sum())
    note("dof", (n - 1) * (p - 1))
    inertia = note("total_inertia", chi2 / total)
    exact = (k.T / k.sum(1)) @ (k / k.sum(0))
    s = note("direct_matrix", exact, rows.T @ columns.T)
    values = note("eigenvalues", np.sort(np.linalg.eigvals(s).real)[::-1][1 : rank + 1])
    note("inertia_shares", values / inertia, values / values.sum())
    sigma = note("singular_values", values**0.5)
    vectors = np.transpose([_solution(s, value) for value in values])
    vectors *= draw.choice([-1, 1], rank)
    if p == 3 and np.ptp(np.linalg.eigvalsh(exact + exact.T)[:2]) < 1e-12:  # a tie
        turn = draw.uniform(0, 7) + np.arange(3)[:, None] * 2 * np.pi / 3
        vectors = np.hstack([np.cos(turn), np.sin(turn)])
    u = note("u", vectors / (vectors**2 / c[:, None]).sum(0) ** 0.5)
    phi = note("rows.principal", rows / c @ u)
    psi = note("columns.principal", sigma * u / c[:, None], columns @ phi / values**0.5)
    standard = note("rows.standard", phi / sigma, rows @ (psi / sigma).round(decimals) / sigma)
    note("columns.standard", psi / sigma, columns @ standard / sigma)
    note("rows.contributions", r[:, None] * phi**2 / values)
    d2 = note("rows.squared_distances", ((rows - c) ** 2 / c).sum(1))
    note("rows.cos2", phi**2 / d2[:, None], phi**2 / (phi**2).sum(1)[:, None])
    if extra:
        x = note("supplementary_rows.profiles", np.array([extra]) / sum(extra))
        note("supplementary_rows.principal", x @ psi / sigma, x / c @ u)
    return w


def _solution(s, value):
    """Solve (S − λI)w = 0 by elimination, with Σw = 0 and the best of the other equations."""
    system, p = s - value * np.eye(len(s)), len(s)
    choices = [
        np.vstack([np.delete(system, [i, j], 0), np.ones(p)]) for i in range(p) for j in range(i)
    ]
    minors = [[(-1) ** j * np.linalg.det(np.delete(x, j, 1)) for j in range(p)] for x in choices]
    return max(minors, key=np.linalg.norm)


def empty_sheet(path, table, sections=None, extra=None, lang="en"):
    """Write the sheet of a table, whose labels are its positions from 0."""
    points = {"supplementary_rows": [len(table)]} if extra else {}
    save_answer_sheet(path, analyze([*table, extra] if extra else table, **points), lang, sections)
    return path


def answers(cells, work, form=".3f"):
    """What a student types in each cell."""

    def typed(path, *labels):
        index = [int(label) for label in labels if label]
        if path.endswith(("eigenvalues", "shares", "u", "principal", "standard", "ions", "cos2")):
            index[-1] -= 1
        if path.startswith("supplementary"):
            index[0] = 0
        return format(work[path][*index], ".0f" if path == "dof" else form)

    return [typed(*cell) for cell in cells]


def filled(empty, path, students, form=".3f"):
    """Copy a sheet, with a column for the work of each student."""
    cells = read_sheet(empty).cells
    with empty.open(encoding="utf-8-sig") as file:
        header, *lines = csv.reader(file)
    columns = [answers(cells, work, form) for work in students.values()]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*header[:4], *students, header[-1]])
        writer.writerows([*line[:4], *own, ""] for line, *own in zip(lines, *columns, strict=True))
    return path
