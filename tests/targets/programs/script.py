"""A script: it reads a file that is not there, asks a question, trains, and exits."""

import sys
from pathlib import Path

import numpy as np

data = np.loadtxt(Path("no", "such", "spambase.csv"), delimiter=",")
TINY = 1e-10


class DecisionStump:
    def predict(self, X):
        return np.where(X[:, self.feature_idx] < self.threshold, -self.polarity, self.polarity)


class Adaboost:
    def __init__(self, n_clf=5):
        self.n_clf = n_clf

    def fit(self, X, y):
        w = np.full(len(X), 1 / len(X))
        self.clfs = []
        for _ in range(self.n_clf):
            clf, min_error = DecisionStump(), float("inf")
            for feature_i in range(X.shape[1]):
                for threshold in np.unique(X[:, feature_i]):
                    for p in (1, -1):
                        error = w[np.where(X[:, feature_i] < threshold, -p, p) != y].sum()
                        if error < min_error:
                            min_error = error
                            clf.polarity, clf.threshold, clf.feature_idx = p, threshold, feature_i
            clf.alpha = 0.5 * np.log((1.0 - min_error + TINY) / (min_error + TINY))
            w *= np.exp(-clf.alpha * y * clf.predict(X))
            w /= np.sum(w)
            self.clfs.append(clf)

    def predict(self, X):
        return np.sign(np.sum([clf.alpha * clf.predict(X) for clf in self.clfs], axis=0))


def main():
    Path("trained.txt").write_text("the demonstration ran")
    Adaboost(n_clf=10**9).fit(np.eye(2), np.array([1, -1]))


question = input("Plot the result? ")
main()
sys.exit()
