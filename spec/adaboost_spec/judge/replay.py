"""The replay: take a run's own rules and steps, and work out what each round called for."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from adaboost_oracles.weights import PreciseWeights
from adaboost_spec.algorithms.discrete.outputs import Outputs
from adaboost_spec.core.comparisons import Comparison, equal
from adaboost_spec.core.errors import Error, Regime, log
from adaboost_spec.core.positions import Position, start
from adaboost_spec.core.tolerances import LARGEST_NOISE, ROUNDINGS, Tolerance
from adaboost_spec.judge.records import Record, Term
from adaboost_spec.judge.steps import Step, Totals


class Replay:
    """Streams through the rules once. If `precise`, each ε comes from the high-precision oracle.

    `steps` holds the rounds that can be decided. They end at a rule that is always right or always
    wrong, or where the weights grow too uncertain; later terms still add to the `scores`.
    """

    def __init__(self, record: Record, tolerance: Tolerance, precise: bool = False) -> None:
        self.record = record
        self.run = record.run
        self.tolerance = tolerance
        self.terms = record.terms or []
        self.first = start(record.initial_weights, record.learning_rate, tolerance)
        # The position after the last term; None if the steps ended before it.
        self.last: Position | None = None if record.terms is None else self.first
        # Whether the floor ever raised a weight.
        self.floored = self.first.floored
        self.steps: list[Step] = []
        self.totals = Totals(log_product=self.first.log_loss, log_inflation=self.first.log_loss)
        self.scores = np.zeros(record.point_count)
        self.total_vote = 0.0
        # The first round after which every row was right beyond doubt.
        self.separated_in: int | None = None
        # yF on the training rows after an early round, a middle one and the last, for plots.
        self.kept_margins: dict[int, np.ndarray] = {}
        self._oracle = PreciseWeights(record.initial_weights.tolist()) if precise else None
        for index, term in enumerate(self.terms):
            self._add(index + 1, term, record.rule(index))

    @property
    def observed_steps(self) -> list[Step]:
        """The steps whose coefficient was shown. Nothing is learned by testing the others."""
        return [step for step in self.steps if step.term.observed]

    @cached_property
    def formula_steps(self) -> list[Step]:
        return [step for step in self.observed_steps if step.follows_formula]

    @cached_property
    def progress(self) -> list[tuple[Step, Totals]]:
        return [(step, step.totals) for step in self.observed_steps if step.totals]

    @cached_property
    def outputs(self) -> Outputs:
        return Outputs(self.record, self.scores, self.total_vote, self.score_bound)

    @property
    def score_bound(self) -> float:
        """The error of a sum of M terms whose sizes add to A, and that of any unshown step."""
        rounding = ROUNDINGS * self.tolerance.output_unit * (len(self.terms) + 1) * self.total_vote
        return rounding + (self.terms[-1].doubt if self.terms else 0.0)

    @cached_property
    def out_of_range(self) -> bool:
        """Whether the run met an ε or an exp(2α) that its precision cannot hold."""
        if not self.steps or self.last is not None:
            return False
        error = self.steps[-1].error
        reach = 2 * max(abs(error.step), abs(error.log_odds) / 2)
        inner = error.regime is Regime.TINY or error.complement > 0
        return inner and error.regime is not Regime.ZERO and reach > -log(self.tolerance.tiny)

    @cached_property
    def stopped_early(self) -> bool:
        asked = self.record.rounds_asked
        return self.record.terms is not None and asked is not None and len(self.terms) < asked

    @cached_property
    def upcoming_rules(self) -> list[np.ndarray]:
        """For a run that stopped early, each rule that its learner could have given next."""
        record = self.record
        if self.last is None or not self.stopped_early:
            return []
        if record.script is not None:
            return [record.script[min(len(self.terms), len(record.script) - 1)]]
        is_known = record.stumps is not None and record.stumps.predictable
        return list(record.stumps.best(self.last)) if record.stumps and is_known else []

    @cached_property
    def upcoming(self) -> list[Error]:
        """The errors of those rules."""
        last, record = self.last, self.record
        mistakes = (rule[: record.rows] != record.labels for rule in self.upcoming_rules)
        return [] if last is None else [last.measure(each) for each in mistakes]

    @cached_property
    def had_cause(self) -> bool:
        """Whether the last round was reason to stop: a boundary, or a first zero training error."""
        if not self.steps or self.steps[-1].error.regime is not Regime.ORDINARY:
            return bool(self.steps)
        margins = (self.record.labels * self.scores[: self.record.rows])[self.first.counted]
        is_first = self.separated_in in (None, len(self.terms))
        return is_first and bool(margins.min() >= -self.score_bound)

    @cached_property
    def stopped_without_cause(self) -> bool:
        has_edge = all(error.regime is Regime.ORDINARY for error in self.upcoming)
        return bool(self.upcoming) and has_edge and not self.had_cause

    @cached_property
    def least_edge(self) -> float | None:
        """The least edge, if every round of the whole run had one."""
        regimes = {step.error.regime if step.term.stored else None for step in self.steps}
        if self.last is None or regimes != {Regime.ORDINARY} or self.record.learning_rate >= 2:
            return None
        return min(step.error.edge for step in self.steps)

    @property
    def ends_at_extreme(self) -> bool:
        extremes = Regime.ZERO, Regime.TINY, Regime.ONE
        return self.last is None and bool(self.steps) and self.steps[-1].error.regime in extremes

    @property
    def scale(self) -> int:
        """What a step is multiplied by to give the coefficient that the implementation shows."""
        return (
            self.record.conventions.coefficient_scale or 1
            if self.run.coefficients is not None
            else 1
        )

    def coefficient_is(self, step: Step, expected: float, bound: float) -> Comparison:
        scale = self.scale
        found = equal("the coefficient", scale * step.taken, scale * expected, scale * bound)
        return found.at(step.number)

    def _add(self, number: int, term: Term, outputs: np.ndarray) -> None:
        self.scores += term.step * outputs
        self.total_vote += abs(term.step)
        before, self.last = self.last, None
        if before is None:
            return
        mistakes = outputs[: self.record.rows] != self.record.labels
        step = Step(number, term, self._measure(before, mistakes))
        self.steps.append(step)
        after = None
        if self._can_follow(step):
            after = before.after(mistakes, step.error, term.step, term.doubt)
            self.floored |= after.floored
            step.totals = self.totals = self._totals(step, before, after)
            self.last = after if after.noise <= LARGEST_NOISE else None
            if self._oracle is not None:
                self._oracle.reweight(mistakes.tolist(), term.step)
        if self.record.stumps is not None or term.weights is not None:
            step.mistakes, step.before, step.after = mistakes, before, self.last

    def _measure(self, position: Position, mistakes: np.ndarray) -> Error:
        if self._oracle is None:
            return position.measure(mistakes)
        if position.floored:
            self._oracle.raise_to(self.tolerance.floor)
        log_wrong, log_right, log_odds = self._oracle.measure(mistakes.tolist())
        return position.error(mistakes, math.exp(log_wrong), math.exp(log_right), log_odds, True)

    def _can_follow(self, step: Step) -> bool:
        if step.taken == 0 and step.error.regime is not Regime.ZERO:
            return step.error.regime is not Regime.TINY
        if (
            self.tolerance.lenient
            and step.error.regime is Regime.TINY
            and step.taken > 2 * step.error.step
        ):
            # It took the rule for a perfect one, which is right for an ε within the slack.
            return False
        in_range = 2 * abs(step.taken) < -log(self.tolerance.tiny)
        return in_range and step.error.regime not in (Regime.ZERO, Regime.ONE)

    def _totals(self, step: Step, before: Position, after: Position) -> Totals:
        error, totals = step.error, self.totals
        inflation = after.log_loss - before.log_loss - error.log_normaliser(step.taken)
        margins = self.record.labels * self.scores[: self.record.rows]
        if self.separated_in is None and margins.min() > self.score_bound:
            self.separated_in = step.number
        if step.number in (5, 50, len(self.terms)):
            self.kept_margins[step.number] = margins
        # |d ln Z/dα| ≤ 1, so an error in a step moves ln L by no more than itself.
        is_computed = step.follows_formula or error.regime is Regime.HALF
        step_bound = step.bound if is_computed else before.noise
        return replace(
            totals,
            log_product=totals.log_product + error.log_normaliser(step.expected) + inflation,
            bound=totals.bound + step_bound + after.replay_noise,
            log_loss=after.log_loss,
            log_largest_term=after.log_loss + float(after.logs.max()),
            log_inflation=totals.log_inflation + inflation,
            squared_edges=totals.squared_edges + (error.edge**2 if step.follows_formula else 0),
            training_error=float(np.dot(self.record.initial_weights, margins <= 0)),
        )
