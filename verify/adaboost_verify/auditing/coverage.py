"""Whether an audit judged enough of a model to call it right."""

import numpy as np

from adaboost_spec.core.errors import Regime
from adaboost_spec.core.evidence import Stage
from adaboost_spec.core.quantities import Quantity
from adaboost_spec.judge.applying import Judgement
from adaboost_spec.judge.replay import Replay


def shortfall(judgement: Judgement) -> str:
    """Why it did not. Every stored round must have been held to a bound that means something."""
    replay = judgement.replay
    assert replay is not None
    if judgement.status == "fail":
        return ""
    if np.ptp(replay.record.labels[replay.first.counted]) == 0:
        return "The rows are all of one class, so any model with a positive vote fits them."
    if unjudged := _unjudged_rounds(judgement, replay):
        first = unjudged[0]
        reason = (
            "follows a rule that is always right or always wrong, after which no step is defined"
            if first > len(replay.rounds) and replay.ends_at_extreme
            else "has a bound too wide to show a fault, for this precision and this many rows. "
            "Train in float64, or audit a smaller model"
        )
        count = f"{len(unjudged):,} of its {len(replay.terms):,} rounds"
        return f"{count} could not be judged. Round {first:,} {reason}."
    is_perfect = replay.rounds[-1].error.regime in (Regime.ZERO, Regime.TINY)
    if Stage.STEP not in judgement.verified and not is_perfect:
        return "None of its rules is better than chance, so it has no step to verify."
    return ""


def _unjudged_rounds(judgement: Judgement, replay: Replay) -> list[int]:
    judged = {each.round for each in judgement.passed if each.what == Quantity.COEFFICIENT}
    # At these boundaries no formula applies, and their own clauses have judged the step.
    policies = Regime.ZERO, Regime.WORSE, Regime.ONE
    judged |= {
        round.number
        for round in replay.rounds
        if round.error.regime in policies and not round.follows_formula
    }
    numbers = (number for number in range(1, len(replay.terms) + 1) if number not in judged)
    return [number for number in numbers if not _is_perfect(replay, number)]


def _is_perfect(replay: Replay, number: int) -> bool:
    """A perfect rule calls for an unbounded step, so it may be given any that is not negative."""
    record = replay.record
    losses = record.algorithm.losses(record.rule(number - 1), record.labels)
    return replay.terms[number - 1].step >= 0 and not losses[replay.first.counted].any()
