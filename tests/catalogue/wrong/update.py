"""Faults in the weight update."""

import numpy as np

from catalogue.base import AdaBoost, PlainError, WithMargins, logistic


class _ScaledExponent(AdaBoost):
    def _exponents(self, this, alpha):
        return self._factor * super()._exponents(this, alpha)


class WeightsNeverUpdated(AdaBoost):
    """Computes the new weights and goes on with the old."""

    def _reweight(self, this, alpha):
        return this.weights


class UpdateSignReversed(_ScaledExponent):
    """Multiplies by exp(+αyh)."""

    _factor = -1


class UpdateWithTwiceTheCoefficient(_ScaledExponent):
    """Multiplies by exp(−2αyh)."""

    _factor = 2


class UpdateInPowersOfTwo(_ScaledExponent):
    """Multiplies by 2^(−αyh)."""

    _factor = np.log(2)


class UpdateWithTruncatedE(_ScaledExponent):
    """Writes e as 2.71828, which is off by 7e-7."""

    _factor = np.log(2.71828)


class UpdateOffByBillionth(_ScaledExponent):
    """Every exponent is too large by 1e-9 of itself."""

    _factor = 1 + 1e-9


class OnlyMistakesRaisedByAlpha(AdaBoost):
    """Multiplies mistakes by e^α and leaves the rest, which is half an update."""

    def _exponents(self, this, alpha):
        return alpha * this.mistakes


class UpdateOmitsCoefficient(AdaBoost):
    """Multiplies by exp(−yh)."""

    def _exponents(self, this, alpha):
        return -this.agreement


class UpdateUsesErrorForCoefficient(AdaBoost):
    """Multiplies by exp(−εyh)."""

    def _exponents(self, this, alpha):
        return -this.error * this.agreement


class UpdateUsesPreviousCoefficient(AdaBoost):
    """From round 2 on, reweights with the α of the round before."""

    def _exponents(self, this, alpha):
        return -self.estimator_weights_[-2:][0] * this.agreement


class UpdateOmitsLabels(AdaBoost):
    """Multiplies by exp(−αh)."""

    def _boost(self, X, y, weights):
        self._labels = y
        return super()._boost(X, y, weights)

    def _exponents(self, this, alpha):
        return self._labels * super()._exponents(this, alpha)


class LearningRateOnlyInVote(AdaBoost):
    """Votes with να, and reweights with α."""

    def _exponents(self, this, alpha):
        return super()._exponents(this, alpha / self.learning_rate)


class UpdateFollowsEnsembleMistakes(WithMargins):
    """Raises the rows that the whole vote gets wrong, not those of the new rule."""

    def _exponents(self, this, alpha):
        return -alpha * np.sign(self._margins)


class UpdateCompoundsWholeScore(WithMargins):
    """Multiplies the current weights by exp(−yF), counting the earlier rounds again."""

    def _exponents(self, this, alpha):
        return -self._margins


class UpdateForgetsEarlierRounds(WithMargins):
    """Applies each update to the first weights."""

    def _reweight(self, this, alpha):
        return super()._reweight(this._replace(weights=self._first), alpha)


class SampleWeightsLostAfterFirstRound(WithMargins):
    """Rebuilds the weights as exp(−yF), without the sample weights."""

    def _reweight(self, this, alpha):
        return self._tilt(np.ones(len(this.weights)), -self._margins)


class SampleWeightsAppliedEveryRound(WithMargins):
    """Multiplies by the sample weights again in each update."""

    def _reweight(self, this, alpha):
        return self._normalise(super()._reweight(this, alpha) * self._first)


class LogisticWeights(WithMargins):
    """Weighs a row by 1/(1 + exp(yF))."""

    def _reweight(self, this, alpha):
        return self._normalise(self._first * logistic(-self._margins))


class LinearisedUpdate(AdaBoost):
    """Multiplies by 1 − αyh, which is negative once α passes 1."""

    def _reweight(self, this, alpha):
        return self._normalise(this.weights * (1 - alpha * this.agreement))


class WeightsNotNormalised(PlainError):
    """Never divides by Z, and still takes ε to be the weight of the mistakes."""

    def _reweight(self, this, alpha):
        return this.weights * np.exp(-alpha * this.agreement)


class NormalisedByEuclideanNorm(PlainError):
    """Divides the new weights by their length, not their sum."""

    def _reweight(self, this, alpha):
        weights = super()._reweight(this, alpha)
        return weights / np.linalg.norm(weights)


class NormalisedBySoftmax(AdaBoost):
    """Normalises the new weights by taking their softmax."""

    def _reweight(self, this, alpha):
        weights = super()._reweight(this, alpha)
        return self._normalise(np.exp(weights) * (weights > 0))


class UnnormalisedWeightsUnderflow(AdaBoost):
    """Divides ε by the total weight, but lets that total shrink to nothing."""

    def _reweight(self, this, alpha):
        return this.weights * np.exp(-alpha * this.agreement)


class UnnormalisedWeightsOverflow(AdaBoost):
    """Raises the mistakes by e^2α and never rescales, so the total reaches infinity."""

    def _reweight(self, this, alpha):
        return this.weights * np.exp(2 * alpha * this.mistakes)


class UpdateSkipsLastRow(AdaBoost):
    """The loop over the rows stops one short."""

    def _exponents(self, this, alpha):
        return np.append(super()._exponents(this, alpha)[:-1], 0)


class MistakeIndicesWrapAt256(AdaBoost):
    """Holds the row numbers of the mistakes in one byte each."""

    def _exponents(self, this, alpha):
        exponents = np.full(len(this.weights), -alpha)
        exponents[np.flatnonzero(this.mistakes).astype(np.uint8)] = alpha
        return exponents


class UpdateSkipsLastPartialBlock(AdaBoost):
    """Beyond 1024 rows it updates in whole blocks of 1024, and misses the remainder."""

    def _exponents(self, this, alpha):
        exponents = super()._exponents(this, alpha)
        if len(exponents) > 1024:
            exponents[len(exponents) // 1024 * 1024 :] = 0
        return exponents


class ExponentClippedAtFive(AdaBoost):
    """Limits the exponent to ±5, which matters below ε = 4.5e-5."""

    def _exponents(self, this, alpha):
        return super()._exponents(this, alpha).clip(-5, 5)


class MarginsClippedAtFifty(WithMargins):
    """Rebuilds the weights from yF limited to ±50."""

    def _reweight(self, this, alpha):
        return self._tilt(self._first, -self._margins.clip(-50, 50))


class WeightsResetEvery200Rounds(WithMargins):
    """Returns to the first weights after each 200 rounds."""

    def _reweight(self, this, alpha):
        return super()._reweight(this, alpha) if len(self.estimators_) % 200 else self._first


class _Adjusted(AdaBoost):
    def _reweight(self, this, alpha):
        return self._normalise(self._adjust(super()._reweight(this, alpha)))


class WeightsFlooredAtThousandth(_Adjusted):
    """Raises every positive weight to at least 0.001."""

    def _adjust(self, weights):
        return np.where(weights > 0, weights.clip(1e-3), 0)


class WeightsFlooredAtMachineEpsilon(_Adjusted):
    """Raises every positive weight to at least 2⁻⁵²."""

    def _adjust(self, weights):
        return np.where(weights > 0, weights.clip(2.0**-52), 0)


class ZeroWeightsRevived(_Adjusted):
    """Gives a weight of 1e-4 to the rows that have none."""

    def _adjust(self, weights):
        return np.where(weights == 0, 1e-4, weights)


class TinyWeightsFlushedToZero(_Adjusted):
    """Forgets for good a row whose weight falls below 1e-30."""

    def _adjust(self, weights):
        return np.where(weights < 1e-30, 0, weights)


class WeightsCappedAtFourTenths(_Adjusted):
    """Lowers any weight above 0.4, to tame outliers."""

    def _adjust(self, weights):
        return weights.clip(max=0.4)


class WeightsInHalfPrecision(_Adjusted):
    """Stores the weights as float16."""

    def _adjust(self, weights):
        return weights.astype(np.float16).astype(float)
