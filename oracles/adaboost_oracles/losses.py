"""The two losses, straight from their definitions."""

from collections.abc import Sequence
from fractions import Fraction

from adaboost_oracles.precision import PRECISE, Real, real


def exponential_loss(weights: Sequence[Fraction], margins: Sequence[Fraction]) -> Real:
    """Σ w·exp(−yF), row by row, where `margins` holds each yF."""
    rows = zip(weights, margins, strict=True)
    return PRECISE.fsum(real(weight) * PRECISE.exp(real(-margin)) for weight, margin in rows)


def logistic_loss(margin: Real) -> Real:
    """ln(1 + exp(−2·yF)) on one row."""
    return PRECISE.log1p(PRECISE.exp(-2 * margin))
