"""AdaBoost with a private method for each step. Labels are -1 and +1."""

import numpy as np


class AdaBoostClassifier:
    def __init__(self, rounds=30):
        self._rounds = rounds

    def fit(self, X, y):
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        self._reset(X)
        while len(self._learners) < self._rounds:
            learner = self._fit_learner(X, y)
            output = self._apply(learner, X)
            total_error = self._total_error(output, y)
            if self._is_useless(total_error):
                break
            say = self._amount_of_say(total_error)
            self._learners.append((learner, say))
            if total_error == 0:
                break
            self._reweight(say, output, y)
            self._normalise()
        return self

    def predict(self, X):
        X = np.asarray(X, dtype=float)
        return np.where(self._score(X) < 0, -1, 1)

    def _reset(self, X):
        self._learners = []
        self._weights = np.ones(X.shape[0]) / X.shape[0]

    def _fit_learner(self, X, y):
        candidates = []
        for j in range(X.shape[1]):
            splits = np.unique(X[:, j])
            outputs = np.where(X[:, j] >= splits[:, np.newaxis], 1, -1)
            correlations = outputs @ (self._weights * y)
            k = np.argmax(np.abs(correlations))
            direction = 1 if correlations[k] >= 0 else -1
            candidates.append((abs(correlations[k]), (j, splits[k], direction)))
        return max(candidates, key=lambda candidate: candidate[0])[1]

    def _apply(self, learner, X):
        j, split, direction = learner
        return direction * np.where(X[:, j] >= split, 1, -1)

    def _total_error(self, output, y):
        return self._weights[output != y].sum()

    def _is_useless(self, total_error):
        return total_error >= 0.5

    def _amount_of_say(self, total_error):
        total_error = max(total_error, 1e-16)
        return np.log((1 - total_error) / total_error) / 2

    def _reweight(self, say, output, y):
        missed = output != y
        self._weights[missed] *= np.exp(say)
        self._weights[~missed] *= np.exp(-say)

    def _normalise(self):
        self._weights /= self._weights.sum()

    def _score(self, X):
        score = np.zeros(X.shape[0])
        for learner, say in self._learners:
            score = score + say * self._apply(learner, X)
        return score
