"""Files with a line for each record, or for each pair of labels and its count (long format)."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd

from refca.errors import InputError, option, quoted, way_to_analyse_a_survey
from refca.language.notes import Note
from refca.reading.columns import Column
from refca.reading.grid import NUMBER, Grid, kind_of
from refca.reading.individuals import Individuals, at_the_ends, individuals
from refca.reading.options import Options
from refca.reading.questions import Question, about_lines, about_the_header, ask
from refca.reading.screening import COUNT_NAME, is_serial
from refca.tables.entries import Array, over_common_denominator
from refca.tables.labels import as_tuple, listed, position, positions
from refca.tables.table import Table, require_room

MOST_UNNAMED = 4  # a file of more columns is a two-way table, unless the options say otherwise


class Factors(NamedTuple):
    """The columns of the records that give the table's rows, its columns and any counts."""

    rows: Column
    columns: Column
    weights: Column | None = None


def how_to_choose() -> str:
    names = f"{option('rows')}, {option('columns')} and any {option('weights')}"
    return (
        f"for records, name their columns with {names}; for a survey, {way_to_analyse_a_survey()}"
    )


def read_records(data: Grid | pd.DataFrame, options: Options) -> tuple[Table, Options] | None:
    """The cross-tabulation and the options that apply to it, or None if these are no records."""
    is_chosen = bool(options.rows or options.columns or options.weights)
    width = np.median(data.filled.sum(axis=1)) if isinstance(data, Grid) else data.shape[1]
    is_wide = width > MOST_UNNAMED and not options.drop_columns
    if not is_chosen and (is_wide or options.row_labels is not None or options.label_column):
        return None

    found, questions = _records(data, options)
    dropped = {
        label: positions(pd.Index(found.names), label) for label in as_tuple(options.drop_columns)
    }
    columns = [each.take(~found.is_foreign) for each in found.columns]
    unused = [columns[j] for places in dropped.values() for j in places]
    if not columns[0].name and columns[0].numbers is not None and columns[0].is_all_distinct:
        unused.append(columns[0])  # line numbers, as R and pandas write them
    unused += [each for each in columns if not each.name and each.answered < 2]  # a stray cell
    usable = [each for each in columns if each not in unused]
    factors = (
        _named_factors(columns, usable, options)
        if is_chosen
        else _evident_factors(usable, found.has_header)
    )
    if factors is None:
        return None
    if options.weights == "":
        factors = factors._replace(weights=None)
    hidden = [each for each in usable if each not in factors]
    if factors.weights and not options.keep_margins and any("Total" in c.texts for c in hidden):
        raise InputError(
            f"some lines say Total: leave them out with {option('drop_lines')}, or give "
            f"{option('keep_margins', True)} to add them in"
        )
    whole = Factors(*(found.columns[columns.index(each)] for each in factors if each))
    table = _tabulated(found, whole, questions, bool(factors.weights and not hidden), options)
    return table, replace(
        options,
        drop_columns=[label for label, places in dropped.items() if not len(places)],
        keep_margins=options.keep_margins or not factors.weights,  # no count of lines is a total
        keep_columns=True,
    )


def _records(data: Grid | pd.DataFrame, options: Options) -> tuple[Individuals, list[Question]]:
    """The records, which often have no header, and the question about it if that is in doubt."""
    found = individuals(data, options)
    if options.header is not None or not found.has_header or options.names_any(found.names):
        return found, []
    # pandas calls a column of counts 0. Any other number there is the count of a record.
    names = [each.name for each in found.columns if each.numbers is not None and each.name != "0"]
    has_count = len(found.columns) > 2 and NUMBER in map(kind_of, names) and isinstance(data, Grid)
    if not (has_count or found.share_of_names_as_answers):
        return found, []
    is_certain = has_count or found.share_of_names_as_answers == 1
    found = individuals(data, replace(options, header=False))
    return found, [] if is_certain else [about_the_header(found)]


def _tabulated(
    found: Individuals,
    factors: Factors,
    questions: list[Question],
    is_long: bool,
    options: Options,
) -> Table:
    """The table of the records that lack no value. In long format, a missing count is a blank."""
    needed = factors[:2] if is_long else filter(None, factors)
    is_complete = np.all([each.codes >= 0 for each in needed], axis=0)
    if is_long and found.grid:  # In long format, NA is a label.
        is_complete |= found.grid.filled[found.has_header :].sum(axis=1) == len(found.columns)
    is_foreign = found.is_foreign & (not options.keep_lines)
    is_footnote = at_the_ends(is_foreign)[1]
    for i in np.flatnonzero(is_footnote).tolist():
        if not is_complete[i] or found.after_gap[i] or re.match(".*:|Total", found.text(i)):
            break
        is_footnote[i] = False
    found.require_even_lines(~is_foreign)
    if counts := factors.weights:  # A line with a count is a cell, however rare its labels.
        for i in np.flatnonzero(is_foreign & (counts.codes >= 0)).tolist():
            is_foreign[i] = kind_of(counts.texts[counts.codes[i]]) != NUMBER
    ask([*questions, *about_lines(found, is_foreign & is_complete & ~is_footnote)], options)

    left_out, is_kept = found.lines[~(is_complete | is_footnote)], is_complete & ~is_footnote
    # In a workbook, or on every other line, a blank label may stand for the one above it.
    is_typed = found.grid is not None and found.grid.separator is not None
    is_ditto = is_long and (not is_typed or 2 * len(left_out) >= len(found.lines))
    if len(left_out) and (is_ditto or not is_kept.any()):
        raise InputError(f"line {left_out[0]} lacks a value: each line needs its own labels")
    rows, columns, weights = Factors(*(each.take(is_kept) for each in factors if each))
    table = _cross_tabulated(rows, columns, weights, found.lines[is_kept], options)
    if not found.has_header:
        table.row_labels.name = table.column_labels.name = None
    skipped = [*(found.wide_titles.lines if found.wide_titles else ()), *found.lines[is_footnote]]
    notes = [Note("left_out_lines", count=len(skipped), lines=skipped)] if skipped else []
    incomplete = [Note("incomplete", count=len(left_out), line=line) for line in left_out[:1]]
    return replace(table, notes=(*found.notes, *notes, *table.notes, *incomplete))


def _cross_tabulated(
    rows: Column, columns: Column, weights: Column | None, lines: Array, options: Options
) -> Table:
    """The table of records that all have both their labels. A missing count is a blank cell."""
    require_room(rows.distinct, columns.distinct)
    first, second = (each.as_variable().without_unused() for each in (rows, columns))
    row_labels, column_labels = (
        pd.Index([each or "NA" for each in variable.categories], dtype=object, name=variable.name)
        for variable in (first, second)
    )

    def sums(values: Array) -> Array:
        """In each cell, the sum of its records' values; of truth values, whether any is true."""
        cells = np.zeros((len(first.categories), len(second.categories)), dtype=values.dtype)
        np.add.at(cells, (first.codes, second.codes), values)
        return cells

    about = {"count": len(lines), "rows": quoted(rows.name), "columns": quoted(columns.name)}
    if weights is None:
        entries = sums(np.ones(len(lines), np.int64))
        return Table(entries, row_labels, column_labels, None, (Note("counted", **about),))
    counts = weights.as_numbers(lambda k: f"line {lines[k]}", options, np.ones(len(lines), bool))
    numerators, denominator = over_common_denominator(np.ma.getdata(counts))
    if (numerators < 0).any():
        raise InputError(f"line {lines[(numerators < 0).argmax()]}: the count is negative")
    entries = sums(numerators)
    if denominator > 1:
        entries = entries.astype(object) * Fraction(1, denominator)
    missing = sums(np.ma.getmaskarray(counts))
    note = Note("summed", weights=quoted(weights.name), **about)
    return Table(entries, row_labels, column_labels, missing if missing.any() else None, (note,))


def _named_factors(every: list[Column], usable: list[Column], options: Options) -> Factors:
    """The factors that the options name. A factor need not be named if no other column is left."""
    names = [each.name for each in every]
    rows, columns, weights = (
        None if name in (None, "") else every[position(str(name), names, "column")]
        for name in (options.rows, options.columns, options.weights)
    )
    rest = [each for each in usable if each not in (rows, columns, weights)]
    if [rows, columns].count(None) not in (0, len(rest)):
        raise InputError(
            f"give both {option('rows')} and {option('columns')}, from {listed(names)}; "
            f"for a survey, {way_to_analyse_a_survey()}"
        )
    rows, columns = rows or rest.pop(0), columns or rest.pop(0)
    if rows is columns or weights in (rows, columns):
        raise InputError("the rows, the columns and the weights must be different columns")
    if options.weights is not None:
        return Factors(rows, columns, weights)
    numeric = [each for each in rest if each.numbers is not None]
    named = [each for each in numeric if COUNT_NAME.fullmatch(each.name)]
    if len(named) == 1 and _may_be_counts(named[0], [rows, columns]):
        return Factors(rows, columns, named[0])
    # Where each kind of record comes equally often, to count the records says nothing.
    if named or (numeric and len(set(_pair_counts(rows, columns))) == 1):
        raise InputError(
            f"{listed((each.name for each in numeric), 100)} could hold counts: name the column "
            f"that does with {option('weights')}, or give {option('weights', '')} to count each "
            "record once"
        )
    return Factors(rows, columns)


def _evident_factors(usable: list[Column], has_header: bool) -> Factors | None:
    """The factors, where there is no choice: two columns of labels, and perhaps one of counts."""
    words = [each for each in usable if each.numbers is None]
    if len(usable) == 2:  # Beside a column of words, numbers are codes if a pair comes back.
        are_codes = len(words) == 1 and not any(
            COUNT_NAME.fullmatch(each.name) for each in usable if each not in words
        )
        are_records = len(words) == 2 or (are_codes and _pair_counts(*usable).max() > 1)
        return Factors(*usable) if are_records else None
    if len(usable) != 3:
        return None
    numeric = [
        each for each in usable if _may_be_counts(each, [k for k in usable if k is not each])
    ]
    named = [each for each in numeric if COUNT_NAME.fullmatch(each.name)]
    if len(named or numeric) != 1:
        return None
    (counts,) = named or numeric
    rows, columns = (each for each in usable if each is not counts)
    come_back = [each.distinct < len(each.codes) for each in (rows, columns)]
    if named:
        is_long = len(words) == 2 or all(come_back)
    else:  # Where pairs come back again and again, the number may be an age or a price.
        is_summed = not has_header or _pair_counts(rows, columns).mean() <= 2
        is_long = len(words) == 2 and any(come_back) and bool(is_summed)
    return Factors(rows, columns, counts) if is_long else None


def _may_be_counts(column: Column, labels: list[Column]) -> bool:
    """Whether a column holds numbers, and they are not the serial numbers of records."""
    if column.numbers is None:
        return False
    is_numbering = (
        column.is_all_distinct
        and np.isfinite(column.numbers).all()
        and (np.diff(column.numbers) == 1).all()
    )
    return not (is_numbering or is_serial(column)) or bool(_pair_counts(*labels).max() == 1)


def _pair_counts(first: Column, second: Column) -> Array:
    """How often each pair of values occurs in two columns."""
    pairs = first.codes.astype(np.int64) * (len(second.values) + 1) + second.codes
    return np.bincount(pd.factorize(pairs)[0], minlength=1)
