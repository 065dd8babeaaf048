"""The role of each column of a survey: first as the user names it, and then by what it holds."""

from collections import Counter
from numbers import Integral

import numpy as np
import pandas as pd

from refca.errors import InputError, option, quoted
from refca.language.notes import Note
from refca.reading import doubts
from refca.reading.columns import Column
from refca.reading.options import Options
from refca.reading.questions import Question
from refca.tables.labels import Labels, as_tuple, listed, select


class Roles:
    """Each role is a list of the positions of its columns. No column has two roles."""

    def __init__(self, columns: list[Column], options: Options, weights: Column | None) -> None:
        """`columns` has no foreign line, and `weights` are any that were given as numbers."""
        self.names = [each.name or f"column_{j + 1}" for j, each in enumerate(columns)]
        self.columns, self.options, self.notes = columns, options, list[Note]()
        self.spare = list(range(len(columns)))

        self._take(options.drop_columns)
        self.supplementary = self._take(options.supplementary_variables)
        self.numbers = self._take(options.supplementary_numbers)
        is_named = isinstance(options.weights, str | Integral) and options.weights != ""
        self.weights = self._take([options.weights] if is_named else None)
        self.labels = self._take(self.names[0] if options.row_labels else options.label_column)
        self.variables = self._take(options.variables)
        if len(self.weights) > 1 or len(self.labels) > 1:
            raise InputError(f"{option('weights')} and {option('label_column')} take one column")

        if weights:  # They may be a column of the frame itself.
            self.spare = [j for j in self.spare if not _is_same(columns[j], weights)]
        elif options.weights is None:  # R's name for the counts of a table in long format
            self.weights = self._adopt("weights", [j for j in self.spare if self._is_freq(j)])
        if not self.labels and options.row_labels is None:
            self.labels = self._adopt("identifiers", list(filter(self._holds_names, self.spare)))
        if options.variables is None:
            self.variables = self.spare
        used = Counter(self.names[j] for j in (*self.variables, *self.supplementary, *self.numbers))
        if twice := [name for name, count in used.items() if count > 1]:
            raise InputError(f"more than one column is named {listed(twice)}")

    def _take(self, wanted: Labels | None) -> list[int]:
        """The columns of these names, in the order given. A range passes over those with a role."""
        taken = []
        for label in dict.fromkeys(as_tuple(wanted)):
            names = [each.name for each in self.columns] if label == "" else self.names
            found = np.flatnonzero(select(pd.Index(names, dtype=object), [label], "column"))
            if len(found) == 1 and found[0] not in self.spare:
                raise InputError(f"the column {quoted(label)} is given two roles")
            taken += [j for j in self.spare if j in found]
            self.spare = [j for j in self.spare if j not in found]
        return taken

    def _adopt(self, note: str, candidates: list[int]) -> list[int]:
        """Give the first candidate a role that the user did not name, with a note."""
        for j in candidates[:1]:
            self.spare.remove(j)
            self.notes.append(Note(note, name=quoted(self.names[j]), option=option("weights", "")))
        return candidates[:1]

    def _is_freq(self, j: int) -> bool:
        return self.names[j] == "Freq" and self.columns[j].numbers is not None

    def _holds_names(self, j: int) -> bool:
        column, is_chosen = self.columns[j], self.options.variables is not None
        has_rival = any(self.columns[k].is_all_distinct for k in self.spare if k != j)
        stands_out = is_chosen or (min(len(self.spare), len(column.codes)) > 2 and not has_rival)
        is_numbering = is_chosen and j == 0 and doubts.is_serial(column)
        return is_numbering or doubts.names_individuals(column, j == 0, stands_out)

    def questions(self, ignored: list[int]) -> list[Question]:
        """The questions about the columns that the user did not name, apart from those ignored."""
        named = list(map(Column.called, self.columns, self.names, strict=True))
        spare = [j for j in self.spare if j not in ignored]
        asked = {j: question for j in spare if (question := doubts.about_column(named[j]))}
        sound = [j for j in dict.fromkeys([*self.variables, *spare]) if j not in [*asked, *ignored]]
        counts = self._about_counts(named, spare, sound)
        if self.options.variables is not None:  # The rest is left out, but counts would matter.
            return list(counts.values())
        doubts.refuse_a_table([named[j] for j in spare], bool(self.labels))
        questions = [question for _, question in sorted((asked | counts).items())]
        variables = [j for j in sound if j not in counts or not counts[j].answer["weights"]]
        findings = [each for j in variables if (each := doubts.about_spelling(named[j]))]
        if nameless := [self.names[j] for j in variables if not self.columns[j].name]:
            findings.append(f"the header has no name for {listed(nameless)}")
        if findings:  # These columns stay, which takes naming them.
            names = [self.names[j] for j in variables]
            return [*questions, Question("; ".join(findings), {"variables": names})]
        hint = Question(f"a column that {option('variables')} names is never questioned", {})
        return [*questions, hint] if questions else []

    def _about_counts(
        self, named: list[Column], spare: list[int], sound: list[int]
    ) -> dict[int, Question]:
        """The question about the last column that may hold counts, unless weights are settled."""
        if self.options.weights is None and not self.weights:
            for j in reversed(spare):
                others, is_outer = [named[k] for k in sound if k != j], j in (0, len(named) - 1)
                if question := doubts.about_counts(named[j], others, is_outer):
                    return {j: question}
        return {}


def _is_same(column: Column, weights: Column) -> bool:
    if column.name and column.name == weights.name:
        return True
    is_alike = column.numbers is not None and np.array_equal(column.codes, weights.codes)
    return is_alike and np.array_equal(column.values, weights.values)
