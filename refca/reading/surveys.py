"""From a file or a frame with one individual a line to a survey."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

import numpy as np
import pandas as pd

from refca.errors import InputError, require_choice
from refca.language.notes import Note
from refca.reading import doubts
from refca.reading.answers import Column, answer_of
from refca.reading.data import in_pandas
from refca.reading.files import read_grid
from refca.reading.grid import text_of
from refca.reading.individuals import individuals
from refca.reading.options import Options
from refca.tables.entries import Array
from refca.tables.labels import Labels, as_tuple, listed, quoted, select
from refca.tables.survey import Category, Survey, Variable, label_of, require_few_categories


@dataclass(frozen=True)
class Parts:
    """The part that each column plays. These are keywords of `analyze_multiple`."""

    variables: Labels | None = None
    weights: Any = None
    exclude: Iterable[tuple[Any, Any] | str] | None = None
    missing: Literal["category", "passive"] = "category"
    supplementary_variables: Labels | None = None
    supplementary_numbers: Labels | None = None


def read_survey(data: Any, parts: Parts, options: Options) -> Survey:
    require_choice("missing", parts.missing, ["category", "passive"])
    columns, labels, notes = _columns(data, options)
    if not len(labels) or not columns:
        raise InputError("the survey has no individual, or no column")
    roles = _roles(columns, parts, options)
    if roles.identifiers:
        labels = roles.identifiers.as_labels()
        notes.append(Note("identifiers", name=quoted(roles.identifiers.name)))
    if roles.weights and parts.weights is None:
        notes.append(Note("weights", name=quoted(roles.weights.name)))

    is_kept = ~select(labels, options.drop_rows, "individual")
    is_supplementary = select(labels, options.supplementary_rows, "individual") & is_kept
    is_active, kept = is_kept & ~is_supplementary, slice(None) if is_kept.all() else is_kept
    require_few_categories(
        sum(len(each.values) - 1 for each in roles.variables), "this survey has over"
    )
    variables = [column.as_variable().take(kept) for column in roles.variables]
    of_weights = roles.weights or _given_weights(parts.weights, data)
    weights = _weights(of_weights, labels, options, is_active) if of_weights else None
    doubts.require_no_total(
        [*roles.variables, *filter(None, [roles.identifiers])], weights, is_active, labels
    )
    return Survey(
        labels=labels[kept],
        variables=tuple(variables),
        weights=None if weights is None else weights[kept],
        excluded=_excluded(variables, parts),
        supplementary_rows=tuple(np.flatnonzero(is_supplementary[kept]).tolist()),
        supplementary_variables=tuple(c.as_variable().take(kept) for c in roles.supplementary),
        supplementary_numbers={
            column.name: column.as_numbers(labels, options.decimal, is_active)[kept]
            for column in roles.numbers
        },
        notes=tuple(notes),
    )


def _columns(data: Any, options: Options) -> tuple[list[Column], pd.Index, list[Note]]:
    """Also the labels that the individuals have so far, and the reader's notes."""
    data = in_pandas(data)
    if isinstance(data, list | tuple | dict | np.ndarray):
        try:
            data = pd.DataFrame(data)
        except (ValueError, TypeError) as error:
            raise InputError(f"a survey has a row for each individual: {error}") from None
    if isinstance(data, pd.DataFrame):
        return [Column.of_frame(name, cells) for name, cells in data.items()], data.index, []
    body, names = individuals(read_grid(data, options), options.header)
    columns = [Column.of_grid(name, body, j) for j, name in enumerate(names)]
    return columns, pd.RangeIndex(1, len(body) + 1), list(body.notes)


@dataclass(frozen=True)
class _Roles:
    variables: list[Column]
    supplementary: list[Column]
    numbers: list[Column]
    weights: Column | None
    identifiers: Column | None


def _roles(columns: list[Column], parts: Parts, options: Options) -> _Roles:
    """First what the user has named, and then what the other columns seem to be."""
    spare = list(columns)

    def take(wanted: Labels | None) -> list[Column]:
        """In the order given. A range passes over the columns that already have a part."""
        names, taken = pd.Index([column.name for column in columns], dtype=object), []
        for label in dict.fromkeys(as_tuple(wanted)):
            found = [columns[j] for j in np.flatnonzero(select(names, [label], "column"))]
            if len(found) == 1 and found[0] not in spare:
                raise InputError(f"the column {quoted(label)} is given two parts")
            taken += [column for column in found if column in spare]
            spare[:] = [column for column in spare if column not in found]
        return taken

    take(options.drop_columns)
    supplementary, numbers = take(parts.supplementary_variables), take(parts.supplementary_numbers)
    weights = take([parts.weights]) if _is_name(parts.weights) and parts.weights != "" else []
    variables = take(parts.variables)
    if parts.weights is None:
        weights = doubts.counts_by_name(spare)
    if len(weights) > 1:
        raise InputError(f"name with --weights just one of {listed(each.name for each in weights)}")

    rest = [column for column in spare if column not in weights]
    if options.row_labels is None:
        identifiers = doubts.identifiers(rest, columns[0], is_chosen=parts.variables is not None)
    else:
        identifiers = columns[0] if options.row_labels else None
    if identifiers and identifiers not in rest:
        raise InputError(f"the column {quoted(identifiers.name)} is given two parts")
    if parts.variables is None:
        variables = [column for column in rest if column is not identifiers]
        doubts.require_categorical(variables)
    used = Counter(each.name for each in (*variables, *supplementary, *numbers))
    if twice := [name for name, count in used.items() if count > 1]:
        raise InputError(f"more than one column is named {listed(twice)}")
    return _Roles(variables, supplementary, numbers, next(iter(weights), None), identifiers)


def _is_name(weights: Any) -> bool:
    return isinstance(weights, str | Integral)


def _given_weights(weights: Any, data: Any) -> Column | None:
    """Weights that are given as numbers, and not by the name of a column."""
    if weights is None or _is_name(weights):
        return None
    if isinstance(weights, pd.Series) and isinstance(data, pd.DataFrame):
        if not weights.index.equals(data.index):
            raise InputError("the weights have another index than the survey")
    elif np.ndim(weights) != 1:
        raise InputError("weights is the name of a column, or a number for each individual")
    return Column.of_frame("weight", pd.Series(weights))


def _weights(column: Column, labels: pd.Index, options: Options, is_active: Array) -> Array:
    if len(column.codes) != len(labels):
        raise InputError(f"there are {len(column.codes):,} weights for {len(labels):,} individuals")
    weights = column.as_numbers(labels, options.decimal, is_active)
    if (is_negative := weights < 0).any():
        raise InputError(f"the weight of individual {quoted(labels[is_negative][0])} is negative")
    return weights


def _excluded(variables: list[Variable], parts: Parts) -> frozenset[tuple[str, Category]]:
    every = [(each.name, category) for each in variables for category in each.categories]
    excluded = {each for each in every if each[1] is None and parts.missing == "passive"}
    given = as_tuple(parts.exclude)
    is_one_pair = len(given) == 2 and any(_is_meant(each, given) for each in every)
    for wanted in [given] if is_one_pair else given:
        found = [each for each in every if _is_meant(each, wanted)]
        if len(found) != 1:
            labels = listed(label_of(*each) for each in every)
            raise InputError(f"cannot exclude {quoted(wanted)}: name one category, of {labels}")
        excluded.update(found)
    return frozenset(excluded)


def _is_meant(category: tuple[str, Category], wanted: Any) -> bool:
    """It is wanted as a pair, or as "variable=category"."""
    name, answer = category
    if isinstance(wanted, str):
        match = re.fullmatch(re.escape(name) + "=(.*)", wanted, re.DOTALL)
        wanted = (name, match[1]) if match else ()
    if not isinstance(wanted, tuple | list) or len(wanted) != 2 or text_of(wanted[0]) != name:
        return False
    text: str = "" if pd.isna(wanted[1]) else text_of(wanted[1])
    return text == answer or answer_of(text) == answer
