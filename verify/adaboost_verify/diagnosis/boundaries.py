"""What a boundary needs, set against what a run did there."""

import math

from adaboost_spec.judge.applying import Judgement
from adaboost_spec.judge.rounds import Round
from adaboost_verify.report_data import Cause

_OUTVOTE = "Store it with a vote larger than all the earlier ones together, and stop."


def failing_step(judgement: Judgement) -> Round | None:
    number, replay = judgement.failing_round, judgement.replay
    if replay is None or not math.isfinite(number) or not 0 < number <= len(replay.rounds):
        return None
    return replay.rounds[int(number) - 1]


def perfect_rule_cause(judgement: Judgement) -> Cause | None:
    replay, step = judgement.replay, failing_step(judgement)
    if replay is None or judgement.violations[0].clause.id != "boundary.zero":
        return None
    if step is None:
        return Cause("zero.dropped", f"It stops at a rule with ε = 0 before storing it. {_OUTVOTE}")
    if not step.term.shown:
        return None
    if step.taken == 0:
        return Cause("zero.dropped", f"A rule with ε = 0 gets no vote. {_OUTVOTE}")
    earlier = sum(abs(each.taken) for each in replay.rounds[:-1])
    if 0 < step.taken <= earlier:
        vote = step.taken * replay.record.coefficient_scale
        return Cause(
            "zero.outvoted",
            f"A rule with ε = 0 gets a vote of {vote:.6g}, and the earlier rules outvote it. "
            + _OUTVOTE,
        )
    return None
