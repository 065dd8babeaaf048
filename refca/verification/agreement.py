"""The two back-ends as witnesses against each other."""

from dataclasses import dataclass

import numpy as np

from refca.results.floats import as_floats, correct_digits
from refca.results.paths import InFloats, reported
from refca.results.quantities import AXES
from refca.results.result import Result
from refca.results.survey_quantities import NUMBERS
from refca.results.tolerances import ErrorBounds, gaps

LARGEST_ANGLE = 1e-4  # an axis that float64 may rotate further than this is not compared


@dataclass(frozen=True)
class Agreement:
    quantity: str
    digits: float | None  # None if there is nothing to compare
    within_bound: bool


def agreement(
    exact: Result, floating: Result, axes: int | None = None, with_cells: bool = True
) -> list[Agreement]:
    """For each quantity, the digits on which the results agree, and whether A2 holds.

    Signs are compared too, since both back-ends follow D12. If `floating` was asked for so many
    `axes` only, `exact` must have more, or all: the error of an axis depends on the next.
    """
    right, given = InFloats(exact), InFloats(floating)
    allowed = float_bounds(exact, float(floating.tolerance))
    visible = np.sum(right("singular_values")[:axes] > allowed.tau * allowed.scale)
    count = len(floating.eigenvalues)
    if not visible <= count <= len(exact.eigenvalues) or (floating.rank or 0) > (exact.rank or 0):
        return [Agreement("rank", 0, within_bound=False)]
    # The basis of a tie is that of the sign rule only if all of the tie was found.
    is_fixed = (allowed.angles[:count] < LARGEST_ANGLE) & floating.multiplicities.notna().to_numpy()
    if floating.rank is None and floating.blocks - 1 > count:
        is_fixed[:] = False

    found = []
    for quantity in reported(floating):
        if quantity.name == "rank" or (quantity.is_by_cell and not with_cells):
            continue
        got, expected = given(quantity.path), right(quantity.path)
        tolerance = quantity.allowed_error(right, allowed)
        is_of_axes = quantity.dimensions == (AXES,)
        if quantity.is_by_axis:
            kept = np.arange(count) if is_of_axes else np.flatnonzero(is_fixed)
            if quantity.is_adjusted and quantity.name != "eigenvalues":
                # Floats do not adjust a λ within rounding of 1/Q (M5). Its a is compared with 0.
                kept = kept[given("adjusted.eigenvalues")[kept] > 0]
            got, expected, tolerance = got[..., kept], expected[..., kept], tolerance[..., kept]
        holds = (np.abs(got - expected) <= tolerance) | (np.isnan(got) & np.isnan(expected))
        # Floats give no correlation where rounding hides s (M6), and no cos² where d² underflows.
        if quantity.part == NUMBERS or quantity.name == "cos2":
            holds |= np.isnan(got) & np.isinf(tolerance)
        has_digits = np.nan_to_num(expected).any()
        digits = (
            correct_digits(got, expected, each=is_of_axes and not quantity.is_adjusted)
            if has_digits
            else None
        )
        found.append(Agreement(quantity.path, digits, bool(holds.all())))
    return found


def float_bounds(exact: Result, tau: float) -> ErrorBounds:
    """Each singular value may be off by δ = τ·σ₁, and each axis by δ/gap (A2)."""
    sigma = as_floats(exact.singular_values)
    largest = sigma.max(initial=0)
    delta = tau * largest
    with np.errstate(divide="ignore"):
        angles = delta / np.abs(gaps(sigma, [list(tie) for tie in exact.ties]))
    if len(sigma) != exact.rank:  # nothing is known of what follows the last
        angles[exact.ties[-1].start :] = np.inf
    return ErrorBounds(tau, largest, delta * (2 * sigma + delta), angles)
