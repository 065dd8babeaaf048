"""From a file to its cells. Libraries do the parsing, once a sheet or a separator is chosen."""

import csv
import io
import os
import re
import zipfile
from _csv import Reader
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import IO
from unicodedata import normalize

import numpy as np
import pandas as pd

from refca.errors import InputError, LimitError, option, quoted
from refca.language.notes import Note
from refca.reading.grid import NUMBER, WORD, Grid, kind_of, require_cells, text_of
from refca.reading.options import Options
from refca.tables.labels import position

File = str | os.PathLike[str] | IO[bytes] | IO[str]

MAX_BYTES = 250_000_000
MAX_UNPACKED_BYTES = 4 * MAX_BYTES

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Latin-script encodings cannot be told apart in a short table, so only the commonest is tried.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 gb18030 cp932 cp949"
_SEPARATORS = "\t;|, "  # first the separators that are rarest inside labels and numbers
_SPSS = b"$FL2", b"$FL3"
# Up to Stata 12, a file begins with its version, its byte order and a 1.
_STATA = b"<stata_dta>", *(bytes([v, order, 1]) for v in range(104, 116) for order in (1, 2))


def read_file(file: object, options: Options, has_answers: bool = False) -> Grid | pd.DataFrame:
    """The cells of a file. `has_answers` says that they may be words, as in a survey."""
    data = _contents(file)
    if isinstance(data, bytes) and data.startswith((_ZIP, _XLS)):
        return _sheet(data, options.sheet).without_dropped_lines(options)
    if options.sheet is not None:
        raise InputError(f"{option('sheet')} is for workbooks, and this file is not one")
    if isinstance(data, bytes) and data.startswith((*_SPSS, *_STATA)):
        return _spss_or_stata(data, options.encoding)
    text, notes = (data, []) if isinstance(data, str) else _decoded(data, options.encoding)
    return _split(text, options, has_answers).noting(*notes).without_dropped_lines(options)


def read_text(file: File) -> str:
    data = _contents(file)
    return data if isinstance(data, str) else _decoded(data, None)[0]


def _contents(file: object) -> bytes | str:
    if isinstance(file, str | os.PathLike):
        if "\0" in (path := os.fsdecode(file)):
            raise InputError(f"cannot read {quoted(path)}: a path cannot hold a NUL character")
        try:
            with Path(file).open("rb") as opened:
                return _contents(opened)
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}") from None
    if not hasattr(file, "read"):
        kind = type(file).__name__
        raise InputError(f"data is read from a path, a file or a frame, and not from a {kind}")
    data: bytes | str = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LimitError(f"the file is past the limit of {MAX_BYTES:,} bytes")
    return data


def _decoded(data: bytes, given: str | None) -> tuple[str, list[Note]]:
    """The text, and a note of any encoding that was guessed and is not Unicode."""
    if not given and data.isascii() and b"\0" not in data:  # UTF-16 has a NUL in each digit
        return data.decode(), []
    from chardet import detect

    choices = _ENCODINGS.split()
    encoding = given or detect(data, max_bytes=len(data) + 1, include_encodings=choices)["encoding"]
    encoding = encoding or "utf-8"  # chardet gives None if there is a control character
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
    separator = separator or max(
        _SEPARATORS, key=lambda each: _separator_score(each, sample, has_answers)
    )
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


def _reader(lines: list[str], separator: str, strict: bool = False) -> Reader:
    if separator == " ":
        lines = [line.strip().replace("\t", " ") for line in lines]
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator_score(separator: str, sample: list[str], has_answers: bool) -> tuple[int, float]:
    """How well a separator cuts the sample into lines of one length, and lines of counts.

    Answers may hold a separator themselves, as 1;3;2 does. The longest run of lines of one length
    then comes first, because only the true separator cuts the header as it cuts the other lines.
    """
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(filter(None, _reader(sample, separator)))
    runs = [len(list(run)) for length, run in groupby(map(len, rows)) if length > 1 and has_answers]
    rows = [row for row in rows if len(row) > 1]
    score = max(Counter(map(len, rows)).values(), default=0)
    for row in rows:
        kinds = [kind_of(cell.strip()) for cell in row[:20]]
        if kinds.count(NUMBER) > 1 and WORD not in kinds[1:]:
            score += 2
        elif NUMBER in kinds and separator != " ":
            score += 1
    return max(runs, default=0), score * 0.75 if separator == " " else score  # prose has spaces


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


def _spss_or_stata(data: bytes, encoding: str | None) -> pd.DataFrame:
    """An SPSS or Stata file's codes, with NaN where missing, and its value labels in `attrs`."""
    import pyreadstat

    read = pyreadstat.read_sav if data.startswith(_SPSS) else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(data), encoding=encoding, metadataonly=True)
        require_cells((about.number_rows or 0) * (about.number_columns or 0))
        frame: pd.DataFrame = read(io.BytesIO(data), encoding=encoding)[0]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"the SPSS or Stata file cannot be read: {error}") from None
    narrow = [name for name, kind in about.readstat_variable_types.items() if kind == "float"]
    frame = frame.astype({name: "float32" for name in narrow if frame[name].dtype == float})
    frame.index = pd.RangeIndex(1, len(frame) + 1)  # as the two programs number their cases
    frame.attrs["value_labels"] = value_labels = {}
    for name, labels in about.variable_value_labels.items():
        uses = Counter(labels.values())  # two codes are two categories, even under one label
        value_labels[name] = {
            code: text_of(label if label and uses[label] == 1 else f"{label} ({text_of(code)})")
            for code, label in labels.items()
        }
    return frame
