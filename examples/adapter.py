"""A complete adapter in Python: refca check --command "python examples/adapter.py" """

import json
import sys

import numpy as np


def analyse(table, axes):
    if table.min() < 0 or not (table.any(axis=0).all() and table.any(axis=1).all()):
        return {"error": "a negative entry, or an empty row or column"}
    f = table / table.sum()
    r, c = f.sum(axis=1), f.sum(axis=0)
    u, sigma, vt = np.linalg.svd((f - np.outer(r, c)) / np.sqrt(np.outer(r, c)))
    return {
        "eigenvalues": (sigma[:axes] ** 2).tolist(),
        "rows": {"standard": (u[:, :axes] / np.sqrt(r)[:, None]).tolist()},
        "columns": {"standard": (vt[:axes].T / np.sqrt(c)[:, None]).tolist()},
    }


for line in sys.stdin:
    request = json.loads(line)
    reply = analyse(np.array(request["table"], dtype=float), request["axes"])
    print(json.dumps({"id": request["id"], **reply}), flush=True)
