"""The one way in which refca writes a file, so that none is ever lost."""

import io
import os
import re
import secrets
import shutil
import stat
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from refca.errors import InputError, LimitError
from refca.tables.labels import printable

STANDARD_INPUT, STANDARD_OUTPUT = 0, 1
LONGEST_CELL = 32_767  # characters, in a workbook
NARROWEST, WIDEST = 14, 70  # characters, of a column of a workbook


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


def write_workbook(
    path: str | os.PathLike[str], sheets: Mapping[str, Iterable[Sequence[str | float | None]]]
) -> None:
    """Write an .xlsx workbook, with a worksheet for each name. The first row of each is its header.

    A number stays a number, and None or NaN leaves its cell empty. A text is never a formula, and
    its cell is formatted as text, so that what is typed there, even over "", stays as it is typed.
    """
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book, data = Workbook(), io.BytesIO()
    book.remove(book.worksheets[0])
    bold, wrapped = Font(bold=True), Alignment(wrap_text=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        for i, row in enumerate(rows, 1):
            for j, value in enumerate(row, 1):
                cell = sheet.cell(i, j, _cell_text(value) if isinstance(value, str) else value)
                if i == 1:
                    cell.font = bold
                if isinstance(value, str):
                    cell.data_type, cell.number_format = "s", "@"
                    column = sheet.column_dimensions[cell.column_letter]
                    column.width = min(max(column.width, len(value) + 2, NARROWEST), WIDEST)
                    if i > 1 and (len(value) > WIDEST or "\n" in value):
                        cell.alignment = wrapped
    book.save(data)
    write_file(path, data.getvalue())


def _cell_text(text: str) -> str | None:
    """A text as a workbook stores it, where _x0041_ would be the escape of an A."""
    text = "\n".join(map(printable, text.split("\n")))
    text = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)
    if len(text) > LONGEST_CELL:
        raise LimitError(f"a text is past the limit of {LONGEST_CELL:,} characters in a workbook")
    return text or None
