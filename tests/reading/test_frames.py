"""A DataFrame gives the table of the file that it was read from."""

import io
from fractions import Fraction

import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
import xarray

import refca
from tests.reading.support import cells, contents, read, refusal

COUNTS = [[14, 2], [5, 20], [8, 9]]


def frame_of(text):
    return pd.read_csv(io.StringIO(text.replace("/", "\n")))


@pytest.mark.parametrize(
    "text",
    [
        "Year,x,y/2019,14,2/2020,5,20/2021,8,9",
        "Year,a,b,c,d,e,f/2019,14,2,1,1,4,7/2020,5,20,3,3,1,2/2021,8,9,0,6,6,1",
        "Year,x,y/2019,14,2/2020,5,20/Total,19,22",
        ",x,y/7,14,2/3,5,20/9,8,9",
        ",k,x,y/0,a,14,2/1,b,5,20/2,c,8,9",
        "k,x,y,/a,14,2,/b,5,20,/,,,/Source: us,,,",
        "Title,,/k,x,y/a,14,2/b,5,20",
        "k,x,y/a,1 400,2/b,5,20",
        "r,c,n/a,x,14/a,y,2/b,x,5/b,y,20",
        "r,c,Freq/1,1,14/1,2,2/2,1,5/2,2,20",
        "r,c/a,x/a,y/b,x/b,x/b,y/a,y",
        "r,c/a,1/a,2/b,1/b,/b,2/a,2",
    ],
)
def test_the_same_table(text):
    assert contents(refca.analyze(frame_of(text)).table) == contents(read(text))


@pytest.mark.parametrize(
    "text",
    [
        "Jahr,x,y/2019,14,2/2020,5,20/2021,8,9",
        "site,x,y/101,14,2/102,5,20/103,8,9",
        "Age,x,y/20,14,2/30,5,20/45,8,9",
        "cyl,x,y/4,14,2/6,5,20/8,8,9",
        "dept,left,right/59,14,2/13,5,20/67,8,9",
    ],
)
def test_the_same_question(text):
    frame = frame_of(text)
    with pytest.raises(refca.InputError) as caught:
        refca.analyze(frame)
    assert str(caught.value) == refusal(text)
    assert cells(refca.analyze(frame, row_labels=True).table) == COUNTS
    assert refca.analyze(frame, row_labels=False).table.shape == (3, 3)


def test_columns_of_counts_need_no_labels():
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [4, 9, 6]})
    assert cells(refca.analyze(frame).table) == [[1, 4], [2, 9], [3, 6]]


def test_a_categorical_of_integers_is_labels_even_after_a_filter():
    frame = pd.DataFrame(
        {"k": pd.Categorical([7, 1, 3, 5]), "x": [14, 0, 5, 8], "y": [2, 1, 20, 9]}
    )
    assert contents(refca.analyze(frame[frame.x > 0]).table) == (["7", "3", "5"], [*"xy"], COUNTS)


def test_entries_beside_a_column_of_labels_stay_as_they_are():
    frame = pd.DataFrame({"k": [*"ab"], "x": [Fraction(1, 3), 2], "y": [True, False]})
    assert cells(refca.analyze(frame).table) == [[Fraction(1, 3), 1], [2, 0]]


def test_a_column_of_text_can_be_dropped():
    frame = frame_of("Kod,k,x,y,note/1,a,14,2,ok/2,b,5,20,no/3,c,8,9,ok")
    assert cells(refca.analyze(frame, drop_columns=["Kod", "note"]).table) == COUNTS
    assert cells(refca.analyze(frame.set_index("k"), drop_columns=["Kod", "note"]).table) == COUNTS


def test_records_keep_the_order_and_the_names_of_their_variables():
    size = pd.Categorical([*"LSMSLM"], categories=["XS", *"SML"])
    frame = pd.DataFrame({"id": range(6), "size": size, "floor": [10, 9, 9, 2, 10, 2]})
    for table in (
        refca.read_table(frame, rows="size", columns="floor"),
        refca.analyze(frame, rows="size", columns="floor").table,
    ):
        assert contents(table) == ([*"SML"], ["2", "9", "10"], [[1, 1, 0], [1, 1, 0], [0, 0, 2]])
        assert (table.row_labels.name, table.column_labels.name) == ("size", "floor")


def test_the_frames_of_other_libraries():
    data = {"k": ["a", "b", "c", "Total"], "x": [14, 5, 8, 27], "y": [2, 20, 9, 31]}
    for other in polars.DataFrame(data), xarray.DataArray(pd.DataFrame(data).set_index("k")):
        assert contents(refca.analyze(other).table) == ([*"abc"], [*"xy"], COUNTS)


def test_a_list_of_rows_is_read_as_their_array():
    narrow = np.array([[0.1, 0.2], [0.3, 0.5]], dtype=np.float32)
    masked = np.ma.masked_array(narrow, mask=[[0, 0], [0, 1]])
    for data in narrow, list(narrow), list(map(pd.Series, narrow)), np.ma.masked_array(narrow):
        assert refca.analyze(data).total == Fraction(11, 10)
    for data in masked, list(masked):
        with pytest.raises(refca.InputError, match="missing"):
            refca.analyze(data)


def test_what_is_no_table_is_refused():
    with pytest.raises(refca.InputError):
        refca.analyze(xarray.DataArray(np.ones((2, 2, 2))))
    with pytest.raises(refca.InputError):
        refca.read_table(pd.Series([1, 2]))


def test_a_range_of_labels_that_are_not_text():
    frame = pd.DataFrame([*COUNTS, [1, 1], [2, 7]], index=pd.Index(range(2019, 2024), name="year"))
    result = refca.analyze(frame, supplementary_rows="2022..2023")
    assert list(result.supplementary_rows.labels) == [2022, 2023]


def in_each_container(frame):
    other = polars.DataFrame({name: polars.from_pandas(cells) for name, cells in frame.items()})
    arrow = pyarrow.table(frame)
    return frame, arrow, arrow.to_pandas(types_mapper=pd.ArrowDtype), other, other.lazy()


def test_float32_means_the_same_in_each_container():
    wide = pd.DataFrame(np.float32([[0.1, 0.3], [0.3, 0.9]]), columns=[*"ab"])
    long = pd.DataFrame({"r": [*"xxyy"], "c": [*"abab"], "n": wide.to_numpy().ravel()})
    for data in *in_each_container(wide), *in_each_container(long):
        result = refca.analyze(data)
        assert (result.rank, result.total) == (0, Fraction(8, 5))


def test_a_gap_rounds_no_count_in_any_container():
    frame = pd.DataFrame({"a": pd.array([2**53 + 1, None]), "b": [1, 2]})
    for data in in_each_container(frame):
        assert cells(refca.read_table(data, blank_as_zero=True)) == [[2**53 + 1, 1], [0, 2]]


def test_declared_categories_keep_their_order_in_each_container():
    order, met = ["low", "mid", "high"], ["high", "low", "mid"] * 2
    frame = pd.DataFrame({"r": pd.Categorical(met, order), "c": [*"aaabbb"]})
    enum = polars.DataFrame({"r": polars.Series(met, dtype=polars.Enum(order)), "c": [*"aaabbb"]})
    for data in *in_each_container(frame)[:3], enum:
        assert list(refca.read_table(data).row_labels) == order


def test_rows_are_named_by_the_index_of_the_frame():
    frame = frame_of("code,x,y/1,14,2/2,5,20/3,8,9/4,6,6")
    result = refca.analyze(frame, row_labels=True, supplementary_rows=frame.index[frame.x == 5])
    assert list(result.supplementary_rows.labels) == ["2"]
    twice = pd.concat([frame.set_index("code")] * 2)
    with pytest.raises(refca.InputError, match="2 rows are labelled 4"):
        refca.analyze(twice, supplementary_rows=[4])


def test_analyze_takes_a_path_and_its_options(tmp_path):
    (tmp_path / "t.csv").write_text("k:1:2\nx:14:2\ny:5:20\nz:8:9\n", encoding="utf-8")
    assert cells(refca.analyze(tmp_path / "t.csv", separator=":", header=True).table) == COUNTS
