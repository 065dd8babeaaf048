"""For each family of the suite, a function that draws a request.

Every draw comes from a `RandomState`, whose streams numpy keeps the same in each release. The
strategies of `refca.strategies` would not do: what Hypothesis draws from a seed depends on its
version, and on the constants in the source files that happen to be imported.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from string import ascii_lowercase

import numpy as np
from numpy.random import RandomState

from refca.checking.suite.requests import (
    Request,
    data_of,
    plain_request,
    records_request,
    subset_request,
)
from refca.errors import InputError
from refca.results.quantities import SIDES
from refca.tables import recipes
from refca.tables.entries import Array
from refca.tables.recipes import between, integers, one_of
from refca.tables.survey import Category

type Family = Callable[[RandomState], Request]  # raises InputError if nothing is left to analyse
type Bounds = tuple[int, int]  # the lowest value and the highest


# Requests of simple CA


def _tied_or_nearly(random: RandomState) -> Array:
    return recipes.nearly_tied(random) if random.randint(2) else recipes.tied(random)


def _plain(table: Callable[[RandomState], Array]) -> Family:
    return lambda random: plain_request("", table(random).tolist())


def _noise(one_side: Bounds, other_side: Bounds, random: RandomState) -> Request:
    """A table with many close eigenvalues, of which only the first few are asked for."""
    table = integers(random, 1, 15, between(random, *one_side), between(random, *other_side))
    axes = between(random, 1, min(3, min(table.shape) - 2))
    return plain_request("", one_of(random, [table, table.T]).tolist(), axes)


def _sparse(random: RandomState) -> Request:
    """A table with few counts, whose eigenvalues are close and large."""
    n, p = integers(random, 25, 45, 2)
    table = recipes.filled(random, n, p, high=0) + (random.randint(5, size=(n, p)) == 0)
    return plain_request("", table.tolist(), 2)


def _supplementary(random: RandomState) -> Request:
    """A table with one or two supplementary points."""
    table = one_of(random, [recipes.ordinary, recipes.tied, recipes.low_rank])(random)
    row_count, column_count = one_of(random, [(1, 0), (0, 1), (2, 0), (0, 2), (1, 1)])

    def points(count: int, size: int) -> list[list[int]]:
        drawn = integers(random, 0, 9, count, size)
        drawn[:, random.randint(size)] += 1  # so that no point is empty
        return list(drawn.tolist())

    rows, columns = points(row_count, len(table.T)), points(column_count, len(table))
    return plain_request("", table.tolist(), None, rows, columns)


def _empty(random: RandomState) -> Request:
    table = recipes.ordinary(random)
    for side in one_of(random, [[0], [1], [0, 1]]):
        table = np.insert(table, between(random, 0, table.shape[side]), 0, side)
    return plain_request("", table.tolist())


def _negative(random: RandomState) -> Request:
    """A negative entry, in the table or in a supplementary point."""
    request = one_of(random, [_plain(recipes.ordinary), _supplementary])(random)
    points = request["supplementary_rows"] + request["supplementary_columns"]
    line = one_of(random, points or request["table"])
    line[random.randint(len(line))] = one_of(random, [-1, -7, -0.5, -1e-9])
    return request


_OF_TABLES: dict[str, Family] = {
    "counts": _plain(recipes.ordinary),
    "flat": partial(_noise, (30, 120), (20, 50)),
    "supplementary": _supplementary,
    "axes": partial(_noise, (3, 10), (3, 10)),
    "empty": _empty,
    "negative": _negative,
    "ties": _plain(_tied_or_nearly),
    "blocks": _plain(recipes.disconnected),
    "rank": _plain(recipes.low_rank),
    "independent": _plain(recipes.independent),
    "centroid": _plain(recipes.with_centroid),
    "near-independence": _plain(recipes.nearly_independent),
    "small-axis": _plain(recipes.small_axis),
    "masses": _plain(recipes.uneven_masses),
    "large": _plain(recipes.huge),
    "tiny": _plain(recipes.decimal),
    "sparse": _sparse,
    "long": partial(_noise, (1001, 1500), (20, 40)),
    "square": partial(_noise, (501, 520), (501, 520)),
}


# Subsets


def _subset(family: Family, random: RandomState) -> Request:
    """A table of the family, with some rows or columns left out of the subset."""
    whole = family(random)
    positions = [random.permutation(size) for size in np.shape(whole["table"])]
    for side in one_of(random, [[1], [0], [0, 1]]):
        size = len(positions[side])
        positions[side] = positions[side][: between(random, size // 2, size - 1)]
    request = subset_request(whole, *positions)
    if not all(data_of(request).points[side].any() for side in SIDES):
        raise InputError("the subset has only empty points")
    return request


_OF_SUBSETS: dict[str, Family] = {
    f"subset-{name}": partial(_subset, _OF_TABLES[name])
    for name in (
        *("counts", "supplementary", "axes", "empty", "ties"),
        *("blocks", "rank", "masses", "large", "long"),
    )
}

# The answers of a survey

type Records = list[list[Category]]  # for each individual, an answer to each variable


def _answers(
    random: RandomState, individuals: Bounds = (5, 20), variables: Bounds = (2, 5)
) -> Records:
    """Random answers. Each variable has two to four letters, so that names are shared."""
    sizes = integers(random, 2, 4, between(random, *variables))
    return [
        [one_of(random, ascii_lowercase[:size]) for size in sizes]
        for _ in range(between(random, *individuals))
    ]


def _sized(individuals: Bounds, variables: Bounds) -> Callable[[RandomState], Records]:
    return partial(_answers, individuals=individuals, variables=variables)


def _with_gaps(random: RandomState) -> Records:
    return [[x if random.randint(4) else None for x in record] for record in _answers(random)]


def _balanced(random: RandomState) -> Records:
    """Every combination of answers once, so that each λ is 1/Q; and maybe a few of them again."""
    sizes = integers(random, 2, 3, between(random, 2, 3))
    every: Records = list(map(list, product(*(ascii_lowercase[:size] for size in sizes))))
    order = [*random.permutation(len(every)), *random.randint(len(every), size=random.randint(4))]
    return [every[k] for k in order]


def _with_repeated_variable(random: RandomState) -> Records:
    return [[*record, record[0]] for record in _answers(random, variables=(1, 3))]


def _with_constant_variable(random: RandomState) -> Records:
    return [[*record, "a"] for record in _answers(random)]


def _disconnected_answers(random: RandomState) -> Records:
    """A few individuals share no category with the others, which gives an eigenvalue of 1."""
    records = _answers(random)
    return records + [["z"] * len(records[0])] * between(random, 1, 3)


def _with_numbered_answers(random: RandomState) -> Records:
    """The first variable has over a dozen answers, which are numbers and come in their order."""
    count = between(random, 13, 20)
    return [[str(k % count + 1), *each] for k, each in enumerate(_answers(random, (40, 80)))]


def _with_rare_categories(random: RandomState) -> Records:
    """A few categories that under 0.5 % of the individuals chose."""
    records = _answers(random, (650, 900))
    for _ in range(3):
        one_of(random, records)[random.randint(len(records[0]))] = one_of(random, "xy")
    return records


# The features of a survey. Each draws some options of `records_request` for the given records.

type Feature = Callable[[RandomState, Records], Request]


def _weights(random: RandomState, records: Records) -> Request:
    counts = integers(random, 0, 9, len(records))
    return {"weights": [one_of(random, [count, count / 10]) for count in counts]}


def _uneven_weights(random: RandomState, records: Records) -> Request:
    return {"weights": list(10 ** integers(random, 0, 9, len(records)))}


def _negative_weight(random: RandomState, records: Records) -> Request:
    options = _weights(random, records)
    options["weights"][random.randint(len(records))] = one_of(random, [-1, -0.5, -1e-9])
    return options


def _exclusions(random: RandomState, records: Records) -> Request:
    """One to four excluded categories, of which several may be in one variable."""
    variables = integers(random, 0, len(records[0]) - 1, between(random, 1, 4))
    return {"excluded": [[chr(ord("A") + q), one_of(random, records)[q]] for q in variables]}


def _few_axes(random: RandomState, records: Records) -> Request:
    return {"axes": between(random, 1, 3)}


def _numbered_variables(random: RandomState, records: Records) -> Request:
    names = [f"Q{q + 1}" for q in range(len(records[0]))]
    return {"variables": names} | _few_axes(random, records)


def _individuals(random: RandomState, records: Records) -> Request:
    """Supplementary individuals, some of whose answers no active individual gave."""
    invented = [[one_of(random, "abcde") for _ in record] for record in records]
    return {"extra": [one_of(random, records + invented) for _ in range(between(random, 1, 3))]}


def _variables(random: RandomState, records: Records) -> Request:
    """Two supplementary variables, and a supplementary number."""
    return {
        "groups": {name: [one_of(random, [*"uva", None]) for _ in records] for name in "ST"},
        "numbers": {"X": list(integers(random, -50, 50, len(records)))},
    }


def _survey(answers: Callable[[RandomState], Records], *features: Feature) -> Family:
    """The family of surveys that have the first feature, and any of the others."""

    def draw(random: RandomState) -> Request:
        records = answers(random)
        options: Request = {}
        for k, feature in enumerate(features):
            if k == 0 or random.randint(2):
                options |= feature(random, records)
        return records_request("", records, **options)

    return draw


def _with_colliding_names(random: RandomState) -> Request:
    """A survey in which the answer b_a to A and the answer a to A_b both join to A_b_a."""
    joint = one_of(random, "_.")
    records = [[f"b{joint}{x}", y] for x, y in _answers(random, variables=(2, 2))]
    return records_request("", records, variables=["A", f"A{joint}b"])


_OF_SURVEYS = {
    "multiple-answers": _survey(_answers),
    "multiple-weights": _survey(_answers, _weights, _few_axes),
    "multiple-excluded": _survey(_answers, _exclusions, _weights),
    "multiple-axes": _survey(_answers, _few_axes),
    "multiple-missing": _survey(_with_gaps, _few_axes, _exclusions),
    "multiple-individuals": _survey(_answers, _individuals, _weights, _exclusions),
    "multiple-variables": _survey(_answers, _variables, _weights, _exclusions),
    "multiple-ties": _survey(_balanced),
    "multiple-wide": _survey(_sized((2, 6), (3, 7))),
    "multiple-rank": _survey(_with_repeated_variable),
    "multiple-blocks": _survey(_disconnected_answers),
    "multiple-constant": _survey(_with_constant_variable),
    "multiple-masses": _survey(_answers, _uneven_weights),
    "multiple-flat": _survey(_sized((60, 120), (13, 16)), _numbered_variables),
    "multiple-numbered": _survey(_with_numbered_answers, _few_axes, _exclusions),
    "multiple-names": _with_colliding_names,
    "multiple-negative": _survey(_answers, _negative_weight),
    # The counts pass 255, and so do not fit in a byte.
    "multiple-crowd": _survey(_sized((1100, 1500), (2, 3)), _few_axes),
    "multiple-rare": _survey(_with_rare_categories, _few_axes, _weights),
    "multiple-long": _survey(_sized((2001, 3000), (6, 15)), _few_axes, _weights, _exclusions),
}

FAMILIES = {"simple": _OF_TABLES, "subset": _OF_SUBSETS, "multiple": _OF_SURVEYS}
# The families whose right answers are slow to prove, and once in how many rounds each has a turn.
SLOW_FAMILIES = {"long": 5, "square": 50, "subset-long": 5, "multiple-long": 5}
