"""Data screening: the columns of a survey that may not be categorical variables.

A column is judged by its values. Its name can prompt a question, but never gives it a role alone.
"""

import math
import re
from unicodedata import normalize

import numpy as np

from refca.errors import ON_COMMAND_LINE, InputError, option, options, quoted
from refca.reading.columns import SAMPLE, Column
from refca.reading.grid import text_of
from refca.reading.questions import Question
from refca.tables.entries import Array
from refca.tables.labels import listed, numbered

MOST_CODES = 12  # a scale from 0 to 10, and one more for no answer
FEW_INDIVIDUALS = 4  # among so few, a real variable may well have no answer twice

COUNT_NAME = re.compile(
    r"n|nb|nombre|number|counts?|freq|frequency|fr[ée]quences?|effectifs?|anzahl", re.IGNORECASE
)
_WEIGHT_NAME = re.compile(r"(.*[_ .])?(weights?|wt|wgt|poids|pond\w*)", re.IGNORECASE)
_SIZE_NAMES = "size", "len", "0"  # as pandas and polars call the counts of a group-by
_LABEL_NAME = re.compile(
    r"(.*[_ .])?(id|identifi\w+|index|names?|noms?|pr[ée]noms?|labels?)"
    r"|individu\w*|respondents?|r[ée]pondants?|subjects?|sujets?",
    re.IGNORECASE,
)
_TIME = r"\d\d?:\d\d(:\d\d)?(\.\d+)?( ?[ap]m)?(Z|[-+]\d\d:?\d\d| [A-Z]{3}.*)?"
_DATE = re.compile(rf"\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}(,?[ T]{_TIME})?|(\d+ days? )?{_TIME}", re.I)


def names_individuals(column: Column, is_first: bool, stands_out: bool) -> bool:
    """Whether a column names the individuals. `stands_out` says that no other column could."""
    if not column.is_all_distinct or _holds_dates(column):
        return False
    if _LABEL_NAME.fullmatch(column.name) or (is_first and not column.name):
        return True
    is_telling = stands_out or len(column.codes) > FEW_INDIVIDUALS
    return is_first and column.numbers is None and is_telling


def about_column(column: Column) -> Question | None:
    """The question about an empty or constant column, or one of dates, measurements or text."""
    called, drop = f"the column {quoted(column.name)}", {"drop_columns": [column.name]}
    if not column.answered:
        return Question(f"{called} is empty", drop)
    if column.distinct == 1 and column.answered == len(column.codes):
        return Question(f"{called} is constant", drop)
    if column.is_categorical:
        return None
    called += f" ({listed(map(text_of, column.values[:3]))})"
    if _holds_dates(column):
        return Question(f"{called} holds dates or times", drop)
    if is_serial(column):
        return Question(f"{called} seems to be a serial number", drop)
    if column.numbers is not None and _is_measurement(column):
        finding = f"{called} looks like a measurement"
        if words := list(map(str, column.values[:SAMPLE][np.isnan(column.numbers)])):
            return Question(f"{finding}, but for {listed(words, 3)}", drop)
        return Question(finding, {"supplementary_numbers": [column.name]})
    if _holds_free_text(column):
        return Question(f"{called} seems to hold free text or names", drop)
    return None


def about_spelling(column: Column) -> str | None:
    """Report a lone answer that differs from a common one only in case, width or a full stop."""
    if not column.singletons or column.is_categorical:
        return None
    plain = [normalize("NFKC", text).casefold().removesuffix(".") for text in column.texts]
    common = {plain[k]: column.texts[k] for k in np.flatnonzero(column.frequencies > 1)}
    for k in np.flatnonzero(column.frequencies == 1):
        if plain[k] and plain[k] in common:
            slip = f"{quoted(column.texts[k])} may be a slip for {quoted(common[plain[k]])}"
            return f"under {quoted(column.name)}, a single {slip} (if so, mend it)"
    return None


def _holds_free_text(column: Column) -> bool:
    count, answered, singletons = len(column.codes), column.answered, column.singletons
    is_personal = singletons == answered or singletons > max(MOST_CODES / 2, answered / 4)
    is_rare_remark = answered <= count / 2 and singletons > answered / 2
    is_varied = column.distinct > max(MOST_CODES, min(answered / 3, SAMPLE))
    return count > FEW_INDIVIDUALS and (is_personal or is_rare_remark or is_varied)


def _holds_dates(column: Column) -> bool:
    values = column.values[:100]
    return 2 * sum(bool(_DATE.fullmatch(str(value))) for value in values) > len(values)


def is_serial(column: Column) -> bool:
    numbers = column.numbers
    if numbers is None or not column.is_all_distinct or len(numbers) <= FEW_INDIVIDUALS:
        return False
    is_permutation = np.ptp(numbers) == len(column.codes) - 1
    return bool(((np.diff(numbers) > 0).all() or is_permutation) and _are_whole(numbers))


def _are_whole(numbers: Array) -> bool:
    return bool((numbers == numbers.round()).all())


def _is_measurement(column: Column) -> bool:
    if column.numbers is None:
        return False
    numbers = np.unique(column.numbers[np.isfinite(column.numbers)])
    if len(numbers) <= 2:
        return False
    is_varied = len(numbers) > column.answered / 2 and np.ptp(numbers) > MOST_CODES
    return bool(len(numbers) > MOST_CODES or is_varied or not _are_whole(numbers))


def about_counts(column: Column, variables: list[Column], is_outer: bool) -> Question | None:
    """The question whether a column says how many individuals gave the answers beside it."""
    numbers, name = column.numbers, column.name
    if numbers is None or column.is_categorical or (numbers < 0).any():
        return None
    is_count = COUNT_NAME.fullmatch(name)
    is_code = numbers.max() <= MOST_CODES and _are_whole(numbers)
    evidence = _evidence_of_aggregation(variables) if is_outer or is_count else 0
    is_evident = evidence > (7 if is_code else 1) and column.answered == len(column.codes)
    is_weight = is_evident or _WEIGHT_NAME.fullmatch(name) or (evidence and name in _SIZE_NAMES)
    if not (is_weight or is_count) or (is_serial(column) and not is_evident):
        return None
    finding = f"the column {quoted(name)} may hold counts or weights"
    are_words = any(each.numbers is None for each in variables)
    if is_weight or not is_code or (evidence and are_words):
        return Question(f"{finding} (if not, give {option('weights', '')})", {"weights": name})
    return Question(f"{finding} (if so, give {option('weights', name)})", {"weights": ""})


def _evidence_of_aggregation(variables: list[Column]) -> float:
    """The evidence that each line is a cell of a table: no two lines have the same answers.

    The evidence is 0 if two lines are equal, and else the number of equal pairs expected by chance.
    """
    lines = list(zip(*(each.codes[: 10 * SAMPLE].tolist() for each in variables), strict=True))
    if len(variables) < 2 or len(set(lines)) < len(lines):
        return 0
    cells = math.prod(each.distinct + (each.answered < len(each.codes)) for each in variables)
    return math.inf if len(lines) == cells else math.comb(len(lines), 2) / cells


def refuse_a_table(columns: list[Column], has_labels: bool) -> None:
    """Point to simple analysis if the columns are an indicator table, a Burt table or counts."""
    if columns and columns[0].numbers is None and columns[0].is_all_distinct:
        columns, has_labels = columns[1:], True
    settings = {} if has_labels else {"row_labels": False}
    if _are_indicators(columns):
        kind, settings = "an indicator table", settings | {"keep_margins": True}
    elif len(columns) < 2 or any(each.numbers is None or each.is_categorical for each in columns):
        return
    elif _are_symmetric(columns):
        kind, settings = "a Burt table", settings | {"keep_margins": True}
    elif _are_counts(columns):
        kind = "a two-way table of counts"
    else:
        return
    way = "leave out --multiple" if ON_COMMAND_LINE.get() else "call analyze"
    raise InputError(
        f"the data looks like {kind}. If its columns are answers, name them with "
        f"{option('variables')}. For simple correspondence analysis, {way}"
        + (f" and give {options(**settings)}" if settings else "")
    )


def _are_indicators(columns: list[Column]) -> bool:
    """Whether the columns of 0 and 1 fall into runs, in each of which a line has a single 1."""
    runs: list[list[Array]] = []
    for column in columns:
        texts = [text.lower() for text in column.texts] if len(column.values) <= 2 else ["?"]
        if set(texts) <= {"0", "1", "false", "true"}:
            is_one = np.isin([*texts, ""], ["1", "true"])[column.codes[:SAMPLE]]
            if not runs or (is_one & np.any(runs[-1], axis=0)).any():
                runs.append([])
            runs[-1].append(is_one)
    answered = [np.any(run, axis=0).mean() for run in runs]  # a few gaps leave a run without a 1
    return len(runs) > 1 and min(map(len, runs)) > 1 and bool(np.mean(answered) > 0.8)


def _are_symmetric(columns: list[Column]) -> bool:
    """Whether the cells make a symmetric square of four columns or more, as a Burt table does."""
    if not 3 < len(columns) == len(columns[0].codes):
        return False
    cells = np.array([np.array([*each.texts, ""])[each.codes] for each in columns])
    return bool((cells == cells.T).all())


def _are_counts(columns: list[Column]) -> bool:
    """Whether the numbers are seldom repeated, and do not run 1, 2, 3 as codes do."""
    are_codes = all(set(each.texts) <= set(numbered(each.distinct + 1, 0)) for each in columns)
    is_varied = np.mean([each.distinct for each in columns]) > 0.6 * len(columns[0].codes)
    return not are_codes and (bool(is_varied) or all(map(_is_measurement, columns)))
