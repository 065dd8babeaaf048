"""What a printed figure means, and how precise it claims to be."""

import ast
import re
from dataclasses import dataclass
from decimal import Decimal, localcontext
from unicodedata import normalize

from refca.digits import precision

LONGEST, LONGEST_FORM = 10_050, 300  # characters, of a number and of a form with a root
SAME = Decimal("1e-25")  # two exact forms of one number differ by less

# A date as a spreadsheet program saves it: 2027-07-01, 1/7/2027, 01-juil. or Jan-07.
DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d+/\d+/\d+$|\d\d?-[^\W\d]{3,5}\.?(-\d+)?$|[^\W\d]{3,5}\.?-\d\d$"
)
_MISSING = {"", "-", "–", "—", ".", "?", "na", "n/a", "nan"}
_NUMBER = re.compile(
    r"(?P<below><)?(?P<number>[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,9})?)(?P<percent>%)?"
    r"|(?P<top>[+-]?\d+)/(?P<bottom>0*[1-9]\d*)",
    re.ASCII | re.IGNORECASE,
)
_SIGNS = str.maketrans("−–×·÷⁻⁰¹²³⁴⁵⁶⁷⁸⁹{}", "--**/-0123456789()", "$")
# Substitutions, made in this order, that turn a number as people or TeX write it into Python.
_RESPELLINGS = {
    r"\(,\)": ",",
    r"\\(left|right|,)|\\(?=%)": "",
    r"\\(times|cdot)": "*",
    r"(?<=\d)[*x]10\^?\(?([-+]?\d+)\)?": r"e\1",
    r"\\?sqrt|racine": "√",
    r"√(\d+)": r"√(\1)",
    r"\\[dt]?frac(\((?:[^()]|\([^()]*\))*\))(\((?:[^()]|\([^()]*\))*\))": r"(\1/\2)",
    r"(?<=[\d)])(?=√)": "*",
}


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
    if len(printed) > LONGEST:
        raise ValueError("is not a figure")
    # The steps of "λ = 1/7 ≈ 0.143" or "1/7 (0.143)". The first figure is the answer.
    steps = re.split(r"=|≈|\\approx|\s\((?=[-−]?\d*[.,]\d+\)$)", printed.strip())
    steps[-1] = (
        steps[-1].removesuffix(")") if steps[-1].count(")") > steps[-1].count("(") else steps[-1]
    )
    if len(steps) > 1 and re.match(r"\s*($|(?!sqrt|racine)[^\W\d])", steps[0]):
        del steps[0]
    first, *others = map(_one_figure, steps)
    if any(
        abs(each.value - first.value) > 2 * (each.slack + first.slack) + SAME for each in others
    ):
        raise ValueError("says that two different figures are equal")
    return first


def _one_figure(text: str) -> Printed:
    """Read a decimal, a percentage, a bound, a fraction or a form with roots."""
    text = re.sub("[¼-¾⅐-⅞]", lambda part: " " + normalize("NFKD", part[0]).replace("⁄", "/"), text)
    if mixed := re.fullmatch(r"\s*([-−]?)(\d+) +(\d{1,2})/(\d+)\s*", text):  # as 26 2/3
        text = "{}({}+{}/{})".format(*mixed.groups())
    text = "".join(text.split()).translate(_SIGNS)
    for pattern, replacement in _RESPELLINGS.items():
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    if "," in text and "." in text:  # the first of the two groups the thousands
        text = text.replace(min(",.", key=text.index), "")
    match = _NUMBER.fullmatch(text.replace(",", "."))
    with localcontext(precision(len(text) + 60)):
        if not match:
            return Printed(_exact_form(text), Decimal(0))
        if match["top"]:
            return Printed(Decimal(match["top"]) / Decimal(match["bottom"]), Decimal(0))
        value = Decimal(match["number"]).scaleb(-2 if match["percent"] else 0)
        if value.adjusted() > 5000:
            raise ValueError("is larger than any figure can be")
        slack = Decimal(5).scaleb(int(value.as_tuple().exponent) - 1)
    return Printed(value, slack, bool(match["percent"]), bool(match["below"]))


def _exact_form(text: str) -> Decimal:
    """The value of a form made of whole numbers, square roots and the four operations."""
    if DATE.match(text):
        raise ValueError("is a date, which a spreadsheet may have made of a fraction")
    try:
        if len(text) <= LONGEST_FORM and re.fullmatch(r"[-+*/()√\d]+", text, re.ASCII):
            return _value(ast.parse(text.replace("√", "sqrt"), mode="eval").body)
    except SyntaxError, ArithmeticError, RecursionError:
        pass
    raise ValueError("is not a figure")


def _value(node: ast.expr) -> Decimal:
    """Evaluate the syntax tree of an exact form. Any other node is a SyntaxError."""
    match node:
        case ast.Constant(int(number)):
            return Decimal(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _value(operand)
        case ast.Call(ast.Name("sqrt"), [operand]):
            return _value(operand).sqrt()
        case ast.BinOp(left, ast.Add(), right):
            return _value(left) + _value(right)
        case ast.BinOp(left, ast.Sub(), right):
            return _value(left) - _value(right)
        case ast.BinOp(left, ast.Mult(), right):
            return _value(left) * _value(right)
        case ast.BinOp(left, ast.Div(), right):
            return _value(left) / _value(right)
    raise SyntaxError
