"""Faults at the boundaries, read from what the run did there."""

import math

import numpy as np

from adaboost_spec.core.errors import NO_EDGE, Regime
from adaboost_spec.formats.runs import Crashed, Run
from adaboost_spec.judge.replay import Replay
from adaboost_spec.judge.rounds import Round
from adaboost_verify.diagnosis.evidence import Evidence, failing_step
from adaboost_verify.report import Cause

_OUTVOTE = "Store it with a vote larger than all the earlier ones together, and stop."
_UNGUARDED = Cause(
    "zero.unguarded", f"Nothing handles a rule with ε = 0, whose α is infinite. {_OUTVOTE}"
)
_DIVISION_WORDS = ("zerodivision", "by zero", "domain error", "nan", "infinity")


def boundary_cause(evidence: Evidence) -> Cause | None:
    failure = evidence.failure
    if np.ptp(failure.trial.case.labels) == 0:
        return _lone_class(evidence)
    # A fault in ordinary rounds shows at the boundaries too, where it would be misread.
    if any(
        _fails_when_ordinary(each.judgement.replay, each.judgement.failing_round)
        for each in evidence.results
    ):
        return None
    if isinstance(failure.outcome, Crashed):
        return _crash_cause(evidence, failure.outcome)
    replay, step = failure.judgement.replay, failing_step(failure.judgement)
    if replay is None:
        return None
    if evidence.clause == "boundary.zero":
        return perfect_rule_cause(replay, step)
    if step is not None and step.error.regime in NO_EDGE:
        return _no_edge_cause(replay, step)
    return None if step is None else _tiny_error_cause(replay, step) or _range_cause(replay, step)


def _fails_when_ordinary(replay: Replay | None, failing_round: float) -> bool:
    if replay is None or not 0 < failing_round <= min(len(replay.rounds), 20):
        return False
    return all(
        step.error.regime is Regime.ORDINARY and step.error.value > 1e-3
        for step in replay.rounds[: int(failing_round)]
    )


def _lone_class(evidence: Evidence) -> Cause | None:
    outcome, label = evidence.failure.outcome, evidence.failure.trial.case.labels[0]
    others_fail = any(np.ptp(each.trial.case.labels) > 0 for each in evidence.alike)
    if isinstance(outcome, Run) and np.all(outcome.predictions == -label) and not others_fail:
        return Cause(
            "labels.lone",
            "Given one class, it predicts the other: is that class coded by its rank?",
        )
    return None


def _crash_cause(evidence: Evidence, crash: Crashed) -> Cause | None:
    crashed = [each.trial.case for each in evidence.results if isinstance(each.outcome, Crashed)]
    is_arithmetic = any(word in crash.message.lower() for word in _DIVISION_WORDS)
    if evidence.clause == "boundary.zero" and is_arithmetic:
        return _UNGUARDED
    if all(not np.ptp(case.features, axis=0).any() for case in crashed):
        return Cause(
            "half.no-split",
            "It crashes only where no feature varies. Fall back on a constant rule, or stop.",
        )
    no_edge = ("boundary.half", "boundary.above-half", "boundary.one")
    if evidence.clause in no_edge and _all_crash_in_round_one(evidence):
        return Cause(
            "half.first-round",
            "It crashes when the first rule has no edge, which leaves a model with no rules.",
        )
    return None


def _all_crash_in_round_one(evidence: Evidence) -> bool:
    """It stops cleanly at a later rule with no edge, and never gives a model without rules."""
    counts = [len(each.terms) for each in evidence.replays if each.stopped_early]
    return bool(counts) and min(counts) > 0


def perfect_rule_cause(replay: Replay, step: Round | None) -> Cause | None:
    if step is None:
        return Cause("zero.dropped", f"It stops at a rule with ε = 0 before storing it. {_OUTVOTE}")
    if not step.term.shown:
        return None
    if step.taken == 0:
        return Cause("zero.dropped", f"A rule with ε = 0 gets no vote. {_OUTVOTE}")
    if not math.isfinite(step.taken):
        return _UNGUARDED if step.number < len(replay.terms) else None
    earlier = sum(abs(each.taken) for each in replay.rounds[:-1])
    if 0 < step.taken <= earlier:
        vote = step.taken * replay.record.coefficient_scale
        return Cause(
            "zero.outvoted",
            f"A rule with ε = 0 gets a vote of {vote:.6g}, and the earlier rules outvote it. "
            + _OUTVOTE,
        )
    return None


def _no_edge_cause(replay: Replay, step: Round) -> Cause | None:
    new, regime = step.term.next_weights, step.error.regime
    if step.taken == 0 and new is not None and np.ptp(new[new > 0]) < 1e-12:
        return Cause(
            "half.reset",
            "After a rule with no edge it starts again from equal weights. They should stay.",
        )
    if regime is Regime.ONE and not math.isfinite(step.taken):
        return Cause("one.unguarded", "Nothing handles a rule with ε = 1. Negate it, or drop it.")
    # Later, or with its own learner, the rule may only lack an edge because of another fault.
    is_sure = replay.record.script is not None or not _has_a_rule_with_an_edge(replay)
    if not (step.term.shown and step.taken > 0 and step.number == 1 and is_sure):
        return None
    if regime is Regime.ONE:
        return Cause(
            "one.vote",
            "A rule that is always wrong gets a positive vote: is it taken for a perfect one?",
        )
    if regime is Regime.CHANCE:
        return Cause("half.vote", "A rule with ε = ½ is given a vote. Its step is 0.")
    if math.isclose(step.taken, -step.error.step, rel_tol=1e-4):
        return Cause(
            "above-half.sign",
            "A rule with ε > ½ votes with |α|. Negate either the rule or α, exactly once.",
        )
    return Cause(
        "above-half.vote", "A rule with ε > ½ is given a positive vote: is ε clipped to below ½?"
    )


def _has_a_rule_with_an_edge(replay: Replay) -> bool:
    record = replay.record
    assert record.stumps is not None
    rules = record.stumps.every()[:, : record.rows]
    return any(replay.first.measure(rule != record.labels).regime not in NO_EDGE for rule in rules)


def _tiny_error_cause(replay: Replay, step: Round) -> Cause | None:
    if 0 < step.error.value < 1e-5 and step.number == len(replay.terms) and replay.stopped_early:
        return Cause(
            "zero.tolerance",
            f"It takes an error of {step.error.value:.2g} for 0, and stops. Test for exactly 0.",
        )
    return None


def _range_cause(replay: Replay, step: Round) -> Cause | None:
    """Each form of the update multiplies the total by Z·e^(kα), where k is −1, 0 or 1."""
    earlier = replay.rounds[: step.number]
    log_loss = sum(each.error.log_normaliser(each.error.step) for each in earlier)
    total_vote = sum(each.error.step for each in earlier)
    limit = -math.log(replay.tolerance.tiny)
    for log_total in (log_loss - total_vote, log_loss, log_loss + total_vote):
        # Trouble starts at the edge of the normal range, and is complete past the subnormals.
        if step.number > 20 and 0.95 * limit < abs(log_total) < 1.25 * limit:
            ending = "overflows" if log_total > 0 else "underflows"
            return Cause(
                "update.range",
                f"It is right until the total of unnormalised weights {ending}. "
                "Divide the weights by their sum in every round.",
            )
    return None
