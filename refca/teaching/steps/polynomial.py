"""The characteristic polynomial: expanded, written out, and solved if it is a quadratic."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, groupby
from typing import Any

from refca.output.document import Block, Formula
from refca.teaching.sheet import Sheet
from refca.teaching.terms import (
    IN_CELL,
    IN_FORMULA,
    Put,
    Term,
    chain,
    decimal,
    exact_form,
    forms,
    total,
    worked,
)

HIGHEST_DEGREE = 6  # of a polynomial that is written out
LONGEST_COEFFICIENT = 10  # as a calculator takes
LARGEST_BY_HAND = 3  # of a matrix


def polynomial(sheet: Sheet) -> Iterator[Block]:
    whole, rank = sheet.result.polynomial, sheet.result.rank
    n, p = sheet.result.table.shape
    if whole is None or rank is None:
        yield sheet.paragraph("eigenvalues.by_svd")
        return
    yield sheet.paragraph("eigenvalues.polynomial", count=rank, most=min(n, p) - 1)
    yield Formula(rf"\det(\lambda I - S^\star) = {_power(p - rank)} \, P(\lambda)")
    if p <= LARGEST_BY_HAND:
        yield from _expansion(sheet)
    elif p > n:
        yield sheet.paragraph("eigenvalues.wide")
    values = list(sheet.result.eigenvalues)
    monic = (
        _coefficients([Fraction(c, whole[0]) for c in whole], values)
        if rank <= HIGHEST_DEGREE
        else None
    )
    if monic is None:
        yield sheet.paragraph("eigenvalues.long")
        return
    steps = [_in_lambda(monic)]
    # A quadratic is solved below, and its factors would give the answer first.
    if len(values) == rank > 2 and all(exact_form(x, IN_CELL) for x in values):
        factors = [(forms(x)[0].tex, len(list(same))) for x, same in groupby(values)]
        product = "".join(_power(m, rf"\left(\lambda - {x}\right)") for x, m in factors)
        steps.append(Term(product, Fraction(0)))
    yield chain(r"P(\lambda)", steps)
    if rank > 1 and max(map(abs, whole)) < 10**LONGEST_COEFFICIENT:
        yield from _in_whole_numbers(sheet, whole)


def _expansion(sheet: Sheet) -> Iterator[Block]:
    """By the trace and the principal minors. The determinant itself is 0."""
    matrix = sheet.result.centred_matrix.to_numpy()
    if len(matrix) == 2:
        yield sheet.paragraph("eigenvalues.expansion_two")
        yield Formula(
            r"(\lambda - S^\star_{1,1})(\lambda - S^\star_{2,2}) - S^\star_{1,2} S^\star_{2,1} "
            r"= \lambda^2 - \mathrm{tr}(S^\star) \, \lambda"
        )
        return
    yield sheet.paragraph("eigenvalues.expansion_three")
    yield Formula(
        r"\det(\lambda I - S^\star) = \lambda^3 - \mathrm{tr}(S^\star) \, \lambda^2 "
        r"+ (M_{1,2} + M_{1,3} + M_{2,3}) \, \lambda, \qquad "
        r"M_{j,l} = S^\star_{jj} S^\star_{ll} - S^\star_{jl} S^\star_{lj}"
    )
    minors = []
    for j, k in combinations(range(3), 2):
        (a, b), (c, d) = block = matrix[[j, k]][:, [j, k]]
        minors.append(a * d - b * c)
        yield worked(f"M_{{{j + 1},{k + 1}}}", partial(_determinant, block), minors[-1])
    yield worked("M_{1,2} + M_{1,3} + M_{2,3}", lambda put: total(map(put, minors)), sum(minors))


def _determinant(block: Any, put: Put) -> Term:
    (a, b), (c, d) = block
    return put(a) * put(d) - put(b) * put(c)


def _coefficients(exact: list[Fraction], roots: list[Any]) -> list[Term] | None:
    """Exact if they are short. Else with digits enough that the roots come out as printed."""
    short = [exact_form(c, IN_FORMULA) for c in exact]
    if all(short):
        return list(filter(None, short))
    for extra in range(LONGEST_COEFFICIENT):
        terms = [decimal(c, extra=extra) for c in exact]
        if len(set(roots)) == len(roots) and all(_has_root_near(terms, root) for root in roots):
            return terms
    return None


def _has_root_near(coefficients: list[Term], root: Any) -> bool:
    """Whether the polynomial changes sign among the numbers that round to the printed root."""
    printed = decimal(root, padded=True)
    digits, _, exponent = printed.tex.partition(r" \times 10^")
    half = Fraction(10) ** (int(exponent.strip("{}") or 0) - len(digits.partition(".")[2])) / 2
    low, high = (
        sum(c.value * x**power for power, c in enumerate(reversed(coefficients)))
        for x in (printed.value - half, printed.value + half)
    )
    return low * high < 0


def _in_whole_numbers(sheet: Sheet, whole: tuple[int, ...]) -> Iterator[Block]:
    if whole[0] > 1:
        yield sheet.paragraph("eigenvalues.whole")
        yield chain(rf"{whole[0]} \, P(\lambda)", [_in_lambda([forms(c)[0] for c in whole])])
    if len(whole) == 3 and whole[0] < 10**IN_FORMULA:
        a, b, c = (forms(abs(x))[0] for x in whole)
        discriminant = b.squared() - forms(4)[0] * a * c
        yield sheet.paragraph("eigenvalues.quadratic", b=b.tex, a=2 * whole[0])
        yield chain(r"\Delta", [discriminant, *forms(discriminant.value)])


def _power(exponent: int, base: str = r"\lambda") -> str:
    return "" if not exponent else base if exponent == 1 else f"{base}^{{{exponent}}}"


def _in_lambda(coefficients: Sequence[Term]) -> Term:
    """The polynomial with these coefficients, highest power first."""
    terms = []
    for exponent, c in zip(range(len(coefficients))[::-1], coefficients, strict=True):
        factor = c.tex[:-1] if exponent and c.tex in ("1", "-1") else c.tex
        terms.append(replace(c, tex=f"{factor} {_power(exponent)}".strip()))
    return total(terms)
