"""`explain`: the worked solution of a table."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from refca.analysis import analyze
from refca.errors import InputError, require_choice
from refca.output.document import Document
from refca.output.export import field
from refca.output.saving import write_file
from refca.output.writers import html, latex, markdown
from refca.results.quantities import AXES
from refca.results.result import Result
from refca.tables.labels import Labels
from refca.teaching.questions import answer_key, asked, question_sheet
from refca.teaching.sheet import Sheet
from refca.teaching.steps import chosen_sections, solution

FORMATS: dict[str, Callable[[Document], str]] = {
    ".md": markdown.write,
    ".markdown": markdown.write,
    ".tex": latex.write,
    ".html": html.write,
    ".htm": html.write,
}


@dataclass(frozen=True, repr=False)
class Handout:
    """A worked solution. Each of its forms is one text that needs no other file."""

    document: Document

    def markdown(self) -> str:
        return markdown.write(self.document)

    def latex(self) -> str:
        return latex.write(self.document)

    def html(self) -> str:
        return html.write(self.document)

    def save(self, path: str | PathLike[str]) -> None:
        """Write Markdown, LaTeX or HTML, by the extension of `path`."""
        suffix = Path(path).suffix.lower()
        require_choice("the extension of a handout", suffix, FORMATS)
        write_file(path, FORMATS[suffix](self.document))

    __repr__ = _repr_markdown_ = markdown


def explain(
    data: Any,
    lang: str = "en",
    *,
    sections: Labels | None = None,
    title: str | None = None,
    brief: bool = False,
    questions: bool = False,
) -> Handout:
    """The whole computation, step by step, for a `Result` or for any table that `analyze` takes.

    Args:
        data: a result, or what to analyse.
        lang: "en" or "fr".
        sections: the names of the only ones to write, or ranges such as "margins..test".
        title: in place of the usual one.
        brief: write only the answers to the questions.
        questions: write only the question sheet.

    Returns:
        A `Handout`, which a notebook displays, and which can be saved in three formats.
    """
    if brief and questions:
        raise InputError("a handout has the questions or their brief answers, not both")
    sheet = Sheet(data if isinstance(data, Result) else analyze(data, backend="auto"), lang)
    write = question_sheet if questions else answer_key if brief else solution
    usual = (
        "questions.title"
        if questions
        else "answers.title"
        if brief
        else f"opening.{sheet.result.method.name}_title"
    )
    blocks = list(write(sheet, chosen_sections(sheet, sections)))
    return Handout(Document(blocks, title or sheet.say.plain(usual), sheet.say, is_numbered=True))


def blank_figures(result: Result, sections: Labels | None = None, student: str = "student") -> str:
    """A CSV file with a line for each figure that the questions ask for, for `refca compare`."""
    sheet, lines = Sheet(result, "en"), [f"\ufeffquantity,row,column,{field(student)}"]
    for question in asked(sheet, chosen_sections(sheet, sections)):
        for path in question.paths:
            dimensions = result.method.by_path[path].dimensions
            labels = [
                sheet.axes if each == AXES else result.problem.labels[each] for each in dimensions
            ]
            for place in product(*labels):
                row, column = [*map(field, place), "", ""][:2]
                lines.append(f"{path},{row},{column},")
    return "\n".join(lines) + "\n"
