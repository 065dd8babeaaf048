"""From cells to exact numbers, whatever their decimal mark and their thousands separators."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd

from refca.errors import InputError, option, quoted
from refca.reading.grid import NUMBER, THOUSANDS, WORD, Grid, Stored
from refca.reading.margins import way_to_drop
from refca.reading.options import Options
from refca.tables.entries import Array, exact
from refca.tables.labels import place
from refca.tables.table import Table

Refusal = Callable[[str, str], InputError]  # from a cell's text and its fault

_EITHER_WAY = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
# Lines that each hold a number as Python writes it, and well within the limits on an entry.
_MODERATE = re.compile(r"(?:[0-9]{0,99}+\.?+[0-9]{0,99}+(?:e[-+]?[0-9]{1,2}+)?+\n)*+")
_LONE_PERCENTAGE = "is a percentage, and other entries are not"
_OTHER_MARK = {".": ",", ",": "."}
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[-+−]?(\d*|[1-9]\d{{0,2}}([{other}{THOUSANDS}])\d{{3}}(\2\d{{3}})*)([{mark}]\d*)?"
        r"([eE][-+]?\d+|\s?%)?"
    )
    for mark, other in _OTHER_MARK.items()
}


def table_of_cells(grid: Grid, rows: pd.Index, columns: pd.Index, options: Options) -> Table:
    """The table whose entries are these cells. Blank ones are missing."""

    def refusal(text: str, fault: str) -> InputError:
        i, j = np.argwhere((grid.texts == text)[grid.codes])[0]
        where = f"line {grid.lines[i]}, {place(rows[i], columns[j])}"
        advice = ""
        if fault == _LONE_PERCENTAGE:
            is_percentage = np.array([each.endswith("%") for each in grid.texts])[grid.codes]
            is_zero = np.array([not each.strip("0.,") for each in grid.texts])[grid.codes]
            is_other = (grid.kinds == NUMBER) & ~is_percentage & ~is_zero
            advice = way_to_drop([is_percentage, is_other], rows, columns, options)
        elif fault.startswith("is negative"):
            is_negative = np.array([each.startswith(("-", "−")) for each in grid.texts])[grid.codes]
            advice = way_to_drop([is_negative & (grid.kinds == NUMBER)], rows, columns, options)
        return InputError(f"{where}: the entry {quoted(text)} {fault}{advice}")

    if (words := grid.codes[grid.kinds == WORD]).size:
        raise refusal(grid.texts[words[0]], "is not a number")
    present = grid.kinds == NUMBER
    codes = pd.unique(grid.codes[present])
    texts = list(grid.texts[codes])
    numbers = _values(texts, options.decimal or _decimal_mark(texts, refusal), refusal)
    by_code = np.zeros(len(grid.texts), dtype=numbers.dtype)
    by_code[codes] = numbers
    missing = None if present.all() else ~present
    return Table(by_code[grid.codes], rows, columns, missing, grid.notes)


def signed_numbers(texts: Array, name: str, decimal: str | None) -> Array:
    """The numbers in a column of this name. Unlike the entries of a table, they may be negative."""

    def refusal(text: str, fault: str) -> InputError:
        return InputError(f"under {quoted(name)}, the entry {quoted(text)} {fault}")

    unsigned = [type(text)(text.lstrip("-−")) for text in texts]
    sizes = _values(unsigned, decimal or _decimal_mark(unsigned, refusal), refusal)
    if sizes.dtype == object:  # a Decimal would be rounded when its sign is changed
        sizes = np.array(list(map(Fraction, sizes)))
    return np.where([text.startswith(("-", "−")) for text in texts], -sizes, sizes)


def _decimal_mark(texts: list[str], refusal: Refusal) -> str:
    """The mark of the first number that can be read in only one way."""
    doubtful = None
    for text in (t for t in texts if ("." in t or "," in t) and not isinstance(t, Stored)):
        if not _EITHER_WAY.fullmatch(text):
            return "." if _WRITTEN_WITH["."].fullmatch(text) else ","
        doubtful = doubtful or text
    if doubtful is None:
        return "."
    whole, mark = doubtful[:-4] + doubtful[-3:], doubtful[-4]
    advice = (
        f"{option('decimal', _OTHER_MARK[mark])} if it is {whole}, or {option('decimal', mark)}"
    )
    raise refusal(doubtful, f"is ambiguous: give {advice} if it has three decimals")


def _plain(texts: list[str], mark: str, refusal: Refusal) -> list[str]:
    """The numbers as Python writes them."""
    percentages = [text for text in texts if text[-1] == "%"]
    if percentages and any(text[-1] != "%" and text.strip("0.,") for text in texts):
        raise refusal(percentages[0], _LONE_PERCENTAGE)
    separators = dict.fromkeys(_OTHER_MARK[mark] + THOUSANDS, "")
    respelling = str.maketrans(separators | {mark: ".", "−": "-", "E": "e", "%": "e-2"})

    def plain(text: str) -> str:
        if text.replace(mark, "", 1).isdecimal() or isinstance(text, Stored):
            return text.replace(",", ".")
        if not _WRITTEN_WITH[mark].fullmatch(text):
            raise refusal(text, f"is not a number where the decimal mark is '{mark}'")
        return text.translate(respelling)

    return list(map(plain, texts))


def _are_moderate(texts: list[str]) -> bool:
    return bool(_MODERATE.fullmatch("\n".join([*texts, ""])))


def _values(texts: list[str], mark: str, refusal: Refusal) -> Array:
    """The numbers as int64 or float64 if that loses nothing, and otherwise as exact objects."""
    is_plain = mark == "." and _are_moderate(texts)
    plain = texts if is_plain else _plain(texts, mark, refusal)
    if all(len(number) < 19 and number.isdecimal() for number in plain):
        return np.array(list(map(int, plain)), dtype=np.int64)
    # A float means the decimal that prints it, and that is so of any decimal of 15 digits.
    is_kept = ((len(n) < 16 and "e" not in n.lower()) or repr(float(n)) == n for n in plain)
    if all(is_kept) and not any(number[0] == "-" for number in plain):
        return np.array(list(map(float, plain)))
    if is_plain or _are_moderate(plain):  # a Decimal is far quicker to make than a Fraction
        return np.fromiter(map(Decimal, plain), dtype=object)
    values: list[int | Fraction | None] = []
    for text, number in zip(texts, plain, strict=True):
        try:
            values.append(exact(number))
        except ValueError as fault:
            raise refusal(text, str(fault)) from None
    return np.array(values, dtype=object)
