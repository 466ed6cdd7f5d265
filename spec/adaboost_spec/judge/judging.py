"""Judging a record: every clause, up to the first wrong step, and then whether it is harmless."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from adaboost_spec.clauses import IN_CAUSAL_ORDER, LEADERS
from adaboost_spec.core.comparisons import Comparison
from adaboost_spec.core.tolerances import REPLAY_ROUNDINGS, ROUNDINGS, Tolerance, tolerance_of
from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.judge.records import Record
from adaboost_spec.judge.replay import Replay

# Rows × rounds. Up to the first, the high-precision replay costs too little to skip.
ALWAYS_PRECISE = 400
MOST_PRECISE = 20_000_000

# A residual below this share of its bound passes whatever the replay's own error was.
SURELY_WITHIN = (ROUNDINGS - REPLAY_ROUNDINGS) / (ROUNDINGS + REPLAY_ROUNDINGS)
_RESTING_ON_THE_ERROR = ("step.error", "step.coefficient", "boundary.near", "boundary.long-run")

Readings = Callable[[Tolerance], Iterable[Record]]


class Violation(NamedTuple):
    clause: str
    comparison: Comparison


@dataclass(frozen=True)
class Judgement:
    # The worst residual ÷ bound of each clause that held, up to any failure.
    held: dict[str, float] = field(default_factory=dict)
    # The clauses broken by the first wrong step, the most telling first.
    violations: list[Violation] = field(default_factory=list)
    # Why those violations are harmless, if they are.
    excuse: str = ""
    replay: Replay | None = None
    # The worst residual ÷ bound in each round.
    by_round: dict[int, float] = field(default_factory=dict)

    # Whether a guard is the excuse.
    guarded: bool = False
    # A warning from a round before the failure.
    earlier: "Judgement | None" = None

    @property
    def status(self) -> Literal["pass", "warn", "fail"]:
        return "pass" if not self.violations else "warn" if self.excuse else "fail"

    @property
    def failing_round(self) -> float:
        return _time(self.violations[0].comparison) if self.violations else math.inf


def judge(readings: Readings, conventions: Conventions, slack: float) -> Judgement:
    """Read the run strictly; failing that with its guards replayed; failing that leniently."""
    strict = tolerance_of(conventions)
    first = _best(readings, strict)
    if not first.violations:
        return first
    guarded = replace(
        strict, floor=conventions.weight_floor or 0, clamp=conventions.error_clamp or 0
    )
    second = _best(readings, guarded) if guarded != strict else first
    if not second.violations:
        return _explained_by_guard(first, second, guarded)
    if not _could_be_harmless(second, slack):
        return second
    slack_from = second.violations[0].comparison.round or 1
    third = _best(readings, replace(guarded, lenient=True, slack=slack, slack_from=slack_from))
    lead = second.violations[0]
    excuse = f"It is right for some ε within {slack:g} of the true one."
    if lead.clause == "model.probability":
        excuse = "The probabilities still rise with the score."
    warning = replace(third, violations=[lead], excuse=excuse)
    if not third.violations:
        return warning
    if third.failing_round > second.failing_round:
        return replace(third, earlier=replace(warning, held={}))
    # The strict reading has the bound to quote, unless the lenient one finds another wrong step.
    gross = third.violations[0].clause
    return third if gross != lead.clause and gross in LEADERS else second


def _could_be_harmless(judgement: Judgement, slack: float) -> bool:
    broken = [violation.clause for violation in judgement.violations]
    # No small error in ε leaves a row misclassified once the bound has fallen below its weight.
    return "training.zero-error" not in broken and (slack > 0 or broken[0] == "model.probability")


def _explained_by_guard(plain: Judgement, guarded: Judgement, guards: Tolerance) -> Judgement:
    replay = guarded.replay
    floored = bool(guards.floor) and (not guards.clamp or (replay is not None and replay.floored))
    forgot = floored and replay is not None and not replay.first.floored
    guard = (
        f"weight floor of {guards.floor:.3g}" if floored else f"clamp on ε at {guards.clamp:.3g}"
    )
    warning = Violation(
        "boundary.long-run" if forgot else "boundary.near", plain.violations[0].comparison
    )
    excuse = f"A {guard} is at work: replayed with it, the run is right."
    return replace(guarded, violations=[warning], excuse=excuse, guarded=True)


def _best(readings: Readings, tolerance: Tolerance) -> Judgement:
    """The first reading that is right, or else the one that stays right the longest."""
    failed = []
    for record in readings(tolerance):
        judgement = _judge_record(record, tolerance)
        if not judgement.violations:
            return judgement
        failed.append(judgement)
    return max(failed, key=lambda judgement: judgement.failing_round)


def _judge_record(record: Record, tolerance: Tolerance) -> Judgement:
    size = record.rows * len(record.terms or [])
    judgement = _apply_clauses(Replay(record, tolerance, precise=0 < size <= ALWAYS_PRECISE))
    is_open = any(judgement.held.get(name, 0) > SURELY_WITHIN for name in _RESTING_ON_THE_ERROR)
    # Other precisions and a lenient reading dwarf the replay's own error.
    is_close = tolerance.unit == np.finfo(float).epsneg and not tolerance.lenient
    if is_open and is_close and ALWAYS_PRECISE < size <= MOST_PRECISE:
        return _apply_clauses(Replay(record, tolerance, precise=True))
    return judgement


def _apply_clauses(replay: Replay) -> Judgement:
    made = [(clause.id, list(clause.check(replay))) for clause in IN_CAUSAL_ORDER]
    broken = [Violation(name, each) for name, group in made for each in group if each.violated]
    end = min((_time(violation.comparison) for violation in broken), default=None)
    violations: dict[str, Violation] = {}
    for violation in broken:
        if _time(violation.comparison) == end:
            violations.setdefault(violation.clause, violation)
    held: dict[str, float] = {}
    by_round: dict[int, float] = {}
    for name, group in made:
        for comparison in group:
            if end is not None and _time(comparison) > end:
                continue
            ratio, number = comparison.ratio, comparison.round
            if name not in violations:
                held[name] = max(held.get(name, 0.0), ratio)
            if number is not None:
                by_round[number] = max(by_round.get(number, 0.0), ratio)
    return Judgement(held, list(violations.values()), "", replay, by_round)


def _time(comparison: Comparison) -> float:
    """The finished model's outputs come after every round."""
    return math.inf if comparison.round is None else comparison.round
