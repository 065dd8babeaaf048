"""So many random cases, taken from each family in turn."""

import math
import tempfile
from collections.abc import Collection, Iterator
from itertools import count, islice, zip_longest

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.strategies import SearchStrategy

from refca.checking.fuzzing import families, subset_families, survey_families
from refca.checking.suite.case import Case
from refca.checking.suite.loading import DEFAULT_METHODS
from refca.checking.suite.making import make_case
from refca.checking.suite.requests import Request
from refca.errors import InputError, require_choice

SIMPLEST = 5  # the first draws of a strategy, which are much the same for every seed
MOST_AT_ONCE = 200
FAMILIES = {
    "simple": families.FAMILIES,
    "subset": subset_families.FAMILIES,
    "multiple": survey_families.FAMILIES,
}


def fuzz_case(request: Request) -> Case:
    return make_case(request, "fuzz", ["C1", "C2"], "Any fault on this random table.")


def random_cases(
    how_many: int,
    seed: int,
    without: Collection[str] = (),
    methods: Collection[str] = DEFAULT_METHODS,
) -> Iterator[Case]:
    """The options are checked at once, and each case is made when it is asked for."""
    strategies = {name: each for method in methods for name, each in FAMILIES[method].items()}
    for name in without:
        require_choice("a family", name, strategies)
    # The methods take turns, so that even a short run tries each.
    kept = ([name for name in FAMILIES[method] if name not in without] for method in methods)
    names = [name for turn in zip_longest(*kept) for name in turn if name]
    if not names:
        raise InputError("every family is left out")
    batch = min(math.ceil(how_many / len(names)), MOST_AT_ONCE)
    streams = {name: _distinct(strategies[name], f"{name} {seed}", batch) for name in names}
    requests = (
        next(stream) | {"id": f"fuzz/seed-{seed}-{name}-{number}"}
        for number in count(1)
        for name, stream in streams.items()
    )
    return map(fuzz_case, islice(requests, how_many))


def _distinct(strategy: SearchStrategy[Request], seed: str, batch: int) -> Iterator[Request]:
    seen = set()
    for round in count():
        for request in _drawn(strategy, f"{seed} {round}", SIMPLEST + batch)[SIMPLEST:]:
            if (key := hash(str(request))) not in seen:
                seen.add(key)
                yield request


def _drawn(strategy: SearchStrategy[Request], seed: str, how_many: int) -> list[Request]:
    drawn: list[Request] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=how_many,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def collect(request: Request) -> None:
        drawn.append(request)

    # Hypothesis would leave a folder of its own in the user's.
    with tempfile.TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            collect()
        finally:
            set_hypothesis_home_dir(None)
    return drawn
