"""The cases that the options of `refca check` choose: to run, to show or to save."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from refca.checking.suite.case import Case
from refca.checking.suite.loading import chosen_methods, suite
from refca.checking.suite.making import own_case
from refca.cli.check.options import Output, Selection
from refca.cli.check.own import request_of
from refca.cli.source import Reading, Source, show_notes
from refca.errors import InputError
from refca.results.methods import METHODS, Method
from refca.tables.labels import printable

UNPROVEN = (
    "to prove every axis of this table would take long, so the float back-end gives the expected "
    "values; with --axes 2, the values are proven"
)


def chosen(selection: Selection, reading: Reading, are_saved: bool = False) -> Iterable[Case]:
    """The cases that the options choose: random ones, the user's own data, or the suite's."""
    methods = chosen_methods(selection.method or ())
    if not selection.table and (reading.multiple or reading.subset_row or reading.subset_column):
        raise InputError(
            "--multiple, --subset-row and --subset-column say how to read a --table; "
            "to choose the cases, use --method"
        )
    if selection.fuzz:
        from refca.checking.fuzzing import random_cases

        return random_cases(selection.fuzz, selection.seed, selection.without or (), methods)
    if selection.table:
        sources = [Source(path, **vars(reading)) for path in selection.table]
        if selection.method and methods != [sources[0].problem.method]:
            raise InputError(
                "the method of a --table comes from --multiple, --subset-row or --subset-column, "
                f"and here it is {sources[0].problem.method}, which --method contradicts"
            )
        return list(_own_cases(sources, selection.axes, are_saved))
    return suite(selection.level or (), selection.case or (), methods)


def methods_of(cases: Iterable[Case], selection: Selection) -> set[Method]:
    """The methods of the cases. Random cases are not made yet, so the options give theirs."""
    if selection.fuzz:
        return {METHODS[name] for name in chosen_methods(selection.method or ())}
    return {case.method for case in cases}


def _own_cases(sources: list[Source], axes: int | None, are_saved: bool) -> Iterator[Case]:
    stems: Counter[str] = Counter()
    for source in sources:
        show_notes(source.problem.notes)
        stem = source.table.stem
        stems[stem] += 1
        id = f"table/{stem}" + (f"/{stems[stem]}" if stems[stem] > 1 else "")
        case = own_case(request_of(source, id, axes), bool(axes) or are_saved)
        if not case.is_proven:
            print(f"refca: {UNPROVEN}", file=sys.stderr)
        yield case


def show(cases: Iterable[Case], output: Output) -> None:
    """Print the cases for --list, or their requests for --requests."""
    if output.requests:
        for case in cases:
            print(json.dumps(case.request))
    elif output.form == "json":
        fields = "id", "level", "clauses", "catches"
        print(json.dumps([{key: getattr(case, key) for key in fields} for case in cases], indent=1))
    else:
        for case in cases:
            print(printable(f"{case.id:<31} {case.level:<10} Tests for: {case.catches}"))


def places_to_save(first: Path, others: list[Path]) -> Iterator[Path]:
    """Endless paths for saved cases: the one named, and then free numbered ones beside it."""
    yield first
    numbered = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
    taken = {path.resolve() for path in others}
    yield from (path for path in numbered if not path.exists() and path.resolve() not in taken)
