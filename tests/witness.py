"""The third witness: the textbook formulas and a plain mpmath SVD, with nothing from refca."""

from fractions import Fraction

import numpy as np
from mpmath import MPContext


def context(digits):
    mp = MPContext()
    mp.dps = digits
    return mp


def real(mp, values):
    return np.frompyfunc(mp.convert, 1, 1)(np.asarray(values, dtype=object))


def svd(mp, matrix):
    try:
        return mp.svd_r(matrix)
    except RuntimeError:  # on a rare exact tie, its iteration cycles until the rounding changes
        with mp.extradps(10):
            return mp.svd_r(matrix)


def textbook(mp, table):
    """The singular values, and the principal coordinates of the rows and of the columns."""
    counts = real(mp, [[Fraction(str(entry)) for entry in row] for row in table])
    frequencies = counts / counts.sum()
    r, c = frequencies.sum(axis=1), frequencies.sum(axis=0)
    residuals = (frequencies - np.outer(r, c)) / np.outer(r, c) ** 0.5
    left, values, right = svd(mp, mp.matrix(residuals.tolist()))
    sigma = np.array(list(values), dtype=object)
    rows = np.array(left.tolist(), dtype=object) * sigma / r[:, None] ** 0.5
    columns = np.array(right.T.tolist(), dtype=object) * sigma / c[:, None] ** 0.5
    return sigma, rows, columns
