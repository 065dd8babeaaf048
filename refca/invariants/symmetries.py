"""The invariants that compare a result with that of a table derived from its own."""

from itertools import zip_longest
from typing import Any

import numpy as np

from refca.invariants.subject import Equations, RealCloud, Subject
from refca.results.result import Result
from refca.tables.entries import Array

SAME = slice(None)
MOST_EXACT_AXES = 4  # of another table, since each takes a proof


def column_equivalence(subject: Subject) -> Equations:
    """merging identical or proportional columns changes nothing"""
    counts, origins = _split(subject.counts.T)
    yield from same_map(subject, analysed(subject, counts.T), columns=origins)


def row_equivalence(subject: Subject) -> Equations:
    """merging identical or proportional rows changes nothing"""
    counts, origins = _split(subject.counts)
    yield from same_map(subject, analysed(subject, counts), rows=origins)


def _split(counts: Array) -> tuple[Array, Array]:
    """Four times the table, with its first row cut in halves and its last in 1 : 3 parts."""
    last = len(counts) - 1
    origins = np.array([*range(last + 1), 0, last])
    quarters = np.array([2, *[4] * (last - 1), 1, 2, 3], dtype=object)
    return counts[origins] * quarters[:, None], origins


def permutation(subject: Subject) -> Equations:
    """the order of rows and columns does not matter"""
    rows, columns = (np.roll(np.arange(size), 1) for size in subject.counts.shape)
    yield from same_map(
        subject, analysed(subject, subject.counts[np.ix_(rows, columns)]), rows, columns
    )


def transposition(subject: Subject) -> Equations:
    """transposing the table swaps rows and columns"""
    yield from same_map(subject, analysed(subject, subject.counts.T), transposed=True)


def scaling(subject: Subject) -> Equations:
    """scaling the table scales χ², and leaves the map"""
    other = analysed(subject, subject.counts * 7)
    yield other.chi2, other.total * subject.result.total_inertia
    yield from same_map(subject, other)


def supplementary(subject: Subject) -> Equations:
    """a supplementary copy of a point lands on that point"""
    n, p = subject.counts.shape
    extra = {"supplementary_rows": range(n, 2 * n), "supplementary_columns": range(p, 2 * p)}
    other = analysed(subject, np.tile(subject.counts, (2, 2)), **extra)
    yield from same_map(subject, other)
    for side, active, copies in (
        (subject.rows, other.rows, other.supplementary_rows),
        (subject.columns, other.columns, other.supplementary_columns),
    ):
        scale, sigma = subject.top / side.roots, subject.real(other.singular_values)
        yield copies.profiles, side.cloud.profiles
        yield copies.squared_distances, side.cloud.squared_distances, scale[:, 0] ** 2
        # A projection on a small axis takes in the error of the large ones.
        yield copies.principal, active.principal, scale * subject.top / sigma
        yield copies.standard, active.standard, scale * subject.top / sigma**2


def analysed(subject: Subject, table: Array, **options: Any) -> Result:
    return subject.again(table, axes=compared_axes(subject), **options)


def compared_axes(subject: Subject) -> int | None:
    ties = _axes_that_may_mix(subject)
    return ties[-1].stop if ties else None


def same_map(
    subject: Subject,
    other: Result,
    rows: Array | slice = SAME,
    columns: Array | slice = SAME,
    transposed: bool = False,
) -> Equations:
    """`other` has the same axes, up to signs and the basis of a tie, and the same points.

    `rows` and `columns` say which of our points each of its points is.
    """
    sigma = subject.real(other.singular_values)
    yield other.total_inertia, subject.result.total_inertia
    if subject.is_exact:
        yield other.rank == subject.result.rank
    pairs = list(zip_longest(subject.sigma[: compared_axes(subject)], sigma, fillvalue=0))
    for ours, theirs in pairs if subject.has_all_axes else pairs[: len(subject.sigma)]:
        yield ours, theirs, subject.top

    clouds = (other.columns, other.rows) if transposed else (other.rows, other.columns)
    a, b = [], []
    for own, origins, cloud in zip(
        (subject.rows, subject.columns), (rows, columns), clouds, strict=True
    ):
        side = RealCloud(subject, cloud)
        distances = own.cloud.squared_distances.to_numpy()[origins]
        yield cloud.squared_distances, distances, subject.top**2 / side.masses[:, 0]
        a.append(side.roots * own.standard[origins, : compared_axes(subject)])
        b.append(side.roots * side.standard)
    # Rows and columns stacked, so that an axis flipped for one side alone shows.
    ours, theirs = np.vstack(a), np.vstack(b)
    for axes in _axes_that_may_mix(subject):
        cosines, values = theirs[:, axes].T @ ours[:, axes] / 2, subject.sigma[axes]
        yield cosines * values, sigma[axes, None] * cosines, subject.top
        yield theirs[:, axes] @ (cosines * values), ours[:, axes] * values, subject.top


def _axes_that_may_mix(subject: Subject) -> list[slice]:
    """Those of each tie, kept or not; or in floats, where any two may mix a little, all."""
    if not subject.is_exact:
        return [SAME]
    sizes = subject.result.multiplicities.to_numpy()
    starts = [tie.start for tie in subject.result.ties if tie.start < MOST_EXACT_AXES]
    return [slice(start, start + int(sizes[start])) for start in starts]
