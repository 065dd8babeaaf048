"""The command `refca check`, which holds other programs to the conformance suite."""

from typer import Exit

from refca.cli.check.options import Criteria, Output, Programs, Selection, require_consistent
from refca.cli.options import with_groups
from refca.cli.source import Reading


@with_groups
def check(
    programs: Programs, selection: Selection, criteria: Criteria, output: Output, reading: Reading
) -> None:
    """Run the conformance suite on other implementations."""
    require_consistent(programs, selection, criteria, output)
    from refca.cli.check import cases, steps

    if output.listing or output.requests:
        cases.show(cases.chosen(selection, reading), output)
        return
    raise Exit(0 if steps.check(programs, selection, criteria, output, reading) else 1)
