"""Which cells are labels, and whether a file is a two-way table, a long one, or records."""

import pytest

from tests.reading.support import cells, contents, read, refusal

XY, AB, NUMBERS, YEARS = ["x", "y"], ["a", "b"], ["1", "2"], ["2019", "2020"]
COUNTS = [[5, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "options", "rows", "columns"),
    [
        ("5,2/3,4", {}, NUMBERS, NUMBERS),
        ("  5   2/  3   4", {}, NUMBERS, NUMBERS),
        (",1,2/1,5,2/2,3,4", {}, NUMBERS, NUMBERS),
        ("a b/1 5 2/2 3 4", {}, NUMBERS, AB),
        ("2019 2020/x 5 2/y 3 4", {}, XY, YEARS),
        ("k,2019,2020/x,5,2/y,3,4", {}, XY, YEARS),
        ("Author,Ann/k,2019,2020/x,5,2/y,3,4", {}, XY, YEARS),
        (",n,n/year,2019,2020/k,,/x,5,2/y,3,4", {}, XY, YEARS),
        ("k,1,2+/x,5,2/y,3,4", {}, XY, ["1", "2+"]),
        (",NA,NA/NA,5,2/007,3,4", {}, ["NA", "007"], ["NA", "NA"]),
        ("k,a,b/01,5,2/02,3,4", {}, ["01", "02"], AB),
        (',"a, b",b/"x" ,5,2/Note: y,3,4', {}, ["x", "Note: y"], ["a, b", "b"]),
        (",k,a,b/0,x,5,2/1,y,3,4", {}, XY, AB),
        ("   Eye/Hair a b/  x 5 2/  y 3 4", {}, XY, AB),
        ("Tableau 1 : clients par an/a b/x 5 2/y 3 4/Source : INSEE 2020", {}, XY, AB),
        ("| |a|b|/|---|---|---|/|x|5|2|/|y|3|4|", {}, XY, AB),
        ("a,b/5,2/3,4", {"row_labels": False}, NUMBERS, AB),
        ("k,a,b/1,5,2/2,3,4", {"row_labels": True}, NUMBERS, AB),
        ("k,1,2/x,5,2/y,3,4", {"header": True}, XY, NUMBERS),
        ("x,5,2/y,3,4", {"header": False}, XY, NUMBERS),
        (",a,b,c/x,5,2,ok/y,3,4,no", {"drop_columns": "c"}, XY, AB),
        (",a,b,c,d/x,5,2,,/y,3,4,,", {"drop_columns": ["c", "d"]}, XY, AB),
        (",a,b,c/x,5,2,-3/y,3,4,12%", {"drop_columns": "c"}, XY, AB),
        ("Kod,k,a,b/200,x,5,2/400,y,3,4", {"drop_columns": "Kod"}, XY, AB),
        (",Kod,k,a,b/0,200,x,5,2/1,400,y,3,4", {"drop_columns": "..Kod"}, XY, AB),
        (
            ",a,b,c,d./x,5,2,1,1/y,3,4,1,2/z,1,1,1,1",
            {"drop_columns": "c..d.", "drop_rows": "z"},
            XY,
            AB,
        ),
        ("r,c,v,share/x,a,5,71/x,b,2,29/y,a,3,43/y,b,4,57", {"drop_columns": "share"}, XY, AB),
        ("r,c,n/x,a,5/x,b,2/y,a,3/y,b,4/y,d,9", {"drop_columns": "d"}, XY, AB),
        ("r,c,n/2,10,4/2,9,3/1,10,2/1,9,5", {}, NUMBERS, ["9", "10"]),
        (",a,b/w,<5,<5/x,5,2/y,3,4", {"drop_rows": "w"}, XY, AB),
        ("Sales, by year, by type/k,a,b/x,5,2/y,3,4", {"header": True}, XY, AB),
        ("Sales, by year, by type/,a,b/x,5,2/y,3,4", {}, XY, AB),
        ("k,day,a,b/x,01.02.2020,5,2/y,02.02.2020,3,4", {"drop_columns": "day"}, XY, AB),
        ("k,a,b,/x,5,2,provisional/y,3,4,/z,0,0,", {"drop_columns": "", "drop_rows": "z"}, XY, AB),
        (',a,b/x,5,2/y,3,4/"two/lines",1,1', {"drop_rows": "two\\nlines"}, XY, AB),
        (",year,a,b/3,2019,5,2/7,2020,3,4", {}, YEARS, AB),
        ("Année,a,b/2019,5,2/2020,3,4", {}, YEARS, AB),
        ("k,a,b/1,5,2/2 or more,3,4", {}, ["1", "2 or more"], AB),
        ("Count of id,Column Labels,/Row Labels,1,2/1,5,2/2,3,4", {}, NUMBERS, NUMBERS),
        ('"1" "2"/"1" 5 2/"2" 3 4', {}, NUMBERS, NUMBERS),
        ("1 2 Sum/1 5 2 7/2 3 4 7", {}, NUMBERS, NUMBERS),
        (",v,v/c,1,2/r,,/x,5,2/y,3,4", {"header": True}, XY, NUMBERS),
        # SPSS
        ("r * c,,,,/Count,,,,/,,c,,Total/,,a,b,/r,x,5,2,7/,y,3,4,7/Total,,8,6,14", {}, XY, AB),
        ("Count,,,,/,,c,,Total/,,1,2,/r,1,5,2,7/,2,3,4,7/Total,,8,6,14", {}, NUMBERS, NUMBERS),
        # Long format
        ("r,c,0/x,a,5/x,b,2/y,a,3/y,b,4", {}, XY, AB),
        ("r,c,v/x,a,5/x,b,2/y,a,3/y,b,4", {}, XY, AB),
        ("r,c,v/x,a,1/x,b,2/y,a,3/y,b,4/x,a,4", {}, XY, AB),
        ("5 x a/2 x b/3 y a/4 y b", {}, XY, AB),
        ('"","r","c","Freq"/"1","x","a",5/"2","x","b",2/"3","y","a",3/"4","y","b",4', {}, XY, AB),
        ("r c Freq/1 1 1 5/2 1 2 2/3 2 1 3/4 2 2 4", {}, NUMBERS, NUMBERS),
        ("r,year,n/x,2019,5/x,2020,2/y,2019,3/y,2020,4", {}, XY, YEARS),
        ("r,c,n/x,a,5/x,b,2/NA,a,3/NA,b,4", {}, ["x", "NA"], AB),
        ("a,b,k/5,2,x/3,4,y", {"label_column": "k"}, XY, AB),
        (",a,k,b/0,5,x,2/1,3,y,4", {"label_column": "k"}, XY, AB),
        ("5,2,x/3,4,y", {"label_column": 3, "header": False}, XY, NUMBERS),
        ('"open/,a,b/,kg,kg/x,5,2/y,3,4/z,1,1/w,2,2', {"drop_lines": [1, 3, "6..7"]}, XY, AB),
        ("r,c,n/x,a,5/x,b,2/y,a,3/y,b,4/x,Sum,7/y,Sum,7", {}, XY, AB),
        ("Title/Lines,4//r,c,n/x,a,5/x,b,2/y,a,3/y,b,4//Source: us, 2020", {}, XY, AB),
        ("r,c,v/x,a,5/y,a,3/x,b,2/y,b,4", {"weights": "v"}, XY, AB),
        ("5,1,1/2,1,2/3,2,1/4,2,2", {"rows": 2, "columns": 3, "weights": 1}, NUMBERS, NUMBERS),
        ("c,s,r,n/a,f,x,4/a,m,x,1/b,f,x,2/a,m,y,3/b,m,y,4", {"rows": "r", "columns": "c"}, XY, AB),
    ],
)
def test_layouts(text, options, rows, columns):
    assert contents(read(text, **options)) == (rows, columns, COUNTS)


@pytest.mark.parametrize(
    "matrix",
    [
        [[1, 3], [3, 1], [2, 2]],
        [[1, 2, 3], [4, 5, 6], [7, 8, 9]],
        [[1, 2, 3, 4], [2, 1, 1, 1], [3, 1, 1, 7]],
        [[1, 1, 5], [1, 1, 6], [2, 1, 5], [2, 3, 6]],
        [[1, 1], [1, 1]],
    ],
)
def test_small_matrices_are_left_alone(matrix):
    lines = [",".join(map(str, line)) for line in matrix]
    assert cells(read("/".join(lines))) == matrix
    header = ",".join(["", *"abcd"[: len(matrix[0])]])
    assert cells(read("/".join([header, *(f"x,{line}" for line in lines)]))) == matrix


def test_counts_that_look_like_years():
    assert cells(read("k,a,b/x,2000,2001/y,3,4")) == [[2000, 2001], [3, 4]]


RECORDS = "x,a/" * 5 + "x,b/" * 2 + "y,a/" * 3 + "y,b/" * 4


@pytest.mark.parametrize("above", ["", "r,c/", "Survey/r,c/", "Survey, spring//r,c/"])
@pytest.mark.parametrize(
    "below", ["", "Source", "/Source: you, me", "Source: us, 2020", "Total,14"]
)
def test_records(above, below):
    assert contents(read(above + RECORDS + below)) == (XY, AB, COUNTS)


def test_records_with_numeric_codes():
    coded = RECORDS.replace("a", "1").replace("b", "2")
    assert contents(read("r,c/" + coded)) == (XY, NUMBERS, COUNTS)
    coded = coded.replace("x", "1").replace("y", "2")
    for header in "", "r,c/":
        assert contents(read(header + coded, rows=1, columns=2)) == (NUMBERS, NUMBERS, COUNTS)


def test_records_with_missing_values():
    table = read("r,c/NA,a/" + RECORDS + ",b/y,")
    assert contents(table) == (XY, AB, COUNTS)
    assert "Left out 3 records with a missing value, from line 2." in table.notes


def test_a_record_like_no_other_is_asked_about():
    assert refusal("r,c/z,d/" + RECORDS).endswith("give drop_lines=[2]")
    assert cells(read("r,c/z,d/" + RECORDS, keep_lines=True)) == [[1, 0, 0], [0, 5, 2], [0, 3, 4]]


def test_a_header_that_is_also_a_value_is_asked_about():
    assert "header=True" in refusal("x,c/" + RECORDS)
    assert "header=True" in refusal("Survey, spring//x,c/" + RECORDS)
    assert contents(read("x,c/" + RECORDS, header=True)) == (XY, AB, COUNTS)
    assert cells(read("x,c/" + RECORDS, header=False)) == [[1, 5, 2], [0, 3, 4]]


def test_a_number_that_is_no_count_can_be_ignored():
    assert cells(read("r,c,age/x,a,34/y,b,51/x,b,22/y,a,40/x,a,63", weights="")) == [[2, 1], [1, 1]]


def test_weights_are_summed_exactly():
    table = read(f"r,c,n/x,a,0.1/x,a,0.2/x,b,{2**63}/x,b,1/y,a,3")
    assert [cell * 10 for cell in cells(table)[0]] == [3, 10 * 2**63 + 10]
    assert cells(read("r,c,n/x,a,5/x,a,2/y,b,3", rows="r", columns="c", weights="")) == [
        [2, 0],
        [0, 1],
    ]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b,c/1,2,3/4,5,6", {}, "row_labels=True or row_labels=False"),
        ("1,5,2/2,3,4/3,3,3/4,1,1", {}, "row_labels=True or row_labels=False"),
        ("1,2,3/x,5,6/7,8,9", {}, "row_labels=True or row_labels=False"),
        ("k,10,20/x,1,2/y,3,4", {}, "header=True or header=False"),
        ("0,1,2,3/5,2,1,1/3,4,1,7", {}, "header=True or header=False"),
        (",a,b/,1,2/x,1,2/y,3,4", {}, "line 2 has no label"),
        (",a,b,c/,1,2,/x,1,2,5/y,3,4,6", {}, "line 2 has no label"),
        ("r,year,v/x,2019,5/x,2020,2/y,2019,3/y,2020,4", {}, "weights="),
        ("1,1,5/2,1,6/1,2,7/2,2,8", {}, "weights="),
        (",r,c,v/1,1,1,5/2,2,1,6/3,1,2,7/4,2,2,8", {}, "weights="),
        ("id,r,c/1,x,a/2,x,b/3,y,a/4,y,a/5,x,a", {}, "rows="),
        ("id,r,c/101,x,a/102,x,b/103,y,a/104,y,a", {}, "rows="),
        ("r,c,age/" + RECORDS.replace("/", ",40/"), {}, "rows="),
        ("r,c,v/x,a,5/x,b,2/y,a,3", {"rows": "r", "columns": "c"}, "'v' could hold counts"),
        ("r,c,s/x,a,f/x,b,f", {"rows": "r"}, "give both"),
        ("r,c/" + RECORDS, {"rows": "r", "columns": "r"}, "different columns"),
        ("r,c/" + RECORDS, {"rows": "r", "columns": "d"}, "no column is named 'd'"),
        ("r,c,n/x,a,5/,b,2/y,a,3/,b,4", {}, "line 3 lacks a value"),
        ("r,c,n/x,a,5/x,b,/y,a,3/y,b,4", {}, "blank_as_zero=True"),
        ("r,c,n/x,a,5/x,a,-2/y,a,3/y,b,4", {}, "negative"),
        ("r,c/x,a/x,a,a/y,b/y,a", {}, "line 3 has 3 cells"),
        (",a,b/x,1/y,3,4/z,1,2", {}, "line 2 has 2 cells"),
        (",a,b/x,1,2/y,3,4/z,1", {}, "line 4 has 2 cells"),
        (",a,b/x,1,2/y,3,4/z,1,2,3", {}, "line 4 has 4 cells"),
        (",a,b/x,1,2,3/y,3,4,5", {}, "line 1 has 3 cells"),
        ("1,2/3,4/5", {}, "line 3 has 1 cell"),
        (",a,b,c/x,11,2,3/y,4,15,1/(Other),7,<5,9", {}, "'<5' is not a number"),
        (",a,b,c/x,11,2,3/y,4,15,1//Source: z,7,<5,9", {}, "'<5' is not a number"),
        (",a,b,c/x,11,2,3/y,4,15,1/(Other),<5,<5,<5", {}, "'<5' is not a number"),
        (",a,b,c/x,11,2,3/y,4,15,1/*rare,,7,", {}, "blank_as_zero=True"),
        ("Kod,k,a,b/200,x,5,2/400,y,3,4", {}, "give drop_columns=['Kod']"),
        ("r,c,v,w/x,a,5,7/x,b,2,2/y,a,3,4", {"rows": "r", "columns": "c"}, "'v', 'w' could hold"),
        (",a,b,c/x,1,2,3/y,3,4,9", {"drop_columns": "c..a"}, "the earlier one first"),
        ("k,a,b/w,<5,<5/x,1,2/y,3,4", {}, "'<5' is not a number"),
        ("k,a,b,c/x,1,2,3/y,3,4,9/w,<5,<5,", {}, "'<5' is not a number"),
        ("k,a,b,c/x,1,2,3/y,3,4,9/Notes,5,,6/Source water,5,,", {}, "blank_as_zero=True"),
        (",Census,Estimate,Forecast/k,2010,2015,2020/x,1,2,3/y,3,4,9", {}, "second line of labels"),
        ("k;a;b;share/x;1.200;25;0.12/y;42;1.500;0.5", {"drop_columns": "share"}, "ambiguous"),
        (",r,c,v/1,1,1,10/2,1,2,42/3,2,1,7/4,2,2,9/5,3,1,30", {}, "weights="),
        ("r,c,s,n/x,a,f,5/x,a,m,2/x,a,Total,7/y,b,f,4", {"rows": "r", "columns": "c"}, "Total"),
        (",a,b/x,one,two/y,3,4/z,1,2", {}, "'one' is not a number"),
        (",a,b/x,1,2/y,3,4/z,one,two", {}, "'one' is not a number"),
        (",a,b/x,1,ok/y,3,no", {}, "drop_columns="),
        (",a,b/1,,2/2,3,4/3,1,2", {}, "blank_as_zero=True"),
        ("0,1,2/5,2,1/3,4,1", {}, "header=True or header=False"),
        ("1 2/3 4 5/6 7 8", {}, "header=True or header=False"),
        (",v,v/c,1,2/r,,/x,5,2/y,3,4", {}, "header=True or header=False"),
        ("k,a,b/x,1,5,2,5/y,3,5,4,5", {}, "line 1 does not have one label for each column"),
        (",k,a,b/0,2001,5,2/1,2002,3,4/2,2003,1,1", {}, "'2001', '2002', '2003') could be"),
        (",r,c" + "".join(f"/{k},{k % 2 + 1},{k % 3 + 1}" for k in range(30)), {}, "rows="),
        ("k a b/Group 1 5 2/Group 2 3 4", {}, "needs quotes"),
        (",a,b,,a,b/x,5,2,,0.7,0.3/y,3,4,,0.4,0.6", {}, "second table"),
        (",a,b/Age: 20,5,2/Age: 40,3,4/Age: 60,3,s", {}, "'s' is not a number"),
        ("1,2,/4,5,6/6,7,8", {}, "blank_as_zero=True"),
        (",1,2/x,1,2/y,3,4//,3,4/x,1,2/y,3,4", {}, "line 5 looks like a second header"),
    ],
)
def test_doubts_and_faults_are_named(text, options, message):
    assert message in refusal(text, **options)


def test_labels_that_come_last_are_offered_as_labels():
    assert refusal("a,b,k/5,2,x/3,4,y").endswith("give label_column='k'")


def test_a_line_break_in_a_cell_counts_as_a_line():
    assert refusal(',a,b/"x/x",1,2/y,3,?').startswith("line 4,")
