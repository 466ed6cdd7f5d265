"""The user's features, as the booster and its trees saw them in training."""

import copy
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import check_array

from adaboost_verify.auditing.columns import not_a_number, numbers, positions
from adaboost_verify.errors import CannotRun


def column_names(steps: list[Any]) -> list[str] | None:
    names = getattr(steps[0], "feature_names_in_", None)
    return None if names is None else [str(name) for name in names]


def transformed(steps: list[Any], features: Any) -> Any:
    """The features in the model's column order, after every step but the last."""
    features = _as_input(steps, features)
    for step in steps[:-1]:
        features = step.transform(features)
    return features


def unrepeatable_step(steps: list[Any], features: Any, labels: Any) -> Any:
    """The first whose `transform` does not give what its `fit_transform` did, tried on a copy."""
    features = _as_input(steps, features)
    for step in steps[:-1]:
        fresh = clone(step, safe=False)
        if hasattr(fresh, "fit_transform"):
            in_training = fresh.fit_transform(copy.deepcopy(features), labels)
            if _differ(in_training, fresh.transform(copy.deepcopy(features))):
                return step
        features = step.transform(features)
    return None


def _differ(table: Any, other: Any) -> bool:
    """By more than the rounding to float32 that trees apply anyway."""
    first, second = (each if sparse.issparse(each) else np.asarray(each) for each in (table, other))
    if first.dtype.kind != "f":
        return False
    return bool(abs(first - second).max() > np.finfo(np.float32).eps * abs(first).max())


def _as_input(steps: list[Any], features: Any) -> Any:
    names = column_names(steps)
    if names is not None and any(isinstance(name, str) for name in _columns(features)):
        features = _selected(features, names)
    # A step with copy=False writes to its input.
    return copy.deepcopy(features) if len(steps) > 1 else features


def _columns(features: Any) -> list[object]:
    return list(getattr(features, "column_names", getattr(features, "columns", ())))


def _selected(frame: Any, names: list[str]) -> Any:
    found = positions(names, _columns(frame))
    if hasattr(frame, "iloc"):
        return frame.iloc[:, found].set_axis(names, axis="columns")
    # Polars and Arrow tables.
    return frame.select([_columns(frame)[position] for position in found])


def as_matrix(table: Any, width: int) -> Any:
    """A dense or CSR matrix of finite numbers, with `width` columns."""
    if table is None or np.ndim(table) < 2:
        raise CannotRun("The features must be a table, with a row for each training example.")
    if (found := np.shape(table)[1]) != width:
        raise CannotRun(
            f"The model takes {width:,} feature columns, but the data has {found:,}. Without "
            "names, columns match by position: give exactly those trained on, in that order."
        )
    matrix = check_array(
        table, accept_sparse="csr", dtype=None, allow_nd=True, ensure_all_finite=False
    )
    names = _columns(table) or list(range(1, width + 1))
    if matrix.dtype.kind not in "biuf":
        cells = zip(matrix.T, names, strict=True)
        return np.column_stack([numbers(column, f"column {name!r}") for column, name in cells])
    _check_finite(matrix, names)
    return matrix


def _check_finite(matrix: Any, names: list[object]) -> None:
    if np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
        return
    entries = sparse.coo_array(matrix.reshape(matrix.shape[0], -1))
    first = np.flatnonzero(~np.isfinite(entries.data))[0]
    column = f"column {names[entries.col[first] % len(names)]!r}"
    raise not_a_number(float(entries.data[first]), column, entries.row[first])


def for_trees(matrix: Any) -> Any:
    """Trees see float32. Converting once spares a conversion in every round."""
    matrix = check_array(matrix, accept_sparse="csr", dtype=np.float32)
    if not sparse.issparse(matrix):
        return matrix
    indices = (part.astype(np.int32, copy=False) for part in (matrix.indices, matrix.indptr))
    return sparse.csr_matrix((matrix.data, *indices), shape=matrix.shape)
