"""The identities that hold within one result. Each function yields its equations."""

from itertools import pairwise

import numpy as np

from refca.digits import as_fraction
from refca.invariants.checked import CheckedResult, Equations, is_rational


def centroid(checked: CheckedResult) -> Equations:
    """the mean profile is the other margin"""
    for side, other in checked.both_ways:
        yield side.cloud.masses, side.shares_of_total
        yield side.cloud.mean_profile, other.cloud.masses
        if checked.is_thorough:
            profiles = side.cloud.profiles.to_numpy()
            yield profiles.sum(axis=1), 1
            yield side.cloud.masses.to_numpy() @ profiles, other.cloud.masses


def total_inertia(checked: CheckedResult) -> Equations:
    """Φ² = Σλ = Σ inertias = each other sum that gives it"""
    result, inertia = checked.result, checked.result.total_inertia
    if result.method.has("chi2"):
        yield result.chi2 / result.total, inertia
    for side, _ in checked.both_ways:
        yield checked.sum(side.cloud.inertias), inertia
        yield side.cloud.masses * side.cloud.squared_distances, side.cloud.inertias, inertia
    if checked.is_thorough and result.method.has("cells.residuals"):
        yield checked.sum(result.cells.chi2_terms), result.total * inertia
        yield (checked.residuals**2).sum(), inertia
    if checked.columns.is_small and result.method.has("centred_matrix"):
        yield result.centred_matrix.to_numpy().trace(), inertia
    if checked.has_all_axes:
        yield checked.sum(result.eigenvalues), inertia
    shares = checked.real(result.inertia_shares)
    yield shares * checked.real(inertia), checked.eigenvalues, inertia
    yield result.cumulative_shares, shares.cumsum()


def spectra(checked: CheckedResult) -> Equations:
    """S, S* and T share their non-trivial eigenvalues"""
    result, eigenvalues, probed = checked.result, checked.eigenvalues, checked.probed
    for side, name in (checked.columns, "direct_matrix"), (checked.rows, "dual_matrix"):
        if side.is_small:
            matrix, scaled = getattr(result, name).to_numpy(), side.vectors * checked.sigma
            yield matrix.trace(), 1 + result.total_inertia
            images = checked.real(matrix) @ probed(scaled)
            yield images, probed(scaled * eigenvalues), side.roots * checked.top
    if checked.columns.is_small:
        u, scale = checked.columns.vectors, checked.columns.roots * checked.top**2
        yield checked.real(result.centred_matrix) @ probed(u), probed(u * eigenvalues), scale


def eigenvalue_range(checked: CheckedResult) -> Equations:
    """0 < λ ≤ 1, and 1 occurs (blocks − 1) times"""
    eigenvalues, ones = checked.result.eigenvalues.to_numpy(), checked.result.blocks - 1
    yield all(0 < value <= 1 for value in eigenvalues)
    yield all(first >= second for first, second in pairwise(map(as_fraction, eigenvalues)))
    yield checked.sigma**2, checked.eigenvalues
    if ones:
        yield eigenvalues[:ones], 1
    # A float may round to 1, and so may an mpmath number. But only a Fraction claims to be 1.
    if checked.is_exact and checked.result.problem.is_all_active:
        yield not any(value == 1 and is_rational(value) for value in eigenvalues[ones:])


def transition(checked: CheckedResult) -> Equations:
    """each point is a barycentre of the other side, over √λ"""
    for side, other in checked.both_ways:
        barycentres = side.centred_profiles @ checked.probed(other.principal)
        yield barycentres, checked.probed(side.principal * checked.sigma), checked.top / side.roots


def vectors(checked: CheckedResult) -> Equations:
    """each scaling follows from the standard one"""
    for side, _ in checked.both_ways:
        if checked.result.method.has("u"):
            yield side.vectors, side.masses * side.standard, side.roots
        yield side.principal, side.standard * checked.sigma, checked.top / side.roots
        yield side.cloud.contribution_coordinates, side.roots * side.standard, 1
        symmetrical = side.standard * np.sqrt(checked.sigma)
        yield side.cloud.symmetrical, symmetrical, np.sqrt(checked.sigma) / side.roots


def orthonormality(checked: CheckedResult) -> Equations:
    """the axes are centred and orthonormal"""
    identity = np.identity(len(checked.sigma), dtype=int).astype(object)
    for side, _ in checked.both_ways:
        if side.shares_of_total.sum() == 1:  # the side is whole
            yield (side.masses * side.principal).sum(axis=0), 0, checked.top
        products = (side.masses * side.standard).T @ checked.probed(side.standard)
        scale = checked.top / np.minimum.outer(checked.sigma, checked.sigma)
        yield products, checked.probed(identity), checked.probed(scale)


def distances(checked: CheckedResult) -> Equations:
    """distances on the full map are the χ² distances"""
    if not checked.has_all_axes:
        return
    for side, _ in checked.both_ways:
        lengths, scale = (side.principal**2).sum(axis=1), checked.top**2 / side.masses[:, 0]
        yield lengths, side.cloud.squared_distances, scale
        if side.is_small:
            products = side.principal @ checked.probed(side.principal.T)
            on_map = checked.probed(np.add.outer(lengths, lengths)) - 2 * products
            given = checked.probed(checked.real(side.cloud.pairwise_squared_distances))
            yield on_map, given, checked.probed(np.add.outer(scale, scale))


def reconstitution(checked: CheckedResult) -> Equations:
    """the axes rebuild the table"""
    if not checked.is_thorough:
        return
    result, roots = checked.result, checked.rows.roots * checked.columns.roots.T
    total, frequencies = checked.real(result.total), checked.real(result.cells.frequencies)
    yield result.cells.frequencies * result.total, result.table.to_frame()
    yield result.cells.expected, total * roots**2
    yield checked.residuals * roots, frequencies - roots**2, roots
    left = checked.rows.roots * checked.rows.principal
    right = checked.columns.roots * checked.columns.standard
    if len(checked.sigma):
        first = roots * (roots + left[:, :1] @ right[:, :1].T)
        yield result.reconstitute(1), total * first, total * roots
    if checked.has_all_axes:
        yield left @ checked.probed(right.T), checked.probed(checked.residuals), checked.top


def contributions(checked: CheckedResult) -> Equations:
    """the contributions to an axis sum to 1"""
    for side, _ in checked.both_ways:
        shares = checked.real(side.cloud.contributions)
        yield shares, side.masses * side.standard**2, 1
        yield shares.sum(axis=0), 1


def cos2(checked: CheckedResult) -> Equations:
    """a point's cos² sum to 1, unless it is at the centroid"""
    for side, _ in checked.both_ways:
        away = side.cloud.squared_distances.to_numpy() != 0
        yield bool(np.all(side.cloud.cos2.notna().to_numpy() == away[:, None]))
        shares = checked.real(side.cloud.cos2[away])
        lengths = checked.real(side.cloud.squared_distances[away])[:, None]
        scale = checked.top / np.sqrt(side.masses[away] * lengths)
        yield shares, side.principal[away] ** 2 / lengths, scale**2
        if checked.has_all_axes:
            yield shares.sum(axis=1), 1, scale[:, 0]
