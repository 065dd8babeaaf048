"""Runs of the checker in this process. What several tests would compute again is computed once."""

import json
from functools import cache

import numpy as np

from refca.checking.fuzzing import random_cases
from refca.checking.fuzzing.families import FAMILIES, SLOW_FAMILIES
from refca.checking.rule.causes import reconciled
from refca.checking.rule.precision import FULL
from refca.checking.running.run import Run
from refca.checking.running.serving import answer
from refca.checking.suite.loading import stored_ids, suite
from refca.results.methods import METHODS

QUICK_LEVELS = "core", "edge", "precision"  # `test_real_size.py` has the level "size"
QUICK = [f"--level={level}" for level in QUICK_LEVELS]  # the same, as options of `refca check`
CASES = suite(QUICK_LEVELS)
SMALL = [case for case in CASES if case.size[0] <= 600]
_VERDICTS = {}


@cache
def quick_files():
    """The file of each stored case that is not of real size, by its id."""
    paths = stored_ids()
    return {case.id: paths[case.id] for case in suite(QUICK_LEVELS, methods=list(METHODS))}


@cache
def drawn(count, seed, method="simple"):
    return list(quick_random_cases(count, seed, [method]))


def quick_random_cases(count, seed, methods=("simple",), without=()):
    """Random cases from every family but those of real size."""
    slow = [*SLOW_FAMILIES, "multiple-rare"]
    slow = [name for name in slow if any(name in FAMILIES[method] for method in methods)]
    return random_cases(count, seed, [*slow, *without], methods)


def reply_text(program, request):
    with np.errstate(all="ignore"):
        return answer(program, json.dumps(request))


def asking(program):
    return lambda request: json.loads(reply_text(program, request))


def run(program, cases=SMALL, precision=FULL):
    return runs(program, cases, [precision])[0]


def runs(program, cases, precisions):
    """A run at each precision, on the same replies."""
    replies = [(case, reply_text(program, case.request)) for case in cases]
    found = [Run("program", "", precision) for precision in precisions]
    for each in found:
        each.verdicts = reconciled([_verdict(each, case, reply) for case, reply in replies])
    return found


def _verdict(run, case, reply):
    """Judge each reply once: a faulty program answers many cases just as a correct one does."""
    key = id(case), hash(reply), run.precision  # the verdict keeps its case, and so the id, alive
    if key not in _VERDICTS:
        _VERDICTS[key] = run.try_case(lambda _: json.loads(reply), case)
    return _VERDICTS[key]
