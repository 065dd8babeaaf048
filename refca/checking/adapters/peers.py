"""The adapters of the Python packages. Each is called as its documentation shows.

Those for multiple CA are in `survey_peers.py`.
"""

import sys
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from refca.checking.adapters import PEERS, survey_peers
from refca.checking.running.serving import serve

Request = dict[str, Any]
Reply = dict[str, Any]


def _frames(request: Request) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The table, and the supplementary rows and columns as they would stand beside it."""
    table = np.array(request["table"])  # whole numbers stay integers, as they would for a user
    table = table.astype(float) if table.dtype == object else table
    n, p = table.shape
    rows = np.reshape(request["supplementary_rows"], (-1, p))
    columns = np.reshape(request["supplementary_columns"], (-1, n)).T
    extra = (
        pd.DataFrame(rows).add_prefix("s", axis=0),
        pd.DataFrame(columns).add_prefix("s", axis=1),
    )
    return pd.DataFrame(table), *extra


def refca(request: Request) -> Reply:
    from refca.analysis import solve
    from refca.checking.suite.requests import data_of
    from refca.results.paths import nested, reported

    data = data_of(request)
    result = solve(data.problem, backend="float", axes=request["axes"])
    return nested({quantity.path: quantity.of(result) for quantity in reported(result)})


def prince(request: Request, engine: str = "sklearn") -> Reply:
    from prince import CA

    table, rows, columns = _frames(request)
    np.random.seed(0)  # the default engine is random, and a verdict must be repeatable
    fit = CA(n_components=request["axes"], engine=engine).fit(table)
    reply = {
        "eigenvalues": fit.eigenvalues_,
        "total_inertia": fit.total_inertia_,
        "inertia_shares": fit.percentage_of_variance_ / 100,
    }
    # Its methods take the table with the supplementary points in it.
    for side, index, extra in ("row", 0, rows), ("column", 1, columns):
        whole = pd.concat([table, extra], axis=1 if index else 0) if extra.size else table
        count = table.shape[index]
        principal = getattr(fit, f"{side}_coordinates")(whole).to_numpy()
        cos2 = getattr(fit, f"{side}_cosine_similarities")(whole).loc[whole.axes[index]].to_numpy()
        reply[f"supplementary_{side}s"] = {"principal": principal[count:], "cos2": cos2[count:]}
        reply[f"{side}s"] = {
            "principal": principal[:count],
            "cos2": cos2[:count],
            "contributions": getattr(fit, f"{side}_contributions_"),
        }
    return reply


def scikit_bio(request: Request) -> Reply:
    from skbio.stats.ordination import ca

    first, second = (ca(_frames(request)[0], scaling=scaling) for scaling in (1, 2))
    return {
        "eigenvalues": first.eigvals,
        "inertia_shares": first.proportion_explained,
        "rows": {"principal": first.samples, "standard": second.samples},
        "columns": {"principal": second.features, "standard": first.features},
    }


def mca(request: Request) -> Reply:
    from mca import MCA

    table, rows, columns = _frames(request)
    fit = MCA(table, benzecri=False)
    count = min(request["axes"], int(fit.rank))
    reply: Reply = {"eigenvalues": fit.L}
    for side, letter, extra in ("rows", "r", rows), ("columns", "c", columns):
        if count:  # it takes no N of 0
            names = {"principal": "fs", "contributions": "cont", "cos2": "cos"}
            reply[side] = {
                name: getattr(fit, f"{own}_{letter}")(N=count) for name, own in names.items()
            }
            if extra.size:
                place = getattr(fit, f"fs_{letter}_sup")
                reply[f"supplementary_{side}"] = {"principal": place(extra, N=count)}
    return reply


def fanalysis(request: Request) -> Reply:
    from fanalysis.ca import CA

    table, rows, _ = (frame.astype(float) for frame in _frames(request))  # as its docs ask
    fit = CA(n_components=request["axes"]).fit(table.to_numpy())
    return survey_peers.fanalysis_reply(fit, rows.to_numpy())


# For each package, by method.
ADAPTERS: dict[str, dict[str, Any]] = {
    "refca": {"simple": refca, "subset": refca, "multiple": refca},
    "prince": {"simple": prince, "multiple": survey_peers.prince},
    "prince-scipy": {
        "simple": partial(prince, engine="scipy"),
        "multiple": partial(survey_peers.prince, engine="scipy"),
    },
    "scikit-bio": {"simple": scikit_bio},
    "mca": {"simple": mca, "multiple": survey_peers.mca},
    "fanalysis": {"simple": fanalysis, "multiple": survey_peers.fanalysis},
}


def by_method(name: str, request: Request) -> Any:
    method = request.get("method", "simple")
    if method not in ADAPTERS[name]:
        raise NotImplementedError(f"it has no {method} correspondence analysis")
    return ADAPTERS[name][method](request)


if __name__ == "__main__":
    peer = PEERS[sys.argv[1]]
    __import__(peer.module)  # so that a package that cannot load is not taken to refuse tables
    serve(partial(by_method, sys.argv[1]), name=peer.package, version=version(peer.package))
