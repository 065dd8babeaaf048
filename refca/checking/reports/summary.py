"""What every report for people says about a run."""

from collections import defaultdict
from collections.abc import Iterator

from refca.checking.adapters import PEERS
from refca.checking.running.run import Run
from refca.digits import score
from refca.output.document import Tabular
from refca.tables.labels import counted

MOST_WARNINGS = 5


def side_by_side(runs: list[Run]) -> Tabular:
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


def title(run: Run) -> str:
    """The program's name, and its version if the adapter gave one."""
    if run.name in PEERS and run.version:
        return f"{run.name} {run.version.split()[-1]}"
    return run.version or run.name


def warnings_of(run: Run) -> Iterator[str]:
    """A line for each warning that the program gave, the commonest first."""
    cases = defaultdict(list)
    for verdict in run.verdicts:
        for warning in verdict.warnings:
            cases[warning].append(verdict.case.id)
    for warning in sorted(cases, key=lambda warning: -len(cases[warning]))[:MOST_WARNINGS]:
        yield f"The program warns on {on_cases(cases[warning])}: {warning}"


def alternatives_of(run: Run) -> Iterator[str]:
    """A line for each documented alternative that the program follows (C11)."""
    for alternative in dict.fromkeys(v.alternative for v in run.verdicts if v.alternative):
        ids = [verdict.case.id for verdict in run.verdicts if verdict.alternative == alternative]
        yield f"The program follows a documented alternative on {on_cases(ids)}: {alternative}."


def objections(run: Run) -> Iterator[str]:
    """Why a run fails, apart from its wrong cases and from what its conclusion says."""
    for failure in run.run_failures():
        if failure.kind != "run":
            yield f"{failure.text[0].upper()}{failure.text[1:]}."
    for objection, ids in run.objections.items():
        yield f"On {on_cases(ids)}, {objection}."


def on_cases(ids: list[str]) -> str:
    return ids[0] + (f" and {counted(len(ids) - 1, 'other case')}" if len(ids) > 1 else "")


def conclusion(run: Run) -> str:
    """The last line of a report: PASSED or FAILED, and the count of each outcome."""
    counts = run.counts()
    tally = ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
    if not run.precision.is_full:
        tally += f", at the precision {run.precision}"
    if run.judged_nothing:
        return f"FAILED: nothing was judged ({tally})."
    if run.unjudged_methods:
        tally += f", and nothing was judged of {' or '.join(run.unjudged_methods)} CA"
    if run.stale:
        tally += ", and the known failures are stale"
    if run.objections or run.never_reported:
        tally += ", and the program falls short of what is known or required"
    return f"{'PASSED' if run.passed else 'FAILED'}: {tally}."
