"""Faults in the weighted error, and in the errors and normalisers that are reported."""

import numpy as np

from catalogue.base import AdaBoost


class UnweightedError(AdaBoost):
    """Takes ε to be the share of rows that are wrong."""

    def _error(self, weights, mistakes):
        return mistakes.mean()


class ErrorDividedByRowCount(AdaBoost):
    """Takes the mean of the weighted mistakes, not their sum."""

    def _error(self, weights, mistakes):
        return (weights * mistakes).mean()


class ErrorCountsMistakesTwice(AdaBoost):
    """Weighs |y − h|, which is 2 on a mistake."""

    def _error(self, weights, mistakes):
        return 2 * super()._error(weights, mistakes)


class ErrorIsOdds(AdaBoost):
    """Divides the weight of the mistakes by that of the other rows, not of all rows."""

    def _error(self, weights, mistakes):
        return weights[mistakes].sum() / weights[~mistakes].sum()


class ErrorSkipsLastRow(AdaBoost):
    """Never counts a mistake on the last row."""

    def _error(self, weights, mistakes):
        return weights[:-1][mistakes[:-1]].sum()


class ErrorCoversFirst4096Rows(AdaBoost):
    """Measures ε on one block of 4096 rows."""

    def _error(self, weights, mistakes):
        return super()._error(weights[:4096], mistakes[:4096])


class ErrorSmoothed(AdaBoost):
    """Adds half a row of weight to each side before dividing."""

    def _error(self, weights, mistakes):
        rows = len(weights)
        return (rows * super()._error(weights, mistakes) + 0.5) / (rows + 1)


class ErrorRoundedToFourPlaces(AdaBoost):
    """Goes on with the error as it was rounded for printing."""

    def _error(self, weights, mistakes):
        return super()._error(weights, mistakes).round(4)


class ErrorDenominatorPadded(AdaBoost):
    """Divides by the total weight plus 1e-9."""

    def _error(self, weights, mistakes):
        return weights[mistakes].sum() / (weights.sum() + 1e-9)


class ReportsAccuracyAsError(AdaBoost):
    """Boosts correctly, and reports 1 − ε."""

    def _store(self, this, alpha):
        super()._store(this._replace(error=1 - this.error), alpha)


class ReportsUnweightedError(AdaBoost):
    """Boosts correctly, and reports the share of rows that are wrong."""

    def _store(self, this, alpha):
        super()._store(this._replace(error=this.mistakes.mean()), alpha)


class NormaliserLacksFactorTwo(AdaBoost):
    """Reports half of Z."""

    def _normaliser(self, this, alpha):
        return super()._normaliser(this, alpha) / 2


class NormaliserIgnoresLearningRate(AdaBoost):
    """Reports 2√(ε(1 − ε)), whatever step was taken."""

    def _normaliser(self, this, alpha):
        if this.error == 0:
            return super()._normaliser(this, alpha)
        return 2 * np.sqrt(this.error * (1 - this.error))


class ReportsLossAsNormaliser(AdaBoost):
    """Reports the product of the normalisers so far."""

    def _normaliser(self, this, alpha):
        return self.normalisers_[-1:].prod() * super()._normaliser(this, alpha)
