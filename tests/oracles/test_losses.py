from fractions import Fraction

import pytest

from adaboost_oracles.losses import exponential_loss, logistic_loss
from adaboost_oracles.precision import PRECISE, real, resolution


def test_the_exponential_loss_is_a_weighted_mean():
    loss = exponential_loss([Fraction(1, 3), Fraction(2, 3)], [Fraction(2), Fraction(-1)])
    assert abs(loss - (1 / PRECISE.e**2 + 2 * PRECISE.e) / 3) < resolution()


def test_every_weight_needs_a_margin():
    with pytest.raises(ValueError, match="shorter"):
        exponential_loss([Fraction(1)], [])


def test_the_logistic_loss():
    assert abs(logistic_loss(-PRECISE.log(3)) - PRECISE.log(10)) < resolution()
    assert abs(logistic_loss(real(500)) * PRECISE.exp(1000) - 1) < resolution()
