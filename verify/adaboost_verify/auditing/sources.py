"""The two ways into an audit. Each gives the model, and the SHA-256 of each input by its role."""

from pathlib import Path
from typing import Any

import numpy as np

from adaboost_verify.auditing import model_files, run_file
from adaboost_verify.auditing.columns import checked_weights, numbers, one_for_each_row
from adaboost_verify.auditing.inputs import hash_arrays, hash_file
from adaboost_verify.auditing.trained import Trained
from adaboost_verify.errors import CannotRun, need


def from_objects(model: Any, X: Any, y: Any, sample_weight: Any) -> tuple[Trained, dict[str, str]]:
    need("Auditing a model in Python", "sklearn")
    from adaboost_verify.auditing import sklearn_model

    trained, data_hash = sklearn_model.read(model, X, y, sample_weight)
    model_hash = hash_arrays(trained.run.coefficients, trained.run.errors)
    return trained, {"model": model_hash, "data": data_hash}


def from_files(
    model: Path, data: Path | None, label: str | None, weight: str | None, allow_pickle: bool
) -> tuple[Trained, dict[str, str]]:
    kind = model_files.kind_of(model)
    if kind == "run":
        if (data, label, weight) != (None, None, None):
            raise CannotRun(
                f"{model} is read as a run file, which holds its own labels and weights. "
                "Leave out --data, --label and --weight."
            )
        return run_file.read(model), {"model": hash_file(model)}
    if data is None:
        raise CannotRun(
            f"{model} is not a run file, which is a JSON object. A saved model needs its training "
            "data: add --data FILE --label COLUMN."
        )
    need("Reading a data file", "duckdb", "pandas")
    if kind == "opencv":
        trained = _from_opencv(model, data, label, weight, allow_pickle)
    elif kind == "skops":
        trained = _from_sklearn(model_files.load_skops(model), data, label, weight, allow_pickle)
    else:
        loaded = model_files.load_pickle(model, allow_pickle)
        trained = _from_sklearn(loaded, data, label, weight, allow_pickle)
    return trained, {"model": hash_file(model), "data": hash_file(data)}


def _from_sklearn(
    model: Any, path: Path, label: str | None, weight: str | None, allow_pickle: bool
) -> Trained:
    from adaboost_verify.auditing import data_files, sklearn_features, sklearn_model

    names = sklearn_features.column_names(sklearn_model.steps(model))
    data = data_files.read(path, label, weight, names, allow_pickle)
    return sklearn_model.read(model, data.features, data.labels, data.sample_weights)[0]


def _from_opencv(
    model: Path, path: Path, label: str | None, weight: str | None, allow_pickle: bool
) -> Trained:
    need("Reading an OpenCV model", "cv2", extra="opencv")
    import pandas as pd

    from adaboost_verify.auditing import data_files, opencv_model

    data = data_files.read(path, label, weight, None, allow_pickle)
    columns = [
        numbers(cells, f"column {name!r}") for name, cells in pd.DataFrame(data.features).items()
    ]
    if not columns:
        raise CannotRun(f"{path} has no feature columns. Give those that the model was trained on.")
    rows = len(columns[0])
    labels = numbers(one_for_each_row(data.labels, "labels", rows), "the labels")
    weights = checked_weights(data.sample_weights, rows)
    return opencv_model.read(model, np.column_stack(columns), labels, weights)
