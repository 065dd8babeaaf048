"""The verdicts on the quantities of one case, and the findings that explain them."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from refca.checking.rule.diagnosis import FACTORS, Diagnosis
from refca.checking.suite.case import Case
from refca.results.floats import as_digits
from refca.tables.labels import counted

Omission = Literal["unsupported", "not judged", "not run"]
Outcome = Literal["passed", "failed", "broken"] | Omission

BROKEN, REFUSED = "broken", "refused"  # the flaws of a crashed adapter, and of an undue error
ERROR_ON_VALID_TABLE = "an error on a valid table"
REFUSAL = "refusal"  # what is judged of a table that is rightly refused
ERROR_ON_FURTHER_KEYS = "an error on a request with keys that an adapter need not know"
GROSS = 2  # a value with fewer correct digits has more wrong with it than its precision
MOST_FACTORS = 4


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with a reply."""

    clause: str
    quantity: str  # a path of the vocabulary, or empty if the whole reply is at fault
    detail: str  # what was got, what was expected, and the tolerance
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    error: float | None = None  # the relative error of the worst value, if a value is wrong
    needed: float | None = None  # the digits that this value needs; None if it must be exact
    flaw: str = ""  # what is wrong in a few words, if it is not a value

    def __str__(self) -> str:
        return f"{self.detail} ({self.clause})"

    @property
    def subject(self) -> str:
        """What is wrong, in words that stay the same from run to run."""
        return ": ".join(filter(None, [self.quantity, self.flaw]))

    @property
    def digits(self) -> float | None:
        return None if self.error is None else as_digits(self.error)

    @property
    def cause(self) -> str | None:
        return self.diagnosis.cause

    @property
    def is_gross(self) -> bool:
        return self.digits is not None and self.digits < GROSS

    @property
    def closeness(self) -> str:
        """How close the value is, as "right to 11 digits, where 13 are needed"; or empty."""
        if self.digits is None or self.needed is None:
            return ""
        right = math.floor(self.digits)
        needed = max(math.ceil(self.needed), right + 1)
        verb = "is" if needed == 1 else "are"
        return f"right to {counted(right, 'digit')}, where {needed} {verb} needed"

    @property
    def likely_cause(self) -> str:
        """The cause, with its factors if it has any."""
        if self.cause not in FACTORS:
            return self.cause or ""
        factors = [f"{factor:.9g}" for factor in self.diagnosis.factors]
        if len(factors) > MOST_FACTORS:
            factors[MOST_FACTORS:] = ["…"]
        return f"{self.cause}, here {', '.join(factors)}"


class QuantityVerdict(NamedTuple):
    """The unit of every report: how one quantity fared on one case."""

    outcome: Literal["right", "wrong", "not judged"]
    digits: float | None = None


@dataclass(frozen=True)
class Verdict:
    """One case's line in the table of verdicts. Its outcome follows from its quantities."""

    case: Case
    findings: list[Finding] = field(default_factory=list)
    judged: dict[str, float | None] = field(default_factory=dict)  # correct digits, by path
    not_judged: list[str] = field(default_factory=list)
    digits: float | None = None  # the score of the case (C8)
    omission: Omission | None = None  # the outcome of a case that is neither right nor wrong
    reason: str = ""  # the reason for the omission
    is_unanswered: bool = False  # whether the omission is a time-out or a crash that is allowed
    warnings: list[str] = field(default_factory=list)  # those that the program gave
    alternative: str = ""  # a documented definition that the reply follows (C11)

    @property
    def quantities(self) -> dict[str, QuantityVerdict]:
        """The verdict on each quantity, by path. A crash belongs to no quantity."""
        found = {path: QuantityVerdict("right", digits) for path, digits in self.judged.items()}
        found |= dict.fromkeys(self.not_judged, QuantityVerdict("not judged"))
        for finding in self.findings if self.outcome == "failed" else ():
            path = finding.quantity or REFUSAL
            found[path] = QuantityVerdict("wrong", self.judged.get(path, finding.digits))
        return found

    @property
    def outcome(self) -> Outcome:
        if self.findings:
            return "broken" if self.findings[0].flaw == BROKEN else "failed"
        return self.omission or "passed"

    @property
    def is_judged(self) -> bool:
        return self.outcome in ("passed", "failed")

    @property
    def reported(self) -> list[str]:
        return [path for path in (*self.judged, *self.not_judged) if path != REFUSAL]

    @property
    def is_failure(self) -> bool:
        return bool(self.findings)

    @property
    def explanation(self) -> str:
        lines = []
        for finding in self.findings:
            if finding.closeness:
                lines.append(f"{finding.quantity}: {finding.closeness}")
            lines.append(str(finding))
        causes = dict.fromkeys(one.likely_cause for one in self.findings if one.cause)
        return "\n".join([*lines, *(f"Likely cause: {cause}" for cause in causes)]) or self.reason
