"""Faults in what the weak learner is given, and in its search."""

import numpy as np

from catalogue.base import AdaBoost
from catalogue.stumps import GiniStump, Stump, ValueStump


class LearnerGetsEqualWeights(AdaBoost):
    """Fits every rule to the unweighted rows."""

    def _learn(self, X, y, weights):
        return super()._learn(X, y, np.full(len(y), 1 / len(y)))


class LearnerGetsLastRoundsWeights(AdaBoost):
    """Fits each rule to the weights from before the latest update."""

    def _learn(self, X, y, weights):
        stale = self._previous if self.estimators_ else weights
        self._previous = weights
        return super()._learn(X, y, stale)


class LearnerGetsRootsOfWeights(AdaBoost):
    """Passes √w, as one would to scale the rows of a least-squares problem."""

    def _learn(self, X, y, weights):
        return super()._learn(X, y, self._normalise(np.sqrt(weights)))


class LearnerGetsTrimmedWeights(AdaBoost):
    """Hides from the learner the lightest rows, up to 5% of the weight."""

    def _learn(self, X, y, weights):
        ascending = np.sort(weights)
        cutoff = ascending[ascending.cumsum().searchsorted(0.05)]
        return super()._learn(X, y, self._normalise(np.where(weights < cutoff, 0, weights)))


class LearnerSeesFirst1000Rows(AdaBoost):
    """Hides the rows after the first 1000 from the learner."""

    def _learn(self, X, y, weights):
        return super()._learn(X, y, weights * (np.arange(len(y)) < 1000))


class SearchIgnoresWeights(AdaBoost):
    """Its own stump counts mistakes instead of weighing them."""

    class _stump(Stump):
        def fit(self, X, y, sample_weight):
            return super().fit(X, y, np.sign(sample_weight))


class OneSidedSearch(AdaBoost):
    """Tries only the rules that are positive on the right."""

    class _stump(Stump):
        def _options(self, left, right):
            return super()._options(left, right)[:1]


class SearchSkipsLastFeature(AdaBoost):
    """Stops one short of the last of several features."""

    class _stump(Stump):
        def _columns(self, X):
            return range(max(1, X.shape[1] - 1))


class SearchForgetsEarlierFeatures(AdaBoost):
    """Resets the best error at each feature, so the last feature always wins."""

    class _stump(Stump):
        def _columns(self, X):
            return [X.shape[1] - 1]


class SearchTakesFirstUsefulRule(AdaBoost):
    """Leaves the search at the first rule with an error below 0.45."""

    class _stump(Stump):
        def _choose(self, costs):
            useful = np.flatnonzero(costs < 0.45)
            return useful[0] if len(useful) else costs.argmin()


class SearchComparesRoundedErrors(AdaBoost):
    """Compares errors to two decimal places."""

    class _stump(Stump):
        def _choose(self, costs):
            return costs.round(2).argmin()


class SearchIgnoresGainsBelowMillionth(AdaBoost):
    """Keeps an earlier rule unless a later one is better by 1e-6."""

    class _stump(Stump):
        def _choose(self, costs):
            return (costs <= costs.min() + 1e-6).argmax()


class SearchSplitsBetweenEqualValues(AdaBoost):
    """Scores a cut after every sorted row, even where no threshold could make it."""

    class _stump(ValueStump):
        def _splits(self, column):
            return self._thresholds(column), np.arange(len(column))


class SearchLeavesWeightsUnsorted(AdaBoost):
    """Sorts the values and the labels, but not the weights."""

    class _stump(Stump):
        def _candidates(self, X, y, weights, feature):
            order = self._order(X[:, feature])
            return super()._candidates(X[order], y[order], weights, feature)


class ImpurityIgnoresLeafWeight(AdaBoost):
    """Adds the Gini impurities of the two leaves without weighing them."""

    class _stump(GiniStump):
        def _impurity(self, negative, positive):
            total = negative + positive
            share = positive / np.where(total > 0, total, 1)
            return np.where(total > 0, 2 * share * (1 - share), 0.5)


class LeavesLabelledByCount(AdaBoost):
    """Splits by weight, then labels each leaf by its more numerous class."""

    class _stump(GiniStump):
        def fit(self, X, y, sample_weight):
            super().fit(X, y, sample_weight)
            left = self._goes_left(X[:, self.feature])
            self.left = int(np.sign(y[left].sum())) or self.left
            self.right = int(np.sign(y[~left].sum())) or self.right
            return self


class BestErrorSurvivesTheRound(AdaBoost):
    """Keeps the old rule unless a new one beats the least error of any earlier round."""

    def _learn(self, X, y, weights):
        rule = super()._learn(X, y, weights)
        error = self._error(weights, rule.predict(X) != y)
        if self.estimators_ and error >= self.estimator_errors_.min():
            return self.estimators_[-1]
        return rule
