"""Faults in degenerate rounds: ε at or near 0, ½ and 1, no split, one class."""

import numpy as np

from catalogue.base import AdaBoost
from catalogue.stumps import Stump, negated


class PerfectRuleDropped(AdaBoost):
    """Stops at ε = 0 before storing the rule."""

    def _at_zero(self, this):
        return None


class PerfectRuleGetsNoVote(AdaBoost):
    """Sets α = 0 at ε = 0, to avoid the division."""

    def _decisive(self):
        return 0.0


class PerfectRuleOutvoted(AdaBoost):
    """Gives a perfect rule α = 1 and stops, though earlier rules may outweigh it."""

    def _decisive(self):
        return 1.0


class PerfectRuleDividesByZero(AdaBoost):
    """Has no case for ε = 0, and raises ZeroDivisionError."""

    def _at_zero(self, this):
        return self._take(this, np.log(1 / float(this.error)) / 2)


class PerfectRuleMakesWeightsNan(AdaBoost):
    """Goes on after an infinite α, with weights of 0/0."""

    def _at_zero(self, this):
        return self._take(this, np.inf)


class PerfectionJudgedOnZeroWeightRows(AdaBoost):
    """Drops a rule with ε = 0 if it is wrong on a row that has no weight."""

    def _at_zero(self, this):
        return None if this.mistakes.any() else super()._at_zero(this)


class TinyErrorCountsAsZero(AdaBoost):
    """Treats a rule with ε below 1e-8 as perfect, and stops."""

    def _settle(self, this):
        return self._at_zero(this) if this.error < 1e-8 else super()._settle(this)


class ErrorClampedAtHundredth(AdaBoost):
    """Computes α from an ε of at least 0.01."""

    def _alpha(self, error):
        return super()._alpha(max(error, 0.01))


class ErrorClampedAtTenBillionth(AdaBoost):
    """Computes α from an ε of at least 1e-10."""

    def _alpha(self, error):
        return super()._alpha(max(error, 1e-10))


class TinyConstantAddedToError(AdaBoost):
    """α = ½ ln((1 − ε)/(ε + 1e-16))."""

    def _alpha(self, error):
        return np.log((1 - error) / (error + 1e-16)) / 2


class StopsBelowHundredthEdge(AdaBoost):
    """Gives up once ε passes 0.49."""

    def _settle(self, this):
        return None if this.error > 0.49 else super()._settle(this)


class StopsBelowMillionthEdge(AdaBoost):
    """Takes an ε within 1e-6 of ½ for ½."""

    def _settle(self, this):
        return None if this.error > 0.5 - 1e-6 else super()._settle(this)


class ChanceRuleGetsAVote(AdaBoost):
    """At ε = ½ it stores the rule with α = 1, and stops."""

    def _at_half(self, this):
        self._store(this, 1.0)


class ChanceRuleResetsWeights(AdaBoost):
    """At ε ≥ ½ it stores a zero step, and goes on from equal weights."""

    def _at_half(self, this):
        self._store(this, 0.0)
        return self._normalise(np.sign(this.weights))

    _above_half = _at_half


class EmptyModelCannotPredict(AdaBoost):
    """After stopping at ε ≥ ½ in round 1, it raises IndexError when asked to predict."""

    def _tally(self, X):
        return list(self._stages(X))[-1]


class _BadRule(AdaBoost):
    def _magnitude(self, this):
        """|α| for a rule with ½ < ε < 1."""
        return self.learning_rate * self._alpha(self._error(this.weights, ~this.mistakes))

    def _above_half(self, this):
        return self._at_one(this) if this.error == 1 else self._between(this)

    def _between(self, this):
        return self._take(this, -self._magnitude(this))

    def _at_one(self, this):
        return None


class BadRuleGetsPositiveVote(_BadRule):
    """Above ½ it replaces ε with 1 − ε, and does not negate the rule."""

    def _between(self, this):
        return self._take(this, self._magnitude(this))


class BadRuleNegatedTwice(_BadRule):
    """Above ½ it negates the stored rule and also keeps the negative α."""

    def _between(self, this):
        return super()._between(this._replace(rule=negated(this.rule)))


class BadRuleUpdatesWithAbsoluteStep(_BadRule):
    """Above ½ it votes with the negative α, and reweights with |α|."""

    def _exponents(self, this, alpha):
        return super()._exponents(this, abs(alpha))


class BadRuleErrorClippedBelowHalf(_BadRule):
    """Above ½ it takes ε = 0.499, which is a small positive vote."""

    def _between(self, this):
        return self._take(this, self._step(this._replace(error=0.499)))


class AlwaysWrongRuleMakesNan(_BadRule):
    """Takes signed steps, with no case for ε = 1."""

    def _at_one(self, this):
        return self._take(this, self._step(this))


class AlwaysWrongRuleTakenForPerfect(_BadRule):
    """Takes signed steps, and sends ε = 1 down the path for ε = 0."""

    def _at_one(self, this):
        return self._at_zero(this)


class CrashesWhenNoFeatureVaries(AdaBoost):
    """Has no constant rule to fall back on, and finds no stump at all."""

    class _stump(Stump):
        def _thresholds(self, values):
            return super()._thresholds(values)[1:]

        def _choose(self, costs):
            return costs.argsort(kind="stable")[0]


class LoneClassTakenForNegative(AdaBoost):
    """Encodes the least label seen as −1, even if every label is +1."""

    def _encode(self, y):
        return np.where(y == np.unique(y)[0], -1, 1)
