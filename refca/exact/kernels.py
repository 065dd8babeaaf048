"""What replaces some of the formulas, and why. Tests hold each to its formula.

Given are `points`, the `WholePoints`; `axes`, the `Axes`; `enclosed_standard`, the standard
coordinates that those give; `known_inertias`, if finding the axes gives them too; and `negligible`,
the bound of A1.
"""

from typing import Any

import numpy as np
from flint import arb, fmpq

from refca.exact.arithmetic import (
    as_array,
    as_interval,
    as_matrix,
    quotients,
    without_negligible,
)
from refca.exact.axes import Axes
from refca.exact.whole_points import WholePoints, quotient_products
from refca.tables.entries import Array

# The table, in fractions.


def counts(points: WholePoints) -> Array:
    return quotients(points.dense.astype(object), points.denominator)


def totals(points: WholePoints) -> Array:
    return quotients(points.totals, points.denominator)


def total(points: WholePoints) -> fmpq:
    return fmpq(points.grand_total, points.denominator)


def centroid(points: WholePoints) -> Array:
    return quotients(points.column_totals, points.grand_total)


# A long sum of fractions reduces each partial sum. These add whole numbers, and divide once.


def squared_distances(points: WholePoints, known_inertias: Array | None) -> Any:
    if known_inertias is not None:
        return known_inertias * quotients(points.grand_total, points.totals)
    distances = np.empty(len(points), dtype=object)
    ones = np.ones((len(points.column_totals), 1), dtype=object)
    for band in points.bands():
        deviations = points.take(band).deviations().astype(object)
        sums, below = quotient_products(deviations.T**2, points.column_totals, ones)
        distances[band] = quotients(
            sums[:, 0], below * points.grand_total * points.totals[band] ** 2
        )
    return distances


def pairwise_squared_distances(points: WholePoints) -> Array:
    """‖x − y‖² = ‖x‖² + ‖y‖² − 2x·y, which is harmless in exact arithmetic."""
    products, below = quotient_products(points.dense.T, points.column_totals, points.dense.T)
    inner = quotients(products * points.grand_total, below * np.outer(points.totals, points.totals))
    return np.asarray(inner.diagonal()[:, None] + inner.diagonal() - 2 * inner)


def direct_matrix(points: WholePoints) -> Array:
    products, below = quotient_products(points.dense, points.totals, points.dense)
    return quotients(products, below * points.column_totals)


def chi2(total: fmpq, shorter_inertias: Array) -> Any:
    """T2, on the side that has the fewer points."""
    return total * shorter_inertias.sum()


# The axes.


def eigenvalues(axes: Axes) -> Array:
    return axes.eigenvalues


def standard(enclosed_standard: Array, axes: Axes, negligible: arb) -> Array:
    """The basis of an irrational tie has zeros of its own, which are not proven (A1)."""
    is_tied = np.array([multiplicity > 1 for multiplicity in axes.multiplicities], dtype=bool)
    coordinates = enclosed_standard.copy()
    coordinates[:, is_tied] = without_negligible(coordinates[:, is_tied], negligible)
    return coordinates


def reconstitution(
    counts: Array,
    expected: Array,
    enclosed_standard: Array,
    other_standard: Array,
    singular_values: Array,
    eigenvalues: Array,
    rank: int,
    negligible: arb,
    count: int,
) -> Array:
    """The rational axes give fractions. So do all the axes together, though each term may not."""
    if count == rank:
        return counts
    is_rational = np.array([isinstance(value, fmpq) for value in eigenvalues[:count]], dtype=bool)
    rows, columns = (enclosed_standard * singular_values)[:, :count], other_standard[:, :count]
    ratios = fmpq(1) + rows[:, is_rational] @ columns[:, is_rational].T
    if not is_rational.all():
        intervals = np.frompyfunc(as_interval, 1, 1)
        left, right = (as_matrix(intervals(each[:, ~is_rational])) for each in (rows, columns))
        terms = as_array(left * right.transpose())
        is_zero = np.asarray(np.frompyfunc(arb.is_zero, 1, 1)(terms), dtype=bool)
        ratios = without_negligible(np.where(is_zero, ratios, ratios + terms), negligible)
    return np.asarray(expected * ratios)
