"""Where the literature has a second definition, a program may follow it (C11)."""

import numpy as np

from refca.checking.rule.reference import Reference
from refca.results.floats import with_axes
from refca.tables.entries import Array

WITHOUT_DIAGONAL = (
    "with excluded categories, it adjusts the Burt table without its diagonal, as mjca does, so "
    "its adjusted values are not judged"
)


def adjusts_without_diagonal(reference: Reference) -> bool:
    """Whether the reply's adjusted eigenvalues are those of that definition, and not of M5."""
    path = "adjusted.eigenvalues"
    if path not in reference.got or reference.problem.is_all_active:
        return False
    got, of_root = np.nan_to_num(reference.got[path]), 2 * reference.allowed.tau

    def fits(eigenvalues: Array) -> bool:
        right = with_axes(eigenvalues, len(got))
        tolerance = of_root * (2 * np.sqrt(right) + of_root) + reference.precision.last_digit(right)
        return bool((np.abs(got - right) <= tolerance).all())

    return not fits(reference(path)) and fits(_without_diagonal(reference))


def _without_diagonal(reference: Reference) -> Array:
    """The squares of the positive eigenvalues of that table's residuals, on the active block."""
    burt, masses = reference("burt.table"), reference("columns.masses")
    total = reference("total") * (len(reference.request["variables"]) - 1)
    expected = np.outer(masses, masses)
    residuals = ((burt - np.diag(burt.diagonal())) / total - expected) / np.sqrt(expected)
    return np.asarray(np.maximum(np.linalg.eigvalsh(residuals)[::-1], 0) ** 2)
