"""Ways to get the vote wrong, and the label that is read from it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from adaboost_verify.diagnosis.models import (
    Model,
    Test,
    Tests,
    has_signs,
    is_close,
    is_in_a_scale,
)


def _voting(
    vote: Callable[[Model], np.ndarray],
    weights: Callable[[Model], float] = lambda model: model.total_vote,
) -> Test:
    """A test that the scores are this vote; if they are right or hidden, that the labels are."""

    def test(model: Model) -> bool:
        own, scores = model.run.scores, vote(model)
        if own is not None and not is_in_a_scale(own, model.scores, model.total_vote):
            return is_in_a_scale(own, scores, weights(model))
        return has_signs(model.run.predictions, scores)

    return test


def _with_steps(steps: Callable[[Model], Any]) -> Test:
    def altered(model: Model) -> np.ndarray:
        return np.broadcast_to(steps(model), model.steps.shape)

    return _voting(
        lambda model: altered(model) @ model.rules,
        lambda model: float(np.abs(altered(model)).sum()),
    )


def _keeping(kept: slice) -> Test:
    return _with_steps(
        lambda model: (
            model.steps * np.isin(np.arange(len(model.steps)), np.arange(len(model.steps))[kept])
        )
    )


def score_tests(wrong: list[Model]) -> Tests:
    yield (
        "vote.reversed",
        "The vote is for the wrong class: are the two classes swapped?",
        _voting(lambda model: -model.scores),
    )
    yield "vote.terms", "The vote leaves out the last rule.", _keeping(slice(-1))
    yield "vote.terms", "The vote leaves out the first rule.", _keeping(slice(1, None))
    yield "vote.terms", "Only the last rule votes: = in place of +=?", _keeping(slice(-1, None))
    yield "vote.terms", "Only the first rule votes.", _keeping(slice(1))
    yield "vote.unweighted", "Every rule gets one vote, and not its α.", _with_steps(lambda _: 1.0)
    yield (
        "vote.unweighted",
        "Every rule votes with the last α.",
        _with_steps(lambda model: model.steps[-1]),
    )
    yield (
        "vote.rate",
        "The vote applies the learning rate a second time.",
        _with_steps(lambda model: model.rate * model.steps),
    )
    yield (
        "vote.mean",
        "The score is divided by the number of rules.",
        _voting(lambda model: model.scores / len(model.steps)),
    )
    yield (
        "vote.coding",
        "The vote sums rules of 0 and 1, not of −1 and +1.",
        _voting(lambda model: (model.scores + model.steps.sum()) / 2),
    )
    yield from _fitted_score_tests(wrong)


def _fitted_score_tests(wrong: list[Model]) -> Tests:
    for model in wrong[:1]:
        own = model.run.scores
        if own is not None and not is_in_a_scale(own, model.scores, model.total_vote):
            yield (
                "vote.offset",
                "A constant is added to the score, unknown to the rounds.",
                _has_offset,
            )
            limit = float(np.abs(own).max())
            yield "vote.clipped", f"The score is limited to ±{limit:g}.", _clipped(limit)
            count = int(np.abs(model.stages - own).max(axis=1).argmin()) + 1
            yield "vote.terms", f"Only the first {count} rules vote.", _keeping(slice(count))
    refused = [
        score
        for model in wrong
        if model.run.predictions is not None
        for score in model.scores[model.run.predictions * model.scores < 0]
    ]
    threshold = max(refused, key=abs, default=0.0)
    text = f"The label turns at a score of about {threshold:.2g}. It should turn at 0."
    yield "label.threshold", text, lambda model: _turns_near(model, threshold)
    for places in range(1, 6):
        yield "vote.rounded", f"The vote rounds each α to {places} places.", _rounded(places)


def _rounded(places: int) -> Test:
    return _with_steps(lambda model: model.steps.round(places))


def _clipped(limit: float) -> Test:
    return _voting(lambda model: model.scores.clip(-limit, limit))


def _has_offset(model: Model) -> bool:
    own = model.run.scores
    return own is not None and is_close(own - own[0], model.scores - model.scores[0])


def _turns_near(model: Model, threshold: float) -> bool:
    own = model.run.scores
    is_score_right = own is None or is_in_a_scale(own, model.scores, model.total_vote)
    return is_score_right and has_signs(model.run.predictions, model.scores - threshold)
