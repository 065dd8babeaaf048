"""A survey: who answered what, and what part each answer has in the analysis (M1)."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from refca.errors import LimitError, quoted
from refca.tables.entries import Array

if TYPE_CHECKING:
    from refca.language.notes import Note

MAX_CATEGORIES = 5_000

Category = str | None  # None is the missing answer


def label_of(variable: str, category: Category) -> str:
    return f"{variable}={'NA' if category is None else category}"


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    categories: tuple[Category, ...]
    codes: Array  # for each individual, the position of its answer among the categories

    @property
    def labels(self) -> list[str]:
        return [label_of(self.name, category) for category in self.categories]

    def take(self, individuals: Array | slice) -> Variable:
        return replace(self, codes=self.codes[individuals])

    def without_unused(self) -> Variable:
        is_used = np.bincount(self.codes, minlength=len(self.categories)) > 0
        if is_used.all():
            return self
        used = tuple(each for each, is_in in zip(self.categories, is_used, strict=True) if is_in)
        return Variable(self.name, used, (np.cumsum(is_used) - 1)[self.codes])


@dataclass(frozen=True, eq=False)
class Survey:
    """The answers of some individuals, and the role of each variable.

    Attributes:
        labels: the labels of the individuals, supplementary ones included.
        variables: the active variables.
        weights: for each individual, a number ≥ 0 of the kinds that a `Table` holds; or None.
        excluded: the categories that have no part in the axes, each with its variable's name.
        supplementary_rows: the positions of the individuals that have no part in the axes.
        supplementary_variables: the variables that have no part in the axes.
        supplementary_numbers: by name, a number of any sign for each individual. A number with
            gaps is a masked array.
        notes: how the survey came from the user's data.
    """

    labels: pd.Index
    variables: tuple[Variable, ...]
    weights: Array | None = None
    excluded: frozenset[tuple[str, Category]] = frozenset()
    supplementary_rows: tuple[int, ...] = ()
    supplementary_variables: tuple[Variable, ...] = ()
    supplementary_numbers: dict[str, Array] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()


def require_few_categories(sizes: dict[str, int]) -> None:
    """Refuse too many categories in all. `sizes` has their number for each variable."""
    if (count := sum(sizes.values())) > MAX_CATEGORIES:
        largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:5]
        most = ", ".join(f"{sizes[name]:,} in {quoted(name)}" for name in largest)
        raise LimitError(
            f"this survey has {count:,} categories, past the limit of {MAX_CATEGORIES:,}: {most}"
        )
