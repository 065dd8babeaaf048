"""From a failure to a smaller request that fails in the same way."""

from contextlib import suppress

from refca.checking.fuzzing.drawing import fuzz_case
from refca.checking.fuzzing.smaller import smaller
from refca.checking.rule.causes import cause_key, causes, roots
from refca.checking.rule.reconciling import reconciled
from refca.checking.rule.verdict import Verdict
from refca.checking.running.run import Ask, Run
from refca.errors import InputError

MOST_CAUSES = 12
EFFORT = 300  # tries for each cause; one on a large table counts for more
CELLS_A_TRY = 200


def shrink_failures(run: Run, ask: Ask) -> None:
    """Put a small case in the place of one case of each cause."""
    found = causes([verdict for verdict in reconciled(run.verdicts) if verdict.is_failure])
    smallest = {cause.cases[0].id for cause in found[:MOST_CAUSES]}
    run.verdicts = [_shrunk(v, run, ask) if v.case.id in smallest else v for v in run.verdicts]


def _shrunk(verdict: Verdict, run: Run, ask: Ask) -> Verdict:
    effort, tried, mistakes = float(EFFORT), set(), _mistakes(verdict)
    candidates = smaller(verdict.case.request)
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
                verdict, candidates = other, smaller(request)
    return verdict


def _mistakes(verdict: Verdict) -> set[str]:
    return set(map(cause_key, roots(verdict))) if verdict.is_failure else set()
