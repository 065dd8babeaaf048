"""A document as one file for pdflatex, XeLaTeX or LuaLaTeX, with the map drawn in it."""

import re
import unicodedata
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby, pairwise

from refca.language.phrasebook import Math, Text
from refca.output import plots
from refca.output.document import (
    Document,
    Facts,
    Formula,
    Heading,
    Lines,
    Map,
    Paragraph,
    Tabular,
    Words,
    spans,
)
from refca.output.widths import NAME_WIDTH, TITLE_WIDTH, width

_ESCAPES = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    **{char: f"{{{char}}}" for char in "[]*"},  # or a preceding \\ would read them as options
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "\u00a0": "~",
    "−": "$-$",
}
# pdflatex has no letters but these Latin ones. A word in any others is drawn from its outline.
_FOREIGN = "[^ -~\u00a0-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”„…€‰−]"
_RIGHT_TO_LEFT = "[\u0590-\u08ff]+"
_TO_DRAW = re.compile(f"({_RIGHT_TO_LEFT}(?: {_RIGHT_TO_LEFT})*|{_FOREIGN}{{1,16}})")


def write(document: Document) -> str:
    """The whole file. Each word that pdflatex has no letters for is first defined as a drawing."""
    from refca.output.writers.tikz import outline

    preamble = files(__package__).joinpath("preamble.tex").read_text(encoding="utf-8")
    body = "\n\n".join(_blocks(document))
    words = sorted(set(re.findall(r"\\drawn\{(.*?)\}", body)))
    outlines = "".join(f"\\defineword{{{word}}}{{{outline(word)}}}\n" for word in words)
    title = rf"\begin{{center}}\LARGE\bfseries {_text(document, document.title)}\end{{center}}"
    return f"{preamble}{outlines}\n\\begin{{document}}\n{title}\n\n{body}\n\n\\end{{document}}\n"


def escaped(text: str) -> str:
    """Users' text as LaTeX that prints it as typed, with no ligature."""

    def latin(part: str) -> str:
        part = re.sub(r"\S{30}(?=\S)", "\\g<0>\0", part).translate(str.maketrans(_ESCAPES))
        unligated = re.sub(r"([-,–‘’])(?=[-,‘’])", r"\1\\kern0pt", part)
        return unligated.replace("\0", r"\allowbreak{}")

    parts = _TO_DRAW.split(unicodedata.normalize("NFC", text))
    return "".join(rf"\drawn{{{part}}}" if k % 2 else latin(part) for k, part in enumerate(parts))


def _blocks(document: Document) -> Iterator[str]:
    from refca.output.writers.tikz import picture

    for before, block in pairwise([None, *document.blocks]):
        match block:
            case Heading(text):
                command = r"\section" if document.is_numbered else r"\section*"
                yield rf"{command}{{\boldmath {_text(document, text)}}}"
            case Paragraph(text):
                yield _text(document, text)
            case Lines(lines):
                yield "\\\\\n".join(_text(document, line) for line in lines)
            case Facts(facts):
                yield "\\\\\n".join(_text(document, f"{k}: {v}") for k, v in facts.items())
            case Formula():
                yield rf"\formula{{{document.localized(block.aligned())}}}"
            case Tabular():
                glue = r"\nopagebreak" if isinstance(before, Paragraph) else ""
                yield glue + _table(document, block)
            case Map(result, most, size):
                drawn = plots.figure(result, lang=document.say.lang, most_points=most, size=size)
                yield f"\\nopagebreak\\centred{{%\n{picture(drawn, escaped)}}}"


def _text(document: Document, words: Words) -> str:
    pieces = []
    for are_formulas, run in groupby(spans(words), lambda part: isinstance(part, Math)):
        if are_formulas:
            pieces += [
                f"${document.localized(part.tex)}$" for part in run if isinstance(part, Math)
            ]
        else:  # together, so that no ligature forms where two of them meet
            pieces.append(escaped("".join(map(str, run))))
    return "".join(pieces)


def _table(document: Document, table: Tabular) -> str:
    header, *body = (
        " & ".join(_cell(document, text, k == 0) for k, text in enumerate(line)) + r" \\"
        for line in table.lines
    )
    if table.has_foot:
        body.insert(-1, r"\midrule")
    stretch = 1.45 if r"\frac" in "".join(body) else 1.1
    lines = [
        rf"\centred{{\renewcommand{{\arraystretch}}{{{stretch}}}\small%",
        rf"\begin{{tabular}}{{l{'r' * (len(table.lines[0]) - 1)}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}}",
    ]
    return "\n".join(lines)


def _cell(document: Document, words: Words, is_name: bool) -> str:
    """A cell of a table. A long label is stacked in lines, and only a very long word is cut."""
    room = NAME_WIDTH if is_name else TITLE_WIDTH
    lines: list[Text] = [()]
    for part in spans(words):
        pieces = re.findall(rf"\S{{1,{NAME_WIDTH}}}|\s+", part) if isinstance(part, str) else [part]
        for piece in pieces:
            is_word = isinstance(piece, str) and len(piece.strip()) > 1
            if is_word and lines[-1] and width((*lines[-1], piece)) > room:
                lines.append(())
            lines[-1] += (piece,)
    written = r"\\ ".join(_text(document, line) for line in lines)
    return written if len(lines) == 1 else rf"\stacked{{{'l' if is_name else 'r'}}}{{{written}}}"
