"""Three faults that are apart: a second fit, a crash at ε = 0, and a learning rate."""

import numpy as np


class Boost:
    def __init__(self, n_estimators=10, learning_rate=1.0):
        self.n_estimators, self.learning_rate = n_estimators, learning_rate
        self.rules, self.alphas = [], []

    def fit(self, X, y):
        weights = np.full(len(y), 1 / len(y))
        for _ in range(self.n_estimators):
            rule = best_stump(X, y, weights)
            error = float(weights[rule(X) != y].sum())
            self.rules.append(rule)
            self.alphas.append(np.log((1 - error) / error) / 2)
            weights = weights * np.exp(-self.alphas[-1] * y * rule(X))
            weights /= weights.sum()

    def predict(self, X):
        return np.sign(np.dot(self.alphas, [rule(X) for rule in self.rules]))


def best_stump(X, y, weights):
    options = []
    for column, values in enumerate(X.T):
        cuts = np.unique(values)
        errors = ((values >= cuts[:, None]) != (y > 0)) @ weights
        options += [(errors.min(), column, cuts[errors.argmin()], 1)]
        options += [(1 - errors.max(), column, cuts[errors.argmax()], -1)]
    _, column, cut, sign = min(options)
    return lambda points: np.where(points[:, column] >= cut, sign, -sign)
