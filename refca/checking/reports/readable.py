"""Reports for people: the text on a terminal, and the scoreboard in Markdown or HTML."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from refca.checking.adapters import PEERS
from refca.checking.rule.causes import Cause
from refca.checking.rule.verdict import Verdict
from refca.checking.running.run import Run, median_and_lowest
from refca.digits import score
from refca.output.document import Block, Document, Heading, Lines, Paragraph, Tabular, Unbroken
from refca.tables.labels import counted

MOST_LINES = 12  # of causes, or of remarks of one kind
MOST_IDS = 4
LEGEND = (
    "For each level of refca's conformance suite: the cases passed, out of those that could "
    "be judged, and the median number of correct digits in the eigenvalues and coordinates, "
    "from 0 to 16, where it gave any."
)


def for_terminal(runs: list[Run], by_case: bool = False) -> Document:
    blocks: list[Block] = []
    for run in runs:
        blocks += Heading(title(run)), *_quantities(run)
        if by_case:
            lines = [[v.case.id, v.case.level, v.outcome, score(v.digits)] for v in run.verdicts]
            blocks.append(Tabular([["Case", "level", "outcome", "digits"], *lines]))
        blocks.append(_levels(run))
        causes = run.causes()
        for number, cause in enumerate(causes[:MOST_LINES], 1):
            blocks.append(Lines(list(_cause_in_lines(run, number, cause))))
        blocks.append(Lines([*_more(causes, "cause"), *_remarks(run), Unbroken(_conclusion(run))]))
    if len(runs) > 1:
        blocks += Paragraph("Cases passed, and median correct digits"), _side_by_side(runs)
    return Document(blocks)


def scoreboard(runs: list[Run]) -> Document:
    """Implementations side by side, and what each gets wrong. A lone one has its faults first."""
    blocks: list[Block] = []
    for run in runs:
        blocks += Heading(title(run)), Paragraph(_conclusion(run)), *_quantities(run)
        if lines := list(map(_cause_in_cells, run.causes())):
            heads = "Kind", "Cases", "Cause", "Smallest table", "What it gives"
            blocks.append(Tabular([heads, *lines], is_prose=True))
        blocks += map(Paragraph, _remarks(run))
    overview: list[Block] = [Paragraph(LEGEND), _side_by_side(runs)]
    return Document(overview + blocks if len(runs) > 1 else blocks + overview, "Scoreboard")


def title(run: Run) -> str:
    """The program's name, and its version if the adapter gave one."""
    if run.name in PEERS and run.version:
        return f"{run.name} {run.version.split()[-1]}"
    return run.version or run.name


def _quantities(run: Run) -> Iterator[Tabular]:
    """For each quantity, the number of cases with each verdict, and its correct digits."""
    outcomes, lines = ("right", "wrong", "not judged"), []
    for path, cases in run.table.items():
        counts: Counter[str] = Counter(found.outcome for found in cases.values())
        digits = median_and_lowest(found.digits for found in cases.values())
        lines.append([path, *(str(counts[each] or "–") for each in outcomes), *map(score, digits)])
    lines.sort(key=lambda line: line[2] == "–")  # the wrong quantities first
    if lines:
        yield Tabular([["Quantity", "right", "wrong", "unjudged", "digits", "lowest"], *lines])


def _levels(run: Run) -> Tabular:
    outcomes = dict.fromkeys(["passed", "failed", *run.counts()])
    lines = [["Level", *outcomes, "median digits", "lowest"]]
    for level in run.levels:
        counts = [str(run.counts(level)[outcome]) for outcome in outcomes]
        lines.append([level, *counts, *map(score, run.digits(level))])
    return Tabular(lines)


def _side_by_side(runs: list[Run]) -> Tabular:
    """For each level, the cases passed out of those tried, and the median correct digits."""
    levels = runs[0].levels
    grid = [["Implementation", *(head for level in levels for head in (level, "digits"))]]
    for run in runs:
        line = [title(run)]
        for level in levels:
            counts = run.counts(level)
            tried = counts.total() - counts["unsupported"] - counts["not judged"]
            line += [f"{counts['passed']}/{tried}", score(run.digits(level)[0])]
        grid.append(line)
    return Tabular(grid)


def _cause_in_lines(run: Run, number: int, cause: Cause) -> Iterator[str]:
    finding, (smallest, *others) = cause.finding, cause.cases
    yield f"{number}. On {counted(len(cause.cases), 'case')}: {cause.title}."
    yield f"   Smallest: {smallest.id}, {smallest.data}"
    yield from (f"   {line}" for line in _evidence(cause))
    if finding.likely_cause != (finding.cause or ""):
        yield f"   The values show {finding.likely_cause}."
    if cause.is_documented_choice:
        yield "   This is a documented choice."
    if others:
        more = f" and {len(others) - MOST_IDS} more" if len(others) > MOST_IDS else ""
        yield f"   Other cases: {', '.join(case.id for case in others[:MOST_IDS])}{more}"
    yield Unbroken(f"   {run.rerun(smallest)}")


def _cause_in_cells(cause: Cause) -> list[str]:
    kind = "documented choice" if cause.is_documented_choice else "fault"
    if cause.finding.clause == "P4":
        kind = "broken adapter"
    smallest = f"{cause.cases[0].id}: {cause.cases[0].data}"
    return [kind, str(len(cause.cases)), cause.title, smallest, ". ".join(_evidence(cause))]


def _evidence(cause: Cause) -> Iterator[str]:
    """What a program gives on the smallest case of a cause."""
    yield str(cause.finding)
    if cause.finding.closeness:
        yield f"Accuracy: {cause.finding.closeness}"
    if cause.other_quantities:
        yield f"Also wrong there: {_briefly(cause.other_quantities)}"


def _remarks(run: Run) -> Iterator[str]:
    """Why a run fails apart from its wrong values, and what it leaves untested."""
    failures = [each.text for each in run.run_failures() if each.kind != "run"]
    yield from (f"{text[0].upper()}{text[1:]}." for text in failures[:MOST_LINES])
    yield from _more(failures, "such line")
    yield from _grouped(run, "On {cases}, {text}.", run.objections_to)
    if any(each.wrong is None for entries in run.known.failures.values() for each in entries):
        yield "Some known failures pin nothing, as in format 1: add --write-known-failures once."
    follows = "The program follows a documented alternative on {cases}: {text}."
    yield from _grouped(run, follows, lambda verdict: [verdict.alternative])
    yield from _grouped(run, "The program warns on {cases}: {text}", lambda each: each.warnings)
    yield from _grouped(run, "On {cases}, {text}.", _omission)
    if run.not_reported and not run.judged_nothing:
        yield f"Not reported: {_briefly(run.not_reported)}."


def _omission(verdict: Verdict) -> Iterator[str]:
    if verdict.outcome == verdict.omission:
        yield f"the outcome is {verdict.outcome}: {verdict.reason}".removesuffix(": ")


def _grouped(run: Run, line: str, texts: Callable[[Verdict], Iterable[str]]) -> list[str]:
    """A line for each text, with the cases that it is true of, the commonest first."""
    cases = defaultdict(list)
    for verdict in run.verdicts:
        for text in filter(None, texts(verdict)):
            cases[text].append(verdict.case.id)
    ranked = sorted(cases, key=lambda text: -len(cases[text]))
    lines = [line.format(cases=_on_cases(cases[text]), text=text) for text in ranked]
    return [*lines[:MOST_LINES], *_more(lines, "such line")]


def _more(found: list[str] | list[Cause], noun: str) -> Iterator[str]:
    if len(found) > MOST_LINES:
        yield f"See --format json for {counted(len(found) - MOST_LINES, f'more {noun}')}."


def _on_cases(ids: list[str]) -> str:
    return ids[0] + (f" and {counted(len(ids) - 1, 'other case')}" if len(ids) > 1 else "")


def _conclusion(run: Run) -> str:
    """The last line of a report: PASSED or FAILED, each outcome's count, and what is not judged."""
    tally = ", ".join(f"{count} {outcome}" for outcome, count in run.counts().most_common())
    if not run.precision.is_full:
        tally += f", at the precision {run.precision}"
    if run.conventions:
        tally += f", by the convention {' and the convention '.join(run.conventions)}"
    delicate = [verdict for verdict in run.verdicts if verdict.omission == "not judged"]
    if partly := sum(bool(verdict.judged) for verdict in delicate):
        tally += f", which judges only the eigenvalues of {counted(partly, 'case')}"
    if wholly := len(delicate) - partly:
        tally += f"{' and' if partly else ', which judges'} nothing of {counted(wholly, 'case')}"
    if unanswered := sum(verdict.is_unanswered for verdict in run.verdicts):
        tally += f", with a time-out or a crash on {counted(unanswered, 'unsupported case')}"
    if otherwise := sum(bool(verdict.alternative) for verdict in run.verdicts):
        tally += f", and the adjusted values of {counted(otherwise, 'case')} were not judged"
    if run.judged_nothing:
        return f"FAILED: {'no axis' if partly else 'nothing'} was judged ({tally})."
    if run.unjudged_methods:
        tally += f", and nothing was judged of {' or '.join(run.unjudged_methods)} CA"
    if run.stale:
        tally += ", and the known failures are stale"
    if run.never_reported or any(map(run.objections_to, run.verdicts)):
        tally += ", and the program falls short of what is known or required"
    return f"{'PASSED' if run.passed else 'FAILED'}: {tally}."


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
