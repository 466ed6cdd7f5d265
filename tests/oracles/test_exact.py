import itertools
from fractions import Fraction

import pytest

from adaboost_oracles import exact


def fractions(text):
    return [Fraction(word) for word in text.split()]


def test_weights_are_normalised_exactly():
    assert exact.distribution([0.5, 0, 1]) == fractions("1/3 0 2/3")


def test_mass():
    assert exact.mass(fractions("1/2 1/3 1/6"), [True, False, True]) == Fraction(2, 3)
    assert exact.mass(fractions("1"), [False]) == 0


def test_loss_ratio():
    assert exact.loss_ratio(Fraction(1, 5), Fraction(3)) == Fraction(13, 15)


def test_a_run():
    rounds = exact.run([1, 1, 1], [[True, False, False], [False, True, False], [True, True, False]])
    assert rounds == [
        (Fraction(1, 3), fractions("1/2 1/4 1/4"), fractions("1/2 2 2")),
        (Fraction(1, 4), fractions("1/3 1/2 1/6"), fractions("3/2 2/3 6")),
        (Fraction(5, 6), fractions("1/5 3/10 1/2"), fractions("15/2 10/3 6/5")),
    ]


def test_a_repeated_rule_has_an_error_of_exactly_one_half():
    first, second = exact.run([0.1, 0.7, 1e-300], [[True, False, True]] * 2)
    assert second == first._replace(error=Fraction(1, 2))


@pytest.mark.parametrize("wrong", [False, True])
def test_a_run_ends_where_no_step_is_finite(wrong):
    assert len(exact.run([1, 2], [[True, False], [wrong, wrong], [False, True]])) == 1


def test_mistakes_of_another_length_are_refused():
    with pytest.raises(ValueError, match="shorter"):
        exact.run([1, 2, 3], [[True, False]])


@pytest.mark.parametrize("chance", fractions("0 3/10 1"), ids=str)
@pytest.mark.parametrize("least", fractions("-2 0 1 5/2 5 6"), ids=str)
def test_the_binomial_tail_counts_every_outcome(chance, least):
    counts = map(sum, itertools.product([0, 1], repeat=5))
    chances = [chance**count * (1 - chance) ** (5 - count) for count in counts if count >= least]
    assert exact.binomial_tail(5, chance, least) == sum(chances)
