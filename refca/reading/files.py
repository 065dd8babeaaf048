"""From a file to its cells. Libraries decode and split; this chooses the sheet or the separator."""

import csv
import io
import os
import re
import zipfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import IO, Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from refca.errors import InputError, LimitError, option, quoted
from refca.language.notes import Note
from refca.reading.grid import NUMBER, WORD, Grid, kind_of, require_cells, text_of
from refca.reading.options import Options
from refca.reading.spss_stata import SPSS, STATA, read_spss_or_stata
from refca.tables.labels import position

File = str | os.PathLike[str] | IO[bytes] | IO[str]

MAX_BYTES = 250_000_000
MAX_UNPACKED_BYTES = 4 * MAX_BYTES

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Latin-script encodings cannot be told apart in a short table, so only the commonest is tried.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 gb18030 cp932 cp949"
_SEPARATORS = "\t;|, "  # those that labels and numbers hold most rarely come first


def read_file(file: File, options: Options, has_answers: bool = False) -> Grid | pd.DataFrame:
    """The cells of a file. `has_answers` says that words are as much at home there as numbers."""
    data = _contents(file)
    if isinstance(data, bytes) and data.startswith((_ZIP, _XLS)):
        return _sheet(data, options.sheet).without_dropped_lines(options)
    if options.sheet is not None:
        raise InputError(f"{option('sheet')} is for workbooks, and this file is not one")
    if isinstance(data, bytes) and data.startswith((*SPSS, *STATA)):
        return read_spss_or_stata(data, options.encoding)
    text, notes = (data, []) if isinstance(data, str) else _decoded(data, options.encoding)
    return _split(text, options, has_answers).noting(*notes).without_dropped_lines(options)


def read_text(file: File) -> str:
    data = _contents(file)
    return data if isinstance(data, str) else _decoded(data, None)[0]


def _contents(file: File) -> bytes | str:
    if isinstance(file, str | os.PathLike):
        try:
            with Path(file).open("rb") as opened:
                return _contents(opened)
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}") from None
    if not hasattr(file, "read"):
        raise InputError(f"data is read from a path, a file or a frame, not {quoted(file)}")
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LimitError(f"the file is past the limit of {MAX_BYTES:,} bytes")
    return data


def _decoded(data: bytes, given: str | None) -> tuple[str, list[Note]]:
    """The text, and a note of any encoding that was guessed and is not Unicode."""
    from chardet import detect

    choices = _ENCODINGS.split()
    encoding = given or detect(data, max_bytes=len(data) + 1, include_encodings=choices)["encoding"]
    encoding = encoding or "utf-8"  # a control character makes it guess none
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"there is no encoding named {quoted(encoding)}") from None
    except ValueError:
        text = None
    if text is None or "\0" in text:
        raise InputError(
            f"the file is binary, or its {option('encoding')} is not {quoted(encoding)}"
        )
    is_plain = given or encoding.lower().startswith(("utf", "ascii"))
    return text, [] if is_plain else [Note("encoding", name=encoding, option=option("encoding"))]


def _split(text: str, options: Options, has_answers: bool) -> Grid:
    text = normalize("NFC", text.removeprefix("\ufeff")).replace("\r\n", "\n").replace("\r", "\n")
    separator = options.separator
    if declared := re.match(r'"?sep=(.).*', text, re.IGNORECASE):
        text, separator = text[declared.end() :], separator or declared[1]
    lines = text.removesuffix("\n").split("\n")
    for k in np.flatnonzero(options.dropped_lines(len(lines))[0]):
        lines[k] = ""  # before they are parsed, since they may be no CSV
    sample = lines[: 200 if len(text) < 5_000 * len(lines) else 20]
    separator = separator or max(_SEPARATORS, key=lambda each: _merit(each, sample, has_answers))
    separator = {"tab": "\t", r"\t": "\t", "space": " "}.get(separator, separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(
            f"{option('separator')} is one character, tab or space, not {quoted(separator)}"
        )
    require_cells(text.count(separator) + len(lines))
    if '" ' in text:  # stray spaces after a closing quote
        stray = re.compile(rf'" +(?=$|{re.escape(separator)})')
        lines = [stray.sub('"', line) for line in lines]
    reader = _reader(lines, separator, strict=True)
    try:
        grid = Grid.of(reader)
    except csv.Error as error:
        cause = "a quote is left open" if "end of data" in str(error) else error
        line = quoted(lines[reader.line_num - 1])
        raise InputError(f"line {reader.line_num} is no CSV ({cause}): {line}") from None
    if len(grid) < len(lines):  # some cell holds a line break
        reader = _reader(lines, separator)
        ends = np.array([reader.line_num for _ in reader])
        grid = replace(grid, lines=np.append(0, ends[:-1]) + 1, last_lines=ends)
    return replace(grid, separator=separator, opens_with_quote=text.startswith('"'))


def _reader(lines: list[str], separator: str, strict: bool = False) -> Any:
    if separator == " ":
        lines = [line.strip().replace("\t", " ") for line in lines]
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)


def _merit(separator: str, sample: list[str], has_answers: bool) -> tuple[int, float]:
    """Points for lines of one length, for lines with a number, and for lines of counts.

    Answers may hold a separator themselves, as 1;3;2 does. The longest run of lines of one length
    then comes first, because only the true separator cuts the header as it cuts the other lines.
    """
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(filter(None, _reader(sample, separator)))
    runs = [len(list(run)) for length, run in groupby(map(len, rows)) if length > 1 and has_answers]
    rows = [row for row in rows if len(row) > 1]
    merit = max(Counter(map(len, rows)).values(), default=0)
    for row in rows:
        kinds = [kind_of(cell.strip()) for cell in row[:20]]
        if kinds.count(NUMBER) > 1 and WORD not in kinds[1:]:
            merit += 2
        elif NUMBER in kinds and separator != " ":
            merit += 1
    return max(runs, default=0), merit * 0.75 if separator == " " else merit  # prose has spaces


def _sheet(data: bytes, wanted: str | int | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                raise LimitError(f"the workbook unpacks to over {MAX_UNPACKED_BYTES:,} bytes")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        usual = SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet
        shown = [(sheet.visible, sheet.typ) == usual for sheet in book.sheets_metadata]
        first = shown.index(max(shown))
        index = first if wanted is None else position(wanted, book.sheet_names, "sheet")
        sheet = book.get_sheet_by_index(index, load_merged_cells=False)
        bottom, right = sheet.end or (0, 0)
        require_cells((bottom + 1) * (right + 1))
        lines = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"the file is not a workbook that can be read: {error}") from None
    # An error such as #DIV/0! has its text as a value.
    grid = Grid.of((text_of(getattr(cell, "value", cell)) for cell in line) for line in lines)
    if wanted is None and len(shown) > 1:
        others = [name for name in book.sheet_names if name != sheet.name]
        return grid.noting(
            Note("sheet", name=quoted(sheet.name), others=others, option=option("sheet"))
        )
    return grid
