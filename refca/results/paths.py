"""Values by path, such as "rows.masses", and the nested objects in which JSON holds them."""

from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from refca.errors import quoted
from refca.results.floats import as_floats, with_axes
from refca.results.quantities import Quantity
from refca.results.result import Result
from refca.tables.entries import Array


def reported(result: Result) -> Iterator[Quantity]:
    """The quantities of the vocabulary, but for those of points that the result does not have."""
    absent = set(result.method.kinds) - set(result.problem.kinds)
    return (each for each in result.method.vocabulary.values() if each.part not in absent)


class InFloats:
    """The values of a result by path, as floats. An adjusted value is 0 past its last axis."""

    def __init__(self, result: Result) -> None:
        self.problem, self._result = result.problem, result
        self._known: dict[str, Array] = {}

    def __call__(self, path: str) -> Array:
        if path not in self._known:
            quantity = self._result.method.by_path[path]
            value = quantity.of(self._result)
            floats = as_floats(value() if callable(value) else value)
            count = len(self._result.eigenvalues)
            self._known[path] = with_axes(floats, count) if quantity.is_adjusted else floats
        return self._known[path]


def unknown_path(path: str, known: Collection[str]) -> str:
    """The part of a message that names an unknown path, and the nearest known one.

    >>> unknown_path("total_intertia", ["total", "total_inertia"])
    "'total_intertia', which is not in the vocabulary; the nearest is total_inertia"
    """
    (nearest,) = get_close_matches(path[:100], known, 1, cutoff=0)
    return f"{quoted(path)}, which is not in the vocabulary; the nearest is {nearest}"


def nested(values: Mapping[str, object]) -> dict[str, Any]:
    """Values by path as nested objects.

    >>> nested({"rank": 1, "rows.masses": [0.5, 0.5]})
    {'rank': 1, 'rows': {'masses': [0.5, 0.5]}}
    """
    tree: dict[str, Any] = {}
    for path, value in values.items():
        *parts, name = path.split(".")
        branch = tree
        for part in parts:
            branch = branch.setdefault(part, {})
        branch[name] = value
    return tree


def flattened(tree: dict[str, Any], parts: Collection[str], above: str = "") -> dict[str, Any]:
    """The inverse of `nested`. Any object that is not one of the parts is a value."""
    values: dict[str, Any] = {}
    for key, value in tree.items():
        if above + key in parts and isinstance(value, dict):
            values |= flattened(value, parts, f"{above}{key}.")
        else:
            values[above + key] = value
    return values
