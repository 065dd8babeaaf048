"""Runs as text, JSON, JUnit XML, Markdown or HTML."""

from collections.abc import Iterator

from refca.checking.reports import machine, summary, terminal
from refca.checking.rule.causes import Cause
from refca.checking.running.run import Run
from refca.output.document import Block, Document, Heading, Paragraph, Tabular
from refca.output.writers import text

SCOREBOARD_COLUMNS = "Kind", "Cases", "Cause", "Smallest table", "What it gives"


def formatted(runs: list[Run], form: str, by_case: bool = False) -> str:
    """The report on some runs in one format, ending in a newline. `by_case` lists each case."""
    if form == "text":
        return text.write(terminal.terminal_report(runs, by_case)) + "\n"
    if form == "json":
        return machine.as_json(runs) + "\n"
    if form == "junit":
        return machine.as_junit(runs) + "\n"
    from refca.output.writers import html, markdown  # slow to import

    write = html.write if form == "html" else markdown.write
    return write(_scoreboard(runs))


def _scoreboard(runs: list[Run]) -> Document:
    """Several implementations side by side, and then what each gets wrong."""
    legend = Paragraph(
        "For each level of refca's conformance suite: the cases passed, out of those that could "
        "be judged, and the median number of correct digits in the eigenvalues and coordinates, "
        "from 0 to 16, where it gave any."
    )
    sections = [block for run in runs for block in _scoreboard_section(run)]
    return Document([legend, summary.side_by_side(runs), *sections], "Scoreboard")


def _scoreboard_section(run: Run) -> Iterator[Block]:
    yield Heading(summary.title(run))
    yield Paragraph(summary.conclusion(run))
    if lines := [_scoreboard_line(cause) for cause in run.causes()]:
        yield Tabular([SCOREBOARD_COLUMNS, *lines], is_prose=True)
    for remarks in summary.objections, summary.alternatives_of, summary.warnings_of:
        yield from map(Paragraph, remarks(run))


def _scoreboard_line(cause: Cause) -> list[str]:
    kind = "documented choice" if cause.is_documented_choice else "fault"
    why = cause.title
    if cause.finding.closeness and not cause.is_documented_choice:
        why = f"{cause.finding.closeness}: {why}"
    if cause.finding.clause == "P4":
        kind = "broken adapter"
    case = cause.cases[0]
    smallest = f"{case.id}: {case.data}"
    return [kind, str(len(cause.cases)), why, smallest, str(cause.finding)]
