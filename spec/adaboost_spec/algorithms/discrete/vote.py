"""A finished model's own outputs, set beside the replayed ones and put in one scale."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from adaboost_spec.core.comparisons import Comparison, all_equal, holds
from adaboost_spec.core.evidence import Evidence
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


class Margins(NamedTuple):
    """yF on some training rows, all from one source."""

    values: np.ndarray
    rows: np.ndarray
    evidence: Evidence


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
    def margins(self) -> list[Margins]:
        """By the model's own scores; and by its steps, unless those scores cover every row."""
        scores, terms = self.record.run.scores, self.record.terms or []
        if not self.known or self.total_vote == 0:
            return []
        own = [] if scores is None else [self._own(scores / self.factor)]
        return self._completed(own) if all(term.shown for term in terms) else own

    @cached_property
    def training_errors(self) -> list[tuple[float, Evidence]]:
        """The weight of the rows that are misclassified, from the same two sources."""
        run, weights = self.record.run, self.record.initial_weights
        votes = run.scores if run.predictions is None else run.predictions
        sources = self._completed([] if votes is None else [self._own(votes)])
        return [(float(weights[rows] @ ~(values > 0)), kind) for values, rows, kind in sources]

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
        return found.at(None, int(self.record.shown[worst])).telling_if(bool(clear.any()))

    def _own(self, votes: np.ndarray) -> Margins:
        is_row = self.record.shown < self.record.rows
        rows = self.record.shown[is_row]
        return Margins(self.record.labels[rows] * votes[is_row], rows, Evidence.OBSERVED)

    def _completed(self, own: list[Margins]) -> list[Margins]:
        record = self.record
        if own and len(own[0].rows) == record.rows:
            return own
        replayed = record.labels * self.replayed[: record.rows]
        return [*own, Margins(replayed, np.arange(record.rows), Evidence.DERIVED)]
