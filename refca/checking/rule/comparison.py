"""The comparison rule: the verdict on a reply to a case (C1 to C8, C10 and C11)."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from refca.checking.rule import conventions, form
from refca.checking.rule.diagnosis import Diagnosis, Evidence
from refca.checking.rule.method_confusions import ANOTHER_TABLE
from refca.checking.rule.precision import FULL, OUT_OF_RANGE, Precision
from refca.checking.rule.reference import COORDINATES, Reference
from refca.checking.rule.symptoms import diagnose_program
from refca.checking.rule.verdict import (
    ERROR_ON_FURTHER_KEYS,
    ERROR_ON_VALID_TABLE,
    REFUSAL,
    REFUSED,
    Finding,
    Verdict,
)
from refca.checking.suite.case import Case
from refca.checking.suite.reply import ParsedReply, read_reply
from refca.results.floats import as_digits, correct_digits, with_axes
from refca.results.quantities import SIDES
from refca.results.survey_quantities import ADJUSTED
from refca.tables.entries import Array

NEGATIVE_ACCEPTED = "a table with a negative entry is analysed, not refused"

MOST_WARNINGS = 10
ASTRAY = 0.01  # the squared sine of the angle past which an axis is not the true one

# The quantities that all others follow from. They go first, so the first finding is the root.
ESSENTIAL = "eigenvalues", *(path for side in SIDES for path in COORDINATES[side])


def judge(case: Case, tree: dict[str, object], precision: Precision = FULL) -> Verdict:
    """The verdict on a program's reply to a case. `tree` is the JSON object of the reply."""
    return replace(_verdict(case, tree, precision), warnings=_warnings(tree))


def _verdict(case: Case, tree: dict[str, object], precision: Precision) -> Verdict:
    if precision.is_out_of_range(case):
        return Verdict(case, omission="not judged", reason=OUT_OF_RANGE)
    if tree.get("unsupported") not in (None, False):
        return Verdict(case, omission="unsupported", reason=_one_line(tree["unsupported"]))
    if tree.get("error") is not None:
        return _of_refusal(case, _one_line(tree["error"]))
    if (parts := case.data.negative_supplementary_parts) and not any(map(tree.get, parts)):
        return Verdict(case, omission="unsupported", reason=f"the reply has no {parts[0]}")
    if case.refusal == "required":
        warned = "".join(f" and the warning {text!r}" for text in _warnings(tree)[:1])
        detail = f"got a result{warned}, expected an error"
        cause = Diagnosis(cause=NEGATIVE_ACCEPTED)
        return Verdict(case, [Finding("C7", "", detail, cause, flaw="accepted")])
    with np.errstate(all="ignore"):
        return _of_result(case, read_reply(case.data, tree), precision)


def _warnings(tree: dict[str, object]) -> list[str]:
    given = tree.get("warnings") or []
    texts = given if isinstance(given, list) else [given]
    return list(dict.fromkeys(map(_one_line, texts[:MOST_WARNINGS])))


def _one_line(message: object) -> str:
    return " ".join(str(message).split())[:200]


def _of_refusal(case: Case, message: str) -> Verdict:
    """The verdict on a reply that is an error (C7)."""
    if case.refusal != "wrong":
        return Verdict(case, judged={REFUSAL: None})
    if case.data.optional_parts:  # C11
        reason = f"{ERROR_ON_FURTHER_KEYS}: {message}"
        return Verdict(case, omission="unsupported", reason=reason.rstrip("."))
    cause = Diagnosis(cause=f"{ERROR_ON_VALID_TABLE}: {message.rstrip('.')}")
    finding = Finding("C7", "", f"got the error {message!r}", cause, flaw=REFUSED)
    return Verdict(case, [finding])


def _of_result(case: Case, reply: ParsedReply, precision: Precision) -> Verdict:
    """The verdict on a reply that has values."""
    reference = Reference(case, reply.values, precision)
    if reason := precision.why_only_eigenvalues(case):
        return _of_eigenvalues(case, reply, reference, reason)
    if conventions.adjusts_without_diagonal(reference):
        return _without_adjusted(case, reply, precision)
    compared, digits = list(_compared(reference)), _digits(reference)
    judged = _judged(compared)
    not_judged = [each.quantity.path for each in compared if each.quantity.path not in judged]
    wrong = [each for each in compared if each.is_wrong.any()]
    if wrong and (shifted := reference.shifted()):  # C2 allows a shift, though it costs digits
        still_wrong = [each for each in _compared(shifted) if each.is_wrong.any()]
        if len(still_wrong) < len(wrong):
            reference, wrong = shifted, still_wrong
    of_values, of_axes = list(_findings(wrong, reference)), form.missing_axes(reply, reference)
    findings = [*form.flaws(reply, reference), *_in_order(of_axes, of_values)]
    verdict = Verdict(case, findings, judged, not_judged, digits)
    if not findings and (need := form.missing_for_case(case, reply, reference)):
        return replace(verdict, omission="unsupported", reason=need)
    return verdict


def _of_eigenvalues(case: Case, reply: ParsedReply, reference: Reference, reason: str) -> Verdict:
    """The verdict on a case whose axes are too delicate for the stated precision (C10)."""
    paths = reference.required[0]  # the eigenvalues, which may be those of the Burt table (C11)
    compared = list(_compared(reference, paths))
    flaws = *form.flaws(reply, reference), *form.missing_axes(reply, reference)
    findings = list(_findings([each for each in compared if each.is_wrong.any()], reference))
    findings += [each for each in flaws if each.quantity in paths]
    judged = _judged(compared)
    not_judged = [path for path in reply.values if path not in judged]
    return Verdict(case, findings, judged, not_judged, omission="not judged", reason=reason)


def _in_order(of_axes: Iterable[Finding], of_values: list[Finding]) -> list[Finding]:
    """Order the findings: a missing axis first, unless the axes that are there are wrong too."""
    gross = {finding.quantity for finding in of_values if finding.is_gross}
    first, last = [], []
    for finding in of_axes:
        if gross & {"eigenvalues", finding.quantity}:
            last.append(replace(finding, diagnosis=Diagnosis()))
        else:
            first.append(finding)
    return [*first, *of_values, *last]


def _without_adjusted(case: Case, reply: ParsedReply, precision: Precision) -> Verdict:
    """The verdict on all but the adjusted values, which follow another definition (C11)."""
    adjusted = [path for path in reply.values if case.method.vocabulary[path].part == ADJUSTED]
    others = {path: values for path, values in reply.values.items() if path not in adjusted}
    verdict = _of_result(case, replace(reply, values=others), precision)
    not_judged = [*verdict.not_judged, *adjusted]
    return replace(verdict, not_judged=not_judged, alternative=conventions.WITHOUT_DIAGONAL)


def _compared(reference: Reference, paths: Iterable[str] = ()) -> Iterator[Evidence]:
    """For each quantity reported: what was got, what is right and the tolerance, in one shape."""
    for path in paths or dict.fromkeys([*ESSENTIAL, *reference.vocabulary]):
        if path not in reference.got:
            continue
        quantity, got, right = reference.vocabulary[path], reference.got[path], reference(path)
        tolerance = quantity.allowed_error(reference, reference.allowed)
        if not quantity.is_count:
            tolerance = tolerance + reference.precision.last_digit(right)
        truth = quantity.truth(reference)
        if path == "rank":  # a program may leave out the axes below τ (C4)
            right = np.clip(np.nan_to_num(got.round()), reference.visible_axes, right)
        if quantity.is_by_axis:
            known = (
                reference.known_axes if quantity.is_point_by_axis else reference.known_eigenvalues
            )
            count = min(got.shape[-1], known)
            got, right, tolerance = got[..., :count], right[..., :count], tolerance[..., :count]
            may_be_null = np.arange(count) >= reference.axes_due(quantity)  # C3
            tolerance = np.where(np.isnan(got) & may_be_null, np.inf, tolerance)
            truth = replace(truth, axes=count)
        if not np.isfinite(right).all():
            right = np.nan_to_num(right)
        yield Evidence(quantity, got, right, tolerance, truth)


def _judged(compared: list[Evidence]) -> dict[str, float | None]:
    """The correct digits of each quantity that is larger than its tolerance (C5, C8)."""
    judged: dict[str, float | None] = {}
    for each in compared:
        sizes = _sizes(each)
        counts = (sizes > each.slack) | each.is_wrong
        if counts.any():
            error = (each.errors / _scales(each, sizes))[counts].max()
            judged[each.quantity.path] = as_digits(error)
        elif not each.got.size or (each.slack <= sizes.max()).any():
            judged[each.quantity.path] = None
    return judged


def _findings(wrong: list[Evidence], reference: Reference) -> Iterator[Finding]:
    """A finding for each wrong quantity, diagnosed unless it may merely follow from another."""
    if not wrong:
        return
    spoilt = {each.quantity.name for each in wrong if each.quantity.part in SIDES}
    moved = {each.quantity.part for each in wrong if each.quantity.name == "principal"} - set(SIDES)
    fitted = next(iter(reference.coordinates), None)
    axes = min(reference.visible_axes, reference.known_axes)
    is_astray = not fitted or not (reference.squared_sines(fitted)[:axes] <= ASTRAY).all()
    is_another_table = False
    for each in wrong:
        quantity, finding = each.quantity, _finding(each, reference)
        if quantity.path == "eigenvalues":  # always the first to be compared
            diagnosis = diagnose_program(each, reference)
            is_another_table = is_astray or not ANOTHER_TABLE.isdisjoint(diagnosis.fits)
            yield replace(finding, diagnosis=diagnosis)
        elif is_another_table:
            yield finding  # the program analysed another table, so all else is wrong too
        elif quantity.points not in SIDES and quantity.name in spoilt:
            yield finding  # supplementary points share the mistakes of the active ones
        elif quantity.name == "cos2" and quantity.part in moved:
            yield finding  # a few supplementary points in the wrong place may fit by chance
        elif quantity.is_signed and is_astray and quantity.path != fitted:
            yield finding  # the signs were fitted to wrong coordinates, or to none
        else:
            yield replace(finding, diagnosis=diagnose_program(each, reference))


def _finding(compared: Evidence, reference: Reference) -> Finding:
    """The finding on the value of a quantity that has the fewest correct digits."""
    quantity, tolerance = compared.quantity, compared.slack
    scales = _scales(compared, _sizes(compared))
    relative_errors = np.where(compared.is_wrong, compared.errors / scales, -1)
    worst = np.unravel_index(np.argmax(relative_errors), compared.got.shape)
    got, right = float(compared.got[worst]), float(compared.right[worst]) + 0.0  # and no −0
    shown = "null" if math.isnan(got) else "no finite number" if math.isinf(got) else got
    place = quantity.path + "".join(f"[{k}]" for k in worst)
    is_small_axis = quantity.is_by_axis and worst[-1] >= reference.visible_axes
    return Finding(
        clause="C3" if is_small_axis else quantity.clause,
        quantity=quantity.path,
        detail=f"{place}: got {shown}, expected {right} ± {tolerance[worst]:.1e}",
        error=float(relative_errors[worst]),
        needed=as_digits(tolerance[worst] / scales[worst]) if tolerance[worst] else None,
    )


def _sizes(compared: Evidence) -> Array:
    """The size of each true value, or for a point on an axis, the largest on that axis."""
    sizes = np.abs(compared.right)
    return sizes.max(axis=0, initial=0) if compared.quantity.is_point_by_axis else sizes


def _scales(compared: Evidence, sizes: Array) -> Array:
    """The scale of each error: the size of its value, or at least 1 where that vanishes."""
    return np.where(sizes > compared.slack, sizes, sizes.max(initial=1))


def _digits(reference: Reference) -> float | None:
    """The correct digits of the eigenvalues and the coordinates: the score of the case (C8)."""
    count = min(reference.request["axes"], reference.rank)
    scores = [
        correct_digits(with_axes(got, count), reference(path)[..., :count], each=got.ndim == 1)
        for path, got in reference.got.items()
        if any(path in paths for paths in reference.required)
    ]
    return min(scores) if count and scores else None
