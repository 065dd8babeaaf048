"""The argument and the options that every command with a table has."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from refca import Result, Table


@dataclass(frozen=True)
class Source:
    """A table as the command line names it."""

    table: Annotated[Path, Argument(help="The file that holds the table.")]
    supplementary_row: Annotated[
        list[str] | None,
        Option(metavar="LABEL", help="Place this row on the axes without its weight. Repeatable."),
    ] = None
    supplementary_column: Annotated[
        list[str] | None, Option(metavar="LABEL", help="The same for a column.")
    ] = None

    @functools.cached_property
    def contents(self) -> "Table":
        from refca import read_table

        return read_table(self.table)

    def analyze(self, **options: Any) -> "Result":
        from refca import analyze

        return analyze(
            self.contents,
            supplementary_rows=self.supplementary_row or (),
            supplementary_columns=self.supplementary_column or (),
            **options,
        )


def takes_table(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of `Source` in place of the command's first parameter."""
    table, *shared = inspect.signature(Source).parameters.values()
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        source = Source(**{field.name: arguments.pop(field.name) for field in (table, *shared)})
        command(source, **arguments)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (table, *own, *shared)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
