"""What `refca check` does, once its options are known to be good."""

import os
import re
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path

from refca.checking import adapters, reports
from refca.checking.rule.causes import reconciled
from refca.checking.rule.precision import Precision
from refca.checking.rule.survey_conventions import convention_names
from refca.checking.running.known import KnownFailures, read_known, write_known
from refca.checking.running.process import Adapter
from refca.checking.running.run import Ask, Run, required_paths
from refca.checking.suite.case import Case
from refca.checking.suite.json_files import read_replies
from refca.checking.suite.loading import case_files
from refca.cli.check import cases
from refca.cli.check.options import EXTENSIONS, Criteria, Output, Programs, Selection
from refca.cli.progress import counting
from refca.cli.source import Reading
from refca.errors import InputError, command_line
from refca.output.saving import require_apart, write_file
from refca.tables.labels import printable

Program = tuple[Run, AbstractContextManager[Ask]]


def check(
    programs: Programs, selection: Selection, criteria: Criteria, output: Output, reading: Reading
) -> bool:
    """Run each program on the cases, write the reports, and return whether all passed."""
    _refuse_overwriting(programs, selection, criteria, output)
    planned, absent = _programs(programs, criteria)
    chosen = cases.chosen(selection, reading, are_saved=bool(output.save))
    required = required_paths(criteria.require or (), cases.methods_of(chosen, selection))
    if len(planned) > 1:
        chosen = list(chosen)
    other_outputs = [*(output.report or ()), *filter(None, [criteria.known_failures])]
    _stop_adapters_on_signals()
    for run, program in planned:
        run.required = required
        _run_cases(run, program, chosen, selection)
        if not selection.is_of_suite:
            again = command_line("refca", *sys.argv[1:])
            run.reruns = {verdict.case.id: again for verdict in run.verdicts}
        if output.save:
            _save(run, cases.places_to_save(output.save, other_outputs), selection)
        if criteria.known_failures and criteria.write_known_failures and not run.judged_nothing:
            run.known = run.known.updated(run.verdicts)
            write_known(criteria.known_failures, run.known)

    runs = [run for run, _ in planned]
    for path in output.report or ():
        write_file(path, reports.formatted(runs, EXTENSIONS[path.suffix.lower()]))
    print(reports.formatted(runs, output.form, output.verbose), end="")
    if absent:
        raise InputError("; ".join(absent))
    return all(run.passed for run in runs)


def _refuse_overwriting(
    programs: Programs, selection: Selection, criteria: Criteria, output: Output
) -> None:
    """Stop before anything runs if an output would replace an input or another output."""
    inputs: list[Path | None] = [*(selection.table or ()), *(programs.replies or ())]
    inputs += case_files(selection.case or ())
    inputs += [path for command in programs.command or () for path in _files_in(command)]
    outputs = [output.save, *(output.report or ())]
    if criteria.write_known_failures:
        outputs.append(criteria.known_failures)
    else:
        inputs.append(criteria.known_failures)
    require_apart(outputs, inputs)


def _files_in(command: str) -> list[Path]:
    """The files that an adapter's command names, as far as its words show."""
    words = re.findall(r"""[^\s'"<>|;=]+""", command)
    quoted = [text for _, text in re.findall(r"""(['"])(.*?)\1""", command)]
    return [Path(word) for word in (*words, *quoted) if os.path.isfile(word)]  # noqa: PTH113


def _known(criteria: Criteria) -> KnownFailures:
    path = criteria.known_failures
    if path is None or (criteria.write_known_failures and not path.exists()):
        return KnownFailures()
    return read_known(path)


def _programs(programs: Programs, criteria: Criteria) -> tuple[list[Program], list[str]]:
    """An empty run and a way to ask each implementation, and how to install those not found."""
    precision, known = Precision(criteria.precision, criteria.digits), _known(criteria)
    conventions = convention_names(criteria.convention or ())
    options = [*precision.options, *(f"--convention={name}" for name in conventions)]

    def run(name: str, *words: str) -> Run:
        return Run(name, command_line(*words, *options), precision, known, conventions=conventions)

    planned: list[Program] = []
    absent = []
    for name in dict.fromkeys(map(adapters.proper_name, programs.names or ())):
        if advice := adapters.missing(name):
            absent.append(advice)
        else:
            adapter = Adapter(adapters.command(name), programs.timeout)
            planned.append((run(name, name), closing(adapter)))
    for command in programs.command or ():
        adapter = Adapter(command, programs.timeout)
        planned.append((run(command, "--command", command), closing(adapter)))
    for path in programs.replies or ():
        planned.append((run(str(path), "--replies", str(path)), nullcontext(_from_file(path))))
    if not planned:
        raise InputError("; ".join(absent))
    return planned, absent


def _from_file(path: Path) -> Ask:
    """Look up each request in a file of replies, in place of asking an adapter."""
    replies = read_replies(path)
    return lambda request: replies.get(request["id"])


def _stop_adapters_on_signals() -> None:
    """Turn SIGTERM and SIGHUP into an exit, which closes the adapters. Windows has no SIGHUP."""
    for stop in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        signal.signal(stop, lambda number, _: sys.exit(128 + number))


def _run_cases(
    run: Run, program: AbstractContextManager[Ask], chosen: Iterable[Case], selection: Selection
) -> None:
    """Fill a run with its verdicts, shrunk if they come from fuzzing, and reconciled."""
    total = len(chosen) if isinstance(chosen, list) else selection.fuzz or 0
    with program as ask, counting(run.name, total) as advance:
        for case in chosen:
            run.verdicts.append(run.try_case(ask, case))
            advance()
        if selection.fuzz and isinstance(ask, Adapter):  # a file can be asked nothing new
            from refca.checking.fuzzing import shrink_failures

            shrink_failures(run, ask)
    run.verdicts = reconciled(run.verdicts)


def _save(run: Run, places: Iterator[Path], selection: Selection) -> None:
    """Save each of the user's tables as a case; or after fuzzing, the smallest of each cause."""
    saved = {verdict.case.id: verdict.case for verdict in run.verdicts}
    if selection.fuzz:
        saved = {cause.cases[0].id: cause.cases[0] for cause in run.causes()}
    for case in saved.values():
        path = next(places)
        case.save(path)
        run.reruns[case.id] = f"refca check {run.selector} --case {command_line(path)}"
        print(printable(f"refca: saved {case.id} as {path}"), file=sys.stderr)
