"""The steps that are a subset's own."""

from collections.abc import Iterator

from refca.output.document import Block, Formula
from refca.teaching.sheet import Sheet
from refca.teaching.steps.axes import list_of_eigenvalues
from refca.teaching.steps.points import principal
from refca.teaching.steps.table import with_margins
from refca.teaching.steps.theory import residual
from refca.teaching.terms import chain, forms


def residuals(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("subset")
    yield sheet.paragraph("subset.text")
    yield from with_margins(sheet)
    yield Formula(
        r"e_{ij} = \frac{k_{i\bullet} \, k_{\bullet j}}{N}, "
        r"\qquad z_{ij} = \frac{k_{ij} - e_{ij}}{\sqrt{N e_{ij}}}"
    )
    yield from sheet.crossed(sheet.pairs[0], "z_{ij}", lambda i, j: residual(sheet, i, j))
    yield chain(r"\Phi^2 = \sum_{i,j} z_{ij}^2", forms(sheet.result.total_inertia))


def eigenvalues(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("eigenvalues")
    yield sheet.paragraph("subset.eigenvalues")
    yield from list_of_eigenvalues(sheet)


def coordinates(sheet: Sheet) -> Iterator[Block]:
    yield sheet.heading("coordinates")
    yield Formula(
        r"\Phi_k(i) = \sqrt{\lambda_k / f_{i\bullet}} \; U_k(i), "
        r"\qquad \Psi_k(j) = \sqrt{\lambda_k / f_{\bullet j}} \; V_k(j)"
    )
    for side in sheet.rows, sheet.columns:
        yield from sheet.grid(side, principal(sheet, side))
