"""What every solver returns, and how much of it rounding can be trusted with."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from refca.floating.arithmetic import EPSILON, Matrix, Vector


def noise(shape: tuple[int, ...]) -> float:
    """What rounding can make of a null singular value, or a tie, relative to the largest (A2)."""
    return 16 * EPSILON * float(np.sqrt(max(shape)))


@dataclass(frozen=True)
class Decomposition:
    """Z ≈ left · diag(values) · rightᵀ, for the leading values, largest first (D8)."""

    left: Matrix
    values: Vector
    right: Matrix
    rank: int | None = None  # None until the whole spectrum has been seen
    left_out: float | None = None  # Σσ² of the axes that were cut off, if all were seen

    @property
    def T(self) -> Decomposition:
        return replace(self, left=self.right, right=self.left)

    @property
    def floor(self) -> float:
        """Singular values are told apart, or from 0, only if they differ by more than this."""
        return noise((len(self.left), len(self.right))) * float(self.values.max(initial=0))

    def first(self, count: int) -> Decomposition:
        left, values, right = self.left[:, :count], self.values[:count], self.right[:, :count]
        left_out = self.left_out
        if left_out is not None:
            left_out += float(np.sum(self.values[count : self.rank] ** 2))
        return Decomposition(left, values, right, self.rank, left_out)

    def trimmed(self, count: int, most_axes: int) -> Decomposition:
        """The first `count` axes, those that tie with them, and one more to show the gap."""
        rank = min(int(np.sum(self.values > self.floor)), most_axes)
        last = self.values[min(count, len(self.values)) - 1]
        with_ties = int(np.sum(self.values >= last - self.floor))
        left_out = 0 if len(self.values) >= most_axes else None
        return replace(self, rank=rank, left_out=left_out).first(min(rank, with_ties + 1))

    def ties(self) -> list[range]:
        """The axes, in runs whose singular values rounding cannot tell apart."""
        starts = np.flatnonzero(-np.diff(self.values, prepend=np.inf) > self.floor).tolist()
        return [range(*ends) for ends in pairwise([*starts, len(self.values)])]
