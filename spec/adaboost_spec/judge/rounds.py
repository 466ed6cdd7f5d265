"""One replayed round, with what was done beside what was called for."""

from dataclasses import dataclass

import numpy as np

from adaboost_spec.core.errors import Regime, WeightedError
from adaboost_spec.core.weights import Weights
from adaboost_spec.judge.records import Term


@dataclass(slots=True)
class Totals:
    """Running figures, as they stand after a round."""

    # ln ∏Z at the steps called for, and how far rounding in the steps may move ln L(F) from it.
    log_product: float = 0.0
    bound: float = 0.0
    # ln L(F) at the steps taken.
    log_loss: float = 0.0
    # ln of the largest term that a row adds to that loss.
    log_largest_term: float = 0.0
    # What a weight floor has added to both logarithms.
    log_inflation: float = 0.0
    # Σγ² over the rounds that took a step.
    squared_edges: float = 0.0
    training_error: float = 1.0


@dataclass(slots=True)
class Round:
    number: int
    term: Term
    error: WeightedError
    # Left as None by a round that ends the replay.
    totals: Totals | None = None
    # An audit keeps none of these, so that its memory does not grow with the rounds.
    losses: np.ndarray | None = None
    before: Weights | None = None
    after: Weights | None = None

    @property
    def taken(self) -> float:
        return self.term.step

    @property
    def follows_formula(self) -> bool:
        """Whether the step is meant to be ν·α*, with no boundary policy in its place."""
        if self.error.regime is Regime.WORSE:
            return self.taken < 0
        return self.error.regime is Regime.ORDINARY and self.term.stored

    @property
    def expected(self) -> float:
        """The step called for. Where a policy applies, it is the step taken."""
        if self.error.regime is Regime.CHANCE:
            least, greatest = sorted((0.0, self.error.step))
            return max(least, min(greatest, self.taken))
        return self.error.step if self.follows_formula else self.taken

    @property
    def bound(self) -> float:
        return self.error.step_bound + self.term.step_doubt
