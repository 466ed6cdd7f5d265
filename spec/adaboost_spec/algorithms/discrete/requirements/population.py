"""The population: what the exponential loss estimates at a point where P(y = +1) is η."""

from collections.abc import Iterator

import numpy as np

from adaboost_spec.algorithms.discrete.replay import DiscreteReplay
from adaboost_spec.core.clause import clause
from adaboost_spec.core.comparisons import Comparison, at_most
from adaboost_spec.core.errors import exp
from adaboost_spec.core.quantities import Quantity

# population.estimate counts a run once ∏Z pins every score to within this.
CONVERGED = 0.05


@clause(
    "population.estimate",
    statement="""On a few distinct points with mixed labels, and rules that span them, F tends to
        half the empirical log-odds.""",
    formula=r"F_M(x) \to \tfrac12 \ln \frac{\hat\eta(x)}{1 - \hat\eta(x)}",
    hypotheses="""Each point has rows of both classes; the learner's rules span the
        functions on those points; the learner returns a best stump; the run is long.""",
    proof="""The loss splits into one term for each point, least at f = ½ ln(η/(1−η)) by
        population.minimiser. With d = F − f it is Σ c·cosh d, where c = 2√(W₊W₋). A step along a
        stump with edge γ multiplies it by at most exp(−2ν(2−ν)γ²), and the loss is bounded below,
        so the edges tend to 0. They are the slopes along a spanning set, so every c·sinh d does
        too. The check goes further: L(F) − L(f) = Σ c·(cosh d − 1) must have shrunk to what ∏Z
        allows, which bounds each d.""",
    observes="scores, or coefficients of a stump learner",
)
def estimate(replay: DiscreteReplay) -> Iterator[Comparison]:
    record, outputs = replay.record, replay.outputs
    if record.stumps is None or replay.last is None or not outputs.margins_observed:
        return
    first_rows, point_of_row = record.stumps.distinct_rows
    positive = np.bincount(point_of_row, record.initial_weights * (record.labels > 0))
    negative = np.bincount(point_of_row, record.initial_weights * (record.labels < 0))
    least_losses = 2 * np.sqrt(positive * negative)
    if not least_losses.all():
        return

    def reach(log_loss: float) -> np.ndarray:
        excess = max(exp(log_loss) - least_losses.sum(), 0)
        return np.asarray(np.arccosh(1 + excess / least_losses))

    limits = reach(replay.totals.log_product)
    bounds = reach(replay.totals.log_product + replay.totals.bound + outputs.bound) - limits
    # Until ∏Z is near the least possible loss, the run has not begun to estimate anything.
    if (limits + bounds).max() < CONVERGED:
        scores = (record.labels * outputs.margins)[first_rows]
        gaps = np.abs(scores - np.log(positive / negative) / 2)
        for row, gap, limit, bound in zip(first_rows, gaps, limits, bounds, strict=True):
            what = Quantity.ESTIMATE
            yield at_most(what, gap, limit, bound + outputs.bound).at(None, int(row))
