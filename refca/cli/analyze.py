"""`refca analyze`"""

import sys
from itertools import chain
from typing import Annotated, Literal

from typer import Option

from refca.cli.options import Digits, Language, with_groups
from refca.cli.progress import working
from refca.cli.source import Source


@with_groups
def analyze(
    source: Source,
    backend: Annotated[
        Literal["auto", "exact", "float"],
        Option(
            help="The arithmetic to use. auto is exact if that takes about two seconds or less."
        ),
    ] = "auto",
    digits: Digits = None,
    axes: Annotated[int | None, Option(help="Keep at most this many axes.")] = None,
    form: Annotated[
        Literal["text", "json", "csv"],
        Option("--format", help="The format of the output. json and csv hold every value."),
    ] = "text",
    lang: Language = "en",
) -> None:
    """Analyse a table."""
    from refca.output.export import as_csv, as_json
    from refca.output.report import report
    from refca.output.writers import text

    with working("Analysing"):
        result = source.analyze(backend=backend, digits=digits, axes=axes)
        if form == "text":
            pieces = iter([text.write(report(result, lang)), "\n"])
        else:
            pieces = as_json(result, lang) if form == "json" else as_csv(result, lang)
        first = next(pieces)  # the values are all worked out before the first piece comes
    sys.stdout.writelines(chain([first], pieces))
