"""A position: the weights between two rounds, rebuilt in float64 with a bound on their noise."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from adaboost_spec.core.errors import Error, Regime, exact_step, log, regime_of, step_shift
from adaboost_spec.core.tolerances import REPLAY_ROUNDINGS, REPLAY_UNIT, ROUNDINGS, Tolerance


@dataclass(frozen=True)
class Position:
    """w ∝ w₀·exp(−yF), held as logarithms so that no row is ever forgotten."""

    tolerance: Tolerance
    learning_rate: float
    # True for the rows whose sample weight is not zero.
    counted: np.ndarray
    logs: np.ndarray
    # The least of the logarithms on those rows.
    least_log: float
    # ln L(F), and above it by as much as a weight floor has added.
    log_loss: float
    # n + Σ over rounds of (1 + max|ln w| + |ln L|): the size of what has been rounded so far.
    work: float
    # What is unknown about ln w for other reasons: see `after`.
    drift: float = 0.0
    doubt: float = 0.0
    # For each row, the absolute error that underflow may have left. None until there is some.
    lost: np.ndarray | None = None
    floored: bool = False
    # The round that these weights are for.
    round: int = 1

    @cached_property
    def weights(self) -> np.ndarray:
        weights: np.ndarray = np.exp(self.logs)
        return weights

    @property
    def replay_noise(self) -> float:
        return REPLAY_ROUNDINGS * REPLAY_UNIT * self.work

    @property
    def noise(self) -> float:
        """A bound on the relative gap between these weights and those of a correct program."""
        rounding = ROUNDINGS * self.tolerance.unit * self.work
        return rounding + self.replay_noise + self.drift + 2 * self.doubt

    @property
    def slack(self) -> float:
        return self.tolerance.slack if self.round >= self.tolerance.slack_from else 0.0

    @property
    def absolute_noise(self) -> float:
        """The error of a sum of weights that is got by subtraction, as ε is through the edge."""
        return ROUNDINGS * self.tolerance.unit * len(self.logs) + self.slack

    def measure(self, mistakes: np.ndarray) -> Error:
        """The error of a rule that is wrong on the rows marked."""
        wrong = float(np.dot(self.weights, mistakes))
        right = float(np.dot(self.weights, ~mistakes))
        total = wrong + right
        return self.error(mistakes, wrong / total, right / total, log(right) - log(wrong))

    def error(
        self,
        mistakes: np.ndarray,
        value: float,
        complement: float,
        log_odds: float,
        precise: bool = False,
    ) -> Error:
        """Put bounds on a measured error. A `precise` one carries no noise of the replay's own."""
        noise = self.noise - (self.replay_noise if precise else 0)
        lost = 0.0
        if self.lost is not None:
            lost = float(np.dot(self.lost, mistakes) + value * self.lost.sum())
        absolute = self.absolute_noise + lost
        bound = 2 * noise * value * complement + absolute
        regime = regime_of(value, absolute, bound, self.tolerance)
        if value == 0 and not (mistakes & self.counted).any():
            regime = Regime.ZERO
        step = exact_step(log_odds, self.learning_rate, self.tolerance.clamp)
        rounding = self.learning_rate * noise + ROUNDINGS * self.tolerance.unit * abs(step)
        shift = step_shift(value, complement, absolute)
        relative_shift = step_shift(value, complement, lost + self.slack)
        return Error(
            value,
            complement,
            log_odds,
            regime,
            bound,
            step,
            rounding + self.learning_rate * shift,
            rounding + self.learning_rate * relative_shift,
        )

    def after(
        self, mistakes: np.ndarray, error: Error, step: float, doubt: float = 0.0
    ) -> "Position":
        """The position after a finite step. `doubt` bounds the error of F, if it was not shown.

        A program may reweight by its ε rather than by the step that it stores, so any gap between
        that step and the exact one is a further unknown in its weights.
        """
        log_normaliser = error.log_normaliser(step)
        changes = mistakes * (2 * step) - (step + log_normaliser)
        logs = self.logs + changes
        least_log = _least(logs, self.counted)
        log_loss = self.log_loss + log_normaliser
        gap = abs(step - error.step) if step != 0 else 0.0
        moved = Position(
            self.tolerance,
            self.learning_rate,
            self.counted,
            logs,
            least_log,
            log_loss,
            work=self.work + 1 + abs(min(least_log, self.least_log)) + abs(log_loss),
            drift=self.drift + 2 * gap,
            doubt=doubt,
            lost=self._lost_after(changes, step),
            floored=self.floored,
            round=self.round + 1,
        )
        return moved.raised_to_floor()

    def raised_to_floor(self) -> "Position":
        log_floor = log(self.tolerance.floor)
        if self.least_log >= log_floor:
            return self
        logs = np.where(self.counted, np.maximum(self.logs, log_floor), -np.inf)
        gain = math.log(np.exp(logs).sum())
        return replace(
            self,
            logs=logs - gain,
            least_log=log_floor - gain,
            log_loss=self.log_loss + gain,
            lost=None,
            floored=True,
        )

    def _lost_after(self, changes: np.ndarray, step: float) -> np.ndarray | None:
        # Before it is normalised a weight may shrink by e^−2|α|, and so leave the normal range.
        log_limit = math.log(self.tolerance.tiny) + 2 * abs(step)
        if self.lost is None and self.least_log >= log_limit:
            return None
        endangered = self.counted & (self.logs < log_limit)
        lost = endangered * math.exp(min(log_limit, 0))
        if self.lost is not None:
            lost += self.lost * np.exp(changes)
        return np.asarray(np.minimum(lost, 1.0))


def start(weights: np.ndarray, learning_rate: float, tolerance: Tolerance) -> Position:
    """The position before round 1, from weights that sum to 1."""
    counted = weights > 0
    logs = np.log(weights, where=counted, out=np.full(len(weights), -np.inf))
    least_log = _least(logs, counted)
    lost = None
    if least_log < math.log(tolerance.tiny):
        lost = (counted & (weights < tolerance.tiny)) * tolerance.tiny
    work = len(weights) + 1 + abs(least_log)
    position = Position(tolerance, learning_rate, counted, logs, least_log, 0.0, work, lost=lost)
    return position.raised_to_floor()


def _least(logs: np.ndarray, counted: np.ndarray) -> float:
    least = float(logs.min())
    return least if least > -math.inf else float(logs[counted].min())
