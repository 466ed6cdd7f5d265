import numpy as np


class Stump:
    """The stump of least weighted error, for labels of ±1."""

    __slots__ = ("alpha", "column", "cut", "side")

    def __init__(self, X, y, w):
        X, signed = np.asarray(X, float), np.ravel(y) * np.ravel(w)
        strongest = -1
        for column, values in enumerate(X.T):
            cuts, ranks = np.unique(values, return_inverse=True)
            above = np.bincount(ranks, signed)[::-1].cumsum()[::-1]
            edges = 2 * above - above[0]
            best = np.abs(edges).argmax()
            if abs(edges[best]) > strongest:
                strongest, self.column, self.cut = abs(edges[best]), column, cuts[best]
                self.side = 1 if edges[best] > 0 else -1

    def predict(self, X):
        return self.side * np.where(np.asarray(X, float)[:, self.column] < self.cut, -1, 1)
