"""A figures file: each figure as it was printed, and which value of a result it claims to be."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd

from refca.checking.suite.json_files import read_json
from refca.digits import precision
from refca.errors import InputError
from refca.results.quantities import AXES, Quantity
from refca.results.result import Result
from refca.results.trees import flattened, unknown_path
from refca.tables.labels import listed, quoted

FORMAT = 1
ABOUT = (
    *("title", "source", "credit", "errata", "comment"),
    *("method", "backend", "digits", "notes", "exact"),  # which `analyze --format json` adds
)

_MISSING = {"", "-", "–", "—", ".", "?", "na", "n/a", "nan"}
_FIGURE = re.compile(
    r"(?P<below><)?(?P<number>[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,9})?)(?P<percent>%)?"
    r"|(?P<top>[+-]?\d+)/(?P<bottom>0*[1-9]\d*)",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True)
class Figure:
    quantity: Quantity
    index: tuple[int, ...]
    place: str  # the quantity and the index, in words
    text: str
    value: Decimal
    slack: Decimal  # half a unit of the last digit, or 0 for a fraction
    is_percent: bool = False
    is_upper_bound: bool = False


def read_figures(path: Path) -> dict[str, Any]:
    """Numbers stay text, since 0.10 claims a digit more than 0.1."""
    content = read_json(path, "figures", FORMAT, parse_float=str, parse_int=str, parse_constant=str)
    return {key: value for key, value in content.items() if key not in ABOUT}


def named(tree: dict[str, Any], part: str) -> list[str]:
    """The labels that a part of the figures lists."""
    labels = flattened(tree, [part]).get(f"{part}.labels")
    return list(map(str, labels)) if isinstance(labels, list) else []


def figures(tree: dict[str, Any], result: Result) -> list[Figure]:
    quantities = result.method.by_path
    found: list[Figure] = []
    for path, value in flattened(tree, result.method.parts).items():
        if path in (f"{part}.labels" for part in result.method.kinds):
            continue
        if path not in quantities:
            raise InputError(f"the figures name {unknown_path(path, quantities)}")
        quantity = quantities[path]
        indices = _indices(quantity, result)
        is_by_own_point = quantity.dimensions[:1] == (quantity.part,)
        if is_by_own_point and isinstance(value, list) and (labels := named(tree, quantity.part)):
            value = _by_label(value, labels, indices[0], path)
        found += _walk(quantity, value, indices, (), path)
    if not found:
        raise InputError("there is no figure to compare")
    return found


def _indices(quantity: Quantity, result: Result) -> list[pd.Index | None]:
    """What each index of a quantity runs over: labels, or None for the axes."""
    if quantity.part in result.method.kinds and not len(result.labels(quantity.part)):
        raise InputError(
            f"there are figures for {quantity.part}, but no such point: give their labels"
        )
    return [None if each == AXES else result.labels(each) for each in quantity.dimensions]


def _by_label(entries: list[Any], labels: list[str], own: Any, path: str) -> Any:
    """A list that goes in the order of the labels that the file lists."""
    if len(set(labels)) == len(labels) == len(entries):
        return dict(zip(labels, entries, strict=True))
    if labels != list(map(str, own)) or len(labels) != len(entries):
        raise InputError(f"{path} needs one entry for each of its distinct labels")
    return entries


def _walk(
    quantity: Quantity, value: Any, indices: list[Any], index: tuple[int, ...], place: str
) -> Iterator[Figure]:
    if value is None or (isinstance(value, str) and value.strip().lower() in _MISSING):
        return
    if not indices:
        yield _figure(quantity, index, place, value)
        return
    labels, *rest = indices
    for k, each in _entries(value, labels, place):
        name = f"axis {k + 1}" if labels is None else labels[k]
        yield from _walk(quantity, each, rest, (*index, k), f"{place}, {name}")


def _entries(value: Any, labels: pd.Index | None, place: str) -> Iterator[tuple[int, Any]]:
    """A list goes in the table's order, an object by label, and a lone figure is on axis 1."""
    if labels is None:
        if isinstance(value, dict):
            raise InputError(f"{place} should be a list, with a figure for each axis")
        yield from enumerate(value if isinstance(value, list) else [value])
    elif isinstance(value, dict):
        names = labels.map(str)
        for label, each in value.items():
            position = names.get_loc(label) if label in names else None
            if not isinstance(position, int):
                raise InputError(f"{place}: {quoted(label)} is not just one of {listed(labels)}")
            yield position, each
    elif isinstance(value, list) and len(value) == len(labels):
        yield from enumerate(value)
    else:
        raise InputError(
            f"{place} should have an entry for each of {listed(labels)}: "
            "write null for a missing figure, leave out an empty point, or give an object by label"
        )


def _figure(quantity: Quantity, index: tuple[int, ...], place: str, printed: Any) -> Figure:
    text = "".join(str(printed).split()).replace("−", "-").replace("–", "-")
    if "," in text and "." in text:  # the first of the two groups the thousands
        text = text.replace(min(",.", key=text.index), "")
    match = _FIGURE.fullmatch(text.replace(",", "."))
    if not match or len(text) > 10_050:
        raise InputError(f"{place}: {quoted(printed)} is not a figure")
    exactly = precision(len(text) + 60)
    if match["top"]:
        value = exactly.divide(Decimal(match["top"]), Decimal(match["bottom"]))
        return Figure(quantity, index, place, str(printed), value, Decimal(0))
    value = Decimal(match["number"]).scaleb(-2 if match["percent"] else 0, exactly)
    if value.adjusted() > 5000:
        raise InputError(f"{place}: {quoted(printed)} is larger than any figure can be")
    slack = Decimal(5).scaleb(int(value.as_tuple().exponent) - 1, exactly)
    marks = bool(match["percent"]), bool(match["below"])
    return Figure(quantity, index, place, str(printed), value, slack, *marks)
