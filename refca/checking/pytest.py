"""The conformance suite as pytest tests, for a CA library written in Python."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import pytest

from refca.checking.rule.precision import Precision
from refca.checking.rule.survey_conventions import convention_names
from refca.checking.running.known import KnownFailures, read_known
from refca.checking.running.run import Run, required_paths
from refca.checking.running.serving import Implementation, answer
from refca.checking.suite.case import Case
from refca.checking.suite.loading import suite
from refca.checking.suite.requests import Request
from refca.errors import InputError


def conformance_test(
    implementation: Implementation,
    *,
    methods: Sequence[str] = (),
    levels: Sequence[str] = (),
    ids: Sequence[str] = (),
    known_failures: str | Path | None = None,
    precision: str = "float64",
    digits: int | None = None,
    require: Sequence[str] = (),
    conventions: Sequence[str] = (),
) -> Callable[[Case], None]:
    """A test with one instance for each case. Assign it to a name that begins with `test_`.

    Args:
        implementation: a function from a request to the body of its reply.
        methods: any of "simple", "subset" and "multiple"; only the first by default.
        levels: run only the cases of these levels.
        ids: run only the cases whose id matches one of these patterns.
        known_failures: a file that `refca check --write-known-failures` wrote.
        precision: "float64" or "float32".
        digits: allow each value an error of 10^-digits of its scale.
        require: quantities that every result must have.
        conventions: the other definitions that the library follows, such as "sampling-weights".
    """
    cases = suite(levels, ids, methods)
    known = read_known(Path(known_failures)) if known_failures else KnownFailures()
    if unmatched := known.unmatched(case.id for case in cases):
        raise InputError(f"{known_failures}: {unmatched[0]} matches no case")
    tested = {case.method for case in cases}
    required = required_paths(require, tested)
    run = Run("", "", Precision(precision, digits), known, required, convention_names(conventions))

    def ask(request: Request) -> dict[str, object]:
        return dict(json.loads(answer(implementation, json.dumps(request))))

    @cache
    def untested_on_any_case() -> list[str]:
        """Runs cases until nothing is untested, since a pytest worker may get only a few."""
        for case in sorted(cases, key=lambda case: case.refusal != "wrong"):
            run.verdicts.append(run.try_case(ask, case))
            is_each_tried = tested == {verdict.case.method for verdict in run.verdicts}
            if is_each_tried and not run.untested():
                break
        return [f"over all the cases, {failure.text}" for failure in run.untested()]

    @cache
    def try_optional_keys() -> None:
        """Run each case that has optional keys: an answer to one forbids an error on any (C11)."""
        run.verdicts += [run.try_case(ask, case) for case in cases if case.data.optional_parts]

    @pytest.mark.parametrize("case", cases, ids=lambda case: case.id)
    def test(case: Case) -> None:
        verdict = run.try_case(ask, case)
        if case.data.optional_parts and not verdict.is_judged:
            try_optional_keys()
        problems = run.case_failures(verdict)
        if stale := known.staleness(verdict):
            problems.append(f"{stale}; write the known failures again")
        if required or not verdict.is_judged:
            problems += untested_on_any_case()
        if problems:
            pytest.fail("\n".join(problems), pytrace=False)
        if reason := known.excuse(verdict):
            pytest.xfail(reason)
        if not verdict.is_judged:
            pytest.skip(f"{verdict.outcome}: {verdict.reason}")

    return test
