"""The other definitions that a program for surveys may follow (M18), for `check` and `compare`.

A convention redefines some quantities of a survey. Its values are computed here, in float64.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from refca.checking.suite.case import AxisGroup, tolerances_of
from refca.errors import InputError, option, require_choice
from refca.results.floats import Floats, with_axes
from refca.results.methods import MULTIPLE
from refca.results.quantities import Quantity
from refca.results.survey_quantities import ADJUSTED
from refca.results.tolerances import ErrorBounds, TrueValues, Values, tau
from refca.tables.indicator import SurveyProblem
from refca.tables.problem import Problem

BURT_ONLY = "burt-only"  # accepted as a name, though a reply shows it by itself (C11)

_TEST_VALUES = tuple(each for each in MULTIPLE.quantities if each.name == "test_values")
_ADJUSTED = tuple(each for each in MULTIPLE.quantities if each.part == ADJUSTED)


@dataclass(frozen=True)
class Overridden:
    """The true values of a problem, with others in the place of some."""

    values: Values
    overrides: dict[str, Floats]

    @property
    def problem(self) -> Problem:
        problem: Problem = self.values.problem
        return problem

    def __call__(self, path: str, /) -> Floats:
        return self.overrides[path] if path in self.overrides else self.values(path)


@dataclass
class Redefinition:
    """What some conventions change on one survey.

    Attributes:
        quantities: each quantity that changes, with its own formula and tolerance, by path.
        values: the values of those quantities that do not follow from standard coordinates.
        adjusted_axes: the categories' standard coordinates, if the adjusted axes are other axes.
    """

    quantities: dict[str, Quantity] = field(default_factory=dict)
    values: dict[str, Floats] = field(default_factory=dict)
    adjusted_axes: Floats | None = None

    def is_on_own_axes(self, quantity: Quantity) -> bool:
        """Whether a quantity has signs and bases apart from those of the indicator table."""
        return self.adjusted_axes is not None and quantity.is_adjusted


@dataclass(frozen=True)
class Convention:
    """A documented alternative to some definitions of the spec."""

    name: str
    difference: str  # what a program that follows the convention gives
    quantities: tuple[Quantity, ...]
    matters_to: Callable[[SurveyProblem], bool]
    redefine: Callable[[Values], Redefinition]

    @property
    def option(self) -> str:
        return option("conventions", [self.name])


def _with_sampling_weights(truth: Values) -> Redefinition:
    """Test values as if the weights summed to the number of individuals."""
    total = np.array(float(len(truth.problem.rows) * truth.problem.variable_count))

    def rescaled(truth: TrueValues) -> TrueValues:
        return replace(truth, values=Overridden(truth.values, {"total": total}))

    def redefined(quantity: Quantity) -> Quantity:
        formula, tolerance = quantity.from_standard, quantity.tolerance
        assert formula and tolerance
        return replace(
            quantity,
            from_standard=lambda standard, truth: formula(standard, rescaled(truth)),
            tolerance=lambda x, truth, allowed: tolerance(x, rescaled(truth), allowed),
        )

    return Redefinition({each.path: redefined(each) for each in _TEST_VALUES})


def _from_mean_threshold(truth: Values) -> Redefinition:
    """The adjustment of the eigenvalues above their mean, and not above 1/Q."""
    problem, questions = truth.problem, truth.problem.variable_count
    whole_variables = questions - len(set(problem.counts.owners[problem.excluded]))
    mean = truth("total_inertia") / (len(problem.columns) - whole_variables)
    eigenvalues = np.linalg.eigvalsh(_residuals(truth("burt.table"), questions, truth))[::-1]
    roots = (eigenvalues - mean) * questions / (questions - 1)
    return Redefinition({each.path: each for each in _ADJUSTED}, _of_roots(roots, np.nan, truth))


def _without_diagonal(truth: Values) -> Redefinition:
    """The subset analysis of the Burt table without its diagonal, which has axes of its own."""
    problem, questions = truth.problem, truth.problem.variable_count
    table, masses = truth("burt.table"), truth("columns.masses")
    residuals = _residuals(table - np.diag(table.diagonal()), questions - 1, truth)
    roots, vectors = (each[..., ::-1] for each in np.linalg.eigh(residuals))
    owners = problem.counts.owners[problem.columns]
    between = np.where(owners[:, None] != owners, _residuals(table, questions, truth), 0)
    between[np.abs(between) <= _rounding(truth)] = 0
    inertias = (between**2).sum(axis=1) * questions / (questions - 1)
    values = _of_roots(roots, inertias.sum() or np.nan, truth)
    values["adjusted.total_inertia"] = np.array(inertias.sum())
    values["adjusted.squared_distances"] = inertias / masses
    eigenvalues = values["adjusted.eigenvalues"]

    def redefined(quantity: Quantity) -> Quantity:
        def tolerance(x: Floats, truth: TrueValues, allowed: ErrorBounds) -> Floats | float:
            assert quantity.tolerance
            groups = adjusted_groups(eigenvalues, allowed.tau)
            angles = np.array([group["tolerance"] for group in groups for _ in group["axes"]])
            own = replace(allowed, angles=with_axes(angles, len(allowed.angles), np.inf))
            return quantity.tolerance(x, truth, own)

        return replace(quantity, tolerance=tolerance)

    standard = vectors[:, : len(eigenvalues)] / np.sqrt(masses)[:, None]
    return Redefinition({each.path: redefined(each) for each in _ADJUSTED}, values, standard)


def adjusted_groups(eigenvalues: Floats, tau: float) -> list[AxisGroup]:
    """The groups of close adjusted axes, if those are axes of their own: C2 on √a, with 2τ."""
    return tolerances_of(np.sqrt(eigenvalues), 2 * tau)["groups"]


def _residuals(table: Floats, per_answer: int, truth: Values) -> Floats:
    """The residuals of the active block of a Burt table that counts an answer so many times."""
    expected = np.outer(truth("columns.masses"), truth("columns.masses"))
    return (table / truth("total") / per_answer - expected) / np.sqrt(expected)


def _rounding(truth: Values) -> float:
    """The size below which a residual or an eigenvalue of `_residuals` stands for 0."""
    return tau(*truth("burt.table").shape) / 25


def _of_roots(roots: Floats, total_inertia: float, truth: Values) -> dict[str, Floats]:
    """The adjusted eigenvalues and their shares, from every √a, the negative ones included."""
    eigenvalues = roots[roots > _rounding(truth)] ** 2
    return {
        "adjusted.eigenvalues": eigenvalues,
        "adjusted.benzecri_shares": eigenvalues / eigenvalues.sum(),
        "adjusted.greenacre_shares": eigenvalues / total_inertia,
    }


SAMPLING_WEIGHTS = Convention(
    "sampling-weights",
    "test values with the number of individuals N, not their weight W",
    _TEST_VALUES,
    lambda problem: bool((problem.counts.weights != 1).any()),
    _with_sampling_weights,
)
MEAN_THRESHOLD = Convention(
    "mean-threshold",
    "the adjustment starts from the mean eigenvalue, not from 1/Q",
    _ADJUSTED,
    lambda problem: not problem.is_all_active,
    _from_mean_threshold,
)
ADJUSTED_SUBSET = Convention(
    "adjusted-subset",
    "the adjusted values are those of the Burt table without its diagonal",
    _ADJUSTED,
    lambda problem: not problem.is_all_active,
    _without_diagonal,
)
CONVENTIONS = {each.name: each for each in (SAMPLING_WEIGHTS, MEAN_THRESHOLD, ADJUSTED_SUBSET)}


def convention_names(given: str | Iterable[str]) -> tuple[str, ...]:
    """The proper names of the conventions that a user gave.

    >>> convention_names(["Mean threshold", "burt_only"])
    ('mean-threshold',)
    """
    words = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    names = ["-".join(str(word).lower().replace("_", " ").split()) for word in words]
    for name in names:
        require_choice("a convention", name, [*CONVENTIONS, BURT_ONLY])
    if MEAN_THRESHOLD.name in names and ADJUSTED_SUBSET.name in names:
        raise InputError(
            f"the conventions {MEAN_THRESHOLD.name} and {ADJUSTED_SUBSET.name} each define the "
            "adjusted values, so give only one of them"
        )
    return tuple(name for name in CONVENTIONS if name in names)


def redefined_by(names: Iterable[str], truth: Values) -> Redefinition:
    """What the conventions of these names change in the true values of a problem."""
    found = Redefinition()
    for convention in _that_matter(names, truth.problem):
        own = convention.redefine(truth)
        found.quantities |= own.quantities
        found.values |= own.values
        if own.adjusted_axes is not None:
            found.adjusted_axes = own.adjusted_axes
    return found


def other_conventions(
    quantity: Quantity, problem: Problem, followed: tuple[str, ...]
) -> Iterator[tuple[Convention, tuple[str, ...]]]:
    """Each further convention that would change a quantity, with the names then to follow."""
    for convention in _that_matter(CONVENTIONS, problem):
        paths = [each.path for each in convention.quantities]
        if convention.name not in followed and quantity.path in paths:
            kept = (x for x in followed if CONVENTIONS[x].quantities is not convention.quantities)
            yield convention, (*kept, convention.name)


def _that_matter(names: Iterable[str], problem: Problem) -> list[Convention]:
    if not isinstance(problem, SurveyProblem):
        return []
    return [CONVENTIONS[name] for name in names if CONVENTIONS[name].matters_to(problem)]
