"""Hypothesis strategies that build each hard family of tables, and of surveys, on purpose.

A table is nested lists of ints or short floats, with at least two rows and two columns, none
empty. They shrink towards small tables of small counts.
"""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from refca.tables.entries import Array

Rows = list[list[Any]]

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
    """A tie, split by one more count among up to 10³⁰."""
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


# Surveys. Each family gives the answers by variable, of which the first is not constant.

Answers = dict[str, list[Any]]


def _answers(draw: st.DrawFn, individuals: int, variables: int, categories: int = 4) -> Answers:
    codes = _integers(draw, individuals * variables, 0, categories - 1).reshape(variables, -1)
    codes[0, :2] = 0, 1
    return {"ABCDEFGH"[q]: ["abcdefgh"[code] for code in row] for q, row in enumerate(codes)}


@st.composite
def ordinary_answers(draw: st.DrawFn) -> Answers:
    """Variables whose categories share their names."""
    return _answers(draw, draw(st.integers(5, 14)), draw(st.integers(2, 4)))


@st.composite
def few_individuals(draw: st.DrawFn) -> Answers:
    """Fewer individuals than categories, which gives null axes and ties."""
    return _answers(draw, draw(st.integers(2, 4)), draw(st.integers(2, 5)))


@st.composite
def balanced(draw: st.DrawFn) -> Answers:
    """Every combination once, so that each λ is 1/Q; and maybe a few more individuals."""
    sizes = draw(st.lists(st.integers(2, 3), min_size=2, max_size=3))
    design = np.indices(sizes).reshape(len(sizes), -1)
    more = draw(st.lists(st.integers(0, design.shape[1] - 1), max_size=2))
    return {"ABC"[q]: [*row, *row[more]] for q, row in enumerate(design + 1)}


@st.composite
def redundant(draw: st.DrawFn) -> Answers:
    """With a copy of a variable, or a constant one."""
    answers = draw(ordinary_answers())
    return answers | {"Z": draw(st.sampled_from([answers["A"], ["z"] * len(answers["A"])]))}


@st.composite
def with_gaps(draw: st.DrawFn) -> Answers:
    """Some answers are missing."""
    answers = draw(ordinary_answers())
    return {name: [None if x == "d" else x for x in row] for name, row in answers.items()}


SURVEY_FAMILIES = ordinary_answers, few_individuals, balanced, redundant, with_gaps


@st.composite
def surveys(draw: st.DrawFn, family: Any = None) -> dict[str, Any]:
    """The arguments of `analyze_multiple`, with or without each of its features."""
    answers = draw((family or draw(st.sampled_from(SURVEY_FAMILIES)))())
    size = len(answers["A"])
    options: dict[str, Any] = {"variables": list(answers)}
    weights = draw(st.sampled_from([None, [0, 1, 2, 7], [0.1, 0.25, 1.5], [1, 10**6, 10**12]]))
    if weights:
        drawn = draw(st.lists(st.sampled_from(weights), min_size=size, max_size=size))
        options["weights"] = [weight or int(k < 2) for k, weight in enumerate(drawn)]
    if draw(st.booleans()):
        options |= {"exclude": [("B", answers["B"][0])], "missing": "passive"}
    if draw(st.booleans()):
        answers["S"] = _integers(draw, size, 1, 3).tolist()
        answers["X"] = [-2.5, 3, *(x if x % 4 else None for x in _integers(draw, size - 2, -9, 9))]
        options |= {"supplementary_variables": ["S"], "supplementary_numbers": ["X"]}
        options["supplementary_rows"] = range(max(size - 1, 2), size)
    return {"frame": answers, **options}
