"""The confusions that only a subset or a survey can show, and the confusions of each method."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

import numpy as np

from refca.checking.rule.confusions import (
    CONFUSIONS,
    SCALED_BY_EIGENVALUE,
    SQUARED,
    Confusion,
    over_sum,
)
from refca.results.floats import as_floats, with_axes
from refca.results.quantities import OTHER_SIDE, SUPPLEMENTARY
from refca.results.tolerances import TrueValues
from refca.tables.entries import Array

# The eigenvalues of a table that is not the one asked for.


def _eigenvalues(
    table: Array, truth: TrueValues, block: tuple[Array | slice, ...] = np.s_[:, :]
) -> Array:
    """The eigenvalues of a block of the residuals of a table. An empty point has zeros there."""
    f = table / table.sum()
    expected = np.outer(f.sum(axis=1), f.sum(axis=0))
    residuals = np.nan_to_num((f - expected) / np.sqrt(expected), posinf=0, neginf=0)
    return with_axes(np.linalg.svd(residuals[block], compute_uv=False) ** 2, truth.axes)


def _counts(truth: TrueValues) -> Array:
    return as_floats(truth.problem.counts.dense().entries)


def _block(truth: TrueValues) -> tuple[Array, ...]:
    """The index of the active rows and columns in the whole table."""
    return np.ix_(truth.problem.rows, truth.problem.columns)


def _of_the_part_alone(x: Array, truth: TrueValues) -> Array:
    return _eigenvalues(_counts(truth)[_block(truth)], truth)


def _of_the_whole(x: Array, truth: TrueValues) -> Array:
    return _eigenvalues(_counts(truth), truth)


def _without_weights(x: Array, truth: TrueValues) -> Array:
    return _eigenvalues(np.sign(_counts(truth)), truth, _block(truth))


_RECOMPUTED = "the margins are recomputed: the subset is analysed as a table of its own"
_WHOLE = "the whole table is analysed, not the subset"
_UNWEIGHTED = "the weights are ignored"
_DROPPED = "excluded categories are dropped, and the table is centred again"
_KEPT = "excluded categories are kept in the analysis"
ANOTHER_TABLE = frozenset([_RECOMPUTED, _WHOLE, _UNWEIGHTED, _DROPPED, _KEPT])


def _distances_within_subset(other: str, x: Array, truth: TrueValues) -> Array:
    """Squared distances of profiles that are divided by their total in the subset."""
    profiles, centroid = over_sum(truth.own("profiles"), truth), truth(f"{other}.masses")
    return np.sum(np.square(profiles - centroid) / centroid, axis=1)


_WITHIN = "a profile is divided by its total in the subset, not in the whole table"

OF_A_SUBSET = (
    Confusion("eigenvalues", _RECOMPUTED, _of_the_part_alone, needs_inactive_points=True),
    Confusion("eigenvalues", _WHOLE, _of_the_whole, needs_inactive_points=True),
    Confusion("profiles", _WITHIN, over_sum, needs_inactive_points=True),
    *(
        Confusion(
            f"{part}.squared_distances",
            _WITHIN,
            partial(_distances_within_subset, OTHER_SIDE[side]),
            needs_inactive_points=True,
        )
        for side, part in SUPPLEMENTARY.items()
    ),
)

# One convention of multiple CA in the place of another.

_INDICATOR, _BURT = "the indicator table's", "the Burt table's"
_CONVENTIONS = {
    "eigenvalues": {
        "eigenvalues": f"{_INDICATOR} λ",
        "burt.eigenvalues": f"{_BURT} λ²",
        "adjusted.eigenvalues": "the adjusted a",
    },
    "shares": {
        "inertia_shares": _INDICATOR,
        "burt.inertia_shares": _BURT,
        "adjusted.benzecri_shares": "Benzécri's",
        "adjusted.greenacre_shares": "Greenacre's",
    },
    "total inertia": {
        "total_inertia": _INDICATOR,
        "burt.total_inertia": _BURT,
        "adjusted.total_inertia": "the adjusted one",
    },
    "squared distances": {"columns.squared_distances": _INDICATOR, "burt.squared_distances": _BURT},
    "cos²": {"columns.cos2": _INDICATOR, "burt.cos2": _BURT},
}


def _adjusted_root(truth: TrueValues) -> Array:
    return np.sqrt(truth.by_axis("adjusted.eigenvalues"))


# Each kind of coordinates of the categories, with what multiplies the standard ones in it.
_SCALINGS: dict[str, tuple[str, Callable[[TrueValues], Array | int]]] = {
    "columns.standard": ("the standard Γ", lambda t: 1),
    "columns.principal": (f"{_INDICATOR} Γ√λ", lambda t: t.sigma),
    "burt.principal": (f"{_BURT} Γλ", lambda t: t.sigma**2),
    "adjusted.principal": ("the adjusted Γ√a", _adjusted_root),
}


def _another(path: str, x: Array, truth: TrueValues) -> Array:
    """The true values of another quantity; on the axes that were given, if it goes by axis."""
    return truth.by_axis(path) if truth.axes else truth(path)


def _rescaled(due: str, given: str, x: Array, truth: TrueValues) -> Array:
    """Coordinates in the scaling `given`, where the scaling `due` was asked for."""
    return x / _SCALINGS[due][1](truth) * _SCALINGS[given][1](truth)


def _among_conventions() -> Iterator[Confusion]:
    """Each convention of multiple CA, given in the place of each other one."""
    for subject, names in _CONVENTIONS.items():
        for due, given in permutations(names, 2):
            text = f"{subject}: {names[given]}, not {names[due]}"
            yield Confusion(due, text, partial(_another, given))
    for due, given in permutations(_SCALINGS, 2):
        if {due, given} != {"columns.standard", "columns.principal"}:  # CONFUSIONS has this pair
            text = f"coordinates: {_SCALINGS[given][0]}, not {_SCALINGS[due][0]}"
            yield Confusion(due, text, partial(_rescaled, due, given))


# Other mistakes on a survey.


def _q(truth: TrueValues) -> int:
    """Q, the number of active variables."""
    return len(truth.problem.counts.variables)


def _n(truth: TrueValues) -> int:
    """N, the number of individuals."""
    return len(truth.problem.rows)


def _w(truth: TrueValues) -> Array:
    """W, the total weight of the individuals."""
    return truth("total") / _q(truth)


def _as_in_mass(x: Array, truth: TrueValues) -> Array:
    """The scaling of the R package MASS."""
    return x / (_q(truth) * math.sqrt(_n(truth)))


def _adjusted(eigenvalues: Array, q: int, threshold: float | None = None) -> Array:
    """Benzécri's adjustment of each eigenvalue above the threshold, which is rightly 1/Q."""
    is_adjusted = eigenvalues > (1 / q if threshold is None else threshold)
    return np.where(is_adjusted, ((q * eigenvalues - 1) / (q - 1)) ** 2, 0)


def _above(threshold: Callable[[TrueValues], float]) -> Iterator[Confusion]:
    """The adjustment of every axis above a threshold that is lower than 1/Q."""

    def eigenvalues(truth: TrueValues) -> Array:
        return _adjusted(truth("eigenvalues"), _q(truth), threshold(truth))

    text = "axes with λ below 1/Q are adjusted too"
    yield Confusion("adjusted.eigenvalues", text, lambda x, t: with_axes(eigenvalues(t), t.axes))
    yield Confusion(
        "adjusted.benzecri_shares",
        text,
        lambda x, t: with_axes(over_sum(eigenvalues(t), t), t.axes),
    )


def _with_supplementary(x: Array, truth: TrueValues) -> Array:
    """The adjusted eigenvalues, if supplementary variables counted in Q."""
    return _adjusted(truth.sigma**2, _q(truth) + len(truth.problem.supplementary_answers.variables))


def _eta2_of_active(x: Array, truth: TrueValues) -> Array:
    """η² summed over the active categories alone."""
    problem = truth.problem
    members = problem.counts.owners[problem.columns] == np.arange(_q(truth))[:, None]
    eta2: Array = members @ truth.by_axis("columns.contributions") * truth.sigma**2 * _q(truth)
    return eta2


def _over_seen_answers(x: Array, truth: TrueValues) -> Array:
    """Coordinates of individuals whose profiles are over their seen answers, and not over Q."""
    # The problem pools the unseen answers in a last column.
    answers = truth.problem.supplementary_rows.entries[:, :-1]
    coordinates: Array = x * _q(truth) / answers.sum(axis=1, keepdims=True)
    return coordinates


def _unweighted_means(x: Array, truth: TrueValues) -> Array:
    """Principal coordinates of supplementary categories, if each individual counted as one."""
    members = np.sign(as_floats(truth.problem.supplementary_columns.dense().entries))
    means: Array = over_sum(members, truth) @ truth.by_axis("rows.standard")
    return means


_UNWEIGHTED_CATEGORIES = "supplementary categories ignore the weights of their individuals"
_INDIVIDUALS = "rows.principal supplementary_rows.principal"
_MASS = "the scaling of MASS, which divides F and Γ by Q√N"

# fmt: off
OF_A_SURVEY = (
    *_among_conventions(),

    # The table
    Confusion("eigenvalues", _UNWEIGHTED, _without_weights),
    Confusion("eigenvalues", _DROPPED, _of_the_part_alone),
    Confusion("eigenvalues", _KEPT, _of_the_whole),
    Confusion("eigenvalues", "Qλ for λ: the sum of the η², not their mean", lambda x, t: x * _q(t)),
    Confusion("total", "the total weight W, not the indicator table's total QW",
              lambda x, t: _w(t)),

    # Coordinates
    Confusion(_INDIVIDUALS, "individuals rescaled by √a, though no adjustment moves them",
              lambda x, t: x / t.sigma * _adjusted_root(t)),
    Confusion(_INDIVIDUALS, "individuals scaled by λ, as the Burt table's categories are",
              lambda x, t: x * t.sigma),
    Confusion("supplementary_rows.principal supplementary_rows.standard",
              "an unseen answer is not passive: its weight goes to the individual's other answers",
              _over_seen_answers),
    Confusion(f"{_INDIVIDUALS} columns.standard supplementary_columns.standard", _MASS,
              _as_in_mass),
    Confusion("columns.principal supplementary_columns.principal", _MASS,
              lambda x, t: _as_in_mass(x / t.sigma, t)),
    Confusion("rows.standard", _MASS, lambda x, t: _as_in_mass(x * t.sigma, t)),

    # The adjustments
    *_above(lambda t: 0),
    *_above(lambda t: 1 / len(t.problem.columns)),
    Confusion("adjusted.eigenvalues", "supplementary variables count in Q", _with_supplementary),
    Confusion("adjusted.eigenvalues", "the adjustment is applied to λ², not to λ",
              lambda x, t: _adjusted(t.sigma**4, _q(t))),
    Confusion("adjusted.eigenvalues", "the adjustment lacks its factor (Q/(Q − 1))²",
              lambda x, t: x * (1 - 1 / _q(t)) ** 2),
    Confusion("adjusted.eigenvalues", "√a for a: singular values, not eigenvalues",
              lambda x, t: x**0.5),
    Confusion("adjusted.benzecri_shares", "Benzécri's sum is over the kept axes, not over all",
              over_sum),
    Confusion("contributions", "contributions that are divided by the adjusted a, not by λ",
              lambda x, t: x * (t.sigma / _adjusted_root(t)) ** 2),

    # Variables and categories
    Confusion("variables.eta2", "η² leaves out the excluded categories", _eta2_of_active),
    Confusion("variables.eta2 supplementary_variables.eta2", "η, not its square",
              lambda x, t: x**0.5),
    Confusion("supplementary_columns.principal", _UNWEIGHTED_CATEGORIES, _unweighted_means),
    Confusion("supplementary_columns.standard", _UNWEIGHTED_CATEGORIES,
              lambda x, t: _unweighted_means(x, t) / t.sigma),
    Confusion("test_values", "test values with W in the place of W − 1",
              lambda x, t: x * np.sqrt(_w(t) / (_w(t) - 1))),
)
# fmt: on

# Two general confusions give a survey the values of its Burt table, and are named so above.
_GENERAL = tuple(each for each in CONFUSIONS if each.text not in (SQUARED, SCALED_BY_EIGENVALUE))


CONFUSIONS_BY_METHOD = {
    "simple": CONFUSIONS,
    "subset": CONFUSIONS + OF_A_SUBSET,
    "multiple": _GENERAL + OF_A_SURVEY,
}
