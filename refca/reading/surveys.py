"""From a file or a frame with one individual a line to a survey."""

import re
from collections.abc import Callable
from dataclasses import replace
from numbers import Integral

import numpy as np
import pandas as pd

from refca.errors import InputError, quoted
from refca.language.notes import Note
from refca.reading.columns import MISSING_ANSWERS, Column
from refca.reading.files import read_file
from refca.reading.frames import in_pandas, plain_column
from refca.reading.grid import Grid, text_of
from refca.reading.individuals import Individuals, individuals
from refca.reading.options import Options
from refca.reading.questions import about_lines, about_the_header, about_titles, ask
from refca.reading.roles import Roles
from refca.tables.entries import Array
from refca.tables.labels import Labels, as_tuple, listed, positions, select
from refca.tables.survey import Category, Survey, Variable, label_of, require_few_categories

_TOTAL = re.compile(r"(grand )?tota(l|ux)( g[ée]n[ée]ral)?|ensemble|sum|somme", re.IGNORECASE)


def read_survey(source: object, options: Options) -> Survey:
    """The survey, unless some line or column is in doubt: one message then asks about them all."""
    frame = _as_frame(source)
    data = read_file(source, options, has_answers=True) if frame is None else frame
    if not len(data) or (isinstance(data, pd.DataFrame) and data.empty):
        raise InputError("the survey has no individual, or no column")
    found, questions = individuals(data, options), []
    if not len(found.lines):
        raise InputError("the survey has no individual: every line is empty or left out")
    is_header_unsettled = options.header is None and not options.names_any(found.names)
    if is_header_unsettled and found.share_of_names_as_answers >= 0.5:
        found = individuals(data, replace(options, header=False))
        questions.append(about_the_header(found))
    if found.wide_titles:
        questions += about_titles(found.wide_titles)
    is_foreign = found.is_foreign & (not options.keep_lines)
    weight_column = _given_weights(options.weights, data, found)
    roles = Roles([column.take(~is_foreign) for column in found.columns], options, weight_column)
    columns = list(map(Column.renamed, found.columns, roles.names, strict=True))

    labels = columns[roles.labels[0]].as_labels() if roles.labels else found.labels
    index = None if frame is None else found.labels
    is_kept = ~_select_individuals(options.drop_rows, labels, index)
    is_supplementary = _select_individuals(options.supplementary_rows, labels, index) & is_kept
    is_active = is_kept & ~is_supplementary
    is_foreign &= is_active  # a line that the user has named is never questioned
    found.require_even_lines(is_kept & ~is_foreign)

    weights = None
    if weight_column := columns[roles.weights[0]] if roles.weights else weight_column:
        weights = _weights(weight_column, labels, options, is_active & ~is_foreign)
        for j in () if options.keep_lines else roles.variables:
            is_foreign |= _totals(columns[j], weights, is_active & ~is_foreign)
    # A nameless column with values on foreign lines alone vanishes once those lines are dropped.
    overflow = [
        j
        for j, each in enumerate(roles.columns)
        if not (each.name or each.answered) and columns[j].answered
    ]
    ask([*questions, *about_lines(found, is_foreign), *roles.questions(overflow)], options)

    kept = slice(None) if is_kept.all() else is_kept
    variables = _variables([columns[j].take(is_kept) for j in roles.variables])
    numbers = {
        columns[j].name: columns[j].as_numbers(_individual(labels), options, is_active)[kept]
        for j in roles.numbers
    }
    dropped = list(labels[~is_kept])
    notes = [Note("left_out_row", count=len(dropped), labels=dropped)] if dropped else []
    return Survey(
        labels=labels[kept],
        variables=variables,
        weights=None if weights is None else weights[kept],
        excluded=_excluded(variables, options),
        supplementary_rows=tuple(np.flatnonzero(is_supplementary[kept]).tolist()),
        supplementary_variables=_variables([columns[j].take(is_kept) for j in roles.supplementary]),
        supplementary_numbers=numbers,
        notes=(*found.notes, *roles.notes, *notes),
    )


def _variables(columns: list[Column]) -> tuple[Variable, ...]:
    require_few_categories({each.name: len(each.values) for each in columns})
    return tuple(each.as_variable() for each in columns)


def _as_frame(data: object) -> pd.DataFrame | None:
    """Data in memory as a DataFrame, or None for a file."""
    try:
        if isinstance(data, list | tuple | dict | np.ndarray):
            return pd.DataFrame(data)
        converted = in_pandas(data)
        return converted if isinstance(converted, pd.DataFrame) else None
    except (ValueError, TypeError) as error:
        raise InputError(f"a survey has a row for each individual: {error}") from None


def _select_individuals(wanted: Labels | None, names: pd.Index, index: pd.Index | None) -> Array:
    """A mask of the wanted individuals, by a frame's index first, and otherwise by name."""
    mask = np.zeros(len(names), dtype=bool)
    for label in as_tuple(wanted):
        is_word = isinstance(label, str) and names.dtype.kind not in "iuf"
        labels = names if index is None or (is_word and not len(positions(index, label))) else index
        mask |= select(labels, [label], "individual", once=True)
    return mask


def _given_weights(weights: object, data: Grid | pd.DataFrame, found: Individuals) -> Column | None:
    """The weights as a column, if the user passed numbers and not the name of a column."""
    if weights is None or isinstance(weights, str | Integral):
        return None
    cells = plain_column(weights)
    if isinstance(data, pd.DataFrame):
        if isinstance(weights, pd.Series) and not weights.index.equals(data.index):
            raise InputError("the weights have another index than the survey")
        if len(cells) == len(data) > len(found.lines):  # some rows are left out
            cells = cells.iloc[found.lines - 2]
    if len(cells) != len(found.lines):
        raise InputError(f"there are {len(cells):,} weights for {len(found.lines):,} individuals")
    return Column.of_series("" if cells.name is None else text_of(cells.name), cells)


def _individual(labels: pd.Index) -> Callable[[int], str]:
    return lambda k: f"individual {quoted(labels[k])}"


def _weights(column: Column, labels: pd.Index, options: Options, is_needed: Array) -> Array:
    numbers = column.renamed(column.name or "weight").as_numbers(
        _individual(labels), options, is_needed
    )
    weights = np.ma.getdata(numbers)
    for fault, is_faulty in ("missing", np.ma.getmaskarray(numbers)), ("negative", weights < 0):
        if (is_faulty & is_needed).any():
            label = labels[is_faulty & is_needed][0]
            raise InputError(f"the weight of individual {quoted(label)} is {fault}")
    return weights


def _totals(column: Column, weights: Array, is_active: Array) -> Array:
    """A mask of the lines whose answer is named like a total, and weighs as much as the others."""
    named = [k for k, text in enumerate(column.texts[:100]) if _TOTAL.fullmatch(text)]
    says_so: Array = np.isin(column.codes, named) & is_active
    is_sum = named and abs(2 * weights[says_so].sum() / (weights[is_active].sum() or 1) - 1) < 1e-9
    return says_so & bool(is_sum)


def _excluded(variables: tuple[Variable, ...], options: Options) -> frozenset[tuple[str, Category]]:
    """The passive categories: those that `exclude` names, and missing answers if passive."""
    every = [(each.name, category) for each in variables for category in each.categories]
    excluded = {each for each in every if each[1] is None and options.missing == "passive"}
    given = as_tuple(options.exclude)
    is_one_pair = len(given) == 2 and any(_is_meant(each, given) for each in every)
    for wanted in [given] if is_one_pair else given:
        found = [each for each in every if _is_meant(each, wanted)]
        if len(found) != 1:
            labels = listed(label_of(*each) for each in every)
            raise InputError(f"cannot exclude {quoted(wanted)}: name one category, of {labels}")
        excluded.update(found)
    return frozenset(excluded)


def _is_meant(category: tuple[str, Category], wanted: object) -> bool:
    """Whether the user has named this category, as a pair or as "variable=category"."""
    name, answer = category
    if isinstance(wanted, str):
        match = re.fullmatch(re.escape(name) + "=(.*)", wanted, re.DOTALL)
        wanted = (name, match[1]) if match else ()
    if not isinstance(wanted, tuple | list) or len(wanted) != 2 or text_of(wanted[0]) != name:
        return False
    text = "" if pd.isna(np.array(wanted[1], object)).all() else text_of(wanted[1])
    return text in MISSING_ANSWERS if answer is None else text == answer
