"""Faults in how many rounds are run, and in keeping the terms of earlier rounds."""

import numpy as np

from catalogue.base import AdaBoost, WithMargins


class OneRoundTooFew(AdaBoost):
    """Loops over range(1, M)."""

    def _rounds(self):
        return self.n_estimators - 1


class OneRoundTooMany(AdaBoost):
    """Loops while m ≤ M, from 0."""

    def _rounds(self):
        return self.n_estimators + 1


class AtMost50Rounds(AdaBoost):
    """Never runs more than the default number of rounds."""

    def _rounds(self):
        return min(self.n_estimators, 50)


class AtMost1000Rounds(AdaBoost):
    """Has room for only 1000 rules."""

    def _rounds(self):
        return min(self.n_estimators, 1000)


class StopsOnEqualErrors(AdaBoost):
    """Takes two successive errors within 1e-6 of each other for convergence."""

    def _take(self, this, alpha):
        if self.estimators_ and abs(this.error - self.estimator_errors_[-1]) < 1e-6:
            return None
        return super()._take(this, alpha)


class StopsWhenTrainingErrorRises(WithMargins):
    """Stops rather than add a rule that makes the vote wrong on more rows."""

    def _take(self, this, alpha):
        after = self._margins + alpha * this.agreement
        if (after <= 0).sum() > (self._margins <= 0).sum():
            return None
        return super()._take(this, alpha)


class _SpotsRepeats(AdaBoost):
    def _reset(self):
        super()._reset()
        self._seen = {}

    def _earlier(self, this):
        """The latest earlier round with the same mistakes, or None."""
        key = this.mistakes.tobytes()
        earlier, self._seen[key] = self._seen.get(key), len(self.estimators_)
        return earlier


class StopsOnRepeatedRule(_SpotsRepeats):
    """Takes a rule that was used before for convergence."""

    def _take(self, this, alpha):
        return super()._take(this, alpha) if self._earlier(this) is None else None


class RepeatedRuleOverwritesItsVote(_SpotsRepeats):
    """A repeated rule's coefficient replaces the earlier one instead of adding to it."""

    def _store(self, this, alpha):
        earlier = self._earlier(this)
        if earlier is not None:
            self.estimator_weights_[earlier] = 0
        super()._store(this, alpha)


class EarlierVotesDecay(AdaBoost):
    """Shrinks all the earlier coefficients by 1% in each round."""

    def _store(self, this, alpha):
        self.estimator_weights_ *= 0.99
        super()._store(this, alpha)


class LearningRateCompounds(AdaBoost):
    """Applies the learning rate to all the earlier coefficients again in each round."""

    def _store(self, this, alpha):
        self.estimator_weights_ *= self.learning_rate
        super()._store(this, alpha)


class StepDependsOnRoundCount(AdaBoost):
    """Anneals the step over the run, so a short run is no prefix of a long one."""

    def _step(self, this):
        return super()._step(this) * (1 - len(self.estimators_) / self.n_estimators / 10)


class SmallVotesPruned(AdaBoost):
    """After fitting, silences each rule with less than 5% of the largest coefficient."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        alphas = self.estimator_weights_
        alphas[alphas < 0.05 * alphas.max(initial=0)] = 0
        return self


class CoefficientsSortedWithoutRules(AdaBoost):
    """After fitting, sorts the coefficients and leaves the rules in their order."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self.estimator_weights_ = np.sort(self.estimator_weights_)[::-1]
        return self
