"""Checks on the arguments of a run."""

import math
from collections.abc import Iterable
from numbers import Integral

from adaboost_oracles import exact
from adaboost_oracles.precision import Real, real
from adaboost_oracles.rules import Table


def check(X: Table, rounds: int, learning_rate: float) -> None:
    try:
        columns = list(zip(*X, strict=True))
        is_finite = all(math.isfinite(value) for column in columns for value in column)
    except (TypeError, ValueError):
        raise ValueError("X must be a table of numbers, with rows of one length") from None
    if not columns or not is_finite:
        raise ValueError("X must have a row and a column, and hold no NaN or infinity")
    if not isinstance(rounds, Integral) or rounds < 0:
        raise ValueError(f"rounds must be a whole number, 0 or more, not {rounds!r}")
    if not 0 < learning_rate < math.inf:
        raise ValueError(f"learning_rate must be positive and finite, not {learning_rate!r}")


def initial_weights(sample_weight: Iterable[float] | None, rows: int) -> tuple[Real, ...]:
    """w₀: the sample weights scaled to sum to 1, or equal ones."""
    weights = [1.0] * rows if sample_weight is None else list(map(float, sample_weight))
    if len(weights) != rows:
        raise ValueError(f"sample_weight must have {rows} entries, as X has, not {len(weights)}")
    if not all(0 <= weight < math.inf for weight in weights) or not any(weights):
        raise ValueError("sample_weight must be finite, non-negative and not all 0")
    return tuple(map(real, exact.distribution(weights)))
