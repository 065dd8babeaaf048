"""The known-failures file: how each excused case goes wrong, and what each case reported."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from refca.checking.rule.verdict import Finding, Verdict
from refca.checking.suite.json_files import read_json
from refca.checking.suite.loading import stored_ids
from refca.digits import score
from refca.output.saving import write_file
from refca.tables.labels import listed

FORMAT = 2
OF_USERS = "table/", "fuzz/"  # how the ids of cases that are not the suite's begin
LEEWAY = 1  # the digits that a value may lose, since rounding differs between machines


@dataclass(frozen=True)
class KnownFailure:
    """How a case is known to fail. An entry of format 1 has no outcome, and excuses any failure."""

    reason: str
    outcome: str | None = None
    wrong: dict[str, float | None] = field(default_factory=dict)  # correct digits by quantity

    @classmethod
    def of(cls, verdict: Verdict, reason: str | None) -> KnownFailure:
        first = verdict.findings[0]
        wrong = {finding.subject: _digits_rounded_down(finding) for finding in verdict.findings}
        return cls(reason or first.cause or str(first), verdict.outcome, wrong)

    def regressions(self, verdict: Verdict) -> Iterator[str]:
        """Each way in which the case now fails worse than this entry says."""
        if self.outcome is None:
            return
        if verdict.outcome != self.outcome:
            yield f"the outcome is {verdict.outcome}, where it was {self.outcome}"
            return
        if new := [one.subject for one in verdict.findings if one.subject not in self.wrong]:
            yield f"the reply is newly wrong in {listed(new, 4)}"
        for finding in verdict.findings:
            before = self.wrong.get(finding.subject)
            if (
                before is not None
                and finding.digits is not None
                and finding.digits < before - LEEWAY
            ):
                now = score(finding.digits)
                yield f"{finding.quantity} has {now} correct digits, where it had {before}"
                return


def _digits_rounded_down(finding: Finding) -> float | None:
    return None if finding.digits is None else math.floor(finding.digits * 10) / 10


@dataclass(frozen=True)
class Coverage:
    """Whether a program supported a case, and which quantities it reported."""

    supported: bool
    quantities: tuple[str, ...]

    @classmethod
    def of(cls, verdict: Verdict) -> Coverage:
        return cls(verdict.is_judged, tuple(sorted(verdict.reported)))

    def losses(self, verdict: Verdict) -> Iterator[str]:
        """What the program supported or reported before, and no longer does."""
        if self.supported and not verdict.is_judged:
            yield f"the case is now {verdict.outcome}"
        elif lost := [path for path in self.quantities if path not in verdict.reported]:
            yield f"the program no longer reports {listed(lost, 4)}"


@dataclass(frozen=True)
class KnownFailures:
    """The contents of a known-failures file: failures and coverage, each by the id of a case."""

    failures: dict[str, KnownFailure] = field(default_factory=dict)
    coverage: dict[str, Coverage] = field(default_factory=dict)

    def excuse(self, verdict: Verdict) -> str | None:
        """The recorded reason, if the case fails as the file says that it does."""
        failure = self.failures.get(verdict.case.id)
        if failure is None or not verdict.is_failure or any(failure.regressions(verdict)):
            return None
        return failure.reason

    def regressions(self, verdict: Verdict) -> Iterator[str]:
        """How a case has become worse than the file says."""
        id = verdict.case.id
        if id in self.failures and verdict.is_failure:
            yield from self.failures[id].regressions(verdict)
        if id in self.coverage and verdict.outcome not in ("broken", "not run"):
            yield from self.coverage[id].losses(verdict)

    def is_stale(self, verdict: Verdict) -> bool:
        """Whether the file lists a failure of the case, and the case no longer fails."""
        has_run = verdict.outcome != "not run"
        return verdict.case.id in self.failures and has_run and not verdict.is_failure

    def unmatched(self, ids: Iterable[str]) -> list[str]:
        """The ids in the file that are not among `ids`, nor of a stored case, nor a user's."""
        others = {*self.failures, *self.coverage} - stored_ids().keys() - set(ids)
        return sorted(id for id in others if not id.startswith(OF_USERS))

    def updated(self, verdicts: list[Verdict]) -> KnownFailures:
        """The file after a run, with its old reasons and its entries for cases not run."""
        ran = {verdict.case.id: verdict for verdict in verdicts if verdict.outcome != "not run"}
        others = {*self.failures, *self.coverage} - ran.keys() - set(self.unmatched(ran))
        failures = {id: each for id, each in self.failures.items() if id in others}
        coverage = {id: each for id, each in self.coverage.items() if id in others}
        for id, verdict in ran.items():
            coverage[id] = Coverage.of(verdict)
            if verdict.is_failure:
                old = self.failures.get(id)
                failures[id] = KnownFailure.of(verdict, old.reason if old else None)
        return KnownFailures(failures, coverage)


def read_known(path: Path) -> KnownFailures:
    content = read_json(path, "known-failures", FORMAT)
    failures = {
        id: KnownFailure(entry) if isinstance(entry, str) else KnownFailure(**entry)
        for id, entry in content["failures"].items()
    }
    coverage = {
        id: Coverage(group["supported"], tuple(group["quantities"]))
        for group in content.get("coverage", ())
        for id in group["cases"]
    }
    return KnownFailures(failures, coverage)


def write_known(path: Path, known: KnownFailures) -> None:
    groups = defaultdict(list)
    for id in sorted(known.coverage):
        groups[known.coverage[id]].append(id)
    content = {
        "format": FORMAT,
        "failures": {id: asdict(known.failures[id]) for id in sorted(known.failures)},
        "coverage": [{**asdict(coverage), "cases": ids} for coverage, ids in groups.items()],
    }
    write_file(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
