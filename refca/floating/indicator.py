"""The residuals of an indicator table and their cross-product, from the answers alone.

With p the share of each category and B the Burt table, ZᵀZ is (B/W − ppᵀ)/(Q√(ppᵀ)). And Z times a
vector only adds up one value for each of an individual's answers.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.sparse.linalg import LinearOperator

from refca.floating.residuals import Margin, Residuals
from refca.tables.entries import Array
from refca.tables.indicator import Indicator
from refca.tables.problem import Problem

MOST_COMBINATIONS = 256  # in a bundle, so that the table of two bundles stays in the cache
BAND = 16_384  # individuals at a time, for the same reason


@dataclass(frozen=True)
class Bundle:
    """A few neighbouring variables as one, whose categories are the combinations of theirs."""

    codes: Array  # each individual's combination
    categories: slice  # where the variables' categories lie among all the categories
    members: Array  # for each combination, 1 under each category that is in it


class Bundles:
    """A survey's variables in bundles, for speed: each bundle costs one pass over the data."""

    def __init__(self, answers: Indicator) -> None:
        self._weights = answers.weights.astype(float)
        self._size = answers.shape[1]
        self._all: list[Bundle] = []
        most, start = min(MOST_COMBINATIONS, math.isqrt(len(self._weights))), 0
        for variable in answers.variables:
            size = len(variable.categories)
            bundle = Bundle(
                variable.codes.astype(np.int16), slice(start, start + size), np.eye(size)
            )
            if self._all and len(self._all[-1].members) * size <= most:
                bundle = _joined(self._all.pop(), bundle)
            self._all.append(bundle)
            start += size

    @cached_property
    def burt(self) -> Array:
        burt = np.zeros((self._size, self._size))
        for bundle in self._all:
            weights = self._weighed(bundle.codes, len(bundle.members))
            burt[bundle.categories, bundle.categories] = bundle.members.T * weights @ bundle.members
        for first, second in combinations(self._all, 2):
            shape = len(first.members), len(second.members)
            pairs = np.multiply(first.codes, shape[1], dtype=np.intp) + second.codes
            crossed = first.members.T @ self._weighed(pairs, math.prod(shape)).reshape(shape)
            burt[first.categories, second.categories] = crossed @ second.members
        return np.triu(burt) + np.triu(burt, 1).T

    def sums_by_individual(self, values: Array) -> Array:
        """For each individual, the sum of the rows of its categories."""
        sums = np.empty((len(self._weights), values.shape[1]), order="F")
        tables = [bundle.members @ values[bundle.categories] for bundle in self._all]
        for start in range(0, len(sums), BAND):
            band = slice(start, start + BAND)
            pairs = zip(tables, self._all, strict=True)
            sums[band] = sum(table.take(bundle.codes[band], axis=0) for table, bundle in pairs)
        return sums

    def sums_by_category(self, values: Array) -> Array:
        """For each category, the sum of the rows of its individuals."""
        sums = np.empty((self._size, values.shape[1]))
        for bundle in self._all:
            for k, column in enumerate(values.T):
                by_combination = np.bincount(bundle.codes, column, len(bundle.members))
                sums[bundle.categories, k] = by_combination @ bundle.members
        return sums

    def _weighed(self, codes: Array, size: int) -> Array:
        """The weight of those who have each code."""
        return sum((np.bincount(codes, part, size) for part in self._parts), np.zeros(size))

    @cached_property
    def _parts(self) -> list[Array | None]:
        """The weights as a coarse part, which sums exactly, and a small remainder."""
        if (self._weights == 1).all():
            return [None]  # for which bincount just counts
        large = 2.0 ** math.ceil(math.log2(self._weights.sum()))
        coarse = (self._weights + large) - large
        return [part for part in (coarse, self._weights - coarse) if part.any()]


def _joined(first: Bundle, second: Bundle) -> Bundle:
    m, n = len(first.members), len(second.members)
    members = np.hstack([first.members.repeat(n, axis=0), np.tile(second.members, (m, 1))])
    categories = slice(first.categories.start, second.categories.stop)
    return Bundle(first.codes * np.int16(n) + second.codes, categories, members)


def indicator_residuals(problem: Problem, answers: Indicator) -> Residuals:
    bundles, questions, active = Bundles(answers), len(answers.variables), problem.columns
    weights, members = answers.weights.astype(float), bundles.burt.diagonal()
    total = weights.sum()
    rows = Margin.of(weights * questions, problem.rows)
    columns = Margin.of(members, active)

    shares, is_active = members / total, np.isin(np.arange(len(members)), active)
    others = _of_the_others(shares, answers.owners)  # 1 − p
    product = (bundles.burt / total - np.outer(shares, shares)) / np.sqrt(np.outer(shares, shares))
    np.fill_diagonal(product, others)
    product[others == 0] = product[:, others == 0] = 0  # a constant variable is at the centroid
    # What an answer adds to Q·d²: by its own category, and by the others of its variable.
    terms = is_active * others**2 / shares + _of_the_others(is_active * shares, answers.owners)
    distances = bundles.sums_by_individual(terms[:, None] / questions)[:, 0]

    row_roots, column_roots = np.sqrt(rows.masses)[:, None], np.sqrt(columns.masses)[:, None]

    def times(vectors: Array) -> Array:
        vectors = vectors.reshape(len(active), -1)
        standard = np.zeros((len(members), vectors.shape[1]))
        standard[active] = vectors / column_roots
        centre = (column_roots * vectors).sum(axis=0)
        images = bundles.sums_by_individual((standard - centre) / questions)
        images *= row_roots
        return images

    def transposed_times(vectors: Array) -> Array:
        weighted = vectors.reshape(len(weights), -1) * row_roots
        sums = bundles.sums_by_category(weighted)[active] / questions
        images: Array = sums / column_roots - column_roots * weighted.sum(axis=0)
        return images

    matrix = LinearOperator(
        problem.shape,
        times,
        rmatvec=transposed_times,
        matmat=times,
        rmatmat=transposed_times,
        dtype=float,
    )
    return Residuals(
        counts=None,
        unit=Fraction(1),
        total=total * questions,
        rows=rows,
        columns=columns,
        matrix=matrix,
        row_inertias=rows.masses * distances,
        column_inertias=others[active] / questions,
        product=product[np.ix_(active, active)] / questions,
    )


def _of_the_others(values: Array, owners: Array) -> Array:
    """For each category, the sum over the others of its variable, with nothing to cancel."""
    sums = []
    for own in np.split(values, np.flatnonzero(np.diff(owners)) + 1):
        before, after = np.cumsum([0, *own[:-1]]), np.cumsum([0, *own[:0:-1]])[::-1]
        sums.append(before + after)
    return np.concatenate(sums)
