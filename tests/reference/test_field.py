"""Inputs on which real implementations go wrong, with the right answers."""

import math

import numpy as np
import pytest

import adaboost_reference as reference
from adaboost_oracles.weights import PreciseWeights


def line(signs):
    """Rows at x = 0, 1, 2, … with labels written as + and -."""
    return np.arange(len(signs))[:, None], np.array([1 if sign == "+" else -1 for sign in signs])


def trees(depth):
    tree = pytest.importorskip("sklearn.tree").DecisionTreeClassifier
    return lambda X, y, weights: tree(max_depth=depth, random_state=0).fit(X, y, weights).predict


@pytest.mark.parametrize(
    ("weight", "step"), [(1e-300, "345.39"), (2.0**-20, "6.931"), (1e-7, "8.059")]
)
def test_a_light_row_is_neither_floored_nor_clamped(weight, step):
    model = reference.fit([[0], [0]], [-1, 1], 1, sample_weight=[weight, 1])
    assert f"{model.rounds[0].coefficient:.{len(step) - 1}g}" == step


def test_probabilities_follow_the_labels_and_not_their_first_appearance():
    model = reference.fit([[0], [0], [0]], [1, 1, -1], 10)
    assert model.predict([[0]]) == 1
    assert model.probabilities([[0]])[0] == pytest.approx([1 / 3, 2 / 3])


@pytest.mark.parametrize(
    ("signs", "rounds"),
    [("-" * 12 + "+" * 8 + "-" * 12, 10), ("-+", 163), ("+-", 1), ("-+", 2)],
    ids=["equal errors", "long after a perfect rule", "a flipped rule", "a perfect rule"],
)
def test_the_labels_are_learnt_with_finite_scores(signs, rounds):
    X, y = line(signs)
    model = reference.fit(X, y, rounds)
    assert np.isfinite(model.score(X)).all()
    assert model.predict(X).tolist() == y.tolist()


def test_the_second_round_uses_the_right_exponent():
    assert round(reference.fit(*line("-+-"), 2).rounds[1].coefficient, 6) == 0.549306


def test_boosting_goes_on_after_the_loss_has_underflowed():
    model = reference.fit(*line("+-+"), 3200)
    assert math.prod(round.normaliser for round in model.rounds) < 1e-320
    # The run settles into a cycle in which every rule has the odds 2 + √5.
    assert model.rounds[-1].coefficient == pytest.approx(math.log(2 + math.sqrt(5)) / 2)


def test_a_late_perfect_tree_is_not_outvoted():
    X, y = line("-+---+")
    model = reference.fit(X, y, 10, learner=trees(2))
    assert [round.error for round in model.rounds] == pytest.approx([1 / 6, 0])
    assert model.predict(X).tolist() == y.tolist()


def test_five_hundred_trees_on_real_data_need_no_floor():
    X, target = pytest.importorskip("sklearn.datasets").load_breast_cancer(return_X_y=True)
    y = 2 * target - 1
    model = reference.fit(X, y, 500, learner=trees(3))
    precise, drift = PreciseWeights([1] * len(y)), len(y)
    assert len(model.rounds) == 500
    for round, scores in zip(model.rounds, model.staged_scores(X), strict=True):
        mistakes = (round.rule(X) != y).tolist()
        step = precise.measure(mistakes).log_odds / 2
        assert abs(round.coefficient - step) <= 2.0**-53 * drift
        precise.reweight(mistakes, round.coefficient)
        # A round adds a few roundings of the largest |ln w|, which the spread of yF bounds.
        drift += 4 * (np.ptp(y * scores) + math.log(len(y)))
