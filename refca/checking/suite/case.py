"""A conformance case: a request, the right answer and its tolerances, stored as plain JSON."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from refca.checking.suite.requests import Data, Request, data_of
from refca.output.saving import write_file
from refca.results.methods import Method
from refca.results.tolerances import gaps
from refca.tables.entries import Array

FORMAT = 1
LEVELS = "core", "edge", "precision"


@dataclass(frozen=True)
class Case:
    """The fields are those of `conformance/case.schema.json`."""

    id: str
    level: str
    clauses: list[str]
    catches: str
    request: Request
    refusal: str  # "required", "allowed" or "wrong"
    expected: dict[str, Any] | None
    tolerances: dict[str, Any] | None
    needs: list[str] = field(default_factory=list)  # it is unsupported without one of these

    @cached_property
    def data(self) -> Data:
        return data_of(self.request)

    @property
    def method(self) -> Method:
        return self.data.method

    @property
    def is_proven(self) -> bool:
        """Whether its values are the exact back-end's. Those of the float one stay floats."""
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
            if value != []
        ]
        return "{\n" + ",\n".join(lines) + "\n}\n"


def tolerances_of(eigenvalues: Array, tau: float) -> dict[str, Any]:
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
