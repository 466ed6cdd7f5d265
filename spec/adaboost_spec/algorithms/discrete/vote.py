"""A finished model's own outputs, set beside the replayed ones and put in one scale."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adaboost_spec.core.comparisons import Comparison, all_equal, holds
from adaboost_spec.formats.conventions import Link, ScoreScale
from adaboost_spec.judge.records import Record


def score_factor(scale: ScoreScale, total_vote: float) -> float:
    """What F is multiplied by to give a score. An empty model scores 0 in every scale."""
    factor = 2.0 if scale.startswith("2") else 1.0
    return factor / total_vote if scale.endswith("/A") and total_vote > 0 else factor


def linked(link: Link, scores: np.ndarray, total_vote: float) -> np.ndarray:
    """The probability of the positive class, from F."""
    if link == "logistic(2F)":
        return np.asarray((1 + np.tanh(scores)) / 2)
    shares = scores * score_factor("F/A", total_vote)
    return np.asarray((1 + (shares if link == "vote share" else np.tanh(shares))) / 2)


def mass_up_to(margins: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The margins in order, and the weight of the rows up to each."""
    order = np.argsort(margins)
    return margins[order], np.cumsum(weights[order])


@dataclass(frozen=True)
class Outputs:
    record: Record
    # F on every point, A = Σ|α|, and a bound on the error of either.
    replayed: np.ndarray
    total_vote: float
    bound: float

    @property
    def known(self) -> bool:
        """Whether the replay gives a finite F to compare with."""
        return self.record.terms is not None and math.isfinite(self.total_vote + self.bound)

    @property
    def factor(self) -> float:
        return score_factor(self.record.conventions.score or "F", self.total_vote)

    @cached_property
    def margins(self) -> np.ndarray:
        """yF on each training row, by the model's own score wherever that was shown."""
        scores = self.replayed.copy()
        if self.record.run.scores is not None and self.known:
            scores[self.record.shown] = self.record.run.scores / self.factor
        return np.asarray(self.record.labels * scores[: self.record.rows])

    @cached_property
    def wrong(self) -> np.ndarray:
        """Whether each training row is misclassified, by the model's own label if it was shown."""
        run = self.record.run
        votes = self.replayed.copy()
        own = run.predictions if run.predictions is not None else run.scores
        if own is not None:
            votes[self.record.shown] = own
        return np.asarray(~(self.record.labels * votes[: self.record.rows] > 0))

    @property
    def training_error(self) -> float:
        return float(np.dot(self.record.initial_weights, self.wrong))

    @property
    def margins_observed(self) -> bool:
        """Whether the margins rest on something that the model showed, and not on exact steps."""
        terms = self.record.terms or []
        shown = self.record.run.scores is not None or all(term.observed for term in terms)
        return self.known and shown and self.total_vote > 0

    @cached_property
    def margin_distribution(self) -> tuple[np.ndarray, np.ndarray]:
        """The levels θ in [0, 1) at which the mass of margins up to θ jumps, and that mass."""
        levels, masses = mass_up_to(self.margins / self.total_vote, self.record.initial_weights)
        positive = (levels > 0) & (levels < 1)
        mass_at_zero = masses[levels <= 0].max(initial=0.0)
        return np.append(0.0, levels[positive]), np.append(mass_at_zero, masses[positive])

    def scores_are(
        self, what: str, own: np.ndarray, replayed: np.ndarray, total_vote: float
    ) -> Comparison:
        factor = score_factor(self.record.conventions.score or "F", total_vote)
        # A scale that divides by A has that sum's error too.
        found = all_equal(what, own, factor * replayed, 2 * factor * self.bound)
        return found.at(None, int(self.record.shown[found.point]))

    def labels_are(
        self, what: str, own: np.ndarray, scores: np.ndarray, bound: float | None = None
    ) -> Comparison:
        """The labels have the signs of the scores, wherever those are beyond their error."""
        clear = np.abs(scores) > (self.bound if bound is None else bound)
        wrong = clear & (own != np.sign(scores))
        worst = int(np.argmax(np.abs(scores) * wrong))
        found = holds(what, not wrong.any(), float(own[worst]), float(np.sign(scores[worst])))
        return found.at(None, int(self.record.shown[worst]))
