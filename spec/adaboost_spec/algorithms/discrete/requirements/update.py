"""The update: how a round changes the weights."""

import math
from collections.abc import Iterator

import numpy as np

from adaboost_spec.core.clause import clause
from adaboost_spec.core.comparisons import Comparison, all_equal, equal, holds
from adaboost_spec.core.positions import Position
from adaboost_spec.judge.replay import Replay
from adaboost_spec.judge.steps import Step

LEARNER_WEIGHTS = "the weights that the weak learner is given"

# update.unrolled follows every round. The one-round forms add nothing to it later in a long run.
LOCAL_ROUNDS = 64


@clause(
    "update.initial",
    statement="Round 1 uses the weights 1/n, or the sample weights scaled to sum to 1.",
    formula=r"w_i = w_{0,i} = \frac{s_i}{\sum_j s_j}",
    hypotheses="The sample weights s are non-negative with a positive sum, or all 1.",
    proof="Before round 1, F = 0, so every row's exp(−yF) is 1.",
    observes=LEARNER_WEIGHTS,
)
def initial(replay: Replay) -> Iterator[Comparison]:
    seen = replay.record.seen_weights
    if len(seen):
        yield _weights_are("the first weight", seen[0], replay.first, 0.0).at(0)


@clause(
    "update.distribution",
    statement="Weights stay finite and non-negative with a positive sum, and zero stays zero.",
    formula=r"0 \le w_i < \infty, \qquad \sum_i w_i > 0, \qquad w_{0,i} = 0 \implies w_i = 0",
    hypotheses="Every step so far is finite.",
    proof="Each update multiplies by a positive, finite number, and divides by their mean.",
    observes=LEARNER_WEIGHTS,
)
def distribution(replay: Replay) -> Iterator[Comparison]:
    seen = replay.run.weights
    if seen is None or len(seen) == 0:
        return
    # What follows a rule that is always right or always wrong is for its boundary clause.
    seen = seen[: len(replay.steps)] if replay.ends_at_extreme else seen
    zero = replay.record.initial_weights == 0
    has_sum = np.count_nonzero(seen, axis=1, keepdims=True) > 0
    sound = np.isfinite(seen) & (seen >= 0) & ~(zero & (seen != 0)) & has_sum
    call, row = np.argwhere(~sound)[0].tolist() if not sound.all() else (0, 0)
    wanted = "0" if zero[row] else "a finite share of a positive sum"
    yield holds("the weight", sound.all(), float(seen[call, row]), wanted).at(call, row)


@clause(
    "update.multipliers",
    statement="The weight of a mistake becomes w/(2ε), and any other becomes w/(2(1−ε)).",
    formula=r"""w_i' = \frac{w_i}{2\varepsilon} \text{ if } h(x_i) \ne y_i, \qquad
        w_i' = \frac{w_i}{2(1-\varepsilon)} \text{ otherwise}""",
    hypotheses="0 < ε < 1. With a learning rate the multipliers are e^±α/Z.",
    proof="Divide e^±α* = ((1−ε)/ε)^±½ by Z = 2√(ε(1−ε)).",
    observes=LEARNER_WEIGHTS,
)
def multipliers(replay: Replay) -> Iterator[Comparison]:
    for step, mistakes, old, new, after in _updates(replay):
        signed_steps = np.where(mistakes, step.expected, -step.expected)
        expected = old * np.exp(signed_steps - step.error.log_normaliser(step.expected))
        bound = _weight_bound(expected, after, 2 * step.bound)
        yield all_equal("the new weight", new, expected, bound).at(step.number)


@clause(
    "update.half-error",
    statement="Under the new weights the rule just used has error ½; that is, Σ w′yh = 0.",
    formula=r"\sum_{i \,:\, h(x_i) \ne y_i} w_i' = \frac{\varepsilon e^{\alpha}}{Z} = \tfrac12",
    hypotheses="0 < ε < 1. With a learning rate the error is ε·e^α/Z.",
    proof="The mistakes weighed ε in all, and each is multiplied by 1/(2ε).",
    observes=f"the coefficients, or {LEARNER_WEIGHTS}",
)
def half_error(replay: Replay) -> Iterator[Comparison]:
    what = "the rule's error under the new weights"
    for step, mistakes, _, new, after in _updates(replay):
        bound = float(_weight_bound(new, after, 2 * step.bound).sum())
        yield equal(what, float(new[mistakes].sum()), _error_after(step, step.expected), bound).at(
            step.number
        )
    if replay.run.weights is None:
        # The weights are then those that its α leads to. That error's slope in α is at most ½.
        for step in replay.formula_steps:
            yield equal(
                what, _error_after(step, step.taken), _error_after(step, step.expected), step.bound
            ).at(step.number)


def _error_after(step: Step, size: float) -> float:
    return (1 + math.tanh(size - step.error.log_odds / 2)) / 2


@clause(
    "update.emphasis",
    statement="Mistakes gain weight, relative to the other rows, exactly when ε < ½.",
    formula=r"\frac{e^{\alpha}}{e^{-\alpha}} > 1 \iff \varepsilon < \tfrac12",
    hypotheses="0 < ε < 1, and no boundary policy replaces the step.",
    proof="The two multipliers are in the ratio e^2α, and step.sign gives the sign of α.",
    observes=LEARNER_WEIGHTS,
)
def emphasis(replay: Replay) -> Iterator[Comparison]:
    for step, mistakes, old, new, after in _updates(replay):
        if abs(step.expected) > 2 * (step.bound + after.noise):
            before, now = float(old[mistakes].sum()), float(new[mistakes].sum())
            wanted = f"{'more' if step.error.edge > 0 else 'less'} than {before:.6g}"
            moved = (now - before) * step.error.edge > 0
            yield holds("the new weight of the mistakes", moved, now, wanted).at(step.number)


@clause(
    "update.unrolled",
    statement="After m rounds the weights are w₀·exp(−yF)/∏Z.",
    formula=r"w_i = \frac{w_{0,i}\, e^{-y_i F_m(x_i)}}{\prod_{k \le m} Z_k}",
    hypotheses="Every step so far is finite.",
    proof="Each round multiplies by exp(−αyh)/Z, and the exponents add up to −yF.",
    observes=LEARNER_WEIGHTS,
)
def unrolled(replay: Replay) -> Iterator[Comparison]:
    for step in replay.steps:
        new = step.term.next_weights
        if new is not None and step.before is not None and step.after is not None:
            # A lenient reading lets the step that moved the weights come from a nearby ε.
            leeway = 2 * step.bound if step.before.slack else 0.0
            yield _weights_are("the new weight", new, step.after, leeway).at(step.number)


def _updates(replay: Replay) -> Iterator[tuple[Step, np.ndarray, np.ndarray, np.ndarray, Position]]:
    """Each step by the formula, with its mistakes, the weights seen around it, and the position."""
    for step in replay.steps[:LOCAL_ROUNDS]:
        old, new, after = step.term.weights, step.term.next_weights, step.after
        if old is None or new is None or step.mistakes is None or not step.follows_formula:
            continue
        # After a wrong step there may be no position; the one before has nearly the same noise.
        position = after or step.before
        if position is not None and not position.floored and math.isfinite(step.bound):
            yield step, step.mistakes, old, new, position


def _weights_are(what: str, seen: np.ndarray, position: Position, leeway: float) -> Comparison:
    return all_equal(
        what, seen, position.weights, _weight_bound(position.weights, position, leeway)
    )


def _weight_bound(weights: np.ndarray, position: Position, leeway: float) -> np.ndarray:
    """A weight is a quotient of two noisy figures, and may have been lost to underflow."""
    relative = 2 * position.noise + leeway
    absolute = position.tolerance.tiny + position.slack / len(weights)
    if position.lost is None:
        return np.asarray(relative * weights + absolute)
    return np.asarray((relative + position.lost.sum()) * weights + absolute + position.lost)
