"""Large data from a seed, a size and a structure, so that a failure shrinks to a few numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from hypothesis import settings
from hypothesis import strategies as st
from scipy import sparse

SEEDS = st.integers(0, 2**16)


def examples(share):
    """Settings for a costly property, which gets a share of the profile's examples."""
    return settings(max_examples=max(2, round(share * settings().max_examples)))


def each(name, functions):
    """The arguments of `parametrize` that run a test once for each function."""
    return {"argnames": name, "argvalues": functions, "ids": [f.__name__ for f in functions]}


# Tables. Each structure takes a table of counts, which it may change, and gives another.


def gradient(seed, n, p):
    """Counts that are largest where a row and a column lie close on a line. None is 0."""
    draw = np.random.RandomState(seed)
    distances = draw.uniform(size=(n, 1)) - draw.uniform(size=p)
    return 1 + draw.poisson(2 + 30 * np.exp(-20 * distances**2))


def plain(data):
    return data


def flat(table):
    """Noise alone, whose first eigenvalues are close."""
    return np.random.RandomState(table.sum()).permutation(table.ravel()).reshape(table.shape)


def lone_cell(table):
    table[0, 1:] = table[1:, 0] = 0
    return table


def blocks(table):
    n, p = table.shape
    return table * (3 * np.arange(n)[:, None] // n == 3 * np.arange(p) // p)


def twin_blocks(table):
    """The same block twice, so that every irrational eigenvalue is repeated."""
    n, p = table.shape
    return np.kron(np.identity(2, int), table[: -(-n // 2), : -(-p // 2)])


def mirror(table, first=0):
    """Two rows and two columns alike but where they cross, which gives a rational eigenvalue."""
    i, j = first, first + 1
    table[j], table[:, j] = table[i], table[:, i]
    table[i, i] = table[j, j] = table[i, j] + 20 * table[i].sum()
    return table


def two_mirrors(table):
    return mirror(mirror(table), 2)


def symmetric_halves(table):
    """Two halves that mirror each other about a middle row, which is at 0 on half of the axes."""
    n, p = table.shape
    half = table[: n // 2, : p + p % 2]
    return np.vstack([half, half[:, ::-1], half[0] + half[0, ::-1]])


def circulant(table):
    """Each row is the one before, turned by one place, so that the eigenvalues come in pairs."""
    n, p = table.shape
    first = np.sort(table[0])
    return np.array([np.roll(first, shift) for shift in range(p * max(n // p, 1))])


def equidistant(table):
    """A heavy diagonal, which has one rational eigenvalue on all of its axes."""
    return 1 + table[0, 0] * np.identity(max(table.shape), int)


def low_rank(table):
    return table[:, :3] @ table[:3]


def independent(table):
    return np.outer(table[:, 0], table[0])


def graded_axes(table):
    """One strong axis, a few weak ones, and the others far weaker still."""
    return 10**4 * (table[:, :2] @ table[:2]) + 100 * (table[:, 2:5] @ table[2:5]) + table


def at_the_centroid(table):
    table[-1] = table[:-1].sum(axis=0)
    table[:, -1] = table[:, :-1].sum(axis=1)
    return table


def huge_count(table):
    table[3, 3] = 10**9
    return table


def light_column(table):
    """A column that is light and close to the centroid, and so makes a very small axis."""
    table[:, 1:] *= 10**6
    return table


OF_TABLES = (
    *(plain, flat, lone_cell, blocks, twin_blocks, mirror, two_mirrors, symmetric_halves),
    *(circulant, equidistant, low_rank, independent, graded_axes, at_the_centroid, huge_count),
    light_column,
)


def sizes(least):
    return st.integers(least, least * 5 // 4)


@st.composite
def tables(draw, structure, n, p):
    """A table of about n × p counts or a little more, or its transpose."""
    table = structure(gradient(draw(SEEDS), draw(sizes(n)), draw(sizes(p))))
    return table.T if draw(st.booleans()) else table


# Sparse tables


def band(seed, size):
    """A connected square table, with about five counts near the diagonal of each row."""
    draw = np.random.RandomState(seed)
    offsets = np.subtract.outer(range(size), range(size))
    is_filled = np.isin(offsets, (0, 1)) | (draw.uniform(size=offsets.shape) < 3 / size)
    return is_filled * draw.randint(1, 30, offsets.shape)


def many_blocks(table):
    """Blocks of one cell, so that the only eigenvalue is 1."""
    return np.diag(table.diagonal())


def heavy_cross(table):
    """A full row and a full column, which hold most of the total."""
    table[0] += 500
    table[:, 0] += 500
    return table


def few_profiles(table):
    """Three blocks with one axis within them, which leaves null axes among those asked for."""
    core = np.zeros((4, 4), int)
    core[:2, :2], core[2, 2], core[3, 3] = table[:2, :2] + np.diag([99, 99]), 5, 7
    size = len(table)
    rows, columns = np.minimum(range(size), 2), np.minimum(range(size), 3)
    rows[-1] = 3
    return core[np.ix_(rows, columns)]


OF_SPARSE_TABLES = (
    *(plain, lone_cell, twin_blocks, many_blocks, mirror, circulant, heavy_cross, few_profiles),
)


@dataclass
class Split:
    """A sparse table whose points are proportional parts of those of a small `core` (T11)."""

    core: np.ndarray
    table: sparse.csr_array
    rows: np.ndarray  # the row of the core that each row is a part of
    columns: np.ndarray


def split(core, seed, shape):
    """Cut each row of a table into the same shares, and each column, to reach a shape."""
    draw = np.random.RandomState(seed)
    n, p = (-(-size // own) for size, own in zip(shape, core.shape, strict=True))
    shares = np.outer(draw.randint(1, 4, n), draw.randint(1, 4, p))
    table = sparse.kron(sparse.csr_array(core), shares, format="csr")
    rows, columns = map(draw.permutation, table.shape)
    return Split(core, table[rows][:, columns], rows // n, columns // p)


# Surveys. Each structure takes answers, which it may change, and gives others.


def one_rare_answer(answers):
    answers[-1, 2] = 9
    return answers


def some_skip_two_questions(answers):
    answers[:20, :2] = 8
    return one_rare_answer(answers)


def copied_question(answers):
    answers[:, 1] = answers[:, 0]
    return answers


def nearly_copied_question(answers):
    answers[1:, 1] = answers[1:, 0]
    answers[0, :2] = 0, 1
    return answers


def constant_question(answers):
    answers[:, -1] = 0
    return answers


def one_skips_everything(answers):
    answers[0] = 8
    return answers


def balanced(answers):
    """Every combination of four answers equally often, so that each λ is 1/Q."""
    return np.tile(list(np.ndindex(4, 4, 4, 4)), (len(answers) // 256 + 1, 1))


OF_SURVEYS = (
    *(plain, one_rare_answer, some_skip_two_questions, copied_question, nearly_copied_question),
    *(constant_question, one_skips_everything, balanced),
)


@st.composite
def surveys(draw, structure, individuals):
    """The arguments of `analyze_multiple`, for a survey of at least so many individuals."""
    generator = np.random.RandomState(draw(SEEDS))
    n, questions = draw(sizes(individuals)), draw(st.integers(5, 7))
    leaning = generator.normal(size=(n, 1)) + generator.normal(size=(n, questions))
    frame = pd.DataFrame(structure(np.digitize(leaning, [-1, 0, 1]))).add_prefix("q")
    options = {"variables": list(frame), "keep_lines": True}
    if weights := draw(st.sampled_from([None, [1, 2, 7], [0.1, 0.25, 1.5], [1, 10**6]])):
        options["weights"] = generator.choice(weights, len(frame)).tolist()
    if draw(st.booleans()):
        options["exclude"] = [("q0", 1)]
    if draw(st.booleans()):
        frame["S"], numbers = generator.randint(1, 9, (2, len(frame)))
        frame["X"] = np.where(numbers > 1, numbers, np.nan)
        options |= {"supplementary_variables": ["S"], "supplementary_numbers": ["X"]}
    return {"frame": frame, **options}
