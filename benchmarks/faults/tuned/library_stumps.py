"""AdaBoost.M1 on scikit-learn's stumps. Labels are -1 and +1."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier


def compute_error(y, y_pred, w):
    return np.sum(w * (y != y_pred)) / np.sum(w)


def compute_alpha(error):
    return np.log((1 - error) / max(error, 1e-16))


def update_weights(w, alpha, y, y_pred):
    w = w * np.exp(alpha * (y != y_pred))
    return w / w.sum()


class BoostedTrees:
    def __init__(self, n_estimators=50):
        self.n_estimators = n_estimators
        self.models = []
        self.alphas = []

    def fit(self, X, y):
        y = np.asarray(y)
        self.models = []
        self.alphas = []
        weights = np.ones(len(y)) / len(y)

        for _ in range(self.n_estimators):
            tree = DecisionTreeClassifier(max_depth=1, random_state=0)
            tree.fit(X, y, sample_weight=weights)
            y_pred = tree.predict(X)

            error = compute_error(y, y_pred, weights)
            if error >= 0.5:
                break
            alpha = compute_alpha(error)
            self.models.append(tree)
            self.alphas.append(alpha)
            if error == 0:
                break

            weights = update_weights(weights, alpha, y, y_pred)
        return self

    def predict(self, X):
        scores = np.zeros(len(X))
        for alpha, tree in zip(self.alphas, self.models, strict=True):
            scores += alpha * tree.predict(X)
        return np.where(scores > 0, 1, -1)
