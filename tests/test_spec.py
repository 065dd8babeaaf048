"""Every clause has a test, every cited clause exists, and the identities hold as printed."""

import ast
import json
import math
import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from refca import analyze, analyze_multiple
from refca.checking.rule.comparison import judge
from refca.checking.suite.loading import suite
from refca.checking.suite.making import make_case
from refca.invariants import INVARIANTS

ROOT = Path(__file__).parents[1]
ID = r"[DTEACPRXSM]\d+"


def texts(pattern):
    return [path.read_text(encoding="utf-8") for path in ROOT.glob(pattern)]


CLAUSES = [id for text in texts("spec/*.md") for id in re.findall(rf"^### ({ID})\. ", text, re.M)]


def test_every_clause_has_a_test_and_every_test_a_clause():
    cited = {
        argument.value
        for text in texts("tests/**/test_*.py")
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "pytest.mark.clause"
        for argument in node.args
    }
    assert sorted(CLAUSES) == sorted(cited)


def test_cases_invariants_code_and_docs_cite_clauses_that_exist():
    cited = {clause for case in suite() for clause in case.clauses}
    cited |= {invariant.clause for invariant in INVARIANTS}
    for text in texts("refca/**/*.py") + texts("spec/*.md") + texts("docs/*.md"):
        cited.update(re.findall(rf'(?<=[("])({ID})(?=[):",])', text))
    assert cited <= set(CLAUSES)


def test_the_example_of_the_protocol_is_right_to_its_digits():
    (text,) = texts("spec/protocol.md")
    request, reply = map(json.loads, re.findall(r"```json\n(.*?)```", text, re.S))
    assert request.keys() == suite()[0].request.keys()
    assert judge(make_case(request, "", [], ""), reply).digits > 2


# The clauses as they are printed, in numpy, with the letters of the spec.

TABLE = np.array([[4, 1, 2, 7], [1, 5, 1, 2], [2, 2, 6, 1], [3, 1, 1, 5], [1, 4, 4, 2]])
ANSWERS = {"A": list("aabbccabca"), "B": list("ppqqrpqrrq"), "C": list("xyxyxxyyxy")}
WEIGHTS = np.array([1, 2, 3, 1, 5, 2, 1, 4, 2, 3])
same = partial(np.testing.assert_allclose, atol=1e-12)


def residuals(table):
    f = table / table.sum()
    independent = np.outer(f.sum(axis=1), f.sum(axis=0))
    return (f - independent) / np.sqrt(independent)


def singular_values(matrix):
    values = np.linalg.svd(matrix, compute_uv=False)
    return values[values > 1e-9]


def indicator(answers):
    """The matrix z, and the labels of its categories."""
    z = pd.get_dummies(pd.DataFrame(answers), prefix_sep="=").astype(int)
    return z.to_numpy(), z.columns


@pytest.mark.clause("D2", "D3", "D6", "T2")
def test_the_equivalent_forms_of_the_definitions():
    result, k = analyze(TABLE).as_float(), TABLE
    n, rows, columns, z = k.sum(), k.sum(axis=1), k.sum(axis=0), residuals(k)
    c, margins, profiles = columns / n, np.outer(rows, columns), result.rows.profiles.to_numpy()
    same(profiles - c, (k / (margins / n) - 1) * c)
    terms = (n * k - margins) ** 2 / (n * rows[:, None] ** 2 * columns)
    same(result.rows.squared_distances, terms.sum(axis=1))
    dot = profiles / c @ profiles.T
    same(result.rows.pairwise_squared_distances, np.add.outer(*[dot.diagonal()] * 2) - 2 * dot)
    same(result.direct_matrix, k.T @ np.diag(1 / rows) @ k @ np.diag(1 / columns))
    same(result.centred_matrix, np.diag(c**0.5) @ z.T @ z @ np.diag(c**-0.5))
    same(result.columns.inertias, np.diag(result.centred_matrix))
    same(result.cells.chi2_terms, n * z**2)


@pytest.mark.clause("S1", "T2", "T6")
@pytest.mark.parametrize("rows", [[0, 1, 3], [0, 1, 2, 3, 4]])
def test_a_subset_takes_the_centred_frequencies(rows):
    columns, f = [0, 2], TABLE / TABLE.sum()
    result = analyze(TABLE, subset_rows=rows, subset_columns=columns).as_float()
    r, c = f.sum(axis=1)[rows], f.sum(axis=0)[columns]
    centred = f[np.ix_(rows, columns)] - np.outer(r, c)
    phi, psi = result.rows.principal.to_numpy(), result.columns.principal.to_numpy()
    same(result.total_inertia, np.trace(centred.T / r @ centred / c))
    same(phi * result.singular_values.to_numpy(), centred / r[:, None] @ psi)
    same(psi * result.singular_values.to_numpy(), centred.T / c[:, None] @ phi)


@pytest.mark.clause("T14", "S5")
@pytest.mark.parametrize(
    ("table", "rows", "columns"),
    [([[1, 1], [1, 2]], [0], [0]), (TABLE, [0, 1, 3], [0, 2]), (TABLE, range(5), range(4))],
)
def test_the_leading_coefficient_needs_n_squared_in_a_subset(table, rows, columns):
    k = np.array(table, dtype=object)
    result = analyze(table, subset_rows=list(rows), subset_columns=list(columns))
    product = math.prod([*k.sum(axis=1)[rows], *k.sum(axis=0)[columns]])
    block = residuals(k.astype(float))[np.ix_(rows, columns)]
    same(np.sort(np.roots(np.array(result.polynomial, float))), singular_values(block)[::-1] ** 2)
    assert k.sum() ** 2 * product % result.polynomial[0] == 0
    assert (product % result.polynomial[0] == 0) == (block.shape == k.shape)


@pytest.mark.clause("M3", "M4", "M9", "M10", "M11", "M13")
@pytest.mark.parametrize("exclude", [[], ["B=r"]])
@pytest.mark.parametrize("answers", [ANSWERS, ANSWERS | {"Z": ["z"] * 10}])
def test_the_burt_analysis_keeps_the_margins_of_the_whole_table(answers, exclude):
    result = analyze_multiple(answers, list(answers), WEIGHTS, exclude).as_float()
    (z, labels), q, w = indicator(answers), len(answers), WEIGHTS.sum()
    k, p, active = z * WEIGHTS[:, None], WEIGHTS @ z / w, ~labels.isin(exclude)
    burt, block = z.T @ k, np.ix_(active, active)
    a = ((burt / w - np.outer(p, p)) / (q * np.sqrt(np.outer(p, p))))[block]
    same(burt, q * k.T @ np.diag(1 / k.sum(axis=1)) @ k)
    same(result.burt.table, burt[block])
    same(residuals(burt)[block], a)
    same(residuals(k)[:, active].T @ residuals(k)[:, active], a)
    same(result.eigenvalues, singular_values(a))
    same(result.burt.total_inertia, (a**2).sum())
    same(result.burt.squared_distances, (a @ a).diagonal() / (p[active] / q))
    of_the_block_alone = singular_values(residuals(burt[block]))
    assert np.isclose(of_the_block_alone[0], result.eigenvalues[1]) == (not exclude)

    phi, owners = result.rows.standard.to_numpy(), labels.str[0].to_numpy()
    means = k.T @ phi / (w * p[:, None])
    same(result.variables.eta2, pd.DataFrame(p[:, None] * means**2).groupby(owners).sum())
    varies = p < 1
    cosines = means[active & varies] / np.sqrt(1 / p - 1)[active & varies, None]
    same(result.columns.test_values.dropna(), np.sqrt(w - 1) * cosines)
    if exclude:
        assert np.isnan(result.adjusted.total_inertia)
    else:
        between = a[owners[:, None] != owners]
        same(result.adjusted.total_inertia, q / (q - 1) * (between**2).sum())


@pytest.mark.clause("M14")
@pytest.mark.parametrize("exclude", [[], ["B=r"]])
def test_two_variables_give_back_the_simple_analysis_only_with_every_category(exclude):
    answers = {name: ANSWERS[name] for name in "AB"}
    result = analyze_multiple(answers, weights=WEIGHTS, exclude=exclude).as_float()
    z = indicator(answers)[0]
    sigma = singular_values(residuals(z[:, :3].T * WEIGHTS @ z[:, 3:]))
    assert np.allclose(result.eigenvalues[: len(sigma)], (1 + sigma) / 2) == (not exclude)
    assert np.allclose(result.adjusted.eigenvalues, sigma**2) == (not exclude)
