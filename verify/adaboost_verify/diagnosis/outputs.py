"""Faults in the outputs of a model whose rounds are right."""

import math
from collections.abc import Callable

import numpy as np

from adaboost_verify.diagnosis.evidence import Evidence
from adaboost_verify.diagnosis.models import (
    Model,
    Test,
    Tests,
    has_signs,
    is_close,
    is_in_a_scale,
    models_of,
)
from adaboost_verify.diagnosis.votes import score_tests
from adaboost_verify.report import Cause


def output_cause(evidence: Evidence) -> Cause | None:
    if evidence.clause == "step.normaliser":
        return _normaliser_cause(evidence)
    if evidence.comparison.round is not None or evidence.failure.judgement.replay is None:
        return None
    models = models_of(evidence.results + evidence.tie_free)
    wrong = models_of(evidence.alike)
    if len(models) < 3:
        return None
    what = evidence.comparison.what
    tests = (
        _stage_tests()
        if "stage" in what
        else _probability_tests()
        if "probabilit" in what
        else score_tests(wrong)
    )
    return next(
        (Cause(name, text) for name, text, test in tests if wrong and all(map(test, models))), None
    )


def _stage_tests() -> Tests:
    def staging(stages: Callable[[Model], np.ndarray]) -> Test:
        def test(model: Model) -> bool:
            scores, labels = model.run.staged_scores, model.run.staged_predictions
            is_unseen = scores is None and labels is None
            return (
                is_unseen
                or is_in_a_scale(scores, stages(model), model.total_vote)
                or has_signs(labels, stages(model))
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
                is_close(model.run.staged_scores, factor * model.stages / model.total_vote)
                for factor in (1, 2)
            )
        ),
    )


def _lacks_a_stage(model: Model) -> bool:
    staged = model.run.staged_scores, model.run.staged_predictions
    counts = [len(stages) for stages in staged if stages is not None]
    return not counts or len(model.steps) - 1 in counts


def _probability_tests() -> Tests:
    def linking(link: Callable[[Model], np.ndarray]) -> Test:
        def test(model: Model) -> bool:
            own = model.run.probabilities
            return own is not None and is_close(np.nan_to_num(own[:, 1], nan=1.0), link(model))

        return test

    def favouring(sign: Callable[[Model], float]) -> Test:
        def test(model: Model) -> bool:
            own = model.run.probabilities
            return own is not None and has_signs(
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


def _is_unnormalised(model: Model) -> bool:
    own = model.run.probabilities
    return own is not None and not is_close(own.sum(axis=1), np.ones(len(own)))


def _normaliser_cause(evidence: Evidence) -> Cause | None:
    steps = [
        (step.term.reported_normaliser, step, step.totals)
        for replay in evidence.replays
        for step in replay.formula_rounds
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
