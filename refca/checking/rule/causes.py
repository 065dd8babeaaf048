"""Failures grouped by cause, so that one mistake is reported once."""

import re
from collections import defaultdict
from dataclasses import dataclass

from refca.checking.rule.diagnosis import FACTORS
from refca.checking.rule.form import UNKNOWN_KEY
from refca.checking.rule.verdict import Finding, Verdict
from refca.checking.suite.case import Case


@dataclass(frozen=True)
class Cause:
    """`finding` is on the first of the cases, which is the smallest."""

    title: str
    cases: list[Case]
    finding: Finding
    other_quantities: list[str]  # that are wrong on that case too


def causes(failures: list[Verdict]) -> list[Cause]:
    """The commonest first. A case is listed under each mistake that it shows."""
    groups: defaultdict[str, list[tuple[Verdict, Finding]]] = defaultdict(list)
    for verdict in sorted(failures, key=lambda verdict: verdict.case.size):
        for root in roots(verdict):
            groups[cause_key(root)].append((verdict, root))
    return sorted(map(_cause, groups.values()), key=lambda cause: -len(cause.cases))


def cause_key(finding: Finding) -> str:
    """Its title. Error messages that differ only in their numbers are of one kind."""
    return re.sub(r"\[.*\]|\d[\d.e+-]*", "", _title(finding))


def _title(finding: Finding) -> str:
    name = finding.quantity.rpartition(".")[2]  # rows and columns go together
    return finding.cause or f"wrong {name}, by no known confusion"


def roots(verdict: Verdict) -> list[Finding]:
    """The first finding, and any later one that shows a confusion of its own.

    Any other may only follow from the first, as a wrong factor in the coordinates gives its square
    in the contributions.
    """
    first, *rest = verdict.findings
    found = {first.cause: first}
    for finding in rest:
        is_factor = finding.cause in FACTORS
        is_alone = not is_factor or not any(root.diagnosis.fits for root in found.values())
        if finding.cause == UNKNOWN_KEY or (finding.cause in finding.diagnosis.fits and is_alone):
            found.setdefault(finding.cause, finding)
    # An error in the last digits cannot give one in the first, unless the table is a delicate one.
    if first.digits is not None and not any(root.is_gross for root in found.values()):
        gross = [one for one in rest if one.is_gross and verdict.case.level == "core"]
        found |= {one.cause: one for one in gross[:1] if one.cause not in found}
    return list(found.values())


def _cause(members: list[tuple[Verdict, Finding]]) -> Cause:
    verdict, finding = members[0]
    cases = {each.case.id: each.case for each, _ in members}
    others = [one.quantity for one in verdict.findings if one.quantity != finding.quantity]
    return Cause(_title(finding), list(cases.values()), finding, list(dict.fromkeys(others)))
