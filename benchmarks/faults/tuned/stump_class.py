"""AdaBoost with a helper class for the stump. Labels are -1 and +1."""

import numpy as np


class Stump:
    def __init__(self):
        self.feature = 0
        self.threshold = 0.0
        self.polarity = 1
        self.alpha = 0.0

    def predict(self, X):
        column = X[:, self.feature]
        return np.where(column > self.threshold, self.polarity, -self.polarity)


class AdaBoost:
    def __init__(self, n_clf=10):
        self.n_clf = n_clf
        self.clfs = []

    def fit(self, X, y):
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        n_samples = len(y)
        w = np.full(n_samples, 1 / n_samples)
        self.clfs = []

        for _ in range(self.n_clf):
            clf, error = self._best_stump(X, y, w)
            if error >= 0.5:
                break
            clf.alpha = 0.5 * np.log((1 - error) / max(error, 1e-16))
            self.clfs.append(clf)
            if error == 0:
                break

            predictions = clf.predict(X)
            w *= np.exp(-clf.alpha * y * predictions)
            w /= np.sum(w)
        return self

    def _best_stump(self, X, y, w):
        clf = Stump()
        min_error = float("inf")
        for feature in range(X.shape[1]):
            column = X[:, feature]
            thresholds = np.append(-np.inf, np.unique(column))
            above = column > thresholds[:, None]
            for polarity in (1, -1):
                guesses = np.where(above, polarity, -polarity)
                errors = (guesses != y) @ w
                best = np.argmin(errors)
                if errors[best] < min_error:
                    min_error = errors[best]
                    clf.feature = feature
                    clf.threshold = thresholds[best]
                    clf.polarity = polarity
        return clf, min_error

    def predict(self, X):
        X = np.asarray(X, dtype=float)
        total = np.zeros(len(X))
        for clf in self.clfs:
            total += clf.alpha * clf.predict(X)
        return np.where(total >= 0, 1, -1)
