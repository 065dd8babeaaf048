"""The role of each column of a survey: first as the user names it, and then by what it holds."""

from collections import Counter
from numbers import Integral

import numpy as np
import pandas as pd

from refca.errors import InputError, option, quoted
from refca.language.notes import Note
from refca.reading import screening
from refca.reading.columns import Column
from refca.reading.options import Options
from refca.reading.questions import Question
from refca.tables.labels import Labels, as_tuple, listed, select


class Roles:
    """The positions of a survey's columns, in a list for each role. No column has two roles."""

    def __init__(self, columns: list[Column], options: Options, weights: Column | None) -> None:
        """Assign the roles. `columns` omit foreign lines; `weights` are any passed as numbers."""
        self.names = [each.name or f"column_{j + 1}" for j, each in enumerate(columns)]
        self.columns, self.options, self.notes = columns, options, list[Note]()
        self.unassigned = list(range(len(columns)))

        self._take(options.drop_columns)
        self.supplementary = self._take(options.supplementary_variables)
        self.numbers = self._take(options.supplementary_numbers)
        name = options.weights if isinstance(options.weights, str | Integral) else ""
        self.weights = self._take([] if name == "" else [name])
        self.labels = self._take(self.names[0] if options.row_labels else options.label_column)
        self.variables = self._take(options.variables)
        if len(self.weights) > 1 or len(self.labels) > 1:
            raise InputError(f"{option('weights')} and {option('label_column')} take one column")

        if weights:  # The weights may be a column of the frame itself.
            self.unassigned = [j for j in self.unassigned if not _is_same(columns[j], weights)]
        elif options.weights is None:  # R's name for the counts of a table in long format
            self.weights = self._assign_by_default(
                "weights", [j for j in self.unassigned if self._is_freq(j)]
            )
        if not self.labels and options.row_labels is None:
            self.labels = self._assign_by_default(
                "identifiers", list(filter(self._holds_names, self.unassigned))
            )
        if options.variables is None:
            self.variables = self.unassigned
        used = Counter(self.names[j] for j in (*self.variables, *self.supplementary, *self.numbers))
        if twice := [name for name, count in used.items() if count > 1]:
            dropped = option("drop_columns", [*as_tuple(options.drop_columns), *twice])
            raise InputError(
                f"more than one column is named {listed(twice)}: rename them or, to leave them "
                f"all out, give {dropped}"
            )

    def _take(self, wanted: Labels | None) -> list[int]:
        """The columns of these names, in the order given. A range skips any with a role."""
        taken = []
        for label in dict.fromkeys(as_tuple(wanted)):
            names = [each.name for each in self.columns] if label == "" else self.names
            found = np.flatnonzero(select(pd.Index(names, dtype=object), [label], "column"))
            if len(found) == 1 and found[0] not in self.unassigned:
                raise InputError(f"the column {quoted(label)} is given two roles")
            taken += [j for j in self.unassigned if j in found]
            self.unassigned = [j for j in self.unassigned if j not in found]
        return taken

    def _assign_by_default(self, note: str, candidates: list[int]) -> list[int]:
        """Give the first candidate a role that the user did not name, with a note."""
        for j in candidates[:1]:
            self.unassigned.remove(j)
            self.notes.append(Note(note, name=quoted(self.names[j]), option=option("weights", "")))
        return candidates[:1]

    def _is_freq(self, j: int) -> bool:
        return self.names[j] == "Freq" and self.columns[j].numbers is not None

    def _holds_names(self, j: int) -> bool:
        column, is_chosen = self.columns[j], self.options.variables is not None
        has_rival = any(self.columns[k].is_all_distinct for k in self.unassigned if k != j)
        stands_out = is_chosen or (
            min(len(self.unassigned), len(column.codes)) > 2 and not has_rival
        )
        is_numbering = is_chosen and j == 0 and screening.is_serial(column)
        return is_numbering or screening.names_individuals(column, j == 0, stands_out)

    def questions(self, ignored: list[int]) -> list[Question]:
        """The questions about the columns that the user did not name, apart from those ignored."""
        named = list(map(Column.renamed, self.columns, self.names, strict=True))
        unassigned = [j for j in self.unassigned if j not in ignored]
        asked = {j: question for j in unassigned if (question := screening.about_column(named[j]))}
        sound = [
            j for j in dict.fromkeys([*self.variables, *unassigned]) if j not in [*asked, *ignored]
        ]
        counts = self._about_counts(named, unassigned, sound)
        if (
            self.options.variables is not None
        ):  # Other columns are left out, but counts would matter.
            return list(counts.values())
        screening.refuse_a_table([named[j] for j in unassigned], bool(self.labels))
        questions = [question for _, question in sorted((asked | counts).items())]
        variables = [j for j in sound if j not in counts or not counts[j].answer["weights"]]
        findings = [each for j in variables if (each := screening.about_spelling(named[j]))]
        if nameless := [self.names[j] for j in variables if not self.columns[j].name]:
            findings.append(f"the header has no name for {listed(nameless)}")
        if findings:  # To keep these columns, the user has to name the variables.
            names = [self.names[j] for j in variables]
            return [*questions, Question("; ".join(findings), {"variables": names})]
        hint = Question(f"a column that {option('variables')} names is never questioned", {})
        return [*questions, hint] if questions else []

    def _about_counts(
        self, named: list[Column], unassigned: list[int], sound: list[int]
    ) -> dict[int, Question]:
        """The question about the column likeliest to hold counts, unless weights are settled."""
        if self.options.weights is not None or self.weights:
            return {}
        fallback: dict[int, Question] = {}
        for j in reversed(unassigned):
            others, is_outer = [named[k] for k in sound if k != j], j in (0, len(named) - 1)
            if question := screening.about_counts(named[j], others, is_outer):
                if question.answer["weights"]:
                    return {j: question}
                fallback = fallback or {j: question}
        return fallback


def _is_same(column: Column, weights: Column) -> bool:
    """Whether the weights are this column of numbers, or were worked out from it under its name."""
    if column.numbers is None:
        return False
    if column.name and column.name == weights.name:
        return True
    is_alike = np.array_equal(column.codes, weights.codes)
    return is_alike and np.array_equal(column.values, weights.values)
