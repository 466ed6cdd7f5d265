"""An AdaBoost whose accuracy looks fine, and whose weight update is wrong.

adaboost-verify check examples/buggy.py
"""

import numpy as np


class Stump:
    def __init__(self, feature, threshold, sign):
        self.feature, self.threshold, self.sign = feature, threshold, sign

    def predict(self, X):
        return np.where(X[:, self.feature] >= self.threshold, self.sign, -self.sign)


def best_stump(X, y, weights):
    stumps = [
        Stump(feature, threshold, sign)
        for feature in range(X.shape[1])
        for threshold in np.unique(X[:, feature])
        for sign in (1, -1)
    ]
    return min(stumps, key=lambda stump: weights[stump.predict(X) != y].sum())


class AdaBoost:
    def fit(self, X, y, rounds=50):
        self.stumps, self.alphas = [], []
        weights = np.ones(len(y)) / len(y)
        for _ in range(rounds):
            stump = best_stump(X, y, weights)
            wrong = stump.predict(X) != y
            error = weights[wrong].sum()
            self.stumps.append(stump)
            if error == 0:
                self.alphas.append(1 + sum(self.alphas))
                break
            self.alphas.append(0.5 * np.log((1 - error) / error))
            weights[wrong] *= np.exp(self.alphas[-1])
            weights /= weights.sum()

    def predict(self, X):
        return np.sign(np.dot(self.alphas, [stump.predict(X) for stump in self.stumps]))
