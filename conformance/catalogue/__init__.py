"""The data of the conformance suite. `python -m conformance.catalogue` writes their cases.

An id is permanent: to change a table or a survey, give it a new one.
"""

from collections.abc import Iterator, Sequence

from conformance.catalogue import subsets, surveys, tables
from refca.checking.suite.case import LEVELS, Case


def cases(levels: Sequence[str] = LEVELS) -> Iterator[Case]:
    for level in levels:
        for module in tables, subsets, surveys:
            yield from module.cases(level)
