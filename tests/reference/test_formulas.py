import math

import numpy as np
import pytest

import adaboost_reference as reference

U = 2.0**-53


def close(expected, roundings=8):
    return pytest.approx(expected, rel=roundings * U, abs=0)


@pytest.mark.parametrize("scale", [1, 2.0**1021, 2.0**-1074])
def test_the_scale_of_the_weights_costs_no_accuracy(scale):
    weights = np.array([5.0, 0.0, 3.0, 1.0, 7.0])
    logs = reference.log_distribution(weights * scale)
    assert np.exp(logs) == close(weights / 16)
    assert logs.tolist() == reference.log_distribution(weights).tolist()


def test_a_share_below_the_floats_keeps_its_logarithm():
    logs = reference.log_distribution(np.array([1e300, 1e-300]))
    assert logs == close([0, -600 * math.log(10)])


@pytest.mark.parametrize("offset", [0, -2000, 2000])
def test_log_mass(offset):
    assert reference.log_mass(np.log([2, 5]) + offset) == close(math.log(7) + offset)


@pytest.mark.parametrize("logs", [[], [-math.inf, -math.inf]])
def test_no_weight_has_no_mass(logs):
    assert reference.log_mass(np.array(logs)) == -math.inf


def test_the_least_error_rule_counts_mistakes_on_both_classes():
    outputs = np.array([[1, 1, 1], [-1, -1, -1], [1, -1, -1], [-1, 1, -1]])
    weights = np.array([0.5, 0.3, 0.2])
    assert reference.least_error_rule(outputs, np.array([1, -1, 1]), weights) == 2


@pytest.mark.parametrize(
    ("log_wrong", "log_right", "signed", "unsigned"),
    [
        (-4.0, -1.0, 1.5, 1.5),
        (-1.0, -4.0, -1.5, 0),
        (-1.0, -1.0, 0, 0),
        (-math.inf, 0.0, None, None),
        (0.0, -math.inf, None, 0),
    ],
)
def test_best_step(log_wrong, log_right, signed, unsigned):
    assert reference.best_step(log_wrong, log_right, signed=True) == signed
    assert reference.best_step(log_wrong, log_right, signed=False) == unsigned


def test_log_normaliser():
    logs = math.log(0.25), math.log(0.75)
    assert reference.log_normaliser(*logs, math.log(6)) == close(math.log(1.625))
    assert reference.log_normaliser(*logs, 1000) == close(1000 + math.log(0.25))


def test_reweighting():
    logs = reference.reweight(np.log([0.5, 0.3, 0.2]), np.array([1, 1, -1]), math.log(3))
    assert np.exp(logs) == close(np.array([5, 3, 18]) / 26)


def test_weights_sum_to_one_after_a_huge_step():
    logs = reference.reweight(np.full(3, -1.0), np.array([1, -1, -1]), 1e15)
    assert np.exp(logs) == close([0, 0.5, 0.5])


def test_label():
    assert reference.label(np.array([-2, -5e-324, 0, 5e-324, 2])).tolist() == [-1, -1, 1, 1, 1]


def test_probability():
    scores = np.array([-1e300, -math.log(3), 0, math.log(2), 1e300])
    with np.errstate(over="raise"):
        assert reference.probability(scores) == close([0, 0.1, 0.5, 0.8, 1])


def test_margin():
    scores, y = np.array([0.375, 0.125]), np.array([1, -1])
    assert reference.margin(scores, y, np.array([0.25, -0.125])) == close([1, -1 / 3])
    assert reference.margin(np.zeros(2), y, np.array([])).tolist() == [0, 0]


def test_a_unanimous_vote_has_a_margin_of_exactly_one():
    coefficients = np.random.default_rng(0).random(1000)
    score = 0.0
    for coefficient in coefficients:
        score += coefficient
    assert reference.margin(np.array([score]), np.ones(1), coefficients) == 1


def test_the_kind_of_step_must_be_named():
    with pytest.raises(TypeError):
        reference.best_step(-1, -2, True)
