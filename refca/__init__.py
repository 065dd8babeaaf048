"""refca: the verified reference implementation of correspondence analysis."""

from importlib import import_module
from typing import TYPE_CHECKING

from refca.errors import InputError, LimitError

if TYPE_CHECKING:
    from refca.analysis import analyze, analyze_multiple
    from refca.reading import read_table
    from refca.results.multiple import MultipleResult
    from refca.results.result import Result
    from refca.tables.table import Table

__all__ = [
    "InputError",
    "LimitError",
    "MultipleResult",
    "Result",
    "Table",
    "analyze",
    "analyze_multiple",
    "read_table",
]

# Loaded on first use, so that `refca --help` does not wait for pandas.
_HOMES = {
    "analyze": "analysis",
    "analyze_multiple": "analysis",
    "MultipleResult": "results.multiple",
    "read_table": "reading",
    "Result": "results.result",
    "Table": "tables.table",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'refca' has no attribute {name!r}")
    return getattr(import_module(f"refca.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
