"""The third witness: the plain definitions and a plain SVD, with neither back-end.

It computes in mpmath, or in float64 for data that is too large for that.
"""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
from mpmath import MPContext, fp
from scipy.special import chdtrc

from refca import definitions as define
from refca.results.floats import as_floats
from refca.results.paths import nested
from refca.verification.agreement import agreement

NULL_IN_FLOATS = 1e-14  # a σ below this is the rounding of the plain residuals


def context(digits):
    mp = MPContext()
    mp.dps = digits
    return mp


def noise(mp):
    """The size below which a value is taken for 0, and a gap for a tie."""
    return mp.mpf(10) ** -(mp.dps * 3 // 4)


def real(mp, values):
    if mp is fp:
        return as_floats(values)
    return np.frompyfunc(mp.convert, 1, 1)(np.asarray(values, dtype=object))


def svd(mp, matrix):
    """U, σ and Vᵀ, as arrays."""
    if mp is fp:
        return np.linalg.svd(matrix, full_matrices=False)
    try:
        factors = mp.svd_r(mp.matrix(matrix.tolist()))
    except RuntimeError:  # on a rare exact tie, its iteration cycles until the rounding changes
        with mp.extradps(10):
            factors = mp.svd_r(mp.matrix(matrix.tolist()))
    left, sigma, right = (np.array(each.tolist(), dtype=object) for each in factors)
    return left, sigma.ravel(), right


def ties(mp, sigma):
    """The positions of the axes, in runs that share a singular value."""
    starts = np.flatnonzero(sigma[:-1] - sigma[1:] > noise(mp)) + 1
    return np.split(np.arange(len(sigma)), starts) if len(sigma) else []


def decomposition(mp, residuals):
    """U, σ and V on the axes alone, with the signs and the bases of ties that D12 gives them."""
    left, sigma, right = svd(mp, residuals)
    rank = int(np.sum(sigma > (NULL_IN_FLOATS if mp is fp else noise(mp))))
    left, sigma, right = left[:, :rank], sigma[:rank], right.T[:, :rank]
    for tie in ties(mp, sigma):
        basis = np.empty((0, len(tie)), dtype=left.dtype)
        for row in left[:, tie]:
            rest = row - basis.T @ (basis @ row)
            if rest @ rest > 1 / (mp.pi * len(left)):
                basis = np.vstack([basis, rest / mp.sqrt(rest @ rest)])
            if len(basis) == len(tie):
                break
        left[:, tie], right[:, tie] = left[:, tie] @ basis.T, right[:, tie] @ basis.T
    return left, sigma, right


def textbook(mp, table):
    """The singular values of a table, and the principal coordinates of its rows and columns."""
    f = define.frequencies(real(mp, [[Fraction(str(entry)) for entry in row] for row in table]))
    r, c = define.margin(f), define.margin(f.T)
    left, sigma, right = decomposition(mp, define.residuals(f, r, c))
    return sigma, define.standard(r, left) * sigma, define.standard(c, right) * sigma


class Witness(dict):
    """Every quantity of a problem by its path, on all the axes. What is undefined is NaN.

    With `digits=None`, the numbers are float64.
    """

    @np.errstate(invalid="ignore")
    def __init__(self, problem, digits=200):
        self.problem, self.mp = problem, context(digits) if digits else fp
        self.noise = noise(self.mp)
        counts = self.entries(problem.counts)
        self.of_the_table(counts)
        self.of_points("rows", counts, problem.rows, problem.columns, self.left)
        self.of_points("columns", counts.T, problem.columns, problem.rows, self.right)
        self.of_supplementary("rows", "columns", problem.supplementary_rows, problem.columns)
        self.of_supplementary("columns", "rows", problem.supplementary_columns, problem.rows)
        if problem.method == "simple":
            self.of_the_tests()
        if problem.method == "multiple":
            self.of_the_survey(counts)

    def entries(self, table):
        if self.mp is fp:
            return as_floats(table.dense().entries)
        return real(self.mp, table.to_frame().to_numpy())

    def positive(self, values):
        """The values, with NaN for a 0, so that to divide by one gives what is undefined."""
        return np.where(values > self.noise, values, self.mp.nan)

    def of_the_table(self, counts):
        rows, columns = self.problem.rows, self.problem.columns
        whole = define.frequencies(counts)
        f = self["cells.frequencies"] = whole[np.ix_(rows, columns)]
        r, c = define.margin(whole)[rows], define.margin(whole.T)[columns]
        self["total"] = counts.sum()
        e = self["cells.expected"] = define.expected(self["total"], r, c)
        self["cells.chi2_terms"] = define.chi2_terms(counts[np.ix_(rows, columns)], e)
        self["chi2"] = self["cells.chi2_terms"].sum()
        self["total_inertia"] = self["chi2"] / self["total"]
        self["cells.residuals"] = define.residuals(f, r, c)
        self.left, sigma, self.right = decomposition(self.mp, self["cells.residuals"])
        self["rank"], self["singular_values"], self["eigenvalues"] = len(sigma), sigma, sigma**2
        self["inertia_shares"] = sigma**2 / self["total_inertia"]
        self["cumulative_shares"] = self["inertia_shares"].cumsum()
        if self.problem.method == "simple":
            self["direct_matrix"] = define.direct_matrix(f, r, c)
            self["dual_matrix"] = define.direct_matrix(f.T, c, r)
            self["centred_matrix"] = define.centred_matrix(f, r, c)
            self["u"] = define.eigenvectors(c, self.right)
            self["v"] = define.eigenvectors(r, self.left)

    def of_the_tests(self):
        (n, p), values = self.problem.shape, self["eigenvalues"]
        self["dof"] = define.dof(n, p)
        self["p_value"] = self.upper_tail(self["chi2"], self["dof"])
        self["axis_p_values"] = np.array(
            [
                self.upper_tail(self["total"] * values[k:].sum(), define.dof(n - k, p - k))
                for k in range(len(values))
            ]
        )

    def upper_tail(self, chi2, dof):
        if self.mp is fp:
            return chdtrc(dof, chi2)
        return self.mp.gammainc(self.mp.mpf(dof) / 2, chi2 / 2, regularized=True)

    def of_points(self, part, counts, rows, columns, vectors):
        totals, masses = define.margin(counts), define.margin(define.frequencies(counts))
        profiles = define.profiles(counts, totals)
        centroid = define.mean_profile(masses, profiles)[columns]
        masses, profiles = masses[rows], profiles[np.ix_(rows, columns)]
        standard = define.standard(masses, vectors)
        principal = define.principal(standard, self["eigenvalues"])
        self.of_any_points(part, totals[rows], profiles, centroid, principal)
        inertias = define.inertias(masses, self[f"{part}.squared_distances"])
        self.add(
            part,
            masses=masses,
            mean_profile=centroid,
            inertias=inertias,
            inertia_shares=inertias / self.positive(self["total_inertia"]),
            contributions=define.contributions(masses, principal, self["eigenvalues"]),
            contribution_coordinates=define.contribution_coordinates(standard, masses),
        )
        if len(rows) <= 12:
            pairs = define.pairwise_squared_distances(profiles, centroid)
            self.add(part, pairwise_squared_distances=pairs)

    def of_supplementary(self, side, other, table, columns):
        counts, centroid = self.entries(table), self[f"{other}.masses"]
        profiles = define.profiles(counts, define.margin(counts))[:, columns]
        principal = define.projections(
            profiles, centroid, self[f"{other}.principal"], self["eigenvalues"]
        )
        part = f"supplementary_{side}"
        self.of_any_points(part, define.margin(counts), profiles, centroid, principal)

    def of_any_points(self, part, totals, profiles, centroid, principal):
        distances = define.squared_distances(profiles, centroid)
        standard = principal / self["singular_values"]
        self.add(
            part,
            totals=totals,
            profiles=profiles,
            squared_distances=distances,
            principal=principal,
            standard=standard,
            symmetrical=define.symmetrical(standard, self["eigenvalues"]),
            cos2=define.cos2(principal, self.positive(distances)),
        )

    def of_the_survey(self, counts):
        problem, weights = self.problem, counts.max(axis=1)
        others = self.entries(problem.supplementary_answers).reshape(len(counts), -1)
        self.of_categories("columns", "variables", counts, problem.counts, problem.columns)
        self.of_categories(
            "supplementary_columns",
            "supplementary_variables",
            others,
            problem.supplementary_answers,
            slice(None),
        )
        self.of_the_burt_table(define.burt_table(counts / weights[:, None], weights))
        self.of_the_adjustments()
        self.of_numbers(weights)

    def of_categories(self, part, variables, counts, answers, active):
        weight = self["total"] / self.problem.variable_count
        shares, members = define.margin(counts.T) / weight, counts.T
        means = define.profiles(members, define.margin(members)) @ self["rows.standard"]  # M10
        by_variable = [answers.owners == q for q in range(len(answers.variables))]
        self.add(variables, eta2=np.array([define.eta2(shares[q], means[q]) for q in by_variable]))
        shares = np.where(1 - shares > self.noise, shares, self.mp.nan)
        weight = weight if weight - 1 > self.noise else self.mp.nan
        self.add(part, test_values=define.test_values(shares, means, weight)[active])

    def of_the_burt_table(self, table):
        cells, values = np.ix_(*[self.problem.columns] * 2), self["eigenvalues"] ** 2
        profiles = define.profiles(table, define.margin(table))[cells]
        distances = define.squared_distances(profiles, self["columns.masses"])
        principal = define.principal(self["columns.standard"], values)
        inertias, self.burt_profiles = define.inertias(self["columns.masses"], distances), profiles
        others = define.principal(self["supplementary_columns.standard"], values)
        self.add("supplementary_columns", burt_principal=others)
        self.add("burt", inertias=inertias, category_shares=inertias / values.sum())
        self.add(
            "burt",
            table=table[cells],
            total_inertia=values.sum(),
            eigenvalues=values,
            inertia_shares=values / values.sum(),
            squared_distances=distances,
            principal=principal,
            cos2=define.cos2(principal, self.positive(distances)),
        )

    def of_the_adjustments(self):
        problem, values = self.problem, self["eigenvalues"]
        above = values[problem.variable_count * values - 1 > self.noise]
        adjusted, total = define.adjusted_eigenvalues(above, problem.variable_count), self.mp.nan
        if problem.is_all_active:
            total = define.adjusted_total_inertia(
                values, len(problem.columns), problem.variable_count
            )
        self.add(
            "adjusted",
            eigenvalues=adjusted,
            total_inertia=total,
            benzecri_shares=adjusted / adjusted.sum(),
            greenacre_shares=adjusted / total,
            principal=define.principal(self["columns.standard"][:, : len(above)], adjusted),
        )
        owners, masses = problem.counts.owners[problem.columns], self["columns.masses"]
        distances = define.adjusted_squared_distances(
            self.burt_profiles, masses, owners[:, None] != owners, problem.variable_count
        ) * (1 if problem.is_all_active else self.mp.nan)
        cos2 = define.cos2(self["adjusted.principal"], self.positive(distances))
        self.add("adjusted", squared_distances=distances, cos2=cos2)

    def of_numbers(self, weights):
        survey, rows = self.problem.survey, []
        is_active = np.ones(len(survey.labels), bool)
        if survey.weights is not None:
            is_active = survey.weights != 0
        is_active[list(survey.supplementary_rows)] = False
        for number in survey.supplementary_numbers.values():
            answered = ~np.ma.getmaskarray(number)[is_active]
            x = [Fraction(str(value)) for value in np.ma.getdata(number)[is_active][answered]]
            phi = self["rows.standard"][answered]
            phi = np.where(abs(phi - phi[0]).max(axis=0) > self.noise, phi, self.mp.nan)
            rows.append(define.correlations(real(self.mp, x), phi, weights[answered]))
        self.add("supplementary_numbers", correlations=np.array(rows))

    def add(self, part, **values):
        self.update({f"{part}.{name}": value for name, value in values.items()})

    @np.errstate(invalid="ignore", over="ignore")
    def in_place_of(self, result):
        """The witness's values, under the attributes that a result of the same problem has."""
        values, sigma = {path: as_floats(x) for path, x in self.items()}, self["singular_values"]
        if not len(sigma):  # with no axis, A2 allows no error, not even the witness's rounding
            values = {path: np.where(abs(x) < self.noise, 0, x) for path, x in values.items()}
        tree = nested(values)
        parts = {name: SimpleNamespace(**v) for name, v in tree.items() if isinstance(v, dict)}
        runs = [range(tie[0], tie[-1] + 1) for tie in ties(self.mp, sigma)]
        facts = {"problem": self.problem, "method": result.method, "rank": len(sigma), "ties": runs}
        return SimpleNamespace(tree | parts | facts)


def assert_within_the_float_bound(result, witness, axes=None):
    """Each value of a float result within A2 of the plain definitions, signs included."""
    found = agreement(witness.in_place_of(result), result, axes)
    outside = [one.quantity for one in found if not one.within_bound]
    assert not outside, outside


def assert_agrees_with_definitions(result, digits=60, witness=None):
    """Each value of an exact result to so many digits of its own, signs included."""
    witness, kept = witness or Witness(result.problem), len(result.eigenvalues)
    mp, sigma = witness.mp, witness["singular_values"]
    assert result.multiplicities.tolist() == [
        sum(abs(sigma - s) < witness.noise) for s in sigma[:kept]
    ]
    for path in witness.keys() & result.method.by_path.keys():
        quantity = result.method.by_path[path]
        got, right = np.asarray(quantity.of(result), object), np.asarray(witness[path], object)
        if quantity.is_by_axis:
            right = right[..., :kept]
        assert got.size == right.size, path
        for value, true in zip(got.flat, right.flat, strict=True):
            if value is None:
                assert mp.isnan(true), path
            else:
                allowed = abs(true) / 10**digits + mp.mpf("1e-140" if value == 0 else 0)
                assert abs(mp.convert(value) - true) <= allowed, path
