"""From a file to its cells. Libraries decode and split; this chooses the sheet or the separator."""

import csv
import io
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO
from unicodedata import normalize

from charset_normalizer import from_bytes

from refca.errors import InputError, LimitError
from refca.reading.grid import Grid, position, require_cells
from refca.reading.numbers import Stored
from refca.reading.options import Options
from refca.table import quoted

File = str | os.PathLike[str] | IO[bytes] | IO[str]

MAX_BYTES = 250_000_000
MAX_UNPACKED_BYTES = 4 * MAX_BYTES

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = "\t;|, "  # those that labels and numbers hold most rarely come first
_SPACED_DECIMAL = re.compile(r"(?<= )\d+,\d+(?!\S)|^\d+,\d+(?= +\d)", re.MULTILINE)


def read_grid(file: File, options: Options) -> Grid:
    data = _contents(file)
    if isinstance(data, bytes) and data.startswith((_ZIP, _XLS)):
        return _sheet(data, options.sheet)
    if options.sheet is not None:
        raise InputError("--sheet is for workbooks, and this file is not one")
    return _split(data if isinstance(data, str) else _decoded(data), options.separator)


def _contents(file: File) -> bytes | str:
    if isinstance(file, str | os.PathLike):
        try:
            with Path(file).open("rb") as opened:
                return _contents(opened)
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}") from None
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LimitError(f"the file is past the limit of {MAX_BYTES:,} bytes")
    return data


def _decoded(data: bytes) -> str:
    # A table is not prose, so the library is given next to no sample to judge as prose.
    text = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS).best()
    if text is None or "\0" in str(text):
        raise InputError(
            "the file is binary: not a workbook, nor text in UTF-8, Windows-1252, or UTF-16 with "
            "a byte-order mark"
        )
    return str(text)


def _split(text: str, separator: str | None) -> Grid:
    text = normalize("NFC", text.removeprefix("\ufeff")).replace("\r\n", "\n").replace("\r", "\n")
    if declared := re.match(r'"?sep=(.).*', text, re.IGNORECASE):
        text, separator = text[declared.end() :], separator or declared[1]
    separator = separator or _likely_separator(text[:1_000_000])
    separator = {"tab": "\t", r"\t": "\t", "space": " "}.get(separator, separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"--separator is one character, tab or space, not {quoted(separator)}")
    require_cells(text.count(separator) + text.count("\n"))
    if '" ' in text:  # stray spaces after a closing quote
        text = re.sub(rf'" +(?=\n|{re.escape(separator)})', '"', text)
    reader = csv.reader(
        _lines(text, separator), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        grid = Grid.of(map(str.strip, line) for line in reader)
    except csv.Error as error:
        raise InputError(
            f"line {reader.line_num} cannot be split ({error}): is a quote left open?"
        ) from None
    return replace(grid, separator=separator, opens_with_quote=text.startswith('"'))


def _lines(text: str, separator: str) -> Iterable[str]:
    lines = io.StringIO(text)
    return (line.strip().replace("\t", " ") for line in lines) if separator == " " else lines


def _likely_separator(text: str) -> str:
    """The first that cuts a good part of the lines into the same number of cells."""
    text = _SPACED_DECIMAL.sub("0", "".join(islice(io.StringIO(text), 200)))
    alike = {}
    for separator in _SEPARATORS:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            lines = csv.reader(_lines(text, separator), delimiter=separator, skipinitialspace=True)
            widths.update(len(line) for line in lines if len(line) > 1)
        alike[separator] = max(widths.values(), default=0)
    best = max(alike.values())
    return next(separator for separator, lines in alike.items() if 2 * lines > best or not best)


def _sheet(data: bytes, wanted: str | int | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                raise LimitError(f"the workbook unpacks to over {MAX_UNPACKED_BYTES:,} bytes")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [sheet.visible == SheetVisibleEnum.Visible for sheet in book.sheets_metadata]
        first = shown.index(True) if any(shown) else 0
        index = first if wanted is None else position(wanted, book.sheet_names, "sheet")
        sheet = book.get_sheet_by_index(index, load_merged_cells=False)
        bottom, right = sheet.end or (0, 0)
        require_cells((bottom + 1) * (right + 1))
        lines = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"the file is not a workbook that can be read: {error}") from None
    grid = Grid.of(map(_text, line) for line in lines)
    if wanted is None and len(shown) > 1:
        others = ", ".join(quoted(name) for name in book.sheet_names if name != sheet.name)
        return grid.noting(f"Read the sheet {quoted(sheet.name)}; --sheet chooses from {others}.")
    return grid


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return Stored(repr(cell).removesuffix(".0"))
    return normalize("NFC", str(getattr(cell, "value", cell))).strip()  # an error has a value
