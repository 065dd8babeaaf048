"""Hypothesis strategies that build each hard family of tables, and of surveys, on purpose.

A table is nested lists of ints or short floats, with at least two rows and two columns, none
empty. Tables shrink towards small ones of small counts, and surveys towards small sizes.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from refca.tables.entries import Array
from refca.tables.survey import Category

Rows = list[list[int | float]]

_SIZES = st.integers(2, 6)


def _integers(draw: st.DrawFn, count: int, low: int, high: int) -> Array:
    entries = st.lists(st.integers(low, high), min_size=count, max_size=count)
    return np.array(draw(entries), dtype=object)


def _counts(draw: st.DrawFn, n: int, p: int, high: int = 30) -> Array:
    counts = _integers(draw, n * p, 0, high).reshape(n, p)
    for k in range(max(n, p)):  # a wrapped diagonal of positive cells leaves no line empty
        counts[k % n, k % p] += 1
    return counts


def _rows(counts: Array) -> Rows:
    rows: Rows = counts.tolist()
    return rows


@st.composite
def ordinary(draw: st.DrawFn) -> Rows:
    """Small counts, with zero cells."""
    return _rows(_counts(draw, draw(_SIZES), draw(_SIZES)))


@st.composite
def tied(draw: st.DrawFn) -> Rows:
    """Circulant tables, whose eigenvalues come in pairs, and Kronecker squares."""
    if draw(st.booleans()):
        factor = _counts(draw, draw(st.integers(2, 3)), draw(st.integers(2, 3)), high=6)
        return _rows(np.kron(factor, factor))
    first = _integers(draw, draw(st.integers(3, 7)), 0, 9)
    first[0] += 1
    return [np.roll(first, shift).tolist() for shift in range(len(first))]


@st.composite
def nearly_tied(draw: st.DrawFn) -> Rows:
    """A table with tied eigenvalues, split by one more count among up to 10³⁰."""
    counts = np.array(draw(tied()), dtype=object) * 10 ** draw(st.integers(1, 30))
    counts[0, 0] += 1
    return _rows(counts)


@st.composite
def disconnected(draw: st.DrawFn) -> Rows:
    """Blocks that share no row or column, shuffled."""
    side = st.integers(1, 3)
    shapes = draw(st.lists(st.tuples(side, side), min_size=2, max_size=4))
    counts = np.zeros(np.sum(shapes, axis=0), dtype=object)
    i = j = 0
    for n, p in shapes:
        counts[i : i + n, j : j + p] = _counts(draw, n, p)
        i, j = i + n, j + p
    return _rows(counts[np.ix_(draw(st.permutations(range(i))), draw(st.permutations(range(j))))])


@st.composite
def low_rank(draw: st.DrawFn) -> Rows:
    """A product of two thinner tables, which has null axes."""
    inner = draw(st.integers(2, 3))
    n, p = (draw(st.integers(inner + 1, 6)) for _ in range(2))
    return _rows(_counts(draw, n, inner, high=5) @ _counts(draw, inner, p, high=5))


@st.composite
def independent(draw: st.DrawFn) -> Rows:
    """An outer product, which has no axis."""
    return _rows(np.outer(*(_integers(draw, draw(_SIZES), 1, 12) for _ in range(2))))


@st.composite
def nearly_independent(draw: st.DrawFn) -> Rows:
    """A few counts on top of up to 10¹² times an outer product."""
    counts = np.array(draw(independent()), dtype=object) * 10 ** draw(st.integers(2, 12))
    return _rows(counts + _counts(draw, *counts.shape))


@st.composite
def with_centroid(draw: st.DrawFn) -> Rows:
    """The last row is the sum of the others, and so lies at the centroid."""
    rows = draw(ordinary())
    return [*rows, [sum(column) for column in zip(*rows, strict=True)]]


@st.composite
def uneven_masses(draw: st.DrawFn) -> Rows:
    """Rows, and maybe columns too, whose masses span up to 10¹²."""
    n, p = draw(_SIZES), draw(_SIZES)
    rows, columns = _integers(draw, n, 0, 12), _integers(draw, p, 0, draw(st.sampled_from([0, 12])))
    return _rows((_counts(draw, n, p) + 1) * np.outer(10**rows, 10**columns))


@st.composite
def huge(draw: st.DrawFn) -> Rows:
    """Counts whose sums or products pass 2³¹ or 2⁶³."""
    counts = np.array(draw(ordinary()), dtype=object)
    return _rows((counts << draw(st.integers(12, 80))) + _counts(draw, *counts.shape))


@st.composite
def decimal(draw: st.DrawFn) -> Rows:
    """Entries such as 0.1 that no float holds, down to tiny ones."""
    rows, places = draw(ordinary() | independent() | tied()), draw(st.integers(1, 30))
    return [[float(f"{count}e-{places}") for count in row] for row in rows]


FAMILIES = (
    *(ordinary, tied, nearly_tied, disconnected, low_rank, independent, nearly_independent),
    *(with_centroid, uneven_masses, huge, decimal),
)


def tables() -> st.SearchStrategy[Rows]:
    """A table of any family."""
    return st.one_of([family() for family in FAMILIES])


@st.composite
def subsets(draw: st.DrawFn) -> dict[str, Any]:
    """The arguments of `analyze` for a subset of a table of any family."""
    table = draw(tables())
    rows, columns = (
        draw(st.none() | st.lists(st.integers(0, size - 1), min_size=1, unique=True))
        for size in (len(table), len(table[0]))
    )
    every = range(len(table[0])) if rows is None else None
    return {"data": table, "subset_rows": rows, "subset_columns": columns or every}


# Surveys

Records = list[list[Category]]  # for each individual, an answer to each variable
LETTERS = "abcde"  # the categories of every variable, so that their names are shared


@st.composite
def answers(
    draw: st.DrawFn, individuals: tuple[int, int], variables: tuple[int, int], gaps: bool = False
) -> Records:
    """Random answers, with each size drawn between two bounds. With `gaps`, some are missing."""
    generator = np.random.RandomState(draw(st.integers(0, 2**32 - 1)))
    size = draw(st.integers(*individuals))
    columns = []
    for _ in range(draw(st.integers(*variables))):
        categories: list[Category] = list(LETTERS[: generator.randint(2, 5)])
        if gaps:
            categories.append(None)
        columns.append([categories[k] for k in generator.randint(len(categories), size=size)])
    return list(map(list, zip(*columns, strict=True)))


def ordinary_answers() -> st.SearchStrategy[Records]:
    """A small survey in which every individual answers every question."""
    return answers(individuals=(5, 20), variables=(2, 5))


def with_gaps() -> st.SearchStrategy[Records]:
    """A small survey in which some answers are missing."""
    return answers(individuals=(6, 20), variables=(2, 4), gaps=True)


def few_individuals() -> st.SearchStrategy[Records]:
    """Fewer individuals than categories, which gives null axes and ties."""
    return answers(individuals=(2, 6), variables=(3, 7))


@st.composite
def balanced(draw: st.DrawFn) -> Records:
    """Every combination of answers once, so that each λ is 1/Q; and maybe a few of them again."""
    sizes = draw(st.lists(st.integers(2, 3), min_size=2, max_size=3))
    every: Records = list(map(list, product(*(LETTERS[:size] for size in sizes))))
    return draw(st.permutations(every)) + draw(st.lists(st.sampled_from(every), max_size=3))


@st.composite
def with_repeated_variable(draw: st.DrawFn) -> Records:
    """The first variable comes twice, which gives null axes."""
    records = draw(answers(individuals=(5, 15), variables=(1, 3)))
    return [[*record, record[0]] for record in records]


@st.composite
def with_constant_variable(draw: st.DrawFn) -> Records:
    """Every individual gives the same answer to the last variable."""
    return [[*record, "a"] for record in draw(ordinary_answers())]


def redundant() -> st.SearchStrategy[Records]:
    """A survey with a variable that adds nothing: a repeated one, or a constant one."""
    return with_repeated_variable() | with_constant_variable()


@st.composite
def disconnected_answers(draw: st.DrawFn) -> Records:
    """A few individuals share no category with the others, which gives an eigenvalue of 1."""
    records = draw(ordinary_answers())
    return records + [["z"] * len(records[0])] * draw(st.integers(1, 3))


SURVEY_FAMILIES = ordinary_answers, few_individuals, balanced, redundant, with_gaps


@st.composite
def surveys(
    draw: st.DrawFn, family: Callable[[], st.SearchStrategy[Records]] | None = None
) -> dict[str, Any]:
    """The arguments of `analyze_multiple`, with or without each of its features."""
    records = draw((family or draw(st.sampled_from(SURVEY_FAMILIES)))())
    # Two individuals who differ on A go first. They stay active, so that the survey has an axis.
    by_answer = {record[0]: k for k, record in enumerate(records) if record[0] is not None}
    assume(len(by_answer) > 1)
    first = list(by_answer.values())[:2]
    order = first + [k for k in range(len(records)) if k not in first]
    frame: dict[str, list[object]] = {
        chr(ord("A") + q): [records[k][q] for k in order] for q in range(len(records[0]))
    }
    size = len(records)
    # Every line is an individual, even one whose answers are so rare that it looks like a footer.
    options: dict[str, object] = {"variables": list(frame), "keep_lines": True}
    weights = draw(st.sampled_from([None, [0, 1, 2, 7], [0.1, 0.25, 1.5], [1, 10**6, 10**12]]))
    if weights:
        drawn = draw(st.lists(st.sampled_from(weights), min_size=size, max_size=size))
        options["weights"] = [weight or int(k < 2) for k, weight in enumerate(drawn)]
    if draw(st.booleans()):
        options |= {"exclude": [("B", frame["B"][0])], "missing": "passive"}
    if draw(st.booleans()):
        frame["S"] = _integers(draw, size, 1, 3).tolist()
        frame["X"] = [-2.5, 3, *(x if x % 4 else None for x in _integers(draw, size - 2, -9, 9))]
        options |= {"supplementary_variables": ["S"], "supplementary_numbers": ["X"]}
        options["supplementary_rows"] = range(max(size - 1, 2), size)
    return {"frame": frame, **options}
