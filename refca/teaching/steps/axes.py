"""The eigenproblem: its matrices, its eigenvalues, and how many of them to keep."""

from collections.abc import Callable, Iterator
from typing import Any

from refca.output.choosing import advice, mean_eigenvalue, why_no_test
from refca.output.document import Block, Formula, Paragraph, Tabular
from refca.output.widths import fitted
from refca.teaching import surds
from refca.teaching.sheet import Sheet, Side, cells, largest, tex
from refca.teaching.steps.chi2 import p_value
from refca.teaching.steps.polynomial import polynomial
from refca.teaching.terms import (
    IN_FORMULA,
    chain,
    decimal,
    exact_form,
    forms,
    worked,
)

MOST_EIGENVALUES = 12


def matrices(sheet: Sheet) -> Iterator[Block]:
    result = sheet.result
    yield sheet.heading("matrices")
    yield sheet.paragraph("matrices.direct")
    yield Formula(
        r"S = F^\top D_n^{-1} F D_p^{-1}, "
        r"\qquad S_{jj'} = \sum_i \frac{k_{ij} \, k_{ij'}}{k_{i\bullet} \, k_{\bullet j'}}"
    )
    yield from _matrix(sheet, sheet.columns, sheet.rows, "S", lambda: result.direct_matrix)
    yield sheet.paragraph("matrices.dual")
    yield Formula(
        r"T = F D_p^{-1} F^\top D_n^{-1}, "
        r"\qquad T_{ii'} = \sum_j \frac{k_{ij} \, k_{i'j}}{k_{\bullet j} \, k_{i'\bullet}}"
    )
    yield from _matrix(sheet, sheet.rows, sheet.columns, "T", lambda: result.dual_matrix)
    yield sheet.paragraph("matrices.centred")
    yield Formula(r"S^\star_{jj'} = S_{jj'} - f_{\bullet j}")
    if not sheet.columns.is_whole:
        return
    direct, mass = result.direct_matrix.iat[0, 1], result.columns.masses.iloc[0]
    centred = result.centred_matrix
    scale = largest(centred.to_numpy().flat)
    yield worked(r"S^\star_{1,2}", lambda put: put(direct) - put(mass), centred.iat[0, 1], scale)
    yield from sheet.crossed((sheet.columns, sheet.columns), r"S^\star", centred)
    yield sheet.paragraph("matrices.trace")
    yield worked(
        r"\mathrm{tr}(S^\star)",
        lambda put: sheet.columns.sum(lambda j: put(centred.iat[j, j])),
        result.total_inertia,
    )


def _matrix(
    sheet: Sheet, side: Side, other: Side, letter: str, matrix: Callable[[], Any]
) -> Iterator[Block]:
    if not side.is_whole:
        yield sheet.paragraph("matrices.too_large", letter=letter, size=len(side.points))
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
    yield from sheet.crossed((side, side), letter, matrix())


def eigenvalues(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("eigenvalues")
    yield from polynomial(sheet)
    yield from list_of_eigenvalues(sheet)


def list_of_eigenvalues(sheet: Sheet) -> Iterator[Block]:
    result = sheet.result
    values = list(result.eigenvalues.iloc[:MOST_EIGENVALUES])
    if factors := result.minimal_polynomials:
        values = [surds.eigenvalue(x, factor) for x, factor in zip(values, factors, strict=False)]
    if closed := [(k, x) for k, x in enumerate(values, 1) if exact_form(x, IN_FORMULA + 2)]:
        yield sheet.paragraph("eigenvalues.closed")
        yield from (chain(rf"\lambda_{{{k}}}", forms(x, IN_FORMULA + 2)) for k, x in closed)
    if result.rank != 1:
        yield sheet.paragraph("eigenvalues.shares")
        yield worked(
            r"\frac{\lambda_1}{\Phi^2}",
            lambda put: put(result.eigenvalues[1]) / put(result.total_inertia),
            result.inertia_shares[1],
        )
    yield from table_of_eigenvalues(sheet)
    if result.rank != len(values):
        yield sheet.paragraph("eigenvalues.first", count=len(values))
    if result.blocks > 1:
        yield sheet.paragraph("eigenvalues.blocks", blocks=result.blocks, count=result.blocks - 1)
    for tie in result.ties:
        if tie.start < len(values) and (count := result.multiplicities.iloc[tie.start]) > 1:
            key = "eigenvalues.pair" if count == 2 else "eigenvalues.tie"
            yield sheet.paragraph(key, first=tie.start + 1, last=tie.start + count)


def table_of_eigenvalues(sheet: Sheet) -> Iterator[Block]:
    result = sheet.result
    axes = result.eigenvalues.index[:MOST_EIGENVALUES]
    # Float64 knows a small eigenvalue only to the places of the largest one.
    scale = None if result.digits else result.eigenvalues[1]
    columns = [
        [sheet.say("common.axis"), *((str(k),) for k in axes)],
        [tex(r"\lambda_k"), *(cells([result.eigenvalues[k]], scale)[0] for k in axes)],
        [tex(r"\sqrt{\lambda_k}"), *cells([sheet.singular_value(k) for k in axes])],
        [sheet.say("common.share"), *((sheet.percent(result.inertia_shares[k]),) for k in axes)],
        [
            sheet.say("eigenvalues.cumulative"),
            *((sheet.percent(result.cumulative_shares[k]),) for k in axes),
        ],
    ]
    yield from fitted(Tabular.of_columns(columns))


def how_many(sheet: Sheet) -> Iterator[Block]:
    result, (n, p) = sheet.result, sheet.result.problem.shape
    mean = mean_eigenvalue(result)
    yield sheet.heading("choosing")
    yield sheet.paragraph("choosing.mean", count=result.problem.most_axes)
    yield worked(
        r"\bar\lambda", lambda put: put(result.total_inertia) / put(result.problem.most_axes), mean
    )
    if not why_no_test(result):
        axes = result.eigenvalues.index[:MOST_EIGENVALUES]
        remaining = [
            result.chi2,
            *(result.chi2 * (1 - result.cumulative_shares[k]) for k in axes[:-1]),
        ]
        yield sheet.paragraph("choosing.test")
        yield Formula(r"\chi^2_k = N \, (\lambda_k + \lambda_{k+1} + \cdots)")
        columns = [
            [sheet.say("common.axis"), *((str(k),) for k in axes)],
            [tex(r"\chi^2_k"), *cells(remaining)],
            [tex("(n - k)(p - k)"), *cells([(n - k) * (p - k) for k in axes])],
            [
                sheet.say("report.p_value"),
                *(tex(p_value(result.axis_p_values[k]).removeprefix(r"\approx ")) for k in axes),
            ],
            [
                sheet.say("eigenvalues.cumulative"),
                *((sheet.percent(result.cumulative_shares[k]),) for k in axes),
            ],
        ]
        yield from fitted(Tabular.of_columns(columns))
    yield Paragraph(advice(result, sheet.say, tex(decimal(mean).tex)))
