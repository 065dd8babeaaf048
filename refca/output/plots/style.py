"""The colours and the names that all plots share."""

from typing import TYPE_CHECKING

from refca.language.phrasebook import Phrasebook
from refca.output.widths import shortened
from refca.results.quantities import SIDES
from refca.results.result import Result
from refca.tables.labels import printable

if TYPE_CHECKING:
    from matplotlib.axis import Axis

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, VERMILION = "#0072B2", "#D55E00"
PALETTE = (BLUE, "#E69F00", "#009E73", "#F0E442", "#CC79A7", "#56B4E9", VERMILION, "#BBBBBB")
GREY = "#999999"
INKS = BLUE, VERMILION, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"  # that text can have
LONGEST_LABEL, LONGEST_LINE, LONGEST_VARIABLE = 80, 32, 24


def legend_name(say: Phrasebook, result: Result, part: str) -> str:
    """What a legend calls some points: "Rows", with the name of their variable if they have one."""
    side, labels = say.plain(f"{result.method.point_words}s.{part}"), result.problem.labels[part]
    variable = ", ".join(str(each) for each in labels.names if each not in (None, ""))
    if not variable or part not in SIDES:
        return side
    shown = shortened(printable(variable), LONGEST_VARIABLE)
    return say.plain("points.of_variable", side=side, variable=shown)


def localize_ticks(axis: Axis, say: Phrasebook) -> None:
    axis.set_major_formatter(lambda value, _: say.typeset(f"{value:.6g}"))


def name(label: object) -> str:
    return shortened(printable(label), LONGEST_LABEL)


def wrapped(label: object) -> str:
    """A long name goes on two lines, broken at the space that is nearest to its middle."""
    text = name(label)
    if len(text) <= LONGEST_LINE:
        return text
    middle = len(text) // 2
    spaces = [k for k in range(middle // 2, 3 * middle // 2) if text[k] == " "]
    cut = min(spaces, key=lambda k: abs(k - middle), default=middle)
    return f"{text[:cut]}\n{text[cut:].lstrip()}"
