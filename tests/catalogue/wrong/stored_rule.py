"""Faults that make the stored rule differ from the rule that was scored."""

import copy

import numpy as np

from catalogue.base import AdaBoost
from catalogue.stumps import StrictValueStump, Stump, ValueStump


class _AltersStump(AdaBoost):
    def _store(self, this, alpha):
        if isinstance(this.rule, Stump):
            self._alter(this.rule)
        super()._store(this, alpha)


class StoredRuleUsesStrictInequality(_AltersStump):
    """Scores x ≤ t and stores x < t."""

    _stump = ValueStump

    def _alter(self, stump):
        stump._side = "left"


class FlippedRuleDiffersAtThreshold(_AltersStump):
    """Stores x > t as the opposite of x < t."""

    _stump = StrictValueStump

    def _alter(self, stump):
        if stump.left > 0:
            stump._side = "right"


class PolarityNotStored(_AltersStump):
    """Searches both directions, and stores every rule as positive on the right."""

    def _alter(self, stump):
        stump.left, stump.right = -1, 1


class FeatureNotStored(_AltersStump):
    """Searches all features, and applies every threshold to the first."""

    def _alter(self, stump):
        stump.feature = 0


class StoredThresholdRounded(_AltersStump):
    """Stores the threshold to one decimal place."""

    def _alter(self, stump):
        stump.threshold = round(stump.threshold, 1)


class RuleAbstainsAtThreshold(AdaBoost):
    """Predicts s·sign(x − t), which is 0 at x = t."""

    class _stump(ValueStump):
        def predict(self, X):
            return self.right * np.sign(np.asarray(X, float)[:, self.feature] - self.threshold)


class OneLearnerRefittedEveryRound(AdaBoost):
    """Never copies the learner, so all the stored rules are the last one."""

    def _learner(self):
        return self.estimators_[0] if self.estimators_ else super()._learner()


class StoresPreviousRule(AdaBoost):
    """From round 2 on, stores the rule of the round before."""

    def _store(self, this, alpha):
        stale = copy.copy(self._previous) if self.estimators_ else this.rule
        self._previous = this.rule
        super()._store(this._replace(rule=stale), alpha)
