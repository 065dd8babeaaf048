"""Drop a table's totals, which would divide every eigenvalue by 4, and ask about other sums."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from refca.errors import InputError, option, options, quoted
from refca.language.notes import Note
from refca.reading.non_counts import non_count_columns, non_count_rows
from refca.reading.options import Options
from refca.reading.sums import CHANCE, Sum, SumFinder, in_units
from refca.tables.entries import Array
from refca.tables.labels import Labels, as_tuple, listed, printable, select
from refca.tables.table import Table

_JUST_TOTAL = re.compile(r"\W*(grand )?tot(al|ale|als|aux|aal)?( général)?\W*", re.IGNORECASE)
# Such a name, or a blank label, is only a hint: Somme is also a place, and All an answer.
NAME_OF_TOTAL = re.compile(
    r"^\s*$|^\W*(∑|(all|tous|toutes|tout|ensemble|overall|gesamt\w*|σ|合[計计]|总计|합계)\b)"
    r"|(\b|_)(sub|grand|row|col)?(tot|totale?s?|totaal|totaux|sums?|s[ou]mm[ae]s?|s[ou]ma"
    r"|insgesamt|margins?|marges?|итого|всего|ogółem|razem|celkem)(\b|_)",
    re.IGNORECASE,
)


def cleaned(table: Table, options: Options) -> Table:
    """The table without its totals and what the options leave out. Asks about doubtful counts."""
    rows = _Side(table.row_labels, "row", options.drop_rows, options.supplementary_rows)
    cols = _Side(table.column_labels, "column", options.drop_columns, options.supplementary_columns)
    if not options.keep_margins and min(table.shape):
        table = _judge_sums(table, rows, cols)
    cols.active[:1] &= options.row_labels is not False  # the user has said that column 1 is counts
    if not options.keep_columns:
        _require_counts(table, rows, cols)
    if notes := (*rows.notes, *cols.notes):
        table = table.take(np.flatnonzero(rows.kept), np.flatnonzero(cols.kept))
    return replace(table, notes=(*table.notes, *notes)) if notes else table


def _require_counts(table: Table, rows: _Side, cols: _Side) -> None:
    """Ask about the active columns and rows that hold something other than counts."""
    found = {
        cols: non_count_columns(table, rows.active, cols.active),
        rows: non_count_rows(table, rows.active, cols.active),
    }
    findings = [
        f"{side.name} {quoted(side.labels[k])} seems to hold {kind}"
        for side, kinds in found.items()
        for k, kind in kinds.items()
    ]
    if findings:
        advice = _advice({side: list(kinds) for side, kinds in found.items()})
        raise InputError(
            f"{', and '.join(findings)}: if every row and column holds counts, give "
            f"{option('keep_columns', True)}; if not, give {advice}"
        )


def _judge_sums(table: Table, rows: _Side, cols: _Side) -> Table:
    """Drop the totals, and refuse any other sum. The table comes back with fewer blanks."""
    cells, unit = in_units(table.entries)
    bits = rows.find_total(cells, unit, cols.active) + cols.find_total(cells.T, unit, rows.active)
    zeros = rows.drop_total(table, bits > CHANCE) | cols.drop_total(table.T, bits > CHANCE).T
    # One message names the sums of both sides, since keep_margins settles them all.
    if sums := {side: found for side in (rows, cols) if (found := side.suspected_sum())}:
        raise InputError(
            f"{', and '.join(finding for finding, _ in sums.values())}: to analyse the table "
            f"without sums, give {_advice({side: sums[side][1] for side in sums})}; if this "
            f"is data, give {_advice({rows: rows.margin, cols: cols.margin}, keep_margins=True)}"
        )
    if count := zeros[rows.kept][:, cols.kept].sum():
        cols.notes.append(Note("confirmed_blanks", count=count))
    return table if table.missing is None else replace(table, missing=table.missing & ~zeros)


def way_to_drop(masks: list[Array], rows: pd.Index, columns: pd.Index, options: Options) -> str:
    """The end of a message: how to drop the fewest columns or rows that hold all of some mask.

    The text is empty if that would leave no table.
    """
    across = _Side(columns, "column", options.drop_columns, None)
    down = _Side(rows, "row", options.drop_rows, None)
    ways = [
        (side, mask.any(axis=axis) & side.kept)
        for axis, side in enumerate([across, down])
        for mask in masks
    ]
    ways = [(side, out) for side, out in ways if side.kept.sum() - out.sum() > 1]
    if not ways:
        return ""
    side, out = min(ways, key=lambda way: way[1].sum())
    places = np.flatnonzero(out).tolist()
    what = f"{side.name}{'s' * (len(places) > 1)} {listed(side.labels[places], 4)}"
    return f"; to leave out the {what}, give {_advice({side: places})}"


def _advice(to_drop: dict[_Side, list[int]], **keywords: object) -> str:
    """The options that drop these positions too. A pasted keyword replaces the user's own."""
    for side in filter(to_drop.get, to_drop):
        new, keyword = side.labels[to_drop[side]], f"drop_{side.name}s"
        if side.labels.isin(new).sum() > len(new):
            return f"{option(keyword)}, once no other {side.name} shares a label with {listed(new)}"
        labels = dict.fromkeys([*side.drop, *new.unique()[:100]])
        keywords[keyword] = [each if type(each) is int else printable(each) for each in labels]
    return options(**keywords)


class _Side:
    """The rows of a table, or its columns as the rows of its transpose."""

    def __init__(self, labels: pd.Index, name: str, drop: Labels, extra: Labels | None) -> None:
        self.labels, self.name, self.drop = labels, name, as_tuple(drop)
        self.kept = ~select(labels, drop, name)
        self.active = self.kept & ~select(labels, extra, name)
        out = list(labels[~self.kept])
        self.notes = [Note(f"left_out_{name}", count=len(out), labels=out)] if out else []

    def find_total(self, cells: Array, unit: float, columns: Array) -> float:
        """Seek the total among the heaviest and the outer rows. Returns its bits, if it adds up."""
        self.is_named = np.array([bool(NAME_OF_TOTAL.search(str(each))) for each in self.labels])
        self.is_total = [bool(_JUST_TOTAL.fullmatch(str(each))) for each in self.labels]
        self.finder = SumFinder(cells, unit, columns.copy(), self.is_named)
        masks = self.active, self.kept, np.ones_like(self.kept)  # a total may cover rows set apart
        self.covers = list({mask.sum(): np.flatnonzero(mask) for mask in masks}.values())
        self.suspects = sorted({0, *(self.finder.weights * masks).argmax(axis=1), len(cells) - 1})
        trials = [self.finder.sum_of(row, cover) for row in self.suspects for cover in self.covers]
        sums = [one for trial in trials for one in trial if len(one.terms) > 1]
        self.total = one = max(sums, key=lambda one: one.bits, default=None)
        self.adds_up = one and (one.is_exact or one.bits > CHANCE or self.is_total[one.row])
        return one.bits if one and self.adds_up else -np.inf

    def drop_total(self, table: Table, is_pair: bool) -> Array:
        """Drop the total if its name or the other margin confirms it. Returns blanks proven 0."""
        total, cells, self.margin = self.total, self.finder.cells, list[int]()
        if not (total and self.adds_up and (is_pair or self.is_named[total.row])):
            return np.zeros(table.shape, dtype=bool)
        is_equal = abs(cells[total.row] - cells[total.terms].sum(axis=0)) < 0.5
        if self.active[row := total.row]:
            self.kept[row], self.active[row], self.margin = False, False, [row]
            wrong = list(table.column_labels[~is_equal & self.finder.columns])
            key = f"{'loose_total' if wrong else 'total'}_{self.name}"
            self.notes.append(Note(key, label=quoted(self.labels[row]), wrong=wrong))
        is_blank = np.zeros(table.shape, dtype=bool) if table.missing is None else table.missing
        is_summed = np.isin(range(len(cells)), total.terms) | (self.finder.weights == 0)
        # A total that is itself blank needs the grand total.
        return np.where(is_blank, np.outer(is_summed, is_equal & (is_pair | ~is_blank[row])), False)

    def suspected_sum(self) -> tuple[str, list[int]] | None:
        """Report an active row that may be a sum, with the positions of the rows to leave out."""
        if sums := {one.row: one for one in self._sums() if self._is_evident(one)}:
            row, terms, _, is_exact = sums[min(sums)]
            finding = f"{self.name} {quoted(self.labels[row])} is {'' if is_exact else 'nearly '}"
            finding += f"the sum of {listed(self.labels[np.sort(terms)], 4)}"
            rest = np.setdiff1d(np.flatnonzero(self.active), [row, *terms]).tolist()
            if len(sums) == 1 and rest and self.is_total[row]:  # the rest may be codes or shares
                finding += f", but not of {listed(self.labels[rest], 4)}"
                return f"{finding} (for a subtotal, {_advice({self: [row]})})", rest
            return finding, sorted(sums)
        for row in (k for k in self.suspects if self.active[k] and self.finder.cells[k].any()):
            is_sum = self.total and self.total.row == row and self.total.is_exact
            label, key = quoted(self.labels[row]), f"kept_{'sum' if is_sum else 'name'}_{self.name}"
            # It may be the total of a larger table, from which some rows were left out.
            is_largest = self.is_named[row] and np.mean(self.finder.cells.argmax(0) == row) > 0.5
            if is_largest or self.is_total[row]:
                return f"{self.name} {label} is named like a total, but does not add up", [row]
            if is_sum or self.is_named[row]:
                self.notes.append(Note(key, label=label, option=option(f"drop_{self.name}s")))
        return None

    def _sums(self) -> list[Sum]:
        """The total, the sums of runs and, among up to 16 rows that show sums, of any rows."""
        found: list[Sum] = []
        covers = [np.setdiff1d(each, self.margin, assume_unique=True) for each in self.covers]
        for rows in (cover[::way] for cover in covers for way in (1, -1)):
            runs = list(filter(self._is_evident, self.finder.runs_before(rows)))
            if any(len(run.terms) > 1 for run in runs):  # then a group may have only one row
                found += runs
        if 2 < self.active.sum() <= 16 and (found or np.delete(self.is_named, self.margin).any()):
            found += self.finder.sums_of_any(np.flatnonzero(self.active))
        return [*reversed(found), *filter(None, [self.total])]  # the plainest reading comes last

    def _is_evident(self, one: Sum) -> bool:
        # Many rows give chance more subtotals to try, and so does rounding.
        tries = 2 * np.log2(max(len(self.labels) / 8, 1)) + (0 if one.is_exact else CHANCE)
        is_likely = self.is_named[one.row] or one.bits > CHANCE + tries * (one is not self.total)
        return bool(is_likely and self.active[one.row] and self.active[one.terms].any())
