"""The one way in which refca writes a file, so that none is ever lost."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from refca.errors import InputError

STANDARD_INPUT, STANDARD_OUTPUT = 0, 1


def require_apart(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work is done, an output that is an input too, or another output."""
    roles = {_identity(STANDARD_INPUT): "an input", _identity(STANDARD_OUTPUT): "standard output"}
    roles |= {_identity(path): "an input" for path in inputs if path}
    for path in filter(None, outputs):
        if not path.parent.is_dir():
            raise InputError(f"there is no folder for {path}")
        if (identity := _identity(path)) and identity in roles:
            raise InputError(f"{path} would be overwritten, but is {roles[identity]}: name another")
        roles[identity] = "another output"


def _identity(file: Path | int) -> object:
    """What two names of one file have in common; None for a device or a pipe."""
    try:
        status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except OSError:
        return os.path.realpath(file) if isinstance(file, Path) else None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def write_file(path: str | os.PathLike[str], contents: str | bytes) -> None:
    """Write a draft beside the file, and put it in the file's place only once it is whole."""
    # Half of a surrogate pair has no UTF-8, so it is written as its escape.
    data = contents.encode(errors="backslashreplace") if isinstance(contents, str) else contents
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".refca-{secrets.token_hex(8)}")
    try:
        if Path(path).exists() and not Path(path).is_file():  # a device or a pipe
            Path(path).write_bytes(data)
            return
        with draft.open("xb") as file:
            if target.exists():
                target.open("ab").close()  # a write-protected file is refused
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
