"""Correct digits in the first two axes, against a computation that is none of the contenders'."""

from decimal import Decimal, localcontext

import numpy as np


def true_axes(table, digits):
    """λ₁, λ₂, and the two axes of the rows and of the columns, as Decimal.

    Newton's method from a float64 start, with residuals in `digits` digits. Each step gains
    about ten.
    """
    with localcontext(prec=digits):
        counts = np.frompyfunc(lambda x: Decimal(str(x)), 1, 1)(table.astype(object))
        r, c, total = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
        roots = np.sqrt(c)
        z = (table - np.outer(r.astype(float), c.astype(float)) / float(total)) / np.outer(
            np.sqrt(r).astype(float), roots.astype(float)
        )
        values, vectors = np.linalg.eigh(z.T @ z)
        eigenvalues, rows, columns = [], [], []
        for k in -1, -2:
            gaps = np.where(values == values[k], np.inf, values - values[k])
            v = np.array(list(map(Decimal, vectors[:, k])))
            for _ in range(digits // 10):
                v /= (v @ v).sqrt()
                standard = v / roots * total.sqrt()
                principal = counts @ standard / r - c @ standard / total
                value = r @ principal**2 / total
                residual = principal @ counts / roots / total.sqrt() - value * v
                v -= list(map(Decimal, vectors @ (residual.astype(float) @ vectors / gaps)))
            eigenvalues.append([value])
            rows.append(principal)
            columns.append(standard * value.sqrt())
    return [np.array(each) for each in (*eigenvalues, *rows, *columns)]


def correct_digits(shown, truth):
    """The fewest, each relative to the largest on its axis, with the better sign."""
    with localcontext(prec=80):
        got = np.split(np.array(list(map(Decimal, shown))), np.cumsum([len(t) for t in truth])[:-1])
        errors = [
            min(abs(g - t).max(), abs(g + t).max()) / abs(t).max()
            for g, t in zip(got, truth, strict=True)
        ]
        return float(-max(errors).log10())
