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
from refca.tables.labels import counted, printable
from refca.tables.table import Table
from refca.verification.agreement import Agreement

if TYPE_CHECKING:
    from refca.verification.verify import Verification

MOST_ROWS, MOST_COLUMNS = 20, 10
MARKS = {True: "ok", False: "FAILS", None: "–"}


def verification_report(verification: Verification) -> Document:
    say, exact = Phrasebook(), verification.exact
    return Document(
        [
            *report.heading(exact, say),
            *_table(exact.problem.counts),
            *report.eigenvalues(exact, say, verification.axes),
            _invariants(verification),
            *([_agreements(verification.agreements)] if verification.agreements else []),
            *_left_out(verification),
            Paragraph(_conclusion(verification)),
        ]
    )


def _table(table: Table) -> Iterator[Block]:
    """The table that was verified, or its first and last rows and columns."""
    n, p = table.shape
    frame = table.take(_ends(n, MOST_ROWS), _ends(p, MOST_COLUMNS)).to_frame()
    if frame.shape != table.shape:
        yield Paragraph("The table is shown by its first and its last rows and columns.")
    lines = [["Table", *(shortened(printable(label), 24) for label in frame.columns)]]
    for label, entries in zip(frame.index, frame.to_numpy(), strict=True):
        lines.append([str(label), *(significant(Fraction(entry), 15) for entry in entries)])
    yield Tabular(lines)


def _ends(count: int, most: int) -> list[int]:
    return [k for k in range(count) if k < most // 2 or k >= count - most // 2]


def _invariants(verification: Verification) -> Tabular:
    verdicts = verification.invariants
    lines = [["Invariant", *verdicts]]
    for invariant in INVARIANTS:
        if not any(invariant in holds for holds in verdicts.values()):
            continue
        marks = [MARKS[holds.get(invariant)] for holds in verdicts.values()]
        lines.append([f"{invariant.clause:<4}{invariant.statement}", *marks])
    return Tabular(lines)


def _agreements(by_solver: dict[str, list[Agreement]]) -> Tabular:
    found = [{one.quantity: one for one in agreements} for agreements in by_solver.values()]
    lines = [["Digits on which float64 agrees", *by_solver]]
    for quantity in dict.fromkeys(quantity for each in found for quantity in each):
        lines.append([quantity, *(_digits(each.get(quantity)) for each in found)])
    return Tabular(lines)


def _digits(one: Agreement | None) -> str:
    if one is not None and not one.within_bound:
        return "FAILS"
    return score(one.digits if one else None)


def _left_out(verification: Verification) -> Iterator[Block]:
    if not verification.is_thorough:
        yield Paragraph(
            "This table is large. The quantities that have a value in each cell were left out, and "
            "so were the invariants that need those, the polynomial, or further analyses."
        )
    if verification.past_floats:
        yield Paragraph(
            "The checks of the float back-end that are not shown were left out. In this table, or "
            f"in one that an invariant derives from it, {verification.past_floats} is past the "
            "range of float64."
        )


def _conclusion(verification: Verification) -> str:
    if not verification.passed:
        return "FAILED: this is a fault in refca. Please report it, with the table."
    extent = "all " if verification.is_thorough else ""
    if verification.axes:
        extent = f"on the first {counted(verification.axes, 'axis', 'axes')}, {extent}"
    hold = f"{extent}{len(verification.invariants['exact'])} invariants hold on the exact back-end"
    if verification.past_floats:
        return f"Verified: {hold}. The float back-end was not verified."
    agreements = [one for each in verification.agreements.values() for one in each]
    digits = min(one.digits for one in agreements if one.digits is not None)
    return (
        f"Verified: {hold}, "
        "and those that apply to floats hold on both float solvers, which agree with it "
        f"to {math.floor(digits)} digits or more, within their error bound."
    )
