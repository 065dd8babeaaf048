"""The numbers and arrays of a result, each declared once.

Results, exports, replies, figures files, the schema of cases and the diagnoses all read this table.
"""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from refca.results import tolerances
from refca.results.floats import Floats
from refca.results.tolerances import ErrorBounds, Tolerance, TrueValues, Values

AXES, ROWS, COLUMNS = "axes", "rows", "columns"
SIDES = ROWS, COLUMNS
OTHER_SIDE = {ROWS: COLUMNS, COLUMNS: ROWS}
SUPPLEMENTARY = {ROWS: "supplementary_rows", COLUMNS: "supplementary_columns"}
POINTS = (*SIDES, *SUPPLEMENTARY.values())
SHARES = (
    *("masses", "frequencies", "profiles", "mean_profile", "contributions", "cos2", "eta2"),
    *("inertia_shares", "cumulative_shares", "category_shares"),
    *("benzecri_shares", "greenacre_shares"),
)


@dataclass(frozen=True)
class Quantity:
    """A number or an array that a result has.

    Attributes:
        part: where a result has it, such as "rows"; empty for the result itself.
        name: its name there.
        clause: the clause of the spec that defines it.
        dimensions: what each index runs over: the axes, or a kind of point or of variable.
        tolerance: how far a program may be off (C4). With none, programs do not report it.
        from_standard: its values on other axes, from the points' standard coordinates on those.
        is_signed: whether it changes sign with its axis.
        on_null_axis: its value on an axis that the table does not have, if that has a meaning.
        may_be_undefined: whether a value may be missing, as a cos² is at the centroid.
        needs_profile: whether an empty point has none, so that a program may give it any (C6).
        is_adjusted: whether it is only on the first axes, those with λ > 1/Q (M5).
        is_stored: whether cases hold it. If not, the float back-end gives it when it is due.
        side: the points that `from_standard` and the tolerance read, if they are not its part.
    """

    part: str
    name: str
    clause: str
    dimensions: tuple[str, ...]
    tolerance: Tolerance | None = None
    _: KW_ONLY
    from_standard: Callable[[Floats, TrueValues], Floats] | None = None
    is_signed: bool = False
    on_null_axis: int | None = None
    may_be_undefined: bool = False
    needs_profile: bool = False
    is_adjusted: bool = False
    is_stored: bool = True
    side: str | None = None

    @property
    def path(self) -> str:
        return f"{self.part}.{self.name}" if self.part else self.name

    @property
    def is_by_axis(self) -> bool:
        return AXES in self.dimensions

    @property
    def is_point_by_axis(self) -> bool:
        return self.is_by_axis and len(self.dimensions) == 2

    @property
    def is_by_cell(self) -> bool:
        """Whether the quantity is as large as a table, however few axes are kept."""
        return len(self.dimensions) > 1 and not self.is_by_axis

    @property
    def is_share(self) -> bool:
        """Whether the quantity is a fraction of 1, which people also write in percent."""
        return self.name in SHARES

    @property
    def is_count(self) -> bool:
        """Whether the quantity is a whole number that no rounding can change."""
        return self.tolerance is tolerances.none

    @property
    def is_derived(self) -> bool:
        """Whether the quantity follows from the standard coordinates, and is another one."""
        return self.from_standard is not None and self.name != "standard"

    @property
    def points(self) -> str:
        """The points that the quantity goes with; the rows, if it belongs to no points."""
        return self.side or (self.part if self.part in POINTS else ROWS)

    def of(self, result: object) -> Any:
        """The quantity's value in a result."""
        return attrgetter(self.path)(result)

    def truth(self, values: Values) -> TrueValues:
        """The true values as the quantity's tolerance reads them, on as many axes as it has."""
        return TrueValues(
            values, self.points, values(self.path).shape[-1] if self.is_by_axis else 0
        )

    def allowed_error(self, values: Values, allowed: ErrorBounds) -> Floats:
        """The tolerance of each of the quantity's values, or infinity where nothing can be said."""
        assert self.tolerance is not None
        with np.errstate(all="ignore"):
            error = self.tolerance(values(self.path), self.truth(values), allowed)
        return np.broadcast_to(np.where(np.isnan(error), np.inf, error), values(self.path).shape)


OF_THE_TABLE = (
    Quantity("", "total", "D1", (), tolerances.relative),
    Quantity("", "total_inertia", "D5", (), tolerances.total_inertia),
    Quantity("", "rank", "D8", (), tolerances.none),
)
OF_THE_TEST = (
    Quantity("", "chi2", "D4", (), tolerances.chi2),
    Quantity("", "dof", "D4", (), tolerances.none),
    Quantity("", "p_value", "D4", (), tolerances.p_value),
    Quantity("", "critical_value", "D4", ()),
)
OF_THE_AXES = (
    Quantity("", "eigenvalues", "D8", (AXES,), tolerances.eigenvalues, on_null_axis=0),
    Quantity("", "singular_values", "D8", (AXES,), tolerances.singular_values, on_null_axis=0),
    Quantity(
        "",
        "inertia_shares",
        "D8",
        (AXES,),
        tolerances.inertia_shares,
        on_null_axis=0,
        may_be_undefined=True,
    ),
    Quantity("", "cumulative_shares", "D8", (AXES,), on_null_axis=1, may_be_undefined=True),
)
OF_THE_TESTS_OF_AXES = (
    Quantity(
        "",
        "axis_p_values",
        "D14",
        (AXES,),
        tolerances.axis_p_values,
        on_null_axis=1,
        is_stored=False,
    ),
)
OF_THE_CELLS = (
    Quantity("cells", "frequencies", "D1", SIDES),
    Quantity("cells", "expected", "D4", SIDES, tolerances.relative),
    Quantity("cells", "chi2_terms", "D4", SIDES, tolerances.chi2_terms),
    Quantity("cells", "residuals", "D7", SIDES, tolerances.residuals),
)
OF_THE_EIGENPROBLEMS = (
    Quantity("", "direct_matrix", "D6", (COLUMNS, COLUMNS)),
    Quantity("", "dual_matrix", "D6", (ROWS, ROWS), side=COLUMNS),
    Quantity("", "centred_matrix", "D6", (COLUMNS, COLUMNS)),
    *(
        Quantity(
            "",
            name,
            "D8",
            (side, AXES),
            from_standard=lambda standard, truth: truth.masses * standard,
            is_signed=True,
            side=side,
        )
        for name, side in (("u", COLUMNS), ("v", ROWS))
    ),
)


def _scaling(
    part: str, name: str, clause: str, factor: Callable[[TrueValues], Floats | int], **options: Any
) -> Quantity:
    """Coordinates that are the standard ones times a factor. By default, so is their tolerance."""
    of_standard = tolerances.standard if part in SIDES else tolerances.supplementary_standard

    def tolerance(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
        return of_standard(x, truth, allowed) * factor(truth)

    def from_standard(standard: Floats, truth: TrueValues) -> Floats:
        return standard * factor(truth)

    options.setdefault("tolerance", tolerance)
    return Quantity(
        part, name, clause, (part, AXES), from_standard=from_standard, is_signed=True, **options
    )


def _contributions(standard: Floats, truth: TrueValues) -> Floats:
    return truth.masses * standard**2


def _cos2(standard: Floats, truth: TrueValues) -> Floats:
    distances = truth.own("squared_distances")[:, None]
    return (standard * truth.sigma) ** 2 / np.where(distances > 0, distances, np.nan)


def _of_active_points(part: str) -> Iterator[Quantity]:
    other = OTHER_SIDE[part]
    yield Quantity(part, "totals", "D1", (part,))
    yield Quantity(part, "masses", "D1", (part,), tolerances.relative)
    yield Quantity(part, "profiles", "D2", (part, other), tolerances.relative, needs_profile=True)
    yield Quantity(part, "mean_profile", "D2", (other,))
    yield _distances_of(part, tolerances.squared_distances)
    yield Quantity(part, "pairwise_squared_distances", "D3", (part, part))
    yield Quantity(part, "distance_terms", "D3", (part, part, other))
    yield Quantity(part, "inertias", "D5", (part,), tolerances.inertias)
    yield Quantity(part, "inertia_shares", "D5", (part,))
    yield _scaling(
        part, "principal", "D9", lambda t: t.sigma, tolerance=tolerances.principal, on_null_axis=0
    )
    yield _scaling(part, "standard", "D9", lambda t: 1)
    yield _scaling(part, "symmetrical", "D13", lambda t: np.sqrt(t.sigma), on_null_axis=0)
    yield _scaling(part, "contribution_coordinates", "D13", lambda t: np.sqrt(t.masses))
    yield Quantity(
        part,
        "contributions",
        "D10",
        (part, AXES),
        tolerances.contributions,
        from_standard=_contributions,
    )
    yield _cos2_of(part, tolerances.cos2, on_null_axis=0)


def _of_supplementary_points(side: str) -> Iterator[Quantity]:
    part, other = SUPPLEMENTARY[side], OTHER_SIDE[side]
    yield Quantity(part, "totals", "D1", (part,))
    yield Quantity(part, "profiles", "D2", (part, other), tolerances.relative, needs_profile=True)
    yield _distances_of(part, tolerances.supplementary_distances)
    yield _scaling(
        part, "principal", "D9", lambda t: t.sigma, tolerance=tolerances.supplementary_principal
    )
    yield _scaling(part, "standard", "D9", lambda t: 1)
    yield _scaling(part, "symmetrical", "D13", lambda t: np.sqrt(t.sigma))
    yield _cos2_of(part, tolerances.supplementary_cos2)


def _distances_of(part: str, tolerance: Tolerance) -> Quantity:
    return Quantity(part, "squared_distances", "D3", (part,), tolerance, needs_profile=True)


def _cos2_of(part: str, tolerance: Tolerance, on_null_axis: int | None = None) -> Quantity:
    return Quantity(
        part,
        "cos2",
        "D10",
        (part, AXES),
        tolerance,
        from_standard=_cos2,
        on_null_axis=on_null_axis,
        may_be_undefined=True,
        needs_profile=True,
    )


OF_THE_POINTS = (
    *(quantity for side in SIDES for quantity in _of_active_points(side)),
    *(quantity for side in SIDES for quantity in _of_supplementary_points(side)),
)
