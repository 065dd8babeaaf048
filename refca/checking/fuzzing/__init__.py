"""Fuzzing: draw random cases from each family in turn, and shrink those that fail."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import count, islice, zip_longest

from numpy.random import RandomState

from refca.checking.fuzzing.families import FAMILIES, SLOW_FAMILIES, Family
from refca.checking.rule.causes import cause_key, causes, reconciled, root_findings
from refca.checking.rule.verdict import Verdict
from refca.checking.running.run import Ask, Run
from refca.checking.suite.case import Case
from refca.checking.suite.loading import DEFAULT_METHODS
from refca.checking.suite.making import make_case
from refca.checking.suite.requests import Request
from refca.errors import InputError, require_choice

MOST_REPEATS = 100  # draws with no new request, after which a family is taken to have none left
MOST_CAUSES = 12  # how many causes get a shrunk case
EFFORT = 300  # tries at shrinking for each cause; a try on a large table counts for more
CELLS_A_TRY = 200


def fuzz_case(request: Request, level: str = "fuzz") -> Case:
    return make_case(request, level, ["C1", "C2"], "Any fault on this random table.")


def random_cases(
    how_many: int,
    seed: int,
    without: Collection[str] = (),
    methods: Collection[str] = DEFAULT_METHODS,
) -> Iterator[Case]:
    """Random cases from each family but those in `without`. Each is made when it is asked for."""
    families = {name: each for method in methods for name, each in FAMILIES[method].items()}
    for name in without:
        require_choice("a family", name, families)
    # The methods take turns, so that even a short run tries each.
    kept = ([name for name in FAMILIES[method] if name not in without] for method in methods)
    names = [name for turn in zip_longest(*kept) for name in turn if name]
    if not names:
        raise InputError("every family is left out")
    streams = {name: _distinct(families[name], f"{name} {seed}") for name in names}
    cases = (
        fuzz_case(
            next(stream) | {"id": f"fuzz/seed-{seed}-{name}-{number}"},
            "size" if name in SLOW_FAMILIES else "fuzz",
        )
        for number in count(1)
        for name, stream in streams.items()
        if (number - 1) % SLOW_FAMILIES.get(name, 1) == 0
    )
    return islice(cases, how_many)


def _distinct(family: Family, seed: str) -> Iterator[Request]:
    """Endless requests from a family, which depend on the seed alone.

    A request comes again only if many draws in a row give no new one.
    """
    random, seen, repeats = RandomState(list(seed.encode())), set(), 0
    while True:
        try:
            request = family(random)
        except InputError:  # nothing was left to analyse
            continue
        key = hash(str(request))
        repeats = repeats + 1 if key in seen else 0
        if not 0 < repeats < MOST_REPEATS:
            seen.add(key)
            yield request


def shrink_failures(run: Run, ask: Ask) -> None:
    """Replace one failing case of each cause by a smaller one that fails the same way."""
    found = causes([verdict for verdict in reconciled(run.verdicts) if verdict.is_failure])
    smallest = {cause.cases[0].id for cause in found[:MOST_CAUSES]}
    run.verdicts = [_shrunk(v, run, ask) if v.case.id in smallest else v for v in run.verdicts]


def _shrunk(verdict: Verdict, run: Run, ask: Ask) -> Verdict:
    """The verdict on the smallest case found that still shows every mistake of this one."""
    effort, tried, mistakes = float(EFFORT), set(), _mistakes(verdict)
    candidates = verdict.case.data.smaller()
    # To wait out a time-out at each step would take far too long.
    while effort > 0 and not run.time_outs and (request := next(candidates, None)):
        if str(request) in tried:
            continue
        tried.add(str(request))
        with suppress(InputError):  # too little of the table is left
            case = fuzz_case(request)
            effort -= 1 + case.size[0] / CELLS_A_TRY
            other = run.try_case(ask, case)
            if case.refusal == verdict.case.refusal and _mistakes(other) >= mistakes:
                verdict, candidates = other, case.data.smaller()
    return verdict


def _mistakes(verdict: Verdict) -> set[str]:
    return set(map(cause_key, root_findings(verdict))) if verdict.is_failure else set()
