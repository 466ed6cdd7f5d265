"""Running a suspect, which is AdaBoost with one step changed, beside a run that was seen."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from adaboost_spec.formats.cases import Case
from adaboost_spec.judge.records import Record, Term

# An error this near to 0, ½ or 1 is a boundary, and two errors this near are tied.
TIE = 1e-9


@dataclass
class State:
    """A simulated run, part of the way through a round."""

    case: Case
    weights: np.ndarray
    earlier_weights: np.ndarray
    # y·F before this round, and y·h in it.
    margins: np.ndarray
    agreement: np.ndarray
    error: float = math.nan
    step: float = math.nan
    # Of the rounds before this one.
    steps: list[float] = field(default_factory=list)
    rules: list[np.ndarray] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return self.case.learning_rate

    @property
    def mistakes(self) -> np.ndarray:
        return self.agreement < 0

    @property
    def wrong(self) -> float:
        return float(self.weights[self.mistakes].sum())

    @property
    def true_error(self) -> float:
        return self.wrong / float(self.weights.sum())

    @property
    def best_step(self) -> float:
        return float(np.log1p(-self.error) - np.log(self.error)) / 2

    @property
    def new_margins(self) -> np.ndarray:
        return np.asarray(self.margins + self.step * self.agreement)

    def tilted(self, step: float) -> np.ndarray:
        """The weights after the right update with this step, before they are normalised."""
        return np.asarray(self.weights * np.exp(-step * self.agreement))


@dataclass(frozen=True)
class Suspect:
    """The defaults are right. Weights are normalised after `start` and `update`, unless told."""

    id: str
    text: str
    start: Callable[[Case], np.ndarray] = lambda case: case.initial_weights
    # The weights that the learner is given, and which of each column's two stumps it tries.
    offer: Callable[[State], np.ndarray] = lambda state: state.weights
    search: Callable[[np.ndarray, np.ndarray], Any] | None = None
    error: Callable[[State], float] = lambda state: state.wrong
    reported: Callable[[State], float] | None = None
    step: Callable[[State], float] = lambda state: state.rate * state.best_step
    update: Callable[[State], np.ndarray] = lambda state: state.tilted(state.step)
    normalises_start: bool = True
    normalises_update: bool = True


INNOCENT = Suspect("", "")


class Gap(NamedTuple):
    """How far a number that the run showed is from the simulated one."""

    # The round, and the place in it: weights, rule, error, step.
    time: tuple[float, int]
    size: float
    # A run may stop for many reasons, so a stop that is foreseen says little.
    is_stop: bool = False


class Simulation:
    """It follows the run's own rules and steps where those were shown, and ends at a boundary."""

    def __init__(self, suspect: Suspect, case: Case, record: Record, least_weight: float) -> None:
        self.suspect, self.record, self.least_weight = suspect, record, least_weight
        terms = record.terms or []
        self.shows_steps = record.run.coefficients is not None or any(t.shown for t in terms)
        self.seen_weights = record.seen_weights
        weights = _scaled(suspect.start(case), suspect.normalises_start)
        self.state = State(case, weights, weights, np.zeros(case.rows), np.zeros(case.rows))

    def gaps(self, rounds: int) -> Iterator[Gap]:
        state = self.state
        for index in range(min(rounds, state.case.rounds)):
            yield from self._round(index)
            if len(state.steps) == index:
                return
        if len(state.steps) == state.case.rounds and not self.shows_steps:
            yield Gap((math.inf, 0), self._label_gap())

    def _round(self, index: int) -> Iterator[Gap]:
        state, suspect, record = self.state, self.suspect, self.record
        offered = _scaled(suspect.offer(state), True)
        if not np.isfinite(offered).all() or offered[offered != 0].min() < self.least_weight:
            return
        if index < len(self.seen_weights):
            yield Gap((index, 0), relative_gap(offered, self.seen_weights[index]))
        own_rule = self._own_rule(index)
        is_followed = own_rule is not None and (suspect.search is None or record.stumps is None)
        rule = own_rule if is_followed else self._best_column(offered)
        if rule is None:
            return
        if own_rule is not None:
            yield Gap((index, 1), self._rule_gap(own_rule, rule, offered))
        state.agreement = record.labels * rule[: record.rows]
        state.error = suspect.error(state)
        term = next(iter((record.terms or [])[index:]), None) if self.shows_steps else None
        if term is not None and term.reported_error is not None and state.error < 0.5:
            yield Gap((index, 2), self._error_gap(term.reported_error))
        yield from self._step(index, rule, term)

    def _step(self, index: int, rule: np.ndarray, term: Term | None) -> Iterator[Gap]:
        state, suspect = self.state, self.suspect
        goes_back = term is not None and term.step < 0 and 0.5 + TIE < state.error < 1 - TIE
        if state.error > 0.5 - TIE and not goes_back:
            # A scripted rule with no edge may get a vote through another fault.
            is_excused = state.true_error > 0.5 - TIE and self.record.script is not None
            if self.shows_steps and (term is None or abs(term.step) < math.sqrt(TIE)):
                yield Gap((index, 3), 0.0, is_stop=term is None)
            elif term is not None and term.step > 0 and not is_excused:
                yield Gap((index, 3), math.inf)
            return
        if not state.error > 0 or (self.shows_steps and term is None and self._may_stop()):
            return
        state.step = suspect.step(state)
        if self.shows_steps:
            taken = math.inf if term is None else term.step
            yield Gap((index, 3), abs(taken - state.step) / (1 + abs(state.step)))
            state.step = taken
        state.earlier_weights, state.weights = state.weights, suspect.update(state)
        state.weights = _scaled(state.weights, suspect.normalises_update)
        state.margins = state.new_margins
        state.steps.append(state.step)
        state.rules.append(rule)

    def _own_rule(self, index: int) -> np.ndarray | None:
        record = self.record
        if record.rules_observed and index < len(record.terms or []):
            return record.rule(index)
        return None if record.script is None else record.script[min(index, len(record.script) - 1)]

    def _best_column(self, weights: np.ndarray) -> np.ndarray | None:
        """The stump that every sound learner would choose, if there is one."""
        stumps = self.record.stumps
        if stumps is None or not (stumps.predictable and stumps.is_mirrored):
            return None
        rising = np.where(stumps.left[1:], -1.0, 1.0)
        search = self.suspect.search or (lambda up, down: np.vstack([up, down]))
        rules = np.unique(search(rising, -rising), axis=0)
        errors = (rules[:, : self.record.rows] != self.record.labels) @ weights
        best = np.flatnonzero(errors <= errors.min(initial=1) + TIE)
        # Rules with no edge all lead to the same stall.
        is_settled = len(best) == 1 or (
            self.suspect.search and abs(errors.min(initial=1) - 0.5) < TIE
        )
        return rules[best[0]] if is_settled else None

    def _rule_gap(self, own: np.ndarray, rule: np.ndarray, weights: np.ndarray) -> float:
        best = self._best_column(weights) if rule is own and self.record.script is None else rule
        rows = self.record.rows
        return float(best is not None and not np.array_equal(own[:rows], best[:rows]))

    def _error_gap(self, reported: float) -> float:
        state, report = self.state, self.suspect.reported
        # It may note the error before it alters it, or after.
        errors = [report(state)] if report else [state.error, state.true_error]
        return min(relative_gap(reported, error) for error in errors)

    def _may_stop(self) -> bool:
        return bool(self.state.margins[self.record.initial_weights > 0].min() >= -TIE) and bool(
            self.state.steps
        )

    def _label_gap(self) -> float:
        run, state, shown = self.record.run, self.state, self.record.shown
        own = run.predictions if run.scores is None else np.sign(run.scores)
        stages = np.cumsum(np.array(state.steps)[:, None] * np.array(state.rules), axis=0)
        is_separated = (stages[:, : self.record.rows] * self.record.labels > 0).all(axis=1)
        # It may stop in the first round that leaves no training error.
        endings = [stages[-1, shown], *stages[is_separated][:1, shown]]
        return float(not any((own * scores > -1e-6).all() for scores in endings if own is not None))


def relative_gap(first: Any, second: Any) -> float:
    scale = np.maximum(np.abs(first), np.abs(second))
    gap = float(np.max(np.abs(first - second) / np.maximum(scale, 1e-300)))
    return math.inf if math.isnan(gap) else gap


def _scaled(weights: np.ndarray, to_sum_of_one: bool) -> np.ndarray:
    return weights / weights.sum() if to_sum_of_one else weights
