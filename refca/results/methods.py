"""The three methods, as the plain data that reports, cases and worked solutions need."""

from dataclasses import dataclass, replace
from functools import cached_property

from refca.results import quantities, survey_quantities
from refca.results.quantities import Quantity


@dataclass(frozen=True, eq=False)
class Method:
    """A kind of correspondence analysis, as plain data.

    Attributes:
        name: "simple", "subset" or "multiple".
        quantities: every number and array that its result has.
        theorems: the clauses of the spec that `refca verify` evaluates.
        facts: the paths of the single numbers that head its report, in their order.
        plots: the kinds of plot that can be drawn of its result.
        no_axis_reason: what it means that a result has no axis, as a message says it.
        default_side: the points that a plot shows unless it is given a side.
        point_words: the section of the phrasebook that names one point. The section whose name
            has a further "s" names several.
        is_default: whether JSON that names no method means this one.
    """

    name: str
    quantities: tuple[Quantity, ...]
    theorems: tuple[str, ...]
    facts: tuple[str, ...]
    plots: tuple[str, ...]
    no_axis_reason: str = "the subset has no inertia"
    default_side: str = "both"
    point_words: str = "point"
    is_default: bool = False

    def has(self, path: str) -> bool:
        """Whether the method has the quantity of this path, such as "chi2" or "rows.cos2"."""
        return path in self.by_path

    @cached_property
    def by_path(self) -> dict[str, Quantity]:
        return {quantity.path: quantity for quantity in self.quantities}

    @cached_property
    def vocabulary(self) -> dict[str, Quantity]:
        """The quantities that programs exchange (P3)."""
        return {path: each for path, each in self.by_path.items() if each.tolerance is not None}

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        """The parts that are lists of points or of variables, and so have labels."""
        return tuple(
            part for part in self.parts if any(part in q.dimensions for q in self.quantities)
        )

    @cached_property
    def parts(self) -> tuple[str, ...]:
        """The objects within a result, such as "rows" and "cells"."""
        return tuple(dict.fromkeys(each.part for each in self.quantities if each.part))


SIMPLE = Method(
    name="simple",
    quantities=(
        *quantities.OF_THE_TABLE[:1],
        *quantities.OF_THE_TEST,
        *quantities.OF_THE_TABLE[1:],
        *quantities.OF_THE_AXES,
        *quantities.OF_THE_TESTS_OF_AXES,
        *quantities.OF_THE_POINTS,
        *quantities.OF_THE_CELLS,
        *quantities.OF_THE_EIGENPROBLEMS,
    ),
    theorems=("D4", "D14", *(f"T{number}" for number in range(1, 15))),
    facts=("total", "chi2", "dof", "p_value", "critical_value", "total_inertia", "rank"),
    plots=("map", "scree", "contributions", "profiles"),
    no_axis_reason="the table is independent",
    is_default=True,
)

SUBSET = Method(
    name="subset",
    quantities=(
        *quantities.OF_THE_TABLE,
        *quantities.OF_THE_AXES,
        *quantities.OF_THE_POINTS,
        *quantities.OF_THE_CELLS,
    ),
    theorems=("T2", "T4", "T6", "T7", "T8", "T10", "T14", "S2", "S3", "S4"),
    facts=("total", "total_inertia", "rank"),
    plots=("map", "scree", "contributions"),
)

MULTIPLE = Method(
    name="multiple",
    quantities=(
        *quantities.OF_THE_TABLE,
        *quantities.OF_THE_AXES,
        # Programs do not report a quantity with a value in each cell of the indicator table.
        *(replace(q, tolerance=None) if q.is_by_cell else q for q in quantities.OF_THE_POINTS),
        *survey_quantities.OF_A_SURVEY,
    ),
    theorems=(
        *("T2", "T4", "T6", "T7", "T8", "T10", "T14", "S2", "M6"),
        *(f"M{number}" for number in range(9, 18)),
    ),
    facts=("total_inertia", "burt.total_inertia", "adjusted.total_inertia", "rank"),
    plots=("map", "scree", "contributions", "eta2"),
    default_side="categories",
    point_words="survey_point",
)

METHODS = {method.name: method for method in (SIMPLE, SUBSET, MULTIPLE)}
