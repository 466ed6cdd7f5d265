"""Faults in the coefficient and the learning rate."""

import numpy as np

from catalogue.base import AdaBoost


class _Scaled(AdaBoost):
    def _alpha(self, error):
        return self._factor * super()._alpha(error)


class BaseTwoLogarithm(_Scaled):
    """α = ½ log₂((1 − ε)/ε)."""

    _factor = 1 / np.log(2)


class BaseTenLogarithm(_Scaled):
    """α = ½ log₁₀((1 − ε)/ε)."""

    _factor = 1 / np.log(10)


class MissingHalf(_Scaled):
    """α = ln((1 − ε)/ε), with the update that is meant for half of that."""

    _factor = 2


class HalvedTwice(_Scaled):
    """α = ½ ln √((1 − ε)/ε)."""

    _factor = 0.5


class InvertedOdds(_Scaled):
    """α = ½ ln(ε/(1 − ε))."""

    _factor = -1


class HiddenShrinkage(_Scaled):
    """Applies a learning rate of 0.95 that nobody asked for."""

    _factor = 0.95


class CoefficientOffByMillionth(_Scaled):
    """Every α is too large by 1e-6 of itself, as from a truncated constant."""

    _factor = 1 + 1e-6


class CoefficientOffByBillionth(_Scaled):
    """Every α is too small by 1e-9 of itself."""

    _factor = 1 - 1e-9


class OddsWithoutLogarithm(AdaBoost):
    """α = ½ (1 − ε)/ε."""

    def _alpha(self, error):
        return (1 - error) / error / 2


class LogarithmOfReciprocalError(AdaBoost):
    """α = ½ ln(1/ε)."""

    def _alpha(self, error):
        return -np.log(error) / 2


class MisplacedParenthesis(AdaBoost):
    """α = ln(½ (1 − ε)/ε)."""

    def _alpha(self, error):
        return 2 * super()._alpha(error) - np.log(2)


class MulticlassTermOffByOne(AdaBoost):
    """Adds SAMME's term as ln K, not ln(K − 1)."""

    def _alpha(self, error):
        return super()._alpha(error) + np.log(2) / 2


class EdgeAsCoefficient(AdaBoost):
    """α = 1 − 2ε."""

    def _alpha(self, error):
        return 1 - 2 * error


class ConstantCoefficient(AdaBoost):
    """α = ½, whatever the error."""

    def _alpha(self, error):
        return 0.5


class LinearForSmallEdges(AdaBoost):
    """Takes α = 1 − 2ε once the edge is below 0.01."""

    def _alpha(self, error):
        return 1 - 2 * error if error > 0.49 else super()._alpha(error)


class CoefficientRoundedToThreePlaces(AdaBoost):
    """Goes on with α as it was rounded for printing."""

    def _alpha(self, error):
        return super()._alpha(error).round(3)


class CoefficientCappedAtThree(AdaBoost):
    """Limits α to 3, which is reached at ε = 0.0025."""

    def _alpha(self, error):
        return min(super()._alpha(error), 3.0)


class ThousandthAddedToError(AdaBoost):
    """α = ½ ln((1 − ε)/(ε + 0.001))."""

    def _alpha(self, error):
        return np.log((1 - error) / (error + 1e-3)) / 2


class StepDecaysAfter100Rounds(AdaBoost):
    """Shrinks the step of round m by 100/m, from round 101."""

    def _step(self, this):
        return super()._step(this) * min(1, 100 / (len(self.estimators_) + 1))


class IgnoresLearningRate(AdaBoost):
    """Accepts a learning rate and takes the full step."""

    def _step(self, this):
        return self._alpha(this.error)


class LearningRateAppliedTwice(AdaBoost):
    """Takes the step ν²α."""

    def _step(self, this):
        return self.learning_rate * super()._step(this)


class LearningRateInsideLogarithm(AdaBoost):
    """α = ½ ln(ν(1 − ε)/ε)."""

    def _step(self, this):
        return self._alpha(this.error) + np.log(self.learning_rate) / 2


class LearningRateCappedAtOne(AdaBoost):
    """Silently treats a learning rate above 1 as 1."""

    def _step(self, this):
        return min(self.learning_rate, 1) * self._alpha(this.error)


class LearningRateSkipsFirstRound(AdaBoost):
    """Takes the full step in round 1."""

    def _step(self, this):
        return super()._step(this) if self.estimators_ else self._alpha(this.error)


class LearningRateOnlyInUpdate(AdaBoost):
    """Reweights with να, and votes with α."""

    def _take(self, this, alpha):
        self._store(this, alpha / self.learning_rate)
        return self._reweight(this, alpha)
