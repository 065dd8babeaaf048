"""From a failure to a smaller request that fails in the same way."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from refca.checking.fuzzing.drawing import fuzz_case
from refca.checking.rule.causes import cause_key, causes, roots
from refca.checking.rule.reconciling import reconciled
from refca.checking.rule.verdict import Verdict
from refca.checking.running.run import Ask, Run
from refca.checking.suite.requests import Request, plain_request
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
    candidates = _smaller(verdict.case.request)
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
                verdict, candidates = other, _smaller(request)
    return verdict


def _mistakes(verdict: Verdict) -> set[str]:
    return set(map(cause_key, roots(verdict))) if verdict.is_failure else set()


def _smaller(request: Request) -> Iterator[Request]:
    """Those with fewer points first, and then those with plainer entries."""
    table = np.array(request["table"], dtype=object)
    n, p = table.shape
    rows = np.array(request["supplementary_rows"], dtype=object).reshape(-1, p)
    columns = np.array(request["supplementary_columns"], dtype=object).reshape(-1, n)

    def of(table: Any, rows: Any, columns: Any) -> Request:
        points = rows.tolist(), columns.tolist()
        return plain_request(request["id"], table.tolist(), request["axes"], *points)

    yield from (of(table, rows[kept], columns) for kept in fewer(len(rows), 0))
    yield from (of(table, rows, columns[kept]) for kept in fewer(len(columns), 0))
    by_rows = [(table[kept], rows, columns[:, kept]) for kept in fewer(n, 2)]
    by_columns = [(table[:, kept], rows[:, kept], columns) for kept in fewer(p, 2)]
    yield from (of(*parts) for parts in sorted(by_rows + by_columns, key=lambda each: each[0].size))
    yield from (of(plainer, rows, columns) for plainer in _plainer(table))


def fewer(size: int, least: int) -> Iterator[list[int]]:
    """The positions that are left without each half of them, then each quarter, and so on.

    >>> list(fewer(4, 2))
    [[2, 3], [0, 1], [1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]
    """
    gap = min(size - least, (size + 1) // 2)
    while gap > 0:
        for start in range(0, size, gap):
            yield [k for k in range(size) if not start <= k < start + gap]
        gap //= 2


def _plainer(table: Any) -> Iterator[Any]:
    if float in map(type, table.flat):
        yield np.frompyfunc(round, 1, 1)(table / abs(table).max() * 9)
        return
    for divisor in 1000, 10, 2:
        if abs(table).max() >= divisor:
            yield np.sign(table) * -(-abs(table) // divisor)  # rounded up, so that none vanishes
    for place, entry in np.ndenumerate(table):
        for value in dict.fromkeys([1, entry // 2]):
            if 0 < value < entry:
                changed = table.copy()
                changed[place] = value
                yield changed
