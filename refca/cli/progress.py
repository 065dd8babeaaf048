"""Signs of life on a terminal while long work runs. They are cleared at the end."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager


def working(task: str) -> AbstractContextManager[object]:
    """Show that a task of unknown length is running."""
    return counting(task, None)


@contextmanager
def counting(task: str, total: int | None) -> Iterator[Callable[[], None]]:
    """Show a progress bar, and give the function to call after each of the `total` steps."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from refca.output.widths import shortened
    from refca.tables.labels import printable

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        bar = progress.add_task(shortened(printable(task), 30), total=total)
        yield lambda: progress.advance(bar)
