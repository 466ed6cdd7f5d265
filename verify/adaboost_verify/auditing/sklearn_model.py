"""A fitted scikit-learn AdaBoostClassifier, alone or at the end of a Pipeline."""

import copy
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import sklearn
from scipy import sparse
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import TargetEncoder
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.formats.runs import Run
from adaboost_verify.auditing.columns import checked_weights, signed_labels
from adaboost_verify.auditing.inputs import first_lines, hash_arrays
from adaboost_verify.auditing.sklearn_features import (
    as_matrix,
    for_trees,
    transformed,
    unrepeatable_step,
)
from adaboost_verify.auditing.trained import Trained
from adaboost_verify.errors import CannotRun

MOST_SHOWN_ROWS = 1000
# Not their subclasses, which may predict in a way of their own.
PLAIN_TREES = (DecisionTreeClassifier, ExtraTreeClassifier)


def read(model: Any, features: Any, labels: Any, sample_weights: Any) -> tuple[Trained, str]:
    """The model in the form that an audit reads, and the SHA-256 of the data as it was used."""
    *transformers, booster = steps(model)
    with _own_code("The model cannot take this data"):
        table = transformed([*transformers, booster], features)
        matrix = as_matrix(table, booster.n_features_in_)
        rows = matrix.shape[0]
        signs = signed_labels(labels, booster.classes_, rows)
        weights = checked_weights(sample_weights, rows)
        if trees := all(type(estimator) in PLAIN_TREES for estimator in booster.estimators_):
            matrix = for_trees(matrix)
        shown_rows = _spread(rows)
        shown = table if hasattr(table, "iloc") else matrix
        run = _run(booster, shown if shown_rows is None else _take(shown, shown_rows))
    trained = Trained(
        name=f"scikit-learn {sklearn.__version__} {type(booster).__name__}",
        labels=signs,
        sample_weights=weights,
        rule=(_tree_rules if trees else _other_rules)(booster, matrix),
        run=run,
        shown_rows=shown_rows,
        rounds=int(booster.n_estimators),
        conventions=_conventions(booster),
        confirm_rows=partial(_confirm_rows, [*transformers, booster], features, signs),
    )
    parts = (matrix.data, matrix.indices, matrix.indptr) if sparse.issparse(matrix) else (matrix,)
    return trained, hash_arrays(signs, weights, *parts)


def _confirm_rows(flat: list[Any], features: Any, labels: Any) -> None:
    with _own_code(
        "The audit failed, and the Pipeline's steps could not be tried to rule them out"
    ):
        step = unrepeatable_step(flat, features, labels)
    if step is not None:
        raise _not_rebuilt(type(step).__name__)


def _not_rebuilt(step: str) -> CannotRun:
    return CannotRun(
        f"The {step} gives other values in training than afterwards, so the rows that the booster "
        "saw cannot be rebuilt. Keep the output of fit_transform, and audit the AdaBoostClassifier "
        "alone on that."
    )


def steps(model: Any) -> list[Any]:
    """The transformers and then the booster, of a model that can be audited."""
    flat = _flattened(model) or [model]
    _check_kind(flat[-1])
    _check_state(flat[-1])
    parts = model.get_params(deep=True).values() if isinstance(model, Pipeline) else ()
    if any(isinstance(part, TargetEncoder) for part in parts):
        raise _not_rebuilt("TargetEncoder")
    return flat


def _flattened(model: Any) -> list[Any]:
    if isinstance(model, Pipeline):
        return [part for _, step in model.steps for part in _flattened(step)]
    return [] if model is None or (isinstance(model, str) and model == "passthrough") else [model]


def _check_kind(booster: Any) -> None:
    if isinstance(booster, str | os.PathLike):
        raise CannotRun("Give the model itself. To audit a file, run `adaboost-verify audit FILE`.")
    if isinstance(booster, AdaBoostRegressor):
        raise CannotRun("The model is a regressor. Only two-class classifiers can be audited.")
    if hasattr(booster, "best_estimator_"):
        raise CannotRun("The model is a parameter search. Audit its best_estimator_ instead.")
    if not isinstance(booster, AdaBoostClassifier):
        raise CannotRun(
            f"The model is a {type(booster).__name__}, not a fitted AdaBoostClassifier or a "
            "Pipeline that ends in one. To audit another AdaBoost, write its rounds to a run file."
        )
    if getattr(booster, "algorithm", None) == "SAMME.R":
        raise CannotRun(
            "The model uses SAMME.R, which boosts probabilities and is another algorithm. "
            'Train it with algorithm="SAMME".'
        )


def _check_state(booster: Any) -> None:
    if not len(getattr(booster, "estimators_", ())):
        raise CannotRun("The model is not fitted. Call fit before auditing it.")
    if (count := len(booster.classes_)) != 2:
        raise CannotRun(
            f"The model has {count} class{'es' * (count != 1)}. Only two-class models can be "
            "audited."
        )
    rules = len(booster.estimators_)
    for name in ("estimator_weights_", "estimator_errors_"):
        if (count := len(getattr(booster, name, ()))) < rules:
            raise CannotRun(f"The model is damaged: it has {rules} rules but {count} {name}.")


@contextmanager
def _own_code(failure: str) -> Iterator[None]:
    """Run the model's own code, which may raise anything."""
    try:
        with warnings.catch_warnings():
            # Columns have been matched already.
            warnings.filterwarnings("ignore", "X (has|does not have valid) feature names")
            yield
    except CannotRun:
        raise
    except Exception as error:
        raise CannotRun(f"{failure}: {first_lines(error)}.") from error


def _conventions(booster: Any) -> Conventions:
    return Conventions(
        precision="float64",
        coefficient_scale=2,
        learning_rate=float(booster.learning_rate),
        score="2F/A",
        probability="logistic(2F/A)",
    )


def _spread(rows: int) -> np.ndarray | None:
    if rows <= MOST_SHOWN_ROWS:
        return None
    return np.arange(MOST_SHOWN_ROWS) * (rows - 1) // (MOST_SHOWN_ROWS - 1)


def _take(table: Any, rows: np.ndarray) -> Any:
    return getattr(table, "iloc", table)[rows]


def _run(booster: Any, shown: Any) -> Run:
    # After an early stop, both arrays are padded to the number of rounds asked for.
    stored = len(booster.estimators_)
    with sklearn.config_context(assume_finite=True):
        scores = np.asarray(booster.decision_function(shown), dtype=np.float64)
        voted = _remembering(booster, shown, scores)
        return Run(
            coefficients=np.array(booster.estimator_weights_[:stored], dtype=np.float64),
            errors=np.array(booster.estimator_errors_[:stored], dtype=np.float64),
            scores=scores,
            predictions=_signs(voted.predict(shown), booster.classes_),
            probabilities=np.asarray(voted.predict_proba(shown), dtype=np.float64),
        )


def _remembering(booster: Any, shown: Any, scores: np.ndarray) -> Any:
    """A copy whose predict and predict_proba do not take the whole vote over again."""
    voted = copy.copy(booster)
    voted.decision_function = lambda rows: (
        scores.copy() if rows is shown else booster.decision_function(rows)
    )
    return voted


def _signs(labels: Any, classes: np.ndarray) -> np.ndarray:
    labels = np.asarray(labels)
    return np.where(labels == classes[1], 1.0, np.where(labels == classes[0], -1.0, np.nan))


def _tree_rules(booster: Any, matrix: Any) -> Callable[[int], np.ndarray]:
    """A tree's own descent, with each leaf labelled once instead of each row."""

    def rule(index: int) -> np.ndarray:
        estimator = booster.estimators_[index]
        leaf_labels = estimator.classes_[estimator.tree_.value[:, 0].argmax(axis=1)]
        outputs: np.ndarray = _signs(leaf_labels, booster.classes_)[estimator.tree_.apply(matrix)]
        return outputs

    return rule


def _other_rules(booster: Any, matrix: Any) -> Callable[[int], np.ndarray]:
    def rule(index: int) -> np.ndarray:
        with _own_code(f"The rule of round {index + 1} cannot predict"):
            return _signs(booster.estimators_[index].predict(matrix), booster.classes_)

    return rule
