"""`analyze`: from any form of table to a result, by the back-end asked for."""

from numbers import Integral
from typing import Any, Literal, get_args

from refca.errors import InputError
from refca.partition import Labels, Partition, partition
from refca.reading.frames import from_frame, is_labelled
from refca.reading.margins import cleaned
from refca.reading.options import Options
from refca.result import Result
from refca.solution import Solution
from refca.table import Table

Backend = Literal["auto", "exact", "float"]
Solver = Literal["auto", "svd", "eigen"]

DEFAULT_DIGITS = 50
MAX_DIGITS = 10_000
AUTO_SECONDS = 2


def analyze(
    data: Any,
    *,
    backend: Backend = "exact",
    digits: int | None = None,
    axes: int | None = None,
    solver: Solver = "auto",
    supplementary_rows: Labels = (),
    supplementary_columns: Labels = (),
    keep_margins: bool = False,
    drop_rows: Labels = (),
    drop_columns: Labels = (),
) -> Result:
    """The correspondence analysis of a table.

    Args:
        data: a `Table`, a DataFrame, an array, nested lists or a scipy sparse matrix.
        backend: "exact" proves its digits, "float" is fast, and "auto" is exact where that takes
            about two seconds or less, or where `digits` is given.
        digits: how many digits the exact back-end proves: 50 by default, and up to 10,000.
        axes: how many axes to keep at most; all by default.
        solver: the float back-end's method. "auto" takes the faster one where it is as accurate.
        supplementary_rows: labels of rows to place on the axes without a part in making them.
        supplementary_columns: the same for columns.
        keep_margins: keep the totals of a labelled DataFrame as data. No other input loses any.
        drop_rows: labels of rows to leave out.
        drop_columns: the same for columns.

    >>> analyze([[1, 1], [1, 2]]).eigenvalues[1]
    Fraction(1, 36)
    """
    _check_options(backend, digits, axes, solver)
    if is_labelled(data):
        table = from_frame(data)
    else:
        table, keep_margins = data if isinstance(data, Table) else Table.of(data), True
    options = Options(
        keep_margins=keep_margins,
        drop_rows=drop_rows,
        drop_columns=drop_columns,
        supplementary_rows=supplementary_rows,
        supplementary_columns=supplementary_columns,
    )
    parts = partition(
        cleaned(table, options),
        options.supplementary_rows or (),
        options.supplementary_columns or (),
    )
    if backend == "auto":
        backend = "exact" if digits or (solver == "auto" and _is_quick(parts)) else "float"
    solution: Solution
    if backend == "exact":
        from refca.exact.solution import ExactSolution

        solution = ExactSolution(parts, axes, int(digits or DEFAULT_DIGITS))
    else:
        from refca.floating.solution import FloatSolution

        solution = FloatSolution(parts, axes, solver)
    return Result(solution, parts)


def _is_quick(parts: Partition) -> bool:
    from refca.exact.cost import takes_under

    return takes_under(AUTO_SECONDS, parts, DEFAULT_DIGITS)


def _check_options(backend: str, digits: int | None, axes: int | None, solver: str) -> None:
    for name, value, choices in ("backend", backend, Backend), ("solver", solver, Solver):
        if value not in get_args(choices):
            raise InputError(f"{name} is one of {', '.join(get_args(choices))}, not {value!r}")
    if axes is not None and not (isinstance(axes, Integral) and axes >= 1):
        raise InputError(f"axes is a whole number from 1 up, not {axes!r}")
    if digits is not None and not (isinstance(digits, Integral) and 1 <= digits <= MAX_DIGITS):
        raise InputError(f"digits is a whole number from 1 to {MAX_DIGITS:,}, not {digits!r}")
    if digits is not None and backend == "float":
        raise InputError("digits is for the exact back-end: the float one has a fixed precision")
    if solver != "auto" and (backend == "exact" or digits is not None):
        raise InputError('solver is for the float back-end: add backend="float"')
