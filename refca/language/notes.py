"""What a reader of the figures should know: how the table was read, and what is special in it."""

from typing import Self

from refca.errors import quoted
from refca.language.phrasebook import Phrasebook

MOST_LABELS = 20


class Note(str):
    """A sentence in English that keeps its key and values, and so can be said in French too.

    A value that is a list holds labels, which are quoted.

    >>> note = Note("empty_row", count=2, labels=["a", "b"])
    >>> note, note.said(Phrasebook("fr"))[:34]
    ("Set aside 2 empty rows: 'a', 'b'.", '2 lignes vides ont été écartées\\xa0: ')
    """

    key: str
    values: dict[str, object]

    def __new__(cls, key: str, **values: object) -> Self:
        note = super().__new__(cls, _sentence(Phrasebook("en"), key, values))
        note.key, note.values = key, values
        return note

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.key,), self.values  # for pickle and copy

    def said(self, say: Phrasebook) -> str:
        """The sentence in the language of this phrasebook."""
        return _sentence(say, self.key, self.values)


def _sentence(say: Phrasebook, key: str, values: dict[str, object]) -> str:
    lists = {name: _labels(say, each) for name, each in values.items() if isinstance(each, list)}
    texts = {name: _requoted(say, each) for name, each in values.items() if type(each) is str}
    return say.plain(f"notes.{key}", **(values | lists | texts))


def _requoted(say: Phrasebook, text: str) -> str:
    """A label that `quoted` wrote, in the language's own quotation marks. Other text stays."""
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return f"«\u00a0{text[1:-1]}\u00a0»" if is_quoted and say.lang == "fr" else text


def _labels(say: Phrasebook, labels: list[object]) -> str:
    """The first few labels in quotes, and how many more there are."""
    first = ", ".join(_requoted(say, quoted(label)) for label in labels[:MOST_LABELS])
    if len(labels) <= MOST_LABELS:
        return first
    return say.plain("notes.and_more", first=first, count=len(labels) - MOST_LABELS)
