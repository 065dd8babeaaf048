"""The immutable, labelled result that both back-ends return. It does no arithmetic of its own."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from refca.errors import InputError
from refca.language.notes import Note
from refca.results.methods import METHODS, Method
from refca.results.points import Cells, Cloud, Points
from refca.results.quantities import AXES, COLUMNS, ROWS, Quantity
from refca.results.solution import Number, Solution
from refca.tables.entries import Array
from refca.tables.problem import Problem
from refca.tables.table import Table, require_room

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Polynomial = tuple[int, ...]  # its coefficients, highest power first

MOST_COPIED = 100_000  # values of a frame
ROUNDING = 1e-29  # about the inertia that rounding the entries of an independent table gives it


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The correspondence analysis of a table. Axes are numbered from 1.

    The exact back-end gives Fraction and mpmath numbers, and None for what is undefined.
    The float back-end gives float64, and NaN for what is undefined.
    """

    problem: Problem
    _solution: Solution
    _labelled: dict[str, Any] = field(default_factory=dict)

    @property
    def method(self) -> Method:
        """The kind of analysis. Its `name` is "simple", "subset" or "multiple"."""
        return METHODS[self.problem.method]

    @property
    def backend(self) -> Literal["exact", "float"]:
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

    def as_float(self) -> Result:
        """The same result with float64 frames, each value rounded to the nearest float.

        pandas can round, rank, plot and export those, which it cannot do with exact numbers.

        >>> from refca import analyze
        >>> analyze([[3, 1], [1, 2]]).as_float().eigenvalues.round(3).tolist()
        [0.174]
        """
        return type(self)(self.problem, self._solution.as_float())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self._solution)

    # The table as a whole

    @property
    def total(self) -> Number:
        """The grand total N (D1)."""
        return self._value("total")

    @property
    def chi2(self) -> Number:
        """Pearson's χ² statistic (D4)."""
        return self._value("chi2")

    @property
    def dof(self) -> int:
        """The degrees of freedom of the χ² test (D4)."""
        return int(self._value("dof"))

    @property
    def p_value(self) -> Number:
        """The upper tail of the χ² law at `chi2` (D4)."""
        return self._value("p_value")

    def critical_value(self, level: float | Fraction = 0.05) -> Number:
        """The χ² that independence exceeds with probability `level` (D4)."""
        if not 0 < level < 1:
            raise InputError(f"the level of a test lies between 0 and 1, not at {level}")
        return self._value("critical_value", level=Fraction(str(level)))

    @property
    def total_inertia(self) -> Number:
        """Φ² = χ²/N (D5)."""
        return self._value("total_inertia")

    @property
    def rank(self) -> int | None:
        """How many axes the table has, kept or not (D8); None for a table solved as sparse."""
        rank: int | None = self._value("rank")
        return rank

    @property
    def blocks(self) -> int:
        """How many blocks the table splits into (E6)."""
        return self.problem.blocks

    # The axes

    @property
    def eigenvalues(self) -> pd.Series[Any]:
        """The inertia of each axis, largest first (D8)."""
        return self._series("eigenvalues")

    @property
    def singular_values(self) -> pd.Series[Any]:
        """The square roots of the eigenvalues, which are the canonical correlations (D8)."""
        return self._series("singular_values")

    @property
    def inertia_shares(self) -> pd.Series[Any]:
        """Each eigenvalue over the total inertia (D8)."""
        return self._series("inertia_shares")

    @property
    def cumulative_shares(self) -> pd.Series[Any]:
        """The share of the total inertia that the axes up to each one hold (D8)."""
        return self._series("cumulative_shares")

    @property
    def axis_p_values(self) -> pd.Series[Any]:
        """On axis k, that of Malinvaud's test that the population has no axis from k on (D14)."""
        return self._series("axis_p_values")

    @property
    def multiplicities(self) -> pd.Series[Any]:
        """How often each axis's eigenvalue occurs (E4); in floats, as far as rounding can tell.

        It is missing for a tie of a sparse table that may go on past the axes kept.
        """
        sizes = self._solution.value(ROWS, "multiplicities")
        return pd.Series(sizes, self._labels(AXES), "Int64" if None in sizes else int)

    @property
    def ties(self) -> list[range]:
        """The positions of the axes, from 0, in runs that share an eigenvalue (E4)."""
        sizes = self._solution.value(ROWS, "multiplicities")
        runs, start = [], 0
        while start < len(sizes):
            runs.append(range(start, min(start + (sizes[start] or len(sizes)), len(sizes))))
            start = runs[-1].stop
        return runs

    @property
    def polynomial(self) -> Polynomial | None:
        """The integer polynomial of all the eigenvalues, highest power first (T14); exact only."""
        coefficients: Polynomial | None = self._solution.value(ROWS, "polynomial")
        return coefficients

    @property
    def minimal_polynomials(self) -> tuple[Polynomial, ...] | None:
        """For each axis, the irreducible factor of `polynomial` that has its eigenvalue as root."""
        factors: tuple[Polynomial, ...] | None = self._solution.value(ROWS, "minimal_polynomials")
        return factors

    # The points and the cells

    @property
    def rows(self) -> Cloud:
        return Cloud(self, ROWS)

    @property
    def columns(self) -> Cloud:
        return Cloud(self, COLUMNS)

    @property
    def supplementary_rows(self) -> Points:
        return Points(self, "supplementary_rows")

    @property
    def supplementary_columns(self) -> Points:
        return Points(self, "supplementary_columns")

    @property
    def cells(self) -> Cells:
        return Cells(self, "cells")

    def reconstitute(self, axes: int | None = None) -> pd.DataFrame:
        """The table rebuilt from its first `axes` axes, by default from all that were kept (T9)."""
        kept = len(self.eigenvalues)
        require_room(*self.problem.shape)
        if axes is not None and axes not in range(kept + 1):
            raise InputError(f"the table can be rebuilt from 0 to {kept} axes, not from {axes}")
        count = kept if axes is None else int(axes)
        cells = self._solution.value(ROWS, "reconstitution", count=count)
        return pd.DataFrame(cells, self._labels(ROWS), self._labels(COLUMNS), dtype=cells.dtype)

    # The eigenproblems

    @property
    def direct_matrix(self) -> pd.DataFrame:
        """S, the matrix of the analysis of the row profiles (D6)."""
        return self._frame("direct_matrix")

    @property
    def dual_matrix(self) -> pd.DataFrame:
        """T, the matrix of the analysis of the column profiles (D6)."""
        return self._frame("dual_matrix")

    @property
    def centred_matrix(self) -> pd.DataFrame:
        """S*, which is S without its trivial eigenvalue (D6)."""
        return self._frame("centred_matrix")

    @property
    def u(self) -> pd.DataFrame:
        """The eigenvectors of S and S*, one for each axis (D8)."""
        return self._frame("u")

    @property
    def v(self) -> pd.DataFrame:
        """The eigenvectors of T, one for each axis (D8)."""
        return self._frame("v")

    # From the back-end's values to labelled ones

    def _labels(self, dimension: str) -> pd.Index:
        """What an index of a quantity runs over: "axes", "rows", "supplementary_rows" and so on."""
        if dimension == AXES:
            return pd.RangeIndex(1, len(self._value("eigenvalues")) + 1, name="axis")
        return self.problem.labels[dimension].copy()

    def require_time_for(self, quantities: Iterable[Quantity]) -> None:
        """Refuse at once if these together would be past the back-end's limit."""
        shapes = (map(self._size, quantity.dimensions) for quantity in quantities)
        self._solution.require_time_for(sum(map(math.prod, shapes)))

    def _size(self, dimension: str) -> int:
        return (
            len(self._value("eigenvalues")) if dimension == AXES else len(self._labels(dimension))
        )

    def _value(self, path: str, **arguments: Any) -> Any:
        quantity = self._quantity(path)
        workings, formula = quantity.formula or (quantity.points, quantity.name)
        return self._solution.value(workings, formula, **arguments)

    def _quantity(self, path: str) -> Quantity:
        if not self.method.has(path):
            raise AttributeError(f"{self.method.name} correspondence analysis has no {path}")
        return self.method.by_path[path]

    def _series(self, path: str) -> pd.Series[Any]:
        series: pd.Series[Any] = self._view(path)
        return series

    def _frame(self, path: str) -> pd.DataFrame:
        frame: pd.DataFrame = self._view(path)
        return frame

    def _view(self, path: str) -> Any:
        """A quantity is labelled once. Each caller gets a copy, or else a read-only view."""
        if path not in self._labelled:
            quantity = self._quantity(path)
            if quantity.is_by_cell:
                require_room(*map(self._size, quantity.dimensions))
            self.require_time_for([quantity])
            self._labelled[path] = self._with_labels(self._value(path), quantity.dimensions)
        return self._labelled[path].copy(deep=self._labelled[path].size <= MOST_COPIED)

    def _with_labels(self, values: Array, dimensions: tuple[str, ...]) -> Any:
        values = np.asarray(values).view()
        values.flags.writeable = False
        kind = pd.Series if len(dimensions) == 1 else pd.DataFrame
        pairs = zip(dimensions, values.shape, strict=True)
        labels = [self._labels(each)[:size] for each, size in pairs]  # adjusted axes are fewer
        return kind(values, *labels, dtype=values.dtype, copy=False)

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
