import math
import random
from fractions import Fraction

import pytest

from adaboost_oracles.precision import context, real
from adaboost_oracles.weights import PreciseWeights

FINE = context(700)


def measured_plainly(weights, mistakes):
    wrong = FINE.fsum(weight for weight, mistake in zip(weights, mistakes, strict=True) if mistake)
    total = FINE.fsum(weights)
    ratios = wrong / total, (total - wrong) / total, (total - wrong) / wrong
    return tuple(float(FINE.log(ratio)) for ratio in ratios)


@pytest.mark.parametrize(
    "weights", [(1, 4), (4, 1), (3, 3), (1, 1e-300), (1e-20, 1), (1e300, 1e-300), (1, 1 + 2**-52)]
)
def test_logarithms_are_correctly_rounded(weights):
    mistakes = [True, False]
    assert PreciseWeights(weights).measure(mistakes) == measured_plainly(weights, mistakes)


def test_a_run_matches_an_exponential_for_every_row():
    chance = random.Random(0)
    initial = [0.0, *(chance.random() * 1e300 for _ in range(5))]
    precise, plain = PreciseWeights(initial), [FINE.mpf(weight) for weight in initial]
    for _ in range(12):
        mistakes = [chance.random() < 0.5, *chance.sample([True, True, False, False, False], 5)]
        step = chance.uniform(-3, 3)
        assert precise.measure(mistakes) == measured_plainly(plain, mistakes)
        precise.reweight(mistakes, step)
        rows = zip(plain, mistakes, strict=True)
        plain = [weight * FINE.exp(step if mistake else -step) for weight, mistake in rows]


def test_fifty_digits_survive_a_run():
    precise = PreciseWeights([1, 1, 1e-35])
    for step in [0.1, 0.7, -0.1, -0.7] * 10:
        precise.reweight([True, False, False], step)
    assert precise.measure([True, False, False]).log_odds == 1e-35


def test_an_empty_mass_is_explicit():
    precise = PreciseWeights([1, 0])
    precise.reweight([False, True], 5)
    assert precise.measure([False, True]) == (-math.inf, 0, math.inf)
    assert precise.measure([True, False]) == (0, -math.inf, -math.inf)


@pytest.mark.parametrize("step", [1e4, 1e300])
def test_a_forgotten_row_comes_back(step):
    precise = PreciseWeights([1, 1])
    precise.reweight([False, True], step)
    assert precise.measure([True, False]) == (-2 * step, 0, 2 * step)
    precise.reweight([True, False], step)
    assert precise.measure([True, False]).log_odds == 0


@pytest.mark.parametrize("scale", [1, 2.0**-900])
@pytest.mark.parametrize(("floor", "odds"), [(0, 15), (1 / 32, 15), (3 / 32, 10), (1 / 4, 4)])
def test_a_floor_raises_only_light_rows_that_have_weight(scale, floor, odds):
    precise = PreciseWeights([scale, 0, 3 * scale, 12 * scale])
    precise.raise_to(floor)
    log_odds = precise.measure([True, True, False, False]).log_odds
    assert log_odds == float(FINE.log(real(Fraction(odds))))


def test_a_floor_of_zero_leaves_the_lightest_row_alone():
    precise = PreciseWeights([1e-300, 1])
    before = precise.measure([True, False])
    precise.raise_to(0)
    assert precise.measure([True, False]) == before


@pytest.mark.parametrize("initial", [[], [0, 0], [1, -0.5], [1, float("inf")], [1, math.nan]])
def test_bad_initial_weights_are_refused(initial):
    with pytest.raises(ValueError, match="initial weights must"):
        PreciseWeights(initial)


@pytest.mark.parametrize("rows", [299, 301])
def test_mistakes_of_another_length_are_refused(rows):
    precise = PreciseWeights([1] * 300)
    precise.measure([False] * 300)
    with pytest.raises(ValueError, match="mistakes must have 300 rows"):
        precise.measure([False] * rows)
    with pytest.raises(ValueError, match="mistakes must have 300 rows"):
        precise.reweight([False] * rows, 1)


@pytest.mark.parametrize("step", [math.inf, math.nan])
def test_a_step_that_is_not_finite_is_refused(step):
    with pytest.raises(ValueError, match="step must be finite"):
        PreciseWeights([1]).reweight([True], step)


@pytest.mark.parametrize("floor", [-0.5, 1, 1.5, math.nan])
def test_a_floor_that_is_no_share_is_refused(floor):
    with pytest.raises(ValueError, match="floor must"):
        PreciseWeights([1]).raise_to(floor)


@pytest.mark.parametrize("step", [-0.3, -1, -5])
def test_a_floor_sees_the_weights_as_they_are_after_some_steps(step):
    precise = PreciseWeights([1, 1, 1])
    for _ in range(10):
        precise.reweight([True, True, False], step)
        precise.reweight([False, True, False], -step)
    precise.raise_to(0.25)
    log_odds = precise.measure([True, False, False]).log_odds
    assert log_odds == float(FINE.log(8 / (2 + FINE.exp(20 * FINE.mpf(step)))))
