"""The figures of one replayed run, for plotting."""

import numpy as np

from adaboost_spec.core.margins import mass_up_to
from adaboost_spec.judge.applying import Judgement
from adaboost_spec.judge.replay import Replay
from adaboost_verify.report_data import Curves, MarginCurve

LEVELS = np.linspace(-1, 1, 101)


@np.errstate(all="ignore")
def curves_of(judgement: Judgement, title: str) -> Curves | None:
    replay = judgement.replay
    followed = (
        [] if replay is None else [(round, round.totals) for round in replay.rounds if round.totals]
    )
    if replay is None or not followed:
        return None
    rate = replay.record.learning_rate
    squared_edges = np.array([totals.squared_edges for _, totals in followed])
    return Curves(
        title,
        training_error=np.array([totals.training_error for _, totals in followed]),
        normaliser_product=np.exp([totals.log_product for _, totals in followed]),
        edge_bound=np.exp(-2 * rate * (2 - rate) * squared_edges),
        edges=np.array([round.error.edge for round, _ in followed]),
        ratios=np.array([judgement.by_round.get(round.number, np.nan) for round, _ in followed]),
        margins=[
            _margin_curve(replay, number)
            for number in replay.kept_margins
            if number <= len(followed)
        ],
    )


def _margin_curve(replay: Replay, number: int) -> MarginCurve:
    total_vote = sum(abs(term.step) for term in replay.terms[:number]) or 1.0
    margins, masses = mass_up_to(
        replay.kept_margins[number] / total_vote, replay.record.initial_weights
    )
    mass = np.append(0.0, masses)[np.searchsorted(margins, LEVELS, side="right")]
    totals = replay.rounds[number - 1].totals
    assert totals is not None
    bound = np.minimum(np.exp(LEVELS * total_vote + totals.log_product), 1.0)
    return MarginCurve(number, LEVELS, mass, bound)
