"""From the JSON of a reply (P3) to arrays of floats over the points that are not empty (C6)."""

import math
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from refca.checking.suite.requests import RequestData
from refca.results.floats import as_floats
from refca.results.paths import flattened
from refca.results.quantities import AXES, Quantity
from refca.tables.entries import Array

AT_THE_ORIGIN = 1e-6  # the largest value that counts as 0 on an empty point
# The keys beside the vocabulary: those of P3, and those that `refca analyze --format json` adds.
ENVELOPE = "protocol method id implementation warnings error unsupported backend digits notes exact"


@dataclass
class ParsedReply:
    """The quantities of a reply by path, and what is wrong with its form.

    In `values`, NaN stands for null, and infinity for NaN or anything else that is no number.
    """

    values: dict[str, Array] = field(default_factory=dict)
    misshapen: dict[str, str] = field(default_factory=dict)  # what is wrong with the shape
    misplaced: dict[str, float] = field(default_factory=dict)  # a value given to an empty point
    mislabelled: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)


def read_reply(data: RequestData, tree: dict[str, object]) -> ParsedReply:
    """Parse the JSON object of a reply, against the points of its request."""
    method, filled, reply = data.method, data.points, ParsedReply()
    given, optional = flattened(tree, method.parts), data.optional_parts

    def is_nothing(value: object, part: str) -> bool:
        """Whether a value is null, or the [] of an adapter that ignores an optional key."""
        return value is None or (value == [] and part in optional)

    known = {*ENVELOPE.split(), *method.vocabulary, *(f"{part}.labels" for part in filled)}
    for path, value in given.items():
        if path in method.parts and value not in (None, []):
            reply.misshapen[path] = "it should be an object that holds quantities"
        elif path not in known and path not in method.parts:
            reply.unknown.append(path)
    for part, labels in data.labels.items():
        allowed = labels, np.compress(filled[part], np.array(labels, dtype=object)).tolist()
        got = given.get(f"{part}.labels")
        if labels and not is_nothing(got, part) and got not in allowed:
            reply.mislabelled.append(f"{part}.labels")

    for path, quantity in method.vocabulary.items():
        masks = [filled[each] for each in quantity.dimensions if each != AXES]
        # Null leaves a list out, but in place of a lone number it claims "undefined".
        is_left_out = path not in given or (
            quantity.dimensions and is_nothing(given[path], quantity.part)
        )
        if is_left_out or not all(map(len, masks)):
            continue
        try:
            values = _floats(given[path], quantity, masks)
            reply.values[path] = _without_empty_points(values, masks)
        except ValueError as error:
            reply.misshapen[path] = str(error)
            continue
        if data.may_place_empty_points and quantity.is_by_axis:
            continue
        if (stray := _on_empty_point(values, quantity, masks)) is not None:
            reply.misplaced[path] = stray
    return reply


def _floats(value: object, quantity: Quantity, masks: list[Array]) -> Array:
    """One quantity's JSON as an array. Raises ValueError if it has the wrong shape."""
    depth = len(quantity.dimensions)
    if depth == 2 and isinstance(value, list):
        # One null may stand for all the values of a point, and [] for a table with no axis.
        width = max((len(row) for row in value if isinstance(row, list)), default=0)
        value = [[None] * width if row is None else row for row in value or [[]] * len(masks[0])]
    with suppress(ValueError):  # the quick way, for values that are all floats
        if (floats := np.array(value)).dtype == float and floats.ndim == depth:
            return np.where(np.isnan(floats), np.inf, floats)
    cells = np.array(value, dtype=object)
    if cells.ndim != depth or any(isinstance(cell, list | dict) for cell in cells.flat):
        forms = "a number", "a list of numbers", "a list for each point, all of one length"
        raise ValueError(f"it should be {forms[depth]}")
    return np.asarray(np.frompyfunc(_float, 1, 1)(cells), dtype=float)


def _float(cell: object) -> float:
    if cell is None:
        return math.nan
    try:
        number = float(cell) if isinstance(cell, float | str) else float(as_floats(cell))
    except ValueError:
        return math.inf
    return math.inf if math.isnan(number) else number


def _without_empty_points(values: Array, masks: list[Array]) -> Array:
    """The values of the points that are not empty. A reply may list the empty ones or not."""
    for index, is_filled in enumerate(masks):
        size = values.shape[index]
        if size == len(is_filled):
            values = values if is_filled.all() else np.compress(is_filled, values, index)
        elif size != is_filled.sum():
            raise ValueError(f"it has {size} points where the table has {len(is_filled)}")
    return values


def _on_empty_point(values: Array, quantity: Quantity, masks: list[Array]) -> float | None:
    """The first value other than 0 that an empty point is given, where only 0 is right."""
    for index, is_filled in enumerate(masks):
        is_undefined = index == 0 and quantity.needs_profile
        if values.shape[index] == len(is_filled) and not is_undefined:
            given = np.compress(~is_filled, values, index)
            stray = given[np.isfinite(given) & (np.abs(given) > AT_THE_ORIGIN)]
            if len(stray):
                return float(stray[0])
    return None
