"""Signs of life on a terminal while long work runs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def working(task: str) -> Iterator[None]:
    """Show a spinner and the time taken, and clear them at the end."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), task, TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as progress:
        progress.add_task(task, total=None)
        yield
