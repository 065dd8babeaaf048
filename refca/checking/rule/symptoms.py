"""What a program's wrong values show of its arithmetic, where its formulas may be right."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from refca.checking.rule.diagnosis import FACTORS, Diagnosis, Evidence, diagnose
from refca.checking.rule.precision import COARSENESS
from refca.checking.rule.reference import COORDINATES, Reference
from refca.results.quantities import COLUMNS, ROWS
from refca.tables.entries import Array

NOT_A_NUMBER = "NaN or null where a number is due"
NULL_AXIS = "points lie away from the origin on a null axis, which has no direction"
ROUNDED = "the values are rounded before they are reported: see --digits"
SINGLE_PRECISION = "single precision: see --precision float32"
UNCONVERGED = "an iterative or randomized solver that stops before it has converged"

FLOAT32_DIGITS = 7  # nearly any decimal of so many is the shortest one of a float32
CANCELLED = 1e-6  # a difference of float64 values near 1 may fit in a float32, if it is below this
SAMPLE = 200  # so many values are enough to show how many digits a program prints
FEW_POINTS = 12  # with no more on a side any solver converges, so a large error has another cause
SHORTEST, LONGEST = 3, 14  # a value with fewer or more digits shows nothing of rounding


def diagnose_program(evidence: Evidence, reference: Reference) -> Diagnosis:
    """Diagnose a program's wrong values: by a symptom of its arithmetic, or else by a mistake."""
    got, tolerance = evidence.got, evidence.slack
    errors, is_wrong = evidence.errors, evidence.is_wrong
    if not np.isfinite(got[is_wrong]).all():
        return Diagnosis(cause=NOT_A_NUMBER)

    for convention in reference.conventions_that_give(evidence.quantity):
        cause = f"{convention.difference}: if that is meant, give {convention.option}"
        found = diagnose(evidence)
        return replace(found, fits=(cause, *found.fits), cause=cause)

    digits, rounding = _rounding(got)
    if (errors <= reference.float32_ratio * tolerance)[is_wrong].all():
        is_printed = digits >= FLOAT32_DIGITS and _prints_float32(got)
        is_conclusive = digits > FLOAT32_DIGITS and got.size > 5 and _are_finer(got, rounding.min())
        if _is_float32(_with_row_coordinates(got, reference)) or (is_printed and is_conclusive):
            return _unless_known_mistake(SINGLE_PRECISION, evidence)
        if is_printed:  # so few values could be either single precision or rounded
            return Diagnosis()

    may_be_rounded = digits <= LONGEST and (errors <= tolerance + rounding)[is_wrong].all()
    if SHORTEST <= digits <= LONGEST:
        if may_be_rounded:
            return Diagnosis((ROUNDED,), ROUNDED)
        evidence = replace(evidence, slack=tolerance + rounding)

    if evidence.quantity.is_point_by_axis and not is_wrong[:, : reference.visible_axes].any():
        spurious = reference.got.get("eigenvalues", np.zeros(0))[reference.visible_axes :]
        if not (spurious > 2 * reference.allowed.tau).any():  # or else the eigenvalues are at fault
            return _unless_known_mistake(NULL_AXIS, evidence)
    if evidence.quantity.path == "eigenvalues" and _is_unconverged(evidence, reference):
        return _unless_known_mistake(UNCONVERGED, evidence)
    found = diagnose(evidence)
    return replace(found, fits=(*found.fits, ROUNDED)) if may_be_rounded else found


def _unless_known_mistake(symptom: str, evidence: Evidence) -> Diagnosis:
    """Give the symptom as the cause, unless a known mistake explains the values."""
    found = diagnose(evidence)
    return Diagnosis(cause=symptom) if found.cause in (None, *FACTORS) else found


def _sample(values: Array) -> Array:
    is_usable: Array = np.isfinite(values) & (values != 0)
    return values[is_usable][:SAMPLE]


def _rounding(values: Array) -> tuple[int, Array]:
    """The most digits that a value has, and half a unit of each one's last digit.

    That allows for a fixed number of decimals, and for a fixed number of significant digits.
    """
    shown = [Decimal(repr(value)).normalize().as_tuple() for value in _sample(values).tolist()]
    digits = max((len(each.digits) for each in shown), default=0)
    last_place = min((int(each.exponent) for each in shown), default=0)
    own_places = np.floor(np.log10(np.abs(values))) + 1 - digits
    return digits, 0.5 * 10.0 ** np.fmax(own_places, last_place)


def _with_row_coordinates(values: Array, reference: Reference) -> Array:
    """A sample of the values. Tiny ones may fit float32 by chance, so they get coordinates too."""
    if np.abs(_sample(values)).max(initial=0) > CANCELLED:
        return values
    paths = [path for path in COORDINATES[ROWS] if path in reference.got]
    return np.concatenate([_sample(reference.got[path]) for path in paths] + [_sample(values)])


def _is_float32(values: Array) -> bool:
    """Whether float32 holds every value exactly, and needs most of its bits for some value."""
    sample = _sample(values)
    is_long = np.frexp(sample)[0] * 2**18 % 1 != 0
    return bool((sample.astype(np.float32) == sample).all() and is_long.any())


def _prints_float32(values: Array) -> bool:
    """Whether each value is the shortest decimal of a float32, as many languages print it."""
    sample = _sample(values)
    return bool((sample.astype(np.float32).astype(str).astype(float) == sample).all())


def _are_finer(values: Array, rounding: float) -> bool:
    """Whether several values have digits past float32's last place. Coarser ones prove nothing."""
    places = np.spacing(np.unique(np.abs(_sample(values)))) * COARSENESS["float32"]
    return bool(np.sum(places > 4 * rounding) > 2)


def _is_unconverged(eigenvalues: Evidence, reference: Reference) -> bool:
    """Whether each wrong eigenvalue is the inertia along an axis that is a little astray.

    An axis at an angle θ from the true one has less inertia, by up to λ sin²θ. Errors of any other
    kind are of the same order in both.
    """
    shortfalls = eigenvalues.right - eigenvalues.got
    axes = np.flatnonzero(np.abs(shortfalls) > eigenvalues.slack)
    if not len(axes) or axes[-1] >= min(reference.rank, reference.known_axes):
        return False
    squared_sines = np.zeros(len(axes))
    for path in (*COORDINATES[ROWS], *COORDINATES[COLUMNS]):
        if path in reference.got and axes[-1] < reference.got[path].shape[1]:
            squared_sines = np.fmax(squared_sines, reference.squared_sines(path)[axes])
    shares = np.abs(shortfalls[axes]) / eigenvalues.right[axes]
    is_second_order = (shares <= 2 * squared_sines.max()) & (squared_sines < 0.5)
    largest = 0.1 if min(reference.problem.shape) > FEW_POINTS else 1e-4
    return bool(shortfalls[axes[0]] > 0 and is_second_order.all() and shares.max() < largest)
