"""Finished models, and loose comparisons with their outputs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from adaboost_spec.algorithms.discrete.vote import score_factor
from adaboost_spec.formats.conventions import ScoreScale
from adaboost_spec.formats.runs import Run
from adaboost_spec.judge.replay import Replay
from adaboost_verify.result import Result


@dataclass(frozen=True)
class Model:
    """A run's terms, on the points whose outputs it showed."""

    run: Run
    labels: np.ndarray
    rate: float
    steps: np.ndarray
    rules: np.ndarray

    @property
    def scores(self) -> np.ndarray:
        return np.asarray(self.steps @ self.rules)

    @property
    def total_vote(self) -> float:
        return float(np.abs(self.steps).sum())

    @property
    def stages(self) -> np.ndarray:
        return np.cumsum(self.steps[:, None] * self.rules, axis=0)


Test = Callable[[Model], Any]


# Each is the id of a cause, its text, and a test that every model must pass if it is true.
Tests = Iterator[tuple[str, str, Test]]


def models_of(results: list[Result]) -> list[Model]:
    replays = (result.judgement.replay for result in results)
    return [_model(replay) for replay in replays if replay and _is_finite(replay)]


def _is_finite(replay: Replay) -> bool:
    is_shown = all(term.shown for term in replay.terms)
    return (
        bool(replay.terms)
        and is_shown
        and math.isfinite(replay.total_vote + replay.score_bound)
        and replay.last is not None
    )


def _model(replay: Replay) -> Model:
    record = replay.record
    stored = [index for index, term in enumerate(replay.terms) if term.stored]
    steps = np.array([replay.terms[index].step for index in stored])
    rules = np.array([record.rule(index)[record.shown] for index in stored])
    return Model(replay.run, record.labels, record.learning_rate, steps, rules)


def is_close(own: np.ndarray | None, other: Any, tolerance: float = 1e-6) -> bool:
    if own is None or own.shape != np.shape(other):
        return False
    return bool(np.abs(own - other).max(initial=0) <= tolerance * np.abs(other).max(initial=1))


def is_in_a_scale(own: np.ndarray | None, scores: np.ndarray, total_vote: float) -> bool:
    factors = (score_factor(scale, total_vote) for scale in get_args(ScoreScale))
    return any(is_close(own, factor * scores) for factor in factors)


def has_signs(labels: np.ndarray | None, scores: np.ndarray) -> bool:
    return (
        labels is not None
        and labels.shape == scores.shape
        and bool((labels * scores > -1e-9).all() and labels[np.abs(scores) > 1e-9].all())
    )
