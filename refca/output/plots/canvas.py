"""Where a plot is drawn, and its title and legend, which must fit however narrow that is."""

import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.text import Text

from refca.errors import InputError, quoted
from refca.language.phrasebook import Phrasebook
from refca.output.plots.fonts import as_typed
from refca.tables.labels import printable

type Handle = Artist | Container  # what an entry of a legend stands for

CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54}  # in each unit
USUAL_WIDTH, NARROW = 7, 4.5  # inches
SMALLEST, LARGEST = 5, 200  # centimetres
MOST_IN_LEGEND = 24
TALLEST_LEGEND = 0.5  # of the height that the axes have without it

_LENGTH = r"(\d+(?:\.\d+)?)\s*"
_SIZE = re.compile(rf"{_LENGTH}(?:[x×]\s*{_LENGTH})?(cm|mm|in)?")


class MeasuringCanvas(FigureCanvasAgg):
    """A canvas of one pixel, on which a figure of any size is laid out in little memory.

    matplotlib's own canvas would allocate all the figure's pixels at each step of the layout.
    """

    def get_renderer(self) -> RendererAgg:
        return RendererAgg(1, 1, self.figure.dpi)  # type: ignore[no-untyped-call]


@dataclass(frozen=True)
class Canvas:
    """Where to draw, and in what language: on the user's axes, or on a new figure."""

    say: Phrasebook
    new_figure: Callable[..., Figure]
    ax: Axes | None = None
    title: str | None = None  # replaces the plot's own title
    size: object = None  # a width in centimetres, or a width and a height; or text such as "6x4in"

    def axes(self, height: float, projection: str = "rectilinear") -> Axes:
        """The axes to draw on. A new figure of the usual width has this `height`, in inches."""
        if self.ax is None:
            made = self.new_figure(figsize=self._inches(height), layout="constrained")
            return made.add_subplot(projection=projection)
        if self.size is not None:
            raise InputError("size is for a new figure, not for the axes given")
        if self.ax.name != projection:
            raise InputError(f"this plot needs axes whose projection is {projection!r}")
        return self.ax

    def _inches(self, height: float) -> tuple[float, float]:
        if self.size is None:
            return USUAL_WIDTH, height
        width, *given = (length / CENTIMETRES["in"] for length in _centimetres(self.size))
        # Text shrinks less than the plot does, so a narrow plot needs more height.
        return width, given[0] if given else height * max(width / USUAL_WIDTH, 0.68)

    def head(self, ax: Axes, title: str, handles: Sequence[Handle] | None = None) -> None:
        """Write the title, and under it a legend of these handles, or of all that has a label."""
        size = text_size(ax)
        for axis in ax.xaxis, ax.yaxis, getattr(ax, "zaxis", ax.xaxis):
            axis.label.set_fontsize(size + 1)
        ax.tick_params(labelsize=size)
        handles = ax.get_legend_handles_labels()[0] if handles is None else handles
        figure: Any = ax.figure
        figure.draw_without_rendering()  # the layout gives the axes their width
        height = _legend(ax, handles) if 0 < len(handles) <= MOST_IN_LEGEND else 0
        text = title if self.title is None else printable(self.title)
        style = {"loc": "left", "fontsize": size + 2, "pad": 6 + height, **as_typed([text])}
        _wrap(ax.set_title(text, **style), ax.bbox.width)
        _wrap(ax.xaxis.label, ax.bbox.width)


def _wrap(text: Text, room: float) -> None:
    """Wrap a text to this width in pixels. matplotlib's own wrapping reads $…$ as a formula."""
    lines = text.get_text().split("\n")
    length = max(map(len, lines))
    while length > 1 and (width := text.get_window_extent().width) > room:
        length = max(int(length * room / width), 1)
        text.set_text("\n".join(textwrap.fill(line, length) for line in lines))


def _centimetres(size: object) -> list[float]:
    """The width, and the height if it is given, of a size in any of its forms."""
    lengths = list(size) if isinstance(size, tuple | list) else [size]
    if isinstance(size, str) and (match := _SIZE.fullmatch(size.strip())):
        *numbers, unit = match.groups()
        lengths = [float(number) * CENTIMETRES[unit or "cm"] for number in numbers if number]
    good = [float(x) for x in lengths if isinstance(x, Real) and SMALLEST <= float(x) <= LARGEST]
    if len(lengths) not in (1, 2) or len(good) < len(lengths):
        raise InputError(
            f"a size is a width, and maybe a height, of {SMALLEST} to {LARGEST} cm, "
            f"such as 8.5, 8.5x7 or 6x4in; not {quoted(size)}"
        )
    return good


def text_size(ax: Axes) -> float:
    """The size of a plot's text in points, which is smaller on a narrow figure."""
    return 7 if ax.figure.bbox.width / ax.figure.dpi < NARROW else 9


def _legend(ax: Axes, handles: Sequence[Handle]) -> float:
    """Draw the legend above the axes, unless it crowds them out. Returns its height in points."""
    names = [str(handle.get_label()) for handle in handles]
    for columns in range(min(len(handles), 6), 0, -1):
        legend = ax.legend(
            handles,
            ["?"] * len(handles),  # a legend would drop a name that begins with "_"
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=columns,
            frameon=False,
            fontsize=text_size(ax),
            borderaxespad=0.2,
            borderpad=0.1,
            handletextpad=0.3,
            columnspacing=1,
            labelspacing=0.25,
        )
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set(text=name, **as_typed([name]))
        if legend.get_window_extent().width <= ax.bbox.width:
            break
    height = legend.get_window_extent().height
    if height > TALLEST_LEGEND * ax.bbox.height:
        legend.remove()
        return 0
    return float(height * 72 / ax.figure.dpi)
