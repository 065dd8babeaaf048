"""The requests that hold a two-way table: for simple CA (P2), and for subset CA (P6)."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from refca.checking.suite.requests.data import (
    PROTOCOL,
    Number,
    Request,
    RequestData,
    fewer,
    json_numbers,
    plainer,
)
from refca.methods import simple, subset
from refca.results.methods import SIMPLE, SUBSET
from refca.results.quantities import COLUMNS, OTHER_SIDE, ROWS, SIDES, SUPPLEMENTARY
from refca.tables.entries import Array
from refca.tables.problem import Problem
from refca.tables.table import Table


def plain_request(
    id: str,
    table: list[list[Number]],
    axes: int | None = None,
    rows: Sequence[Sequence[Number]] = (),
    columns: Sequence[Sequence[Number]] = (),
) -> Request:
    """The request for a table of lists. `rows` and `columns` are its supplementary points."""
    n, p = len(table), len(table[0])
    most_axes = min(n, p) - 1
    return {
        "protocol": PROTOCOL,
        "id": id,
        "table": table,
        "axes": min(axes or most_axes, most_axes),
        "row_labels": [f"r{i + 1}" for i in range(n)],
        "column_labels": [f"c{j + 1}" for j in range(p)],
        "supplementary_rows": list(rows),
        "supplementary_columns": list(columns),
    }


def labelled_request(
    id: str, table: Table, rows: Table, columns: Table, axes: int | None = None
) -> Request:
    """The request for a labelled table and its supplementary points, as `split` gives them."""
    return plain_request(id, _entries(table), axes, _entries(rows), _entries(columns)) | {
        "row_labels": list(map(str, table.row_labels)),
        "column_labels": list(map(str, table.column_labels)),
    }


def subset_request(whole: Request, rows: Iterable[int], columns: Iterable[int]) -> Request:
    """The request for a whole table, narrowed to the rows and columns at these positions."""
    request = whole | {
        "method": "subset",
        "subset_rows": sorted(map(int, rows)),
        "subset_columns": sorted(map(int, columns)),
    }
    return request | {"axes": min(whole["axes"], SubsetData(request).most_axes)}


def _entries(table: Table) -> list[list[Number]]:
    return list(map(json_numbers, table.dense().entries))


class TableData(RequestData):
    method = SIMPLE

    @cached_property
    def problem(self) -> Problem:
        return simple.pose(*self._tables())

    def _tables(self) -> tuple[Table, Table, Table]:
        """The active table, and the supplementary rows and columns."""
        n, p = self.shape
        rows = self.request["supplementary_rows"] or np.zeros((0, p), dtype=int)
        columns = self.request["supplementary_columns"] or np.zeros((0, n), dtype=int)
        return Table.of(self.request["table"]), Table.of(rows), Table.of(columns)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.request["row_labels"]), len(self.request["column_labels"])

    @property
    def most_axes(self) -> int:
        return min(self.shape) - 1  # T5

    @cached_property
    def _is_filled(self) -> dict[str, Array]:
        """For each side of the whole table, a mask of the points that are not empty."""
        cells = np.array(self.request["table"], dtype=object) != 0
        return {ROWS: cells.any(axis=1), COLUMNS: cells.any(axis=0)}

    @cached_property
    def points(self) -> dict[str, Array]:
        masks = {side: self._is_filled[side][self._positions(side)] for side in SIDES}
        for side, part in SUPPLEMENTARY.items():
            others = self._is_filled[OTHER_SIDE[side]]
            masks[part] = np.array([any(np.compress(others, x)) for x in self.request[part]], bool)
        return masks

    def _positions(self, side: str) -> list[int]:
        """The positions of the points of one side that are analysed."""
        return list(range(self.shape[SIDES.index(side)]))

    @property
    def labels(self) -> dict[str, list[str]]:
        every = {ROWS: self.request["row_labels"], COLUMNS: self.request["column_labels"]}
        return {side: [every[side][k] for k in self._positions(side)] for side in SIDES}

    @property
    def amounts(self) -> list[Number]:
        return [entry for row in self.request["table"] for entry in row]

    @property
    def refusal(self) -> str:
        if min(self.amounts) < 0 or self.negative_supplementary_parts:
            return "required"
        return "wrong" if all(mask.all() for mask in self._is_filled.values()) else "allowed"

    @property
    def negative_supplementary_parts(self) -> list[str]:
        parts = [p for p in SUPPLEMENTARY.values() if min(map(min, self.request[p]), default=0) < 0]
        return parts if parts and min(self.amounts) >= 0 else []

    @property
    def size(self) -> tuple[int, int]:
        parts = [self.request[key] for key in ("table", *SUPPLEMENTARY.values())]
        return sum(len(line) for part in parts for line in part), len(str(parts))

    def flaws(self, is_valid: bool) -> Iterator[str]:
        n, p = self.shape
        if len(self.request["table"]) != n:
            yield f"request.table should have a row for each of the {n} row labels"
        for name, length in ("table", p), ("supplementary_rows", p), ("supplementary_columns", n):
            for k, entries in enumerate(self.request[name]):
                if len(entries) != length:
                    yield f"request.{name}[{k}] should have {length} entries"
                if is_valid and min(entries) < 0:
                    yield f"request.{name}[{k}] has a negative entry, so expected should be null"

    def descriptions(self) -> tuple[str, str]:
        text = json.dumps(self.request["table"])
        for side, part in SUPPLEMENTARY.items():
            if points := self.request[part]:
                text += f" with supplementary {side} {json.dumps(points)}"
        return text, "{} × {}".format(*self.shape)

    def smaller(self) -> Iterator[Request]:
        n, p = self.shape
        for part in SUPPLEMENTARY.values():
            for kept in fewer(len(self.request[part]), 0):
                yield self.request | {part: [self.request[part][k] for k in kept]}
        blocks = [(kept, list(range(p))) for kept in fewer(n, 2)]
        blocks += [(list(range(n)), kept) for kept in fewer(p, 2)]
        for rows, columns in sorted(blocks, key=lambda block: len(block[0]) * len(block[1])):
            if (request := self._restricted(rows, columns))["axes"]:  # or no subset is left
                yield request
        for table in plainer(np.array(self.request["table"], dtype=object)):
            yield self.request | {"table": table.tolist()}

    def _restricted(self, rows: list[int], columns: list[int]) -> Request:
        """The request for the table that has only the rows and columns at these positions."""
        request = self.request
        return plain_request(
            request["id"],
            [[request["table"][i][j] for j in columns] for i in rows],
            request["axes"],
            [[row[j] for j in columns] for row in request["supplementary_rows"]],
            [[column[i] for i in rows] for column in request["supplementary_columns"]],
        )


class SubsetData(TableData):
    method = SUBSET
    unstored = "symmetrical", "contribution_coordinates"

    @cached_property
    def problem(self) -> Problem:
        masks = (np.isin(range(size), self._positions(side)) for side, size in self._sizes())
        return subset.pose(*self._tables(), *masks)

    def _positions(self, side: str) -> list[int]:
        return list(map(int, self.request[f"subset_{side}"]))

    def _sizes(self) -> Iterator[tuple[str, int]]:
        return zip(SIDES, self.shape, strict=True)

    @property
    def most_axes(self) -> int:
        return min(min(len(self._positions(side)), size - 1) for side, size in self._sizes())  # S2

    def flaws(self, is_valid: bool) -> Iterator[str]:
        yield from super().flaws(is_valid)
        for side, size in self._sizes():
            positions = self._positions(side)
            if positions != sorted(set(positions)) or not set(positions) <= set(range(size)):
                yield f"request.subset_{side} should have positions below {size}, in order"

    def descriptions(self) -> tuple[str, str]:
        in_full, in_short = super().descriptions()
        for side, size in self._sizes():
            if len(positions := self._positions(side)) < size:
                in_full += f", on the {side} {positions}"
                in_short += f", on {len(positions)} of its {side}"
        return in_full, in_short

    def _restricted(self, rows: list[int], columns: list[int]) -> Request:
        masks = np.isin(rows, self._positions(ROWS)), np.isin(columns, self._positions(COLUMNS))
        return subset_request(super()._restricted(rows, columns), *map(np.flatnonzero, masks))
