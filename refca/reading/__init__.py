"""From files to tables."""

import csv
from pathlib import Path

from refca.errors import InputError
from refca.table import Table


def read_table(path: str | Path) -> Table:
    """Read a CSV file that has labels in its first row and its first column."""
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            header, *lines = csv.reader(file)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from None
    return Table.of([line[1:] for line in lines], [line[0] for line in lines], header[1:])
