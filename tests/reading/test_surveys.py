"""Surveys as people hold them: each gives the clean result, or a question whose answer does."""

import io
import json
import shlex
from fractions import Fraction

import numpy as np
import pandas as pd
import polars
import pyarrow
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refca import InputError, LimitError, analyze, analyze_multiple, read_table
from tests.reading.support import contents, pasted

DRAW = np.random.RandomState(0)
CLEAN = pd.DataFrame({name: DRAW.randint(1, 4, 40) for name in "ABC"})
WORDS = CLEAN.map("xabc".__getitem__)
NAMES = [f"p{k}" for k in range(40)]
TIMES = pd.date_range("2024-03-01", periods=40, freq="7h")
HEADER, *ROWS = WORDS.to_csv(index=False).splitlines()


def indicator_eigenvalue(frame, weights=None):
    """The first eigenvalue of a survey, from the definition."""
    table = pd.get_dummies(frame.astype(object), dummy_na=True).to_numpy(float)
    table = table[:, table.any(axis=0)] * np.reshape(1 if weights is None else weights, (-1, 1))
    scaled = table / np.sqrt(np.outer(table.sum(axis=1), table.sum(axis=0)))
    return pytest.approx(np.linalg.svd(scaled, compute_uv=False)[1] ** 2, rel=1e-12)


def first_eigenvalue(data, **options):
    return analyze_multiple(data, backend="float", **options).eigenvalues[1]


def as_file(frame, **options):
    return io.StringIO(frame.to_csv(index=False, **options))


def text_of(*lines):
    return "\n".join(lines) + "\n"


def csv(frame):
    return frame.to_csv(index=False)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.astype(float),
        CLEAN.astype(str),
        CLEAN.astype("category"),
        CLEAN.astype(pd.CategoricalDtype([1, 2, 3, 9])),
        CLEAN.astype("int64[pyarrow]"),
        polars.DataFrame(CLEAN.to_dict("list")).lazy(),
        pyarrow.table(CLEAN),
        as_file(CLEAN.astype(float), sep=";", decimal=","),
        io.StringIO("Our survey\n\n" + CLEAN.to_csv() + ",,,\n\n"),
        pd.read_csv(io.StringIO("Our survey,,\n" + csv(CLEAN) + ",,\n")),
    ],
)
def test_answers_are_categories_whatever_holds_them(data):
    assert analyze_multiple(data).columns.principal.equals(
        analyze_multiple(CLEAN).columns.principal
    )


COUNTED = WORDS.groupby([*"ABC"]).size()
DOUBTFUL = {
    "second header": text_of(HEADER, "Which one?,How big?,Why?", *ROWS),
    "two more headers": text_of(HEADER, 'Which?,"How\nbig?",Why?', "q1,q2,q3", *ROWS),
    "footer": text_of(HEADER, *ROWS, "Source: ourselves,,"),
    "short footer": text_of(HEADER, *ROWS, "", "Source: ourselves"),
    "long footer": text_of(HEADER, *ROWS, "Source: you, me, them, us, and others"),
    "note within": text_of(HEADER, *ROWS[:9], "Second wave,,", *ROWS[9:]),
    "totals": text_of(HEADER, *ROWS, "Total,40,40"),
    "tally": text_of(HEADER, *ROWS, ",,", "13,13,12", "13,13,14", "14,14,14"),
    "three files in one": text_of(HEADER, *ROWS[:9], HEADER, *ROWS[9:25], HEADER, *ROWS[25:]),
    "two exports with their second headers": text_of(
        HEADER, "Which?,How?,Why?", *ROWS[:15], HEADER, "Which?,How?,Why?", *ROWS[15:]
    ),
    "two equal footers": text_of(HEADER, *ROWS, "40,40,40", "40,40,40"),
    "wide title": text_of("Survey, 2020", HEADER, *ROWS),
    "title as wide as the table": text_of("Survey,spring,2020", "", HEADER, *ROWS),
    "no header": text_of(*ROWS),
    "footer among names": csv(WORDS.set_axis(NAMES).reset_index(names="Who"))
    + "From us in 2020,,,\n",
    "nameless column": text_of("A,B,", *ROWS),
    "nameless empty column": text_of("A,B,C,", ROWS[0] + ",NaN", *(row + "," for row in ROWS[1:])),
    "serial number": csv(WORDS.set_axis(range(1, 41)).reset_index(names="Number")),
    "shuffled serial number": csv(WORDS.assign(order=DRAW.permutation(40))),
    "age with gaps": csv(WORDS.assign(age=[None, *DRAW.randint(18, 80, 39)])),
    "age with a word": csv(WORDS.assign(age=["?", *range(20, 59)])),
    "height": csv(WORDS.assign(height=DRAW.normal(1.7, 0.1, 40).round(1))),
    "time": csv(WORDS.set_axis(TIMES).reset_index(names="Timestamp")),
    "date of the wave": csv(WORDS.assign(wave=["01/03/2024", "01/04/2024"] * 20)),
    "free text": csv(WORDS.assign(remark=NAMES)),
    "rare remarks": csv(WORDS.assign(remark=["fine", "too long", "why?", *[None] * 37])),
    "two remarks of one name": text_of(
        "A,B,C,Other,Other",
        *(f"{row},{name},{name}" for row, name in zip(ROWS, NAMES, strict=True)),
    ),
    "names that repeat": csv(WORDS.assign(id=NAMES[:20] * 2)),
    "everything at once": text_of(
        "sent,A,B,C,lang,seen,",
        "Date sent,Which?,How big?,Why?,Language,Seen,Spare",
        *(f"{time},{row},en,," for time, row in zip(TIMES, ROWS, strict=True)),
        "Exported today,,,,,,",
    ),
}


@pytest.mark.parametrize("name", DOUBTFUL)
def test_the_flags_that_end_the_message_give_the_clean_result(refca, tmp_path, name):
    (tmp_path / "survey.csv").write_text(DOUBTFUL[name], encoding="utf-8")
    command = "analyze", tmp_path / "survey.csv", "--multiple", "--format", "json", "--axes", 1
    status, _, message = refca(*command)
    assert (status, message.count("\n")) == (2, 1)
    status, out, message = refca(*command, *shlex.split(message.rpartition(" give ")[2]))
    assert status == 0, message
    assert float(json.loads(out)["eigenvalues"][0]) == indicator_eigenvalue(WORDS)


@pytest.mark.parametrize("name", DOUBTFUL)
@pytest.mark.parametrize("read", [io.StringIO, lambda text: pd.read_csv(io.StringIO(text))])
def test_so_do_the_keywords_for_a_file_and_for_its_frame(name, read):
    text = DOUBTFUL[name]
    if name in ("long footer", "wide title") and read is not io.StringIO:  # pandas needs even lines
        text = "".join(line + "," * (4 - line.count(",")) + "\n" for line in text.splitlines())
    with pytest.raises(InputError) as caught:
        analyze_multiple(read(text))
    assert "--" not in str(caught.value)
    assert first_eigenvalue(read(text), **pasted(caught.value)) == indicator_eigenvalue(WORDS)


@pytest.mark.parametrize(
    "frame",
    [
        COUNTED.reset_index(),
        COUNTED.reset_index(name="size"),
        COUNTED.reset_index(name="n"),
        COUNTED.mul(17).reset_index(name="people"),
        polars.DataFrame(WORDS.to_dict("list")).group_by([*"ABC"]).len(),
    ],
)
@pytest.mark.parametrize("named", [{}, {"variables": [*"ABC"]}])
def test_counts_are_asked_about(frame, named):
    with pytest.raises(InputError, match="may hold counts") as caught:
        analyze_multiple(frame, **named)
    assert first_eigenvalue(frame, **named, **pasted(caught.value)) == indicator_eigenvalue(WORDS)


def test_only_freq_gives_weights_by_its_name():
    assert first_eigenvalue(COUNTED.reset_index(name="Freq")) == indicator_eigenvalue(WORDS)
    item = CLEAN.rename(columns={"C": "N"})
    with pytest.raises(InputError, match="weights='N'") as caught:
        analyze_multiple(item)
    assert first_eigenvalue(item, **pasted(caught.value)) == indicator_eigenvalue(CLEAN)


def test_a_line_of_totals_among_counts_is_asked_about():
    text = "A,B,Freq\na,x,3\nb,y,2\na,y,4\nb,x,1\nTotal,x,4\nTotal,y,6\n"
    with pytest.raises(InputError, match=r"drop_lines=\[6, 7\]$"):
        analyze_multiple(io.StringIO(text))


@pytest.mark.parametrize("weights", [lambda w: w, lambda w: w / 2, np.array, list])
def test_a_column_that_is_passed_as_the_weights_is_no_variable(weights):
    frame = WORDS.assign(w=DRAW.randint(1, 4, 40))
    assert first_eigenvalue(frame, weights=weights(frame.w)) == indicator_eigenvalue(WORDS, frame.w)


@pytest.mark.parametrize("slip", ["A", "a.", "ａ"])
def test_a_lone_slip_of_spelling_is_asked_about(slip):
    frame = WORDS.assign(B=[slip, *WORDS.B[1:]])
    with pytest.raises(InputError, match="may be a slip for 'a'") as caught:
        analyze_multiple(frame)
    assert first_eigenvalue(frame, **pasted(caught.value)) == indicator_eigenvalue(frame)


def test_what_the_user_names_is_never_questioned():
    frame = CLEAN.assign(age=DRAW.randint(18, 80, 40), when=TIMES, same=1)
    assert first_eigenvalue(frame, variables="A..same") == indicator_eigenvalue(frame)
    odd = pd.concat([WORDS, pd.DataFrame({"A": ["u"], "B": ["v"], "C": ["w"]}, index=[40])])
    assert first_eigenvalue(odd, keep_lines=True) == pytest.approx(1)
    assert first_eigenvalue(odd, supplementary_rows=40) == indicator_eigenvalue(WORDS)


@pytest.mark.parametrize("kind", ["an indicator table", "a Burt table"])
def test_a_table_that_was_made_of_a_survey_is_sent_to_simple_analysis(kind):
    table = pd.get_dummies(WORDS, dtype=int)
    table, power = (table, 1) if "indicator" in kind else (table.T @ table, 2)
    with pytest.raises(InputError, match=f"{kind}.*call analyze") as caught:
        analyze_multiple(table)
    found = analyze(table, backend="float", **pasted(caught.value)).eigenvalues[1]
    assert found ** (1 / power) == indicator_eigenvalue(WORDS)


def test_weights_with_the_name_of_a_column_of_words_leave_it_a_variable():
    assert first_eigenvalue(WORDS, weights=CLEAN.A) == indicator_eigenvalue(WORDS, CLEAN.A)


def test_the_likeliest_weights_are_suggested_wherever_they_stand():
    frame = WORDS.assign(weight=np.linspace(0.5, 2, 40), N=CLEAN.A.to_numpy()[::-1])
    with pytest.raises(InputError, match=r"weights='weight'$"):
        analyze_multiple(frame)


@pytest.mark.parametrize("given", [[], ["."]])
def test_one_answer_settles_every_word_among_numbers(given):
    frame = WORDS.assign(age=["?", ".", "refused", *range(20, 57)])
    with pytest.raises(InputError) as caught:
        analyze_multiple(frame, supplementary_numbers="age", missing_codes=given)
    found = first_eigenvalue(frame, supplementary_numbers="age", **pasted(caught.value))
    assert found == indicator_eigenvalue(WORDS)


def test_the_weights_of_records_are_named():
    with pytest.raises(InputError, match="the name or the number of a column"):
        analyze(WORDS, rows="A", columns="B", weights=CLEAN.C)


def test_so_is_a_table_of_counts():
    with pytest.raises(InputError, match="two-way table"):
        analyze_multiple(io.StringIO("x,a,b,c\nr,10,2,33\ns,4,51,6\nt,7,8,19\n"))
    with pytest.raises(InputError, match="two-way table"):
        analyze_multiple("examples/clients.csv")


@settings(max_examples=3 * settings().max_examples)
@given(st.integers(12, 200), st.lists(st.integers(2, 6), min_size=2, max_size=8), st.randoms())
def test_a_plain_survey_is_read_with_no_question(size, categories, dice):
    """In a plain survey, each answer is given at least twice, and no two questions are alike."""
    draw, columns = np.random.default_rng(dice.getrandbits(32)), {}
    for q, count in enumerate(categories):
        codes = draw.permutation(
            [*range(count), *range(count), *draw.integers(count, size=size - 2 * count)]
        )
        words = np.array(["yes", "no", "maybe", "-", "don't know", "N/A"])
        columns[f"Q{q}"] = [codes + 1, words[codes]][draw.integers(2)]
    frame = pd.DataFrame(columns)
    for data in frame, as_file(frame):
        assert first_eigenvalue(data) == indicator_eigenvalue(frame)


def test_a_survey_with_rare_answers_is_seldom_asked_about(draws):
    draw, asked = np.random.default_rng(0), 0
    for _ in range(3 * draws):
        shape = draw.integers(12, 30), draw.integers(2, 7)
        frame = pd.DataFrame(draw.integers(1, draw.integers(3, 7), size=shape)).add_prefix("Q")
        try:
            analyze_multiple(frame, backend="float")
        except InputError:
            asked += 1
    assert asked < 3 * draws / 100


@pytest.mark.parametrize(
    "answers",
    [
        ["-", "--", "---"],
        ["Na", "N/A", "null"],
        ["250", "250.0", "250.00"],
        ["1;2;3", "2;3;1", "3;2;1"],
    ],
)
@pytest.mark.parametrize("read", [as_file, lambda frame: frame, lambda f: f.astype("category")])
def test_answers_are_taken_as_typed(answers, read):
    frame = WORDS.assign(B=[answers[k - 1] for k in CLEAN.B])
    result = analyze_multiple(read(frame), backend="float")
    assert {f"B={answer}" for answer in answers} < set(result.columns.labels)
    assert result.eigenvalues[1] == indicator_eigenvalue(WORDS)


@pytest.mark.parametrize("read", [as_file, lambda frame: frame, lambda f: f.astype("category")])
def test_the_spellings_of_no_answer_are_one_category(read):
    frame = pd.DataFrame({"A": ["a", "a", "", "NA", "NaN", None, "-1"], "B": list("xyxyxyx")})
    totals = analyze_multiple(read(frame), missing_codes=[-1]).columns.totals
    assert totals.to_dict() == {"A=a": 2, "A=NA": 5, "B=x": 4, "B=y": 3}


def test_a_line_that_is_left_out_has_a_note_and_renumbers_no_one():
    text = 'A,B,remark\na,p,"two\nlines"\na,q,\n,,\nb,q,\n,,late\nb,p,\nb,q,\n'
    result = analyze_multiple(io.StringIO(text), drop_columns="remark", drop_lines=8)
    assert list(result.rows.labels) == [1, 2, 4, 5, 7]
    assert result.notes[:2] == ("Left out line 8.", "Skipped line 5, which has no value.")


def test_a_frame_keeps_someone_who_answered_nothing_among_others_with_gaps():
    frame = WORDS.mask(DRAW.rand(40, 3) < 0.2)
    frame.iloc[5], frame.iloc[-1] = None, "a"
    assert first_eigenvalue(frame) == indicator_eigenvalue(frame)


@pytest.mark.parametrize("read", [lambda frame: frame, as_file])
@pytest.mark.parametrize(
    ("name", "place", "options"),
    [("Who", 0, {}), ("respondent_id", 2, {}), ("Who", 3, {"label_column": "Who"})],
)
def test_a_column_of_identifiers_names_the_individuals(read, name, place, options):
    frame = CLEAN.copy()
    frame.insert(place, name, NAMES)
    result = analyze_multiple(read(frame), backend="float", supplementary_rows="p0", **options)
    assert list(result.rows.labels) == NAMES[1:]
    assert result.eigenvalues[1] == indicator_eigenvalue(CLEAN[1:])


def test_labels_refer_to_the_index_of_a_frame():
    frame, is_apart = WORDS.assign(ID=range(1, 41)), (CLEAN.A + CLEAN.B == 6).to_numpy()
    found = first_eigenvalue(frame, supplementary_rows=frame.index[is_apart])
    assert found == indicator_eigenvalue(WORDS[~is_apart])
    with pytest.raises(InputError, match="2 individuals are labelled 0"):
        analyze_multiple(pd.concat([WORDS, WORDS[:3]]), supplementary_rows=range(3))


@pytest.mark.parametrize(
    ("weights", "total"),
    [
        ([2**53 + 1, 0.5, 1], 2**53 + Fraction(5, 2)),
        ([Fraction(1, 3), 0.5, 1], Fraction(11, 6)),
        (np.float32([0.1, 0.2, 0.3]), Fraction(3, 5)),
        (polars.Series([0.1, 0.2, 0.3], dtype=polars.Float32), Fraction(3, 5)),
        (pd.Series([0.1, 0.2, 0.3], dtype="float32[pyarrow]"), Fraction(3, 5)),
    ],
)
def test_weights_are_exact(weights, total):
    frame = {"A": list("aab"), "B": list("pqq")}
    assert analyze_multiple(frame, weights=weights).total == 2 * total


def test_numbers_are_read_exactly_with_their_signs():
    text = f"A;B;x;y\na;p;-1,5;{-(2**63)}\na;q;2;0\nb;q;0,25;0\n"
    frame = {"A": list("aab"), "B": list("pqq"), "x": [-6, 8, 1], "y": [-1, 0, 0]}
    first, second = (
        analyze_multiple(data, supplementary_numbers="x..y").as_float().supplementary_numbers
        for data in (io.StringIO(text), frame)
    )
    assert first.correlations.equals(second.correlations)


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (WORDS.assign(D=pd.to_timedelta(CLEAN.A, "h")), {}),
        (WORDS.assign(D=pd.to_timedelta(CLEAN.A, "h")), {"weights": "D"}),
        (WORDS.assign(D=[[1]] * 40), {}),
        (WORDS, {"variables": [[1]]}),
        (WORDS, {"drop_lines": "3..2"}),
        (WORDS, {"drop_lines": 42}),
        (CLEAN, {"drop_lines": "2..41"}),
        (WORDS.A, {}),
        (WORDS, {"variables": "A..C", "label_column": "A", "weights": "A"}),
        (io.BytesIO(b"$FL2 cut short"), {}),
    ],
)
def test_bad_input_is_an_input_error(frame, options):
    with pytest.raises(InputError, match=r"\A.*\Z"):  # on one line
        analyze_multiple(frame, **options)


def test_the_limit_on_categories_names_its_columns():
    frame = {"A": [0, 1] * 3000, "day": range(6000)}
    with pytest.raises(LimitError, match="6,000 in 'day'"):
        analyze_multiple(frame, ["A", "day"])


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_spss_and_stata_files_keep_their_labels_order_and_missing_values(tmp_path, suffix):
    path, is_refused = tmp_path / f"survey.{suffix}", np.arange(40) % 9 == 0
    frame = CLEAN.assign(age=DRAW.randint(18, 80, 40)).astype(object)
    frame.loc[is_refused, "B"] = 9 if suffix == "sav" else "a"
    labels = {
        "A": {1: "low", 2: "mid", 3: "high"},
        "B": {1: "never", 3: "often"},
        "age": {18: "young"},
    }
    if suffix == "sav":
        pyreadstat.write_sav(
            frame.astype(float), path, variable_value_labels=labels, missing_ranges={"B": [9]}
        )
    else:
        pyreadstat.write_dta(
            frame, path, variable_value_labels=labels, missing_user_values={"B": ["a"]}
        )
    with pytest.raises(InputError, match=r"supplementary_numbers=\['age'\]$") as caught:
        analyze_multiple(path)
    result = analyze_multiple(path, backend="float", **pasted(caught.value))
    assert " ".join(result.columns.labels[:7]) == "A=low A=mid A=high B=never B=2 B=often B=NA"
    assert result.eigenvalues[1] == indicator_eigenvalue(CLEAN.assign(B=CLEAN.B.mask(is_refused)))
    assert result.rows.labels[0] == 1
    counts = pd.crosstab(CLEAN.A, CLEAN.C).to_numpy().tolist()
    crossed = contents(read_table(path, rows="A", columns="C"))
    assert crossed == (["low", "mid", "high"], ["1", "2", "3"], counts)


@pytest.mark.parametrize("frame", [CLEAN, WORDS, WORDS.add(["1", "2", "3"])])
def test_a_survey_given_to_simple_analysis_is_told_of_multiple(refca, tmp_path, frame):
    frame.to_csv(tmp_path / "survey.csv", index=False)
    assert "--multiple" in "".join(refca("analyze", tmp_path / "survey.csv")[1:])
    try:
        said = " ".join(analyze(frame).notes)
    except InputError as error:
        said = str(error)
    assert "analyze_multiple" in said


@pytest.mark.parametrize(
    ("text", "individuals", "total"),
    [
        ("A;B;Freq\na;x;1 300\nb;y;200\na;y;400\nb;x;100\n", 4, 4000),
        (text_of("2019,2020,2021", *ROWS), 40, 120),
        ("A,B\na,x\nb,y\na,y\nb,x\nc,\n", 5, 10),
        ("id,A,B\nr1,a,x\nr2,b,y\nr3,a,y\nr4,,\nr5,b,x\nr6,a,x\nr7,,\n", 7, 14),
        (WORDS.to_csv(index_label=False), 40, 120),
        (WORDS.to_csv(), 40, 120),
    ],
)
def test_every_individual_is_read_and_nothing_else(text, individuals, total):
    result = analyze_multiple(io.StringIO(text))
    assert (len(result.rows), result.total) == (individuals, total)
