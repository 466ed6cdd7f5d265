"""Judging the readings of a run, and then whether what is wrong with it is harmless."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from adaboost_spec.core.errors import Regime
from adaboost_spec.core.quantities import Quantity
from adaboost_spec.core.tolerances import REPLAY_ROUNDINGS, ROUNDINGS, Tolerance, tolerance_of
from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.judge.applying import Judgement, apply_clauses
from adaboost_spec.judge.records import Record
from adaboost_spec.judge.rulebook import Rulebook, Violation

# Rows × rounds. Up to the first, the high-precision replay costs too little to skip.
ALWAYS_PRECISE = 400
MOST_PRECISE = 20_000_000

# A residual below this share of its bound passes whatever the replay's own error was.
SURELY_WITHIN = (ROUNDINGS - REPLAY_ROUNDINGS) / (ROUNDINGS + REPLAY_ROUNDINGS)
# The comparisons whose bound the high-precision replay makes narrower.
_RESTING_ON_THE_ERROR = (Quantity.ERROR, Quantity.COEFFICIENT)

OUT_OF_RANGE = (
    "It accepts this learning rate, at which the weights leave the range of its floats. "
    "It should stop before that round, or refuse the rate."
)

Readings = Callable[[Tolerance], Iterable[Record]]


def judge(
    rulebook: Rulebook, readings: Readings, conventions: Conventions, slack: float
) -> Judgement:
    """Read the run strictly; failing that with its guards replayed; failing that leniently."""
    strict = tolerance_of(conventions)
    first = _best(rulebook, readings, strict)
    if not first.violations:
        return first
    guarded = replace(
        strict, floor=conventions.weight_floor or 0, clamp=conventions.error_clamp or 0
    )
    second = _best(rulebook, readings, guarded) if guarded != strict else first
    if not second.violations:
        return _explained_by_guard(rulebook, first, second, guarded)
    if not _could_be_harmless(second, slack):
        return second
    slack_from = second.violations[0].comparison.round or 1
    third = _best(
        rulebook, readings, replace(guarded, lenient=True, slack=slack, slack_from=slack_from)
    )
    lead = second.violations[0]
    excuse = f"It is right for some ε within {slack:g} of the true one."
    if lead.comparison.what == Quantity.PROBABILITY:
        excuse = "The probabilities still rise with the score."
    elif second.replay is not None and second.replay.out_of_range and lead.comparison.round is None:
        excuse = OUT_OF_RANGE
    warning = replace(third, violations=[lead], excuse=excuse)
    if not third.violations:
        return warning
    if third.failing_round > second.failing_round:
        return replace(third, apart=replace(warning, held={}, apart=None))
    # The strict reading has the bound to quote, unless the lenient one finds another wrong step.
    gross = third.violations[0].clause
    return third if gross != lead.clause and gross in rulebook.leaders else second


def _could_be_harmless(judgement: Judgement, slack: float) -> bool:
    is_link = judgement.violations[0].comparison.what == Quantity.PROBABILITY
    is_excusable = all(violation.clause.excusable for violation in judgement.violations)
    return is_excusable and (slack > 0 or is_link)


def _explained_by_guard(
    rulebook: Rulebook, plain: Judgement, guarded: Judgement, guards: Tolerance
) -> Judgement:
    replay = guarded.replay
    floored = bool(guards.floor) and (not guards.clamp or (replay is not None and replay.floored))
    forgot = floored and replay is not None and not replay.first.floored
    guard = (
        f"weight floor of {guards.floor:.3g}" if floored else f"clamp on ε at {guards.clamp:.3g}"
    )
    warning = Violation(
        rulebook.long_run if forgot else rulebook.boundaries[Regime.TINY],
        plain.violations[0].comparison,
    )
    excuse = f"A {guard} is at work: replayed with it, the run is right."
    return replace(guarded, violations=[warning], excuse=excuse, guarded=True)


def _best(rulebook: Rulebook, readings: Readings, tolerance: Tolerance) -> Judgement:
    """The first reading that is right, or else the one that stays right the longest."""
    failed = []
    for record in readings(tolerance):
        judgement = _judge_record(rulebook, record, tolerance)
        if not judgement.violations:
            return judgement
        failed.append(judgement)
    return max(failed, key=lambda judgement: judgement.failing_round)


def _judge_record(rulebook: Rulebook, record: Record, tolerance: Tolerance) -> Judgement:
    size = record.rows * len(record.terms or [])
    replay = rulebook.replay(record, tolerance, precise=0 < size <= ALWAYS_PRECISE)
    judgement = apply_clauses(rulebook, replay)
    # Other precisions and a lenient reading dwarf the replay's own error.
    is_tight = tolerance.unit == np.finfo(float).epsneg and not tolerance.lenient
    is_close = any(
        each.what in _RESTING_ON_THE_ERROR and each.ratio > SURELY_WITHIN
        for each in judgement.passed
    )
    if is_close and is_tight and ALWAYS_PRECISE < size <= MOST_PRECISE:
        return apply_clauses(rulebook, rulebook.replay(record, tolerance, precise=True))
    return judgement
