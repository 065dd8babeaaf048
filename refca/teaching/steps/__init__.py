"""The content of a worked solution, written once for every format and language."""

from collections.abc import Callable, Iterator

import pandas as pd

from refca.output.document import Block
from refca.tables.labels import Labels, as_tuple, select
from refca.teaching.sheet import Sheet
from refca.teaching.steps import axes, chi2, points, reading, subset, survey, table, theory, vectors

Step = Callable[[Sheet], Iterator[Block]]

_OF_POINTS: dict[str, Step] = {"contributions": points.contributions, "cos2": points.cos2}

# For each method, the sections by name, in their order. Those from the eigenvalues on need an axis.
SECTIONS: dict[str, dict[str, Step]] = {
    "simple": {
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
        **_OF_POINTS,
        "supplementary": points.supplementary,
        "map": reading.the_map,
        "reading": reading.comments,
    },
    "subset": {
        "residuals": subset.residuals,
        "eigenvalues": subset.eigenvalues,
        "coordinates": subset.coordinates,
        **_OF_POINTS,
        "supplementary": points.placed,
        "map": reading.the_map,
    },
    "multiple": {
        "indicator": survey.indicator,
        "burt": survey.burt,
        "inertia": survey.inertia,
        "eigenvalues": survey.eigenvalues,
        "adjustments": survey.adjustments,
        "coordinates": survey.coordinates,
        "eta2": survey.eta2,
        **_OF_POINTS,
        "supplementary": points.placed,
        "map": reading.the_map,
    },
}
# With one axis and two points a side, these say nothing that the others do not.
IDLE_IN_2X2 = {"distances", "equivalence", "axes", "svd", "transition", *_OF_POINTS}


def chosen_sections(sheet: Sheet, wanted: Labels | None) -> list[str]:
    """Their names, in the order of the course. A name may be a range, such as "margins..test"."""
    names = pd.Index(list(SECTIONS[sheet.result.method.name]))
    if wanted is not None:
        parts = [part.strip() for each in as_tuple(wanted) for part in str(each).split(",")]
        return list(names[select(names, parts, "section")])
    is_2x2 = sheet.result.method.has("chi2") and sheet.result.problem.shape == (2, 2)
    return [name for name in names if not (is_2x2 and name in IDLE_IN_2X2)]


def solution(sheet: Sheet, sections: list[str]) -> Iterator[Block]:
    steps = SECTIONS[sheet.result.method.name]
    need_an_axis = list(steps)[list(steps).index("eigenvalues") :]
    yield from table.opening(sheet)
    for name in sections:
        if sheet.axes or name not in need_an_axis:
            yield from steps[name](sheet)
    if not sheet.axes and set(sections) & set(need_an_axis):
        yield from reading.no_axis(sheet)
