"""Each stage of a run of discrete AdaBoost, set against the run's own inputs to that stage."""

from collections.abc import Iterator

import numpy as np

from adaboost_spec.core.evidence import Stage
from adaboost_spec.core.observations import Observation
from adaboost_spec.judge.replay import Replay
from adaboost_spec.judge.rounds import Round

MOST_ROUNDS = 8
# Nearer than this to 0, ½ or 1, a guard or a policy may rightly take the formula's place.
CLEAR = 1e-3
# Its multiplier, divided by that of a row that is right.
_GAIN = "the boost to a mistake's weight"


def observations(replay: Replay, failing_round: float) -> Iterator[Observation]:
    """In the order in which the run worked them out."""
    record = replay.record
    if len(record.seen_weights):
        yield Observation(
            Stage.START, "each first weight", record.seen_weights[0], record.initial_weights
        )
    if not (record.rules_observed or (record.stumps is not None and record.stumps.predictable)):
        return
    earlier = None
    for round in replay.rounds[:MOST_ROUNDS]:
        is_known = round.term.weights is not None or round.number <= failing_round
        if round.before is None or not (round.term.shown and is_known):
            break
        own = _OwnRound(replay, round, earlier)
        yield from own.rule() if round.number <= failing_round else ()
        if not CLEAR < own.error < 1 - CLEAR:
            break
        yield from own.errors()
        if not CLEAR < own.used_error < 1 / 2 - CLEAR:
            break
        yield from own.step()
        yield from own.update()
        earlier = own
    if failing_round == np.inf and record.rules_observed:
        yield from _vote(replay)


class _OwnRound:
    def __init__(self, replay: Replay, round: Round, earlier: "_OwnRound | None") -> None:
        assert round.before is not None
        self._record, self._round, self._earlier = replay.record, round, earlier
        self._replayed, term = round.before, round.term
        self._outputs = self._record.rule(round.number - 1)[: self._record.rows]
        self._mistakes = self._outputs != self._record.labels
        self._weights = round.before.shares if term.weights is None else term.weights
        self._are_seen = term.weights is not None
        self.error = float(self._weights @ self._mistakes)
        self.used_error = self.error if term.reported_error is None else term.reported_error

    def rule(self) -> Iterator[Observation]:
        stumps = self._record.stumps
        if stumps is None or not stumps.predictable or not self._record.rules_observed:
            return
        best = stumps.best(self._replayed)[:, : self._record.rows]
        forms = [self._outputs, -self._outputs] if self._round.taken < 0 else [self._outputs]
        is_best = any((best == form).all(axis=1).any() for form in forms)
        least = min(error.value for error in stumps.best_errors(self._replayed))
        seen = self._round.error.value
        # A step that suits the replayed weights shows that the run had them too.
        is_confirmed = bool(np.isclose(self._implied_error(), seen))
        is_direct = self._are_seen or self._round.number == 1 or is_confirmed
        yield Observation(Stage.RULE, "", seen, seen if is_best else least, is_direct)

    def errors(self) -> Iterator[Observation]:
        reported, shown = self._round.term.reported_error, self._record.run.weights
        if reported is not None and self._are_seen and shown is not None:
            total = float(shown[self._round.number - 1].sum())
            if np.isclose(reported, total * self.error):
                # It takes the weights to sum to 1, so whatever made them must see to that.
                maker = Stage.START if self._earlier is None else Stage.UPDATE
                yield Observation(maker, "the sum of the weights", total, 1.0)
                reported /= total
        masses = self._weights * self._mistakes
        variants: dict[str, float | np.ndarray] = {
            f"{name} were left out": float(masses[~rows].sum())
            for name, rows in self._subsets().items()
        }
        lagging = (self._earlier or self)._weights
        variants["the weights were those of the round before"] = float(lagging @ self._mistakes)
        variants["the weights were all equal"] = float(self._mistakes.mean())
        seen = self._implied_error() if reported is None else reported
        is_direct = reported is not None and (self._are_seen or self._earlier is None)
        yield Observation(Stage.ERROR, "the error", seen, self.error, is_direct, variants)

    def step(self) -> Iterator[Observation]:
        record, error, scale = self._record, self.used_error, self._record.coefficient_scale
        due = record.learning_rate * np.log((1 - error) / error) / 2
        variants: dict[str, float | np.ndarray] = {
            "the learning rate were 1": scale * due / record.learning_rate
        }
        is_direct = self._round.term.reported_error is not None
        seen = scale * self._round.taken
        yield Observation(Stage.STEP, "the coefficient", seen, scale * due, is_direct, variants)

    def update(self) -> Iterator[Observation]:
        new, step = self._round.term.next_weights, self._round.taken
        if new is None:
            yield from self._implied_gain()
            return
        counted = self._weights > 0
        ratios, mistakes = (new / self._weights)[counted], self._mistakes[counted]
        gains = ratios[mistakes] / ratios[~mistakes][0]
        if np.allclose(gains, gains[0]) and np.allclose(ratios[~mistakes], ratios[~mistakes][0]):
            yield Observation(Stage.UPDATE, _GAIN, float(gains[0]), float(np.exp(2 * step)))
        factors = np.exp(np.where(self._mistakes, step, -step))
        variants: dict[str, float | np.ndarray] = {
            f"{name} were left out": _shares(self._weights * np.where(rows, 1, factors))
            for name, rows in self._subsets().items()
        }
        variants["each round began again from the first weights"] = _shares(
            self._record.initial_weights * factors
        )
        due = _shares(self._weights * factors)
        yield Observation(Stage.UPDATE, "each new weight", new, due, True, variants)

    def _implied_gain(self) -> Iterator[Observation]:
        """With no weights shown, the error of round 2 tells what round 1 did to them."""
        first = self._earlier
        if first is None or self._round.number != 2 or self._are_seen:
            return
        is_reported = self._round.term.reported_error is not None
        error = self.used_error if is_reported else self._implied_error()
        excess = first._weights * (self._mistakes - error)
        gain = -excess[~first._mistakes].sum() / excess[first._mistakes].sum()
        due = float(np.exp(2 * first._round.taken))
        yield Observation(Stage.UPDATE, _GAIN, float(gain), due, is_direct=False)

    def _implied_error(self) -> float:
        return float(1 / (1 + np.exp(2 * self._round.taken / self._record.learning_rate)))

    def _subsets(self) -> dict[str, np.ndarray]:
        numbers, labels = np.arange(self._record.rows), self._record.labels
        return {
            "the first row": numbers == 0,
            "the last row": numbers == numbers[-1],
            "the positive class": labels > 0,
            "the negative class": labels < 0,
        }


def _vote(replay: Replay) -> Iterator[Observation]:
    record, labels = replay.record, replay.run.predictions
    if labels is None or not replay.terms or not all(term.shown for term in replay.terms):
        return
    terms = np.array([term.step * record.rule(index) for index, term in enumerate(replay.terms)])
    terms = terms[:, record.shown]
    variants = {
        "the first rule were left out": terms[1:].sum(axis=0),
        "the last rule were left out": terms[:-1].sum(axis=0),
        "the last rule voted alone": terms[-1],
        "every rule had an equal vote": np.sign(terms).sum(axis=0),
    }

    def decided(scores: np.ndarray) -> np.ndarray:
        """A tie may go either way."""
        return np.where(np.abs(scores) > replay.score_bound, np.sign(scores), labels)

    is_clear = np.abs(terms.sum(axis=0)) > replay.score_bound
    yield Observation(
        Stage.VOTE,
        "each label",
        labels[is_clear],
        decided(terms.sum(axis=0))[is_clear],
        variants={name: decided(scores)[is_clear] for name, scores in variants.items()},
    )


def _shares(weights: np.ndarray) -> np.ndarray:
    return np.asarray(weights / weights.sum())
