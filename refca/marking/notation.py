"""What a printed figure means, and how precise it claims to be.

The grammar is in notation.lark. Its parser does not recurse, and nothing is evaluated as code.
"""

import re
from dataclasses import dataclass, replace
from decimal import Decimal, Underflow, localcontext
from functools import cache
from unicodedata import normalize

from lark import Lark, LarkError, Transformer, v_args

from refca.digits import precision

LONGEST, MOST_SIGNS = 10_050, 300  # the characters of an answer, and those that are not digits
LARGEST_EXPONENT = 5000  # of ten, in any figure or power
POWER_DIGITS = 400  # a power or a root is computed to no more digits, so that it is quick
LEAST_DIGITS = 3  # arithmetic on decimals is held to this many significant digits, or more
SAME = Decimal("1e-25")  # two exact forms of one number differ by a smaller part of it

# A date as a spreadsheet program saves it: 2027-07-01, 1/7/2027, 01-juil. or Jan-07.
DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d+/\d+/\d+$|\d\d?-[^\W\d]{3,5}\.?(-\d+)?$|[^\W\d]{3,5}\.?-\d\d$"
)
_MISSING = {"", "-", "–", "—", ".", "?", "na", "n/a", "nan"}
_SPELLINGS = {"−": "-", "–": "-", "÷": "/", "≃": "≈", "$": ""}
_SPELLINGS |= {"{,}": ",", r"\,": " ", r"\%": "%", r"\approx": "≈"}  # of TeX


@dataclass(frozen=True)
class Printed:
    """The number that a printed figure stands for, and how precise it claims to be."""

    value: Decimal
    slack: Decimal  # half a unit of the last digit, or 0 for an exact form
    is_percent: bool = False
    is_upper_bound: bool = False


def is_left_blank(text: str) -> bool:
    return text.strip().lower() in _MISSING


def parsed(printed: str) -> Printed:
    r"""The value and the precision of a figure, in any of the ways in which people write one.

    The ValueError for any other text ends the sentence "this text ...".

    >>> [float(parsed(text).value) for text in ("2√9/5", r"-\frac{1 + \sqrt{4}}{4}", "1,5 × 10⁻²")]
    [1.2, -0.75, 0.015]
    """
    text = printed
    for spelling, plain in _SPELLINGS.items():
        text = text.replace(spelling, plain)
    text = " ".join(text.split())
    if len(text) > LONGEST or sum(not each.isdecimal() for each in text) > MOST_SIGNS:
        raise ValueError("is not a figure")
    if DATE.match(text.replace(" ", "")):
        raise ValueError("is a date, which a spreadsheet may have made of a fraction")
    try:
        with localcontext(precision(len(text) + 60)) as context:
            context.traps[Underflow] = True
            figure = _parser().parse(text)
    except LarkError, ArithmeticError:
        raise ValueError("is not a figure") from None
    assert isinstance(figure, Printed)
    return figure


@cache
def _parser() -> Lark:
    return Lark.open_from_package(
        "refca.marking", "notation.lark", parser="lalr", transformer=_Arithmetic()
    )


@dataclass(frozen=True)
class _Term:
    """The value of a part of an answer, and what its writing says of its precision."""

    value: Decimal
    digits: int = 0  # the significant digits of its longest decimal, or 0 if it has no decimal
    slack: Decimal = Decimal(0)  # half a unit of the last digit, if the term is just one number
    is_percent: bool = False
    is_power_of_ten: bool = False

    def __post_init__(self) -> None:
        if not self.value.is_finite():
            raise ArithmeticError
        if self.value.adjusted() > LARGEST_EXPONENT:
            raise ValueError("is larger than any figure can be")

    def times(self, factor: Decimal) -> _Term:
        """The same digits in another unit."""
        return replace(self, value=self.value * factor, slack=self.slack * factor)

    def printed(self) -> Printed:
        """The term as a whole figure. Arithmetic on whole numbers is exact."""
        slack = self.slack
        if self.digits and self.value and not slack:
            slack = Decimal(5).scaleb(self.value.adjusted() - max(self.digits, LEAST_DIGITS))
        return Printed(self.value, slack, self.is_percent)


def _result(value: Decimal, *operands: _Term) -> _Term:
    digits = max(each.digits for each in operands)
    return _Term(value, digits, is_percent=any(each.is_percent for each in operands))


@v_args(inline=True)
class _Arithmetic(Transformer[str, Printed]):
    """The value of each rule of the grammar, from the values of its parts."""

    def start(self, _name: str, figure: Printed) -> Printed:
        return figure

    def bound(self, *parts: _Term) -> Printed:
        return replace(parts[-1].printed(), is_upper_bound=True)

    def equation(self, *terms: _Term) -> Printed:
        """The figure that is right just when every side of the equation is."""
        sides = [term.printed() for term in terms]
        finest = min(sides, key=lambda side: side.slack)
        low = max(side.value - side.slack for side in sides)
        high = min(side.value + side.slack for side in sides)
        if low - high > SAME * abs(finest.value):
            raise ValueError("says that two different figures are equal")
        if len(sides) == 1 or not finest.slack or high - low == 2 * finest.slack:
            return finest
        return replace(finest, value=(low + high) / 2, slack=(high - low) / 2)

    def number(self, text: str) -> _Term:
        if "," in text and "." in text:  # the first of the two groups the thousands
            text = text.replace(min(",.", key=text.index), "")
        text = text.replace(" ", "").replace(",", ".")
        value = Decimal(text)
        _, digits, exponent = value.as_tuple()
        return _Term(value, 0 if text.isdecimal() else len(digits), Decimal(f"0.5e{exponent}"))

    def cut_number(self, text: str) -> _Term:
        """A number whose digits go on: 0.666… lies between 0.666 and 0.667."""
        term = self.number(text)
        return replace(term, value=term.value + term.slack)

    def mixed_number(self, text: str) -> _Term:
        """A whole number and a fraction, as 26 2/3 or 2½."""
        spelled = normalize("NFKD", f"0 {text[:-1]}{'' if text.isascii() else ' '}{text[-1]}")
        *_, whole, top, bottom = map(Decimal, re.findall(r"\d+", spelled))
        return _Term(whole + top / bottom)

    def superscript(self, text: str) -> _Term:
        return _Term(Decimal(normalize("NFKD", text).replace("−", "-")))

    def percent(self, term: _Term) -> _Term:
        return replace(term.times(Decimal("0.01")), is_percent=True)

    def negate(self, term: _Term) -> _Term:
        return replace(term, value=term.value.copy_negate(), is_power_of_ten=False)

    def add(self, left: _Term, right: _Term) -> _Term:
        # So many digits that a large term does not swallow a small one.
        return _result(precision(2 * LONGEST).add(left.value, right.value), left, right)

    def subtract(self, left: _Term, right: _Term) -> _Term:
        return self.add(left, self.negate(right))

    def multiply(self, left: _Term, right: _Term) -> _Term:
        if left.slack and right.is_power_of_ten and not right.is_percent:  # 2.3 × 10⁻⁵ is 2.3e-5
            return left.times(right.value.normalize())
        return _result(left.value * right.value, left, right)

    def divide(self, left: _Term, right: _Term) -> _Term:
        if right.is_percent and not left.is_percent:  # 100/3 % is a third
            return self.percent(_result(left.value / (100 * right.value), left, right))
        return _result(left.value / right.value, left, right)

    def raised(self, base: _Term, exponent: _Term) -> _Term:
        with localcontext() as context:
            context.prec = min(context.prec, POWER_DIGITS)
            term = _result((+base.value) ** +exponent.value, base, exponent)
        is_whole = exponent.value == exponent.value.to_integral_value()
        return replace(term, is_power_of_ten=base.value == 10 and is_whole and not term.digits)

    def root(self, term: _Term) -> _Term:
        with localcontext() as context:
            context.prec = min(context.prec, POWER_DIGITS)
            return _result(term.value.sqrt(), term)
