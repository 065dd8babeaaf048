"""The cases of subset CA. `i` and `j` are the positions of a subset's rows and columns."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from conformance.catalogue.groups import Group, cases_of
from conformance.catalogue.tables import CLIENTS, Entries, circulant, poisson, powers, table_request
from refca.checking.suite.case import Case
from refca.checking.suite.requests import Request, subset_request

SMALL = [[4, 1, 2], [1, 5, 1], [2, 2, 6], [3, 1, 1]]
NEEDS = {"subset/fewer-axes": ["inertia_shares", "rows.cos2", "columns.cos2"]}


# fmt: off
def core() -> Iterator[Group]:
    yield "subset", "S1", "Masses or a centring that come from the subset, not from the table.", {
        "columns": (CLIENTS, {"j": [0, 2, 3]}),
        "rows": (CLIENTS, {"i": [1, 2, 4]}),
        "both": (CLIENTS, {"i": [0, 1, 3, 4], "j": [1, 3]}),
        "whole": SMALL,
    }
    yield "subset", "S2", "An axis dropped as trivial, though a subset has no trivial axis.", {
        "one-column": (SMALL, {"j": [1]}),
        "one-row": (SMALL, {"i": [2]}),
        "wide": (poisson(41, 3, 7, 9), {"j": [1, 2, 4, 6]}),
    }
    yield "subset", "S1 D10", "Shares or cos² over the kept axes, or over the whole table.", {
        "fewer-axes": (poisson(42, 6, 6, 9), {"i": [0, 1, 3, 5], "j": [0, 2, 3, 4], "axes": 2}),
    }
    rows, columns = [[8, 4, 1, 6], [0, 9, 0, 0]], [[3, 9, 1, 4, 7]]
    yield "subset", "S1 S4", "A profile taken over the subset alone, or left uncentred.", {
        "supplementary-own-row": (SMALL, {"j": [0, 1], "rows": SMALL[:1]}),
        "supplementary-column": (CLIENTS, {"i": [0, 2, 3], "columns": columns, "axes": 2}),
        "supplementary-both": (
            CLIENTS, {"i": [0, 2, 3], "j": [0, 2, 3], "rows": rows, "columns": columns}
        ),
    }


def edge() -> Iterator[Group]:
    yield "subset", "S1 E2", "A point taken for empty because it has no count in the subset.", {
        "zeros-inside": ([[4, 1, 2], [0, 0, 7], [2, 5.5, 6], [3, 0, 1]], {"j": [0, 1]}),
    }
    yield "subset", "E2 C6", "Positions that slip when an empty point is set aside.", {
        "empty": (np.insert(np.insert(SMALL, 1, 0, 0), 0, 0, 1), {"i": [0, 1, 3, 4], "j": [1, 3]}),
    }
    yield "subset", "E3 E4", "Tied axes that differ between the sides, or noise on a null axis.", {
        "tie": (circulant(6, 1, 1, 1), {"j": [0, 1, 3]}),
        "null-axis": ([[1, 2, 5], [2, 4, 1], [4, 8, 3], [3, 6, 7]], {"j": [0, 1]}),
    }
    yield "subset", "E1 C7", "A negative entry that is overlooked outside the subset.", {
        "negative-outside": ([[6, 1, 2], [2, 7, -1], [1, 3, 9]], {"j": [0, 1]}),
    }


def precision() -> Iterator[Group]:
    clients = np.array(CLIENTS, dtype=object)
    yield "subset", "S1 C8", "A subset of little mass, lost to a guard or to a cut-off.", {
        "light": (clients * powers(0, 6, 0, 6), {"j": [0, 2]}),
    }


def size() -> Iterator[Group]:
    yield "subset", "S1 C2", "Another solver, or a lost last chunk, past 500 or 1,000 points.", {
        "1100x40": (poisson(43, 1100, 40, 5), {"j": range(5, 35), "axes": 2}),
    }
# fmt: on


def _request(
    id: str, table: Entries, i: Sequence[int] = (), j: Sequence[int] = (), **options: Any
) -> Request:
    whole = table_request(id, table, **options)
    return subset_request(whole, i or range(len(table)), j or range(len(table[0])))


def cases(level: str) -> Iterator[Case]:
    groups = {"core": core, "edge": edge, "precision": precision, "size": size}[level]
    return cases_of(groups(), level, _request, NEEDS)
