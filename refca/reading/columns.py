"""A column of a survey or of records, as categories, as labels or as numbers."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from refca.errors import InputError, option, quoted
from refca.reading.grid import NUMBER, THOUSANDS, WORD, kind_of, text_of
from refca.reading.numbers import signed_numbers
from refca.reading.options import Options
from refca.tables.entries import Array
from refca.tables.labels import Labels, as_tuple
from refca.tables.survey import MAX_CATEGORIES, Variable

MISSING_ANSWERS = "", "NA", "NaN"
SAMPLE = 1000  # so many values or lines are enough to tell what a column holds
COMMON = 10  # an answer that so many individuals give is never evidence against a line

_ROUGHLY = str.maketrans(",−", ".-", THOUSANDS + "%")


@dataclass(frozen=True, eq=False)
class Column:
    """The answers in one column. Each distinct value is stored once, and so looked at once."""

    name: str
    codes: Array  # for each individual, the position of its value, or −1 for a missing answer
    values: Any  # the distinct answers, in a numpy array or in pandas' array of strings
    is_categorical: bool = False  # whether the user has declared the categories, and their order
    value_labels: Mapping[object, str] = field(default_factory=dict)  # as SPSS and Stata have them

    @classmethod
    def of_series(cls, name: str, cells: pd.Series[Any]) -> Column:
        if isinstance(cells.array, pd.Categorical):
            return cls(name, cells.array.codes, _as_array(cells.array.categories), True)
        # pandas codes its own strings twice as fast once they are a bare array.
        is_text = isinstance(cells.array, pd.arrays.StringArray)
        try:
            codes, values = pd.factorize(np.asarray(cells) if is_text else cells)
        except TypeError:
            raise InputError(f"the column {quoted(name)} holds lists or the like") from None
        return cls(name, _compact(codes, len(values)), _as_array(values))

    def with_missing(self, missing_codes: Labels) -> Column:
        """The column with one code for each text, and with −1 for each spelling of no answer."""
        codes = [text_of(code) + zero for code in as_tuple(missing_codes) for zero in ("", ".0")]
        is_long = len(self.values) > MAX_CATEGORIES and not codes  # too long to be categories
        texts = pd.Index(self.values) if is_long else pd.Index(self.texts, dtype=object)
        is_missing = texts.isin([*MISSING_ANSWERS, *codes])
        if self.value_labels:
            is_missing |= np.isin(list(map(text_of, self.values)), codes)
        if not is_missing.any() and (is_long or texts.is_unique):
            return self
        places = pd.factorize(texts.where(~is_missing))[0]
        values = self.values[~(is_missing | texts.duplicated())]
        return replace(
            self, codes=_compact(np.append(places, -1), len(values))[self.codes], values=values
        )

    def renamed(self, name: str) -> Column:
        return self if name == self.name else replace(self, name=name)

    def take(self, is_kept: Array) -> Column:
        """The column of the individuals in a mask. Only declared categories stay if unused."""
        if is_kept.all():
            return self
        codes = self.codes[is_kept]
        if self.is_categorical:
            return replace(self, codes=codes)
        used = pd.unique(codes[codes >= 0])
        places = np.full(len(self.values) + 1, -1, dtype=codes.dtype)
        places[used] = np.arange(len(used))
        return replace(self, codes=places[codes], values=self.values[used])

    @cached_property
    def texts(self) -> list[str]:
        """Each value as it was typed, or its value label."""
        texts = list(map(text_of, self.values))
        if self.value_labels:
            return list(map(self.value_labels.get, self.values.tolist(), texts, strict=True))
        # pandas saves every whole number as 1.0 once a column has a gap.
        are_whole = any(all(re.fullmatch(rf"-?\d+[{m}]0", text) for text in texts) for m in ".,")
        return [text[:-2] for text in texts] if are_whole else texts

    @cached_property
    def frequencies(self) -> Array:
        """For each value, how many individuals give it, capped at `COMMON`."""
        for codes in self.codes[: 10 * SAMPLE], self.codes:  # the first lines nearly always tell
            counts = np.bincount(codes[codes >= 0], minlength=len(self.values))
            if (counts >= COMMON).all():
                break
        return np.minimum(counts, COMMON)

    @cached_property
    def answered(self) -> int:
        return int(np.count_nonzero(self.codes >= 0))

    @property
    def distinct(self) -> int:
        return int(np.count_nonzero(self.frequencies))

    @cached_property
    def singletons(self) -> int:
        """How many individuals give an answer that no one else gives."""
        return int(np.count_nonzero(self.frequencies == 1))

    @property
    def has_repeats(self) -> bool:
        """Whether most of the answers are given more than once."""
        return 2 * self.singletons < self.answered

    @property
    def is_all_distinct(self) -> bool:
        """Whether no answer comes twice. One may be missing, for NA is a name too."""
        return self.singletons == self.answered >= max(len(self.codes) - 1, 2)

    @cached_property
    def numbers(self) -> Array | None:
        """The first values as rough floats, with NaN for a word; None unless most are numbers."""
        if self.values.dtype.kind in "iuf":
            return self.values[:SAMPLE].astype(float) if len(self.values) else None
        texts = list(map(text_of, self.values[:SAMPLE]))
        kinds = np.array(list(map(kind_of, texts)))
        weights = np.bincount(self.codes[:SAMPLE] + 1, minlength=len(texts) + 1)[1 : len(texts) + 1]
        if weights[kinds == NUMBER].sum() <= weights[kinds == WORD].sum():
            return None
        return pd.to_numeric(np.array([text.translate(_ROUGHLY) for text in texts]), "coerce") * 1.0

    def as_variable(self) -> Variable:
        """The categories: numbers by value, then words as they appear, and no answer last."""
        order = np.arange(len(self.values))
        if not self.is_categorical:
            numbers = [text_of(value).replace(",", ".") for value in self.values]
            order = np.argsort(pd.to_numeric(numbers, errors="coerce"), kind="stable")
        categories = tuple(str(self.texts[k]) for k in order)
        has_gaps = self.answered < len(self.codes)
        if (np.diff(order) > 0).all() and not has_gaps:
            return Variable(self.name, categories, self.codes)
        places = _compact(np.append(np.argsort(order), len(order)), len(order) + 1)
        return Variable(self.name, categories + (None,) * has_gaps, places[self.codes])

    def as_labels(self) -> pd.Index:
        is_whole = self.answered == len(self.codes)
        labels: Array = self.values if is_whole else np.array([*self.values, "NA"], object)
        return pd.Index(labels[self.codes])

    def as_numbers(self, place: Callable[[int], str], options: Options, is_needed: Array) -> Array:
        """Each individual's number, exactly and with its sign, or masked if it is missing."""
        is_number, numbers = self._exact_values(options.decimal)
        is_lacking = ~np.append(is_number, False)[self.codes]
        if (is_word := is_lacking & (self.codes >= 0) & is_needed).any():
            words = [str(self.texts[k]) for k in pd.unique(self.codes[is_word])[:20]]
            codes = option("missing_codes", [*as_tuple(options.missing_codes), *words])
            raise InputError(
                f"the {quoted(self.name)} of {place(int(is_word.argmax()))} is {quoted(words[0])}, "
                f"which is no number: if such words stand for no answer, give {codes}"
            )
        filled = np.append(np.where(is_number, numbers, 0), 0)
        return np.ma.masked_array(filled[self.codes], is_lacking)

    def _exact_values(self, decimal: str | None) -> tuple[Array, Array]:
        """For each value, whether it is a number, and that number exactly."""
        if self.values.dtype in (np.int64, np.float64):
            return np.isfinite(self.values), self.values
        texts = list(map(text_of, self.values))
        is_number = np.array([kind_of(text) == NUMBER for text in texts], dtype=bool)
        numbers = signed_numbers(
            np.where(is_number, np.array(texts, object), "0"), self.name, decimal
        )
        is_fraction = np.array([isinstance(each, Fraction) for each in self.values], dtype=bool)
        if is_fraction.any():
            return is_number | is_fraction, np.where(is_fraction, self.values, numbers)
        return is_number, numbers


def _as_array(values: pd.Index | Array) -> Array | ExtensionArray:
    if isinstance(values, pd.Index) and isinstance(values.dtype, pd.StringDtype):
        strings: ExtensionArray = values.array  # to convert a million names would be slow
        return strings
    return np.asarray(values if values.dtype.kind in "iuf" else values.astype(object))


def _compact(codes: Array, count: int) -> Array:
    """The codes in the smallest signed type that holds `count` values."""
    return codes.astype(np.min_scalar_type(-count - 2), copy=False)
