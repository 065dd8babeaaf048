"""python -m tests.properties [pytest's options]

Runs the property tests alone, and fails unless they take 95 % of the back-ends' branches.
Coverage's own `fail_under` would count lines with the branches, which is easier to meet.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from coverage import Coverage

LEAST_PERCENT = 95

coverage = Coverage(data_file=None)
with coverage.collect():
    status = pytest.main([str(Path(__file__).parent), *sys.argv[1:]])
coverage.report()
with TemporaryDirectory() as folder:
    report = Path(folder, "coverage.json")
    coverage.json_report(outfile=str(report))
    totals = json.loads(report.read_text())["totals"]
taken, branches = totals["covered_branches"], totals["num_branches"]
percent = 100 * taken / branches
print(f"Branches taken: {taken} of {branches}, or {percent:.1f} %. The least is {LEAST_PERCENT} %.")
sys.exit(status or int(percent < LEAST_PERCENT))
