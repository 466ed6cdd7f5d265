"""The weights of a run, followed in high precision."""

import math
from collections.abc import Sequence
from itertools import compress, count
from operator import not_
from typing import NamedTuple

from adaboost_oracles.precision import PRECISE, Real

# A positive number m·2^e as the pair (e, m). Every m has `BITS` bits, so pairs sort as numbers do.
# A round multiplies many weights, which is several times quicker in this form than in mpmath's.
Binary = tuple[int, int]
BITS: int = PRECISE.prec


class Measurement(NamedTuple):
    """ln ε, ln(1 − ε) and ln((1 − ε)/ε), each rounded once. An empty mass has the logarithm −∞."""

    log_wrong: float
    log_right: float
    log_odds: float


class PreciseWeights:
    """Row weights that neither overflow nor underflow.

    Only their ratios matter, so they are never normalised, and a round costs one exponential.
    """

    def __init__(self, initial: Sequence[float]) -> None:
        if not all(0 <= weight < math.inf for weight in initial) or not any(initial):
            raise ValueError("initial weights must be finite, non-negative and not all 0")
        # A weight of 0 stays 0, so only the others are kept.
        self._positive = [bool(weight) for weight in initial]
        self._weights = [_binary(PRECISE.mpf(float(weight))) for weight in initial if weight]

    def measure(self, mistakes: Sequence[bool]) -> Measurement:
        """The share of the weight that lies on the mistakes."""
        mistakes = self._on_positive_rows(mistakes)
        if not any(mistakes):
            return Measurement(-math.inf, 0.0, math.inf)
        if all(mistakes):
            return Measurement(0.0, -math.inf, -math.inf)
        wrong = _sum(list(compress(self._weights, mistakes)))
        right = _sum(list(compress(self._weights, map(not_, mistakes))))
        lighter, heavier = sorted((wrong, right))
        ratio = lighter / heavier
        log_ratio = PRECISE.log(ratio)
        # log1p keeps the relative accuracy of a logarithm whose mass is next to 1.
        log_heavier = -PRECISE.log1p(ratio)
        log_lighter = log_heavier + log_ratio
        if lighter is wrong:
            return Measurement(float(log_lighter), float(log_heavier), float(-log_ratio))
        return Measurement(float(log_heavier), float(log_lighter), float(log_ratio))

    def reweight(self, mistakes: Sequence[bool], step: float) -> None:
        """w ← w·exp(−step·y·h), which up to scale multiplies the mistakes by exp(2·step)."""
        if not math.isfinite(step):
            raise ValueError(f"step must be finite, not {step}")
        power, factor = _binary(PRECISE.exp(PRECISE.ldexp(float(step), 1)))
        for row in compress(count(), self._on_positive_rows(mistakes)):
            exponent, mantissa = self._weights[row]
            product = mantissa * factor
            excess = product.bit_length() - BITS
            self._weights[row] = exponent + power + excess, product >> excess

    def raise_to(self, floor: float) -> None:
        """Raise each positive weight whose share is below `floor` to that share of the old sum."""
        if not 0 <= floor < 1:
            raise ValueError(f"floor must be at least 0 and below 1, not {floor}")
        if floor:
            least = _binary(_sum(self._weights) * float(floor))
            self._weights = [max(weight, least) for weight in self._weights]

    def _on_positive_rows(self, mistakes: Sequence[bool]) -> list[bool]:
        if len(mistakes) != len(self._positive):
            raise ValueError(f"mistakes must have {len(self._positive)} rows, not {len(mistakes)}")
        return list(compress(mistakes, self._positive))


def _binary(value: Real) -> Binary:
    fraction, exponent = PRECISE.frexp(value)
    return exponent - BITS, int(PRECISE.ldexp(fraction, BITS))


def _sum(weights: list[Binary]) -> Real:
    largest, _ = max(weights)
    total = sum([mantissa >> (largest - exponent) for exponent, mantissa in weights])
    return PRECISE.ldexp(total, largest)
