"""A comparison fails when its residual exceeds its bound, and counts only if it could have."""

import math
from fractions import Fraction

import numpy as np
import pytest

from adaboost_spec.core.comparisons import (
    Comparison,
    all_equal,
    at_least,
    at_most,
    below_exponential,
    equal,
    holds,
)
from adaboost_spec.core.evidence import Evidence
from judge.worked import close


@pytest.mark.parametrize(
    ("compare", "relation", "ratios"),
    [
        (equal, "", [1.25, 1, 0, 0.25, 1.75]),
        (at_most, "at most ", [0, 0, 0, 0.25, 1.75]),
        (at_least, "at least ", [1.25, 1, 0, 0, 0]),
    ],
)
def test_the_ratio_is_the_residual_over_the_bound(compare, relation, ratios):
    for got, ratio in zip([1, 2, 6, 7, 13], ratios, strict=True):
        found = compare("x", got, 6, 4)
        assert found == Comparison("x", got, 6, ratio, 4.0, relation)
        assert found.violated is (ratio > 1)


@pytest.mark.parametrize("compare", [equal, at_most, at_least])
def test_nan_never_passes_and_equal_infinities_do(compare):
    assert compare("x", math.nan, 1, 1).ratio == math.inf
    assert compare("x", math.nan, math.nan, math.inf).ratio == math.inf
    assert compare("x", float("inf"), math.inf, 0).ratio == 0


@pytest.mark.parametrize("bound", [0, -0.5, math.nan])
def test_without_a_positive_bound_only_the_exact_value_passes(bound):
    assert equal("x", 1, 1, bound).ratio == 0
    assert equal("x", 1 + 2**-52, 1, bound).ratio == math.inf


def test_fractions_are_compared_exactly():
    speck = Fraction(1, 10**40)
    assert equal("x", 1 + 3 * speck, 1, speck).ratio == 3


def test_an_exponent_in_doubt_widens_a_limit_by_at_most_a_factor_of_e():
    found = below_exponential("x", 4.0, math.log(3), math.log(1.5))
    assert (found.expected, found.bound, found.ratio) == close((3, 1.5, 2 / 3))
    assert below_exponential("x", 4.0, math.log(3), math.inf).bound == close(3 * math.e - 3)


def test_arrays_are_compared_at_the_entry_that_is_worst_for_its_own_bound():
    got, expected = np.array([-9.0, 2.75, 3.5, 0.0]), np.array([-5.0, 2.0, 3.0, 0.0])
    found = all_equal("x", got, expected, np.array([8, 1.25, 0.75, 1]))
    assert found == Comparison("x", 3.5, 3.0, 2 / 3, 0.75, point=2, size=5.0)


def test_it_is_the_difference_that_makes_an_entry_the_worst():
    got, expected = np.array([9.0, 0.5, 1.0]), np.array([10.0, 0.125, 3.0])
    assert all_equal("x", got, expected, 1).point == 2


@np.errstate(all="ignore")
@pytest.mark.parametrize("stray", [1.01, 0.99, math.nan])
def test_entries_that_are_exactly_right_hide_no_other(stray):
    got, expected = np.array([math.inf, 0, stray]), np.array([math.inf, 0, 1])
    assert all_equal("x", got, expected, np.array([1, 0, 1])).point == 2


def test_an_array_of_zeros_is_weighed_against_one():
    found = all_equal("x", np.zeros(2), np.zeros(2), 0.01)
    assert (found.point, found.ratio, found.size) == (0, 0, 1)


def test_a_claim_without_rounding_holds_or_fails_outright():
    assert holds("x", True, "a", "b") == Comparison("x", "a", "b", 0)
    assert holds("x", False, "a", "b").ratio == math.inf
    assert holds("x", True, "a", "b").telling


@pytest.mark.parametrize(
    ("bound", "size", "telling"),
    [
        (0.001, 1, True),
        (0.02, 1, True),
        (0.021, 1, False),
        (0.9, 50, True),
        (1.1, 50, False),
        (0.001, 0.1, True),
        (0.003, 0.1, False),
        (math.nan, 1, False),
    ],
)
def test_a_bound_above_a_fiftieth_of_the_size_is_too_wide_to_tell(bound, size, telling):
    found = equal("x", 1, 1, bound).relative_to(size)
    assert (found.telling, found.too_wide) == (telling, not telling)


def test_what_could_not_have_failed_is_neither_telling_nor_too_wide():
    found = equal("x", 1, 1, 5)
    assert found.size == 1
    assert found.telling_if(True) == found
    idle = found.telling_if(False)
    assert (idle.size, idle.telling, idle.too_wide) == (0, False, False)


def test_a_comparison_is_placed_and_qualified_in_copies():
    found = equal("x", 1, 2, 3)
    placed = found.at(4, 0).at(5).qualified("so far").resting_on(Evidence.DERIVED)
    assert (placed.round, placed.point) == (5, 0)
    assert (placed.qualifier, placed.evidence) == ("so far", Evidence.DERIVED)
    assert (found.round, found.point, found.evidence) == (None, None, Evidence.OBSERVED)
