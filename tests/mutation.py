"""python -m tests.mutation [NAME ...]: change the code in one place at a time, and see a test fail.

A NAME is the start of a mutant's name, such as refca/exact/ or refca/bounds.py:Bounds.of.
mutmut passes over decorated functions, and the back-ends are mostly cached properties, hence this.
Each mutant runs in a fork, on the tests that reach its function. Nothing on disk is changed.
"""

import ast
import copy
import gc
import os
import resource
import signal
import sys
import time
from collections import defaultdict
from pathlib import Path
from types import CodeType, FunctionType

import pytest

RULE = "bounds.py", "checking/comparison.py", "checking/reference.py", "checking/reply.py"
# The code, and the tests that should notice a change in it.
TARGETS = {
    ("exact/*.py",): ("test_exact", "test_proofs", "test_input", "plain_svd"),
    ("floating/*.py",): ("test_exact", "test_input", "test_floating", "test_solvers"),
    ("invariants/*.py",): ("test_invariants",),
    RULE: (
        "test_cases",
        "test_bounds",
        "passes_every_case[any",
        "passes_every_case[more",
        "one_in_a",
    ),
}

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
    """A name, a function and the module's tree, changed in place while the generator waits."""
    tree = ast.parse(path.read_text(encoding="utf-8"))

    def walk(parent, scope, function):
        if isinstance(parent, ast.ClassDef | ast.FunctionDef) and not function:
            scope = [*scope, parent.name]
            function = ".".join(scope) if isinstance(parent, ast.FunctionDef) else None
        for field, value in ast.iter_fields(parent):
            if field in ("annotation", "returns", "decorator_list", "defaults"):
                continue
            holder = value if isinstance(value, list) else vars(parent)
            for key in range(len(value)) if isinstance(value, list) else [field]:
                if isinstance(node := holder[key], ast.AST):
                    for variant in variants(node) if function else ():
                        holder[key] = ast.copy_location(variant, node)
                        change = f"{ast.unparse(node)[:60]}  →  {ast.unparse(variant)[:60]}"
                        place = f"{path}:{function}:{node.lineno}:{node.col_offset}"
                        yield f"{place}: {change}", function, tree
                        holder[key] = node
                    yield from walk(node, scope, function)

    return walk(tree, [], None)


def codes(code):
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from codes(constant)


class Mutation:
    """A pytest plugin that takes the place of its main loop."""

    def __init__(self, names):
        self.names = tuple(names) or ("",)
        self.reached = defaultdict(set)  # the tests that call each function
        self.seconds = {}
        self.killers = {}  # when each test last killed a mutant
        self.running, self.outcomes = {}, []
        self.failed, self.status = False, None

    def pytest_runtest_logreport(self, report):
        self.failed |= report.failed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        """Stop at once in a fork, for writing up a failure takes longer than the test."""
        if self.status and call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(self.status)

    def run(self, test):
        test.ihook.pytest_runtest_protocol(item=test, nextitem=None)

    def pytest_runtestloop(self, session):
        self.tests = session.items
        for patterns, words in TARGETS.items():
            paths = [path for pattern in patterns for path in sorted(Path("refca").glob(pattern))]
            chosen = [
                k for k, test in enumerate(self.tests) if any(w in test.nodeid for w in words)
            ]
            for path in paths:
                for name, function, tree in mutants(path):
                    if name.startswith(self.names):
                        self.trace(set(chosen) - self.seconds.keys())
                        tests = self.reached[str(path.resolve()), function].intersection(chosen)
                        self.start(name, path.resolve(), function, tree, tests)
        while self.running:
            self.wait()
        killed, total = sum(self.outcomes), len(self.outcomes)
        print(f"killed {killed} of {total}: {killed / total:.1%}", file=sys.__stdout__)
        return True

    def trace(self, tests):
        """Run tests with no mutant, to learn what each calls and how long it takes."""
        for k in sorted(tests):
            called, start = set(), time.process_time()
            sys.settrace(lambda frame, *_, called=called: called.add(frame.f_code))
            self.run(self.tests[k])
            sys.settrace(None)
            self.seconds[k] = time.process_time() - start
            assert not self.failed, f"{self.tests[k].nodeid} fails with no mutant"
            for code in called:
                self.reached[code.co_filename, code.co_qualname].add(k)
            self.functions = None
        self.functions = self.functions or [f for f in gc.get_objects() if type(f) is FunctionType]

    def start(self, name, path, function, tree, tests):
        if len(self.running) == os.cpu_count():
            self.wait()
        recent = sorted(self.killers, key=self.killers.get)[-4:]
        order = sorted(tests, key=lambda k: (k not in recent, self.seconds[k]))
        if pid := os.fork():
            self.running[pid] = name, order
            return
        try:
            resource.setrlimit(resource.RLIMIT_AS, (2**33, 2**33))
            compiled = codes(compile(tree, str(path), "exec"))
            new = next(code for code in compiled if code.co_qualname == function)
            for each in self.functions:
                if (each.__code__.co_filename, each.__code__.co_qualname) == (str(path), function):
                    each.__code__ = new
            for position, k in enumerate(order):
                signal.setitimer(signal.ITIMER_PROF, 0.5 + 4 * self.seconds[k])  # or it hangs
                self.status = min(2 + position, 255)
                self.run(self.tests[k])
            os._exit(0)
        finally:
            os._exit(1)

    def wait(self):
        pid, status = os.wait()
        name, order = self.running.pop(pid)
        if 2 <= (code := os.waitstatus_to_exitcode(status)) < 255:
            self.killers[order[code - 2]] = len(self.outcomes)
        if not status:
            print(f"survived: {name}", file=sys.__stdout__, flush=True)
        self.outcomes.append(bool(status))


if __name__ == "__main__":
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "HYPOTHESIS_PROFILE": "mutation"}
    options = ["tests", "-s", "-p", "no:terminal", "-o", "addopts="]
    sys.exit(pytest.main(options, [Mutation(sys.argv[1:])]))
