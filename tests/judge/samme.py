"""SAMME, whose chance is not ½ and whose multipliers are not symmetric. Classes are 0, 1, 2, …"""

import math

import numpy as np

from adaboost_spec.core.algorithm import Algorithm
from adaboost_spec.core.errors import NO_EDGE


class Samme(Algorithm):
    name = "samme"

    def __init__(self, classes):
        self.classes = np.arange(classes)
        self.chance = 1 - 1 / classes

    def empty_vote(self, points):
        return np.zeros((points, len(self.classes)))

    def losses(self, rule, labels):
        return rule != labels

    def best_step(self, log_odds):
        return log_odds + math.log(len(self.classes) - 1)

    def allowed_steps(self, error):
        return [0.0 if error.regime in NO_EDGE else error.step]

    def log_multipliers(self, step):
        return -self.chance * step, (1 - self.chance) * step

    def vote(self, scores, rule, step):
        return scores + step * (rule[:, None] == self.classes)

    def margins(self, scores, labels):
        is_own = labels[:, None] == self.classes
        return scores[is_own] - np.where(is_own, -np.inf, scores).max(axis=1)
