"""AdaBoost.M1 on scikit-learn stumps, with labels of 0 and 1, as a blog post would write it."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier


def compute_error(y, y_pred, weights):
    return np.sum(weights * (y != y_pred)) / np.sum(weights)


def compute_alpha(error):
    error = max(error, 1e-15)
    return np.log((1 - error) / error)


def update_weights(weights, alpha, y, y_pred):
    weights = weights * np.exp(alpha * (y != y_pred))
    return weights / np.sum(weights)


class BoostedTrees:
    def __init__(self, n_estimators=50):
        self.n_estimators = n_estimators
        self.trees = []
        self.alphas = []

    def fit(self, X, y):
        self.trees = []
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
            weights = update_weights(weights, alpha, y, y_pred)

            self.trees.append(tree)
            self.alphas.append(alpha)
            if error == 0:
                break
        return self

    def predict(self, X):
        total = np.zeros(len(X))
        for alpha, tree in zip(self.alphas, self.trees, strict=True):
            total += alpha * (2 * tree.predict(X) - 1)
        return (total > 0).astype(int)
