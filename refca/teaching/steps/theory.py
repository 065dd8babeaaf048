"""Three ways to see the method: distributional equivalence, the SVD and canonical correlation."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from refca.output.document import Block, Formula
from refca.teaching.sheet import Sheet, Side, cells, tex
from refca.teaching.steps.table import example_cell, farthest_pair, for_cell, with_margins
from refca.teaching.terms import (
    Put,
    Term,
    chain,
    closed_root,
    forms,
    total,
    worked,
)

MOST_CELLS = 9  # of a sum that is written cell by cell


def equivalence(sheet: Sheet) -> Iterator[Block]:
    """One term of a distance, with its column whole and then cut in two."""
    rows, columns = sheet.rows, sheet.columns
    a, b = farthest_pair(rows)
    terms = rows.points.distance_terms_at(a, b).to_numpy()
    j = max(columns.shown, key=terms.__getitem__)

    def term(put: Put, parts: int) -> Term:
        def part(x: Any) -> Term:
            return put(x) if parts == 1 else put(sheet.fraction(x) / parts, is_amount=True)

        first, second = (part(rows.entry(i, j)) / put(rows.total(i)) for i in (a, b))
        return put(sheet.total) / part(columns.total(j)) * (first - second).squared()

    yield sheet.heading("equivalence")
    yield sheet.paragraph(
        "equivalence.text", first=rows.name(a), second=rows.name(b), column=columns.name(j)
    )
    yield worked("t", lambda put: term(put, 1), terms[j])
    yield sheet.paragraph("equivalence.halves")
    yield worked("t", lambda put: put(2) * term(put, 2), terms[j])
    yield sheet.paragraph("equivalence.conclusion")


def residual(sheet: Sheet, i: int, j: int) -> Any:
    term: Any = sheet.result.cells.chi2_terms.iat[i, j]
    return closed_root(term / sheet.result.total, sheet.result.cells.residuals.iat[i, j])


def svd(sheet: Sheet) -> Iterator[Block]:
    i, j = example_cell(sheet)
    yield sheet.heading("svd")
    yield sheet.paragraph("svd.text")
    yield Formula(
        r"z_{ij} = \frac{f_{ij} - f_{i\bullet} f_{\bullet j}}{\sqrt{f_{i\bullet} f_{\bullet j}}}, "
        r"\qquad Z = U \Sigma V^\top, \qquad U_k = D_n^{-1/2} v_k, \qquad V_k = D_p^{-1/2} u_k"
    )
    yield from sheet.crossed(sheet.pairs[0], "z_{ij}", lambda i, j: residual(sheet, i, j))
    for side, letter in (sheet.rows, "U"), (sheet.columns, "V"):
        columns = [
            [tex(f"{letter}_{k}"), *cells([_singular(side, i, k) for i in side.shown], 1)]
            for k in sheet.axes
        ]
        yield from sheet.grid(side, columns)
    if sheet.result.rank == len(sheet.axes):
        yield for_cell(sheet, i, j)
        yield worked(
            rf"z_{{{i + 1},{j + 1}}} = \sum_k \sqrt{{\lambda_k}} \, U_k({i + 1}) \, V_k({j + 1})",
            lambda put: total(
                put(sheet.singular_value(k))
                * put(_singular(sheet.rows, i, k))
                * put(_singular(sheet.columns, j, k))
                for k in sheet.axes
            ),
            residual(sheet, i, j),
        )


def _singular(side: Side, i: int, axis: int) -> Any:
    value = side.points.contribution_coordinates[axis].iloc[i]
    return closed_root(side.points.contributions[axis].iloc[i], value)


def subset_residuals(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("subset")
    yield sheet.paragraph("subset.text")
    yield from with_margins(sheet)
    yield Formula(
        r"e_{ij} = \frac{k_{i\bullet} \, k_{\bullet j}}{N}, "
        r"\qquad z_{ij} = \frac{k_{ij} - e_{ij}}{\sqrt{N e_{ij}}}"
    )
    yield from sheet.crossed(sheet.pairs[0], "z_{ij}", lambda i, j: residual(sheet, i, j))
    yield chain(r"\Phi^2 = \sum_{i,j} z_{ij}^2", forms(sheet.result.total_inertia))


def correlation(sheet: Sheet) -> Iterator[Block]:
    rows, columns, frequencies = sheet.rows, sheet.columns, sheet.result.cells.frequencies

    def by_cell(put: Put) -> Term:
        return total(
            put(frequencies.iat[i, j])
            * put(sheet.standard(rows, i, 1))
            * put(sheet.standard(columns, j, 1))
            for i, j in product(rows.shown, columns.shown)
        )

    def by_row(put: Put) -> Term:
        masses = rows.points.masses
        return rows.sum(
            lambda i: (
                put(masses.iloc[i]) * put(sheet.standard(rows, i, 1)) * put(rows.principal(i, 1))
            )
        )

    is_small = frequencies.size <= MOST_CELLS
    yield sheet.heading("correlation")
    yield sheet.paragraph("correlation.text")
    yield Formula(
        r"\rho = \sum_{i,j} f_{ij} \, x_i \, y_j"
        + ("" if is_small else r" = \sum_i f_{i\bullet} \, x_i \, \Phi_1(i)")
        + r", \qquad x = \Phi_1 / \sqrt{\lambda_1}, \qquad y = \Psi_1 / \sqrt{\lambda_1}"
    )
    yield worked(r"\rho", by_cell if is_small else by_row, sheet.singular_value(1))
    yield sheet.paragraph("correlation.conclusion")
