"""Proves the eigenvalues and the coordinates of refca cases, from their data alone.

    python referee.py CASE.json...

It exits with 0 if it proves every case, and else with 1. It uses nothing but Python's own whole
numbers and fractions, so that to trust it you need only read it. The steps, R1 to R5, and their
proofs are in spec/referee.md.
"""

import json
import re
import sys
from fractions import Fraction
from itertools import combinations
from math import isqrt, lcm
from operator import mul
from pathlib import Path
from typing import Any

TOLERANCE = Fraction(1, 2 * 10**25)  # half a unit of the 25th digit
NEAR = Fraction(1, 10**10)  # singular values that differ by less than this share are a near tie

Matrix = list[list[int]]


class Unproven(Exception):
    pass


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Unproven(otherwise)


def dot(first: Any, second: Any) -> Any:
    return sum(map(mul, first, second))


def transposed(matrix: Any) -> Any:
    return [list(column) for column in zip(*matrix, strict=True)]


def root(square: Fraction, bits: int) -> Fraction:
    """The square root, rounded down to so many bits after the point."""
    return Fraction(isqrt(int(square * 4**bits)), 2**bits)


class Side:
    """The active rows or columns of a table of whole numbers, with their deviations N·k − R·C."""

    def __init__(self, counts: Matrix, active: list[int], active_others: list[int]) -> None:
        totals, others = list(map(sum, counts)), list(map(sum, transposed(counts)))
        self.total = sum(totals)
        self.totals = [totals[i] for i in active if totals[i]]  # no empty point (E2)
        self.masses = [Fraction(total, self.total) for total in self.totals]
        self.deviations = [
            [self.total * counts[i][j] - totals[i] * others[j] for j in active_others if others[j]]
            for i in active
            if totals[i]
        ]
        # Only a whole side loses a dimension to the centring (T5, S2).
        self.most_axes = len(self.totals) - (sum(self.totals) == self.total)

    def project(self, values: list[Fraction]) -> list[Fraction]:
        """Each centred profile times the values of the other side (T6)."""
        unit = lcm(*(value.denominator for value in values))
        whole = [int(value * unit) for value in values]
        pairs = zip(self.deviations, self.totals, strict=True)
        return [Fraction(dot(row, whole), unit * self.total * total) for row, total in pairs]

    def inner(self, first: list[Fraction], second: list[Fraction]) -> Fraction:
        return Fraction(dot(self.masses, map(mul, first, second)))


class Spectrum:
    """Counts the eigenvalues above any number, with the error of each step added up (R1).

    The matrices hold whole numbers, in units of 2^−bits.
    """

    def __init__(self, short: Side, long: Side, bits: int) -> None:
        self.unit = Fraction(1, 2**bits)
        residuals = [
            [
                isqrt((d * d << 2 * bits) // (short.total**2 * total * other))
                * (-1 if d < 0 else 1)
                for d, other in zip(row, long.totals, strict=True)
            ]
            for row, total in zip(short.deviations, short.totals, strict=True)
        ]
        matrix = [[dot(first, second) >> bits for second in residuals] for first in residuals]
        # Rounding Z, rounding A, and the three roundings of a count (R1).
        self.error = 3 * len(short.totals) * len(long.totals) + len(matrix) + 3
        self.diagonal, self.beside = [], [0]
        while matrix:
            self.diagonal.append(matrix[0][0])
            first, rest = reflected(matrix[0][1:], [row[1:] for row in matrix[1:]])
            self.beside += first[:1]
            self.error += len(matrix) + sum(map(abs, first[1:]))  # what is rounded, and dropped
            matrix = rest

    def fewest_above(self, value: Fraction) -> int:
        return self._positive_pivots(int(value / self.unit) + self.error)

    def most_above(self, value: Fraction) -> int:
        return self._positive_pivots(int(value / self.unit) - self.error)

    def _positive_pivots(self, shift: int) -> int:
        count, pivot = 0, 1
        for entry, beside in zip(self.diagonal, self.beside, strict=True):
            pivot = (entry - shift - beside**2 // pivot) or -1
            count += pivot > 0
        return count


def reflected(first: list[int], rest: Matrix) -> tuple[list[int], Matrix]:
    """H·first and H·rest·H, for Householder's reflection H that nearly clears all but first[0]."""
    if not any(first[1:]):
        return first, rest
    length = isqrt(dot(first, first))
    v = [first[0] + (length if first[0] > 0 else -length), *first[1:]]
    square, image = dot(v, v), [dot(row, v) for row in rest]
    along_first, along_image, divisor = dot(v, first), dot(v, image), square**2
    w = [2 * square * q - 2 * along_image * x for q, x in zip(image, v, strict=True)]
    new_first = [a - 2 * along_first * x // square for a, x in zip(first, v, strict=True)]
    new_rest = [
        [a - (vi * wj + wi * vj) // divisor for a, vj, wj in zip(row, v, w, strict=True)]
        for row, vi, wi in zip(rest, v, w, strict=True)
    ]
    return new_first, new_rest


def rank_of(matrix: Matrix) -> int:
    """By Bareiss's elimination, in which every division is exact."""
    rank, previous = 0, 1
    while matrix := [row for row in matrix if any(row)]:
        top, *others = matrix
        j = next(j for j, entry in enumerate(top) if entry)
        matrix = [
            [(top[j] * a - row[j] * b) // previous for a, b in zip(row, top, strict=True)]
            for row in others
        ]
        rank, previous = rank + 1, top[j]
    return rank


def gap_around(sigma: Fraction, spectrum: Spectrum) -> Fraction:
    """A distance from σ within which every singular value is in a near tie with it (R3)."""
    gap, near = sigma / 2, sigma * NEAR
    most_higher = spectrum.most_above((sigma + near) ** 2)
    fewest_with_tie = spectrum.fewest_above((sigma - near) ** 2)
    while gap > near:
        is_clear_above = spectrum.fewest_above((sigma + gap) ** 2) == most_higher
        if is_clear_above and spectrum.most_above((sigma - gap) ** 2) == fewest_with_tie:
            return gap
        gap /= 2
    return near


def prove(case: dict[str, Any]) -> str:
    """What is proven of a case. It raises `Unproven` if that is not all that it should be."""
    request, expected = case["request"], case["expected"]
    require(expected is not None, "it has no result")
    sides = sides_of(request)
    eigenvalues = list(map(number, expected["eigenvalues"]))
    require(all(0 < value <= 1 for value in eigenvalues), "an eigenvalue is not between 0 and 1")
    bits = 200 + int(1 / min(eigenvalues, default=1)).bit_length()
    short, long = sorted(sides.values(), key=lambda side: len(side.totals))
    spectrum = Spectrum(short, long, bits)

    # R2
    for k, value in enumerate(eigenvalues, 1):
        low, high = value * (1 - TOLERANCE), value * (1 + TOLERANCE)
        is_right = spectrum.most_above(high) < k <= spectrum.fewest_above(low)
        require(is_right, f"eigenvalue {k} is wrong")
    rank = spectrum.fewest_above(Fraction(0))
    if rank < min(short.most_axes, long.most_axes):
        rank = rank_of(short.deviations)
    require(expected["rank"] == rank, f"the rank is {rank}")

    standard, principal = (
        {name: axes_of(expected[name][kind], side) for name, side in sides.items()}
        for kind in ("standard", "principal")
    )
    counts = {len(axes) for kind in (standard, principal) for axes in kind.values()}
    require(len(counts) == 1, "its coordinates are not all on the same axes")
    count = counts.pop()
    require(min(request["axes"], rank) <= count <= len(eigenvalues), "an axis is missing")

    sigmas = [root(value, bits) for value in eigenvalues[:count]]
    for k, sigma in enumerate(sigmas):
        x, y = ({name: kind[name][k] for name in sides} for kind in (standard, principal))
        prove_axis(sides, x, y, sigma, gap_around(sigma, spectrum), f"axis {k + 1}")
    for j, k in combinations(range(count), 2):
        if sigmas[j] < sigmas[k] * (1 + 3 * NEAR):  # others are orthogonal by R3
            overlap = sides["rows"].inner(standard["rows"][j], standard["rows"][k])
            require(abs(overlap) <= TOLERANCE, f"axes {j + 1} and {k + 1} are not orthogonal")
    return f"rank {rank}; to 25 digits, eigenvalues: {len(eigenvalues)}, axes: {count}"


def prove_axis(
    sides: dict[str, Side],
    standard: dict[str, list[Fraction]],
    principal: dict[str, list[Fraction]],
    sigma: Fraction,
    gap: Fraction,
    axis: str,
) -> None:
    """That these coordinates are those of a true axis, with one sign for both sides (R3, R4)."""
    rows, columns = standard["rows"], standard["columns"]
    images = {"rows": sides["rows"].project(columns), "columns": sides["columns"].project(rows)}
    is_same_way = sides["rows"].inner(images["rows"], rows) > 0
    require(is_same_way, f"on {axis}, the rows and the columns do not agree in sign")
    squared_residual = squared_length = Fraction(0)
    for name, side in sides.items():
        residual = [y - sigma * x for x, y in zip(standard[name], images[name], strict=True)]
        squared_residual += side.inner(residual, residual)
        squared_length += side.inner(standard[name], standard[name])
    squared_distance = 8 * squared_residual / gap**2 + (squared_length - 2) ** 2

    for name, side in sides.items():
        allowed = max(map(abs, standard[name])) * TOLERANCE / 4
        require(
            squared_distance <= allowed**2 * min(side.masses),
            f"on {axis}, some standard coordinates are wrong, or have too few digits for the proof",
        )
        pairs = zip(standard[name], principal[name], strict=True)
        is_scaled = all(abs(y / sigma - x) <= allowed for x, y in pairs)
        require(is_scaled, f"on {axis}, the principal coordinates of the {name} are wrong")


def sides_of(request: dict[str, Any]) -> dict[str, Side]:
    """The table in whole numbers, which has the same axes (T12), with its active points (R5)."""
    method = request.get("method", "simple")
    require(method in ("simple", "subset", "multiple"), f"it has the unknown method {method!a}")
    table = indicator_of(request) if method == "multiple" else request["table"]
    require(min(map(min, table)) >= 0, "its table has a negative entry")
    unit = lcm(*(entry.denominator for row in table for entry in row))
    counts = [[int(entry * unit) for entry in row] for row in table]
    rows, columns = list(range(len(table))), list(range(len(table[0])))
    if method == "subset":
        for chosen, every in (request["subset_rows"], rows), (request["subset_columns"], columns):
            require(chosen == [k for k in every if k in chosen], "its subset is not in order")
        rows, columns = request["subset_rows"], request["subset_columns"]
    if method == "multiple":
        columns = columns[: len(request["categories"])]
    return {"rows": Side(counts, rows, columns), "columns": Side(transposed(counts), columns, rows)}


def indicator_of(request: dict[str, Any]) -> list[list[Any]]:
    """Each individual's weight under each category that it chose; the excluded come last (M1)."""
    names, records = request["variables"], request["records"]
    weights = [1] * len(records) if request["weights"] is None else request["weights"]
    categories = list(map(tuple, request["categories"] + request["excluded"]))
    require(len(set(categories)) == len(categories), "a category is listed twice")
    table = []
    for record, weight in zip(records, weights, strict=True):
        chosen = set(zip(names, record, strict=True))
        table.append([weight * (category in chosen) for category in categories])
        require(sum(table[-1]) == weight * len(names), "an answer is in no category")
    require(all(map(any, transposed(table))), "no one chose a category that it lists")
    return table


def axes_of(points: list[list[str]], side: Side) -> list[list[Fraction]]:
    require(len(points) == len(side.totals), "it has more or fewer points than its table")
    return [list(map(number, axis)) for axis in transposed(points)]


def number(text: str) -> Fraction:
    """An exponent of five digits is plenty, and a longer one would take for ever."""
    require(bool(re.fullmatch(r"-?[\d.]+([eE][-+]?\d{1,5})?", text)), f"{text!a} is no number")
    return Fraction(text)


def main(paths: list[str]) -> int:
    sys.set_int_max_str_digits(0)
    if not paths:
        print(__doc__, file=sys.stderr)
    status = 0 if paths else 1
    for path in paths:
        try:
            verdict = f"proven ({prove(json.loads(Path(path).read_bytes(), parse_float=number))})"
        except Unproven as reason:
            verdict, status = f"NOT PROVEN: {reason}", 1
        except Exception as error:  # whatever is wrong with the file, nothing is proven
            verdict, status = f"NOT PROVEN: it cannot be read as a case ({error!a})", 1
        print(f"{ascii(path)[1:-1]}: {verdict}")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
