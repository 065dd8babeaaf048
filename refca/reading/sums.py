"""Whether a row is the sum of other rows, to rounding."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from refca.entries import Array, exact
from refca.table import Table

_FLOAT_DIGITS = 12  # on which two ways of adding the same floats agree


@dataclass(frozen=True)
class Sum:
    """A row held against the sum of others. The last three masks are over its cells."""

    row: int
    terms: Array  # a mask of the rows summed
    judged: Array  # neither blank, nor 0 where the sum is 0 too
    near: Array  # equal to the sum, to rounding
    equal: Array  # the same, but with no allowance for whole counts

    @property
    def share(self) -> float:
        """The share of its cells that add up."""
        return float((self.near & self.judged).sum() / max(self.judged.sum(), 1))


def held_against(
    table: Table, row: int, terms: Array, columns: Array, times: int = 1, lenient: bool = False
) -> Sum:
    """Compare, in the columns of a mask, so many times a row with the sum of the terms.

    Rounding may explain a gap of 20% in decimals, and of 5% in whole numbers unless `lenient`.
    """
    entries = table.whole[0] if table.entries.dtype == np.int64 else table.entries  # no overflow
    with np.errstate(all="ignore"):
        totals, sums = entries[row].astype(object) * times, entries[terms].sum(axis=0)
        gaps = abs(totals - sums.astype(object))
        near = equal = gaps == 0
        if (~equal & (5 * gaps <= totals)).any():
            # Each figure may be half a unit off, but that must not make a total of any small count.
            unit = _last_digit(entries)
            is_rounding = gaps <= unit * (int(terms.sum()) + 1) / 2
            near = is_rounding & (gaps * (5 if unit < 1 or lenient else 20) <= totals)
            if unit < 1:
                near = equal = near | (gaps * 10**_FLOAT_DIGITS <= totals)
    judged = columns & ((totals != 0) | (sums != 0))
    if table.missing is not None:
        judged &= ~table.missing[row]
    return Sum(row, terms, judged, columns & near, columns & equal)


def _last_digit(entries: Array) -> Fraction:
    """The unit to which the entries seem to be rounded."""
    sample = entries.flat[:: entries.size // 1000 * 2 + 1].tolist()
    parts = {Fraction(exact(entry) or 0).denominator for entry in sample}
    places = next((k for k in range(30) if all(10**k % part == 0 for part in parts)), 1000)
    return Fraction(1, 10**places)
