"""From eigenspaces to axes: the sign rule, which also picks the basis of a tie (D12)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from refca.entries import Array
from refca.exact.profiles import Profiles, as_array
from refca.exact.roots import Root
from refca.exact.spectrum import Spectrum

Matrix = Any  # fmpq_mat on an axis with a rational eigenvalue, arb_mat on any other


class _Undecided(Exception):
    """The balls are too wide to apply the sign rule."""


@dataclass(frozen=True)
class Scores:
    """One side's coordinates with each axis at a scale of its own, which needs no square root."""

    values: Array  # point by axis
    variances: Array  # the weighted variance of the values on each axis


@dataclass(frozen=True)
class Axes:
    """The rows' values are the centred row profiles times the columns' values (T6)."""

    eigenvalues: Array
    rows: Scores
    columns: Scores


def project(points: Profiles, values: Array) -> Array:
    """The centred profiles times `values`. A rational column stays rational."""
    projected = np.empty((len(points.totals), values.shape[1]), dtype=object)
    rational = np.array([isinstance(value, fmpq) for value in values[0]], dtype=bool)
    for kind, chosen in (fmpq_mat, rational), (arb_mat, ~rational):
        if chosen.any() and len(projected):
            product = kind(points.deviation_matrix) * kind(values[:, chosen].tolist())
            projected[:, chosen] = as_array(product)
    return np.asarray(projected / (points.total * points.totals)[:, None])


def find_axes(spectrum: Spectrum, rows: Profiles, columns: Profiles, count: int) -> Axes:
    """The first `count` axes, at the working precision or more."""
    roots = leading(spectrum.roots, count)
    precision = ctx.prec
    while True:
        try:
            with ctx.workprec(precision):
                return _find_axes(spectrum, roots, rows, columns, count)
        except _Undecided:
            precision *= 2


def leading(roots: list[Root], count: int) -> list[Root]:
    """The distinct eigenvalues of the first `count` axes."""
    before = np.cumsum([0] + [root.multiplicity for root in roots])
    return [root for root, axes in zip(roots, before, strict=False) if axes < count]


def _find_axes(
    spectrum: Spectrum, roots: list[Root], rows: Profiles, columns: Profiles, count: int
) -> Axes:
    irrational = iter(spectrum.irrational_eigenspaces([r for r in roots if not r.is_rational]))
    bases = [
        as_array(
            spectrum.rational_eigenspace(root.value()) if root.is_rational else next(irrational)
        )
        for root in roots
    ]
    found = np.hstack([np.empty((spectrum.size, 0), dtype=object), *bases])
    x = found if spectrum.rows is rows else project(columns, found)
    y = project(rows, x)

    eigenvalues = [root.value() for root in roots for _ in range(root.multiplicity)]
    variances: list[Any] = []
    for root in roots:
        tie = slice(len(variances), len(variances) + root.multiplicity)
        kind: Matrix = fmpq_mat if root.is_rational else arb_mat
        basis = kind(x[:, tie].tolist())
        # The rows' values have λ times the covariances of the columns' (T7).
        weighted = kind((x[:, tie] * columns.masses[:, None]).T.tolist())
        turn, more = _sign_rule(y[:, tie], rows.masses, weighted * basis * root.value())
        x[:, tie], y[:, tie] = as_array(basis * turn), as_array(kind(y[:, tie].tolist()) * turn)
        variances += more

    lambdas, spread = (np.array(each[:count], dtype=object) for each in (eigenvalues, variances))
    return Axes(lambdas, Scores(y[:, :count], spread), Scores(x[:, :count], spread / lambdas))


def _sign_rule(values: Array, masses: Array, covariances: Matrix) -> tuple[Matrix, list[Any]]:
    """The combinations of an eigenspace's basis that are its axes, and the variance of each.

    Each axis points at the first row that contributes over 1/(πn) to what is left of the space.
    """
    kind, size = type(covariances), covariances.nrows()
    threshold = 1 / (arb.pi() * len(masses))
    try:
        left = covariances.inv()
    except ZeroDivisionError:
        raise _Undecided from None
    directions, variances = [], []
    for row, mass in zip(values, masses, strict=True):
        point = kind([row.tolist()])
        direction = left * point.transpose()
        variance = (point * direction)[0, 0]
        if mass * variance > threshold:
            directions.append(direction.entries())
            variances.append(variance)
            if len(directions) == size:
                return kind(directions).transpose(), variances
            left -= direction * direction.transpose() / variance
        elif not mass * variance < threshold:
            break
    raise _Undecided
