"""The invariants that compare a result with that of a table derived from its own."""

from collections.abc import Iterable
from itertools import zip_longest

import numpy as np

from refca.invariants.checked import CheckedResult, Equations, RealCloud
from refca.results.result import Result
from refca.tables.entries import Array

SAME = slice(None)
MOST_EXACT_AXES = 4  # of another table, since each takes a proof


def column_equivalence(checked: CheckedResult) -> Equations:
    """merging identical or proportional columns changes nothing"""
    counts, origins = _split(checked.counts.T)
    yield from same_map(checked, analysed(checked, counts.T), columns=origins)


def row_equivalence(checked: CheckedResult) -> Equations:
    """merging identical or proportional rows changes nothing"""
    counts, origins = _split(checked.counts)
    yield from same_map(checked, analysed(checked, counts), rows=origins)


def _split(counts: Array) -> tuple[Array, Array]:
    """Four times the table, with its first row cut in halves and its last in 1 : 3 parts."""
    last = len(counts) - 1
    origins = np.array([*range(last + 1), 0, last])
    quarters = np.array([2, *[4] * (last - 1), 1, 2, 3], dtype=object)
    return counts[origins] * quarters[:, None], origins


def permutation(checked: CheckedResult) -> Equations:
    """the order of rows and columns does not matter"""
    rows, columns = (np.roll(np.arange(size), 1) for size in checked.counts.shape)
    yield from same_map(
        checked, analysed(checked, checked.counts[np.ix_(rows, columns)]), rows, columns
    )


def transposition(checked: CheckedResult) -> Equations:
    """transposing the table swaps rows and columns"""
    yield from same_map(checked, analysed(checked, checked.counts.T), transposed=True)


def scaling(checked: CheckedResult) -> Equations:
    """scaling the table scales χ², and leaves the map"""
    other = analysed(checked, checked.counts * 7)
    yield other.chi2, other.total * checked.result.total_inertia
    yield from same_map(checked, other)


def supplementary(checked: CheckedResult) -> Equations:
    """a supplementary copy of a point lands on that point"""
    n, p = checked.counts.shape
    extra = {"supplementary_rows": range(n, 2 * n), "supplementary_columns": range(p, 2 * p)}
    other = analysed(checked, np.tile(checked.counts, (2, 2)), **extra)
    yield from same_map(checked, other)
    for side, active, copies in (
        (checked.rows, other.rows, other.supplementary_rows),
        (checked.columns, other.columns, other.supplementary_columns),
    ):
        scale, sigma = checked.top / side.roots, checked.real(other.singular_values)
        yield copies.profiles, side.cloud.profiles
        yield copies.squared_distances, side.cloud.squared_distances, scale[:, 0] ** 2
        # A projection on a small axis takes in the error of the large ones.
        yield copies.principal, active.principal, scale * checked.top / sigma
        yield copies.standard, active.standard, scale * checked.top / sigma**2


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


def _subset(rows: Iterable[int], columns: Iterable[int]) -> dict[str, list[int]]:
    return {"subset_rows": list(map(int, rows)), "subset_columns": list(map(int, columns))}


def analysed(checked: CheckedResult, table: Array, **options: object) -> Result:
    """The result of another table, on the axes that are compared."""
    return checked.again(table, axes=compared_axes(checked), **options)


def compared_axes(checked: CheckedResult) -> int | None:
    ties = _axes_that_may_mix(checked)
    return ties[-1].stop if ties else None


def same_map(
    checked: CheckedResult,
    other: Result,
    rows: Array | slice = SAME,
    columns: Array | slice = SAME,
    transposed: bool = False,
) -> Equations:
    """The equations which say that `other` has the same axes and points.

    That is so up to signs and the basis of a tie.
    `rows` and `columns` say which of our points each of its points is.
    """
    sigma = checked.real(other.singular_values)
    yield other.total_inertia, checked.result.total_inertia
    if checked.is_exact:
        yield other.rank == checked.result.rank
    pairs = list(zip_longest(checked.sigma[: compared_axes(checked)], sigma, fillvalue=0))
    for ours, theirs in pairs if checked.has_all_axes else pairs[: len(checked.sigma)]:
        yield ours, theirs, checked.top

    clouds = (other.columns, other.rows) if transposed else (other.rows, other.columns)
    a, b = [], []
    for own, origins, cloud in zip(
        (checked.rows, checked.columns), (rows, columns), clouds, strict=True
    ):
        side = RealCloud(checked, cloud)
        distances = own.cloud.squared_distances.to_numpy()[origins]
        yield cloud.squared_distances, distances, checked.top**2 / side.masses[:, 0]
        a.append(side.roots * own.standard[origins, : compared_axes(checked)])
        b.append(side.roots * side.standard)
    # Rows and columns stacked, so that an axis flipped for one side alone shows.
    ours, theirs = np.vstack(a), np.vstack(b)
    for axes in _axes_that_may_mix(checked):
        cosines, values = theirs[:, axes].T @ ours[:, axes] / 2, checked.sigma[axes]
        yield cosines * values, sigma[axes, None] * cosines, checked.top
        yield theirs[:, axes] @ (cosines * values), ours[:, axes] * values, checked.top


def _axes_that_may_mix(checked: CheckedResult) -> list[slice]:
    """The axes of each tie, kept or not. In floats any two may mix a little, so all are one."""
    if not checked.is_exact:
        return [SAME]
    sizes = checked.result.multiplicities.to_numpy()
    starts = [tie.start for tie in checked.result.ties if tie.start < MOST_EXACT_AXES]
    return [slice(start, start + int(sizes[start])) for start in starts]
