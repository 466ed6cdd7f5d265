"""A weighted error: its regime, its normaliser, and how far its log-odds can move."""

import math

import pytest

from adaboost_spec.core.errors import Regime, clamped, exp, log, log_odds_shift, regime_of
from judge.worked import close, mistakes, weights_of


@pytest.mark.parametrize(
    ("sixty_fourths", "regime"),
    [
        (0, Regime.TINY),
        (2, Regime.TINY),
        (3, Regime.ORDINARY),
        (43, Regime.ORDINARY),
        (44, Regime.CHANCE),
        (48, Regime.CHANCE),
        (52, Regime.CHANCE),
        (53, Regime.WORSE),
        (61, Regime.WORSE),
        (62, Regime.ONE),
        (64, Regime.ONE),
    ],
)
def test_a_boundary_takes_in_all_that_is_too_close_to_tell_from_it(sixty_fourths, regime):
    found = regime_of(sixty_fourths / 64, chance=48 / 64, absolute_noise=2 / 64, least_edge=4 / 64)
    assert found is regime


@pytest.mark.parametrize("step", [0.3, -2.0, math.log(3) / 2])
def test_the_normaliser_is_the_sum_of_the_multiplied_weights(step):
    error = weights_of([1, 3]).measure(mistakes("x."))
    normaliser = math.exp(step) / 4 + 3 * math.exp(-step) / 4
    assert error.log_normaliser(step) == close(math.log(normaliser))


def test_the_normaliser_survives_a_huge_step_and_an_empty_mass():
    weights = weights_of([1, 3])
    assert weights.measure(mistakes("x.")).log_normaliser(5000) == close(5000 - math.log(4))
    assert weights.measure(mistakes("..")).log_normaliser(2) == -2


def test_log_and_exp_give_infinities_where_python_raises():
    assert [log(-0.5), log(0), log(0.5)] == [-math.inf, -math.inf, math.log(0.5)]
    assert [exp(-2), exp(709), exp(709.9), exp(1e9)] == [
        math.exp(-2),
        math.exp(709),
        math.inf,
        math.inf,
    ]
    assert math.isnan(exp(math.nan))


def test_a_clamp_limits_the_odds_at_both_ends():
    assert clamped(math.inf, 0.1) == close(math.log(9))
    assert clamped(-3, 0.1) == close(-math.log(9))
    assert clamped(2, 0.1) == 2
    assert clamped(math.inf, 0) == math.inf


@pytest.mark.parametrize("masses", [(0.2, 0.8), (0.8, 0.2)])
def test_the_log_odds_move_most_towards_the_nearer_end(masses):
    assert log_odds_shift(*masses, 0.1) == close(math.log(9) - math.log(4))
    assert log_odds_shift(*masses, 0) == 0
    assert log_odds_shift(*masses, 0.4 / 2) == log_odds_shift(*masses, 0.3) == math.inf
