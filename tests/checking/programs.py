"""CA programs as other people write them: right in several ways, or with one fault each.

Nothing here comes from refca.
"""

import numpy as np
from scipy.stats import chi2, ortho_group

PASSES = {"randomized": 7, "two passes": 2}  # of each randomized solver over the table


def ca(request, solver="svd", fault=None, null_axes=False, turn=False, empty="refuse", only=None):
    """A request may also say `float32` or `stop`, for coarser arithmetic in any program."""
    is_single = fault == "float32" or request.get("float32")
    table = np.array(request["table"], dtype=np.float32 if is_single else float)
    extra = request["supplementary_rows"] + request["supplementary_columns"]
    if min(map(min, request["table"] + extra)) < 0 and fault != "negative accepted":
        raise ValueError("negative entry")
    table = np.abs(table)
    kept = table.any(axis=1), table.any(axis=0)
    if empty == "refuse" and not (kept[0].all() and kept[1].all()):
        raise ValueError("empty row or column")
    table = table[np.ix_(*kept)]
    if fault == "rounded entries":
        table = np.ceil(table)
    if fault == "zeros smoothed":
        table[table == 0] = 1e-6

    total = table.sum()
    if fault == "int64" and table.max() < 2**63 and (table == table.round()).all():
        total = table.astype(np.int64).sum()
    f = table / (total + 1e-12 * (fault == "guarded total"))
    r, c = f.sum(axis=1), f.sum(axis=0)
    if fault == "guarded masses":
        r, c = r + 1e-12, c + 1e-12
    residuals = (f - np.outer(r, c)) / np.sqrt(np.outer(r, c))
    solved = residuals
    if solver in PASSES:
        solved, solver = sketched(residuals, request["axes"] + 10, PASSES[solver]), "svd"
    u, sigma, v = decompose(solved, f / np.sqrt(np.outer(r, c)), solver, fault)
    if request.get("stop") and fault not in ("trivial axis", "first axis dropped"):
        u, sigma, v = stopped_early(residuals, u, sigma, v, request["stop"])

    count = min(len(sigma), request["axes"] + (fault == "trivial axis"))
    floor = {"cut-off": 1e-8, "relative cut-off": 1e-7 * sigma[0] ** 2}.get(fault, 4e-14)
    floor = max(floor, 1e-6) if request.get("float32") else floor
    rank = int(np.sum(sigma**2 > floor))
    count = count if null_axes or fault == "noise on null axes" else min(count, rank)
    if turn:
        u, v = u @ mixing(sigma), v @ mixing(sigma)
    if fault == "tie turned for rows alone":
        u = u @ np.where(np.abs(mixing(sigma)) == 1, 1, mixing(sigma))
    spectrum, sigma = sigma**2, sigma[:count]
    inertia = (residuals**2).sum()

    reply = {
        "total": total,
        "chi2": inertia * total,
        "dof": (len(r) - 1) * (len(c) - 1),
        "p_value": chi2.sf(inertia * total, (len(r) - 1) * (len(c) - 1)),
        "total_inertia": inertia,
        "rank": rank,
        "eigenvalues": sigma**2,
        "singular_values": sigma,
        "inertia_shares": sigma**2 / inertia,
        "axis_p_values": chi2.sf(
            total * spectrum[::-1].cumsum()[::-1][:count],
            (len(r) - 1 - np.arange(count)) * (len(c) - 1 - np.arange(count)),
        ),
        "cells": {
            "expected": total * np.outer(r, c),
            "chi2_terms": total * residuals**2,
            "residuals": residuals,
        },
    }
    standard = u[:, :count] / np.sqrt(r)[:, None], v[:, :count] / np.sqrt(c)[:, None]
    for k, (side, counts, masses, others) in enumerate(
        [("rows", table, r, c), ("columns", table.T, c, r)]
    ):
        profiles = counts / counts.sum(axis=1, keepdims=True)
        principal = standard[k] * sigma
        if fault == "noise on null axes" or (solver == "course" and side == "rows"):
            principal = profiles @ standard[1 - k]
        points = place(profiles, others, principal, standard[k])
        points |= {"masses": masses, "inertias": masses * points["squared_distances"]}
        points["symmetrical"] = standard[k] * sigma**0.5
        points["contribution_coordinates"] = (u, v)[k][:, :count]
        reply[side] = points | {"contributions": masses[:, None] * principal**2 / sigma**2}
        if extra := request[f"supplementary_{side}"]:
            profiles = extra / np.sum(extra, axis=1, keepdims=True)
            principal = profiles @ standard[1 - k]
            reply[f"supplementary_{side}"] = place(profiles, others, principal, principal / sigma)
            reply[f"supplementary_{side}"]["symmetrical"] = principal / sigma**0.5
    if only:
        sides = {side: {only: reply[side][only]} for side in ("rows", "columns")}
        reply = {"eigenvalues": spectrum if null_axes else sigma**2} | sides
        for side, mask in zip(sides, kept, strict=True):
            if empty in ("null", "origin", "placed"):
                rest = iter(reply[side][only].tolist())
                filler = {"null": None, "origin": [0] * count, "placed": [0.3] * count}[empty]
                reply[side][only] = [next(rest) if is_kept else filler for is_kept in mask]
    return reply


def place(profiles, centroid, principal, standard):
    distances = ((profiles - centroid) ** 2 / centroid).sum(axis=1)
    return {
        "profiles": profiles,
        "squared_distances": distances,
        "principal": principal,
        "standard": standard,
        "cos2": principal**2 / distances[:, None],
    }


def sketched(residuals, width, passes):
    """The matrix as a randomized solver sees it, on a subspace that it has iterated."""
    sketch = np.random.RandomState(0).normal(size=(residuals.shape[1], width))
    for _ in range(passes):
        sketch = np.linalg.qr(residuals.T @ (residuals @ sketch))[0]
    return residuals @ sketch @ sketch.T


def decompose(residuals, uncentred, solver, fault):
    if fault in ("trivial axis", "first axis dropped"):
        u, sigma, vt = np.linalg.svd(uncentred, full_matrices=False)
        start = int(fault == "first axis dropped")
        return u[:, start:], sigma[start:], vt[start:].T
    if fault == "randomized" and min(residuals.shape) > 14:
        residuals = sketched(residuals, 12, 7)
    if solver == "svd":
        u, sigma, vt = np.linalg.svd(residuals, full_matrices=False)
        return u, sigma, vt.T
    if solver == "course":  # the eigenvectors of the centred matrix, and then T6 as it is written
        trivial = uncentred.T @ (uncentred - residuals)
        values, v = np.linalg.eigh(uncentred.T @ uncentred - trivial)
        size = min(residuals.shape)
        sigma, v = np.sqrt(np.maximum(values[::-1][:size], 0)), v[:, ::-1][:, :size]
        return uncentred @ v / sigma, sigma, v
    if solver == "dual":
        return decompose(residuals.T, None, "eigen", fault)[::-1]
    values, v = np.linalg.eigh(residuals.T @ residuals)
    size = min(residuals.shape)
    sigma, v = np.sqrt(np.maximum(values[::-1][:size], 0)), v[:, ::-1][:, :size]
    return residuals @ v / np.where(sigma > 0, sigma, np.inf), sigma, v


def stopped_early(residuals, u, sigma, v, stop):
    """The power method, for each axis in turn, until a step moves it by less than `stop`."""
    u, sigma, v, rest = u.copy(), sigma.copy(), v.copy(), residuals.copy()
    for k in np.flatnonzero(sigma > 1e-7)[:20]:
        x = v[:, k] + 1e4 * stop * np.random.RandomState(k).normal(size=len(v))
        for _ in range(300):
            before, x = x, rest.T @ (rest @ x)
            x /= np.linalg.norm(x)
            if np.linalg.norm(x - before) < stop:
                break
        sigma[k] = np.linalg.norm(rest @ x)
        u[:, k], v[:, k] = rest @ x / sigma[k], x
        rest -= np.outer(rest @ x, x)
    return u, sigma, v


def printed(program, form):
    """The program, with each float written as by the format, such as ".6f"."""

    def written(value):
        if isinstance(value, float | np.floating):
            return float(format(value, form))
        if isinstance(value, dict):
            return {key: written(each) for key, each in value.items()}
        if isinstance(value, list) or np.ndim(value):
            return [written(each) for each in value]
        return value

    return lambda request: written(program(request))


def mixing(sigma):
    """Random signs, and a random basis within each tie."""
    draw = np.random.RandomState(len(sigma))
    mix = np.diag(draw.choice([-1.0, 1.0], len(sigma)))
    for tie in np.split(np.arange(len(sigma)), np.flatnonzero(-np.diff(sigma) > 1e-15) + 1):
        if len(tie) > 1:
            mix[np.ix_(tie, tie)] = ortho_group.rvs(len(tie), random_state=draw)
    return mix


def altered(paths, change, **options):
    """The right program, but that `change(value, part, reply)` is applied to some quantities."""

    def program(request):
        reply = ca(request, **options)
        for path in paths.split():
            part, _, name = path.rpartition(".")
            if (holder := reply.get(part) if part else reply) is not None:
                holder[name] = change(holder[name], holder, reply)
        return reply

    return program
