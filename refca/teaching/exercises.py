"""Tables whose whole analysis can be done on paper.

The margins are drawn first, then axes: small whole scores y for the columns, orthogonal under their
masses. A table with those margins has those axes when the rows' scores are uncorrelated too, that
is when Σᵢ (kᵢ·y)(kᵢ·y′)/rᵢ = 0 for every two axes. Its eigenvalues are then rational. A
multiple of the table has the same ones, and is taken so that the χ² test applies and rejects.

Scaling, reordering or transposing a table changes neither its masses nor its eigenvalues. So the
masses of a shape are dealt into hands, and each hand gives a fixed sequence of tables in which no
two share both. Seed k takes table k // h of hand k % h, with h hands, and so differs from others.
"""

import math
import random
import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, islice, product
from numbers import Integral

import numpy as np
from numpy.random import RandomState  # whose stream, unlike Generator's, never changes

from refca.analysis import analyze
from refca.errors import InputError, LimitError, option, require_whole
from refca.language.notes import Note
from refca.reading.margins import cleaned
from refca.reading.options import Options
from refca.tables.entries import Array
from refca.tables.table import Table

LONG_SIDE, SHORT_SIDE = 6, 4
MAX_COUNT = 99
LEAST_EXPECTED, LEVEL = 5, 0.01  # of the χ² test, which is to reject with room to spare
# The largest denominators: of the eigenvalues, of the expected counts, and of any other figure.
MAX_DENOMINATOR, IN_EXPECTED, IN_OTHERS = 50, 4, 300
OF_EACH_POINT = "profiles", "squared_distances", "contributions", "cos2"
# By the number of columns: the more there are, the simpler the margins and the axes must be.
LARGEST_WEIGHT = {2: 7, 3: 4, 4: 3}
LARGEST_SCORE = {2: 8, 3: 4, 4: 2}
HANDS = {2: 10, 3: 10, 4: 3}  # with 4 columns, few masses give a table: a hand needs many
# How many tables a shape has, up to 4 × 3 and beyond. Every hand is known to give its share.
SMALL_SHAPE_TABLES, LARGE_SHAPE_TABLES = 100, 30
QUICK_SEEDS = 9  # a seed's table comes only after all the earlier tables of its hand

type Weights = tuple[int, ...]  # whole numbers, in the ratios of the masses of one side


def exercise(
    rows: int | Sequence[str] = 3, columns: int | Sequence[str] = 3, seed: int | None = None
) -> Table:
    """Draw a table of small counts whose eigenvalues are distinct, non-zero, simple fractions.

    Args:
        rows: the number of rows, or their labels. A table is at most 6 × 4 or 4 × 6.
        columns: the number of columns, or their labels.
        seed: the same seed gives the same table. With none, a seed is drawn. No two seeds from 0
            to one less than the shape's number of tables give the same table, even scaled,
            reordered or transposed. Any other seed is taken modulo that number, with a warning.

    Returns:
        A `Table` that can be analysed on paper, and that `analyze` and `explain` take.

    Raises:
        InputError: if the labels or the seed are bad, or, as a `LimitError`, the shape too large.

    >>> table = exercise(["Lille", "Nice", "Brest"], 3, seed=2)
    >>> analyze(table).eigenvalues.tolist()
    [Fraction(4, 27), Fraction(1, 27)]
    """
    labels = _labels(rows, "rows", "A"), _labels(columns, "columns", "B")
    n, p = map(len, labels)
    count = number_of_tables(n, p)
    if not isinstance(seed, Integral | None):
        raise InputError(f"{option('seed')} takes a whole number, not {seed!r}")
    seed = any_seed(n, p) if seed is None else int(seed)
    if not 0 <= seed < count:
        warnings.warn(Note("seed_repeats", count=count, seed=seed % count), stacklevel=2)
    place, hand = divmod(seed % count, HANDS[min(n, p)])
    return Table.of(next(islice(_sequence(n, p, hand), place, None)), *labels)


def variants(rows: int | Sequence[str], columns: int | Sequence[str], count: int) -> list[Table]:
    """The exercises of the seeds from 0 to `count` − 1, drawn faster than one by one."""
    labels = _labels(rows, "rows", "A"), _labels(columns, "columns", "B")
    n, p = map(len, labels)
    require_whole(option("variants"), count, 1)
    if count > (most := number_of_tables(n, p)):
        raise LimitError(f"refca has only {most} different exercises of {n} × {p}")
    sequences = [_sequence(n, p, hand) for hand in range(HANDS[min(n, p)])]
    return [Table.of(next(sequences[seed % len(sequences)]), *labels) for seed in range(count)]


def any_seed(rows: int, columns: int) -> int:
    """A seed at random. From 4 × 4 up it is an early one, since the later ones take seconds."""
    count = number_of_tables(rows, columns)
    return random.randrange(count if min(rows, columns) < SHORT_SIDE else QUICK_SEEDS)


def number_of_tables(rows: int, columns: int) -> int:
    """How many different exercises refca has of a shape."""
    if max(rows, columns) > LONG_SIDE or min(rows, columns) > SHORT_SIDE:
        raise LimitError(
            f"an exercise is at most {LONG_SIDE} × {SHORT_SIDE} or {SHORT_SIDE} × {LONG_SIDE}"
        )
    return (
        SMALL_SHAPE_TABLES
        if max(rows, columns) <= 4 and rows * columns <= 12
        else LARGE_SHAPE_TABLES
    )


def _labels(given: int | Sequence[str], side: str, letter: str) -> list[str]:
    if isinstance(given, list | tuple):
        labels = [str(label).strip() for label in given]
        if len(set(labels) - {""}) < max(len(labels), 2):
            raise InputError(
                f"{option(side)} needs 2 labels or more, which differ and are not blank"
            )
        return labels
    require_whole(side, given, 2)
    assert isinstance(given, Integral)
    return [f"{letter}{k + 1}" for k in range(min(int(given), 1000))]


def _sequence(rows: int, columns: int, hand: int) -> Iterator[Array]:
    """The good tables of one hand, of which no two have the same masses and eigenvalues."""
    n, p = max(rows, columns), min(rows, columns)
    draw, dealt, seen = RandomState([n, p, hand]), _weights(n, p)[hand :: HANDS[p]], set()
    while True:
        weights = dealt[draw.randint(len(dealt))]
        for table, eigenvalues in _candidates(*_margins(*weights, draw), draw):
            if (weights, eigenvalues) not in seen and _is_good(table):
                seen.add((weights, eigenvalues))
                yield table.T if rows < columns else table


@cache
def _weights(n: int, p: int) -> list[tuple[Weights, Weights]]:
    """Masses of the rows and columns in simple ratios. No pair is another reordered or swapped."""

    def ratios(size: int, most: int) -> list[Weights]:
        rising = combinations_with_replacement(range(1, most + 1), size)
        return [each for each in rising if math.gcd(*each) == 1 and each[-1] > 1]

    pairs = product(ratios(n, LARGEST_WEIGHT[p]), ratios(p, LARGEST_WEIGHT[p] + 1))
    return list({frozenset(pair): pair for pair in pairs if _totals(*pair)}.values())


def _totals(r: Weights, c: Weights) -> list[int]:
    """The small grand totals with which these weights give whole margins, none of them tiny."""
    n, p, step = len(r), len(c), math.lcm(sum(r), sum(c))
    return [
        total
        for total in range(step, max(6 * n * p, 80) + 1, step)
        if total >= 3 * n * p and total * r[0] > p * sum(r) and total * c[0] > n * sum(c)
    ]


def _margins(r: Weights, c: Weights, draw: RandomState) -> tuple[Array, Array]:
    """Row and column totals in the ratios of these weights, in a random order."""
    total = draw.choice(_totals(r, c))
    return draw.permutation(r) * total // sum(r), draw.permutation(c) * total // sum(c)


def _candidates(r: Array, c: Array, draw: RandomState) -> Iterator[tuple[Array, frozenset[float]]]:
    """Multiples of tables with these margins, and their eigenvalues, which look simple."""
    from scipy.special import chdtri

    if (axes := _axes(c, draw)) is None:
        return
    critical = chdtri((len(r) - 1) * (len(c) - 1), LEVEL)
    tables = draw.permutation(_tables(r, c, axes, draw))
    spectra = ((tables @ axes.T) ** 2 / r[:, None]).sum(axis=1) / (axes**2 @ c)
    is_simple = (_are_simple(spectra, MAX_DENOMINATOR) & (spectra > 0)).all(axis=1)
    for table, eigenvalues in zip(tables[is_simple], spectra[is_simple], strict=True):
        if _has_simple_matrices(table):
            chi2 = eigenvalues.sum() * r.sum()
            least = max(critical / chi2, LEAST_EXPECTED * r.sum() / (r.min() * c.min()))
            for factor in math.ceil(least - 1e-9) + np.arange(3):
                if _are_simple(factor * np.outer(r, c) / r.sum(), IN_EXPECTED).all():
                    yield factor * table, frozenset(eigenvalues.round(9))


def _has_simple_matrices(table: Array) -> bool:
    """Whether S and T hold simple fractions. This float test turns most tables away quickly."""
    rows, columns = table / table.sum(axis=1, keepdims=True), table / table.sum(axis=0)
    return all(_are_simple(each, IN_OTHERS).all() for each in (rows.T @ columns, columns @ rows.T))


def _are_simple(values: Array, largest_denominator: int) -> Array:
    """For each float, whether it is nearly a fraction with a denominator up to the largest."""
    multiples = values[..., None] * np.arange(1, largest_denominator + 1)
    return np.any(abs(multiples - multiples.round()) < 1e-9, axis=-1)


def _axes(c: Array, draw: RandomState) -> Array | None:
    """Small whole vectors, orthogonal under `c` to the constant and to each other, if any are."""
    p, most = len(c), LARGEST_SCORE[len(c)]
    scores = np.indices([2 * most + 1] * p).reshape(p, -1).T - most
    scores = scores[scores.any(axis=1)]
    axes = [np.ones(p, dtype=int)]
    while len(axes) < p:
        scores = scores[scores @ (c * axes[-1]) == 0]
        if not len(scores):
            return None
        axes.append(scores[draw.randint(len(scores))])
    return np.array(axes[1:])


def _tables(r: Array, c: Array, axes: Array, draw: RandomState) -> Array:
    """Tables with these margins and axes and no zero, by matching top halves with bottom halves.

    Each condition is a sum over the rows, and so is a random combination of them all: a row's key.
    """
    n, p = len(r), len(c)
    first, second = np.triu_indices(p - 1, 1)
    mix = draw.randint(2**31, size=p + len(first), dtype=np.int64)
    halves = 5 * 8**p  # how many top halves, and bottom halves, are drawn so that some match
    rows, keys = [], []
    for total in r:
        drawn = draw.multinomial(total, c / c.sum(), 8 * 3**p)
        drawn = drawn[drawn.all(axis=1)]
        choices = drawn[np.unique(drawn @ mix[:p], return_index=True)[1]]
        scores = choices @ axes.T
        crossed = scores[:, first] * scores[:, second] * (math.lcm(*r) // total)
        chosen = draw.randint(len(choices), size=halves)
        rows.append(choices.take(chosen, axis=0))
        keys.append((np.hstack([choices, crossed]) @ mix)[chosen])
    top, bottom = np.sum(keys[: n // 2], axis=0), np.sum(keys[n // 2 :], axis=0)
    _, above, below = np.intersect1d(top, c @ mix[:p] - bottom, return_indices=True)
    return np.stack([row[above if i < n // 2 else below] for i, row in enumerate(rows)], axis=1)


def _is_good(table: Array) -> bool:
    return _looks_natural(table) and _has_simple_figures(table) and _has_no_sum(table)


def _has_no_sum(table: Array) -> bool:
    """Whether the reader would take the table as it is, and say nothing."""
    try:
        return not cleaned(Table.of(table), Options()).notes
    except InputError:
        return False


def _looks_natural(table: Array) -> bool:
    """Small counts, no symmetry, no two rows or columns alike, and none that passes for a total."""
    return bool(
        table.max() <= MAX_COUNT
        and not np.array_equal(table, table.T)
        and not any((side[-1] == side[:-1].sum(axis=0)).mean() > 0.5 for side in (table, table.T))
        and not any(
            sorted(a) == sorted(b) or np.array_equal(a * b.sum(), b * a.sum())
            for side in (table, table.T)
            for a, b in combinations(side, 2)
        )
    )


def _has_simple_figures(table: Array) -> bool:
    """Whether the exact back-end finds distinct eigenvalues, and small denominators throughout."""
    result = analyze(table)
    others = ["total_inertia", "cells.chi2_terms", "centred_matrix"]
    others += [f"{side}.{name}" for name in OF_EACH_POINT for side in ("rows", "columns")]
    limits = {"cells.expected": IN_EXPECTED, "eigenvalues": MAX_DENOMINATOR}
    limits |= dict.fromkeys(others, IN_OTHERS)
    # One quantity at a time, since most tables fail on one of the first.
    are_simple = all(
        _has_denominators_up_to(result.method.by_path[path].of(result), largest)
        for path, largest in limits.items()
    )
    return are_simple and len(set(result.eigenvalues)) == min(table.shape) - 1


def _has_denominators_up_to(values: object, largest: int) -> bool:
    """Whether all the values are such fractions. The missing cos² of a centroid is not one."""
    return all(
        isinstance(x, Fraction) and x.denominator <= largest for x in np.asarray(values).flat
    )
