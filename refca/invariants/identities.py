"""The identities that hold within one result. Each function yields its equations."""

from itertools import pairwise

import numpy as np

from refca.digits import as_fraction
from refca.invariants.subject import Equations, Subject, is_rational


def centroid(subject: Subject) -> Equations:
    """the mean profile is the other margin"""
    for side, other in subject.both_ways:
        yield side.cloud.masses, side.shares_of_total
        yield side.cloud.mean_profile, other.cloud.masses
        if subject.is_thorough:
            profiles = side.cloud.profiles.to_numpy()
            yield profiles.sum(axis=1), 1
            yield side.cloud.masses.to_numpy() @ profiles, other.cloud.masses


def total_inertia(subject: Subject) -> Equations:
    """Φ² = Σλ = Σ inertias = each other sum that gives it"""
    result, inertia = subject.result, subject.result.total_inertia
    if result.has("chi2"):
        yield result.chi2 / result.total, inertia
    for side, _ in subject.both_ways:
        yield subject.sum(side.cloud.inertias), inertia
        yield side.cloud.masses * side.cloud.squared_distances, side.cloud.inertias, inertia
    if subject.is_thorough and result.has("cells.residuals"):
        yield subject.sum(result.cells.chi2_terms), result.total * inertia
        yield (subject.residuals**2).sum(), inertia
    if subject.columns.is_small and result.has("centred_matrix"):
        yield result.centred_matrix.to_numpy().trace(), inertia
    if subject.has_all_axes:
        yield subject.sum(result.eigenvalues), inertia
    shares = subject.real(result.inertia_shares)
    yield shares * subject.real(inertia), subject.eigenvalues, inertia
    yield result.cumulative_shares, shares.cumsum()


def spectra(subject: Subject) -> Equations:
    """S, S* and T share their non-trivial eigenvalues"""
    result, eigenvalues, probed = subject.result, subject.eigenvalues, subject.probed
    for side, name in (subject.columns, "direct_matrix"), (subject.rows, "dual_matrix"):
        if side.is_small:
            matrix, scaled = getattr(result, name).to_numpy(), side.vectors * subject.sigma
            yield matrix.trace(), 1 + result.total_inertia
            images = subject.real(matrix) @ probed(scaled)
            yield images, probed(scaled * eigenvalues), side.roots * subject.top
    if subject.columns.is_small:
        u, scale = subject.columns.vectors, subject.columns.roots * subject.top**2
        yield subject.real(result.centred_matrix) @ probed(u), probed(u * eigenvalues), scale


def eigenvalue_range(subject: Subject) -> Equations:
    """0 < λ ≤ 1, and 1 occurs (blocks − 1) times"""
    eigenvalues, ones = subject.result.eigenvalues.to_numpy(), subject.result.blocks - 1
    yield all(0 < value <= 1 for value in eigenvalues)
    yield all(first >= second for first, second in pairwise(map(as_fraction, eigenvalues)))
    yield subject.sigma**2, subject.eigenvalues
    if ones:
        yield eigenvalues[:ones], 1
    # A float may round to 1, and so may an mpmath number. But only a Fraction claims to be 1.
    if subject.is_exact and subject.result.problem.is_all_active:
        yield not any(value == 1 and is_rational(value) for value in eigenvalues[ones:])


def transition(subject: Subject) -> Equations:
    """each point is a barycentre of the other side, over √λ"""
    for side, other in subject.both_ways:
        barycentres = side.centred_profiles @ subject.probed(other.principal)
        yield barycentres, subject.probed(side.principal * subject.sigma), subject.top / side.roots


def vectors(subject: Subject) -> Equations:
    """each scaling follows from the standard one"""
    for side, _ in subject.both_ways:
        if subject.result.has("u"):
            yield side.vectors, side.masses * side.standard, side.roots
        yield side.principal, side.standard * subject.sigma, subject.top / side.roots
        yield side.cloud.contribution_coordinates, side.roots * side.standard, 1
        symmetrical = side.standard * np.sqrt(subject.sigma)
        yield side.cloud.symmetrical, symmetrical, np.sqrt(subject.sigma) / side.roots


def orthonormality(subject: Subject) -> Equations:
    """the axes are centred and orthonormal"""
    identity = np.identity(len(subject.sigma), dtype=int).astype(object)
    for side, _ in subject.both_ways:
        if side.shares_of_total.sum() == 1:  # the side is whole
            yield (side.masses * side.principal).sum(axis=0), 0, subject.top
        products = (side.masses * side.standard).T @ subject.probed(side.standard)
        scale = subject.top / np.minimum.outer(subject.sigma, subject.sigma)
        yield products, subject.probed(identity), subject.probed(scale)


def distances(subject: Subject) -> Equations:
    """distances on the full map are the χ² distances"""
    if not subject.has_all_axes:
        return
    for side, _ in subject.both_ways:
        lengths, scale = (side.principal**2).sum(axis=1), subject.top**2 / side.masses[:, 0]
        yield lengths, side.cloud.squared_distances, scale
        if side.is_small:
            products = side.principal @ subject.probed(side.principal.T)
            on_map = subject.probed(np.add.outer(lengths, lengths)) - 2 * products
            given = subject.probed(subject.real(side.cloud.pairwise_squared_distances))
            yield on_map, given, subject.probed(np.add.outer(scale, scale))


def reconstitution(subject: Subject) -> Equations:
    """the axes rebuild the table"""
    if not subject.is_thorough:
        return
    result, roots = subject.result, subject.rows.roots * subject.columns.roots.T
    total, frequencies = subject.real(result.total), subject.real(result.cells.frequencies)
    yield result.cells.frequencies * result.total, result.table.to_frame()
    yield result.cells.expected, total * roots**2
    yield subject.residuals * roots, frequencies - roots**2, roots
    left = subject.rows.roots * subject.rows.principal
    right = subject.columns.roots * subject.columns.standard
    if len(subject.sigma):
        first = roots * (roots + left[:, :1] @ right[:, :1].T)
        yield result.reconstitute(1), total * first, total * roots
    if subject.has_all_axes:
        yield left @ subject.probed(right.T), subject.probed(subject.residuals), subject.top


def contributions(subject: Subject) -> Equations:
    """the contributions to an axis sum to 1"""
    for side, _ in subject.both_ways:
        shares = subject.real(side.cloud.contributions)
        yield shares, side.masses * side.standard**2, 1
        yield shares.sum(axis=0), 1


def cos2(subject: Subject) -> Equations:
    """a point's cos² sum to 1, unless it is at the centroid"""
    for side, _ in subject.both_ways:
        away = side.cloud.squared_distances.to_numpy() != 0
        yield bool(np.all(side.cloud.cos2.notna().to_numpy() == away[:, None]))
        shares = subject.real(side.cloud.cos2[away])
        lengths = subject.real(side.cloud.squared_distances[away])[:, None]
        scale = subject.top / np.sqrt(side.masses[away] * lengths)
        yield shares, side.principal[away] ** 2 / lengths, scale**2
        if subject.has_all_axes:
            yield shares.sum(axis=1), 1, scale[:, 0]
