"""`analyze` and `analyze_multiple`: from any form of data to a result, by either back-end."""

from collections.abc import Iterable
from typing import Any, Literal, get_args

from refca.errors import InputError, require_choice, require_whole
from refca.methods import multiple, simple, subset
from refca.methods.simple import split
from refca.reading.options import Options
from refca.reading.surveys import read_survey
from refca.reading.tables import as_table
from refca.results.multiple import MultipleResult
from refca.results.result import Result
from refca.results.solution import Solution
from refca.tables.indicator import SurveyProblem
from refca.tables.labels import Labels
from refca.tables.problem import Problem
from refca.tables.table import Table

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
    subset_rows: Labels | None = None,
    subset_columns: Labels | None = None,
    keep_margins: bool = False,
    drop_rows: Labels = (),
    drop_columns: Labels = (),
    blank_as_zero: bool = False,
    row_labels: bool | None = None,
    rows: str | int | None = None,
    columns: str | int | None = None,
    weights: str | int | None = None,
    keep_columns: bool = False,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | None = None,
    label_column: str | int | None = None,
    keep_lines: bool = False,
    missing_codes: Labels = (),
    drop_lines: Labels = (),
) -> Result:
    """The correspondence analysis of a table.

    Args:
        data: a path, a frame, a `Table`, an array, nested lists or a scipy sparse matrix.
        backend: "exact" proves its digits, "float" is fast, and "auto" is exact where that takes
            about two seconds or less, or where `digits` is given.
        digits: how many digits the exact back-end proves: 50 by default, and up to 10,000.
        axes: how many axes to keep at most; all by default.
        solver: the float back-end's method. "auto" takes the faster one where it is as accurate.
        supplementary_rows: labels of rows to place on the axes without a part in making them.
        supplementary_columns: the same for columns.
        subset_rows: labels of the only rows to analyse, with the margins of the whole table.
        subset_columns: the same for columns.
        keep_margins: keep the totals of a file or a labelled frame as data.
        drop_rows: labels of rows to leave out. This keyword and the further ones say how to read
            a file or a frame, and `read_table` explains them.

    Returns:
        A `Result`, whose quantities are computed when they are first asked for.

    Raises:
        InputError: if the data is bad or ambiguous, or, as a `LimitError`, past a limit.

    >>> analyze([[1, 1], [1, 2]]).eigenvalues[1]
    Fraction(1, 36)
    """
    table, options = as_table(data, Options.among(locals()))
    parts = split(table, options.supplementary_rows, options.supplementary_columns)
    problem = pose_table(parts, options.subset_rows, subset_columns)
    return solve(problem, backend=backend, digits=digits, axes=axes, solver=solver)


def pose_table(
    parts: tuple[Table, Table, Table], subset_rows: Labels | None, subset_columns: Labels | None
) -> Problem:
    """Simple or subset analysis of the active table, and the supplementary rows and columns."""
    if subset_rows is None and subset_columns is None:
        return simple.pose(*parts)
    return subset.pose(*parts, *subset.masks(parts[0], subset_rows, subset_columns))


def analyze_multiple(
    frame: Any,
    variables: Labels | None = None,
    weights: Any = None,
    exclude: Iterable[tuple[Any, Any] | str] = (),
    missing: Literal["category", "passive"] = "category",
    supplementary_variables: Labels = (),
    supplementary_numbers: Labels = (),
    supplementary_rows: Labels = (),
    *,
    backend: Backend = "exact",
    digits: int | None = None,
    axes: int | None = None,
    solver: Solver = "auto",
    drop_rows: Labels = (),
    drop_columns: Labels = (),
    row_labels: bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | None = None,
    label_column: str | int | None = None,
    keep_lines: bool = False,
    missing_codes: Labels = (),
    drop_lines: Labels = (),
) -> MultipleResult:
    """The multiple correspondence analysis of a survey.

    Args:
        frame: a DataFrame with a row for each individual, or the path of such a file.
        variables: the active columns, which are categories whatever their type. By default they
            are all that have no other role, and refca asks about one that may be no variable.
        weights: the name of a column, or a number for each individual. With "", each counts once,
            even beside a column that may hold counts.
        exclude: categories to leave out of the axes, each as (variable, category).
        missing: whether a missing answer is a category of its own, or passive.
        supplementary_variables: columns whose categories are placed on the axes.
        supplementary_numbers: columns of numbers to correlate with the axes.
        supplementary_rows: labels of individuals to place on the axes.
        backend: as for `analyze`, like `digits`, `axes` and `solver`.
        drop_rows: labels of individuals to leave out. In a frame, labels are those of its index.
        drop_columns: names of columns to leave out.
        row_labels: whether the first column names the individuals, where that is in doubt.
        sheet: as for `read_table`, like `encoding`, `separator`, `decimal` and `header`.
        label_column: the column that names the individuals.
        keep_lines: take every line for an individual, however unusual its answers.
        missing_codes: further spellings of a missing answer, such as -1 or "N/A".
        drop_lines: lines of the file to leave out, numbered from 1, or ranges such as "2..3".

    Returns:
        A `MultipleResult`, whose quantities are computed when they are first asked for.

    Raises:
        InputError: if the data is bad or ambiguous, or, as a `LimitError`, past a limit.

    >>> analyze_multiple({"A": ["a", "a", "b"], "B": ["p", "q", "q"]}).eigenvalues.tolist()
    [Fraction(3, 4), Fraction(1, 4)]
    """
    check_options(backend, digits, axes, solver)
    problem = multiple.pose(read_survey(frame, Options.among(locals())))
    return MultipleResult(problem, _solution(problem, backend, digits, axes, solver))


def solve(
    problem: Problem,
    *,
    backend: Backend = "exact",
    digits: int | None = None,
    axes: int | None = None,
    solver: Solver = "auto",
) -> Result:
    """The result of a problem that a method has posed. The options are those of `analyze`."""
    check_options(backend, digits, axes, solver)
    return _result(problem, _solution(problem, backend, digits, axes, solver))


def solve_without_limits(problem: Problem, *, digits: int, axes: int) -> Result:
    """The exact result, with no limit on digits or time: for a job that has passed its own."""
    from refca.exact.solution import ExactSolution

    return _result(problem, ExactSolution(problem, axes, digits))


def _result(problem: Problem, solution: Solution) -> Result:
    if isinstance(problem, SurveyProblem):
        return MultipleResult(problem, solution)
    return Result(problem, solution)


def _solution(
    problem: Problem, backend: Backend, digits: int | None, axes: int | None, solver: Solver
) -> Solution:
    solution: Solution | None = None
    if backend != "float" and solver == "auto":
        is_required = backend == "exact" or digits is not None
        solution = _exactly(problem, axes, int(digits or DEFAULT_DIGITS), is_required)
    if solution is None:
        from refca.floating.solution import FloatSolution

        solution = FloatSolution(problem, axes, solver)
    return solution


def _exactly(problem: Problem, axes: int | None, digits: int, is_required: bool) -> Solution | None:
    """The exact solution, or None if that is not required and would not be quick."""
    from refca.exact.cost import MAX_SECONDS, past_the_limit
    from refca.exact.solution import ExactSolution

    solution = ExactSolution(problem, axes, digits)
    if not is_required:
        return solution if solution.takes_under(AUTO_SECONDS, with_cells=True) else None
    if not solution.takes_under(MAX_SECONDS):
        n, p = problem.shape
        raise past_the_limit(f"this {n:,} × {p:,} table at {digits:,} digits")
    return solution


def check_options(backend: str, digits: int | None, axes: int | None, solver: str) -> None:
    require_choice("backend", backend, get_args(Backend))
    require_choice("solver", solver, get_args(Solver))
    if axes is not None:
        require_whole("axes", axes, 1)
    if digits is not None:
        require_whole("digits", digits, 1, MAX_DIGITS)
    if digits is not None and backend == "float":
        raise InputError("digits is for the exact back-end: the float one has a fixed precision")
    if solver != "auto" and (backend == "exact" or digits is not None):
        raise InputError('solver is for the float back-end: add backend="float"')
