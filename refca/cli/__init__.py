"""The `refca` command. Each command loads what it needs when it runs, so that all start quickly."""

import gc
import io
import os
import sys

import typer

from refca.cli.analyze import analyze
from refca.cli.check import check
from refca.cli.compare import compare
from refca.cli.exercise import exercise
from refca.cli.explain import explain
from refca.cli.mark import mark
from refca.cli.plot import plot
from refca.cli.verify import verify
from refca.errors import ON_COMMAND_LINE, InputError

BROKEN_PIPE = 141  # the status of any program that SIGPIPE ends

app = typer.Typer(
    help="The verified reference implementation of correspondence analysis.",
    epilog="Exit status: 0 all is well, 1 a check found a difference, 2 bad input or usage.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in analyze, verify, compare, check, plot, explain, exercise, mark:
    app.command()(command)


@app.callback()
def _group() -> None:
    pass


def main() -> None:
    gc.set_threshold(100_000)  # millions of numbers are made, and none is in a cycle
    # A stream that the shell has closed is None.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        _discard_output()
        sys.exit(BROKEN_PIPE)
    except (InputError, OSError) as error:
        from refca.tables.labels import printable

        is_file = isinstance(error, OSError) and error.filename
        message = f"{error.filename}: {error.strerror}" if is_file else error  # type: ignore[union-attr]
        print(f"refca: {printable(message)}", file=sys.stderr)
        sys.exit(2)


def _run() -> None:
    try:
        with ON_COMMAND_LINE.set(True):
            app(prog_name="refca")
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # typer would call it a failure
            raise stop.__context__ from None
        raise
    finally:
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
            raise


def _discard_output() -> None:
    """Send standard output nowhere, or Python would flush it again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
