"""`mark`: mark answer sheets as a teacher does, and report by student and by question."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, groupby
from numbers import Real
from os import PathLike
from pathlib import Path

from refca.analysis import solve
from refca.digits import fixed
from refca.errors import InputError, option, quoted, require_choice, require_whole
from refca.language.phrasebook import Phrasebook
from refca.marking.compare import FORMAT, cause_in_words, counts, in_words, mistake_as_json
from refca.marking.figures import Place, papers_of
from refca.marking.judging import Marks, Mistake, StepJudge
from refca.marking.sheet import AnswerSheet, Cell, folded, read_sheet, require_no_sheet
from refca.output.document import Block, Document, Heading, Lines, Paragraph, Tabular
from refca.output.export import field
from refca.output.saving import write_file, write_workbook
from refca.output.writers import html, text
from refca.results.result import Result
from refca.tables.labels import listed

type File = str | PathLike[str]
type Variant = tuple[str, int]  # the tables of a sheet as text, and the decimals that it asks for

SUFFIXES = ".txt", ".csv", ".json", ".xlsx"
LONGEST_NAME = 60  # characters, of the file of a student's feedback


def mark(
    sheets: File | Iterable[File], *, points: Mapping[str, float] | None = None, lang: str = "en"
) -> Marking:
    """Mark answer sheets, each on the table that it carries.

    A figure is right if it is true, or comes from right figures that were rounded as the sheet
    asks. It is carried, and keeps its marks, if it follows from an earlier mistake.

    Args:
        sheets: the path of an answer sheet, or several. Each student is a file, or a column of one.
        points: the points of any questions, by their names or numbers. The others are worth 1.
        lang: the language of the marks and of the feedback, "en" or "fr".

    Returns:
        A `Marking`, which prints as the report of `refca mark`, and names any damaged sheet.

    Raises:
        InputError: if no sheet can be read, or `points` names a question that no sheet has.
    """
    say = Phrasebook(lang)
    paths = [sheets] if isinstance(sheets, str | PathLike) else sheets
    students, damaged, judges = [], {}, dict[Variant, StepJudge]()
    for path in dict.fromkeys(map(Path, paths)):
        try:
            students += _students(path, judges)
        except InputError as error:
            damaged[path] = str(error) if str(path) in str(error) else f"{path}: {error}"
        except OSError as error:
            damaged[path] = f"{path}: {error.strerror}"
    if not students:
        raise InputError("; ".join(damaged.values()) or "there is no sheet to mark")
    return Marking(_named_apart(_weighted(students, points or {})), damaged, say)


@dataclass(frozen=True)
class QuestionMarks:
    """One student's marks on one question, whose figures share its points equally."""

    number: int
    name: str
    text: str
    share: Fraction  # of the figures, that are right or carried
    points: Fraction = Fraction(1)

    @property
    def earned(self) -> Fraction:
        return self.share * self.points


@dataclass(frozen=True)
class Student:
    """The marks of one student.

    Attributes:
        name: the heading of the student's column, or the name of the file.
        file: the answer sheet.
        result: the analysis of the student's own table.
        figures: how many figures are right or blank, and which are wrong or carried.
        questions: the marks of each question that has figures.
        mistakes: the wrong and the carried figures by their cells, in the order of the sheet.
        numbers: the number of the question that each cell of the sheet belongs to.
    """

    name: str
    file: Path
    result: Result
    figures: Marks
    questions: list[QuestionMarks]
    mistakes: dict[Cell, Mistake]
    numbers: dict[Cell, int]

    @property
    def earned(self) -> Fraction:
        return sum((each.earned for each in self.questions), Fraction(0))

    @property
    def points(self) -> Fraction:
        return sum((each.points for each in self.questions), Fraction(0))

    @property
    def mark(self) -> Fraction:
        """The share of the points that the student earned."""
        return self.earned / self.points

    @property
    def first_wrong(self) -> Cell | None:
        """The first figure that is neither right nor carried."""
        return next((cell for cell, x in self.mistakes.items() if not x.follows_from), None)


def _students(path: Path, judges: dict[Variant, StepJudge]) -> list[Student]:
    """Mark the students of one file. `judges` keeps the judge of each variant that was met."""
    sheet = read_sheet(path)
    tables = "".join(table.to_frame().to_csv() for table in sheet.parts)
    try:
        require_whole("the number of decimals", sheet.decimals, 0, 12)
        if (variant := (tables, sheet.decimals)) not in judges:
            judges[variant] = StepJudge(solve(sheet.problem, backend="auto"), sheet.decimals)
        judge = judges[variant]
        places, papers = papers_of(sheet, judge.result)
        marks = judge.marks(papers)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return [_student(path, sheet, judge.result, places, each) for each in marks]


def _student(
    path: Path, sheet: AnswerSheet, result: Result, places: dict[Cell, Place], marks: Marks
) -> Student:
    """Sort the marks of one paper by question."""
    found = {(x.figure.quantity, x.figure.index): x for x in (*marks.mistakes, *marks.carried)}
    mistakes = {cell: found[place] for cell, place in places.items() if place in found}
    lost = {*marks.left_blank, *(place for place, x in found.items() if not x.follows_from)}
    questions: list[QuestionMarks] = []
    numbers: dict[Cell, int] = {}
    for number, question in enumerate(sheet.questions, 1):
        numbers |= dict.fromkeys(question.cells, number)
        if question.cells:
            kept = sum(places[cell] not in lost for cell in question.cells)
            share = Fraction(kept, len(question.cells))
            questions.append(QuestionMarks(number, question.name, question.text, share))
    return Student(marks.name, path, result, marks, questions, mistakes, numbers)


def _weighted(students: list[Student], points: Mapping[str, float]) -> list[Student]:
    """The students, with the teacher's points on each question."""
    asked = [question for student in students for question in student.questions]
    names = dict.fromkeys(each.name for each in asked)
    worth: dict[str, Fraction] = {}
    for key, value in points.items():
        meant = {each.name for each in asked if str(key) in (each.name, str(each.number))}
        if len(meant) != 1:
            raise InputError(
                f"{option('points')} names {quoted(key)}, which is not just one of the questions "
                f"that have figures: {', '.join(names)}"
            )
        if not (isinstance(value, Real) and 0 <= value < math.inf):
            raise InputError(f"{option('points')} takes 0 or more for a question, not {value!r}")
        worth[meant.pop()] = Fraction(str(value))
    students = [
        replace(x, questions=[replace(q, points=worth.get(q.name, q.points)) for q in x.questions])
        for x in students
    ]
    if pointless := [each.name for each in students if not each.points]:
        raise InputError(f"{option('points')} leaves no point to earn for {listed(pointless)}")
    return students


def _named_apart(students: list[Student]) -> list[Student]:
    """The students, with the file beside any name that several of them have."""
    uses = Counter(each.name for each in students)
    return [replace(x, name=f"{x.name} ({x.file})") if uses[x.name] > 1 else x for x in students]


@dataclass(frozen=True, repr=False)
class Marking:
    """What `mark` found. It prints as a report.

    Attributes:
        students: the marks of each student, in the order of the sheets.
        damaged: for each sheet that could not be marked, the reason.
        say: the phrases of the report's language.
    """

    students: list[Student]
    damaged: dict[Path, str]
    say: Phrasebook

    @property
    def passed(self) -> bool:
        """Whether every sheet was marked, and every figure is right."""
        return not self.damaged and all(x.figures.mark == 1 for x in self.students)

    def __repr__(self) -> str:
        return text.write(Document(list(_class_report(self)), say=self.say))

    def as_csv(self) -> str:
        """A line for each student. The names of the columns are the same in every language."""
        lines = (
            (x and field(x) if isinstance(x, str) else "" if x is None else str(x) for x in line)
            for line in self._lines()
        )
        return "\ufeff" + "\n".join(map(",".join, lines))

    def as_json(self) -> str:
        """Each student's counts, marks, mistakes and remarks, and the damaged sheets."""
        students = [_as_json(each, self.say) for each in self.students]
        damaged = [{"file": str(path), "error": why} for path, why in self.damaged.items()]
        content = {"format": FORMAT, "notes": [], "students": students, "damaged": damaged}
        return json.dumps(content, indent=1)

    def save(self, path: File) -> None:
        """Write the marks as text, CSV, JSON or a workbook, by the extension of `path`.

        An answer sheet or a class file is never overwritten.
        """
        suffix = Path(path).suffix.lower()
        require_choice("the extension of a file of marks", suffix, SUFFIXES)
        require_no_sheet(Path(path))
        if suffix == ".xlsx":
            keys = "student", "quantity", "row", "column", "given", "right", "cause", "follows_from"
            mistakes = [
                [x.name, *(_mistake(one, x, self.say)[key] for key in keys[1:])]
                for x in self.students
                for one in x.mistakes.values()
            ]
            write_workbook(path, {"marks": self._lines(), "mistakes": [keys, *mistakes]})
        else:
            write = {".txt": self.__repr__, ".csv": self.as_csv, ".json": self.as_json}[suffix]
            write_file(path, write() + "\n")

    def feedback(self, student: Student) -> str:
        """The page of feedback for one student, as HTML."""
        title = self.say.plain("feedback.title", student=student.name)
        return html.write(Document(list(_feedback(student, self.say)), title, self.say))

    def save_feedback(self, folder: File) -> None:
        """Write a page for each student in a folder, which is made if need be."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        taken = set()  # without case or accents, which some file systems ignore
        for student in self.students:
            stem = re.sub(r"[^\w-]+", "-", student.name).strip("-")[:LONGEST_NAME] or "student"
            names = (f"{stem}-{k}" if k > 1 else stem for k in count(1))
            name = next(each for each in names if folded(each) not in taken)
            taken.add(folded(name))
            write_file(Path(folder, f"{name}.html"), self.feedback(student))

    @property
    def _questions(self) -> dict[str, set[int]]:
        """The numbers that each question has on the sheets, by its name."""
        numbers = defaultdict(set)
        for student in self.students:
            for question in student.questions:
                numbers[question.name].add(question.number)
        return numbers

    def _lines(self) -> list[list[str | float | None]]:
        """The table of marks for a spreadsheet, with a line for each damaged sheet too."""
        rows: list[dict[str, str | float | None]] = []
        for student in self.students:
            first = student.first_wrong
            rows.append(
                {
                    "student": student.name,
                    **{each.name: _rounded(each.earned) for each in student.questions},
                    "points": _rounded(student.earned),
                    "points_out_of": _rounded(student.points),
                    "mark": _rounded(student.mark),
                    **counts(student.figures),
                    "carried": len(student.figures.carried),
                    "first_wrong_step": first and _first_step(student, first, self.say),
                    "file": str(student.file),
                }
            )
        header = [*dict.fromkeys(["student", *self._questions, *rows[0]]), "error"]
        rows += [{"student": x.stem, "file": str(x), "error": e} for x, e in self.damaged.items()]
        return [[*header], *([row.get(key) for key in header] for row in rows)]


def _rounded(value: Fraction) -> float:
    return float(round(value, 4))


def _as_json(student: Student, say: Phrasebook) -> dict[str, object]:
    first = student.first_wrong
    return {
        "student": student.name,
        "file": str(student.file),
        **counts(student.figures),
        "carried": len(student.figures.carried),
        "mark": float(student.mark),
        "points": float(student.earned),
        "points_out_of": float(student.points),
        "questions": [
            {
                "number": each.number,
                "name": each.name,
                "points": float(each.earned),
                "points_out_of": float(each.points),
            }
            for each in student.questions
        ],
        "first_wrong_step": first and first.quantity,
        "mistakes": [_mistake(each, student, say) for each in student.mistakes.values()],
        "remarks": [remark.said(say) for remark in student.figures.remarks],
    }


def _mistake(mistake: Mistake, student: Student, say: Phrasebook) -> dict[str, str | int | None]:
    return mistake_as_json(mistake, student.result, say) | {"follows_from": mistake.follows_from}


def _class_report(marking: Marking) -> Iterator[Block]:
    """Each student's first wrong step, the table of marks, and the sheets that were not marked."""
    say, questions = marking.say, marking._questions
    for student in marking.students:
        if first := student.first_wrong:
            yield Lines([f"— {student.name} —", *_summary(student, first, say)])
    numbers = [number for each in questions.values() for number in each]
    is_alike = len(numbers) == len(set(numbers)) == len(questions)
    heads = [f"Q{number}" for number in numbers] if is_alike else list(questions)
    lines = [
        [say.plain("marks.student"), *heads, *map(say.plain, ("feedback.points", "marks.mark"))]
    ]
    for student in marking.students:
        earned = {each.name: _points(each.earned, say) for each in student.questions}
        total = f"{_points(student.earned, say)}/{_points(student.points, say)}"
        marks = (earned.get(name, "") for name in questions)
        lines.append([student.name, *marks, total, say.percent(student.mark)])
    yield Tabular(lines)
    if marking.damaged:
        yield Paragraph(say("feedback.damaged", files=", ".join(map(str, marking.damaged))))


def _summary(student: Student, first: Cell, say: Phrasebook) -> Iterator[str]:
    """The first wrong step and its cause, what follows from mistakes, and the other wrong steps."""
    yield say.plain("feedback.first", step=_first_step(student, first, say))
    wrong = [cell for cell, each in student.mistakes.items() if not each.follows_from]
    if others := dict.fromkeys(x.quantity for x in wrong if x.quantity != first.quantity):
        yield say.plain("feedback.others", steps=", ".join(_step(each, say) for each in others))
    if carried := len(student.figures.carried):
        yield say.plain("feedback.carried", count=carried)


def _first_step(student: Student, cell: Cell, say: Phrasebook) -> str:
    """The sentences that name a wrong step, its first wrong figure and its cause."""
    mistake = student.mistakes[cell]
    step = say.plain("feedback.step", step=_step(cell.quantity, say), number=student.numbers[cell])
    return " ".join([step, _figure(cell, mistake, say) + ".", *_why(mistake, say)])


def _feedback(student: Student, say: Phrasebook) -> Iterator[Block]:
    """A student's mark and first wrong step, and then what became of each question."""
    total = {"earned": _points(student.earned, say), "points": _points(student.points, say)}
    yield Paragraph(say("feedback.mark", **total, percent=say.percent(student.mark)))
    if first := student.first_wrong:
        yield Lines(list(_summary(student, first, say)))
    if student.figures.remarks:
        yield Lines([remark.said(say) for remark in student.figures.remarks])
    for question in student.questions:
        marks = {"earned": _points(question.earned, say), "points": _points(question.points, say)}
        yield Heading(say("feedback.question", number=question.number, **marks))
        yield Paragraph(question.text)
        cells = [cell for cell, number in student.numbers.items() if number == question.number]
        own = [(cell, student.mistakes[cell]) for cell in cells if cell in student.mistakes]
        for why, group in groupby(own, lambda pair: _why(pair[1], say)):
            yield Lines([*(_figure(cell, each, say) + "." for cell, each in group), *why])
        wrong = sum(not each.follows_from for _, each in own)
        if blanks := int((1 - question.share) * len(cells)) - wrong:
            yield Paragraph(say("feedback.blank", count=blanks))
        if len(cells) > len(own) + blanks:
            yield Paragraph(say("feedback.rest_right" if own or blanks else "feedback.right"))


def _figure(cell: Cell, mistake: Mistake, say: Phrasebook) -> str:
    """A mistake, with its figure named as on the sheet."""
    key = "cells." + cell.quantity.replace(".", "_")
    return in_words(mistake, say.plain(key, row=cell.row, column=cell.column), say)


def _why(mistake: Mistake, say: Phrasebook) -> list[str]:
    """The sentence that explains a mistake, if there is one."""
    if mistake.follows_from:
        return [say.plain("feedback.follows", step=_step(mistake.follows_from, say))]
    if mistake.cause:
        return [say.plain("marks.cause", cause=cause_in_words(mistake.cause, say))]
    return []


def _step(path: str, say: Phrasebook) -> str:
    return say.plain("steps." + path.replace(".", "_"))


def _points(value: Fraction, say: Phrasebook) -> str:
    """Points to two decimals at most."""
    return say.decimal(fixed(value, 2).rstrip("0").removesuffix("."))
