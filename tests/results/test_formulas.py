"""Each back-end's plain formulas, run by themselves, give what it gives with its quick kernels."""

import inspect
import re
from fractions import Fraction

import numpy as np
import pytest
from flint import ctx, fmpq

from refca import analyze
from refca.exact import formulas as exact_formulas
from refca.exact.arithmetic import as_interval
from refca.floating import formulas as float_formulas
from refca.results.floats import as_floats
from refca.results.methods import SIMPLE
from refca.results.solution import Workings

TABLE = np.array([[14, 2, 5, 1], [45, 20, 26, 10], [8, 40, 8, 16], [12, 19, 12, 32], [5, 1, 17, 7]])
EXTRA_ROW, EXTRA_COLUMN = np.array([[8, 4, 1, 6]]), np.array([[3, 9, 1, 4, 7]])
WHOLE = np.block([[TABLE, EXTRA_COLUMN.T], [EXTRA_ROW, 0]])
SUPPLEMENTARY = {"supplementary_rows": [5], "supplementary_columns": [4]}
ARGUMENTS = {
    "distance_terms": {"first": 1, "second": 3},
    "critical_value": {"level": Fraction(1, 20)},
}


def plain(formulas, counts, **given):
    """The workings of the rows of a table, with no kernel."""
    totals = counts.sum(axis=1)
    start = {"counts": lambda: counts, "totals": lambda: totals}
    return Workings(formulas, **start | {"centroid": lambda: counts.sum(0) / totals.sum()} | given)


def in_floats(result):
    """All but the signs, which an SVD leaves free."""

    def side(counts, points):
        signs = np.sign(points.standard.to_numpy()[0])

        def singular_vectors(residuals, rank):
            vectors = float_formulas.singular_vectors(residuals, rank)
            return vectors * np.sign(vectors[0]) * signs

        return plain(float_formulas, counts, rank=lambda: 3, singular_vectors=singular_vectors)

    return side(TABLE * 1.0, result.rows), side(TABLE.T * 1.0, result.columns)


def exactly(result):
    """All but the axes, which no formula gives."""
    fractions = np.frompyfunc(lambda x: fmpq(*Fraction(str(x)).as_integer_ratio()), 1, 1)
    intervals = np.frompyfunc(as_interval, 1, 1)

    def side(counts, points):
        return plain(
            exact_formulas,
            fractions(counts),
            rank=lambda: 3,
            eigenvalues=lambda: intervals(fractions(result.eigenvalues.to_numpy())),
            standard=lambda: intervals(fractions(points.standard.to_numpy())),
        )

    return side(TABLE, result.rows), side(TABLE.T, result.columns)


def supplementary(formulas, counts, active, other):
    return plain(
        formulas,
        counts * (active("total") / active("total")),
        centroid=lambda: active("centroid"),
        masses=lambda: pytest.fail("a supplementary point has no mass"),
        singular_values=lambda: active("singular_values"),
        other_standard=lambda: other("standard"),
        principal=formulas.projections,
        standard=lambda principal, singular_values: principal / singular_values,
    )


def floats(values):
    return np.asarray(np.frompyfunc(lambda x: float(as_interval(x)), 1, 1)(values), dtype=float)


@pytest.mark.parametrize("backend", ["exact", "float"])
def test_the_formulas_alone_give_every_quantity(backend):
    result = analyze(WHOLE, backend=backend, **SUPPLEMENTARY)
    formulas = exact_formulas if backend == "exact" else float_formulas
    with ctx.workprec(100):
        rows, columns = exactly(result) if backend == "exact" else in_floats(result)
        workings = {
            "rows": rows,
            "columns": columns,
            "supplementary_rows": supplementary(formulas, EXTRA_ROW.astype(object), rows, columns),
            "supplementary_columns": supplementary(
                formulas, EXTRA_COLUMN.astype(object), columns, rows
            ),
        }
        for quantity in SIMPLE.quantities:
            name = quantity.formula[1] if quantity.formula else quantity.name
            arguments = ARGUMENTS.get(name, {})
            expected = floats(workings[quantity.points](name, **arguments))
            got = quantity.of(result)
            got = got(*arguments.values()) if arguments else got
            np.testing.assert_allclose(as_floats(got), expected, 1e-12, err_msg=quantity.path)
        rebuilt = formulas.reconstitution(
            rows("expected"), rows("principal"), columns("standard"), 2
        )
        np.testing.assert_allclose(as_floats(result.reconstitute(2)), floats(rebuilt), 1e-12)


@pytest.mark.parametrize("formulas", [exact_formulas, float_formulas])
def test_each_formula_says_what_it_gives_and_names_its_clause(formulas):
    for _, formula in inspect.getmembers(formulas, inspect.isfunction):
        if formula.__module__ == formulas.__name__:
            assert re.search(r"\w.* \([DT]\d+\)\.$", formula.__doc__, re.M), formula.__name__
