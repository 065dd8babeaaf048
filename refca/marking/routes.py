"""The routes of the course, and what each gives from the figures of one student.

`routes` says from which earlier quantities each quantity may be computed, by the functions of
`definitions.py`. `Working` takes a student's figures in that order, and finds which are right,
which are carried from an earlier mistake, and which are wrong.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import combinations, islice, product

import numpy as np

from refca import definitions as d
from refca.results.quantities import OTHER_SIDE, SIDES, SUPPLEMENTARY
from refca.tables.entries import Array

NOISE = 1e-9  # the relative error of a step in floats
# Rounding never excuses an error over the first share of a quantity's largest value. A figure that
# is off by over the second share is far from right.
MOST_EXCUSED, FAR = 1 / 20, 1 / 30
MOST_VERSIONS = 4  # of a quantity that the student used and did not write
MOST_UNKNOWNS = 4  # of a system that is solved by hand
LEAST_INDEPENDENCE = 1 / 5  # of the equations that are kept, as a share of the whole system's


@dataclass(frozen=True)
class Route:
    """One way to compute a quantity.

    Attributes:
        inputs: the paths of the earlier quantities, with spaces between them.
        step: the function of those quantities.
        is_smooth: whether the step gives nearby results from nearby inputs, as a solver may not.
    """

    inputs: str
    step: Callable[..., Array | float]
    is_smooth: bool = True


def _margins(side: str) -> dict[str, list[Route]]:
    """The routes to the masses and the profiles of the rows, or of the columns."""
    counts, f, r = f"{side}.counts", f"{side}.frequencies", f"{side}.masses"
    return {
        f: [Route(counts, d.frequencies)],
        r: [Route(f"{side}.totals", d.frequencies), Route(f, d.margin)],
        f"{side}.profiles": [
            Route(f"{counts} {side}.totals", d.profiles),
            Route(f"{f} {r}", d.profiles),
        ],
    }


def _distances(side: str) -> dict[str, list[Route]]:
    """The routes to the distances and the inertias of the rows, or of the columns."""
    r, c = f"{side}.masses", f"{OTHER_SIDE[side]}.masses"
    profiles, terms, to_centroid = f"{side}.profiles", f"{side}.pair_terms", f"{side}.terms"
    return {
        terms: [Route(f"{profiles} {c}", lambda x, c: d.distance_terms(x[:, None], x, c))],
        f"{side}.pairwise_squared_distances": [
            Route(f"{profiles} {c}", d.pairwise_squared_distances),
            Route(terms, partial(np.sum, axis=2)),
        ],
        to_centroid: [Route(f"{profiles} {c}", lambda x, c: d.distance_terms(x, c, c))],
        f"{side}.squared_distances": [
            Route(f"{profiles} {c}", d.squared_distances),
            Route(to_centroid, d.margin),
        ],
        f"{side}.inertias": [Route(f"{r} {side}.squared_distances", d.inertias)],
    }


def _placed(points: str, side: str) -> dict[str, list[Route]]:
    """The routes to coordinates from an eigenvector, and by the transition relation."""
    other, vectors = OTHER_SIDE[side], "u" if side == "rows" else "v"
    profiles, means = f"{points}.profiles", f"{points}.barycentres"
    # The rows come first, so they see the columns as the eigenvector alone places them.
    others = f"{other}.scaled_vectors" if points == "rows" else f"{other}.principal"
    routes = [
        Route(f"{profiles} {other}.masses {vectors}", d.along_eigenvectors),
        Route(f"{means} singular_values", np.divide),
        Route(
            f"{profiles} {other}.masses {others} singular_values",
            lambda x, c, psi, sigma: d.projections(x, c, psi, sigma**2),
        ),
    ]
    if points in SIDES:
        routes.append(Route(f"{side}.scaled_vectors", np.copy))
    return {means: [Route(f"{profiles} {others}", d.barycentres)], f"{points}.principal": routes}


def _standard() -> dict[str, list[Route]]:
    """The routes to the standard coordinates: directly, and from those of the other side."""

    def direct(side: str) -> Route:
        return Route(f"{side}.principal singular_values", np.divide)

    def transition(side: str, others: str) -> Route:
        inputs = f"{side}.profiles {others} singular_values"
        return Route(inputs, lambda x, standard, sigma: d.barycentres(x, standard) / sigma)

    return {
        "columns.rescaled": [direct("columns")],  # their standard coordinates, before the rows'
        "rows.standard": [direct("rows"), transition("rows", "columns.rescaled")],
        "columns.standard": [direct("columns"), transition("columns", "rows.standard")],
    }


def _cos2(side: str) -> list[Route]:
    """The routes to cos²: over d², or over the sum of the squared coordinates."""
    return [
        Route(f"{side}.principal {side}.squared_distances", d.cos2),
        Route(f"{side}.principal", lambda phi: d.cos2(phi, d.margin(phi**2))),
    ]


def _supplementary(side: str) -> dict[str, list[Route]]:
    points = SUPPLEMENTARY[side]
    profiles = [Route(f"{points}.counts {points}.totals", d.profiles)]
    return {f"{points}.profiles": profiles, **_placed(points, side)}


def _solved(kept: tuple[int, ...], s: Array, eigenvalues: Array, c: Array, true: Array) -> Array:
    """Eigenvectors from some equations of (S − λI)w = 0 and Σw = 0, with the signs of `true`."""
    w = np.transpose([_solution(d.eigenvector_system(s, value), kept) for value in eigenvalues])
    return d.normalized(w, c) * np.where((w * true).sum(axis=0) < 0, -1, 1)


def _solution(system: Array, kept: tuple[int, ...]) -> Array:
    """The solution of the kept equations, or of all; NaN if one nearly repeats the others."""
    equations, p = system[list(kept)] if kept else system, system.shape[1]
    own, whole = (np.linalg.svdvals(each)[p - 2] for each in (equations, system))
    return d.null_vector(equations) if own >= LEAST_INDEPENDENCE * whole else np.full(p, np.nan)


def _eigenvector_routes(p: int) -> list[Route]:
    """With rounded or wrong figures, the equations of a system disagree: any p − 1 may be used."""
    choices = combinations(range(p + 1), p - 1) if p <= MOST_UNKNOWNS else []
    return [
        Route(f"{matrix} eigenvalues columns.masses true.u", partial(_solved, kept), False)
        for kept in [(), *choices]
        for matrix in ("direct_matrix", "centred_matrix")
    ]


def routes(p: int, rank: int) -> dict[str, list[Route]]:
    """The routes to each quantity, in the order of the course, for p columns and this rank.

    A path that no result has, such as "rows.barycentres", is an intermediate figure. A path such
    as "rows.counts" is the table itself, and "true.u" is the true u in the student's basis.
    """
    margins = "rows.masses columns.masses"
    return {
        **_margins("rows"),
        **_margins("columns"),
        **_distances("rows"),
        **_distances("columns"),
        "cells.expected": [
            Route(f"total {margins}", d.expected),
            Route("total rows.totals columns.totals", lambda n, r, c: d.expected(n, r / n, c / n)),
            Route("rows.totals columns.masses", np.outer),
            Route("rows.masses columns.totals", np.outer),
        ],
        "cells.chi2_terms": [Route("rows.counts cells.expected", d.chi2_terms)],
        "chi2": [Route("cells.chi2_terms", np.sum)],
        "total_inertia": [
            Route("chi2 total", np.divide),
            *(Route(f"{side}.inertias", np.sum) for side in SIDES),
        ],
        "direct_matrix": [
            Route(f"rows.frequencies {margins}", d.direct_matrix),
            Route("rows.profiles columns.profiles", d.product_of_profiles),
            Route("rows.profiles rows.masses columns.masses", _direct_matrix_of_profiles),
        ],
        "centred_matrix": [Route("direct_matrix columns.masses", lambda s, c: s - c[:, None])],
        "eigenvalues": [
            Route("direct_matrix", lambda s: d.eigenvalues(s)[1 : rank + 1]),
            Route("centred_matrix", lambda s: d.eigenvalues(s)[:rank]),
            *([Route("total_inertia", np.atleast_1d)] if rank == 1 else []),
            *([Route("direct_matrix", lambda s: np.trace(s)[None] - 1)] if rank == 1 else []),
        ],
        "singular_values": [Route("eigenvalues", np.sqrt)],
        "inertia_shares": [
            Route("eigenvalues total_inertia", np.divide),
            Route("eigenvalues", d.frequencies),
        ],
        "u": [Route("true.u columns.masses", d.normalized), *_eigenvector_routes(p)],
        "v": [
            Route(
                "columns.profiles u singular_values",
                lambda profiles, u, sigma: d.dual_eigenvectors(profiles, u, sigma**2),
            )
        ],
        **{
            f"{side}.scaled_vectors": [
                Route(
                    f"{vectors} {side}.masses singular_values",
                    lambda v, r, sigma: d.principal(v / r[:, None], sigma**2),
                )
            ]
            for side, vectors in zip(SIDES, "vu", strict=True)
        },
        **_placed("rows", "rows"),
        **_placed("columns", "columns"),
        **_standard(),
        **{
            f"{side}.contributions": [
                Route(f"{side}.masses {side}.principal eigenvalues", d.contributions)
            ]
            for side in SIDES
        },
        **{f"{side}.cos2": _cos2(side) for side in SIDES},
        **_supplementary("rows"),
        **_supplementary("columns"),
    }


def _direct_matrix_of_profiles(profiles: Array, r: Array, c: Array) -> Array:
    return d.direct_matrix(profiles * r[:, None], r, c)


@dataclass(frozen=True)
class Version:
    """The values of a quantity that a student may have used in a later step.

    Attributes:
        likely: the student's figures, or those that the student most likely found.
        low: the least that each value may have been, before or after it was rounded.
        high: the greatest.
        origin: the path of the wrong quantity that these values come from, if there is one.
    """

    likely: Array
    low: Array
    high: Array
    origin: str | None = None

    @classmethod
    def of(cls, values: Array) -> Version:
        return cls(values, values, values)

    def holds(self, given: Array, slack: Array) -> Array:
        """Whether each figure is one of the values, to within its slack."""
        room = slack + NOISE * np.maximum(abs(given), 1)
        is_held: Array = (self.low - room <= given) & (given <= self.high + room)
        return is_held

    def joined(self, other: Version) -> Version:
        return replace(self, low=np.fmin(self.low, other.low), high=np.fmax(self.high, other.high))

    def rounded(self, decimals: int) -> Version:
        """The values, which may also be rounded to so many decimals or more, a half either way."""
        places = range(decimals, decimals + 3)
        low = np.min([self.low, *(np.round(self.low - NOISE, k) for k in places)], axis=0)
        high = np.max([self.high, *(np.round(self.high + NOISE, k) for k in places)], axis=0)
        return Version(np.round(self.likely, decimals), low, high, self.origin)

    def facing(self, given: Array) -> Version:
        """The values, with each axis reversed if the given figures point the other way."""
        reversed_ = Version(-self.likely, -self.high, -self.low, self.origin)
        return self.where(np.nansum(self.likely * given, axis=0) < 0, reversed_)

    def where(self, chosen: Array, other: Version) -> Version:
        """The values of `other` in the chosen places, and these elsewhere."""
        pairs = (other.likely, self.likely), (other.low, self.low), (other.high, self.high)
        likely, low, high = (np.where(chosen, *pair) for pair in pairs)
        return Version(likely, low, high, other.origin)


def _taken(route: Route, inputs: tuple[Version, ...], cache: Ranges) -> Version:
    """What a step gives: to the first order, the effects of rounding each input add up."""
    key = id(route), b"".join(x.tobytes() for v in inputs for x in (v.likely, v.low, v.high))
    if key not in cache:
        values = [each.likely for each in inputs]
        likely = np.asarray(route.step(*values), dtype=float)
        changes = [np.zeros_like(likely)]
        for k, each in enumerate(inputs if route.is_smooth else ()):
            for place in map(tuple, np.argwhere(each.high - each.low > NOISE)):
                moved = np.array([each.likely] * 2)
                moved[:, *place] = each.low[place], each.high[place]
                ends = [route.step(*values[:k], x, *values[k + 1 :]) - likely for x in moved]
                changes += [np.fmin(np.fmin(*ends), 0), np.fmax(np.fmax(*ends), 0)]
        most = MOST_EXCUSED * _size(likely)
        fall, rise = np.minimum(changes, 0).sum(axis=0), np.maximum(changes, 0).sum(axis=0)
        cache[key] = Version(likely, likely + fall.clip(-most), likely + rise.clip(None, most))
    return replace(cache[key], origin=next((v.origin for v in inputs if v.origin), None))


type Ranges = dict[tuple[int, bytes], Version]  # what each route gave from each set of inputs


def _size(values: Array) -> float:
    return float(np.max(abs(values), where=np.isfinite(values), initial=0))


@dataclass(frozen=True)
class Verdict:
    """How the figures of one quantity stand. A blank is neither right nor carried.

    Attributes:
        is_right: for each figure, whether it is true, or comes from right figures once rounded.
        origins: for each carried figure, the path of the wrong quantity that it follows from; "".
        rounding: how far rounded inputs may move each value, at the size of the given figures.
    """

    is_right: Array
    origins: Array
    rounding: Array


class Working:
    """The computation of one student, which is checked and then entered one quantity at a time.

    Args:
        table: the routes to each quantity.
        true: the true value of a path in the student's signs and bases; None for an intermediate.
        decimals: how many decimals the sheet asks for.
        cache: the ranges found so far, which the students of one variant share.
    """

    def __init__(
        self,
        table: dict[str, list[Route]],
        true: Callable[[str], Array | None],
        decimals: int,
        cache: Ranges,
    ) -> None:
        self._routes, self._true, self._decimals, self._cache = table, true, decimals, cache
        self._versions: dict[str, list[Version]] = {}  # the first of each is the right one
        self._is_lost: dict[str, bool] = {}  # of each quantity that the student wrote
        self._has_strayed = False

    def check(
        self, path: str, given: Array, slack: Array, is_true: Array, is_short: Array
    ) -> Verdict:
        """Find which figures a route explains. `given` has NaN for a blank.

        A figure that is short of decimals could hit a range by luck, so it must hit a value.
        """
        is_right, origins = is_true.copy(), np.full(given.shape, "", dtype=object)
        reach = Version.of(self._exact(path))
        for is_carried in [False] if self._has_strayed else [False, True]:
            results = self._results(path, is_carried)
            while (is_open := ~np.isnan(given) & ~is_right & (origins == "")).any():
                if (result := next(results, None)) is None:
                    break
                if is_carried and path == "u":  # the true axes cannot orient wrong eigenvectors
                    result = result.facing(given)
                near = result.where(is_short, Version.of(result.likely))
                fits = near.holds(given, slack)
                if path == "u":  # among so many solutions, one would match a lone entry by luck
                    fits &= 2 * fits.sum(axis=0) > (~np.isnan(given)).sum(axis=0)
                fits &= is_open
                if is_carried:
                    # A wrong 0 leads to nothing but 0 without any work.
                    origins[fits & np.nan_to_num(given).any(axis=_points_of(given))] = result.origin
                else:
                    is_right |= fits
                    if not np.isnan(result.likely).all():
                        reach = reach.joined(result)
        size = _size(reach.likely)
        rounding = np.minimum(reach.high - reach.low, MOST_EXCUSED * size)
        return Verdict(
            is_right, origins, rounding * max(1, _size(given) / size) if size else rounding
        )

    def enter(
        self, path: str, given: Array, slack: Array, verdict: Verdict, has_cause: bool
    ) -> None:
        """Make the student's figures the inputs of the later steps.

        A step is lost if no known mistake explains it, and most of its figures are far from right,
        or are wrong after a lost step. The work has strayed from the table if a lost step starts
        from another one, or from no earlier answer, and nothing is carried from then on. So the
        figures of another table, or invented ones, earn nothing by agreeing with each other.
        """
        true, is_given = self._exact(path), ~np.isnan(given)
        room = np.where(abs(given - true) > NOISE, slack, 0)
        written = Version(given, given - room, given + room)
        right = Version.of(true).rounded(self._decimals)
        if not is_given.all():
            right = self._of(path)[0]
        right = right.where(verdict.is_right, written.joined(right))
        versions, is_carried = [right], verdict.origins != ""
        is_wrong = is_given & ~verdict.is_right & ~is_carried
        is_far = is_wrong & (abs(given - true) > FAR * _size(true))
        ways = self._routes.get(path, [])
        is_adrift = any(self._is_lost[each] for each in self._sources(ways))
        is_lost = not has_cause and 2 * (is_wrong if is_adrift else is_far).sum() > is_given.sum()
        if is_lost and ways and (is_adrift or not self._sources(ways[:1])):
            self._has_strayed = True
        if is_carried.any():
            origin = verdict.origins[is_carried][0]
            versions.append(right.where(is_carried, replace(written, origin=origin)))
        if is_wrong.any():
            versions.append(versions[-1].where(is_wrong, replace(written, origin=path)))
        self._versions[path], self._is_lost[path] = versions, bool(is_lost)

    def _sources(self, ways: list[Route]) -> set[str]:
        """The nearest written quantities that some routes start from."""
        inputs = {each for route in ways for each in route.inputs.split()}
        unwritten = [way for x in inputs - set(self._is_lost) for way in self._routes.get(x, ())]
        return (inputs & set(self._is_lost)) | (self._sources(unwritten) if unwritten else set())

    def _results(self, path: str, is_carried: bool) -> Iterator[Version]:
        """What each route gives from right figures; or, if carried, from some that are not."""
        for route in self._routes.get(path, ()):
            choices = [self._choices(each, route) for each in route.inputs.split()]
            for inputs in product(*choices):
                is_finite = all(np.isfinite(each.likely).any() for each in inputs)
                if is_carried == any(each.origin for each in inputs) and is_finite:
                    try:
                        yield _taken(route, inputs, self._cache)
                    except np.linalg.LinAlgError:  # a matrix with an undefined entry
                        continue

    def _choices(self, path: str, route: Route) -> list[Version]:
        """The versions of an input. A step that has no range is taken from the true one as well."""
        versions = self._of(path)
        if route.is_smooth or np.allclose(versions[0].likely, self._exact(path), 0, NOISE):
            return versions
        return [*versions, Version.of(self._exact(path))]

    def _of(self, path: str) -> list[Version]:
        """The versions of a quantity. If it was not written, any route may have served.

        A quantity that the table gives at once, such as a mass, is taken to come from the table.
        """
        if path not in self._versions:
            versions = [Version.of(self._exact(path))]
            if ways := self._routes.get(path):
                is_from_table = self._routes.keys().isdisjoint(ways[0].inputs.split())
                if not is_from_table and all(route.is_smooth for route in ways):
                    # The first route's result is the likely one, for a later step may magnify
                    # its distance from the true value beyond what rounding excuses.
                    versions = [reduce(Version.joined, [*self._results(path, False), *versions])]
                versions += islice(self._results(path, True), MOST_VERSIONS)
                versions = [each.rounded(self._decimals) for each in versions]
            self._versions[path] = versions
        return self._versions[path]

    def _exact(self, path: str) -> Array:
        """The true value of a quantity, which an intermediate one has by its first route."""
        if (value := self._true(path)) is not None:
            return value
        route = self._routes[path][0]
        return np.asarray(route.step(*map(self._exact, route.inputs.split())))


def _points_of(values: Array) -> int | None:
    """The dimension of an array that runs over its points, if it has several."""
    return 0 if values.ndim > 1 else None
