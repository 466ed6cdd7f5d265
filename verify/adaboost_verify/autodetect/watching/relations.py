"""How the quantities of a program's own rounds bear on each other.

One fault breaks one of these relations, and the rest still tell which variable is which.
"""

import numpy as np

from adaboost_spec.formats.cases import Case
from adaboost_verify.autodetect.terms import NEAR, SCALES, gap


def shares_of(weights: np.ndarray, mistakes: np.ndarray) -> np.ndarray:
    """Each round's error, under that round's weights."""
    return np.asarray((weights * mistakes).sum(axis=1) / weights.sum(axis=1))


def steps_for(errors: np.ndarray, rate: float) -> np.ndarray:
    return np.asarray(rate * np.log((1 - errors) / errors) / 2)


def follow_from(steps: np.ndarray, errors: np.ndarray, case: Case) -> np.ndarray:
    """By the formula, with the learning rate or without it. `errors` may hold a series a row."""
    rates = [scale * rate for scale in SCALES for rate in (case.learning_rate, 1.0)]
    expected = np.multiply.outer(rates, steps_for(errors, 1.0))
    misses = np.abs(expected - steps).max(axis=-1)
    return np.asarray((misses < NEAR * np.abs(steps).max()).any(axis=0))


def move_by_mistakes(weights: np.ndarray, mistakes: np.ndarray) -> bool:
    """Whether each update has one factor for the mistakes, and another for the other rows."""
    for factors, wrong in zip(np.diff(np.log(weights), axis=0), mistakes, strict=False):
        if any(side.any() and np.ptp(factors[side]) > NEAR for side in (wrong, ~wrong)):
            return False
    return gap(weights[1], weights[0]) > NEAR


def move_by_steps(weights: np.ndarray, steps: np.ndarray) -> bool:
    """Whether each update parts its two factors by α, or by 2α."""
    spreads = np.ptp(np.diff(np.log(weights), axis=0), axis=1)
    return any(gap(scale * np.abs(steps[:-1]), spreads) < NEAR for scale in SCALES)


def start_as_given(weights: np.ndarray, case: Case) -> bool:
    return gap(weights[0], case.initial_weights) < NEAR
