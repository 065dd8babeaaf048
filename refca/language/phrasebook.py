"""The phrases of one language. In a phrase, $…$ is TeX and @name is filled in.

A phrase may have two forms, `one` and `other`. Its @count then chooses between them.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from numbers import Integral
from typing import Any

from refca.digits import Numeric, percent
from refca.errors import require_choice

LANGUAGES = "en", "fr"
MOST_LISTED = 5

_FIELD = re.compile(r"@([a-z_]+)")


@dataclass(frozen=True)
class Math:
    """A formula within a text."""

    tex: str


# Words and formulas in turn. Users' labels are only ever words, and never mathematics.
Text = tuple[str | Math, ...]


@cache
def _phrases(lang: str) -> dict[str, Any]:
    return tomllib.loads(files("refca.language").joinpath(f"{lang}.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Phrasebook:
    """The phrases of one language. Called with a key such as "report.rank", it gives a `Text`."""

    lang: str = "en"

    def __post_init__(self) -> None:
        require_choice("lang", self.lang, LANGUAGES)

    def __call__(self, key: str, /, **values: object) -> Text:
        section, name = key.split(".")
        phrase = _phrases(self.lang)[section][name]
        if isinstance(phrase, dict):
            phrase = phrase["one" if values["count"] == 1 else "other"]
        if isinstance(count := values.get("count"), Integral):
            values["count"] = self.whole(int(count))
        return tuple(self._spans(" ".join(phrase.split()), values))

    def plain(self, key: str, /, **values: object) -> str:
        """A phrase that has no formula, as a string."""
        return "".join(map(str, self(key, **values)))

    def cause(self, english: str) -> str:
        """Translate a likely cause or an invariant, whose English stands beside its formula."""
        words = english if self.lang == "en" else _phrases(f"causes.{self.lang}")[english]
        return "".join(map(str, self._filled(words, {})))

    def _spans(self, phrase: str, values: dict[str, object]) -> Iterator[str | Math]:
        """The words and the formulas of a phrase in turn, with its fields filled in."""
        # Splitting leaves what lay between the delimiters at the odd positions.
        for position, part in enumerate(phrase.split("$")):
            if position % 2:
                yield Math(_FIELD.sub(lambda field: str(values[field[1]]), part))
            else:
                yield from self._filled(part, values)

    def _filled(self, words: str, values: dict[str, object]) -> Iterator[str | Math]:
        """Words that have no formula, with their fields filled in. A value may be a `Text`."""
        if self.lang == "fr":  # French keeps a space before these signs, and never breaks it.
            words = re.sub(r" (?=[:;%?!»])|(?<=«) ", "\u00a0", words)
        for position, piece in enumerate(_FIELD.split(words)):
            value = values[piece] if position % 2 else piece
            yield from value if isinstance(value, tuple) else [str(value)]

    def listed[T](self, items: Sequence[T], write: Callable[[T], Text]) -> Text:
        """The items as "a, b and c"; or the first few, and how many others there are."""
        count = MOST_LISTED if len(items) > MOST_LISTED + 1 else len(items)
        written = list(map(write, items[:count]))
        if count < len(items):
            written.append(self("common.more", count=len(items) - count))
        *others, last = written
        return self("common.and", others=joined(others, ", "), last=last) if others else last

    def whole(self, number: int) -> str:
        """A whole number, with the language's mark between thousands.

        >>> Phrasebook("en").whole(1200), Phrasebook("fr").whole(1200)
        ('1,200', '1\\xa0200')
        """
        return f"{number:,}".replace(",", _phrases(self.lang)["numbers"]["thousands"])

    def decimal(self, number: str) -> str:
        """A number that is written with a point, with the language's decimal mark."""
        return number.replace(".", _phrases(self.lang)["numbers"]["decimal"])

    def typeset(self, number: str) -> str:
        """A number with the language's decimal mark and a true minus sign, for a page or a plot."""
        return self.decimal(number).replace("-", "−")

    def percent(self, share: Numeric, places: int = 1) -> str:
        return self.plain("numbers.percent", number=self.typeset(percent(share, places)))


def joined(texts: Sequence[Text], separator: str) -> Text:
    first, *others = texts
    return first + tuple(span for text in others for span in (separator, *text))
