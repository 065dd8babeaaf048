"""The answer sheet that students fill in, as a CSV file or a workbook.

The header is quantity, row, column, question, answer, and then the seal: one cell that holds the
table and the list of the questions. A line only holds answers, so lines may be deleted or sorted.
The seal is compressed JSON in Base64, which no locale or encoding alters. Its checksum shows an
edit, but it is no signature.
"""

import base64
import json
import os
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple
from unicodedata import combining, normalize

import numpy as np

from refca.errors import InputError, LimitError, quoted, require_choice
from refca.methods import simple
from refca.output import export
from refca.output.saving import LONGEST_CELL, write_file, write_workbook
from refca.reading.files import read_file
from refca.reading.grid import Grid
from refca.reading.options import Options
from refca.tables.labels import listed, printable
from refca.tables.problem import Problem
from refca.tables.table import Table

KEYS = "quantity", "row", "column"
QUESTION, ANSWER = "question", "answer"
SEAL = "refca sheet 1 - do not edit - "
SUFFIXES = ".csv", ".xlsx"
MAX_SEAL_BYTES = 10_000_000  # once it is unpacked


class Cell(NamedTuple):
    """A figure to give: a quantity's path, and its labels or axis from 1 as text, or else ""."""

    quantity: str
    row: str = ""
    column: str = ""


@dataclass(frozen=True)
class SheetQuestion:
    """A question: the name of its section, its words, and its cells. A drawing has no cell."""

    name: str
    text: str
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class AnswerSheet:
    """The questions on one table, and the answers of any students.

    Attributes:
        table: the active table, with its labels as text.
        supplementary_rows: points with an entry for each column of the table.
        supplementary_columns: points with an entry for each of its rows, one point in each row.
        questions: in the order of the question sheet. No cell belongs to two of them.
        decimals: how many decimals the questions ask for in a rounded figure.
        lang: the language of the questions.
        answers: by student, the text in every cell of the questions. A blank is "".
    """

    table: Table
    supplementary_rows: Table
    supplementary_columns: Table
    questions: tuple[SheetQuestion, ...]
    decimals: int
    lang: str = "en"
    answers: dict[str, dict[Cell, str]] = field(default_factory=dict)

    @property
    def parts(self) -> tuple[Table, Table, Table]:
        """The active table, and the supplementary rows and columns."""
        return self.table, self.supplementary_rows, self.supplementary_columns

    @cached_property
    def problem(self) -> Problem:
        """The analysis that the questions are about."""
        return simple.pose(*self.parts)

    @property
    def cells(self) -> list[Cell]:
        """The cells of all the questions, in order."""
        return [cell for question in self.questions for cell in question.cells]

    def is_about(self, problem: Problem) -> bool:
        """Whether a problem has the sheet's table, in any order, and its supplementary points."""
        own, rows, columns = map(_by_labels, self.parts)
        return (
            own == _by_labels(problem.counts)
            and rows <= _by_labels(problem.supplementary_rows)
            and columns <= _by_labels(problem.supplementary_columns)
        )

    def numbered(self) -> Iterator[tuple[str, SheetQuestion, Cell]]:
        """Each cell with its question, after a number such as "2.5" for question 2, cell 5."""
        for number, question in enumerate(self.questions, 1):
            for place, cell in enumerate(question.cells, 1):
                yield f"{number}.{place}", question, cell


def written(label: object) -> str:
    """A label as a sheet holds it."""
    return normalize("NFC", printable(label)).strip()


def folded(label: str) -> str:
    """A label without its case and its accents.

    >>> folded("Étudiant")
    'etudiant'
    """
    return "".join(char for char in normalize("NFKD", label.casefold()) if not combining(char))


def _by_labels(table: Table) -> set[tuple[str, str, Fraction]]:
    """Each entry of a table after its two labels, as a sheet would match them."""
    sides = table.row_labels, table.column_labels
    places = product(*([folded(written(label)) for label in side] for side in sides))
    entries = table.to_frame().to_numpy().flat
    return {(i, j, Fraction(str(x))) for (i, j), x in zip(places, entries, strict=True)}


def write_sheet(
    path: str | os.PathLike[str], sheet: AnswerSheet, words: Mapping[Cell, str] | None = None
) -> None:
    """Write the empty sheet, as CSV or as a workbook by the extension. No answer is overwritten.

    `words` has the text to put beside each cell, which is by default that of its question.
    """
    path = Path(path)
    require_choice("the extension of an answer sheet", path.suffix.lower(), SUFFIXES)
    for kind, labels in sheet.problem.labels.items():
        if len(set(map(written, labels)) - {""}) < len(labels):
            raise InputError(
                f"an answer sheet needs a label of its own for each of the {kind.replace('_', ' ')}"
                f", and they are {listed(labels)}"
            )
    require_no_answers(path)
    lines = [[*KEYS, QUESTION, ANSWER, _seal(sheet)]]
    for number, question, cell in sheet.numbered():
        lines.append([*cell, f"{number} {words[cell] if words else question.text}", "", ""])
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, {"answers": lines})
    else:
        fields = ([text and export.field(text) for text in line] for line in lines)
        write_file(path, "\ufeff" + "".join(",".join(line) + "\n" for line in fields))


def require_no_answers(path: Path) -> None:
    """Refuse to replace any file but an empty one, or a sheet that nobody has filled in."""
    if not (path.is_file() and path.stat().st_size):
        return
    try:
        grid = read_lines(path)
    except InputError:
        raise InputError(
            f"{path} would be overwritten, but may hold answers: name another"
        ) from None
    others = [j for j, name in enumerate(grid.row(0)) if name.lower() not in (*KEYS, QUESTION)]
    if grid.filled[1:, others].any():
        raise InputError(f"{path} would be overwritten, but holds answers: name another")
    if any(note.key == "sheet" for note in grid.notes):
        raise InputError(f"{path} would be overwritten, but has further worksheets: name another")


def require_no_sheet(path: Path) -> None:
    """Refuse to replace an answer sheet or a class file."""
    try:
        has_questions = path.is_file() and len(read_lines(path)) > 1
    except InputError:
        return
    if has_questions:
        raise InputError(f"{path} would be overwritten, but is an answer sheet: name another")


def read_lines(path: Path) -> Grid:
    """The lines of an answer sheet or a class file, with the header first wherever it stood."""
    faults = []
    for separator in ",", ";", "\t", None:  # a guess comes last, since questions hold commas
        try:
            grid = read_file(path, Options(separator=separator))
        except InputError as fault:
            faults.append(fault)
            continue
        if isinstance(grid, Grid):
            for i in range(len(grid)):
                if set(KEYS) <= set(map(str.lower, grid.row(i))):
                    return grid.take([i, *range(i), *range(i + 1, len(grid))])
    if faults:
        raise faults[0]
    raise InputError(f"{path} should begin with the columns {', '.join(KEYS)}")


def is_sheet(grid: Grid) -> bool:
    """Whether the header is that of an answer sheet, even a damaged one, and not a class file's."""
    names = grid.row(0)
    return QUESTION in map(str.lower, names) or any(name.startswith(SEAL) for name in names)


def read_sheet(path: str | os.PathLike[str]) -> AnswerSheet:
    """Read an answer sheet. The column `answer` is a student who is named after the file.

    Raises:
        InputError: if the seal was deleted or edited, or a line is not one of the questions.
    """
    path = Path(path)
    grid = read_lines(path)
    sheet = _unsealed(grid.row(0), path)
    students = _students(grid, path)
    answers = {name: dict.fromkeys(sheet.cells, "") for name in students}
    for i, cell in _cells_of_lines(grid, sheet, path):
        line = grid.row(i)
        for name, j in students.items():
            earlier, text = answers[name][cell], line[j].removeprefix("'")
            if earlier and text and earlier != text:
                raise InputError(f"{path}, line {grid.lines[i]}: {_shown(cell)} has two answers")
            answers[name][cell] = text or earlier
    return replace(sheet, answers=answers)


def _students(grid: Grid, path: Path) -> dict[str, int]:
    """The position of each student's column. Beside other students, an empty `answer` is nobody."""
    own, further, has_unnamed = [], [], False
    for j, name in enumerate(grid.row(0)):
        if name.lower() == ANSWER:
            own.append((path.stem, j))
        elif not name or name.startswith(SEAL):
            has_unnamed |= bool(grid.filled[1:, j].any())
        elif name.lower() not in (*KEYS, QUESTION):
            further.append((name, j))
    answered = [(name, j) for name, j in own if grid.filled[1:, j].any()]
    students = answered + further or own
    # Beside a student's own answers, a column with no name is rough work.
    if not students or (has_unnamed and not answered):
        raise InputError(f"in {path}, each column of answers needs a name in its first line")
    if twice := [name for name, count in Counter(x for x, _ in students).items() if count > 1]:
        raise InputError(f"in {path}, more than one column is named {listed(twice)}")
    return dict(students)


def _cells_of_lines(grid: Grid, sheet: AnswerSheet, path: Path) -> Iterator[tuple[int, Cell]]:
    """The position of each line that names a figure, and the cell that it names.

    A line goes by its labels, in any case and with any accents. If a spreadsheet program has
    garbled them, the line goes by the number before its question.
    """
    by_number = {number: cell for number, _, cell in sheet.numbered()}
    by_spelling: dict[tuple[str, ...], list[Cell]] = defaultdict(list)
    for cell in sheet.cells:
        by_spelling[_spelling(cell)].append(cell)
    names = [name.lower() for name in grid.row(0)]
    for i in range(1, len(grid)):
        line = dict(zip(names, grid.row(i), strict=True))
        given = Cell(*(line[key] for key in KEYS))
        if not given.quantity and not line.get(QUESTION):  # rough work
            continue
        alike = by_spelling[_spelling(given)]
        bare = tuple(text.removeprefix("'") for text in given)
        numbered = by_number.get(line.get(QUESTION, "").removeprefix("'").partition(" ")[0])
        if len(alike) == 1:
            yield i, alike[0]
        elif same := [cell for cell in alike if cell in (given, bare)]:
            yield i, numbered if numbered in same else same[0]
        elif numbered and numbered.quantity == given.quantity:
            yield i, numbered
        else:
            fault = "could be more than one" if alike else "is not one"
            raise InputError(
                f"{path}, line {grid.lines[i]}: {_shown(given)} {fault} of the sheet's questions"
            )


def _spelling(cell: Cell) -> tuple[str, ...]:
    """A cell without case, accents, CSV's leading apostrophe, or the ".0" that pandas adds."""
    return tuple(folded(text).lstrip("'").removesuffix(".0") for text in cell)


def _shown(cell: Cell) -> str:
    return quoted(", ".join(filter(None, cell)))


def _seal(sheet: AnswerSheet) -> str:
    """The text of the cell that holds the table and the list of the questions."""
    content = {
        "tables": [
            [
                [list(map(str, row)) for row in table.to_frame().to_numpy()],
                list(map(written, table.row_labels)),
                list(map(written, table.column_labels)),
            ]
            for table in sheet.parts
        ],
        "questions": [[each.name, each.text, each.cells] for each in sheet.questions],
        "decimals": sheet.decimals,
        "lang": sheet.lang,
    }
    seal = SEAL + base64.b64encode(zlib.compress(json.dumps(content).encode(), 9)).decode()
    if len(seal) > LONGEST_CELL:
        raise LimitError("the table and its questions are too large for an answer sheet")
    return seal


def _unsealed(header: Sequence[str], path: Path) -> AnswerSheet:
    """The empty sheet that the seal in this header describes."""
    seals = {name.removeprefix(SEAL) for name in header if name.startswith(SEAL)}
    where = f"the cell of its first line that begins with {quoted(SEAL.rstrip(' -'))}"
    if not seals:
        raise InputError(f"{path} lacks its table and its list of questions, which are in {where}")
    try:
        (seal,) = seals
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.b64decode(seal, validate=True), MAX_SEAL_BYTES)
        if not unpacker.eof or unpacker.unused_data:  # zlib tests its checksum at the end
            raise ValueError("the seal is cut short, or goes on after its end")
        content = json.loads(text)
        table, rows, columns = (_table(*each) for each in content["tables"])
        questions = tuple(
            SheetQuestion(name, words, tuple(Cell(*cell) for cell in cells))
            for name, words, cells in content["questions"]
        )
        return AnswerSheet(table, rows, columns, questions, content["decimals"], content["lang"])
    except ValueError, TypeError, KeyError, zlib.error:
        raise InputError(
            f"the table or the list of questions of {path} was edited: copy {where} "
            "from the empty sheet"
        ) from None


def _table(entries: list[list[str]], rows: list[str], columns: list[str]) -> Table:
    """A table of the seal, which may have no row."""
    numbers = np.array([list(map(Fraction, row)) for row in entries], dtype=object)
    return Table.of(numbers.reshape(len(rows), len(columns)), rows, columns)
