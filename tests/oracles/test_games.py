from fractions import Fraction

import numpy as np
import pytest

from adaboost_oracles.games import solve


@pytest.mark.parametrize(
    ("agreements", "value"),
    [
        ([[1]], 1),
        ([[-1, 1], [-1, -1]], -1),
        ([[1, -1], [-1, 1]], 0),
        ([[-1, 1, 1], [1, -1, 1], [1, 1, -1]], Fraction(1, 3)),
    ],
)
def test_a_small_game_has_its_known_value(agreements, value):
    assert solve(agreements).value == value


@pytest.mark.parametrize("seed", range(8))
def test_the_vote_and_the_weights_prove_the_value(seed):
    random = np.random.default_rng(seed)
    for _ in range(12):
        agreements = random.choice([-1, 1, 1], random.integers(1, 11, 2)).astype(object)
        value, vote, weights = solve(agreements.tolist())
        assert sum(vote) == sum(weights) == 1 and min(vote + weights) >= 0
        assert min(vote @ agreements) == value == max(agreements @ weights)
