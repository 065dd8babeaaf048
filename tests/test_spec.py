"""Every clause has a test, and everything that cites a clause cites one that exists."""

import ast
import json
import re
from pathlib import Path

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
