"""A report or a handout before it has a format. The writers make users' text harmless."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from refca.language.phrasebook import Math, Phrasebook, Text
from refca.results.result import Result
from refca.tables.labels import printable

Words = str | Text


def spans(words: Words) -> Text:
    """Words and formulas in turn, with an escape for each character that could do harm."""
    parts = (words,) if isinstance(words, str) else words
    return tuple(part if isinstance(part, Math) else printable(part) for part in parts)


@dataclass(frozen=True)
class Heading:
    text: Words


@dataclass(frozen=True)
class Paragraph:
    text: Words


class Unbroken(str):
    """A line that a terminal must not break, such as a command to be copied."""


@dataclass(frozen=True)
class Lines:
    """Lines of plain text that stay apart, and keep their indents."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Facts:
    """Names, each with its value beside it."""

    facts: dict[str, str]


@dataclass(frozen=True)
class Formula:
    """A displayed formula: a left side, and lines that are aligned after it. All are TeX."""

    left: str
    lines: tuple[str, ...] = ()

    def aligned(self) -> str:
        if len(self.lines) < 2:
            return " ".join([self.left, *self.lines])
        body = " \\\\\n&".join(self.lines)
        return f"\\begin{{aligned}}\n{self.left} &{body}\n\\end{{aligned}}"


@dataclass(frozen=True)
class Tabular:
    """A table: a header, then lines that begin with a name and go on with figures or prose."""

    lines: Sequence[Sequence[Words]]
    has_foot: bool = False  # the last line is then set apart
    is_prose: bool = False

    @classmethod
    def of_columns(cls, columns: Iterable[Sequence[Words]]) -> Tabular:
        return cls(list(zip(*columns, strict=True)))


@dataclass(frozen=True)
class Map:
    """The map of a result, which each writer draws in its own way."""

    result: Result
    most_points: int | None = None
    width: float | None = None  # in centimetres


Block = Heading | Paragraph | Lines | Facts | Formula | Tabular | Map


@dataclass(frozen=True)
class Document:
    blocks: Sequence[Block]
    title: str = ""
    say: Phrasebook = field(default_factory=Phrasebook)
    is_numbered: bool = False  # whether the headings have numbers

    def localized(self, tex: str) -> str:
        """A formula with the language's decimal mark. A point has no other use in a formula."""
        mark = self.say.decimal(".")
        return tex if mark == "." else tex.replace(".", f"{{{mark}}}")
