"""Proves every value of a refca case or certificate but its p-values, from its data alone.

    python referee.py CASE.json...

It exits with 0 if it proves every case, and else with 1. It uses nothing but Python's own whole
numbers, fractions and decimals, so that to trust it you need only read it. The steps, R1 to R9,
and their proofs are in spec/referee.md. Other clauses, such as D9, are the spec's definitions.
"""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext, localcontext
from fractions import Fraction
from functools import cache, cached_property
from hashlib import sha256
from itertools import combinations, product
from math import inf, isclose, isqrt, lcm
from operator import mul
from pathlib import Path
from typing import Any

LEAST_WRITTEN = 40  # a case is held to this many digits, or to those of its longest value
LEAST_PROVEN = 10  # a proof of fewer digits of the axes is refused
NEAR = Fraction(1, 10**10)  # singular values that differ by less than this share are a near tie

CASE_KEYS = "format id level catches request refusal expected tolerances"
TABLE_KEYS = "protocol id axes table row_labels column_labels"
TABLE_KEYS += " supplementary_rows supplementary_columns"
SURVEY_KEYS = "protocol id axes method variables records weights supplementary_records"
SURVEY_KEYS += " categories excluded"
BY_CELL = "profiles cells table"  # a large case leaves these out

Json = dict[str, Any]
Exact = int | Fraction
Matrix = list[list[int]]


class Unproven(Exception):
    pass


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unproven(otherwise)


def require_keys(given: Json, place: str, required: str, optional: str = "") -> None:
    """Require the keys that `required` names, and allow no others but the `optional` ones."""
    for key in given:
        require(key in f"{required} {optional}".split(), f"{place} has the unknown key {key!a}")
    for key in required.split():
        require(key in given, f"{place} lacks the key {key!a}")


# Intervals (R6)


class Interval:
    """Two decimals with a true value between them. Each is moved out past its own rounding."""

    __slots__ = "high", "low"

    def __init__(self, low: Decimal, high: Decimal) -> None:
        self.low, self.high = low and low.next_minus(), high and high.next_plus()  # 0 is exact

    def __add__(self, other: Interval) -> Interval:
        return Interval(self.low + other.low, self.high + other.high)

    def __sub__(self, other: Interval) -> Interval:
        return Interval(self.low - other.high, self.high - other.low)

    def __mul__(self, other: Interval) -> Interval:
        ends = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(ends), max(ends))

    def __truediv__(self, other: Interval) -> Interval:
        require(other.low > 0, "it has too few digits to tell a divisor from 0")
        ends = [a / b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(ends), max(ends))

    def square(self) -> Interval:
        least, most = max(self.low, -self.high, Decimal(0)), max(-self.low, self.high)
        return Interval(least * least, most * most)

    def root(self) -> Interval:
        return Interval(max(self.low, Decimal(0)).sqrt(), self.high.sqrt())

    def widened(self, radius: Interval) -> Interval:
        return Interval(self.low - radius.high, self.high + radius.high)


def ratio(numerator: Exact, denominator: Exact = 1) -> Interval:
    above = Decimal(numerator.numerator * denominator.denominator)
    quotient = above / (numerator.denominator * denominator.numerator)
    return Interval(quotient, quotient)


def summed(terms: Iterable[Interval]) -> Interval:
    return sum(terms, ratio(0))


def per(value: Interval, divisor: Interval) -> Interval | None:
    """The quotient, or None for undefined if the divisor is exactly 0."""
    return value / divisor if divisor.high else None


def pi() -> Interval:
    """π by the series of Bailey, Borwein and Plouffe, whose terms from k on are under 4/16ᵏ."""
    count = getcontext().prec
    terms = (
        ratio(a, (8 * k + b) * 16**k)
        for k in range(count)
        for a, b in ((4, 1), (-2, 4), (-1, 5), (-1, 6))
    )
    return summed(terms).widened(ratio(4, 16**count))


# The data, in whole numbers (R5)


def dot(first: Iterable[int], second: Iterable[int]) -> int:
    return sum(map(mul, first, second))


def whole(lines: list[list[Exact]]) -> tuple[Matrix, int]:
    """Entries or weights times the least factor that makes them whole, and that factor."""
    entries = [entry for line in lines for entry in line]
    require(all(type(k) in (int, Fraction) and k >= 0 for k in entries), "an entry is not >= 0")
    factor = lcm(*(entry.denominator for entry in entries))
    return [[int(entry * factor) for entry in line] for line in lines], factor


@dataclass
class Cloud:
    """Some points of one side of a table, by their entries on the other side's active points."""

    lines: list[dict[int, int]]  # each point's entries k, by position, without the zeros
    totals: list[int]  # R, over the whole table
    others: list[int]  # C, the totals of the other side's active points
    total: int  # N

    def deviations(self, i: int) -> list[int]:
        """N·k − R·C along the line of point i."""
        line, own = self.lines[i], self.totals[i]
        return [self.total * line.get(j, 0) - own * other for j, other in enumerate(self.others)]

    def moments(self, values: list[int], count: int | None = None) -> Iterator[int]:
        """The deviations of each point, or of the first `count`, times values of the other side."""
        centre = dot(self.others, values)
        for line, own in zip(self.lines[:count], self.totals, strict=False):
            yield self.total * dot(line.values(), map(values.__getitem__, line)) - own * centre

    def project(self, values: list[int], unit: int) -> list[Interval]:
        """Each centred profile times values of the other side, which are in 1/unit (D11)."""
        pairs = zip(self.moments(values), self.totals, strict=True)
        return [ratio(moment, unit * self.total * own) for moment, own in pairs]

    @cached_property
    def masses(self) -> list[Interval]:
        return [ratio(own, self.total) for own in self.totals]

    @cached_property
    def squared_distances(self) -> list[Interval]:
        """D3, as a sum in which nothing cancels. The term of an empty cell is the other's mass."""
        total, others, every, distances = self.total, self.others, sum(self.others), []
        for line, own in zip(self.lines, self.totals, strict=True):
            terms = (
                ratio((total * k - own * others[j]) ** 2, own**2 * total * others[j])
                for j, k in line.items()
            )
            distances.append(summed(terms) + ratio(every - sum(others[j] for j in line), total))
        return distances

    @cached_property
    def distances(self) -> list[Interval]:
        return [square.root() for square in self.squared_distances]

    @cached_property
    def inertias(self) -> list[Interval]:
        return list(map(mul, self.masses, self.squared_distances))

    def profiles(self) -> Iterator[list[Interval]]:
        for line, own in zip(self.lines, self.totals, strict=True):
            yield [ratio(line.get(j, 0), own) for j in range(len(self.others))]


class Table:
    """The request of simple or subset CA, without its empty points (P2, P6, E2)."""

    def __init__(self, request: Json) -> None:
        self.is_subset = request.get("method") == "subset"
        more_keys = " method subset_rows subset_columns" if self.is_subset else ""
        require_keys(request, "the request", TABLE_KEYS + more_keys)
        counts, self.factor = whole(request["table"])
        lines = {"rows": counts, "columns": list(map(list, zip(*counts, strict=True)))}
        totals = {side: list(map(sum, lines[side])) for side in lines}
        self.total, self.shape = sum(totals["rows"]), (len(counts), len(counts[0]))
        self.has_empty_points = not all(totals["rows"] + totals["columns"])
        self.most_asked, active = min(self.shape) - 1, {}
        for side, size in zip(lines, self.shape, strict=True):
            labels, chosen = request[f"{side[:-1]}_labels"], list(range(size))
            require(list(map(type, labels)) == [str] * size, f"its {side} need a label each")
            given = request.get(f"subset_{side}", chosen)
            require(given == [k for k in chosen if k in given], "its subset is not in order")
            active[side] = [k for k in given if totals[side][k]]
            self.most_asked = min(self.most_asked, len(given))

        def cloud(points: Matrix, other: str) -> Cloud:
            is_filled = [int(total > 0) for total in totals[other]]
            require(all(len(x) == len(is_filled) for x in points), "a point has the wrong length")
            points = [x for x in points if dot(x, is_filled)]
            sparse = [{j: x[k] for j, k in enumerate(active[other]) if x[k]} for x in points]
            others = [totals[other][k] for k in active[other]]
            return Cloud(sparse, [dot(x, is_filled) for x in points], others, self.total)

        self.clouds = {}
        for side, other in ("rows", "columns"), ("columns", "rows"):
            self.clouds[side] = cloud([lines[side][k] for k in active[side]], other)
            part = f"supplementary_{side}"
            self.clouds[part] = cloud(whole(request[part])[0], other)
        # Only a whole side loses a dimension to the centring (T5, S2).
        sides = self.clouds["rows"].totals, self.clouds["columns"].totals
        self.most_axes = min(len(side) - (sum(side) == self.total) for side in sides)
        self.title = "simple CA of a {} x {} table".format(*self.shape)
        if self.is_subset:
            title = "subset CA of {} x {} points of a {} x {} table"
            self.title = title.format(*map(len, sides), *self.shape)


class Survey:
    """The request of multiple CA, as a sparse indicator table with no null weight (P7, M1, M8)."""

    has_empty_points = False

    def __init__(self, request: Json) -> None:
        numbers = "incomplete_numbers"
        if numbers not in request:
            numbers = "supplementary_numbers"
        require_keys(request, "the request", SURVEY_KEYS, f"supplementary_variables {numbers}")
        names, records = request["variables"], request["records"]
        self.questions, self.active = len(names), len(request["categories"])
        categories = list(map(tuple, request["categories"] + request["excluded"]))
        self.shape, self.owners = (len(records), len(categories)), [x for x, _ in categories]
        self.is_specific = self.active < len(categories)
        require(len(set(names)) == len(names) > 1, "it needs two or more different variables")
        weights = [1] * len(records) if request["weights"] is None else request["weights"]
        (self._given_weights,), self.factor = whole([weights])
        self.weights = self._kept(self._given_weights)
        self.total = self.questions * sum(self.weights)

        answers = zip(names, zip(*self._kept(records), strict=True), strict=True)
        every = self._categories(categories, dict(answers))
        self.variables = {
            name: self._cloud([x for x, of in zip(every, self.owners, strict=True) if of == name])
            for name in names
        }
        columns = self._cloud(every[: self.active])
        places = {category: j for j, category in enumerate(categories[: self.active])}

        def individuals(records: list[list[str]], weights: list[int]) -> Cloud:
            lines = [
                {places[x]: weight for x in zip(names, record, strict=True) if x in places}
                for record, weight in zip(records, weights, strict=True)
            ]
            return Cloud(lines, [self.questions * w for w in weights], columns.totals, self.total)

        self.supplementary_variables = []
        for each in request.get("supplementary_variables", []):
            require_keys(each, "a supplementary variable", "name categories answers")
            listed = [(each["name"], category) for category in each["categories"]]
            lines = self._categories(listed, {each["name"]: self._kept(each["answers"])})
            self.supplementary_variables.append(self._cloud(lines))
        self.numbers: list[list[Exact | None]] = []
        for each in request.get(numbers, []):
            require_keys(each, "a supplementary number", "name values")
            require(
                numbers == "incomplete_numbers" or None not in each["values"], "a number is null"
            )
            self.numbers.append(self._kept(each["values"]))

        extra = request["supplementary_records"]
        placed = [line for each in self.supplementary_variables for line in each.lines]
        self.clouds = {
            "rows": individuals(self._kept(records), self.weights),
            "columns": columns,
            "supplementary_rows": individuals(extra, [1] * len(extra)),
            "supplementary_columns": self._cloud(placed),
        }
        whole_variables = self.questions - len(set(self.owners[self.active :]))
        self.most_axes = min(len(self.weights) - 1, self.active - whole_variables)  # M9
        self.most_asked = self.most_axes
        self.title = f"multiple CA of {len(records)} individuals and {len(names)} variables"

    def _kept(self, values: list[Any]) -> list[Any]:
        """The values of the individuals who have a weight."""
        return [x for x, weight in zip(values, self._given_weights, strict=True) if weight]

    def _categories(
        self, listed: Sequence[tuple[str, ...]], answers: dict[str, Sequence[str]]
    ) -> list[dict[int, int]]:
        """For each listed category, the weights of the individuals who chose it."""
        lines: dict[tuple[str, ...], dict[int, int]] = {category: {} for category in listed}
        require(len(lines) == len(listed), "a category is listed twice")
        for name, given in answers.items():
            for i, answer in enumerate(given):
                require((name, answer) in lines, "an answer is in no category")
                lines[name, answer][i] = self.weights[i]
        require(all(lines.values()), "no one chose a category that it lists")
        return list(lines.values())

    def _cloud(self, categories: list[dict[int, int]]) -> Cloud:
        others = [self.questions * weight for weight in self.weights]
        return Cloud(categories, [sum(x.values()) for x in categories], others, self.total)

    @cached_property
    def burt(self) -> Cloud:
        """The active categories in the Burt table (M4), from equal individuals merged (M15)."""
        merged: Counter[tuple[int, ...]] = Counter()
        for line, weight in zip(self.clouds["rows"].lines, self.weights, strict=True):
            merged[tuple(line)] += weight
        lines: list[dict[int, int]] = [{} for _ in range(self.active)]
        for chosen, weight in merged.items():
            for j, k in product(chosen, repeat=2):
                lines[j][k] = lines[j].get(k, 0) + weight
        totals = [self.questions * total for total in self.clouds["columns"].totals]
        return Cloud(lines, totals, totals, self.questions * self.total)


# The eigenvalues and the rank (R1, R2)


class Spectrum:
    """Counts the eigenvalues above any number, with the error of each step added up (R1).

    The matrices hold whole numbers, in units of 2^−bits.
    """

    def __init__(self, short: Cloud, bits: int) -> None:
        self.unit, lower = Fraction(1, 2**bits), []
        for j, own in enumerate(short.totals):
            scaled = [
                (d << bits) // c for d, c in zip(short.deviations(j), short.others, strict=True)
            ]
            pairs = zip(short.moments(scaled, j + 1), short.totals, strict=False)
            divisor = short.total**4 * own
            lower.append([isqrt(m * m // (divisor * c)) * (-1 if m < 0 else 1) for m, c in pairs])
        matrix = mirrored(lower)
        self.error = 3 * len(matrix) + 3  # rounding A, and the three roundings of a count
        self.diagonal, self.beside = [], [0]
        while matrix:
            self.diagonal.append(matrix[0][0])
            first, rest = reflected(matrix[0][1:], [row[1:] for row in matrix[1:]])
            self.beside += first[:1]
            self.error += 3 * len(matrix) + sum(map(abs, first[1:]))  # rounded, and dropped
            matrix = rest

    def fewest_above(self, value: Exact | Decimal) -> int:
        return self._positive_pivots(int(Fraction(value) / self.unit) + self.error)

    def most_above(self, value: Exact | Decimal) -> int:
        return self._positive_pivots(int(Fraction(value) / self.unit) - self.error)

    def eigenvalue(self, k: int) -> Interval:
        """The k-th largest eigenvalue, by bisection."""
        low, high = -self.error, int(1 / self.unit) + self.error
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self._positive_pivots(middle) >= k else (low, middle)
        return ratio(low * self.unit).widened(ratio((self.error + 1) * self.unit))

    def _positive_pivots(self, shift: int) -> int:
        count, pivot = 0, 1
        for entry, beside in zip(self.diagonal, self.beside, strict=True):
            pivot = (entry - shift - beside**2 // pivot) or -1
            count += pivot > 0
        return count


def mirrored(lower: Matrix) -> Matrix:
    """The symmetric matrix that has this lower triangle."""
    return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]


def reflected(first: list[int], rest: Matrix) -> tuple[list[int], Matrix]:
    """H·first and H·rest·H, for Householder's reflection H that nearly clears all but first[0]."""
    if not any(first[1:]):
        return first, rest
    length = isqrt(dot(first, first))
    v = [first[0] + (length if first[0] > 0 else -length), *first[1:]]
    square, image = dot(v, v), [dot(row, v) for row in rest]
    along_first, along_image, bits = dot(v, first), dot(v, image), v[0].bit_length() + 1
    # H·rest·H is rest − vwᵀ − wvᵀ. This w has `bits` more bits after the point than the matrices.
    w = [
        (2 * (square * q - along_image * x) << bits) // square**2
        for q, x in zip(image, v, strict=True)
    ]
    lower = [
        [a - (vi * wj + wi * vj >> bits) for a, vj, wj in zip(row[: i + 1], v, w, strict=False)]
        for i, (row, vi, wi) in enumerate(zip(rest, v, w, strict=True))
    ]
    new_first = [a - 2 * along_first * x // square for a, x in zip(first, v, strict=True)]
    return new_first, mirrored(lower)


def rank_of(matrix: Matrix) -> int:
    """The rank, by Bareiss's elimination, in which every division is exact."""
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


# The axes (R3, R4)


@dataclass
class Axis:
    """Standard coordinates from a case, and how far they are proven to be from a true axis."""

    eigenvalue: Interval
    given: dict[str, list[int]]  # for the rows and for the columns, in 1/unit
    unit: int
    error: Interval  # a bound on ‖w − w*‖
    tie: range  # the numbers of the axes in its near tie, its own included

    def standard(self, side: str, cloud: Cloud) -> list[Interval]:
        """The true standard coordinates of the active rows or columns."""
        pairs = zip(self.given[side], cloud.masses, strict=True)
        return [ratio(x, self.unit).widened(self.error / mass.root()) for x, mass in pairs]

    def projections(self, cloud: Cloud, other: str) -> list[Interval]:
        """The true principal coordinates of any points, placed by the other side (D11)."""
        pairs = zip(cloud.project(self.given[other], self.unit), cloud.distances, strict=True)
        return [x.widened(self.error * distance) for x, distance in pairs]


class Analysis:
    """Proves the rank, the eigenvalues and the axes of a case. Its other values follow."""

    def __init__(self, data: Table | Survey, expected: Json, written: int) -> None:
        self.data, self.written, self.epsilon = data, written, ratio(1, 10 ** (written - 1))
        self.sides = {side: data.clouds[side] for side in ("rows", "columns")}
        given = list(map(number, expected["eigenvalues"]))
        require(all(0 < value <= 1 for value in given), "an eigenvalue is not between 0 and 1")
        self.eigenvalues = [Interval(x, x) * ratio(1).widened(self.epsilon) for x in given]
        short = min(self.sides.values(), key=lambda side: len(side.lines))
        places = written + 20 - min((value.adjusted() for value in given), default=0)
        self.spectrum = spectrum = Spectrum(short, (10**places).bit_length())
        for k, value in enumerate(self.eigenvalues, 1):
            is_right = spectrum.most_above(value.high) < k <= spectrum.fewest_above(value.low)
            require(is_right, f"eigenvalue {k} is wrong")

        self.rank = spectrum.fewest_above(0)
        if self.rank < data.most_axes:
            if isinstance(data, Survey) and short is self.sides["columns"]:
                short = data.burt  # which has the same rank (M11), and shorter lines
            self.rank = rank_of([short.deviations(i) for i in range(len(short.lines))])
        require(expected["rank"] == self.rank, f"the rank is {self.rank}")

        axes = [zip(*expected[side]["standard"], strict=True) for side in self.sides]
        self.axes = [self._axis(k, *each) for k, each in enumerate(zip(*axes, strict=True), 1)]
        for (j, first), (k, second) in combinations(enumerate(self.axes, 1), 2):
            if first.tie[-1] >= second.tie[0]:  # other axes are orthogonal as their true ones are
                products = map(mul, first.given["rows"], second.given["rows"])
                overlap = ratio(abs(dot(self.sides["rows"].totals, products)), data.total)
                is_small = overlap.high <= (ratio(2 * first.unit**2) * self.epsilon).low
                require(is_small, f"axes {j} and {k} are not orthogonal")

    def _axis(self, k: int, *texts: Sequence[str]) -> Axis:
        """Prove that the rows' and the columns' standard coordinates are near the true axis k."""
        require(k <= len(self.eigenvalues), f"axis {k} has no eigenvalue")
        places, given = self.written + 10, {}
        for (side, cloud), values in zip(self.sides.items(), texts, strict=True):
            require(len(values) == len(cloud.lines), f"it has more or fewer {side} than its table")
            given[side] = [int(number(text).scaleb(places)) for text in values]
        unit, sigma = 10**places, self.eigenvalues[k - 1].root()
        squared_residual, excess = ratio(0), ratio(-2)
        for side, other in ("rows", "columns"), ("columns", "rows"):
            cloud, own = self.sides[side], given[side]
            images = zip(own, cloud.project(given[other], unit), cloud.masses, strict=True)
            squared_residual += summed(
                mass * (y - sigma * ratio(x, unit)).square() for x, y, mass in images
            )
            excess += ratio(dot(cloud.totals, map(mul, own, own)), cloud.total * unit**2)
        allowed, largest = ratio(3) * self.epsilon, self.eigenvalues[0].root()
        require(
            squared_residual.high <= (allowed * largest).square().low
            and excess.square().high <= allowed.square().low,
            f"on axis {k}, the standard coordinates are wrong",
        )
        gap, tie = self._gap_around(Fraction(sigma.low))
        error = ratio(11) * self.epsilon * largest / ratio(gap)
        return Axis(self.eigenvalues[k - 1], given, unit, error, tie)

    def _gap_around(self, sigma: Fraction) -> tuple[Fraction, range]:
        """A distance from σ within which every singular value is in its near tie, and that tie."""
        gap, near = sigma / 2, sigma * NEAR
        fewest, most = self.spectrum.fewest_above, self.spectrum.most_above
        higher, with_tie = most((sigma + near) ** 2), fewest((sigma - near) ** 2)
        while gap > near and (
            fewest((sigma + gap) ** 2) != higher or most((sigma - gap) ** 2) != with_tie
        ):
            gap /= 2
        tie = range(fewest((sigma + near) ** 2) + 1, most((sigma - near) ** 2) + 1)
        return max(gap, near), tie


# Every quantity, by its definition (R6, R7)


@dataclass
class OnAxes:
    """A quantity that has a value for each of `count` points or variables, on each axis."""

    count: int
    axes: Sequence[Sequence[Interval | None]]
    least_scale: int = 1  # digits are counted from the largest value on an axis, or from this


def quantities(analysis: Analysis) -> Json:
    """The true values, in the layout of a case's `expected`."""
    data, eigenvalues = analysis.data, analysis.eigenvalues
    rows, columns = analysis.sides.values()
    inertia = summed(columns.inertias)
    truth: Json = {
        "total": ratio(data.total, data.factor),
        "total_inertia": inertia,
        "rank": analysis.rank,
        "eigenvalues": eigenvalues,
        "singular_values": [value.root() for value in eigenvalues],
        "inertia_shares": [value / inertia for value in eigenvalues],
    }
    for part, cloud in data.clouds.items():
        if cloud.lines:
            truth[part] = of_points(analysis, part)
    if isinstance(data, Survey):
        return truth | of_survey(analysis, data)
    truth["cells"] = of_cells(rows, data.factor)
    if not data.is_subset:
        truth["chi2"] = truth["total"] * inertia
        truth["dof"] = (len(rows.lines) - 1) * (len(columns.lines) - 1)
    return truth


def of_points(analysis: Analysis, part: str) -> Json:
    """The quantities of the active or supplementary rows or columns (D1 to D13, and M3)."""
    data, axes, is_active = analysis.data, analysis.axes, part in analysis.sides
    cloud, other = data.clouds[part], "columns" if part.endswith("rows") else "rows"
    sigmas = [axis.eigenvalue.root() for axis in axes]
    projections = [axis.projections(cloud, other) for axis in axes]
    cosines = [list(map(per, values, cloud.distances)) for values in projections]
    if is_active:
        standard = [axis.standard(part, cloud) for axis in axes]
    else:
        standard = [[x / s for x in values] for values, s in zip(projections, sigmas, strict=True)]

    def scaled(factors: list[Interval]) -> OnAxes:
        values = [[x * f for x in axis] for axis, f in zip(standard, factors, strict=True)]
        return OnAxes(len(cloud.lines), values, 0 if is_active else 1)

    count = len(cloud.lines)
    truth: Json = {
        "squared_distances": cloud.squared_distances,
        "standard": OnAxes(count, standard),
        "principal": scaled(sigmas),
        "cos2": OnAxes(count, [[x and x.square() for x in axis] for axis in cosines]),
    }
    if is_active:
        roots = [mass.root() for mass in cloud.masses]
        vectors = [list(map(mul, roots, axis)) for axis in standard]
        truth["masses"], truth["inertias"] = cloud.masses, cloud.inertias
        truth["contributions"] = OnAxes(count, [[x.square() for x in axis] for axis in vectors])
        if part == "rows":
            require_sign_rule(vectors)
    if isinstance(data, Table):
        truth["profiles"] = cloud.profiles()
        if not data.is_subset:
            truth["symmetrical"] = scaled([sigma.root() for sigma in sigmas])
        if is_active and not data.is_subset:
            truth["contribution_coordinates"] = OnAxes(count, vectors, 0)
    elif other == "rows":
        excess = sum(data.weights) - data.factor  # W − 1, in whole numbers
        root = ratio(excess, data.factor).root() if excess > 0 else None
        values = [[x * root if x and root else None for x in axis] for axis in cosines]
        truth["test_values"] = OnAxes(count, values)
    return truth


def require_sign_rule(vectors: list[list[Interval]]) -> None:
    """On each axis of U, the first row that contributes over 1/(πn) must be positive (D12)."""
    circle = pi()
    for k, axis in enumerate(vectors, 1):
        threshold = (ratio(1, len(axis)) / circle).root()
        first = next(x for x in axis if max(x.high, -x.low) >= threshold.low)
        require(first.low > threshold.high, f"axis {k} does not follow the sign rule (D12)")


def of_cells(rows: Cloud, factor: int) -> Json:
    """The quantities of the cells (D4, D7). Each is worked out only if the case has it."""
    total, every = rows.total, range(len(rows.lines))

    def line(i: int) -> Iterator[tuple[int, int]]:
        """For each cell of a row, N·k − R·C and R·C."""
        return zip(rows.deviations(i), (rows.totals[i] * c for c in rows.others), strict=True)

    return {
        "expected": ([ratio(rc, total * factor) for _, rc in line(i)] for i in every),
        "chi2_terms": ([ratio(d * d, rc * total * factor) for d, rc in line(i)] for i in every),
        "residuals": ([ratio(d, total) / ratio(rc).root() for d, rc in line(i)] for i in every),
    }


def of_survey(analysis: Analysis, survey: Survey) -> Json:
    """The quantities of the variables, the numbers, the Burt table and the adjustments (M3-M6)."""
    axes, burt, count = analysis.axes, survey.burt, survey.active

    def eta2(variable: Cloud, axis: Axis) -> Interval:
        pairs = zip(variable.masses, axis.projections(variable, "rows"), strict=True)
        return ratio(survey.questions) * summed(mass * x.square() for mass, x in pairs)

    def of_variables(variables: list[Cloud]) -> Json:
        return {"eta2": OnAxes(len(variables), [[eta2(x, a) for x in variables] for a in axes])}

    standard = [axis.standard("columns", survey.clouds["columns"]) for axis in axes]
    principal = [[x * a.eigenvalue for x in xs] for xs, a in zip(standard, axes, strict=True)]
    cosines = [map(per, axis.projections(burt, "columns"), burt.distances) for axis in axes]
    squares, inertia = [x.square() for x in analysis.eigenvalues], summed(burt.inertias)
    truth = {
        "variables": of_variables(list(survey.variables.values())),
        "adjusted": of_adjustments(analysis, survey, standard),
        "burt": {
            "table": (
                [ratio(x.get(j, 0), survey.factor) for j in range(count)] for x in burt.lines
            ),
            "total_inertia": inertia,
            "eigenvalues": squares,
            "inertia_shares": [square / inertia for square in squares],
            "squared_distances": burt.squared_distances,
            "principal": OnAxes(count, principal, 0),
            "cos2": OnAxes(count, [[x and x.square() for x in axis] for axis in cosines]),
        },
    }
    if survey.supplementary_variables:
        truth["supplementary_variables"] = of_variables(survey.supplementary_variables)
    if survey.numbers:
        individuals = (axis.standard("rows", survey.clouds["rows"]) for axis in axes)
        values = [[correlation(x, y, survey.weights) for x in survey.numbers] for y in individuals]
        truth["supplementary_numbers"] = {"correlations": OnAxes(len(survey.numbers), values)}
    return truth


def correlation(
    numbers: list[Exact | None], axis: list[Interval], weights: list[int]
) -> Interval | None:
    """M6, over the respondents. None if their coordinates cannot be told apart."""
    answered = [(x, y, w) for x, y, w in zip(numbers, axis, weights, strict=True) if x is not None]
    weight = sum(w for _, _, w in answered)
    mean_x = Fraction(sum(x * w for x, _, w in answered), weight)
    mean_y = summed(y * ratio(w, weight) for _, y, w in answered)
    centred = [(ratio(x - mean_x), y - mean_y, ratio(w)) for x, y, w in answered]
    of_x = summed(w * x.square() for x, _, w in centred)
    of_y = summed(w * y.square() for _, y, w in centred)
    require(of_x.high, "a supplementary number is constant")
    return summed(w * x * y for x, y, w in centred) / (of_x * of_y).root() if of_y.low else None


def of_adjustments(analysis: Analysis, survey: Survey, standard: list[list[Interval]]) -> Json:
    """The adjusted quantities, on the axes that have λ > 1/Q (M5, R7)."""
    q, burt, spectrum = survey.questions, survey.burt, analysis.spectrum
    deviations = [burt.deviations(j) for j in range(survey.active)]
    above = spectrum.fewest_above(Fraction(1, q))
    if undecided := spectrum.most_above(Fraction(1, q)) - above:
        shifted = [list(line) for line in deviations]
        for j, own in enumerate(burt.totals):
            shifted[j][j] -= survey.total * own
        is_equal = undecided == survey.active - rank_of(shifted)
        require(is_equal, "it has too few digits to tell an eigenvalue from 1/Q")
    roots = [(spectrum.eigenvalue(k + 1) - ratio(1, q)) * ratio(q, q - 1) for k in range(above)]
    every = [root.square() for root in roots]
    listed, of_every, inertia = every[: len(analysis.eigenvalues)], summed(every), None
    if not survey.is_specific:  # M13
        inertia = ratio(q, q - 1) * summed(
            ratio(deviations[j][k] ** 2, burt.total**2 * burt.totals[j] * burt.totals[k])
            for j, k in product(range(survey.active), repeat=2)
            if survey.owners[j] != survey.owners[k]
        )
    principal = [[x * root for x in axis] for axis, root in zip(standard, roots, strict=False)]
    return {
        "total_inertia": inertia,
        "eigenvalues": listed,
        "benzecri_shares": [value / of_every for value in listed],
        "greenacre_shares": [inertia and value / inertia for value in listed],
        "principal": OnAxes(survey.active, principal, 0),
    }


# The case against the true values (R8)


def proven_digits(
    given: Any, truth: Any, path: str, epsilon: Decimal, scale: Decimal | None = None
) -> float:
    """Hold a case's values against the true ones, and return the fewest digits that are proven."""
    if isinstance(truth, dict):
        required = " ".join(key for key in truth if key not in BY_CELL.split())
        require_keys(given, path, required, " ".join(truth))
        parts = (proven_digits(given[key], truth[key], f"{path}.{key}", epsilon) for key in given)
        return min(parts)
    if isinstance(truth, OnAxes):
        shape = [len(truth.axes)] * truth.count
        is_lists = all(isinstance(each, list) for each in (given, *given))
        require(is_lists and list(map(len, given)) == shape, f"{path} has the wrong shape")
        fewest = inf
        for texts, values in zip(zip(*given, strict=True), truth.axes, strict=True):
            sizes = (max(x.low, -x.high) for x in values if x)
            scale = max([Decimal(truth.least_scale), *sizes])
            fewest = min(fewest, proven_digits(list(texts), values, path, epsilon, scale))
        return fewest
    if isinstance(truth, Interval):
        slack = epsilon * max(-truth.low, truth.high)
        is_near = given is not None and truth.low - slack <= number(given) <= truth.high + slack
        require(is_near, f"in {path}, {given!a} is wrong")
        if not (width := truth.high - truth.low + 2 * slack):
            return inf
        scale = max(truth.low, -truth.high) if scale is None else scale
        return scale.adjusted() - width.adjusted() if scale > 0 else 0
    if truth is None or isinstance(truth, int):
        require(given == truth and type(given) is type(truth), f"in {path}, {given!a} is wrong")
        return inf
    values = list(truth)
    require(isinstance(given, list) and len(given) == len(values), f"{path} has the wrong shape")
    pairs = zip(given, values, strict=True)
    return min((proven_digits(x, y, path, epsilon, scale) for x, y in pairs), default=inf)


def require_tolerances(given: Json, eigenvalues: list[float], shape: tuple[int, int]) -> None:
    """The tolerances for other programs must be those of C1 and C2, which are in floats."""
    require_keys(given, "tolerances", "eigenvalues groups")
    tau, groups = 100 * max(shape) * 2.0**-52, list[list[int]]()
    steps = [a - b for a, b in zip([inf, *eigenvalues], [*eigenvalues, 0], strict=True)]
    for k, value in enumerate(eigenvalues):
        if steps[k] >= min(1e4 * tau, tau**0.5, value):
            groups.append([])
        groups[-1].append(k + 1)
    is_right = float(given["eigenvalues"]) == tau and [x["axes"] for x in given["groups"]] == groups
    require(is_right, "its tolerances are wrong")
    for group, axes in zip(given["groups"], groups, strict=True):
        require_keys(group, "a group of axes", "axes tolerance")
        gap = max(min(steps[axes[0] - 1], steps[axes[-1]]), 1e-300)
        require(isclose(group["tolerance"], tau / gap, rel_tol=1e-6), "its tolerances are wrong")


@cache
def critical_value(dof: int) -> Decimal:
    """The χ² whose upper tail is 5 %, to within a unit of its tenth digit (R9)."""
    with localcontext(Context(30, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        gamma = (pi() / ratio(4)).root() if dof % 2 else ratio(1)  # Γ(3/2) or Γ(1)
        for twice in range(2 + dof % 2, dof + 1, 2):
            gamma *= ratio(twice, 2)

        def lower_tail(x: Decimal) -> Interval:
            y, twice = Interval(x, x) / ratio(2), dof + 2
            power = Interval(y.low.ln(), y.high.ln()) * ratio(dof, 2) - y
            total = term = Interval(power.low.exp(), power.high.exp()) / gamma
            while twice <= x + 1 or term.high > total.low / 10**20:
                term = term * y / ratio(twice, 2)
                total, twice = total + term, twice + 2
            return total.widened(term * y / (ratio(twice, 2) - y))

        level, low, high = Decimal("0.95"), Decimal(dof), Decimal(dof + 4 * isqrt(dof) + 4)
        while high - low > low / 10**12:
            middle = (low + high) / 2
            low, high = (middle, high) if lower_tail(middle).low < level else (low, middle)
        value, unit = round(low, 9 - low.adjusted()), Decimal(10) ** (low.adjusted() - 9)
        is_between = lower_tail(value - unit).high < level < lower_tail(value + unit).low
    require(is_between, "the critical value is not enclosed")
    return value


def data_of(case: Json) -> Table | Survey:
    """The table or the survey of a case, which must agree with what the case says of it."""
    require(case.get("expected") is not None, "it has no result")
    require_keys(case, "it", CASE_KEYS, "clauses needs")
    request = case["request"]
    data = Survey(request) if request.get("method") == "multiple" else Table(request)
    require(case["format"] == request["protocol"] == 1, "its format or its protocol is not 1")
    require(case["id"] == request["id"], "it has two different ids")
    words = [case["id"], case["level"], case["catches"]]
    words += case.get("clauses", []) + case.get("needs", [])
    require(all(isinstance(x, str) for x in words), "its description is not text")
    refusal = "allowed" if data.has_empty_points else "wrong"
    require(case["refusal"] == refusal, f"its refusal should be {refusal!a}")
    is_possible = type(request["axes"]) is int and 1 <= request["axes"] <= data.most_asked
    require(is_possible, f"it should ask for 1 to {data.most_asked} axes")
    return data


def prove(case: Json) -> str:
    """What is proven of a case, in lines. It raises `Unproven` if any of the case is not."""
    data, expected = data_of(case), dict(case["expected"])
    has_test = isinstance(data, Table) and not data.is_subset
    if has_test:
        require(0 <= float(expected.pop("p_value")) <= 1, "its p-value is not between 0 and 1")
    mantissas = re.findall(r'"-?[0.]*([\d.]*)', json.dumps(expected, default=str))
    written = max(LEAST_WRITTEN, *(len(digits.replace(".", "")) for digits in mantissas))
    with localcontext(Context(written + 20, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        analysis = Analysis(data, expected, written)
        rank, axes, eigenvalues = analysis.rank, analysis.axes, analysis.eigenvalues
        require(len(axes) >= min(case["request"]["axes"], rank), "an axis is missing")
        epsilon = analysis.epsilon.high
        truth = quantities(analysis)
        digits = max(proven_digits(expected, truth, "expected", epsilon), 0)
        of_axes = min(
            proven_digits(expected[side]["standard"], truth[side]["standard"], "", epsilon)
            for side in analysis.sides
        )
        of_eigenvalues = proven_digits(expected["eigenvalues"], eigenvalues, "", epsilon)
    require(of_axes >= LEAST_PROVEN, "it has too few digits for the proof")
    require_tolerances(case["tolerances"], list(map(float, expected["eigenvalues"])), data.shape)
    if len(eigenvalues) < rank:  # the gap below the last group is then unknown
        is_past = case["tolerances"]["groups"][-1]["axes"][0] > case["request"]["axes"]
        require(is_past, "it has too few eigenvalues for the tolerances of the axes asked for")

    lines = [f"rank {rank}; eigenvalues: {len(eigenvalues)}, axes: {len(axes)}"]
    lines += described(case["request"], data, expected["total"])
    if eigenvalues:
        lines.append(f"{of_eigenvalues} digits of each eigenvalue, and {of_axes} of the axes")
    lines.append(f"{digits} digits of every value, those of points counted on their axis's scale")
    for tie in dict.fromkeys(axis.tie for axis in axes if len(axis.tie) > 1):
        space = "plane" if len(tie) == 2 else "space"
        lines.append(f"axes {tie[0]} to {tie[-1]} are in a near tie: only their {space} is proven")
    if any(None in x for x in expected.get("supplementary_numbers", {}).get("correlations", [])):
        lines.append("where a correlation is null, the respondents coincide to those digits")
    if has_test:
        critical = critical_value((data.shape[0] - 1) * (data.shape[1] - 1))
        lines += [f"the critical value at 5 % is {critical}", "not proven: the p-values"]
    return "\n  ".join(lines)


def described(request: Json, data: Table | Survey, total: str) -> list[str]:
    """Two lines that say which data a request holds: its size, its start and its digest."""
    entries = json.dumps(request.get("table") or request["records"], default=str)
    digest = sha256(json.dumps(request, default=str, sort_keys=True).encode()).hexdigest()
    return [
        f"{request['id']!a}: {data.title}, with the total {total}",
        f"data: {entries[:100]}{'...' * (len(entries) > 100)} (request {digest[:16]})",
    ]


def number(text: str) -> Decimal:
    """A decimal string as a number. An exponent of over five digits would take for ever."""
    is_decimal = isinstance(text, str) and re.fullmatch(r"-?[0-9.]+([eE][-+]?[0-9]{1,5})?", text)
    require(is_decimal, f"{text!a} is no decimal string")
    return Decimal(text)


def read(content: str | bytes) -> Json:
    """The JSON of a case, with its numbers exact. A repeated key could hide a value."""

    def without_repeats(pairs: list[tuple[str, object]]) -> Json:
        for key, count in Counter(key for key, _ in pairs).items():
            require(count == 1, f"the key {key!a} is there twice")
        return dict(pairs)

    case: Json = json.loads(
        content,
        object_pairs_hook=without_repeats,
        parse_float=lambda text: Fraction(number(text)),
        parse_constant=number,
    )
    return case


def main(paths: list[str]) -> int:
    sys.set_int_max_str_digits(0)
    if not paths:
        print(__doc__, file=sys.stderr)
    status = 0 if paths else 1
    for path in paths:
        try:
            verdict = f"proven: {prove(read(Path(path).read_bytes()))}"
        except Unproven as reason:
            verdict, status = f"NOT PROVEN: {reason}", 1
        except Exception as error:  # whatever is wrong with the file, nothing is proven
            verdict, status = f"NOT PROVEN: it cannot be read as a case ({error!a})", 1
        print(f"{ascii(path)[1:-1]}: {verdict}")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
