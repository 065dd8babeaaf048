"""`mark`, on simulated students: honest ones who round, ones who slip once, and bluffers."""

import csv
import io
import json

import numpy as np
import openpyxl
import pytest

from refca import InputError, analyze, compare, explain, mark
from refca.language.phrasebook import Phrasebook
from refca.marking.routes import routes
from refca.marking.sheet import read_sheet
from tests.marking.students import answers, empty_sheet, filled, worked

TOWNS = [[20, 16, 12], [4, 24, 20], [8, 8, 16]]  # λ = 1/9 and 1/36
UNEVEN = [[31, 9, 14], [7, 26, 11], [10, 13, 38], [22, 19, 6]]
TIED = [[14, 4, 4], [4, 14, 4], [4, 4, 14]]
STEEP = [  # λ₁ is over 1000 times λ₃, so each transition magnifies the rounding on axis 3
    [11, 300, 200, 260],
    [11, 140, 360, 440],
    [18, 500, 100, 140],
    [5, 100, 180, 320],
    [7, 100, 20, 560],
]
EXTRA = [5, 9, 17]
EVERYTHING = "profiles..map"


@pytest.fixture
def marked(tmp_path):
    """Marks the work of some students on one table."""

    def run(table, *works, sections=None, extra=None, form=".3f"):
        empty = empty_sheet(tmp_path / "empty.csv", table, sections, extra)
        students = {f"s{k}": work for k, work in enumerate(works)}
        return mark(filled(empty, tmp_path / "class.csv", students, form)).students

    return run


def wrong_steps(student):
    return {each.figure.quantity.path for each in student.figures.mistakes}


@pytest.mark.parametrize("decimals", [3, 4])
@pytest.mark.parametrize(
    "table",
    [TOWNS, UNEVEN, TIED, [[13, 5], [6, 17]], np.transpose(UNEVEN).tolist()],
    ids=["3x3", "4x3", "tied", "2x2", "3x4"],
)
def test_an_honest_student_who_rounds_each_step_gets_full_marks(marked, table, decimals):
    extra = [5, 9, 17, 3][: len(table[0])]
    works = [worked(table, None, decimals, seed, extra) for seed in range(5)]
    students = marked(table, *works, sections=EVERYTHING, extra=extra, form=f".{decimals}f")
    assert [(each.mark, list(each.mistakes)) for each in students] == [(1, [])] * 5


@pytest.mark.parametrize(
    ("table", "decimals"),
    [
        ([[16, 14, 18, 20], [29, 35, 5, 37], [22, 16, 27, 24]], 5),  # λ₂ ≈ 0.00025
        ([[1, 90, 20], [2, 30, 80], [1, 70, 106]], 4),  # a mass of 0.01
        ([[40, 25, 10], [10, 5, 10], [30, 50, 20]], 4),  # λ = 1/20 and 1/24 are close
        (STEEP, 6),
    ],
)
def test_the_decimals_that_a_sheet_asks_for_are_enough(marked, table, decimals):
    assert f"at least {decimals} decimals" in explain(table, questions=True).markdown()
    works = [worked(table, None, decimals, seed) for seed in range(3)]
    students = marked(table, *works, sections=EVERYTHING, form=f".{decimals}f")
    assert [each.mark for each in students] == [1] * 3


def test_rounding_is_right_on_a_sheet_that_skips_the_earlier_steps(marked):
    works = [worked(UNEVEN, seed=seed) for seed in range(4)]
    assert [each.mark for each in marked(UNEVEN, *works, sections="contributions")] == [1] * 4


def first_entry_off(x, w):
    x = np.array(x, dtype=float)
    x.flat[min(1, x.size - 1)] += 0.03 if x.max() < 2 else 2
    return x


def test_a_slip_in_any_step_costs_that_figure_alone(marked, tmp_path):
    empty = empty_sheet(tmp_path / "all.csv", UNEVEN, EVERYTHING, EXTRA)
    paths = list(dict.fromkeys(cell.quantity for cell in read_sheet(empty).cells))
    works = [worked(UNEVEN, {x: first_entry_off}, 3, k, EXTRA) for k, x in enumerate(paths)]
    students = marked(UNEVEN, *works, sections=EVERYTHING, extra=EXTRA)
    for path, student in zip(paths, students, strict=True):
        assert (wrong_steps(student), len(student.figures.mistakes)) == ({path}, 1)
        assert student.first_wrong.quantity == path
        assert {each.follows_from for each in student.figures.carried} <= {path}
        assert path in routes(3, 2) or path == "dof"
        assert all(Phrasebook(x).plain(f"steps.{path.replace('.', '_')}") for x in ("en", "fr"))


@pytest.mark.parametrize(
    ("path", "slip", "cause"),
    [
        ("rows.profiles", lambda x, w: w["k"] / w["k"].sum(0), "the other side"),
        ("rows.profiles", lambda x, w: w["k"] / w["k"].sum(), "frequencies, not profiles"),
        ("direct_matrix", lambda x, w: x.T, "transposed"),
        ("chi2", lambda x, w: ((w["k"] - w["cells.expected"]) ** 2 / w["k"]).sum(), "observed"),
        ("dof", lambda x, w: w["k"].size, "n·p"),
        ("rows.contributions", lambda x, w: x / w["rows.masses"][:, None], "without the masses"),
        ("rows.cos2", lambda x, w: x * w["rows.squared_distances"][:, None] ** 0.5, "not by d²"),
        ("rows.pairwise_squared_distances", lambda x, w: x**0.5, "not their squares"),
        ("u", lambda x, w: x / np.linalg.norm(x, axis=0), "the usual metric"),
        ("u", lambda x, w: x * [2, 1], "factor"),
        ("eigenvalues", lambda x, w: x**0.5, "√λ for λ"),
    ],
)
def test_a_classic_mistake_is_named_and_costs_its_own_step(marked, path, slip, cause):
    for table in TOWNS, UNEVEN:
        (student,) = marked(table, worked(table, {path: slip}), sections=EVERYTHING)
        assert wrong_steps(student) == {path}
        assert cause in student.mistakes[student.first_wrong].cause


def test_a_wrong_norm_on_tied_axes_is_one_mistake(marked):
    (student,) = marked(TIED, worked(TIED, {"u": lambda x, w: 2 * x}))
    assert (wrong_steps(student), bool(student.figures.carried)) == ({"u"}, True)


def test_one_slip_in_the_basis_of_tied_axes_is_one_mistake(marked):
    works = [worked(TIED, {"u": first_entry_off}, seed=seed) for seed in range(8)]
    assert [len(each.figures.mistakes) for each in marked(TIED, *works)] == [1] * 8


def test_a_second_slip_among_carried_figures_is_found(marked):
    slips = {"u": lambda x, w: 2 * x, "rows.contributions": first_entry_off}
    (student,) = marked(UNEVEN, worked(UNEVEN, slips))
    assert wrong_steps(student) == set(slips)


def test_bluffers_do_not_score(marked):
    honest = worked(UNEVEN)
    same_margins = np.add(UNEVEN, [[-17, 15, 2], [18, -16, -2], [12, 9, -21], [-13, -8, 21]])
    bluffs = {
        "zeros": {path: 0 * x for path, x in honest.items()},
        "one figure": {path: 0 * x + 0.5 for path, x in honest.items()},
        "another table": worked([[5, 30, 9], [28, 6, 21], [17, 11, 4], [8, 15, 33]]),
        "the same margins": worked(same_margins),
    }
    students = marked(UNEVEN, *bluffs.values())
    assert [each.figures.carried for each in students] == [[]] * 4
    # What is right is what a bluff shares with the truth: one cos² or contribution is 0.000; any
    # 4 × 3 table has 6 degrees of freedom; one entry of S is within rounding of 0.447 by chance;
    # and the same margins give the same 7 masses and 12 expected counts.
    assert [each.figures.right for each in students] == [1, 0, 1 + 1, 1 + 7 + 12]


@pytest.mark.parametrize(
    ("table", "u", "wrong"),
    [
        (TOWNS, [[0.433, 0], [-0.2165, 0.433], [-0.2165, 0.433]], 1),
        ([[40, 25, 10], [10, 5, 10], [30, 50, 20]], [[0.4472] * 2, [-0.4472] * 2, [0, 0]], 3),
    ],
    ids=["a lost sign", "the first vector twice"],
)
def test_equations_that_repeat_each_other_excuse_no_eigenvector(marked, table, u, wrong):
    work = worked(table, decimals=4) | {"u": np.array(u)}
    (student,) = marked(table, work, sections="matrices..vectors", form=".4f")
    assert (wrong_steps(student), len(student.figures.mistakes)) == ({"u"}, wrong)


def test_vague_figures_do_not_score(marked):
    (student,) = marked(UNEVEN, worked(UNEVEN), form=".1f")
    assert student.mark < 0.15
    assert "3 decimals" in student.mistakes[student.first_wrong].cause


def test_zeros_do_not_follow_from_zeros(marked):
    work = worked(UNEVEN)
    later = "u", "rows.principal", "columns.principal", "rows.contributions", "rows.cos2"
    (student,) = marked(UNEVEN, work | {path: 0 * work[path] for path in later})
    rows = analyze(UNEVEN).as_float().rows
    true_zeros = np.sum(np.array([rows.contributions, rows.cos2]) < 0.0005)
    assert [each.share for each in student.questions] == [1] * 6 + [0, 0, true_zeros / 16]
    assert {each.cause for each in student.figures.mistakes} == {None}


def test_figures_that_are_merely_near_are_wrong(marked):
    near = {"eigenvalues": [0.12, 0.019], "chi2": 17.61, "total_inertia": 0.13}
    work = worked(TOWNS, seed=1)
    work |= {path: np.array(x) for path, x in near.items()}
    work["cells.expected"][0, 1] = 18.04
    (student,) = marked(TOWNS, work)
    assert wrong_steps(student) == {*near, "cells.expected"}


def test_compare_names_no_cause_for_a_bare_zero_and_corrects_a_count_by_a_count():
    found = compare(analyze(TOWNS), {"u": {"1": ["0"]}, "dof": "9"})
    assert [each.cause for each in found.mistakes] == [None, found.mistakes[1].cause]
    assert "dof: 9 should be 4\nLikely cause: n·p" in str(found)


@pytest.fixture
def sheets(tmp_path):
    """Ada is right; Ben slips on another variant; Cy deleted all but the masses of the rows."""
    towns = empty_sheet(tmp_path / "towns.csv", TOWNS)
    uneven = empty_sheet(tmp_path / "uneven.csv", UNEVEN)
    ada = filled(towns, tmp_path / "Ada.csv", {"answer": worked(TOWNS)})
    slip = {"u": lambda x, w: x * [2, 1]}
    ben = filled(uneven, tmp_path / "group.csv", {"=Ben <b>": worked(UNEVEN, slip)})
    cy = tmp_path / "Cy.csv"
    cy.write_bytes(b"".join(ada.read_bytes().splitlines(keepends=True)[:4]))
    return [ada, ben, cy]


def test_a_class_is_marked_by_student_and_by_question(refca, sheets):
    status, out, _ = refca(
        "mark", *sheets, "--points", "vectors=4", "--points", "1=0,5", "--format", "json"
    )
    ada, ben, cy = json.loads(out)["students"]
    assert status == 1
    assert [x["student"] for x in (ada, ben, cy)] == ["Ada", "=Ben <b>", "Cy"]
    assert [x["points"] for x in (ada, ben, cy)] == [11.5, 9.5, 0.1]
    assert (cy["right"], cy["blank"], cy["out_of"]) == (3, 67, 70)
    assert (ben["wrong"], ben["first_wrong_step"]) == (3, "u")
    assert {(x["quantity"] == "u", x["follows_from"]) for x in ben["mistakes"]} == {
        (True, None),
        (False, "u"),
    }
    assert refca("mark", sheets[0])[0] == 0


def test_a_damaged_sheet_is_named_and_the_others_are_marked(refca, sheets, tmp_path):
    sheets[1].write_text("quantity,row,column,answer\nchi2,,,1\n")
    status, out, err = refca("mark", *sheets, tmp_path / "absent.csv", "--format", "csv")
    lines = list(csv.DictReader(io.StringIO(out.removeprefix("\ufeff"))))
    assert [(x["student"], x["mark"], bool(x["error"])) for x in lines] == [
        *[("Ada", "1.0", False), ("Cy", "0.0222", False)],
        *[("group", "", True), ("absent", "", True)],
    ]
    assert (status, "group.csv lacks its table" in err, "absent.csv" in err) == (2, True, True)
    with pytest.raises(InputError, match="lacks its table"):
        mark(sheets[1])


def test_the_workbook_and_the_feedback_keep_names_as_text(refca, sheets, tmp_path):
    book, folder = tmp_path / "marks.xlsx", tmp_path / "pages"
    assert refca("mark", *sheets, "-o", book, "--feedback", folder, "--lang", "fr")[:2] == (1, "")
    cell = openpyxl.load_workbook(book)["marks"]["A3"]
    assert (cell.value, cell.data_type) == ("=Ben <b>", "s")
    assert sorted(x.name for x in folder.iterdir()) == ["Ada.html", "Ben-b.html", "Cy.html"]
    page = (folder / "Ben-b.html").read_text(encoding="utf-8")
    assert "<b>" not in page
    assert "les vecteurs propres u (question 7)" in page
    assert "Cela découle de votre erreur sur les vecteurs propres u" in page
    assert "12 valeurs sont restées sans réponse" in (folder / "Cy.html").read_text("utf-8")


def test_the_marks_do_not_overwrite_a_sheet_that_was_not_marked(sheets, tmp_path):
    marking, before = mark(sheets[2]), sheets[0].read_bytes()
    with pytest.raises(InputError, match="is an answer sheet"):
        marking.save(sheets[0])
    assert sheets[0].read_bytes() == before
    for name in ["marks.csv", "marks.xlsx"] * 2:  # earlier marks may be replaced
        marking.save(tmp_path / name)


def test_compare_refuses_the_sheet_of_another_table(sheets):
    assert compare(analyze(np.array(TOWNS, dtype=float)), sheets[2]).papers[0].right == 3
    with pytest.raises(InputError, match="another table"):
        compare(analyze(2 * np.array(TOWNS)), sheets[2])


def test_dots_after_three_decimals_do_not_make_them_thousands():
    assert compare(analyze([[3, 1], [1, 2]]), {"chi2": "1,215..."}).passed


def test_a_binary_file_is_named_and_a_long_answer_fits_in_the_workbook(sheets, tmp_path):
    sheets[1].write_bytes(bytes(range(256)))
    sheets[2].write_bytes(sheets[2].read_bytes().replace(b"0.375", b"x" * 40_000))
    marking = mark(sheets[1:])
    marking.save(tmp_path / "marks.xlsx")
    assert openpyxl.load_workbook(tmp_path / "marks.xlsx")["mistakes"].max_row == 1 + 2
    assert "group.csv" in marking.damaged[sheets[1]]


def test_two_students_of_one_name_stay_apart(sheets, tmp_path):
    (tmp_path / "late").mkdir()
    marking = mark([sheets[0], sheets[2].copy(tmp_path / "late" / "Ada.csv")])
    marking.save_feedback(tmp_path / "pages")
    assert len({each.name for each in marking.students}) == 2
    assert len(list((tmp_path / "pages").iterdir())) == 2


@pytest.mark.parametrize("points", ["map=1", "7", "7=-1", "7=nan", "nothing=2"])
def test_bad_points_are_refused(refca, sheets, points):
    status, _, err = refca("mark", sheets[0], "--points", points)
    assert (status, "--points" in err) == (2, True)


def test_any_text_may_stand_in_any_cell(tmp_path):
    empty = empty_sheet(tmp_path / "empty.csv", TOWNS, EVERYTHING)
    header, *lines = csv.reader(empty.read_text("utf-8-sig").splitlines())
    right = answers(read_sheet(empty).cells, worked(TOWNS))
    odd, draw = (
        ["0", "-1", "1e400", "1e40", "1e-400", "<1", "?", "x", "1/3"],
        np.random.default_rng(0),
    )
    names = [f"s{k}" for k in range(8)]
    with (tmp_path / "odd.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow([*header[:4], *names, header[-1]])
        for line, text in zip(lines, right, strict=True):
            own = [draw.choice(odd) if draw.random() < (k + 1) / 10 else text for k in range(8)]
            csv.writer(file).writerow([*line[:4], *own, ""])
    marking = mark(tmp_path / "odd.csv")
    assert [each.figures.out_of for each in marking.students] == [len(lines)] * 8
    assert all(0 < each.mark < 1 and marking.feedback(each) for each in marking.students)
