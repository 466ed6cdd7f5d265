"""Checks on what callers pass in. Arrays come back as float64 copies."""

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike


def features(X: ArrayLike, columns: int | None = None) -> np.ndarray:
    """A table of finite numbers, as wide as `columns` if that is given."""
    table = _finite("X", X)
    if table.ndim != 2 or table.shape[1] == 0:
        raise ValueError(f"X must have rows and at least one column, not the shape {table.shape}")
    if columns is not None and table.shape[1] != columns:
        raise ValueError(f"X must have {columns} columns, as in the fit, not {table.shape[1]}")
    return table


def signs(name: str, values: ArrayLike, rows: int) -> np.ndarray:
    """One −1 or +1 for each row."""
    vector = _one_for_each_row(name, values, rows)
    others = vector[np.abs(vector) != 1]
    if others.size:
        raise ValueError(f"{name} must hold only -1 and +1, not {others[0]}")
    return vector


def weights(sample_weight: ArrayLike | None, rows: int) -> np.ndarray:
    """One non-negative weight for each row, not all of them 0. Equal ones if none are given."""
    if rows == 0:
        raise ValueError("X must have at least one row")
    if sample_weight is None:
        return np.ones(rows)
    vector = _one_for_each_row("sample_weight", sample_weight, rows)
    if vector.min() < 0:
        raise ValueError(f"sample_weight must not be negative, but holds {vector.min()}")
    if not vector.any():
        raise ValueError("sample_weight must not be 0 on every row")
    return vector


def check_options(
    rounds: object, learning_rate: object, learner: object, above_half: object
) -> None:
    if not isinstance(rounds, Integral) or int(rounds) < 0:
        raise ValueError(f"rounds must be a whole number, 0 or more, not {rounds!r}")
    if not isinstance(learning_rate, Real) or not 0 < float(learning_rate) < math.inf:
        raise ValueError(f"learning_rate must be positive and finite, not {learning_rate!r}")
    if learner is not None and not callable(learner):
        raise ValueError(f"learner must be a function of X, y and weights, not {learner!r}")
    if above_half not in ("negative", "zero", "stop"):
        raise ValueError(f"above_half must be 'negative', 'zero' or 'stop', not {above_half!r}")


def _one_for_each_row(name: str, values: ArrayLike, rows: int) -> np.ndarray:
    vector = _finite(name, values)
    if vector.shape != (rows,):
        raise ValueError(f"{name} must have the shape {(rows,)} to match X, not {vector.shape}")
    return vector


def _finite(name: str, values: ArrayLike) -> np.ndarray:
    try:
        array = np.asarray(values)
        floats = array.astype(np.float64, casting="same_kind")
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a rectangular array of real numbers") from None
    if not np.isfinite(floats).all():
        raise ValueError(f"{name} must not hold NaN or infinity")
    # Rounding a large integer could merge two values that a rule has to tell apart.
    if any(float(value) != value for value in array[np.abs(floats) >= 2**53].tolist()):
        raise ValueError(f"{name} must not hold integers that float64 would round")
    return floats
