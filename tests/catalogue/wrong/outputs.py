"""Faults in the scores, labels, staged outputs and probabilities of a correctly fitted model."""

import numpy as np

from catalogue.base import AdaBoost, logistic


class ScoreOmitsLastRule(AdaBoost):
    """Sums all the rules but the last."""

    def _terms(self):
        return super()._terms()[:-1]


class ScoreOmitsFirstRule(AdaBoost):
    """Sums from index 1."""

    def _terms(self):
        return super()._terms()[1:]


class ScoreUsesFirst256Rules(AdaBoost):
    """Stores every rule, and sums only the first 256."""

    def _terms(self):
        return super()._terms()[:256]


class UnweightedVote(AdaBoost):
    """Gives every rule one vote."""

    def _terms(self):
        return [(1.0, rule) for rule in self.estimators_]


class VoteUsesLastCoefficient(AdaBoost):
    """Weighs every rule by the α that was left over from the last round."""

    def _terms(self):
        return [(self.estimator_weights_[-1], rule) for rule in self.estimators_]


class VoteAppliesLearningRateAgain(AdaBoost):
    """Multiplies by the learning rate coefficients that already include it."""

    def _terms(self):
        return [(self.learning_rate * alpha, rule) for alpha, rule in super()._terms()]


class VoteUsesRoundedCoefficients(AdaBoost):
    """Predicts from an export that keeps four decimal places."""

    def _terms(self):
        return [(alpha.round(4), rule) for alpha, rule in super()._terms()]


class ScoreDividedByRuleCount(AdaBoost):
    """Takes the mean of the weighted votes."""

    def _score(self, vote, total):
        return vote / max(len(self.estimators_), 1)


class ScoreCountsOnlyPositiveVotes(AdaBoost):
    """Sums rules coded 0 and 1, and still compares with 0."""

    def _score(self, vote, total):
        return (vote + total) / 2


class ScoreClippedAtTen(AdaBoost):
    """Limits the score to ±10."""

    def _score(self, vote, total):
        return vote.clip(-10, 10)


class ScoreDenominatorPadded(AdaBoost):
    """Scores F/(A + 1e-9)."""

    def _score(self, vote, total):
        return vote / (total + 1e-9)


class ScoreIncludesClassPrior(AdaBoost):
    """Adds half the log-odds of the classes, which the fit never used."""

    def _start(self, y, sample_weight):
        self._prior = np.log(((y > 0).sum() + 1) / ((y < 0).sum() + 1)) / 2
        return super()._start(y, sample_weight)

    def _score(self, vote, total):
        return vote + self._prior


class ScoreSignReversed(AdaBoost):
    """Predicts correctly, and scores in favour of the first class."""

    def _score(self, vote, total):
        return -vote

    def _decode(self, scores):
        return super()._decode(-scores)


class ScoresOnlyFirst2048Rows(AdaBoost):
    """Scores one batch of 2048 rows, and leaves 0 for the rest."""

    def _score(self, vote, total):
        return vote * (np.arange(len(vote)) < 2048)


class NoScoreOutsideTrainingRange(AdaBoost):
    """Scores 0 at a point beyond the values that it was fitted on."""

    def fit(self, X, y, sample_weight=None):
        self._low, self._high = np.min(X, axis=0), np.max(X, axis=0)
        return super().fit(X, y, sample_weight)

    def _stages(self, X):
        inside = ((self._low <= X) & (self._high >= X)).all(axis=1)
        return ((vote * inside, total) for vote, total in super()._stages(X))


class LabelThresholdAtHalf(AdaBoost):
    """Compares the score with ½, as if it were a probability."""

    def _decode(self, scores):
        return super()._decode(scores - 0.5)


class LabelThresholdAtMillionth(AdaBoost):
    """Calls a score positive only above 1e-6."""

    def _decode(self, scores):
        return super()._decode(scores - 1e-6)


class LabelsSwapped(AdaBoost):
    """Gives a positive score the first class."""

    def _decode(self, scores):
        return super()._decode(-scores)


class LabelFromLastRule(AdaBoost):
    """Predicts with = in place of +=, so only the last rule counts."""

    def predict(self, X):
        if not self.estimators_:
            return super().predict(X)
        return self._decode(np.asarray(self.estimators_[-1].predict(self._features(X))))


class StagedScoresLagOneRound(AdaBoost):
    """Yields each stage before adding its rule."""

    def staged_decision_function(self, X):
        previous = np.zeros(len(X))
        for scores in super().staged_decision_function(X):
            yield previous
            previous = scores


class StagedScoresNotCumulative(AdaBoost):
    """Yields each term by itself."""

    def staged_decision_function(self, X):
        for alpha, rule in self._terms():
            yield alpha * np.asarray(rule.predict(self._features(X)))


class StagedScoresShareOneArray(AdaBoost):
    """Yields the same array each time, so a list of the stages repeats the last."""

    def staged_decision_function(self, X):
        shared = np.zeros(len(X))
        for scores in super().staged_decision_function(X):
            shared[:] = scores
            yield shared


class StagedScoresDividedByFinalTotal(AdaBoost):
    """Scores F/A, and divides the earlier stages by the A of the whole model."""

    def _score(self, vote, total):
        return vote / (self.estimator_weights_.sum() or 1)


class StagedLabelsFromSingleRules(AdaBoost):
    """Yields the labels of each rule, not of the vote so far."""

    def staged_predict(self, X):
        for rule in self.estimators_:
            yield self._decode(np.asarray(rule.predict(self._features(X))))


class StagedLabelsOmitLastRound(AdaBoost):
    """Yields one stage too few."""

    def staged_predict(self, X):
        yield from list(super().staged_predict(X))[:-1]


class ProbabilityColumnsSwapped(AdaBoost):
    """Puts the positive class first."""

    def predict_proba(self, X):
        return super().predict_proba(X)[:, ::-1]


class ProbabilityColumnsInOrderSeen(AdaBoost):
    """Orders the columns by the labels' first appearance."""

    def _start(self, y, sample_weight):
        self._columns = [1, 0] if y[0] > 0 else [0, 1]
        return super()._start(y, sample_weight)

    def predict_proba(self, X):
        return super().predict_proba(X)[:, self._columns]


class ProbabilityLacksFactorTwo(AdaBoost):
    """Gives logistic(F)."""

    def _link(self, vote, total):
        return logistic(vote)


class ProbabilitiesDoNotSumToOne(AdaBoost):
    """Gives each class its votes over A + 1."""

    def _link(self, vote, total):
        return (total + vote) / 2 / (total + 1)


class ProbabilityLeavesUnitInterval(AdaBoost):
    """Gives (1 + F)/2, without dividing F by A."""

    def _link(self, vote, total):
        return (1 + vote) / 2


class ProbabilityOverflows(AdaBoost):
    """Gives e^2F/(1 + e^2F), which is NaN once F passes 355."""

    def _link(self, vote, total):
        odds = np.exp(2 * vote)
        return odds / (1 + odds)


class ProbabilityFromUnweightedVote(AdaBoost):
    """Gives each class its share of the rules, which can contradict the label."""

    def predict_proba(self, X):
        X = self._features(X)
        votes = sum((np.asarray(rule.predict(X)) for rule in self.estimators_), np.zeros(len(X)))
        share = (1 + votes / max(len(self.estimators_), 1)) / 2
        return np.column_stack([1 - share, share])
