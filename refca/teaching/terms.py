"""Numbers and arithmetic as TeX. A term knows the value of what it prints, so no line can lie."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from refca.digits import FLOAT_DIGITS, Numeric, as_fraction, fixed, settled, to_decimal
from refca.output.document import Formula
from refca.output.widths import PAGE_WIDTH, tex_width

# The most digits in a part of a fraction or of a root that still help: in a table, in a formula.
IN_CELL, IN_FORMULA = 5, 6
IN_WHOLE_NUMBER = 18
LONGEST = 40  # the most digits that a decimal is ever given
SUM, PRODUCT, QUOTIENT, ATOM = range(4)  # how tightly a term holds together


@dataclass(frozen=True)
class Term:
    """An expression in TeX, with the value of what it prints.

    `exact` tells that nothing in it was rounded. A line may break where `tex` has a newline.
    """

    tex: str
    value: Fraction
    exact: bool = True
    binding: int = ATOM

    def within(self, binding: int) -> str:
        """The TeX, in brackets if it is negative or binds less tightly than `binding`."""
        if self.binding >= binding and not self.tex.startswith("-"):
            return self.tex
        return rf"\left({self.tex}\right)" if r"\frac" in self.tex else f"({self.tex})"

    def is_short(self, digits: int) -> bool:
        """Whether no number in the TeX has more than so many digits in a row."""
        return re.search(rf"\d{{{digits + 1}}}", self.tex) is None

    def _with(self, other: Term, tex: str, value: Fraction, binding: int) -> Term:
        return Term(tex, value, self.exact and other.exact, binding)

    def __add__(self, other: Term) -> Term:
        signed = f"- {other.tex[1:]}" if other.tex.startswith("-") else f"+ {other.tex}"
        return self._with(other, f"{self.tex}\n{signed}", self.value + other.value, SUM)

    def __sub__(self, other: Term) -> Term:
        tex = f"{self.tex} - {other.within(PRODUCT)}"
        return self._with(other, tex, self.value - other.value, SUM)

    def __mul__(self, other: Term) -> Term:
        left = self.tex if self.binding > SUM else self.within(PRODUCT)
        tex = rf"{left} \times {other.within(PRODUCT)}"
        return self._with(other, tex, self.value * other.value, PRODUCT)

    def __truediv__(self, other: Term) -> Term:
        tex = rf"\frac{{{self.tex}}}{{{other.tex}}}"
        if r"\frac" in self.tex + other.tex:  # fractions on top of each other are hard to read
            return self._with(
                other,
                rf"{self.within(PRODUCT)} \div {other.within(QUOTIENT)}",
                self.value / other.value,
                SUM,
            )
        return self._with(other, tex, self.value / other.value, QUOTIENT)

    def squared(self) -> Term:
        return Term(f"{self.within(ATOM)}^2", self.value**2, self.exact, QUOTIENT)


type Printable = Numeric | Term  # a number, or its closed form


@dataclass(frozen=True)
class Substitution:
    """Puts numbers into a formula: `put(x)` is the term that stands for x.

    A number is exact if no part of it has over `longest` digits. Otherwise it is a decimal with
    `extra` further digits.
    """

    longest: int
    extra: int

    def __call__(
        self, x: Printable, rounded_like: Printable | None = None, is_amount: bool = False
    ) -> Term:
        x = amount(x) if is_amount else x
        exact = None if rounded_like else exact_form(x, self.longest)
        return exact or decimal(x, rounded_like, min(self.extra, _spare_digits(x)))


def _spare_digits(x: Printable) -> int:
    """How many digits are right beyond the six that `decimal` may print by itself."""
    if isinstance(x, float):
        return FLOAT_DIGITS - 6
    return int(x.context.dps) if hasattr(x, "context") else LONGEST


def rational(x: Printable) -> Fraction:
    """The value of a number or a term, as a fraction."""
    return x.value if isinstance(x, Term) else as_fraction(settled(x))


def exact_form(x: Printable, digits: int) -> Term | None:
    """The closed form or the fraction, if there is one with no whole number over `digits` long."""
    if isinstance(x, Term):
        return x if x.binding == ATOM or x.is_short(digits) else None
    if not isinstance(x, int | Fraction):
        return None
    limit = 10 ** (IN_WHOLE_NUMBER if x.denominator == 1 else digits)
    is_short = max(abs(x.numerator), x.denominator) < limit
    return over(str(abs(x.numerator)), x.denominator, Fraction(x), ATOM) if is_short else None


def over(top: str, bottom: int, value: Fraction, binding: int) -> Term:
    """top/bottom, with the sign of `value` in front."""
    sign = "-" * (value < 0)
    if bottom == 1:
        return Term(sign + top, value, True, binding)
    return Term(rf"{sign}\frac{{{top}}}{{{bottom}}}", value, True, QUOTIENT)


def decimal(
    x: Printable, scale: Printable | None = None, extra: int = 0, padded: bool = False
) -> Term:
    r"""x as a decimal, to four places or four digits of `scale`, which is by default x itself.

    >>> [decimal(Fraction(*x)).tex for x in [(2, 3), (1, 4), (1, 300), (1, 7000000)]]
    ['0.6667', '0.25', '0.003333', '1.429 \\times 10^{-7}']
    """
    value = rational(x)
    size = to_decimal(rational(scale or value or 1), 4 + extra).adjusted()
    exponent = 0 if -5 < size < 9 else size
    places = 3 if exponent else 3 - size if size < -2 else 4 if size < 2 else 2
    unit = Fraction(10) ** exponent
    digits = fixed(value / unit, places + extra)
    printed = Fraction(digits) * unit
    is_rational = isinstance(x, int | Fraction) or (isinstance(x, Term) and "sqrt" not in x.tex)
    exact = is_rational and printed == value
    if (exact or not value) and (exponent or not padded):
        digits = digits.rstrip("0").rstrip(".") or "0"
    if exponent and value:
        return Term(rf"{digits} \times 10^{{{exponent}}}", printed, exact, PRODUCT)
    return Term(digits, printed, exact)


def amount(x: Printable) -> Printable:
    """An entry or a margin as people type it: 12.5, not 25/2."""
    if isinstance(x, Fraction) and x.denominator > 1 and (typed := decimal(x, extra=6)).exact:
        return typed
    return x


def forms(
    x: Printable, digits: int = IN_FORMULA, scale: Printable | None = None, padded: bool = False
) -> list[Term]:
    """The exact form where it helps, then the decimal where that tells more."""
    exact = exact_form(x, digits)
    if exact and not re.search("frac|sqrt", exact.tex):
        return [exact]
    return [*filter(None, [exact]), decimal(x, scale, padded=padded)]


def total(terms: Iterable[Term], is_whole: bool = True) -> Term:
    """The sum of the terms, which are all of them or only a few."""
    first, *others = terms
    added = sum(others, first)
    return added if is_whole else replace(added, tex=added.tex + "\n+ \\cdots", binding=SUM)


def substituted(
    formula: Callable[[Substitution], Term], result: Printable, scale: Printable | None = None
) -> list[Term]:
    """The formula with numbers that have enough digits to give the result as it is printed."""
    wanted = decimal(result, scale).value
    # A long fraction is worth putting in only if one comes out.
    longest = IN_FORMULA if exact_form(result, IN_FORMULA) else IN_CELL - 1
    for extra in 0, 1, 2, 3, 4, 6, 10, 16, 24, 36:
        term = formula(Substitution(longest, extra))
        gives = decimal(term.value, scale or abs(rational(result))).value
        if term.exact or gives == wanted or term.tex.endswith(r"\cdots"):
            return [term]
    return []


def related(terms: Iterable[Term], left: str = "") -> list[str]:
    """Each term after its relation to the one before, which is = only where both are exact."""
    steps, before = [], Term(left, Fraction(0))
    for term in terms:
        relation = "=" if before.exact and term.exact else r"\approx"
        if term.tex != before.tex:
            steps.append(f"{relation} {term.tex}" if before.tex else term.tex)
        before = term
    return steps


def chain(left: str, terms: Iterable[Term]) -> Formula:
    """The formula left = … ≈ …, broken before a relation if that is enough, else within a sum."""
    room = 0.9 * PAGE_WIDTH - tex_width(left)
    lines = [""]
    for step in related(terms, left):
        first, *others = step.split("\n")
        after_break = lines[-1].startswith(r"\quad") or (others and len(lines) > 1)
        if lines[-1] and (after_break or tex_width(lines[-1] + step) > room):
            lines.append("")
        lines[-1] = f"{lines[-1]} {first}".strip()
        for piece in others:
            if tex_width(lines[-1] + piece) > room:
                lines.append(r"\quad {}")
            lines[-1] += f" {piece}"
    return Formula(left, tuple(lines))


def worked(
    left: str,
    formula: Callable[[Substitution], Term],
    result: Printable,
    scale: Printable | None = None,
) -> Formula:
    """The formula left = the numbers put in = the exact result ≈ its decimal."""
    *exact, last = forms(result, scale=scale)
    numbers = substituted(formula, result, scale)
    is_rounded = not all(term.exact for term in numbers)  # then an exact result must come first
    return chain(left, [*exact, *numbers, last] if is_rounded else [*numbers, *exact, last])


def common_denominator(values: Iterable[Fraction]) -> int:
    return math.lcm(*(value.denominator for value in values))


def closed_root(square: Numeric, value: Numeric) -> Printable:
    r"""`value`, which is ±√square, in closed form if the square is a short fraction.

    >>> closed_root(Fraction(3, 8), -0.61237).tex
    '-\\frac{\\sqrt{6}}{4}'
    """
    if not isinstance(square, Fraction) or max(square.as_integer_ratio()) > 10**LONGEST:
        return value
    (a, b), (c, d) = map(_without_squares, square.as_integer_ratio())
    factor = Fraction(a, c * d)  # a√b / c√d = (a/cd)·√(bd)
    if b * d == 1 or not square:
        return factor if value > 0 else -factor
    return over(_radical(factor.numerator, b * d), factor.denominator, rational(value), PRODUCT)


def closed_eigenvalue(value: Numeric, minimal_polynomial: Sequence[int]) -> Printable:
    r"""An eigenvalue, in closed form if its minimal polynomial is a short quadratic.

    >>> closed_eigenvalue(0.8536, (8, -8, 1)).tex
    '\\frac{2 + \\sqrt{2}}{4}'
    """
    if len(minimal_polynomial) != 3 or minimal_polynomial[0] > 10 ** (LONGEST // 2 + 4):
        return value
    a, b, c = minimal_polynomial
    factor, radicand = _without_squares(b * b - 4 * a * c)
    common = math.gcd(b, factor, 2 * a)
    sign = "+" if rational(value) > Fraction(-b, 2 * a) else "-"
    top = f"{-b // common} {sign} {_radical(factor // common, radicand)}"
    return over(top, 2 * a // common, rational(value), SUM)


def _radical(factor: int, radicand: int) -> str:
    """The TeX of factor × √radicand."""
    return rf"{factor if factor > 1 else ''}\sqrt{{{radicand}}}"


def _without_squares(n: int) -> tuple[int, int]:
    """Split n into a²b, and give a and b. Only in a long n may b keep a large square factor."""
    a = b = 1
    for prime in range(2, 2000):
        if prime * prime > n:
            break
        while n % prime**2 == 0:
            a, n = a * prime, n // prime**2
        if n % prime == 0:
            b, n = b * prime, n // prime
    root = math.isqrt(n)
    return (a * root, b) if root * root == n else (a, b * n)
