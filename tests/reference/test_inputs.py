import math

import numpy as np
import pytest

import adaboost_reference as reference

GOOD = {"X": [[0], [1], [2]], "y": [-1, 1, -1], "rounds": 3}
BAD = [
    ({"X": [0, 1, 2]}, "X must have rows and at least one column"),
    ({"X": np.zeros((3, 1, 1))}, "X must have rows and at least one column"),
    ({"X": np.zeros((3, 0))}, "X must have rows and at least one column"),
    ({"X": np.zeros((0, 1)), "y": []}, "X must have at least one row"),
    ({"X": [[0], [1, 2], [3]]}, "X must be a rectangular array"),
    ({"X": [["0"], ["1"], ["2"]]}, "X must be a rectangular array of real numbers"),
    ({"X": [[0], [1j], [2]]}, "X must be a rectangular array of real numbers"),
    ({"X": [[0], [math.nan], [2]]}, "X must not hold NaN"),
    ({"X": [[0], [math.inf], [2]]}, "X must not hold NaN or infinity"),
    ({"X": [[0], [2**53], [2**53 + 1]]}, "X must not hold integers that float64 would round"),
    ({"X": [[0], [1], [-(2**60) - 1]]}, "X must not hold integers that float64 would round"),
    ({"y": [0, 1, 0]}, r"y must hold only -1 and \+1, not 0"),
    ({"y": [1, 2, 3]}, r"y must hold only -1 and \+1, not 2"),
    ({"y": ["no", "yes", "no"]}, "y must be"),
    ({"y": [1, -1]}, "y must have the shape"),
    ({"y": [[1], [-1], [1]]}, "y must have the shape"),
    ({"sample_weight": [1, 1, 1, 1]}, "sample_weight must have the shape"),
    ({"sample_weight": [1, -1e-300, 1]}, "sample_weight must not be negative"),
    ({"sample_weight": [0, 0, 0]}, "sample_weight must not be 0 on every row"),
    ({"sample_weight": [1, math.inf, 1]}, "sample_weight must not hold NaN or infinity"),
    *[({"rounds": value}, "rounds must be") for value in (-1, 2.5, "3", None)],
    *[
        ({"learning_rate": value}, "learning_rate must be")
        for value in (0, -0.5, float("inf"), math.nan, "1")
    ],
    ({"above_half": "flip"}, "above_half must be"),
    ({"learner": "stumps"}, "learner must be"),
    ({"learner": lambda *_: None}, "a rule must be"),
    ({"learner": lambda *_: lambda X: np.sign(X[:, 0])}, "a rule's output must hold only"),
    ({"learner": lambda *_: lambda X: np.ones((3, 1))}, "a rule's output must have the shape"),
]


@pytest.mark.parametrize(("change", "message"), BAD)
def test_bad_input_is_refused_by_name(change, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        reference.fit(**GOOD | change)


@pytest.mark.parametrize("method", ["score", "staged_scores", "predict", "probabilities"])
@pytest.mark.parametrize("columns", [299, 301])
def test_rows_of_another_width_are_refused(method, columns):
    ask = getattr(reference.fit(np.eye(2, 300), [1, -1], 0), method)
    ask(np.zeros((1, 300)))
    with pytest.raises(ValueError, match=f"X must have 300 columns, as in the fit, not {columns}"):
        ask(np.zeros((1, columns)))


def test_margins_refuse_other_labels():
    with pytest.raises(ValueError, match="y must hold only"):
        reference.fit(**GOOD).margins(GOOD["X"], [0, 1, 0])


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int64", "float16", "float32"])
def test_the_dtype_changes_nothing(dtype):
    X, y, weights = [[100], [121], [126], [127]], np.array([-1, 1, -1, 1]), [127, 126, 1, 2]
    expected = reference.fit(X, y, 5, sample_weight=weights)
    X, weights = np.array(X, dtype), np.array(weights, dtype)
    assert reference.fit(X, y.astype("int8"), np.int8(5), sample_weight=weights) == expected


def test_large_integers_that_float64_holds_are_accepted():
    X = [[2**60], [2**60 + 256]]
    assert reference.fit(X, [-1, 1], 1).predict(X).tolist() == [-1, 1]


def test_not_even_a_careless_learner_writes_to_the_arrays_of_the_caller():
    def learner(X, y, weights):
        X[:], y[:], weights[:] = 0, 1, 0
        return reference.Stump(0, 0.5, 1)

    X, y, weights = np.array([[0.0], [1.0]]), np.array([-1.0, 1.0]), np.array([1.0, 2.0])
    reference.fit(X, y, 1, sample_weight=weights, learner=learner)
    assert (X.tolist(), y.tolist(), weights.tolist()) == ([[0], [1]], [-1, 1], [1, 2])
