"""A rule's weighted error, the step that it calls for, and how far rounding may move each."""

import math
from enum import Enum
from typing import NamedTuple

from adaboost_spec.core.tolerances import Tolerance


class Regime(Enum):
    ZERO = "right on every positively weighted row"
    TINY = "so small that a sum of weights may round it to 0"
    ORDINARY = "clearly between 0 and ½"
    HALF = "at ½, or too close to tell"
    ABOVE_HALF = "clearly between ½ and 1"
    ONE = "at 1, or too close to tell"


NO_EDGE = (Regime.HALF, Regime.ABOVE_HALF, Regime.ONE)


class Error(NamedTuple):
    """ε, with 1 − ε and ln((1 − ε)/ε) kept beside it so that neither end loses digits."""

    value: float
    complement: float
    log_odds: float
    regime: Regime
    # How far a correct program's ε may be from `value`.
    bound: float
    # ν·α*, after any clamp.
    step: float
    # How far a correct program's step may be from `step`.
    step_bound: float
    # The same, for a program that keeps the relative accuracy of a tiny ε.
    relative_step_bound: float

    @property
    def edge(self) -> float:
        return math.tanh(self.log_odds / 2) / 2

    def log_normaliser(self, step: float) -> float:
        """ln Z, where Z = (1 − ε)e^−α + εe^α, without overflow."""
        right = log(self.complement) - step
        wrong = log(self.value) + step
        return max(right, wrong) + math.log1p(math.exp(-abs(right - wrong)))


def log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf


def exp(value: float) -> float:
    return math.exp(value) if not value > 709 else math.inf


def exact_step(log_odds: float, learning_rate: float, clamp: float = 0.0) -> float:
    largest = log(1 - clamp) - log(clamp)
    return learning_rate * max(-largest, min(log_odds, largest)) / 2


def step_shift(value: float, complement: float, shift: float) -> float:
    """The most that α* moves when ε moves by `shift`."""
    smaller, larger = sorted((value, complement))
    if shift >= smaller:
        return math.inf
    return (math.log1p(shift / larger) - math.log1p(-shift / smaller)) / 2


def regime_of(value: float, absolute: float, bound: float, tolerance: Tolerance) -> Regime:
    """The regime of a rule that makes some mistake."""
    if value <= absolute:
        return Regime.TINY
    if 1 - value <= absolute:
        return Regime.ONE
    if abs(value - 0.5) <= bound + tolerance.invisible_edge:
        return Regime.HALF
    return Regime.ORDINARY if value < 0.5 else Regime.ABOVE_HALF
