"""What reports, cases and worked solutions need to know of a method.

The module of each has a function `pose`, from its own kind of data to a problem.
"""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

from refca.results.quantities import Quantity
from refca.results.result import Result

NAMES = "simple", "subset", "multiple"


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    quantities: tuple[Quantity, ...]
    theorems: tuple[str, ...]  # the clauses that `refca verify` evaluates
    result: type[Result] = Result
    words: str = "point"  # the section of the phrasebook that names a point; with an s, several

    def __reduce__(self) -> tuple[Any, ...]:
        return method_named, (self.name,)

    @cached_property
    def by_path(self) -> dict[str, Quantity]:
        return {quantity.path: quantity for quantity in self.quantities}

    @cached_property
    def vocabulary(self) -> dict[str, Quantity]:
        """The quantities that programs exchange (P3)."""
        return {path: each for path, each in self.by_path.items() if each.tolerance is not None}

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        """The parts that are lists of points or of variables, and so have labels."""
        return tuple(
            part for part in self.parts if any(part in q.dimensions for q in self.quantities)
        )

    @cached_property
    def parts(self) -> tuple[str, ...]:
        """The objects within a result, such as "rows" and "cells"."""
        return tuple(dict.fromkeys(each.part for each in self.quantities if each.part))


def method_named(name: str) -> Method:
    """Each is in the module of its name."""
    method: Method = getattr(import_module(f"refca.methods.{name}"), name.upper())
    return method
