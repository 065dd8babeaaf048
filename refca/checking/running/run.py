"""A run: the verdicts on one implementation, and what they add up to."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from refca.checking.rule.causes import Cause, causes
from refca.checking.rule.comparison import judge
from refca.checking.rule.conventions import CUT_OFFS, attributed_to
from refca.checking.rule.diagnosis import Diagnosis
from refca.checking.rule.precision import FULL, Precision
from refca.checking.rule.reference import Reference
from refca.checking.rule.verdict import (
    BROKEN,
    ERROR_ON_FURTHER_KEYS,
    Finding,
    QuantityVerdict,
    Verdict,
)
from refca.checking.running.known import KnownFailures
from refca.checking.running.process import AdapterError, AdapterTimeout
from refca.checking.suite.case import Case
from refca.checking.suite.requests import Request
from refca.errors import InputError, command_line, quoted
from refca.results.methods import METHODS, Method
from refca.results.paths import unknown_path
from refca.results.quantities import SIDES, Quantity
from refca.results.survey_quantities import VARIABLES
from refca.tables.labels import listed

# From a request to its reply; or to None, if a file of replies has none for it.
Ask = Callable[[Request], dict[str, object] | None]


class RunFailure(NamedTuple):
    """A reason why a run fails that is not the fault of any one case."""

    kind: Literal["known-failures", "required", "run"]
    name: str  # of the test that stands for it in a JUnit report
    text: str


@dataclass
class Run:
    """One program's verdicts. `case_failures` and `run_failures` say why it fails."""

    name: str
    selector: str  # the words after `refca check` that name the implementation and its precision
    precision: Precision = FULL
    known: KnownFailures = field(default_factory=KnownFailures)
    required: tuple[str, ...] = ()
    conventions: tuple[str, ...] = ()  # the names of those that the program follows (M18)
    version: str = ""
    verdicts: list[Verdict] = field(default_factory=list)
    reruns: dict[str, str] = field(default_factory=dict)  # commands, by id, for unstored cases
    time_outs: int = 0
    _breaks: int = 0
    _has_replied: bool = False

    def try_case(self, ask: Ask, case: Case) -> Verdict:
        """Ask the program for its reply to a case, and judge it. The caller keeps the verdict."""
        if self.has_given_up:
            return Verdict(case, omission="not run", reason="the adapter broke too often to go on")
        try:
            reply = ask(case.request)
        except AdapterError as broken:
            (cause, evidence), is_late = broken.args, isinstance(broken, AdapterTimeout)
            unanswered = Verdict(case, omission="unsupported", is_unanswered=True)
            if is_late and case.level == "size":  # a slow program is not a wrong one (C5)
                return replace(unanswered, reason=f"on data of real size, {cause}")
            if not is_late and case.data.has_negative_weights:  # C11
                return replace(unanswered, reason=f"on a negative weight, {cause}")
            self._breaks += 1
            self.time_outs += is_late
            return Verdict(case, [Finding("P4", "", evidence, Diagnosis(cause=cause), flaw=BROKEN)])
        if reply is None:
            return Verdict(case, omission="not run", reason="the file has no reply with that id")
        self._has_replied = True
        if about := reply.get("implementation"):
            words = about.values() if isinstance(about, dict) else [about]
            self.version = " ".join(map(str, words))[:80]
        if self.conventions:
            case = replace(case, conventions=self.conventions)
        return judge(case, reply, self.precision)

    @property
    def has_given_up(self) -> bool:
        """Whether the adapter has hung or crashed so often that the other cases are not run."""
        if self._has_replied:
            return self.time_outs >= 10
        return self.time_outs >= 2 or self._breaks >= 10

    @property
    def table(self) -> dict[str, dict[str, QuantityVerdict]]:
        """The table of verdicts: by the path of each quantity, and then by the id of each case."""
        paths = (path for verdict in self.verdicts for path in verdict.case.method.vocabulary)
        table: dict[str, dict[str, QuantityVerdict]] = {path: {} for path in dict.fromkeys(paths)}
        for verdict in self.verdicts:
            for path, found in verdict.quantities.items():
                table.setdefault(path, {})[verdict.case.id] = found
        return {path: cases for path, cases in table.items() if cases}

    @property
    def failures(self) -> list[Verdict]:
        """The verdicts with findings that the known failures do not excuse, and with those only."""
        left = ((verdict, self.known.unexcused(verdict)) for verdict in self.verdicts)
        return [replace(verdict, findings=findings) for verdict, findings in left if findings]

    def causes(self) -> list[Cause]:
        """The causes of the unexcused failures, among them a package's own cut-off."""
        if cut_off := CUT_OFFS.get(self.name):
            return causes([attributed_to(cut_off, verdict) for verdict in self.failures])
        return causes(self.failures)

    @property
    def stale(self) -> list[str]:
        """The entries of the known failures that no longer hold."""
        unmatched = self.known.unmatched(verdict.case.id for verdict in self.verdicts)
        mended = filter(None, map(self.known.staleness, self.verdicts))
        return [*(f"{id} matches no case" for id in unmatched), *mended]

    def objections_to(self, verdict: Verdict) -> list[str]:
        """How a case falls short of what is known or required of it, whatever its outcome."""
        objections = [*self.known.regressions(verdict), *self._unexcused_error(verdict)]
        lacking = [path for path in self.required if path not in verdict.reported]
        if verdict.reported and (due := [path for path in lacking if _is_due(path, verdict.case)]):
            objections.append(f"the reply lacks the required {listed(due, 4)}")
        return objections

    def _unexcused_error(self, verdict: Verdict) -> Iterator[str]:
        """Object to an error on optional keys, if the adapter answers them on other cases (C11)."""
        data, is_pinned = verdict.case.data, verdict.case.id in self.known.coverage
        if verdict.reason.startswith(ERROR_ON_FURTHER_KEYS) and not is_pinned:
            is_answered = any(p.partition(".")[0] in data.optional_parts for p in self.reported)
            if is_answered and not data.has_incomplete_numbers:  # no adapter need handle gaps
                error = verdict.reason.removeprefix(ERROR_ON_FURTHER_KEYS)
                yield f"the reply is an error, though the program answers a further key{error}"

    @property
    def reported(self) -> set[str]:
        return {path for verdict in self.verdicts for path in verdict.reported}

    @property
    def never_reported(self) -> list[str]:
        """The required quantities that no case reports."""
        return [path for path in self.required if path not in self.reported]

    @property
    def unjudged_methods(self) -> list[str]:
        """The names of the methods in which no valid table was judged."""
        by_method = defaultdict(list)
        for verdict in self.verdicts:
            by_method[verdict.case.method.name].append(verdict)
        return [name for name, verdicts in by_method.items() if not _judges_any(verdicts)]

    @property
    def judged_nothing(self) -> bool:
        return not _judges_any(self.verdicts)

    def case_failures(self, verdict: Verdict) -> list[str]:
        """Every reason why one case fails the run."""
        is_wrong = self.known.unexcused(verdict) or verdict.outcome == "not run"
        return self.objections_to(verdict) + ([verdict.explanation] if is_wrong else [])

    def run_failures(self) -> list[RunFailure]:
        """Every reason why the run fails as a whole: stale known failures, and untested things."""
        stale = [RunFailure("known-failures", x, f"stale known failure: {x}") for x in self.stale]
        return stale + self.untested()

    def untested(self) -> list[RunFailure]:
        """Each required quantity that no case reports, and any method that was never judged."""
        failures = [
            RunFailure("required", path, f"no case reports {path}, which is required")
            for path in self.never_reported
        ]
        if self.judged_nothing:
            failures.append(RunFailure("run", "something is judged", "nothing was judged"))
        elif self.unjudged_methods:
            text = f"nothing was judged of {' or '.join(self.unjudged_methods)} CA"
            failures.append(RunFailure("run", "something is judged", text))
        return failures

    @property
    def passed(self) -> bool:
        return not (self.run_failures() or any(map(self.case_failures, self.verdicts)))

    @property
    def levels(self) -> list[str]:
        return list(dict.fromkeys(verdict.case.level for verdict in self.verdicts))

    def counts(self, level: str | None = None) -> Counter[str]:
        """How many cases have each outcome, at one level or at all. An excused one is "known"."""
        return Counter(
            "known" if self.known.excuse(verdict) else verdict.outcome
            for verdict in self.verdicts
            if level in (None, verdict.case.level)
        )

    def digits(self, level: str) -> tuple[float | None, float | None]:
        return median_and_lowest(v.digits for v in self.verdicts if v.case.level == level)

    @property
    def not_reported(self) -> list[str]:
        """The quantities that the cases have, and that the program never reported."""
        reported = self.reported
        every = (
            path
            for verdict in self.verdicts
            for path, quantity in verdict.case.method.vocabulary.items()
            if quantity.part not in verdict.case.data.absent_parts
        )
        return [path for path in dict.fromkeys(every) if path not in reported]

    def rerun(self, case: Case) -> str:
        """The command that runs one case again."""
        return (
            self.reruns.get(case.id)
            or f"refca check {self.selector} --case {command_line(case.id)}"
        )


def median_and_lowest(digits: Iterable[float | None]) -> tuple[float | None, float | None]:
    """The median and the lowest correct digits, over the verdicts that have any."""
    scores = [each for each in digits if each is not None]
    return (statistics.median(scores), min(scores)) if scores else (None, None)


def _judges_any(verdicts: list[Verdict]) -> bool:
    """Whether some valid table was judged. To refuse the invalid ones is not enough."""
    valid = [verdict for verdict in verdicts if verdict.case.refusal == "wrong"]
    return any(verdict.is_judged for verdict in valid or verdicts)


def required_paths(names: Iterable[str], methods: Iterable[Method]) -> tuple[str, ...]:
    """The paths that --require names: "cos2" is that of both sides, "eta2" of the variables."""
    vocabulary = {path: each for method in methods for path, each in method.vocabulary.items()}
    paths: list[str] = []
    for name in names:
        if meant := _meant(name, vocabulary):
            paths += meant
        elif others := [key for key, method in METHODS.items() if _meant(name, method.vocabulary)]:
            raise InputError(f"cannot require {quoted(name)}: only {' or '.join(others)} CA has it")
        else:
            raise InputError(f"cannot require {unknown_path(name, vocabulary)}")
    return tuple(dict.fromkeys(paths))


def _meant(name: str, vocabulary: Mapping[str, Quantity]) -> list[str]:
    named = [each for each in vocabulary.values() if each.name == name]
    active = [each for each in named if each.part in (*SIDES, "cells", VARIABLES)]
    return [name] if name in vocabulary else [each.path for each in active or named]


def _is_due(path: str, case: Case) -> bool:
    """Whether a case has a defined value of the quantity, which a program could report."""
    quantity = case.method.vocabulary.get(path)
    if quantity is None or quantity.part in case.data.absent_parts:
        return False
    reference = Reference(case, {}, FULL)
    if quantity.is_by_axis:
        return reference.axes_due(quantity) > 0
    return not np.isnan(reference(path)).all()
