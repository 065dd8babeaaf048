"""One contender on one table, in a process of its own so that its memory can be measured.

Each takes a table and a number of axes (None for all), and returns the eigenvalues and the
principal coordinates of the rows and of the columns.
"""

import json
import pickle
import sys
import time
from pathlib import Path

import numpy as np


def refca(table, axes, backend):
    from refca import analyze

    result = analyze(table, backend=backend, axes=axes)
    return result.eigenvalues, result.rows.principal, result.columns.principal


def scikit_bio(table, axes):
    from skbio.stats.ordination import ca

    fit = ca(table, scaling=1)
    return fit.eigvals, fit.samples, fit.features * np.sqrt(fit.eigvals.to_numpy())


def prince(table, axes):
    from prince import CA

    fit = CA(n_components=axes or min(table.shape) - 1).fit(table)
    return fit.eigenvalues_, fit.row_coordinates(table), fit.column_coordinates(table)


def _residuals(table, number, sqrt):
    """In 50-digit numbers, with the square roots of the masses."""
    counts = np.frompyfunc(number, 1, 1)(table.to_numpy().astype(object))
    f = counts / counts.sum()
    r, c = (np.frompyfunc(sqrt, 1, 1)(f.sum(axis=k)) for k in (1, 0))
    return f / np.outer(r, c) - np.outer(r, c), r[:, None], c[:, None]


def mpmath(table, axes):
    from mpmath import mp

    mp.dps = 50
    residuals, r, c = _residuals(table, mp.mpf, mp.sqrt)
    u, sigma, vt = (np.array(x.tolist()) for x in mp.svd_r(mp.matrix(residuals.tolist())))
    return sigma[:, 0] ** 2, u * sigma.T / r, vt.T * sigma.T / c


def flint(table, axes, algorithm="approx"):
    """With "approx" it proves nothing. Its default, which is None, certifies simple eigenvalues."""
    from flint import acb_mat, arb, arb_mat, ctx

    ctx.dps = 50
    residuals, r, c = _residuals(table, arb, arb.sqrt)
    z = arb_mat(residuals.tolist())
    values, vectors = acb_mat(z.transpose() * z).eig(right=True, algorithm=algorithm)
    order = np.argsort([-float(value.real) for value in values])[: axes or -1]
    values, v = np.array([values[k].real for k in order]), np.array(vectors.real.tolist())[:, order]
    v /= np.sqrt((v * v).sum(axis=0))
    return values, np.array((z * arb_mat(v.tolist())).tolist()) / r, v * np.sqrt(values) / c


CONTENDERS = {
    "refca exact": lambda table, axes: refca(table, axes, "exact"),
    "refca float": lambda table, axes: refca(table, axes, "float"),
    "scikit-bio": scikit_bio,
    "prince": prince,
    "mpmath": mpmath,
    "python-flint approximate": flint,
    "python-flint certified": lambda table, axes: flint(table, axes, None),
}


def _text(value):
    if hasattr(value, "mid"):
        return value.mid().str(78, radius=False)
    return value.context.nstr(value, 78) if hasattr(value, "context") else str(value)


def _blas():
    from threadpoolctl import threadpool_info

    found = [each for each in threadpool_info() if each["user_api"] == "blas"]
    return f"{found[0]['internal_api']} {found[0]['version']}" if found else "none"


if __name__ == "__main__":
    name, folder, axes = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]) or None
    table = pickle.loads((folder / "table.pickle").read_bytes())
    times = []
    # The best of several runs, so that loading the library does not count.
    while sum(times) < 1.5 or (len(times) < 3 and sum(times) < 10):
        start = time.perf_counter()
        answer = CONTENDERS[name](table, axes)
        times.append(time.perf_counter() - start)
    shown = [_text(x) for part in answer for x in np.asarray(part)[..., :2].T.ravel()]
    uses_blas = name in ("refca float", "scikit-bio", "prince")
    print(json.dumps([min(times), _blas() if uses_blas else "none", shown]))
