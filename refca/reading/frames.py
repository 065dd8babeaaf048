"""DataFrames as people have them: with margins, or with their labels still in a column."""

from dataclasses import replace

import pandas as pd
from pandas.api.types import is_numeric_dtype

from refca.reading.grid import WORD, kind_of
from refca.table import Table, quoted


def is_labelled(data: object) -> bool:
    """Whether this is a DataFrame that is more than a bare array."""
    return isinstance(data, pd.DataFrame) and not (
        _is_default(data.index) and _is_default(data.columns) and not _has_label_column(data)
    )


def from_frame(frame: pd.DataFrame) -> Table:
    if not _has_label_column(frame):
        return Table.of(frame)
    table = Table.of(frame.iloc[:, 1:], row_labels=frame.iloc[:, 0].tolist())
    return replace(table, notes=(f"Took column {quoted(frame.columns[0])} as the row labels.",))


def _is_default(labels: pd.Index) -> bool:
    return isinstance(labels, pd.RangeIndex) and labels.start == 0 and labels.name is None


def _has_label_column(frame: pd.DataFrame) -> bool:
    if not _is_default(frame.index) or frame.shape[1] < 2 or frame.empty:
        return False
    if not all(isinstance(cell, str) for cell in frame.iloc[:, 0]):
        return False
    # Where the counts too are text, labels must be words.
    return is_numeric_dtype(frame.iloc[:, 1]) or all(
        kind_of(cell.strip()) == WORD for cell in frame.iloc[:, 0]
    )
