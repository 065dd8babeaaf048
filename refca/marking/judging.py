"""Which printed figures are wrong, what is right, and why (C9).

`Judge` holds each figure to its true value, for `compare`. `StepJudge`, for `mark`, also accepts
what a route of the course gives from the student's earlier figures. Both first find the signs of
the paper's axes, and the functions from `_fit_tie` on find the basis of any tied axes.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache, partial
from itertools import chain

import numpy as np

from refca.checking.rule.diagnosis import Evidence, diagnose
from refca.checking.rule.reference import nearest_orthogonal
from refca.checking.rule.survey_conventions import (
    Overridden,
    adjusted_groups,
    other_conventions,
    redefined_by,
)
from refca.digits import is_missing, precision, to_decimal
from refca.errors import InputError
from refca.language.notes import Note
from refca.marking.figures import Figure, Paper, Place
from refca.marking.routes import Ranges, Working, routes
from refca.results.floats import with_axes
from refca.results.paths import InFloats
from refca.results.quantities import Quantity
from refca.results.result import Result
from refca.results.tolerances import TrueValues, Values, tau
from refca.tables.entries import Array

COARSEST = 10  # a figure that may be off by a tenth of its quantity's largest value says little
PROBABILITIES = "p_value", "axis_p_values"  # whose scale is 1, however small they are
FEW_POINTS = 15  # up to so many, the values of every two points are worked out to find a cause
PERCENT, THOUSANDTHS = 2, 3  # as powers of ten
UNITS = {PERCENT: "in_percent", THOUSANDTHS: "in_thousandths"}
COARSE, LOOSE_BOUND = Note("cause_coarse"), Note("cause_bound")

LARGEST = 1e50  # no step or fit starts from a larger figure, whose square could overflow

# The basis of tied axes is fitted in floats. A figure on them may be off by a further FIT of its
# slack, and by the absolute error FLOOR.
FIT = 1e-3
FLOOR = 1e-12
FEW_FIGURES = 16  # up to so many, the basis is also guessed without each figure in turn

type RightValues = dict[Figure, Decimal | None]  # None for a value that is undefined


@dataclass(frozen=True)
class Mistake:
    """A figure that is not right, with its right value and the likely cause, if one is known."""

    figure: Figure
    right: Decimal | None  # None where there is no such value
    cause: str | None
    follows_from: str | None = None  # the earlier wrong quantity, if the figure is carried from it


@dataclass(frozen=True)
class Marks:
    """The marks of one paper. A figure with no true value, as on a null axis, is in no count.

    Attributes:
        name: the student's name, or that of the figures file.
        right: how many figures are right.
        mistakes: the figures that are wrong or cannot be read.
        left_blank: the figures that were asked for and not given.
        remarks: how the figures were read, such as in percent.
        carried: the figures that follow from an earlier mistake, which `right` counts too.
    """

    name: str
    right: int
    mistakes: list[Mistake]
    left_blank: list[Place]
    remarks: list[Note]
    carried: list[Mistake] = field(default_factory=list)

    @property
    def blanks(self) -> int:
        return len(self.left_blank)

    @property
    def out_of(self) -> int:
        return self.right + len(self.mistakes) + self.blanks

    @property
    def mark(self) -> Fraction:
        """The share of the figures that are right."""
        return Fraction(self.right, self.out_of)


class Judge:
    """Judges figures against one result, which must have the axes and the digits that they name.

    The true values are worked out once, for all the papers.
    """

    def __init__(
        self,
        result: Result,
        tolerance: float = 0,
        decimals: int = 0,
        conventions: tuple[str, ...] = (),
    ) -> None:
        self.result, self.tolerance, self.decimals = result, Decimal(str(tolerance)), decimals
        self.rank = len(result.eigenvalues)
        self.digits = (result.digits or 20) + 10
        self.error = Decimal(10) ** -(result.digits or 12)  # of the right values themselves
        self.array = cache(self._array)
        self.conventions = conventions
        self.following = cache(lambda names: Judge(result, tolerance, decimals, names))
        self.floats = Overridden(InFloats(result), {})
        self.redefined = redefined_by(conventions, self.floats)
        self._redefine()

    def _redefine(self) -> None:
        """Put the values of the conventions in the place of the result's own."""
        for path, values in self.redefined.values.items():
            is_by_axis = self.redefined.quantities[path].is_by_axis
            self.floats.overrides[path] = with_axes(values, self.rank) if is_by_axis else values
        for path, quantity in self.redefined.quantities.items():
            if quantity.from_standard:
                standard = self._floats_for(quantity)(f"{quantity.points}.standard")
                truth = TrueValues(self.floats, quantity.points, self.rank)
                with np.errstate(all="ignore"):
                    self.floats.overrides[path] = quantity.from_standard(standard, truth)

    def _floats_for(self, quantity: Quantity) -> Values:
        """The right values, with the standard coordinates of the axes that a quantity is on."""
        if self.redefined.adjusted_axes is None or not quantity.is_adjusted:
            return self.floats
        standard = with_axes(self.redefined.adjusted_axes, self.rank)
        return Overridden(self.floats, {"columns.standard": standard})

    def _array(self, path: str) -> Array:
        if path in self.floats.overrides:
            return self.floats(path)
        if path == "critical_value":
            return np.asarray(self.result.critical_value())
        return np.asarray(self.result.method.by_path[path].of(self.result))

    def marks(self, papers: list[Paper]) -> list[Marks]:
        """The marks of each paper."""
        with localcontext(precision(self.digits)):
            return list(map(self._marked, papers))

    def _marked(self, paper: Paper) -> Marks:
        figures = [each for each in paper.figures if not self._is_free(each)]
        judged = self._in_their_units(figures)
        mistakes, carried = self.wrong_and_carried(judged)
        right = len(judged) - len(mistakes)
        mistakes += [Mistake(each, self.value(each), why) for each, why in paper.unreadable]
        blanks = list(filter(self._has_true_value, paper.blanks))
        if not (right or mistakes or blanks):
            raise InputError(
                "no figure has a true value: they are all on axes that the table lacks"
            )
        units = {each.quantity.path: each.shift for each in judged if each.shift}
        remarks = [Note(UNITS[shift], quantity=path) for path, shift in units.items()]
        if free := len(paper.figures) - len(figures):
            remarks.append(Note("null_axis_figures", count=free))
        return Marks(paper.name, right, mistakes, blanks, remarks, carried)

    def _has_true_value(self, place: Place) -> bool:
        blank = Figure(*place, "", Decimal(0), Decimal(0))
        return not self._is_free(blank) and self.value(blank) is not None

    def wrong_and_carried(self, figures: list[Figure]) -> tuple[list[Mistake], list[Mistake]]:
        """Printed figures are held to the truth alone, so none is carried."""
        return self.mistakes(figures), []

    def _in_their_units(self, figures: list[Figure]) -> list[Figure]:
        """A quantity is taken in percent or in thousandths if more of it is then right."""
        by_quantity = _by_quantity(figures)
        shifts = {quantity: self._likely_shift(own) for quantity, own in by_quantity.items()}
        if not any(shifts.values()):
            return figures
        tried = [_shifted(figure, shifts[figure.quantity]) for figure in figures]
        before, after = (
            Counter(mistake.figure.quantity for mistake in self.mistakes(each))
            for each in (figures, tried)
        )
        holds = {quantity: after[quantity] < before[quantity] for quantity in by_quantity}
        return [
            new if holds[new.quantity] else old for old, new in zip(figures, tried, strict=True)
        ]

    def _likely_shift(self, figures: list[Figure]) -> int:
        """The power of ten that brings most figures of one quantity near their right size."""
        quantity = figures[0].quantity
        sizes = [(abs(f.value), abs(self.value(f) or Decimal(0))) for f in figures if _is_bare(f)]

        def votes(shift: int) -> int:
            near = sum(right / 3 < given.scaleb(-shift) < 3 * right for given, right in sizes)
            return near if 2 * near >= sum(bool(given) for given, _ in sizes) else 0

        if quantity.is_share:
            return max(0, *UNITS, key=votes)
        return max(0, THOUSANDTHS, key=votes) if quantity.name.endswith("principal") else 0

    def value(self, figure: Figure) -> Decimal | None:
        """The right value of a figure, with refca's own signs; None if it is undefined."""
        quantity, index = figure.quantity, figure.index
        if _is_of_pairs(quantity):
            terms = getattr(self.result, quantity.part).distance_terms_at(*index[:2])
            value = terms.iloc[index[2]] if len(index) == 3 else terms.sum()
        elif quantity.is_by_axis and index[-1] >= self.rank:
            value = self._on_null_axis(figure)
        elif quantity.is_adjusted and index[-1] >= self.array(quantity.path).shape[-1]:
            value = self._on_null_axis(figure) if quantity.is_point_by_axis else 0
        else:
            value = self.array(quantity.path).item(index)
        return None if is_missing(value) else to_decimal(value, self.digits)

    def _on_null_axis(self, figure: Figure) -> int | None:
        """The right value of a figure on an axis that the table does not have."""
        quantity = figure.quantity
        if not quantity.may_be_undefined:
            return quantity.on_null_axis
        # The quantity is a share of a point's distance or of the inertia, and that may be 0.
        name = "squared_distances" if quantity.is_point_by_axis else "total_inertia"
        whole = f"{quantity.part}.{name}".removeprefix(".")
        size = self.array(whole)[figure.index[:-1]]
        return None if is_missing(size) or not size else quantity.on_null_axis

    def is_right(self, figure: Figure, value: Decimal | None, fitted: bool = False) -> bool:
        """Whether the figure is within its slack of `value`, which may be `fitted` in floats."""
        if value is None:
            return False
        if figure.is_upper_bound:
            return figure.quantity.name in PROBABILITIES and value < figure.value
        fitted |= figure.quantity.path in self.floats.overrides
        more = figure.slack * Decimal(FIT) + Decimal(FLOOR) if fitted else abs(value) * self.error
        return abs(figure.value - value) <= self._slack(figure, value) + more

    def _slack(self, figure: Figure, value: Decimal) -> Decimal:
        """The error allowed in a figure: half a unit of its last digit, and the tolerance."""
        if figure.quantity.is_count:
            return figure.slack
        return figure.slack + self.tolerance * max(Decimal(1), abs(value))

    def coarseness(self, figure: Figure, value: Decimal) -> Note | None:
        """Why a figure that is not false says too little to be right, if it does."""
        slack, error = self._slack(figure, value), abs(figure.value - value)
        if figure.quantity.name in PROBABILITIES or _is_of_pairs(figure.quantity):
            scale = Decimal(1)
        else:
            scale = Decimal(np.nanmax(np.abs(self.floats(figure.quantity.path)), initial=0))
        if figure.is_upper_bound:
            return LOOSE_BOUND if error * COARSEST > scale + Decimal(FLOOR) else None
        if error <= scale * self.error:  # the figure is the value itself, however short
            return None
        is_like_zero = abs(value) <= slack and error * COARSEST >= abs(value)
        if is_like_zero and slack * COARSEST > scale:
            return COARSE
        if self.decimals and 2 * figure.slack > Decimal(10) ** -self.decimals:
            return Note("cause_decimals", count=self.decimals)
        return None

    def mistakes(self, found: list[Figure]) -> list[Mistake]:
        """The wrong figures, once each axis has the sign or the basis that suits them best."""
        values, fitted = self._best_values(found)
        cause = cache(lambda each: self._convention_of(each, found) or self._cause(each, values))
        mistakes = []
        for figure, value in values.items():
            if not self.is_right(figure, value, figure in fitted):
                mistakes.append(
                    Mistake(figure, value, cause(figure.quantity) or self._own_cause(figure, value))
                )
            elif value is not None and (coarseness := self.coarseness(figure, value)):
                is_bare_zero = coarseness is COARSE and figure.text.strip() == "0"
                mistakes.append(Mistake(figure, value, None if is_bare_zero else coarseness))
        return mistakes

    def _best_values(self, found: list[Figure]) -> tuple[RightValues, set[Figure]]:
        """The right values in the best signs and bases, and the figures whose basis was fitted."""
        values = {figure: self.value(figure) for figure in found}
        fitted: set[Figure] = set()
        for axes, group in self._by_tie([f for f in values if values[f] is not None]):
            if len(axes) == 1:
                sign = self._better_sign(group, values)
                values |= {
                    f: sign * (values[f] or Decimal(0)) for f in group if f.quantity.is_signed
                }
            elif not all(self.is_right(figure, values[figure]) for figure in group):
                own = self.redefined.quantities
                figures = [replace(f, quantity=own.get(f.quantity.path, f.quantity)) for f in group]
                right = self._floats_for(group[0].quantity)
                best = _values_on(figures, axes, right)(_fit_tie(figures, axes, right))
                values |= zip(group, map(Decimal, best), strict=True)
                fitted.update(group)
        return values, fitted

    def _by_tie(self, figures: list[Figure]) -> Iterator[tuple[range, list[Figure]]]:
        """Each lone axis and each tie, with the figures of points that share its sign or basis."""
        on_axis = defaultdict(list)
        for figure in figures:
            if figure.quantity.is_point_by_axis:
                is_own = self.redefined.is_on_own_axes(figure.quantity)
                on_axis[is_own, figure.index[1]].append(figure)
        for axes in self.result.ties:
            yield axes, [figure for k in axes for figure in on_axis[False, k]]
        if self.redefined.adjusted_axes is not None:
            eigenvalues = self.redefined.values["adjusted.eigenvalues"][: self.rank]
            for group in adjusted_groups(eigenvalues, tau(*self.redefined.adjusted_axes.shape)):
                axes = range(group["axes"][0] - 1, group["axes"][-1])
                yield axes, [figure for k in axes for figure in on_axis[True, k]]

    def _convention_of(self, quantity: Quantity, found: list[Figure]) -> Note | None:
        """Advice to give a further convention, if all the figures of a quantity follow one."""
        for convention, names in other_conventions(quantity, self.result.problem, self.conventions):
            other = self.following(names)
            values, fitted = other._best_values(found)
            own = (figure for figure in found if figure.quantity is quantity)
            if all(other.is_right(figure, values[figure], figure in fitted) for figure in own):
                return Note("cause_convention", name=convention.name, option=convention.option)
        return None

    def _is_free(self, figure: Figure) -> bool:
        """Whether the figure is on a null axis, where its quantity may have any value (C3)."""
        quantity = figure.quantity
        is_null = quantity.is_by_axis and figure.index[-1] >= self.rank
        return is_null and quantity.on_null_axis is None

    def _better_sign(self, group: list[Figure], values: RightValues) -> int:
        """The sign of an axis that makes more figures right, or else nearer."""
        signed = {
            f: value for f in group if f.quantity.is_signed and (value := values[f]) is not None
        }

        def merit(sign: int) -> tuple[int, int]:
            """With this sign, how many figures are right, and how many agree in sign."""
            right = sum(self.is_right(figure, sign * value) for figure, value in signed.items())
            return right, sum(sign * value * figure.value > 0 for figure, value in signed.items())

        return max(1, -1, key=merit)

    def _cause(self, quantity: Quantity, values: RightValues) -> str | None:
        """The known confusion that would give all the figures of a quantity, if there is one."""
        own = {
            f: value for f, value in values.items() if f.quantity is quantity and value is not None
        }
        is_small = len(quantity.dimensions) == 2 and max(self.result.problem.shape) <= FEW_POINTS
        if not own or (_is_of_pairs(quantity) and not is_small):
            return None
        right, axes = self.floats(quantity.path).copy(), 0
        if quantity.is_by_axis:
            axes = max(figure.index[-1] for figure in own) + 1
            right = with_axes(right, axes)
        got, slack = np.full(right.shape, np.nan), np.zeros(right.shape)
        for figure, value in own.items():
            got[figure.index], right[figure.index] = figure.value, value
            rounding = 0 if quantity.is_count else figure.slack + self._slack(figure, value)
            slack[figure.index] = float(rounding) + FLOOR * abs(float(figure.value))
        truth = TrueValues(self.floats, quantity.points, axes)
        return diagnose(Evidence(quantity, got, right, slack, truth)).cause

    def _own_cause(self, figure: Figure, value: Decimal | None) -> str | None:
        """The likely cause of one wrong figure: it is undefined, or off in sign or last digit."""
        if value is None:
            return Note("cause_undefined")
        if figure.is_upper_bound:
            return None if figure.quantity.name in PROBABILITIES else Note("cause_only_p")
        if self.is_right(figure, -value):
            return Note("cause_sign")
        is_close = abs(figure.value - value) <= min(6 * figure.slack, abs(value) / 2)
        return Note("cause_last_digit") if is_close else None


class StepJudge(Judge):
    """Judges the answers to a sheet step by step, each from the student's own earlier figures."""

    def __init__(self, result: Result, decimals: int) -> None:
        super().__init__(result, decimals=decimals)
        problem = result.problem
        self.routes = routes(problem.shape[1], self.rank)
        self.ranges: Ranges = {}
        self.half_unit = Decimal(5).scaleb(-decimals - 1)
        self.tied = {k for axes in result.ties if len(axes) > 1 for k in axes}
        tables = {
            "rows": problem.counts,
            "columns": problem.counts.T,
            "supplementary_rows": problem.supplementary_rows,
            "supplementary_columns": problem.supplementary_columns,
        }
        self.counts = {f"{k}.counts": x.to_frame().to_numpy(float) for k, x in tables.items()}

    def _in_their_units(self, figures: list[Figure]) -> list[Figure]:
        """A quantity is taken in the unit that its size suggests, since it may be only carried."""
        shifts = {each: self._likely_shift(own) for each, own in _by_quantity(figures).items()}
        return [_shifted(figure, shifts[figure.quantity]) for figure in figures]

    def wrong_and_carried(self, figures: list[Figure]) -> tuple[list[Mistake], list[Mistake]]:
        """The wrong figures and the carried ones, in the order of the course."""
        order = {path: k for k, path in enumerate(self.routes)}
        order["dof"] = order["chi2"]  # the degrees of freedom have no route
        figures = sorted(figures, key=lambda each: order.get(each.quantity.path, len(order)))
        true = cache(partial(self._true, self._basis(figures)))
        working = Working(self.routes, true, self.decimals, self.ranges)
        found: list[Mistake] = []
        with np.errstate(all="ignore"):
            for quantity, own in _by_quantity(figures).items():
                right = true(quantity.path)
                assert right is not None
                found += self._step(working, own, right)
        wrong = [each for each in found if not each.follows_from]
        return wrong, [each for each in found if each.follows_from]

    def _step(self, working: Working, figures: list[Figure], true: Array) -> list[Mistake]:
        """The figures of one quantity that are not right. They are then entered in the working."""
        quantity = figures[0].quantity
        given, slack = np.full(true.shape, np.nan), np.zeros(true.shape)
        is_true, is_short = np.zeros(true.shape, dtype=bool), np.zeros(true.shape, dtype=bool)
        values: RightValues = {}
        for figure in figures:
            place, held = figure.index, self._to_the_decimals(figure)
            value = values[figure] = None if np.isnan(true[place]) else _settled(true[place])
            is_true[place] = self.is_right(held, value, fitted=True)
            is_short[place] = not 0 < figure.slack <= self.half_unit
            if figure.is_upper_bound:
                is_true[place] &= value is not None and not self.coarseness(figure, value)
            elif abs(figure.value) < Decimal(LARGEST):
                given[place], slack[place] = figure.value, held.slack
        verdict = working.check(quantity.path, given, slack, is_true, is_short)
        faulty = [each for each in figures if not verdict.is_right[each.index]]
        cause = None
        if any(not verdict.origins[each.index] for each in faulty):
            # A known mistake is made on rounded inputs too, so its figures get more slack.
            widened = {
                replace(f, slack=Decimal(slack[f.index] + verdict.rounding[f.index] / 2)): value
                for f, value in values.items()
                if not (verdict.origins[f.index] or np.isnan(given[f.index]))
            }
            cause = self._cause(quantity, widened)
        working.enter(quantity.path, given, slack, verdict, cause is not None)
        return [
            Mistake(f, values[f], None, origin)
            if (origin := verdict.origins[f.index])
            else Mistake(f, values[f], cause or self._own_cause(f, values[f]))
            for f in faulty
        ]

    def _own_cause(self, figure: Figure, value: Decimal | None) -> str | None:
        """The likely cause of one wrong answer, which may be too few decimals. A 0 has none."""
        if value is not None and not figure.value:
            return None
        if value is not None and self.is_right(figure, value):
            return self.coarseness(figure, value)
        return super()._own_cause(self._to_the_decimals(figure), value)

    def _to_the_decimals(self, figure: Figure) -> Figure:
        """The figure as if it had the decimals that the sheet asks for: 0.5 then means 0.500.

        On tied axes the slack is doubled, for the basis itself is known only from rounded figures.
        """
        is_tied = figure.quantity.is_point_by_axis and figure.index[1] in self.tied
        return replace(figure, slack=min(figure.slack, self.half_unit) * (2 if is_tied else 1))

    def _basis(self, figures: list[Figure]) -> Array:
        """The student's axes in terms of refca's: a sign for each lone axis, a basis for a tie."""
        held = (self._to_the_decimals(f) for f in figures if f.quantity.is_point_by_axis)
        basis, values = np.eye(self.rank), {figure: self.value(figure) for figure in held}
        for axes, group in self._by_tie([f for f in values if values[f] is not None]):
            block = slice(axes.start, axes.stop)
            if len(axes) == 1:
                basis[block, block] = self._better_sign(group, values)
            elif group:
                # The student chose the basis at the first step, and later ones add rounding.
                first = [each for each in group if each.quantity is group[0].quantity]
                basis[block, block] = nearest_orthogonal(_fit_tie(first, axes, self.floats))
        return basis

    def _true(self, basis: Array, path: str) -> Array | None:
        """The true values of a path on the student's axes; None if no result has that path."""
        quantity = self.result.method.by_path.get(path.removeprefix("true."))
        if quantity is None:
            return self.counts.get(path)
        if quantity.from_standard is None:
            return self.floats(path)
        standard = self.floats(f"{quantity.points}.standard") @ basis
        return quantity.from_standard(standard, TrueValues(self.floats, quantity.points, self.rank))


def _settled(value: float) -> Decimal:
    """A float without the noise of its last digits."""
    return Decimal(f"{round(float(value), 14):.14g}")


def _by_quantity(figures: list[Figure]) -> dict[Quantity, list[Figure]]:
    groups = defaultdict(list)
    for figure in figures:
        groups[figure.quantity].append(figure)
    return groups


def _is_bare(figure: Figure) -> bool:
    """Whether a figure is a rounded number with no percent sign, and so of unknown unit."""
    return bool(figure.slack) and not (figure.is_percent or figure.is_upper_bound)


def _shifted(figure: Figure, shift: int) -> Figure:
    """The figure over 10 to the power `shift`, unless it is exact or says its unit."""
    value, slack = figure.value.scaleb(-shift), figure.slack.scaleb(-shift)
    return replace(figure, value=value, slack=slack, shift=shift) if _is_bare(figure) else figure


def _is_of_pairs(quantity: Quantity) -> bool:
    """Whether a quantity has values for every two points, too many to work them all out."""
    return quantity.dimensions[:2] == (quantity.part, quantity.part)


def _fit_tie(figures: list[Figure], axes: range, right: Values) -> Array:
    """The first vectors of the basis of tied axes that leaves the fewest figures wrong (C9)."""
    printed = _printed(figures)
    slack = np.clip([float(figure.slack) for figure in figures], 0, LARGEST) + FLOOR
    shape = len(axes), max(figure.index[-1] for figure in figures) - axes[0] + 1
    values = _values_on(figures, axes, right)

    def errors(free: Array) -> Array:
        """The error of each figure on this basis, in half units of its last digit."""
        scaled: Array = np.nan_to_num(values(free.reshape(shape)) - printed) / slack
        return scaled

    def excesses(free: Array) -> Array:
        return (np.abs(errors(free)) - 1).clip(min=0)

    def wrong(free: Array) -> int:
        return int(np.sum(excesses(free) > FIT))

    def fits(start: Array) -> Iterator[Array]:
        """Fit all the figures, then give outliers less weight, and last fit only the wrong ones."""
        yield start
        from scipy.optimize import least_squares

        fit = partial(least_squares, ftol=1e-4, max_nfev=30)
        yield (free := fit(errors, start.ravel()).x)
        yield (free := fit(errors, free, loss="soft_l1").x)
        yield fit(excesses, free, loss="cauchy", f_scale=0.1).x

    guess, is_determined = _linear_fit(figures, axes, right, shape)

    def starts() -> Iterator[Array]:
        if wrong(guess) and len(figures) <= FEW_FIGURES:  # among few, one slip spoils the guess
            others = ([*figures[:k], *figures[k + 1 :]] for k in range(len(figures)))
            yield min((_linear_fit(each, axes, right, shape)[0] for each in others), key=wrong)
        else:
            yield guess
        if not is_determined:  # squares, such as cos², leave several minima
            yield from np.random.default_rng(0).normal(size=(8, *shape))

    best, fewest = guess, len(figures) + 1
    for free in chain.from_iterable(map(fits, starts())):
        if (count := wrong(free)) < fewest:
            best, fewest = free, count
        if not fewest:
            break
    # If many figures stay wrong, the right ones are chance: the first guess shows a confusion best.
    return best.reshape(shape) if fewest <= max(1, len(figures) / 3) else guess


def _printed(figures: list[Figure]) -> Array:
    """The figures as floats, whose squares do not overflow."""
    return np.clip([float(figure.value) for figure in figures], -LARGEST, LARGEST)


def _values_on(figures: list[Figure], axes: range, right: Values) -> Callable[[Array], Array]:
    """A function from a rotation of the tied axes to the figures' right values on them.

    It takes any matrix, and uses the orthogonal one that is nearest to it.
    """
    places = defaultdict(list)
    for k, figure in enumerate(figures):
        places[figure.quantity].append((k, *figure.index))
    positions = {quantity: np.transpose(each) for quantity, each in places.items()}

    def values(free: Array) -> Array:
        basis, found = nearest_orthogonal(free), np.empty(len(figures))
        for quantity, (k, point, axis) in positions.items():
            assert quantity.from_standard is not None
            standard = right(f"{quantity.points}.standard")[:, : axes.stop].copy()
            standard[:, axes.start :] = standard[:, axes.start :] @ basis
            rotated = quantity.from_standard(
                standard, TrueValues(right, quantity.points, axes.stop)
            )
            found[k] = rotated[point, axis]
        return found

    return values


def _linear_fit(
    figures: list[Figure], axes: range, right: Values, shape: tuple[int, int]
) -> tuple[Array, bool]:
    """A first guess at the basis, and whether the coordinates are more than enough to fix it.

    The guess is by least squares on the coordinates, whatever their scale.
    """
    guess, determined, printed = np.eye(*shape), 0, _printed(figures)
    for k in range(shape[1]):
        points = {
            position: np.nan_to_num(right(figure.quantity.path)[figure.index[0], axes])
            for position, figure in enumerate(figures)
            if figure.index[1] == axes[k] and figure.quantity.is_signed
        }
        if points:
            coordinates, targets = list(points.values()), printed[list(points)]
            guess[:, k], _, rank, _ = np.linalg.lstsq(coordinates, targets, rcond=None)
            determined += len(points) > int(rank) == len(axes)
    return nearest_orthogonal(guess)[:, : shape[1]], determined == shape[1]
