"""The JSON files that users keep: cases, figures and known failures."""

import json
from pathlib import Path
from typing import Any

from refca.errors import InputError, LimitError

MAX_BYTES = 200_000_000


def read_json(path: Path, what: str, version: int, **options: Any) -> dict[str, Any]:
    """The object in a file, without its format version."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LimitError(f"it is past the limit of {MAX_BYTES:,} bytes")
        content = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats, **options)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"cannot read {path} as JSON: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} is not {what}: it should hold a JSON object")
    if str(found := content.pop("format", version)) != str(version):
        raise InputError(f"{path} has format {found}, and this refca reads format {version}")
    return content


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last of two equal keys, and silently lose the other."""
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"the key {key!r} is there twice")
        content[key] = value
    return content
