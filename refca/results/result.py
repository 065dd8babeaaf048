"""The immutable, labelled result that both back-ends return. It does no arithmetic of its own."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, Self

import pandas as pd

from refca.errors import InputError
from refca.language.notes import Note
from refca.results.methods import METHODS, Method
from refca.results.parts import Attribute, Part, as_frame, as_number, as_series
from refca.results.points import Cells, Cloud, Points
from refca.results.quantities import AXES, COLUMNS, ROWS, SUPPLEMENTARY, Quantity
from refca.results.solution import Number
from refca.tables.entries import Array
from refca.tables.problem import Problem
from refca.tables.table import Table, require_room

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Polynomial = tuple[int, ...]  # its coefficients, highest power first

ROUNDING = 1e-29  # about the inertia that rounding the entries of an independent table gives it


class Result(Part):
    """The correspondence analysis of a table. Axes are numbered from 1.

    The exact back-end gives Fraction and mpmath numbers, and None for what is undefined.
    The float back-end gives float64, and NaN for what is undefined.
    """

    @property
    def problem(self) -> Problem:
        """The data as the back-end took it: the table, and which of its points are active."""
        return self._problem

    @property
    def method(self) -> Method:
        """The kind of analysis. Its `name` is "simple", "subset" or "multiple"."""
        return METHODS[self.problem.method]

    @property
    def backend(self) -> Literal["exact", "float"]:
        """The arithmetic that gave this result: "exact" or "float"."""
        return self._solution.backend

    @property
    def digits(self) -> int | None:
        """How many digits are proven (A1); None on the float back-end."""
        return self._solution.digits

    @property
    def tolerance(self) -> Fraction:
        """The scale of the error bounds: 10^-digits (A1), or τ (A2)."""
        return self._solution.tolerance

    @property
    def table(self) -> Table:
        """The active table: without supplementary points, and without empty ones."""
        return self.problem.active

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """What a reader of the figures should know, in sentences."""
        notes = list(self.problem.notes)
        if self.total_inertia == 0 and self.eigenvalues.empty:  # a float may underflow
            notes.append(Note("independent" if self.problem.is_all_active else "no_inertia"))
        if self.blocks > 1:
            notes.append(Note("blocks", count=self.blocks))
        if not self.problem.counts.has_whole_entries:
            if 0 < self.total_inertia < ROUNDING:
                notes.append(Note("rounded"))
            if self.method.has("chi2"):
                notes.append(Note("not_counts"))
        return (*notes, *self._solution.notes)

    def as_float(self) -> Self:
        """The same result with float64 frames, each value rounded to the nearest float.

        pandas can round, rank, plot and export those, which it cannot do with exact numbers.

        >>> from refca import analyze
        >>> analyze([[3, 1], [1, 2]]).as_float().eigenvalues.round(3).tolist()
        [0.174]
        """
        return type(self)(self.problem, self._solution.as_float())

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.problem, self._solution)

    # The table as a whole

    @as_number
    def total(self) -> object:
        """The grand total N (D1)."""
        return self._analysis.total

    @as_number
    def chi2(self) -> object:
        """Pearson's χ² statistic (D4)."""
        return self._analysis.chi2

    @Attribute[int]
    def dof(self) -> int:
        """The degrees of freedom of the χ² test (D4)."""
        return self._analysis.dof

    @as_number
    def p_value(self) -> object:
        """The upper tail of the χ² law at `chi2` (D4)."""
        return self._analysis.p_value

    def critical_value(self, level: float | Fraction = 0.05) -> Number:
        """The χ² that independence exceeds with probability `level` (D4)."""
        if not (isinstance(level, Real | Decimal) and 0 < level < 1):
            raise InputError(f"the level of a test lies between 0 and 1, not at {level!r}")
        name, exact = self._quantity("critical_value").name, Fraction(str(level))
        return self._value(name, lambda: self._analysis.critical_value(exact), exact)

    @as_number
    def total_inertia(self) -> object:
        """Φ² = χ²/N (D5)."""
        return self._analysis.total_inertia

    @Attribute[int | None]
    def rank(self) -> int | None:
        """How many axes the table has, kept or not (D8); None for a table solved as sparse."""
        return self._analysis.rank

    @property
    def blocks(self) -> int:
        """How many blocks the table splits into (E6)."""
        return self.problem.blocks

    # The axes

    @as_series
    def eigenvalues(self) -> Array:
        """The inertia of each axis, largest first (D8)."""
        return self._analysis.eigenvalues

    @as_series
    def singular_values(self) -> Array:
        """The square roots of the eigenvalues, which are the canonical correlations (D8)."""
        return self._analysis.singular_values

    @as_series
    def inertia_shares(self) -> Array:
        """Each eigenvalue over the total inertia (D8)."""
        return self._analysis.inertia_shares

    @as_series
    def cumulative_shares(self) -> Array:
        """The share of the total inertia that the axes up to each one hold (D8)."""
        return self._analysis.cumulative_shares

    @as_series
    def axis_p_values(self) -> Array:
        """On axis k, the p-value of Malinvaud's test that no axis from k on is real (D14)."""
        return self._analysis.axis_p_values

    @property
    def multiplicities(self) -> pd.Series[Any]:
        """How often each axis's eigenvalue occurs (E4); in floats, as far as rounding can tell.

        It is missing for a tie of a sparse table that may go on past the axes kept.
        """
        sizes = self._value("multiplicities", lambda: self._analysis.multiplicities)
        return pd.Series(sizes, self._labels(AXES), "Int64" if None in sizes else int)

    @property
    def ties(self) -> list[range]:
        """The positions of the axes, from 0, in runs that share an eigenvalue (E4)."""
        sizes = self._value("multiplicities", lambda: self._analysis.multiplicities)
        runs, start = [], 0
        while start < len(sizes):
            runs.append(range(start, min(start + (sizes[start] or len(sizes)), len(sizes))))
            start = runs[-1].stop
        return runs

    @property
    def polynomial(self) -> Polynomial | None:
        """The integer polynomial of all the eigenvalues, highest power first (T14); exact only."""
        coefficients: Polynomial | None = self._value(
            "polynomial", lambda: self._analysis.polynomial
        )
        return coefficients

    @property
    def minimal_polynomials(self) -> tuple[Polynomial, ...] | None:
        """For each axis, the irreducible factor of `polynomial` that has its eigenvalue as root."""
        factors: tuple[Polynomial, ...] | None = self._value(
            "minimal_polynomials", lambda: self._analysis.minimal_polynomials
        )
        return factors

    # The points and the cells

    def _part[Kind: Part](self, kind: type[Kind], name: str) -> Kind:
        if name not in self.method.parts:
            raise AttributeError(f"{self.method.name} correspondence analysis has no {name}")
        return kind(self._problem, self._solution, name, self._labelled)

    @property
    def rows(self) -> Cloud:
        """The active rows, with their masses, coordinates, contributions and so on."""
        return self._part(Cloud, ROWS)

    @property
    def columns(self) -> Cloud:
        """The active columns, with their masses, coordinates, contributions and so on."""
        return self._part(Cloud, COLUMNS)

    @property
    def supplementary_rows(self) -> Points:
        """The rows that are placed on the axes without a part in making them (D11)."""
        return self._part(Points, SUPPLEMENTARY[ROWS])

    @property
    def supplementary_columns(self) -> Points:
        """The columns that are placed on the axes without a part in making them (D11)."""
        return self._part(Points, SUPPLEMENTARY[COLUMNS])

    @property
    def cells(self) -> Cells:
        """The quantities with a value in each cell, such as the residuals."""
        return self._part(Cells, "cells")

    def reconstitute(self, axes: int | None = None) -> pd.DataFrame:
        """The table rebuilt from its first `axes` axes, by default from all that were kept (T9)."""
        kept = len(self.eigenvalues)
        require_room(*self.problem.shape)
        if axes is not None and axes not in range(kept + 1):
            raise InputError(f"the table can be rebuilt from 0 to {kept} axes, not from {axes}")
        count = kept if axes is None else int(axes)
        cells = self._value("reconstitution", lambda: self._analysis.reconstitution(count), count)
        return pd.DataFrame(cells, self._labels(ROWS), self._labels(COLUMNS), dtype=cells.dtype)

    # The eigenproblems

    @as_frame
    def direct_matrix(self) -> Array:
        """S, the matrix of the analysis of the row profiles (D6)."""
        return self._analysis.rows.direct_matrix

    @as_frame
    def dual_matrix(self) -> Array:
        """T, the matrix of the analysis of the column profiles (D6)."""
        return self._analysis.columns.direct_matrix

    @as_frame
    def centred_matrix(self) -> Array:
        """S*, which is S without its trivial eigenvalue (D6)."""
        return self._analysis.rows.centred_matrix

    @as_frame
    def u(self) -> Array:
        """The eigenvectors of S and S*, one for each axis (D8)."""
        return self._analysis.columns.eigenvectors

    @as_frame
    def v(self) -> Array:
        """The eigenvectors of T, one for each axis (D8)."""
        return self._analysis.rows.eigenvectors

    # Display

    def plot(
        self,
        kind: str = "map",
        ax: Axes | None = None,
        *,
        lang: str = "en",
        axes: int | Sequence[int] | None = None,
        scaling: str | None = None,
        labels: int | None = None,
        most_points: int | None = None,
        side: str | None = None,
        flip: int | Sequence[int] | None = None,
        min_cos2: float | None = None,
        color: str | None = None,
        groups: Mapping[Hashable, Any] | None = None,
        by_mass: bool | None = None,
        title: str | None = None,
        size: float | tuple[float, float] | str | None = None,
    ) -> Axes:
        """Draw on matplotlib axes, and return them.

        Args:
            kind: "map", "scree", "profiles", "contributions", or for a survey "eta2".
            ax: the axes to draw on; by default, those of a new pyplot figure.
            lang: "en" or "fr".
            axes: the map's one, two or three axes; or the one or two of the other plots.
            scaling: of the map: "principal", "row-principal", "column-principal", "symmetrical",
                "contribution" or "standard".
            labels: how many points the map names at most.
            most_points: how many points the map draws at most; all by default.
            side: "rows", "columns" or "both". A survey shows its categories by default.
            flip: the axes that the map mirrors.
            min_cos2: hide the points whose cos² on the map is below this.
            color: "cos2" colours the points by that cos².
            groups: colours them by group: for a label, the name of its group.
            by_mass: give each point an area in proportion to its mass.
            title: in place of the plot's own; "" for none.
            size: of a new figure: a width, or a width and a height, in centimetres; or "6x4in".
        """
        from refca.output.plots import plot

        options = {name: value for name, value in locals().items() if name not in ("self", "plot")}
        return plot(self, **options)

    def __repr__(self) -> str:
        from refca.output.report import report
        from refca.output.writers import text

        return text.write(report(self))

    def _repr_html_(self) -> str:
        from refca.output.report import for_notebook
        from refca.output.writers import html

        return html.write_for_notebook(for_notebook(self))


def require_time_for(result: Result, quantities: Iterable[Quantity]) -> None:
    """Refuse at once if these quantities together would be past the back-end's limit."""
    shapes = (map(result._size, quantity.dimensions) for quantity in quantities)
    result._solution.require_time_for(sum(map(math.prod, shapes)))
