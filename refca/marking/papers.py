"""The answers of a class: refca's own CSV layout, with a column for each student."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from refca.errors import InputError
from refca.language.notes import Note
from refca.marking.figures import Figure, Paper, indices_of
from refca.marking.notation import DATE, Printed, is_left_blank, parsed
from refca.reading.files import read_file
from refca.reading.grid import Grid
from refca.reading.options import Options
from refca.results.paths import unknown_path
from refca.results.quantities import Quantity
from refca.results.result import Result
from refca.tables.labels import listed, printable, quoted

HEADER = ["quantity", "row", "column"]
ABOUT = "backend", "note"  # the lines of `analyze --format csv` that hold no figure
FLOAT_DIGITS, FLOAT_ERROR = range(14, 18), Decimal("1e-12")
MAX_AXIS = 10**6


@dataclass(frozen=True)
class ClassFile:
    grid: Grid
    students: dict[int, str]  # by the position of their column

    @classmethod
    def read(cls, path: Path) -> ClassFile:
        grid = read_file(path, Options())
        if (
            not (isinstance(grid, Grid) and len(grid))
            or [cell.lower() for cell in grid.row(0)[:3]] != HEADER
        ):
            raise InputError(f"{path} should begin with the columns {', '.join(HEADER)}")
        names = grid.row(0)
        students = {j: names[j] for j in range(len(HEADER), grid.width) if grid.filled[:, j].any()}
        if "" in students.values() or not students:
            raise InputError(f"in {path}, each column of answers needs a name in its first line")
        if twice := [name for name, count in Counter(students.values()).items() if count > 1]:
            raise InputError(f"in {path}, more than one column is named {listed(twice)}")
        return cls(grid, students)

    def named(self, part: str) -> list[str]:
        """The labels that its lines give to a kind of point."""
        lines = map(self.grid.row, range(1, len(self.grid)))
        return list(
            dict.fromkeys(
                row.removeprefix("'") for path, row, *_ in lines if path.startswith(f"{part}.")
            )
        )

    def papers(self, result: Result) -> list[Paper]:
        papers = {j: Paper(name) for j, name in self.students.items()}
        places, seen = _Places(result), set()
        for i in range(1, len(self.grid)):
            cells = self.grid.row(i)
            if cells[0] in ABOUT:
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
    """A label that two points share has none. CSV may put an apostrophe before one."""
    texts = list(map(printable, labels))
    counts = Counter(texts)
    return {
        mark + text: k for mark in ("'", "") for k, text in enumerate(texts) if counts[text] == 1
    }


def _position(label: str, positions: dict[str, int] | None) -> int:
    if positions is None or label not in positions:
        label = label.removesuffix(".0")  # pandas writes whole numbers so, in a column with blanks
    if positions is None:
        if not (label.isdecimal() and len(label) < 9 and 1 <= int(label) <= MAX_AXIS):
            raise InputError(f"{quoted(label)} is not the number of an axis")
        return int(label) - 1
    if printable(label) not in positions:
        known = (each for each in positions if f"'{each}" in positions)
        raise InputError(f"{quoted(label)} is not just one of {listed(known)}")
    return positions[printable(label)]


def _enter(paper: Paper, quantity: Quantity, index: tuple[int, ...], text: str) -> None:
    """One student's slip of the pen does not stop the marking."""
    if is_left_blank(text):
        paper.blanks.append((quantity, index))
        return
    try:
        printed = _as_computed(parsed(text.removeprefix("'")))
    except ValueError:
        why = Note("cause_date" if DATE.match(text) else "cause_unreadable")
        paper.unreadable.append((Figure(quantity, index, text, Decimal(0), Decimal(0)), why))
    else:
        paper.figures.append(Figure(quantity, index, text, **vars(printed)))


def _as_computed(printed: Printed) -> Printed:
    """A spreadsheet writes out all the digits of a float, whose last few are only rounding."""
    if printed.slack and len(printed.value.as_tuple().digits) in FLOAT_DIGITS:
        return replace(printed, slack=max(printed.slack, abs(printed.value) * FLOAT_ERROR))
    return printed
