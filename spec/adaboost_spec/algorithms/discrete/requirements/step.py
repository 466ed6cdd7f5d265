"""The step: how far to move along one rule."""

from collections.abc import Iterator

from adaboost_spec.core.clause import clause
from adaboost_spec.core.comparisons import Comparison, equal, holds
from adaboost_spec.core.errors import Regime, exp
from adaboost_spec.judge.replay import Replay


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
