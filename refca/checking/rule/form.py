"""What may be wrong with a reply apart from its values: its shapes, and what it leaves out."""

from collections.abc import Iterator

from refca.checking.rule.diagnosis import REORDERED, Diagnosis
from refca.checking.rule.reference import COORDINATES, Reference
from refca.checking.rule.reply import Reply
from refca.checking.rule.verdict import Finding
from refca.checking.suite.case import Case
from refca.results.quantities import SUPPLEMENTARY
from refca.results.trees import unknown_path

AXIS_DROPPED = "an axis that is well above rounding is left out, as by a cut-off on small ones"
EMPTY_PLACED = "an empty row or column is given a place, though it has no profile"
INCOMPLETE = "the reply lacks a quantity that the protocol requires"
UNKNOWN_KEY = "the reply has a key outside the vocabulary, whose values cannot be judged"
MISSHAPEN = (
    "an array has the wrong shape: it may be transposed or flattened, or rows and columns swapped"
)
PLACES = "principal", "standard", "symmetrical"


def flaws(reply: Reply, reference: Reference) -> Iterator[Finding]:
    for path, problem in reply.misshapen.items():
        yield _flaw("P3", path, f"{path}: {problem}", MISSHAPEN, "shape")
    for path in reply.mislabelled:
        yield _flaw("P3", path, f"{path} are not those of the request", REORDERED, "order")
    for path in reply.unknown:
        detail = f"the reply has {unknown_path(path, reference.vocabulary)}"
        yield _flaw("P3", path[:100], detail, UNKNOWN_KEY, "unknown")

    needed = min(reference.request["axes"], reference.visible_axes)  # C3
    required = [("eigenvalues",), *COORDINATES.values()] if needed else [("eigenvalues",)]
    for paths in required:
        if not any(path in reply.values or path in reply.misshapen for path in paths):
            yield _flaw("P3", paths[0], f"no {' or '.join(paths)}", INCOMPLETE, "missing")
    for path, values in reply.values.items():
        if reference.vocabulary[path].is_by_axis and (count := values.shape[-1]) < needed:
            eigenvalue = reference("eigenvalues")[count]
            detail = f"{path}: got {count} of {needed} axes; the next has λ = {eigenvalue:.3g}"
            yield _flaw("C3", path, detail, AXIS_DROPPED, f"{count} of {needed} axes")

    for path, value in reply.misplaced.items():
        detail = f"{path}: got {value:.6g} for an empty point, expected null or 0"
        yield _flaw("C6", path, detail, EMPTY_PLACED, "empty point")


def _flaw(clause: str, path: str, detail: str, cause: str, flaw: str) -> Finding:
    return Finding(clause, path, detail, Diagnosis(cause=cause), flaw=flaw)


def unmet_need(case: Case, reply: Reply, reference: Reference) -> str | None:
    """What the case is there to test, and the reply does not have (C5)."""
    placed = [part for part in SUPPLEMENTARY.values() if part in (case.expected or ())]
    needs = [[f"{part}.{name}" for name in PLACES] for part in placed]
    for paths in filter(None, [*needs, case.needs]):
        if reference.visible_axes and not any(path in reply.values for path in paths):
            return f"the reply has no {' or '.join(paths[:2])}, which the case is there to test"
    return None
