"""Split criteria, each as a range that allows for noise in the weights. Lower is better."""

from collections.abc import Callable

import numpy as np

from adaboost_spec.formats.conventions import Criterion

Impurity = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _gini(negative: np.ndarray, positive: np.ndarray) -> np.ndarray:
    return np.asarray(negative * _share(positive, negative))


def _entropy(negative: np.ndarray, positive: np.ndarray) -> np.ndarray:
    def surprise(mass: np.ndarray, other: np.ndarray) -> np.ndarray:
        return np.asarray(-mass * np.log(np.maximum(_share(mass, other), _LEAST)))

    return np.asarray(surprise(negative, positive) + surprise(positive, negative))


def _hellinger(negative: np.ndarray, positive: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(negative * positive))


def _share(mass: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.asarray(mass / np.maximum(mass + other, _LEAST))


_LEAST = 1e-308

# Each grows with both masses, so the least and greatest masses give its least and greatest value.
_IMPURITIES: dict[Criterion, Impurity] = {
    "error": np.minimum,
    "gini": _gini,
    "entropy": _entropy,
    "hellinger": _hellinger,
    "gain ratio": _entropy,
}


def criterion_range(criterion: Criterion, masses: np.ndarray) -> np.ndarray:
    """Each split's least and greatest value. `masses` is by that end, split, side and class."""
    impurity: np.ndarray = _IMPURITIES[criterion](masses[..., 0], masses[..., 1]).sum(axis=-1)
    if criterion != "gain ratio":
        return impurity
    classes = masses.sum(axis=2)
    sides = masses.sum(axis=3)
    greatest_and_least_gain = _entropy(classes[..., 0], classes[..., 1])[::-1] - impurity
    information = _entropy(sides[..., 0], sides[..., 1])
    # The split that sends every row one way has no ratio; it is worth nothing.
    ratios = np.maximum(greatest_and_least_gain, 0) / np.maximum(information, _LEAST)
    ratios[:, 0] = 0
    return np.asarray(-ratios)
