"""Hypothesis strategies for training data.

Every value is a draw of its own, and a row's draws stay together. So a failing example shrinks by
losing rows and columns, and by moving values towards 0.
"""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

TrainingSet = tuple[np.ndarray, np.ndarray]
# Keyword arguments for `adaboost_oracles.boost`.
Problem = dict[str, Any]

_SIGNS = st.sampled_from((1, -1))
# Few values make ties and repeated rows. All are exact in float32.
_LARGEST_VALUE = 8
_VALUES = st.integers(-_LARGEST_VALUE, _LARGEST_VALUE)
_WEIGHTS = st.integers(1, 9) | st.sampled_from((0.0, 0.125, 2.0**-10, 2.0**-30, 1024.0))
_RATES = st.sampled_from((1.0, 0.5, 1.5, 0.125, 2.0, 2.5))
# On `separable_sets`, some stump has this edge under any weights.
SEPARABLE_EDGE = 1 / 6


@st.composite
def training_sets(
    draw: st.DrawFn,
    *,
    min_rows: int = 2,
    max_rows: int = 12,
    min_columns: int = 1,
    max_columns: int = 3,
    values: st.SearchStrategy[float] = _VALUES,
) -> TrainingSet:
    """(X, y): a float table of `values`, and integer labels that include both −1 and +1."""
    if not (2 <= min_rows <= max_rows and 1 <= min_columns <= max_columns):
        raise InvalidArgument(
            "The sizes must satisfy 2 <= min_rows <= max_rows and 1 <= min_columns <= max_columns."
        )
    # Rows are drawn at full width, so that dropping a column disturbs no other draw.
    is_wanted = draw(st.tuples(*[st.booleans()] * max_columns))
    wanted_first = sorted(range(max_columns), key=lambda column: not is_wanted[column])
    kept = wanted_first[: max(sum(is_wanted), min_columns)]
    row = st.tuples(_SIGNS, *[values] * max_columns)
    table = np.array(draw(st.lists(row, min_size=min_rows, max_size=max_rows)), dtype=float)
    X, y = table[:, 1:].take(kept, axis=1), table[:, 0].astype(int)
    if (y == y[0]).all():
        y[-1] = -y[0]
    return X, y


@st.composite
def separable_sets(draw: st.DrawFn, *, max_rows: int = 8, max_columns: int = 2) -> TrainingSet:
    """(X, y) in which one class fills a band of the first feature, and the other lies either side.

    Two stumps and a constant give every row a margin of ⅓, so a best stump's edge is at least ⅙.
    """
    X, _ = draw(training_sets(min_rows=3, max_rows=max_rows, max_columns=max_columns))
    # A row lies below, in or above the band as its value says. The first three take one each.
    sides = np.concatenate([[-1, 0, 1], (X[3:, 0] + 1) % 3 - 1])
    X[:, 0] += sides * (2 * _LARGEST_VALUE + 1)
    return X, draw(_SIGNS) * np.where(sides == 0, 1, -1)


@st.composite
def mixed_sets(draw: st.DrawFn, *, max_points: int = 3, max_copies: int = 4) -> TrainingSet:
    """(X, y) on a few points of a line, each with 1 to `max_copies` rows of either class."""
    copies = st.integers(1, max_copies)
    counts = draw(st.lists(st.tuples(copies, copies), min_size=1, max_size=max_points))
    points = np.repeat(np.arange(len(counts), dtype=float), np.sum(counts, axis=1))
    return points[:, None], np.repeat([1, -1] * len(counts), np.ravel(counts))


def sample_weights(rows: int) -> st.SearchStrategy[np.ndarray]:
    """A weight for each row, not all 0: mostly small whole numbers, or else 0, tiny or large."""
    weights = st.lists(_WEIGHTS, min_size=rows, max_size=rows).filter(any)
    return weights.map(lambda drawn: np.array(drawn, dtype=float))


def problems(*, max_rounds: int = 10) -> st.SearchStrategy[Problem]:
    """Arguments for `boost(**problem)` that meet the hypotheses of each theorem often.

    Only a problem that must reach zero training error has more than `max_rounds` rounds.
    """
    return st.one_of(
        _varied(training_sets(), max_rounds),
        _varied(separable_sets(), max_rounds),
        _varied(mixed_sets(), max_rounds),
        _scripted(max_rounds),
        separable_sets(max_rows=5, max_columns=1).map(_to_zero_error),
    )


@st.composite
def _varied(draw: st.DrawFn, sets: st.SearchStrategy[TrainingSet], max_rounds: int) -> Problem:
    X, y = draw(sets)
    return {
        "X": X,
        "y": y,
        "rounds": draw(st.integers(1, max_rounds)),
        "sample_weight": draw(st.none() | sample_weights(len(y))),
        "learning_rate": draw(st.just(1.0) | _RATES),
    }


@st.composite
def _scripted(draw: st.DrawFn, max_rounds: int) -> Problem:
    """Rules that take no notice of the weights, which is how ε gets above ½ and to 1."""
    problem = draw(_varied(training_sets(max_rows=5, max_columns=1), 1))
    labels, rows = problem["y"], len(problem["y"])
    agreements = st.lists(_SIGNS, min_size=rows, max_size=rows) | st.just([-1] * rows)
    script = draw(st.lists(agreements, min_size=1, max_size=max_rounds))
    return problem | {"rounds": len(script), "rules": [labels * each for each in script]}


def _to_zero_error(separable: TrainingSet) -> Problem:
    """As many rounds as training.zero-error asks for."""
    X, y = separable
    return {"X": X, "y": y, "rounds": math.ceil(math.log(len(y)) / (2 * SEPARABLE_EDGE**2))}
