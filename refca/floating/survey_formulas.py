"""What the analysis of a survey adds, in the order of the spec, in float64.

Given are the workings of four sets of columns: the active `categories`, the `excluded` ones, the
`supplementary` ones, and the `numbers`. So are the `problem`, the eigenvalues of all the axes as
`spectrum`, the `rounding` that each may have, and A = ZᵀZ as `product`. A number with gaps needs
the workings of the `individuals` too, and the `angles` by which rounding may have turned the axes.
"""

import numpy as np

from refca.floating import formulas
from refca.results.solution import Workings
from refca.tables.entries import Array
from refca.tables.indicator import IncompleteNumber, Indicator, SurveyProblem


def questions(problem: SurveyProblem) -> int:
    """Q, the number of active variables (M1)."""
    return len(problem.counts.variables)


def weight(categories: Workings, questions: int) -> float:
    """W, the total weight of the individuals (M1)."""
    return float(categories("total") / questions)


def _cosines(points: Workings) -> Array:
    """G/d, which is undefined at the centroid."""
    distances = np.sqrt(points("squared_distances"))[:, None]
    return np.asarray(points("principal") / np.where(distances > 0, distances, np.nan))


def columns_test_values(categories: Workings, weight: float) -> Array:
    """G·√(p(W − 1)/(1 − p)), where (1 − p)/p is d² (M3)."""
    return np.asarray(_cosines(categories) * np.sqrt(weight - 1 if weight > 1 else np.nan))


def supplementary_columns_test_values(supplementary: Workings, weight: float) -> Array:
    return columns_test_values(supplementary, weight)


def _eta2(answers: Indicator, *sets: tuple[Workings, Array]) -> Array:
    """Σ pG² over the categories of each variable, which come in sets with their positions."""
    sums = np.zeros((len(answers.variables), len(sets[0][0]("eigenvalues"))))
    for points, positions in sets:
        if not len(positions):
            continue
        shares = 1 / (1 + points("squared_distances"))  # p
        np.add.at(sums, answers.owners[positions], shares[:, None] * points("principal") ** 2)
    return np.asarray(np.minimum(sums, 1))


def variables_eta2(problem: SurveyProblem, categories: Workings, excluded: Workings) -> Array:
    """η², over all the categories of a variable, excluded ones too (M3)."""
    return _eta2(problem.counts, (categories, problem.columns), (excluded, problem.excluded))


def supplementary_variables_eta2(problem: SurveyProblem, supplementary: Workings) -> Array:
    answers = problem.supplementary_answers
    return _eta2(answers, (supplementary, np.arange(answers.shape[1])))


def burt_table(problem: SurveyProblem) -> Array:
    """Σ w z z′, on the active categories (M4)."""
    from refca.floating.indicator import Bundles

    return np.asarray(Bundles(problem.counts).burt[np.ix_(problem.columns, problem.columns)])


def burt_eigenvalues(categories: Workings) -> Array:
    """λ² (M4)."""
    return np.asarray(categories("eigenvalues") ** 2)


def burt_squared_distances(product: Array, categories: Workings) -> Array:
    """The residuals of the Burt table are A (M11)."""
    return np.asarray((product**2).sum(axis=1) / categories("masses"))


def burt_total_inertia(product: Array) -> float:
    """Σλ², over all the axes (M4)."""
    return float((product**2).sum())


def burt_inertia_shares(burt_eigenvalues: Array, burt_total_inertia: float) -> Array:
    return formulas.inertia_shares(burt_eigenvalues, burt_total_inertia)


def burt_principal(categories: Workings) -> Array:
    """λΓ (M4)."""
    return np.asarray(categories("standard") * categories("eigenvalues"))


def burt_cos2(burt_principal: Array, burt_squared_distances: Array) -> Array:
    return formulas.cos2(burt_principal, burt_squared_distances)


def adjusted_roots(spectrum: Array, questions: int, rounding: float) -> Array:
    """√a = Q/(Q − 1)·(λ − 1/Q), on all the axes where λ exceeds 1/Q by more than rounding (M5)."""
    excesses = spectrum - 1 / questions
    return np.asarray(excesses[excesses > rounding] * questions / (questions - 1))


def adjusted_eigenvalues(adjusted_roots: Array, categories: Workings) -> Array:
    """a, on the axes that are kept (M5)."""
    return adjusted_roots[: len(categories("eigenvalues"))] ** 2


def adjusted_benzecri_shares(adjusted_eigenvalues: Array, adjusted_roots: Array) -> Array:
    """a/Σa (M5)."""
    return np.asarray(adjusted_eigenvalues / (adjusted_roots**2).sum())


def adjusted_total_inertia(problem: SurveyProblem, product: Array, questions: int) -> float:
    """T. The blocks of A within one variable hold the (J − Q)/Q² that M5 takes from Σλ²."""
    if len(problem.excluded):
        return np.nan
    owners = problem.counts.owners
    return float((product[owners[:, None] != owners] ** 2).sum() * questions / (questions - 1))


def adjusted_greenacre_shares(adjusted_eigenvalues: Array, adjusted_total_inertia: float) -> Array:
    """a/T (M5)."""
    return formulas.inertia_shares(adjusted_eigenvalues, adjusted_total_inertia)


def adjusted_principal(adjusted_eigenvalues: Array, categories: Workings) -> Array:
    """Γ√a (M5)."""
    standard = categories("standard")[:, : len(adjusted_eigenvalues)]
    return np.asarray(standard * np.sqrt(adjusted_eigenvalues))


def supplementary_numbers_correlations(
    problem: SurveyProblem, numbers: Workings, individuals: Workings, angles: Array
) -> Array:
    """A number's correlation with an axis is the cosine of its column, if it has no gap (M6)."""
    correlations = _cosines(numbers)
    for k, number in problem.incomplete_numbers.items():
        correlations[k] = _over_respondents(number, individuals, angles)
    return np.asarray(np.clip(correlations, -1, 1))


def _over_respondents(number: IncompleteNumber, individuals: Workings, angles: Array) -> Array:
    """Pearson's correlations over the respondents, or NaN where rounding alone could make s (M6).

    The cosine over s would lose digits where the respondents are a small part of the weight.
    """
    masses = individuals("masses")[number.respondents]
    shares = masses / masses.sum()
    # An origin near the mean is taken in whole numbers, so that nothing cancels after rounding.
    whole = number.values - number.values[masses.argmax()]
    x = (whole / np.abs(whole).max()).astype(float)
    phi = individuals("standard")[number.respondents]
    x, phi = x - shares @ x, phi - shares @ phi
    deviations = np.sqrt(shares @ phi**2)
    deviations[deviations * np.sqrt(masses.sum()) <= angles] = np.nan
    return np.asarray((shares * x) @ phi / np.sqrt(shares @ x**2) / deviations)
