"""`refca explain`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from refca.cli.options import Language, Words, with_groups
from refca.cli.progress import working
from refca.cli.source import Source, show_notes
from refca.errors import InputError


@with_groups
def explain(
    source: Source,
    lang: Language = "en",
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write to this .md, .tex or .html file.")
    ] = None,
    sections: Annotated[
        Words,
        Option(metavar="A,B", help="Write only these sections, such as test,eigenvalues..map."),
    ] = None,
    title: Annotated[str | None, Option(help="A title to replace the usual one.")] = None,
    questions: Annotated[bool, Option("--questions", help="Write the question sheet.")] = False,
    brief: Annotated[
        bool, Option("--brief", help="Write the answer key to the question sheet.")
    ] = False,
    figures: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write the empty answer sheet, as .csv or .xlsx."),
    ] = None,
) -> None:
    """Write the worked solution of a table.

    The formats are Markdown, LaTeX and HTML.
    """
    from refca.marking.sheet import SUFFIXES
    from refca.output.saving import require_apart
    from refca.teaching import explain
    from refca.teaching.handout import save_answer_sheet

    if figures and figures.suffix.lower() not in SUFFIXES:
        raise InputError("--figures needs a file whose name ends in .csv or .xlsx")
    require_apart([output, figures], [source.table])
    with working("Working it out"):
        result = source.analyze(backend="auto")
        handout = explain(
            result, lang, sections=sections or None, title=title, brief=brief, questions=questions
        )
        if figures:  # first, so that the questions stay as they are if the sheet is refused
            save_answer_sheet(figures, result, lang, sections or None)
        if output:
            handout.save(output)
    if output:
        show_notes(result.notes, lang)
    else:
        print(handout.markdown(), end="")
