"""Which columns of records give the rows of the table, its columns, and any weights."""

import re
from dataclasses import dataclass

from refca.errors import InputError
from refca.reading.grid import Grid, are_numbering
from refca.reading.options import Options
from refca.reading.records.lines import Records
from refca.tables.labels import listed, numbered, position

COUNT_NAME = re.compile(
    r"n|nb|nombre|number|counts?|freq|frequency|fr[ée]quences?|effectifs?|anzahl", re.IGNORECASE
)


@dataclass(frozen=True)
class Roles:
    rows: int
    columns: int
    weights: int | None = None

    @property
    def positions(self) -> list[int]:
        return [j for j in (self.rows, self.columns, self.weights) if j is not None]


def chosen_roles(records: Records, options: Options) -> Roles:
    """As the options name them. The only columns that are left need not be named."""
    rows, columns, weights = (
        None if name in (None, "") else position(str(name), records.names, "column")
        for name in (options.rows, options.columns, options.weights)
    )
    rest = [j for j in records.variables if j not in (rows, columns, weights)]
    if [rows, columns].count(None) not in (0, len(rest)):
        raise InputError(
            f"give both --rows and --columns, from {listed(records.names)}; "
            "or for a survey, --multiple"
        )
    rows = rest.pop(0) if rows is None else rows
    columns = rest.pop(0) if columns is None else columns
    if rows == columns or weights in (rows, columns):
        raise InputError("--rows, --columns and --weights must name different columns")
    if options.weights is None:
        is_even = len(set(records.body.pairs(rows, columns))) == 1
        weights = unnamed_weights(records, rest, is_even)
    return Roles(rows, columns, weights)


def unnamed_weights(records: Records, spare: list[int], is_even: bool) -> int | None:
    """The spare column that holds counts by its name. If one may, that is asked about.

    `is_even` says that each kind of record comes equally often, so that to count says nothing.
    """
    body, names = records.body, records.names
    numeric = [j for j in spare if not body.is_text(j)]
    named = [j for j in numeric if COUNT_NAME.fullmatch(names[j])]
    if len(named) == 1 and _may_be_counts(body, named[0]):
        return named[0]
    if named or (numeric and is_even):
        raise InputError(
            f"{listed((names[j] for j in numeric), 100)} could hold counts: name the column that "
            "does with --weights, or give --weights '' to count each record once"
        )
    return None


def evident_roles(records: Records) -> Roles | None:
    """Where there is no choice: two columns of labels, and perhaps one of counts."""
    if len(records.variables) == 2:
        return _of_pairs(records)
    if len(records.variables) == 3:
        return _of_long_format(records)
    return None


def _of_pairs(records: Records) -> Roles | None:
    """Two columns of words; or one of words and one of codes, where a pair comes back."""
    body, (first, second) = records.body, records.variables
    numeric = [j for j in records.variables if not body.is_text(j)]
    if not numeric:
        return Roles(first, second)
    are_codes = len(numeric) == 1 and not COUNT_NAME.fullmatch(records.names[numeric[0]])
    return Roles(first, second) if are_codes and body.pairs(first, second).max() > 1 else None


def _of_long_format(records: Records) -> Roles | None:
    body = records.body
    numeric = [j for j in records.variables if _may_be_counts(body, j)]
    named = [j for j in numeric if COUNT_NAME.fullmatch(records.names[j])]
    if len(named or numeric) != 1:
        return None
    (counts,) = named or numeric
    rows, columns = (j for j in records.variables if j != counts)
    are_words = sum(map(body.is_text, records.variables)) == 2
    come_back = [body.distinct(j) < len(body) for j in (rows, columns)]
    if named:
        is_long = are_words or all(come_back)
    else:  # Where pairs come back again and again, the number may be an age or a price.
        is_summed = not records.has_header or len(body) <= 2 * len(body.pairs(rows, columns))
        is_long = are_words and any(come_back) and is_summed
    return Roles(rows, columns, counts) if is_long else None


def _may_be_counts(body: Grid, j: int) -> bool:
    """Whether a column is of numbers, and not the serial numbers of records."""
    cells = body.take(slice(100)).column(j)
    if are_numbering(cells) or cells == numbered(len(cells)):
        return body.width == 3 and body.pairs(*{0, 1, 2} - {j}).max() == 1
    return not body.is_text(j)


def is_coded(body: Grid) -> bool:
    """Whether numbers could be labels: each pair comes once with its count, or often without."""
    if body.width not in (2, 3):
        return False
    n, p = body.distinct(0), body.distinct(1)
    if body.width == 2:
        return min(n, p) > 1 and len(body) >= max(3 * n * p, 20)
    is_full = len(body) > max(n, p, 0.8 * n * p)  # a few pairs may be absent
    return is_full and len(body) == len(body.pairs(0, 1))
