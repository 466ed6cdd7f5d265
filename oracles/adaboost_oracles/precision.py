"""High-precision numbers, in contexts of our own so that mpmath's global one is left alone."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath

# mpmath ships no types, and each context has a number class of its own.
Context = Any
Real = Any

# Every calculation carries `SPARE_DIGITS` more than it is trusted to, to absorb its rounding.
DIGITS = 50
SPARE_DIGITS = 10


@cache
def context(digits: int) -> Context:
    """A context whose results are good to `digits` digits. It is shared: do not change it."""
    private = mpmath.MPContext()
    private.dps = digits + SPARE_DIGITS
    return private


PRECISE = context(DIGITS)


def real(value: Fraction | float, digits: int = DIGITS) -> Real:
    """A fraction or a float, rounded to a high-precision number."""
    numerator, denominator = value.as_integer_ratio()
    return context(digits).mpf(numerator) / denominator


@cache
def resolution(digits: int = DIGITS) -> Real:
    """The relative error within which a result of that many digits is trusted."""
    return context(digits).mpf(10) ** -digits


def order(pair: Callable[[int], tuple[Real, Real]], enough_digits: int) -> int:
    """−1, 0 or +1 as the first of two numbers is below, equal to or above the second.

    `pair(digits)` computes both. The precision doubles until they differ, or until it reaches
    `enough_digits`, at which the caller knows that unequal numbers would have.
    """
    digits = DIGITS
    while True:
        first, second = pair(digits)
        if abs(first - second) > resolution(digits) * abs(first):
            return 1 if first > second else -1
        if digits >= enough_digits:
            return 0
        digits *= 2
