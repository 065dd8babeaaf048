"""How many axes to keep: by Malinvaud's test, and by a threshold on the eigenvalues (D14)."""

from itertools import takewhile

import numpy as np

from refca.digits import as_fraction, settled
from refca.language.phrasebook import Phrasebook, Text
from refca.results.floats import as_floats
from refca.results.multiple import MultipleResult
from refca.results.result import Result
from refca.results.solution import Number

LEVEL = 0.05
FEW_EXPECTED = 5  # below this expected count, the χ² law is a poor guide


def threshold(result: Result) -> Number:
    """The mean eigenvalue over the axes that a table of this shape can have; for a survey, 1/Q."""
    return result.problem.eigenvalue_threshold(result.total_inertia)


def threshold_key(result: Result) -> str:
    """The phrasebook's name for the threshold. With excluded categories, 1/Q is not the mean."""
    return "one_over_q" if isinstance(result, MultipleResult) else "mean_eigenvalue"


def axes_above_the_threshold(result: Result) -> int:
    """How many eigenvalues exceed the threshold by more than their rounding error."""
    least = as_fraction(settled(threshold(result)))
    return sum(as_fraction(settled(value)) > least for value in result.eigenvalues)


def why_no_test(result: Result) -> str | None:
    """Why Malinvaud's test does not apply, as "method" or "entries"; None if it applies."""
    if not result.method.has("axis_p_values"):
        return "method"
    return None if result.table.has_whole_entries else "entries"


def significant_axes(result: Result) -> int:
    """How many axes Malinvaud's test keeps. It stops at the first that it does not keep."""
    return len(list(takewhile(lambda p: p < LEVEL, result.axis_p_values)))


def few_expected(result: Result) -> int:
    """How many expected counts are below 5, if they break Cochran's rule; and else 0."""
    rows, columns = as_floats(result.rows.totals), np.sort(as_floats(result.columns.masses))
    few = int(np.searchsorted(columns, FEW_EXPECTED / rows * (1 - 1e-12)).sum())
    return few if few > len(rows) * len(columns) / 5 or rows.min() * columns[0] < 1 - 1e-12 else 0


def advice(result: Result, say: Phrasebook, shown: str | Text) -> Text:
    """How many axes each rule keeps, in sentences. `shown` is the threshold as it is written."""
    found = len(result.eigenvalues)

    def count_of(key: str, count: int, **values: str | Text) -> Text:
        form = "none" if not count else "at_least" if count == found != result.rank else "some"
        return *say(f"choosing.{key}_{form}", count=count, **values), " "

    name = say(f"choosing.{threshold_key(result)}")
    text = count_of("above", axes_above_the_threshold(result), threshold=name, value=shown)
    if obstacle := why_no_test(result):
        return *text, *say(f"choosing.no_test_{obstacle}")
    text += count_of("test", significant_axes(result))
    return (*text, *say("choosing.few")) if few_expected(result) else text[:-1]
