"""What may be wrong with a reply apart from its values: its shapes, and what it leaves out."""

from collections.abc import Iterator

from refca.checking.rule.diagnosis import REORDERED, Diagnosis
from refca.checking.rule.reference import Reference
from refca.checking.rule.verdict import Finding
from refca.checking.suite.case import Case
from refca.checking.suite.reply import ParsedReply
from refca.results.paths import unknown_path
from refca.results.quantities import SUPPLEMENTARY
from refca.results.survey_quantities import NUMBERS

AXIS_MISSING = "an axis that is well above rounding is left out"
AXIS_DROPPED = f"{AXIS_MISSING}, as by a cut-off on small ones"
EMPTY_PLACED = "an empty row or column is given a place, though it has no profile"
INCOMPLETE = "the reply lacks a quantity that the protocol requires"
UNKNOWN_KEY = "the reply has a key outside the vocabulary, whose values cannot be judged"
WEIGHTLESS_COUNTED = "an individual of weight 0 is given a mass or an inertia"
MISSHAPEN = "an array has the wrong shape: it may have other points, or be transposed or flattened"
PLACES = "principal", "standard", "symmetrical", "burt_principal"
SMALL = 1e-3  # an eigenvalue that a cut-off may take


def flaws(reply: ParsedReply, reference: Reference) -> Iterator[Finding]:
    """The findings on the shapes, labels, keys and empty points of a reply (P3, C6)."""
    for path, problem in reply.misshapen.items():
        yield _flaw("P3", path, f"{path}: {problem}", MISSHAPEN, "shape")
    for path in reply.mislabelled:
        yield _flaw("P3", path, f"{path} are not those of the request", REORDERED, "order")
    for path in reply.unknown:
        detail = f"the reply has {unknown_path(path, reference.vocabulary)}"
        yield _flaw("P3", path[:100], detail, UNKNOWN_KEY, "unknown")

    needed = min(reference.request["axes"], reference.visible_axes)  # C3
    for paths in reference.required if needed else reference.required[:1]:
        if not any(path in reply.values or path in reply.misshapen for path in paths):
            yield _flaw("P3", paths[0], f"no {' or '.join(paths)}", INCOMPLETE, "missing")

    cause = WEIGHTLESS_COUNTED if reference.data.may_place_empty_points else EMPTY_PLACED
    for path, value in reply.misplaced.items():
        detail = f"{path}: got {value:.6g} for an empty point, expected null or 0"
        yield _flaw("C6", path, detail, cause, "empty point")


def missing_axes(reply: ParsedReply, reference: Reference) -> Iterator[Finding]:
    """A finding for each quantity that has fewer axes than are due (C3)."""
    for path, values in reply.values.items():
        quantity = reference.vocabulary[path]
        due = min(reference.request["axes"], reference.axes_due(quantity))
        if quantity.is_by_axis and (count := values.shape[-1]) < due:
            symbol, holder = ("a", "adjusted.") if quantity.is_adjusted else ("λ", "")
            eigenvalue = reference(f"{holder}eigenvalues")[count]
            detail = f"{path}: got {count} of {due} axes; the next has {symbol} = {eigenvalue:.3g}"
            cause = AXIS_DROPPED if eigenvalue < SMALL else AXIS_MISSING
            yield _flaw("C3", path, detail, cause, f"{count} of {due} axes")


def _flaw(clause: str, path: str, detail: str, cause: str, flaw: str) -> Finding:
    return Finding(clause, path, detail, Diagnosis(cause=cause), flaw=flaw)


def missing_for_case(case: Case, reply: ParsedReply, reference: Reference) -> str | None:
    """Why a case is unsupported, if the reply lacks what the case is there to test (C5)."""
    has = case.data.points.keys() - case.data.absent_parts
    placed = [part for part in SUPPLEMENTARY.values() if part in has]
    needs = [[f"{part}.{name}" for name in PLACES] for part in placed]
    if NUMBERS in has and not case.data.has_incomplete_numbers:  # C11
        needs.append([f"{NUMBERS}.correlations"])
    for paths in filter(None, [*needs, case.needs]):
        if reference.visible_axes and not any(path in reply.values for path in paths):
            return f"the reply has no {' or '.join(paths[:2])}, which the case is there to test"
    return None
