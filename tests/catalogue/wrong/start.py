"""Faults in the first weights."""

import numpy as np

from catalogue.base import AdaBoost, PlainError


class IgnoresSampleWeights(AdaBoost):
    """Accepts sample weights and starts from 1/n all the same."""

    def _start(self, y, sample_weight):
        return super()._start(y, None)


class SampleWeightsNotNormalised(PlainError):
    """Uses the sample weights as given, whatever their sum."""

    def _start(self, y, sample_weight):
        if sample_weight is None:
            return super()._start(y, None)
        return np.array(sample_weight, float)


class StartsFromOneOverRowsPlusOne(PlainError):
    """Starts with weights that sum to n/(n + 1)."""

    def _start(self, y, sample_weight):
        return super()._start(y, sample_weight) * len(y) / (len(y) + 1)


class BalancesClassesUnasked(AdaBoost):
    """Gives each class half of the first weights."""

    def _start(self, y, sample_weight):
        weights = super()._start(y, sample_weight)
        totals = np.where(y > 0, weights[y > 0].sum(), weights[y < 0].sum())
        return self._normalise(weights / np.where(totals > 0, totals, 1))


class SquaresSampleWeights(AdaBoost):
    """Applies the sample weights twice over."""

    def _start(self, y, sample_weight):
        return self._normalise(super()._start(y, sample_weight) ** 2)


class SampleWeightsRoundedUpToCounts(AdaBoost):
    """Treats sample weights as whole numbers of copies."""

    def _start(self, y, sample_weight):
        return super()._start(y, None if sample_weight is None else np.ceil(sample_weight))


class ZeroSampleWeightMeansMissing(AdaBoost):
    """Replaces a sample weight of 0 with the default of 1."""

    def _start(self, y, sample_weight):
        if sample_weight is not None:
            sample_weight = [weight or 1.0 for weight in sample_weight]
        return super()._start(y, sample_weight)


class SampleWeightsLeftInOldOrder(AdaBoost):
    """Groups the rows by class, and leaves the sample weights where they were."""

    def fit(self, X, y, sample_weight=None):
        order = np.argsort(y, kind="stable")
        return super().fit(np.asarray(X)[order], np.asarray(y)[order], sample_weight)
