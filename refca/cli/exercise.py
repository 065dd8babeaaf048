"""`refca exercise`"""

import random
import sys
from typing import Annotated

from typer import Option


def exercise(
    rows: Annotated[int, Option(help="From 2 × 2 up to 6 × 4 or 4 × 6.")] = 3,
    columns: Annotated[int, Option(help="See --rows.")] = 3,
    seed: Annotated[
        int | None, Option(help="The same seed gives the same table.  [default: a new table]")
    ] = None,
) -> None:
    """Print, as CSV, a table that can be analysed by hand.

    For the answer sheet, add: | refca explain -
    """
    from refca.teaching import exercise

    chosen = random.randrange(10**6) if seed is None else seed
    print(exercise(rows, columns, chosen).to_frame().to_csv(lineterminator="\n"), end="")
    if seed is None:
        print(f"refca: --seed {chosen} gives this table again", file=sys.stderr)
