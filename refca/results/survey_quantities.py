"""What the analysis of a survey adds to the table of quantities, with its tolerances (C11)."""

from typing import Any

import numpy as np

from refca.results import tolerances
from refca.results.floats import Floats, as_floats, with_axes
from refca.results.quantities import AXES, COLUMNS, ROWS, SUPPLEMENTARY, Quantity
from refca.results.tolerances import ErrorBounds, TrueValues
from refca.tables.indicator import Indicator

VARIABLES, SUPPLEMENTARY_VARIABLES = "variables", "supplementary_variables"
NUMBERS, BURT, ADJUSTED = "supplementary_numbers", "burt", "adjusted"

# The values of these quantities on other axes, from standard coordinates on those.


def _cosines(points: Floats, individuals: Floats, truth: TrueValues) -> tuple[Floats, Floats]:
    """The cosines of columns with each axis, from the individuals' coordinates; and their d²."""
    centred = points / points.sum(axis=1, keepdims=True) - truth.masses.T
    distances = (centred**2 / truth.masses.T).sum(axis=1, keepdims=True)
    return centred @ individuals / np.sqrt(np.where(distances > 0, distances, 1)), distances


def _eta2(answers: Indicator, individuals: Floats, truth: TrueValues) -> Floats:
    cosines, distances = _cosines(answers.dense().entries.T.astype(float), individuals, truth)
    members = answers.owners == np.arange(len(answers.variables))[:, None]
    eta2: Floats = members @ (cosines**2 * distances / (1 + distances))
    return eta2


def _correlations(individuals: Floats, truth: TrueValues) -> Floats:
    numbers = truth.problem.supplementary_numbers.entries
    points = (numbers / numbers.max(axis=1)[:, None]).astype(float)
    correlations = _cosines(points, individuals, truth)[0]
    for k, number in truth.problem.incomplete_numbers.items():
        masses = truth.own("masses")[number.respondents]
        whole = number.values - number.values[masses.argmax()]
        x = _centred((whole / np.abs(whole).max()).astype(float), masses)
        phi = _centred(individuals[number.respondents], masses)
        spreads = np.sqrt(masses @ phi**2)
        spreads[spreads <= tolerances.tau(*truth.problem.shape) / 100] = np.nan  # mere rounding
        correlations[k] = (masses * x) @ phi / np.sqrt(masses @ x**2) / spreads
    return correlations


def _centred(values: Floats, masses: Floats) -> Floats:
    return values - masses @ values / masses.sum()


def _weight(truth: TrueValues) -> Floats:
    """The total weight W of the individuals."""
    return truth("total") / len(truth.problem.counts.variables)


def _per_distance(truth: TrueValues) -> Floats:
    """√((W − 1)/d²), which makes a test value of a principal coordinate."""
    weight, distances = _weight(truth), truth.own("squared_distances")[:, None]
    return np.sqrt(np.where((distances > 0) & (weight > 1), weight - 1, np.nan) / distances)


def _burt_principal(standard: Floats, truth: TrueValues) -> Floats:
    return standard * truth.sigma**2


def _burt_cos2(standard: Floats, truth: TrueValues) -> Floats:
    distances = truth("burt.squared_distances")[:, None]
    return _burt_principal(standard, truth) ** 2 / np.where(distances > 0, distances, np.nan)


def _adjusted_principal(standard: Floats, truth: TrueValues) -> Floats:
    """The adjusted principal coordinates: the standard ones times √a (M5)."""
    return standard * np.sqrt(truth.by_axis("adjusted.eigenvalues"))


def _adjusted_cos2(standard: Floats, truth: TrueValues) -> Floats:
    distances = truth("adjusted.squared_distances")[:, None]
    return _adjusted_principal(standard, truth) ** 2 / np.where(distances > 0, distances, np.nan)


# The tolerances of these quantities. An eigenvalue may be off by e, and an axis by the angle t.


def _of_eigenvalues(truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return allowed.eigenvalues[: truth.axes]


def _of_eta2(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    angles = allowed.of_axes(truth)
    return 4 * angles * (np.sqrt(x) + angles) + allowed.tau


def _of_correlations(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    """A number is rounded in proportion to its size, which may be far more than its spread.

    With gaps, the error t of an axis bears on the respondents' part of it, whose length is s.
    """
    survey, angles = truth.problem.survey, allowed.of_axes(truth)
    active = np.ones(len(survey.labels), bool) if survey.weights is None else survey.weights != 0
    active[list(survey.supplementary_rows)] = False
    errors = np.empty(x.shape)
    for k, given in enumerate(survey.supplementary_numbers.values()):
        answered = ~np.ma.getmaskarray(given)[active]
        values, masses = as_floats(np.ma.getdata(given)[active][answered]), truth.own("masses")
        values, masses, spreads = values / np.abs(values).max(), masses[answered], 1.0
        if not answered.all():
            phi = with_axes(truth.own("standard"), truth.axes)[answered]
            spreads = np.sqrt(masses @ _centred(phi, masses) ** 2)
        size = np.sqrt(masses @ values**2 / (masses @ _centred(values, masses) ** 2))
        errors[k] = np.where(angles < spreads, 2 * angles / spreads, np.inf) + allowed.tau * size
    return errors


def _of_test_values(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    """The error of the coordinate, and what cancels in 1 − p and in W − 1."""
    weight, distances = _weight(truth), truth.own("squared_distances")[:, None]
    slack = allowed.tau * (1 + 1 / distances + weight / (weight - 1))
    of_coordinate = tolerances.supplementary_principal(x, truth, allowed) * _per_distance(truth)
    return np.where(slack < 1, of_coordinate + slack * np.abs(x), np.inf)


def _of_sum(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    """The tolerance of a total inertia that is computed from the sum of the λ²."""
    return 4 * allowed.tau * np.maximum(allowed.scale**2, truth("total_inertia"))


def _of_burt_eigenvalues(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return (
        _of_eigenvalues(truth, allowed) * (2 * truth.sigma**2 + _of_eigenvalues(truth, allowed))
        + allowed.tau * truth.sigma[:1] ** 4
    )


def _of_burt_shares(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return _of_share(
        x,
        _of_burt_eigenvalues(x, truth, allowed),
        truth("burt.total_inertia"),
        _of_sum(x, truth, allowed),
    )


def _of_share(x: Floats, of_part: Floats, whole: Floats, of_whole: Floats) -> Floats:
    return (of_part + x * of_whole) / np.maximum(whole - of_whole, 0)


def _of_burt_principal(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    """A program may diagonalize the Burt table itself, whose eigenvalues are the λ²."""
    angles = allowed.of_axes(truth)
    near_origin = truth.sigma**2 + np.sqrt(truth.sigma**4 + allowed.tau)
    return np.where(angles < 1, 2 * angles, near_origin) / np.sqrt(truth.masses)


def _of_burt_distances(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return _of_sum(x, truth, allowed) / truth.own("masses")


def _of_burt_cos2(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    errors = _of_burt_principal(x, truth, allowed), _of_burt_distances(x, truth, allowed)
    return tolerances.cos2_within(x, truth("burt.squared_distances"), *errors)


def _of_adjusted_eigenvalues(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    """√a is λ − 1/Q times at most 2."""
    of_root = 2 * _of_eigenvalues(truth, allowed)
    errors: Floats = of_root * (2 * np.sqrt(truth.by_axis("adjusted.eigenvalues")) + of_root)
    return errors


def _of_benzecri_shares(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    errors = _of_adjusted_eigenvalues(x, truth, allowed)
    whole = truth.by_axis("adjusted.eigenvalues")[:1] / x[:1]
    return _of_share(x, errors, whole, truth("rank") * errors[:1])


def _of_greenacre_shares(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    errors = _of_adjusted_eigenvalues(x, truth, allowed)
    return _of_share(x, errors, truth("adjusted.total_inertia"), _of_sum(x, truth, allowed))


def _of_adjusted_total(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return np.where(np.isnan(x), np.inf, _of_sum(x, truth, allowed))


def _of_adjusted_principal(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    roots, angles = np.sqrt(truth.by_axis("adjusted.eigenvalues")), allowed.of_axes(truth)
    errors: Floats = (
        np.minimum(angles, 2) * roots + 2 * _of_eigenvalues(truth, allowed)
    ) / np.sqrt(truth.masses)
    return errors


def _of_adjusted_distances(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    return np.where(np.isnan(x), np.inf, _of_burt_distances(x, truth, allowed))


def _of_adjusted_cos2(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats:
    errors = _of_adjusted_principal(x, truth, allowed), _of_burt_distances(x, truth, allowed)
    return tolerances.cos2_within(x, truth("adjusted.squared_distances"), *errors)


def _quantity(path: str, clause: str, *shape_and_tolerance: Any, **options: Any) -> Quantity:
    """The quantity at a path such as "burt.eigenvalues"."""
    part, name = path.split(".")
    return Quantity(part, name, clause, *shape_and_tolerance, **options)


def _test_values(part: str) -> Quantity:
    return _quantity(
        f"{part}.test_values", "M3", (part, AXES), _of_test_values,
        from_standard=lambda standard, truth: standard * truth.sigma * _per_distance(truth),
        is_signed=True, may_be_undefined=True,
    )  # fmt: skip


_OF_CATEGORIES = COLUMNS, AXES

# fmt: off
OF_A_SURVEY = (
    _test_values(COLUMNS),
    _test_values(SUPPLEMENTARY[COLUMNS]),
    _quantity("supplementary_columns.burt_principal", "M6", (SUPPLEMENTARY[COLUMNS], AXES),
              tolerances.supplementary_principal, from_standard=_burt_principal, is_signed=True,
              is_stored=False),
    _quantity("variables.eta2", "M3", (VARIABLES, AXES), _of_eta2, side=ROWS,
              from_standard=lambda x, truth: _eta2(truth.problem.counts, x, truth)),
    _quantity("supplementary_variables.eta2", "M3", (SUPPLEMENTARY_VARIABLES, AXES), _of_eta2,
              side=ROWS,
              from_standard=lambda x, truth: _eta2(truth.problem.supplementary_answers, x, truth)),
    _quantity("supplementary_numbers.correlations", "M6", (NUMBERS, AXES), _of_correlations,
              side=ROWS, from_standard=_correlations, is_signed=True, may_be_undefined=True),

    _quantity("burt.table", "M4", (COLUMNS, COLUMNS), tolerances.relative),
    _quantity("burt.total_inertia", "M4", (), _of_sum),
    _quantity("burt.eigenvalues", "M4", (AXES,), _of_burt_eigenvalues, on_null_axis=0),
    _quantity("burt.inertia_shares", "M4", (AXES,), _of_burt_shares, on_null_axis=0),
    _quantity("burt.inertias", "M4", (COLUMNS,), _of_sum, side=COLUMNS, is_stored=False),
    _quantity("burt.category_shares", "M4", (COLUMNS,), side=COLUMNS),
    _quantity("burt.squared_distances", "M4", (COLUMNS,), _of_burt_distances, side=COLUMNS),
    _quantity("burt.principal", "M4", _OF_CATEGORIES, _of_burt_principal, side=COLUMNS,
              from_standard=_burt_principal, is_signed=True, on_null_axis=0),
    _quantity("burt.cos2", "M4", _OF_CATEGORIES, _of_burt_cos2, side=COLUMNS,
              from_standard=_burt_cos2, on_null_axis=0, may_be_undefined=True),

    _quantity("adjusted.total_inertia", "M5", (), _of_adjusted_total, may_be_undefined=True),
    _quantity("adjusted.eigenvalues", "M5", (AXES,), _of_adjusted_eigenvalues,
              is_adjusted=True, on_null_axis=0),
    _quantity("adjusted.benzecri_shares", "M5", (AXES,), _of_benzecri_shares,
              is_adjusted=True, on_null_axis=0),
    _quantity("adjusted.greenacre_shares", "M5", (AXES,), _of_greenacre_shares,
              is_adjusted=True, on_null_axis=0, may_be_undefined=True),
    _quantity("adjusted.principal", "M5", _OF_CATEGORIES, _of_adjusted_principal, side=COLUMNS,
              from_standard=_adjusted_principal, is_signed=True, is_adjusted=True, on_null_axis=0),
    _quantity("adjusted.squared_distances", "M5", (COLUMNS,), _of_adjusted_distances, side=COLUMNS,
              may_be_undefined=True, is_stored=False),
    _quantity("adjusted.cos2", "M5", _OF_CATEGORIES, _of_adjusted_cos2, side=COLUMNS,
              from_standard=_adjusted_cos2, is_adjusted=True, on_null_axis=0,
              may_be_undefined=True, is_stored=False),
)
# fmt: on
