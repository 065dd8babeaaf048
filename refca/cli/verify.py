"""`refca verify`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from refca.cli.options import Digits, Language, with_groups
from refca.cli.progress import working
from refca.cli.source import Source
from refca.errors import command_line


@with_groups
def verify(
    source: Source,
    digits: Digits = None,
    axes: Annotated[
        int | None, Option(help="Verify this many axes.  [default: all, or 2 of a large table]")
    ] = None,
    certificate: Annotated[
        Path | None,
        Option(metavar="FILE.json", help="Write the result as a case that the referee can prove."),
    ] = None,
    lang: Language = "en",
) -> None:
    """Check both back-ends against the invariants and each other."""
    from refca.output.saving import require_apart
    from refca.verification.verify import verify_problem

    require_apart([certificate], [source.table])
    with working("Verifying"):
        verification = verify_problem(source.problem, digits, axes)
        report, passed, axes = verification.report(lang), verification.passed, verification.axes
        del verification  # its results are as large as those of the certificate
        if certificate and passed:
            _certify(source, axes, digits, certificate)
    print(report)
    raise Exit(0 if passed else 1)


def _certify(source: Source, axes: int | None, digits: int | None, path: Path) -> None:
    from refca.checking.suite.json_files import FOLDER
    from refca.checking.suite.making import certificate
    from refca.cli.check.own import exact_request_of
    from refca.tables.labels import printable

    request, factor = exact_request_of(source, f"table/{source.table.stem}", axes)
    certificate(request, factor, digits).save(path)
    command = command_line("python3", FOLDER / "referee.py", path)
    print(f"refca: to prove the certificate, run {printable(command)}", file=sys.stderr)
