"""Options that several commands have, and groups of options that a command takes as one."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Annotated, Any, Literal

from typer import Option

Command = Callable[..., None]
Words = list[str] | None

Conventions = Annotated[
    Words,
    Option(
        metavar="NAME",
        help="Judge a survey by another definition: sampling-weights, mean-threshold or "
        "adjusted-subset. Repeatable.",
    ),
]
Language = Annotated[Literal["en", "fr"], Option("--lang", help="The language of the output.")]
Digits = Annotated[int | None, Option(help="Prove this many digits, up to 10,000.  [default: 50]")]


def with_groups(command: Command) -> Command:
    """Show typer the fields of each parameter that is a dataclass, in place of that parameter."""
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        if is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            parameters += inspect.signature(groups[parameter.name]).parameters.values()
        else:
            parameters.append(parameter)

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {
            name: group(**{field.name: arguments.pop(field.name) for field in fields(group)})
            for name, group in groups.items()
        }
        command(**given, **arguments)

    # The options that are keywords only, which are those of the reader, come last in the help.
    parameters.sort(key=lambda parameter: parameter.kind)
    keywords = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in keywords}
    return run
