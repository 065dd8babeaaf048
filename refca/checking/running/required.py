"""The quantities that a run must report."""

from collections.abc import Iterable

from refca.checking.rule.verdict import Verdict
from refca.checking.suite.case import Case
from refca.errors import InputError
from refca.methods.method import Method
from refca.results.quantities import SIDES
from refca.results.trees import unknown_path


def required_paths(names: Iterable[str], methods: Iterable[Method]) -> tuple[str, ...]:
    """A name such as "cos2" stands for that quantity of both sides."""
    vocabulary = {path for method in methods for path in method.vocabulary}
    paths: list[str] = []
    for name in names:
        meant = [f"{part}.{name}" for part in (*SIDES, "cells") if f"{part}.{name}" in vocabulary]
        if name not in vocabulary and not meant:
            raise InputError(f"cannot require {unknown_path(name, vocabulary)}")
        paths += [name] if name in vocabulary else meant
    return tuple(dict.fromkeys(paths))


def left_out(required: Iterable[str], verdict: Verdict) -> list[str]:
    """Those that a result lacks, though its case has them."""
    if not verdict.reported:
        return []
    return [p for p in required if p not in verdict.reported and _is_due(p, verdict.case)]


def _is_due(path: str, case: Case) -> bool:
    assert case.expected is not None and case.tolerances is not None
    quantity = case.method.vocabulary.get(path)
    if quantity is None or (quantity.part not in ("", "cells", *case.expected)):
        return False
    eigenvalues = case.expected["eigenvalues"]
    has_axis = len(eigenvalues) and float(eigenvalues[0]) > case.tolerances["eigenvalues"]
    return bool(has_axis) or not quantity.is_by_axis
