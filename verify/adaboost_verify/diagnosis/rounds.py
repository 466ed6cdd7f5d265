"""Faults in when a run stops, and in keeping the terms of earlier rounds."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from adaboost_spec.core.errors import Regime
from adaboost_spec.judge.replay import Replay
from adaboost_verify.diagnosis.evidence import Evidence, failing_step
from adaboost_verify.report import Cause

# Only so many rounds of each run are looked at for a pattern in what it goes on after.
ROUNDS = 30


class _Offer(NamedTuple):
    """A rule that a run was offered, and what came before it."""

    error: float
    mistakes: np.ndarray
    earlier_errors: list[float]
    earlier_mistakes: list[np.ndarray]
    raises_training_error: bool


_TESTS: dict[Cause, Callable[[_Offer], bool]] = {
    Cause(
        "stop.equal-errors",
        "It stops when two errors in a row are equal, which is no sign of convergence.",
    ): lambda offer: any(abs(offer.error - last) < 1e-6 for last in offer.earlier_errors[-1:]),
    Cause(
        "stop.repeated-rule",
        "It stops when a rule comes up again. A repeated rule should add to its vote.",
    ): lambda offer: any((offer.mistakes == each).all() for each in offer.earlier_mistakes),
    Cause(
        "stop.training-error",
        "It stops when the training error would rise, as it may in any round.",
    ): lambda offer: offer.raises_training_error,
    Cause(
        "learner.stale",
        "It only takes a rule that beats every earlier error: is the best one never reset?",
    ): lambda offer: any(offer.error >= each - 1e-9 for each in offer.earlier_errors),
}


def stopping_cause(evidence: Evidence) -> Cause | None:
    replay = evidence.failure.judgement.replay
    if replay is None or not (evidence.clause == "model.rounds" or replay.stopped_without_cause):
        return None
    counted = [each for each in evidence.replays if each.record.rounds_asked and each.last]
    stopped = [each for each in counted if each.stopped_without_cause]
    return _count_cause(evidence, counted, stopped) or _test_cause(counted, stopped)


def _count_cause(evidence: Evidence, counted: list[Replay], stopped: list[Replay]) -> Cause | None:
    surpluses = [len(each.terms) - (each.record.rounds_asked or 0) for each in counted]
    if (
        max(surpluses, default=0) == 1
        and 0 not in surpluses[:1]
        and surpluses.count(1) > surpluses.count(0)
    ):
        return Cause("rounds.count", "It runs one round more than it is asked for.")
    if max(surpluses, default=0) == -1:
        return Cause("rounds.count", "It runs one round fewer than it is asked for.")
    most = max((len(each.terms) for each in evidence.replays), default=0)
    if {len(each.terms) for each in stopped} == {most} and (most % 10 == 0 or len(stopped) > 1):
        return Cause("rounds.count", f"It never runs more than {most} rounds.")
    return None


def _test_cause(counted: list[Replay], stopped: list[Replay]) -> Cause | None:
    """The test that holds wherever it stopped, and nowhere that it went on."""
    taken = [offer for replay in counted for offer in _taken(replay)]
    # Where rules tie, it may have been offered any of them.
    refused = [_refused(replay) for replay in stopped]
    if not refused:
        return None
    for cause, test in _TESTS.items():
        if (
            len(refused) > 1
            and all(any(map(test, each)) for each in refused)
            and not any(map(test, taken))
        ):
            return cause
    taken = [
        offer for replay in counted if replay.record.script is None for offer in _taken(replay)
    ]
    largest_edge = max(0.5 - max(offer.error for offer in each) for each in refused)
    if all(0.5 - offer.error > largest_edge for offer in taken) and largest_edge < 0.05:
        return Cause(
            "stop.small-edge",
            f"It stops at edges of {largest_edge:.2g} and less: is there a tolerance in its test "
            "for ε = ½, or where it compares errors?",
        )
    return None


def _taken(replay: Replay) -> Iterator[_Offer]:
    for index, step in enumerate(replay.rounds[:ROUNDS]):
        if step.error.regime is Regime.ORDINARY:
            yield _offer(replay, index, replay.record.rule(index), step.error.value, step.taken)


def _refused(replay: Replay) -> list[_Offer]:
    return [
        _offer(replay, len(replay.rounds), rule, error.value, error.step)
        for rule, error in zip(replay.upcoming_rules, replay.upcoming, strict=True)
    ]


def _offer(replay: Replay, index: int, rule: np.ndarray, error: float, step: float) -> _Offer:
    record, earlier = replay.record, replay.rounds[:index]
    agreements = [record.labels * record.rule(each)[: record.rows] for each in range(index)]
    agreement = record.labels * rule[: record.rows]
    margins = np.zeros(record.rows)
    for each, earlier_agreement in zip(earlier, agreements, strict=True):
        margins += each.taken * earlier_agreement
    rises = (margins + step * agreement <= 0).sum() > (margins <= 0).sum()
    errors = [each.error.value for each in earlier]
    return _Offer(error, agreement < 0, errors, [each < 0 for each in agreements], bool(rises))


def revision_cause(evidence: Evidence) -> Cause | None:
    """A run that ends at the wrong step shows whether that step was wrong when it was taken."""
    case, step = evidence.failure.trial.case, failing_step(evidence.failure.judgement)
    if step is None or evidence.clause != "step.coefficient" or step.number >= case.rounds:
        return None
    shorter = evidence.run(replace(case, rounds=step.number))
    if shorter is None or shorter.judgement.violations:
        return None
    return Cause(
        "rounds.revised",
        "A coefficient is right when its round is the last, and wrong when more follow. Later "
        "rounds must leave earlier terms as they are.",
    )
