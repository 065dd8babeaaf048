"""Reports for programs: JSON, and the JUnit XML that CI servers show."""

import json
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from refca.checking.reports.readable import title
from refca.checking.rule.verdict import Finding, Verdict
from refca.checking.running.run import Run
from refca.tables.labels import printable

FORMAT = 1
XML_DECLARATION = "<?xml version='1.0' encoding='utf-8'?>\n"
TAGS = {"passed": None, "failed": "failure", "broken": "error", "not run": "error"}


def as_json(runs: list[Run]) -> str:
    report = {"format": FORMAT, "passed": all(run.passed for run in runs)}
    return json.dumps(report | {"implementations": list(map(_run, runs))}, indent=1)


def _run(run: Run) -> dict[str, object]:
    return {
        "name": run.name,
        "version": run.version,
        "precision": run.precision.arithmetic,
        "digits": run.precision.digits,
        "conventions": list(run.conventions),
        "passed": run.passed,
        "quantities": {
            path: {id: found._asdict() for id, found in cases.items()}
            for path, cases in run.table.items()
        },
        "levels": {
            level: {
                **run.counts(level),
                **dict(zip(("median_digits", "lowest_digits"), run.digits(level), strict=True)),
            }
            for level in run.levels
        },
        "causes": [
            {"cause": cause.title, "cases": [case.id for case in cause.cases]}
            for cause in run.causes()
        ],
        "stale": run.stale,
        "required_but_never_reported": run.never_reported,
        "not_reported": run.not_reported,
        "cases": [
            {
                "id": verdict.case.id,
                "level": verdict.case.level,
                "outcome": verdict.outcome,
                "known": run.known.excuse(verdict),
                "objections": run.objections_to(verdict),
                "warnings": verdict.warnings,
                "reason": verdict.reason,
                "alternative": verdict.alternative,
                "digits": verdict.digits,
                "judged": list(verdict.judged),
                "not_judged": verdict.not_judged,
                "findings": list(map(_finding, verdict.findings)),
            }
            for verdict in run.verdicts
        ],
    }


def _finding(finding: Finding) -> dict[str, object]:
    names = "clause", "quantity", "detail", "cause", "digits", "needed"
    return {name: getattr(finding, name) for name in names}


def as_junit(runs: list[Run]) -> str:
    root = Element("testsuites")
    for run in runs:
        suite = SubElement(root, "testsuite", name=printable(title(run)))
        properties = SubElement(suite, "properties")
        SubElement(properties, "property", name="precision", value=str(run.precision))
        for verdict in run.verdicts:
            _test(
                suite, f"refca.{verdict.case.level}", verdict.case.id, *_tag_and_text(run, verdict)
            )
        for failure in run.run_failures():
            _test(suite, f"refca.{failure.kind}", failure.name, "failure", failure.text)
        suite.set("tests", str(len(suite.findall("testcase"))))
        for attribute, tag in ("failures", "failure"), ("errors", "error"), ("skipped", "skipped"):
            suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
    indent(root)
    return XML_DECLARATION + tostring(root, encoding="unicode")


def _tag_and_text(run: Run, verdict: Verdict) -> tuple[str | None, str]:
    """The JUnit element for a case's outcome, or None if it passed, and that element's text."""
    objections, tag = run.objections_to(verdict), TAGS.get(verdict.outcome, "skipped")
    if objections:
        tag = "error" if tag == "error" else "failure"
    elif reason := run.known.excuse(verdict):
        return "skipped", f"known failure: {reason}"
    return tag, "\n".join(filter(None, [*objections, verdict.explanation, run.rerun(verdict.case)]))


def _test(suite: Element, group: str, name: str, tag: str | None, text: str) -> None:
    test = SubElement(suite, "testcase", classname=printable(group), name=printable(name))
    if tag:
        # XML has no way to hold a control character.
        lines = list(map(printable, text.splitlines()))
        SubElement(test, tag, message=lines[0]).text = "\n".join(lines)
