from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

import refca
from refca.output import plots

ROOT = Path(__file__).parents[2]
CLIENTS = pd.read_csv(ROOT / "examples" / "clients.csv", index_col=0)
COURSE = refca.analyze(CLIENTS)


def drawn(result, kind="map", **options):
    figure = plots.figure(result, kind, **options)
    figure.draw_without_rendering()
    return figure.axes[0]


def random_result(n, p):
    draw = np.random.default_rng(n)
    counts = draw.poisson(draw.gamma(2, 5, (n, p))) + 1
    table = pd.DataFrame(counts, [f"Region {i}" for i in range(n)], [f"Good {j}" for j in range(p)])
    return refca.analyze(table, backend="float")


def names(ax):
    return {text.get_text(): text.get_position() for text in ax.texts}


@pytest.mark.parametrize(
    ("scaling", "student", "price", "title"),
    [
        ("principal", 0.762, 0.544, "Rows and columns in principal"),
        ("symmetrical", 1.104, 0.788, "Rows and columns in symmetrical"),
        ("standard", 1.600, 1.142, "Rows and columns in standard"),
        ("contribution", 0.762, 0.604, "Rows in principal coordinates, columns in contribution"),
        ("row-principal", 0.762, 1.142, "Rows in principal coordinates, columns in standard"),
        ("column-principal", 1.600, 0.544, "Rows in standard coordinates, columns in principal"),
    ],
)
def test_each_scaling_is_what_it_says(scaling, student, price, title):
    ax = drawn(COURSE, scaling=scaling)
    assert names(ax)["Étudiant"][0] == pytest.approx(student, abs=5e-4)
    assert names(ax)["Prix"][0] == pytest.approx(price, abs=5e-4)
    assert {tuple(p) for marks in ax.collections for p in marks.get_offsets()} == {
        *names(ax).values()
    }
    assert ax.get_title("left").startswith(title)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Axis 1 (61.6%)", "Axis 2 (28.0%)")


@pytest.mark.parametrize("size", [1, 10**12, 10**400])
def test_scales_are_equal_however_small_the_coordinates(size):
    ax = drawn(refca.analyze(np.array([[5, 0, 1], [0, 3, 0], [1, 0, 9]], dtype=object) + size))
    across, up = ax.transData.transform((1, 1)) - ax.transData.transform((0, 0))
    assert across == pytest.approx(up, rel=0.01)
    places = ax.transData.transform(ax.collections[0].get_offsets())
    assert np.ptp(places, axis=0).max() > ax.bbox.height / 3


@pytest.mark.parametrize(
    ("shape", "axes", "least"),
    [((25, 10), None, 28), ((20, 2), None, 18), ((12, 6), (1, 2, 3), 15), ((400, 30), None, 25)],
)
def test_names_do_not_overlap(shape, axes, least):
    ax = drawn(random_result(*shape), axes=axes)
    boxes = [text.get_window_extent() for text in ax.texts if "points" not in text.get_text()]
    assert len(boxes) >= least
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert (f"{len(boxes)} of {sum(shape)} points named" in names(ax)) == (len(boxes) < sum(shape))


@pytest.mark.parametrize(
    "options", [{}, {"size": 8.5, "by_mass": True, "lang": "fr", "scaling": "row-principal"}]
)
def test_on_a_crowded_map_nothing_covers_or_crosses_a_name_and_all_fits(options):
    ax = drawn(random_result(60, 12), **options)
    boxes = [text.get_window_extent() for text in ax.texts if "points" not in text.get_text()]
    marks = ax.transData.transform(np.vstack([each.get_offsets() for each in ax.collections]))
    lines = [line.get_transform().transform_path(line.get_path()) for line in ax.lines[2:]]
    assert min(len(boxes), len(lines)) > 3
    assert not any(box.count_contains(marks) for box in boxes)
    assert not any(line.intersects_bbox(box, filled=False) for line in lines for box in boxes)
    page = ax.figure.bbox
    for box in *boxes, ax.get_legend().get_window_extent(), ax.get_tightbbox():
        assert page.contains(*box.min + 0.01) and page.contains(*box.max - 0.01)


def test_a_map_is_flipped_cut_and_sized():
    ax = drawn(
        COURSE, flip=1, side="rows", min_cos2=0.9, by_mass=True, title="$mine$", size=(8.5, 7)
    )
    kept = COURSE.as_float().rows.cos2[[1, 2]].sum(axis=1) >= 0.9
    assert set(names(ax)) == set(CLIENTS.index[kept])
    assert all(
        x == pytest.approx(-float(COURSE.rows.principal[1][name]))
        for name, (x, _) in names(ax).items()
    )
    areas, totals = sorted(ax.collections[0].get_sizes()), sorted(CLIENTS[kept].sum(axis=1))
    assert np.ptp(np.divide(areas, totals)) < 1e-9
    assert (ax.get_title("left"), *ax.figure.get_size_inches() * 2.54) == ("$mine$", 8.5, 7)


@pytest.mark.parametrize("kind", ["map", "scree"])
@pytest.mark.parametrize("title", ["$mine$", "US$ 5% and CA$ 10%", r"\$ $\frac$ \\$ {_^"])
def test_a_title_stays_text(tmp_path, kind, title):
    plots.save(COURSE, tmp_path / "plot.svg", kind, title=title)
    assert title in set(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())


@pytest.mark.parametrize("kind", ["map", "scree", "contributions", "profiles"])
@pytest.mark.parametrize("size", [8.5, 12])
@pytest.mark.slow
def test_a_long_title_is_wrapped_inside_the_figure(kind, size):
    title = "US$ 5% and CA$ 10%: a long title that has to be wrapped to fit the width of the figure"
    ax = drawn(COURSE, kind, title=title, size=size)
    (text,) = [each for each in ax.findobj(Text) if each.get_text().split() == title.split()]
    assert ax.figure.bbox.count_contains(text.get_window_extent().corners()) == 4


@pytest.mark.slow
def test_a_legend_that_would_crowd_out_the_map_is_left_out():
    answers = np.random.RandomState(0).choice(list("abc"), (40, 12))
    frame = pd.DataFrame(answers).add_prefix("How satisfied are you with item ")
    result = refca.analyze_multiple(frame, backend="float")
    assert len(legend_of(drawn(result))) == 12
    assert drawn(result, size=(8.5, 6)).get_legend() is None


def test_the_remark_under_a_narrow_scree_plot_stays_inside_it():
    result = refca.analyze_multiple({"A": list("aabbc"), "B": list("pqqrr")})
    ax = drawn(result, "scree", size=8.5, lang="fr")
    assert "Malinvaud" in ax.get_xlabel()
    assert ax.figure.bbox.count_contains(ax.xaxis.label.get_window_extent().corners()) == 4


@pytest.mark.parametrize("size", [(12.7, 7.62), "12.7x7.62", "127 × 76.2 mm", "5x3in"])
def test_a_size_may_have_a_unit(size):
    assert plots.figure(COURSE, size=size, labels=0).get_size_inches() == pytest.approx([5, 3])


@pytest.mark.parametrize("size", ["20,15", "6x4", "8inx6cm", (), (8, 8, 8), float("nan")])
def test_a_size_that_is_unclear_or_tiny_is_refused(size):
    with pytest.raises(refca.InputError, match=r"such as 8\.5, 8\.5x7 or 6x4in"):
        drawn(COURSE, size=size)


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_points_are_coloured_by_group_or_by_cos2():
    assert legend_of(drawn(COURSE, side="rows", groups={"Étudiant..Employé": "_young"})) == [
        "_young",
        "Rows",
    ]
    colours = drawn(COURSE, color="cos2").collections[0].get_facecolors()
    assert len(np.unique(colours, axis=0)) > 3


def test_a_survey_shows_its_categories_by_variable_its_individuals_and_eta2():
    result = refca.analyze_multiple(
        ROOT / "conformance/printed/multiple/titanic.csv", supplementary_variables="Age"
    )
    ax = drawn(result)
    assert legend_of(ax) == ["Class", "Sex", "Survived", "Age"]
    assert names(ax)["Sex=Male"][0] == pytest.approx(float(result.columns.principal[1]["Sex=Male"]))
    assert len(drawn(result, side="individuals").collections[0].get_offsets()) == 24
    assert names(drawn(result, "eta2"))["Sex"] == pytest.approx(
        result.as_float().variables.eta2.loc["Sex", [1, 2]].tolist()
    )


@pytest.mark.clause("D14")
def test_the_scree_plot_shows_the_test_or_says_that_it_does_not_apply():
    weak = refca.analyze([[30, 10, 20], [10, 30, 21], [20, 21, 20]])
    assert legend_of(drawn(weak, "scree"))[2:] == ["Kept by Malinvaud’s test at 5%", "Not kept"]
    assert "not whole counts" in drawn(refca.analyze(CLIENTS / 7), "scree").get_xlabel()


def test_the_contributions_to_a_plane():
    result = COURSE.as_float()
    inertias = result.rows.masses * (result.rows.principal[[1, 2]] ** 2).sum(axis=1)
    bars = drawn(COURSE, "contributions", axes=(1, 2)).containers[0]
    assert sorted(bars.datavalues) == pytest.approx(sorted(inertias / inertias.sum()))


def test_supplementary_points_are_hollow_and_in_the_legend():
    ax = drawn(refca.analyze(CLIENTS, supplementary_rows=["Retraité"]), lang="fr")
    legend = [text.get_text() for text in ax.get_legend().get_texts()]
    assert legend == ["Lignes", "Colonnes", "Lignes supplémentaires"]
    assert [len(marks.get_facecolor()) for marks in ax.collections] == [1, 1, 0]
    ticks = "".join(label.get_text() for label in ax.get_xticklabels())
    assert ("," in ticks, "." in ticks) == (True, False)
    ax.set_xticks([0.5])  # which ticks are chosen depends on the layout
    assert "0,5" in [label.get_text() for label in ax.get_xticklabels()]


def test_one_axis_gives_a_line():
    ax = drawn(refca.analyze([[3, 1, 4, 1, 5], [2, 7, 1, 8, 2]]))
    assert (ax.get_xlabel(), ax.get_ylabel(), len(ax.texts)) == ("Axis 1 (100.0%)", "", 7)


def test_bars_have_the_lengths_of_the_course():
    heights = [bar.get_height() for bar in drawn(COURSE, "scree").patches]
    assert heights == pytest.approx([0.2267, 0.1030, 0.0384], abs=5e-5)
    student = [bars[0].get_width() for bars in drawn(COURSE, "profiles").containers]
    assert student == pytest.approx([14 / 22, 2 / 22, 5 / 22, 1 / 22])
    for bars in drawn(COURSE, "contributions", axes=2).containers:
        assert sum(bars.datavalues) == pytest.approx(1)


def test_pooled_profiles_still_add_up():
    ax = drawn(random_result(40, 12), "profiles")
    assert np.sum([bars.datavalues for bars in ax.containers], axis=0) == pytest.approx(1)
    assert ax.get_legend().get_texts()[-1].get_text() == "5 others"


@pytest.mark.parametrize("kind", ["map", "profiles", "contributions"])
def test_labels_come_out_as_typed(kind, tmp_path):
    rows, columns = ["<b>", "50%_$", "a|b", "中文"], ["_hidden", r"$\x$", "&amp;"]
    table = pd.DataFrame([[5, 1, 2], [1, 6, 2], [2, 2, 9], [4, 4, 1]], rows, columns)
    plots.save(refca.analyze(table), tmp_path / "plot.svg", kind)
    assert {*rows, *columns} <= set(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<?xml"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")]
)
def test_files_are_the_same_each_time(name, start, tmp_path):
    contents = set()
    for _ in range(2):
        plots.save(COURSE, tmp_path / name)
        contents.add((tmp_path / name).read_bytes())
    assert len(contents) == 1
    assert contents.pop().startswith(start)


def test_the_method_takes_and_returns_axes_and_leaves_settings_alone():
    before = dict(dict.items(matplotlib.rcParams))
    ax = Figure().add_subplot()
    assert COURSE.plot(ax=ax) is ax
    plots.encoded(ax.figure, ".svg")
    assert dict(dict.items(matplotlib.rcParams)) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "pie"}, "kind is one of map"),
        ({"axes": (1, 4)}, "no axis 4"),
        ({"axes": (2, 2)}, "different axes"),
        ({"axes": (1, 2, 3)}, "projection"),
        ({"scaling": "symmetric"}, "scaling is one of"),
        ({"labels": -1}, "labels"),
        ({"kind": "scree", "scaling": "principal"}, "not take scaling"),
        ({"kind": "contributions", "axes": (1, 2, 3)}, "1 to 2"),
        ({"kind": "eta2"}, "survey"),
        ({"flip": 4}, "no axis 4"),
        ({"min_cos2": 1}, "no point has"),
        ({"groups": {"Nobody": "x"}}, "Nobody"),
        ({"size": 8}, "new figure"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(refca.InputError, match=message):
        COURSE.plot(ax=Figure().add_subplot(), **options)


def test_an_independent_table_gets_a_plain_message(refca, tmp_path):
    (tmp_path / "table.csv").write_text(",a,b\nx,1,2\ny,3,6\n")
    status, _, err = refca("plot", tmp_path / "table.csv", "--output", tmp_path / "map.svg")
    assert status == 2
    assert err == "refca: the table is independent: it has no axis, and so nothing to plot\n"
    assert not (tmp_path / "map.svg").exists()


def test_the_map_in_the_docs_names_every_point():
    texts = set(ElementTree.parse(ROOT / "docs" / "map.svg").getroot().itertext())
    assert {*CLIENTS.index, *CLIENTS.columns, "Axis 1 (61.6%)"} <= texts


def test_the_largest_plot_is_laid_out_without_its_pixels(tmp_path, monkeypatch):
    widths, make = [], RendererAgg.__init__

    def recorded(renderer, width, height, dpi):
        widths.append(width)
        make(renderer, width, height, dpi)

    monkeypatch.setattr(RendererAgg, "__init__", recorded)
    plots.save(COURSE, tmp_path / "map.svg", size="200x200")
    assert set(widths) == {1}
