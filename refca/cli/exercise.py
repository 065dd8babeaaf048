"""`refca exercise`"""

from typing import Annotated

from typer import Option


def exercise(
    rows: Annotated[int, Option(help="From 2 × 2 up to 6 × 4 or 4 × 6.")] = 3,
    columns: int = 3,
    seed: Annotated[
        int | None, Option(help="The same seed gives the same table.  [default: a new table]")
    ] = None,
) -> None:
    """Print, as CSV, a table that can be analysed by hand.

    For the answer sheet, add: | refca explain -
    """
    from refca.teaching import exercise

    print(exercise(rows, columns, seed).to_frame().to_csv(lineterminator="\n"), end="")
