"""The causes of a run's failures, with what follows from a documented choice set apart."""

from dataclasses import replace

from refca.checking.adapters import PEERS, CutOff
from refca.checking.rule.causes import Cause, causes
from refca.checking.rule.diagnosis import Diagnosis
from refca.checking.rule.form import AXIS_DROPPED, AXIS_MISSING, INCOMPLETE
from refca.checking.rule.verdict import Finding, Verdict
from refca.checking.running.run import Run
from refca.results.survey_quantities import ADJUSTED


def causes_of(run: Run) -> list[Cause]:
    cut_off = _cut_off(run)
    return causes([_attributed(each, cut_off) if cut_off else each for each in run.failures])


def is_choice(run: Run, cause: Cause) -> bool:
    cut_off = _cut_off(run)
    return cut_off is not None and cause.title == cut_off.text


def _cut_off(run: Run) -> CutOff | None:
    return PEERS[run.name].cut_off if run.name in PEERS else None


def _attributed(verdict: Verdict, cut_off: CutOff) -> Verdict:
    expected, chosen = verdict.case.expected or {}, Diagnosis((cut_off.text,), cut_off.text)

    def is_chosen(finding: Finding) -> bool:
        holder = (
            expected.get(ADJUSTED, {}) if finding.quantity.startswith(f"{ADJUSTED}.") else expected
        )
        eigenvalues = [float(value) for value in holder.get("eigenvalues", ())]
        floor = cut_off.smallest * (max(eigenvalues, default=0) if cut_off.is_relative else 1)
        return _follows(finding) and any(value < floor for value in eigenvalues)

    findings = [replace(f, diagnosis=chosen) if is_chosen(f) else f for f in verdict.findings]
    return replace(verdict, findings=findings)


def _follows(finding: Finding) -> bool:
    """An axis is missing; or cos², which a package works out over the axes that it has, is off."""
    is_missing = finding.cause in (AXIS_DROPPED, AXIS_MISSING, INCOMPLETE)
    return is_missing or finding.quantity.endswith(".cos2")
