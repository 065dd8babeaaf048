"""A file of replies, from a program that ran in batch or on another machine (P5)."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from refca.errors import InputError, quoted
from refca.reading.files import read_text

_SPACE = re.compile(r"\s*")


class Replies:
    """Answers a request as an adapter would, or with None if the file has no reply to it."""

    def __init__(self, path: Path) -> None:
        self._by_id = _read(path)

    def __call__(self, request: dict[str, Any]) -> dict[str, Any] | None:
        return self._by_id.get(request["id"])


def _read(path: Path) -> dict[str, dict[str, Any]]:
    replies: dict[str, dict[str, Any]] = {}
    try:
        for number, reply in enumerate(_values(read_text(path)), 1):
            if not (isinstance(reply, dict) and isinstance(reply.get("id"), str)):
                raise InputError(f"{path}: reply {number} is no JSON object with an id")
            if replies.setdefault(reply["id"], reply) is not reply:
                raise InputError(f"{path} has two replies to {quoted(reply['id'])}")
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"cannot read {path} as JSON: {error}") from None
    return replies


def _values(text: str) -> Iterator[Any]:
    """One after another, however they are laid out on lines; or those of a list."""
    decoder, end = json.JSONDecoder(parse_int=float), 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = decoder.raw_decode(text, space.end())
        yield from value if isinstance(value, list) else [value]
