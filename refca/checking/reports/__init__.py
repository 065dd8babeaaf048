"""Runs as text, JSON, JUnit XML, Markdown or HTML."""

from refca.checking.reports import machine, readable
from refca.checking.running.run import Run
from refca.output.writers import text


def formatted(runs: list[Run], form: str, by_case: bool = False) -> str:
    """The report on some runs in one format, ending in a newline. `by_case` lists each case."""
    if form == "text":
        return text.write(readable.for_terminal(runs, by_case)) + "\n"
    if form == "json":
        return machine.as_json(runs) + "\n"
    if form == "junit":
        return machine.as_junit(runs) + "\n"
    from refca.output.writers import html, markdown  # slow to import

    write = html.write if form == "html" else markdown.write
    return write(readable.scoreboard(runs))
