"""The request that a program is sent (P2), and the problem that it poses."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from refca.errors import LimitError
from refca.methods import simple
from refca.methods.method import Method
from refca.methods.simple import SIMPLE
from refca.results.quantities import COLUMNS, OTHER_SIDE, ROWS, SIDES, SUPPLEMENTARY
from refca.tables.entries import Array
from refca.tables.problem import Problem
from refca.tables.table import Table

PROTOCOL = 1

Request = dict[str, Any]


def plain_request(
    id: str,
    table: list[list[Any]],
    axes: int | None = None,
    rows: Sequence[list[Any]] = (),
    columns: Sequence[list[Any]] = (),
) -> Request:
    """`rows` and `columns` are supplementary."""
    n, p = len(table), len(table[0])
    return {
        "protocol": PROTOCOL,
        "id": id,
        "table": table,
        "axes": min(axes or n, n - 1, p - 1),
        "row_labels": [f"r{i + 1}" for i in range(n)],
        "column_labels": [f"c{j + 1}" for j in range(p)],
        "supplementary_rows": list(rows),
        "supplementary_columns": list(columns),
    }


def labelled_request(
    id: str, table: Table, rows: Table, columns: Table, axes: int | None = None
) -> Request:
    """The same from tables, as `split` gives them."""
    return plain_request(id, _entries(table), axes, _entries(rows), _entries(columns)) | {
        "row_labels": list(map(str, table.row_labels)),
        "column_labels": list(map(str, table.column_labels)),
    }


def _entries(table: Table) -> list[list[int | float]]:
    entries = table.dense().entries
    if entries.dtype == np.int64:
        return list(entries.tolist())
    return [list(map(_json_number, row)) for row in entries.tolist()]


def _json_number(entry: Any) -> int | float:
    if entry and not 1e-300 < entry < 1e300:
        raise LimitError("an entry is past the range of float64, in which programs are checked")
    return int(entry) if entry == int(entry) else float(entry)


def method_of(request: Request) -> Method:
    return SIMPLE


def shape_of(request: Request) -> tuple[int, int]:
    return len(request["row_labels"]), len(request["column_labels"])


def posed(request: Request) -> tuple[Method, Problem]:
    n, p = shape_of(request)
    rows = _points(request["supplementary_rows"], p)
    columns = _points(request["supplementary_columns"], n)
    return SIMPLE, simple.pose(Table.of(request["table"]), rows, columns)


def _points(entries: list[list[Any]], length: int) -> Table:
    return Table.of(entries or np.zeros((0, length), dtype=int))


def filled_points(request: Request) -> dict[str, Array]:
    """For each kind of point, a mask of those that are not empty (C6)."""
    filled = np.array(request["table"], dtype=float) != 0
    masks = {ROWS: filled.any(axis=1), COLUMNS: filled.any(axis=0)}
    for side in SIDES:
        active = masks[OTHER_SIDE[side]]
        points = request[SUPPLEMENTARY[side]]
        masks[SUPPLEMENTARY[side]] = np.array([any(np.compress(active, x)) for x in points], bool)
    return masks


def labels_of(request: Request) -> dict[str, list[str]]:
    """For the kinds of point to which the request gives labels."""
    return {ROWS: request["row_labels"], COLUMNS: request["column_labels"]}
