"""Users' labels: how they are picked out, and how a message or a terminal shows them."""

import unicodedata
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import pandas as pd

from refca.errors import InputError, quoted
from refca.tables.entries import Array

Labels = Iterable[Hashable] | str | int

_BIDI_CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_NOT_IN_XML = "\ufffe\uffff"


def as_tuple(labels: Labels | None) -> tuple[Hashable, ...]:
    """Labels may be given singly, or in any iterable. None gives none."""
    if labels is None:
        return ()
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        return (labels,)
    return tuple(tuple(label) if isinstance(label, list) else label for label in labels)


def select(labels: pd.Index, wanted: Labels | None, side: str, once: bool = False) -> Array:
    """A mask of the rows or columns that are wanted, each by its label or in a range.

    With `once`, a label that stands twice is refused.

    >>> select(pd.Index(["a", "b", "c", "d"]), "b..d", "row").tolist()
    [False, True, True, True]
    """
    mask = np.zeros(len(labels), dtype=bool)
    for label in as_tuple(wanted):
        found = positions(labels, label)
        if not len(found):
            raise InputError(f"no {side} is labelled {quoted(label)}; there are {listed(labels)}")
        if once and len(found) > 1 and len(set(labels[found])) == 1:
            raise InputError(
                f"{len(found):,} {side}s are labelled {quoted(label)}: give each a label of its own"
            )
        mask[found] = True
    return mask


def positions(labels: pd.Index, label: object) -> Array:
    """Where this label stands, or one that is written alike, or else the range 'FIRST..LAST'."""
    if isinstance(label, Hashable) and label in labels:
        place = labels.get_loc(label)  # a position, or for a repeated label a slice or a mask
        is_one = isinstance(place, int | np.integer)
        return np.array([place]) if is_one else np.arange(len(labels))[place]
    text, written = printable(label), np.array(list(map(printable, labels)), dtype=object)
    # A label may hold points of its own, so each pair of points is tried.
    cuts = [k for k in range(len(text)) if text.startswith("..", k) and text not in written]
    for cut in cuts:
        first, last = (np.flatnonzero(written == end) for end in (text[:cut], text[cut + 2 :]))
        if len(first) == len(last) == 1 and first[0] <= last[0]:
            return np.arange(first[0], last[0] + 1)
        if len(first) and len(last):
            raise InputError(
                f"the range {quoted(text)} needs two labels that each occur once, the earlier "
                f"one first; there are {listed(labels)}"
            )
    return np.flatnonzero(written == text)


def printable(label: object) -> str:
    r"""The label with an escape for each character that would steer a terminal or break a file.

    >>> printable("a\x1b[2J")
    'a\\x1b[2J'
    """
    if (text := str(label)).isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_harmful(char) else char for char in text)


def _is_harmful(char: str) -> bool:
    is_control = unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
    return is_control or char in _BIDI_CONTROLS or char in _NOT_IN_XML


def printable_frame(frame: pd.DataFrame) -> str:
    """A frame as pandas prints it, but with harmless labels."""
    shown = frame.rename(index=printable, columns=printable)
    for labels in shown.axes:
        labels.names = [name and printable(name) for name in labels.names]
    return repr(shown)


def listed(labels: Iterable[object], most: int = 20) -> str:
    every = list(labels)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(quoted, every[:most])) + rest


def counted(number: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def place(row: object, column: object) -> str:
    return f"row {quoted(row)}, column {quoted(column)}"


def numbered(how_many: int, start: int = 1) -> list[str]:
    """The labels of things that have none."""
    return [str(start + k) for k in range(how_many)]


def position(wanted: str | int, names: Sequence[str], what: str) -> int:
    """Where the thing of this name is, or else the thing of this number from 1."""
    if names.count(str(wanted)) == 1:
        return names.index(str(wanted))
    if str(wanted) in (numbers := numbered(len(names))):
        return numbers.index(str(wanted))
    raise InputError(
        f"{'more than one' if wanted in names else 'no'} {what} is named {quoted(wanted)}: "
        f"give one of {listed(names)}, or its number from 1"
    )
