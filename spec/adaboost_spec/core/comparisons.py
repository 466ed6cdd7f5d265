"""Comparisons: what a clause yields each time it could have failed."""

import math
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from adaboost_spec.core.evidence import Evidence
from adaboost_spec.core.tolerances import WIDEST


class Comparison(msgspec.Struct, frozen=True):
    """A value set against the right one. `ratio` is residual ÷ bound; above 1 fails."""

    # A `Quantity`. A fact of the theory, whose failures are never stored, may use any words.
    what: str
    got: Any
    expected: Any
    ratio: float
    bound: float | None = None
    relation: str = ""
    round: int | None = None
    point: int | None = None
    # Words that only narrow the quantity down, such as "after 2 of 3 rounds".
    qualifier: str = ""
    # The variation of the case in whose run it was made, and the round there.
    variation: str = ""
    varied_round: int | None = None
    # Where `got` comes from.
    evidence: Evidence = Evidence.OBSERVED
    # The size against which the bound is narrow or wide. It is 0 if nothing could have failed.
    size: float = 1.0

    @property
    def violated(self) -> bool:
        return self.ratio > 1

    @property
    def too_wide(self) -> bool:
        return self.bound is not None and not self.bound <= WIDEST * self.size

    @property
    def telling(self) -> bool:
        """Whether a fault would have shown."""
        return self.size > 0 and not self.too_wide

    def at(self, round: int | None, point: int | None = None) -> "Comparison":
        """The same comparison, placed in a round (from 1) and perhaps on a point (from 0)."""
        return replace(self, round=round, point=self.point if point is None else point)

    def resting_on(self, evidence: Evidence) -> "Comparison":
        return replace(self, evidence=evidence)

    def relative_to(self, size: float) -> "Comparison":
        return replace(self, size=size)

    def telling_if(self, could_fail: bool) -> "Comparison":
        return self if could_fail else replace(self, size=0.0, bound=None)

    def qualified(self, qualifier: str) -> "Comparison":
        return replace(self, qualifier=qualifier)


def equal(what: str, got: Any, expected: Any, bound: Any) -> Comparison:
    """`got` is within `bound` of `expected`. Takes floats, fractions or mpmath numbers."""
    residual = 0 if got == expected else abs(got - expected)
    return Comparison(what, got, expected, _ratio(residual, bound), float(bound))


def at_most(what: str, got: Any, limit: Any, bound: Any) -> Comparison:
    """`got` exceeds `limit` by no more than `bound`."""
    excess = 0 if got <= limit else got - limit
    return Comparison(what, got, limit, _ratio(excess, bound), float(bound), "at most ")


def at_least(what: str, got: Any, limit: Any, bound: Any) -> Comparison:
    """`got` falls short of `limit` by no more than `bound`."""
    shortfall = 0 if got >= limit else limit - got
    return Comparison(what, got, limit, _ratio(shortfall, bound), float(bound), "at least ")


def below_exponential(what: str, got: float, log_limit: float, log_bound: float) -> Comparison:
    """`got` is at most e^`log_limit`, where that exponent is known to within `log_bound`."""
    limit = math.exp(log_limit)
    return at_most(what, got, limit, limit * math.expm1(min(log_bound, 1.0)))


def all_equal(what: str, got: np.ndarray, expected: np.ndarray, bound: Any) -> Comparison:
    """The worst entry of an array; its index is given as the `point`."""
    bounds = np.broadcast_to(bound, got.shape)
    ratios = np.where(got == expected, 0, np.abs(got - expected) / bounds)
    # argmax takes NaN for the largest.
    worst = int(ratios.argmax())
    found = equal(what, float(got[worst]), float(expected[worst]), bounds[worst])
    return found.at(None, worst).relative_to(float(np.abs(expected).max()) or 1.0)


def holds(what: str, condition: object, got: Any, expected: Any) -> Comparison:
    """A claim with no rounding in it. `got` and `expected` only describe a failure."""
    return Comparison(what, got, expected, 0.0 if condition else math.inf)


def _ratio(residual: Any, bound: Any) -> float:
    if residual == 0:
        return 0.0
    ratio = float(residual / bound) if bound > 0 else math.inf
    # NaN compares as false with everything, so it would slip through as a pass.
    return math.inf if math.isnan(ratio) else ratio
