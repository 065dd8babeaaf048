"""The map drawn in characters, for Markdown, which has no portable way to hold a picture."""

import numpy as np
from rich.cells import cell_len

from refca.digits import fixed
from refca.language.phrasebook import Phrasebook
from refca.output.document import Map
from refca.output.plots.points import View, scatter
from refca.output.plots.style import legend_name, name
from refca.results.quantities import POINTS

WIDTH, HEIGHT, MARGIN = 84, 27, 12
MOST_NAMES = 30
MARKS = "●▲○△"
CROWD = "*"
BACKGROUND = set(" ─│┼")


def text_map(block: Map, say: Phrasebook) -> str:
    points = scatter(block.result, say, View(most_points=block.most_points))
    is_plane = len(points.captions) == 2
    x = np.append(points.coordinates[:, 0], 0)  # the origin comes last
    y = np.append(points.coordinates[:, -1], 0) * is_plane
    # A character is twice as high as it is wide.
    step = max(np.ptp(x) / (WIDTH - 2 * MARGIN), np.ptp(y) / (2 * HEIGHT))
    across = np.rint((x - (x.min() + x.max()) / 2) / step).astype(int) + WIDTH // 2
    levels = (y.max() - y) / (2 * step) if is_plane else np.append(points.parts % 2 * 6, 3)
    down = np.rint(levels).astype(int) + 2

    canvas = [[" "] * (WIDTH + 1) for _ in range(down.max() + 3)]
    for line in {down[-1]} if is_plane else set(down[:-1]):
        canvas[line] = ["─"] * (WIDTH + 1)
    for cells in canvas:
        cells[across[-1]] = "┼" if cells[0] == "─" else "│"
    for i, j, part in zip(down, across, points.parts, strict=False):
        canvas[i][j] = MARKS[part] if canvas[i][j] in BACKGROUND else CROWD

    sharing: dict[tuple[int, int], list[int]] = {}
    names = list(map(name, points.labels[:MOST_NAMES]))
    for k in range(len(names)):
        sharing.setdefault((down[k], across[k]), []).append(k)
    left_over, places = [], max(0, 1 - int(np.log10(step)))
    for (i, j), group in sharing.items():
        text = ", ".join(names[k] for k in group)
        if not _write(canvas, i, j, text):
            place = "; ".join(say.typeset(fixed(z, places)) for z in points.coordinates[group[0]])
            left_over.append(f"{canvas[i][j]} {text} ({place})")

    legend = [
        f"{MARKS[k]} {legend_name(say, block.result, POINTS[k])}" for k in np.unique(points.parts)
    ]
    if any(CROWD in cells for cells in canvas):
        legend.append(f"{CROWD} {say.plain('plot.crowd')}")
    arrows = [f"{arrow} {caption}" for arrow, caption in zip("→↑", points.captions, strict=False)]
    drawing = ["".join(cells).rstrip() for cells in canvas]
    heading = [points.title, "   ".join(legend), "   ".join(arrows), ""]
    return "\n".join([*heading, *drawing, *left_over])


def _write(canvas: list[list[str]], i: int, j: int, text: str) -> bool:
    """Put the text beside, above or below the mark at (i, j), if there is room."""
    size = cell_len(text)
    starts = j - size // 2, j, j - size + 1
    places = [(i, j + 2), (i, j - size - 1), *((i + k, start) for start in starts for k in (-1, 1))]
    for line, start in places:
        around = slice(start - 1, start + size + 1)
        if 1 <= start <= WIDTH - size and set(canvas[line][around]) <= BACKGROUND:
            canvas[line][around] = [f" {text} ", *[""] * (size + 1)]
            return True
    return False
