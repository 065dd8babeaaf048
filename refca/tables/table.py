"""The validated table: labelled entries that are all numbers ≥ 0, or missing (E1)."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from refca.errors import InputError, LimitError, quoted
from refca.tables.entries import Array, exact, over_common_denominator
from refca.tables.labels import place, printable_frame

if TYPE_CHECKING:
    from refca.language.notes import Note

MAX_CELLS = 100_000_000  # of a dense table, and of any matrix made from a table


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A two-way table. Make one with `Table.of` or `refca.read_table`.

    `entries` is a read-only array of int64, of float64, or of int, Fraction or Decimal objects,
    or else a scipy CSR array. A missing cell holds 0 and is marked in `missing`.
    """

    entries: Any
    row_labels: pd.Index
    column_labels: pd.Index
    missing: Array | None = None
    notes: tuple[Note, ...] = ()

    @classmethod
    def of(
        cls,
        data: Any,
        row_labels: Iterable[Hashable] | None = None,
        column_labels: Iterable[Hashable] | None = None,
    ) -> Table:
        """Validate a DataFrame, an array, nested lists or a scipy sparse matrix.

        Rows and columns without labels are numbered from 0.
        """
        if isinstance(data, pd.DataFrame):
            row_labels = data.index if row_labels is None else row_labels
            column_labels = data.columns if column_labels is None else column_labels
        cells = _cells(data)
        rows = _labels(row_labels, cells.shape[0], "row")
        columns = _labels(column_labels, cells.shape[1], "column")
        validate = _validate_dense if isinstance(cells, np.ndarray) else _validate_sparse
        entries, missing = validate(cells, rows, columns)
        return cls(entries, rows, columns, missing)

    def __post_init__(self) -> None:
        (self.entries.data if self.is_sparse else self.entries).flags.writeable = False

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row_labels), len(self.column_labels)

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.entries, np.ndarray)

    @property
    def T(self) -> Table:
        """The same table, with the columns as rows."""
        entries = self.entries.T.tocsr() if self.is_sparse else self.entries.T
        missing = None if self.missing is None else self.missing.T
        return Table(entries, self.column_labels, self.row_labels, missing, self.notes)

    def take(self, rows: Sequence[int] | Array, columns: Sequence[int] | Array) -> Table:
        """The rows and columns at these positions."""
        i, j = np.asarray(rows, dtype=int), np.asarray(columns, dtype=int)
        cells = np.ix_(i, j)
        missing = None if self.missing is None else self.missing[cells]
        labels = self.row_labels[i], self.column_labels[j]
        entries = self.entries[i][:, j] if self.is_sparse else self.entries[cells]
        return Table(entries, *labels, missing, self.notes)

    def dense(self) -> Table:
        """The same table, with its entries in a numpy array."""
        if not self.is_sparse:
            return self
        require_room(*self.shape)
        return Table(self.entries.toarray(), self.row_labels, self.column_labels, notes=self.notes)

    @cached_property
    def whole(self) -> tuple[Array, int]:
        """Whole numbers and a denominator whose quotients are the entries."""
        return over_common_denominator(self.dense().entries)

    @cached_property
    def has_whole_entries(self) -> bool:
        stored = self.entries.data if self.is_sparse else self.entries
        if stored.dtype == object:
            return all(entry == int(entry) for entry in stored.flat)
        return stored.dtype == np.int64 or not (stored % 1).any()

    @cached_property
    def blocks(self) -> tuple[Array, Array]:
        """The number of the block that each row, and each column, lies in (E6)."""
        n, p = self.shape
        linked = self.entries != 0
        if (linked.sum(axis=1) == p).any():  # a full row links all, and spares loading scipy
            return np.zeros(n, dtype=int), np.zeros(p, dtype=int)
        from scipy.sparse import coo_array, csgraph

        i, j = linked.nonzero()
        graph = coo_array((np.ones(len(i)), (i, n + j)), shape=(n + p, n + p))
        _, block = csgraph.connected_components(graph.tocsr(), directed=False)
        return block[:n], block[n:]

    def to_frame(self) -> pd.DataFrame:
        """The entries as int and Fraction objects, with None where one is missing."""
        numerators, denominator = self.whole
        cells = numerators.astype(object)
        if denominator > 1:
            cells = cells * Fraction(1, denominator)
        if self.missing is not None:
            cells[self.missing] = None
        return pd.DataFrame(cells, self.row_labels, self.column_labels, dtype=object)

    def __repr__(self) -> str:
        title = "Table of {} rows and {} columns".format(*self.shape)
        if self.is_sparse:
            return title
        return "\n".join([title, printable_frame(self.to_frame()), *self.notes])


def require_room(n: int, p: int) -> None:
    """Refuse a dense n × p matrix that would have too many cells."""
    if n * p > MAX_CELLS:
        raise LimitError(f"a dense {n:,} × {p:,} matrix is past the limit of {MAX_CELLS:,} cells")


def _cells(data: Any) -> Any:
    """A two-dimensional array, dense or sparse, in which no cell has changed its value."""
    if hasattr(data, "tocsr") and data.ndim == 2:
        return data
    if isinstance(data, pd.DataFrame):
        require_room(*data.shape)
        kinds = set(data.dtypes)
        narrow = {kind for kind in kinds if kind.kind == "f" and "64" not in str(kind)}
        # A common type would round large integers, and lengthen the decimals of a float32.
        if len(kinds) > 1 or not all(isinstance(kind, np.dtype) for kind in narrow):
            columns = [c.astype(str) if c.dtype in narrow else c for _, c in data.items()]
            return np.column_stack([column.to_numpy(dtype=object) for column in columns])
        data = data.to_numpy()
    if isinstance(data, np.ma.MaskedArray | list | tuple) and getattr(data, "ndim", 2) == 2:
        # Cell by cell, each keeps its mask and its own type of float.
        data = [list(np.asanyarray(row)) if getattr(row, "ndim", 0) else row for row in data]
    cells = np.asarray(data, dtype=None if isinstance(data, np.ndarray) else object)
    if cells.ndim == 1 and len(lengths := [np.size(row) for row in cells[:10_000]]) > 1:
        for i, length in enumerate(lengths):
            if length != lengths[0]:
                raise InputError(f"row {i} has {length} entries, but row 0 has {lengths[0]}")
    if cells.ndim != 2:
        raise InputError(
            f"a table has rows and columns, but this {type(data).__name__} has {cells.ndim} "
            "dimension(s); to read a file, use refca.read_table"
        )
    require_room(*cells.shape)
    return cells


def _labels(labels: Iterable[Hashable] | None, count: int, side: str) -> pd.Index:
    if labels is None:
        return pd.RangeIndex(count)
    index = labels.copy() if isinstance(labels, pd.Index) else pd.Index(list(labels), dtype=object)
    if len(index) != count:
        raise InputError(f"there are {len(index)} {side} labels for {count} {side}s")
    return index


def _machine_numbers(cells: Array) -> Array | None:
    """A copy as int64 or float64, if one of them holds every cell."""
    kind = cells.dtype.kind
    if kind == "O" and set(map(type, cells.flat)) <= {int, np.int64}:
        kind = "u"
    if kind in "bi" or (kind == "u" and np.abs(cells).max(initial=0) < 2**63):
        return cells.astype(np.int64)
    if kind == "f" and cells.itemsize <= 8:
        # Through text, so that a float32 too means the decimal that prints it.
        return (cells if cells.itemsize == 8 else cells.astype(str)).astype(np.float64)
    return None


def _entry(cell: object, row: object, column: object) -> int | Fraction | None:
    try:
        return exact(cell)
    except ValueError as fault:
        raise InputError(f"{place(row, column)}: the entry {quoted(cell)} {fault}") from None


def _validate_dense(cells: Array, rows: pd.Index, columns: pd.Index) -> tuple[Array, Array | None]:
    entries = _machine_numbers(cells)
    if entries is not None and 0 <= entries.min(initial=0) <= entries.max(initial=0) < np.inf:
        return entries, None
    names = list(columns)
    numbers = [
        [_entry(cell, row, column) for cell, column in zip(line, names, strict=True)]
        for line, row in zip(cells, rows, strict=True)
    ]
    entries = np.array(numbers, dtype=object).reshape(cells.shape)
    missing = pd.isna(entries)
    entries[missing] = 0
    return entries, missing if missing.any() else None


def _validate_sparse(cells: Any, rows: pd.Index, columns: pd.Index) -> tuple[Any, None]:
    from scipy.sparse import coo_array

    stored = coo_array(cells)
    values = _machine_numbers(stored.data)
    if values is None:
        raise InputError(f"a sparse table must hold int64 or float64, not {stored.dtype}")
    is_bad = ~np.isfinite(values) | (values < 0)
    if is_bad.any():
        k = is_bad.argmax()
        row, column = rows[stored.row[k]], columns[stored.col[k]]
        _entry(values[k], row, column)  # which refuses all but NaN
        raise InputError(f"{place(row, column)}: the entry is missing")
    entries = coo_array((values, stored.coords), shape=stored.shape).tocsr()
    if entries.nnz < len(values):  # entries for one cell have been added up
        sums = coo_array((values.astype(float), stored.coords), shape=stored.shape).tocsr().tocoo()
        if (largest := sums.data.max()) >= (2**63 if values.dtype == np.int64 else np.inf):
            i, j = (each[np.argmax(sums.data == largest)] for each in sums.coords)
            fault = f"its entries add up to more than {values.dtype} can hold"
            raise InputError(f"{place(rows[i], columns[j])}: {fault}")
    entries.eliminate_zeros()
    return entries, None
