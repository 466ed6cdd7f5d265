"""The model that boosting builds: a weighted vote of rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from adaboost_reference import formulas, inputs
from adaboost_reference.learners import Rule, outputs_of

# Why a fit ended. "overflow" is a step or a loss past float64, which takes a learning rate above 1.
Stop = Literal["all rounds", "error 0", "error 1", "error 1/2", "error above 1/2", "overflow"]


class Round(NamedTuple):
    """A rule h, with its weighted error ε, its coefficient α and the normaliser Z(α)."""

    rule: Rule
    error: float
    coefficient: float
    normaliser: float


@dataclass(frozen=True)
class Ensemble:
    """The rounds that were kept, why there are no more, and the number of features."""

    rounds: tuple[Round, ...]
    stopped: Stop
    columns: int

    def score(self, X: ArrayLike) -> np.ndarray:
        """F = Σ α·h on each row."""
        table = inputs.features(X, self.columns)
        return sum(self._votes(table), start=np.zeros(len(table)))

    def staged_scores(self, X: ArrayLike) -> np.ndarray:
        """F after each round: one row for each round, one column for each row of X."""
        table = inputs.features(X, self.columns)
        votes = np.reshape(list(self._votes(table)), (len(self.rounds), len(table)))
        return np.cumsum(votes, axis=0)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """−1 or +1 for each row."""
        return formulas.label(self.score(X))

    def probabilities(self, X: ArrayLike) -> np.ndarray:
        """Two columns: the probability of −1, then that of +1."""
        scores = self.score(X)
        return np.column_stack([formulas.probability(-scores), formulas.probability(scores)])

    def margins(self, X: ArrayLike, y: ArrayLike) -> np.ndarray:
        """y·F / Σ|α| on each row."""
        scores = self.score(X)
        coefficients = np.array([round.coefficient for round in self.rounds])
        return formulas.margin(scores, inputs.signs("y", y, len(scores)), coefficients)

    def _votes(self, table: np.ndarray) -> Iterator[np.ndarray]:
        return (round.coefficient * outputs_of(round.rule, table) for round in self.rounds)
