"""A run: the verdicts on one implementation, and what they add up to."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from refca.checking.rule.comparison import judge
from refca.checking.rule.diagnosis import Diagnosis
from refca.checking.rule.precision import FULL, Precision
from refca.checking.rule.verdict import ERROR_ON_FURTHER_KEYS, Finding, Verdict
from refca.checking.running.known import Known
from refca.checking.running.process import Broken, TimedOut
from refca.checking.running.required import left_out
from refca.checking.suite.case import Case
from refca.tables.labels import listed

# From a request to its reply; or to None, if a file of replies has none for it.
Ask = Callable[[dict[str, Any]], dict[str, Any] | None]


@dataclass
class Run:
    name: str
    selector: str  # the words after `refca check` that name the implementation and its precision
    precision: Precision = FULL
    known: Known = field(default_factory=Known)
    required: tuple[str, ...] = ()
    version: str = ""
    verdicts: list[Verdict] = field(default_factory=list)
    reruns: dict[str, str] = field(default_factory=dict)  # for cases that are not the suite's
    time_outs: int = 0
    _breaks: int = 0
    _has_replied: bool = False

    def try_case(self, ask: Ask, case: Case) -> Verdict:
        if self.has_given_up:
            return Verdict(case, "not run", reason="the adapter broke too often to go on")
        try:
            reply = ask(case.request)
        except Broken as broken:
            self._breaks += 1
            self.time_outs += isinstance(broken, TimedOut)
            cause, evidence = broken.args
            return Verdict(case, "broken", [Finding("P4", "", evidence, Diagnosis(cause=cause))])
        if reply is None:
            return Verdict(case, "not run", reason="the file has no reply with that id")
        self._has_replied = True
        if about := reply.get("implementation"):
            words = about.values() if isinstance(about, dict) else [about]
            self.version = " ".join(map(str, words))[:80]
        return judge(case, reply, self.precision)

    @property
    def has_given_up(self) -> bool:
        """Waiting out every case would take too long, and teach nothing more."""
        if self._has_replied:
            return self.time_outs >= 10
        return self.time_outs >= 2 or self._breaks >= 10

    @property
    def failures(self) -> list[Verdict]:
        """Those that are not known."""
        return [v for v in self.verdicts if v.is_failure and not self.known.excuse(v)]

    @property
    def stale(self) -> list[str]:
        """The entries of the known failures that no longer hold."""
        unmatched = self.known.unmatched(verdict.case.id for verdict in self.verdicts)
        mended = filter(self.known.is_stale, self.verdicts)
        return [
            *(f"{id} matches no case" for id in unmatched),
            *(f"{verdict.case.id} no longer fails: it is {verdict.outcome}" for verdict in mended),
        ]

    def objections_to(self, verdict: Verdict) -> list[str]:
        """What fails the run on a case, whatever its outcome."""
        lacking = left_out(self.required, verdict)
        required = [f"it does not report {listed(lacking, 4)}, as required"] if lacking else []
        return [*self.known.regressions(verdict), *required, *self._hidden_refusal(verdict)]

    def _hidden_refusal(self, verdict: Verdict) -> Iterator[str]:
        """Keys that an adapter answers on other cases do not excuse its error on this one (C11)."""
        if verdict.case.data.has_incomplete_numbers:  # to know the other keys is not to know that
            return
        is_pinned = verdict.case.id in self.known.coverage
        if verdict.reason.startswith(ERROR_ON_FURTHER_KEYS) and not is_pinned:
            answered = {path.partition(".")[0] for each in self.verdicts for path in each.reported}
            if answered.intersection(verdict.case.data.optional_parts):
                error = verdict.reason.removeprefix(ERROR_ON_FURTHER_KEYS)
                yield f"it gives an error, though it answers a further key of the request{error}"

    @property
    def objections(self) -> dict[str, list[str]]:
        """Each with the ids of its cases."""
        cases = defaultdict(list)
        for verdict in self.verdicts:
            for objection in self.objections_to(verdict):
                cases[objection].append(verdict.case.id)
        return dict(cases)

    @property
    def never_reported(self) -> list[str]:
        """Of the quantities that are required."""
        reported = {path for verdict in self.verdicts for path in verdict.reported}
        return [path for path in self.required if path not in reported]

    @property
    def unjudged_methods(self) -> list[str]:
        """Those of which nothing was judged. To pass on the others says nothing of them."""
        by_method = defaultdict(list)
        for verdict in self.verdicts:
            by_method[verdict.case.method.name].append(verdict)
        return [name for name, verdicts in by_method.items() if not _judges_any(verdicts)]

    @property
    def judged_nothing(self) -> bool:
        return not _judges_any(self.verdicts)

    @property
    def passed(self) -> bool:
        is_untested = self.judged_nothing or self.unjudged_methods
        is_incomplete = is_untested or self.counts()["not run"] or self.never_reported
        return not (self.failures or self.stale or self.objections or is_incomplete)

    @property
    def levels(self) -> list[str]:
        return list(dict.fromkeys(verdict.case.level for verdict in self.verdicts))

    def counts(self, level: str | None = None) -> Counter[str]:
        return Counter(
            "known" if self.known.excuse(verdict) else verdict.outcome
            for verdict in self.verdicts
            if level in (None, verdict.case.level)
        )

    def digits(self, level: str) -> tuple[float | None, float | None]:
        """The median and the lowest correct digits, over the cases that have a score."""
        scores = [v.digits for v in self.verdicts if v.case.level == level and v.digits is not None]
        return (statistics.median(scores), min(scores)) if scores else (None, None)

    @property
    def not_reported(self) -> list[str]:
        reported = {path for verdict in self.verdicts for path in verdict.reported}
        every = (
            path
            for verdict in self.verdicts
            for path, quantity in verdict.case.method.vocabulary.items()
            if quantity.part not in verdict.case.data.absent_parts
        )
        return [path for path in dict.fromkeys(every) if path not in reported]

    def rerun(self, case: Case) -> str:
        return self.reruns.get(case.id) or f"refca check {self.selector} --case {case.id}"


def _judges_any(verdicts: list[Verdict]) -> bool:
    """Refusing bad input is not enough: some valid table must have been put to the test."""
    valid = [verdict for verdict in verdicts if verdict.case.refusal == "wrong"]
    return any(verdict.is_judged for verdict in valid or verdicts)
