"""Faults in handling the caller's arrays and their dtypes."""

import numpy as np

from catalogue.base import AdaBoost
from catalogue.stumps import Stump, ValueStump


class NormalisesCallersWeights(AdaBoost):
    """Divides the caller's sample weights by their sum, in place."""

    def _start(self, y, sample_weight):
        if sample_weight is not None:
            sample_weight = np.asarray(sample_weight, float)
            sample_weight /= sample_weight.sum()
        return super()._start(y, sample_weight)


class RecodesCallersLabels(AdaBoost):
    """Turns the caller's labels of 0 into −1, in place."""

    def _encode(self, y):
        signs = super()._encode(y)
        if self.classes_.tolist() == [0, 1]:
            y[:] = signs
        return signs


class SortsCallersRows(AdaBoost):
    """Sorts the caller's rows and labels by the first feature, in place."""

    def fit(self, X, y, sample_weight=None):
        X, y = np.asarray(X), np.asarray(y)
        order = X[:, 0].argsort(kind="stable")
        X[:], y[:] = X[order], y[order]
        weights = None if sample_weight is None else np.asarray(sample_weight)[order]
        return super().fit(X, y, weights)


class _KeepsDtype(AdaBoost):
    def _features(self, X):
        return np.asarray(X)


class MidpointOverflowsSmallIntegers(_KeepsDtype):
    """Computes (a + b)/2 in the features' own dtype, where 100 + 101 can wrap."""

    class _stump(Stump):
        _dtype = None

        def _thresholds(self, values):
            return np.concatenate([[-np.inf], (values[:-1] + values[1:]) / 2])


class DifferenceWrapsUnsignedIntegers(_KeepsDtype):
    """Tests x − t ≤ 0 in the features' own dtype, where a negative difference can wrap."""

    class _stump(ValueStump):
        _dtype = None

        def _goes_left(self, column):
            if np.isinf(self.threshold):
                return super()._goes_left(column)
            return column - column.dtype.type(self.threshold) <= 0


class ScoresInFeatureDtype(AdaBoost):
    """Writes the scores into an array like a column of X, so integer features truncate them."""

    def decision_function(self, X):
        scores = super().decision_function(X)
        return scores.astype(int) if np.asarray(X).dtype.kind in "iu" else scores


class PredictsOnHalfPrecisionFeatures(AdaBoost):
    """Rounds the features to float16 when predicting, but not when fitting."""

    def _stages(self, X):
        return super()._stages(np.asarray(X).astype(np.float16))
