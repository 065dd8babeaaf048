"""What refca raises when it refuses its input, and how a message names a label or an option."""

import math
import re
import reprlib
import shlex
import sys
from collections.abc import Collection
from contextvars import ContextVar
from fractions import Fraction
from numbers import Integral

# Messages name flags while a command runs, and keywords otherwise.
ON_COMMAND_LINE = ContextVar("ON_COMMAND_LINE", default=False)

# The keywords that take a list. Their flags are in the singular, and are repeated.
_REPEATABLE = "drop_", "supplementary_", "subset_", "variables", "missing_codes", "conventions"


class InputError(ValueError):
    """The input is wrong or ambiguous. The message names the place and the cause."""


class LimitError(InputError):
    """The input is valid, but past a stated limit."""


def quoted(label: object) -> str:
    """A label or a cell for a message: short, and with its control characters escaped."""
    import numpy as np  # here, so that `refca --help` does not wait for it

    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 60
    if isinstance(label, int | Fraction) and max(map(abs, label.as_integer_ratio())) > 10**60:
        return "(a long number)"
    return shortener.repr(label.item() if isinstance(label, np.generic) else label)


def option(keyword: str, value: object = ...) -> str:
    """An option as its user would type it, with its value if one is given.

    >>> option("drop_rows", ["France", "South or West"]), option("header", False)
    ("drop_rows=['France', 'South or West']", 'header=False')
    >>> with ON_COMMAND_LINE.set(True):
    ...     option("drop_rows", ["France", "South or West"]), option("header", False)
    ("--drop-row France --drop-row 'South or West'", '--no-header')
    """
    if not ON_COMMAND_LINE.get():
        return f"{keyword}={'…' if value is ... else repr(value)}"
    name = keyword.removesuffix("s") if keyword.startswith(_REPEATABLE) else keyword
    name = name.replace("_", "-")
    if value is ... or isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    words = dict.fromkeys(map(str, value if isinstance(value, list) else [value]))
    return " ".join(command_line(f"--{name}", word) for word in words)


def command_line(*words: object) -> str:
    """Words as one command to paste into this system's shell, which on Windows is cmd.exe."""
    quote = _quoted_for_cmd if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quoted_for_cmd(word: str) -> str:
    if re.fullmatch(r"[\w@+:./\\-]+", word):
        return word
    # Backslashes are doubled before a quote. A % is escaped outside the quotes, or cmd expands it.
    word = re.sub(r'(\\+)(?=["%]|\Z)', r"\1\1", word)
    return '"' + word.replace('"', '""').replace("%", '"^%"') + '"'


def options(**values: object) -> str:
    """Several options, ready to be pasted into a command or a call."""
    separator = " " if ON_COMMAND_LINE.get() else ", "
    return separator.join(option(keyword, value) for keyword, value in values.items())


def way_to_analyse_a_survey() -> str:
    return "give --multiple" if ON_COMMAND_LINE.get() else "call analyze_multiple"


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in list(choices):
        raise InputError(f"{name} is one of {', '.join(choices)}, not {value!r}")


def require_whole(name: str, value: object, least: int, most: int | None = None) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= (most or math.inf)):
        end = f"to {most:,}" if most else "up"
        raise InputError(f"{name} is a whole number from {least} {end}, not {value!r}")
