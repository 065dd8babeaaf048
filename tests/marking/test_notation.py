import time
from decimal import Decimal
from functools import partial

import pytest

from refca import analyze
from refca.marking.notation import parsed
from tests.marking.test_compare import CLIENTS, marks, mistakes

ROOT = 3**0.5 / 4
EXACT = {
    "3*100": 300,
    "3*102": 306,
    "1²": 1,
    "5²/12²": 25 / 144,
    "(5/12)^2": 25 / 144,
    "5**2": 25,
    "-2²": -4,
    "2^-2": 1 / 4,
    "2^3^2": 512,
    "1/2*10^3": 500,
    "1 - 2 - 3": -4,
    "2(1 + 3)": 8,
    "10^90 + 1 - 10^90": 1,
    "100/3 %": 1 / 3,
    "30 % / 60 %": 1 / 2,
    "20 % + 30 %": 1 / 2,
    "½": 1 / 2,
    "12¾": 12.75,
    "1 300/7": 1300 / 7,
    "RACINE(3)/4": ROOT,
    "rac(3)/4 = 0,433": ROOT,
    "0,433 ≈ √3/4": ROOT,
    "2/√(64/3)": ROOT,
    "3^(1/2)/4": ROOT,
    r"\lambda_{1} = \dfrac{1}{4}\sqrt{3} \approx 43{,}3\,\%": ROOT,
    r"\left(\frac{1}{2}\right)^{2}": 1 / 4,
}


@pytest.mark.parametrize(("text", "value"), EXACT.items())
def test_arithmetic_on_whole_numbers_is_exact(text, value):
    printed = parsed(text)
    assert (float(printed.value), printed.slack) == (pytest.approx(value, rel=1e-14), 0)


@pytest.mark.parametrize(
    ("texts", "low", "high"),
    [
        (["0,433", "≈ 0,433", "~.433", "=0, 433", "4,33E-01", "4,33×10^-1"], "0.4325", "0.4335"),
        (["43.3 %", "0.5*0.866", "x = 0.433 = 0.43", "0.43 (0.433)"], "0.4325", "0.4335"),
        (["0,666…", "0.666...", r"0.666\ldots"], "0.666", "0.667"),
        (["1,300.5", "1.300,5", "1\u202f300,5", r"1\,300{,}5"], "1300.45", "1300.55"),
        (["0.123 456"], "0.1234555", "0.1234565"),
        (["2e-400000", "2 x 10^{-400000}"], "1.5e-400000", "2.5e-400000"),
        (["0.3 + 0.0*4"], "0.2995", "0.3005"),
        (["0.15 = 0.1"], "0.145", "0.15"),
    ],
)
def test_the_values_for_which_a_rounded_figure_is_right(texts, low, high):
    for each in map(parsed, texts):
        assert (each.value - each.slack, each.value + each.slack) == (Decimal(low), Decimal(high))


@pytest.mark.parametrize(
    "text",
    [
        *("9^9^9^9", "10^5001", "2^-10^30", "1e999999999", "0^-1", "0^0", "(-8)^(1/3)", "1 1/0"),
        *("1 2", "±0,433", "0;433", "1,2,3", "__import__('os')", "1 < 2", "λ =", "", "٣"),
        *("5/12 = 0.5", "25/144 = 0.1", "1/10^30 = 1/10^31"),
        pytest.param("(" * 5000 + "1" + ")" * 5000, id="nested"),
        pytest.param("7" * 4000 + "^0." + "3" * 5000 + "^-9", id="long"),
    ],
)
def test_what_has_no_value_is_refused_quickly(text):
    parsed("1")
    start = time.process_time()
    with pytest.raises(ValueError, match=r"not a figure|larger than|two different"):
        parsed(text)
    assert time.process_time() - start < 0.5


def test_decimals_may_stand_in_arithmetic():
    small = partial(analyze, [[3, 1], [1, 2]])  # whose singular value is 5/12
    assert marks(small, {"singular_values": ["√0.1736"]}).right == 1
    assert marks(small, {"singular_values": ["√0.1746"]}).right == 0
    assert float(parsed("0,25√3").value) == pytest.approx(ROOT)


def test_a_bound_answers_only_for_a_p_value():
    figures = {"chi2": "<120", "eigenvalues": ["<0.24", "<0.12"], "p_value": "p < .001"}
    assert marks(CLIENTS, figures).right == 1
    assert list(mistakes(figures).values()) == ["a bound answers only for a p-value"] * 3


def test_a_percentage_is_right_beside_wrong_ones():
    shares = 100 * CLIENTS().as_float().inertia_shares
    assert marks(CLIENTS, {"inertia_shares": [f"{shares[1]:.1f}", "35", "15"]}).right == 1
