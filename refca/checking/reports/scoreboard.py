"""The scoreboard: several implementations side by side, and what each gets wrong."""

from collections.abc import Iterator

from refca.checking.reports import summary
from refca.checking.reports.choices import causes_of, is_choice
from refca.checking.rule.causes import Cause
from refca.checking.running.run import Run
from refca.output.document import Block, Document, Heading, Paragraph, Tabular

COLUMNS = "Kind", "Cases", "Cause", "Smallest table", "What it gives"


def scoreboard(runs: list[Run]) -> Document:
    legend = Paragraph(
        "For each level of refca's conformance suite: the cases passed, out of those that could "
        "be judged, and the median number of correct digits in the eigenvalues and coordinates, "
        "from 0 to 16, where it gave any."
    )
    sections = [block for run in runs for block in _section(run)]
    return Document([legend, summary.side_by_side(runs), *sections], "Scoreboard")


def _section(run: Run) -> Iterator[Block]:
    yield Heading(summary.title(run))
    yield Paragraph(summary.conclusion(run))
    if lines := [_line(run, cause) for cause in causes_of(run)]:
        yield Tabular([COLUMNS, *lines], is_prose=True)
    for remarks in summary.objections, summary.alternatives_of, summary.warnings_of:
        yield from map(Paragraph, remarks(run))


def _line(run: Run, cause: Cause) -> list[str]:
    kind = "documented choice" if is_choice(run, cause) else "fault"
    why = cause.title
    if cause.finding.closeness and not is_choice(run, cause):
        why = f"{cause.finding.closeness}: {why}"
    if cause.finding.clause == "P4":
        kind = "broken adapter"
    case = cause.cases[0]
    smallest = f"{case.id}: {case.data}"
    return [kind, str(len(cause.cases)), why, smallest, str(cause.finding)]
