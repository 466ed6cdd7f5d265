"""Whole runs, against values worked with a pencil and against exact fractions."""

from fractions import Fraction

import numpy as np
import pytest

from adaboost_oracles import boost, exact
from adaboost_oracles.precision import PRECISE, real, resolution
from adaboost_oracles.runs import row_losses

LINE, BAND = [[0], [1], [2]], [-1, 1, -1]
# Three rules for three rows of the class +1, each wrong on its own row.
ONE_MISTAKE = [(-1, 1, 1), (1, -1, 1), (1, 1, -1)]


def assert_close(got, expected):
    expected = [real(each) if isinstance(each, Fraction) else each for each in expected]
    assert all(abs(one - other) < resolution() for one, other in zip(got, expected, strict=True))


def half_log(number):
    return PRECISE.log(real(Fraction(number))) / 2


def test_three_rounds_on_three_points():
    run = boost(LINE, BAND, 3)
    errors = [Fraction(1, 3), Fraction(1, 4), Fraction(1, 6)]
    assert [each.outputs for each in run.rounds] == [(-1, 1, 1), (-1, -1, -1), (1, 1, -1)]
    assert [each.rule(LINE) for each in run.rounds] == [each.outputs for each in run.rounds]
    assert_close([each.error for each in run.rounds], errors)
    assert_close([each.coefficient for each in run.rounds], map(half_log, (2, 3, 5)))
    assert_close([each.normaliser**2 for each in run.rounds], [4 * e * (1 - e) for e in errors])
    assert_close(run.scores, map(half_log, ("5/6", "10/3", "2/15")))


@pytest.mark.parametrize("seed", range(4))
def test_given_rules_are_followed_as_in_exact_fractions(seed):
    random = np.random.default_rng(seed)
    y, weights = random.choice([-1, 1], 6), random.integers(1, 9, 6).tolist()
    script = [random.permutation(6) < count for count in (1, 4, 2, 5)]
    rules = [np.where(mistakes, -y, y) for mistakes in script]
    run = boost(np.zeros((6, 1)), y, 9, sample_weight=weights, rules=rules)
    expected = exact.run(weights, [mistakes.tolist() for mistakes in script])
    assert_close([each.error for each in run.rounds], [each.error for each in expected])
    assert_close(run.rounds[-1].weights, expected[-2].weights)
    assert_close(y * run.scores, map(half_log, expected[-1].odds))


def test_no_more_rules_are_followed_than_rounds_were_asked_for():
    assert len(boost(LINE, BAND, 2, rules=ONE_MISTAKE).rounds) == 2
    assert boost(LINE, BAND, 0)[:2] == ((), (0, 0, 0))


def test_a_learning_rate_scales_the_step_that_moves_the_weights():
    first, second = boost(LINE, [1] * 3, 2, rules=ONE_MISTAKE, learning_rate=2).rounds
    assert_close([first.coefficient, first.normaliser], [half_log(4), 1])
    assert_close([second.error], [Fraction(1, 6)])


def test_a_tie_goes_to_the_first_rule_whatever_rounding_says():
    for weights in ([1, 2, 3, 5], [1, 4, 5, 7], [2, 3, 5, 9], [3, 4, 7, 9], [1, 6, 7, 9]):
        tied = [(-1, -1, 1, 1), (1, 1, -1, 1)]
        for dictionary in tied, tied[::-1]:
            run = boost([[0]] * 4, [1] * 4, 1, sample_weight=weights, dictionary=dictionary)
            assert run.rounds[0].rule == dictionary[0]


def test_a_rule_that_is_better_by_a_hair_is_chosen():
    dictionary = [(-1, -1, 1, 1), (-1, 1, 1, 1)]
    weights = [1, 1e-45, 1, 1]
    run = boost([[0]] * 4, [1] * 4, 1, sample_weight=weights, dictionary=dictionary)
    assert run.rounds[0].rule == dictionary[1]


@pytest.mark.parametrize(("sign", "error"), [(1, 0), (-1, 1)])
def test_at_an_error_of_0_or_1_the_step_is_infinite_and_the_run_ends(sign, error):
    # The rule is the other way round on the last row, which has no weight.
    rules = [(1, -1, 1), (sign, sign, -sign), (1, 1, 1)]
    run = boost(LINE, [1] * 3, 3, sample_weight=[2, 1, 0], rules=rules)
    _, last = run.rounds
    assert (last.error, last.coefficient, last.normaliser) == (error, sign * PRECISE.inf, 0)
    assert run.scores == (PRECISE.inf, PRECISE.inf, -PRECISE.inf)


def test_a_rule_that_is_always_wrong_has_an_error_of_exactly_1_however_its_weights_round():
    for rows in range(3, 40):
        rules = [[-1] + [1] * (rows - 1), [-1] * rows]
        run = boost([[0]] * rows, [1] * rows, 2, sample_weight=range(1, rows + 1), rules=rules)
        assert run.rounds[-1].error == 1


def test_losses_need_a_score_for_each_row():
    with pytest.raises(ValueError, match="shorter"):
        row_losses((0.5, 0.5), (1, -1), [0])


@pytest.mark.parametrize("weights", [[1, 1, 1], [2, 3, 8], [1, 5, 11], [3, 1, 7]], ids=str)
def test_at_an_error_of_one_half_nothing_changes(weights):
    rules = [ONE_MISTAKE[0]] * 3
    first, *others = boost(LINE, [1] * 3, 3, sample_weight=weights, rules=rules).rounds
    assert [each[3:5] for each in others] == [(0, 1)] * 2
    assert others[-1].scores == first.scores


@pytest.mark.parametrize("small", [1e-40, 1e-300])
def test_a_tiny_edge_or_error_keeps_its_step(small):
    tiny_error = boost(LINE, [1] * 3, 1, sample_weight=[small, 1, 0], rules=ONE_MISTAKE)
    assert_close([tiny_error.rounds[0].coefficient], [-half_log(small)])
    tiny_edge = boost(LINE, [1] * 3, 1, sample_weight=[1, 1, small], rules=ONE_MISTAKE)
    assert_close([tiny_edge.rounds[0].coefficient], [real(small) / 2])


@pytest.mark.parametrize("sign", [1, -1])
def test_arc_gv_shortens_each_step_by_the_least_positive_margin(sign):
    # The last row has no weight and is always wrong, so it must not set the margin.
    y = np.array([1, -1, 1, -1])
    rules = [sign * y * (*rule, -1) for rule in ONE_MISTAKE * 2]
    run = boost([[0]] * 4, y, 6, sample_weight=[2, 3, 5, 0], rules=rules, arc_gv=True)
    margin, total_vote, margins = 0, 0, []
    for each in run.rounds:
        expected = PRECISE.atanh(1 - 2 * each.error) - PRECISE.atanh(max(margin, 0))
        assert_close([each.coefficient], [expected])
        total_vote += abs(each.coefficient)
        margin = min((y * each.scores)[:3]) / total_vote
        margins.append(margin)
    assert min(margins) < 0 < max(margins[:-1])
