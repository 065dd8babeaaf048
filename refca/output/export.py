"""A result in full, for other programs: JSON and CSV."""

import csv
import io
import json
import math
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from refca.digits import ratio, significant
from refca.result import Result
from refca.vocabulary import nested, quantities

# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_KEPT_AS_TEXT = re.compile(
    r"[\s=+\-@].* | true | false | [a-z]{3}-\d+"
    r"| (?!(0|[1-9]\d{0,10})$) [($€£]? [\d.,] [\d.,:/%e+\-\ )€]*",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def as_json(result: Result) -> str:
    write = decimal_writer(result)
    values = dict(quantities(result))
    about = {"backend": result.backend, "digits": result.digits, "notes": result.notes}
    tree = nested(about | {path: written(value, write) for path, value in values.items()})
    if result.backend == "exact":
        exact = {path: written(value, _rational) for path, value in values.items()}
        tree["exact"] = nested({path: value for path, value in exact.items() if value is not None})
    return json.dumps(tree)


def as_csv(result: Result) -> str:
    """One value a line. It begins with the mark by which spreadsheets know UTF-8."""
    write = decimal_writer(result)
    text = io.StringIO("\ufeff")
    text.seek(1)
    lines = csv.writer(text, lineterminator="\n")
    lines.writerow(["quantity", "row", "column", "value"])
    lines.writerow(["backend", "", "", result.backend])
    lines.writerows(["note", "", "", note] for note in result.notes)
    for path, value in quantities(result):
        texts = written(value, write)
        if isinstance(value, pd.DataFrame):
            columns = list(map(_as_text, value.columns))
            for row, cells in zip(map(_as_text, value.index), texts, strict=True):
                lines.writerows((path, row, *cell) for cell in zip(columns, cells, strict=True))
        elif isinstance(value, pd.Series):
            rows = map(_as_text, value.index)
            lines.writerows((path, row, "", cell) for row, cell in zip(rows, texts, strict=True))
        elif not isinstance(value, pd.Index):
            lines.writerow([path, "", "", texts])
    return text.getvalue().removesuffix("\n")


def _as_text(label: object) -> str:
    text = str(label).replace("\r\n", "\n").replace("\r", "\n")
    return "'" + text if _NOT_KEPT_AS_TEXT.fullmatch(text) else text


def decimal_writer(result: Result) -> Callable[[Any], str | None]:
    if digits := result.digits:
        return lambda value: None if value is None else significant(value, digits)
    return lambda value: None if math.isnan(value) else repr(value + 0.0)  # + 0.0 clears a −0


def _rational(value: Any) -> str | None:
    return ratio(value) if isinstance(value, Fraction) else None


def written(value: Any, write: Callable[[Any], str | None]) -> Any:
    if isinstance(value, pd.Index):
        return list(map(str, value))
    if isinstance(value, pd.Series | pd.DataFrame):
        return np.frompyfunc(write, 1, 1)(value.to_numpy().astype(object)).tolist()
    return value if value is None or isinstance(value, int) else write(value)
