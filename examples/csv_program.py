"""A program that knows nothing of refca: it reads a CSV file of counts, and prints a table."""

import sys

import numpy as np
from textbook import correspondence_analysis

counts = np.loadtxt(sys.argv[1], delimiter=",")
if counts.min() < 0 or not (counts.any(axis=0).all() and counts.any(axis=1).all()):
    sys.exit("a negative entry, or an empty row or column")
result = correspondence_analysis(counts)
print("inertia", *(f"{value:10.6f}" for value in result["eigenvalues"]))
for side in "rows", "columns":
    for point in result[side]["principal"]:
        print(f"{side[:-1]:7}", *(f"{value:10.6f}" for value in point))
