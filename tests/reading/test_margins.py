"""Totals, and the blank cells that they may confirm."""

import numpy as np
import pandas as pd
import pytest

import refca
from refca.errors import ON_COMMAND_LINE
from tests.reading.support import advised, cells, read, refusal

COUNTS = [[5, 2], [3, 4]]
BOTH = ",a,b,{1}/x,5,2,7/y,3,4,7/{0},8,6,14"


@pytest.mark.parametrize(
    "name", ["Total", "TOTAUX", "All", "Sum", "Grand Total", "Ensemble", "Somme", "row_sum", ""]
)
def test_a_named_total_is_dropped(name):
    for text, side in (
        (f",a,b/x,5,2/y,3,4/{name},8,6", "row"),
        (f",a,b,{name}/x,5,2,7/y,3,4,7", "column"),
    ):
        if name or side == "row":
            table = read(text)
            assert cells(table) == COUNTS
            assert table.notes == (f"Dropped {side} {name!r} as a total.",)


@pytest.mark.parametrize(
    "text",
    [
        BOTH.format("Toral", "France"),
        BOTH.format("Total", "France"),
        "5,2,7/3,4,7/8,6,14",
        ",Total,a,b/Total,14,8,6/x,7,5,2/y,7,3,4",
        ",a,b,Total/France,8,6,14/x,5,2,7/y,3,4,7",
        ",France,a,b/x,7,5,2/y,7,3,4/Total,14,8,6",
        ",a,b,Total/x,5,2,8/y,3,4,6/Total,9,7,15",  # each rounded on its own
    ],
)
def test_a_pair_is_dropped(text):
    assert cells(read(text)) == COUNTS
    assert read(text, keep_margins=True).shape == (3, 3)


def test_the_note_says_where_a_total_is_wrong():
    table = read(",a,b,Total/x,5,2,7/y,3,4,9/z,1,1,2")
    assert table.notes == ("Dropped column 'Total' as a total, though it does not add up for 'y'.",)


@pytest.mark.parametrize(
    "lines",
    [
        "x,33.3,33.3,33.3,100/y,16.7,16.7,66.7,100",
        "x,33,33,33,100/y,17,17,67,100",
        "x,0.3,0.3,0.3,1/y,0.2,0.2,0.7,1",
        f"x,{2**62},{2**62},1,{2**63 + 1}/y,1e400,1e400,1e400,3e400",
    ],
)
def test_totals_add_up_to_rounding(lines):
    assert read(",a,b,c,Total/" + lines).shape == (2, 3)


@pytest.mark.parametrize(
    ("last", "note"),
    [
        ("All,8,1", "Kept row 'All' as data, for it is not the sum"),
        ("Many,8,6", "Kept row 'Many' as data, though it is the sum"),
        ("Not at all,8,6", "Kept row 'Not at all' as data, though it is the sum"),
    ],
)
def test_a_name_or_a_sum_alone_is_data(last, note):
    table = read(",a,b/None,5,2/Some,3,4/" + last)
    assert table.shape == (3, 2)
    assert table.notes[0].startswith(note)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (",a,b,c/France,30,31,41/x,20,5,9/y,4,18,7/z,6,8,25", "row 'France' is the sum"),
        (",a,b,c/x,20,5,9/y,4,18,7/z,6,8,25/y or z,10,26,32", "'y or z' is the sum of 'y', 'z'"),
        (",a,b/No ban,12,9/Partial ban,8,21/Total ban,21,29", "'Total ban' is nearly the sum"),
        (",a,b/x,12,9/y,8,21/Total,90,80", "'Total' is named like a total"),
        (",a,b/x,1200,900/Suomi,2001,2999/y,800,2100", "'Suomi' is nearly the sum"),
        (",a,b,c/x,1200,900,700/y,800,2100,500/EU,2000,3000,1900", "'EU' is nearly the sum"),
        (",None,Some,All/None,5,2,8/Some,3,4,6/All,9,7,15", "column 'All' is nearly"),
    ],
)
def test_mixed_evidence_is_a_question_with_two_answers(text, named):
    message = refusal(text)
    assert named in message
    lines = text.count("/")
    assert len(cells(read(text, **advised(message)))) == lines - 1
    assert len(cells(read(text, **advised(message, 1)))) == lines


def test_keeping_one_sum_does_not_keep_the_total_of_the_other_side():
    text = ",a,b,Total/x,20,5,25/y,4,18,22/z,24,23,47/w,6,8,14"
    assert cells(read(text, **advised(refusal(text), 1))) == [[20, 5], [4, 18], [24, 23], [6, 8]]


@pytest.mark.parametrize("position", range(5))
def test_a_total_is_found_wherever_it_stands(position):
    lines = ["Texas,30,5", "Utah,4,22", "Vermont,8,8", "Virginia,12,3"]
    lines.insert(position, "Total,54,38")
    assert cells(read("/".join([",a,b", *lines]))) == [[30, 5], [4, 22], [8, 8], [12, 3]]


def test_totals_rounded_to_hundreds():
    text = ",a,b,c/x,12300,45600,7800/y,9100,23400,56700/Ensemble,21500,68900,64500"
    assert read(text).shape == (2, 3)


def test_every_sum_of_a_short_side_is_named_at_once():
    counts = np.random.default_rng(0).integers(100, 999, size=(5, 4))  # women and men, twice
    sums = counts @ [[1, 0, 1, 0, 1], [0, 1, 1, 0, 1], [1, 0, 0, 1, 1], [0, 1, 0, 1, 1]]
    names = ["AF", "AM", "BF", "BM", "F", "M", "A", "B", "Both"]
    text = pd.DataFrame(np.hstack([counts, sums]), [*"vwxyz"], names).to_csv().encode()
    assert cells(read(text, **advised(refusal(text)))) == counts.tolist()


def test_a_group_of_one_row_has_a_subtotal_too():
    text = ",a,b/x,50,72/y,45,31/North,95,103/z,66,90/South,66,90/Total,161,193"
    assert cells(read(text, **advised(refusal(text)))) == [[50, 72], [45, 31], [66, 90]]


def test_no_advice_drops_a_namesake_of_a_sum():
    message = refusal(",a,b/Paris,50,72/Melun,45,31/Paris,95,103/Lyon,66,90")
    assert "drop_rows=…, once no other row shares a label with 'Paris'" in message
    assert "['Paris']" not in message


def test_the_parts_of_a_row_may_be_supplementary():
    text = ",a,b/x,50,72/y,45,31/x or y,95,103/z,66,90"
    assert read(text, supplementary_rows="x..y").shape == (4, 2)


@pytest.mark.parametrize(
    ("text", "extra"),
    [
        (",code,a,b,Total/x,11,5,2,7/y,24,3,4,7", "code"),
        (",a,%,b,%,Total/x,5,71,2,29,7/y,3,43,4,57,7", "%"),
    ],
)
def test_codes_and_shares_beside_a_total_must_be_named(text, extra):
    assert advised(refusal(text)) == {"drop_columns": [extra]}
    assert cells(read(text, drop_columns=extra)) == COUNTS


def test_empty_columns_are_no_evidence():
    assert read(",a,b,c,d,e/x,0,0,0,5,2/y,0,0,0,3,4/All,0,0,0,1,1").shape == (3, 5)


@pytest.mark.parametrize("total", ["Total,9,7", "Total,8,6"])
def test_a_total_may_or_may_not_cover_rows_set_apart(total):
    text = ",a,b/x,5,2/y,3,4/z,1,1/" + total
    assert cells(read(text, drop_rows="z")) == COUNTS
    assert cells(read(text, supplementary_rows="z")) == [*COUNTS, [1, 1]]


def test_a_supplementary_total_stays():
    table = read(BOTH.format("Toral", "France"), supplementary_rows=["Toral"])
    assert cells(table) == [*COUNTS, [8, 6]]


@pytest.mark.parametrize(
    ("text", "extra"),
    [
        (",a,b/x,5,2/y,3,4/Total,8,6/%,57,43", ["%"]),
        (",a,b/x,5,2/North,5,2/y,3,4/South,3,4/Total,8,6", ["North", "South"]),
        (",a,b/x,5,2/y,3,4/Sum,8,6/Total,16,12", ["Sum", "Total"]),
    ],
)
def test_subtotals_must_be_named(text, extra):
    assert "drop_rows=[" in refusal(text)
    assert cells(read(text, drop_rows=extra)) == COUNTS


def test_totals_confirm_the_blanks_of_a_pivot_table():
    table = read(
        "Count of id,Column Labels,,,/Row Labels,a,b,c,Grand Total/x,5,,,5/y,,4,1,5/z,2,,-,2"
        "/Grand Total,7,4,1,12"
    )
    assert cells(table) == [[5, 0, 0], [0, 4, 1], [2, 0, 0]]
    assert "Read 5 blank cells as 0, as the totals confirm." in table.notes


def test_a_blank_total_needs_the_grand_total():
    text = "Row Labels,a,b,(blank),Grand Total/x,5,2,,7/(blank),,,,/y,3,4,,7"
    assert cells(refca.analyze(read(text + "/Grand Total,8,6,,14")).table) == COUNTS
    assert "blank_as_zero=True" in refusal(text)


@pytest.mark.parametrize("blank", ["", "NA", "-"])
@pytest.mark.parametrize(
    "text",
    [",a,b/x,{},2/y,3,4", ",a,b,c/x,{},2,1/y,300,4,1/Total,301,6,2", ",a,b/x,{},2/y,3,4/z,3,6"],
)
def test_other_blanks_are_ambiguous(text, blank):
    message = refusal(text.format(blank))
    assert "row 'x', column 'a'" in message
    assert "blank_as_zero=True" in message
    assert cells(read(text.format(blank), blank_as_zero=True))[0][0] == 0


def test_blanks_where_supplementary_points_cross():
    extra = {"supplementary_rows": ["s"], "supplementary_columns": ["t"]}
    corner, within = ",a,b,t/x,5,2,1/y,3,4,9/s,1,2,", ",t,a,b/s,NA,1,2/x,1,5,2/y,9,3,4"
    for table in read(corner), read(within, **extra):
        assert cells(refca.analyze(table, **extra).table) == COUNTS
    assert "blank" in refusal(within)
    with pytest.raises(refca.InputError, match="missing"):
        refca.analyze(read(corner))


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("keys", [["r"], ["r", "s"]])
def test_crosstab_with_margins(normalize, keys):
    records = pd.DataFrame(np.random.default_rng(0).integers(3, size=(70, 3)), columns=[*"rsc"])
    with_margins, without = (
        pd.crosstab([records[k] for k in keys], records.c, margins=margins, normalize=normalize)
        for margins in (True, False)
    )
    assert cells(refca.analyze(with_margins).table) == cells(refca.Table.of(without))
    assert refca.analyze(with_margins, keep_margins=True).table.shape == with_margins.shape


def test_only_a_labelled_frame_loses_its_margins():
    lists = [[5, 2, 7], [3, 4, 7], [8, 6, 14]]
    frame = pd.DataFrame(lists, [*"xyz"], [*"abc"])
    assert cells(refca.analyze(frame).table) == COUNTS
    for data in lists, np.array(lists), pd.DataFrame(lists), refca.Table.of(frame):
        assert cells(refca.analyze(data).table) == lists
    assert cells(refca.analyze(lists, drop_rows=2, drop_columns=iter([2])).table) == COUNTS


def test_a_frame_with_its_labels_in_a_column():
    frame = pd.DataFrame({"k": ["x", "y", "Total"], "a": [5, 3, 8], "b": [2, 4, 6]})
    result = refca.analyze(frame)
    assert (list(result.rows.labels), cells(result.table)) == (["x", "y"], COUNTS)
    assert result.notes[0] == "Took column 'k' as the row labels."
    assert cells(refca.analyze(pd.DataFrame(COUNTS).astype(str)).table) == COUNTS


INDEPENDENT = ",A,B,{1}/x,10,20,30/y,20,40,60/{0},30,60,90"


def test_proportional_rows_are_no_evidence_of_a_total():
    table = read(INDEPENDENT.format("z", "C"))
    assert (table.shape, table.notes, refca.analyze(table).chi2) == ((3, 3), (), 0)
    assert read(",a,b/x,100,700/y,200,1400/z,300,2100/w,900,40").notes == ()


def test_an_independent_table_loses_only_its_named_margins():
    assert read(INDEPENDENT.format("All", "Sum")).shape == (2, 2)
    assert read(INDEPENDENT.format("Total", "C")).shape == (2, 3)
    assert read(",a,b/x,133,267/y,333,667/Ensemble,467,933").shape == (2, 2)


@pytest.mark.parametrize("label", ["★★★", "+++", "€€€", "?", "👍", ">"])
def test_symbols_are_no_name_of_a_total(label):
    table = read(f",a,b,c/★,3,5,2/★★,8,6,9/{label},40,35,52")
    assert (table.shape, table.notes) == ((3, 3), ())


@pytest.mark.parametrize("label", ["∑", "Σ", "(all)", "** Total **"])
def test_a_name_of_a_total_may_be_a_sign_or_stand_among_signs(label):
    assert cells(read(f",a,b/x,5,2/y,3,4/{label},8,6")) == COUNTS


def test_advice_is_spelt_for_its_reader_and_repeats_the_labels_given():
    text = ",a,b,c/x,20,5,9/y,4,18,7/x or y,24,23,16/z,6,8,25/w,1,2,9"
    assert refusal(text, drop_rows="w").endswith(
        "give drop_rows=['w', 'x or y']; if this is data, give keep_margins=True"
    )
    with ON_COMMAND_LINE.set(True):
        assert refusal(text).endswith("--drop-row 'x or y'; if this is data, give --keep-margins")
        assert read(",a,b/x,5,2/y,3,4/z,8,6").notes[0].endswith("; --drop-row leaves it out.")
    assert read(",a,b/x,5,2/y,3,4/z,8,6").notes[0].endswith("; drop_rows=… leaves it out.")


def test_advice_holds_no_numpy_scalar():
    counts = [[20, 5, 9], [4, 18, 7], [24, 23, 16], [6, 8, 25]]
    frame = pd.DataFrame(counts, pd.Index([7, 3, 9, 5], name="k"), [*"abc"])
    with pytest.raises(refca.InputError) as caught:
        refca.analyze(frame)
    assert refca.analyze(frame, **advised(str(caught.value))).table.shape == (3, 3)
