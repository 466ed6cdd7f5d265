"""`train` returns trees and coefficients, which `predict` takes back in the other order."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier


def train(X, y, T):
    D = np.full(len(y), 1 / len(y))
    trees, alphas, errors = [], [], []
    for _ in range(T):
        tree = DecisionTreeClassifier(max_depth=1).fit(X, y, sample_weight=D)
        h = tree.predict(X)
        errors.append(D[h != y].sum())
        if errors[-1] == 0:
            return [*trees, tree], [*alphas, sum(alphas) + 1], errors
        trees.append(tree)
        alphas.append(0.5 * np.log((1 - errors[-1]) / errors[-1]))
        D *= np.exp(-alphas[-1] * y * h)
        D /= D.sum()
    return trees, alphas, errors


def predict(alphas, trees, X):
    return np.sign(np.dot(alphas, [tree.predict(X) for tree in trees]))


def evaluate(y_true, y_pred):
    return np.mean(y_true == y_pred)
