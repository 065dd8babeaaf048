"""The eigenproblem: its matrices, its polynomial, its eigenvalues, and how many of them to keep."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, groupby

import pandas as pd

from refca.digits import Numeric
from refca.output.choosing import advice, threshold, why_no_test
from refca.output.document import Block, Formula, Paragraph, Tabular
from refca.output.widths import fitted
from refca.tables.entries import Array
from refca.teaching.example import Side, WorkedExample, cells, largest, tex
from refca.teaching.steps.chi2 import p_value
from refca.teaching.terms import (
    IN_CELL,
    IN_FORMULA,
    Substitution,
    Term,
    chain,
    closed_eigenvalue,
    decimal,
    exact_form,
    forms,
    total,
    worked,
)

MOST_EIGENVALUES = 12

HIGHEST_DEGREE = 6  # of a polynomial that is written out
LONGEST_COEFFICIENT = 10  # digits, which is as many as a calculator takes
LARGEST_BY_HAND = 3  # the order of a matrix whose determinant is expanded


def matrices(example: WorkedExample) -> Iterator[Block]:
    result = example.result
    yield example.heading("matrices")
    yield example.paragraph("matrices.direct")
    yield Formula(
        r"S = F^\top D_n^{-1} F D_p^{-1}, "
        r"\qquad S_{jj'} = \sum_i \frac{k_{ij} \, k_{ij'}}{k_{i\bullet} \, k_{\bullet j'}}"
    )
    yield from _matrix(example, example.columns, example.rows, "S", lambda: result.direct_matrix)
    yield example.paragraph("matrices.dual")
    yield Formula(
        r"T = F D_p^{-1} F^\top D_n^{-1}, "
        r"\qquad T_{ii'} = \sum_j \frac{k_{ij} \, k_{i'j}}{k_{\bullet j} \, k_{i'\bullet}}"
    )
    yield from _matrix(example, example.rows, example.columns, "T", lambda: result.dual_matrix)
    yield example.paragraph("matrices.centred")
    yield Formula(r"S^\star_{jj'} = S_{jj'} - f_{\bullet j}")
    if not example.columns.is_whole:
        return
    direct, mass = result.direct_matrix.iat[0, 1], result.columns.masses.iloc[0]
    centred = result.centred_matrix
    scale = largest(centred.to_numpy().flat)
    yield worked(r"S^\star_{1,2}", lambda put: put(direct) - put(mass), centred.iat[0, 1], scale)
    yield from example.crossed((example.columns, example.columns), r"S^\star", centred)
    yield example.paragraph("matrices.trace")
    yield worked(
        r"\mathrm{tr}(S^\star)",
        lambda put: example.columns.sum(lambda j: put(centred.iat[j, j])),
        result.total_inertia,
    )


def _matrix(
    example: WorkedExample, side: Side, other: Side, letter: str, matrix: Callable[[], pd.DataFrame]
) -> Iterator[Block]:
    """The matrix S or T: one entry worked out, and then all. A large one is never computed."""
    if not side.is_whole:
        yield example.paragraph("matrices.too_large", letter=letter, size=len(side.points))
        return
    yield worked(
        f"{letter}_{{1,2}}",
        lambda put: other.sum(
            lambda i: (
                (put(other.entry(i, 0)) * put(other.entry(i, 1)))
                / (put(other.total(i)) * put(side.total(1)))
            )
        ),
        matrix().iat[0, 1],
    )
    yield from example.crossed((side, side), letter, matrix())


def eigenvalues(example: WorkedExample) -> Iterator[Block]:
    yield example.heading("eigenvalues")
    yield from _polynomial(example)
    yield from list_of_eigenvalues(example)


def subset_eigenvalues(example: WorkedExample) -> Iterator[Block]:
    yield example.heading("eigenvalues")
    yield example.paragraph("subset.eigenvalues")
    yield from list_of_eigenvalues(example)


def list_of_eigenvalues(example: WorkedExample) -> Iterator[Block]:
    """The closed forms and the table of the eigenvalues, with remarks on blocks and ties."""
    result = example.result
    values = list(result.eigenvalues.iloc[:MOST_EIGENVALUES])
    if factors := result.minimal_polynomials:
        values = [closed_eigenvalue(x, factor) for x, factor in zip(values, factors, strict=False)]
    if closed := [(k, x) for k, x in enumerate(values, 1) if exact_form(x, IN_FORMULA + 2)]:
        yield example.paragraph("eigenvalues.closed")
        yield from (chain(rf"\lambda_{{{k}}}", forms(x, IN_FORMULA + 2)) for k, x in closed)
    if result.rank != 1:
        yield example.paragraph("eigenvalues.shares")
        yield worked(
            r"\frac{\lambda_1}{\Phi^2}",
            lambda put: put(result.eigenvalues[1]) / put(result.total_inertia),
            result.inertia_shares[1],
        )
    yield from table_of_eigenvalues(example)
    if result.rank != len(values):
        yield example.paragraph("eigenvalues.first", count=len(values))
    if result.blocks > 1:
        yield example.paragraph("eigenvalues.blocks", blocks=result.blocks, count=result.blocks - 1)
    for tie in result.ties:
        if tie.start < len(values) and (count := result.multiplicities.iloc[tie.start]) > 1:
            key = "eigenvalues.pair" if count == 2 else "eigenvalues.tie"
            yield example.paragraph(key, first=tie.start + 1, last=tie.start + count)


def table_of_eigenvalues(example: WorkedExample) -> Iterator[Block]:
    result = example.result
    axes = result.eigenvalues.index[:MOST_EIGENVALUES]
    # Float64 knows a small eigenvalue only to the places of the largest one.
    scale = None if result.digits else result.eigenvalues[1]
    columns = [
        [example.say("common.axis"), *((str(k),) for k in axes)],
        [tex(r"\lambda_k"), *(cells([result.eigenvalues[k]], scale)[0] for k in axes)],
        [tex(r"\sqrt{\lambda_k}"), *cells([example.singular_value(k) for k in axes])],
        [
            example.say("common.share"),
            *((example.percent(result.inertia_shares[k]),) for k in axes),
        ],
        [
            example.say("eigenvalues.cumulative"),
            *((example.percent(result.cumulative_shares[k]),) for k in axes),
        ],
    ]
    yield from fitted(Tabular.of_columns(columns))


def how_many(example: WorkedExample) -> Iterator[Block]:
    """The section on how many axes to keep: the mean eigenvalue, and Malinvaud's test."""
    result, (n, p) = example.result, example.result.problem.shape
    mean = threshold(result)
    yield example.heading("choosing")
    yield example.paragraph("choosing.mean", count=result.problem.most_axes)
    yield worked(
        r"\bar\lambda", lambda put: put(result.total_inertia) / put(result.problem.most_axes), mean
    )
    if not why_no_test(result):
        axes = result.eigenvalues.index[:MOST_EIGENVALUES]
        remaining = [
            result.chi2,
            *(result.chi2 * (1 - result.cumulative_shares[k]) for k in axes[:-1]),
        ]
        yield example.paragraph("choosing.test")
        yield Formula(r"\chi^2_k = N \, (\lambda_k + \lambda_{k+1} + \cdots)")
        columns = [
            [example.say("common.axis"), *((str(k),) for k in axes)],
            [tex(r"\chi^2_k"), *cells(remaining)],
            [tex("(n - k)(p - k)"), *cells([(n - k) * (p - k) for k in axes])],
            [
                example.say("report.p_value"),
                *(tex(p_value(result.axis_p_values[k]).removeprefix(r"\approx ")) for k in axes),
            ],
            [
                example.say("eigenvalues.cumulative"),
                *((example.percent(result.cumulative_shares[k]),) for k in axes),
            ],
        ]
        yield from fitted(Tabular.of_columns(columns))
    yield Paragraph(advice(result, example.say, tex(decimal(mean).tex)))


def _polynomial(example: WorkedExample) -> Iterator[Block]:
    """The characteristic polynomial: expanded, written out, and solved if it is a quadratic."""
    whole, rank = example.result.polynomial, example.result.rank
    n, p = example.result.table.shape
    if whole is None or rank is None:
        yield example.paragraph("eigenvalues.by_svd")
        return
    yield example.paragraph("eigenvalues.polynomial", count=rank, most=min(n, p) - 1)
    yield Formula(rf"\det(\lambda I - S^\star) = {_power(p - rank)} \, P(\lambda)")
    if p <= LARGEST_BY_HAND:
        yield from _expansion(example)
    elif p > n:
        yield example.paragraph("eigenvalues.wide")
    values = list(example.result.eigenvalues)
    monic = (
        _coefficients([Fraction(c, whole[0]) for c in whole], values)
        if rank <= HIGHEST_DEGREE
        else None
    )
    if monic is None:
        yield example.paragraph("eigenvalues.long")
        return
    steps = [_in_lambda(monic)]
    # A quadratic is solved below, and its factors would give the answer first.
    if len(values) == rank > 2 and all(exact_form(x, IN_CELL) for x in values):
        factors = [(forms(x)[0].tex, len(list(same))) for x, same in groupby(values)]
        product = "".join(_power(m, rf"\left(\lambda - {x}\right)") for x, m in factors)
        steps.append(Term(product, Fraction(0)))
    yield chain(r"P(\lambda)", steps)
    if rank > 1 and max(map(abs, whole)) < 10**LONGEST_COEFFICIENT:
        yield from _in_whole_numbers(example, whole)


def _expansion(example: WorkedExample) -> Iterator[Block]:
    """Expand det(λI − S*) by the trace and the principal minors of S*, whose determinant is 0."""
    matrix = example.result.centred_matrix.to_numpy()
    if len(matrix) == 2:
        yield example.paragraph("eigenvalues.expansion_two")
        yield Formula(
            r"(\lambda - S^\star_{1,1})(\lambda - S^\star_{2,2}) - S^\star_{1,2} S^\star_{2,1} "
            r"= \lambda^2 - \mathrm{tr}(S^\star) \, \lambda"
        )
        return
    yield example.paragraph("eigenvalues.expansion_three")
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


def _determinant(block: Array, put: Substitution) -> Term:
    (a, b), (c, d) = block
    return put(a) * put(d) - put(b) * put(c)


def _coefficients(exact: list[Fraction], roots: list[Numeric]) -> list[Term] | None:
    """The coefficients as printed: exact if short, else with digits enough to give the roots.

    None if no decimals of a useful length give them.
    """
    short = [exact_form(c, IN_FORMULA) for c in exact]
    if all(short):
        return list(filter(None, short))
    for extra in range(LONGEST_COEFFICIENT):
        terms = [decimal(c, extra=extra) for c in exact]
        if len(set(roots)) == len(roots) and all(_has_root_near(terms, root) for root in roots):
            return terms
    return None


def _has_root_near(coefficients: list[Term], root: Numeric) -> bool:
    """Whether the polynomial changes sign among the numbers that round to the printed root."""
    printed = decimal(root, padded=True)
    digits, _, exponent = printed.tex.partition(r" \times 10^")
    half = Fraction(10) ** (int(exponent.strip("{}") or 0) - len(digits.partition(".")[2])) / 2
    low, high = (
        sum(c.value * x**power for power, c in enumerate(reversed(coefficients)))
        for x in (printed.value - half, printed.value + half)
    )
    return low * high < 0


def _in_whole_numbers(example: WorkedExample, whole: tuple[int, ...]) -> Iterator[Block]:
    """The polynomial with whole coefficients, and the discriminant of a quadratic."""
    if whole[0] > 1:
        yield example.paragraph("eigenvalues.whole")
        yield chain(rf"{whole[0]} \, P(\lambda)", [_in_lambda([forms(c)[0] for c in whole])])
    if len(whole) == 3 and whole[0] < 10**IN_FORMULA:
        a, b, c = (forms(abs(x))[0] for x in whole)
        discriminant = b.squared() - forms(4)[0] * a * c
        yield example.paragraph("eigenvalues.quadratic", b=b.tex, a=2 * whole[0])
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
