"""The closed forms of a round, against a run that was computed without them."""

from collections.abc import Iterator

from adaboost_oracles.precision import PRECISE, Real
from adaboost_spec.algorithms.discrete.theorems.registry import on_runs
from adaboost_spec.algorithms.discrete.theorems.trace import Stage, Trace, masses
from adaboost_spec.core.comparisons import Comparison, equal, holds


@on_runs("step.coefficient")
def coefficient(trace: Trace) -> Iterator[Comparison]:
    for stage in trace.stages:
        yield equal("the coefficient", stage.step, trace.rate * stage.best_step, trace.noise)


@on_runs("step.sign")
def sign(trace: Trace) -> Iterator[Comparison]:
    for stage in trace.stages:
        if abs(stage.edge) > trace.noise:
            agrees = stage.step * stage.edge > 0
            yield holds("the coefficient", agrees, stage.step, "of the sign of the edge")


@on_runs("step.normaliser")
def normaliser(trace: Trace) -> Iterator[Comparison]:
    for stage, measured in zip(trace.stages, trace.run.rounds, strict=False):
        least = 2 * PRECISE.sqrt(stage.error * stage.accuracy)
        expected = least * PRECISE.cosh((1 - trace.rate) * stage.best_step)
        yield trace.close("the normaliser", measured.normaliser, expected)
        yield equal("the square of the least one", least**2, 1 - 4 * stage.edge**2, trace.noise)


@on_runs("update.multipliers")
def multipliers(trace: Trace) -> Iterator[Comparison]:
    for stage in trace.stages:
        if trace.rate == 1:
            multiplier = {-1: 1 / (2 * stage.error), 1: 1 / (2 * stage.accuracy)}
        else:
            multiplier = _multipliers(stage)
        for agreement, old, new in zip(
            stage.agreements, stage.weights, stage.next_weights, strict=True
        ):
            yield trace.close("the new weight", new, old * multiplier[agreement])


@on_runs("update.half-error")
def half_error(trace: Trace) -> Iterator[Comparison]:
    for stage in trace.stages:
        error, _ = masses(stage.agreements, stage.next_weights)
        expected = 0.5 if trace.rate == 1 else stage.error * _multipliers(stage)[-1]
        yield trace.close("the rule's error under the new weights", error, expected)


@on_runs("update.emphasis")
def emphasis(trace: Trace) -> Iterator[Comparison]:
    for stage in trace.stages:
        if min(trace.rate, 1) * abs(stage.edge) > trace.noise:
            wrong, right = masses(stage.agreements, stage.next_weights)
            gain = (wrong / stage.error) / (right / stage.accuracy)
            agrees = (gain > 1) == (stage.error < 0.5)
            yield holds("the gain of the mistakes", agrees, gain, "above 1 just when ε < ½")


@on_runs("update.unrolled")
def unrolled(trace: Trace) -> Iterator[Comparison]:
    updated = list(trace.initial_weights)
    for stage in trace.stages:
        multiplier = _multipliers(stage)
        for row, agreement in enumerate(stage.agreements):
            updated[row] *= multiplier[agreement]
            row_loss = trace.initial_weights[row] * PRECISE.exp(-stage.signed_scores[row])
            yield trace.close("the updated weight", updated[row], row_loss / stage.product)


def _multipliers(stage: Stage) -> dict[int, Real]:
    """exp(−α·y·h)/Z, for each value of y·h."""
    return {sign: PRECISE.exp(-stage.step * sign) / stage.normaliser for sign in (-1, 1)}
