"""`refca compare`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from refca.cli.options import with_groups
from refca.cli.progress import working
from refca.cli.source import Source


@with_groups
def compare(
    source: Source, figures: Annotated[Path, Argument(help="A JSON file of printed figures.")]
) -> None:
    """Check printed figures, each to its own last digit."""
    from refca.output.writers import text
    from refca.printed.compare import compare
    from refca.printed.figures import named, read_figures
    from refca.printed.report import comparison_report

    printed = read_figures(figures)
    rows = source.supplementary_row or named(printed, "supplementary_rows")
    source = replace(source, supplementary_row=rows)
    if not source.multiple:  # there, --supplementary-variable names them
        columns = source.supplementary_column or named(printed, "supplementary_columns")
        source = replace(source, supplementary_column=columns)
    with working("Comparing"):
        comparison = compare(source.analyze, printed)
    print(text.write(comparison_report(comparison)))
    raise Exit(1 if comparison.mistakes else 0)
