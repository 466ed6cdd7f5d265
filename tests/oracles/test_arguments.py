import math

import numpy as np
import pytest

from adaboost_oracles import boost

SOUND = {"X": [[0], [1]], "y": [1, -1], "rounds": 1}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("X", X) for X in ([], [[], []], [0, 1], [[0], [1, 2]], [["a"], ["b"]], None)),
        *(("X", [[0], [value]]) for value in (math.nan, math.inf)),
        *(("y", y) for y in ([0, 1], [1], ["a", "b"])),
        *(("rounds", rounds) for rounds in (-1, 1.0, None)),
        *(("learning_rate", rate) for rate in (0, -0.5, float("inf"), math.nan)),
        *(("sample_weight", [1, weight]) for weight in (-0.5, float("inf"), math.nan)),
        *(("sample_weight", weights) for weights in ([0, 0], [1], [1, 1, 1])),
        ("dictionary", []),
    ],
    ids=str,
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        boost(**SOUND | {name: value})


def test_sample_weights_are_scaled_to_sum_to_one():
    assert boost(**SOUND).initial_weights == (0.5, 0.5)
    assert boost(**SOUND, sample_weight=np.array([0, 7])).initial_weights == (0, 1)
    many = boost([[0]] * 512, [1] * 512, 0, sample_weight=[0.25] * 512, learning_rate=0.5)
    assert set(many.initial_weights) == {1 / 512}
