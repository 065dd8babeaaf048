"""Surveys as people hold them: each gives the clean result, or a question."""

import io

import numpy as np
import pandas as pd
import pytest

from refca import InputError, analyze, analyze_multiple, read_table

DRAW = np.random.RandomState(0)
CLEAN = pd.DataFrame({name: DRAW.randint(1, 4, 40) for name in "ABC"})
NAMES = [f"p{k}" for k in range(40)]
RIGHT = analyze_multiple(CLEAN).columns.principal


def as_file(frame, **options):
    return io.StringIO(frame.to_csv(index=False, **options))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.astype(float),
        CLEAN.astype(str),
        CLEAN.astype("category"),
        CLEAN.astype(pd.CategoricalDtype([1, 2, 3, 9])),
        CLEAN.astype(object).mask(
            CLEAN.index.to_series() < 9, CLEAN.astype(float).astype(str), axis=0
        ),
        as_file(CLEAN.astype(float), sep=";", decimal=","),
        io.StringIO("Our survey\n\n" + CLEAN.to_csv() + "\nSource: ourselves\n"),
    ],
)
def test_answers_are_categories_whatever_their_type(data):
    assert analyze_multiple(data).columns.principal.equals(RIGHT)


@pytest.mark.parametrize("read", [lambda frame: frame, as_file])
@pytest.mark.parametrize(("name", "place"), [("Who", 0), ("respondent_id", 2)])
def test_a_column_of_identifiers_names_the_individuals(read, name, place):
    frame = CLEAN.copy()
    frame.insert(place, name, NAMES)
    result = analyze_multiple(read(frame))
    assert (list(result.rows.labels), result.columns.principal.equals(RIGHT)) == (NAMES, True)


@pytest.mark.parametrize("read", [lambda frame: frame, as_file])
@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (CLEAN.assign(age=DRAW.randint(18, 80, 40)), "--supplementary-number age"),
        (CLEAN.assign(height=DRAW.normal(1.7, 0.1, 40).round(1)), "measurement"),
        (CLEAN.assign(weight=DRAW.randint(1, 4, 40)), "--weights weight"),
        (CLEAN.assign(remark=NAMES), "--drop-column remark"),
        (read_table("examples/clients.csv").to_frame().astype(int).reset_index(), "two-way table"),
    ],
)
def test_what_may_be_no_variable_is_asked_about(read, frame, words):
    with pytest.raises(InputError, match=words):
        analyze_multiple(read(frame))


def test_a_chosen_column_is_not_asked_about():
    frame = CLEAN.assign(age=DRAW.randint(18, 80, 40))
    assert len(analyze_multiple(frame, ["A", "age"], backend="float").columns) > 20


def test_a_dash_is_an_answer_only_among_other_signs():
    text = "A,B\n+,x\n-,-\n+,y\nNA,x\n-,y\n,x\n"
    labels = analyze_multiple(io.StringIO(text)).columns.labels
    assert list(labels) == ["A=+", "A=-", "A=NA", "B=x", "B=y", "B=NA"]


def test_weights_and_numbers_are_read_exactly_with_their_signs():
    text = "A;B;w;x\na;p;0,1;-1,5\na;q;0,2;2\nb;q;0,3;0,25\n"
    frame = {"A": list("aab"), "B": list("pqq"), "w": [1, 2, 3], "x": [-6, 8, 1]}
    first, second = (
        analyze_multiple(data, weights="w", supplementary_numbers="x").as_float()
        for data in (io.StringIO(text), frame)
    )
    assert first.supplementary_numbers.correlations.equals(
        second.supplementary_numbers.correlations
    )


@pytest.mark.parametrize(
    "frame",
    [CLEAN, CLEAN.map("xabc".__getitem__), CLEAN.map("xabc".__getitem__).add(["1", "2", "3"])],
)
def test_a_survey_given_to_simple_analysis_is_told_of_multiple(refca, tmp_path, frame):
    frame.to_csv(tmp_path / "survey.csv", index=False)
    assert "--multiple" in "".join(refca("analyze", tmp_path / "survey.csv")[1:])
    try:
        said = " ".join(analyze(frame).notes)
    except InputError as error:
        said = str(error)
    assert "analyze_multiple" in said


WORDS = CLEAN.map("xabc".__getitem__)
LINES = WORDS.to_csv(index=False)


@pytest.mark.parametrize("gap", ["", "N/A"])
@pytest.mark.parametrize("kind", [object, "category"])
def test_nulls_and_words_for_no_answer_are_one_category(gap, kind):
    frame = pd.DataFrame({"A": ["a", "b", gap, None], "B": list("xyxy")}).astype(kind)
    assert list(analyze_multiple(frame).columns.totals) == [1, 1, 2, 2, 2]


@pytest.mark.parametrize(
    ("text", "individuals", "total"),
    [
        ("A;B;Freq\na;x;1 300\nb;y;200\na;y;400\nb;x;100\n", 4, 4000),
        (LINES.replace("A,B,C", "2019,2020,2021"), 40, 120),
        ("Survey, 2020\n" + LINES + "Source: ourselves,,\n", 40, 120),
        ("A,B\na,x\nb,y\na,y\nb,x\nc,\n", 5, 10),
        ("id,A,B\nr1,a,x\nr2,b,y\nr3,a,y\nr4,,\n", 4, 8),
        (WORDS.to_csv(index_label=False), 40, 120),
        (WORDS.to_csv(), 40, 120),
    ],
)
def test_every_individual_is_read_and_nothing_else(text, individuals, total):
    result = analyze_multiple(io.StringIO(text))
    assert (len(result.rows), result.total) == (individuals, total)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LINES + LINES, "repeats the header"),
        (LINES.upper(), "--header or --no-header"),
        (LINES.partition("\n")[2], "--header or --no-header"),
        ("Size,Coat,Temper\n" + LINES, "second line of names"),
        ("A,B,n\na,x,3\nb,y,2\na,y,4\nb,x,1\nTotal,,10\n", "--drop-row 5"),
        ("A,B,n\na,x,3\nb,y,?\na,y,4\nb,x,1\n", "is no number"),
        (CLEAN.assign(age=["?", *range(20, 59)]).to_csv(index=False), "measurement"),
        (CLEAN.assign(id=NAMES[:20] * 2).to_csv(index=False), "could name the individuals"),
    ],
)
def test_a_doubtful_file_is_asked_about(text, words):
    with pytest.raises(InputError, match=words):
        analyze_multiple(io.StringIO(text))
