import dataclasses
import math
import sys

import numpy as np
import pytest

import adaboost_reference as reference
from adaboost_oracles.rules import stumps
from adaboost_reference import DictionaryLearner, Stump, StumpLearner

HUGE = sys.float_info.max
VALUES = {
    "ties": [0, 1, 2],
    "constant": [7],
    "spread": range(-50, 50),
    "adjacent": [1 + count * 2.0**-52 for count in range(-2, 5)],
    "huge": [-HUGE, -1e308, 1e308, math.nextafter(HUGE, 0), HUGE],
    "subnormal": [count * 5e-324 for count in range(-3, 4)],
}


@pytest.mark.parametrize("values", VALUES.values(), ids=VALUES)
def test_no_stump_has_less_error(values):
    random = np.random.default_rng(0)
    for rows in [*range(1, 9)] * 4:
        X = random.choice(values, (rows, 2))
        y = random.choice([-1.0, 1.0], rows)
        # Whole weights keep every sum exact.
        weights = random.integers(1, 9, rows).astype(float)
        stump = StumpLearner(X)(X, y, weights)
        least = min((stump(X) != y) @ weights for stump in stumps(X))
        assert (stump(X) != y) @ weights == least


@pytest.mark.parametrize(
    ("lower", "upper", "middle"),
    [(3, 8, 5.5), (-HUGE, HUGE, 0), (2.0**1023, 1.5 * 2.0**1023, 1.25 * 2.0**1023)],
)
def test_the_threshold_is_midway(lower, upper, middle):
    X = np.array([[0, lower], [0, upper]])
    assert StumpLearner(X)(X, np.array([1, -1]), np.ones(2)) == Stump(1, middle, -1)


def test_a_row_without_weight_moves_no_threshold():
    model = reference.fit([[0], [1], [10]], [-1, 1, 1], 1, sample_weight=[1, 0, 1])
    assert model.rounds[0].rule == Stump(0, 5, 1)


@pytest.mark.parametrize("label", [-1, 1])
def test_one_class_gives_a_constant_rule(label):
    model = reference.fit([[0], [1]], [label, label], 5)
    assert model.stopped == "error 0"
    assert model.predict([[-HUGE], [0.5], [HUGE]]).tolist() == [label] * 3


def test_a_stump_gives_a_label_at_its_threshold():
    assert Stump(0, 1, 1)(np.array([[0], [1], [2]])).tolist() == [-1, -1, 1]


def test_a_stump_does_not_round_its_threshold_to_the_dtype_of_the_rows():
    assert Stump(0, 1 - 1e-12, 1)(np.ones((1, 1), dtype=np.float32)) == 1


def test_a_stump_cannot_be_changed():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Stump(0, 1, 1).sign = -1


def test_the_dictionary_learner_picks_by_weight():
    rules = [Stump(0, 0.5, 1), Stump(0, 1.5, -1)]
    learner = DictionaryLearner(iter(rules))
    X, y = np.arange(3)[:, None], np.array([-1, 1, -1])
    assert learner(X, y, np.array([0.5, 0.3, 0.2])) is rules[0]
    assert learner(X, y, np.array([0.2, 0.3, 0.5])) is rules[1]


def test_an_empty_dictionary_is_refused():
    with pytest.raises(ValueError, match="rules must hold at least one"):
        DictionaryLearner([])


def test_a_constant_feature_is_not_cut_even_when_no_rule_has_an_edge():
    X = np.zeros((2, 1))
    assert StumpLearner(X)(X, np.array([1, -1]), np.ones(2)).threshold == -math.inf
