"""`refca compare`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from refca.cli.options import Conventions, Language, with_groups
from refca.cli.progress import working
from refca.cli.source import Source


@with_groups
def compare(
    source: Source,
    figures: Annotated[
        Path,
        Argument(
            help="The figures to judge: a JSON file; or a CSV file or a workbook, "
            "with a column for each student."
        ),
    ],
    tolerance: Annotated[
        float,
        Option(
            metavar="X", help="Allow a further error of X, or of X times a value that exceeds 1."
        ),
    ] = 0,
    decimals: Annotated[
        int, Option(metavar="N", min=0, max=100, help="Ask for N decimals in a rounded figure.")
    ] = 0,
    convention: Conventions = None,
    form: Annotated[
        Literal["text", "csv", "json"], Option("--format", help="The format of the report.")
    ] = "text",
    lang: Language = "en",
) -> None:
    """Check printed figures against the true values.

    Each figure is judged to its own last digit.
    """
    from refca.marking.compare import compare
    from refca.marking.figures import read_figures

    file = read_figures(figures)
    source = source.with_supplementary(file.named)
    with working("Comparing"):
        result = source.analyze(backend="auto")
        comparison = compare(
            result,
            file,
            tolerance=tolerance,
            decimals=decimals,
            conventions=convention or (),
            lang=lang,
        )
    if form == "text":
        print(comparison)
    else:
        print(comparison.as_csv() if form == "csv" else comparison.as_json())
    raise Exit(0 if comparison.passed else 1)
