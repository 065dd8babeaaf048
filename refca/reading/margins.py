"""Totals saved with a table. Left in, a row and a column of them divide every eigenvalue by 4."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import pandas as pd

from refca.entries import Array, exact
from refca.errors import InputError
from refca.partition import listed, select
from refca.reading.grid import counted
from refca.reading.options import Options
from refca.table import Table, quoted

_TOTAL = re.compile(
    r"^\s*$|^(all|tous|toutes|tout|ensemble|overall|[σ∑]|合[計计]|总计)(?!\w)"
    r"|(?<![^\W_])((sub|grand|row|col)?(tot|total[es]?|totales|totaal|totaux|sums?)|sommes?|summe"
    r"|s[ou]mm?a|(ins)?gesamt\w*|margins?|marges?|итого|всего)(?![^\W_])",
    re.IGNORECASE,
)
_SIDES = "row", "column"


@dataclass(frozen=True)
class Sum:
    """A row held against the sum of some others. The masks are over its cells."""

    position: int
    is_named: bool
    terms: Array  # a mask of the rows summed
    judged: Array  # those that are neither blank, nor zero as the sum is
    near: Array  # those equal to the sum, to rounding
    equal: Array  # the same, but whole counts get no allowance

    @property
    def adds_up(self) -> bool:
        """In over half of its cells; with no name to vouch for it, in over three quarters."""
        misses = (self.judged & ~self.near).sum()
        return bool((2 if self.is_named else 4) * misses < self.judged.sum())


def is_named_total(label: object) -> bool:
    """A label that is blank counts as one."""
    text = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
    return _TOTAL.search(text) is not None


def cleaned(table: Table, options: Options) -> Table:
    """The table without its margins, and without what the options leave out."""
    seek = not options.keep_margins and (
        _may_have_margin(table.entries, table.row_labels)
        or _may_have_margin(table.entries.T, table.column_labels)
        or any((options.drop_rows, options.drop_columns))
        or any((options.supplementary_rows, options.supplementary_columns))
    )
    if not seek and not options.drop_rows and not options.drop_columns:
        return table
    sides = table, table.T
    wanted = options.drop_rows, options.drop_columns
    dropped = [select(sides[k].row_labels, wanted[k], _SIDES[k]) for k in range(2)]
    extra = supplementary(table, options)
    notes = [
        f"Left out {counted(mask.sum(), name)}: {listed(side.row_labels[mask])}."
        for side, mask, name in zip(sides, dropped, _SIDES, strict=True)
        if mask.any()
    ]
    sums = [
        _margin(sides[k], dropped[k], extra[k], ~dropped[1 - k], _SIDES[k]) if seek else None
        for k in range(2)
    ]
    confirmed = np.zeros(table.shape, dtype=bool) if table.missing is not None else None
    for k, found in enumerate(sums):
        if found is None:
            continue
        other = sums[1 - k]
        is_margin = found.adds_up and (found.is_named or (other is not None and other.adds_up))
        if is_margin and confirmed is not None:
            (confirmed.T if k else confirmed)[np.ix_(found.terms, found.equal)] = True
        if not (dropped[k] | extra[k])[found.position]:
            dropped[k][found.position] = is_margin
            notes.append(_note(sides[k], found, is_margin, _SIDES[k]))

    if table.missing is not None and confirmed is not None:
        kept = np.outer(~dropped[0], ~dropped[1])
        if zeros := (table.missing & confirmed & kept).sum():
            notes.append(f"Read {counted(zeros, 'blank cell')} as 0, as the totals confirm.")
        missing = table.missing & ~confirmed & kept
        table = replace(table, missing=missing if missing.any() else None)
    if dropped[0].any() or dropped[1].any():
        table = table.take(np.flatnonzero(~dropped[0]), np.flatnonzero(~dropped[1]))
    return replace(table, notes=(*table.notes, *notes))


def supplementary(table: Table, options: Options) -> tuple[Array, Array]:
    return (
        select(table.row_labels, options.supplementary_rows or (), "row"),
        select(table.column_labels, options.supplementary_columns or (), "column"),
    )


def _may_have_margin(entries: Array, labels: pd.Index) -> bool:
    """A glance at the edges, so that a table without totals costs next to nothing."""
    if len(labels) < 2:
        return False
    if any(is_named_total(labels[i]) for i in _ends(len(labels))):
        return True
    others = entries[:-1][:32, :32].ravel().tolist()
    return bool(2 * sum(entries[-1, :32].tolist()) >= sum(others))


def _ends(count: int) -> list[int]:
    """Where totals are looked for: among the last few, from the end, and in first place."""
    return [*range(count - 1, max(count - 5, 0), -1), 0]


def _margin(table: Table, dropped: Array, extra: Array, cells: Array, side: str) -> Sum | None:
    """The row that adds up, or else one that has only the name of a total."""
    active = ~dropped & ~extra
    if active.sum() < 2:
        return None
    lasts = len(active) - 1, int(np.flatnonzero(active)[-1])
    named_only = None
    for i in dict.fromkeys([*lasts, *_ends(len(active))]):
        is_named = is_named_total(table.row_labels[i])
        if not (is_named or i in lasts):
            continue
        found = None
        for terms in _terms(i, dropped, extra, at_least=1 if is_named and len(active) == 2 else 2):
            found = _held_against(table, i, is_named, terms, cells)
            if found.adds_up:
                return found
        if found and is_named and active[i]:
            _refuse_subtotals(table, found, cells, side)
            named_only = named_only or (found if i in lasts else None)
    return named_only


def _terms(i: int, dropped: Array, extra: Array, at_least: int) -> Iterator[Array]:
    """What a total may cover: all other rows, or all but those that the user sets apart."""
    others = np.arange(len(dropped)) != i
    masks = others, others & ~dropped, others & ~dropped & ~extra
    return iter({mask.tobytes(): mask for mask in masks if mask.sum() >= at_least}.values())


def _held_against(
    table: Table, i: int, is_named: bool, terms: Array, cells: Array, times: int = 1
) -> Sum:
    # Python's numbers do not overflow.
    entries = table.whole[0] if table.entries.dtype == np.int64 else table.entries
    with np.errstate(over="ignore"):
        totals, sums = entries[i].astype(object) * times, entries[terms].sum(axis=0).astype(object)
        gaps, unit = abs(totals - sums), _last_digit(entries)
        equal = gaps * 10**12 <= totals if unit < 1 else gaps == 0
        # Each figure may be half a unit off, but that must not make any small count a total.
        near = (gaps <= unit * int(terms.sum() + 1) / 2) & (
            gaps * (5 if unit < 1 else 20) <= totals
        )
    cells = cells if table.missing is None else cells & ~table.missing[i]
    judged, near = cells & ((totals != 0) | (sums != 0)), cells & (near | equal)
    return Sum(i, is_named, terms, judged, near, near if unit < 1 else cells & equal)


def _last_digit(entries: Array) -> Fraction:
    """The unit to which the entries seem to be rounded."""
    sample = entries.flat[:: entries.size // 500 * 2 + 1].tolist()
    parts = {Fraction(exact(entry) or 0).denominator for entry in sample}
    places = next((k for k in range(15) if all(10**k % part == 0 for part in parts)), 15)
    return Fraction(1, 10**places)


def _refuse_subtotals(table: Table, found: Sum, cells: Array, side: str) -> None:
    """A total may cover only the rows before it, or rows that others count a second time."""
    i, terms = found.position, found.terms
    before = terms & (np.arange(len(terms)) < i)
    trials = [(before, 1), *((terms, times) for times in (2, 3, 4))]
    for rows, times in trials:
        if rows.sum() >= 2 * times:
            trial = _held_against(table, i, True, rows, cells, times)
            if trial.judged.any() and trial.near[trial.judged].all():
                raise InputError(
                    f"{side} {quoted(table.row_labels[i])} is the total of only some {side}s, so "
                    f"the others may be subtotals or percentages: name them with --drop-{side} or "
                    f"--supplementary-{side}, or give --keep-margins"
                )


def _note(table: Table, found: Sum, is_margin: bool, side: str) -> str:
    name = f"{side} {quoted(table.row_labels[found.position])}"
    if not is_margin:
        doubt = "equals" if found.adds_up else "is named like a total but is not"
        return (
            f"Kept {name} as data: it {doubt} the sum of the others. --drop-{side} leaves it out."
        )
    wrong = table.column_labels[found.judged & ~found.equal]
    fault = f", though it does not add up for {listed(wrong)}" if len(wrong) else ""
    return f"Dropped {name} as a total{fault}."
