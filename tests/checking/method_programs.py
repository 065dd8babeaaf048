"""Programs for multiple and subset CA as other people write them: right, or with one fault each.

Nothing here comes from refca.
"""

import numpy as np

from tests.checking.programs import PASSES, mixing, sketched


def dummies(records, variables, categories):
    chosen = [[record[variables.index(v)] == c for v, c in categories] for record in records]
    return np.array(chosen, dtype=float).reshape(len(records), len(categories))


def axes_of(residuals, solver):
    """The eigenvalues, and the right singular vectors."""
    size = min(residuals.shape)
    if solver in PASSES:
        return axes_of(sketched(residuals, 12, PASSES[solver]), "svd")
    if solver == "svd":
        _, sigma, vt = np.linalg.svd(residuals, full_matrices=False)
        return sigma**2, vt.T
    if solver == "dual":
        values, u = np.linalg.eigh(residuals @ residuals.T)
        values, v = values[::-1][:size].clip(0), residuals.T @ u[:, ::-1][:, :size]
        return values, v / np.sqrt(np.where(values > 1e-13, values, np.inf))
    values, v = np.linalg.eigh(residuals.T @ residuals)
    return values[::-1][:size].clip(0), v[:, ::-1][:, :size]


def cloud(principal, sigma, distances, masses=None):
    points = {"principal": principal, "standard": principal / sigma}
    points |= {"symmetrical": principal / sigma**0.5, "squared_distances": distances}
    points["cos2"] = principal**2 / distances[:, None]
    if masses is not None:
        points |= {"masses": masses, "inertias": masses * distances}
        points["contributions"] = masses[:, None] * points["standard"] ** 2
        points["contribution_coordinates"] = masses[:, None] ** 0.5 * points["standard"]
    return points


def mca(request, fault=None, solver="svd", null_axes=False, turn=False, margin=0, further=True):
    """An axis is adjusted if λ − 1/Q exceeds the margin."""
    names, records = request["variables"], request["records"]
    active, excluded = request["categories"], request["excluded"]
    every, size = active + excluded, len(active)
    given = np.array(request["weights"] or [1] * len(records), dtype=float)
    z, q = dummies(records, names, every), len(names)
    if given.min() < 0:
        raise ValueError("a negative weight")
    if fault in ("joined by _", "joined by ."):
        joined = np.array([f"{name}{fault[-1]}{answer}" for name, answer in every])
        z = z @ (joined[:, None] == joined)
    if fault == "null weight refused" and not given.all():
        raise ValueError("a weight is 0")
    if fault == "constant refused" and z.all(axis=0).any():
        raise ValueError("a variable is constant")
    if fault == "shared names":
        z = np.array([[c in record for _, c in every] for record in records], dtype=float)
    if fault in ("missing is passive", "excluded by name"):
        unwanted = [None] if fault == "missing is passive" else [c for _, c in excluded]
        z[:, :size] = np.where([c in unwanted for _, c in active], 1e-9, z[:, :size])
    if fault == "NA is missing":
        z = dummies([[None if x == "NA" else x for x in r] for r in records], names, every)
        z = z + 1e-9 * ~z.any(axis=0)
    if fault in ("lower case", "stripped"):
        tidy = {"lower case": str.lower, "stripped": str.strip}[fault]
        tidied = [[x and tidy(x) for x in record] for record in records]
        z = dummies(tidied, names, [[name, c and tidy(c)] for name, c in every])
    if fault == "weights under 1 refused" and given.sum() < 1:
        raise ValueError("math domain error")
    w = {"no weights": np.sign(given), "whole weights": np.ceil(given)}.get(fault, given)
    r = w / w.sum()

    def weights(quantity):
        """Each individual's share, in one quantity."""
        return np.sign(w) / np.sign(w).sum() if fault == f"no weights in {quantity}" else r

    p = r @ z
    c, profiles = p[:size] / q, z[:, :size] / q
    if fault == "columns dropped" and excluded:
        answered = z[:, :size].sum(axis=1)
        r, c = r * answered / (r @ answered), p[:size] / p[:size].sum()
        profiles = z[:, :size] / answered.clip(1)[:, None]
    residuals = np.sqrt(r)[:, None] * (profiles - c) / np.sqrt(c)
    table = (z.T * weights("the Burt table") * w.sum() @ z)[:size, :size]
    if fault == "single bytes" and not request["weights"]:
        table = (z.T.astype(np.uint8) @ z.astype(np.uint8))[:size, :size].astype(float)
    burt = (table / (q**2 * w.sum()) - np.outer(c, c)) / np.sqrt(np.outer(c, c))
    if solver == "burt":
        spectrum, v = np.linalg.eigh(burt)
        spectrum, v = spectrum[::-1].clip(0), v[:, ::-1]
    else:
        spectrum, v = axes_of(residuals, solver)
    rank = int(np.sum(spectrum > 4e-14))
    count = request["axes"] if null_axes else min(request["axes"], rank)
    count = min(count, size - q) if fault == "J − Q axes" else count
    v = v @ mixing(spectrum) if turn else v
    values, gamma = spectrum[:count], v[:, :count] / np.sqrt(c)[:, None]
    sigma = np.sqrt(values)

    def individuals(profiles, masses=None):
        is_centred = fault != "uncentred" and (excluded or solver != "burt" or null_axes)
        distances = ((profiles - c) ** 2 / c).sum(axis=1)
        return cloud((profiles - c * bool(is_centred)) @ gamma, sigma, distances, masses)

    rows = individuals(profiles, weights("the contributions"))
    phi = rows["standard"]
    total = {"W for W − 1": w.sum() + 1, "N for W": np.count_nonzero(w)}.get(fault, w.sum())

    def categories(z, r, principal=None, masses=None):
        p = r @ z
        principal = (z.T * r) @ phi / p[:, None] if principal is None else principal
        points = cloud(principal, sigma, 1 / p - 1, masses)
        return points | {"test_values": principal * np.sqrt(p * (total - 1) / (1 - p))[:, None]}

    def eta2(z, r):
        return (((z.T * r) @ phi) ** 2 / (r @ z)[:, None]).sum(axis=0)

    counted = active if fault == "η² without excluded" else every
    by_variable = [dummies(records, names, [x for x in counted if x[0] == name]) for name in names]
    if fault == "variables by prefix":
        by_variable = [z[:, [owner.startswith(name) for owner, _ in every]] for name in names]
    inertia, squares = (residuals**2).sum(), (spectrum**2).sum()
    burt_distances = (burt**2).sum(axis=1) / c
    reply = {
        "total": q * w.sum(),
        "total_inertia": size / q - 1 if fault == "J/Q − 1" else inertia,
        "rank": rank,
        "eigenvalues": values,
        "singular_values": sigma,
        "inertia_shares": values / inertia,
        "rows": rows,
        "columns": categories(z[:, :size], r, gamma * sigma, c) | {"standard": gamma},
        "variables": {"eta2": np.array([eta2(each, weights("η²")) for each in by_variable])},
        "burt": {
            "table": table,
            "total_inertia": squares,
            "eigenvalues": values**2,
            "inertia_shares": values**2 / squares,
            "inertias": burt_distances * c,
            "squared_distances": burt_distances,
            "principal": gamma * values,
            "cos2": (gamma * values) ** 2 / burt_distances[:, None],
        },
    }

    k = {
        "Q with supplementary": q + len(request.get("supplementary_variables", ())),
        "Q without excluded": len({name for name, _ in active}),
        "Q without constant": q - z.all(axis=0).sum(),
    }.get(fault, q)
    floor = {"1/J": 1 / size, "wide margin": 1 / k + 1e-4}.get(fault, 1 / k + margin)
    a = (k / (k - 1) * (spectrum[spectrum > floor] - 1 / k)) ** 2
    between = np.nan if excluded else k / (k - 1) * (squares - (size - k) / k**2)
    reply["adjusted"] = {
        "eigenvalues": a[:count],
        "benzecri_shares": a[:count] / a[: count if fault == "kept axes" else None].sum(),
        "greenacre_shares": a[:count] / between,
        "total_inertia": between,
        "principal": gamma[:, : len(a)] * np.sqrt(a[:count]),
    }
    if not excluded:
        is_other = np.array([[x != y for y, _ in active] for x, _ in active])
        distances = q / (q - 1) * (burt**2 * is_other).sum(axis=1) / c
        cos2 = reply["adjusted"]["principal"] ** 2 / distances[:, None]
        reply["adjusted"] |= {"squared_distances": distances, "cos2": cos2}

    if extra := request["supplementary_records"]:
        seen = dummies(extra, names, every)
        if fault == "unseen refused" and seen.sum() < q * len(extra):
            raise ValueError("an unseen answer")
        answered = seen.sum(axis=1, keepdims=True) if fault == "over seen answers" else q
        reply["supplementary_rows"] = individuals(seen[:, :size] / answered)
    if further and (groups := request.get("supplementary_variables")):
        if fault == "error on a gap" and any(None in each["answers"] for each in groups):
            raise ValueError("a missing answer")
        parts = [
            np.array([[a == c for c in x["categories"]] for a in x["answers"]]) for x in groups
        ]
        if fault == "supplementary names shared":
            given = list(zip(*(x["answers"] for x in groups), strict=True))
            parts = [np.array([[c in a for c in x["categories"]] for a in given]) for x in groups]
        reply["supplementary_columns"] = categories(np.hstack(parts), weights("the categories"))
        placed = reply["supplementary_columns"]
        placed["burt_principal"] = placed["principal"] * sigma
        reply["supplementary_variables"] = {"eta2": np.array([eta2(each, r) for each in parts])}
    if further and (numbers := request.get("supplementary_numbers")):
        x, m = np.array([each["values"] for each in numbers]), weights("the correlations")
        x = x - (x @ m)[:, None]
        correlations = (x * m) @ phi / np.sqrt(x**2 @ m)[:, None]
        reply["supplementary_numbers"] = {"correlations": correlations}
    return reply


def subset_ca(request, fault=None, solver="svd", null_axes=False, turn=False):
    table = np.array(request["table"], dtype=float)
    i, j = request["subset_rows"], request["subset_columns"]
    checked = table[np.ix_(i, j)] if fault == "only the subset checked" else table
    extra = request["supplementary_rows"] + request["supplementary_columns"]
    is_negative = min(map(min, request["table"] + extra)) < 0
    if is_negative or not (checked.any(axis=0).all() and checked.any(axis=1).all()):
        raise ValueError("a negative entry, or an empty row or column")
    margins = np.zeros_like(table)
    margins[np.ix_(i, j)] = table[np.ix_(i, j)]
    margins = margins if fault == "margins recomputed" else table
    total = margins.sum()
    table, r, c = table[np.ix_(i, j)], margins.sum(axis=1)[i] / total, margins.sum(0)[j] / total
    residuals = np.nan_to_num((table / total - np.outer(r, c)) / np.sqrt(np.outer(r, c)))
    spectrum, v = axes_of(residuals, solver)
    rank = int(np.sum(spectrum > 4e-14))
    count = request["axes"] if null_axes else min(request["axes"], rank)
    count = min(count, min(table.shape) - 1) if fault == "one axis less" else count
    v, sigma = (v @ mixing(spectrum) if turn else v)[:, :count], np.sqrt(spectrum[:count])
    gamma = v / np.sqrt(c)[:, None]
    phi = residuals @ v / np.sqrt(r)[:, None] / np.where(sigma > 0, sigma, np.inf)
    inertia = (residuals**2).sum()
    reply = {
        "total": total,
        "total_inertia": inertia,
        "rank": rank,
        "eigenvalues": sigma**2,
        "singular_values": sigma,
        "inertia_shares": sigma**2 / inertia,
        "cells": {
            "expected": total * np.outer(r, c),
            "chi2_terms": total * residuals**2,
            "residuals": residuals,
        },
    }
    for side, counts, masses, others, standard, across, kept in (
        ("rows", table, r, c, phi, gamma, j),
        ("columns", table.T, c, r, gamma, phi, i),
    ):
        profiles = counts / (total * masses[:, None])
        distances = ((profiles - others) ** 2 / others).sum(axis=1)
        principal = standard * sigma
        if fault == "recentred":
            principal = principal - masses @ principal / masses.sum()
        reply[side] = cloud(principal, sigma, distances, masses) | {"profiles": profiles}
        if extra := request[f"supplementary_{side}"]:
            extra = np.array(extra, dtype=float)
            summed = extra[:, kept] if fault == "profiles of the subset" else extra
            kept = range(len(kept)) if fault == "first entries" else kept
            profiles = extra[:, kept] / summed.sum(axis=1, keepdims=True)
            distances = ((profiles - others) ** 2 / others).sum(axis=1)
            principal = (profiles - others * (fault != "uncentred")) @ across
            points = cloud(principal, sigma, distances)
            reply[f"supplementary_{side}"] = points | {"profiles": profiles}
    return reply


def changed(program, paths, change):
    """The program, but that `change(value, reply)` is applied to some quantities."""

    def other(request):
        reply, right = program(request), program(request)
        for path in paths.split():
            part, _, name = path.rpartition(".")
            if name in ((holder := reply.get(part) if part else reply) or ()):
                holder[name] = change(holder[name], right)
        return reply

    return other
