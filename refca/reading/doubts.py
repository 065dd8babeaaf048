"""The columns of a survey that may be no variables: names, weights, measurements and counts."""

import math
import re

import numpy as np
import pandas as pd

from refca.errors import InputError
from refca.reading.answers import Column
from refca.reading.records.roles import COUNT_NAME
from refca.tables.entries import Array
from refca.tables.labels import as_options, listed, quoted

_NAME_OF_NAMES = re.compile(
    r"|Unnamed: 0|(.*[_ .])?(id|identifi\w+|index|names?|noms?|pr[ée]noms?|labels?)"
    r"|individu\w*|respondents?|r[ée]pondants?|subjects?|sujets?",
    re.IGNORECASE,
)
_NAME_OF_WEIGHTS = re.compile(r"(.*[_ .])?(weights?|wt|wgt|poids|pond\w*)", re.IGNORECASE)

_TOTAL = re.compile(r"(grand )?tota(l|ux)( g[ée]n[ée]ral)?|ensemble|sum|somme", re.IGNORECASE)

MOST_LOOKED_AT = 100  # of the values of a column
MOST_CODES = 12  # a scale from 0 to 10, and one more for no answer
FEW_INDIVIDUALS = 4  # among so few, a real variable may well have no answer twice


def identifiers(spare: list[Column], first: Column, is_chosen: bool) -> Column | None:
    """The column that names the individuals. `is_chosen` says that no spare one is a variable."""
    distinct = [column for column in spare if column.is_all_distinct]
    for column in distinct:
        if _NAME_OF_NAMES.fullmatch(column.name):
            return column
    if first not in distinct:
        return None
    count, numbers = len(first.codes), first.numbers
    if numbers is not None:
        rises = len(numbers) == count and (np.diff(numbers[first.codes]) > 0).all()
        return first if rises and not (numbers % 1).any() and count > FEW_INDIVIDUALS else None
    if is_chosen or count > FEW_INDIVIDUALS:
        return first
    return first if len(distinct) == 1 and min(len(spare), count) > 2 else None


def counts_by_name(spare: list[Column]) -> list[Column]:
    """The columns of numbers that are named as counts are."""
    return [each for each in spare if COUNT_NAME.fullmatch(each.name) and each.numbers is not None]


def require_no_total(
    columns: list[Column], weights: Array | None, is_active: Array, labels: pd.Index
) -> None:
    """A line says Total, and weighs as much as the others; or it is the last, and alone says so."""
    for column in columns:
        first_and_last = {*range(len(column.values))[:MOST_LOOKED_AT], int(column.codes[-1])} - {-1}
        for code in (k for k in first_and_last if _TOTAL.fullmatch(str(column.values[k]))):
            says_so = (column.codes == code) & is_active
            is_sum = weights is not None and math.isclose(
                weights[says_so].sum(), weights[is_active].sum() / 2
            )
            if is_sum or (says_so[-1] and says_so.sum() == 1):
                option = as_options("--drop-row", labels[says_so][:20])
                raise InputError(
                    f"under {quoted(column.name)}, a total stands among the individuals: give {option}"
                )


def require_categorical(columns: list[Column]) -> None:
    """For columns that become variables only because none was named."""
    if columns and _are_counts(columns):
        raise InputError(
            "this looks like a two-way table of counts, which needs simple correspondence "
            "analysis: leave out --multiple, or name the columns that are answers with --variable"
        )
    for column in columns:
        name, own = quoted(column.name), [column.name]
        otherwise = (
            f"{as_options('--drop-column', own)}, or name every active variable with --variable"
        )
        if _NAME_OF_WEIGHTS.fullmatch(column.name) and column.numbers is not None:
            raise InputError(
                f"{name} could hold weights: give {as_options('--weights', own)}, {otherwise}"
            )
        if _is_measurement(column):
            examples = listed(column.values[:3])
            raise InputError(
                f"{name} looks like a measurement, with values such as {examples}: "
                f"give {as_options('--supplementary-number', own)}, {otherwise}"
            )
        if len(column.values) > MOST_CODES and _NAME_OF_NAMES.fullmatch(column.name):
            raise InputError(f"{name} could name the individuals, but repeats: give {otherwise}")
        if len(column.values) > max(MOST_CODES, 0.9 * len(column.codes)) and not column.is_ordered:
            raise InputError(f"nearly everyone has another {name}: give {otherwise}")


def _are_counts(columns: list[Column]) -> bool:
    """Numbers that seldom come back, and do not run 1, 2, 3 as codes do."""
    numbers = [column.numbers for column in columns if column.numbers is not None]
    if len(numbers) < len(columns):
        return False
    are_codes = all(set(each) <= set(range(len(each) + 1)) for each in numbers)
    is_varied = np.mean(list(map(len, numbers))) > 0.6 * len(columns[0].codes)
    return not are_codes and (bool(is_varied) or all(map(_is_measurement, columns)))


def _is_measurement(column: Column) -> bool:
    numbers = column.numbers
    if numbers is None or column.is_ordered:  # a frame's categorical type settles it
        return False
    is_varied = len(numbers) > max(2, len(column.codes) / 2) and np.ptp(numbers) > MOST_CODES
    has_decimals = len(numbers) > 2 and (numbers % 1).any()
    return bool(len(numbers) > MOST_CODES or is_varied or has_decimals)
