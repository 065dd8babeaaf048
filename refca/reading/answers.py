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
from refca.reading.grid import MISSING, NUMBER, WORD, Grid, Stored, kind_of, text_of
from refca.reading.numbers import table_of_cells
from refca.tables.entries import Array
from refca.tables.labels import quoted
from refca.tables.survey import Category, Variable, require_few_categories
from refca.tables.table import Table

_SIGNS = re.compile(r"[-+–—.=/]+")
_NULL_DECIMALS = re.compile(r"(?<=\d)[.,]0{1,2}$")


@dataclass(frozen=True, eq=False)
class Column:
    """Each distinct value is stored once, and so looked at once."""

    name: str
    codes: Array  # for each individual, the position of its value; −1 is none
    values: Any  # texts, or what a frame holds
    is_ordered: bool = False  # whether the values come in an order that the user chose

    @classmethod
    def of_frame(cls, name: object, cells: "pd.Series[Any]") -> "Column":
        if isinstance(cells.dtype, pd.CategoricalDtype):
            return cls(text_of(name), cells.cat.codes.to_numpy(), cells.cat.categories, True)
        try:
            codes, values = pd.factorize(cells)
        except TypeError:
            raise InputError(f"the column {quoted(name)} holds lists or the like") from None
        return cls(text_of(name), _short(codes, len(values)), values)

    @classmethod
    def of_grid(cls, name: str, body: Grid, j: int) -> "Column":
        codes, uniques = pd.factorize(body.codes[:, j])
        return cls(name, _short(codes, len(uniques)), body.texts[uniques])

    @cached_property
    def texts(self) -> list[str]:
        return [each if isinstance(each, Stored) else text_of(each) for each in self.values]

    @cached_property
    def answers(self) -> list[Category]:
        """What each value means. 1.0 is 1, and a dash is an answer only among other signs."""
        has_signs = sum(map(bool, map(_SIGNS.fullmatch, self.texts))) > 1
        return [answer_of(text, has_signs) for text in self.texts]

    @cached_property
    def numbers(self) -> Array | None:
        """The distinct answers as floats, if all are numbers."""
        if is_of_numbers(self.values):
            return np.asarray(self.values, dtype=float)
        if any(kind_of(str(each)) == WORD for each in self.values[:20]):
            return None
        texts = [str(each).replace(",", ".") for each in set(self.answers) - {None}]
        numbers = np.asarray(pd.to_numeric(texts, errors="coerce"), dtype=float)
        return numbers if len(numbers) and np.isfinite(numbers).all() else None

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
        has_missing = None in self.answers or self.codes.min(initial=0) < 0
        every = (*categories, *([None] if has_missing else []))
        place = {category: k for k, category in enumerate(every)}
        places = [place[answer] for answer in self.answers]
        if places == list(range(len(every))):
            return Variable(self.name, every, self.codes)
        return Variable(self.name, every, np.array([*places, len(every) - 1], np.int16)[self.codes])

    def as_labels(self) -> pd.Index:
        labels: pd.Index = pd.Index(self.values).take(self.codes)
        return labels

    def as_numbers(self, labels: pd.Index, decimal: str | None, is_needed: Array) -> Array:
        """Exactly, and with their signs. One that is missing is refused, if it is needed."""
        is_number, magnitudes, signs = self._magnitudes(decimal)
        is_lacking = ~np.append(is_number, False)[self.codes] & is_needed
        if is_lacking.any():
            k = int(is_lacking.argmax())
            value = self.texts[self.codes[k]] if self.codes[k] >= 0 else ""
            fault = f"is {quoted(value)}, which is no number" if value else "is missing"
            raise InputError(f"the {quoted(self.name)} of individual {quoted(labels[k])} {fault}")
        return np.asarray(np.append(magnitudes * signs, 0)[self.codes])

    def _magnitudes(self, decimal: str | None) -> tuple[Array, Array, Array]:
        """For each value: whether it is a number, its size, and its sign."""
        title, rows = pd.Index([self.name]), pd.RangeIndex(len(self.values))
        if is_of_numbers(self.values):
            values = np.asarray(self.values)
            is_number = np.isfinite(values)
            sizes = Table.of(np.abs(np.where(is_number, values, 0))[:, None], rows, title).entries
            return is_number, sizes[:, 0], np.where(values < 0, -1, 1)
        if all(isinstance(each, Fraction | int) for each in self.values):
            return (
                np.ones(len(rows), bool),
                np.array(self.values, dtype=object),
                np.ones(len(rows), int),
            )
        is_number = np.array([kind_of(text) == NUMBER for text in self.texts])
        unsigned = [
            type(text)(text.lstrip("-−")) if is_in else "0"
            for text, is_in in zip(self.texts, is_number, strict=True)
        ]
        sizes = table_of_cells(Grid.of(zip(unsigned)), rows, title, decimal).entries[:, 0]
        sizes = np.array(list(map(Fraction, sizes))) if sizes.dtype == object else sizes
        return is_number, sizes, np.array([-1 if text[:1] in "-−" else 1 for text in self.texts])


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
    is_missing = not text or (kind == MISSING and not (has_signs and _SIGNS.fullmatch(text)))
    return None if is_missing else str(text)


def _short(codes: Array, count: int) -> Array:
    return codes.astype(np.min_scalar_type(-count - 1))
