"""The step: how far to move along one rule."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

import numpy as np

from adaboost_oracles import exact
from adaboost_oracles.losses import exponential_loss
from adaboost_oracles.precision import PRECISE, real
from adaboost_oracles.search import line_search
from adaboost_spec.clause import clause
from adaboost_spec.comparisons import Comparison, equal, holds
from adaboost_spec.errors import Regime, exp
from adaboost_spec.replay import Replay
from adaboost_spec.theory import (
    HALF,
    ROUNDOFF,
    Formulas,
    Setting,
    compare_precise,
    compare_ratio,
    compare_step,
    growth,
    log_size,
)


@clause(
    "step.loss-ratio",
    statement="""Adding α·h to the score multiplies the loss by Z(α) = (1−ε)·exp(−α) + ε·exp(α).
        The rule matters only through its weighted error ε.""",
    formula=r"""\frac{L(F+\alpha h)}{L(F)} = Z(\alpha)
        = (1-\varepsilon)\,e^{-\alpha} + \varepsilon\,e^{\alpha}""",
    hypotheses="""α is any real number, and ε is measured under the weights w ∝ w₀·exp(−yF). The
        loss L is a w₀-weighted mean; taking a sum instead changes no ratio.""",
    proof="""A row's share of L(F) is its weight w. The new term scales that share by exp(−α·y·h),
        which is exp(α) on the mistakes, whose shares total ε, and exp(−α) on the other rows, whose
        shares total 1−ε.""",
)
def loss_ratio(setting: Setting, formulas: Formulas) -> Iterator[Comparison]:
    margins = [label * score for label, score in zip(setting.labels, setting.scores, strict=True)]
    loss = exponential_loss(setting.distribution, margins)
    log_weights = _log_weights_after_the_vote(setting, formulas)
    for rule in dict.fromkeys(setting.rules):
        agreements = setting.agreements(rule)
        log_wrong = formulas.log_mass(log_weights[np.less(agreements, 0)])
        log_right = formulas.log_mass(log_weights[np.greater(agreements, 0)])
        for step in setting.steps:
            rows = zip(margins, agreements, strict=True)
            moved = [margin + Fraction(step) * agreement for margin, agreement in rows]
            expected = PRECISE.log(exponential_loss(setting.distribution, moved) / loss)
            got = formulas.log_normaliser(log_wrong, log_right, step)
            yield equal("ln Z", got, expected, _drift(setting, step))


def _log_weights_after_the_vote(setting: Setting, formulas: Formulas) -> np.ndarray:
    log_weights = formulas.log_distribution(np.array(setting.weights))
    for rule, coefficient in zip(setting.rules, setting.coefficients, strict=True):
        agreements = np.array(setting.agreements(rule))
        log_weights = formulas.reweight(log_weights, agreements, coefficient)
    return log_weights


def _drift(setting: Setting, step: float) -> float:
    """The rounding in ln Z, for weights that were normalised and then updated once a rule."""
    # No logarithm on the way is larger than this.
    lightest = min(weight for weight in setting.distribution if weight)
    size = log_size(lightest) + 2 * float(setting.total_vote) + abs(step)
    # A stage rounds each logarithm up to four times, and sums n terms. Normalising can double the
    # error, as it takes one logarithm from another. The start, the mass and Z are three stages.
    stages = len(setting.rules) + 3
    return 2 * stages * ROUNDOFF * (4 * size + len(setting.labels))


@clause(
    "step.convex",
    statement="""Z is strictly convex. For 0 < ε < 1 it has exactly one minimiser,
        α* = ½·ln((1−ε)/ε).""",
    formula=r"""Z''(\alpha) = Z(\alpha) > 0, \qquad Z'(\alpha) = 0 \iff
        \alpha = \alpha^* = \tfrac12 \ln\frac{1-\varepsilon}{\varepsilon}""",
    hypotheses="Convexity holds for every ε in [0, 1]. The minimiser needs 0 < ε < 1.",
    proof="""Differentiating twice gives Z back, and Z is positive, so the slope
        Z′(α) = ε·exp(α) − (1−ε)·exp(−α) rises strictly. It crosses 0 where exp(2α) = (1−ε)/ε, which
        has a solution exactly when 0 < ε < 1. Z falls before that point and rises after it.""",
)
def convex(setting: Setting, formulas: Formulas) -> Iterator[Comparison]:
    # Two steps with the growths p² and q² have a midpoint with the growth p·q: all are fractions.
    roots = sorted({growth(step / 2) for step in setting.steps})
    for error in sorted(set(setting.errors)):
        for p, q in combinations(roots, 2):
            chord = (exact.loss_ratio(error, p * p) + exact.loss_ratio(error, q * q)) / 2
            middle = exact.loss_ratio(error, p * q)
            yield holds("Z midway between two steps", middle < chord, real(middle), real(chord))
        if 0 < error < 1:
            yield compare_step(formulas, error, line_search(error, signed=True).step, signed=True)


@clause(
    "step.nonnegative",
    statement="""If steps may not be negative, the best step for a rule with ½ ≤ ε ≤ 1 is 0, and
        the loss stays as it is.""",
    formula=r"""\varepsilon \ge \tfrac12 \implies
        \min_{\alpha \ge 0} Z(\alpha) = Z(0) = 1""",
    hypotheses="½ ≤ ε ≤ 1, both ends included, and α ≥ 0.",
    proof="""Z′(0) = 2ε−1 is not negative, and Z′ rises strictly (step.convex). So Z′ is positive at
        every α > 0, and there Z(α) > Z(0) = (1−ε) + ε = 1.""",
)
def nonnegative(setting: Setting, formulas: Formulas) -> Iterator[Comparison]:
    for error in sorted({error for error in setting.errors if error >= HALF}):
        best = line_search(error, signed=False)
        yield equal("the best step that is not negative", best.step, 0, 0)
        yield compare_precise("the least loss ratio", best.loss, 1)
        yield compare_step(formulas, error, best.step, signed=False)
        yield compare_ratio(formulas, error, 0.0, best.loss)
        for step in filter(None, setting.steps):
            ratio = exact.loss_ratio(error, growth(abs(step)))
            yield holds("Z at a positive step", ratio > 1, real(ratio), "more than 1")


@clause(
    "step.error",
    statement="The error reported for a round is the current weight of its rule's mistakes.",
    formula=r"\varepsilon = \sum_{i \,:\, h(x_i) \ne y_i} w_i",
    hypotheses="The weights are those left by the run's own earlier rules and coefficients.",
    proof="This is the definition of ε. By step.loss-ratio it is all that the loss knows of h.",
    observes="each round's error",
)
def reported_error(replay: Replay) -> Iterator[Comparison]:
    for step in replay.steps:
        reported = step.term.reported_error
        if reported is not None:
            yield equal("the error", reported, step.error.value, step.error.bound).at(step.number)


@clause(
    "step.coefficient",
    statement="The coefficient is ν·α*, where α* = ½ ln((1−ε)/ε) = atanh(1−2ε).",
    formula=r"""\alpha = \nu\,\alpha^*, \qquad \alpha^* = \tfrac12 \ln\frac{1-\varepsilon}
        {\varepsilon} = \operatorname{atanh}(1-2\varepsilon)""",
    hypotheses="0 < ε < 1, and no boundary policy replaces the step.",
    proof="""Z′(α) = εe^α − (1−ε)e^−α vanishes where e^2α = (1−ε)/ε, and by step.convex that is
        the minimum. With t = 1−2ε the quotient is (1+t)/(1−t), whose half logarithm is atanh t.""",
    observes="each round's coefficient",
)
def coefficient(replay: Replay) -> Iterator[Comparison]:
    for step in replay.observed_steps:
        if step.follows_formula or step.error.regime is Regime.HALF:
            yield replay.coefficient_is(step, step.expected, step.bound)


@clause(
    "step.sign",
    statement="α* is positive, zero or negative as ε is below, at or above ½; α*(1−ε) = −α*(ε).",
    formula=r"""\operatorname{sign}\alpha^* = \operatorname{sign}(\tfrac12 - \varepsilon), \qquad
        \alpha^*(1-\varepsilon) = -\alpha^*(\varepsilon)""",
    hypotheses="0 < ε < 1, and no boundary policy replaces the step.",
    proof="(1−ε)/ε exceeds 1 just when ε < ½, and putting 1−ε for ε inverts it.",
    observes="each round's coefficient",
)
def sign(replay: Replay) -> Iterator[Comparison]:
    for step in replay.formula_steps:
        wanted = "positive" if step.error.edge > 0 else "negative"
        agrees = step.taken * step.error.edge > 0 or abs(step.error.step) <= step.bound
        yield holds("the coefficient", agrees, step.taken, wanted).at(step.number)


@clause(
    "step.normaliser",
    statement="At the best step the normaliser is Z = 2√(ε(1−ε)) = √(1−4γ²).",
    formula=r"Z(\alpha^*) = 2\sqrt{\varepsilon(1-\varepsilon)} = \sqrt{1-4\gamma^2}",
    hypotheses="0 < ε < 1. With a learning rate, Z(ν·α*) = 2√(ε(1−ε))·cosh((1−ν)α*).",
    proof="""e^α* = √((1−ε)/ε), so each term of Z is √(ε(1−ε)); and 4ε(1−ε) = 1−4γ². At ν·α* the
        two terms are that root times e^±(1−ν)α*.""",
    observes="each round's coefficient or normaliser",
)
def normaliser(replay: Replay) -> Iterator[Comparison]:
    for step in replay.steps:
        reported = step.term.reported_normaliser
        if not step.follows_formula or (reported is None and not step.term.observed):
            continue
        if reported is None:
            reported = exp(step.error.log_normaliser(step.taken))
        expected = exp(step.error.log_normaliser(step.expected))
        # Z moves by at most itself times the error in α, and as much again through the weights.
        bound = 3 * step.bound / min(1.0, replay.record.learning_rate) * expected
        yield equal("the normaliser", reported, expected, bound).at(step.number)
