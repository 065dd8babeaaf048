"""The quantities that a run must report."""

from collections.abc import Iterable

import numpy as np

from refca.checking.rule.precision import FULL
from refca.checking.rule.reference import Reference
from refca.checking.rule.verdict import Verdict
from refca.checking.suite.case import Case
from refca.errors import InputError
from refca.results.methods import Method
from refca.results.paths import unknown_path
from refca.results.quantities import SIDES
from refca.results.survey_quantities import VARIABLES


def required_paths(names: Iterable[str], methods: Iterable[Method]) -> tuple[str, ...]:
    """A name such as "cos2" stands for that quantity of both sides, and "eta2" of the variables."""
    vocabulary = {path: each for method in methods for path, each in method.vocabulary.items()}
    paths: list[str] = []
    for name in names:
        named = [each for each in vocabulary.values() if each.name == name]
        active = [each for each in named if each.part in (*SIDES, "cells", VARIABLES)]
        meant = [each.path for each in active or named]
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
    quantity = case.method.vocabulary.get(path)
    if quantity is None or quantity.part in case.data.absent_parts:
        return False
    reference = Reference(case, {}, FULL)
    if quantity.is_by_axis:
        return reference.axes_due(quantity) > 0
    return not np.isnan(reference(path)).all()
