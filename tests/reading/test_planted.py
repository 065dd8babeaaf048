"""Random tables: as they are, and with totals, titles, separators and odd labels planted."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

import refca
from refca.teaching import exercise
from tests.reading.support import advised, contents, read

ODD_LABELS = [
    *["a|b", "a;b", "a, b", 'say "no"', "l'été", "(Other)", "*rare", "#1", "Age: 20", "<5", "NA"],
    *["18-24", "Notes", "Source", "x=1", "東京", "Север", "-x", "a..b", "$HOME", "50 %", "3+"],
]
TOTALS = ["Total", "All", "Ensemble", "Yhteensä", "ogółem", "合計", "France", "Toral", "Σ"]
TITLES = [["Table 1: sales, by region"], ["Survey 2023"], ["Author", "Ann"], ["Tableau 3 ; suite"]]
FOOTNOTES = [["Source: INSEE, 2020"], ["* provisional"], ["N = 300"], ["Note : a|b ; c"]]


def ordinary(draw):
    """Small counts or large ones, even or uneven: each kind has its own coincidences."""
    n, p = draw.integers(2, 9, size=2)
    size = draw.choice([2, 5, 10, 30, 100, 1000])
    if draw.random() < 0.5:
        return draw.integers(0, size + 1, size=(n, p))
    return draw.poisson(size * np.outer(draw.uniform(0.2, 2, n), draw.uniform(0.2, 2, p)))


def saved(lines, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(lines)
    return file.getvalue().encode()


def lines_of(rows, columns, counts, corner=""):
    return [[corner, *columns], *([row, *line] for row, line in zip(rows, counts, strict=True))]


def labelled(counts):
    n, p = counts.shape
    return [f"r{i}" for i in range(n)], [f"c{j}" for j in range(p)], counts.tolist()


def test_ordinary_tables_are_left_alone(draws):
    draw, count, disturbed = np.random.default_rng(0), 14 * draws, 0
    for _ in range(count):
        table = labelled(ordinary(draw))
        try:
            disturbed += contents(read(saved(lines_of(*table, draw.choice(["", "k"]))))) != table
        except refca.InputError:
            disturbed += 1
    assert disturbed < count / 1000


def independent(draw):
    return np.outer(*(draw.integers(1, 7, size) for size in draw.integers(2, 6, size=2)))


def is_disturbed(counts):
    table = labelled(counts)
    try:
        again = read(saved(lines_of(*table)))
    except refca.InputError:
        return True
    return contents(again) != table or bool(again.notes)


@pytest.mark.parametrize("factor", [1, 10, 100, 1000])
def test_independent_tables_are_read_whole(factor, draws):
    draw = np.random.default_rng(factor)
    assert not any(is_disturbed(factor * independent(draw)) for _ in range(draws))


@pytest.mark.parametrize("noise", [0, 1])
def test_nearly_independent_tables_are_read_whole(noise, draws):
    draw, count, disturbed = np.random.default_rng(noise), 3 * draws, 0
    for _ in range(count):
        counts = np.rint(independent(draw) * draw.uniform(10, 300)).astype(int)
        disturbed += is_disturbed(counts + draw.integers(-noise, noise + 1, counts.shape))
    assert disturbed < count / 200


@pytest.mark.parametrize("shape", [(2, 2), (3, 2), (2, 4), (3, 3), (4, 3), (6, 2)])
def test_an_exercise_is_read_as_it_is(shape, draws):
    for seed in range(min(draws // 25, 30)):  # an exercise is far slower to draw than to read
        table = exercise(*shape, seed)
        again = read(table.to_frame().to_csv().encode())
        assert (contents(again), again.notes) == (contents(table), ())


def with_sum(labels, counts, dice, name):
    """With the total of all the rows somewhere, or with a subtotal beside its rows."""
    start, stop = 0, len(labels)
    position = dice.randint(0, stop)
    if stop > 2 and dice.random() < 0.3:
        start = dice.randrange(stop - 1)
        stop = dice.randint(start + 2, stop)
        position, name = dice.choice([start, stop]), f"{labels[start]} and more"
    labels = [*labels[:position], name, *labels[position:]]
    return labels, np.insert(counts, position, counts[start:stop].sum(axis=0), axis=0)


def planted(seed):
    """A clean table, and the lines of a file that holds it among other things."""
    dice, draw = random.Random(seed), np.random.default_rng(seed)
    counts = draw.integers(30, 500, size=draw.integers(2, 7, size=2))  # a sum is then no accident
    rows, columns, _ = labelled(counts)
    for label in dice.sample(ODD_LABELS, dice.randint(0, 4)):
        side = dice.choice([rows, columns])
        side[dice.randrange(len(side))] = label
    clean = rows, columns, counts.tolist()
    if dice.random() < 0.6:
        rows, counts = with_sum(rows, counts, dice, dice.choice(TOTALS))
    if dice.random() < 0.6:
        columns, turned = with_sum(columns, counts.T, dice, dice.choice(TOTALS))
        counts = turned.T
    lines = lines_of(rows, columns, counts.tolist(), dice.choice(["", "Region"]))
    if dice.random() < 0.4:
        lines = [dice.choice(TITLES), *[[]] * dice.randint(0, 1), *lines]
    if dice.random() < 0.4:
        lines = [*lines, *[[]] * dice.randint(0, 1), dice.choice(FOOTNOTES)]
    if dice.random() < 0.5:  # as a spreadsheet pads them
        lines = [line + [""] * (len(columns) + 1 - len(line)) for line in lines]
    return clean, lines, dice.choice(",;\t|")


def following_advice(source):
    options, seen = {}, set()
    while True:
        try:
            return refca.read_table(source(), **options)
        except refca.InputError as refusal:
            assert str(refusal) not in seen
            seen.add(str(refusal))
            for name, value in advised(str(refusal)).items():
                adds = "drop" in name and "--" in str(refusal)  # a flag adds, a keyword replaces
                options[name] = options.get(name, []) + value if adds else value


def test_what_is_planted_never_reaches_the_table(draws):
    for seed in range(3 * draws):
        clean, lines, separator = planted(seed)
        data = saved(lines, separator)
        assert contents(following_advice(lambda data=data: io.BytesIO(data))) == clean, seed


def test_nor_does_it_through_a_frame(draws):
    for seed in range(draws):
        clean, lines, separator = planted(seed)
        width = max(map(len, lines))
        data = saved([line + [""] * (width - len(line)) for line in lines], separator)
        frame = pd.read_csv(io.BytesIO(data), sep=separator, keep_default_na=False, na_values="")
        assert contents(following_advice(lambda frame=frame: frame)) == clean, seed
