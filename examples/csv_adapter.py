"""An adapter for a program that reads a CSV file and prints a table.

refca check --command "python examples/csv_adapter.py python examples/csv_program.py" --digits 6
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def analyse(table, folder):
    path = Path(folder, "table.csv")
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(table)
    done = subprocess.run([*sys.argv[1:], path], capture_output=True, text=True)
    if done.returncode:
        return {"error": done.stderr}

    # This part depends on what your program prints. The figures may stay text.
    lines = [line.split() for line in done.stdout.splitlines()]

    def figures(first_word):
        return [line[1:] for line in lines if line[:1] == [first_word]]

    return {
        "eigenvalues": figures("inertia")[0],
        "rows": {"principal": figures("row")},
        "columns": {"principal": figures("column")},
    }


for line in sys.stdin:
    request = json.loads(line)
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps({"id": request["id"], **analyse(request["table"], folder)}), flush=True)
