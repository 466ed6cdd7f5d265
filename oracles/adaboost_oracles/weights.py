"""The weights of a run, followed in high precision."""

import math
from collections.abc import Sequence
from itertools import compress
from operator import not_
from typing import NamedTuple

from adaboost_oracles.precision import PRECISE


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
        self._weights = [PRECISE.mpf(float(weight)) for weight in initial]

    def measure(self, mistakes: Sequence[bool]) -> Measurement:
        """The share of the weight that lies on the mistakes."""
        self._check_length(mistakes)
        wrong = PRECISE.fsum(compress(self._weights, mistakes))
        right = PRECISE.fsum(compress(self._weights, map(not_, mistakes)))
        if not wrong:
            return Measurement(-math.inf, 0.0, math.inf)
        if not right:
            return Measurement(0.0, -math.inf, -math.inf)
        # log1p keeps the relative accuracy of a logarithm whose mass is next to 1.
        log_wrong = -PRECISE.log1p(right / wrong)
        log_right = -PRECISE.log1p(wrong / right)
        return Measurement(float(log_wrong), float(log_right), float(log_right - log_wrong))

    def reweight(self, mistakes: Sequence[bool], step: float) -> None:
        """w ← w·exp(−step·y·h), which up to scale multiplies the mistakes by exp(2·step)."""
        self._check_length(mistakes)
        if not math.isfinite(step):
            raise ValueError(f"step must be finite, not {step}")
        factor = PRECISE.exp(2 * PRECISE.mpf(float(step)))
        for row in compress(range(len(mistakes)), mistakes):
            self._weights[row] *= factor

    def raise_to(self, floor: float) -> None:
        """Raise each positive weight whose share is below `floor` to that share of the old sum."""
        least = PRECISE.fsum(self._weights) * float(floor)
        self._weights = [max(weight, least) if weight else weight for weight in self._weights]

    def _check_length(self, mistakes: Sequence[bool]) -> None:
        if len(mistakes) != len(self._weights):
            raise ValueError(f"mistakes must have {len(self._weights)} rows, not {len(mistakes)}")
