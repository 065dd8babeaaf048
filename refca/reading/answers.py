"""The columns of a survey, from a file or a frame, as categories or as numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from refca.errors import InputError
from refca.reading.grid import NUMBER, THOUSANDS, WORD, Grid, Stored, kind_of, text_of
from refca.reading.numbers import table_of_cells
from refca.tables.entries import Array
from refca.tables.labels import quoted
from refca.tables.survey import Category, Variable, require_few_categories
from refca.tables.table import Table

_SIGNS = re.compile(r"[-+–—.=/]+")
_ROUGHLY = str.maketrans(",−", ".-", THOUSANDS + "%")
SAMPLE = 100  # values are enough to tell numbers from words
_NULL_DECIMALS = re.compile(r"(?<=\d)[.,]0{1,2}$")


@dataclass(frozen=True, eq=False)
class Column:
    """Each distinct value is stored once, and so looked at once."""

    name: str
    codes: Array  # for each individual, the position of its value; −1 is none
    values: Any  # texts, or what a frame holds
    is_ordered: bool = False  # whether the values come in an order that the user chose

    @classmethod
    def of_frame(cls, name: object, cells: pd.Series[Any]) -> Column:
        if isinstance(cells.dtype, pd.CategoricalDtype):
            return cls(text_of(name), cells.cat.codes.to_numpy(), cells.cat.categories, True)
        # pandas codes its own strings twice as fast once they are a bare array.
        is_text = isinstance(cells.array, pd.arrays.StringArray)
        try:
            codes, values = pd.factorize(np.asarray(cells) if is_text else cells)
        except TypeError:
            raise InputError(f"the column {quoted(name)} holds lists or the like") from None
        return cls(text_of(name), _short(codes, len(values)), values)

    @classmethod
    def of_grid(cls, name: str, body: Grid, j: int) -> Column:
        codes, uniques = pd.factorize(body.codes[:, j])
        return cls(name, _short(codes, len(uniques)), body.texts[uniques])

    @cached_property
    def texts(self) -> list[str]:
        return [each if isinstance(each, Stored) else text_of(each) for each in self.values]

    @cached_property
    def answers(self) -> list[Category]:
        """What each value means. 1.0 is 1, and a dash is an answer only beside a plus sign."""
        has_signs = any("+" in text and _SIGNS.fullmatch(text) for text in self.texts)
        return [answer_of(text, has_signs) for text in self.texts]

    @cached_property
    def numbers(self) -> Array | None:
        """The values that are numbers, roughly, as floats; or None unless most of them are."""
        if is_of_numbers(self.values):
            return np.asarray(self.values, dtype=float)
        kinds = [kind_of(text_of(each)) for each in self.values[:SAMPLE]]
        if kinds.count(NUMBER) <= kinds.count(WORD):
            return None
        texts = [each.translate(_ROUGHLY) for each in dict.fromkeys(self.answers) if each]
        numbers = np.asarray(pd.to_numeric(texts, errors="coerce"), dtype=float)
        return numbers[np.isfinite(numbers)] if np.isfinite(numbers).any() else None

    @property
    def is_all_distinct(self) -> bool:
        if len(self.values) < len(self.codes) or self.codes.min() < 0:
            return False
        return len(pd.unique(self.codes)) == len(self.codes)

    def as_variable(self) -> Variable:
        """Numbers go by value, then words as they appear, and the missing answer last."""
        require_few_categories(len(self.values) - 1, f"the variable {quoted(self.name)} has over")
        categories = [each for each in dict.fromkeys(self.answers) if each is not None]
        if not self.is_ordered:
            ranks = pd.to_numeric([each.replace(",", ".") for each in categories], errors="coerce")
            categories = [categories[k] for k in np.argsort(ranks, kind="stable")]
        has_nulls = self.codes.min(initial=0) < 0
        every = (*categories, *([None] if has_nulls or None in self.answers else []))
        place = {category: k for k, category in enumerate(every)}
        places = [place[answer] for answer in self.answers]
        if places == list(range(len(places))) and not has_nulls:
            return Variable(self.name, every, self.codes)
        return Variable(self.name, every, np.array([*places, len(every) - 1], np.int16)[self.codes])

    def as_labels(self) -> pd.Index:
        labels: pd.Index = pd.Index(self.values).take(self.codes)
        return labels

    def as_numbers(self, labels: pd.Index, decimal: str | None, is_needed: Array) -> Array:
        """Exactly, and with their signs. One that is missing is refused, if it is needed."""
        is_number, numbers = self._exactly(decimal)
        is_lacking = ~np.append(is_number, False)[self.codes] & is_needed
        if is_lacking.any():
            k = int(is_lacking.argmax())
            value = self.texts[self.codes[k]] if self.codes[k] >= 0 else ""
            fault = f"is {quoted(value)}, which is no number" if value else "is missing"
            raise InputError(f"the {quoted(self.name)} of individual {quoted(labels[k])} {fault}")
        return np.asarray(np.append(numbers, 0)[self.codes])

    def _exactly(self, decimal: str | None) -> tuple[Array, Array]:
        """For each value, whether it is a number; and which, or 0. A table takes only the sizes."""
        title, rows = pd.Index([self.name]), pd.RangeIndex(len(self.values))
        if self.values.dtype == object and all(isinstance(x, Fraction | int) for x in self.values):
            return np.ones(len(rows), bool), np.array(self.values, dtype=object)
        if is_of_numbers(self.values):
            values = np.asarray(self.values)
            values = values.astype(np.int64) if values.dtype.kind == "i" else values
            is_number, is_negative = np.isfinite(values), values < 0
            sizes = Table.of(np.abs(np.where(is_number, values, 0))[:, None], rows, title)
        else:
            is_number = np.array([kind_of(text) == NUMBER for text in self.texts])
            is_negative = np.array([text.startswith(("-", "−")) for text in self.texts])
            lines = (
                [_unsigned(text) if is_in else "0"]
                for text, is_in in zip(self.texts, is_number, strict=True)
            )
            sizes = table_of_cells(Grid.of(lines), rows, title, decimal)
        numbers = sizes.entries[:, 0]
        if numbers.dtype == object:  # a Decimal would be rounded when its sign is changed
            numbers = np.array(list(map(Fraction, numbers)))
        return is_number, np.where(is_negative, -numbers, numbers)


def _unsigned(text: str) -> str:
    return Stored(text.lstrip("-")) if isinstance(text, Stored) else text.lstrip("-−")


def is_of_numbers(values: Sequence[Any]) -> bool:
    dtype = getattr(values, "dtype", None)
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def answer_of(text: str, has_signs: bool = False) -> Category:
    """
    >>> answer_of("1.0"), answer_of("n/a"), answer_of("-"), answer_of("-", has_signs=True)
    ('1', None, None, '-')
    """
    kind = kind_of(text)
    if kind == NUMBER:
        return _NULL_DECIMALS.sub("", text)
    return str(text) if kind == WORD or (has_signs and _SIGNS.fullmatch(text)) else None


def _short(codes: Array, count: int) -> Array:
    return codes.astype(np.min_scalar_type(-count - 1))
