"""The theorems of subset analysis."""

from typing import Any

import numpy as np

from refca.invariants.algebra import matrix_rank
from refca.invariants.checked import CheckedResult, Equations
from refca.invariants.symmetries import analysed, same_map


def block_rank(checked: CheckedResult) -> Equations:
    """the rank is that of the active residuals"""
    found = checked.result.rank
    if found is not None and checked.is_thorough:
        expected = matrix_rank(checked.deviations)
        yield expected <= checked.result.problem.most_axes
        yield found == expected if checked.is_exact else found <= expected


def complement(checked: CheckedResult) -> Equations:
    """the inertias of complementary subsets add up"""
    problem, inertia = checked.result.problem, checked.result.total_inertia
    n, p = checked.counts.shape
    other_rows, other_columns = (
        np.setdiff1d(range(n), problem.rows),
        np.setdiff1d(range(p), problem.columns),
    )
    for rows, columns in (problem.rows, other_columns), (other_rows, range(p)):
        if len(rows) and len(columns):
            inertia += checked.again(checked.counts, axes=1, **_subset(rows, columns)).total_inertia
    yield inertia, checked.again(checked.counts, axes=1).total_inertia


def outside(checked: CheckedResult) -> Equations:
    """what is left out counts only by its sum"""
    problem, counts = checked.result.problem, checked.counts
    for active in problem.rows, problem.columns:
        rest = np.delete(counts, active, axis=0)
        counts = np.vstack([counts[active[::-1]], *([rest.sum(axis=0)] if len(rest) else [])]).T
    n, p = problem.shape
    with_copies = np.vstack([counts, counts[:n]])
    copies = range(len(counts), len(with_copies))
    other = analysed(checked, with_copies, supplementary_rows=copies, **_subset(range(n), range(p)))
    backwards = slice(None, None, -1)
    yield from same_map(checked, other, backwards, backwards)
    scale = checked.top / checked.rows.roots[backwards]
    sigma = checked.real(other.singular_values)
    yield other.supplementary_rows.principal, other.rows.principal, scale * checked.top / sigma
    yield other.supplementary_rows.squared_distances, other.rows.squared_distances, scale[:, 0] ** 2


def _subset(rows: Any, columns: Any) -> dict[str, list[int]]:
    return {"subset_rows": list(map(int, rows)), "subset_columns": list(map(int, columns))}
