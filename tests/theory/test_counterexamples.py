"""Claims that sound right, and are false once a hypothesis is dropped."""

from fractions import Fraction

import numpy as np

import adaboost_reference as reference
from adaboost_oracles import exact
from adaboost_oracles.precision import PRECISE, real
from adaboost_oracles.rules import stumps
from adaboost_oracles.search import best_rules, line_search


def boosted(weights, rules, rounds):
    """An exact run that takes the one least-error rule each round. Rules are their mistakes."""
    script, current = [], exact.distribution(weights)
    for _ in range(rounds):
        best, runner_up, *_ = sorted(rules, key=lambda rule: exact.mass(current, rule))
        assert exact.mass(current, best) < exact.mass(current, runner_up), "a tie"
        script.append(best)
        current = exact.run(weights, script)[-1].weights
    return script, exact.run(weights, script)


def stump_mistakes(labels):
    X = [[x] for x in range(len(labels))]
    outputs = {stump(X) for stump in stumps(X)}
    return [np.not_equal(rule, labels).tolist() for rule in sorted(outputs)]


def test_the_least_error_rule_need_not_have_a_finite_step():
    weights = exact.distribution([1, 1])
    least = min(exact.mass(weights, rule) for rule in stump_mistakes([-1, 1]))
    assert line_search(least, signed=False).step is None
    assert reference.fit([[0], [1]], [-1, 1], 5).stopped == "error 0"


def test_mistakes_need_not_gain_weight():
    (round,) = exact.run([3, 1], [[True, False]])
    assert round.weights[0] == Fraction(1, 2) < round.error


def test_the_least_error_rule_need_not_be_best_when_the_steps_differ():
    overshooting = exact.loss_ratio(Fraction(1, 5), Fraction(4))
    assert exact.loss_ratio(Fraction(3, 10), Fraction(3, 2)) < overshooting


def test_the_least_error_rule_need_not_be_best_with_signed_steps():
    errors = [Fraction(3, 10), Fraction(9, 10)]
    assert best_rules(errors, signed=False) == [0]
    assert best_rules(errors, signed=True) == [1]


def test_a_stagewise_step_is_not_a_free_minimisation():
    # The second rule shares a mistake with the first, whose coefficient is then too large.
    first, second = [True, False, True, False], [False, True, True, False]
    script, rounds = boosted([1, 2, 1, 3], [first, second], 2)
    error = exact.mass(rounds[-1].weights, first)
    assert script == [first, second]
    assert line_search(error, signed=False).step == 0
    free = line_search(error, signed=True)
    assert -line_search(rounds[0].error, signed=False).step < free.step < 0
    assert free.loss < 1


def test_the_training_error_can_rise():
    weights = exact.distribution([2, 3, 4])
    _, rounds = boosted(weights, stump_mistakes([-1, 1, -1]), 2)
    lost = [exact.mass(weights, (odds <= 1 for odds in round.odds)) for round in rounds]
    assert lost == [Fraction(2, 9), Fraction(3, 9)]


def test_the_least_margin_can_fall():
    _, rounds = boosted([2, 3, 4], stump_mistakes([-1, 1, -1]), 4)
    votes = np.cumsum([line_search(round.error, signed=False).step for round in rounds])
    scores = [PRECISE.log(real(min(round.odds))) / 2 for round in rounds]
    before, after = (scores / votes)[-2:]
    assert 0 < after < before - 0.01


def test_gradient_boosting_of_the_loss_does_not_split_as_gentle_adaboost_does():
    # After one round of the best stump, W₊ − W₋ is a leaf's sum of these pulls.
    initial = exact.distribution([1, 1, 2, 1])
    (round,) = exact.run(initial, [[False, True, False, False]])
    pulls = np.array(round.weights) * [1, -1, 1, -1]

    def best_cut(masses):
        def gain(cut):
            leaves = slice(cut), slice(cut, None)
            return sum(sum(pulls[leaf]) ** 2 / sum(masses[leaf]) for leaf in leaves)

        *_, runner_up, best = sorted((1, 2, 3), key=gain)
        assert gain(best) > gain(runner_up), "a tie"
        return best

    # gradient.leaf gives the two criteria.
    assert (best_cut(initial), best_cut(round.weights)) == (2, 1)
