"""The departures from the spec that are recognised though no option names them.

The adjustment of mjca is accepted (C11). A cut-off on small axes still fails its cases, but the
report names it as the package's choice and not as a fault.
"""

from dataclasses import dataclass, replace

import numpy as np

from refca.checking.rule.diagnosis import Diagnosis
from refca.checking.rule.form import AXIS_DROPPED, AXIS_MISSING, INCOMPLETE
from refca.checking.rule.reference import Reference
from refca.checking.rule.survey_conventions import ADJUSTED_SUBSET, MEAN_THRESHOLD
from refca.checking.rule.verdict import Finding, Verdict
from refca.checking.suite.case import Case
from refca.results.survey_quantities import ADJUSTED


@dataclass(frozen=True)
class CutOff:
    """A documented threshold, below which a package leaves out an axis."""

    text: str
    smallest: float  # the smallest eigenvalue that the package keeps
    is_relative: bool = False  # whether `smallest` is a share of the first eigenvalue


# By the name of the package's adapter.
CUT_OFFS = {
    "mca": CutOff("the package leaves out axes with λ below TOL, 1e-4 by default", 1e-4),
    "ade4": CutOff("the package leaves out axes with λ/λ₁ below tol, 1e-7", 1e-7, is_relative=True),
    "vegan": CutOff("the package leaves out axes with λ below 1.5e-8, ZERO in its source", 2**-26),
}

WITHOUT_DIAGONAL = (
    "with excluded categories, the program adjusts the Burt table without its diagonal, as mjca "
    "does, so its adjusted values are judged only under the convention adjusted-subset"
)


def attributed_to(cut_off: CutOff, verdict: Verdict) -> Verdict:
    """The verdict, with the cut-off as the cause of each finding that it explains."""
    diagnosis = Diagnosis((cut_off.text,), cut_off.text)
    findings = [
        replace(each, diagnosis=diagnosis) if _explains(cut_off, each, verdict.case) else each
        for each in verdict.findings
    ]
    return replace(verdict, findings=findings)


def _explains(cut_off: CutOff, finding: Finding, case: Case) -> bool:
    """Whether the case has an axis below the cut-off, and the finding follows from its loss.

    A wrong cos² does, because these packages divide by the sum over the axes that they keep.
    """
    is_missing = finding.cause in (AXIS_DROPPED, AXIS_MISSING, INCOMPLETE)
    if not (is_missing or finding.quantity.endswith(".cos2")):
        return False
    expected = case.expected or {}
    if finding.quantity.startswith(f"{ADJUSTED}."):
        expected = expected.get(ADJUSTED, {})
    eigenvalues = [float(value) for value in expected.get("eigenvalues", ())]
    threshold = cut_off.smallest * (max(eigenvalues, default=0) if cut_off.is_relative else 1)
    return any(value < threshold for value in eigenvalues)


def adjusts_without_diagonal(reference: Reference) -> bool:
    """Whether the reply's adjusted eigenvalues are those of mjca's definition, and not of M5."""
    path, followed = "adjusted.eigenvalues", reference.case.conventions
    if path not in reference.got or MEAN_THRESHOLD.name in followed:
        return False
    quantity, got = reference.vocabulary[path], np.nan_to_num(reference.got[path])
    right = reference(path)[: len(got)]
    slack = quantity.allowed_error(reference, reference.allowed)[: len(got)]
    is_right = np.abs(got - right) <= slack + reference.precision.last_digit(right)
    return not is_right.all() and ADJUSTED_SUBSET in reference.conventions_that_give(quantity)
