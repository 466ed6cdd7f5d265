"""A course assignment: a stump that sweeps each sorted feature once, and a booster around it."""

import numpy as np


class WeakClassifier:
    def fit(self, X, y, D):
        lowest = np.inf
        for j in range(X.shape[1]):
            order = np.argsort(X[:, j])
            values = X[order, j]
            signed = D[order] * y[order]
            # The error of saying +1 above each value, and -1 up to it.
            errors = D[y == -1].sum() + np.cumsum(signed)
            is_last = np.append(values[:-1] < values[1:], True)
            for b, candidates in ((1, errors), (-1, D.sum() - errors)):
                k = np.argmin(np.where(is_last, candidates, np.inf))
                if candidates[k] < lowest:
                    lowest = candidates[k]
                    self.j = j
                    self.theta = values[k]
                    self.b = b
        return self

    def predict(self, X):
        return np.where(X[:, self.j] > self.theta, self.b, -self.b)


class AdaBoost:
    def __init__(self, T=40):
        self.T = T

    def train(self, X, y):
        X = np.asarray(X, dtype=float)
        y = np.asarray(y)
        m = X.shape[0]
        self.hypotheses = []
        self.votes = []

        D = np.full(m, 1 / m)
        for _ in range(self.T):
            h = WeakClassifier().fit(X, y, D)
            guesses = h.predict(X)
            epsilon = np.dot(D, guesses != y)
            if epsilon >= 0.5:
                break

            w = 0.5 * np.log(1 / max(epsilon, 1e-16) - 1)
            self.hypotheses.append(h)
            self.votes.append(w)
            if epsilon == 0:
                break

            D = D * np.exp(-w * y * guesses)
            D = D / D.sum()

    def decision_function(self, X):
        X = np.asarray(X, dtype=float)
        f = np.zeros(X.shape[0])
        for t in range(len(self.hypotheses)):
            f += self.votes[t] * self.hypotheses[t].predict(X)
        return f

    def predict(self, X):
        return np.where(self.decision_function(X) >= 0, 1, -1)
