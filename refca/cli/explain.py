"""`refca explain`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from refca.cli.progress import working
from refca.cli.source import Source, takes_table


@takes_table
def explain(
    source: Source,
    lang: Annotated[Literal["en", "fr"], Option(help="English or French.")] = "en",
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .md, .tex or .html file, in place of stdout.")
    ] = None,
) -> None:
    """Write the worked solution of a table, in Markdown, LaTeX or HTML."""
    from refca.teaching import explain

    with working("Working it out"):
        handout = explain(source.analyze(backend="auto"), lang)
        if output:
            handout.save(output)
            return
    print(handout.markdown(), end="")
