"""python -m tests.mutation [PATH ...]: change the code in one place at a time, and see a test fail.

mutmut passes over decorated functions, and the back-ends are mostly cached properties.
Each mutant runs in a fork that already has the libraries loaded. Nothing on disk is changed.
"""

import ast
import copy
import os
import resource
import shlex
import signal
import sys
import tempfile
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path

SMALL = "test_exact.py test_input.py"
EXACT = "not -svd and not -eigen"
# The code, and the tests that should notice a change in it, quickest first.
TARGETS = {
    "refca/exact/*.py": f"{SMALL} test_proofs.py test_properties.py -k '{EXACT}'",
    "refca/floating/sparse.py": "test_floating.py -k sparse",
    "refca/floating/*.py": f"{SMALL} test_floating.py test_properties.py -k 'not -exact and not plain'",
    "refca/invariants/*.py": "test_invariants.py test_properties.py -k 'not agree'",
    "refca/bounds.py": "checking/test_cases.py test_invariants.py checking/test_verdicts.py",
    **dict.fromkeys(
        [f"refca/checking/{name}.py" for name in ("comparison", "reference", "reply")],
        "checking/test_cases.py checking/test_verdicts.py",
    ),
}
SECONDS = 6  # of processor time for one test, after which a mutant counts as hanging

_PAIRS = [
    *[(ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.Eq, ast.NotEq), (ast.Is, ast.IsNot)],
    *[(ast.In, ast.NotIn), (ast.And, ast.Or), (ast.BitAnd, ast.BitOr)],
    *[(ast.Lt, ast.GtE), (ast.Gt, ast.LtE)],
]
SWAPS = {**dict(_PAIRS), **{b: a for a, b in _PAIRS}, ast.FloorDiv: ast.Mult, ast.Pow: ast.Mult}
NAMES = {
    "min": "max",
    "max": "min",
    "any": "all",
    "all": "any",
    "rows": "columns",
    "columns": "rows",
}


def variants(node):
    """What a node may be replaced with."""

    def but(**fields):
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) if type(op) in SWAPS:
            yield but(op=SWAPS[type(op)]())
        case ast.Compare(ops=ops):
            for k, op in enumerate(ops):
                yield but(ops=[*ops[:k], SWAPS[type(op)](), *ops[k + 1 :]])
        case ast.UnaryOp(operand=operand) | ast.Attribute(attr="T", value=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield but(value=not value)
        case ast.Constant(value=int(value)) if value <= 2:  # the others are limits and margins
            yield but(value=value + 1)
        case ast.Name(id=name, ctx=ast.Load()) if name in ("min", "max", "any", "all"):
            yield but(id=NAMES[name])
        case ast.Attribute(attr=name, ctx=ast.Load()) if name in NAMES:
            yield but(attr=NAMES[name])
        case ast.Expr(value=ast.Yield()) | ast.Raise():
            yield ast.Pass()


def mutants(path):
    """Each changes the tree in place, for as long as the generator waits."""
    tree = ast.parse(path.read_text(encoding="utf-8"))

    def walk(parent):
        for field, value in ast.iter_fields(parent):
            if field in ("annotation", "returns", "decorator_list"):
                continue
            holder = value if isinstance(value, list) else vars(parent)
            for key in range(len(value)) if isinstance(value, list) else [field]:
                if isinstance(node := holder[key], ast.AST):
                    for variant in variants(node):
                        holder[key] = ast.copy_location(variant, node)
                        change = f"{ast.unparse(node)[:70]}  →  {ast.unparse(variant)[:70]}"
                        yield f"{path}:{node.lineno}:{node.col_offset}: {change}", tree
                        holder[key] = node
                    yield from walk(node)

    return walk(tree)


class Steering:
    """A pytest plugin. The tests that killed the last mutants go first, and none may hang."""

    def __init__(self, killers):
        self.killers = killers

    def pytest_collection_modifyitems(self, items):
        recency = {name: k for k, name in enumerate(self.killers.read_text().splitlines())}
        items.sort(key=lambda item: -recency.get(item.nodeid, -1))

    def pytest_runtest_setup(self):
        signal.setitimer(signal.ITIMER_PROF, SECONDS)

    def pytest_runtest_logreport(self, report):
        if report.failed:
            with self.killers.open("a") as file:
                print(report.nodeid, file=file)


def start(path, tree, tests, killers):
    """Fork a process that runs the tests on this tree. It exits with 0 if they pass."""
    if pid := os.fork():
        return pid
    import pytest

    resource.setrlimit(resource.RLIMIT_AS, (2**33, 2**33))
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    load = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: (
        compile(tree, path, "exec") if Path(loader.path) == path.resolve() else load(loader, name)
    )
    words = [f"tests/{word}" if word.endswith(".py") else word for word in shlex.split(tests)]
    try:
        os._exit(
            pytest.main(["-x", "--tb=no", "-p", "no:cacheprovider", *words], [Steering(killers)])
        )
    finally:
        os._exit(1)


def main(only, killers):
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "HYPOTHESIS_PROFILE": "mutation"}
    libraries = (
        "pytest hypothesis pandas flint mpmath typer jsonschema scipy.stats scipy.sparse.linalg"
    )
    for library in libraries.split():
        import_module(library)
    running, seen, killed, total = {}, set(), 0, 0

    def wait():
        pid, status = os.wait()
        name = running.pop(pid)
        if not status:
            print(f"survived: {name}", flush=True)
        return bool(status)

    for pattern, tests in TARGETS.items():
        paths = sorted(set(Path().glob(pattern)) - seen)
        seen.update(paths)
        paths = [path for path in paths if not only or str(path) in only]
        if (
            paths
            and os.waitpid(start(paths[0], ast.parse(paths[0].read_bytes()), tests, killers), 0)[1]
        ):
            sys.exit(f"the tests of {pattern} fail with no mutant")
        for path in paths:
            for name, tree in mutants(path):
                running[start(path, tree, tests, killers)] = name
                total += 1
                if len(running) == os.cpu_count():
                    killed += wait()
    while running:
        killed += wait()
    print(f"killed {killed} of {total}: {killed / total:.1%}")


if __name__ == "__main__":
    with tempfile.NamedTemporaryFile() as log:
        main(sys.argv[1:], Path(log.name))
