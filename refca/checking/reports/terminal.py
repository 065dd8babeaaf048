"""The report on a terminal."""

from collections.abc import Iterator

from refca.checking.reports import summary
from refca.checking.rule.causes import Cause
from refca.checking.running.run import Run
from refca.digits import score
from refca.output.document import Block, Document, Heading, Lines, Paragraph, Tabular, Unbroken
from refca.tables.labels import counted

MOST_CAUSES = 12
MOST_IDS = 4


def terminal_report(runs: list[Run], by_case: bool = False) -> Document:
    blocks = [block for run in runs for block in _section(run, by_case)]
    if len(runs) > 1:
        blocks += Paragraph("Cases passed, and median correct digits"), summary.side_by_side(runs)
    return Document(blocks)


def _section(run: Run, by_case: bool) -> Iterator[Block]:
    yield Heading(summary.title(run))
    if by_case:
        yield _cases(run)
    yield _levels(run)
    found = run.causes()
    for number, cause in enumerate(found[:MOST_CAUSES], 1):
        yield Lines(list(_cause(run, number, cause)))
    if len(found) > MOST_CAUSES:
        yield Paragraph(f"There are {len(found) - MOST_CAUSES} more causes: see --format json.")
    yield Lines([*_remarks(run), summary.conclusion(run)])


def _cases(run: Run) -> Tabular:
    lines = [[v.case.id, v.case.level, v.outcome, score(v.digits)] for v in run.verdicts]
    return Tabular([["Case", "level", "outcome", "digits"], *lines])


def _levels(run: Run) -> Tabular:
    outcomes = dict.fromkeys(["passed", "failed", *run.counts()])
    lines = [["Level", *outcomes, "median digits", "lowest"]]
    for level in run.levels:
        counts = [str(run.counts(level)[outcome]) for outcome in outcomes]
        lines.append([level, *counts, *map(score, run.digits(level))])
    return Tabular(lines)


def _cause(run: Run, number: int, cause: Cause) -> Iterator[str]:
    finding, (smallest, *others) = cause.finding, cause.cases
    start = f"{number}. On {counted(len(cause.cases), 'case')}"
    if finding.closeness:
        yield f"{start}, {finding.quantity}: {finding.closeness}."
        yield f"   Cause: {finding.likely_cause or 'no known confusion fits'}."
    else:
        yield f"{start}: {cause.title}."
    yield f"   Smallest: {smallest.id}, {smallest.data}"
    yield f"   {finding}"
    if cause.is_documented_choice:
        yield "   This is a documented choice."
    if cause.other_quantities:
        yield f"   Also wrong there: {_briefly(cause.other_quantities)}"
    if others:
        more = f" and {len(others) - MOST_IDS} more" if len(others) > MOST_IDS else ""
        yield f"   Other cases: {', '.join(case.id for case in others[:MOST_IDS])}{more}"
    yield Unbroken(f"   {run.rerun(smallest)}")


def _remarks(run: Run) -> Iterator[str]:
    objections = list(summary.objections(run))
    yield from objections[:MOST_CAUSES]
    if len(objections) > MOST_CAUSES:
        yield f"There are {len(objections) - MOST_CAUSES} more such lines: see --format json."
    if any(failure.outcome is None for failure in run.known.failures.values()):
        yield "Some known failures pin nothing, as in format 1: add --write-known-failures once."
    yield from summary.alternatives_of(run)
    yield from summary.warnings_of(run)
    for outcome in "unsupported", "not judged", "not run":
        if reasons := [verdict.reason for verdict in run.verdicts if verdict.outcome == outcome]:
            yield f"{outcome.capitalize()}: {counted(len(reasons), 'case')}; {reasons[0]}."
    if unjudged := sum(bool(verdict.not_judged) for verdict in run.verdicts):
        yield (
            f"Some quantities of {counted(unjudged, 'case')} are undefined or smaller than their "
            "tolerance, and were not judged."
        )
    if run.not_reported and not run.judged_nothing:
        yield f"Not reported: {_briefly(run.not_reported)}."


def _briefly(paths: list[str]) -> str:
    """A list of paths, in which a quantity of both sides is named once.

    >>> _briefly(["rank", "rows.cos2", "columns.cos2", "columns.masses"])
    'rank, *.cos2, columns.masses'
    """
    names = []
    for path in paths:
        twins = path.replace("rows.", "columns."), path.replace("columns.", "rows.")
        has_twin = twins[0] != twins[1] and all(twin in paths for twin in twins)
        names.append(twins[1].replace("rows.", "*.") if has_twin else path)
    return ", ".join(dict.fromkeys(names))
