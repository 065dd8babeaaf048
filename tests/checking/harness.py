"""Runs of the checker in this process. What several tests would compute again is computed once."""

import json
from functools import cache

import numpy as np

from refca.checking.fuzzing import random_cases
from refca.checking.rule.causes import reconciled
from refca.checking.rule.precision import FULL
from refca.checking.running.run import Run
from refca.checking.running.serving import answer
from refca.checking.suite.loading import suite

CASES = suite()
SMALL = [case for case in CASES if case.size[0] <= 600]
_VERDICTS = {}


@cache
def drawn(count, seed, method="simple"):
    return list(random_cases(count, seed, methods=[method]))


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
