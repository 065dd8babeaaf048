"""Totals saved with a table. Left in, a row and a column of them divide every eigenvalue by 4."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from refca.entries import Array
from refca.errors import InputError
from refca.partition import Labels, listed, select
from refca.reading.grid import counted
from refca.reading.options import Options
from refca.reading.sums import Sum, held_against
from refca.table import Table, quoted

_TOTAL = re.compile(
    r"^\W*(ensemble|overall|gesamt\w*|σ|∑$|合[計计]|总计)(\b|$)"
    r"|(\b|_)(sub|grand|row|col)?"
    r"(tot|totale?s?|totaal|totaux|sums?|s[ou]mm[ae]s?|s[ou]ma|insgesamt|margins?|marges?"
    r"|итого|всего)(\b|_)",
    re.IGNORECASE,
)
_TOTAL_OR_ANSWER = re.compile(r"\W*(all|tous|toutes|tout)\b|\s*$", re.IGNORECASE)


def is_named_total(label: object) -> bool:
    """A blank label counts as a total's name."""
    text = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
    return bool(_TOTAL.search(text) or _TOTAL_OR_ANSWER.match(text))


def cleaned(table: Table, options: Options) -> Table:
    """The table without its margins, and without what the options leave out."""
    if not (options.drop_rows or options.drop_columns or _is_worth_a_search(table, options)):
        return table
    rows = _Side.of(table, "row", options.drop_rows, options.supplementary_rows)
    columns = _Side.of(table.T, "column", options.drop_columns, options.supplementary_columns)
    if not options.keep_margins:
        rows.find_total(columns)
        columns.find_total(rows)
    is_pair = rows.adds_up(rows.total) and columns.adds_up(columns.total)
    (kept_rows, row_notes), (kept_columns, column_notes) = rows.kept(is_pair), columns.kept(is_pair)
    notes = [*table.notes, *row_notes, *column_notes]

    if table.missing is not None:
        blanks = table.missing & np.outer(kept_rows, kept_columns)
        zeros = blanks & (rows.confirmed(is_pair) | columns.confirmed(is_pair).T)
        if zeros.any():
            notes.append(f"Read {counted(zeros.sum(), 'blank cell')} as 0, as the totals confirm.")
        table = replace(table, missing=blanks & ~zeros if (blanks & ~zeros).any() else None)
    if not (kept_rows.all() and kept_columns.all()):
        table = table.take(np.flatnonzero(kept_rows), np.flatnonzero(kept_columns))
    return replace(table, notes=tuple(notes))


def _is_worth_a_search(table: Table, options: Options) -> bool:
    """A glance at the edges, so that a table without totals costs next to nothing."""

    def may_have_total(entries: Array, labels: pd.Index) -> bool:
        last, others = entries[-1, :32].tolist(), entries[:-1][:32, :32].ravel().tolist()
        ends = (labels[i] for i in _ends(len(labels)))
        return 2 * sum(last) >= sum(others) or any(map(is_named_total, ends))

    if options.keep_margins or 0 in table.shape:
        return False
    return (
        bool(options.supplementary_rows or options.supplementary_columns)
        or may_have_total(table.entries, table.row_labels)
        or may_have_total(table.entries.T, table.column_labels)
    )


def _ends(count: int) -> list[int]:
    """The last four positions, from the end, and then the first."""
    return [i for i in (count - 1, count - 2, count - 3, count - 4) if i > 0] + [0][:count]


@dataclass
class _Side:
    """The rows of a table, or its columns as the rows of its transpose."""

    table: Table
    name: str
    dropped: Array
    active: Array  # neither dropped nor supplementary
    total: Sum | None = None  # the row that adds up, or else one that only has the name

    @classmethod
    def of(cls, table: Table, name: str, drop: Labels, extra: Labels | None) -> "_Side":
        dropped = select(table.row_labels, drop, name)
        return cls(table, name, dropped, ~dropped & ~select(table.row_labels, extra or (), name))

    def is_named(self, row: int) -> bool:
        return is_named_total(self.table.row_labels[row])

    def adds_up(self, total: Sum | None) -> bool:
        """In over half of its cells; with no name to vouch for it, in over three quarters."""
        return total is not None and total.share > (0.5 if self.is_named(total.row) else 0.75)

    def named_ends(self) -> list[int]:
        return list(filter(self.is_named, _ends(len(self.active))))

    def find_total(self, other: "_Side") -> None:
        """Try the last row, and any with a total's name that is near an end.

        Where the other side names a total, this side's may also be its first row, or be small.
        """
        every, columns = np.arange(len(self.active)), ~other.dropped
        lasts = [*every[-1:], *every[self.active][-1:]]
        is_expected = bool(other.named_ends())
        for row in dict.fromkeys([*lasts, *self.named_ends(), *every[:is_expected]]):
            # A total may or may not cover the rows that the user sets apart.
            covers = every != row, (every != row) & ~self.dropped, (every != row) & self.active
            distinct = {terms.tobytes(): terms for terms in covers if terms.sum() > 1}
            lenient = is_expected and bool(_TOTAL.search(str(self.table.row_labels[row])))
            sums = [
                held_against(self.table, row, terms, columns, lenient=lenient)
                for terms in distinct.values()
            ]
            best = max(sums, key=lambda total: total.share, default=None)
            if best and self.adds_up(best):
                self.refuse_total_of_total(best, columns)
                self.total = best
                return
            if best and self.is_named(row) and self.active[row]:
                self.refuse_subtotals(sums[-1], columns)
                self.total = self.total or (best if row in lasts else None)

    def refuse_total_of_total(self, total: Sum, columns: Array) -> None:
        """A sum dragged over a table that had its total already."""
        above, terms = total.row - 1, total.terms.copy()
        terms[above] = False
        is_suspect = terms.sum() > 1 and self.active[above] and self.is_named(above)
        if is_suspect and held_against(self.table, above, terms, columns).share > 0.75:
            labels = listed(self.table.row_labels[[above, total.row]])
            raise InputError(
                f"two {self.name}s ({labels}) add up those before them: leave out both with "
                f"--drop-{self.name}, or give --keep-margins"
            )

    def refuse_subtotals(self, total: Sum, columns: Array) -> None:
        """A total may leave out later rows, codes or shares, or others may count its rows again."""
        every = np.arange(len(total.terms))
        parts = every < total.row, every > 0, every % 2 == 0
        trials = [(total.terms & part, 1) for part in parts] + [(total.terms, k) for k in (2, 3, 4)]
        for terms, times in trials:
            trial = held_against(self.table, total.row, terms, columns, times)
            if terms.sum() >= 2 * times and trial.share == 1:
                raise InputError(
                    f"{self.name} {quoted(self.table.row_labels[total.row])} is the total of "
                    f"only some {self.name}s, and others may be subtotals, shares or codes: name "
                    f"them with --drop-{self.name} or --supplementary-{self.name}, or give "
                    "--keep-margins"
                )

    def margin(self, is_pair: bool) -> Sum | None:
        is_margin = self.total and (is_pair or self.is_named(self.total.row))
        return self.total if is_margin and self.adds_up(self.total) else None

    def confirmed(self, is_pair: bool) -> Array:
        """A mask of the cells that the margin vouches for."""
        margin = self.margin(is_pair)
        if margin is None or self.table.missing is None:
            return np.zeros(self.table.shape, bool)
        # A total that is blank itself needs the grand total to vouch for it.
        return np.outer(margin.terms, margin.equal & (is_pair | ~self.table.missing[margin.row]))

    def kept(self, is_pair: bool) -> tuple[Array, list[str]]:
        """A mask of the rows that stay, and notes on the others."""
        labels, total, kept, notes = self.table.row_labels, self.total, ~self.dropped, []
        if count := self.dropped.sum():
            notes.append(f"Left out {counted(count, self.name)}: {listed(labels[self.dropped])}.")
        if total is None or not self.active[total.row]:
            return kept, notes
        row = f"{self.name} {quoted(labels[total.row])}"
        if not self.margin(is_pair):
            verdict = "though it is" if self.adds_up(total) else "for it is not"
            note = f"Kept {row} as data, {verdict} the sum of the others"
            return kept, [*notes, f"{note}; --drop-{self.name} leaves it out."]
        kept[total.row] = False
        wrong = self.table.column_labels[total.judged & ~total.equal]
        fault = f", though it does not add up for {listed(wrong)}" if len(wrong) else ""
        return kept, [*notes, f"Dropped {row} as a total{fault}."]
