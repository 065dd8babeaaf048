"""The content of worked solutions. Their formulas are read back and evaluated."""

import io
import random
import re
import tomllib
from fractions import Fraction
from functools import cache
from importlib.resources import files
from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest

import refca
from refca.teaching import exercise, explain

CLIENTS = pd.read_csv(Path(__file__).parents[2] / "examples" / "clients.csv", index_col=0)
ANSWERS = {"A": list("aabbcca"), "B": list("pqqppqp"), "C": list("yynnynn")}
HUGE = 10**30
MP = mpmath.MPContext()
MP.dps = 120


def poisson(n, p, mean=9):
    return np.random.default_rng(n * p).poisson(mean, (n, p)) + 1


TABLES = {
    "course": lambda: CLIENTS,
    "course in floats": lambda: refca.analyze(CLIENTS, backend="float"),
    "one axis kept, few digits": lambda: refca.analyze(CLIENTS, axes=1, digits=2),
    "supplementary": lambda: refca.analyze(
        CLIENTS, supplementary_rows=["Cadre"], supplementary_columns=["Service"]
    ),
    "exercise": lambda: exercise(5, 4, seed=3),
    "quadratic": lambda: [[3, 1, 1], [1, 4, 2], [2, 1, 5]],
    "tie": lambda: [[4, 1, 1], [1, 4, 1], [1, 1, 4]],
    "blocks": lambda: np.diag([1, 2, 3]),
    "independent": lambda: np.outer([1, 3, 11], [2, 3, 5, 7]),
    "wide": lambda: [[3, 1, 4, 1, 5], [2, 7, 1, 8, 2]],
    "centroid": lambda: [[1, 3], [3, 1], [2, 2]],
    "amounts": lambda: [[1.5, 0.25], [3, 12.125], [2, 2]],
    "tiny entries": lambda: np.array([[1, 2, 5], [4, 1, 1], [1, 1, 7]]) * Fraction(1, 10**9),
    "huge": lambda: [[HUGE + 1, HUGE, 2 * HUGE], [HUGE, HUGE + 5, 2 * HUGE], [HUGE, HUGE, 3]],
    "tiny eigenvalue": lambda: [[HUGE + 1, HUGE], [HUGE, HUGE]],
    "same labels": lambda: pd.DataFrame([[1, 3], [3, 1], [2, 5]], list("aab"), list("xx")),
    "abridged": lambda: poisson(30, 17),
    "survey": lambda: refca.analyze_multiple(ANSWERS),
    "specific survey": lambda: refca.analyze_multiple(
        ANSWERS,
        "A..B",
        [1, 0.5, 2, 1, 1, 3, 1],
        ["A=c"],
        supplementary_variables="C",
        supplementary_rows=6,
    ),
    "survey in floats": lambda: refca.analyze_multiple(
        poisson(300, 5, 1), range(5), backend="float"
    ),
    "subset": lambda: refca.analyze(
        CLIENTS, subset_columns="Prix..Proximité", supplementary_rows="Cadre"
    ),
    "too large to be exact": lambda: poisson(600, 300),
}


@cache
def analysed(name):
    table = TABLES[name]()
    return table if isinstance(table, refca.Result) else refca.analyze(table, backend="auto")


@cache
def solution(name, lang="en"):
    """The worked solution of one of the tables, in Markdown. Several tests read each."""
    return explain(analysed(name), lang).markdown()


@cache
def evaluate(tex):
    """The value of TeX that holds only numbers, or None."""
    for pattern, python in {
        r"\\left|\\right|\\quad \{\}": "",
        r"(\d[\d.]*) \\times 10\^\{(-?\d+)\}": r"\1e\2",
        r"\\times": "*",
        r"\\div": "/",
        r"\^2": "**2",
        r"(\d)\\sqrt": r"\1*\\sqrt",
        r"\\sqrt\{(\d+)\}": r"R(\1)",
        r"\\frac\{([^{}]*)\}\{([^{}]*)\}": r"((\1)/(\2))",
        r"\d[\d.]*(e-?\d+)?": r"N('\g<0>')",
    }.items():
        tex = re.sub(pattern, python, tex)
    if not re.fullmatch(r"[-+*/() .\deNR']+", tex):
        return None
    return eval(tex, {"N": MP.mpf, "R": MP.sqrt})


def claims(markdown):
    """Each two numeric expressions that a relation joins, and the unit of the last decimal."""
    displays = re.findall(r"^\$\$\n(.*?)\n\$\$", markdown, re.S | re.M)
    for formula in displays + re.findall(r"\| +\$([^$]+)\$", markdown):
        flat = re.sub(r"\\(begin|end)\{aligned\}|\\\\\n|&|\n", " ", formula)
        parts = [part.strip() for part in re.split(r"(=|\\approx)", flat)]
        last = re.fullmatch(r"-?\d+\.?(\d*)(?: \\times 10\^\{(-?\d+)\})?", parts[-1])
        unit = MP.mpf(10) ** (int(last[2] or 0) - len(last[1])) if last else None
        for k in range(1, len(parts), 2):
            before, after = evaluate(parts[k - 1]), evaluate(parts[k + 1])
            if before is not None and after is not None:
                yield formula, before, parts[k], after, evaluate(parts[-1]), unit


def assert_true_as_printed(markdown):
    found = list(claims(markdown))
    assert len(found) >= 3
    for formula, before, relation, after, last, unit in found:
        if relation == "=":
            assert abs(before - after) <= abs(after) * 1e-90 + 1e-110, formula
        else:  # redone on a calculator, the line gives the decimal that it ends with
            assert abs(before - last) <= unit * (0.5 + 1e-9), formula


@pytest.mark.parametrize("name", TABLES)
def test_every_line_is_true_as_printed(name):
    markdown = solution(name)
    assert_true_as_printed(markdown)
    assert not re.search(r"\b(nan|None|inf|Fraction|mpf)\b|@", markdown)
    assert len(markdown) < 50_000


@pytest.mark.parametrize("seed", range(25))
def test_every_line_is_true_on_random_tables(seed):
    draw = random.Random(seed)
    n, p, most = draw.randint(2, 5), draw.randint(2, 5), draw.choice([2, 9, 500, 10**7])
    table = [[draw.randint(0, most) + (i == j) for j in range(p)] for i in range(n)]
    assert_true_as_printed(explain(table).markdown())


def test_a_false_line_would_be_caught():
    markdown = solution("course")
    for right, wrong in ("0.7899", "0.7920"), (r"\frac{7}{11}", r"\frac{7}{12}"):
        with pytest.raises(AssertionError):
            assert_true_as_printed(markdown.replace(right, wrong))


def test_course_figures_come_in_the_course_order():
    markdown = solution("course")
    figures = [
        "300",
        r"\frac{7}{11} \approx 0.6364",
        "0.9853 + 0.7899 + 0.0595 + 0.1420",  # rounded profiles would give 0.984 and 0.792
        "110.41",
        "The 4 cells that weigh most make 55.1%",
        "21.0261",
        r"4.974 \times 10^{-18}",
        "0.3680",
        "29.5%",
        *("0.2267", "0.1030", "0.0384", "0.7616", "1.5996"),
        "● Étudiant",
        "The first plane holds 89.6%",
    ]
    position = 0
    for figure in figures:
        position = markdown.index(figure, position)
    assert not re.search(r"\d{9}", markdown)


@pytest.mark.parametrize(
    "table", [CLIENTS, poisson(5, 5), [[301, 17, 88], [45, 212, 97], [13, 66, 403]]]
)
def test_the_printed_polynomial_has_the_printed_eigenvalues(table):
    markdown = explain(table).markdown()
    formula = re.search(r"^P\(\\lambda\) &?\\approx (.*?)\$\$", markdown, re.S | re.M)[1]
    formula = re.sub(r"\\(quad \{\}|\\|end\{aligned\})|[&\s]", "", formula)
    coefficients = re.findall(
        r"([-+][\d.]+)(?:\\times10\^\{(-\d+)\})?", re.sub(r"lambda\^\{\d\}", "", formula)
    )
    roots = np.roots([1, *(float(f"{digits}e{power or 0}") for digits, power in coefficients)])
    printed = re.findall(
        r"^\| \d +\| +([\d.]+) \|",
        markdown[markdown.index("Eigenvalues") : markdown.index("How many")],
        re.M,
    )
    assert [f"{root:.{len(x) - 2}f}" for root, x in zip(roots, printed, strict=True)] == printed


@pytest.mark.parametrize("table", [exercise(3, 3, seed=2), poisson(3, 3)])
def test_the_printed_system_is_that_of_the_printed_eigenvector(table):
    markdown = explain(table, sections="vectors").markdown()
    vector = [
        evaluate(x.strip())
        for x in re.search(r"multiple of \$\((.*?)\)\^", markdown)[1].split(r"\,;\;")
    ]
    equations = re.findall(r"^(.* \\, y.*) (?:=|\\approx) 0$", markdown, re.M)
    assert len(equations) == 4
    for equation in equations:
        coefficients = map(evaluate, re.split(r" \\, [xyz]", equation)[:-1])
        assert abs(sum(a * x for a, x in zip(coefficients, vector, strict=False))) < 2e-4


def test_sections_and_a_title_choose_what_goes_in():
    markdown = explain(CLIENTS, sections=["svd,test..inertia"], title="TD <3>").markdown()
    assert re.findall("^#+ (.*)", markdown, re.M) == [
        r"TD \<3\>",
        "1. The test of independence",
        "2. Inertia",
        "3. The singular value decomposition",
    ]
    with pytest.raises(refca.InputError, match="margins"):
        explain(CLIENTS, sections="none")


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_the_key_answers_each_question_and_the_sheet_none(lang):
    table = exercise(seed=1)
    sheet, key = (
        explain(table, lang, **{kind: True}).markdown() for kind in ("questions", "brief")
    )
    assert re.findall(r"Question \d+", sheet) == re.findall(r"Question \d+", key)
    assert (r"\frac" in sheet, r"\frac" in key) == (False, True)


@pytest.mark.parametrize(
    ("table", "forms"),
    [
        # λ = (ad − bc)² over the four margins, and Φ(1)² = λ · 3/4.
        ([[3, 1], [1, 2]], [r"\lambda_{1} = \frac{25}{144}", r"\frac{5\sqrt{3}}{24}"]),
        # A path's eigenvalues are cos²(kπ/8): (2 ± √2)/4 and 1/2.
        (
            np.eye(5, 4) + np.eye(5, 4, -1),
            [r"\frac{2 + \sqrt{2}}{4}", r"\lambda_{2} = \frac{1}{2}", r"\frac{2 - \sqrt{2}}{4}"],
        ),
        # cos²(kπ/10): two quadratic factors in one quartic.
        (
            np.eye(6, 5) + np.eye(6, 5, -1),
            [rf"\frac{{{a} {sign} \sqrt{{5}}}}{{8}}" for a in (3, 5) for sign in "+-"],
        ),
    ],
)
def test_closed_forms(table, forms):
    markdown = explain(table).markdown()
    assert [form for form in forms if form not in markdown] == []


@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (3, 5), (5, 4)])
def test_an_exercise_has_all_its_coordinates_in_closed_form(shape):
    markdown = explain(exercise(*shape, seed=0)).markdown()
    section = markdown[markdown.index("Coordinates") : markdown.index("The map")]
    assert "sqrt" in section
    assert not re.search(r"\| +−?\d+\.\d+ \|", section)


@pytest.mark.parametrize(
    ("name", "english", "french"),
    [
        ("independent", "there is no axis and no map", "ni axe ni carte"),
        ("blocks", "splits into 3 blocks", "en 3 blocs"),
        ("tie", "Axes 1 and 2 have the same eigenvalue", "Les axes 1 et 2"),
        ("amounts", "test does not apply", "ne s’applique pas"),
        ("centroid", r"so no $\cos^2$: 2.", "de profil moyen"),
        ("wide", "the map is a line", "est une droite"),
        ("supplementary", "Supplementary points", "Éléments supplémentaires"),
        ("abridged", "Only the rows with the most inertia", "Seules les lignes"),
        ("too large to be exact", "floating point", "virgule flottante"),
        ("survey", "The Burt table", "Tableau de Burt"),
        ("specific survey", "Greenacre’s is not defined", "modalités sont exclues"),
        ("subset", "those of the whole table", "celles du tableau entier"),
        ("same labels", "a ($L_{2}$)", "x ($C_{1}$)"),
    ],
)
def test_special_tables_are_told_of(name, english, french):
    assert english in solution(name)
    in_french = solution(name, "fr")
    assert french in in_french
    assert not re.search(r"\b(the|and|of|is|rows?|columns?|axis)\b|\d\.\d", in_french, re.I)


def test_a_map_that_may_be_chance_is_said_to_be():
    assert "due to chance" in explain([[3, 1], [1, 2]]).markdown()  # χ² = 7 · 25/144 < 3.84
    assert "due to chance" not in explain([[30, 10], [10, 20]]).markdown()


def test_the_reading_follows_from_the_numbers():
    table = pd.DataFrame(
        [[30, 2, 5, 5], [2, 30, 5, 5], [5, 5, 15, 15], [5, 5, 7, 3], [5, 5, 3, 7]], list("abcde")
    )
    markdown = explain(table).markdown()
    assert "positive side lie the row a (50.0%), and the column 0 (50.0%)" in markdown
    assert "a with 0 (30 observed" in markdown
    poor = re.search(r"badly represented.*", markdown)[0]
    assert re.findall(r"(\w) \(", poor) == ["d", "e"]


def test_the_reading_of_the_course_table():
    first = re.search("Axis 1 holds.*", solution("course"))[0]
    positive, negative = first.split("negative side")
    assert ("Étudiant" in positive, "Prix" in positive, "Cadre (" in negative) == (True,) * 3
    assert "Indépendant with Service (32" in solution("course")
    assert "Étudiant with Prix (14 observed, 6.16 expected)" in first


@pytest.mark.parametrize("seed", range(10))
def test_no_association_is_confirmed_that_the_residuals_deny(seed):
    markdown = explain(
        np.random.default_rng(seed).poisson(4, (6, 5)) + 1, sections="reading"
    ).markdown()
    pair = r"\((\d+) observed, ([\d.]+) expected\)"
    for start, is_above in ("The table confirms", True), ("same side, and yet", False):
        for sentence in re.findall(rf"{start}.*?\)\.", markdown):
            assert {int(k) > float(e) for k, e in re.findall(pair, sentence)} == {is_above}
    assert "The table confirms" in markdown


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\nx,1,2\ny,0,0\nz,4,1",
        ",a,b,c,d\nx,1,2,0,0\nz,4,1,0,0",
        "Titre\n\n,a,b,Total\nx,1,2,3\nz,4,1,5\nTotal,5,3,8\n\nSource : Insee",
        ",a,b\nx,1,2\nz,4,1\nw,5,3",
        "5,2\n3,4",
        ",k,a,b\n0,x,1.25,2\n1,z,4,1",
        "u,v,n\nx,p,1\nx,q,2\nz,p,3\nz,q,4\nz,,1",
        "u,v\n" + "x,p\nx,q\nz,p\nx,p\n" * 300,
    ],
)
def test_notes_are_given_in_french(text):
    result = refca.analyze(refca.read_table(io.StringIO(text)))
    remarks = re.findall(r"Remarque\..*", explain(result, "fr").markdown())
    assert len(remarks) == len([note for note in result.notes if "χ²" not in note]) > 0
    assert not re.search(
        r"\b(the|as|with|empty|rows?|line|from)\b(?<!-row)|\d,\d", "".join(remarks)
    )


def test_both_languages_have_the_same_phrases_and_fields():
    def fields(lang):
        text = files("refca.language").joinpath(f"{lang}.toml").read_text("utf-8")
        return {
            (section, key): set(re.findall("@[a-z_]+", str(phrase))) - {"@count"}
            for section, phrases in tomllib.loads(text).items()
            for key, phrase in phrases.items()
            if section != "notes"
        }

    assert fields("en") == fields("fr")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"brief": True, "questions": True}, "give questions=True or brief=True, not both"),
        ({"brief": True, "sections": "svd"}, "sections=… leaves no question on 'svd'"),
        ({"questions": True, "sections": "svd,test"}, "leaves no question on 'svd'"),
        ({"questions": True, "sections": "test,supplementary"}, "no question on 'supplementary'"),
    ],
)
def test_a_message_names_the_keywords(options, message):
    with pytest.raises(refca.InputError, match=message):
        explain(CLIENTS, **options)


def test_only_a_small_two_way_table_has_questions():
    for name in "subset", "survey", "abridged":
        with pytest.raises(refca.InputError, match="simple analysis of a table with up to 15 rows"):
            explain(analysed(name), questions=True)


def test_an_unknown_language_is_refused():
    with pytest.raises(refca.InputError, match="en, fr"):
        explain(CLIENTS, "de")
