"""Small cases that can be followed with a pencil, on the reference and on the oracles."""

from fractions import Fraction
from math import exp, log, sqrt

import numpy as np
import pytest

import adaboost_reference as reference
from adaboost_oracles import exact
from adaboost_oracles.losses import exponential_loss
from adaboost_oracles.search import best_rules, line_search


def close(expected):
    return pytest.approx(expected, rel=0, abs=8 * 2.0**-53)


def one_round(weights, wrong_rows, **options):
    """Boost once on a rule that is wrong on the given rows, which count from 1."""
    X, y = np.arange(1, len(weights) + 1)[:, None], np.ones(len(weights))
    learner = reference.DictionaryLearner([lambda X: np.where(np.isin(X[:, 0], wrong_rows), -1, 1)])
    return reference.fit(X, y, 1, sample_weight=weights, learner=learner, **options).rounds[0]


@pytest.mark.parametrize(
    ("weights", "wrong_rows", "error", "step", "ratio"),
    [
        ((4, 3, 2, 1), [3], "0.2", log(2), 0.8),
        ((4, 3, 2, 1), [2], "0.3", log(7 / 3) / 2, sqrt(0.84)),
        ((4, 3, 2, 1), [1, 3], "0.6", 0, 1),
        ((5, 3, 2), [3], "0.2", log(2), 0.8),
        ((1, 1, 1, 1), [1], "0.25", log(3) / 2, sqrt(3) / 2),
    ],
)
def test_one_step_that_may_not_be_negative(weights, wrong_rows, error, step, ratio):
    error = Fraction(error)
    assert one_round(weights, wrong_rows, above_half="zero")[1:] == close((error, step, ratio))
    best = line_search(error, signed=False)
    assert (float(best.step), float(best.loss)) == close((step, ratio))


def test_the_first_of_the_three_rules_is_best():
    assert best_rules([Fraction(count, 10) for count in (2, 3, 6)], signed=False) == [0]


def test_the_weights_after_a_step():
    expected = [0.3125, 0.1875, 0.5]
    assert exact.run([5, 3, 2], [[False, False, True]])[0].weights == expected
    logs = reference.reweight(np.log([0.5, 0.3, 0.2]), np.array([1, 1, -1]), log(2))
    assert np.exp(logs) == close(expected)


@pytest.mark.parametrize(("step", "ratio"), [(2, 0.1353), (5, 0.0067)])
def test_finite_steps_along_a_perfect_rule(step, ratio):
    assert round(exp(reference.log_normaliser(-np.inf, 0, step)), 4) == ratio
    assert round(float(exponential_loss([Fraction(1)], [Fraction(step)])), 4) == ratio


def test_a_signed_step_above_one_half_lightens_the_mistakes():
    step = one_round((3, 1), [1]).coefficient
    assert (exp(step), exp(-step)) == close((1 / sqrt(3), sqrt(3)))
    assert float(line_search(Fraction(3, 4), signed=True).growth) == close(1 / sqrt(3))


def test_three_rounds_of_stumps_on_three_points():
    X, y = np.arange(3)[:, None], np.array([-1, 1, -1])
    rounds = reference.fit(X, y, 3).rounds
    errors = [Fraction(1, 3), Fraction(1, 4), Fraction(1, 6)]
    assert [round.error for round in rounds] == close(errors)
    assert [round.coefficient for round in rounds] == close([log(2) / 2, log(3) / 2, log(5) / 2])
    script = [(round.rule(X) != y).tolist() for round in rounds]
    assert [round.error for round in exact.run([1, 1, 1], script)] == errors
