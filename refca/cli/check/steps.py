"""What `refca check` does, once its options are known to be good."""

import os
import re
import shlex
import signal
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from refca.checking import adapters, reports
from refca.checking.rule.reconciling import reconciled
from refca.checking.running import known
from refca.checking.running.process import Adapter
from refca.checking.running.run import Run
from refca.checking.suite.case import Case
from refca.checking.suite.loading import case_files, suite
from refca.checking.suite.making import own_case
from refca.checking.suite.requests import labelled_request
from refca.cli.check.options import EXTENSIONS, Gate, Output, Programs, Selection
from refca.cli.progress import counting
from refca.cli.source import Reading, Source, show_notes
from refca.errors import InputError
from refca.output.saving import require_apart, write_file
from refca.tables.labels import printable

UNPROVEN = (
    "to prove every axis of this table would take long, so the float back-end gives the expected "
    "values; with --axes 2, they are proven"
)


def check(
    programs: Programs, selection: Selection, gate: Gate, output: Output, reading: Reading
) -> bool:
    """Run and report. Returns whether every program passed."""
    _refuse_overwriting(programs, selection, gate, output)
    excused = _known_failures(gate)
    planned, absent = _runs(programs)
    cases = chosen_cases(selection, reading)
    _stop_adapters_on_signals()
    for run, adapter in planned:
        _carry_out(run, adapter, cases, selection)
        if not selection.is_of_suite:
            run.repeat = shlex.join(["refca", *sys.argv[1:]])
        if output.save and run.failures:
            replace(run.failures[0].case, catches=run.failures[0].explanation).save(output.save)
            run.repeat = f"refca check {run.selector} --case {shlex.quote(str(output.save))}"
        if gate.known_failures and gate.write_known_failures and not run.judged_nothing:
            excused = known.write_known(gate.known_failures, run, excused)
        known.excuse(run, excused)

    runs = [run for run, _ in planned]
    for path in output.report or ():
        write_file(path, reports.written(runs, EXTENSIONS[path.suffix.lower()]))
    print(reports.written(runs, output.form, output.verbose), end="")
    if absent:
        raise InputError("; ".join(absent))
    return all(run.passed for run in runs)


def chosen_cases(selection: Selection, reading: Reading) -> list[Case]:
    if selection.fuzz:
        return []
    if selection.table:
        return [_own_case(Source(selection.table, **vars(reading)), selection.axes)]
    return suite(selection.level or (), selection.case or ())


def list_cases(cases: list[Case]) -> None:
    for case in cases:
        print(printable(f"{case.id:<32}{case.level:<11}{case.catches}"))


def _own_case(source: Source, axes: int | None) -> Case:
    show_notes(source.posed[1].notes)
    case = own_case(labelled_request(f"table/{source.table.stem}", *source.parts, axes), axes)
    if not case.is_proven:
        print(f"refca: {UNPROVEN}", file=sys.stderr)
    return case


def _refuse_overwriting(
    programs: Programs, selection: Selection, gate: Gate, output: Output
) -> None:
    inputs = [selection.table, *case_files(selection.case or ())]
    inputs += [path for command in programs.command or () for path in _files_in(command)]
    outputs = [output.save, *(output.report or ())]
    if gate.write_known_failures:
        outputs.append(gate.known_failures)
    else:
        inputs.append(gate.known_failures)
    require_apart(outputs, inputs)


def _files_in(command: str) -> list[Path]:
    """The files that an adapter's command names, as far as its words show."""
    words = re.findall(r"""[^\s'"<>|;=]+""", command)
    quoted = [text for _, text in re.findall(r"""(['"])(.*?)\1""", command)]
    return [Path(word) for word in (*words, *quoted) if os.path.isfile(word)]  # noqa: PTH113


def _known_failures(gate: Gate) -> dict[str, str]:
    path = gate.known_failures
    if path is None or (gate.write_known_failures and not path.exists()):
        return {}
    return known.read_known(path)


def _runs(programs: Programs) -> tuple[list[tuple[Run, Adapter]], list[str]]:
    """An empty run and an adapter for each implementation, and how to install those not found."""
    runs, absent = [], []
    for name in dict.fromkeys(map(adapters.proper_name, programs.names or ())):
        if advice := adapters.missing(name):
            absent.append(advice)
        else:
            runs.append((Run(name, name), Adapter(adapters.command(name), programs.timeout)))
    for command in programs.command or ():
        run = Run(command, f"--command {shlex.quote(command)}")
        runs.append((run, Adapter(command, programs.timeout)))
    if not runs:
        raise InputError("; ".join(absent))
    return runs, absent


def _stop_adapters_on_signals() -> None:
    """An exit unwinds the stack, which closes them. Windows has no SIGHUP."""
    for stop in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        signal.signal(stop, lambda number, _: sys.exit(128 + number))


def _carry_out(run: Run, adapter: Adapter, cases: list[Case], selection: Selection) -> None:
    with closing(adapter), counting(run.name, selection.fuzz or len(cases)) as advance:
        if selection.fuzz:
            from refca.checking.running.fuzz import fuzz

            fuzz(run, adapter, selection.fuzz, selection.seed, advance)
        for case in cases:
            run.verdicts.append(run.try_case(adapter, case))
            advance()
    run.verdicts = reconciled(run.verdicts)
