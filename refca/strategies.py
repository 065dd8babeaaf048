"""Hypothesis strategies that build each hard family of tables, and of surveys, on purpose.

A table is nested lists of ints or short floats, with at least two rows and two columns, none
empty. Tables shrink towards small ones of small counts, and surveys towards small sizes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from refca.tables import recipes
from refca.tables.entries import Array
from refca.tables.survey import Category

Rows = list[list[int | float]]


@dataclass(frozen=True)
class _Drawn:
    """A source of random choices that Hypothesis makes, and so can shrink."""

    draw: st.DrawFn

    def randint(self, low: int, high: int, shape: tuple[int, ...], /) -> Array:
        entries = [self.draw(st.integers(low, high - 1)) for _ in range(prod(shape))]
        return np.reshape(entries, shape)

    def permutation(self, count: int, /) -> Array:
        return np.array(self.draw(st.permutations(range(count))))


def _family(recipe: Callable[[recipes.Chance], Array]) -> Callable[[], st.SearchStrategy[Rows]]:
    """The strategy for the tables of a recipe, with the recipe's name and docstring."""

    def table(draw: st.DrawFn) -> Rows:
        rows: Rows = recipe(_Drawn(draw)).tolist()
        return rows

    table.__name__, table.__doc__ = recipe.__name__, recipe.__doc__
    return st.composite(table)


ordinary = _family(recipes.ordinary)
tied = _family(recipes.tied)
nearly_tied = _family(recipes.nearly_tied)
disconnected = _family(recipes.disconnected)
low_rank = _family(recipes.low_rank)
independent = _family(recipes.independent)
nearly_independent = _family(recipes.nearly_independent)
with_centroid = _family(recipes.with_centroid)
uneven_masses = _family(recipes.uneven_masses)
huge = _family(recipes.huge)
decimal = _family(recipes.decimal)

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
        frame["S"] = recipes.integers(_Drawn(draw), 1, 3, size).tolist()
        numbers = recipes.integers(_Drawn(draw), -9, 9, size - 2)
        frame["X"] = [-2.5, 3, *(x if x % 4 else None for x in numbers)]
        options |= {"supplementary_variables": ["S"], "supplementary_numbers": ["X"]}
        options["supplementary_rows"] = range(max(size - 1, 2), size)
    return {"frame": frame, **options}
