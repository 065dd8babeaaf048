"""Markdown with $…$ formulas, as GitHub, Jupyter and pandoc read it."""

import re
from collections.abc import Iterator
from itertools import count

import numpy as np
from rich.cells import cell_len

from refca.digits import fixed
from refca.language.phrasebook import Phrasebook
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
from refca.output.plots.points import View, scatter
from refca.output.plots.style import legend_name, name
from refca.results.quantities import POINTS

_NUMBER = re.compile(r"-?[\d.]+")

WIDTH, HEIGHT, MARGIN = 84, 27, 12
MOST_NAMES = 30
MARKS = "●▲○△"
CROWD = "*"
BACKGROUND = set(" ─│┼")


def write(document: Document) -> str:
    return "\n\n".join([f"# {_text(document, document.title)}", *_blocks(document)]) + "\n"


def escaped(text: str) -> str:
    r"""Users' text, with a backslash before each character that Markdown would read as markup.

    >>> print(escaped("<b> a|b 50%_$"))
    \<b\> a\|b 50%\_\$
    """
    return re.sub(r"[\\`*_\[\]<>|$&~^]", r"\\\g<0>", text)


def _blocks(document: Document) -> Iterator[str]:
    sections = count(1)
    for block in document.blocks:
        match block:
            case Heading(text):
                number = f"{next(sections)}. " if document.is_numbered else ""
                yield f"## {number}{_text(document, text)}"
            case Paragraph(text):
                yield _text(document, text)
            case Lines(lines):
                yield "\\\n".join(_text(document, line) for line in lines)
            case Facts(facts):
                yield "\n".join("- " + _text(document, f"{k}: {v}") for k, v in facts.items())
            case Formula():
                yield f"$$\n{document.localized(block.aligned())}\n$$"
            case Tabular():
                cells = [[_text(document, cell) for cell in line] for line in block.lines]
                yield _prose_table(cells) if block.is_prose else _table(cells)
            case Map():
                drawing = _text_map(block, document.say)
                fence = max(re.findall("`+", drawing + "``"), key=len) + "`"
                yield f"{fence}text\n{drawing}\n{fence}"


def _text(document: Document, words: Words) -> str:
    def formula(tex: str) -> str:
        is_number = _NUMBER.fullmatch(tex)
        return document.say.typeset(tex) if is_number else f"${document.localized(tex)}$"

    parts = spans(words)
    return "".join(escaped(part) if isinstance(part, str) else formula(part.tex) for part in parts)


def _prose_table(lines: list[list[str]]) -> str:
    header, *body = lines
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *body])


def _table(lines: list[list[str]]) -> str:
    """A table of figures, padded so that it can be read in a terminal too."""
    widths = [max(3, *map(cell_len, column)) for column in zip(*lines, strict=True)]
    rule = [":" + "-" * (widths[0] - 1), *("-" * (width - 1) + ":" for width in widths[1:])]

    def line(cells: list[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        figures = (gap + cell for gap, cell in zip(gaps[1:], cells[1:], strict=True))
        return f"| {' | '.join([cells[0] + gaps[0], *figures])} |"

    return "\n".join(map(line, [lines[0], rule, *lines[1:]]))


def _text_map(block: Map, say: Phrasebook) -> str:
    """The map drawn in characters, since Markdown has no portable way to hold a picture."""
    points = scatter(block.result, say, View(most_points=block.most_points))
    is_plane = len(points.captions) == 2
    x = np.append(points.coordinates[:, 0], 0)  # the origin comes last
    y = np.append(points.coordinates[:, -1], 0) * is_plane
    # A character is twice as high as it is wide.
    step = max(np.ptp(x) / (WIDTH - 2 * MARGIN), np.ptp(y) / (2 * HEIGHT))
    across = np.rint((x - (x.min() + x.max()) / 2) / step).astype(int) + WIDTH // 2
    levels = (y.max() - y) / (2 * step) if is_plane else np.append(points.parts % 2 * 6, 3)
    down = np.rint(levels).astype(int) + 2

    canvas = [[" "] * (WIDTH + 1) for _ in range(down.max() + 3)]
    for line in {down[-1]} if is_plane else set(down[:-1]):
        canvas[line] = ["─"] * (WIDTH + 1)
    for cells in canvas:
        cells[across[-1]] = "┼" if cells[0] == "─" else "│"
    for i, j, part in zip(down, across, points.parts, strict=False):
        canvas[i][j] = MARKS[part] if canvas[i][j] in BACKGROUND else CROWD

    sharing: dict[tuple[int, int], list[int]] = {}
    names = list(map(name, points.labels[:MOST_NAMES]))
    for k in range(len(names)):
        sharing.setdefault((down[k], across[k]), []).append(k)
    left_over, places = [], max(0, 1 - int(np.log10(step)))
    for (i, j), group in sharing.items():
        text = ", ".join(names[k] for k in group)
        if not _place_name(canvas, i, j, text):
            place = "; ".join(say.typeset(fixed(z, places)) for z in points.coordinates[group[0]])
            left_over.append(f"{canvas[i][j]} {text} ({place})")

    legend = [
        f"{MARKS[k]} {legend_name(say, block.result, POINTS[k])}" for k in np.unique(points.parts)
    ]
    if any(CROWD in cells for cells in canvas):
        legend.append(f"{CROWD} {say.plain('plot.crowd')}")
    arrows = [f"{arrow} {caption}" for arrow, caption in zip("→↑", points.captions, strict=False)]
    drawing = ["".join(cells).rstrip() for cells in canvas]
    heading = [points.title, "   ".join(legend), "   ".join(arrows), ""]
    return "\n".join([*heading, *drawing, *left_over])


def _place_name(canvas: list[list[str]], i: int, j: int, text: str) -> bool:
    """Put a name beside, above or below the mark at (i, j). Returns whether there was room."""
    size = cell_len(text)
    starts = j - size // 2, j, j - size + 1
    places = [(i, j + 2), (i, j - size - 1), *((i + k, start) for start in starts for k in (-1, 1))]
    for line, start in places:
        around = slice(start - 1, start + size + 1)
        if 1 <= start <= WIDTH - size and set(canvas[line][around]) <= BACKGROUND:
            canvas[line][around] = [f" {text} ", *[""] * (size + 1)]
            return True
    return False
