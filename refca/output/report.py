"""The report on a result, for a terminal or a notebook."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from refca.digits import Numeric, fixed, is_missing, ratio, significant
from refca.language.notes import Note
from refca.language.phrasebook import Phrasebook
from refca.output.choosing import advice, threshold, why_no_test
from refca.output.document import Block, Document, Facts, Lines, Paragraph, Tabular
from refca.results.multiple import Categories, MultipleResult
from refca.results.paths import reported
from refca.results.points import Cloud
from refca.results.quantities import COLUMNS, POINTS, ROWS, SUPPLEMENTARY
from refca.results.result import Result
from refca.results.survey_quantities import NUMBERS, SUPPLEMENTARY_VARIABLES, VARIABLES

type Writer = Callable[[Numeric], str]

MOST_EIGENVALUES = 10
MOST_AXES = 4
MOST_POINTS = 30
SHOWN_DIGITS = 10
TEST_FACTS = "dof", "p_value", "critical_value"  # the χ² test needs whole counts


def report(result: Result, lang: str = "en") -> Document:
    """The report on a result: its heading, its eigenvalues, and the tables of its points."""
    say = Phrasebook(lang)
    blocks = [*heading(result, say), *eigenvalues(result, say)]
    if len(result.eigenvalues):
        shown = say.decimal(significant(threshold(result), 4))
        blocks.append(Paragraph(advice(result, say, shown)))
    blocks += POINT_TABLES[result.method.name](result, say)
    if len(result.eigenvalues) > MOST_AXES:
        blocks.append(Paragraph(say("report.axes_shown", count=MOST_AXES)))
    return Document(blocks, say=say)


def for_notebook(result: Result) -> Document:
    document = report(result)
    if result.backend != "exact":
        return document
    advice = Paragraph(
        "The frames of this result hold exact numbers. To round, sort, plot or export them with "
        "pandas, use result.as_float()."
    )
    return replace(document, blocks=[*document.blocks, advice])


def heading(result: Result, say: Phrasebook) -> Iterator[Block]:
    """The title, the back-end, the notes, and the single numbers such as the total inertia."""
    backend = say.plain(f"report.{result.backend}", count=result.digits or 0)
    yield Lines([title(result, say), backend])
    if result.notes:
        yield Lines(notes(result.notes, say))
    facts = {path.replace(".", "_"): _fact(result, path, say) for path in result.method.facts}
    yield Facts({say.plain(f"report.{key}"): text for key, text in facts.items() if text})


def title(result: Result, say: Phrasebook) -> str:
    problem = result.problem
    n, p = map(say.whole, problem.shape)
    all_n, all_p = map(say.whole, problem.counts.shape)
    key = f"report.{result.method.name}_title"
    return say.plain(key, n=n, p=p, all_n=all_n, all_p=all_p, q=problem.variable_count)


def notes(remarks: Iterable[Note], say: Phrasebook) -> list[str]:
    return [say.plain("notes.note", note=note.said(say)) for note in remarks]


def _fact(result: Result, path: str, say: Phrasebook) -> str | None:
    """One number of the heading, as text. None if it is undefined, or its test does not apply."""
    if path in TEST_FACTS and not result.table.has_whole_entries:
        return None
    if path == "critical_value":
        return say.decimal(significant(result.critical_value(), 6))
    value = result.method.by_path[path].of(result)
    if is_missing(value):
        return None
    if path == "p_value":
        return _p_value(result, value, say)
    return str(value) if path in ("dof", "rank") else say.decimal(_with_fraction(value))


def _p_value(result: Result, value: Numeric, say: Phrasebook) -> str:
    if result.backend == "float" and value < 1e-300:
        return say.plain("report.underflow")
    return say.decimal(significant(value, 4))


def _with_fraction(value: Numeric, digits: int = SHOWN_DIGITS) -> str:
    """A number in decimals, and then as a fraction if it is a short one."""
    if isinstance(value, Fraction) and max(value.as_integer_ratio()) < 10**20:
        if value.denominator == 1:
            return str(value)
        return f"{significant(value, digits)}  ({ratio(value)})"
    return significant(value, digits)


def eigenvalues(result: Result, say: Phrasebook, most: int | None = None) -> Iterator[Block]:
    """The table of the first eigenvalues, and on the exact back-end all their digits."""
    count = len(result.eigenvalues.iloc[:most])
    axes = range(1, min(count, MOST_EIGENVALUES) + 1)
    if not axes:
        return
    titles = "report.eigenvalue", "report.singular_value", "common.share", "report.cumulative"
    has_test = not why_no_test(result)
    lines = [
        list(map(say.plain, ("common.axis", *titles, *(["report.p_value"] if has_test else []))))
    ]
    for k in axes:
        digits = _trusted_digits(result, k)
        sizes = result.eigenvalues[k], result.singular_values[k]
        shares = result.inertia_shares[k], result.cumulative_shares[k]
        lines.append(
            [
                str(k),
                *(say.decimal(significant(size, digits)) for size in sizes),
                *(say.percent(share, 2) for share in shares),
                *([_p_value(result, result.axis_p_values[k], say)] if has_test else []),
            ]
        )
    yield Tabular(lines)
    if count > len(axes):
        yield Paragraph(say("report.first_axes", shown=len(axes), count=count))
    if result.digits:
        values = {k: _with_fraction(result.eigenvalues[k], result.digits) for k in axes}
        yield Lines([say.decimal(f"λ{k} = {value}") for k, value in values.items()])


def _trusted_digits(result: Result, axis: int) -> int:
    """How many digits of an eigenvalue to show: in floats, those within the error bound (A2)."""
    if result.backend == "exact":
        return SHOWN_DIGITS
    sigma = result.singular_values
    relative_error = 2 * float(result.tolerance) * sigma[1] / sigma[axis]
    return max(1, min(SHOWN_DIGITS, int(-math.log10(relative_error)) - 1))


def _two_way_points(result: Result, say: Phrasebook) -> Iterator[Block]:
    """The tables of the rows and the columns, active and then supplementary."""
    for part in POINTS:
        yield from _points(result, part, say)


def _survey_points(result: MultipleResult, say: Phrasebook) -> Iterator[Block]:
    """The tables of a survey: eigenvalues by convention, categories, variables, individuals."""
    yield from conventions(result, say)
    yield from _points(result, COLUMNS, say)
    yield from of_variables(result, say)
    yield from _points(result, SUPPLEMENTARY[COLUMNS], say)
    if len(result.rows) > MOST_POINTS:  # their coordinates are then never worked out
        yield Paragraph(say("report.many_individuals"))
    else:
        yield from _points(result, ROWS, say)
    yield from _points(result, SUPPLEMENTARY[ROWS], say)


# For each method, what its report has after the eigenvalues. Each takes that method's result.
POINT_TABLES: dict[str, Callable[[Any, Phrasebook], Iterator[Block]]] = {
    "simple": _two_way_points,
    "subset": _two_way_points,
    "multiple": _survey_points,
}


def conventions(result: MultipleResult, say: Phrasebook) -> Iterator[Block]:
    """A survey's indicator, Burt and adjusted eigenvalues. One of λ ≤ 1/Q has no adjustment."""
    axes, burt, adjusted = result.eigenvalues.index[:MOST_EIGENVALUES], result.burt, result.adjusted

    def column(key: str, values: pd.Series[Any], write: Writer) -> list[str]:
        return [say.plain(key), *(_or_dash(write, values.get(k)) for k in axes)]

    def size(value: Numeric) -> str:
        return say.decimal(fixed(value, 6))

    def share(value: Numeric) -> str:
        return say.percent(value, 2)

    yield Paragraph(say("report.conventions"))
    yield Tabular.of_columns(
        [
            [say.plain("common.axis"), *map(str, axes)],
            column("report.indicator", result.eigenvalues, size),
            column("common.share", result.inertia_shares, share),
            column("report.burt", burt.eigenvalues, size),
            column("common.share", burt.inertia_shares, share),
            column("report.adjusted", adjusted.eigenvalues, size),
            column("report.benzecri", adjusted.benzecri_shares, share),
            column("report.greenacre", adjusted.greenacre_shares, share),
        ]
    )
    caveat = () if result.problem.is_all_active else (" ", *say("report.mjca_differs"))
    yield Paragraph((*say("report.who_prints"), *caveat))


def of_variables(result: MultipleResult, say: Phrasebook) -> Iterator[Block]:
    """The tables of η² of a survey's variables, and of the correlations of its numbers."""
    for quantity in reported(result):
        if quantity.part in (VARIABLES, SUPPLEMENTARY_VARIABLES, NUMBERS):
            frame = quantity.of(result).iloc[:, :MOST_AXES]
            header = [
                say.plain("report.variable"),
                *(f"{say.plain('common.axis')} {k}" for k in frame),
            ]
            lines = [
                [name, *(_or_dash(lambda r: say.decimal(fixed(r, 3)), x) for x in row)]
                for name, *row in frame.itertuples()
            ]
            yield Paragraph(say(f"report.{quantity.part}"))
            yield Tabular([header, *lines])


def _or_dash(write: Writer, value: Numeric | None) -> str:
    return "–" if value is None or is_missing(value) else write(value)


def _points(result: Result, part: str, say: Phrasebook) -> Iterator[Block]:
    """Two tables of one kind of point: its coordinates, and then its contributions and cos²."""
    points, words = getattr(result, part), result.method.point_words
    if not len(points):
        return
    size = points.inertias if isinstance(points, Cloud) else points.squared_distances
    shown = np.sort(np.argsort(-size.to_numpy(), kind="stable")[:MOST_POINTS])

    def column(title: str, values: pd.Series[Any], write: Writer = _figure) -> list[str]:
        return [title, *(say.decimal(_or_dash(write, value)) for value in values.iloc[shown])]

    def by_axis(title: str, frame: pd.DataFrame, write: Writer = _figure) -> list[list[str]]:
        return [column(f"{title} {k}", frame[k], write) for k in frame.columns[:MOST_AXES]]

    names = [say.plain(f"{words}.{part}"), *map(str, points.labels[shown])]
    place = [column("d²", points.squared_distances)]
    place += by_axis(say.plain("common.axis"), points.principal)
    quality = by_axis("cos²", points.cos2, lambda x: fixed(x, 3))
    if isinstance(points, Cloud):
        masses = column(say.plain("report.mass"), points.masses)
        place = [masses, column(say.plain("report.inertia"), points.inertias), *place]
        quality = by_axis("Ctr", points.contributions, say.percent) + quality
    elif isinstance(points, Categories):
        quality += by_axis(
            say.plain("report.test_value"), points.test_values, lambda x: fixed(x, 2)
        )

    caption = say.plain("report.points", side=say(f"{words}s.{part}"))
    if len(points) > MOST_POINTS:
        caption = say.plain("report.abridged", title=caption, shown=MOST_POINTS, count=len(points))
    yield Paragraph(caption)
    yield Tabular.of_columns([names, *place])
    if quality:
        yield Tabular.of_columns([names, *quality])


def _figure(value: Numeric) -> str:
    return fixed(value, 4) if -10_000 < value < 10_000 else significant(value, 5)
