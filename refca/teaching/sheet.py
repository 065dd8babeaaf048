"""What every step works with: the result, the points that are shown, and ways to lay them out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
from refca.tables.entries import exact
from refca.tables.labels import printable
from refca.tables.table import Table
from refca.teaching.terms import (
    IN_CELL,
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


@dataclass(frozen=True)
class Side:
    """Rows or columns, active or supplementary, and their notation. Points go by position."""

    key: str
    points: Any
    table: Table  # their entries, with one point in each row
    letter: str  # of a profile
    coordinate: str
    margin: str  # the subscript of a point's total or mass

    @cached_property
    def ranked(self) -> list[int]:
        """From the point that stands out most."""
        is_active = isinstance(self.points, Cloud)
        size = self.points.inertias if is_active else self.points.squared_distances
        return list(map(int, np.argsort(-size.to_numpy(), kind="stable")[:MOST_POINTS]))

    @property
    def is_whole(self) -> bool:
        return len(self.points) <= MOST_POINTS

    def kept(self, count: int) -> list[int]:
        """Every point; or, of a long side, those that stand out most."""
        return sorted(self.ranked if self.is_whole else self.ranked[:count])

    @property
    def shown(self) -> list[int]:
        return self.kept(ABRIDGED_DOWN)

    @property
    def shown_across(self) -> list[int]:
        return self.kept(ABRIDGED_ACROSS)

    def symbol(self, i: int) -> str:
        return f"{self.letter}_{{{i + 1}}}"

    def name(self, i: int, with_symbol: bool = False) -> Text:
        """The label, and the symbol if it is wanted or if the label is not enough."""
        label = shortened(printable(self._labels[i]), LONGEST_LABEL)
        if with_symbol or self._shared[i] or not label.strip():
            return label + " (", Math(self.symbol(i)), ")"
        return (label,)

    @cached_property
    def _labels(self) -> list[Any]:
        return list(self.points.labels)

    @cached_property
    def _shared(self) -> Any:
        return self.points.labels.duplicated(keep=False)

    def sum(self, term: Callable[[int], Term]) -> Term:
        """A sum over the points, in full or abridged."""
        return total(map(term, self.kept(ABRIDGED_TERMS)), self.is_whole)

    def entry(self, i: int, j: int) -> Any:
        return amount(exact(self.table.entries[i, j]))

    def total(self, i: int) -> Any:
        return _count(self.points.totals.iloc[i], self.table.has_whole_entries)

    def square(self, i: int, axis: int) -> Any:
        """The square of a principal coordinate: a fraction, where the axis's eigenvalue is one."""
        distance = self.points.squared_distances.iloc[i]
        return distance and distance * self.points.cos2[axis].iloc[i]

    def principal(self, i: int, axis: int) -> Any:
        return closed_root(self.square(i, axis), self.points.principal[axis].iloc[i])


def _count(margin: Any, is_whole: bool) -> Any:
    """A float that holds a sum of whole numbers is exact."""
    return int(margin) if is_whole and margin < 2**53 else amount(margin)


class Sheet[R: Result = Result]:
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
    def fraction(count: Any) -> Any:
        """An entry or a margin, as a number that can be divided. A float stays one."""
        return count if isinstance(count, float) else rational(count)

    def is_significant(self) -> bool:
        return rational(self.result.chi2) > rational(self.result.critical_value())

    def singular_value(self, axis: int) -> Any:
        return closed_root(self.result.eigenvalues[axis], self.result.singular_values[axis])

    def standard(self, side: Side, i: int, axis: int) -> Any:
        square = side.square(i, axis) / self.result.eigenvalues[axis]
        return closed_root(square, side.points.standard[axis].iloc[i])

    def grid(
        self, side: Side, columns: Iterable[Column], corner: Text = (), foot: Text = ()
    ) -> Iterator[Tabular]:
        """A line for each point shown, and a last one if there is a `foot` to name it."""
        names = [corner, *map(side.name, side.shown), *filter(None, [foot])]
        lines = [list(line) for line in zip(names, *columns, strict=True)]
        if not side.is_whole:
            lines.insert(1 + len(side.shown), [("…",)] * len(lines[0]))
        return fitted(Tabular(lines, has_foot=bool(foot)))

    def crossed(
        self,
        sides: tuple[Side, Side],
        corner: str,
        values: pd.DataFrame | Callable[[int, int], Any],
        right: tuple[Text, Callable[[int], Any]] | None = None,
        foot: tuple[Text, Callable[[int], Any]] | None = None,
        last: Any = 1,
    ) -> Iterator[Tabular]:
        """One side down and the other across, with perhaps a margin on each."""
        down, across = sides
        at = (lambda i, j: values.iat[i, j]) if isinstance(values, pd.DataFrame) else values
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


def largest(values: Iterable[Any]) -> Fraction:
    return max((abs(rational(x)) for x in values if not is_missing(x)), default=Fraction(0))


def cells(values: Sequence[Any], scale: Any = None, longest: int = IN_CELL) -> list[Text]:
    """Figures that belong together: to the same place, and with exact forms for all or for none."""
    known = [x for x in values if not is_missing(x)]
    scale = scale or largest(known)
    exact_forms = [exact_form(x, longest) for x in known]
    with_exact = all(exact_forms)

    def cell(x: Any) -> Text:
        # An exact figure that is dwarfed by the others keeps digits of its own.
        is_dwarfed = (
            isinstance(x, int | Fraction) and scale > 1000 and scale > 1000 * abs(rational(x))
        )
        to = None if is_dwarfed else scale
        terms = forms(x, longest, to, True) if with_exact else [decimal(x, to, padded=True)]
        return (Math(" ".join(related(terms))),)

    return [("–",) if is_missing(x) else cell(x) for x in values]


def tex(source: str) -> Text:
    return (Math(source),)
