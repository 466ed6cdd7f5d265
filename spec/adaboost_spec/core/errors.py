"""A rule's weighted error, the step that it calls for, and how far rounding may move each."""

import math
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple


class Regime(Enum):
    ZERO = "right on every positively weighted row"
    TINY = "so small that a sum of weights may round it to 0"
    ORDINARY = "clearly between 0 and chance"
    CHANCE = "at chance, or too close to tell"
    WORSE = "clearly between chance and 1"
    ONE = "at 1, or too close to tell"


NO_EDGE = (Regime.CHANCE, Regime.WORSE, Regime.ONE)

# A rule with less of an edge than this is next to the boundary at chance.
SMALL_EDGE = 1e-3


class WeightedError(NamedTuple):
    """ε, with 1 − ε and ln((1 − ε)/ε) kept beside it so that neither end loses digits."""

    value: float
    complement: float
    log_odds: float
    # By how much it beats chance.
    edge: float
    regime: Regime
    # How far a correct program's ε may be from `value`.
    bound: float
    # ν·α*, after any clamp.
    step: float
    # How far a correct program's step may be from `step`.
    step_bound: float
    # The same, for a program that keeps the relative accuracy of a tiny ε.
    relative_step_bound: float
    # The algorithm's method of that name.
    log_multipliers: Callable[[float], tuple[float, float]]

    def log_normaliser(self, step: float) -> float:
        """ln Z, without overflow. Where losses lie between 0 and 1, it is a bound on ln Z."""
        when_right, when_wrong = self.log_multipliers(step)
        right = log(self.complement) + when_right
        wrong = log(self.value) + when_wrong
        return max(right, wrong) + math.log1p(math.exp(-abs(right - wrong)))


def log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf


def exp(value: float) -> float:
    return math.exp(value) if not value > 709 else math.inf


def clamped(log_odds: float, clamp: float) -> float:
    """ln((1 − ε)/ε) once ε is clipped to [clamp, 1 − clamp]."""
    largest = log(1 - clamp) - log(clamp)
    return max(-largest, min(log_odds, largest))


def log_odds_shift(value: float, complement: float, shift: float) -> float:
    """The most that ln((1 − ε)/ε) moves when ε moves by `shift`."""
    smaller, larger = sorted((value, complement))
    if shift >= smaller:
        return math.inf
    return math.log1p(shift / larger) - math.log1p(-shift / smaller)


def regime_of(value: float, chance: float, absolute_noise: float, least_edge: float) -> Regime:
    """The regime of a rule that makes some mistake."""
    if value <= absolute_noise:
        return Regime.TINY
    if 1 - value <= absolute_noise:
        return Regime.ONE
    if abs(value - chance) <= least_edge:
        return Regime.CHANCE
    return Regime.ORDINARY if value < chance else Regime.WORSE
