"""The data of the conformance suite. `python -m conformance.catalogue` writes their cases.

An id is permanent: to change a table or a survey, give it a new one.
"""

from collections.abc import Iterator

from conformance.catalogue import subsets, surveys, tables
from refca.checking.suite.case import Case


def cases() -> Iterator[Case]:
    for module in tables, subsets, surveys:
        yield from module.cases()
