"""Relations that need no oracle: each changes the data in a way that leaves the map as it is."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import pandas as pd
from mpmath import fp
from scipy import sparse

from refca import analyze, analyze_multiple
from tests.witness import context, real

LONG = context(70)
CLEAR_GAP = 1e-5  # as a share of σ₁


@dataclass
class Map:
    """Singular values, and the standard coordinates and masses of the rows, then the columns."""

    sigma: np.ndarray
    standard: np.ndarray
    masses: np.ndarray
    tolerance: float
    has_all_axes: bool

    @classmethod
    def of(cls, result, rows=slice(None), columns=slice(None), is_transposed=False):
        """The map of a result, on the points that have these labels."""
        mp = LONG if result.backend == "exact" else fp
        sides = [(result.rows, rows), (result.columns, columns)][:: -1 if is_transposed else 1]
        return cls(
            real(mp, result.singular_values),
            real(mp, np.vstack([side.standard.loc[labels] for side, labels in sides])),
            real(mp, np.hstack([side.masses.loc[labels] for side, labels in sides])),
            float(result.tolerance),
            len(result.eigenvalues) == result.rank,
        )


def assert_same_map(ours, theirs):
    """The same axes within the tolerances of both, up to signs and the basis of a tie.

    With W the singular vectors of both sides, WΣWᵀ depends on neither, so it is compared, on a
    random vector. If axes were cut, it stops at a clear gap, which scales its error (A2).
    """
    count = min(len(ours.sigma), len(theirs.sigma))
    top = max([*ours.sigma, *theirs.sigma], default=0)
    allowed = (ours.tolerance + theirs.tolerance) * top
    assert all(abs(ours.sigma[:count] - theirs.sigma[:count]) <= allowed)
    assert all(value <= allowed for value in [*ours.sigma[count:], *theirs.sigma[count:]])
    if not (ours.has_all_axes and theirs.has_all_axes):
        gaps = -np.diff(ours.sigma[:count])
        clear = np.flatnonzero(gaps > CLEAR_GAP * top)
        count = clear[-1] + 1 if len(clear) else 0
        allowed *= 1 + top / gaps[count - 1] if count else 1
    probe = np.random.RandomState(0).normal(size=len(theirs.masses))
    probe, roots = probe / np.linalg.norm(probe), theirs.masses[:, None] ** 0.5
    images = []
    for each in ours, theirs:
        vectors = roots * each.standard[:, :count]
        images.append(vectors @ (each.sigma[:count] * (probe @ vectors)))
    assert all(abs(images[0] - images[1]) <= allowed)


def assert_copies_land_on_their_points(result, side, originals):
    """The supplementary points of a side are copies of its active points with these labels."""
    mp = LONG if result.backend == "exact" else fp
    active, copies = getattr(result, side), getattr(result, f"supplementary_{side}")
    sigma, masses = real(mp, result.singular_values), real(mp, active.masses.loc[originals])
    errors = abs(real(mp, copies.principal) - real(mp, active.principal.loc[originals]))
    # A projection on a small axis takes in the error of the large ones.
    allowed = float(result.tolerance) * sigma[:1] ** 2 / sigma / masses[:, None] ** 0.5
    assert (errors <= allowed).all()


# Tables


@dataclass
class Case:
    """Counts times 10^power, with masks of the subset's rows and columns if there is one."""

    counts: np.ndarray | sparse.csr_array
    power: int = 0
    subset: tuple[np.ndarray, np.ndarray] | None = None

    def analyze(self, **options):
        factor = 10 ** abs(self.power)
        if self.subset:
            for side, mask in zip(("rows", "columns"), self.subset, strict=True):
                options[f"subset_{side}"] = None if mask.all() else np.flatnonzero(mask)
        if self.power >= 0:
            return analyze(self.counts * factor, **options)
        if not sparse.issparse(self.counts):
            return analyze(self.counts / factor, **options)
        decimals = sparse.csr_array(self.counts, dtype=float)
        decimals.data = decimals.data / factor  # scipy's own division would round twice
        return analyze(decimals, **options)

    def take(self, rows, columns):
        subset = self.subset and (self.subset[0][rows], self.subset[1][columns])
        return replace(self, counts=self.counts[rows][:, columns], subset=subset)


def assert_taken_from(result, other, rows, columns):
    """Each point of `other` is where its origin is in `result`."""
    origins = rows[other.rows.masses.index], columns[other.columns.masses.index]
    assert_same_map(Map.of(result, *origins), Map.of(other))


def permuting(case, result, draw, **options):
    rows, columns = map(draw.permutation, case.counts.shape)
    assert_taken_from(result, case.take(rows, columns).analyze(**options), rows, columns)


def transposing(case, result, draw, **options):
    turned = replace(case, counts=case.counts.T, subset=case.subset and case.subset[::-1])
    assert_same_map(Map.of(result), Map.of(turned.analyze(**options), is_transposed=True))


def scaling(case, result, draw, **options):
    scaled = replace(case, counts=case.counts * draw.randint(2, 9), power=draw.randint(-3, 4))
    assert_same_map(Map.of(result), Map.of(scaled.analyze(**options)))


def merging(case, result, draw, **options):
    """Six times the table, with a row and a column each cut into two proportional parts."""
    origins, sixths = [], []
    for size in case.counts.shape:
        point, part = draw.randint(size), draw.randint(1, 6)
        origins.append(np.append(np.arange(size), point))
        sixths.append(np.append(np.where(np.arange(size) == point, part, 6), 6 - part))
    parts = case.take(*origins)
    parts.counts = parts.counts * sixths[0][:, None] * sixths[1]
    assert_taken_from(result, parts.analyze(**options), *origins)


def dense_for_sparse(case, result, draw, **options):
    if sparse.issparse(case.counts):
        other = case.counts.toarray()
    elif case.counts.dtype == object:  # scipy holds no long integer
        return
    else:
        other = sparse.csr_array(case.counts)
    assert_same_map(Map.of(result), Map.of(replace(case, counts=other).analyze(**options)))


def supplementary_copies(case, result, draw, **options):
    n, p = case.counts.shape
    row, column = (draw.choice(side.masses.index) for side in (result.rows, result.columns))
    longer = case.take(np.append(np.arange(n), row), np.append(np.arange(p), column))
    if case.subset:
        longer.subset = case.subset
    other = longer.analyze(supplementary_rows=[n], supplementary_columns=[p], **options)
    assert_same_map(Map.of(result), Map.of(other))
    assert_copies_land_on_their_points(other, "rows", [row])
    assert_copies_land_on_their_points(other, "columns", [column])


OF_TABLES = permuting, transposing, scaling, merging, dense_for_sparse, supplementary_copies


# Surveys


def assert_the_relations_of_a_survey(arguments, result, draw, **options):
    """Shuffle a survey, repeat some individuals in place of their weight, and copy one."""
    frame = pd.DataFrame(arguments["frame"], dtype=object)
    active = result.rows.masses.index.to_numpy()
    weights = np.array(arguments.get("weights", [1] * len(frame)), dtype=object)
    origins = draw.permutation([*active, *draw.choice(active, 3)])
    # Twelve times each weight is shared among the one to four lines of its individual.
    shared = [
        Fraction(str(weight)) * 12 / int(lines)
        for weight, lines in zip(weights[origins], np.bincount(origins)[origins], strict=True)
    ]
    copied = draw.choice(len(origins))
    changes = {
        "frame": frame.iloc[[*origins, origins[copied]]].reset_index(drop=True),
        "variables": draw.permutation(arguments["variables"]).tolist(),
        "weights": [*shared, 1],
        "supplementary_rows": [len(origins)],
        "supplementary_variables": (),
        "supplementary_numbers": (),
    }
    other = analyze_multiple(**arguments | changes, **options)
    assert_same_map(Map.of(result, origins, other.columns.masses.index), Map.of(other))
    assert_copies_land_on_their_points(other, "rows", [copied])
