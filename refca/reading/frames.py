"""The frames of any library as pandas frames, and a frame as the file that it was read from."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from refca.errors import InputError, option
from refca.reading.columns import Column
from refca.reading.grid import Grid, text_of
from refca.reading.options import Options

UNNAMED = re.compile(r"Unnamed: \d+")  # what pandas calls a column that had no name


def in_pandas(data: Any) -> object:
    """Convert a frame of polars, Arrow or xarray to pandas, and return other data unchanged."""
    library = type(data).__module__.partition(".")[0]
    if library == "polars" and hasattr(data, "lazy"):  # to_pandas would need Arrow
        return pd.DataFrame({each.name: plain_column(each) for each in data.lazy().collect()})
    if library == "pyarrow" and hasattr(data, "schema"):
        data = data.to_pandas(integer_object_nulls=True)
    elif hasattr(type(data), "to_pandas") and getattr(data, "ndim", 2) == 2:
        data = data.to_pandas()
    if isinstance(data, pd.DataFrame) and any(map(_needs_conversion, set(data.dtypes))):
        columns = [plain_column(cells).set_axis(data.index) for _, cells in data.items()]
        return pd.concat(columns, axis=1).set_axis(data.columns, axis=1)
    return data


def _needs_conversion(dtype: object) -> bool:
    return isinstance(dtype, pd.ArrowDtype | pd.Float32Dtype)


def plain_column(cells: Any) -> pd.Series[Any]:
    """Any library's column as a Series, with the same exact numbers and order of categories."""
    if type(cells).__module__.startswith("polars"):
        if str(cells.dtype).startswith("Enum"):
            categories = cells.dtype.categories.to_list()
            return pd.Series(pd.Categorical(cells.to_list(), categories), name=cells.name)
        is_plain = cells.dtype.is_float() or (cells.dtype.is_integer() and not cells.has_nulls())
        values = cells.to_numpy() if is_plain else cells.to_list()
        return pd.Series(values, dtype=None if is_plain else object, name=cells.name)
    if not isinstance(cells, pd.Series):
        if np.asarray(cells, dtype=object).ndim != 1:
            raise InputError(f"{option('weights')} is a column's name, or a number for each line")
        return pd.Series(cells) if hasattr(cells, "dtype") else pd.Series(list(cells), dtype=object)
    if not _needs_conversion(cells.dtype):
        return cells
    if isinstance(cells.dtype, pd.ArrowDtype):
        import pyarrow  # which the frame was made with

        converted = pyarrow.array(cells).to_pandas(integer_object_nulls=True)
        return pd.Series(converted, name=cells.name)
    return cells.astype(np.float32)


def is_numbered(frame: pd.DataFrame) -> bool:
    """Whether the index only numbers the rows."""
    return frame.index.dtype.kind in "iu" and frame.index.name is None


def columns_of(frame: pd.DataFrame) -> list[Column]:
    columns = []
    for title, cells in frame.items():
        column = Column.of_series("" if UNNAMED.fullmatch(str(title)) else text_of(title), cells)
        if labels := frame.attrs.get("value_labels", {}).get(title):
            if labels.keys() >= set(column.values):  # then every value is a declared category
                column = Column.of_series(column.name, cells.astype("category"))
            column = replace(column, value_labels=labels)
        columns.append(column)
    return columns


def as_typed(names: list[str]) -> list[str]:
    """The header of a frame's file. pandas calls the second column of one name "name.1"."""
    stems = [re.sub(r"\.\d+$", "", name) for name in names]
    return [stem if stem in names[:j] else names[j] for j, stem in enumerate(stems)]


def grid_of(frame: pd.DataFrame, options: Options) -> Grid:
    """The frame's cells as text, with its header as line 1."""
    columns = columns_of(frame)
    names = [each.name for each in columns]
    cells = [np.array([*each.texts, ""], dtype=object)[each.codes] for each in columns]
    lines = [as_typed(names) if options.header is False else names, *zip(*cells, strict=True)]
    return Grid.of(lines).without_dropped_lines(options)
