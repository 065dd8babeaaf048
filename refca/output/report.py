"""The report on a result, for a terminal or a notebook."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from refca.digits import fixed, is_missing, ratio, significant
from refca.language.notes import Note
from refca.language.phrasebook import Phrasebook
from refca.output.document import Block, Document, Facts, Lines, Paragraph, Tabular
from refca.results.points import Cloud, Points
from refca.results.quantities import POINTS
from refca.results.result import Result

MOST_EIGENVALUES = 10
MOST_AXES = 4
MOST_POINTS = 30
SHOWN_DIGITS = 10


def report(result: Result, lang: str = "en") -> Document:
    say = Phrasebook(lang)
    blocks = [*heading(result, say), *eigenvalues(result, say)]
    for part in POINTS:
        blocks += _points(getattr(result, part), say)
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
    n, p = map(say.whole, result.table.shape)
    backend = say.plain(f"report.{result.backend}", count=result.digits or 0)
    yield Lines([say.plain("report.title", n=n, p=p), backend])
    if result.notes:
        yield Lines(notes(result.notes, say))
    yield Facts({say.plain(f"report.{key}"): text for key, text in _facts(result, say)})


def notes(remarks: Iterable[Note], say: Phrasebook) -> list[str]:
    return [say.plain("notes.note", note=note.said(say)) for note in remarks]


def _facts(result: Result, say: Phrasebook) -> Iterator[tuple[str, str]]:
    yield "total", say.decimal(_with_fraction(result.total))
    yield "chi2", say.decimal(_with_fraction(result.chi2))
    if result.table.has_whole_entries:
        yield "dof", str(result.dof)
        if result.backend == "float" and result.p_value < 1e-300:
            yield "p_value", say.plain("report.underflow")
        else:
            yield "p_value", say.decimal(significant(result.p_value, 4))
        yield "critical_value", say.decimal(significant(result.critical_value(), 6))
    yield "total_inertia", say.decimal(_with_fraction(result.total_inertia))
    if result.rank is not None:
        yield "rank", str(result.rank)


def _with_fraction(value: Any, digits: int = SHOWN_DIGITS) -> str:
    if isinstance(value, Fraction) and max(value.as_integer_ratio()) < 10**20:
        if value.denominator == 1:
            return str(value)
        return f"{significant(value, digits)}  ({ratio(value)})"
    return significant(value, digits)


def eigenvalues(result: Result, say: Phrasebook, most: int | None = None) -> Iterator[Block]:
    count = len(result.eigenvalues.iloc[:most])
    axes = range(1, min(count, MOST_EIGENVALUES) + 1)
    if not axes:
        return
    titles = "report.eigenvalue", "report.singular_value", "common.share", "report.cumulative"
    lines = [list(map(say.plain, ("common.axis", *titles)))]
    for k in axes:
        digits = _trusted_digits(result, k)
        sizes = result.eigenvalues[k], result.singular_values[k]
        shares = result.inertia_shares[k], result.cumulative_shares[k]
        lines.append(
            [
                str(k),
                *(say.decimal(significant(size, digits)) for size in sizes),
                *(say.percent(share, 2) for share in shares),
            ]
        )
    yield Tabular(lines)
    if count > len(axes):
        yield Paragraph(say("report.first_axes", shown=len(axes), count=count))
    if result.digits:
        values = {k: _with_fraction(result.eigenvalues[k], result.digits) for k in axes}
        yield Lines([say.decimal(f"λ{k} = {value}") for k, value in values.items()])


def _trusted_digits(result: Result, axis: int) -> int:
    """In floats, no more are shown than the error bound vouches for (A2)."""
    if result.backend == "exact":
        return SHOWN_DIGITS
    sigma = result.singular_values
    relative_error = 2 * float(result.tolerance) * sigma[1] / sigma[axis]
    return max(1, min(SHOWN_DIGITS, int(-math.log10(relative_error)) - 1))


def _points(points: Points, say: Phrasebook) -> Iterator[Block]:
    if not len(points):
        return
    size = points.inertias if isinstance(points, Cloud) else points.squared_distances
    shown = np.sort(np.argsort(-size.to_numpy(), kind="stable")[:MOST_POINTS])

    def column(title: str, values: Any, write: Callable[[Any], str] = _figure) -> list[str]:
        return [title, *(say.decimal(write(value)) for value in values.iloc[shown])]

    def by_axis(title: str, frame: Any, write: Callable[[Any], str] = _figure) -> list[list[str]]:
        return [column(f"{title} {k}", frame[k], write) for k in frame.columns[:MOST_AXES]]

    names = [say.plain(f"point.{points.name}"), *map(str, points.labels[shown])]
    place = [column("d²", points.squared_distances)]
    place += by_axis(say.plain("common.axis"), points.principal)
    quality = by_axis("cos²", points.cos2, lambda x: "–" if is_missing(x) else fixed(x, 3))
    if isinstance(points, Cloud):
        masses = column(say.plain("report.mass"), points.masses)
        place = [masses, column(say.plain("report.inertia"), points.inertias), *place]
        quality = by_axis("Ctr", points.contributions, say.percent) + quality

    title = say.plain("report.points", side=say(f"points.{points.name}"))
    if len(points) > MOST_POINTS:
        title = say.plain("report.abridged", title=title, shown=MOST_POINTS, count=len(points))
    yield Paragraph(title)
    yield Tabular.of_columns([names, *place])
    if quality:
        yield Tabular.of_columns([names, *quality])


def _figure(value: Any) -> str:
    return fixed(value, 4) if abs(value) < 10_000 else significant(value, 5)
