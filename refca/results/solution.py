"""What a back-end gives: bare values, each worked out when it is first asked for."""

import inspect
from collections.abc import Callable
from fractions import Fraction
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal, Protocol

if TYPE_CHECKING:
    from mpmath import mpf

    from refca.language.notes import Note

type Number = Fraction | mpf | float


class Solution(Protocol):
    @property
    def backend(self) -> Literal["exact", "float"]: ...
    @property
    def digits(self) -> int | None: ...
    @property
    def tolerance(self) -> Fraction: ...
    @property
    def notes(self) -> list[Note]: ...

    def as_float(self) -> Solution:
        """The same in float64."""

    def require_time_for(self, count: int) -> None:
        """Refuse at once if so many values would be past the back-end's limit."""

    def value(self, points: str, formula: str, **arguments: Any) -> Any:
        """What the formula of this name gives for these points, such as "masses" for "rows"."""


class Workings:
    """The quantities of one set of points, by name.

    Each comes from the function of its name, whose parameters name the quantities that it needs.
    So `inertias(masses, squared_distances)` is called with what `masses` and `squared_distances`
    gave. A later module's function replaces an earlier one's, and `given` ones replace both.
    """

    def __init__(self, *modules: ModuleType, **given: Callable[..., Any]) -> None:
        self._sources = [given, *map(vars, reversed(modules))]
        self._known: dict[str, Any] = {}

    def __call__(self, name: str, **arguments: Any) -> Any:
        """`arguments` are for parameters that are no quantity, such as the level of a test."""
        if arguments:
            return self._evaluate(name, arguments)
        if name not in self._known:
            self._known[name] = self._evaluate(name, {})
        return self._known[name]

    def _evaluate(self, name: str, arguments: dict[str, Any]) -> Any:
        formula = next(source[name] for source in self._sources if name in source)
        code = inspect.unwrap(
            formula
        ).__code__  # `signature` would double the time of a small table
        parameters = [each for each in code.co_varnames[: code.co_argcount] if each != "self"]
        needed = {each: self(each) for each in parameters if each not in arguments}
        return formula(**needed, **arguments)
