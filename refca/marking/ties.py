"""The basis of a tie that best fits the figures printed on it (C9)."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from refca.checking.rule.reference import nearest_orthogonal
from refca.marking.figures import Figure
from refca.results.tolerances import TrueValues, Values
from refca.tables.entries import Array

# The basis is found in floats, so it is fitted to this fraction of a last digit, and this far.
FIT = 1e-3
FLOOR = 1e-12


def fit_tie(figures: list[Figure], axes: range, right: Values) -> Array:
    """The right value of each figure, on the basis that leaves the fewest of them wrong."""
    from scipy.optimize import least_squares

    printed = np.clip([float(figure.value) for figure in figures], -1e50, 1e50)
    slack = np.clip([float(figure.slack) for figure in figures], 0, 1e50) + FLOOR
    shape = len(axes), max(figure.index[-1] for figure in figures) - axes[0] + 1
    values = _values_on(figures, axes, right)

    def errors(free: Array) -> Array:
        """In half units of the last digit."""
        return np.asarray(np.nan_to_num(values(free.reshape(shape)) - printed) / slack)

    def excesses(free: Array) -> Array:
        return np.asarray(np.maximum(np.abs(errors(free)) - 1, 0))

    def fitted(start: Array) -> Array:
        # First all the figures pull, then the far ones let go, and last only those outside pull.
        free = least_squares(errors, start.ravel(), max_nfev=30).x
        free = least_squares(errors, free, loss="soft_l1", max_nfev=30).x
        return np.asarray(least_squares(excesses, free, loss="cauchy", f_scale=0.1, max_nfev=60).x)

    best, fewest = np.eye(*shape), len(figures) + 1
    # Squares, such as cos², leave several minima, so one start may not do.
    starts = np.random.default_rng(0).normal(size=(8, *shape))
    guess = _linear_fit(figures, printed, axes, right, shape)
    for start in guess, *starts:
        free = fitted(start)
        if (wrong := int(np.sum(excesses(free) > FIT))) < fewest:
            best, fewest = free, wrong
        if not fewest:
            break
    # With most of them wrong, the few right ones are chance, and a confusion is more likely.
    return values(best.reshape(shape) if fewest <= max(1, len(figures) / 3) else guess)


def _values_on(figures: list[Figure], axes: range, right: Values) -> Callable[[Array], Array]:
    """The figures' right values, as a function of any matrix near the basis."""
    places = defaultdict(list)
    for k, figure in enumerate(figures):
        places[figure.quantity].append((k, *figure.index))

    def values(free: Array) -> Array:
        basis, found = nearest_orthogonal(free), np.empty(len(figures))
        for quantity, each in places.items():
            assert quantity.from_standard is not None
            standard = right(f"{quantity.points}.standard")[:, : axes.stop].copy()
            standard[:, axes] = standard[:, axes] @ basis
            rotated = quantity.from_standard(
                standard, TrueValues(right, quantity.points, axes.stop)
            )
            k, point, axis = np.transpose(each)
            found[k] = rotated[point, axis]
        return found

    return values


def _linear_fit(
    figures: list[Figure], printed: Array, axes: range, right: Values, shape: tuple[int, int]
) -> Array:
    """A first guess, from the coordinates alone, which their scale does not sway."""
    guess = np.eye(*shape)
    for k in range(shape[1]):
        points = {
            position: np.nan_to_num(right(figure.quantity.path)[figure.index[0], axes])
            for position, figure in enumerate(figures)
            if figure.index[1] == axes[k] and figure.quantity.is_signed
        }
        if points:
            coordinates, targets = list(points.values()), printed[list(points)]
            guess[:, k], *_ = np.linalg.lstsq(coordinates, targets, rcond=None)
    return nearest_orthogonal(guess)[:, : shape[1]]
