"""What to do with sums in a table. Left in, its two margins divide every eigenvalue by 4."""

import math
import re
from dataclasses import replace

import numpy as np

from refca.errors import InputError
from refca.language.notes import Note
from refca.reading.options import Options
from refca.reading.sums import CHANCE, Ledger, Sum, in_units
from refca.tables.entries import Array
from refca.tables.labels import Labels, as_options, listed, quoted, select
from refca.tables.table import Table

FEW_ROWS = 16  # among so few, every subset can be tried

_JUST_TOTAL = re.compile(r"\W*(grand )?tot(al|ale|als|aux|aal)?( général)?\W*", re.IGNORECASE)
# Only a hint, for Somme is also a place and All an answer. A blank label is one too.
NAME_OF_TOTAL = re.compile(
    r"^\W*(all|tous|toutes|tout|ensemble|overall|gesamt\w*|σ|∑|合[計计]|总计|합계|$)(\b|$)"
    r"|(\b|_)(sub|grand|row|col)?(tot|totale?s?|totaal|totaux|sums?|s[ou]mm[ae]s?|s[ou]ma"
    r"|insgesamt|margins?|marges?|итого|всего|ogółem|razem|celkem)(\b|_)",
    re.IGNORECASE,
)


def cleaned(table: Table, options: Options) -> Table:
    """The table without its totals, and without what the options leave out."""
    if options.keep_margins and not (options.drop_rows or options.drop_columns):
        return table
    rows = _Rows(table, "row", options.drop_rows, options.supplementary_rows)
    columns = _Rows(table.T, "column", options.drop_columns, options.supplementary_columns)
    if not options.keep_margins and min(table.shape):
        table = _judge_sums(table, rows, columns)
    if not (rows.kept.all() and columns.kept.all()):
        table = table.take(np.flatnonzero(rows.kept), np.flatnonzero(columns.kept))
    return replace(table, notes=(*table.notes, *rows.notes, *columns.notes))


def _judge_sums(table: Table, rows: _Rows, columns: _Rows) -> Table:
    """Drop the totals, and refuse any other sum. The table comes back with fewer blanks."""
    cells, unit = in_units(table.entries)
    rows.find_total(Ledger(cells, unit, columns.active.copy()))
    columns.find_total(Ledger(cells.T, unit, rows.active.copy()))
    totals = [side.total for side in (rows, columns) if side.total and side.adds_up(side.total)]
    is_pair = len(totals) == 2 and sum(total.bits for total in totals) > CHANCE
    margins = rows.drop_total(is_pair), columns.drop_total(is_pair)
    # One message names the doubts of both sides, since --keep-margins settles them all.
    if doubts := [doubt for doubt in (rows.doubt(), columns.doubt()) if doubt]:
        findings, remedies = zip(*doubts, strict=True)
        raise InputError(
            f"{', and '.join(findings)}: to analyse the table without sums, give "
            f"{' '.join(remedies)}; if this is data, give --keep-margins{''.join(margins)}"
        )
    if table.missing is None:
        return table
    zeros = table.missing & (rows.vouches(is_pair) | columns.vouches(is_pair).T)
    if count := zeros[rows.kept][:, columns.kept].sum():
        columns.notes.append(Note("confirmed_blanks", count=count))
    return replace(table, missing=table.missing & ~zeros)


class _Rows:
    """The rows of a table, or its columns as the rows of its transpose."""

    def __init__(self, table: Table, name: str, drop: Labels, supplementary: Labels | None) -> None:
        self.table, self.labels, self.name = table, table.row_labels, name
        self.kept = ~select(self.labels, drop, name)
        self.active = self.kept & ~select(self.labels, supplementary, name)
        self.margin: list[int] = []  # the row that is taken for the total, if any is
        dropped = list(self.labels[~self.kept])
        note = Note(f"left_out_{name}", count=len(dropped), labels=dropped)
        self.notes = [note] if dropped else []

    def find_total(self, ledger: Ledger) -> None:
        """It is the heaviest row, unless a cell is badly mistyped. It may cover rows set apart."""
        masks = self.active, self.kept, np.ones_like(self.kept)
        self.covers = list({mask.sum(): np.flatnonzero(mask) for mask in masks}.values())
        heaviest = [int((ledger.weights * mask).argmax()) for mask in masks]
        self.ledger, self.suspects = ledger, sorted({0, *heaviest, len(self.labels) - 1})
        trials = [ledger.sum_of(row, cover) for row in self.suspects for cover in self.covers]
        sums = [one for trial in trials for one in trial if len(one.terms) > 1]
        self.total = max(sums, key=lambda one: one.bits, default=None)

    def adds_up(self, total: Sum) -> bool:
        return total.is_exact or total.bits > CHANCE or self._is_total(total.row)

    def drop_total(self, is_pair: bool) -> str:
        """Drop the total if more than the sum speaks for it. Returns the option that does so."""
        if self.total is None or not self.adds_up(self.total):
            return ""
        row = self.total.row
        self.margin = [row] if is_pair or self._is_named(row) else []
        if not (self.margin and self.active[row]):
            return ""
        self.kept[row] = self.active[row] = False
        wrong = self.table.column_labels[~self._is_equal(self.total) & self.ledger.columns]
        self._note("loose_total" if len(wrong) else "total", row, wrong=list(wrong))
        return " " + self._advice(self.margin)

    def doubt(self) -> tuple[str, str] | None:
        """What may be a sum among the active rows, and the options that leave it out."""
        sums = {one.row: one for one in reversed(self._subtotals())}
        if self.total and self._is_evident(self.total, CHANCE):
            sums[self.total.row] = self.total
        if sums:
            return self._doubt_of_sums([sums[row] for row in sorted(sums)])
        cells = self.ledger.cells
        for row in (row for row in self.suspects if self.active[row] and cells[row].any()):
            is_sum = self.total and self.total.row == row and self.total.is_exact
            # It may be the total of a larger table, from which some rows were left out.
            is_largest = self._is_named(row) and (cells.argmax(axis=0) == row).mean() > 0.5
            if is_largest or self._is_total(row):
                finding = f"{self._called(row)} is named like a total, but is not the others' sum"
                return finding, self._advice([row])
            if is_sum or self._is_named(row):
                self._note("kept_sum" if is_sum else "kept_name", row)
        return None

    def _subtotals(self) -> list[Sum]:
        """Sums of a run beside them; and on a short side that shows sums, those of any rows."""
        # Many rows give chance more to try, and so does rounding.
        chance = CHANCE + 2 * math.log2(max(len(self.labels) / 8, 1))

        def is_evident(one: Sum) -> bool:
            return self._is_evident(one, chance if one.is_exact else chance + CHANCE)

        found: list[Sum] = []
        for cover in self.covers:
            rows = cover[~np.isin(cover, self.margin)]
            for order in rows, rows[::-1]:
                runs = list(filter(is_evident, self.ledger.runs_before(order)))
                if any(len(run.terms) > 1 for run in runs):  # then a group may have only one row
                    found += runs
        others = (row for row in range(len(self.labels)) if row not in self.margin)
        if 2 < self.active.sum() <= FEW_ROWS and (found or any(map(self._is_named, others))):
            found += filter(is_evident, self.ledger.sums_of_any(np.flatnonzero(self.active)))
        return found

    def _is_evident(self, one: Sum, chance: float) -> bool:
        counts_twice = self.active[one.row] and self.active[one.terms].any()
        return bool(counts_twice and (one.bits > chance or self._is_named(one.row)))

    def _doubt_of_sums(self, sums: list[Sum]) -> tuple[str, str]:
        rows, (row, terms, _, is_exact) = [one.row for one in sums], sums[0]
        finding = f"{self._called(row)} is {'' if is_exact else 'nearly '}the sum of "
        finding += listed(self.labels[np.sort(terms)], 4)
        rest = np.setdiff1d(np.flatnonzero(self.active), [row, *terms]).tolist()
        if len(rows) == 1 and rest and self._is_total(row):  # the rest may be codes or shares
            finding += f", but not of {listed(self.labels[rest], 4)}"
            return finding, f"{self._advice(rest)} (for a subtotal, {self._advice(rows)})"
        return finding, self._advice(rows)

    def vouches(self, is_pair: bool) -> Array:
        """A mask of the cells that the total confirms. A blank total needs the grand total."""
        if not (self.total and self.margin):
            return np.zeros(self.table.shape, dtype=bool)
        is_summed = np.isin(range(len(self.labels)), self.total.terms) | (self.ledger.weights == 0)
        is_stated = is_pair | ~np.asarray(self.table.missing)[self.total.row]
        return np.outer(is_summed, self._is_equal(self.total) & is_stated)

    def _is_equal(self, total: Sum) -> Array:
        cells = self.ledger.cells
        return np.asarray(abs(cells[total.row] - cells[total.terms].sum(axis=0)) < 0.5)

    def _is_named(self, row: int) -> bool:
        return bool(NAME_OF_TOTAL.search(str(self.labels[row])))

    def _is_total(self, row: int) -> bool:
        return bool(_JUST_TOTAL.fullmatch(str(self.labels[row])))

    def _note(self, key: str, row: int, **values: object) -> None:
        self.notes.append(Note(f"{key}_{self.name}", label=quoted(self.labels[row]), **values))

    def _called(self, row: int) -> str:
        return f"{self.name} {quoted(self.labels[row])}"

    def _advice(self, rows: list[int]) -> str:
        if self.labels.isin(self.labels[rows]).sum() > len(rows):
            return f"--drop-{self.name}, once the sums have labels that no other {self.name} has"
        return as_options(f"--drop-{self.name}", self.labels[rows[:20]])
