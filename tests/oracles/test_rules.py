import numpy as np
import pytest

from adaboost_oracles.rules import Stump, outputs_of, stumps


def labellings(X):
    return {stump(X) for stump in stumps(X)}


def test_every_stump_is_listed():
    upward = {(1, 1, 1), (-1, 1, 1), (-1, -1, 1), (1, -1, 1)}
    downward = {tuple(-output for output in rule) for rule in upward}
    assert labellings([[0, 5], [1, 4], [2, 5]]) == upward | downward
    assert labellings([[0], [1], [2]]) == (upward | downward) - {(1, -1, 1), (-1, 1, -1)}


def test_stumps_come_in_a_fixed_order():
    assert stumps([[7], [3], [7]]) == [(0, 3, 1), (0, 7, 1), (0, 3, -1), (0, 7, -1)]


def test_ragged_rows_are_refused():
    with pytest.raises(ValueError, match="shorter"):
        stumps([[0, 1], [2]])


def test_a_rule_is_a_function_or_its_outputs():
    X = np.arange(300)[:, None]
    expected = (1,) * 100 + (-1,) * 200
    assert outputs_of(Stump(0, 100, -1), X) == expected
    assert outputs_of(np.array(expected, dtype=float), X) == expected


@pytest.mark.parametrize("outputs", [[1], [1, 1, 1], [1, 0], [1, -2], [2, 1], [0.5, 1]])
def test_other_outputs_are_refused(outputs):
    with pytest.raises(ValueError, match="a rule's outputs must hold -1 or \\+1 for each of the 2"):
        outputs_of(outputs, [[0], [1]])
