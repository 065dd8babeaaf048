"""A figures file: each figure as it was printed, and which value of a result it claims to be."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd

from refca.checking.suite.json_files import read_json
from refca.errors import InputError
from refca.language.notes import Note
from refca.marking.notation import is_left_blank, parsed
from refca.results.paths import flattened, unknown_path
from refca.results.quantities import AXES, Quantity
from refca.results.result import Result
from refca.tables.labels import listed, quoted

FORMAT = 1
ABOUT = (
    *("title", "source", "credit", "errata", "comment"),
    *("method", "backend", "digits", "notes", "exact"),  # which `analyze --format json` adds
)


Place = tuple[Quantity, tuple[int, ...]]


@dataclass(frozen=True)
class Figure:
    quantity: Quantity
    index: tuple[int, ...]
    text: str
    value: Decimal
    slack: Decimal  # half a unit of the last digit, or 0 for an exact form
    is_percent: bool = False
    is_upper_bound: bool = False
    shift: int = 0  # it was printed as the value times this power of ten


@dataclass(frozen=True)
class Paper:
    """The figures of one source, or of one student."""

    name: str
    figures: list[Figure] = field(default_factory=list)
    unreadable: list[tuple[Figure, Note]] = field(default_factory=list)  # only a text, and why
    blanks: list[Place] = field(default_factory=list)


@dataclass(frozen=True)
class FiguresFile:
    name: str
    tree: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> FiguresFile:
        """Numbers stay text, since 0.10 claims a digit more than 0.1."""
        content = read_json(
            path, "figures", FORMAT, parse_float=str, parse_int=str, parse_constant=str
        )
        return cls(path.stem, {key: value for key, value in content.items() if key not in ABOUT})

    def named(self, part: str) -> list[str]:
        return _named(self.tree, part)

    def papers(self, result: Result) -> list[Paper]:
        return [Paper(self.name, figures(self.tree, result))]


def _named(tree: dict[str, Any], part: str) -> list[str]:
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
        indices = indices_of(quantity, result)
        is_by_own_point = quantity.dimensions[:1] == (quantity.part,)
        if is_by_own_point and isinstance(value, list) and (labels := _named(tree, quantity.part)):
            value = _by_label(value, labels, indices[0], path)
        found += _walk(quantity, value, indices, (), path)
    if not found:
        raise InputError("there is no figure to compare")
    return found


def indices_of(quantity: Quantity, result: Result) -> list[pd.Index | None]:
    """What each index of a quantity runs over: labels, or None for the axes."""
    if quantity.part in result.method.kinds and not len(result.problem.labels[quantity.part]):
        raise InputError(
            f"there are figures for {quantity.part}, but no such point: give their labels"
        )
    return [None if each == AXES else result.problem.labels[each] for each in quantity.dimensions]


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
    if value is None or (isinstance(value, str) and is_left_blank(value)):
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
    try:
        return Figure(quantity, index, str(printed), **vars(parsed(str(printed))))
    except ValueError as fault:
        raise InputError(f"{place}: {quoted(printed)} {fault}") from None
