from fractions import Fraction

import mpmath
import pytest

from adaboost_oracles.precision import PRECISE, context, order, real, resolution
from adaboost_oracles.search import compare_rules
from adaboost_oracles.weights import PreciseWeights


def test_fifty_digits_are_trusted_and_sixty_carried():
    assert float(resolution()) == 1e-50
    assert float(resolution(100)) == 1e-100
    assert (PRECISE.dps, context(100).dps) == (60, 110)


def test_numbers_of_one_precision_share_a_context():
    assert context(50) is PRECISE


@pytest.mark.parametrize("digits", [50, 200])
def test_a_fraction_is_rounded_at_the_precision_asked_for(digits):
    assert str(real(Fraction(1, 3), digits)).startswith("0." + "3" * digits)


def test_a_float_is_taken_exactly():
    assert real(0.1) * 2**55 == 3602879701896397


def test_the_global_precision_is_neither_used_nor_changed():
    with mpmath.workdps(3):
        assert (
            compare_rules(Fraction(1, 7), Fraction(1, 7) + Fraction(1, 10**70), signed=True) == -1
        )
        assert PreciseWeights([1, 2]).measure([True, False]).log_odds == 0.6931471805599453
        assert mpmath.mp.dps == 3


@pytest.mark.parametrize("scale", [1, -(10**30), Fraction(1, 10**500)])
@pytest.mark.parametrize(
    ("gap", "enough", "sign", "tried"),
    [
        (1, 1000, -1, [50]),
        (Fraction(-1, 10**49), 1000, 1, [50]),
        (Fraction(1, 10**55), 1000, -1, [50, 100]),
        (Fraction(1, 10**250), 1000, -1, [50, 100, 200, 400]),
        (0, 200, 0, [50, 100, 200]),
        (0, 201, 0, [50, 100, 200, 400]),
    ],
)
def test_the_precision_rises_until_the_order_is_decided(scale, gap, enough, sign, tried):
    asked = []

    def pair(digits):
        asked.append(digits)
        assert digits <= tried[-1]
        return real(scale, digits), real(scale + abs(scale) * gap, digits)

    assert order(pair, enough) == sign
    assert asked == tried


def test_two_zeros_are_equal():
    assert order(lambda digits: (real(0, digits), real(0, digits)), 50) == 0
