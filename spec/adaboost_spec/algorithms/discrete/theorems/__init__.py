"""The theorems, checked in high precision.

A fact about one round takes a `Setting`, and one about a whole run takes a `Trace` of the oracle.
A theorem that also binds implementations is stated and proved in `requirements`, and has only its
check here, under the same id.
"""

from adaboost_spec.algorithms.discrete.theorems import (
    arc_gv,
    best_margin,
    boundary,
    choice,
    consistency,
    convergence,
    direction,
    gradient,
    margin,
    margin_bounds,
    population,
    risk,
    step,
    training,
    update,
)

__all__ = [
    "arc_gv", "best_margin", "boundary", "choice", "consistency", "convergence", "direction",
    "gradient", "margin", "margin_bounds", "population", "risk", "step", "training", "update",
]  # fmt: skip
