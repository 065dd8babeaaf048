"""refca: the verified reference implementation of correspondence analysis.

Start with `analyze` for a two-way table, or `analyze_multiple` for a survey.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from refca.errors import InputError as InputError
from refca.errors import LimitError as LimitError

if TYPE_CHECKING:
    from refca.analysis import analyze as analyze
    from refca.analysis import analyze_multiple as analyze_multiple
    from refca.marking.compare import Comparison as Comparison
    from refca.marking.compare import compare as compare
    from refca.marking.mark import Marking as Marking
    from refca.marking.mark import mark as mark
    from refca.reading import read_table as read_table
    from refca.results.multiple import ActiveCategories as ActiveCategories
    from refca.results.multiple import Adjusted as Adjusted
    from refca.results.multiple import Burt as Burt
    from refca.results.multiple import Categories as Categories
    from refca.results.multiple import MultipleResult as MultipleResult
    from refca.results.multiple import Numbers as Numbers
    from refca.results.multiple import SupplementaryCategories as SupplementaryCategories
    from refca.results.multiple import Variables as Variables
    from refca.results.points import Cells as Cells
    from refca.results.points import Cloud as Cloud
    from refca.results.points import Points as Points
    from refca.results.result import Result as Result
    from refca.tables.table import Table as Table
    from refca.teaching import exercise as exercise
    from refca.teaching import explain as explain
    from refca.verification.verify import Verification as Verification
    from refca.verification.verify import verify as verify

# The public names by module. Each is loaded on first use, so that `refca --help` starts quickly.
_EXPORTS = {
    "analysis": ["analyze", "analyze_multiple"],
    "errors": ["InputError", "LimitError"],
    "marking.compare": ["Comparison", "compare"],
    "marking.mark": ["Marking", "mark"],
    "reading": ["read_table"],
    "results.multiple": [
        *("MultipleResult", "ActiveCategories", "Categories", "SupplementaryCategories"),
        *("Variables", "Numbers"),
        *("Burt", "Adjusted"),
    ],
    "results.points": ["Cells", "Cloud", "Points"],
    "results.result": ["Result"],
    "tables.table": ["Table"],
    "teaching": ["exercise", "explain"],
    "verification.verify": ["Verification", "verify"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULE_OF)


if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'refca' has no attribute {name!r}")
        return getattr(import_module(f"refca.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
