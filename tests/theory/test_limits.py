"""Where long runs end up: the limits that the theorems promise, and those that they do not."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

import adaboost_reference as reference
from adaboost_oracles import boost, games
from adaboost_oracles.precision import resolution
from adaboost_oracles.rules import stumps
from adaboost_spec.theory import Trace, evaluate

# y·h for eight rows, each over eight rules, after Rudin, Daubechies and Schapire.
ROWS = "-++++--+ -++--+++ +-+++-++ +-++-+++ +-+-+++- ++-++++- ++-+++-+ ++++--+-"
STALLING = np.array([[1 if sign == "+" else -1 for sign in row] for row in ROWS.split()]).T
STALLING_WEIGHTS = [7, 3, 6, 9, 3, 1, 9, 6]
MIXED = {"X": [[0]] * 4 + [[1]] * 3, "y": [1, 1, 1, -1, 1, -1, -1]}


def played(agreements, weights, rounds, **options):
    """A run on rows of the class +1, on which a rule's outputs are its y·h."""
    X, y = [[0]] * len(weights), [1] * len(weights)
    return Trace(boost(X, y, rounds, sample_weight=weights, dictionary=agreements, **options))


def test_adaboost_can_stall_below_the_best_margin():
    trace = played(STALLING, STALLING_WEIGHTS, 300)
    assert games.solve(STALLING.tolist()).value == Fraction(3, 8)
    for round in trace.rounds:
        best, runner_up, *_ = sorted((STALLING < 0) @ np.array(round.weights, float))
        assert runner_up - best > 1e-4, "a tie"
    # It cycles through three rules with equal steps, and they give some row a margin of only ⅓.
    chosen = [STALLING.tolist().index(list(round.agreements)) + 1 for round in trace.rounds[-60:]]
    assert set(chosen) == {3, 4, 6} and chosen[3:] == chosen[:-3]
    assert float(trace.rounds[-1].correlation) == pytest.approx((5**0.5 - 1) / 2, abs=1e-15)
    assert STALLING[[2, 3, 5]].sum(axis=0).min() == 1
    assert 0.32 < trace.rounds[-1].least_margin < 1 / 3


def test_arc_gv_passes_the_margin_at_which_adaboost_stalls():
    rounds = played(STALLING, STALLING_WEIGHTS, 1000, arc_gv=True).rounds
    margins = [rounds[count - 1].least_margin for count in (10, 100, 1000)]
    assert margins == sorted(margins) and 1 / 3 < margins[-1] <= 3 / 8


def test_arc_gv_does_not_always_have_the_larger_margin():
    game = 1 - 2 * np.eye(3), [5, 3, 2], 100
    margins = [played(*game, arc_gv=each).rounds[-1].least_margin for each in (False, True)]
    assert [round(float(margin), 3) for margin in margins] == [0.321, 0.302]


def test_at_a_learning_rate_of_two_the_score_never_settles():
    # One point has three rows of +1 and one of −1. F swings between twice its target and 0.
    run = boost([[0]] * 4, [1, 1, 1, -1], 20, learning_rate=2)
    assert [float(each.scores[0]) for each in run.rounds] == pytest.approx([np.log(3), 0] * 10)
    assert all(abs(each.normaliser - 1) < resolution() for each in run.rounds)
    assert "population.estimate" not in evaluate(run)


@pytest.mark.parametrize("rate", [0.5, 1, 1.5])
def test_below_a_rate_of_two_the_score_settles_on_half_the_log_odds(rate):
    run = boost(**MIXED, rounds=60, learning_rate=rate)
    assert [float(run.scores[row]) for row in (0, -1)] == pytest.approx(np.log([3, 0.5]) / 2)
    assert not any(each.violated for each in evaluate(run)["population.estimate"])


@pytest.mark.parametrize("true_rate", [2, 1e-3], ids=["it swings", "it creeps"])
def test_a_run_that_fails_to_converge_is_refuted(true_rate):
    run = boost(**MIXED, rounds=10, learning_rate=true_rate)._replace(learning_rate=1)
    assert any(each.violated for each in evaluate(run)["population.estimate"])


def test_the_loss_creeps_to_an_infimum_that_no_vote_attains():
    # Two rows cancel, and hold the loss at ⅔ or more. Only infinite votes rid it of the third.
    rules = np.array([[1, -1, 1], [-1, 1, 1]])
    rounds = played([*rules, *-rules], [1, 1, 1], 256).rounds
    excesses = [rounds[count - 1].loss - 2 / 3 for count in (4, 16, 64, 256)]
    assert all(0 < later < earlier / 3 for earlier, later in pairwise(excesses))


def test_flipped_labels_come_to_hold_far_more_than_their_share_of_the_weight():
    random = np.random.default_rng(0)
    x, is_flipped = random.random(200), np.arange(200) < 40
    y = np.where((x > 0.5) != is_flipped, 1, -1)
    losses = np.exp(-y * reference.fit(x[:, None], y, 100).score(x[:, None]))
    assert losses[is_flipped].sum() / losses.sum() > 2 * is_flipped.mean()


@pytest.mark.parametrize("seed", range(5))
def test_a_linear_programme_agrees_on_the_best_margin(seed):
    optimize = pytest.importorskip("scipy.optimize")
    random = np.random.default_rng(seed)
    X, y = random.random((12, 2)), random.choice([-1, 1], 12)
    agreements = np.array([y * stump(X) for stump in stumps(X)])
    # The variables are the weights, and a ceiling on every rule's r.
    solution = optimize.linprog(
        [0] * 12 + [1],
        A_ub=np.column_stack([agreements, -np.ones(len(agreements))]),
        b_ub=np.zeros(len(agreements)),
        A_eq=[[1] * 12 + [0]],
        b_eq=[1],
    )
    assert float(Trace(boost(X, y, 0)).best_margin) == pytest.approx(solution.fun)
