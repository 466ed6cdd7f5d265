"""Correct implementations that differ in the ways that real ones do."""

import math

import numpy as np

from catalogue.base import AdaBoost, PlainError, WarmStart, WithMargins, logistic, members
from catalogue.stumps import (
    EntropyStump,
    GiniStump,
    StrictValueStump,
    Stump,
    ValueStump,
    negated,
)

# Algebraic forms


class InverseTanh(AdaBoost):
    """α = atanh(1 − 2ε), except where 1 − 2ε would lose the digits of ε."""

    def _alpha(self, error):
        return np.arctanh(1 - 2 * error) if error > 0.01 else super()._alpha(error)


class TextbookProduct(PlainError):
    """Multiplies by exp(−αyh), then divides by the sum. It stops if that overflows."""

    def _reweight(self, this, alpha):
        weights = self._normalise(this.weights * np.exp(-alpha * this.agreement))
        return weights if np.isfinite(weights).all() else None


class HalfToEachSide(AdaBoost):
    """Divides mistakes by 2ε and the rest by 2(1 − ε), when the learning rate is 1."""

    def _reweight(self, this, alpha):
        if self.learning_rate != 1:
            return super()._reweight(this, alpha)
        return this.weights / np.where(this.mistakes, 2 * this.error, 2 * (1 - this.error))


class Beta(AdaBoost):
    """Shrinks the right rows by β = ε/(1 − ε), and votes with ln(1/β)."""

    _scale = 2

    def _alpha(self, error):
        return -np.log(error / (1 - error)) / 2

    def _reweight(self, this, alpha):
        beta = (this.error / (1 - this.error)) ** self.learning_rate
        total = this.error + beta * (1 - this.error)
        return self._normalise(this.weights * (np.where(this.mistakes, 1, beta) / total**0.5))

    def _score(self, vote, total):
        return 2 * vote


class Samme(AdaBoost):
    """Stores 2α, raises only the mistakes, and scores 2F/A."""

    _scale = 2

    def _exponents(self, this, alpha):
        return 2 * alpha * this.mistakes

    def _score(self, vote, total):
        return 2 * vote / (total or 1)

    def _link(self, vote, total):
        return logistic(2 * vote / (total or 1))


class ErrorThroughEdge(AdaBoost):
    """ε = (1 − Σwyh)/2, which is accurate only absolutely; below 1e-6 it sums the mistakes."""

    def _error(self, weights, mistakes):
        error = (1 - weights @ np.where(mistakes, -1, 1)) / 2
        return error if error > 1e-6 else super()._error(weights, mistakes)


# Ways to hold the weights


class LogWeights(AdaBoost):
    """Keeps the logarithms of the weights from round to round."""

    def _start(self, y, sample_weight):
        weights = super()._start(y, sample_weight)
        with np.errstate(divide="ignore"):
            self._logs = np.log(weights)
        return weights

    def _reweight(self, this, alpha):
        self._logs = self._logs - alpha * this.agreement
        self._logs -= np.logaddexp.reduce(self._logs)
        return np.exp(self._logs)


class WeightsFromScores(WithMargins):
    """Rebuilds the weights from F in every round."""

    def _reweight(self, this, alpha):
        return self._tilt(self._first, -self._margins)


class RescaledNowAndThen(AdaBoost):
    """Lets the sum of the weights drift until it would leave [1e-4, 1e4]."""

    def _reweight(self, this, alpha):
        if 1e-4 < this.weights.sum() * self.normalisers_[-1] < 1e4:
            return this.weights * np.exp(-alpha * this.agreement)
        return super()._reweight(this, alpha)


class WeightsSumToRowCount(AdaBoost):
    """Keeps the mean weight at 1."""

    def _normalise(self, weights):
        return weights / weights.mean()


# Arithmetic


class RunningSum(AdaBoost):
    """Adds from the first row to the last."""

    def _sum(self, values):
        return np.append(0.0, values).cumsum()[-1]


class LargestFirstSum(RunningSum):
    """Adds in the order that loses the most."""

    def _sum(self, values):
        return super()._sum(np.sort(values)[::-1])


class ExactSum(AdaBoost):
    """Adds with a single rounding."""

    def _sum(self, values):
        return np.float64(math.fsum(values.tolist()))


class MatrixVote(AdaBoost):
    """Scores with one matrix product."""

    def _tally(self, X):
        X = self._features(X)
        outputs = np.reshape([rule.predict(X) for rule in self.estimators_], (-1, len(X)))
        return self.estimator_weights_ @ outputs, np.abs(self.estimator_weights_).sum()


class Float32(AdaBoost):
    """Single precision throughout."""

    _dtype = np.float32

    class _stump(Stump):
        _dtype = np.float32

    def _step(self, this):
        return np.float32(self.learning_rate) * self._alpha(this.error)


# Weak learners


class LastOfTies(AdaBoost):
    """Takes the last of the best rules, where the base class takes the first."""

    class _stump(Stump):
        def _choose(self, costs):
            return len(costs) - 1 - costs[::-1].argmin()


class RandomOfTies(AdaBoost):
    """Draws one of the best rules, from a generator seeded at each fit."""

    class _stump(Stump):
        def __init__(self, seed):
            self._seed = seed

        def _choose(self, costs):
            return np.random.default_rng(self._seed).choice(np.flatnonzero(costs == costs.min()))

    def _learner(self):
        return self._stump(len(self.estimators_)) if self.estimator is None else super()._learner()


class ThresholdsAtValues(AdaBoost):
    """Tests x ≤ t at the values themselves, where the base class takes midpoints."""

    _stump = ValueStump


class StrictThresholdsAtValues(AdaBoost):
    """Tests x < t at the values themselves."""

    _stump = StrictValueStump


class TenStepGrid(AdaBoost):
    """Tries thresholds at each tenth of a feature's range."""

    class _stump(Stump):
        def _thresholds(self, values):
            return np.linspace(values[0], values[-1], 11)


class QuantileGrid(AdaBoost):
    """Tries thresholds at each eighth of a feature's distinct values."""

    class _stump(Stump):
        def _thresholds(self, values):
            ranks = np.arange(len(values))
            return np.interp(np.linspace(0, ranks[-1], 9), ranks, values)


class NoConstantRules(AdaBoost):
    """Always splits, unless no feature varies."""

    class _stump(Stump):
        def _columns(self, X):
            return [j for j in range(X.shape[1]) if X[:, j].min() < X[:, j].max()] or [0]

        def _thresholds(self, values):
            thresholds = super()._thresholds(values)
            return thresholds[1:] if len(values) > 1 else thresholds


class Gini(AdaBoost):
    """Splits by Gini impurity."""

    _stump = GiniStump


class Entropy(AdaBoost):
    """Splits by information gain."""

    _stump = EntropyStump


class MinimumLeafSize(AdaBoost):
    """Splits by Gini impurity, leaving at least five rows on each side."""

    class _stump(GiniStump):
        def _splits(self, column):
            thresholds, cuts = super()._splits(column)
            allowed = (cuts == 0) | ((cuts >= 5) & (len(column) - cuts >= 5))
            return thresholds[allowed], cuts[allowed]


class DepthTwoTrees(AdaBoost):
    """Grows greedy Gini trees with up to four leaves."""

    class _stump:
        def fit(self, X, y, sample_weight):
            self._root = GiniStump().fit(X, y, sample_weight)
            left = self._root._goes_left(X[:, self._root.feature])
            self._children = [
                GiniStump().fit(X, y, weights) if weights.any() else self._root
                for weights in (sample_weight * left, sample_weight * ~left)
            ]
            return self

        def predict(self, X):
            left = self._root._goes_left(np.asarray(X, float)[:, self._root.feature])
            return np.where(left, *(child.predict(X) for child in self._children))


# Boundary policies


class CapAndGoOn(AdaBoost):
    """A perfect rule gets 700, more than a row of weight 1e-300 can be behind, and it goes on."""

    def _at_zero(self, this):
        self._store(this, 700.0)
        return this.weights


class ClearTheDeficitAndGoOn(WithMargins):
    """A perfect rule lifts every margin to at least 18, and it goes on."""

    def _at_zero(self, this):
        self._store(this, 18 + max(0, -self._least_margin()))
        return this.weights


class InfinityAndStop(AdaBoost):
    """A perfect rule gets an infinite vote."""

    def _decisive(self):
        return np.inf


class KeepsZeroStepAndStops(AdaBoost):
    """A rule with ε ≥ ½ is stored with no vote and ends the run; the base class drops it."""

    def _at_half(self, this):
        self._store(this, 0.0)

    _above_half = _at_half


class ZeroStepAndGoOn(AdaBoost):
    """A rule with ε ≥ ½ is stored with no vote, and it goes on."""

    def _at_half(self, this):
        self._store(this, 0.0)
        return this.weights

    _above_half = _at_half


class NegativeStep(ZeroStepAndGoOn):
    """A rule with ε > ½ gets its negative coefficient."""

    def _above_half(self, this):
        accuracy = self._error(this.weights, ~this.mistakes)
        if accuracy == 0:
            return self._store(this, -self._decisive())
        return self._take(this, -self.learning_rate * self._alpha(accuracy))


class NegatesRule(ZeroStepAndGoOn):
    """A rule with ε > ½ is replaced by its opposite."""

    def _above_half(self, this):
        error = self._error(this.weights, ~this.mistakes)
        opposite = this._replace(rule=negated(this.rule), agreement=-this.agreement, error=error)
        return self._settle(opposite)


class DropsRuleAndGoesOn(AdaBoost):
    """A rule with ε ≥ ½ uses up its round and is not stored."""

    def _at_half(self, this):
        return this.weights

    _above_half = _at_half


class RaisesAtHalf(AdaBoost):
    """Raises if the first rule has ε ≥ ½, and stops if a later one has."""

    def _at_half(self, this):
        if not self.estimators_:
            raise ValueError("the first rule is no better than chance")

    _above_half = _at_half


class RefusesAboveHalf(AdaBoost):
    """Raises in any round whose ε is above ½ by more than rounding."""

    def _above_half(self, this):
        if this.error > 0.5 + 1e-12:
            raise ValueError("the rule is worse than chance")


class StopsAtZeroTrainingError(WithMargins):
    """Stops once the vote gets every weighted row right."""

    def _take(self, this, alpha):
        weights = super()._take(this, alpha)
        return None if self._least_margin() > 0 else weights


# Randomised learners


class _ResamplingStump(Stump):
    def __init__(self, random):
        self._random = random

    def fit(self, X, y, sample_weight):
        rows = vars(self).pop("_random").choice(len(y), len(y), p=sample_weight)
        return super().fit(X[rows], y[rows], np.ones(len(y)))


class Resamples(NegativeStep):
    """Fits each stump to rows drawn by weight, from NumPy's global generator."""

    def _stump(self):
        return _ResamplingStump(np.random)


class ResamplesWithFixedSeed(NegativeStep):
    """Fits each stump to rows drawn by weight, with the same draws in every fit."""

    def _stump(self):
        return _ResamplingStump(np.random.default_rng(len(self.estimators_)))


# Outputs


class ScoreTwiceF(AdaBoost):
    """Scores the log-odds, 2F."""

    def _score(self, vote, total):
        return 2 * vote


class ScoreAsMargin(AdaBoost):
    """Scores F/A."""

    def _score(self, vote, total):
        return vote / (total or 1)


class ScoreTwiceMargin(AdaBoost):
    """Scores 2F/A."""

    def _score(self, vote, total):
        return 2 * vote / (total or 1)


class LogisticOfMargin(AdaBoost):
    """Gives probabilities of logistic(2F/A)."""

    def _link(self, vote, total):
        return logistic(2 * vote / (total or 1))


class VoteShare(AdaBoost):
    """Gives each class its share of the vote."""

    def _link(self, vote, total):
        return (1 + vote / (total or 1)) / 2


class TieGoesToPositive(AdaBoost):
    """A score of 0 gives the positive class."""

    def _decode(self, scores):
        return self.classes_[(scores >= 0).astype(int)]


CORRECT = [AdaBoost, WarmStart, *members(globals())]
