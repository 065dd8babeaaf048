"""The content of a worked solution, written once for every format and language."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from refca.output.document import Block
from refca.tables.labels import Labels, as_tuple, select
from refca.teaching.example import WorkedExample
from refca.teaching.steps import axes, chi2, points, reading, survey, table, theory, vectors

Step = Callable[[WorkedExample[Any]], Iterator[Block]]  # each takes the result of its own method


@dataclass(frozen=True)
class Syllabus:
    """What the worked solution of one method holds.

    Attributes:
        sections: the step that writes each section, by name and in order. The sections from
            "eigenvalues" on need an axis.
        no_axis: the key of the phrase that ends a solution with no axis.
        idle_in_2x2: the sections that would only repeat the others in a 2 × 2 table.
        has_questions: whether there is a question sheet, with its answer key.
    """

    sections: dict[str, Step]
    no_axis: str = "notes.no_inertia"
    idle_in_2x2: Collection[str] = ()
    has_questions: bool = False


_AIDS: dict[str, Step] = {"contributions": points.contributions, "cos2": points.cos2}

SYLLABUSES = {
    "simple": Syllabus(
        {
            "margins": table.margins,
            "frequencies": table.frequencies,
            "profiles": table.profiles,
            "distances": table.distances,
            "equivalence": theory.equivalence,
            "expected": chi2.independence,
            "test": chi2.test,
            "inertia": chi2.inertia,
            "matrices": axes.matrices,
            "eigenvalues": axes.eigenvalues,
            "axes": axes.how_many,
            "vectors": vectors.eigenvectors,
            "svd": theory.svd,
            "coordinates": points.coordinates,
            "transition": points.transition,
            "correlation": theory.correlation,
            **_AIDS,
            "supplementary": points.supplementary,
            "map": reading.the_map,
            "reading": reading.comments,
        },
        no_axis="independent.text",
        idle_in_2x2={"distances", "equivalence", "axes", "svd", "transition", *_AIDS},
        has_questions=True,
    ),
    "subset": Syllabus(
        {
            "residuals": theory.subset_residuals,
            "eigenvalues": axes.subset_eigenvalues,
            "coordinates": points.subset_coordinates,
            **_AIDS,
            "supplementary": points.placed,
            "map": reading.the_map,
        }
    ),
    "multiple": Syllabus(
        {
            "indicator": survey.indicator,
            "burt": survey.burt,
            "inertia": survey.inertia,
            "eigenvalues": survey.eigenvalues,
            "adjustments": survey.adjustments,
            "coordinates": survey.coordinates,
            "eta2": survey.eta2,
            **_AIDS,
            "supplementary": points.placed,
            "map": partial(reading.the_map, draws_rows=False),
        }
    ),
}


def names_and_ranges(wanted: Labels | None) -> list[str]:
    """The sections as the user gave them, one by one or with commas between."""
    return [part.strip() for each in as_tuple(wanted) for part in str(each).split(",")]


def chosen_sections(example: WorkedExample, wanted: Labels | None) -> list[str]:
    """The names of the sections to write, in the order of the course.

    `wanted` may have ranges, such as "margins..test". With None, all that are of use are written.
    """
    syllabus = SYLLABUSES[example.result.method.name]
    names = pd.Index(list(syllabus.sections))
    if wanted is not None:
        return list(names[select(names, names_and_ranges(wanted), "section")])
    idle = syllabus.idle_in_2x2 if example.result.problem.shape == (2, 2) else ()
    return [name for name in names if name not in idle]


def solution(example: WorkedExample, sections: list[str]) -> Iterator[Block]:
    """The opening and these sections. With no axis, a conclusion replaces those that need one."""
    syllabus = SYLLABUSES[example.result.method.name]
    names = list(syllabus.sections)
    need_an_axis = names[names.index("eigenvalues") :]
    yield from table.opening(example)
    for name in sections:
        if example.axes or name not in need_an_axis:
            yield from syllabus.sections[name](example)
    if not example.axes and set(sections) & set(need_an_axis):
        yield example.heading("independent")
        yield example.paragraph(syllabus.no_axis)
