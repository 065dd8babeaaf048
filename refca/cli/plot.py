"""`refca plot`"""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from refca.cli.options import Language, Words, with_groups
from refca.cli.progress import working
from refca.cli.source import Source, show_notes
from refca.errors import InputError

Kind = Literal["map", "scree", "profiles", "contributions", "eta2"]
Scaling = Literal[
    "principal", "row-principal", "column-principal", "symmetrical", "contribution", "standard"
]
Side = Literal["rows", "columns", "both", "individuals", "categories"]


@dataclass(frozen=True)
class PlotOptions:
    """The options of `Result.plot`, as they are typed."""

    axes: Annotated[
        str | None,
        Option(
            metavar="K,L",
            help="The map's axes: 1,2 by default, 1 for a line, 1,2,3 for three dimensions. "
            "For contributions, one axis or two.",
        ),
    ] = None
    scaling: Annotated[
        Scaling | None, Option(help="The scaling of the map's coordinates.  [default: principal]")
    ] = None
    side: Annotated[
        Side | None, Option(help="Which points to draw, or to draw the profiles of.")
    ] = None
    flip: Annotated[Words, Option(metavar="K", help="Mirror this axis. Repeatable.")] = None
    min_cos2: Annotated[
        float | None, Option(metavar="X", help="Hide points whose cos² on the map is below this.")
    ] = None
    color: Annotated[
        Literal["cos2"] | None, Option(help="Colour the points by their cos² on the map.")
    ] = None
    group: Annotated[
        Words,
        Option(
            metavar="NAME=LABEL", help="Colour a point, or 'FIRST..LAST', by group. Repeatable."
        ),
    ] = None
    color_by: Annotated[
        str | None,
        Option(metavar="VARIABLE", help="Colour the individuals of a survey by their answer."),
    ] = None
    by_mass: Annotated[bool, Option("--by-mass", help="Size the points by their mass.")] = False
    labels: Annotated[
        int | None, Option(help="Name at most this many of the map's points.  [default: 60]")
    ] = None
    title: Annotated[str | None, Option(help="A title to replace the plot's own; '' for none.")] = (
        None
    )
    size: Annotated[
        str | None, Option(metavar="WxH", help="The plot's size in cm, as 8.5 or 8.5x7; or 6x4in.")
    ] = None

    def options(self, source: Source) -> dict[str, Any]:
        """The keywords of `Result.plot` that these options stand for."""
        typed = {
            name: value for name, value in vars(self).items() if name not in ("group", "color_by")
        }
        return typed | {
            "axes": None if self.axes is None else _numbers("--axes", self.axes),
            "flip": _numbers("--flip", ",".join(self.flip)) if self.flip else None,
            "side": self.side or ("individuals" if self.color_by else None),
            "groups": _answers(source, self.color_by) if self.color_by else _groups(self.group),
            "by_mass": self.by_mass or None,
        }


@with_groups
def plot(
    source: Source,
    output: Annotated[Path, Option("--output", "-o", help="A .svg, .png or .pdf file to write.")],
    drawing: PlotOptions,
    kind: Annotated[Kind, Option(help="What to draw. eta2 is for a survey.")] = "map",
    dpi: Annotated[int, Option(help="The resolution of a PNG file.")] = 200,
    lang: Language = "en",
) -> None:
    """Draw the map of a table, or another plot."""
    from refca.output.plots import save
    from refca.output.plots.charts import MOST_SCREE_AXES
    from refca.output.plots.fonts import fonts_for
    from refca.output.saving import require_apart
    from refca.tables.labels import printable

    require_apart([output], [source.table])
    with working("Drawing"):
        options = drawing.options(source)
        named = [*(options["axes"] or ()), *(options["flip"] or ())]
        result = source.analyze(
            backend="auto", axes=MOST_SCREE_AXES if kind == "scree" else max([2, *named])
        )
        save(result, output, kind, dpi, lang=lang, **options)
    show_notes(result.notes, lang)

    labels = (
        label for part in result.problem.kinds for label in result.problem.labels[part][:10_000]
    )
    _, lacking = fonts_for(map(printable, [*labels, drawing.title or ""]))
    if lacking and output.suffix.lower() != ".svg":
        characters = "".join(sorted(lacking)[:10])
        print(f"refca: no installed font has {characters}; SVG keeps it as text", file=sys.stderr)


def _numbers(option: str, axes: str) -> list[int]:
    try:
        return [int(axis) for axis in axes.split(",")]
    except ValueError:
        raise InputError(f"{option} takes numbers such as 1,2, not {axes!r}") from None


def _groups(pairs: Words) -> dict[str, str] | None:
    if not all("=" in pair for pair in pairs or ()):
        raise InputError("--group takes the name of a group and a label, as in North=Lille")
    return {pair.partition("=")[2]: pair.partition("=")[0] for pair in pairs} if pairs else None


def _answers(source: Source, name: str) -> dict[Hashable, str]:
    """For each individual on the map, its answer to a variable."""
    variable = next((each for each in source.kind.variables(source) if each.name == name), None)
    if variable is None:
        raise InputError(
            f"--color-by takes an active or supplementary variable of a survey, not {name!r}"
        )
    problem, labels = source.problem, variable.labels
    shown = {*problem.labels["rows"], *problem.supplementary_rows.row_labels}
    pairs = zip(source.survey.labels, variable.codes, strict=True)
    return {individual: labels[code] for individual, code in pairs if individual in shown}
