"""`refca analyze`"""

from typing import Annotated, Literal

from typer import Option

from refca.cli.progress import working
from refca.cli.source import Source, takes_table


@takes_table
def analyze(
    source: Source,
    backend: Annotated[
        Literal["auto", "exact", "float"],
        Option(help="auto is exact where that takes about two seconds or less."),
    ] = "auto",
    digits: Annotated[
        int | None, Option(help="Prove this many digits, up to 10,000.  [default: 50]")
    ] = None,
    axes: Annotated[int | None, Option(help="Keep at most this many axes.")] = None,
    form: Annotated[
        Literal["text", "json", "csv"], Option("--format", help="json and csv hold every value.")
    ] = "text",
) -> None:
    """Analyse a table."""
    from refca.output.export import as_csv, as_json
    from refca.output.report import as_text

    with working("Analysing"):
        result = source.analyze(backend=backend, digits=digits, axes=axes)
        text = {"text": as_text, "json": as_json, "csv": as_csv}[form](result)
    print(text)
