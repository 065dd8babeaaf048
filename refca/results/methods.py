"""The three methods, as the plain data that reports, cases and worked solutions need."""

from dataclasses import dataclass, replace
from functools import cached_property

from refca.results import quantities, survey_quantities
from refca.results.quantities import Quantity


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    quantities: tuple[Quantity, ...]
    theorems: tuple[str, ...]  # the clauses that `refca verify` evaluates
    words: str = "point"  # the section of the phrasebook that names a point; with an s, several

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
)

MULTIPLE = Method(
    name="multiple",
    quantities=(
        *quantities.OF_THE_TABLE,
        *quantities.OF_THE_AXES,
        # What has a value in each cell of the indicator table is too large to be exchanged.
        *(replace(q, tolerance=None) if q.is_by_cell else q for q in quantities.OF_THE_POINTS),
        *survey_quantities.OF_A_SURVEY,
    ),
    theorems=(
        *("T2", "T4", "T6", "T7", "T8", "T10", "T14", "S2", "M6"),
        *(f"M{number}" for number in range(9, 18)),
    ),
    words="survey_point",
)

METHODS = {method.name: method for method in (SIMPLE, SUBSET, MULTIPLE)}
