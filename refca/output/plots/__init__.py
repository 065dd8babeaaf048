"""A result as a picture. matplotlib is loaded when the first one is drawn."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from refca.errors import (
    InputError,
    LimitError,
    require_choice,
    require_whole,
    way_to_analyse_a_survey,
)
from refca.language.phrasebook import Phrasebook
from refca.output.saving import write_file
from refca.results.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_PIXELS = 64_000_000  # each takes 4 bytes of memory

# With no date, the same table gives the same file.
METADATA: dict[str, dict[str, None]] = {
    ".svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    ".png": {},
    ".pdf": {"CreationDate": None},
}


def plot(result: Result, kind: str = "map", ax: Axes | None = None, **options: Any) -> Axes:
    """Draw on `ax`, or on a new pyplot figure. The options are those of `Result.plot`."""

    def new_figure(**settings: Any) -> Figure:
        from matplotlib import pyplot

        return pyplot.figure(**settings)

    return _draw(result, kind, ax, new_figure, options)


def figure(result: Result, kind: str = "map", **options: Any) -> Figure:
    """The plot on a figure of its own, which needs no screen and is unknown to pyplot."""
    from matplotlib.backend_bases import FigureCanvasBase
    from matplotlib.figure import Figure

    from refca.output.plots.canvas import MeasuringCanvas

    def new_figure(**settings: Any) -> Figure:
        return MeasuringCanvas(Figure(**settings)).figure

    drawn = _draw(result, kind, None, new_figure, options).figure
    assert isinstance(drawn, Figure)
    return FigureCanvasBase(drawn).figure  # the usual canvas, which can write any format


def save(
    result: Result, path: str | PathLike[str], kind: str = "map", dpi: int = 200, **options: Any
) -> None:
    """Write the plot as SVG, PNG or PDF, by the extension of `path`. See `Result.plot`."""
    suffix = Path(path).suffix.lower()
    require_choice("the extension of a plot", suffix, METADATA)
    require_whole("dpi", dpi, 20, 2400)
    drawn = figure(result, kind, **options)
    if suffix == ".png" and (pixels := int(drawn.get_size_inches().prod() * dpi**2)) > MAX_PIXELS:
        raise LimitError(
            f"a picture has up to {MAX_PIXELS:,} pixels, not {pixels:,}: lower the dpi"
        )
    write_file(path, encoded(drawn, suffix, dpi))


def encoded(drawn: Figure, suffix: str, dpi: int = 200) -> bytes:
    """The figure as the contents of an SVG, PNG or PDF file, in which text stays text."""
    from matplotlib import rc_context

    from refca.output.plots.fonts import quiet_about_glyphs

    file = BytesIO()
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "refca", "pdf.fonttype": 42}
    with rc_context(settings), quiet_about_glyphs():
        drawn.savefig(file, format=suffix[1:], dpi=dpi, metadata=METADATA[suffix])
    return file.getvalue()


def _draw(
    result: Result,
    kind: str,
    ax: Axes | None,
    new_figure: Callable[..., Figure],
    options: dict[str, Any],
) -> Axes:
    """Check the options against the kind of plot, and draw it on `ax` or on a `new_figure`."""
    from refca.output.plots import charts, maps
    from refca.output.plots.canvas import Canvas
    from refca.output.plots.fonts import quiet_about_glyphs
    from refca.output.plots.points import View

    kinds: dict[str, Callable[..., Axes]] = {
        "map": maps.draw,
        "scree": charts.scree,
        "profiles": charts.profiles,
        "contributions": charts.contributions,
        "eta2": maps.eta2,
    }
    require_choice("kind", kind, kinds)
    options = {name: value for name, value in options.items() if value is not None}
    say = Phrasebook(options.pop("lang", "en"))
    canvas = Canvas(say, new_figure, ax, options.pop("title", None), options.pop("size", None))
    if kind == "map":
        chosen = {
            each.name: options.pop(each.name) for each in fields(View) if each.name in options
        }
        options["view"] = View(**chosen)
    if unknown := sorted(options.keys() - inspect.signature(kinds[kind]).parameters.keys()):
        raise InputError(f"the {kind} plot does not take {unknown[0]}")
    if kind != "profiles" and not len(result.eigenvalues):
        raise InputError(f"{result.method.no_axis_reason}: it has no axis, and so nothing to plot")
    if kind not in result.method.plots:
        needs = {
            "profiles": "profiles are drawn for a whole two-way table only",
            "eta2": f"η² is for the variables of a survey: {way_to_analyse_a_survey()}",
        }
        raise InputError(needs[kind])
    with quiet_about_glyphs():
        return kinds[kind](result, canvas, **options)
