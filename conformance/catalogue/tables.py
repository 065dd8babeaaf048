"""The cases of simple CA."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from conformance.catalogue.groups import Group, cases_of
from refca.checking.suite.case import Case
from refca.checking.suite.json_files import FOLDER
from refca.checking.suite.making import make_case
from refca.checking.suite.requests import Number, Request, labelled_request, plain_request
from refca.methods.simple import split
from refca.reading import read_table
from refca.tables.entries import Array

Entries = Array | list[list[Number]]

CLIENTS: list[list[Number]] = [
    [14, 2, 5, 1],
    [45, 20, 26, 10],
    [8, 40, 8, 16],
    [12, 19, 12, 32],
    [5, 1, 17, 7],
]
# The quantities that a case is there to test, by the start of its id.
NEEDS = {
    "axes/": ["inertia_shares", "rows.cos2", "columns.cos2"],
    "supplementary/outside-row": ["supplementary_rows.cos2"],
    "supplementary/outside-column": ["supplementary_columns.cos2"],
}
PUBLISHED = "caith", "flavours", "haireye", "housetasks", "mental", "nobel", "sas_phd", "smoke"


def poisson(seed: int, n: int, p: int, mean: float) -> Array:
    # RandomState's streams are frozen for good; those of numpy's newer generators are not.
    return np.random.RandomState(seed).poisson(mean, (n, p)).astype(object)


def circulant(*first: int) -> Array:
    return np.array([np.roll(first, shift) for shift in range(len(first))], dtype=object)


def blocks(*parts: Entries) -> Array:
    """The block-diagonal table of these parts."""
    return np.block(
        [
            [
                np.array(a) if i == j else np.zeros((len(a), len(b[0])), int)
                for j, b in enumerate(parts)
            ]
            for i, a in enumerate(parts)
        ]
    )


def bumped(table: Array, power: int) -> Array:
    """One more count in the first cell, among 10^power times the table."""
    scaled: Array = table * 10**power
    scaled[0, 0] += 1
    return scaled


def powers(*exponents: int) -> Array:
    return np.array([10**exponent for exponent in exponents], dtype=object)


def shifted(table: Entries, places: int) -> list[list[float]]:
    """The table divided by 10^places, as short decimals."""
    return [[float(f"{count}e-{places}") for count in row] for row in table]


# fmt: off
def core() -> Iterator[Group]:
    yield "shape", "D8 D9", "Any mistake in the formulas, on the smallest tables.", {
        "2x2": [[3, 1], [1, 2]],
        "2x2-weak": [[1, 1], [1, 2]],
        "2x2-negative": [[1, 4], [5, 2]],
    }
    yield "shape", "D9 T5", "One axis only: a matrix that collapses to a vector.", {
        "2x3": [[8, 2, 3], [1, 4, 9]],
        "2x5": [[3, 1, 4, 1, 5], [2, 7, 1, 8, 2]],
        "3x2": [[4, 1], [1, 5], [2, 1]],
        "7x2": poisson(1, 7, 2, 12),
    }
    yield "shape", "D9 T12", "Rows and columns mixed up, where the shape cannot show it.", {
        "3x3": [[6, 1, 2], [2, 7, 1], [1, 3, 9]],
        "3x3-symmetric": [[9, 2, 1], [2, 5, 3], [1, 3, 7]],
        "3x3-indefinite": [[1, 8, 2], [8, 2, 3], [2, 3, 9]],
        "6x6": poisson(2, 6, 6, 9),
    }
    yield "shape", "T5 T12", "Code that assumes more rows than columns, or the reverse.", {
        "4x3": poisson(3, 4, 3, 6),
        "3x4": poisson(4, 3, 4, 6),
        "12x4": poisson(5, 12, 4, 15),
        "4x12": poisson(6, 4, 12, 15),
        "60x5": poisson(7, 60, 5, 8),
        "5x60": poisson(8, 5, 60, 8),
        "16x13": poisson(9, 16, 13, 5),
    }
    yield "counts", "D3 D4", "Zero cells taken for missing ones, or smoothed away.", {
        "zero-cell": [[5, 0], [2, 3]],
        "zero-diagonal": [[0, 3, 5], [2, 0, 1], [7, 4, 0]],
        "band": [[4, 2, 0, 0], [1, 5, 2, 0], [0, 2, 6, 1], [0, 0, 3, 7], [0, 0, 0, 2]],
        "presence": np.minimum(poisson(11, 9, 6, 1), 1),
    }
    yield "counts", "E1", "Entries rounded or cast to integers.", {
        "decimals": [[1.5, 0.25, 3.1], [0.4, 2.75, 0.9], [2.2, 1.05, 0.1]],
        "proportions": [[0.1, 0.05, 0.15], [0.2, 0.3, 0.2]],
        "mixed": [[12, 0.5, 3], [1, 7.25, 2], [4, 1, 9.75], [2, 2, 0.125]],
    }
    yield "counts", "D8 D10", "A weak association, which a cut-off or a self-check rejects.", {
        "weak": [[50, 51, 49], [48, 50, 53], [52, 50, 47]],
        "mean-1000": poisson(12, 5, 4, 1000),
    }
    yield "axes", "D8 D10", "Shares or cos² over the kept axes, not over the whole inertia.", {
        "1-of-2": ([[6, 1, 2], [2, 7, 1], [1, 3, 9]], {"axes": 1}),
        "1-of-3": (CLIENTS, {"axes": 1}),
        "2-of-3": (CLIENTS, {"axes": 2}),
        "2-of-6-wide": (poisson(13, 7, 8, 7), {"axes": 2}),
    }
    square = [[3, 1], [1, 2]]
    yield "supplementary", "D11 T13", "A copy of an active point that does not land on it.", {
        "own-rows": (square, {"rows": square}),
        "own-columns": ([[3, 1], [2, 5], [1, 1]], {"columns": [[3, 2, 1], [2, 10, 2]]}),
    }
    rows, columns = [[8, 4, 1, 6], [0, 9, 0, 2.5]], [[3, 9, 1, 4, 7]]
    yield "supplementary", "D11", "Points that weigh on the axes, or are wrongly scaled.", {
        "one-row": (CLIENTS, {"rows": rows[:1]}),
        "one-column": (CLIENTS, {"columns": columns}),
        "column-with-zeros": (CLIENTS, {"columns": [[0, 2.5, 0, 4, 0]]}),
        "both": (CLIENTS, {"rows": rows, "columns": columns}),
        "fewer-axes": (CLIENTS, {"rows": rows, "columns": columns, "axes": 2}),
    }
    yield "supplementary", "D10 D11", "A cos² over the axes, of a point outside their span.", {
        "outside-row": ([[8, 2, 3], [1, 4, 9]], {"rows": [[1, 9, 1]]}),
        "outside-column": ([[8, 1], [2, 4], [3, 9]], {"columns": [[1, 9, 1]]}),
    }


def edge() -> Iterator[Group]:
    pentagon, triangle = circulant(5, 1, 0, 0, 1), circulant(4, 1, 1)
    yield "ties", "E4", "Tied axes that are not orthogonal, or differ between the sides.", {
        "pair": triangle,
        "pair-turning": circulant(5, 2, 1),
        "triple": circulant(6, 1, 1, 1),
        "irrational": pentagon,
        "below-first": np.kron([[3, 1], [1, 2]], [[3, 1], [1, 2]]),
        "uneven": np.vstack([triangle[:2] * 3, triangle[2:], triangle[2:] * 2]),
        "cut": (circulant(6, 1, 1, 1), {"axes": 2}),
        "supplementary": (triangle, {"rows": [[5, 2, 0]], "columns": [[1, 1, 6]]}),
    }
    yield "ties", "E4 C2", "Close eigenvalues that are merged, or an iteration that stops early.", {
        f"near-1e-{power}": bumped(pentagon, power) for power in (3, 6, 10, 14)
    }
    three = blocks([[4, 1], [2, 5]], [[7]], [[1, 2], [6, 1]])
    yield "blocks", "E6 T4 X3", "The first eigenvector dropped as trivial, where 1 is repeated.", {
        "2x2": [[2, 0], [0, 3]],
        "diagonal": np.diag([1, 2, 3]),
        "two": blocks([[4, 1], [2, 5]], [[3, 1, 2], [1, 6, 1]]),
        "three-shuffled": three[[3, 0, 2, 4, 1]][:, ::-1],
        "twins": blocks([[4, 1], [2, 5]], [[4, 1], [2, 5]]),
        "cut": (blocks([[4, 1], [2, 5]], [[7]], [[1, 2]]), {"axes": 1}),
    }
    yield "rank", "E3 T5", "Rounding noise on a null axis, scaled up into coordinates.", {
        "proportional-rows": [[1, 2, 3], [2, 4, 6], [5, 1, 1]],
        "proportional-columns": [[1, 3, 5], [2, 6, 1], [4, 12, 3], [3, 9, 7]],
        "2-of-4": poisson(21, 6, 3, 3) @ poisson(22, 3, 5, 3),
        "1-of-3-wide": poisson(23, 4, 2, 4) @ poisson(24, 2, 7, 4),
        "supplementary": ([[1, 2, 3], [2, 4, 6], [5, 1, 1]], {"rows": [[1, 7, 2]]}),
    }
    yield "independent", "E3", "An error, or noise shown as axes, where there is no axis.", {
        "uniform": [[1, 1], [1, 1]],
        "outer": np.outer([1, 3, 11], [2, 3, 5, 7]),
        "decimals": shifted(np.outer([1, 3, 7], [2, 7, 1]), 2),
    }
    yield "centroid", "E5", "A zero distance that spoils other points, or a sign taken from a 0.", {
        "last-row": [[1, 3], [3, 1], [2, 2]],
        "first-row": [[9, 11, 12], [6, 1, 2], [2, 7, 1], [1, 3, 9]],
        "first-column": [[3, 2, 1], [7, 1, 6], [9, 5, 4]],
        "supplementary": ([[6, 1, 2], [2, 7, 1], [1, 3, 9]], {"rows": [[9, 11, 12]]}),
    }
    yield "empty", "E2 C6", "An empty row or column that spreads NaN, or is given a place.", {
        "row": [[3, 1], [0, 0], [1, 2]],
        "column": [[4, 0, 1, 2], [1, 0, 5, 2], [2, 0, 1, 6], [3, 0, 3, 1]],
        "both": [[0, 0, 0, 0], [6, 1, 2, 0], [2, 7, 1, 0], [1, 3, 9, 0]],
    }
    yield "negative", "E1 C7", "A negative entry that is analysed, clipped or made positive.", {
        "cell": [[5, -1], [1, 3]],
        "slight": [[6, 1, 2], [2, 7, 1], [1, -1e-9, 9]],
        "all": [[-3, -1], [-1, -2]],
    }
    yield "negative", "E1 C7", "A negative entry that is overlooked in a supplementary point.", {
        "supplementary-row": (CLIENTS, {"rows": [[8, -4, 1, 6]]}),
        "supplementary-column": (CLIENTS, {"columns": [[3, 9, -1, 4, 7]]}),
    }


def precision() -> Iterator[Group]:
    outer, noise = np.outer([1, 3, 11, 4], [2, 3, 5]).astype(object), poisson(31, 4, 3, 5)
    yield "near-independence", "D7 C8", "An error, or noise above τ, where f − rc cancels.", {
        f"1e{power}": outer * 10**power + noise for power in (2, 3, 4, 6, 10)
    }
    thin = poisson(32, 5, 2, 6) @ poisson(33, 2, 4, 6)
    yield "small-axis", "C3 C8", "A small axis that is dropped, or lost beside a large one.", {
        f"1e{power}": thin * 10**power + poisson(34, 5, 4, 5) for power in (0, 2, 3, 6)
    }
    clients = np.array(CLIENTS, dtype=object)
    yield "masses", "D9 C8", "A guard added to a mass, or a light point dropped or misplaced.", {
        "light-row-1e6": clients * powers(0, 6, 6, 6, 6)[:, None],
        "light-row-1e12": clients * powers(0, 12, 12, 12, 12)[:, None],
        "light-column-1e9": clients * powers(9, 9, 0, 9),
        "heavy-row": clients * powers(0, 0, 6, 0, 0)[:, None],
        "graded-rows": clients * powers(6, 0, 12, 3, 9)[:, None],
        "graded-both": clients * powers(2, 0, 4, 1, 3)[:, None] * powers(0, 3, 1, 2),
    }
    yield "flat", "D8 C2", "A randomized or truncated solver that stops before it has converged.", {
        f"{n}x{p}": (poisson(n, n, p, 20), {"axes": 2}) for n, p in [(30, 20), (40, 90), (200, 100)]
    }
    yield "flat", "D8 C10", "A solver that stops early, and hides behind a stated precision.", {
        "large-eigenvalues": (poisson(60, 40, 30, 0.25), {"axes": 2}),
    }
    strong = np.array([[4, 1], [1, 4]], dtype=object)
    yield "large", "E1", "Integer overflow in a sum or a product.", {
        "product-past-int32": strong * 20_000,
        "sum-past-int32": strong * 5 * 10**8,
        "product-past-int64": strong * 10**9,
        "sum-past-int64": strong * 2 * 10**18,
        "entries-past-int64": clients * 10**20 + 1,
    }
    yield "tiny", "E1 T12", "An absolute threshold or guard, which tiny entries fall under.", {
        f"1e-{places}": shifted(CLIENTS, places) for places in (9, 18, 30)
    }


def size() -> Iterator[Group]:
    yield "size", "D8 C2", "Another solver, or a lost last chunk, past 500 or 1,000 points.", {
        "1200x30": (poisson(51, 1200, 30, 5), {"axes": 2}),
        "30x1200": (poisson(52, 30, 1200, 5), {"axes": 2}),
    }
    yield "size", "D8 C2", "Another solver, where both sides have over 500 points.", {
        "510x505": (poisson(53, 510, 505, 4), {"axes": 2}),
    }
# fmt: on


def published() -> Iterator[Case]:
    sources = {"course/clients": "clients", **{f"published/{name}": name for name in PUBLISHED}}
    catches = "A result that differs from what the literature prints."
    for id, name in sources.items():
        request = labelled_request(id, *split(read_table(FOLDER / "printed" / f"{name}.csv")))
        yield make_case(request, "core", ["D8", "D9", "D10"], catches)
    births = read_table(FOLDER / "printed" / "births.csv")
    parts = split(births, births.row_labels[-2:], births.column_labels[-2:])
    yield make_case(labelled_request("published/births", *parts), "core", ["D11"], catches)


def cases(level: str) -> Iterator[Case]:
    if level == "core":
        yield from published()
    groups = {"core": core, "edge": edge, "precision": precision, "size": size}[level]
    yield from cases_of(groups(), level, table_request, NEEDS)


def table_request(id: str, table: Entries, **options: Any) -> Request:
    return plain_request(id, table.tolist() if isinstance(table, np.ndarray) else table, **options)
