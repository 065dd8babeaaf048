"""The `refca` command. Each command loads what it needs when it runs, so that all start quickly."""

import io
import sys

import typer

from refca.cli.analyze import analyze
from refca.cli.check import check
from refca.cli.compare import compare
from refca.cli.exercise import exercise
from refca.cli.explain import explain
from refca.cli.plot import plot
from refca.cli.verify import verify
from refca.errors import InputError

app = typer.Typer(
    help="The verified reference implementation of simple correspondence analysis.",
    epilog="Exit status: 0 all is well, 1 a check found a difference, 2 bad input or usage.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in analyze, verify, compare, check, plot, explain, exercise:
    app.command()(command)


@app.callback()
def _group() -> None:
    pass


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="refca")
    except (InputError, OSError) as error:
        from refca.output.text import printable

        is_file = isinstance(error, OSError) and error.filename
        message = f"{error.filename}: {error.strerror}" if is_file else error  # type: ignore[union-attr]
        print(f"refca: {printable(message)}", file=sys.stderr)
        sys.exit(2)
