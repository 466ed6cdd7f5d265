from fractions import Fraction

import pytest

from adaboost_oracles import search
from adaboost_oracles.precision import context, real, resolution
from adaboost_oracles.search import best_rules, compare_rules, line_search, logistic_step

HALF, TINY = Fraction(1, 2), Fraction(1, 10**300)
ERRORS = [Fraction(count, 100) for count in (20, 1, 6, 21, 49, 50, 51, 75, 99)] + [TINY, 1 - TINY]
FINE = context(200)


def odds(error):
    return real((1 - error) / error, 200)


@pytest.mark.parametrize("error", ERRORS, ids=float)
@pytest.mark.parametrize("digits", [50, 150])
def test_the_search_finds_the_closed_form(error, digits):
    best = line_search(error, signed=True, digits=digits)
    assert abs(FINE.sqrt(odds(error)) / best.growth - 1) < resolution(digits)
    assert abs(FINE.sqrt(real(4 * error * (1 - error), 200)) / best.loss - 1) < resolution(digits)
    assert abs(best.step - FINE.log(odds(error)) / 2) < resolution()


@pytest.mark.parametrize("error", ERRORS, ids=float)
def test_the_logistic_search_finds_half_the_log_odds(error):
    assert abs(logistic_step(error) - FINE.log(odds(error)) / 2) < resolution()


@pytest.mark.parametrize("count", range(65, 257, 8))
def test_the_logistic_search_converges_from_anywhere_in_its_bracket(count):
    for error in Fraction(count, 2**26), 1 - Fraction(count, 2**26):
        assert abs(logistic_step(error) - FINE.log(odds(error)) / 2) < resolution()


@pytest.mark.parametrize("error", [HALF, HALF + TINY, Fraction(3, 4), Fraction(1)], ids=float)
def test_without_negative_steps_a_bad_rule_is_not_used(error):
    best = line_search(error, signed=False)
    assert (best.step, best.loss) == (0, 1)


@pytest.mark.parametrize("error", [Fraction(1, 5), Fraction(49, 100)], ids=float)
def test_a_good_rule_needs_no_negative_step(error):
    assert line_search(error, signed=False) == line_search(error, signed=True)


@pytest.mark.parametrize(("error", "signed"), [(0, False), (0, True), (1, True)])
def test_an_infimum_that_is_not_attained_has_no_step(error, signed):
    best = line_search(Fraction(error), signed=signed)
    assert (best.step, best.loss) == (None, 0)


@pytest.mark.parametrize("error", [-HALF, 1 + HALF], ids=float)
def test_an_error_that_is_no_share_is_refused(error):
    with pytest.raises(ValueError, match="error must"):
        line_search(error, signed=True)


@pytest.mark.parametrize("error", [-HALF, 0, 1, 1 + HALF], ids=float)
def test_the_logistic_search_refuses_a_certain_label(error):
    with pytest.raises(ValueError, match="error must"):
        logistic_step(Fraction(error))


@pytest.mark.parametrize("digits", [1, 26, 51, 101, 300])
def test_rules_are_told_apart_however_small_the_edge(digits):
    better = HALF - Fraction(1, 10**digits)
    assert compare_rules(better, HALF, signed=False) == -1
    assert compare_rules(HALF, better, signed=False) == 1


def test_every_best_rule_is_found():
    errors = [Fraction(count, 10) for count in (3, 2, 8, 5, 2, 4)]
    assert best_rules(errors, signed=False) == [1, 4]
    assert best_rules(errors, signed=True) == [1, 2, 4]
    assert best_rules(errors[1:], signed=False) == [0, 3]
    assert best_rules(errors[2:4], signed=False) == [0, 1]


def test_rules_are_told_apart_when_their_edges_nearly_match():
    # The losses differ by 1e-630, far less than either denominator alone would suggest.
    better, worse = (Fraction(count, 2 * count + 1) for count in (10**210, 10**210 + 1))
    assert compare_rules(better, worse, signed=False) == -1


def test_the_bracket_is_the_last_integer_with_the_property():
    for last in range(-40, 40):
        assert search._last(last.__ge__) == last


@pytest.mark.parametrize(
    ("function", "errors"),
    [(line_search, [HALF]), (compare_rules, [HALF, HALF]), (best_rules, [[HALF]])],
)
def test_the_kind_of_step_must_be_named(function, errors):
    with pytest.raises(TypeError):
        function(*errors, True)
