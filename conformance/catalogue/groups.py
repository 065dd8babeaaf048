"""From the groups of the catalogue to their cases."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from refca.checking.suite.case import Case
from refca.checking.suite.making import make_case
from refca.checking.suite.requests import Request

# A group of cases: its name, its clauses, the fault that it catches, and the data of each by name.
# The data may come in a pair with options.
Group = tuple[str, str, str, dict[str, object]]


def cases_of(
    groups: Iterable[Group],
    level: str,
    request: Callable[..., Request],
    needs: dict[str, list[str]],
) -> Iterator[Case]:
    """The cases of the groups of one level.

    `request` makes a request from an id, the data and its options. `needs` gives the quantities
    that a case is there to test, by the start of its id.
    """
    for group, clauses, catches, entries in groups:
        for name, entry in entries.items():
            id = f"{group}/{name}"
            data, options = entry if isinstance(entry, tuple) else (entry, {})
            case = make_case(request(id, data, **options), level, clauses.split(), catches)
            needed = next((needs[start] for start in needs if id.startswith(start)), [])
            yield replace(case, needs=needed)
