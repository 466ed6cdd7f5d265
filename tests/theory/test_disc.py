"""Stumps on a disc inside a square: the margins keep rising after the training error is gone."""

import numpy as np
import pytest

import adaboost_reference as reference


def disc(random, rows):
    X = random.uniform(-1, 1, (rows, 2))
    return X, np.where((X**2).sum(axis=1) < 0.55, 1, -1)


def experiment(seed):
    random = np.random.default_rng(seed)
    (X, y), (X_test, y_test) = disc(random, 200), disc(random, 5000)
    model = reference.fit(X, y, 400)
    _, errors, steps, normalisers = map(np.array, zip(*model.rounds, strict=True))
    margins = y * model.staged_scores(X) / steps.cumsum()[:, None]
    training_errors = (margins <= 0).mean(axis=1)
    assert (training_errors <= normalisers.cumprod()).all()
    return {
        "first round without error": 1 + np.flatnonzero(training_errors == 0)[0],
        "least edge": 0.5 - errors.max(),
        "largest edge": 0.5 - errors.min(),
        "test error": (model.predict(X_test) != y_test).mean(),
        "least margin at round 50": margins[49].min(),
        "least margin at the end": margins[-1].min(),
    }


@pytest.fixture(scope="module")
def samples():
    return [experiment(seed) for seed in range(9)]


# Ranges seen on 34 other samples. One sample can fall outside them; the median of nine hardly can.
@pytest.mark.parametrize(
    ("figure", "low", "high"),
    [
        ("first round without error", 62, 172),
        ("least edge", 0.039, 0.210),
        ("largest edge", 0.039, 0.210),
        ("test error", 0.033, 0.083),
        ("least margin at the end", 0.029, 0.059),
    ],
)
def test_the_typical_run(samples, figure, low, high):
    assert low <= np.median([sample[figure] for sample in samples]) <= high


def test_the_least_margin_goes_from_negative_to_positive(samples):
    assert np.median([sample["least margin at round 50"] for sample in samples]) < 0
    assert all(sample["least margin at the end"] > 0 for sample in samples)
