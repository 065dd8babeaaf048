"""The JSON files that users keep: cases, figures, known failures and replies."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from refca.errors import InputError, LimitError, quoted
from refca.output.widths import shortened
from refca.reading.files import read_text

MAX_BYTES = 200_000_000
REPLY_DECODER = json.JSONDecoder(parse_int=float)  # it reads NaN and Infinity too (P3)
_SPACE = re.compile(r"\s*")

_PACKAGE = Path(__file__).parents[2]
# The wheel holds the folder inside the package, and a checkout holds it beside.
FOLDER = next(p for p in (_PACKAGE / "conformance", _PACKAGE.parent / "conformance") if p.is_dir())


def read_json(path: Path, kind: str, version: int, **options: Any) -> dict[str, Any]:
    """The object in a file that fits the schema of its kind, without its format version.

    Any format up to `version` is read.
    """
    options = {"object_pairs_hook": _without_repeats, "parse_constant": _no_number} | options
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LimitError(f"the file is past the limit of {MAX_BYTES:,} bytes")
        content = json.loads(path.read_bytes(), **options)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"cannot read {path} as JSON: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} is no {kind} file: it should hold a JSON object")
    if str(found := content.pop("format", version)) not in map(str, range(1, version + 1)):
        raise InputError(f"{path} has format {found}, and this refca reads up to format {version}")
    if flaw := _schema_violation({"format": version, **content}, kind):
        raise InputError(f"{path} is no {kind} file: {flaw}")
    return content


def _schema_violation(content: dict[str, object], kind: str) -> str | None:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    schema = json.loads((FOLDER / f"{kind}.schema.json").read_bytes())
    try:
        error = best_match(Draft202012Validator(schema).iter_errors(content))
    except RecursionError:
        return "the JSON is nested too deeply"
    if error is None:
        return None
    place = error.json_path.removeprefix("$").removeprefix(".") or "the top"
    return f"at {place}, {shortened(error.message, 200)}"


def _no_number(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Build a JSON object, and refuse a repeated key, of which `json` would keep only the last."""
    content: dict[str, object] = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"the key {key!r} is there twice")
        content[key] = value
    return content


def read_replies(path: Path) -> dict[str, dict[str, object]]:
    """The replies of a program that ran in batch or on another machine, by id (P5)."""
    replies: dict[str, dict[str, object]] = {}
    try:
        for number, reply in enumerate(_json_values(read_text(path)), 1):
            if not (isinstance(reply, dict) and isinstance(reply.get("id"), str)):
                raise InputError(f"{path}: reply {number} is no JSON object with an id")
            if replies.setdefault(reply["id"], reply) is not reply:
                raise InputError(f"{path} has two replies to {quoted(reply['id'])}")
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"cannot read {path} as JSON: {error}") from None
    return replies


def _json_values(text: str) -> Iterator[object]:
    """The JSON values in a text, however they lie on its lines. A list gives its items."""
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = REPLY_DECODER.raw_decode(text, space.end())
        yield from value if isinstance(value, list) else [value]
