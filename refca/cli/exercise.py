"""`refca exercise`"""

import csv
import random
import sys
from typing import Annotated

from typer import Option


def exercise(
    rows: Annotated[
        str,
        Option(
            metavar="N|A,B,…", help="The number of rows, or their labels. Up to 6 × 4 or 4 × 6."
        ),
    ] = "3",
    columns: Annotated[
        str, Option(metavar="N|A,B,…", help="The number of columns, or their labels.")
    ] = "3",
    seed: Annotated[
        int | None, Option(help="The same seed gives the same table.  [default: a new table]")
    ] = None,
) -> None:
    """Print, as CSV, a table that can be analysed by hand.

    For the answer sheet, add: | refca explain -
    """
    from refca.teaching import exercise

    chosen = random.randrange(10**6) if seed is None else seed
    print(
        exercise(_side(rows), _side(columns), chosen).to_frame().to_csv(lineterminator="\n"), end=""
    )
    if seed is None:
        print(f"refca: --seed {chosen} gives this table again", file=sys.stderr)


def _side(given: str) -> int | list[str]:
    """A number of points, or their labels. A label with a comma is in double quotes, as in CSV."""
    is_count = given.strip().removeprefix("-").isdecimal()
    return (
        int(given)
        if is_count
        else next(csv.reader([given.replace("\n", " ")], skipinitialspace=True), [])
    )
