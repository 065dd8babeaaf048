"""Each back-end's formulas give what the plain definitions give, and say which clause they are."""

import inspect
import re

import numpy as np
import pytest

from refca import analyze, analyze_multiple, definitions
from refca.exact import formulas as exact_formulas
from refca.exact import survey_formulas as exact_survey_formulas
from refca.floating import formulas as float_formulas
from refca.floating import survey_formulas as float_survey_formulas
from refca.results.floats import as_floats
from tests.witness import Witness, assert_agrees_with_definitions

DRAW = np.random.RandomState(5)
TABLE = DRAW.randint(1, 50, (6, 5))
SURVEY = {name: DRAW.randint(1, 4, 12) for name in "ABCSX"}
EXTRA = {"supplementary_rows": [5], "supplementary_columns": [4]}
ROLES = {"supplementary_variables": ["S"], "supplementary_numbers": ["X"], "keep_lines": True}
ANALYSES = {
    "simple": lambda **way: analyze(TABLE, **EXTRA, **way),
    "subset": lambda **way: analyze(TABLE, subset_rows=[0, 2, 3], **EXTRA, **way),
    "multiple": lambda **way: analyze_multiple(SURVEY, supplementary_rows=[5], **ROLES, **way),
}
WITH_ARGUMENTS = {"critical_value", "rows.distance_terms", "columns.distance_terms"}


@pytest.mark.parametrize("method", ANALYSES)
def test_every_quantity_is_that_of_the_plain_definitions(method):
    assert_agrees_with_definitions(ANALYSES[method]())
    result = ANALYSES[method](backend="float")
    witness = Witness(result.problem, 30)
    for path in result.method.by_path.keys() - WITH_ARGUMENTS:
        got = as_floats(result.method.by_path[path].of(result))
        np.testing.assert_allclose(got, as_floats(witness[path]), 1e-11, 1e-14, err_msg=path)


@pytest.mark.parametrize("backend", ["exact", "float"])
def test_the_quantities_that_take_arguments(backend):
    result = ANALYSES["simple"](backend=backend)
    witness = Witness(result.problem, 30)
    profiles, centroid = witness["rows.profiles"], witness["rows.mean_profile"]
    terms = definitions.distance_terms(profiles[1], profiles[3], centroid)
    first = [witness[path][..., :2] for path in ("rows.principal", "columns.principal")]
    rebuilt = definitions.reconstitution(
        witness["cells.expected"], *first, witness["eigenvalues"][:2]
    )
    tail = witness.upper_tail(float(result.critical_value(0.01)), witness["dof"])
    for got, right in (
        (result.rows.distance_terms(1, 3), terms),
        (result.rows.squared_distance(1, 3), terms.sum()),
        (result.reconstitute(2), rebuilt),
        (0.01, tail),
    ):
        np.testing.assert_allclose(as_floats(got), as_floats(right), 1e-12)


@pytest.mark.parametrize(
    "module", [exact_formulas, float_formulas, exact_survey_formulas, float_survey_formulas]
)
def test_each_formula_names_its_clause(module):
    classes = [each for each in vars(module).values() if inspect.getmodule(each) is module]
    formulas = [
        (name, formula)
        for each in filter(inspect.isclass, classes)
        for name, formula in vars(each).items()
        if hasattr(formula, "__get__") and not name.startswith(("_", "as_")) and formula.__doc__
    ]
    assert len(formulas) > 15
    unnamed = [name for name, each in formulas if not re.search(r"\([ADEMT]\d+", each.__doc__)]
    assert set(unnamed) <= {"counts", "dense"}
