"""Faults in the outputs of a model whose rounds are right."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from adaboost_spec.conventions import ScoreScale
from adaboost_spec.outputs import score_factor
from adaboost_spec.replay import Replay
from adaboost_spec.runs import Run
from adaboost_verify.checking.runner import Result
from adaboost_verify.diagnosis.evidence import Evidence
from adaboost_verify.report import Cause


@dataclass(frozen=True)
class _Model:
    """A run's terms, on the points whose outputs it showed."""

    run: Run
    labels: np.ndarray
    rate: float
    steps: np.ndarray
    rules: np.ndarray

    @property
    def scores(self) -> np.ndarray:
        return np.asarray(self.steps @ self.rules)

    @property
    def total_vote(self) -> float:
        return float(np.abs(self.steps).sum())

    @property
    def stages(self) -> np.ndarray:
        return np.cumsum(self.steps[:, None] * self.rules, axis=0)


Test = Callable[[_Model], Any]


def output_cause(evidence: Evidence) -> Cause | None:
    if evidence.clause == "step.normaliser":
        return _normaliser_cause(evidence)
    if evidence.comparison.round is not None or evidence.failure.judgement.replay is None:
        return None
    models = _models(evidence.results + evidence.tie_free)
    wrong = _models(evidence.alike)
    if len(models) < 3:
        return None
    what = evidence.comparison.what
    tests = (
        _stage_tests()
        if "stage" in what
        else _probability_tests()
        if "probabilit" in what
        else _score_tests(wrong)
    )
    return next(
        (Cause(name, text) for name, text, test in tests if wrong and all(map(test, models))), None
    )


def _models(results: list[Result]) -> list[_Model]:
    replays = (result.judgement.replay for result in results)
    return [_model(replay) for replay in replays if replay and _is_finite(replay)]


def _is_finite(replay: Replay) -> bool:
    is_shown = all(term.observed for term in replay.terms)
    return bool(replay.terms) and is_shown and replay.outputs.known and replay.last is not None


def _model(replay: Replay) -> _Model:
    record = replay.record
    stored = [index for index, term in enumerate(replay.terms) if term.stored]
    steps = np.array([replay.terms[index].step for index in stored])
    rules = np.array([record.rule(index)[record.shown] for index in stored])
    return _Model(replay.run, record.labels, record.learning_rate, steps, rules)


def _close(own: np.ndarray | None, other: Any, tolerance: float = 1e-6) -> bool:
    if own is None or own.shape != np.shape(other):
        return False
    return bool(np.abs(own - other).max(initial=0) <= tolerance * np.abs(other).max(initial=1))


def _in_a_scale(own: np.ndarray | None, scores: np.ndarray, total_vote: float) -> bool:
    factors = (score_factor(scale, total_vote) for scale in get_args(ScoreScale))
    return any(_close(own, factor * scores) for factor in factors)


def _has_signs(labels: np.ndarray | None, scores: np.ndarray) -> bool:
    return (
        labels is not None
        and labels.shape == scores.shape
        and bool((labels * scores > -1e-9).all() and labels[np.abs(scores) > 1e-9].all())
    )


def _voting(
    vote: Callable[[_Model], np.ndarray],
    weights: Callable[[_Model], float] = lambda model: model.total_vote,
) -> Test:
    """A test that the scores are this vote; if they are right or hidden, that the labels are."""

    def test(model: _Model) -> bool:
        own, scores = model.run.scores, vote(model)
        if own is not None and not _in_a_scale(own, model.scores, model.total_vote):
            return _in_a_scale(own, scores, weights(model))
        return _has_signs(model.run.predictions, scores)

    return test


def _with_steps(steps: Callable[[_Model], Any]) -> Test:
    def altered(model: _Model) -> np.ndarray:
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


def _score_tests(wrong: list[_Model]) -> Iterator[tuple[str, str, Test]]:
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


def _fitted_score_tests(wrong: list[_Model]) -> Iterator[tuple[str, str, Test]]:
    for model in wrong[:1]:
        own = model.run.scores
        if own is not None:
            limit = float(np.abs(own).max())
            yield "vote.clipped", f"The score is limited to ±{limit:g}.", _clipped(limit)
            count = int(np.abs(model.stages - own).max(axis=1).argmin()) + 1
            yield "vote.terms", f"Only the first {count} rules vote.", _keeping(slice(count))
    yield (
        "vote.offset",
        "A constant is added to the score, which the rounds never used.",
        _has_offset,
    )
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


def _has_offset(model: _Model) -> bool:
    own = model.run.scores
    return own is not None and _close(own - own[0], model.scores - model.scores[0])


def _turns_near(model: _Model, threshold: float) -> bool:
    own = model.run.scores
    is_score_right = own is None or _in_a_scale(own, model.scores, model.total_vote)
    return is_score_right and _has_signs(model.run.predictions, model.scores - threshold)


def _stage_tests() -> Iterator[tuple[str, str, Test]]:
    def staging(stages: Callable[[_Model], np.ndarray]) -> Test:
        def test(model: _Model) -> bool:
            scores, labels = model.run.staged_scores, model.run.staged_predictions
            is_unseen = scores is None and labels is None
            return (
                is_unseen
                or _in_a_scale(scores, stages(model), model.total_vote)
                or _has_signs(labels, stages(model))
            )

        return test

    yield (
        "stages.lag",
        "Each stage is given before its rule is added.",
        staging(lambda model: model.stages - model.steps[:, None] * model.rules),
    )
    yield (
        "stages.single",
        "Each stage is one rule alone, not the vote so far.",
        staging(lambda model: model.steps[:, None] * model.rules),
    )
    yield (
        "stages.shared",
        "Every stage is the last: is one array given again and again?",
        staging(lambda model: np.tile(model.scores, (len(model.steps), 1))),
    )
    yield "stages.count", "The last stage is left out.", _lacks_a_stage
    yield (
        "stages.scale",
        "Each stage is divided by the Σα of the whole model, not of the rounds so far.",
        lambda model: (
            model.run.staged_scores is None
            or any(
                _close(model.run.staged_scores, factor * model.stages / model.total_vote)
                for factor in (1, 2)
            )
        ),
    )


def _lacks_a_stage(model: _Model) -> bool:
    staged = model.run.staged_scores, model.run.staged_predictions
    counts = [len(stages) for stages in staged if stages is not None]
    return not counts or len(model.steps) - 1 in counts


def _probability_tests() -> Iterator[tuple[str, str, Test]]:
    def linking(link: Callable[[_Model], np.ndarray]) -> Test:
        def test(model: _Model) -> bool:
            own = model.run.probabilities
            return own is not None and _close(np.nan_to_num(own[:, 1], nan=1.0), link(model))

        return test

    def favouring(sign: Callable[[_Model], float]) -> Test:
        def test(model: _Model) -> bool:
            own = model.run.probabilities
            return own is not None and _has_signs(
                np.sign(own[:, 1] - own[:, 0]), sign(model) * model.scores.round(6)
            )

        return test

    yield (
        "probability.columns",
        "The two columns are swapped. The negative class comes first.",
        favouring(lambda _: -1),
    )
    yield (
        "probability.columns",
        "The columns follow the order in which the labels first appear, not their sorted order.",
        favouring(lambda model: -model.labels[0]),
    )
    yield (
        "probability.link",
        "The probability is logistic(F). F is half the log-odds, so use logistic(2F).",
        linking(lambda model: (1 + np.tanh(model.scores / 2)) / 2),
    )
    yield (
        "probability.link",
        "The probability is (1 + F)/2, without dividing F by Σα.",
        linking(lambda model: (1 + model.scores) / 2),
    )
    yield (
        "probability.link",
        "The probability is the share of the rules, without their α.",
        linking(lambda model: (1 + model.rules.mean(axis=0)) / 2),
    )
    yield (
        "probability.overflow",
        "The link overflows on a large score. Use 1/(1 + exp(−2F)).",
        linking(lambda model: (1 + np.tanh(model.scores)) / 2),
    )
    yield "probability.sum", "The two columns are not divided by their sum.", _is_unnormalised


def _is_unnormalised(model: _Model) -> bool:
    own = model.run.probabilities
    return own is not None and not _close(own.sum(axis=1), np.ones(len(own)))


def _normaliser_cause(evidence: Evidence) -> Cause | None:
    steps = [
        (step.term.reported_normaliser, step, step.totals)
        for replay in evidence.replays
        for step in replay.formula_steps
        if step.term.reported_normaliser is not None and step.totals is not None
    ]
    forms: dict[str, Callable[..., float]] = {
        "half of Z. Z is 2√(ε(1 − ε))": lambda step, _: (
            math.exp(step.error.log_normaliser(step.taken)) / 2
        ),
        "2√(ε(1 − ε)), which is Z only at a learning rate of 1": lambda step, _: (
            2 * math.sqrt(step.error.value * step.error.complement)
        ),
        "the loss, which is the product of all the Z so far": lambda _, totals: math.exp(
            totals.log_loss
        ),
    }
    for text, form in forms.items():
        if steps and all(
            math.isclose(own, form(step, totals), rel_tol=1e-5, abs_tol=1e-30)
            for own, step, totals in steps
        ):
            return Cause("normaliser.formula", f"The normaliser that it reports is {text}.")
    return None
