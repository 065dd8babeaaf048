"""The cases of multiple CA.

Most surveys are written in words. A word is an individual, its letters are the answers to the
variables A, B, C and so on, and a dash is a missing answer.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from conformance.catalogue.groups import Group, cases_of
from refca.checking.suite.case import Case
from refca.checking.suite.json_files import FOLDER
from refca.checking.suite.requests import Request, records_request
from refca.reading import read_table
from refca.tables.survey import Category

# Nine individuals. The five eigenvalues differ, and two exceed 1/Q.
NINE = "apx apx aqx bqy bqy bry crx cry cpx"
WEIGHTS = [3, 1, 2, 5, 1, 4, 2, 7, 1]
GAPS = "apx apx -qx bqy b-y bry cr- cry -px"
UNEVEN_WEIGHTS = [3, 10**3, 2 * 10**6, 5 * 10**6, 10**3, 4 * 10**3, 2 * 10**6, 7 * 10**3, 10**3]
# Supplementary variables, which share the name of a category, and numbers, for those nine.
GROUPS = {"S": "vvuwuwwvu", "T": "au-ua-uua"}
NUMBERS = {"X": [34, 51, 27, 45, 62, 19, 38, 70, 23], "Y": [-1.5, 0, 2.25, -4, 1, 0.5, 3, -2, 0]}

_SHARES = ["inertia_shares", "adjusted.benzecri_shares", "adjusted.greenacre_shares"]
NEEDS = {
    "multiple/axes-": [*_SHARES, "burt.inertia_shares", "rows.cos2", "columns.cos2"],
    "multiple/adjusted-": ["adjusted.eigenvalues", *_SHARES[1:], "adjusted.principal"],
}


def drawn(seed: int, individuals: int, variables: int, categories: str) -> list[list[str]]:
    records = np.random.RandomState(seed).choice(list(categories), (individuals, variables))
    return list(records.tolist())


def hair_and_eyes() -> tuple[list[tuple[str, str]], dict[str, object]]:
    """Snee's two-way table, with a weighted individual for each cell."""
    table = read_table(FOLDER / "printed" / "haireye.csv")
    cells = list(product(table.row_labels, table.column_labels))
    return cells, {"weights": table.entries.ravel().tolist(), "axes": 3}


# fmt: off
def core() -> Iterator[Group]:
    yield "multiple", "M1 M2 M4 M5", "Any mistake in the formulas, or a mix of conventions.", {
        "smallest": "ap aq bq",
        "three-variables": NINE,
        "binary": "apxu apxu apyv aqxu bqyv bqyu bpyv bqxv aqyv",
    }
    yield "multiple", "M9", "Code that assumes more individuals than categories.", {
        "wide": "apxuk bpyuk bqyvl cqzvk cqxvl",
    }
    yield "multiple", "M2 M4 M5", "Shares, sums or cos² over the kept axes, not over all.", {
        "axes-1-of-4": ("ap ap aq bq br cr", {"axes": 1}),
        "axes-2-of-8": (drawn(1, 14, 4, "abc"), {"axes": 2}),
    }
    yield "multiple", "M16", "Categories that are merged or reordered because of their names.", {
        "shared-names": ("yny yny ynn nnn nyn nyy mym mmm ymy", {"axes": 2}),
        "literal-names": (
            [["NA", "10"], [None, "2"], ["", "2"], ["NA", "2.0"], [None, "10"], ["é=1", "2.0"],
             ["NA", "10"], ["é=1", "2.0"], ["", "2.0"]],
            {"variables": ["Q 2", "Q 10"], "axes": 2},
        ),
        "alike-names": (
            [["a", "x"], ["A", "x"], ["A", "x "], ["a", "x"]],
            {"variables": ["Q1", "Q10"], "axes": 1},
        ),
    }
    yield "multiple", "M16", "Two categories that get one name, once joined to their variables.", {
        f"names-joined-by-{name}": (
            [[f"b{joint}p" if a == "a" else a, *others] for a, *others in _words(NINE)],
            {"variables": ["A", f"A{joint}b", "C"], "axes": 2},
        )
        for name, joint in [("underscore", "_"), ("dot", ".")]
    }
    yield "multiple", "M3 M15", "Weights ignored in some quantity, rounded, or rescaled.", {
        "weights": (NINE, {"weights": WEIGHTS, "axes": 2}),
        "weights-decimal": (NINE, {"weights": [w / 4 + 0.1 for w in WEIGHTS], "axes": 2}),
    }
    yield "multiple", "M14", "Adjusted values that are not those of the two-way table.", {
        "haireye": hair_and_eyes(),
    }
    yield "multiple", "M7", "A missing answer that is dropped, imputed, or wrongly made passive.", {
        "missing": (GAPS, {"axes": 2}),
        "missing-passive": (GAPS, {"excluded": "A- B- C-", "axes": 2}),
    }
    yield "multiple", "M3 M7", "Excluded categories dropped from the margins, from Q or from η².", {
        "excluded": (NINE, {"excluded": "Bp"}),
        "excluded-weights": (NINE, {"excluded": "Aa Cy", "weights": WEIGHTS, "axes": 2}),
        "excluded-beside-missing": ("ap aq bq bp -q", {"excluded": "Bp"}),
    }
    yield "multiple", "M7", "Only one of a variable's excluded categories that is left out.", {
        "excluded-in-one-variable": (f"{NINE} dpy dqx", {"excluded": "Aa Ad", "axes": 2}),
    }
    yield "multiple", "M7 M16", "A category excluded in every variable that has its name.", {
        "excluded-shared-name": (
            "yny yn- ynn -nn nyn nyy my- -mm ymy", {"excluded": "A- Bn", "axes": 2}
        ),
    }
    yield "multiple", "M6 M17", "Supplementary individuals that weigh, or are wrongly scaled.", {
        "supplementary-own-row": ("ap aq bq", {"extra": "ap"}),
        "supplementary-rows": (NINE, {"extra": "apx cqy", "axes": 2}),
        "supplementary-rows-missing": (GAPS, {"extra": "-r-", "axes": 2}),
        "supplementary-rows-excluded": (
            NINE, {"extra": "apx cqy", "excluded": "Bp", "weights": WEIGHTS, "axes": 2}
        ),
    }
    every = {"groups": GROUPS, "numbers": NUMBERS, "weights": WEIGHTS, "axes": 2}
    yield "multiple", "M3 M6", "Supplementary variables that count in Q, or lose the weights.", {
        "supplementary-variable": (NINE, {"groups": {"S": GROUPS["S"]}, "axes": 2}),
        "supplementary-number": (NINE, {"numbers": {"X": NUMBERS["X"]}, "axes": 2}),
        "supplementary-weights": (NINE, every),
        "supplementary-excluded": (NINE, every | {"excluded": "Bp"}),
    }


def edge() -> Iterator[Group]:
    yield "multiple", "M5", "An error, or a false adjusted axis, where λ equals 1/Q.", {
        "adjusted-at-threshold": "ap ap aq bq br bs cs cs cp",
        "adjusted-none": "apx aqy bpy bqx",
    }
    yield "multiple", "E4", "Tied axes that are not orthogonal, or differ between quantities.", {
        "tie": "ap ap aq bq bq br cr cr cp",
    }
    yield "multiple", "E6", "The first eigenvector dropped as trivial, where 1 is repeated.", {
        "blocks": "ap aq br",
    }
    yield "multiple", "E3 M9", "Rounding noise on a null axis, scaled up into coordinates.", {
        "null-axes": "apx apx apy bqy bqz crz crz",
        "two-individuals": "ap bq",
    }
    yield "multiple", "M8", "A null weight that is refused, or whose category is counted.", {
        "null-weight": (NINE, {"weights": [3, 0, 2, 5, 1, 4, 2, 7, 1], "axes": 2}),
        "null-weight-category": (f"dqx {NINE}", {"weights": [0, *WEIGHTS], "axes": 2}),
    }
    yield "multiple", "M8 C7", "A negative weight that is used, clipped or made positive.", {
        "weights-negative": (NINE, {"weights": [3, 0, 2, 5, -1, 4, 2, 7, 1], "axes": 2}),
    }
    yield "multiple", "M3", "An error, where weights sum to under 1 and leave no test value.", {
        "weights-under-one": ("ap aq bq", {"weights": [0.5, 0.25, 0.125], "axes": 1}),
    }
    yield "multiple", "M7 M8", "A variable that is refused, or does not count in Q.", {
        "constant-variable": ("akp akp akq bkq bkr ckr ckr", {"axes": 3}),
        "excluded-variable": (NINE, {"excluded": "Cx Cy", "axes": 2}),
    }
    yield "multiple", "M7", "An individual dropped because none of its answers is active.", {
        "no-answer": (f"--- {NINE}", {"excluded": "A- B- C-", "axes": 2}),
    }
    yield "multiple", "M6", "An unseen answer that is refused, or changes the others' weight.", {
        "unseen-answer": (NINE, {"extra": "dqx cry", "axes": 2}),
        "unseen-missing": ("ap ap aq bq br cr", {"extra": "a- -r", "axes": 2}),
    }


def precision() -> Iterator[Group]:
    just_above = [20_001, 20_000, 20_000, 20_001]
    yield "multiple", "M5", "A real adjusted axis, lost to a margin around 1/Q.", {
        "adjusted-just-above": ("ap aq bp bq", {"weights": just_above}),
    }
    yield "multiple", "M1 C8", "A guard added to a mass, or an integer overflow in the weights.", {
        "weights-uneven": (NINE, {"weights": UNEVEN_WEIGHTS, "axes": 2}),
        "weights-large": (NINE, {"weights": [w * 10**9 for w in WEIGHTS], "axes": 2}),
    }
    yield "multiple", "M1 M4", "Counts that overflow, in an indicator table of single bytes.", {
        # With these counts λ is 0.8², so that most values are short and the file is small.
        "crowd": ("ap " * 428 + "aq bp " * 72 + "bq " * 53, {"axes": 1}),
    }
    yield "multiple", "D8 C2", "A randomized solver that stops before it has converged.", {
        "flat": (drawn(2, 60, 10, "abcd"), {"axes": 2}),
    }


def size() -> Iterator[Group]:
    yield "multiple", "M1 M2", "Another solver, or a lost last chunk, past 1,000 individuals.", {
        "2345-individuals": (drawn(3, 2345, 8, "abcd"), {"axes": 2}),
    }
    yield "multiple", "M16", "Variables that are sorted as text, with Q10 before Q2.", {
        "15-variables": (
            drawn(4, 150, 15, "abc"), {"variables": [f"Q{q}" for q in range(1, 16)], "axes": 2}
        ),
    }
    numbered = [[str(k % 14 + 1), *record] for k, record in enumerate(drawn(5, 150, 3, "abc"))]
    yield "multiple", "M16", "Answers that are sorted as text, with 10 before 2.", {
        "14-answers": (numbered, {"axes": 2}),
    }
    yield "multiple", "M1 M7", "Categories under 1 % or 0.5 % that are dropped or merged.", {
        "rare-categories": (drawn(6, 696, 4, "abc") + _words("xabc xbya cayb bcya"), {"axes": 3}),
    }
# fmt: on


def _letters(word: str) -> list[Category]:
    return [None if letter == "-" else letter for letter in word]


def _words(text: str) -> list[list[Category]]:
    return list(map(_letters, text.split()))


def worded_request(id: str, records: str | Sequence[Sequence[Category]], **options: Any) -> Request:
    """The request for a survey in words. An excluded category is its variable and its letter."""
    options |= {key: _words(options[key]) for key in ("excluded", "extra") if key in options}
    options["groups"] = {name: _letters(word) for name, word in options.get("groups", {}).items()}
    return records_request(id, _words(records) if isinstance(records, str) else records, **options)


def cases(level: str) -> Iterator[Case]:
    groups = {"core": core, "edge": edge, "precision": precision, "size": size}[level]
    return cases_of(groups(), level, worded_request, NEEDS)
