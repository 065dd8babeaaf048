"""The figures to judge, each with the value of a result that it claims to be.

They come from a JSON figures file, or from a class file, which has refca's own CSV layout and a
column for each student.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path

import pandas as pd

from refca.checking.suite.json_files import read_json
from refca.errors import InputError, quoted
from refca.language.notes import Note
from refca.marking.notation import DATE, Printed, is_left_blank, parsed
from refca.marking.sheet import AnswerSheet, Cell, folded, is_sheet, read_lines, read_sheet
from refca.output.widths import shortened
from refca.reading.grid import Grid
from refca.results.paths import flattened, unknown_path
from refca.results.quantities import AXES, Quantity
from refca.results.result import Result
from refca.tables.labels import listed, printable

FORMAT = 1
CLASS_SUFFIXES = ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods"
KEYS_WITHOUT_FIGURES = (
    *("format", "title", "source", "credit", "errata", "comment"),
    *("method", "backend", "digits", "notes", "exact"),  # `analyze --format json` adds these
)


Place = tuple[Quantity, tuple[int, ...]]

HEADER = ["quantity", "row", "column"]
LINES_WITHOUT_FIGURES = "backend", "note"  # the lines of `analyze --format csv` that hold no figure
DIGITS_OF_A_FULL_FLOAT, FLOAT_ERROR = range(14, 18), Decimal("1e-12")
MAX_AXIS = 10**6
LONGEST_UNREADABLE = 100  # characters of such an answer, in a report


@dataclass(frozen=True)
class Figure:
    """One printed number. `index` has the position, from 0, of each of its points and axes."""

    quantity: Quantity
    index: tuple[int, ...]
    text: str
    value: Decimal
    slack: Decimal  # half a unit of the last digit, or 0 for an exact form
    is_percent: bool = False
    is_upper_bound: bool = False
    shift: int = 0  # the figure was printed as the value times this power of ten


@dataclass(frozen=True)
class Paper:
    """The figures of one source, or of one student."""

    name: str
    figures: list[Figure] = field(default_factory=list)
    unreadable: list[tuple[Figure, Note]] = field(default_factory=list)  # each with the cause
    blanks: list[Place] = field(default_factory=list)


def read_figures(path: Path) -> FiguresFile | ClassFile:
    """A class file if the name is that of a spreadsheet or a text table, and else a JSON file."""
    return ClassFile.read(path) if path.suffix.lower() in CLASS_SUFFIXES else FiguresFile.read(path)


@dataclass(frozen=True)
class FiguresFile:
    """The figures of a book or a program, in the nested objects of refca's JSON output."""

    name: str
    tree: dict[str, object]

    @classmethod
    def of(cls, content: dict[str, object], name: str = "figures") -> FiguresFile:
        """The figures in a JSON object, without the keys that only describe them."""
        return cls(name, {k: x for k, x in content.items() if k not in KEYS_WITHOUT_FIGURES})

    @classmethod
    def read(cls, path: Path) -> FiguresFile:
        """Read a JSON file. Its numbers stay text, since 0.10 claims a digit more than 0.1."""
        content = read_json(
            path, "figures", FORMAT, parse_float=str, parse_int=str, parse_constant=str
        )
        return cls.of(content, path.stem)

    def named(self, part: str) -> list[str]:
        """The labels that the file lists for a kind of point, such as "supplementary_rows"."""
        return _named(self.tree, part)

    def papers(self, result: Result) -> list[Paper]:
        return [Paper(self.name, figures(self.tree, result))]


def _named(tree: dict[str, object], part: str) -> list[str]:
    """The labels that a part of the figures lists."""
    labels = flattened(tree, [part]).get(f"{part}.labels")
    return list(map(str, labels)) if isinstance(labels, list) else []


def figures(tree: dict[str, object], result: Result) -> list[Figure]:
    """Every figure in the nested objects of a figures file."""
    quantities = result.method.by_path
    found: list[Figure] = []
    for path, value in flattened(tree, result.method.parts).items():
        if path in (f"{part}.labels" for part in result.method.kinds):
            continue
        if path not in quantities:
            raise InputError(f"the figures name {unknown_path(path, quantities)}")
        quantity = quantities[path]
        indices = indices_of(quantity, result)
        is_by_own_point = quantity.dimensions[:1] == (quantity.part,)
        if is_by_own_point and isinstance(value, list) and (labels := _named(tree, quantity.part)):
            value = _by_label(value, labels, result.problem.labels[quantity.part], path)
        found += _walk(quantity, value, indices, (), path)
    if not found:
        raise InputError("there is no figure to compare")
    return found


def indices_of(quantity: Quantity, result: Result) -> list[pd.Index | None]:
    """What each index of a quantity runs over: labels, or None for the axes."""
    if quantity.part in result.method.kinds and not len(result.problem.labels[quantity.part]):
        raise InputError(
            f"there are figures for {quantity.part}, but no such point: give their labels"
        )
    return [None if each == AXES else result.problem.labels[each] for each in quantity.dimensions]


def _by_label(
    entries: list[object], labels: list[str], own: pd.Index, path: str
) -> dict[str, object] | list[object]:
    """The entries of a list, by the labels that the file lists. `own` are the result's labels."""
    if len(set(labels)) == len(labels) == len(entries):
        return dict(zip(labels, entries, strict=True))
    if labels != list(map(str, own)) or len(labels) != len(entries):
        raise InputError(f"{path} needs one entry for each of its distinct labels")
    return entries


def _walk(
    quantity: Quantity,
    value: object,
    indices: list[pd.Index | None],
    index: tuple[int, ...],
    place: str,
) -> Iterator[Figure]:
    """The figures under `value`, which stands at `index` and has the further `indices`."""
    if value is None or (isinstance(value, str) and is_left_blank(value)):
        return
    if not indices:
        yield _figure(quantity, index, place, value)
        return
    labels, *rest = indices
    for k, each in _entries(value, labels, place):
        name = f"axis {k + 1}" if labels is None else labels[k]
        yield from _walk(quantity, each, rest, (*index, k), f"{place}, {name}")


def _entries(value: object, labels: pd.Index | None, place: str) -> Iterator[tuple[int, object]]:
    """The position and the value of each entry along one index of a quantity.

    A list goes in the table's order, an object by label, and a lone figure is on axis 1.
    """
    if labels is None:
        if isinstance(value, dict):
            raise InputError(f"{place} should be a list, with a figure for each axis")
        yield from enumerate(value if isinstance(value, list) else [value])
    elif isinstance(value, dict):
        names = labels.map(str)
        for label, each in value.items():
            position = names.get_loc(label) if label in names else None
            if not isinstance(position, int):
                raise InputError(f"{place}: {quoted(label)} is not just one of {listed(labels)}")
            yield position, each
    elif isinstance(value, list) and len(value) == len(labels):
        yield from enumerate(value)
    else:
        raise InputError(
            f"{place} should have an entry for each of {listed(labels)}: "
            "write null for a missing figure, leave out an empty point, or give an object by label"
        )


def _figure(quantity: Quantity, index: tuple[int, ...], place: str, printed: object) -> Figure:
    try:
        return Figure(quantity, index, str(printed), **vars(parsed(str(printed))))
    except ValueError as fault:
        raise InputError(f"{place}: {quoted(printed)} {fault}") from None


@dataclass(frozen=True)
class ClassFile:
    """The answers of a class: the columns quantity, row and column, and one for each student."""

    grid: Grid
    students: dict[int, str]  # by the position of their column
    sheet: AnswerSheet | None = None  # if the file is an answer sheet, which carries its table

    @classmethod
    def read(cls, path: Path) -> ClassFile:
        grid = read_lines(path)
        sheet = read_sheet(path) if is_sheet(grid) else None
        if sheet:
            lines = [
                [*cell, *(own[cell] for own in sheet.answers.values())] for cell in sheet.cells
            ]
            grid = Grid.of([[*HEADER, *sheet.answers], *lines])
        if [cell.lower() for cell in grid.row(0)[:3]] != HEADER:
            raise InputError(f"{path} should begin with the columns {', '.join(HEADER)}")
        names = grid.row(0)
        students = {j: names[j] for j in range(len(HEADER), grid.width) if grid.filled[:, j].any()}
        if "" in students.values() or not students:
            raise InputError(f"in {path}, each column of answers needs a name in its first line")
        if twice := [name for name, count in Counter(students.values()).items() if count > 1]:
            raise InputError(f"in {path}, more than one column is named {listed(twice)}")
        return cls(grid, students, sheet)

    def named(self, part: str) -> list[str]:
        """The labels that the file's lines give to a kind of point, such as "rows"."""
        lines = map(self.grid.row, range(1, len(self.grid)))
        return list(
            dict.fromkeys(
                row.removeprefix("'") for path, row, *_ in lines if path.startswith(f"{part}.")
            )
        )

    def papers(self, result: Result) -> list[Paper]:
        if self.sheet and not self.sheet.is_about(result.problem):
            raise InputError(
                "the answer sheet was made for another table: mark it on its own with refca mark"
            )
        papers = {j: Paper(name) for j, name in self.students.items()}
        places, seen = _Places(result), set()
        for i in range(1, len(self.grid)):
            cells = self.grid.row(i)
            if cells[0] in LINES_WITHOUT_FIGURES:
                continue
            try:
                quantity, index = place = places.of(*cells[:3])
                if place in seen:
                    raise InputError("an earlier line has the same figure")
            except InputError as error:
                raise InputError(f"line {self.grid.lines[i]} of the figures: {error}") from None
            seen.add(place)
            for j, paper in papers.items():
                _enter(paper, quantity, index, cells[j])
        if not seen:
            raise InputError("there is no figure to compare")
        return list(papers.values())


def papers_of(sheet: AnswerSheet, result: Result) -> tuple[dict[Cell, Place], list[Paper]]:
    """The value of the result that each cell of a sheet stands for, and each student's paper."""
    finder = _Places(result)
    places = {cell: finder.of(*cell) for cell in sheet.cells}
    if any(q.is_by_axis and index[-1] >= len(result.eigenvalues) for q, index in places.values()):
        raise InputError("a question is about an axis that the table does not have")
    papers = [Paper(name) for name in sheet.answers]
    for paper in papers:
        for cell, place in places.items():
            _enter(paper, *place, sheet.answers[paper.name][cell])
    return places, papers


class _Places:
    """Which value of a result the first three cells of a line stand for."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self._positions: dict[Quantity, list[dict[str, int] | None]] = {}

    def of(self, path: str, *labels: str) -> tuple[Quantity, tuple[int, ...]]:
        quantities = self._result.method.by_path
        if path not in quantities:
            raise InputError(f"it names {unknown_path(path, quantities)}")
        quantity = quantities[path]
        given = [label for label in labels if label]
        if len(given) != len(quantity.dimensions):
            needs = " and ".join(quantity.dimensions) or "nothing"
            raise InputError(f"under row and column, {path} takes {needs}")
        if quantity not in self._positions:
            indices = indices_of(quantity, self._result)
            self._positions[quantity] = [
                None if each is None else _positions(each) for each in indices
            ]
        return quantity, tuple(map(_position, given, self._positions[quantity], strict=True))


def _positions(labels: Iterable[object]) -> dict[str, int]:
    """The position of each label that occurs once, with or without CSV's leading apostrophe."""
    texts = list(map(printable, labels))
    counts = Counter(texts)
    return {
        mark + text: k for mark in ("'", "") for k, text in enumerate(texts) if counts[text] == 1
    }


def _position(label: str, positions: dict[str, int] | None) -> int:
    """The position of the point with this label; or, with no `positions`, of this axis."""
    if positions is None or label not in positions:
        label = label.removesuffix(".0")  # pandas writes whole numbers so, in a column with blanks
    if positions is None:
        if not (label.isdecimal() and len(label) < 9 and 1 <= int(label) <= MAX_AXIS):
            raise InputError(f"{quoted(label)} is not the number of an axis")
        return int(label) - 1
    if printable(label) not in positions:
        alike = {k for text, k in positions.items() if folded(text) == folded(printable(label))}
        if len(alike) == 1:
            return alike.pop()
        known = (each for each in positions if f"'{each}" in positions)
        raise InputError(f"{quoted(label)} is not just one of {listed(known)}")
    return positions[printable(label)]


def _enter(paper: Paper, quantity: Quantity, index: tuple[int, ...], text: str) -> None:
    """Add one answer to a paper. An answer that cannot be read does not stop the marking."""
    if is_left_blank(text):
        paper.blanks.append((quantity, index))
        return
    try:
        printed = _as_computed(parsed(text.removeprefix("'")))
    except ValueError:
        why = Note("cause_date" if DATE.match(text) else "cause_unreadable")
        shown = shortened(text, LONGEST_UNREADABLE)
        paper.unreadable.append((Figure(quantity, index, shown, Decimal(0), Decimal(0)), why))
    else:
        paper.figures.append(Figure(quantity, index, text, **vars(printed)))


def _as_computed(printed: Printed) -> Printed:
    """The figure, with more slack if it has all the digits of a float, whose last are noise."""
    if printed.slack and len(printed.value.as_tuple().digits) in DIGITS_OF_A_FULL_FLOAT:
        return replace(printed, slack=max(printed.slack, abs(printed.value) * FLOAT_ERROR))
    return printed
