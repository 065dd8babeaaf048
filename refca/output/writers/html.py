"""A document as one HTML page with no network and no script: MathML formulas, and an SVG map."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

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

# Corrections that make MathML look as TeX does: a close minus, upright capitals, a full-size prime.
_CORRECTIONS = {
    "(&#x0(?:0028|003D|2248);</mo>|<mspace[^>]*>)<mo>&#x02212;": r'\1<mo form="prefix">−',
    "<mi>(&#x003(?:94|A6|A8);)": r'<mi mathvariant="normal">\1',
    r"<msup>(<mi>\w</mi>)<mi>&#x02032;</mi></msup>": r"<mrow>\1<mi>′</mi></mrow>",
    "<mi>&#x000B1;</mi>": "<mo>±</mo>",
}


def write(document: Document) -> str:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    title = _text(document, document.title)
    lines = [
        "<!DOCTYPE html>",
        f'<html lang="{document.say.lang}">',
        '<head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>\n{style}</style></head>",
        '<body class="numbered">' if document.is_numbered else "<body>",
        f"<h1>{title}</h1>",
        *_blocks(document),
        "</body></html>\n",
    ]
    return "\n".join(lines)


def write_for_notebook(document: Document) -> str:
    """The document as a fragment of HTML, in which a notebook will not typeset $…$."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(_blocks(document))}</div>'


def _blocks(document: Document) -> Iterator[str]:
    for block in document.blocks:
        match block:
            case Heading(text):
                yield f"<h2>{_text(document, text)}</h2>"
            case Paragraph(text):
                yield f"<p>{_text(document, text)}</p>"
            case Lines(lines):
                text = "\n".join(_text(document, line) for line in lines)
                yield f'<p style="white-space: pre-wrap; overflow-wrap: anywhere">{text}</p>'
            case Facts(facts):
                yield f"<table>{''.join(_line(document, fact) for fact in facts.items())}</table>"
            case Formula(left, lines):
                # A CSS grid aligns the lines, for browsers differ on MathML's own tables.
                parts = [left, *(f"{{}} {line}" for line in lines)]
                typeset = "".join(_math(document, part, display=True) for part in parts)
                yield f'<div class="formula">{typeset}</div>'
            case Tabular():
                yield _table(document, block)
            case Map(result, most, width):
                drawn = plots.figure(result, lang=document.say.lang, most_points=most, size=width)
                svg = plots.encoded(drawn, ".svg").decode()
                yield f"<figure>{svg[svg.index('<svg') :]}</figure>"


def _math(document: Document, tex: str, display: bool = False) -> str:
    from latex2mathml.converter import convert

    mathml = convert(tex, display="block")
    for pattern, replacement in _CORRECTIONS.items():
        mathml = re.sub(pattern, replacement, mathml)
    mathml = re.sub(r"<mn>[\d.]+", lambda number: document.say.decimal(number[0]), mathml)
    return re.sub("^<math.*?>", '<math displaystyle="true">' if display else "<math>", mathml)


def _text(document: Document, words: Words) -> str:
    return "".join(
        escape(part) if isinstance(part, str) else _math(document, part.tex)
        for part in spans(words)
    )


def _line(document: Document, cells: Sequence[Words], tag: str = "td") -> str:
    name, *others = (_text(document, cell) for cell in cells)
    return f"<tr><th>{name}</th>{''.join(f'<{tag}>{other}</{tag}>' for other in others)}</tr>\n"


def _table(document: Document, table: Tabular) -> str:
    header, *body = table.lines
    foot = f"<tfoot>{_line(document, body.pop())}</tfoot>" if table.has_foot else ""
    lines = "".join(_line(document, line) for line in body)
    parts = f"<thead>{_line(document, header, 'th')}</thead><tbody>{lines}</tbody>{foot}"
    return f'<div class="{"grid prose" if table.is_prose else "grid"}"><table>{parts}</table></div>'
