"""A matplotlib figure as TikZ. matplotlib's own PGF output would need LaTeX installed to write."""

from collections.abc import Callable

from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Transform
from matplotlib.typing import ColorType

from refca.output.plots.fonts import fonts_for, quiet_about_glyphs

ANCHORS = {"left": (0, "base west"), "center": (0.5, "base"), "right": (1, "base east")}


def picture(figure: Figure, escaped: Callable[[str], str]) -> str:
    """The figure as a tikzpicture. `escaped` turns each of its texts into LaTeX."""
    renderer = _Renderer(escaped)
    figure.set_dpi(72)
    figure.set_frameon(False)
    with quiet_about_glyphs():
        figure.draw(renderer)
    begin = r"\begin{tikzpicture}[x=1bp,y=1bp,inner sep=0]\sffamily"
    return "\n".join([begin, *renderer.commands, r"\end{tikzpicture}"])


def outline(word: str) -> str:
    """The word as a drawing, or its code points if no installed font has it."""
    families, lacking = fonts_for([word])
    if lacking:
        return r"\allowbreak".join(f"{{[U+{ord(char):04X}]}}" for char in word)
    font = FontProperties(family=families)
    with quiet_about_glyphs():
        vertices, codes = text_to_path.get_text_path(font, word)
    if not len(vertices):  # a space, or a mark of no width
        return r"\," if any(map(str.isspace, word)) else ""
    path = Path(vertices, codes)
    return rf"\tikz[baseline=0,x=.0085em,y=.0085em]\fill {_path(path)};\kern.08em"


def _path(path: Path, transform: Transform | None = None) -> str:
    """A matplotlib path as the steps of a TikZ path, one a line."""
    steps, here = [], 0j
    for vertices, code in path.iter_segments(transform, simplify=False):
        points = list(vertices[::2] + 1j * vertices[1::2])
        if code == Path.CURVE3:  # TikZ has only cubics
            control, end = points
            points = [(here + 2 * control) / 3, (end + 2 * control) / 3, end]
        here = points[-1]
        written = [f"({z.real:.2f},{z.imag:.2f})" for z in points]
        forms = {Path.MOVETO: "{}", Path.LINETO: "-- {}", Path.CLOSEPOLY: "-- cycle"}
        steps.append(forms.get(code, ".. controls {} and {} .. {}").format(*written))
    return "\n".join(steps)


def _colour(colour: ColorType) -> str:
    return "{{rgb,1:red,{:.3f};green,{:.3f};blue,{:.3f}}}".format(*to_rgb(colour))


class _Renderer(RendererBase):
    """A matplotlib renderer that collects TikZ commands."""

    def __init__(self, escaped: Callable[[str], str]) -> None:
        super().__init__()
        self.escaped = escaped
        self.commands: list[str] = []

    def flipy(self) -> bool:
        return False

    def draw_path(
        self,
        gc: GraphicsContextBase,
        path: Path,
        transform: Transform,
        rgbFace: ColorType | None = None,
    ) -> None:
        options = [] if rgbFace is None else [f"fill={_colour(rgbFace)}"]
        if gc.get_linewidth() and gc.get_rgb()[3]:
            options += [f"draw={_colour(gc.get_rgb())}", f"line width={gc.get_linewidth()}bp"]
            options += ["densely dashed"] * bool(gc.get_dashes()[1])
        steps = _path(path, transform).replace("\n", " ")
        self.commands.append(rf"\path[{','.join(options)}] {steps};")

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: bool | str = False,
        mtext: Text | None = None,
    ) -> None:
        """Anchor a text by the side that it is aligned on, for LaTeX's font is narrower."""
        share, anchor = ANCHORS[mtext.get_horizontalalignment() if mtext else "center"]
        along = share * self.get_text_width_height_descent(s, prop, False)[0]
        x, y = (x, y + along) if angle else (x + along, y)
        font = rf"\fontsize{{{prop.get_size():g}}}{{0}}\selectfont"
        options = f"anchor={anchor},rotate={angle:g},text={_colour(gc.get_rgb())}"
        self.commands.append(
            rf"\node[{options}] at ({x:.2f},{y:.2f}) {{{font} {self.escaped(s)}}};"
        )
