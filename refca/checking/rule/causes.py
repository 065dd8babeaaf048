"""The causes of a run's failures, so that one mistake is reported once.

`reconciled` keeps only the diagnoses that the whole run supports. On one table a mistake may give
the values of another: twice 1/4 is also its square root. Over many tables, only the real one keeps
fitting. `causes` then groups the failures by diagnosis.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from refca.checking.rule.comparison import ESSENTIAL
from refca.checking.rule.conventions import CUT_OFFS
from refca.checking.rule.diagnosis import CONSTANT_FACTOR, FACTORS, NEARLY_ONE
from refca.checking.rule.form import AXIS_DROPPED, AXIS_MISSING, UNKNOWN_KEY
from refca.checking.rule.symptoms import NOT_A_NUMBER
from refca.checking.rule.verdict import Finding, Verdict
from refca.checking.suite.case import Case

OVERFLOW = "wrong on large counts only, as when sums or products overflow"

NUMBERS = re.compile(r"\[.*\]|\d[\d.e+-]*")
PLAIN = 1e-3  # a table whose masses and inertia are above this is not a hard one


@dataclass(frozen=True)
class Cause:
    """One mistake and the cases that show it, smallest first. `finding` is on the smallest."""

    title: str
    cases: list[Case]
    finding: Finding
    other_quantities: list[str]  # what else is wrong on the smallest case

    @property
    def is_documented_choice(self) -> bool:
        return any(self.title == cut_off.text for cut_off in CUT_OFFS.values())


def causes(failures: list[Verdict]) -> list[Cause]:
    """The causes of some failures, commonest first. A case is under each mistake that it shows."""
    groups: defaultdict[str, list[tuple[Verdict, Finding]]] = defaultdict(list)
    for verdict in sorted(failures, key=lambda verdict: verdict.case.size):
        for root in root_findings(verdict):
            groups[cause_key(root)].append((verdict, root))
    return sorted(map(_cause, groups.values()), key=lambda cause: -len(cause.cases))


def cause_key(finding: Finding) -> str:
    """A finding's title without its numbers, so that like error messages go together."""
    return NUMBERS.sub("", _title(finding))


def _title(finding: Finding) -> str:
    part, _, name = finding.quantity.rpartition(".")  # rows and columns go together
    whose = " of supplementary points" if part.startswith("supplementary") else ""
    return finding.cause or f"wrong {name}{whose}, by no known confusion"


def root_findings(verdict: Verdict) -> list[Finding]:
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
    roots = list(found.values())
    # Supplementary points follow only from the axes, so on right axes they are at fault themselves.
    if not any(one.quantity in ESSENTIAL or "supplementary" in one.quantity for one in roots):
        placed = [one for one in rest if one.is_gross and one.quantity.startswith("supplementary")]
        roots += [one for one in placed if one.quantity.endswith(".principal")][:1]
    return roots


def _cause(members: list[tuple[Verdict, Finding]]) -> Cause:
    verdict, finding = members[0]
    cases = {each.case.id: each.case for each, _ in members}
    others = [one.quantity for one in verdict.findings if one.quantity != finding.quantity]
    title = _title(finding)
    if any(_title(root) != title for _, root in members):  # its numbers are not true of them all
        title = NUMBERS.sub("…", title)
    return Cause(title, list(cases.values()), finding, list(dict.fromkeys(others)))


def reconciled(verdicts: list[Verdict]) -> list[Verdict]:
    """The same verdicts, each finding with the cause that the whole run bears out, or none."""
    # A program has other code for each method, and so other mistakes.
    by_method = {
        method: iter(_reconciled([each for each in verdicts if each.case.method is method]))
        for method in {verdict.case.method for verdict in verdicts}
    }
    return [next(by_method[verdict.case.method]) for verdict in verdicts]


def _reconciled(verdicts: list[Verdict]) -> list[Verdict]:
    """Reconcile the verdicts on the cases of one method."""
    findings: defaultdict[str, list[Finding]] = defaultdict(list)
    for verdict in verdicts:
        for finding in verdict.findings:
            findings[finding.quantity].append(finding)
    judged = Counter(path for verdict in verdicts for path in verdict.judged)
    supported = {
        path: _supported_mistakes(each, is_ever_right=judged[path] > len(each))
        for path, each in findings.items()
    }

    def best_fit(finding: Finding) -> str | None:
        """The first mistake with support on the finding's quantity that also fits the finding."""
        fits = finding.diagnosis.fits
        if not fits:
            return finding.cause
        return next((cause for cause in supported[finding.quantity] if cause in fits), None)

    def overflow(finding: Finding) -> str | None:
        return OVERFLOW if _may_be_overflow(finding) else finding.cause

    def no_cut_off(finding: Finding) -> str | None:
        return AXIS_MISSING if finding.cause == AXIS_DROPPED else finding.cause

    verdicts = [_with_causes(verdict, best_fit) for verdict in verdicts]
    # A program that also loses large axes has no cut-off on small ones.
    if any(one.cause == AXIS_MISSING for each in findings.values() for one in each):
        verdicts = [_with_causes(verdict, no_cut_off) for verdict in verdicts]
    if _overflows(verdicts):
        return [_with_causes(v, overflow) if _is_large(v.case) else v for v in verdicts]
    return verdicts


def _with_causes(verdict: Verdict, cause: Callable[[Finding], str | None]) -> Verdict:
    findings = [
        replace(finding, diagnosis=replace(finding.diagnosis, cause=cause(finding)))
        for finding in verdict.findings
    ]
    return replace(verdict, findings=findings)


def _supported_mistakes(findings: list[Finding], is_ever_right: bool) -> list[str]:
    """The mistakes that each explain most of the remaining findings on a quantity, in order.

    `is_ever_right` says whether the program has that quantity right on some case.
    """
    left = [one for one in findings if one.diagnosis.fits or (one.is_gross and not one.cause)]
    fitting = Counter(cause for one in left for cause in one.diagnosis.fits)
    named = [cause for cause, _ in fitting.most_common() if cause not in FACTORS]
    supported: list[str] = []
    for cause in *named, *FACTORS:
        unexplained = [one for one in left if cause not in one.diagnosis.fits]
        support = _support(cause, left)
        # A lone fit, where other tables are right or explained, is more likely chance.
        least = 2 if is_ever_right or supported else 1
        if support >= max(least, sum(one.is_gross for one in unexplained)):
            supported.append(cause)
            left = unexplained
    return supported


def _support(cause: str, findings: list[Finding]) -> int:
    """The number of tables that support a mistake."""
    fitting = [one for one in findings if cause in one.diagnosis.fits]
    shown = sum(one.cause == cause for one in fitting)
    if cause not in FACTORS:
        return len(fitting) if shown else 0
    # Some factor fits any lone value. Such a fit counts only if the same factor comes back.
    if cause == CONSTANT_FACTOR:
        excesses = Counter(float(f"{one.diagnosis.factors[0] - 1:.3g}") for one in fitting)
        for excess, count in excesses.items():
            # Rounding gives the same tiny factor on each of the few tables that are alike.
            shown = max(shown, count if count > (2 if abs(excess) > NEARLY_ONE else 12) else 0)
    return shown if 3 * shown >= len(fitting) else 0


def _overflows(verdicts: list[Verdict]) -> bool:
    """Whether plain tables give gross errors when their counts are large, and only then."""
    plain = [v for v in verdicts if v.case.expected and v.judged and _is_plain(v.case)]
    spoilt = {v.case.id for v in plain if any(map(_may_be_overflow, v.findings))}
    large = {v.case.id for v in plain if _is_large(v.case)}
    return bool(spoilt) and spoilt <= large and len(large) < len(plain)


def _may_be_overflow(finding: Finding) -> bool:
    return finding.cause == NOT_A_NUMBER or (finding.is_gross and not finding.cause)


def _is_large(case: Case) -> bool:
    """Whether the entries are integers, and N² passes 2³², so that a product may overflow."""
    entries = case.data.amounts
    return all(isinstance(entry, int) for entry in entries) and sum(entries) ** 2 > 2**32


def _is_plain(case: Case) -> bool:
    """Whether the table has no light point, no small axis and no tie."""
    true, axes = case.floats, case.request["axes"]
    gaps = -np.diff([*true["eigenvalues"], 0][: axes + 1])
    sizes = np.concatenate([true["rows.masses"], true["columns.masses"], gaps])
    return len(gaps) == axes and bool(sizes.min() > PLAIN)
