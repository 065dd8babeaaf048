"""The names that the spec, the API, JSON output, cases, adapters and printed figures all share."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from refca.result import Result

TABLE = ("total", "chi2", "dof", "p_value", "total_inertia", "rank")
AXES = ("eigenvalues", "singular_values", "inertia_shares")
SUPPLEMENTARY = ("labels", "profiles", "squared_distances", "principal", "standard", "cos2")
ACTIVE = (
    *("labels", "masses", "profiles", "squared_distances", "inertias"),
    *("principal", "standard", "contributions", "cos2"),
)
PARTS = {
    "rows": ACTIVE,
    "columns": ACTIVE,
    "supplementary_rows": SUPPLEMENTARY,
    "supplementary_columns": SUPPLEMENTARY,
    "cells": ("expected", "chi2_terms", "residuals"),
}
PATHS = (*TABLE, *AXES, *(f"{part}.{name}" for part, names in PARTS.items() for name in names))


def is_by_axis(path: str) -> bool:
    """Whether the last index of a quantity runs over the axes."""
    return path in AXES or path.endswith(("principal", "standard", "contributions", "cos2"))


def quantities(result: Result) -> Iterator[tuple[str, Any]]:
    """Each path of the vocabulary, such as "rows.principal", that the result has, and its value."""
    for path in PATHS:
        part = path.partition(".")[0]
        if not part.startswith("supplementary") or len(getattr(result, part)):
            yield path, attrgetter(path)(result)


def nested(values: dict[str, Any]) -> dict[str, Any]:
    """
    >>> nested({"rank": 1, "rows.masses": [0.5, 0.5]})
    {'rank': 1, 'rows': {'masses': [0.5, 0.5]}}
    """
    tree: dict[str, Any] = {}
    for path, value in values.items():
        part, _, name = path.rpartition(".")
        (tree.setdefault(part, {}) if part else tree)[name] = value
    return tree
