"""The weak learner that is handed to an implementation which accepts one."""

import copy
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

import adaboost_reference
from adaboost_spec.formats.cases import CLASSES, Case, Coding


class Log:
    """What the learner was asked during one fit. Every copy of the learner shares it."""

    def __init__(self, case: Case, coding: Coding = "-1/+1") -> None:
        self.case = case
        self.calls = 0
        # None once the learner has been given other rows than the case's own.
        self.weights: list[np.ndarray] | None = []
        # False once a script has been given features that are not its rows' numbers.
        self.is_followed = True
        self._classes = np.array(CLASSES[coding])

    def classes_of(self, labels: np.ndarray) -> np.ndarray:
        """The two classes, as the implementation codes them. A sample may hold only one."""
        seen = np.unique(labels)
        if len(seen) == 2:
            self._classes = seen
        elif not np.isin(seen, self._classes).all():
            self._classes = np.array([0 if 0 in seen else -1, 1])
        return self._classes

    def rule_for(
        self, features: np.ndarray, signs: np.ndarray, weights: np.ndarray | None
    ) -> Callable[[np.ndarray], np.ndarray]:
        given = np.ones(len(signs)) if weights is None else weights
        self._note(features, given, weighted=weights is not None)
        self.calls += 1
        script = self.case.script
        if script is None:
            usable = np.nan_to_num(given, nan=0, posinf=1).clip(min=0)
            return adaboost_reference.StumpLearner(features)(features, signs, usable)
        outputs = script[min(self.calls, len(script)) - 1]
        return lambda points: outputs[self._numbers(points)]

    def _numbers(self, points: np.ndarray) -> np.ndarray:
        """The only feature of a scripted point is its number, unless it has been transformed."""
        numbers = points[:, 0].astype(int)
        self.is_followed &= bool((numbers == points[:, 0]).all())
        return numbers

    def _note(self, features: np.ndarray, weights: np.ndarray, weighted: bool) -> None:
        case = self.case
        if self.weights is None:
            return
        if np.array_equal(features[:, : case.features.shape[1]], case.features):
            self.weights.append(weights.copy())
        elif weighted and case.script is not None and len(np.unique(features)) == len(features):
            self.weights.append(np.bincount(self._numbers(features), weights, case.rows))
        else:
            self.weights = None


class Injected:
    """Serves as a scikit-learn estimator, as a class or factory of them, and as a callback.

    Once fitted it is a rule, with `predict` or by being called.
    """

    def __init__(self, log: Log) -> None:
        self._log = log
        self._rule: Callable[[np.ndarray], np.ndarray] | None = None

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if len(arguments) == 1 and not named and self._rule is not None:
            return self.predict(arguments[0])
        arrays = [each for each in (*arguments, *named.values()) if np.ndim(each) > 0]
        return Injected(self._log).fit(*_in_order(arrays)) if arrays else Injected(self._log)

    def fit(self, X: Any, y: Any, sample_weight: Any = None, **named: Any) -> "Injected":
        labels = np.ravel(y)
        weights = next(iter(named.values()), None) if sample_weight is None else sample_weight
        self.classes_ = self._log.classes_of(labels)
        self._rule = self._log.rule_for(
            np.asarray(X, float),
            np.where(labels == self.classes_[1], 1.0, -1.0),
            None if weights is None else np.ravel(weights).astype(float),
        )
        return self

    train = fit

    def predict(self, X: Any) -> Any:
        assert self._rule is not None, "the weak learner has not been fitted"
        outputs = self._rule(np.atleast_2d(np.asarray(X, float)))
        labels = self.classes_[(outputs > 0).astype(int)]
        return labels if np.ndim(X) > 1 else labels[0]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {}

    def set_params(self, **_: Any) -> "Injected":
        return self

    def __deepcopy__(self, _: object) -> "Injected":
        return copy.copy(self)

    def __sklearn_clone__(self) -> "Injected":
        return Injected(self._log)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())


def is_our_doing(error: BaseException) -> bool:
    """Whether the error came from inside the injected learner, or from something that it lacks."""
    files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
    is_lacking = isinstance(error, TypeError | AttributeError) and Injected.__name__ in str(error)
    return is_lacking or __file__ in files


def _in_order(arrays: list[Any]) -> list[Any]:
    """Features, labels, weights, whichever order they came in."""
    features = next((each for each in arrays if np.ndim(each) == 2), arrays[0])
    others = [each for each in arrays if each is not features]
    return [features, *sorted(others, key=_unlike_labels)]


def _unlike_labels(values: Any) -> tuple[bool, bool]:
    return not np.isin(values, (-1, 0, 1)).all(), bool(np.min(values) >= 0 and np.ptp(values) == 0)
