"""Recognising another algorithm, by what one round scores on the two sides of a split."""

import math

import numpy as np

from adaboost_spec.formats.runs import Run
from adaboost_spec.strategies import datasets
from adaboost_verify.diagnosis.evidence import Evidence
from adaboost_verify.report import Cause

# The negative and positive rows on the left, then on the right. The classes are equal in size, so
# a prior adds nothing, and the ratio of the two scores depends on no scale or learning rate.
_COUNTS = (90, 30, 15, 75)

_ALGORITHMS = {
    math.log(30 / 90) / math.log(75 / 15): Cause(
        "algorithm.real",
        "This is Real AdaBoost (SAMME.R), not discrete AdaBoost: each side of a split scores its "
        "own log-odds. These clauses are for rules of ±1.",
    ),
    ((30 - 90) / 120) / ((75 - 15) / 90): Cause(
        "algorithm.gradient",
        "This is gradient boosting or Gentle AdaBoost, not discrete AdaBoost: each side of a split "
        "is fitted a step of its own. These clauses are for rules of ±1.",
    ),
}


def other_algorithm(evidence: Evidence) -> Cause | None:
    features, labels = np.repeat([-1, -1, 1, 1], _COUNTS), np.repeat([-1, 1, -1, 1], _COUNTS)
    result = evidence.run(evidence.abilities.fitted(datasets.dataset(features, labels, 1)))
    if result is None or not isinstance(result.outcome, Run) or not result.judgement.violations:
        return None
    if result.outcome.coefficients is not None and len(result.outcome.coefficients) > 1:
        return None
    scores = _scores(result.outcome)
    rows = result.trial.case.rows
    if scores is None or scores.ndim != 1 or len(scores) < rows:
        return None
    ratio = scores[0] / scores[rows - 1]
    # Real AdaBoost is often smoothed by a row or so.
    return next((cause for known, cause in _ALGORITHMS.items() if abs(ratio - known) < 0.01), None)


def _scores(run: Run) -> np.ndarray | None:
    if run.scores is not None:
        return run.scores
    if run.probabilities is not None and run.probabilities.shape[1:] == (2,):
        return np.asarray(np.log(run.probabilities[:, 1] / run.probabilities[:, 0]))
    return run.rules[0] if run.rules is not None and len(run.rules) else None
