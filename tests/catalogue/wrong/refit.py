"""Faults that let one fit leak into the next."""

import numpy as np

from catalogue.base import AdaBoost, WarmStart


class RefitKeepsOldRules(AdaBoost):
    """Appends the new rules to those of the first fit."""

    def _reset(self):
        if not hasattr(self, "estimators_"):
            super()._reset()


class RefitKeepsOldCoefficients(AdaBoost):
    """Clears the rules but not the coefficients, so new rules get old votes."""

    def _reset(self):
        old = getattr(self, "estimator_weights_", np.empty(0))
        super()._reset()
        self.estimator_weights_ = old

    def _terms(self):
        return list(zip(self.estimator_weights_, self.estimators_, strict=False))


class RefitStartsFromOldWeights(AdaBoost):
    """Starts from the last weights of the first fit, if the row count is the same."""

    _last = ()

    def _start(self, y, sample_weight):
        return self._last if len(self._last) == len(y) else super()._start(y, sample_weight)

    def _reweight(self, this, alpha):
        self._last = super()._reweight(this, alpha)
        return self._last


class RefitKeepsRoundCounter(AdaBoost):
    """Counts the rounds of the first fit against the second."""

    _done = 0

    def _rounds(self):
        return self.n_estimators - self._done

    def _store(self, this, alpha):
        self._done += 1
        super()._store(this, alpha)


class RefitUsesCachedFeatures(AdaBoost):
    """Searches the features of the first fit again, if the shape is the same."""

    _cached = None

    def _learn(self, X, y, weights):
        if self._cached is None or self._cached.shape != X.shape:
            self._cached = X.copy()
        return super()._learn(self._cached, y, weights)


class WarmStartForgetsWeights(WarmStart):
    """Keeps its rules when it goes on, and starts again from the first weights."""

    def _resume(self, first, margins):
        return first


class WarmStartDoublesMargins(WarmStart):
    """Goes on from weights of exp(−2yF)."""

    def _resume(self, first, margins):
        return self._tilt(first, -2 * margins)
