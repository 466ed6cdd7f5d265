"""The step that a round calls for, in each regime."""

import math

import pytest

from adaboost_spec.judge.records import Term
from adaboost_spec.judge.rounds import Round, Totals
from judge.worked import close, mistakes, weights_of


def round_of(weights, term):
    return Round(1, term, weights_of(weights).measure(mistakes("x.")))


@pytest.mark.parametrize(
    ("weights", "term", "follows_formula", "expected"),
    [
        pytest.param([1, 4], Term(0.3), True, math.log(2), id="ordinary"),
        pytest.param([1, 4], Term(0.0), True, math.log(2), id="ordinary, with no vote"),
        pytest.param([1, 4], Term(0.0, stored=False), False, 0, id="skipped"),
        pytest.param([4, 1], Term(-0.3), True, -math.log(2), id="worse, turned"),
        pytest.param([4, 1], Term(0.0), False, 0, id="worse, with no vote"),
        pytest.param([4, 1], Term(0.3), False, 0.3, id="worse, with a vote"),
        pytest.param([0, 1], Term(7.0), False, 7, id="perfect"),
        pytest.param([1e-30, 1], Term(7.0), False, 7, id="tiny"),
        pytest.param([1, 0], Term(-7.0), False, -7, id="always wrong"),
    ],
)
def test_the_formula_applies_unless_a_policy_does(weights, term, follows_formula, expected):
    round = round_of(weights, term)
    assert round.taken == term.step
    assert round.follows_formula is follows_formula
    assert round.expected == close(expected)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("taken", "expected"), [(-1, 0), (4e-10, 4e-10), (1, 1e-9)])
def test_at_chance_any_step_from_zero_to_the_exact_one_will_do(sign, taken, expected):
    round = round_of([1, 1 + sign * 2e-9], Term(sign * taken))
    assert not round.follows_formula
    assert round.expected == close(sign * expected, 1e-5)


def test_a_step_that_was_solved_for_adds_its_own_doubt_to_the_bound():
    round = round_of([1, 4], Term(0.3, doubt=1.0, step_doubt=2e-15))
    assert round.bound == close(round.error.step_bound + 2e-15)


def test_before_any_round_the_loss_is_one_and_every_row_is_an_error():
    assert Totals() == Totals(0, 0, 0, 0, 0, 0, training_error=1)
