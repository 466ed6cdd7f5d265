"""Programs in scikit-learn's style."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import check_X_y


class Samme(ClassifierMixin, BaseEstimator):
    def __init__(self, base_estimator=None, n_estimators=50, learning_rate=1.0):
        self.base_estimator = base_estimator
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate

    def fit(self, X, y, sample_weight=None):
        X, y = check_X_y(X, y)
        self.classes_ = np.unique(y)
        w = np.ones(len(y)) if sample_weight is None else np.array(sample_weight, float)
        self.estimators_, self.alphas_ = [], []
        for _ in range(self.n_estimators):
            w /= w.sum()
            tree = clone(self.base_estimator or DecisionTreeClassifier(max_depth=1))
            miss = tree.fit(X, y, sample_weight=w).predict(X) != y
            err = w[miss].sum()
            if err >= 0.5:
                break
            self.estimators_.append(tree)
            if err == 0:
                self.alphas_.append(sum(self.alphas_) + 1)
                break
            self.alphas_.append(2 * self.learning_rate * 0.5 * (np.log1p(-err) - np.log(err)))
            w *= np.exp(self.alphas_[-1] * (miss - 0.5))
        return self

    def predict(self, X):
        votes = np.zeros(len(X))
        for alpha, tree in zip(self.alphas_, self.estimators_, strict=True):
            votes += np.where(tree.predict(X) == self.classes_[-1], alpha, -alpha)
        return self.classes_[np.where(votes > 0, -1, 0)]


class Subclass(AdaBoostClassifier):
    def __init__(self, note="", **keywords):
        super().__init__(**keywords)
        self.note = note


trained = AdaBoostClassifier(n_estimators=2).fit([[0], [1], [2]], ["a", "b", "a"])
