"""A conformance case: a request, the right answer and its tolerances, stored as plain JSON."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from refca.checking.suite.requests import Request, RequestData, data_of
from refca.output.saving import write_file
from refca.results.methods import Method
from refca.results.paths import flattened
from refca.results.tolerances import gaps
from refca.tables.entries import Array

FORMAT = 1
LEVELS = "core", "edge", "precision", "size"


class AxisGroup(TypedDict):
    """Axes whose eigenvalues are so close that any rotation of them is right (C2)."""

    axes: list[int]  # numbered from 1
    tolerance: float  # t, the error allowed in an axis, relative to its length


class Tolerances(TypedDict):
    eigenvalues: float  # τ (C1)
    groups: list[AxisGroup]


@dataclass(frozen=True)
class Case:
    """One conformance case. `conformance/case.schema.json` describes each field."""

    id: str
    level: str
    clauses: list[str]
    catches: str  # the fault that the case is there to catch
    request: Request
    refusal: str  # "required", "allowed" or "wrong"
    expected: dict[str, Any] | None
    tolerances: Tolerances | None
    needs: list[str] = field(default_factory=list)  # a reply must have one of these quantities
    conventions: tuple[str, ...] = ()  # those that a run judges by (M18); no file holds them

    @cached_property
    def data(self) -> RequestData:
        return data_of(self.request)

    @cached_property
    def floats(self) -> dict[str, Array]:
        """The expected values by path, as floats. The rule adds those that are not stored."""
        values = flattened(self.expected or {}, self.method.parts)
        return {path: np.asarray(value, dtype=float) for path, value in values.items()}

    @property
    def method(self) -> Method:
        return self.data.method

    @property
    def is_proven(self) -> bool:
        """Whether the expected values are exact. The float back-end gives arrays, not strings."""
        return not (self.expected and isinstance(self.expected["total"], np.ndarray))

    @property
    def size(self) -> tuple[int, int]:
        return self.data.size

    def save(self, path: Path) -> None:
        write_file(path, self.as_json())

    def as_json(self) -> str:
        lines = [
            f'"{key}": {json.dumps(value, ensure_ascii=False, separators=(",", ":"))}'
            for key, value in {"format": FORMAT, **asdict(self)}.items()
            if value != [] and key != "conventions"
        ]
        return "{\n" + ",\n".join(lines) + "\n}\n"


def tolerances_of(eigenvalues: Array, tau: float) -> Tolerances:
    """τ, and each group of close axes with its relative tolerance t (C1, C2)."""
    groups: list[list[int]] = []
    for k, value in enumerate(eigenvalues):
        if k and eigenvalues[k - 1] - value < min(1e4 * tau, tau**0.5, value):
            groups[-1].append(k)
        else:
            groups.append([k])
    angles = tau / np.maximum(gaps(eigenvalues, groups), 1e-300)
    return {
        "eigenvalues": tau,
        "groups": [
            {"axes": [k + 1 for k in group], "tolerance": float(angles[group[0]])}
            for group in groups
        ],
    }
