"""How a quantity gets from a back-end's formula to a labelled attribute of a result."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Never

import pandas as pd

from refca.results.methods import METHODS
from refca.results.quantities import AXES, Quantity
from refca.results.solution import AnalysisFormulas, Number, Solution
from refca.tables.entries import Array
from refca.tables.labels import printable_frame
from refca.tables.problem import Problem
from refca.tables.table import require_room

MOST_COPIED = 100_000  # values of a frame


@dataclass(frozen=True, eq=False, repr=False)
class Part:
    """A result, or an object within one such as `rows`. Its attributes are quantities."""

    _problem: Problem
    _solution: Solution
    _name: str = ""  # such as "rows"; empty for the result itself
    _labelled: dict[str, pd.Series[Any] | pd.DataFrame] = field(default_factory=dict)  # by path

    @property
    def _analysis(self) -> AnalysisFormulas:
        return self._solution.analysis

    def _path(self, name: str) -> str:
        """The full name of a quantity of this part, such as "rows.cos2"."""
        return f"{self._name}.{name}" if self._name else name

    def __dir__(self) -> list[str]:
        """The attributes, without the quantities that only other methods have."""
        method = METHODS[self._problem.method]
        known = {path for each in METHODS.values() for path in each.by_path}
        absent = known - method.by_path.keys()
        absent |= {path.partition(".")[0] for path in absent if "." in path} - set(method.parts)
        return [name for name in super().__dir__() if self._path(name) not in absent]

    def _quantity(self, name: str) -> Quantity:
        method, path = METHODS[self._problem.method], self._path(name)
        if not method.has(path):
            raise AttributeError(f"{method.name} correspondence analysis has no {path}")
        return method.by_path[path]

    def _value(self, name: str, formula: Callable[[], object], *arguments: Hashable) -> Any:
        """The bare value of a formula. Its name and its arguments say which value that is."""
        return self._solution.evaluate((self._path(name), *arguments), formula)

    def _labels(self, dimension: str) -> pd.Index:
        """What an index of a quantity runs over: "axes", "rows", "supplementary_rows" and so on."""
        if dimension != AXES:
            return self._problem.labels[dimension].copy()
        return pd.RangeIndex(1, self._size(AXES) + 1, name="axis")

    def _size(self, dimension: str) -> int:
        if dimension != AXES:
            return len(self._problem.labels[dimension])
        return len(self._solution.evaluate(("eigenvalues",), lambda: self._analysis.eigenvalues))

    def _attribute(self, name: str, formula: Callable[[], object]) -> Any:
        """A quantity is labelled once. Each caller gets a copy, or else a read-only view."""
        quantity = self._quantity(name)
        if not quantity.dimensions:
            return self._value(name, formula)
        if quantity.path not in self._labelled:
            shape = list(map(self._size, quantity.dimensions))
            if quantity.is_by_cell:
                require_room(*shape)
            self._solution.require_time_for(math.prod(shape))
            values = self._value(name, formula)
            self._labelled[quantity.path] = self._with_labels(values, quantity.dimensions)
        labelled = self._labelled[quantity.path]
        return labelled.copy(deep=labelled.size <= MOST_COPIED)

    def _with_labels(
        self, values: Array, dimensions: tuple[str, ...]
    ) -> pd.Series[Any] | pd.DataFrame:
        values = values.view()
        values.flags.writeable = False
        pairs = zip(dimensions, values.shape, strict=True)
        labels = [self._labels(each)[:size] for each, size in pairs]  # adjusted axes are fewer
        if len(labels) == 1:
            return pd.Series(values, labels[0], dtype=values.dtype, copy=False)
        return pd.DataFrame(values, labels[0], labels[1], dtype=values.dtype, copy=False)


def titled(title: str, frame: pd.DataFrame) -> str:
    """How a part of a result prints: its main quantity, in floats, under a title."""
    return f"{title}\n{printable_frame(frame.astype(float))}"


class Attribute[Value]:
    """A decorator like `property`, for a method that names a quantity's formula in the back-ends.

    The attribute is that formula's value: proven if the back-end is exact, and then labelled.
    """

    def __init__(self, formula: Callable[[Any], object]) -> None:
        self._formula, self.__doc__ = formula, formula.__doc__

    def __get__(self, part: Part | None, owner: type[Part]) -> Value:
        if part is None:
            return self  # type: ignore[return-value]  # for `help`, which reads the class
        value: Value = part._attribute(self._formula.__name__, lambda: self._formula(part))
        return value

    def __set__(self, part: Part, value: Never) -> None:
        raise AttributeError("a result cannot be changed")


class as_number(Attribute[Number]): ...


class as_series(Attribute["pd.Series[Any]"]): ...


class as_frame(Attribute[pd.DataFrame]): ...
