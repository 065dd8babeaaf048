"""The adapters of the Python packages. Each is called as its documentation shows."""

import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from refca.checking.adapters import PEERS
from refca.checking.running.serving import serve

Request = dict[str, Any]
Reply = dict[str, object]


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


# Simple CA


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
    reply: Reply = {
        "eigenvalues": fit.eigenvalues_,
        "total_inertia": fit.total_inertia_,
        "inertia_shares": fit.percentage_of_variance_ / 100,
    }
    # prince's methods take the table with the supplementary points in it.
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
        if count:  # the package refuses N=0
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
    return _fanalysis_reply(fit, rows.to_numpy())


# Multiple CA


def _survey_frames(request: Request) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The active individuals, and the supplementary ones.

    Each answer becomes a code that sorts as `categories` does, a missing one too.
    """
    if request["weights"] or request["excluded"]:
        raise NotImplementedError("it has no weights, and no specific analysis")
    codes = {(name, answer): f"c{j:04}" for j, (name, answer) in enumerate(request["categories"])}
    names = request["variables"]

    def frame(records: list[list[str | None]]) -> pd.DataFrame:
        coded = [[codes.get(x, "unseen") for x in zip(names, r, strict=True)] for r in records]
        return pd.DataFrame(coded, columns=[f"v{q:04}" for q in range(len(names))], dtype=object)

    return frame(request["records"]), frame(request["supplementary_records"])


def prince_multiple(request: Request, engine: str = "sklearn") -> Reply:
    from prince import MCA

    answers, extra = _survey_frames(request)
    fit, benzecri, greenacre = (
        # The default engine is random, and a verdict must be repeatable.
        MCA(request["axes"], engine=engine, correction=correction, random_state=0).fit(answers)
        for correction in (None, "benzecri", "greenacre")
    )
    # A corrected fit has contributions only on adjusted axes. They are taken where it has all.
    of_columns = benzecri if (benzecri.eigenvalues_ > 0).all() else fit
    reply: Reply = {
        "eigenvalues": fit.eigenvalues_,
        "total_inertia": fit.total_inertia_,
        "inertia_shares": fit.percentage_of_variance_ / 100,
        "rows": {
            "principal": fit.row_coordinates(answers),
            "contributions": fit.row_contributions_,
            "cos2": fit.row_cosine_similarities(answers),
        },
        "columns": {
            "principal": fit.column_coordinates(answers),
            "contributions": of_columns.column_contributions_,
            "cos2": fit.column_cosine_similarities(answers),
        },
        "adjusted": {
            "eigenvalues": benzecri.eigenvalues_,
            "benzecri_shares": benzecri.percentage_of_variance_ / 100,
            "greenacre_shares": greenacre.percentage_of_variance_ / 100,
        },
    }
    if len(extra):
        reply["supplementary_rows"] = {"principal": fit.transform(extra)}
    return reply


def mca_multiple(request: Request) -> Reply:
    from mca import MCA, dummy

    answers, extra = _survey_frames(request)
    fit, adjusted = (MCA(answers, cols=list(answers), benzecri=each) for each in (False, True))
    count = min(request["axes"], int(fit.rank))
    reply: Reply = {"eigenvalues": fit.L, "inertia_shares": fit.expl_var(greenacre=False)}
    names = {"principal": "fs", "contributions": "cont", "cos2": "cos"}
    for side, letter in ("rows", "r"), ("columns", "c"):
        reply[side] = {
            name: getattr(fit, f"{own}_{letter}")(N=count) for name, own in names.items()
        }
    reply["adjusted"] = {
        "eigenvalues": adjusted.L,
        "benzecri_shares": adjusted.expl_var(greenacre=False),
        "greenacre_shares": adjusted.expl_var(),
        "principal": -adjusted.fs_c(N=count),  # this fit has the other sign, on both sides
    }
    if len(extra):
        indicator = dummy(extra).reindex(columns=dummy(answers).columns, fill_value=0)
        reply["supplementary_rows"] = {"principal": fit.fs_r_sup(indicator.astype(int), N=count)}
    return reply


def fanalysis_multiple(request: Request) -> Reply:
    from fanalysis.mca import MCA

    answers, extra = (np.asarray(frame, dtype=str) for frame in _survey_frames(request))
    fit = MCA(n_components=request["axes"]).fit(answers)
    return _fanalysis_reply(fit, extra)


def _fanalysis_reply(fit: Any, supplementary_rows: NDArray[np.generic]) -> Reply:
    """The reply from a fit of fanalysis, which has the same attributes for CA and for MCA."""
    reply: Reply = {"eigenvalues": fit.eig_[0], "inertia_shares": fit.eig_[1] / 100}
    for side, own in ("rows", "row"), ("columns", "col"):
        reply[side] = {
            "principal": getattr(fit, f"{own}_coord_"),
            "contributions": getattr(fit, f"{own}_contrib_") / 100,
            "cos2": getattr(fit, f"{own}_cos2_"),
        }
    if supplementary_rows.size:
        reply["supplementary_rows"] = {"principal": fit.transform(supplementary_rows)}
    return reply


# For each package, its adapter for each method that it has.
ADAPTERS: dict[str, dict[str, Callable[[Request], Reply]]] = {
    "refca": {"simple": refca, "subset": refca, "multiple": refca},
    "prince": {"simple": prince, "multiple": prince_multiple},
    "prince-scipy": {
        "simple": partial(prince, engine="scipy"),
        "multiple": partial(prince_multiple, engine="scipy"),
    },
    "scikit-bio": {"simple": scikit_bio},
    "mca": {"simple": mca, "multiple": mca_multiple},
    "fanalysis": {"simple": fanalysis, "multiple": fanalysis_multiple},
}


def by_method(name: str, request: Request) -> Reply:
    """A package's reply to a request, from its adapter for the request's method."""
    method = request.get("method", "simple")
    if method not in ADAPTERS[name]:
        raise NotImplementedError(f"it has no {method} correspondence analysis")
    return ADAPTERS[name][method](request)


if __name__ == "__main__":
    peer = PEERS[sys.argv[1]]
    __import__(peer.module)  # so that a package that cannot load is not taken to refuse tables
    serve(partial(by_method, sys.argv[1]), name=peer.package, version=version(peer.package))
