"""Whether some rules and coefficients are a model's own: the tests that a guess has to pass.

They only choose between readings of a program. The judge holds the chosen one to its own bounds.
"""

from typing import NamedTuple

import numpy as np

from adaboost_reference import formulas
from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.runs import Run

# Far above float32's rounding, and far below the gap between two quantities of a round.
NEAR = 1e-4
# A coefficient is α or 2α.
SCALES = (1, 2)


class Textbook(NamedTuple):
    """The weights and steps that a sequence of rules calls for. NaN follows a perfect rule."""

    weights: np.ndarray
    steps: np.ndarray


def textbook(case: Case, rules: np.ndarray) -> Textbook:
    weights, steps = np.full((len(rules), case.rows), np.nan), np.full(len(rules), np.nan)
    logs = formulas.log_distribution(case.given_weights)
    for index, margins in enumerate(rules[:, : case.rows] * case.labels):
        weights[index] = np.exp(logs)
        wrong, right = (formulas.log_mass(logs[side * margins > 0]) for side in (-1, 1))
        step = formulas.best_step(wrong, right, signed=True)
        if step is None:
            break
        steps[index] = case.learning_rate * step
        logs = formulas.reweight(logs, margins, steps[index])
    return Textbook(weights, steps)


def gap(values: np.ndarray, expected: np.ndarray) -> float:
    """The largest difference, as a share of the largest value expected. Infinite for no match."""
    if values.shape != expected.shape or not expected.any():
        return np.inf
    share = np.abs(values - expected).max() / np.abs(expected).max()
    return float(share) if np.isfinite(share) else np.inf


def gap_in_any_scale(coefficients: np.ndarray, steps: np.ndarray) -> float:
    return min(gap(coefficients, scale * steps) for scale in SCALES)


def are_proportional(values: np.ndarray, others: np.ndarray) -> bool:
    """By a positive factor."""
    return gap(values / np.abs(values).sum(), others / np.abs(others).sum()) < NEAR


def explains(run: Run, coefficients: np.ndarray, rules: np.ndarray) -> bool:
    """Whether this vote gives the run's labels, or the signs of its scores, and is not all ties."""
    agrees = agreements(run, coefficients, rules)
    return bool(len(agrees) and agrees.all())


def agreements(run: Run, coefficients: np.ndarray, rules: np.ndarray) -> np.ndarray:
    """For each point on which this vote is clear, whether the run's output has the same sign."""
    outputs = run.scores if run.predictions is None else run.predictions
    if outputs is None or outputs.ndim != 1 or len(outputs) < rules.shape[1]:
        return np.zeros(1, bool)
    scores = coefficients @ rules
    is_clear = np.abs(scores) > NEAR * np.abs(coefficients[np.isfinite(coefficients)]).sum()
    return np.asarray(np.sign(outputs[: len(scores)][is_clear]) == np.sign(scores[is_clear]))
