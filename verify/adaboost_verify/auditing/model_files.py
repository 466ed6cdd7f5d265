"""Saved models: what kind a file is, and loading scikit-learn's without running code unasked."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np

from adaboost_verify.auditing.columns import quoted
from adaboost_verify.auditing.inputs import check_size, first_lines, head
from adaboost_verify.errors import CannotRun, need

Kind = Literal["run", "opencv", "skops", "pickle"]

# What boosters and their pipelines hold, beyond the types that skops trusts by itself.
TRUSTED_TYPES = frozenset(
    {
        "builtins.object",
        "numpy.dtype",
        "numpy.number",
        "sklearn.calibration._CalibratedClassifier",
        "sklearn.calibration._SigmoidCalibration",
        "sklearn.compose._column_transformer._RemainderColsList",
        "sklearn.compose._column_transformer.make_column_selector",
        "sklearn.feature_selection._mutual_info.mutual_info_classif",
        "sklearn.feature_selection._univariate_selection.chi2",
        "sklearn.feature_selection._univariate_selection.f_classif",
        "sklearn.tree._tree.Tree",
    }
)


def kind_of(path: Path) -> Kind:
    """Told from the content, since an extension says nothing of what loading would do."""
    start = head(path, "model")
    if start.startswith(b"PK"):
        return "skops"
    text = start.decode(json.detect_encoding(start), errors="replace").lstrip()
    if text.startswith(("<", "%YAML")) or (text.startswith("{") and '"opencv_ml' in text):
        return "opencv"
    return "run" if text.startswith(("{", "[", "//", "/*", "```")) else "pickle"


def load_pickle(path: Path, allow_pickle: bool) -> Any:
    if not allow_pickle:
        raise CannotRun(
            f"{path} is not a skops file, a run file or an OpenCV model. If it is a pickle or "
            "joblib file, loading it runs any code that it holds: pass --allow-pickle if you trust "
            "it, or save the model with skops.io.dump."
        )
    need("Reading a scikit-learn model", "sklearn")
    import joblib

    try:
        return joblib.load(path)
    except Exception as error:
        raise CannotRun(
            f"Cannot load {path} as a pickle or joblib file: {first_lines(error)}. It needs the "
            "modules that it was saved with, in the same versions."
        ) from error


def load_skops(path: Path) -> Any:
    need("Reading a skops file", "sklearn", "skops")
    import skops.io

    try:
        with zipfile.ZipFile(path) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()))
        if others := sorted(set(skops.io.get_untrusted_types(file=path)) - TRUSTED_TYPES):
            raise CannotRun(
                f"{path} refers to {quoted(others)}, which could run any code. If you trust the "
                "file, load it in Python and call adaboost_verify.audit(model, X, y)."
            )
        model = skops.io.load(path, trusted=sorted(TRUSTED_TYPES))
        if not all(_is_sound(tree) for tree in _trees(model, set())):
            raise ValueError("a tree points outside itself")
    except CannotRun:
        raise
    except Exception as error:
        raise CannotRun(
            f"Cannot load {path} as a skops file: {first_lines(error)}. Save it again with "
            "skops.io.dump, using the scikit-learn version installed here."
        ) from error
    return model


def _trees(value: Any, seen: set[int]) -> Iterator[Any]:
    """Every fitted tree estimator inside a model."""
    if id(value) in seen:
        return
    seen.add(id(value))
    if hasattr(value, "tree_"):
        yield value
    elif isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.dtype == "O"):
        for part in value.flat if isinstance(value, np.ndarray) else value:
            yield from _trees(part, seen)
    elif hasattr(value, "get_params"):
        for part in vars(value).values():
            yield from _trees(part, seen)


def _is_sound(estimator: Any) -> bool:
    """scikit-learn follows a tree's indices unchecked, so damage would crash or hang it."""
    tree = estimator.tree_
    if not 0 < tree.node_count <= tree.capacity:
        return False
    splits = np.flatnonzero(tree.children_left != -1)
    children = np.stack([tree.children_left[splits], tree.children_right[splits]])
    features = tree.feature[splits]
    return bool(
        ((splits < children) & (children < tree.node_count)).all()
        and ((features >= 0) & (features < estimator.n_features_in_)).all()
    )
