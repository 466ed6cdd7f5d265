"""The weak learners of the catalogue. All take and return labels of ±1."""

import numpy as np


class Stump:
    """The rule of least weighted error among all splits and the two constant rules."""

    _dtype = np.float64
    # "right" sends x = threshold to the left leaf, and "left" sends it to the right one.
    _side = "right"

    def fit(self, X, y, sample_weight):
        # A row without weight must not move a threshold.
        held = sample_weight != 0
        X, y, weights = np.asarray(X, self._dtype)[held], y[held], sample_weight[held]
        tables = [self._candidates(X, y, weights, feature) for feature in self._columns(X)]
        costs, features, thresholds, lefts, rights = np.concatenate(tables, axis=1)
        best = self._choose(costs)
        self.feature, self.threshold = int(features[best]), float(thresholds[best])
        self.left, self.right = int(lefts[best]), int(rights[best])
        return self

    def predict(self, X):
        column = np.asarray(X, self._dtype)[:, self.feature]
        return np.where(self._goes_left(column), self.left, self.right)

    def _goes_left(self, column):
        return column <= self.threshold if self._side == "right" else column < self.threshold

    def _columns(self, X):
        return range(X.shape[1])

    def _candidates(self, X, y, weights, feature):
        """A column for each rule: its cost, feature, threshold, left label and right label."""
        order = self._order(X[:, feature])
        column, y, weights = X[order, feature], y[order], weights[order]
        thresholds, cuts = self._splits(column)
        masses = np.zeros((2, len(column) + 2), weights.dtype)
        masses[0, 1:-1], masses[1, 1:-1] = weights * (y < 0), weights * (y > 0)
        # Summing from each end avoids a subtraction, so tiny errors keep their digits.
        left = masses.cumsum(axis=1)[:, cuts]
        right = masses[:, ::-1].cumsum(axis=1)[:, len(column) - cuts]
        options = self._options(left, right)
        table = np.empty((5, len(options), len(thresholds)))
        table[1], table[2] = feature, thresholds
        for index, option in enumerate(options):
            table[0, index], table[3, index], table[4, index] = option
        return table.reshape(5, -1)

    def _order(self, column):
        return column.argsort(kind="stable")

    def _splits(self, column):
        """The thresholds on a sorted column, and how many rows lie to the left of each."""
        distinct = np.concatenate([column[:1], column[1:][column[1:] != column[:-1]]])
        thresholds = self._thresholds(distinct)
        return thresholds, column.searchsorted(thresholds, self._side)

    def _thresholds(self, values):
        """From the distinct values in order. A threshold of −∞ makes a constant rule."""
        middles = values[:-1] / 2 + values[1:] / 2
        return np.concatenate([[-np.inf], np.where(middles < values[1:], middles, values[:-1])])

    def _options(self, left, right):
        """(costs, left label, right label), from each leaf's negative and positive weight."""
        return [(left[1] + right[0], -1, 1), (left[0] + right[1], 1, -1)]

    def _choose(self, costs):
        return costs.argmin()


class ValueStump(Stump):
    """Tests x ≤ t, where t is a value of the feature."""

    def _thresholds(self, values):
        return np.concatenate([[-np.inf], values[:-1]])


class StrictValueStump(Stump):
    """Tests x < t, where t is a value of the feature."""

    _side = "left"

    def _thresholds(self, values):
        return values


class GiniStump(Stump):
    """The split of least Gini impurity, with the heavier class in each leaf."""

    def _options(self, left, right):
        costs = self._impurity(*left) + self._impurity(*right)
        return [(costs, np.where(left[1] > left[0], 1, -1), np.where(right[1] > right[0], 1, -1))]

    def _impurity(self, negative, positive):
        """The impurity of a leaf, times its weight."""
        total = negative + positive
        return 2 * negative * (positive / np.where(total > 0, total, 1))


class EntropyStump(GiniStump):
    """The split of greatest information gain."""

    def _impurity(self, negative, positive):
        masses = np.array([negative, positive, negative + positive])
        logs = np.log(np.where(masses > 0, masses, 1))
        return negative * (logs[2] - logs[0]) + positive * (logs[2] - logs[1])


class Leaves:
    """A fitted rule whose two outputs are replaced by other values."""

    def __init__(self, rule, negative, positive):
        self._rule, self._negative, self._positive = rule, negative, positive

    def predict(self, X):
        return np.where(np.asarray(self._rule.predict(X)) > 0, self._positive, self._negative)


def negated(rule):
    return Leaves(rule, 1, -1)
