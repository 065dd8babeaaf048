"""A complete adapter for multiple CA, with weights and excluded categories:

refca check --method multiple --command "python examples/multiple_adapter.py"
"""

import json
import sys

import numpy as np


def analyse(request):
    variables, axes = request["variables"], request["axes"]

    def profiles(records):
        """Each individual has 1/Q under each active category that it chose."""
        answers = [dict(zip(variables, record, strict=True)) for record in records]
        chosen = [[each[name] == c for name, c in request["categories"]] for each in answers]
        return np.reshape(chosen, (-1, len(request["categories"]))) / len(variables)

    z = profiles(request["records"])
    weights = np.array(request["weights"] or [1] * len(z), dtype=float)
    if weights.min() < 0:
        return {"error": "a negative weight"}
    r = weights / weights.sum()
    c = r @ z
    _, sigma, vt = np.linalg.svd(np.sqrt(r)[:, None] * (z - c) / np.sqrt(c), full_matrices=False)
    standard = vt[:axes].T / np.sqrt(c)[:, None]
    extra = profiles(request["supplementary_records"])
    return {
        "eigenvalues": (sigma[:axes] ** 2).tolist(),
        "columns": {"standard": standard.tolist()},
        "rows": {"principal": ((z - c) @ standard).tolist()},
        "supplementary_rows": {"principal": ((extra - c) @ standard).tolist()},
    }


for line in sys.stdin:
    request = json.loads(line)
    is_survey = request.get("method") == "multiple"
    reply = analyse(request) if is_survey else {"unsupported": "it does only multiple CA"}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
