"""Faults that show only with some codings of the labels."""

import numpy as np

from catalogue.base import AdaBoost


class ZeroLabelsUsedAsTheyAre(AdaBoost):
    """Puts labels of 0 and 1 straight into formulas meant for ±1."""

    def _encode(self, y):
        return y if self.classes_.tolist() == [0, 1] else super()._encode(y)


class PositiveMeansAboveZero(AdaBoost):
    """Takes any number above 0 for the positive class, so labels 1 and 2 become one class."""

    def _encode(self, y):
        return np.where(y > 0, 1, -1) if y.dtype.kind in "iuf" else super()._encode(y)


class FirstLabelSeenIsNegative(AdaBoost):
    """Encodes labels other than ±1 in order of appearance, and decodes them in sorted order."""

    def _encode(self, y):
        if self.classes_.tolist() == [-1, 1]:
            return super()._encode(y)
        return np.where(y == y[0], -1, 1)


class PredictsSignsForAnyLabels(AdaBoost):
    """Never translates ±1 back into the caller's labels."""

    def _decode(self, scores):
        return np.where(scores > 0, 1, -1)


class TruncatesStringLabels(AdaBoost):
    """Fills an array with the first class, so a longer name is cut to its length."""

    def _decode(self, scores):
        negative, positive = self.classes_.tolist()
        labels = np.full(len(scores), negative)
        labels[scores > 0] = positive
        return labels
