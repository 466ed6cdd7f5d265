"""Filling in what a run hides, by trying every course that a correct run could have taken."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from adaboost_spec.algorithms.discrete.outputs import score_factor
from adaboost_spec.core.errors import Error, Regime, log
from adaboost_spec.core.positions import Position, start
from adaboost_spec.core.tolerances import LARGEST_NOISE, Tolerance
from adaboost_spec.judge.records import Record, Term, entry

# Beyond these, ties have left too many courses, and the run is not judged on its rules.
MOST_SIDE_STEPS = 600
MOST_READINGS = 24


class TooManyCourses(Exception):
    """The search was cut short, so finding no match would prove nothing."""


@dataclass(frozen=True)
class Course:
    """The first rounds of a possible run."""

    # None once nothing further can be decided.
    position: Position | None
    terms: tuple[Term, ...]
    rules: tuple[np.ndarray, ...]
    scores: np.ndarray
    # How F on each point responds to the largest error that each unshown step could have.
    responses: np.ndarray
    # Whether a run that stops at zero training error would have stopped before now.
    was_separated: bool = False
    stopped: bool = False

    @property
    def doubt(self) -> float:
        return self.terms[-1].doubt if self.terms else 0.0


@dataclass(frozen=True)
class Search:
    """Any of the `rules`, the `terms` and their `count` may be unknown."""

    bare: Record
    tolerance: Tolerance
    rules: np.ndarray | None
    terms: list[Term] | None
    count: int | None

    def records(self) -> Iterator[Record]:
        """The courses that agree with the model's outputs or, if none does, the closest."""
        closest: tuple[float, Course] | None = None
        readings = 0
        for course in self.courses():
            disagreement = self._disagreement(course)
            if disagreement == 0:
                readings += 1
                if readings > MOST_READINGS:
                    raise TooManyCourses
                yield self._record(course)
            elif closest is None or disagreement < closest[0]:
                closest = disagreement, course
        if closest is not None and readings == 0:
            yield self._record(closest[1])

    def courses(self) -> Iterator[Course]:
        """Every complete course, depth first."""
        length = (self.bare.rounds_asked or 0) if self.count is None else self.count
        pending = [self._empty_course()]
        for _ in range(length + MOST_SIDE_STEPS):
            if not pending:
                return
            course = pending.pop()
            if course.position is None or course.stopped or len(course.terms) == length:
                yield course
                continue
            if self.count is None and self._may_stop(course):
                yield course
            pending += reversed(list(self._continuations(course, course.position)))
        raise TooManyCourses

    def first_round_is_ordinary(self) -> bool:
        stumps, position = self.bare.stumps, self._first_position()
        if stumps is None or not stumps.predictable:
            return False
        errors = [self._measure(position, rule) for rule in stumps.best(position)]
        return all(error.regime is Regime.ORDINARY for error in errors)

    def _first_position(self) -> Position:
        return start(self.bare.initial_weights, self.bare.learning_rate, self.tolerance)

    def _empty_course(self) -> Course:
        points = self.bare.point_count
        return Course(self._first_position(), (), (), np.zeros(points), np.zeros((points, 0)))

    def _measure(self, position: Position, rule: np.ndarray) -> Error:
        return position.measure(rule[: self.bare.rows] != self.bare.labels)

    def _margins(self, course: Course) -> np.ndarray:
        return np.asarray(self.bare.labels * course.scores[: self.bare.rows])

    def _may_stop(self, course: Course) -> bool:
        margins = self._margins(course)[self.bare.initial_weights > 0]
        reach = course.doubt + self.tolerance.invisible_edge
        return bool(course.terms) and not course.was_separated and margins.min() >= -reach

    def _continuations(self, course: Course, position: Position) -> Iterator[Course]:
        index = len(course.terms)
        if self.terms is not None:
            term = self.terms[index]
            for rule, error, fits in self._rules_for(term.step, index, position):
                yield self._extended(course, rule, error, term, course.responses, fits)
            return
        for rule, error in _one_at_half(self._candidates(index, position)):
            for step in _possible_steps(error):
                yield self._assuming(course, position, rule, error, step)

    def _candidates(self, index: int, position: Position) -> list[tuple[np.ndarray, Error]]:
        stumps = self.bare.stumps
        if self.rules is not None:
            rules = self.rules[[index]]
        else:
            assert stumps is not None
            rules = stumps.best(position) if stumps.predictable else stumps.every()
        return [(rule, self._measure(position, rule)) for rule in rules]

    def _rules_for(
        self, step: float, index: int, position: Position
    ) -> list[tuple[np.ndarray, Error, bool]]:
        """The rules that earn this step: a best one if possible, then any, or else the nearest."""
        candidates = self._candidates(index, position)
        others = self._other_rules(candidates, position)
        for group in (candidates, others):
            fitting = [(rule, error) for rule, error in group if _earns(error, step, self.rules)]
            if fitting:
                return [
                    (*self._signed(pair, step, position), True) for pair in _one_at_half(fitting)
                ]
        size = step if self.rules is not None else abs(step)
        nearest = min(candidates, key=lambda pair: abs(pair[1].step - size))
        return [(*nearest, self.rules is not None)]

    def _other_rules(
        self, candidates: list[tuple[np.ndarray, Error]], position: Position
    ) -> Iterator[tuple[np.ndarray, Error]]:
        if self.rules is not None:
            # The implementation may have negated the scripted rule out of sight.
            rules = [-rule for rule, error in candidates if error.value > 0.5]
        else:
            assert self.bare.stumps is not None
            rules = list(self.bare.stumps.every())
        return ((rule, self._measure(position, rule)) for rule in rules)

    def _signed(
        self, pair: tuple[np.ndarray, Error], step: float, position: Position
    ) -> tuple[np.ndarray, Error]:
        if self.rules is not None or step >= 0:
            return pair
        return -pair[0], self._measure(position, -pair[0])

    def _assuming(
        self, course: Course, position: Position, rule: np.ndarray, error: Error, step: float
    ) -> Course:
        """Take an unshown step, and carry forward, to first order, every error that it may hold."""
        index, run = len(course.terms), self.bare.run
        responses = course.responses
        if step != 0 or error.regime is Regime.HALF:
            responses = self._responses_after(course, position, rule, error)
        doubt = float(np.abs(responses).sum(axis=1).max()) if math.isfinite(step) else math.inf
        reported = entry(run.errors, index), entry(run.normalisers, index)
        term = Term(step, False, math.inf if math.isnan(doubt) else doubt, 0.0, *reported)
        extended = self._extended(course, rule, error, term, responses)
        return replace(extended, stopped=self.count is None and error.regime is Regime.HALF)

    def _responses_after(
        self, course: Course, position: Position, rule: np.ndarray, error: Error
    ) -> np.ndarray:
        bare = self.bare
        mistakes = rule[: bare.rows] != bare.labels
        # α* = ½ ln(right mass / wrong mass), and ln w moves by −y times the change in F.
        masses = np.where(mistakes, -error.value, error.complement)
        slopes = -bare.learning_rate * bare.labels * position.weights / (2 * masses)
        step_responses = slopes @ course.responses[: bare.rows]
        own_error = self._measure(replace(position, doubt=0.0), rule)
        own_bound = own_error.relative_step_bound
        if error.regime is not Regime.TINY:
            own_bound = own_error.step_bound
        if error.regime is Regime.HALF:
            # A run may go on taking steps this small, or none.
            own_bound = (own_bound + abs(error.step)) * (bare.rounds_asked or 1)
        return np.column_stack(
            [course.responses + np.outer(rule, step_responses), rule * own_bound]
        )

    def _extended(
        self,
        course: Course,
        rule: np.ndarray,
        error: Error,
        term: Term,
        responses: np.ndarray,
        goes_on: bool = True,
    ) -> Course:
        position = None
        in_range = 2 * abs(term.step) < -log(self.tolerance.tiny)
        if course.position is not None and goes_on and in_range and error.regime is not Regime.ZERO:
            mistakes = rule[: self.bare.rows] != self.bare.labels
            position = course.position.after(mistakes, error, term.step, term.doubt)
        separated = self._margins(course).min() > course.doubt + self.tolerance.invisible_edge
        return Course(
            position if position is not None and position.noise <= LARGEST_NOISE else None,
            (*course.terms, term),
            (*course.rules, rule),
            course.scores + term.step * rule,
            responses,
            course.was_separated or separated,
        )

    def _disagreement(self, course: Course) -> float:
        """A quick sieve on the final outputs. It is coarser than the clauses, which decide."""
        run = self.bare.run
        if course.position is None:
            return 0.0
        total_vote = sum(abs(term.step) for term in course.terms)
        scores = course.scores[self.bare.shown]
        reach = course.doubt + math.sqrt(self.tolerance.output_unit) * (1 + total_vote)
        if run.scores is not None:
            own = run.scores / score_factor(self.bare.conventions.score or "F", total_vote)
            return float(np.count_nonzero(~(np.abs(own - scores) <= 2 * reach)))
        if run.predictions is None:
            return 0.0
        return float(np.count_nonzero((np.abs(scores) > reach) & (run.predictions * scores <= 0)))

    def _record(self, course: Course) -> Record:
        terms, rules = list(course.terms), list(course.rules)
        if course.position is None:
            terms, rules = self._with_remainder(terms, rules)
        bare = self.bare if self.count is not None else replace(self.bare, rounds_asked=None)
        return bare.with_terms(terms, rules, rules_observed=self.rules is not None)

    def _with_remainder(
        self, terms: list[Term], rules: list[np.ndarray]
    ) -> tuple[list[Term], list[np.ndarray]]:
        """Past the last decidable round, keep the count of terms but not the claim to know F."""
        unknown = [Term(0.0, observed=False)] * (self.count or 0)
        terms = terms + (self.terms or unknown)[len(terms) :]
        terms[-1] = terms[-1]._replace(doubt=math.inf)
        return terms, rules + [rules[-1]] * (len(terms) - len(rules))


def _possible_steps(error: Error) -> list[float]:
    match error.regime:
        case Regime.ZERO:
            return [math.inf]
        case Regime.HALF:
            return [0.0]
        case Regime.ABOVE_HALF:
            return [error.step, 0.0]
        case Regime.ONE:
            return [0.0, -math.inf]
        case _:
            return [error.step]


def _earns(error: Error, step: float, known_rules: np.ndarray | None) -> bool:
    """Whether a rule with this error could be given this step; a stump, after any negation."""
    size = step if known_rules is not None else abs(step)
    match error.regime:
        case Regime.ZERO | Regime.TINY:
            return size > 0
        case Regime.HALF:
            return abs(size) <= abs(error.step) + error.step_bound
        case Regime.ORDINARY:
            return abs(size - error.step) <= error.step_bound
        case _:
            return known_rules is not None and size <= 0


def _one_at_half(pairs: list[tuple[np.ndarray, Error]]) -> list[tuple[np.ndarray, Error]]:
    """Rules with no edge all leave the model as it was, so one stands for them all."""
    at_half = [pair for pair in pairs if pair[1].regime is Regime.HALF]
    return [pair for pair in pairs if pair[1].regime is not Regime.HALF] + at_half[:1]
