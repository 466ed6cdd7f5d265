"""AdaBoost in fractions, for where equality matters: ties, ε = ½ and a score of 0.

A step α is irrational, but enters the weights only through exp(2α), which is not. Denominators
grow quickly, so this is for short runs.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import compress
from operator import mul
from typing import NamedTuple


class ExactRound(NamedTuple):
    """A round's error, the weights after it, and exp(2yF) on each row after it."""

    error: Fraction
    weights: list[Fraction]
    odds: list[Fraction]


def distribution(weights: Iterable[Fraction | float]) -> list[Fraction]:
    """The weights, scaled to sum to 1."""
    fractions = [Fraction(weight) for weight in weights]
    total = sum(fractions)
    return [weight / total for weight in fractions]


def mass(weights: Sequence[Fraction], chosen: Iterable[bool]) -> Fraction:
    """The weight of the chosen rows."""
    return sum(compress(weights, chosen), Fraction())


def loss_ratio(error: Fraction, growth: Fraction) -> Fraction:
    """Z(α) at the step with exp(α) = `growth`."""
    return error * growth + (1 - error) / growth


def run(initial: Sequence[float], script: Iterable[Sequence[bool]]) -> list[ExactRound]:
    """Boost with signed steps on rules given by their mistakes, up to the first ε of 0 or 1.

    The weights come from the whole score each time, as w₀·exp(−yF), and not from an update.
    """
    start = weights = distribution(initial)
    # With S = Σα, these are exp(2S) and each row's exp(S − yF). Unlike exp(−yF), both are rational.
    unanimous = Fraction(1)
    gains = [unanimous] * len(start)
    rounds = []
    for mistakes in script:
        error = mass(weights, mistakes)
        if error in (0, 1):
            break
        # exp(2α) at the step where the rising and the falling part of the loss balance.
        balance = (1 - error) / error
        unanimous *= balance
        gains = [gain * balance**wrong for gain, wrong in zip(gains, mistakes, strict=True)]
        weights = distribution(map(mul, start, gains))
        rounds.append(ExactRound(error, weights, [unanimous / gain**2 for gain in gains]))
    return rounds


def binomial_tail(draws: int, chance: Fraction, least: Fraction) -> Fraction:
    """The probability of `least` or more successes in independent draws."""
    success, total = chance.as_integer_ratio()
    failure = total - success
    ways = sum(
        math.comb(draws, count) * success**count * failure ** (draws - count)
        for count in range(max(math.ceil(least), 0), draws + 1)
    )
    return Fraction(ways, total**draws)
