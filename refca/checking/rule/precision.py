"""How precise a program claims to be, and the tolerances that follow (C1, C2, C10)."""

from dataclasses import dataclass

import numpy as np

from refca.checking.suite.case import Case, Tolerances, tolerances_of
from refca.errors import require_choice, require_whole
from refca.tables.entries import Array
from refca.tables.labels import counted

COARSENESS = {"float64": 1, "float32": 2**29}  # rounding errors, relative to float64's
FLOAT32_RANGE = 1e15  # past this or its inverse, a number's square is near float32's limits
OUT_OF_RANGE = "the numbers of the case are too large or too small for float32"


@dataclass(frozen=True)
class Precision:
    arithmetic: str = "float64"
    digits: int | None = None  # each value must have so many digits of its scale right

    def __post_init__(self) -> None:
        require_choice("precision", self.arithmetic, COARSENESS)
        if self.digits is not None:
            require_whole("digits", self.digits, 1, 16)

    def __str__(self) -> str:
        return self.arithmetic + (f", {counted(self.digits, 'digit')}" if self.digits else "")

    @property
    def is_full(self) -> bool:
        return self == FULL

    @property
    def options(self) -> list[str]:
        """The options of `refca check` that ask for this precision."""
        words = [] if self.arithmetic == FULL.arithmetic else ["--precision", self.arithmetic]
        return words + (["--digits", str(self.digits)] if self.digits else [])

    def tolerances(self, case: Case) -> Tolerances:
        """The tolerances of a case, at this precision."""
        assert case.expected is not None and case.tolerances is not None
        if self.is_full:
            return case.tolerances
        tau = case.tolerances["eigenvalues"] * COARSENESS[self.arithmetic] + self._unit
        return tolerances_of(case.floats["eigenvalues"], tau)

    def last_digit(self, right: Array) -> float:
        """10⁻ᴺ of a quantity's scale: the first power of ten, from 1 on, above all its values."""
        if not self.digits:
            return 0
        largest = np.abs(right[np.isfinite(right)]).max(initial=0.1)
        return float(self._unit * 10 ** (np.floor(np.log10(largest)) + 1))

    @property
    def _unit(self) -> float:
        return 10.0**-self.digits if self.digits else 0

    def is_out_of_range(self, case: Case) -> bool:
        """Whether the case's numbers may overflow or vanish in this arithmetic."""
        if self.arithmetic != "float32" or case.expected is None:
            return False
        sizes = np.append(_masses(case), case.floats["total"])
        return bool(np.abs(np.log(sizes)).max() > np.log(FLOAT32_RANGE))

    def why_only_eigenvalues(self, case: Case) -> str | None:
        """Why this precision cannot judge a case's axes, if so. Eigenvalues are never delicate."""
        if self.is_full or case.expected is None:
            return None
        tolerances, eigenvalues = self.tolerances(case), case.floats["eigenvalues"]
        # A case of this level is about its smallest axis or its lightest point.
        is_delicate = case.level == "precision"
        axes = min(case.request["axes"] if is_delicate else 1, len(eigenvalues))
        stored = len(case.expected["columns"]["standard"][0])
        for group in tolerances["groups"]:
            first, last = group["axes"][0], group["axes"][-1]
            if first <= axes and (group["tolerance"] >= 1 or last > stored):
                return "an axis is too small, or too close to others, for this precision"
        if is_delicate and _masses(case).min() < tolerances["eigenvalues"]:
            return "a point is too light for this precision"
        return None


def _masses(case: Case) -> Array:
    return np.append(case.floats["rows.masses"], case.floats["columns.masses"])


FULL = Precision()
