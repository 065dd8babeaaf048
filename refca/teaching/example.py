"""The result that a handout works through, the points that it shows, and their tables."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Final

import numpy as np
import pandas as pd

from refca.digits import is_missing
from refca.language.phrasebook import Math, Phrasebook, Text
from refca.output.document import Heading, Paragraph, Tabular
from refca.output.widths import fitted, shortened
from refca.results.points import Cloud
from refca.results.result import Result
from refca.results.solution import Number
from refca.tables.entries import exact
from refca.tables.labels import printable
from refca.tables.table import Table
from refca.teaching.terms import (
    IN_CELL,
    Printable,
    Term,
    amount,
    closed_root,
    decimal,
    exact_form,
    forms,
    rational,
    related,
    total,
)

MOST_POINTS = 15  # a longer side is abridged
ABRIDGED_DOWN, ABRIDGED_ACROSS, ABRIDGED_TERMS = 8, 5, 3
MOST_AXES = 4
LONGEST_LABEL = 100

Column = Sequence[Text]  # a title, a cell for each point shown, and perhaps a foot
Margin = tuple[Text, Callable[[int], Printable]]  # a title, and the value for each point


@dataclass(frozen=True)
class Side:
    """Rows or columns, active or supplementary, and their notation. Points go by position."""

    key: str
    points: Any
    table: Table  # their entries, with one point in each row
    letter: str  # the symbol of a profile
    coordinate: str  # the symbol of a principal coordinate
    margin: str  # the subscript of a point's total or mass

    @cached_property
    def ranked(self) -> list[int]:
        """The positions of the points with the most inertia, or if supplementary, the farthest."""
        is_active = isinstance(self.points, Cloud)
        size = self.points.inertias if is_active else self.points.squared_distances
        return list(map(int, np.argsort(-size.to_numpy(), kind="stable")[:MOST_POINTS]))

    @property
    def is_whole(self) -> bool:
        """Whether the side is short enough for all its points to be shown."""
        return len(self.points) <= MOST_POINTS

    def kept(self, count: int) -> list[int]:
        """The positions of all the points; or, of a long side, of the `count` first in rank."""
        return sorted(self.ranked if self.is_whole else self.ranked[:count])

    @property
    def shown(self) -> list[int]:
        """The positions of the points that get a line in a table."""
        return self.kept(ABRIDGED_DOWN)

    @property
    def shown_across(self) -> list[int]:
        """The positions of the points that get a column in a table."""
        return self.kept(ABRIDGED_ACROSS)

    def symbol(self, i: int) -> str:
        return f"{self.letter}_{{{i + 1}}}"

    def name(self, i: int, with_symbol: bool = False) -> Text:
        """The label, and the symbol if it is wanted or if the label is not enough."""
        label = shortened(printable(self._labels[i]), LONGEST_LABEL)
        if with_symbol or self._labels[i] in self._shared_labels or not label.strip():
            return label + " (", Math(self.symbol(i)), ")"
        return (label,)

    @cached_property
    def _labels(self) -> list[Hashable]:
        return list(self.points.labels)

    @cached_property
    def _shared_labels(self) -> pd.Index:
        """The labels that more than one point has."""
        labels: pd.Index = self.points.labels
        return labels[labels.duplicated()]

    def sum(self, term: Callable[[int], Term]) -> Term:
        """A sum over the points, in full or abridged."""
        return total(map(term, self.kept(ABRIDGED_TERMS)), self.is_whole)

    def entry(self, i: int, j: int) -> Printable:
        return amount(exact(self.table.entries[i, j]) or 0)

    def total(self, i: int) -> Printable:
        return _count(self.points.totals.iloc[i], self.table.has_whole_entries)

    def square(self, i: int, axis: int) -> Number:
        """The square of a principal coordinate: a fraction, where the axis's eigenvalue is one."""
        distance = self.points.squared_distances.iloc[i]
        return distance and distance * self.points.cos2[axis].iloc[i]

    def principal(self, i: int, axis: int) -> Printable:
        return closed_root(self.square(i, axis), self.points.principal[axis].iloc[i])


def _count(margin: Number, is_whole: bool) -> Printable:
    """A total as it is to be printed: an int if it is an exact sum of whole counts."""
    return int(margin) if is_whole and margin < 2**53 else amount(margin)


class WorkedExample[R: Result = Result]:
    """A result as the steps of a handout see it: its two sides, its first axes, a language."""

    def __init__(self, result: R, lang: str) -> None:
        self.result: Final = result
        self.say = Phrasebook(lang)
        self.percent = self.say.percent
        self.total = _count(result.total, result.problem.counts.has_whole_entries)
        self.axes = list(result.eigenvalues.index[:MOST_AXES])
        row, column = (r"\Phi", r"{{{}\bullet}}"), (r"\Psi", r"{{\bullet {}}}")
        self.rows = Side("rows", result.rows, result.table, "L", *row)
        self.columns = Side("columns", result.columns, result.table.T, "C", *column)
        self.pairs = (self.rows, self.columns), (self.columns, self.rows)
        problem = result.problem
        extra_rows = result.supplementary_rows, problem.supplementary_rows
        extra_columns = result.supplementary_columns, problem.supplementary_columns
        extra = (
            (Side("rows", *extra_rows, "L^+", *row), self.columns),
            (Side("columns", *extra_columns, "C^+", *column), self.rows),
        )
        self.supplementary_pairs = [(side, other) for side, other in extra if len(side.points)]

    def heading(self, section: str) -> Heading:
        return Heading(self.say(f"{section}.title"))

    def paragraph(self, key: str, /, **values: Any) -> Paragraph:
        return Paragraph(self.say(key, **values))

    @staticmethod
    def fraction(count: Printable) -> Fraction | float:
        """An entry or a margin, as a number that can be divided. A float stays one."""
        return count if isinstance(count, float) else rational(count)

    def is_significant(self) -> bool:
        return rational(self.result.chi2) > rational(self.result.critical_value())

    def singular_value(self, axis: int) -> Printable:
        return closed_root(self.result.eigenvalues[axis], self.result.singular_values[axis])

    def standard(self, side: Side, i: int, axis: int) -> Printable:
        square = side.square(i, axis) / self.result.eigenvalues[axis]
        return closed_root(square, side.points.standard[axis].iloc[i])

    def grid(
        self, side: Side, columns: Iterable[Column], corner: Text = (), foot: Text = ()
    ) -> Iterator[Tabular]:
        """A table with a line for each point shown, and a last line if `foot` names one."""
        names = [corner, *map(side.name, side.shown), *filter(None, [foot])]
        lines = [list(line) for line in zip(names, *columns, strict=True)]
        if not side.is_whole:
            lines.insert(1 + len(side.shown), [("…",)] * len(lines[0]))
        return fitted(Tabular(lines, has_foot=bool(foot)))

    def crossed(
        self,
        sides: tuple[Side, Side],
        corner: str,
        values: pd.DataFrame | Callable[[int, int], Printable],
        right: Margin | None = None,
        foot: Margin | None = None,
        last: Printable = 1,
    ) -> Iterator[Tabular]:
        """A table with one side down and the other across, and perhaps a margin on each.

        `corner` is the TeX of its first cell, and `last` is the value where the two margins meet.
        """
        down, across = sides
        at = values.to_numpy().item if isinstance(values, pd.DataFrame) else values
        height = len(down.shown) + bool(foot)
        numbers = [
            number
            for j in across.shown_across
            for number in [at(i, j) for i in down.shown] + ([foot[1](j)] if foot else [])
        ]
        written = cells(numbers)
        columns = [
            [across.name(j), *written[k * height : (k + 1) * height]]
            for k, j in enumerate(across.shown_across)
        ]
        if not across.is_whole:
            columns.append([("…",)] * (1 + height))
        if right:
            columns.append([right[0], *cells([*map(right[1], down.shown), last][:height])])
        return self.grid(down, columns, (Math(corner),), foot[0] if foot else ())


def largest(values: Iterable[Printable]) -> Fraction:
    return max((abs(rational(x)) for x in values if not is_missing(x)), default=Fraction(0))


def cells(
    values: Sequence[Printable], scale: Printable | None = None, longest: int = IN_CELL
) -> list[Text]:
    """Cells for figures that go together: to one place, and with exact forms for all or none."""
    known = [x for x in values if not is_missing(x)]
    size = rational(scale or largest(known))
    exact_forms = [exact_form(x, longest) for x in known]
    with_exact = all(exact_forms)

    def cell(x: Printable) -> Text:
        # An exact figure that is dwarfed by the others keeps digits of its own.
        is_dwarfed = (
            isinstance(x, int | Fraction) and size > 1000 and size > 1000 * abs(rational(x))
        )
        to = None if is_dwarfed else size
        terms = forms(x, longest, to, True) if with_exact else [decimal(x, to, padded=True)]
        return (Math(" ".join(related(terms))),)

    return [("–",) if is_missing(x) else cell(x) for x in values]


def tex(source: str) -> Text:
    return (Math(source),)
