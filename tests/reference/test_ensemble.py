import dataclasses

import numpy as np
import pytest

from adaboost_reference import Ensemble, Round, Stump

X = [[0], [1], [2]]
MODEL = Ensemble(
    (Round(Stump(0, 0.5, 1), 0.1, 1.5, 1), Round(Stump(0, 1.5, 1), 0.7, -0.5, 1)), "all rounds", 1
)


def test_scores_are_the_weighted_vote():
    assert MODEL.score(X).tolist() == [-1, 2, 1]
    assert MODEL.staged_scores(X).tolist() == [[-1.5, 1.5, 1.5], [-1, 2, 1]]
    assert MODEL.predict(X).tolist() == [-1, 1, 1]
    assert MODEL.margins(X, [-1, -1, 1]).tolist() == [0.5, -1, 0.5]


def test_probabilities_give_the_negative_class_first():
    expected = 1 / (1 + np.exp([[-2, 2], [4, -4], [2, -2]]))
    assert MODEL.probabilities(X) == pytest.approx(expected, rel=1e-15)


def test_a_model_without_rounds_is_undecided():
    model = Ensemble((), "error 1/2", 1)
    assert model.score(X).tolist() == model.margins(X, [1, -1, 1]).tolist() == [0, 0, 0]
    assert model.probabilities(X).tolist() == [[0.5, 0.5]] * 3
    assert model.staged_scores(X).shape == (0, 3)


def test_no_rows_give_no_predictions():
    assert MODEL.predict(np.empty((0, 1))).shape == (0,)
    assert MODEL.staged_scores(np.empty((0, 1))).shape == (2, 0)


def test_a_model_cannot_be_changed():
    with pytest.raises(dataclasses.FrozenInstanceError):
        MODEL.rounds = ()
