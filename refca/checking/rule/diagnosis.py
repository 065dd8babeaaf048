"""Which mistake explains some wrong values, for programs and for printed figures alike.

A diagnosis is right or absent. A mistake fits if it gives every value. It is named only if it does
so far better than the truth, and no other mistake fits.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from refca.checking.rule.method_confusions import CONFUSIONS_BY_METHOD
from refca.results.floats import with_axes
from refca.results.quantities import POINTS, SIDES, Quantity
from refca.results.tolerances import TrueValues
from refca.tables.entries import Array

FLIPPED = (
    "an axis is flipped for the rows without the columns, or for one kind of coordinates alone: "
    "all must share its sign"
)
SUPPLEMENTARY_FLIPPED = "supplementary points are flipped on an axis, without the active ones"
REORDERED = "the points are in another order, or under other labels"
SWAPPED = "two axes are swapped"
FIRST_VECTOR_DROPPED = (
    "the first vector is dropped as trivial, though λ = 1 is repeated on a disconnected table: "
    "centre the table instead"
)
OVER_KEPT_AXES = "squared distances are summed over the kept axes only"
CONSTANT_FACTOR = "a wrong constant factor"
AXIS_FACTORS = "a wrong factor for each axis"
FACTORS = CONSTANT_FACTOR, AXIS_FACTORS  # the last resorts, in that order

CLOSE = 1 / 300  # the share of the error that a mistake may leave unexplained, besides the slack
ODDS = 100  # the odds against a chance fit that a named mistake must reach
LARGEST_PLAIN_FACTOR = 20
FIRST_AXES = 4  # a swap is sought among so many axes
NEARLY_ONE = 1e-5


@dataclass(frozen=True)
class Evidence:
    """The values given for one quantity, with NaN for none, beside the true ones."""

    quantity: Quantity
    got: Array
    right: Array
    slack: Array  # the error that tolerance and rounding account for, in each value
    truth: TrueValues

    @cached_property
    def errors(self) -> Array:
        errors = np.abs(self.got - self.right)
        return np.where(np.isnan(errors), np.inf, errors)

    @cached_property
    def is_wrong(self) -> Array:
        return self.errors > self.slack

    @cached_property
    def is_comparable(self) -> Array:
        return np.isfinite(self.got) & np.isfinite(self.right) & np.isfinite(self.slack)

    def fits(self, values: Array) -> bool:
        """Whether a mistake's values match those that were given, where the true ones do not."""
        errors, misfits, slack, size = self._against(values)
        room = slack + CLOSE * min(errors.max(initial=0), size)
        return bool((misfits <= room).all() and (errors > slack).any())

    def fits_beyond_chance(self, values: Array) -> bool:
        """Whether a mistake's values fit too well for chance. Tiny values do not count."""
        errors, misfits, slack, size = self._against(values)
        errors = np.minimum(errors, size)
        gains = (errors / (misfits + slack / 10))[errors > 2 * slack]
        return self.fits(values) and bool(np.log(gains).sum() >= np.log(ODDS))

    def _against(self, values: Array) -> tuple[Array, Array, Array, float]:
        """The distances to the truth and to these values, the slack, and the size of the values."""
        where = self.is_comparable & np.isfinite(values)
        got, values = self.got[where], values[where]
        errors, misfits = np.abs(got - self.right[where]), np.abs(got - values)
        return errors, misfits, self.slack[where], np.abs(values).max(initial=0)


@dataclass(frozen=True)
class Diagnosis:
    fits: tuple[str, ...] = ()  # every mistake that would give these values
    cause: str | None = None  # the mistake that the values single out, if any
    factors: tuple[float, ...] = ()  # the fitted factors, if one of FACTORS fits


def diagnose(evidence: Evidence) -> Diagnosis:
    """The known mistakes that fit some wrong values, and the cause if only one does."""
    with np.errstate(all="ignore"):
        fitting = {text: values for text, values in _mistakes(evidence) if evidence.fits(values)}
        shown = [text for text, values in fitting.items() if evidence.fits_beyond_chance(values)]
        scaled = _by_factors(evidence)
    if not fitting:
        return scaled
    cause = shown[0] if shown and len(fitting) == 1 else None
    return Diagnosis((*fitting, *scaled.fits), cause, scaled.factors)


def _mistakes(evidence: Evidence) -> Iterator[tuple[str, Array]]:
    """Each known mistake, with the values that it would give."""
    quantity, right, problem = evidence.quantity, evidence.right, evidence.truth.problem
    for confusion in CONFUSIONS_BY_METHOD[problem.method]:
        if confusion.may_show_in(quantity, problem):
            yield confusion.text, confusion.values(right, evidence.truth)
    if quantity.is_signed:
        signs = np.where(_factors(evidence, by_axis=True) < 0, -1, 1)
        yield FLIPPED if quantity.points in SIDES else SUPPLEMENTARY_FLIPPED, right * signs
    if quantity.is_by_axis and not quantity.is_adjusted:
        yield from ((SWAPPED, values) for values in _with_two_axes_swapped(evidence))
    if quantity.part in POINTS and np.isfinite(evidence.got).all():
        yield REORDERED, _reordered(evidence)
    if quantity.part in SIDES and quantity.name in ("principal", "standard"):
        yield from ((FIRST_VECTOR_DROPPED, values) for values in _with_trivial_axis_mixed(evidence))
    if quantity.part in POINTS and quantity.name == "squared_distances":
        sums = np.square(evidence.truth.own("principal")).cumsum(axis=1)
        yield from ((OVER_KEPT_AXES, values) for values in sums.T)


def _with_trivial_axis_mixed(evidence: Evidence) -> Iterator[Array]:
    """The true coordinates, with the trivial axis mixed into those of λ = 1 to fit the given ones.

    A solver gives any orthonormal basis for the eigenvalue 1 of the uncentred table. So its first
    vector need not be the trivial one, and the others are then not centred.
    """
    truth, got = evidence.truth, evidence.got
    ones = truth.problem.blocks - 1  # how many axes have λ = 1 (E6)
    if not (ones and np.isfinite(got[:, :ones]).all()):
        return
    basis = np.column_stack([np.ones(len(got)), truth(evidence.quantity.path)[:, :ones]])
    left, _, right = np.linalg.svd(basis.T @ (truth.masses * got[:, :ones]), full_matrices=False)
    mixture = left @ right  # the nearest one with orthonormal columns
    if np.abs(mixture[0]).max(initial=0) > CLOSE:
        yield np.hstack([basis @ mixture, evidence.right[:, ones:]])


def _with_two_axes_swapped(evidence: Evidence) -> Iterator[Array]:
    """The true values, with each pair of neighbours among the first axes swapped in turn."""
    quantity, every = evidence.quantity, evidence.truth(evidence.quantity.path)
    rank = int(np.count_nonzero(evidence.truth("eigenvalues")))
    for k in range(min(rank, FIRST_AXES) - 1):
        if not evidence.is_comparable[..., k : k + 2].any():  # neither axis was given
            continue
        order = np.arange(every.shape[-1])
        order[[k, k + 1]] = k + 1, k
        values = with_axes(every[..., order], evidence.got.shape[-1])
        if quantity.is_signed:  # the signs were fitted to the wrong axes
            values = values * np.where(np.nansum(values * evidence.got, axis=0) < 0, -1, 1)
        # Two eigenvalues that are swapped are in increasing order, which has its own name.
        if quantity.name not in ("eigenvalues", "singular_values") or len(values) != 2 or k:
            yield values


def _reordered(evidence: Evidence) -> Array:
    """The true values, with their points in the order that the given ones suggest."""
    got, right = (each.reshape(len(each), -1) for each in (evidence.got, evidence.right))
    if evidence.quantity.is_signed:  # the signs were fitted to the wrong points
        kept, flipped = (np.abs(np.sort(got, 0) - np.sort(s * right, 0)).sum(0) for s in (1, -1))
        right = np.where(flipped < kept / 2, -right, right)
    # Any mixture of a point's values will do to sort by, if it tells the points apart.
    weights = np.sqrt(np.arange(2, got.shape[1] + 2)) * evidence.is_comparable.all(axis=0)
    arranged = np.empty_like(right)
    arranged[np.argsort(got @ weights)] = right[np.argsort(np.nan_to_num(right) @ weights)]
    is_moved = not np.array_equal(arranged, right, equal_nan=True)
    return arranged.reshape(evidence.got.shape) if is_moved else evidence.right


def _by_factors(evidence: Evidence) -> Diagnosis:
    """Diagnose a wrong factor. Some factor fits anything, so enough values must support it."""
    right, is_point_by_axis = evidence.right, evidence.quantity.is_point_by_axis
    sizes = np.where(evidence.is_comparable & (np.abs(right) > evidence.slack), np.abs(right), 0)
    factor = _factors(evidence, by_axis=False)
    if evidence.quantity.is_count or not np.nan_to_num(evidence.got).any():
        return Diagnosis()
    if evidence.fits(right * factor):
        # One axis, or tied ones, cannot tell one factor from a factor for each.
        tested = evidence.truth.sigma[sizes.any(axis=0)] if is_point_by_axis else sizes[sizes > 0]
        is_shown = evidence.fits_beyond_chance(
            right * (factor if _differ(tested) else _simple_factor(factor))
        )
        is_shown &= _is_past_rounding(factor)
        fits = FACTORS if is_point_by_axis else (CONSTANT_FACTOR,)
        return Diagnosis(fits, CONSTANT_FACTOR if is_shown else None, (float(factor),))
    factors = _factors(evidence, by_axis=True)
    if is_point_by_axis and evidence.fits(right * factors):
        has_points = np.count_nonzero(sizes, axis=0).max() > 2  # two centred ones always fit
        is_shown = (
            has_points
            and _is_past_rounding(factors)
            and evidence.fits_beyond_chance(right * factors)
        )
        found = tuple(factors[np.isfinite(factors)].tolist())
        return Diagnosis((AXIS_FACTORS,), AXIS_FACTORS if is_shown else None, found)
    return Diagnosis()


def _factors(evidence: Evidence, by_axis: bool) -> Array:
    """The least-squares factor from the true values to the given ones, overall or by axis."""
    got, right = (np.where(evidence.is_comparable, x, 0) for x in (evidence.got, evidence.right))
    over = 0 if by_axis and got.ndim else None
    return (got * right).sum(axis=over) / (right * right).sum(axis=over)


def _is_past_rounding(factors: Array) -> bool:
    """Whether a factor is further from 1 than rounding in an axis's length would put it."""
    return bool((np.abs(factors - 1) > NEARLY_ONE).any())


def _differ(values: Array) -> bool:
    """Whether the values differ by more than 1 %."""
    return bool(len(values) and values.min() < 0.99 * values.max())


def _simple_factor(factor: Array) -> float:
    """The nearest simple factor: ±2, ±1/2, ±3, ±1/3 and so on. One value can support those."""
    whole = np.minimum(np.round(np.maximum(abs(factor), 1 / abs(factor))), LARGEST_PLAIN_FACTOR)
    return float(np.copysign(whole if abs(factor) > 1 else 1 / whole, factor))
