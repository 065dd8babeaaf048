"""What the analysis of a survey adds, in the order of the spec, on exact numbers and intervals.

Given are the workings of four sets of columns: the active `categories`, the `excluded` ones, the
`supplementary` ones, and the `numbers`. So are the `problem`, the eigenvalues of all the axes as
`spectrum`, and the `CrossProduct` of the individuals as `product`. For each number with gaps,
`respondents` has the workings of the individuals who have it, measured from the first of them.
"""

from typing import Any

import numpy as np
from flint import fmpq

from refca.exact import formulas
from refca.exact.arithmetic import Negligible, Undecided, sqrt, square_root, without_negligible
from refca.exact.cross_product import CrossProduct
from refca.results.solution import Workings
from refca.tables.entries import Array
from refca.tables.indicator import Indicator, SurveyProblem


def questions(problem: SurveyProblem) -> fmpq:
    """Q, the number of active variables (M1)."""
    return fmpq(len(problem.counts.variables))


def weight(categories: Workings, questions: fmpq) -> Any:
    """W, the total weight of the individuals (M1)."""
    return categories("total") / questions


def _cosines(points: Workings, factor: Any) -> Array:
    """G/d times a factor. It is undefined at the centroid."""
    principal, distances = points("principal"), points("squared_distances")
    cosines, away = np.full(principal.shape, None), distances != 0
    cosines[away] = principal[away] * (factor / sqrt(distances[away]))[:, None]
    return cosines


def columns_test_values(categories: Workings, weight: Any) -> Array:
    """G·√(p(W − 1)/(1 − p)), where (1 − p)/p is d² (M3)."""
    if weight <= 1:
        return np.full(categories("principal").shape, None)
    return _cosines(categories, np.array(square_root(weight - 1), dtype=object))


def supplementary_columns_test_values(supplementary: Workings, weight: Any) -> Array:
    return columns_test_values(supplementary, weight)


def _eta2(answers: Indicator, *sets: tuple[Workings, Array]) -> Array:
    """Σ pG² over the categories of each variable, which come in sets with their positions."""
    first = sets[0][0]
    sums = np.full((len(answers.variables), len(first("eigenvalues"))), fmpq(0))
    for points, positions in sets:
        if len(positions):
            shares, standard = 1 / (1 + points("squared_distances")), points("enclosed_standard")
            np.add.at(sums, answers.owners[positions], shares[:, None] * standard * standard)
    is_tied = np.array(first("multiplicities"), dtype=int) > 1  # such zeros are not proven (A1)
    sums[:, is_tied] = without_negligible(sums[:, is_tied], first("negligible") ** 2)
    return np.asarray(sums * first("eigenvalues"))


def variables_eta2(problem: SurveyProblem, categories: Workings, excluded: Workings) -> Array:
    """η², over all the categories of a variable, excluded ones too (M3)."""
    return _eta2(problem.counts, (categories, problem.columns), (excluded, problem.excluded))


def supplementary_variables_eta2(problem: SurveyProblem, supplementary: Workings) -> Array:
    answers = problem.supplementary_answers
    return _eta2(answers, (supplementary, np.arange(answers.shape[1])))


def burt_table(product: CrossProduct, questions: fmpq) -> Any:
    """Σ w z z′. It is Q times P, since an individual's total is Q times its weight (M4)."""
    return product.uncentred * questions


def burt_eigenvalues(categories: Workings) -> Any:
    """λ² (M4)."""
    return categories("eigenvalues") ** 2


def burt_inertias(product: CrossProduct) -> Any:
    """The diagonal of A², which is that of M². The residuals of the Burt table are A (M11)."""
    return (product.centred * product.centred.T).sum(axis=1)


def burt_squared_distances(burt_inertias: Array, categories: Workings) -> Any:
    return burt_inertias / categories("masses")


def burt_total_inertia(burt_inertias: Array) -> Any:
    """Σλ², over all the axes (M4)."""
    return burt_inertias.sum()


def burt_inertia_shares(burt_eigenvalues: Array, burt_total_inertia: Any) -> Any:
    return formulas.inertia_shares(burt_eigenvalues, burt_total_inertia)


def burt_principal(categories: Workings) -> Any:
    """λΓ (M4)."""
    return categories("standard") * categories("eigenvalues")


def burt_cos2(burt_principal: Array, burt_squared_distances: Array) -> Any:
    return formulas.cos2(burt_principal, burt_squared_distances)


def _adjusted_roots(eigenvalues: Array, questions: fmpq) -> Array:
    """√a = Q/(Q − 1)·(λ − 1/Q), where λ > 1/Q. A λ that equals 1/Q is known as a fraction (M5)."""
    excesses = eigenvalues - 1 / questions
    if not all(excess > 0 or excess <= 0 for excess in excesses):
        raise Undecided  # an interval has 1/Q inside it
    above = [excess for excess in excesses if excess > 0]
    return np.asarray(np.array(above, dtype=object) * (questions / (questions - 1)))


def adjusted_eigenvalues(categories: Workings, questions: fmpq) -> Any:
    """a, on the axes that are kept (M5)."""
    return _adjusted_roots(categories("eigenvalues"), questions) ** 2


def adjusted_benzecri_shares(adjusted_eigenvalues: Array, spectrum: Array, questions: fmpq) -> Any:
    """a/Σa, which is exactly 1 for an only axis (M5)."""
    every = _adjusted_roots(spectrum, questions) ** 2
    return np.array([fmpq(1)]) if len(every) == 1 else adjusted_eigenvalues / every.sum()


def adjusted_total_inertia(problem: SurveyProblem, burt_total_inertia: Any, questions: fmpq) -> Any:
    """T = Q/(Q − 1)·(Σλ² − (J − Q)/Q²) (M5)."""
    if len(problem.excluded):
        return None
    within_variables = (len(problem.columns) - questions) / questions**2
    return questions / (questions - 1) * (burt_total_inertia - within_variables)


def adjusted_greenacre_shares(adjusted_eigenvalues: Array, adjusted_total_inertia: Any) -> Any:
    """a/T (M5)."""
    if adjusted_total_inertia is None:
        return np.full(len(adjusted_eigenvalues), None)
    return adjusted_eigenvalues / adjusted_total_inertia


def adjusted_principal(categories: Workings, questions: fmpq) -> Any:
    """Γ√a (M5)."""
    roots = _adjusted_roots(categories("eigenvalues"), questions)
    return categories("standard")[:, : len(roots)] * roots


def supplementary_numbers_correlations(
    numbers: Workings, respondents: dict[int, Workings]
) -> Array:
    """A number's correlation with an axis is the cosine of its column, over s (M6)."""
    correlations = _cosines(numbers, fmpq(1))
    for k, points in respondents.items():
        for axis, spread in enumerate(_spreads(points)):
            correlations[k, axis] = None if spread is None else correlations[k, axis] / spread
    return correlations


def _spreads(respondents: Workings) -> list[Any]:
    """s on each axis, or None where all the respondents have the same coordinate (M6)."""
    masses, spreads = respondents("masses"), list[Any]()
    for settled, differences in zip(
        respondents("standard").T, respondents("enclosed_standard").T, strict=True
    ):
        # Only an irrational tie has negligible values, which stand for its unproven zeros (A1).
        if all(type(each) is Negligible or each == 0 for each in settled):
            spreads.append(None)
            continue
        moment = (masses * differences).sum()
        square = (masses * differences * differences).sum() - moment * moment / masses.sum()
        if not square > 0:
            raise Undecided  # an interval has 0 inside it
        spreads.append(square_root(square))
    return spreads
