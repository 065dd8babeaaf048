"""How wide text is on a terminal or a page, and how to fit it there."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from rich.cells import cell_len, set_cell_size

from refca.output.document import Tabular, Words, spans

# On a page, widths are counted in digits. Labels that are wider than their cell wrap.
PAGE_WIDTH, NAME_WIDTH, TITLE_WIDTH = 92, 26, 14
PADDING = 2.5


def shortened(text: str, width: int) -> str:
    """The text cut in the middle to fit this width, for long labels often differ at one end."""
    if cell_len(text) <= width:
        return text
    tail = set_cell_size(text[::-1], (width - 1) // 2)[::-1]
    return set_cell_size(text, width // 2) + "…" + tail


def width(words: Words) -> float:
    """About how wide some words and formulas are on a page, counted in digits."""
    parts = spans(words)
    return sum(cell_len(part) if isinstance(part, str) else tex_width(part.tex) for part in parts)


def tex_width(tex: str) -> float:
    """About how wide a formula is once it is typeset: each piece becomes as many letters."""
    tex = re.sub(r"\\(left|right)|[ \n]", "", tex)
    tex = re.sub(r"\\(approx|times|cdots|quad|sum)|[=+-]", "xx", tex)
    tex = re.sub(r"\\sqrt\{([^{}]*)\}", r"xx\1", tex)
    tex = re.sub(r"[_^]\{([^{}]*)\}", r"\1", tex)
    fraction = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
    while fraction.search(tex):
        tex = fraction.sub(lambda parts: max(parts.groups(), key=len) + "x", tex)
    return len(re.sub(r"[{}^_]", "", re.sub(r"\\[a-zA-Z]+", "x", tex)))


def fitted(table: Tabular) -> Iterator[Tabular]:
    """The table, or as few even parts of it as fit the page."""
    names, *widths = (
        max(min(width(title), TITLE_WIDTH), *map(width, cells)) + PADDING
        for title, *cells in zip(*table.lines, strict=True)
    )
    room = PAGE_WIDTH - min(names, NAME_WIDTH)
    for count in range(1, len(widths) + 1):
        parts = np.array_split(np.arange(len(widths)), count)
        if all(np.take(widths, part).sum() <= room for part in parts):
            break
    for part in parts:
        lines = [[name, *(cells[k] for k in part)] for name, *cells in table.lines]
        yield replace(table, lines=lines)
