"""The roots of the eigenvalue polynomial: told apart exactly, then enclosed as tightly as asked."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly, fmpz_poly


@dataclass(eq=False)
class Root:
    """The only root in (low, high] of its minimal polynomial."""

    minimal: fmpz_poly
    multiplicity: int
    low: fmpq
    high: fmpq
    _ball: arb | None = None

    @property
    def is_rational(self) -> bool:
        return self.minimal.degree() == 1

    def value(self) -> Any:
        """The root itself if it is rational, or else a ball around it, at the working precision."""
        if self.is_rational:
            return fmpq(-self.minimal[0], self.minimal[1])
        bits = ctx.prec
        extra = 4 * self.minimal.degree() + 32  # evaluating near a root cancels leading bits
        while self._ball is None or self._ball.rel_accuracy_bits() < bits:
            with ctx.workprec(bits + extra):
                self._newton(bits)
            extra *= 2
        return +self._ball

    def _newton(self, bits: int) -> None:
        """Improve the ball until it has `bits` bits, or until rounding hides the polynomial."""
        f = arb_poly(self.minimal)
        slope = f.derivative()
        low, high = arb(self.low), arb(self.high)
        rises = self.minimal(self.high) > 0
        x = ((low + high) / 2 if self._ball is None else self._ball).mid()
        while True:
            height = f(x)
            step = height / slope(x)
            # f′/f = Σ 1/(x − root), so some root lies within degree · |f/f′| of x.
            ball = arb(x, (f.degree() * step).abs_upper())
            if self.low < ball < self.high:
                self._ball = ball
                if ball.rel_accuracy_bits() >= bits:
                    return
            if height.contains(0):
                return
            low, high = (low, x) if (height > 0) == rises else (x, high)
            x = (x - step).mid()
            if not low < x < high:
                x = ((low + high) / 2).mid()
                if not low < x < high:
                    return


def isolate(polynomial: fmpz_poly) -> list[Root]:
    """The distinct roots, largest first, of a polynomial whose roots all lie in (0, 1]."""
    _, factors = polynomial.factor()
    simple = fmpq_poly([1])
    for factor, _ in factors:
        simple *= factor
    return [
        Root(factor, multiplicity, low, high)
        for low, high in _intervals(simple)
        for factor, multiplicity in factors
        if len(factors) == 1 or factor(high) == 0 or factor(low) * factor(high) < 0
    ]


def _intervals(simple: fmpq_poly) -> Iterator[tuple[fmpq, fmpq]]:
    """An interval (low, high] for each root, by bisection."""
    if simple.degree() == 0:
        return
    # The sum of the reciprocals of the roots, |a₁/a₀|, bounds the smallest from below.
    floor = fmpq(1, 2 ** abs(simple[1] / simple[0]).ceil().bit_length())
    pending = [(floor, simple.degree(), fmpq(1), 0)]
    while pending:
        low, above_low, high, above_high = pending.pop()
        octaves = (high / low).floor().bit_length() - 1
        if above_low - above_high == 1 and octaves <= 1:
            yield low, high
        elif above_low > above_high:
            middle = low * 2 ** (octaves // 2) if octaves > 1 else (low + high) / 2
            above = _count_above(simple, middle)
            pending += [(low, above_low, middle, above), (middle, above, high, above_high)]


def _count_above(polynomial: fmpq_poly, point: fmpq) -> int:
    """Descartes' rule of signs, which is exact when every root is real."""
    shifted = polynomial(fmpq_poly([point, 1])).numer()
    return sum(a != b for a, b in pairwise(c > 0 for c in shifted.coeffs() if c))
