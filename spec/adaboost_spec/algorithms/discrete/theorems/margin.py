"""Margins: how decisively the vote is won on each row."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from adaboost_oracles import exact
from adaboost_oracles.precision import PRECISE, real, resolution
from adaboost_spec.algorithms.discrete.theorems.setting import ROUNDOFF, Formulas, Setting
from adaboost_spec.core.clause import clause
from adaboost_spec.core.comparisons import Comparison, at_most, equal

# margin.generalisation is checked where each of its two extra terms is at most this.
ALLOWANCE = 0.1
# Below this θ, that would take a sample of more than a billion rows.
LEAST_THETA = 1e-3


@clause(
    "margin.sampling",
    statement="""Draw N rules sign(α)·h independently, each with probability |α|/A. At any point,
        their mean g exceeds F/A by θ/2 or more with probability at most exp(−Nθ²/8), and the same
        goes for falling short.""",
    formula=r"""\Pr\left[g - \frac{F}{A} \ge \frac{\theta}{2}\right] \le e^{-N\theta^2/8}, \qquad
        \Pr\left[g - \frac{F}{A} \le -\frac{\theta}{2}\right] \le e^{-N\theta^2/8}""",
    hypotheses="A = Σ|α| is positive, θ > 0 and N ≥ 1.",
    proof="""One draw is ±1, with the mean Σ(|α|/A)·sign(α)·h = F/A. Hoeffding's inequality says
        that a mean of N independent values in [−1, 1] passes its expectation by t with probability
        at most exp(−Nt²/2). Put t = θ/2, and negate the draws for the other side.""",
)
def sampling(setting: Setting, formulas: Formulas) -> Iterator[Comparison]:
    if not setting.total_vote:
        return
    theta, draws = Fraction(setting.theta), setting.draws
    limit = PRECISE.exp(real(-draws * theta**2 / 8))
    chances = _chances_of_a_right_draw(setting)
    for margin, chance in zip(_margins(setting, formulas), chances, strict=True):
        # F is rounded once, A once for each further rule, and then their quotient.
        bound = (len(setting.rules) + 2) * ROUNDOFF
        yield equal("the margin, as the mean of one draw", margin, real(2 * chance - 1), bound)
    # The mean gains θ/2 when the share of its draws gains θ/4. Falling short is the mirror image.
    for chance in sorted({*chances, *(1 - chance for chance in chances)}):
        share = chance + theta / 4
        if limit < 1 and chance > 0 and share <= 1:
            tail = exact.binomial_tail(draws, chance, draws * share)
            yield at_most("the chance of straying by θ/2", real(tail), limit, resolution() * limit)


@clause(
    "margin.generalisation",
    statement="""With probability at least 1−δ over a sample of n rows, for every vote, θ > 0 and N:
        the true error is at most the sample's share of margins up to θ, plus 2·exp(−Nθ²/8), plus
        t = √(ln(N(N+1)²·|H|^N/δ)/(2n)). The number of rounds plays no part.""",
    formula=r"""\Pr[yF \le 0] \le \frac1n \sum_{i=1}^n \mathbf{1}\left[\frac{y_i F(x_i)}{A}
        \le \theta\right] + 2e^{-N\theta^2/8}
        + \sqrt{\frac{\ln\left(N(N+1)^2 |H|^N / \delta\right)}{2n}}""",
    hypotheses="""The class H is finite and closed under negation, and is fixed before the rows are
        drawn, independently, from one distribution. A > 0 and 0 < δ < 1.""",
    proof="""Fix N. There are at most |H|^N means g of N rules, and y·g takes only N+1 values, so
        there are at most (N+1)·|H|^N non-empty events "y·g ≤ θ/2", whatever θ is. By Hoeffding's
        inequality, the true chance of one of them exceeds its share of the sample by t with
        probability at most exp(−2nt²) = δ/(N(N+1)²·|H|^N). Adding over the events gives δ/(N(N+1)),
        and adding that over all N gives δ. So with probability 1−δ no event does. Now draw g from
        the vote as in margin.sampling; closure under negation keeps its rules in H. Where yF ≤ 0,
        either y·g ≤ θ/2 or g has strayed by θ/2, so the true error is at most the true chance of
        y·g ≤ θ/2, averaged over g, plus exp(−Nθ²/8). Passing to the sample adds t. Where
        y·g ≤ θ/2, either yF/A ≤ θ or g has strayed the other way, which adds exp(−Nθ²/8) again.""",
)
def generalisation(setting: Setting, formulas: Formulas) -> Iterator[Comparison]:
    if not setting.total_vote or setting.theta < LEAST_THETA:
        return
    # The setting's rows are the whole domain, so the true error is exact.
    lost = [label * score <= 0 for label, score in zip(setting.labels, setting.scores, strict=True)]
    true_error = float(exact.mass(setting.distribution, lost))
    rows, slack = _rows_and_slack(setting)
    # A sample this large raises a false alarm with a chance below exp(−2n·slack²) < 2^−24·δ.
    chances = np.array(setting.distribution, dtype=np.float64)
    counts = np.random.default_rng(setting.seed).multinomial(rows, chances)
    limit = counts[_margins(setting, formulas) <= setting.theta].sum() / rows + slack
    if true_error > slack and limit < 1:
        yield at_most("the true error", true_error, float(limit), 0)


def _rows_and_slack(setting: Setting) -> tuple[int, float]:
    """A sample size n, and the sum of the two extra terms, with N and n chosen to keep it small."""
    draws = math.ceil(8 * math.log(2 / ALLOWANCE) / setting.theta**2)
    negations = (tuple(-output for output in rule) for rule in setting.rules)
    class_size = len({*setting.rules, *negations})
    log_events = math.log(draws * (draws + 1) ** 2 / setting.delta) + draws * math.log(class_size)
    rows = math.ceil(log_events / (2 * ALLOWANCE**2))
    straying = 2 * math.exp(-draws * setting.theta**2 / 8)
    return rows, straying + math.sqrt(log_events / (2 * rows))


def _margins(setting: Setting, formulas: Formulas) -> np.ndarray:
    scores = np.array(setting.scores, dtype=np.float64)
    return formulas.margin(scores, np.array(setting.labels), np.array(setting.coefficients))


def _chances_of_a_right_draw(setting: Setting) -> list[Fraction]:
    """For each row, the probability that a drawn rule sign(α)·h gives its label."""
    odds = exact.distribution(map(abs, setting.coefficients))
    agreements = np.array([setting.agreements(rule) for rule in setting.rules])
    right = agreements.T * setting.coefficients > 0
    return [exact.mass(odds, row) for row in right]
