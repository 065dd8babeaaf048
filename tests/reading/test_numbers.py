from fractions import Fraction

import pandas as pd
import pytest

import refca
from tests.reading.support import cells, pasted, read, refusal


def file(first, second="2", separator=";"):
    return f';a;b/x;"{first}";"{second}"/y;3;4'.replace(";", separator)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("0.1", "1/10"),
        ("0,1", "1/10"),
        ("0,123", "0.123"),
        ("1234,567", "1234.567"),
        *((f"1{space}234", "1234") for space in " \u00a0\u202f\u2009'"),
        ("1 234,567", "1234.567"),
        ("1,234.5", "1234.5"),
        ("1.234,5", "1234.5"),
        ("1,234,567", "1234567"),
        ("1.234.567", "1234567"),
        ("1,5E+03", "1500"),
        ("+12.", "12"),
        ("1e-400", "1e-400"),
        ("9007199254740993", "9007199254740993"),
        ("9007199254740993.0", "9007199254740993"),
        (str(2**63), str(2**63)),
        ("0.10000000000000001", "0.10000000000000001"),
    ],
)
@pytest.mark.parametrize("separator", ";,\t")
def test_numbers_are_exact(written, meant, separator):
    assert cells(read(file(written, separator=separator))) == [[Fraction(meant), 2], [3, 4]]


@pytest.mark.parametrize("separator", ";,\t|")
@pytest.mark.parametrize("written", ["1,234", "1.234"])
def test_three_digits_after_a_mark(written, separator):
    mark, other = written[1], ".,".replace(written[1], "")
    text = file(written, separator=separator)
    assert f"row 'x', column 'a': the entry '{written}' is ambiguous" in refusal(text)
    assert f"decimal='{other}' if it is 1234" in refusal(text)
    for decimal, meant in (mark, Fraction("1.234")), (other, 1234):
        assert cells(read(text, decimal=decimal))[0][0] == meant
        assert cells(read(file(written, f"2{decimal}5", separator)))[0][0] == meant


def test_labels_do_not_settle_the_mark():
    assert "ambiguous" in refusal(";0.5;1.5/x;1,234;2/y;3;4")


def test_decimal_commas_between_spaces():
    assert cells(read("1,5 2,5/3,5 4")) == [[1.5, 2.5], [3.5, 4]]


def test_percentages():
    assert cells(read(";a;b/x;25 %;75 %/y;12,5%;87,5%")) == [[0.25, 0.75], [0.125, 0.875]]


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ("-1", "negative"),
        ("−1,5", "negative"),
        ("1e999999999", "limit of 1000 digits"),
        ("1e-999999999", "limit of 1000 digits"),
        ("12 %", "percentage"),
        *((word, "not a number") for word in ["inf", "about 4", "1_000", "1 23", "1.2.3", "<5"]),
    ],
)
def test_bad_entries_are_named(written, fault):
    message = refusal(file(written))
    assert message.startswith("line 2, row 'x', column 'a'")
    assert fault in message


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (";a;b;d/x;7;2;-5/y;3;9;6/z;8;1;-7", {"drop_columns": ["d"]}),
        (";a;b;d/x;7;2;78 %/y;3;9;25 %/z;8;1;89 %", {"drop_columns": ["d"]}),
        (";a;b/x;7;2/y;3;9/z;8;1/d;-1;−4", {"drop_rows": ["d"]}),
        (";a;b/x;7;2/y;3;9/z;8;1/d;60%;40%", {"drop_rows": ["d"]}),
        (";a;b;n/x;700%;200%;41/y;300%;900%;17/z;800%;100%;66", {"drop_columns": ["n"]}),
    ],
)
def test_a_refusal_of_signs_says_what_to_drop(text, advice):
    assert pasted(refusal(text)) == advice
    assert cells(read(text, **advice)) == [[7, 2], [3, 9], [8, 1]]


def test_advice_to_drop_keeps_what_was_dropped_and_leaves_a_table():
    text = ";a;b;c;d/x;7;2;4;-5/y;3;9;4;-6"
    assert pasted(refusal(text, drop_columns="c")) == {"drop_columns": ["c", "d"]}
    assert "give" not in refusal(";a;b/x;-7;2/y;3;9")


def test_a_negative_column_of_a_frame_can_be_dropped():
    frame = pd.DataFrame({"a": [7, 3], "b": [2, 9], "d": [-5, 6.5]}, ["x", "y"])
    assert cells(refca.read_table(frame, drop_columns="d")) == [[7, 2], [3, 9]]


def test_two_decimal_marks():
    assert "'2.5' is not a number where the decimal mark" in refusal(file("1,5", "2.5"))
