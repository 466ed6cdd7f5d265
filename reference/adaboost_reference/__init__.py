"""Binary, discrete AdaBoost in plain float64 NumPy.

Read `formulas` for the mathematics, `boosting` for the loop, `learners` for the weak rules and
`ensemble` for the model that comes out.
"""

from adaboost_reference.boosting import AboveHalf, fit
from adaboost_reference.ensemble import Ensemble, Round, Stop
from adaboost_reference.formulas import (
    best_step,
    label,
    least_error_rule,
    log_distribution,
    log_mass,
    log_normaliser,
    margin,
    probability,
    reweight,
)
from adaboost_reference.learners import DictionaryLearner, Learner, Rule, Stump, StumpLearner

__all__ = [
    "AboveHalf",
    "DictionaryLearner",
    "Ensemble",
    "Learner",
    "Round",
    "Rule",
    "Stop",
    "Stump",
    "StumpLearner",
    "best_step",
    "fit",
    "label",
    "least_error_rule",
    "log_distribution",
    "log_mass",
    "log_normaliser",
    "margin",
    "probability",
    "reweight",
]
