"""Three ways to see the method: distributional equivalence, the SVD and canonical correlation."""

from collections.abc import Iterator
from itertools import product

from refca.output.document import Block, Formula
from refca.teaching.example import Side, WorkedExample, cells, tex
from refca.teaching.steps.table import example_cell, farthest_pair, for_cell, with_margins
from refca.teaching.terms import (
    Printable,
    Substitution,
    Term,
    chain,
    closed_root,
    forms,
    total,
    worked,
)

MOST_CELLS = 9  # of a sum that is written cell by cell


def equivalence(example: WorkedExample) -> Iterator[Block]:
    """One term of a distance, with its column whole and then cut in two."""
    rows, columns = example.rows, example.columns
    a, b = farthest_pair(rows)
    terms = rows.points.distance_terms_at(a, b).to_numpy()
    j = max(columns.shown, key=terms.__getitem__)

    def term(put: Substitution, parts: int) -> Term:
        def part(x: Printable) -> Term:
            return put(x) if parts == 1 else put(example.fraction(x) / parts, is_amount=True)

        first, second = (part(rows.entry(i, j)) / put(rows.total(i)) for i in (a, b))
        return put(example.total) / part(columns.total(j)) * (first - second).squared()

    yield example.heading("equivalence")
    yield example.paragraph(
        "equivalence.text", first=rows.name(a), second=rows.name(b), column=columns.name(j)
    )
    yield worked("t", lambda put: term(put, 1), terms[j])
    yield example.paragraph("equivalence.halves")
    yield worked("t", lambda put: put(2) * term(put, 2), terms[j])
    yield example.paragraph("equivalence.conclusion")


def residual(example: WorkedExample, i: int, j: int) -> Printable:
    """The standardized residual of a cell, in closed form if it has a short one."""
    term = example.result.cells.chi2_terms.to_numpy()[i, j]
    return closed_root(term / example.result.total, example.result.cells.residuals.iat[i, j])


def svd(example: WorkedExample) -> Iterator[Block]:
    i, j = example_cell(example)
    yield example.heading("svd")
    yield example.paragraph("svd.text")
    yield Formula(
        r"z_{ij} = \frac{f_{ij} - f_{i\bullet} f_{\bullet j}}{\sqrt{f_{i\bullet} f_{\bullet j}}}, "
        r"\qquad Z = U \Sigma V^\top, \qquad U_k = D_n^{-1/2} v_k, \qquad V_k = D_p^{-1/2} u_k"
    )
    yield from example.crossed(example.pairs[0], "z_{ij}", lambda i, j: residual(example, i, j))
    for side, letter in (example.rows, "U"), (example.columns, "V"):
        columns = [
            [tex(f"{letter}_{k}"), *cells([_singular_vector(side, i, k) for i in side.shown], 1)]
            for k in example.axes
        ]
        yield from example.grid(side, columns)
    if example.result.rank == len(example.axes):
        yield for_cell(example, i, j)
        yield worked(
            rf"z_{{{i + 1},{j + 1}}} = \sum_k \sqrt{{\lambda_k}} \, U_k({i + 1}) \, V_k({j + 1})",
            lambda put: total(
                put(example.singular_value(k))
                * put(_singular_vector(example.rows, i, k))
                * put(_singular_vector(example.columns, j, k))
                for k in example.axes
            ),
            residual(example, i, j),
        )


def _singular_vector(side: Side, i: int, axis: int) -> Printable:
    """One entry of a singular vector of the residuals: of U for rows, of V for columns."""
    value = side.points.contribution_coordinates[axis].iloc[i]
    return closed_root(side.points.contributions[axis].iloc[i], value)


def subset_residuals(example: WorkedExample) -> Iterator[Block]:
    yield example.heading("subset")
    yield example.paragraph("subset.text")
    yield from with_margins(example)
    yield Formula(
        r"e_{ij} = \frac{k_{i\bullet} \, k_{\bullet j}}{N}, "
        r"\qquad z_{ij} = \frac{k_{ij} - e_{ij}}{\sqrt{N e_{ij}}}"
    )
    yield from example.crossed(example.pairs[0], "z_{ij}", lambda i, j: residual(example, i, j))
    yield chain(r"\Phi^2 = \sum_{i,j} z_{ij}^2", forms(example.result.total_inertia))


def correlation(example: WorkedExample) -> Iterator[Block]:
    rows, columns, frequencies = example.rows, example.columns, example.result.cells.frequencies

    def by_cell(put: Substitution) -> Term:
        return total(
            put(frequencies.iat[i, j])
            * put(example.standard(rows, i, 1))
            * put(example.standard(columns, j, 1))
            for i, j in product(rows.shown, columns.shown)
        )

    def by_row(put: Substitution) -> Term:
        masses = rows.points.masses
        return rows.sum(
            lambda i: (
                put(masses.iloc[i]) * put(example.standard(rows, i, 1)) * put(rows.principal(i, 1))
            )
        )

    is_small = frequencies.size <= MOST_CELLS
    yield example.heading("correlation")
    yield example.paragraph("correlation.text")
    yield Formula(
        r"\rho = \sum_{i,j} f_{ij} \, x_i \, y_j"
        + ("" if is_small else r" = \sum_i f_{i\bullet} \, x_i \, \Phi_1(i)")
        + r", \qquad x = \Phi_1 / \sqrt{\lambda_1}, \qquad y = \Psi_1 / \sqrt{\lambda_1}"
    )
    yield worked(r"\rho", by_cell if is_small else by_row, example.singular_value(1))
    yield example.paragraph("correlation.conclusion")
