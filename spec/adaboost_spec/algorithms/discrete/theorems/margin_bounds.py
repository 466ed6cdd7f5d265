"""The bounds on the margins of a run."""

from collections.abc import Iterator
from itertools import accumulate

from adaboost_oracles.precision import PRECISE, Real
from adaboost_spec.algorithms.discrete.theorems.registry import on_runs
from adaboost_spec.algorithms.discrete.theorems.trace import Stage, Trace
from adaboost_spec.core.comparisons import Comparison, at_most


@on_runs("margin.range")
def margin_range(trace: Trace) -> Iterator[Comparison]:
    for stage, each in zip(trace.stages, trace.run.rounds, strict=False):
        if stage.total_vote:
            largest = max(map(abs, each.scores)) / stage.total_vote
            yield at_most("the size of a margin", largest, 1, trace.noise)


@on_runs("margin.bound")
def margin_bound(trace: Trace) -> Iterator[Comparison]:
    for stage in trace.stages:
        for theta in _levels(stage, 1):
            limit = PRECISE.exp(theta * stage.total_vote) * stage.product
            yield from _mass_is_below(trace, stage, theta, limit)
    if trace.rate == 1 and trace.stages and all(stage.step >= 0 for stage in trace.stages):
        last = trace.stages[-1]
        theta = max(_levels(last, 1))
        factors = (_factor(stage.error, stage.accuracy, theta) for stage in trace.stages)
        expected = PRECISE.exp(theta * last.total_vote) * last.product
        yield trace.close("the bound as a product", PRECISE.fprod(factors), expected)


@on_runs("margin.geometric")
def geometric(trace: Trace) -> Iterator[Comparison]:
    weakest_so_far = accumulate(trace.stages, lambda *two: max(two, key=lambda each: each.error))
    for stage, weakest in zip(trace.stages, weakest_so_far, strict=True):
        if trace.rate == 1 and weakest.edge > trace.noise:
            largest_theta = weakest.edge
            for theta in [*_levels(stage, largest_theta), largest_theta]:
                decay = _factor(weakest.error, weakest.accuracy, theta)
                yield at_most("the factor of a round", decay, 1, trace.noise)
                yield from _mass_is_below(trace, stage, theta, decay**stage.number)


def _factor(error: Real, accuracy: Real, theta: Real) -> Real:
    """2·ε^((1−θ)/2)·(1−ε)^((1+θ)/2), which is √((1−2γ)^(1−θ)·(1+2γ)^(1+θ))."""
    return 2 * PRECISE.sqrt(error ** (1 - theta) * accuracy ** (1 + theta))


def _levels(stage: Stage, ceiling: Real) -> list[Real]:
    """0, and each margin from there up to the ceiling: the only places where the mass jumps."""
    margins = {score / stage.total_vote for score in stage.signed_scores if score > 0}
    return [PRECISE.zero, *sorted(margin for margin in margins if margin < ceiling)]


def _mass_is_below(trace: Trace, stage: Stage, theta: Real, limit: Real) -> Iterator[Comparison]:
    """A limit of 1 or more says nothing."""
    if limit < 1:
        mass = trace.mass_up_to(stage, theta * stage.total_vote)
        yield at_most("the mass of margins up to θ", mass, limit, 2 * trace.noise * limit)
