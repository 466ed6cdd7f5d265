"""The direction: which rule to move along."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from operator import mul

from adaboost_oracles import exact
from adaboost_oracles.precision import PRECISE, real
from adaboost_oracles.search import best_rules, compare_rules, line_search
from adaboost_spec.algorithms.discrete.theorems.setting import (
    HALF,
    Formulas,
    Setting,
    best_step,
    compare_choice,
    compare_precise,
    compare_ratio,
    compare_step,
    growth,
)
from adaboost_spec.core.clause import clause
from adaboost_spec.core.comparisons import Comparison, at_most, holds


@clause(
    "direction.monotone",
    statement="The least loss ratio that a rule can reach rises strictly with its error, up to ½.",
    formula=r"""0 \le \varepsilon < \varepsilon' \le \tfrac12 \implies
        2\sqrt{\varepsilon(1-\varepsilon)} < 2\sqrt{\varepsilon'(1-\varepsilon')}""",
    hypotheses="""Both errors lie in [0, ½], and each rule takes its own best step. At ε = 0 the
        ratio is the infimum, 0.""",
    proof="""At α* both terms of Z equal √(ε(1−ε)), so the square of the least ratio is
        4ε(1−ε) = 1 − 4γ², where γ = ½ − ε is the edge. As ε rises to ½, γ² falls strictly.""",
)
def monotone(setting: Setting, formulas: Formulas) -> Iterator[Comparison]:
    # A rule above ½ is stood in for by its negation.
    errors = sorted({min(error, 1 - error) for error in setting.errors})
    for lower, higher in pairwise(errors):
        order = compare_rules(lower, higher, signed=False)
        yield holds("the order of two least ratios", order == -1, order, -1)
    for error in filter(None, errors):
        # Z is flat at its minimum, so the rounding in the step does not show in the ratio.
        step = best_step(formulas, error, signed=False)
        yield compare_ratio(formulas, error, step, line_search(error, signed=False).loss)


@clause(
    "direction.fixed-step",
    statement="For one and the same positive step, a larger error gives a strictly larger loss.",
    formula=r"Z(\alpha) = e^{-\alpha} + 2\varepsilon \sinh\alpha",
    hypotheses="""α > 0, and it is the same for both rules. If the steps differ, the rule with the
        larger error can have the smaller loss.""",
    proof="""Collecting the terms in ε gives Z = exp(−α) + 2ε·sinh α. That is a straight line in ε,
        and its slope 2·sinh α is positive.""",
)
def fixed_step(setting: Setting, formulas: Formulas) -> Iterator[Comparison]:
    errors = sorted(set(setting.errors))
    for step in sorted({abs(step) for step in setting.steps if step}):
        ratios = [exact.loss_ratio(error, growth(step)) for error in errors]
        for lower, higher in pairwise(ratios):
            yield holds("Z at the smaller error", lower < higher, real(lower), real(higher))
        for error in errors:
            line = PRECISE.exp(-step) + 2 * real(error) * PRECISE.sinh(step)
            yield compare_ratio(formulas, error, step, line)


@clause(
    "direction.equivalence",
    statement="""The pairs (h, α ≥ 0) of least loss are exactly the least-error rules, ties
        included, each with its α*. If steps may be negative, they are the rules whose error is
        farthest from ½.""",
    formula=r"""\arg\min_h \min_{\alpha \ge 0} L(F+\alpha h) = \arg\min_h \varepsilon(h), \qquad
        \arg\min_h \min_{\alpha} L(F+\alpha h) = \arg\max_h |\varepsilon(h)-\tfrac12|""",
    hypotheses="""The rules are finitely many. For α ≥ 0, the least error lies strictly between 0
        and ½. For signed steps, no rule has ε = 0 or ε = 1.""",
    proof="""Over α ≥ 0, a rule with ε ≥ ½ reaches the ratio 1 (step.nonnegative). One with ε < ½
        reaches √(1−4γ²) < 1, at α* alone (step.convex), and that ratio rises strictly with ε
        (direction.monotone). With signed steps every rule reaches √(1−4γ²), which falls strictly
        as |γ| = |ε−½| rises.""",
)
def equivalence(setting: Setting, formulas: Formulas) -> Iterator[Comparison]:
    errors = setting.errors
    if len(errors) == 1:
        return
    if 0 < min(errors) < HALF:
        best, expected = best_rules(errors, signed=False), _least(errors)
        yield holds("the rules of least loss", best == expected, best, expected)
        error = errors[best[0]]
        yield compare_step(formulas, error, line_search(error, signed=False).step, signed=False)
        yield compare_choice(setting, formulas, setting.rules, error)
    if min(errors) > 0 and max(errors) < 1:
        best = best_rules(errors, signed=True)
        expected = _least([-abs(error - HALF) for error in errors])
        yield holds("the rules of least loss with signed steps", best == expected, best, expected)


@clause(
    "direction.negation",
    statement="""If the negation of every rule is also a rule, the least error is at most ½, and
        forbidding negative steps costs nothing.""",
    formula=r"""\min_h \varepsilon(h) \le \tfrac12, \qquad
        \inf_{h,\ \alpha \ge 0} L(F+\alpha h) = \inf_{h,\ \alpha} L(F+\alpha h)""",
    hypotheses="The class of rules is not empty, and holds −h whenever it holds h.",
    proof="""−h is wrong exactly where h is right, so their errors add up to 1 and one of them is at
        most ½. A negative step α along h gives the same score as the positive step −α along −h.""",
)
def negation(setting: Setting, formulas: Formulas) -> Iterator[Comparison]:
    negations = tuple(tuple(-output for output in rule) for rule in setting.rules)
    errors = setting.errors + [setting.error(rule) for rule in negations]
    yield at_most("the least error", min(errors), HALF, 0)
    yield compare_choice(setting, formulas, setting.rules + negations, min(errors))
    forwards = min(line_search(error, signed=False).loss for error in errors)
    either_way = min(line_search(error, signed=True).loss for error in errors)
    yield compare_precise("the least ratio without negative steps", forwards, either_way)


@clause(
    "direction.steepest",
    statement="""The loss falls fastest along a least-error rule. It is the rule that agrees best
        with the negative gradient of the loss.""",
    formula=r"""\frac{d}{d\alpha} L(F+\alpha h)\Big|_{\alpha=0} = \langle \nabla L, h \rangle
        = -L(F) \sum_i w_i y_i h(x_i) = -L(F)\,(1-2\varepsilon)""",
    hypotheses="""Rules take the values ±1, so all directions have the same length. The gradient is
        taken with respect to the scores of the rows.""",
    proof="""The derivative of L with respect to one row's score is −L·w·y. Along h these add up to
        −L·Σw·y·h. The right rows give 1−ε to that sum and the mistakes −ε, so the slope is
        −L·(1−2ε), which is lowest where ε is.""",
)
def steepest(setting: Setting, formulas: Formulas) -> Iterator[Comparison]:
    if len(setting.rules) == 1:
        return
    gradient = [-mass for mass in map(mul, setting.distribution, setting.labels)]
    slopes = [sum(map(mul, gradient, rule), Fraction()) for rule in setting.rules]
    for error, slope in zip(setting.errors, slopes, strict=True):
        # For a·exp(α) + b·exp(−α), the difference over ±α, divided by 2·sinh α, is exactly a − b.
        rise = exact.loss_ratio(error, Fraction(2)) - exact.loss_ratio(error, HALF)
        measured = rise / (2 - HALF)
        yield holds("the slope along a rule", measured == slope, real(measured), real(slope))
    best, expected = _least(slopes), _least(setting.errors)
    yield holds("the steepest rules", best == expected, best, expected)
    yield compare_choice(setting, formulas, setting.rules, setting.errors[best[0]])


def _least(values: Sequence[Fraction]) -> list[int]:
    """Every index at which the values are least."""
    least = min(values)
    return [index for index, value in enumerate(values) if value == least]
