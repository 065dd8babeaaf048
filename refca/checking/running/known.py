"""The known-failures file: each excused quantity of each case, and what each case reported."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from refca.checking.rule.verdict import BROKEN, ERROR_ON_VALID_TABLE, REFUSED, Finding, Verdict
from refca.checking.suite.json_files import read_json
from refca.checking.suite.loading import stored_ids
from refca.output.saving import write_file
from refca.tables.labels import listed

FORMAT = 3
OF_USERS = "table/", "fuzz/"  # how the ids of cases that are not the suite's begin
# An error may grow or shrink by these factors, since rounding differs between machines.
WORSE, BETTER = 10, 1000
AXES_GIVEN = re.compile(r"(?<=: )\d+(?= of \d+ axes$)")  # in the subject of missing axes


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One thing that is known to be wrong on one case."""

    wrong: str | None = None  # the subject of a finding; format 1 has none
    error: float | None = None  # the relative error of the worst value, if that has a bound
    reason: str

    def names(self, finding: Finding) -> bool:
        """Whether the entry is about a finding. In format 1, only its reason can name a crash."""
        if self.wrong is not None:
            return AXES_GIVEN.sub("", self.wrong) == AXES_GIVEN.sub("", finding.subject)
        crashes = {BROKEN: str(finding.cause), REFUSED: ERROR_ON_VALID_TABLE}
        return finding.flaw not in crashes or crashes[finding.flaw] in self.reason

    def growth(self, finding: Finding) -> float:
        """How many times the recorded error the finding's is; 1 if either has none.

        One axis fewer counts as an infinite growth, and one more as a growth of 0.
        """
        before, now = AXES_GIVEN.search(self.wrong or ""), AXES_GIVEN.search(finding.subject)
        if before and now and before[0] != now[0]:
            return math.inf if int(now[0]) < int(before[0]) else 0
        return finding.error / self.error if finding.error and self.error else 1


class Coverage(NamedTuple):
    """Whether a case must stay supported, since it passed, and which quantities it reported."""

    supported: bool
    quantities: tuple[str, ...]


@dataclass(frozen=True)
class KnownFailures:
    """The contents of a known-failures file: failures and coverage, each by the id of a case."""

    failures: dict[str, list[Entry]] = field(default_factory=dict)
    coverage: dict[str, Coverage] = field(default_factory=dict)

    def unexcused(self, verdict: Verdict) -> list[Finding]:
        """The findings that no entry names, or that are far worse than their entry says."""
        entries = self.failures.get(verdict.case.id, ())
        return [
            finding
            for finding in verdict.findings
            if not any(each.names(finding) and each.growth(finding) <= WORSE for each in entries)
        ]

    def excuse(self, verdict: Verdict) -> str | None:
        """The recorded reasons, if the case fails only as the file says that it does."""
        if not verdict.is_failure or self.unexcused(verdict):
            return None
        return "; ".join(dict.fromkeys(each.reason for each in self.failures[verdict.case.id]))

    def regressions(self, verdict: Verdict) -> Iterator[str]:
        """How a case has become worse than the file says. To mend a known failure is never that."""
        entries = self.failures.get(verdict.case.id, [])
        if entries and not verdict.is_failure:
            if verdict.is_unanswered and all(each.wrong != BROKEN for each in entries):
                yield f"the known failures do not list the case as {BROKEN}"
            return
        for finding in self.unexcused(verdict) if entries else ():
            is_listed = any(each.names(finding) for each in entries)
            if is_listed and finding.flaw:
                yield f"{finding.quantity} has fewer axes than the known failures say"
            elif is_listed:
                yield f"the error in {finding.quantity} is over {WORSE} times the known one"
            elif finding.flaw in (BROKEN, REFUSED):
                yield f"the known failures do not list the case as {finding.flaw}"
        if verdict.case.id in self.coverage and verdict.outcome not in ("broken", "not run"):
            supported, quantities = self.coverage[verdict.case.id]
            were_wrong = {(each.wrong or "").partition(":")[0] for each in entries}
            if supported and not verdict.is_judged:
                yield f"the case is now {verdict.outcome}"
            elif lost := sorted(set(quantities) - were_wrong - set(verdict.reported)):
                yield f"the program no longer reports {listed(lost, 4)}"

    def staleness(self, verdict: Verdict) -> str | None:
        """What the file lists as wrong on a case, and has since been mended."""
        id, entries = verdict.case.id, self.failures.get(verdict.case.id)
        if not entries or verdict.outcome == "not run" or verdict.is_unanswered:
            return None
        if not verdict.is_failure:
            return f"{id} no longer fails: its outcome is {verdict.outcome}"
        if verdict.findings[0].flaw in (BROKEN, REFUSED):  # a crash shows nothing to be mended
            return None
        spoilt = {finding.quantity for finding in self.unexcused(verdict)}
        mended = [
            each.wrong
            for each in entries
            if each.wrong
            and each.wrong.partition(":")[0] not in spoilt
            and not any(each.names(f) and each.growth(f) >= 1 / BETTER for f in verdict.findings)
        ]
        return f"{id} has improved in {listed(mended, 4)}" if mended else None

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
            coverage[id] = Coverage(verdict.outcome == "passed", tuple(sorted(verdict.reported)))
            if verdict.is_failure:
                reasons = {each.wrong: each.reason for each in self.failures.get(id, ())}
                failures[id] = [_entry(finding, reasons) for finding in verdict.findings]
        return KnownFailures(failures, coverage)


def _entry(finding: Finding, reasons: dict[str | None, str]) -> Entry:
    reason = reasons.get(finding.subject) or reasons.get(None) or finding.cause or str(finding)
    error = float(f"{finding.error or math.inf:.2g}")
    return Entry(wrong=finding.subject, error=error if error < math.inf else None, reason=reason)


def _entries(stored: str | dict[str, Any] | list[dict[str, Any]]) -> list[Entry]:
    """A case's entries: from a reason in format 1, an object in format 2, or a list in format 3."""
    if isinstance(stored, list):
        return [Entry(**each) for each in stored]
    if isinstance(stored, str):
        return [Entry(reason=stored)]
    reason, wrong = stored["reason"], stored.get("wrong") or {None: None}
    if stored.get("outcome") == "broken":
        wrong = {BROKEN: None}
    return [  # format 2 has correct digits, and 0 of them put no bound on the error
        Entry(wrong=subject, error=0.1**digits if digits and digits > 0 else None, reason=reason)
        for subject, digits in wrong.items()
    ]


def read_known(path: Path) -> KnownFailures:
    content = read_json(path, "known-failures", FORMAT)
    coverage = {
        id: Coverage(group["supported"], tuple(group["quantities"]))
        for group in content.get("coverage", ())
        for id in group["cases"]
    }
    return KnownFailures({id: _entries(x) for id, x in content["failures"].items()}, coverage)


def write_known(path: Path, known: KnownFailures) -> None:
    groups = defaultdict(list)
    for id in sorted(known.coverage):
        groups[known.coverage[id]].append(id)
    content = {
        "format": FORMAT,
        "failures": {id: list(map(asdict, known.failures[id])) for id in sorted(known.failures)},
        "coverage": [{**coverage._asdict(), "cases": ids} for coverage, ids in groups.items()],
    }
    write_file(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
