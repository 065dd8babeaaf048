"""`refca compare`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from refca.cli.options import Language, with_groups
from refca.cli.progress import working
from refca.cli.source import Source

OF_A_CLASS = ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods"


@with_groups
def compare(
    source: Source,
    figures: Annotated[
        Path,
        Argument(help="A JSON file; or a CSV file or a workbook, with a column for each student."),
    ],
    tolerance: Annotated[
        float,
        Option(metavar="X", help="Allow a further error of X, or of that share of a value over 1."),
    ] = 0,
    decimals: Annotated[
        int, Option(metavar="N", min=0, max=100, help="Ask for N decimals in a rounded figure.")
    ] = 0,
    form: Annotated[Literal["text", "csv", "json"], Option("--format")] = "text",
    lang: Language = "en",
) -> None:
    """Check printed figures, each to its own last digit, or mark those of a class."""
    from refca.marking import report
    from refca.marking.compare import compare
    from refca.marking.figures import ClassFile, FiguresFile
    from refca.output.writers import text

    is_class = figures.suffix.lower() in OF_A_CLASS
    file = ClassFile.read(figures) if is_class else FiguresFile.read(figures)
    source = source.with_supplementary(file.named)
    with working("Comparing"):
        comparisons = compare(source.analyze, file.papers, tolerance, decimals)
    if form != "text":
        print((report.as_csv if form == "csv" else report.as_json)(comparisons, lang))
    elif is_class:
        print(text.write(report.marks_report(comparisons, lang)))
    else:
        print(text.write(report.comparison_report(comparisons[0], lang)))
    raise Exit(0 if all(each.right == each.out_of for each in comparisons) else 1)
