"""Columns of years, measurements and codes among columns of counts."""

import numpy as np
import pandas as pd
import pytest

import refca
from refca.errors import ON_COMMAND_LINE
from refca.reading.margins import cleaned
from refca.reading.options import Options
from tests.reading.support import advised, cells, read, refusal

COUNTS = [[12, 3, 5], [2, 14, 6], [4, 5, 13], [30, 22, 18], [1, 6, 2]]
YEARS = [1850, 1902, 1944, 1871, 1799]
LATITUDES = [48.85, 45.76, 43.3, 50.63, 47.22]


def beside_counts(**columns):
    lines = zip("vwxyz", *columns.values(), *np.transpose(COUNTS), strict=True)
    return "/".join(",".join(map(str, line)) for line in [("", *columns, *"abc"), *lines])


def questioned(counts, **options):
    try:
        cleaned(refca.Table.of(counts), Options(keep_margins=True, **options))
    except refca.InputError:
        return True
    return False


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (YEARS, "years"),
        ([2020] * 5, "years"),
        (LATITUDES, "measurements"),
        ([3.5, 2, 4.25, 3, 2.75], "measurements"),
        ([60.0, 9.1, 18.2, 42.9, 11.1], "measurements or percentages"),
        ([1, 2, 3, 4, 5], "serial numbers"),
        ([101, 102, 103, 104, 105], "serial numbers"),
        ([75001, 13008, 69003, 33000, 59800], "codes"),
        ([75001, 75004, 75011, 75018, 75020], "codes"),
    ],
)
def test_a_column_of_non_counts_is_asked_about(values, kind):
    text = beside_counts(k=values)
    message = refusal(text)
    assert f"column 'k' seems to hold {kind}" in message
    assert cells(read(text, **advised(message, -1))) == COUNTS
    assert read(text, supplementary_columns="k").shape == (5, 4)
    assert refusal(text, keep_margins=True) == message


FRAME = pd.DataFrame(COUNTS, index=[*"vwxyz"], columns=[*"abc"])


def with_means(frame):
    return frame.assign(mean=frame.mean(axis=1))


def with_shares(frame):
    return frame.assign(share=(100 * frame.sum(axis=1) / frame.sum(axis=None)).round(1))


@pytest.mark.parametrize("extended", [with_means, with_shares])
@pytest.mark.parametrize("sides", ["column", "row", "both"])
def test_means_and_shares_are_asked_about_though_they_follow_the_totals(extended, sides):
    frame = FRAME if sides == "row" else extended(FRAME)
    frame = frame if sides == "column" else extended(frame.T).T
    text = frame.to_csv().encode()
    assert cells(read(text, **advised(refusal(text), -1))) == COUNTS


@pytest.mark.parametrize("digits", [0, 1])
def test_sample_sizes_beside_percentages_are_asked_about(digits):
    sizes = FRAME.sum(axis=1)
    text = (100 * FRAME.div(sizes, axis=0)).round(digits).assign(N=sizes).to_csv().encode()
    assert list(read(text, **advised(refusal(text), -1)).column_labels) == [*"abc"]


def test_a_blank_cell_does_not_hide_years():
    text = beside_counts(died=["", *YEARS[1:]])
    assert cells(read(text, **advised(refusal(text, blank_as_zero=True), -1))) == COUNTS


def test_a_flag_among_counts_is_asked_about_in_a_frame_as_in_its_file():
    frame = FRAME.assign(urban=[True, False, True, True, False])
    with pytest.raises(refca.InputError) as caught:
        refca.read_table(frame)
    assert str(caught.value) == refusal(frame.to_csv().encode())
    assert refca.read_table(FRAME > 4).shape == (5, 3)


def test_one_column_before_the_labels_may_hold_counts_or_codes():
    text = "a,name,b,c/12,v,3,5/2,w,14,6/4,x,5,13"
    assert cells(read(text, **advised(refusal(text), -2))) == COUNTS[:3]
    assert cells(read(text, **advised(refusal(text), -1))) == [row[1:] for row in COUNTS[:3]]


def test_one_message_names_every_column_and_ends_with_the_option():
    text = beside_counts(died=YEARS, school=[*"ababa"], north=LATITUDES)
    assert refusal(text, drop_columns="school") == (
        "column 'died' seems to hold years, and column 'north' seems to hold measurements or "
        "percentages: if every row and column holds counts, give keep_columns=True; if not, give "
        "drop_columns=['school', 'died', 'north']"
    )
    with ON_COMMAND_LINE.set(True):
        assert refusal(beside_counts(died=YEARS)).endswith("give --drop-column died")


def test_the_user_may_say_that_a_column_holds_counts():
    counts = np.column_stack([YEARS, COUNTS])
    assert questioned(counts)
    assert not questioned(counts, keep_columns=True)
    assert not questioned(counts, row_labels=False)


def test_a_total_row_does_not_hide_years():
    text = beside_counts(died=YEARS) + f"/Total,{sum(YEARS)},49,50,44"
    assert "'died' seems to hold years" in refusal(text)


def test_serial_numbers_may_be_shuffled_in_a_long_table():
    draw = np.random.default_rng(0)
    assert questioned(np.column_stack([draw.permutation(30) + 1, draw.poisson(15, (30, 4))]))


@pytest.mark.parametrize(
    "counts",
    [
        np.outer([1, 2, 3, 4, 5, 6], [1, 4, 7]),
        np.outer([1, 3, 5, 7], [1.25, 4, 7]),
        np.outer([16, 17, 20, 19], [100, 2, 3]),
        [[0.5, 14, 6], [4, 5, 13], [30, 22, 18], [1, 6, 2]],
        np.zeros((4, 3)),
        np.zeros((0, 3)),
        [[10**400, 1, 2], [3, 10**400, 4], [5, 6, 7]],
    ],
)
def test_unusual_counts_are_left_alone(counts):
    assert not questioned(counts)


def poisson(draw, columns, rows=(0.2, 2)):
    return draw.poisson(np.outer(draw.uniform(*rows, draw.integers(2, 13)), columns))


def weighted(draw):
    counts = poisson(draw, draw.uniform(2, 60, draw.integers(2, 9)))
    return (counts * draw.uniform(0.5, 2, counts.shape)).round(2)


ORDINARY = {
    "poisson": lambda draw: poisson(draw, draw.uniform(1, 10, 5) * 10 ** draw.integers(4)),
    "dominant": lambda draw: poisson(draw, [10 ** draw.uniform(2, 5), 5, 20, 12]),
    "near 2000": lambda draw: poisson(draw, draw.uniform(1500, 2300, 4), (0.9, 1.1)),
    "decimal": weighted,
    "one whole": lambda draw: np.column_stack([(w := weighted(draw))[:, 0].round(), w[:, 1:]]),
}


@pytest.mark.parametrize("kind", ORDINARY)
def test_ordinary_tables_are_left_alone(kind, draws):
    draw, count = np.random.default_rng(0), 14 * draws
    assert sum(questioned(ORDINARY[kind](draw)) for _ in range(count)) < count / 1000
