"""Files with a line for each record, or for each pair of labels and its count (long format).

`lines` finds the records and their header, `roles` which columns give the rows, the columns and
any weights, and `tabulating` counts.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from refca.errors import InputError
from refca.reading.grid import Grid
from refca.reading.options import Options
from refca.reading.records.lines import Records, find_records
from refca.reading.records.roles import Roles, chosen_roles, evident_roles
from refca.reading.records.tabulating import cross_tabulated
from refca.tables.table import Table

HOW_TO_CHOOSE = (
    "for records, name their columns with --rows, --columns and any --weights; for a survey, "
    "give --multiple (in Python, analyze_multiple)"
)

MOST_UNNAMED = 4  # a file of more columns is a two-way table, unless the options say otherwise


def read_records(grid: Grid, options: Options) -> tuple[Table, Options] | None:
    """The cross-tabulation and the options that apply to it, or None if these are no records."""
    named = options.rows, options.columns, options.weights
    chosen = [str(name) for name in named if name not in (None, "")]
    is_wide = np.median(grid.filled.sum(axis=1)) > MOST_UNNAMED and not options.drop_columns
    if not chosen and (is_wide or options.row_labels is not None):
        return None

    records = find_records(grid, options, chosen)
    roles = chosen_roles(records, options) if chosen else evident_roles(records)
    if roles is None:
        return None
    records.require_clear()
    if options.weights == "":
        roles = replace(roles, weights=None)
    if roles.weights is not None and not options.keep_margins:
        _refuse_total_lines(records, roles)

    table = cross_tabulated(records, roles, options.decimal)
    # Where lines are counted, no count is a total.
    keep_margins = options.keep_margins or roles.weights is None
    return table, replace(options, drop_columns=records.still_to_drop, keep_margins=keep_margins)


def _refuse_total_lines(records: Records, roles: Roles) -> None:
    """A total over a variable that the table does not show would be added in unseen."""
    body = records.body
    for j in set(records.variables) - set(roles.positions):
        if "Total" in body.texts[pd.unique(body.codes[:, j])]:
            raise InputError(
                "some lines say Total: remove them, or give --keep-margins to add them in"
            )
