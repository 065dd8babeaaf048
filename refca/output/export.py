"""A result in full, for other programs: JSON and CSV. Both come in pieces, for they may be long."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeGuard

import numpy as np
import orjson
import pandas as pd

from refca.digits import Numeric, is_missing, ratio, significant
from refca.language.phrasebook import Phrasebook
from refca.results.paths import nested, reported
from refca.results.quantities import Quantity
from refca.results.result import Result, require_time_for
from refca.tables.entries import Array
from refca.tables.labels import printable

type Value = Numeric | pd.Series[Any] | pd.DataFrame | None  # of a quantity

# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_KEPT_AS_TEXT = re.compile(
    r"[\s=+\-@].* | true | false | [a-z]{3}-\d+"
    r"| (?!(0|[1-9]\d{0,10})$) [($€£]? [\d.,] [\d.,:/%e+\-\ )€]*",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def as_json(result: Result, lang: str = "en") -> Iterator[str]:
    """The result as JSON: the vocabulary's tree, and if it is exact, that tree in fractions."""
    values = {quantity.path: value for quantity, value in _values(result).items()}
    labels = {
        f"{part}.labels": list(map(str, result.problem.labels[part]))
        for part in result.problem.kinds
    }
    about: dict[str, object] = {
        "backend": result.backend,
        "digits": result.digits,
        "notes": _notes(result, lang),
    }
    if not result.method.is_default:
        about["method"] = result.method.name
    written = {
        path: value.to_numpy() if _is_grid_of_floats(value) else decimals(value, result.digits)
        for path, value in values.items()
    }
    tree = nested(about | _in_order(written, labels))
    if result.backend == "exact":
        fractions = {path: _written(value, _rational) for path, value in values.items()}
        rational = {path: value for path, value in fractions.items() if value is not None}
        tree["exact"] = nested(_in_order(rational, labels))
    yield from _json(tree)
    yield "\n"


def _values(result: Result) -> dict[Quantity, Any]:
    """The value of every quantity, worked out at once so that a refusal leaves no half file."""
    quantities = list(reported(result))
    require_time_for(result, quantities)
    return {quantity: quantity.of(result) for quantity in quantities}


def _in_order(values: Mapping[str, object], labels: Mapping[str, object]) -> dict[str, object]:
    """The values in the order of the JSON: the table's own, the labels, and then the points'."""
    own = {path: value for path, value in values.items() if "." not in path}
    return {**own, **labels, **values}


def _json(tree: object) -> Iterator[str]:
    """Pieces of what `json.dumps` would write, with an array of floats as decimal strings."""
    if isinstance(tree, dict):
        for k, (key, value) in enumerate(tree.items()):
            yield f'{", " if k else "{"}"{key}": '
            yield from _json(value)
        yield "}"
    elif isinstance(tree, np.ndarray):
        has_nulls = np.isnan(tree).any()
        for i, row in enumerate(tree):
            strings = _floats(row).replace(b",", b'", "').decode()
            text = f'{", " if i else "["}["{strings}"]'
            yield text.replace('"null"', "null") if has_nulls else text
        yield "]"
    else:
        yield json.dumps(tree)


def as_csv(result: Result, lang: str = "en") -> Iterator[str]:
    """The result as CSV, with one value a line, after the mark by which spreadsheets know UTF-8."""
    values = _values(result)
    yield f"\ufeffquantity,row,column,value\nbackend,,,{result.backend}"
    for note in _notes(result, lang):
        yield f"\nnote,,,{field(note)}"
    for quantity, value in values.items():
        labels = [list(map(field, each)) for each in value.axes] if quantity.dimensions else []
        rows, columns = [*labels, [""], [""]][:2]
        # Each line is made of three parts. To join them all at once is what makes this quick.
        parts = [part for column in columns for part in ("", f"{column},", "")]
        for row, texts in zip(rows, _rows_of_texts(value, result.digits), strict=True):
            parts[0::3], parts[2::3] = [f"\n{quantity.path},{row},"] * len(columns), texts
            yield "".join(parts)
    yield "\n"


def _rows_of_texts(value: Value, digits: int | None) -> Iterator[list[str]]:
    if _is_grid_of_floats(value):
        return (_floats(row).decode().replace("null", "").split(",") for row in value.to_numpy())
    texts = np.array(decimals(value, digits), dtype=object, ndmin=1)
    rows = texts if texts.ndim == 2 else texts[:, None]
    return (["" if text is None else str(text) for text in row] for row in rows)


def _is_grid_of_floats(value: Value) -> TypeGuard[pd.DataFrame]:
    return isinstance(value, pd.DataFrame) and not value.empty and value.dtypes.iloc[0] == "float64"


def _floats(row: Array) -> bytes:
    """A row of floats with commas between and null for NaN, ten times as fast as `repr`."""
    without_negative_zeros = row + 0.0
    return orjson.dumps(without_negative_zeros, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]


def _notes(result: Result, lang: str) -> list[str]:
    return [note.said(Phrasebook(lang)) for note in result.notes]


def field(label: object) -> str:
    """A label as a CSV field that a spreadsheet keeps as text."""
    text, line = "\n".join(map(printable, str(label).split("\n"))), io.StringIO()
    csv.writer(line).writerow(["'" + text if _NOT_KEPT_AS_TEXT.fullmatch(text) else text])
    return line.getvalue().removesuffix("\r\n")


def decimals(value: Value, digits: int | None) -> object:
    """A quantity as decimal strings in nested lists. With no `digits`, it is in floats."""

    def write(number: Numeric) -> str | None:
        if is_missing(number):
            return None
        return significant(number, digits) if digits else repr(float(number) + 0.0)

    return _written(value, write)


def _rational(value: Numeric) -> str | None:
    return ratio(value) if isinstance(value, Fraction) else None


def _written(value: Value, write: Callable[[Numeric], str | None]) -> object:
    """A number or a frame, in nested lists, with `write` applied to each number but a lone int."""
    if isinstance(value, pd.Series | pd.DataFrame):
        with np.errstate(invalid="ignore"):  # the test for NaN would set off a warning
            return np.frompyfunc(write, 1, 1)(value.to_numpy()).tolist()
    return value if value is None or isinstance(value, int) else write(value)
