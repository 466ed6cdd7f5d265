"""The form that face detection courses teach: labels of 0 and 1, and weights shrunk by beta."""

from collections import namedtuple

import numpy as np

Weak = namedtuple("Weak", "feature threshold parity")


class StrongClassifier:
    def __init__(self, rounds=20):
        self.rounds = rounds
        self.stages = []

    def fit(self, features, labels):
        features = np.asarray(features, dtype=float)
        labels = np.asarray(labels)
        self.stages = []
        weights = np.ones(len(labels))

        while len(self.stages) < self.rounds:
            weights = weights / weights.sum()
            weak = self._select_best(features, labels, weights)
            mistakes = np.abs(self._apply(weak, features) - labels)
            error = np.sum(weights * mistakes)
            if error >= 0.5:
                break

            beta = max(error, 1e-16) / (1 - error)
            weights = weights * beta ** (1 - mistakes)
            self.stages.append((np.log(1 / beta), weak))
            if error == 0:
                break
        return self

    def _select_best(self, features, labels, weights):
        best, min_error = None, float("inf")
        for feature, column in enumerate(features.T):
            thresholds, bins = np.unique(column, return_inverse=True)
            pos_below = np.cumsum(np.bincount(bins, weights * labels))
            neg_below = np.cumsum(np.bincount(bins, weights * (1 - labels)))
            pos_above = pos_below[-1] - pos_below
            neg_above = neg_below[-1] - neg_below
            for parity in (1, -1):
                errors = neg_below + pos_above if parity == 1 else pos_below + neg_above
                index = errors.argmin()
                if errors[index] < min_error:
                    min_error = errors[index]
                    best = Weak(feature, thresholds[index], parity)
        return best

    def _apply(self, weak, features):
        below = features[:, weak.feature] <= weak.threshold
        if weak.parity == 1:
            return below.astype(int)
        return (~below).astype(int)

    def predict(self, features):
        features = np.asarray(features, dtype=float)
        in_favour = np.zeros(len(features))
        alpha_sum = 0.0
        for alpha, weak in self.stages:
            in_favour += alpha * self._apply(weak, features)
            alpha_sum += alpha
        return (in_favour >= 0.5 * alpha_sum).astype(int)
