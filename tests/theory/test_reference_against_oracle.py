"""The founding promise: a plain reference, a high-precision oracle, generated data, every theorem.

Hypothesis draws a problem, and the reference fits it in float64. The oracle follows the reference's
rules, but works out every number afresh from the loss, to 50 digits. The two must agree to within
what rounding explains, and each theorem must hold on the oracle's run.

`pytest --hypothesis-show-statistics` on this file says how often each theorem was reached.
"""

import sys

import hypothesis
import numpy as np
import pytest
from hypothesis import event, given

import adaboost_reference as reference
from adaboost_oracles import boost
from adaboost_oracles.precision import PRECISE
from adaboost_spec.strategies import problems
from adaboost_spec.theory import Trace, evaluate

ROUNDOFF = sys.float_info.epsilon / 2


@hypothesis.settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
@given(problems())
def test_the_reference_agrees_with_the_oracle_and_every_theorem_holds(problem):
    model, rules = fit_the_reference(**problem)
    run = boost(**problem | {"rules": rules})

    compare_every_number(model, run, chose_its_own_rules="rules" not in problem)
    event(f"the reference stopped at: {model.stopped}")

    for theorem, comparisons in evaluate(run, reference).items():
        event(theorem)
        assert [each for each in comparisons if each.violated] == [], theorem


@pytest.mark.parametrize("formula", ["best_step", "log_normaliser", "log_mass", "reweight"])
def test_a_formula_that_is_off_by_a_part_in_a_trillion_does_not_agree(monkeypatch, formula):
    right = getattr(reference.formulas, formula)

    def wrong(*arguments, **options):
        return right(*arguments, **options) * (1 + 1e-12)

    monkeypatch.setattr(reference.formulas, formula, wrong)
    problem = {"X": np.arange(3)[:, None], "y": [-1, 1, -1], "rounds": 3}
    model, rules = fit_the_reference(**problem)
    with pytest.raises(AssertionError):
        compare_every_number(model, boost(**problem, rules=rules), chose_its_own_rules=True)


def fit_the_reference(X, y, rounds, rules=None, **options):
    """The model, and each rule that its learner returned, even one that it then stopped at."""
    best_stump, returned = reference.StumpLearner(X, options.get("sample_weight")), []

    def learner(X, y, weights):
        turn = len(returned)
        returned.append(best_stump(X, y, weights) if rules is None else lambda X: rules[turn])
        return returned[-1]

    return reference.fit(X, y, rounds, learner=learner, **options), returned


def compare_every_number(model, run, chose_its_own_rules):
    """The bounds follow the reference's arithmetic, which holds each weight as a logarithm.

    `drift` bounds the error in the logarithm of any ratio of weights, and so in that of any share.
    The step is ν/2 times one such logarithm, and moves two rows apart by twice itself.
    """
    trace, drift, score_bound = Trace(run), 0, 0
    for round, exact in zip(trace.rounds, run.rounds, strict=False):
        rounding = rounding_in(round)
        drift += rounding
        if chose_its_own_rules:
            assert round.error <= trace.least_error(round.weights) + 2 * drift
        if round.number > len(model.rounds):
            is_half = model.stopped == "error 1/2" and abs(round.edge) <= drift
            assert is_half or (model.stopped == "overflow" and exact.normaliser > 1e308)
            break
        own, step_bound = model.rounds[round.number - 1], trace.rate * drift / 2 + rounding
        assert abs(own.error - exact.error) <= drift * exact.error + sys.float_info.min
        assert abs(own.coefficient - exact.coefficient) <= step_bound
        assert abs(own.normaliser / exact.normaliser - 1) <= drift + step_bound
        drift += 2 * step_bound
        score_bound += step_bound + ROUNDOFF * round.total_vote
        scores = model.staged_scores(run.features)[round.number - 1]
        assert np.abs(scores - exact.scores).max() <= score_bound

    # No float is the oracle's infinite step. The reference's stand-in must give the same labels.
    is_decided = PRECISE.isinf(run.rounds[-1].coefficient)
    assert is_decided == (model.stopped in ("error 0", "error 1"))
    if is_decided:
        assert model.rounds[-1].error == run.rounds[-1].error
        assert model.predict(run.features).tolist() == list(map(PRECISE.sign, run.scores))


def rounding_in(round):
    """The most that one round adds to the error of a ratio of two masses, as a logarithm.

    Each mass is a sum of at most n terms. On the way to it and through the update, a logarithm is
    rounded at most eight times, and none is larger than `size`.
    """
    size = 1 - PRECISE.log(min(round.weights)) + 2 * abs(round.step)
    return 2 * ROUNDOFF * (len(round.weights) + 8 * size)
