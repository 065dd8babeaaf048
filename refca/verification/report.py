"""The report of `refca verify`."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from refca.digits import score, significant
from refca.invariants import INVARIANTS
from refca.language.phrasebook import Phrasebook
from refca.output import report
from refca.output.document import Block, Document, Paragraph, Tabular
from refca.output.widths import shortened
from refca.tables.labels import printable
from refca.tables.table import Table
from refca.verification.agreement import Agreement

if TYPE_CHECKING:
    from refca.verification.verify import Verification

MOST_ROWS, MOST_COLUMNS = 20, 10


def verification_report(verification: Verification, lang: str = "en") -> Document:
    say, exact = Phrasebook(lang), verification.exact
    return Document(
        [
            *report.heading(exact, say),
            *_table(exact.problem.counts, say),
            *report.eigenvalues(exact, say, verification.axes),
            _invariants(verification, say),
            *([_agreements(verification.agreements, say)] if verification.agreements else []),
            *_left_out(verification, say),
            Paragraph(_conclusion(verification, say)),
        ]
    )


def _table(table: Table, say: Phrasebook) -> Iterator[Block]:
    """The table that was verified, or its first and last rows and columns."""
    n, p = table.shape
    frame = table.take(_ends(n, MOST_ROWS), _ends(p, MOST_COLUMNS)).to_frame()
    if frame.shape != table.shape:
        yield Paragraph(say.plain("verify.abridged"))
    lines = [
        [say.plain("verify.table"), *(shortened(printable(label), 24) for label in frame.columns)]
    ]
    for label, entries in zip(frame.index, frame.to_numpy(), strict=True):
        figures = (say.decimal(significant(Fraction(entry), 15)) for entry in entries)
        lines.append([str(label), *figures])
    yield Tabular(lines)


def _ends(count: int, most: int) -> list[int]:
    return [k for k in range(count) if k < most // 2 or k >= count - most // 2]


def _invariants(verification: Verification, say: Phrasebook) -> Tabular:
    verdicts = verification.invariants
    words = {True: say.plain("verify.holds"), False: say.plain("verify.fails"), None: "–"}
    lines = [[say.plain("verify.invariant"), *verdicts]]
    for invariant in INVARIANTS:
        if not any(invariant in holds for holds in verdicts.values()):
            continue
        marks = [words[holds.get(invariant)] for holds in verdicts.values()]
        lines.append([f"{invariant.clause:<4}{say.cause(invariant.statement)}", *marks])
    return Tabular(lines)


def _agreements(by_solver: dict[str, list[Agreement]], say: Phrasebook) -> Tabular:
    found = [{one.quantity: one for one in agreements} for agreements in by_solver.values()]
    lines = [[say.plain("verify.digits"), *by_solver]]
    for quantity in dict.fromkeys(quantity for each in found for quantity in each):
        lines.append([quantity, *(_digits(each.get(quantity), say) for each in found)])
    return Tabular(lines)


def _digits(one: Agreement | None, say: Phrasebook) -> str:
    if one is not None and not one.within_bound:
        return say.plain("verify.fails")
    return say.decimal(score(one.digits if one else None))


def _left_out(verification: Verification, say: Phrasebook) -> Iterator[Block]:
    if not verification.is_thorough:
        yield Paragraph(say.plain("verify.large"))
    if verification.past_floats:  # the error that names the value is only in English
        what = verification.past_floats if say.lang == "en" else say("verify.a_value")
        yield Paragraph(say.plain("verify.past_floats", what=what))


def _conclusion(verification: Verification, say: Phrasebook) -> str:
    if not verification.passed:
        return say.plain("verify.failed")
    key = "verify.all_hold" if verification.is_thorough else "verify.some_hold"
    hold = say(key, count=len(verification.invariants["exact"]))
    if verification.axes:
        hold = say("verify.on_axes", count=verification.axes, hold=hold)
    if verification.past_floats:
        return say.plain("verify.exact_only", hold=hold)
    agreements = [one for each in verification.agreements.values() for one in each]
    digits = min(one.digits for one in agreements if one.digits is not None)
    return say.plain("verify.verified", hold=hold, digits=math.floor(digits))
