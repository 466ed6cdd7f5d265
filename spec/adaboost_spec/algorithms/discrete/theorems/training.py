"""What the product of the normalisers guarantees, after every round of a run."""

from collections.abc import Iterator
from itertools import accumulate

from adaboost_oracles.precision import PRECISE
from adaboost_spec.algorithms.discrete.theorems.registry import on_runs
from adaboost_spec.algorithms.discrete.theorems.trace import Trace
from adaboost_spec.core.comparisons import Comparison, at_least, at_most, equal, holds


@on_runs("training.loss-product")
def loss_product(trace: Trace) -> Iterator[Comparison]:
    for stage in trace.stages:
        yield trace.close("the loss", stage.loss, stage.product)


@on_runs("training.loss-decreases")
def loss_decreases(trace: Trace) -> Iterator[Comparison]:
    before = PRECISE.one
    for stage in trace.stages:
        # A smaller edge changes the loss by less than the oracle resolves.
        if trace.rate < 2 and trace.rate * stage.edge**2 > PRECISE.sqrt(trace.noise):
            yield holds("the loss", stage.loss < before * (1 - trace.noise), stage.loss, before)
        before = stage.loss


@on_runs("training.error-bound")
def error_bound(trace: Trace) -> Iterator[Comparison]:
    for stage in trace.stages:
        limit = stage.product
        if limit < 1:
            training_error = trace.mass_up_to(stage, 0)
            yield at_most("the training error", training_error, limit, 2 * trace.noise * limit)


@on_runs("training.edge-bound")
def edge_bound(trace: Trace) -> Iterator[Comparison]:
    squared_edges = accumulate(stage.edge**2 for stage in trace.stages)
    for stage, total in zip(trace.stages, squared_edges, strict=True):
        if trace.rate <= 2 and total > trace.noise:
            limit = -2 * trace.rate * (2 - trace.rate) * total
            yield at_most("ln ∏Z", PRECISE.log(stage.product), limit, trace.noise)


@on_runs("training.zero-error")
def zero_error(trace: Trace) -> Iterator[Comparison]:
    needed = PRECISE.log(1 / min(trace.initial_weights))
    least_edges = accumulate((stage.edge for stage in trace.stages), min)
    for stage, edge in zip(trace.stages, least_edges, strict=True):
        progress = 2 * trace.rate * (2 - trace.rate) * edge**2 * stage.number
        if edge > 0 and progress > needed + trace.noise:
            yield equal("the training error", trace.mass_up_to(stage, 0), 0, 0)


@on_runs("training.divergence")
def divergence(trace: Trace) -> Iterator[Comparison]:
    for stage in trace.stages:
        for weight, score in zip(trace.initial_weights, stage.signed_scores, strict=True):
            yield at_least("yF", score, PRECISE.log(weight / stage.product), trace.noise)
