"""The adapters of the Python packages for multiple CA. Each is called as its docs show."""

from typing import Any

import numpy as np
import pandas as pd

Request = dict[str, Any]
Reply = dict[str, Any]


def _frames(request: Request) -> tuple[pd.DataFrame, pd.DataFrame]:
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


def prince(request: Request, engine: str = "sklearn") -> Reply:
    from prince import MCA

    answers, extra = _frames(request)
    fit, benzecri, greenacre = (
        # The default engine is random, and a verdict must be repeatable.
        MCA(request["axes"], engine=engine, correction=correction, random_state=0).fit(answers)
        for correction in (None, "benzecri", "greenacre")
    )
    # A corrected fit has contributions only on adjusted axes. They are taken where it has all.
    of_columns = benzecri if (benzecri.eigenvalues_ > 0).all() else fit
    reply = {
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


def mca(request: Request) -> Reply:
    from mca import MCA, dummy

    answers, extra = _frames(request)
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


def fanalysis(request: Request) -> Reply:
    from fanalysis.mca import MCA

    answers, extra = (np.asarray(frame, dtype=str) for frame in _frames(request))
    fit = MCA(n_components=request["axes"]).fit(answers)
    return fanalysis_reply(fit, extra)


def fanalysis_reply(fit: Any, supplementary_rows: Any) -> Reply:
    """It has the same results for a table and for a survey."""
    reply = {"eigenvalues": fit.eig_[0], "inertia_shares": fit.eig_[1] / 100}
    for side, own in ("rows", "row"), ("columns", "col"):
        reply[side] = {
            "principal": getattr(fit, f"{own}_coord_"),
            "contributions": getattr(fit, f"{own}_contrib_") / 100,
            "cos2": getattr(fit, f"{own}_cos2_"),
        }
    if supplementary_rows.size:
        reply["supplementary_rows"] = {"principal": fit.transform(supplementary_rows)}
    return reply
