"""Fonts for users' labels, in whatever script."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import rcParams
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font


def fonts_for(texts: Iterable[str]) -> tuple[list[str], set[str]]:
    """The font families that these texts need, and the characters that no installed font has."""
    families = list(rcParams["font.family"])
    lacking = _lacking(findfont(FontProperties()), set("".join(texts)) - {"\n"})
    for font in sorted(fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)):
        regular = (font.style, font.weight) == ("normal", 400) and "Last Resort" not in font.name
        if lacking and regular and (left := _lacking(font.fname, lacking)) != lacking:
            families.append(font.name)
            lacking = left
    return families, lacking


def as_typed(texts: Iterable[str]) -> dict[str, Any]:
    """The properties with which matplotlib draws these texts as typed, and not as formulas."""
    return {"parse_math": False, "usetex": False, "fontfamily": fonts_for(texts)[0]}


@contextmanager
def quiet_about_glyphs() -> Iterator[None]:
    """Silence matplotlib on missing characters, which in SVG a browser's fonts will draw."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _lacking(path: str, characters: set[str]) -> set[str]:
    font = get_font(path)
    return {char for char in characters if not font.get_char_index(ord(char))}
