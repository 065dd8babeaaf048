"""The sign rule, which also picks the basis of a tie (D12)."""

from flint import arb, fmpq

from refca.exact.arithmetic import Undecided, as_array, as_matrix
from refca.tables.entries import Array


def sign_rule(
    rows: Array, masses: Array, covariances: Array, row_count: int
) -> tuple[Array, list[arb | fmpq]] | None:
    """The combinations of an eigenspace's basis that are its axes, and the variance of each.

    Each axis points at the first row that contributes over 1/(πn) to what is left of the space.
    `rows` are the values of the first rows on the basis. If they are too few, this returns None.
    """
    threshold = 1 / (arb.pi() * row_count)
    try:
        left = as_matrix(covariances).inv()  # the projector on what is left
    except ZeroDivisionError:
        raise Undecided from None
    directions, variances = [], []
    for row, mass in zip(rows, masses, strict=True):
        point = type(left)([row.tolist()])
        direction = left * point.transpose()
        variance = (point * direction)[0, 0]
        if mass * variance > threshold:
            directions.append(direction.entries())
            variances.append(variance)
            if len(directions) == len(covariances):
                return as_array(type(left)(directions)).T, variances
            left -= direction * direction.transpose() / variance
        elif not mass * variance < threshold:
            raise Undecided
    return None
