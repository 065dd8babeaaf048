"""The known-failures file: how each excused case goes wrong, and what each case reported."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from refca.checking.rule.verdict import Finding, Verdict
from refca.checking.suite.json_files import read_json
from refca.checking.suite.loading import stored_ids
from refca.digits import score
from refca.output.saving import write_file
from refca.tables.labels import listed

FORMAT = 2
OF_USERS = "table/", "fuzz/"  # how the ids of cases that are not the suite's begin
LEEWAY = 1  # digits, by which rounding may differ from one machine to another


@dataclass(frozen=True)
class Failure:
    """One that has no outcome comes from format 1, and excuses any failure of its case."""

    reason: str
    outcome: str | None = None
    wrong: dict[str, float | None] = field(default_factory=dict)  # with the correct digits of each

    @classmethod
    def of(cls, verdict: Verdict, reason: str | None) -> Failure:
        first = verdict.findings[0]
        wrong = {finding.subject: _cut(finding) for finding in verdict.findings}
        return cls(reason or first.cause or str(first), verdict.outcome, wrong)

    def worsenings(self, verdict: Verdict) -> Iterator[str]:
        if self.outcome is None:
            return
        if verdict.outcome != self.outcome:
            yield f"it is {verdict.outcome}, where it was {self.outcome}"
            return
        if new := [one.subject for one in verdict.findings if one.subject not in self.wrong]:
            yield f"it is newly wrong in {listed(new, 4)}"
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


def _cut(finding: Finding) -> float | None:
    return None if finding.digits is None else math.floor(finding.digits * 10) / 10


@dataclass(frozen=True)
class Coverage:
    supported: bool
    quantities: tuple[str, ...]

    @classmethod
    def of(cls, verdict: Verdict) -> Coverage:
        return cls(verdict.is_judged, tuple(sorted(verdict.reported)))

    def losses(self, verdict: Verdict) -> Iterator[str]:
        if self.supported and not verdict.is_judged:
            yield f"it is now {verdict.outcome}"
        elif lost := [path for path in self.quantities if path not in verdict.reported]:
            yield f"it no longer reports {listed(lost, 4)}"


@dataclass(frozen=True)
class Known:
    """Both are by the id of a case."""

    failures: dict[str, Failure] = field(default_factory=dict)
    coverage: dict[str, Coverage] = field(default_factory=dict)

    def excuse(self, verdict: Verdict) -> str | None:
        """The reason, if the case fails as it is known to."""
        failure = self.failures.get(verdict.case.id)
        if failure is None or not verdict.is_failure or any(failure.worsenings(verdict)):
            return None
        return failure.reason

    def regressions(self, verdict: Verdict) -> Iterator[str]:
        """How a case has become worse than the file says."""
        id = verdict.case.id
        if id in self.failures and verdict.is_failure:
            yield from self.failures[id].worsenings(verdict)
        if id in self.coverage and verdict.outcome not in ("broken", "not run"):
            yield from self.coverage[id].losses(verdict)

    def is_stale(self, verdict: Verdict) -> bool:
        has_run = verdict.outcome != "not run"
        return verdict.case.id in self.failures and has_run and not verdict.is_failure

    def unmatched(self, ids: Iterable[str]) -> list[str]:
        """A case of the suite, or a table, that was merely not selected proves nothing."""
        others = {*self.failures, *self.coverage} - stored_ids().keys() - set(ids)
        return sorted(id for id in others if not id.startswith(OF_USERS))

    def updated(self, verdicts: list[Verdict]) -> Known:
        """The reasons are kept, and so is all that is known of cases that did not run."""
        ran = {verdict.case.id: verdict for verdict in verdicts if verdict.outcome != "not run"}
        others = {*self.failures, *self.coverage} - ran.keys() - set(self.unmatched(ran))
        failures = {id: each for id, each in self.failures.items() if id in others}
        coverage = {id: each for id, each in self.coverage.items() if id in others}
        for id, verdict in ran.items():
            coverage[id] = Coverage.of(verdict)
            if verdict.is_failure:
                old = self.failures.get(id)
                failures[id] = Failure.of(verdict, old.reason if old else None)
        return Known(failures, coverage)


def read_known(path: Path) -> Known:
    content = read_json(path, "known-failures", FORMAT)
    failures = {
        id: Failure(entry) if isinstance(entry, str) else Failure(**entry)
        for id, entry in content["failures"].items()
    }
    coverage = {
        id: Coverage(group["supported"], tuple(group["quantities"]))
        for group in content.get("coverage", ())
        for id in group["cases"]
    }
    return Known(failures, coverage)


def write_known(path: Path, known: Known) -> None:
    groups = defaultdict(list)
    for id in sorted(known.coverage):
        groups[known.coverage[id]].append(id)
    content: dict[str, Any] = {
        "format": FORMAT,
        "failures": {id: asdict(known.failures[id]) for id in sorted(known.failures)},
        "coverage": [{**asdict(coverage), "cases": ids} for coverage, ids in groups.items()],
    }
    write_file(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
